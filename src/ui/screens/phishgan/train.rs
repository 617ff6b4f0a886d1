//! Training either network, with live charts.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use egui::{CollapsingHeader, DragValue, Ui};
use strum::{EnumMessage, IntoEnumIterator};

use crate::compute::Choice;
use crate::compute::Curves;
use crate::progress::{Latest, Progress, grouped, roughly};
use crate::project::{Edition, Project};
use crate::tasks::devices::Picker;
use crate::tasks::training::{self, Beginning, Live, Network, Plan};
use crate::ui::charts::{self, Chart};
use crate::ui::dialogs::confirm_removal;
use crate::ui::jobs::Derived;
use crate::ui::shell::Shell;
use crate::ui::store::Store;
use crate::ui::widgets::{
    caption, card, choose, muted, named, primary_if, problem, scrolled, tabs, title,
};
use crate::vision::{Course, Lessons, Method, Preset};

const JOB: &str = "Training";

pub struct Train {
    plan: Plan,
    estimate: Derived<(Plan, Choice), (Duration, String)>,
    saved: Derived<(Network, Option<Edition>), Option<Course>>,
    live: Option<(Network, Arc<Latest<Live>>)>,
}

impl Default for Train {
    fn default() -> Self {
        Self {
            plan: Plan {
                seed: 1,
                ..Plan::default()
            },
            estimate: Derived::default(),
            saved: Derived::default(),
            live: None,
        }
    }
}

fn start(shell: &mut Shell, store: &Store, plan: Plan, live: Arc<Latest<Live>>) {
    let models = store.snapshot.models.clone();
    // Until it has, the project's checkpoint is another run's.
    let has_saved = AtomicBool::new(false);
    let work = move |project: &mut Project, picker: &Picker, again: bool, progress: &Progress| {
        let (network, checkpoint) = (plan.network, project.stored(plan.network.slots()[1])?);
        let plan = if again && has_saved.load(Relaxed) {
            Plan {
                beginning: Beginning::Resume,
                ..plan.clone()
            }
        } else {
            plan.clone()
        };
        let hardware = &picker.hardware_for(plan.job(&models, checkpoint.as_deref()), progress)?;
        let mut trainer = plan.trainer(&models, checkpoint.as_deref(), hardware)?;
        training::run(
            &mut *trainer,
            network,
            hardware,
            Some(&live),
            progress,
            |checkpoint, finished| {
                has_saved.store(true, Relaxed);
                training::save_in(project, network, checkpoint, finished)
            },
        )?;
        Ok(format!(
            "This project now uses {} as just trained.",
            network.title()
        ))
    };
    shell.compute(store, JOB, Arc::new(work));
}

impl Train {
    fn settings_ui(&mut self, ui: &mut Ui) {
        let plan = &mut self.plan;
        CollapsingHeader::new("Advanced").show(ui, |ui| {
            ui.horizontal_wrapped(|ui| {
                tabs(
                    ui,
                    &mut plan.beginning,
                    &[
                        (Beginning::FineTune, "From the model in use"),
                        (Beginning::Afresh, "From nothing"),
                    ],
                );
                if plan.beginning == Beginning::Afresh {
                    choose(ui, "Preset", &mut plan.preset, Preset::iter(), |preset| {
                        format!("Preset: {preset}")
                    });
                    if plan.network == Network::PhishGan {
                        choose(
                            ui,
                            "Method",
                            &mut plan.method,
                            Method::iter(),
                            Method::to_string,
                        );
                    }
                }
                if plan.network == Network::Identifier {
                    choose(
                        ui,
                        "Lessons",
                        &mut plan.lessons,
                        Lessons::iter(),
                        |lessons| lessons.get_documentation().unwrap_or_default().to_owned(),
                    );
                }
                let mut steps = plan.steps();
                if named(
                    ui.add(
                        DragValue::new(&mut steps)
                            .range(1..=10_000_000)
                            .suffix(" steps"),
                    ),
                    "Steps",
                )
                .changed()
                {
                    plan.steps = Some(steps);
                }
                named(
                    ui.add(DragValue::new(&mut plan.seed).prefix("Seed ")),
                    "Seed",
                );
            });
        });
    }

