//! The families in a list of bad domains, its series, and its relatives in a feed.

mod cards;
mod charts;
mod narrowing;
mod panel;
mod relatives;
mod series;

use std::sync::Arc;

use egui::{CollapsingHeader, DragValue, Ui};

use self::narrowing::{Narrowed, Narrowing};
use self::panel::Open;
use super::list_picker::{ListPicker, SubjectPicker};
use super::{View, offer};
use crate::compute::Curves;
use crate::family::{MAX_FAMILIES, Recipe};
use crate::name::{Name, inert};
use crate::progress::{Latest, Progress, counted, grouped};
use crate::project::{Edition, List, ListId, Project, Slot};
use crate::tasks::devices::Picker;
use crate::tasks::families::{Families, Titles};
use crate::tasks::study::{Placing, Study};
use crate::ui::command::Command;
use crate::ui::dialogs::{self, Confirm};
use crate::ui::jobs::{Derived, Stored, StoredStudy};
use crate::ui::shell::Shell;
use crate::ui::store::Store;
use crate::ui::widgets::{self, clipped, header, muted, named, tabs, text_field};
use crate::vision::Preset;

const JOB: &str = "Finding families";

#[derive(Clone, Copy, Default, PartialEq)]
enum Tab {
    #[default]
    Cards,
    Series,
    Relatives,
    Columns,
    Map,
    Method,
}

/// What is on screen.
#[derive(Clone)]
struct Shown {
    list: Option<ListId>,
    narrowed: Arc<Narrowed>,
    titles: Arc<Titles>,
}

impl Shown {
    fn study(&self) -> &Arc<Study> {
        &self.narrowed.study
    }
}

#[derive(Default)]
pub struct FamiliesScreen {
    subject: SubjectPicker,
    recipe: Recipe,
    tab: Tab,
    study: StoredStudy,
    titles: Stored<Titles>,
    narrowing: Narrowing,
    shown: Option<Shown>,
    live: Arc<Latest<Curves>>,
    open: Option<Open>,
    charts: charts::Charts,
    relatives: relatives::Relatives,
    asked: String,
    placed: Derived<(Name, Option<Edition>), Option<Placing>>,
}

impl FamiliesScreen {
    pub fn ask_about(&mut self, name: &Name) {
        self.asked = name.to_string();
        self.subject.choose_an_analysed_list();
    }

    fn start(&mut self, shell: &mut Shell, store: &Store, list: &List) {
        self.live = Arc::default();
        self.open = None;
        let recipe = self.recipe;
        let live = self.live.clone();

        let list = list.clone();
        let work = move |project: &mut Project, picker: &Picker, _, progress: &Progress| {
            let mut families = Families::find_on(
                project.list_names(list.id)?,
                recipe,
                picker,
                &live,
                progress,
            )?;
            families.store(project, &(&list).into())?;
            Ok(format!(
                "Found {}.",
                counted(families.grouping.families().len(), "family")
            ))
        };
        let start = |shell: &mut Shell, store: &Store| shell.compute(store, JOB, Arc::new(work));
        if self
            .shown
            .as_ref()
            .is_some_and(|shown| shown.study().families.is_edited)
        {
            let text =
                "Your merges and splits are lost. The names that you gave follow their domains.";
            shell.ask(Confirm::new(
                "Find the families again?",
                text,
                "Find again",
                start,
            ));
        } else {
            start(shell, store);
        }
    }

    fn load(&mut self, ui: &mut Ui, store: &Store, list: Option<ListId>) -> Option<Shown> {
        let titles = self
            .titles
            .of_list(ui, store, Slot::FamilyTitles, list)
            .unwrap_or_default();
        let study = self.study.get(ui, store, list)?;
        let narrowed = self.narrowing.get(ui, store, list, &study, &titles)?;
        Some(Shown {
            list,
            narrowed,
            titles,
        })
    }

    fn summary(&self) -> String {
        let Some(study) = self.shown.as_ref().map(Shown::study) else {
            return "Each actor names its domains in its own way. Families are those ways."
                .to_owned();
        };
        let mut summary = format!(
            "{} in {}, and {} series.",
            counted(study.family_numbers().count(), "family"),
            inert(&study.families.list),
            grouped(study.series.len())
        );
        if study.size(None) > 0 {
            summary += &format!(
                " It has {} that fit no family.",
                counted(study.size(None), "name")
            );
        }
        summary
    }

    fn recipe_ui(&mut self, ui: &mut Ui) {
        ui.horizontal_wrapped(|ui| {
            let methods = [
                (Preset::Laptop, "By naming habits"),
                (Preset::Paper, "The paper's K-means"),
            ];
            tabs(ui, &mut self.recipe.preset, &methods);
            let mut by_hand = self.recipe.k.is_some();
            ui.checkbox(&mut by_hand, "Choose how many");
            self.recipe.k = by_hand.then(|| self.recipe.k.unwrap_or(15));
            if let Some(k) = &mut self.recipe.k {
                named(
                    ui.add(DragValue::new(k).range(1..=MAX_FAMILIES)),
                    "Number of families",
                );
            }
        });
    }

