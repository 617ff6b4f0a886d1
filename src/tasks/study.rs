//! All that is derived from a list's families, for a screen, a report or an export.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use anyhow::Result;
use itertools::Itertools;

use super::families::{Families, Titles};
use crate::export::{Cell, Sheet};
use crate::family::relatives::{Kin, RELATED, are_of_one_series};
use crate::family::{self, Family, Grouping, Portrait, Series};
use crate::name::{Name, inert};
use crate::project::{ListId, Project, Slot};

/// So many names of a series say which family it is in.
const VOTERS: usize = 200;

pub struct Study {
    pub families: Families,
    /// The longest first.
    pub series: Vec<Series>,
    /// Under `None` are the unassigned names.
    pub portraits: BTreeMap<Option<Family>, Portrait>,
    kin: OnceLock<Kin>,
}

/// Where a name belongs.
pub struct Placing {
    pub family: Option<Family>,
    /// The known name that it is most like, which may be itself.
    pub like: Name,
}

impl Study {
    pub fn of(families: Families) -> Self {
        let series = family::find_series(families.grouping.names());
        Self {
            portraits: family::portray(&families.grouping, &series),
            series,
            families,
            kin: OnceLock::new(),
        }
    }

    pub fn stored(project: &Project, list: Option<ListId>) -> Result<Option<Self>> {
        Ok(project.analysis(Slot::Families, list)?.map(Self::of))
    }

    pub fn grouping(&self) -> &Grouping {
        &self.families.grouping
    }

    pub fn names(&self) -> &[Name] {
        self.grouping().names()
    }

    /// In order.
    pub fn family_numbers(&self) -> impl Iterator<Item = Family> {
        self.portraits.keys().flatten().copied()
    }

    pub fn size(&self, family: Option<Family>) -> usize {
        self.portraits
            .get(&family)
            .map_or(0, |portrait| portrait.members.len())
    }

    /// Safe to show.
    pub fn title(&self, family: Option<Family>, titles: &Titles) -> String {
        let Some(number) = family else {
            return "Unassigned".to_owned();
        };
        let given = titles.get(&number).filter(|title| !title.is_empty());
        let headline = self
            .portraits
            .get(&family)
            .map(|portrait| &portrait.headline);
        inert(given.or(headline).map_or("", String::as_str)).into_owned()
    }

    /// `3. Names with “bet”`.
    pub fn numbered_title(&self, family: Option<Family>, titles: &Titles) -> String {
        let number = family
            .map(|family| format!("{family}. "))
            .unwrap_or_default();
        number + &self.title(family, titles)
    }

    /// The family of most of its names.
    pub fn family_of_series(&self, series: &Series) -> Option<Family> {
        let step = series.members.len().div_ceil(VOTERS);
        let votes = series
            .members
            .iter()
            .step_by(step)
            .map(|&at| self.grouping().family_at(at))
            .counts();
        votes
            .into_iter()
            .max_by_key(|&(family, votes)| (votes, family))?
            .0
    }

    /// `None` if it has little in common with the list.
    pub fn place(&self, name: &Name) -> Option<Placing> {
        let kin = self.kin.get_or_init(|| Kin::of(self.names()));
        let nearest = kin.directory.nearest(self.names(), name)?;
        let like = &self.names()[nearest];
        let belongs = are_of_one_series(name, like) || kin.score(name) >= RELATED;
        belongs.then(|| Placing {
            family: self.grouping().family_at(nearest),
            like: like.clone(),
        })
    }

    /// The names at these positions, each with its family and its series.
    pub fn sheet<'a>(&'a self, positions: &'a [usize], titles: &Titles) -> Sheet<'a> {
        let title = |family| (family, self.title(Some(family), titles));
        let titles: BTreeMap<_, _> = self.family_numbers().map(title).collect();
        let mut patterns = vec![None; self.names().len()];
        for series in &self.series {
            for &at in &series.members {
                patterns[at] = Some(series.pattern.as_str());
            }
        }
        let family = move |row: usize| self.grouping().family_at(positions[row]);
        numbers_sheet(self.grouping(), positions)
            .column("family_name", move |row| titles.get(&family(row)?).cloned())
            .column("series", move |row| patterns[positions[row]])
    }

    pub fn series_sheet<'a>(&'a self, series: &'a [usize], titles: &'a Titles) -> Sheet<'a> {
        let series_at = move |row: usize| &self.series[series[row]];
        let family = move |row| self.family_of_series(series_at(row));
        Sheet::new(series.len())
            .column("series", move |row| series_at(row).pattern.as_str())
            .column("names", move |row| {
                Cell::Number(series_at(row).members.len() as f64)
            })
            .column("cluster", move |row| number_cell(family(row)))
            .column("family_name", move |row| {
                Some(self.title(Some(family(row)?), titles))
            })
            .column("example", move |row| {
                self.names()[series_at(row).members[0]].ascii()
            })
    }
}

pub fn number_cell<'a>(family: Option<Family>) -> Cell<'a> {
    family
        .map(|family| Cell::Number(family.number() as f64))
        .into()
}

/// The names at these positions, each with its family's number.
pub fn numbers_sheet<'a>(grouping: &'a Grouping, positions: &'a [usize]) -> Sheet<'a> {
    Sheet::of_names(positions.len(), move |row| {
        &grouping.names()[positions[row]]
    })
    .column("cluster", move |row| {
        number_cell(grouping.family_at(positions[row]))
    })
}
