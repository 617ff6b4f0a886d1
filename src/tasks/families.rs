//! Finds the families in a list, and keeps them in a project.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use anyhow::Result;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::lists::Subject;
use crate::compute::{Choice, Curves};
use crate::export::{Cell, Sheet};
use crate::family::{self, Clustering, Model, Portrait};
use crate::name::{Name, inert};
use crate::panics::guarded;
use crate::progress::{Latest, Progress};
use crate::project::{Project, Slot};

#[derive(Serialize, Deserialize)]
pub struct Families {
    /// The list's title.
    pub list: String,
    /// As asked for, so that a forecast can find the same families again.
    pub k: Option<usize>,
    pub seed: u64,
    pub model: Model,
    pub portrait: Portrait,
    pub curves: Curves,
}

/// The names that the user gave to families, by position.
pub type Titles = BTreeMap<usize, String>;

#[derive(Clone, Copy)]
pub struct Settings {
    pub k: Option<usize>,
    pub device: Choice,
    pub seed: u64,
}

/// The order of the names decides what a seed draws, so they are taken in sorted order wherever they came from.
pub fn cluster(
    names: &mut [Name],
    settings: Settings,
    live: &Latest<Curves>,
    progress: &Progress,
) -> Result<Clustering> {
    rayon::slice::ParallelSliceMut::par_sort_unstable(names);
    rayon::scope(|_| {
        guarded(|| {
            family::cluster(
                names,
                settings.k,
                settings.device,
                settings.seed,
                live,
                progress,
            )
        })
    })
}

pub fn describe(
    names: &[Name],
    clustering: &Clustering,
    settings: Settings,
    progress: &Progress,
) -> Result<Families> {
    progress.begin("Describing the families", 0);
    let families = Families {
        list: String::new(),
        k: settings.k,
        seed: settings.seed,
        model: clustering.model.clone(),
        portrait: family::portray(names, clustering, settings.seed),
        curves: clustering.curves.clone(),
    };
    progress.advance(0)?;
    Ok(families)
}

pub fn rename(project: &mut Project, family: usize, title: &str) -> Result<()> {
    let mut titles: Titles = project.stored_json(Slot::FamilyTitles)?.unwrap_or_default();
    titles.insert(family, title.trim().to_owned());
    project.store_json(Slot::FamilyTitles, &titles, None)
}

impl Families {
    /// Replaces the project's families.
    pub fn store(&mut self, project: &mut Project, subject: &Subject) -> Result<()> {
        self.list = subject.title.clone();
        project.write(|project| {
            let titles = self.inherited_titles(project);
            project.store_json(Slot::Families, self, subject.list)?;
            project.store_json(Slot::FamilyTitles, &titles, None)
        })
    }

    /// A title goes to the new family that has the most of the old one's names.
    fn inherited_titles(&self, project: &Project) -> Titles {
        let mut inherited = Titles::new();
        let Ok(Some(titles)) = project.stored_json::<Titles>(Slot::FamilyTitles) else {
            return inherited;
        };
        if titles.is_empty() {
            return inherited;
        }
        let Ok(Some(old)) = project.stored_json::<Self>(Slot::Families) else {
            return inherited;
        };
        for (family, title) in titles.into_iter().filter(|(_, title)| !title.is_empty()) {
            let Some(family) = old.portrait.families.get(family) else {
                continue;
            };
            let heirs = family
                .members
                .iter()
                .filter_map(|name| self.family_with(name))
                .counts();
            let heir = heirs
                .into_iter()
                .max_by_key(|&(heir, count)| (count, Reverse(heir)));
            if let Some((heir, _)) = heir {
                let join = |other: &mut String| *other = format!("{other}, {title}");
                inherited.entry(heir).and_modify(join).or_insert(title);
            }
        }
        inherited
    }

    fn family_with(&self, name: &Name) -> Option<usize> {
        let mut families = self.portrait.families.iter();
        families.position(|family| family.members.binary_search(name).is_ok())
    }

    /// Safe to show.
    pub fn title(&self, family: usize, titles: Option<&Titles>) -> String {
        let given = titles
            .and_then(|titles| titles.get(&family))
            .filter(|title| !title.is_empty())
            .cloned();
        inert(
            &given
                .or_else(|| Some(self.portrait.families.get(family)?.headline()))
                .unwrap_or_default(),
        )
        .into_owned()
    }

    /// The nearest family, and whether the name really belongs there.
    pub fn family_of(&self, name: &Name) -> Result<(usize, bool)> {
        let family = self.model.nearest(std::slice::from_ref(name))?[0];
        let is_member = self
            .portrait
            .families
            .get(family)
            .is_some_and(|family| family.members.binary_search(name).is_ok());
        Ok((family, is_member || self.model.fits(name, family)))
    }
}

/// Families are numbered from 1, the largest first.
pub fn sheet<'a>(rows: &'a [(&'a Name, usize)]) -> Sheet<'a> {
    Sheet::of_names(rows.len(), move |row| rows[row].0)
        .column("cluster", move |row| Cell::Number(rows[row].1 as f64 + 1.0))
}
