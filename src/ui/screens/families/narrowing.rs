//! The search, and the filter by one of the list's other columns.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;
use egui::Ui;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::family::Family;
use crate::import::OtherColumn;
use crate::name::inert;
use crate::progress::{counted, grouped};
use crate::project::{ListId, Search, Slot};
use crate::tasks::breakdown::Breakdown;
use crate::tasks::families::Titles;
use crate::tasks::study::Study;
use crate::ui::jobs::{Derived, Stored};
use crate::ui::store::Store;
use crate::ui::widgets::{choose, filter, muted, problem, text_field};

#[derive(Clone, Default, PartialEq)]
struct Wanted {
    search: String,
    column: usize,
    /// Among that column's groups.
    group: Option<usize>,
}

/// What is left of a study.
pub struct Narrowed {
    pub study: Arc<Study>,
    pub breakdown: Option<Breakdown>,
    /// For each name in the list.
    pub are_shown: Vec<bool>,
    /// The positions of those that are.
    pub members: BTreeMap<Option<Family>, Vec<usize>>,
    /// The positions of the series that have one.
    pub series: Vec<usize>,
    /// By pattern.
    pub members_of_series: FxHashMap<String, Vec<usize>>,
    /// How many of each family's names are in each group of the breakdown.
    pub counts_by_group: BTreeMap<Option<Family>, Vec<usize>>,
}

impl Narrowed {
    fn of(
        study: Arc<Study>,
        titles: &Titles,
        columns: &[OtherColumn],
        wanted: &Wanted,
    ) -> Result<Self> {
        let search = Search::parse(&wanted.search)?;
        let names = study.names();
        let breakdown = columns
            .get(wanted.column)
            .map(|column| Breakdown::of(column, names.len()));
        let mut are_shown = vec![false; names.len()];
        let mut members = BTreeMap::new();
        for (&family, portrait) in &study.portraits {
            // A headline is not searched, or one piece would find every name of its family.
            let title = family
                .and_then(|family| titles.get(&family))
                .map_or("", String::as_str);
            let is_shown = |&at: &usize| {
                let is_in_group = breakdown
                    .as_ref()
                    .zip(wanted.group)
                    .is_none_or(|(by, group)| by.group_of[at] == group);
                is_in_group && search.finds(names[at].ascii(), title)
            };
            let shown: Vec<usize> = portrait
                .members
                .par_iter()
                .copied()
                .filter(is_shown)
                .collect();
            for &at in &shown {
                are_shown[at] = true;
            }
            if !shown.is_empty() {
                members.insert(family, shown);
            }
        }
        let mut series = Vec::new();
        let mut members_of_series = FxHashMap::default();
        for (position, one) in study.series.iter().enumerate() {
            let shown: Vec<usize> = one
                .members
                .iter()
                .copied()
                .filter(|&at| are_shown[at])
                .collect();
            if !shown.is_empty() {
                series.push(position);
                members_of_series.insert(one.pattern.clone(), shown);
            }
        }
        let mut counts_by_group = BTreeMap::new();
        if let Some(breakdown) = &breakdown {
            counts_by_group.extend(
                members
                    .iter()
                    .map(|(&family, shown)| (family, breakdown.count(shown))),
            );
        }
        Ok(Self {
            study,
            breakdown,
            are_shown,
            members,
            series,
            members_of_series,
            counts_by_group,
        })
    }

    /// Those with a name that is shown, and then the unassigned.
    pub fn families(&self) -> Vec<Option<Family>> {
        let mut families: Vec<_> = self.members.keys().copied().collect();
        families.sort_by_key(Option::is_none);
        families
    }
}

/// The addresses of the study, the titles and the columns.
type Sources = [usize; 3];

#[derive(Default)]
pub struct Narrowing {
    wanted: Wanted,
    stored_columns: Stored<Vec<OtherColumn>>,
    columns: Option<Arc<Vec<OtherColumn>>>,
    narrowed: Derived<(Sources, Wanted), Narrowed>,
    /// What stays on screen while the search has a fault.
    last: Option<Arc<Narrowed>>,
}

impl Narrowing {
    pub fn get(
        &mut self,
        ui: &mut Ui,
        store: &Store,
        list: Option<ListId>,
        study: &Arc<Study>,
        titles: &Arc<Titles>,
    ) -> Option<Arc<Narrowed>> {
        self.columns = self
            .stored_columns
            .of_list(ui, store, Slot::OtherColumns, list);
        let sources = [
            Arc::as_ptr(study) as usize,
            if titles.is_empty() {
                0
            } else {
                Arc::as_ptr(titles) as usize
            },
            self.columns
                .as_ref()
                .map_or(0, |columns| Arc::as_ptr(columns) as usize),
        ];
        let narrowed = self
            .narrowed
            .get(ui.ctx(), &(sources, self.wanted.clone()), || {
                let study = study.clone();
                let titles = titles.clone();
                let columns = self.columns.clone().unwrap_or_default();
                let wanted = self.wanted.clone();
                move |_| Narrowed::of(study, &titles, &columns, &wanted)
            });
        self.last = narrowed.or(self.last.take());
        self.last.clone()
    }

    pub fn ui(&mut self, ui: &mut Ui, narrowed: &Narrowed) {
        let wanted = &mut self.wanted;
        ui.horizontal_wrapped(|ui| {
            text_field(
                ui,
                "Search the families",
                &mut wanted.search,
                "Search names and titles",
                210.0,
            );
            if let (Some(columns), Some(breakdown)) = (&self.columns, &narrowed.breakdown) {
                let title = |&at: &usize| {
                    format!(
                        "By {}",
                        columns
                            .get(at)
                            .map_or("".into(), |column| inert(&column.title))
                    )
                };
                if choose(ui, "Column", &mut wanted.column, 0..columns.len(), title) {
                    wanted.group = None;
                }
                let group = |&at: &usize| breakdown.groups.get(at).cloned().unwrap_or_default();
                filter(
                    ui,
                    "Value",
                    &mut wanted.group,
                    0..breakdown.groups.len(),
                    group,
                );
            }
            let shown: usize = narrowed.members.values().map(Vec::len).sum();
            if let Some(error) = self.narrowed.error() {
                problem(ui, error);
            } else if shown < narrowed.are_shown.len() {
                muted(
                    ui,
                    format!(
                        "{} of {}",
                        grouped(shown),
                        counted(narrowed.are_shown.len(), "name")
                    ),
                );
            }
        });
    }
}