    fn start_ui(&mut self, ui: &mut Ui, shell: &mut Shell, store: &Store, saved: Option<&Course>) {
        if shell.hardware_ui(ui).is_none() {
            return;
        }
        let busy = shell.is_running(store, JOB);
        let (plan, models) = (
            Plan {
                brands: store
                    .snapshot
                    .brands
                    .iter()
                    .map(|brand| brand.label())
                    .collect(),
                ..self.plan.clone()
            },
            store.snapshot.models.clone(),
        );
        let picker = shell.picker();
        let mut timed = None;
        if !busy {
            // The seed does not change what a step takes, and the number of steps only which device takes it.
            let rough = Plan {
                steps: Some(plan.steps().next_power_of_two()),
                seed: 1,
                ..plan.clone()
            };
            timed = self.estimate.get(ui.ctx(), &(rough, picker.choice), || {
                let plan = plan.clone();
                move |progress| {
                    let hardware = picker.hardware_for(plan.job(&models, None), progress)?;
                    Ok((plan.estimate(&models, &hardware, progress)?, hardware.name))
                }
            });
        }
        let step = timed.as_deref().filter(|_| !self.estimate.is_working());
        ui.horizontal_wrapped(|ui| {
            let mut begin = primary_if(
                ui,
                !busy,
                if plan.beginning == Beginning::FineTune {
                    "Fine-tune on this project"
                } else {
                    "Train"
                },
            )
            .clicked()
            .then(|| plan.clone());
            if let Some(course) = saved.filter(|course| course.done < course.steps && !busy)
                && ui
                    .button(format!(
                        "Go on from step {} of {}",
                        grouped(course.done),
                        grouped(course.steps)
                    ))
                    .clicked()
            {
                begin = Some(Plan {
                    beginning: Beginning::Resume,
                    ..plan.clone()
                });
            }
            let network = plan.network;
            let slots = network.slots();
            if store.snapshot.edition(slots[0]).is_some()
                && !busy
                && ui.button("Use the shipped model").clicked()
            {
                confirm_removal(
                    shell,
                    "this project's trained model",
                    "The shipped one takes its place.",
                    move |project| training::forget(project, network),
                );
            }
            match (busy, step, self.estimate.error()) {
                (true, ..) => drop(muted(
                    ui,
                    "Training. Pause or cancel it in the bar below; a checkpoint is kept.",
                )),
                (_, Some((step, name)), _) => drop(muted(
                    ui,
                    format!(
                        "About {} on {name}.",
                        roughly(step.saturating_mul(plan.steps() as u32))
                    ),
                )),
                (_, _, Some(error)) => problem(ui, error),
                _ => drop(muted(ui, "Timing this device…")),
            }
            if let Some(plan) = begin {
                let live = self.live.insert((plan.network, Arc::default())).1.clone();
                start(shell, store, plan, live);
            }
        });
    }

    pub fn ui(&mut self, ui: &mut Ui, shell: &mut Shell, store: &Store) {
        let network = self.plan.network;
        let saved = self.saved.get(
            ui.ctx(),
            &(network, store.snapshot.edition(network.slots()[1])),
            || {
                let (path, models) = (store.path.clone(), store.snapshot.models.clone());
                move |_| {
                    let own = Project::open(&path)?.stored(network.slots()[1])?;
                    Ok(training::course_of(own.as_deref().unwrap_or(models.weights(network))).ok())
                }
            },
        );
        let saved = saved.as_deref().and_then(Option::as_ref);
        scrolled(ui, |ui| {
            card(ui, |ui| {
                tabs(
                    ui,
                    &mut self.plan.network,
                    &[
                        (Network::PhishGan, "The network that draws"),
                        (Network::Identifier, "The network that recognises"),
                    ],
                );
                muted(
                    ui,
                    "Both come trained, and work on brands that they never saw. Fine-tuning adapts one to this project's brands and fonts.",
                );
                self.start_ui(ui, shell, store, saved);
                self.settings_ui(ui);
            });
            let live = self
                .live
                .as_ref()
                .filter(|(trained, _)| *trained == network)
                .and_then(|(_, live)| live.get());
            if let Some(live) = &live {
                card(ui, |ui| {
                    title(
                        ui,
                        if network == Network::PhishGan {
                            "The original, and what it draws now"
                        } else {
                            "The original, and what it is being shown"
                        },
                    );
                    ui.horizontal_wrapped(|ui| {
                        for strip in live.preview.iter() {
                            shell.pictures.strip(ui, strip, "Preview");
                        }
                    });
                });
            } else if store.snapshot.edition(network.slots()[1]).is_none() {
                caption(ui, "These charts show how the shipped model was trained.");
            }
            if let Some(curves) = live
                .as_ref()
                .map(|live| &live.curves)
                .or(saved.map(|course| &course.curves))
            {
                charts_ui(ui, network, curves);
            }
        });
    }
}

fn charts_ui(ui: &mut Ui, network: Network, curves: &Curves) {
    let chart = |ui: &mut Ui, title, how_to_read, y, series: &[(&str, &str)]| {
        Chart {
            title,
            how_to_read,
            x: "Step",
            y,
        }
        .curves(ui, curves, series)
    };
    if network == Network::Identifier {
        return charts::pair(
            ui,
            |ui| {
                chart(
                    ui,
                    "Mistakes in placing names",
                    "The triplet loss. Lower is better.",
                    "Loss",
                    &[("triplet", "Loss")],
                )
            },
            |ui| {
                chart(
                    ui,
                    "Disguises seen through",
                    "How often the right name was the nearest. Higher is better.",
                    "Accuracy, %",
                    &[("accuracy", "Accuracy")],
                )
            },
        );
    }
    charts::pair(
        ui,
        |ui| {
            chart(
                ui,
                "Distance from real variants",
                "The dot-product loss, or L1 for a baseline. Lower is better.",
                "Loss",
                &[("likeness", "Loss")],
            )
        },
        |ui| {
            chart(
                ui,
                "Can its judge tell them apart?",
                "At 50% the judge is only guessing, which is the aim.",
                "Accuracy, %",
                &[("accuracy", "Accuracy")],
            )
        },
    );
    let contest = [
        ("generator", "Generator"),
        ("discriminator", "Judge (discriminator)"),
    ];
    chart(
        ui,
        "The contest",
        "When one falls the other rises. Level lines mean an even match.",
        "Loss",
        &contest,
    );
}
