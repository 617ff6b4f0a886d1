//! Merges a colleague's copy of the project, and lists the conflicts.

use std::sync::Arc;

use egui::Ui;

use super::{Dialog, PathDialog, State, close_ui};
use crate::progress::counted;
use crate::project::Conflict;
use crate::tasks::merge;
use crate::ui::events::Event;
use crate::ui::shell::Shell;
use crate::ui::store::Store;
use crate::ui::widgets::{both_forms, clipped, muted, scrolled_rows};

pub fn merge_copy(shell: &mut Shell) {
    let title = "Take in the brands, feeds and decisions of another copy";
    shell.ask(PathDialog::open(title, "Merge", |path, shell, store| {
        let Some(store) = store else { return };
        shell.start_in(store, "Merging", move |project, _| {
            let merged = project.merge(&path)?;
            Ok(Event::Merged {
                summary: merge::summary(&merged),
                conflicts: merged.conflicts,
            })
        });
    }));
}

pub struct Conflicts(pub Arc<[Conflict]>);

impl Dialog for Conflicts {
    fn title(&self) -> String {
        counted(self.0.len(), "conflict")
    }

    fn ui(&mut self, ui: &mut Ui, shell: &mut Shell, _: Option<&Store>) -> State {
        const ROW_HEIGHT: f32 = 58.0;
        const MOST_HEIGHT: f32 = 340.0;
        muted(
            ui,
            "The two copies decided these differently. The later decision counts, or the one on a host before one on its domain. Both stay in the history.",
        );
        let height =
            ((ROW_HEIGHT + ui.spacing().item_spacing.y) * self.0.len() as f32).min(MOST_HEIGHT);
        ui.allocate_ui(egui::vec2(ui.available_width(), height), |ui| {
            scrolled_rows(ui, ROW_HEIGHT, self.0.len(), |ui, row| {
                let Conflict { winner, loser } = &self.0[row];
                ui.vertical(|ui| {
                    ui.spacing_mut().item_spacing.y = 0.0;
                    both_forms(ui, &winner.mark.name);
                    clipped(
                        ui,
                        egui::RichText::new(format!("Counts: {}", winner.described())).small(),
                    );
                    clipped(
                        ui,
                        egui::RichText::new(format!("Set aside: {}", loser.described()))
                            .small()
                            .weak(),
                    );
                });
            });
        });
        close_ui(ui, |ui| {
            if ui.button("Export…").clicked() {
                let conflicts = self.0.clone();
                super::export(
                    shell,
                    "Export the conflicts",
                    "conflicts",
                    move |exporter| exporter.save(&merge::sheet(&conflicts)),
                );
            }
        })
    }
}
