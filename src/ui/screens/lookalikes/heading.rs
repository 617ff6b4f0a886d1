//! What the heading says of the rows: how many there are, and whether more have come.

use std::sync::Arc;

use egui::Ui;

use super::Lookalikes;
use crate::progress::{counted, grouped};
use crate::project::{Filter, Project, Status};
use crate::tasks::query::Rows;
use crate::ui::command::Command;
use crate::ui::pictures::Lettering;
use crate::ui::shell::Shell;
use crate::ui::store::Store;
use crate::ui::theme::palette;
use crate::ui::widgets::{badge, muted, named};

pub const DONE: &str = "The day's work is done";

/// How far the user has got with the rows on screen.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Progress {
    #[default]
    Working,
    /// All are decided, and so many other names are in view by now.
    MoreHaveRisen(u64),
    /// All are decided, though the project has undecided names that the filters leave out.
    ListDone,
    Done,
}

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
                && filter.sensitivity.is_none()
            {
                summary = format!(
                    "{} of {}",
                    grouped(rows.names),
                    counted(totals.in_view, "name")
                );
            }
            if (rows.len() as u64) < rows.names {
                summary += &format!(" in {}", counted(rows.len(), "row"));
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

    pub(super) fn progress(&mut self, ctx: &egui::Context, store: &Store) -> Progress {
        let Some(rows) = self.current_rows().filter(|rows| !rows.is_empty()).cloned() else {
            return Progress::Working;
        };
        let address = Arc::as_ptr(&rows) as usize;
        let measured = self.progress.get(ctx, &(address, store.revision), || {
            store.reader(move |project, _| Ok((address, progress(&rows, project)?)))
        });
        let of_these_rows = measured.filter(|measured| measured.0 == address);
        of_these_rows.map_or(Progress::Working, |measured| measured.1)
    }

    /// All the rows are decided, and other names have come into view meanwhile.
    pub(super) fn is_worked_through(&self) -> bool {
        matches!(self.last_progress, Progress::MoreHaveRisen(_))
    }

    /// Says whose relatives the rows are.
    pub(super) fn way_back_ui(&self, ui: &mut Ui, shell: &mut Shell) {
        let filter = &self.query.filter;
        if filter.campaign.is_none() && filter.like.is_none() {
            return;
        }
        ui.horizontal(|ui| {
            if named(ui.button("← Back"), Command::Back.title()).clicked() {
                shell.run(Command::Back);
            }
            let campaign = self.current_rows().and_then(|rows| rows.campaign(0));
            let (lead, subject) = match (&filter.like, campaign) {
                (Some(resemblance), _) => ("Names like", resemblance.name.unicode().into_owned()),
                (None, Some(campaign)) => ("The campaign", campaign.title.clone()),
                (None, None) => return,
            };
            muted(ui, lead);
            shell.pictures.plain(ui, &subject, Lettering::ROW);
        });
    }

    /// It stands in the header, so that the rows do not shift when it appears.
    pub(super) fn arrivals_ui(&self, ui: &mut Ui, shell: &mut Shell, store: &Store) {
        let is_outdated = self.listing.is_outdated(store) && !self.awaits_check;
        let text = match (is_outdated, self.arrivals(store).len(), self.last_progress) {
            (true, 0, _) => "Refresh the list".to_owned(),
            (true, checks, _) => format!("Show {}", counted(checks, "new check")),
            (false, _, Progress::MoreHaveRisen(names)) => {
                format!("Show {} like those you confirmed", grouped(names))
            }
            (false, _, Progress::ListDone) => {
                return drop(badge(ui, "✓ All of these are decided", palette(ui).good));
            }
            (false, _, Progress::Done) => {
                return drop(badge(ui, &format!("✓ {DONE}"), palette(ui).good));
            }
            (false, _, Progress::Working) => return,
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

fn progress(rows: &Rows, project: &Project) -> anyhow::Result<Progress> {
    if !rows.are_all_decided(project)? {
        return Ok(Progress::Working);
    }
    let filter = &rows.query.filter;
    let lists_undecided = filter.statuses.is_empty() || filter.statuses.contains(&Status::New);
    let risen = if lists_undecided {
        project.count_names(&filter.undecided())?
    } else {
        0
    };
    if risen > 0 {
        return Ok(Progress::MoreHaveRisen(risen));
    }
    let of_the_day = Filter {
        new_in: filter.new_in.clone(),
        ..Filter::default()
    };
    let is_done = project.count_names(&of_the_day.undecided())? == 0;
    Ok(if is_done {
        Progress::Done
    } else {
        Progress::ListDone
    })
}
