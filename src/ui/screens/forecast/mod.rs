//! Predicting the names that belong with a list.

mod pattern;
mod results;

use std::sync::Arc;

use egui::{CollapsingHeader, DragValue, Ui};
use strum::IntoEnumIterator;

use super::list_picker::{ListPicker, SubjectPicker};
use super::{View, offer};
use crate::family::Family;
use crate::family::forecast::{Aim, Method, Plan};
use crate::family::seqgan::{Schedule, Watch};
use crate::name::inert;
use crate::progress::{Latest, Progress, counted};
use crate::project::{Edition, List, ListId, Project, Slot};
use crate::tasks::devices::Picker;
use crate::tasks::families::{Families, Titles};
use crate::tasks::forecast::{self, Evidence, Followed, StoredForecast};
use crate::ui::command::Command;
use crate::ui::dialogs;
use crate::ui::jobs::{Derived, Stored, StoredStudy};
use crate::ui::shell::Shell;
use crate::ui::store::Store;
use crate::ui::widgets::{
    choose, empty_state, filter, header, muted, named, primary_if, scrolled, tabs,
};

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
    subject: SubjectPicker,
    /// The subject when the family and the later list were chosen.
    settings_are_for: Option<Option<ListId>>,
    later: ListPicker,
    registered: ListPicker,
    /// By the forecast's address and the project's revision.
    followed: Derived<(usize, u64), (Arc<StoredForecast>, Followed)>,
    tab: Tab,
    stored: Stored<StoredForecast>,
    study: StoredStudy,
    titles: Stored<Titles>,
    shown: Option<Arc<StoredForecast>>,
    /// The forecast that a new run is to replace. It is not shown as if it were that run's.
    superseded: Option<Edition>,
    live: Arc<Latest<Watch>>,
    pattern: pattern::Patterns,
}

impl ForecastScreen {
    pub fn aim_at(&mut self, list: ListId, family: Family) {
        *self = Self::default();
        self.subject.choose(list);
        self.plan.family = Some(family);
    }

    fn start(&mut self, shell: &mut Shell, store: &Store, list: &List) {
        self.live = Arc::default();
        self.superseded = store.snapshot.edition_of(Slot::Forecast, Some(list.id));
        self.tab = Tab::Candidates;
        let later = self
            .later
            .chosen(store)
            .filter(|_| self.plan.aim == Aim::Next)
            .map(|list| list.id);
        let registered = self.registered.chosen(store).map(|list| list.id);
        let plan = self.plan.clone();
        let live = self.live.clone();
        let list = list.clone();
        let work = move |project: &mut Project, picker: &Picker, _, progress: &Progress| {
            let families = Families::of_list(project, &list, progress)?;
            let names = |list: Option<_>| list.map(|list| project.list_names(list)).transpose();
            let evidence = Evidence {
                known: &families.grouping,
                later: names(later)?,
                registered: names(registered)?,
            };
            let plan = Plan {
                device: picker.choice_for(forecast::job_of(&plan, &families.grouping), progress)?,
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

    fn settings_ui(&mut self, ui: &mut Ui, store: &Store, list: Option<ListId>) {
        let study = self.study.get(ui, store, list);
        let titles = self
            .titles
            .of_list(ui, store, Slot::FamilyTitles, list)
            .unwrap_or_default();
        let plan = &mut self.plan;
        ui.horizontal_wrapped(|ui| {
            self.subject.ui(ui, store, Slot::Forecast);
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
            if let Some(study) = study {
                plan.family.take_if(|family| study.size(Some(*family)) == 0);
                filter(
                    ui,
                    "Family",
                    &mut plan.family,
                    study.family_numbers(),
                    |&family| study.numbered_title(Some(family), &titles),
                );
            } else if store.snapshot.edition_of(Slot::Families, list).is_none() {
                plan.family = None;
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

fn summary(StoredForecast { list, forecast }: &StoredForecast) -> String {
    let Plan { aim, family, .. } = forecast.plan;
    let names = counted(forecast.candidates.len(), "name");
    let aim = if aim == Aim::Next {
        "that may join"
    } else {
        "that may be missing from"
    };
    let family = family
        .map(|family| format!("family {family} of "))
        .unwrap_or_default();
    format!(
        "{names} {aim} {family}{}. They are predictions: none is known to be bad, or even to exist.",
        inert(list)
    )
}

impl View for ForecastScreen {
    fn enter(&mut self, _: &Store) {
        self.superseded = None;
    }

    fn ui(&mut self, ui: &mut Ui, shell: &mut Shell, store: &Store) {
        let running = shell.is_running(store, JOB);
        let subject = self.subject.current(store, Slot::Forecast);
        if self
            .settings_are_for
            .replace(subject)
            .is_some_and(|earlier| earlier != subject)
        {
            self.plan.family = None;
            self.later = ListPicker::default();
        }
        let list = ListPicker(subject).chosen(store);
        let is_current = self.superseded.is_none()
            || self.superseded != store.snapshot.edition_of(Slot::Forecast, subject);
        self.shown = self
            .stored
            .of_list(ui, store, Slot::Forecast, subject)
            .filter(|_| is_current && !self.stored.is_loading());
        let summary = self.shown.as_deref().map_or(
            "Names that are likely to belong with a list of bad domains.".to_owned(),
            summary,
        );
        header(ui, "Forecast", &summary, |ui| {
            if let Some(list) = list
                && primary_if(ui, !running, "Predict names").clicked()
            {
                self.start(shell, store, list);
            }
            if self.shown.is_some() || self.tab == Tab::Pattern {
                offer(ui, shell, Command::Export);
            }
            if self.shown.is_some() {
                offer(ui, shell, Command::LookUp);
            }
        });
        if list.is_some() || self.shown.is_some() {
            self.settings_ui(ui, store, subject);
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
            (_, None) if self.stored.is_loading() => drop(muted(ui, "Reading…")),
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
