//! Predicting the names that belong with a list.

mod pattern;
mod results;

use std::sync::Arc;

use egui::{CollapsingHeader, DragValue, Ui};
use strum::IntoEnumIterator;

use super::list_picker::ListPicker;
use super::{View, offer};
use crate::compute::{Choice, Hardware};
use crate::family::forecast::{Aim, Method, Plan};
use crate::family::seqgan::{Schedule, Watch};
use crate::name::inert;
use crate::progress::{Latest, Progress, counted};
use crate::project::{ListId, Project, Slot};
use crate::tasks::families::{Families, Titles};
use crate::tasks::forecast::{self, Evidence, Followed, StoredForecast};
use crate::ui::command::Command;
use crate::ui::dialogs;
use crate::ui::jobs::{Derived, Stored};
use crate::ui::shell::Shell;
use crate::ui::store::Store;
use crate::ui::widgets::{choose, empty_state, filter, header, named, primary_if, scrolled, tabs};

const JOB: &str = "Predicting";

#[derive(Clone, Copy, Default, PartialEq)]
enum Tab {
    #[default]
    Candidates,
    Backtest,
    Training,
    Pattern,
}

#[derive(Default)]
pub struct ForecastScreen {
    plan: Plan,
    list: ListPicker,
    later: ListPicker,
    registered: ListPicker,
    /// By the forecast's address and the project's revision.
    followed: Derived<(usize, u64), (Arc<StoredForecast>, Followed)>,
    tab: Tab,
    stored: Stored<StoredForecast>,
    families: Stored<Families>,
    titles: Stored<Titles>,
    shown: Option<Arc<StoredForecast>>,
    live: Arc<Latest<Watch>>,
    pattern: pattern::Patterns,
}

impl ForecastScreen {
    pub fn aim_at(&mut self, list: ListId, family: usize) {
        (self.list, self.plan.family, self.tab) =
            (ListPicker(Some(list)), Some(family), Tab::Candidates);
    }

    fn start(&mut self, shell: &mut Shell, store: &Store, k: Option<usize>) {
        let Some(list) = self.list.or_newest(store).cloned() else {
            return;
        };
        self.live = Arc::default();
        let later = self
            .later
            .chosen(store)
            .filter(|_| self.plan.aim == Aim::Next)
            .map(|list| list.id);
        let (plan, live, registered) = (
            Plan {
                device: shell.preferences.device,
                k,
                ..self.plan.clone()
            },
            self.live.clone(),
            self.registered.chosen(store).map(|list| list.id),
        );
        let work = move |project: &mut Project, _: &Hardware, again: bool, progress: &Progress| {
            let names = |list: Option<_>| list.map(|list| project.list_names(list)).transpose();
            let evidence = Evidence {
                known: project.list_names(list.id)?,
                later: names(later)?,
                registered: names(registered)?,
            };
            let plan = Plan {
                device: if again { Choice::Cpu } else { plan.device },
                ..plan.clone()
            };
            let prediction = forecast::predict(evidence, &plan, Some(project), &live, progress)?;
            prediction.store(project, &(&list).into())?;
            let made = prediction.forecast.candidates.len();
            let ending = if made < plan.count {
                ", and then ran out of new ones"
            } else {
                ""
            };
            Ok(format!("Predicted {}{ending}.", counted(made, "name")))
        };
        shell.compute(store, JOB, Arc::new(work));
    }

    fn candidates_ui(
        &mut self,
        ui: &mut Ui,
        shell: &mut Shell,
        store: &Store,
        stored: &Arc<StoredForecast>,
    ) {
        let followed = self.followed.get(
            ui.ctx(),
            &(Arc::as_ptr(stored) as usize, store.revision),
            || {
                let stored = stored.clone();
                store.reader(move |project, _| {
                    let followed = Followed::of(project, &stored.forecast)?;
                    Ok((stored, followed))
                })
            },
        );
        if let Some((stored, followed)) = followed.as_deref() {
            results::candidates_ui(ui, shell, store, &stored.forecast, followed);
        }
    }

