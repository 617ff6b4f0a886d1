//! What the heading says of the rows: how many there are, and whether more have come.

use egui::Ui;

use super::Lookalikes;
use crate::progress::{counted, grouped};
use crate::project::Filter;
use crate::ui::command::Command;
use crate::ui::shell::Shell;
use crate::ui::store::Store;
use crate::ui::theme::palette;

/// Counts of names in the whole project.
pub struct Totals {
    in_view: u64,
    hidden: u64,
    hidden_by_learning: u64,
}

impl Lookalikes {
    pub(super) fn summary(&mut self, ctx: &egui::Context, store: &Store) -> String {
        let key = (store.snapshot.editions.findings.clone(), self.listed_at);
        let totals = self.totals.get(ctx, &key, || {
            store.reader(|project, _| {
                Ok(Totals {
                    in_view: project.count_names(&Filter::default())?,
                    hidden: project.count_hidden()?.values().sum(),
                    hidden_by_learning: project.count_names(&Filter::hidden_by_learning())?,
                })
            })
        });
        let Some(rows) = self.current_rows() else {
            return "Listing…".to_owned();
        };
        let mut summary = counted(rows.names, "name");
        if let Some(totals) = totals {
            let filter = &rows.query.filter;
            if rows.names < totals.in_view
                && filter.hidden_by.is_none()
                && !filter.is_hidden_by_learning
            {
                summary = format!(
                    "{} of {}",
                    grouped(rows.names),
                    counted(totals.in_view, "name")
                );
            }
            if totals.hidden > 0 {
                summary += &format!(" · {} hidden by rules", grouped(totals.hidden));
            }
            if totals.hidden_by_learning > 0 {
                summary += &format!(
                    " · {} hidden by your decisions",
                    grouped(totals.hidden_by_learning)
                );
            }
        }
        match self.selection.ticked(rows.len()) {
            0 => summary,
            ticked => format!("{summary} · {} selected", counted(ticked, "row")),
        }
    }

    /// It stands in the header, so that the rows do not shift when it appears.
    pub(super) fn arrivals_ui(&self, ui: &mut Ui, shell: &mut Shell, store: &Store) {
        if !self.listing.is_outdated(store) || self.awaits_check {
            return;
        }
        let text = match self.arrivals(store).len() {
            0 => "Refresh the list".to_owned(),
            checks => format!("Show {}", counted(checks, "new check")),
        };
        let text = egui::RichText::new(text).color(palette(ui).accent_text);
        let keys = Command::ShowArrivals
            .shortcut()
            .map(|keys| ui.ctx().format_shortcut(&keys));
        let button = ui.add(egui::Button::new(text).fill(palette(ui).selected));
        let hint = format!(
            "The findings have changed since they were listed. {}",
            keys.unwrap_or_default()
        );
        if button.on_hover_text(hint).clicked() {
            shell.run(Command::ShowArrivals);
        }
    }
}
