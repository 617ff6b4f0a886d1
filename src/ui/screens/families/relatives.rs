//! The names in a feed that are likeliest to belong with the list.

use std::sync::Arc;

use egui::{RichText, Ui};

use super::Shown;
use super::cards::number_ui;
use crate::family::relatives::CLOSE;
use crate::name::inert;
use crate::progress::{counted, grouped};
use crate::project::{Slot, Standing};
use crate::tasks::relatives::{Ranking, WORTH};
use crate::ui::dialogs::{self, Destination, NamesDialog};
use crate::ui::jobs::{Derived, Stored};
use crate::ui::screens::list_picker::ListPicker;
use crate::ui::screens::observed::decision_ui;
use crate::ui::shell::Shell;
use crate::ui::store::Store;
use crate::ui::theme::palette;
use crate::ui::widgets::{
    badge, both_forms, caption, card, cell, clipped, compact_rows, empty_state, headings, muted,
    scrolled_rows,
};

#[derive(Default)]
pub struct Relatives {
    stored: Stored<Ranking>,
    ranking: Option<Arc<Ranking>>,
    /// By the ranking's address and the project's revision.
    standings: Derived<(usize, u64), (Arc<Ranking>, Vec<Standing>)>,
}

impl Relatives {
    pub fn export(&self, shell: &mut Shell, shown: Shown) {
        let Some(ranking) = self.ranking.clone() else {
            return shell.tell("Rank a feed first.");
        };
        let heading = format!("Export {}", counted(ranking.relatives.len(), "relative"));
        dialogs::export(shell, &heading, "relatives", move |exporter| {
            let standings = exporter
                .project
                .standings(ranking.relatives.iter().map(|relative| &relative.name))?;
            let sheet = ranking.sheet(shown.study().grouping());
            let title = |row: usize| {
                let family = ranking.relatives[row].family(shown.study().grouping())?;
                Some(shown.study().title(Some(family), &shown.titles))
            };
            exporter.save(&crate::tasks::sheets::with_decisions(
                sheet.column("family_name", title),
                &standings,
            ))
        });
    }

    pub fn ui(&mut self, ui: &mut Ui, shell: &mut Shell, store: &Store, shown: &Shown) {
        self.ranking = self.stored.of_list(ui, store, Slot::Relatives, shown.list);
        let Some(list) = ListPicker(shown.list).chosen(store) else {
            return drop(muted(
                ui,
                "Relatives take one kept list, and these families have none.",
            ));
        };
        let id = list.id;
        ui.horizontal_wrapped(|ui| {
            if ui.button("Rank a feed…").clicked() {
                shell.ask(NamesDialog::new(Destination::Relatives(id)));
            }
            let mut is_watched = list.is_watched;
            if ui
                .checkbox(
                    &mut is_watched,
                    "Watch this list: every check brings its closest relatives",
                )
                .changed()
            {
                store.change(move |project| project.set_watched(id, is_watched));
            }
        });
        let Some(ranking) = &self.ranking else {
            let text = "Rank a feed of new domains by how much each is named like this list. It needs no brand.";
            return empty_state(ui, "No feed ranked yet", text, |_| {});
        };
        let summary = format!(
            "The closest {} among {} in {}. {WORTH} {}",
            grouped(ranking.relatives.len()),
            counted(ranking.names_read, "name"),
            inert(&ranking.feeds),
            ranking.remark().unwrap_or_default()
        );
        caption(ui, summary);
        let decided = self.standings.get(
            ui.ctx(),
            &(Arc::as_ptr(ranking) as usize, store.revision),
            || {
                let ranking = ranking.clone();
                store.reader(move |project, _| {
                    let standings = project
                        .standings(ranking.relatives.iter().map(|relative| &relative.name))?;
                    Ok((ranking, standings))
                })
            },
        );
        if let Some((ranking, standings)) = decided.as_deref() {
            card(ui, |ui| table_ui(ui, store, shown, ranking, standings));
        }
    }
}

fn table_ui(ui: &mut Ui, store: &Store, shown: &Shown, ranking: &Ranking, standings: &[Standing]) {
    let name_width = (0.24 * ui.available_width()).max(150.0);
    headings(
        ui,
        &[
            (48.0, "Score"),
            (name_width, "Name"),
            (name_width, "Most like"),
            (110.0, "Decision"),
            (60.0, "Family"),
        ],
    );
    scrolled_rows(ui, 26.0, ranking.relatives.len(), |ui, row| {
        let relative = &ranking.relatives[row];
        let colour = if relative.score >= CLOSE {
            palette(ui).danger
        } else {
            palette(ui).muted
        };
        compact_rows(ui);
        cell(ui, 48.0, |ui| {
            badge(
                ui,
                &format!("{:.0}", (100.0 * relative.score).floor()),
                colour,
            )
        });
        cell(ui, name_width, |ui| both_forms(ui, &relative.name));
        cell(ui, name_width, |ui| {
            relative.like.as_ref().map(|like| both_forms(ui, like))
        });
        cell(ui, 110.0, |ui| {
            decision_ui(ui, store, &relative.name, standings[row].status)
        });
        let family = relative.family(shown.study().grouping());
        number_ui(ui, family);
        clipped(
            ui,
            RichText::new(shown.study().title(family, &shown.titles)).weak(),
        );
    });
}
