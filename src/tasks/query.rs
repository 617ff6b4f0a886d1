//! Folds a project's findings into rows, and sorts them.

use anyhow::Result;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::lookalike::Kind;
use crate::name::Name;
use crate::project::{Case, CheckId, Filter, Project};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Order {
    #[default]
    Score,
    Name,
    Brand,
    Kind,
    Status,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Query {
    pub filter: Filter,
    pub order: Order,
    pub reversed: bool,
}

impl From<Filter> for Query {
    fn from(filter: Filter) -> Self {
        Self {
            filter,
            ..Self::default()
        }
    }
}

/// What tells a row from the others, from one listing to the next: a site and a brand.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct RowKey(String, Option<Name>);

/// The findings at one moment. Each row is the hosts of one site that imitate one brand.
pub struct Rows {
    pub query: Query,
    /// Row after row, each row's worst first.
    cases: Vec<Case>,
    /// Where each row ends among the cases.
    ends: Vec<usize>,
    /// How many different names there are in all the rows.
    pub names: u64,
    /// The project's at that moment, to tell what has arrived since.
    pub findings_edition: String,
    pub latest_check: Option<CheckId>,
}

impl Query {
    pub fn rows(&self, project: &Project) -> Result<Rows> {
        let (cases, editions, checks) = project.consistently(|| {
            Ok((
                project.cases(&self.filter)?,
                project.editions()?,
                project.checks()?,
            ))
        })?;
        let names: rustc_hash::FxHashSet<_> = cases.iter().map(|case| &case.finding.name).collect();
        let names = names.len() as u64;
        let (row_of_case, leaders) = fold(&cases);
        let places = self.places(&leaders);
        let mut ends = vec![0; leaders.len()];
        let mut placed: Vec<_> = row_of_case
            .iter()
            .map(|&row| places[row])
            .zip(cases)
            .collect();
        // Stable, so that each row's worst stays first. By score, they are nearly in order already.
        placed.par_sort_by_key(|&(place, _)| place);
        for (at, &(place, _)) in placed.iter().enumerate() {
            ends[place] = at + 1;
        }
        Ok(Rows {
            query: self.clone(),
            cases: placed.into_iter().map(|(_, case)| case).collect(),
            ends,
            names,
            findings_edition: editions.findings,
            latest_check: checks.first().map(|check| check.id),
        })
    }

    /// Where each row stands in the order, by its worst host.
    fn places(&self, leaders: &[&Case]) -> Vec<usize> {
        let mut order: Vec<usize> = (0..leaders.len()).collect();
        let finding = |&row: &usize| &leaders[row].finding;
        let first_kind = |row: &usize| finding(row).kinds.iter().next().map(Kind::title);
        // Stable, so that the worst come first among equals.
        match self.order {
            Order::Score => {}
            Order::Name => order.par_sort_by_cached_key(|row| finding(row).name.unicode()),
            Order::Brand => order.par_sort_by_key(|row| &finding(row).brand),
            Order::Kind => order.par_sort_by_cached_key(first_kind),
            Order::Status => order.par_sort_by_key(|&row| leaders[row].standing.status),
        }
        if self.reversed {
            order.reverse();
        }
        let mut places = vec![0; order.len()];
        for (place, row) in order.into_iter().enumerate() {
            places[row] = place;
        }
        places
    }
}

/// The row of each case, and the first case of each row.
fn fold(cases: &[Case]) -> (Vec<usize>, Vec<&Case>) {
    let sites: Vec<&str> = cases
        .par_iter()
        .map(|case| case.finding.name.site())
        .collect();
    let mut rows = FxHashMap::with_capacity_and_hasher(cases.len(), Default::default());
    let mut row_of_case = Vec::with_capacity(cases.len());
    let mut leaders = Vec::new();
    for (case, site) in cases.iter().zip(sites) {
        let row = *rows
            .entry((site, &case.finding.brand))
            .or_insert(leaders.len());
        if row == leaders.len() {
            leaders.push(case);
        }
        row_of_case.push(row);
    }
    (row_of_case, leaders)
}

impl Rows {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    /// The worst first. Empty for a row past the end.
    pub fn hosts(&self, row: usize) -> &[Case] {
        let Some(&end) = self.ends.get(row) else {
            return &[];
        };
        let start = row.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.cases[start..end]
    }

    /// The row's worst host.
    pub fn leader(&self, row: usize) -> Option<&Case> {
        self.hosts(row).first()
    }

    pub fn key(&self, row: usize) -> Option<RowKey> {
        let finding = &self.leader(row)?.finding;
        Some(RowKey(
            finding.name.site().to_owned(),
            finding.brand.clone(),
        ))
    }

    pub fn position_of(&self, RowKey(site, brand): &RowKey) -> Option<usize> {
        (0..self.len()).find(|&row| {
            let finding = &self.hosts(row)[0].finding;
            finding.name.is_under(site) && finding.brand == *brand && finding.name.site() == site
        })
    }
}

/// The cases, with what has been decided on them since they were listed.
pub fn up_to_date(project: &Project, mut cases: Vec<Case>) -> Result<Vec<Case>> {
    let standings = project.standings(cases.iter().map(|case| &case.finding.name))?;
    for (case, standing) in cases.iter_mut().zip(standings) {
        case.standing = standing;
    }
    Ok(cases)
}
