//! Which domains look malicious, and how well each model can tell.

mod comparison;
mod details;
mod scores;
mod train;

use std::sync::Arc;

use egui::Ui;

use super::{View, offer};
use crate::progress::Latest;
use crate::project::Slot;
use crate::risk::Comparison;
use crate::ui::command::Command;
use crate::ui::jobs::Stored;
use crate::ui::shell::Shell;
use crate::ui::store::Store;
use crate::ui::widgets::{empty_state, header, muted, primary_if, scrolled, tabs};

#[derive(Clone, Copy, Default, PartialEq)]
enum Tab {
    #[default]
    Scores,
    Models,
}

#[derive(Default)]
pub struct Risk {
    tab: Tab,
    own: Stored<Comparison>,
    live: Arc<Latest<Comparison>>,
    models: comparison::Models,
    scores: scores::Scores,
}

impl Risk {
    pub fn show_finding(&mut self, name: &crate::name::Name) {
        self.tab = Tab::Scores;
        self.scores.show_finding(name);
    }
}

impl View for Risk {
    fn side_ui(&mut self, ui: &mut Ui, shell: &mut Shell, store: &Store) {
        if self.tab == Tab::Scores {
            self.scores
                .open
                .take_if(|details| !details.ui(ui, shell, store));
        }
    }

    fn ui(&mut self, ui: &mut Ui, shell: &mut Shell, store: &Store) {
        let (running, own) = (
            shell.is_running(store, train::JOB),
            self.own.get(ui, store, Slot::Risk),
        );
        header(
            ui,
            "Risk",
            "How much each name resembles domains that were known to be malicious. A score is not proof.",
            |ui| {
                if primary_if(ui, !running, "Train models…").clicked() {
                    (self.live, self.tab) = (Arc::default(), Tab::Models);
                    shell.ask(train::TrainDialog::new(self.live.clone()));
                }
                if self.tab == Tab::Scores {
                    offer(ui, shell, Command::Export);
                }
            },
        );
        tabs(
            ui,
            &mut self.tab,
            &[(Tab::Scores, "Scores"), (Tab::Models, "Compare models")],
        );
        match (
            self.tab,
            if running {
                self.live.get()
            } else {
                own.clone()
            },
        ) {
            (Tab::Scores, _) => self.scores.ui(ui, shell, store, own),
            (Tab::Models, Some(comparison)) => {
                scrolled(ui, |ui| self.models.ui(ui, store, &comparison, running))
            }
            (Tab::Models, None) if running => drop(muted(
                ui,
                "Training. Each model appears here as it finishes.",
            )),
            (Tab::Models, None) => {
                let text = "Train on a table of domains labelled malicious or not, or on your own confirmed and dismissed findings. \
                    Until then, the built-in model scores names.";
                empty_state(ui, "No models of your own yet", text, |_| {});
            }
        }
    }

    fn run(&mut self, command: Command, shell: &mut Shell, _: &Store) {
        if command == Command::Export {
            self.scores.export(shell);
        }
    }
}
