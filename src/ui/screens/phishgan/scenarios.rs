//! The paper's three scenarios, for Identifiers that learnt from different things.

use std::sync::Arc;

use egui::{Grid, Ui};
use strum::EnumMessage;

use crate::progress::Progress;
use crate::project::{Project, Slot};
use crate::tasks::devices::Picker;
use crate::tasks::training::{self, SCENARIO_STEPS, ScenarioResults};
use crate::ui::jobs::Stored;
use crate::ui::shell::Shell;
use crate::ui::store::Store;
use crate::ui::widgets::{caption, card, muted, primary_if, title};
use crate::vision::scenarios::{Plan, TITLES};
use crate::vision::{Lessons, Preset};

const JOB: &str = "Running the paper's scenarios";

#[derive(Default)]
pub struct Scenarios(Stored<ScenarioResults>);

impl Scenarios {
    pub fn ui(&mut self, ui: &mut Ui, shell: &mut Shell, store: &Store) {
        card(ui, |ui| {
            muted(
                ui,
                "New Identifiers learn ten well-known brands, and are tested on real variants of them among other names. \
                       Then an eleventh brand is added, without and with training again. The models in use are not changed.",
            );
            if primary_if(ui, !shell.is_running(store, JOB), "Run the three scenarios").clicked() {
                let models = store.snapshot.models.clone();
                let work = move |project: &mut Project, picker: &Picker, _, progress: &Progress| {
                    let plans =
                        [Lessons::PhishGan, Lessons::Plain, Lessons::Drawn].map(|lessons| Plan {
                            lessons,
                            preset: Preset::Laptop,
                            steps: SCENARIO_STEPS,
                            seed: 1,
                        });
                    let hardware =
                        &picker.hardware_for(training::job_of_scenarios(&plans), progress)?;
                    let results = training::run_scenarios(&plans, &models, hardware, progress)?;
                    project.store_json(Slot::Scenarios, &results, None)?;
                    Ok("Ran the three scenarios.".to_owned())
                };
                shell.compute(store, JOB, Arc::new(work));
            }
        });
        let Some(results) = self.0.get(ui, store, Slot::Scenarios) else {
            return;
        };
        card(ui, |ui| {
            Grid::new("scenarios").spacing([32.0, 10.0]).show(ui, |ui| {
                for heading in ["Learnt from"].into_iter().chain(TITLES) {
                    title(ui, heading);
                }
                ui.end_row();
                for (lessons, outcomes) in results.iter() {
                    ui.label(lessons.get_documentation().unwrap_or_default());
                    for outcome in outcomes.iter() {
                        drop(ui.label(format!(
                            "Accuracy {:.2} · F1 {:.2}",
                            outcome.accuracy, outcome.f1
                        )))
                    }
                    ui.end_row();
                }
            });
            caption(
                ui,
                "Accuracy: how often it rightly said whether a name is a disguised brand. F1: how well it named the brand. 1.00 is perfect.",
            );
        });
    }
}