    fn match_ui(&mut self, ui: &mut Ui, store: &Store, shown: &Shown) {
        text_field(
            ui,
            "Name to match",
            &mut self.asked,
            "Which family is this name in?",
            210.0,
        );
        let Ok(name) = self.asked.parse::<Name>() else {
            return;
        };
        let key = (
            name.clone(),
            store.snapshot.edition_of(Slot::Families, shown.list),
        );
        let placed = self.placed.get(ui.ctx(), &key, || {
            let study = shown.study().clone();
            move |_| Ok(study.place(&name))
        });
        let answer = match placed.as_deref().filter(|_| !self.placed.is_working()) {
            None => return,
            Some(None) => "It has little in common with this list.".to_owned(),
            Some(Some(Placing { family: None, like })) => {
                format!("It is like {}, which fits no family.", like.shown())
            }
            Some(Some(Placing { family, like })) => {
                format!(
                    "Family {}, like {}",
                    shown.study().numbered_title(*family, &shown.titles),
                    like.shown()
                )
            }
        };
        clipped(ui, answer);
    }

    fn tabs_ui(&mut self, ui: &mut Ui, shell: &mut Shell, store: &Store, shown: &Shown) {
        let mut options = vec![
            (Tab::Cards, "Families"),
            (Tab::Series, "Series"),
            (Tab::Relatives, "Relatives"),
        ];
        if shown.narrowed.breakdown.is_some() {
            options.push((Tab::Columns, "By column"));
        } else if self.tab == Tab::Columns {
            self.tab = Tab::Cards;
        }
        options.extend([(Tab::Map, "Map"), (Tab::Method, "How they were found")]);
        tabs(ui, &mut self.tab, &options);
        if !matches!(self.tab, Tab::Relatives | Tab::Method) {
            self.narrowing.ui(ui, &shown.narrowed);
        }
        let opened = match self.tab {
            Tab::Cards => cards::ui(ui, shown).map(|family| Open::family(family, shown)),
            Tab::Series => series::ui(ui, shown).map(Open::Series),
            Tab::Relatives => return self.relatives.ui(ui, shell, store, shown),
            Tab::Columns => return charts::by_column_ui(ui, shown),
            Tab::Map => return self.charts.map_ui(ui, shown),
            Tab::Method => return self.charts.method_ui(ui, shown),
        };
        if opened.is_some() {
            self.open = opened;
        }
    }
}

impl View for FamiliesScreen {
    fn side_ui(&mut self, ui: &mut Ui, shell: &mut Shell, store: &Store) {
        if let (Some(shown), Some(open)) = (&self.shown, &mut self.open)
            && !open.ui(ui, shell, store, shown)
        {
            self.open = None;
        }
    }

    fn ui(&mut self, ui: &mut Ui, shell: &mut Shell, store: &Store) {
        let running = shell.is_running(store, JOB);
        let subject = self.subject.current(store, Slot::Families);
        if self
            .shown
            .as_ref()
            .is_some_and(|shown| shown.list != subject)
        {
            self.open = None;
            self.narrowing = Narrowing::default();
        }
        self.shown = self.load(ui, store, subject);
        let list = ListPicker(subject).chosen(store);
        header(ui, "Families", &self.summary(), |ui| {
            if let Some(list) = list
                && widgets::primary_if(ui, !running, "Find families").clicked()
            {
                self.start(shell, store, list);
            }
            if self.shown.is_some() {
                offer(ui, shell, Command::Export);
            }
            if list.is_some() {
                offer(ui, shell, Command::KeepList);
            }
        });
        let has_families = store.snapshot.edition_of(Slot::Families, subject).is_some();
        if list.is_none() && !has_families {
            return ListPicker::missing_ui(ui, shell);
        }
        let shown = self.shown.clone().filter(|_| !running);
        ui.horizontal(|ui| {
            self.subject.ui(ui, store, Slot::Families);
            if let Some(shown) = &shown {
                self.match_ui(ui, store, shown);
            }
        });
        CollapsingHeader::new("Advanced").show(ui, |ui| self.recipe_ui(ui));
        match (shown, self.live.get()) {
            (Some(shown), _) => self.tabs_ui(ui, shell, store, &shown),
            (None, Some(curves)) if running => charts::search_ui(ui, &curves),
            (None, _) if running || has_families => drop(muted(ui, "Reading the list…")),
            (None, _) => {
                let text = "Find families sorts the chosen list by how its names are made: their words, shapes and endings.";
                widgets::empty_state(ui, "No families yet", text, |_| {});
            }
        }
    }

    fn run(&mut self, command: Command, shell: &mut Shell, _: &Store) {
        let (Command::Export, Some(shown)) = (command, self.shown.clone()) else {
            return;
        };
        let (heading, positions) = match (&self.open, self.tab) {
            (_, Tab::Relatives) => return self.relatives.export(shell, shown),
            (Some(open), _) => (open.title(), open.members(&shown).to_vec()),
            (None, Tab::Series) => {
                let heading = format!("Export {} series", grouped(shown.narrowed.series.len()));
                return dialogs::export(shell, &heading, "series", move |exporter| {
                    exporter.save(
                        &shown
                            .study()
                            .series_sheet(&shown.narrowed.series, &shown.titles),
                    )
                });
            }
            (None, _) => (
                "the families".to_owned(),
                shown.narrowed.members.values().flatten().copied().collect(),
            ),
        };
        let heading = format!("Export {heading}: {}", counted(positions.len(), "name"));
        dialogs::export(shell, &heading, "families", move |exporter| {
            exporter.save(&shown.study().sheet(&positions, &shown.titles))
        });
    }
}