    fn settings_ui(
        &mut self,
        ui: &mut Ui,
        store: &Store,
        families: Option<&Families>,
        titles: Option<&Titles>,
    ) {
        let plan = &mut self.plan;
        ui.horizontal_wrapped(|ui| {
            self.list.ui(ui, store);
            choose(ui, "Aim", &mut plan.aim, [Aim::Missing, Aim::Next], |aim| {
                if *aim == Aim::Next {
                    "Names to come next"
                } else {
                    "Names missing today"
                }
                .to_owned()
            });
            choose(
                ui,
                "How many",
                &mut plan.count,
                [500, 5000, 25_600, 250_000],
                |&count| counted(count, "name"),
            );
            if plan.aim == Aim::Next {
                self.later
                    .optional_ui(ui, store, "Later list", "No later copy to test on");
            }
            match families {
                Some(families) => filter(
                    ui,
                    "Family",
                    &mut plan.family,
                    0..families.model.families(),
                    |&at| format!("{}. {}", at + 1, families.title(at, titles)),
                ),
                None if self.families.is_loading() => {}
                None => plan.family = None,
            }
        });
        CollapsingHeader::new("Advanced").show(ui, |ui| {
            ui.horizontal_wrapped(|ui| {
                choose(ui, "Method", &mut plan.method, Method::iter(), |&method| {
                    results::method_title(method).to_owned()
                });
                tabs(
                    ui,
                    &mut plan.schedule,
                    &[
                        (Schedule::LAPTOP, "Quick schedule"),
                        (Schedule::PAPER, "The paper's schedule"),
                    ],
                );
                ui.checkbox(&mut plan.schedule.by_family, "A generator for each family");
                self.registered.optional_ui(
                    ui,
                    store,
                    "Registered names",
                    "No zone file of registered names",
                );
            });
            ui.horizontal_wrapped(|ui| {
                let Schedule {
                    epochs,
                    discriminator_epochs,
                    rounds,
                    rollouts,
                    ..
                } = &mut plan.schedule;
                for (name, value, range) in [
                    ("Generator epochs", epochs, 1..=1000),
                    ("Discriminator epochs", discriminator_epochs, 0..=1000),
                    ("Adversarial rounds", rounds, 0..=1000),
                    ("Rollouts", rollouts, 1..=64),
                ] {
                    named(
                        ui.add(
                            DragValue::new(value)
                                .range(range)
                                .prefix(format!("{name} ")),
                        ),
                        name,
                    );
                }
                named(
                    ui.add(DragValue::new(&mut plan.seed).prefix("Seed ")),
                    "Seed",
                );
            });
        });
    }
}

impl View for ForecastScreen {
    fn ui(&mut self, ui: &mut Ui, shell: &mut Shell, store: &Store) {
        let (running, list) = (shell.is_running(store, JOB), self.list.or_newest(store));
        self.shown = self.stored.get(ui, store, Slot::Forecast);
        // The families on their own screen are found again by the same settings.
        let families = self
            .families
            .get(ui, store, Slot::Families)
            .filter(|families| {
                list.is_some_and(|list| list.reading.title == families.list)
                    && families.seed == self.plan.seed
            });
        let summary = self.shown.as_ref().map_or(
            "Names that are likely to belong with a list of bad domains.".to_owned(),
            |stored| {
                format!(
                    "{} from {}. They are predictions: none is known to be bad, or even to exist.",
                    counted(stored.forecast.candidates.len(), "name"),
                    inert(&stored.list)
                )
            },
        );
        header(ui, "Forecast", &summary, |ui| {
            if list.is_some() && primary_if(ui, !running, "Predict names").clicked() {
                self.start(
                    shell,
                    store,
                    families.as_ref().and_then(|families| families.k),
                );
            }
            if self.shown.is_some() || self.tab == Tab::Pattern {
                offer(ui, shell, Command::Export);
            }
            if self.shown.is_some() {
                offer(ui, shell, Command::LookUp);
            }
        });
        if list.is_some() {
            let titles = self.titles.get(ui, store, Slot::FamilyTitles);
            self.settings_ui(ui, store, families.as_deref(), titles.as_deref());
        }
        if running {
            let watch = self.live.get().unwrap_or_default();
            return scrolled(ui, |ui| results::live_ui(ui, &watch));
        }
        tabs(
            ui,
            &mut self.tab,
            &[
                (Tab::Candidates, "Candidates"),
                (Tab::Backtest, "Hit rate"),
                (Tab::Training, "Training"),
                (Tab::Pattern, "Type a pattern"),
            ],
        );
        match (self.tab, &self.shown) {
            (Tab::Pattern, _) => self.pattern.ui(ui),
            (_, None) if list.is_none() => ListPicker::missing_ui(ui, shell),
            (_, None) => empty_state(
                ui,
                "No forecast yet",
                "Predict names learns from the chosen list, and tests itself on a part that it hides.",
                |_| {},
            ),
            (Tab::Candidates, Some(stored)) => {
                self.candidates_ui(ui, shell, store, &stored.clone())
            }
            (Tab::Backtest, Some(stored)) => {
                scrolled(ui, |ui| results::backtest_ui(ui, &stored.forecast))
            }
            (Tab::Training, Some(stored)) => {
                scrolled(ui, |ui| results::training_ui(ui, &stored.forecast.curves))
            }
        }
    }

    fn run(&mut self, command: Command, shell: &mut Shell, _: &Store) {
        match (command, self.shown.clone()) {
            (Command::Export, _) if self.tab == Tab::Pattern => self.pattern.export(shell),
            (Command::LookUp, Some(stored)) => {
                let top = stored
                    .forecast
                    .candidates
                    .iter()
                    .take(crate::tasks::lookups::TOP_VARIANTS);
                dialogs::look_up(
                    shell,
                    "top prediction",
                    top.map(|candidate| candidate.name.clone()).collect(),
                );
            }
            (Command::Export, Some(stored)) => {
                let heading = format!(
                    "Export {}",
                    counted(stored.forecast.candidates.len(), "prediction")
                );
                dialogs::export(shell, &heading, "predictions", move |exporter| {
                    let followed = Followed::of(exporter.project, &stored.forecast)?;
                    exporter.save(&followed.sheet(&stored.forecast))
                });
            }
            _ => {}
        }
    }
}
