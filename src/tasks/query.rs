//! Folds a project's findings into rows, and sorts them.

use std::cmp::Reverse;
use std::hash::Hash;
use std::ops::Range;

use anyhow::Result;
use itertools::Itertools;
use jiff::civil::Date;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::project::{Campaign, CampaignId, Campaigns, Case, CheckId, Filter, Project, Status};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Order {
    #[default]
    Score,
    Name,
    Brand,
    /// The latest first.
    Seen,
    Source,
    Status,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Query {
    pub filter: Filter,
    pub order: Order,
    pub reversed: bool,
    /// Each site has its own row, whatever campaign it is in.
    pub is_unfolded: bool,
}

impl From<Filter> for Query {
    fn from(filter: Filter) -> Self {
        Self {
            filter,
            ..Self::default()
        }
    }
}

/// What tells a row from the others, from one listing to the next.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum RowKey<Text = String> {
    Campaign(CampaignId),
    Site(Text),
}

/// A campaign, or a site that is in none. Its counts are of what the filter lets through.
pub struct Row {
    /// Among [`Rows::part_ends`].
    parts: Range<usize>,
    pub names: usize,
    pub sites: usize,
    pub brands: usize,
    /// When the latest of its names arrived.
    pub day: Date,
}

/// The findings at one moment.
///
/// A *part* of a row is the hosts of one site that imitate one brand. A decision is made part by part.
pub struct Rows {
    pub query: Query,
    /// Row after row and part after part, the worst of each first.
    cases: Vec<Case>,
    /// Where each part ends among the cases.
    part_ends: Vec<usize>,
    rows: Vec<Row>,
    campaigns: Campaigns,
    /// How many different names there are in all the rows.
    pub names: u64,
    /// The project's at that moment, to tell what has arrived since.
    pub findings_edition: String,
    pub latest_check: Option<CheckId>,
}

impl Query {
    fn folds_campaigns(&self) -> bool {
        !self.is_unfolded && self.filter.campaign.is_none() && self.filter.like.is_none()
    }

    fn key<'c>(&self, case: &Case, site: &'c str) -> RowKey<&'c str> {
        match case.campaign.filter(|_| self.folds_campaigns()) {
            Some(campaign) => RowKey::Campaign(campaign),
            None => RowKey::Site(site),
        }
    }

    pub fn rows(&self, project: &Project) -> Result<Rows> {
        let (cases, campaigns, editions, checks) = project.consistently(|| {
            let cases = project.cases(&self.filter)?;
            let campaigns = project.campaigns_of(&cases)?;
            Ok((cases, campaigns, project.editions()?, project.checks()?))
        })?;
        let mut placed: Vec<_> = self.places(&cases).into_iter().zip(cases).collect();
        // Stable, so that the worst stay first. By score, they are nearly in order already.
        placed.par_sort_by_key(|&(place, _)| place);

        let mut part_ends = Vec::new();
        let mut rows = Vec::new();
        for of_row in placed.chunk_by(|a, b| a.0.row == b.0.row) {
            let first_part = part_ends.len();
            for part in of_row.chunk_by(|a, b| a.0 == b.0) {
                part_ends.push(part_ends.last().unwrap_or(&0) + part.len());
            }
            rows.push(Row::of(of_row, first_part..part_ends.len()));
        }
        Ok(Rows {
            query: self.clone(),
            names: rows.iter().map(|row| row.names as u64).sum(),
            cases: placed.into_iter().map(|(_, case)| case).collect(),
            part_ends,
            rows,
            campaigns,
            findings_edition: editions.findings,
            latest_check: checks.first().map(|check| check.id),
        })
    }

    /// `cases` have the worst first.
    fn places(&self, cases: &[Case]) -> Vec<Place> {
        let sites: Vec<&str> = cases
            .par_iter()
            .map(|case| case.finding.name.site())
            .collect();
        let with_sites = || cases.iter().zip(sites.iter().copied());
        let rows = numbered(with_sites().map(|(case, site)| self.key(case, site)));
        let parts = numbered(with_sites().map(|(case, site)| (site, &case.finding.brand)));
        let site_numbers = numbered(sites.iter());

        let mut outlines: Vec<Outline> = Vec::new();
        for (case, &row) in cases.iter().zip(&rows) {
            if row == outlines.len() {
                outlines.push(Outline::of(case));
            }
            outlines[row].add(case);
        }
        let ranks = self.ranks(&outlines);
        let place = |at: usize| Place {
            row: ranks[rows[at]],
            site: site_numbers[at],
            part: parts[at],
        };
        (0..cases.len()).map(place).collect()
    }

    /// Where each row stands in the order.
    fn ranks(&self, outlines: &[Outline]) -> Vec<usize> {
        let mut order: Vec<usize> = (0..outlines.len()).collect();
        let leader = |&row: &usize| outlines[row].leader;
        // Stable, so that the worst come first among equals.
        match self.order {
            Order::Score => {}
            Order::Name => order.par_sort_by_cached_key(|row| leader(row).finding.name.unicode()),
            Order::Brand => order.par_sort_by_key(|row| &leader(row).finding.brand),
            Order::Seen => order.par_sort_by_key(|&row| Reverse(outlines[row].day)),
            Order::Source => order.par_sort_by_key(|row| Reverse(leader(row).source)),
            Order::Status => order.par_sort_by_key(|&row| outlines[row].status),
        }
        if self.reversed {
            order.reverse();
        }
        let mut ranks = vec![0; order.len()];
        for (rank, row) in order.into_iter().enumerate() {
            ranks[row] = rank;
        }
        ranks
    }
}

/// Where a case goes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Place {
    row: usize,
    site: usize,
    part: usize,
}

/// What a row is sorted by.
struct Outline<'c> {
    leader: &'c Case,
    day: Date,
    status: Status,
}

impl<'c> Outline<'c> {
    fn of(leader: &'c Case) -> Self {
        Self {
            leader,
            day: leader.first_seen.day,
            status: leader.standing.status,
        }
    }

    fn add(&mut self, case: &Case) {
        self.day = self.day.max(case.first_seen.day);
        if case.standing.status == Status::New {
            self.status = Status::New;
        }
    }
}

/// Equal items get equal numbers, counted in the order in which they first come.
fn numbered<T: Hash + Eq>(items: impl Iterator<Item = T>) -> Vec<usize> {
    let mut numbers = FxHashMap::default();
    let number = |item| {
        let next = numbers.len();
        *numbers.entry(item).or_insert(next)
    };
    items.map(number).collect()
}

impl Row {
    fn of(placed: &[(Place, Case)], parts: Range<usize>) -> Self {
        let findings = || placed.iter().map(|(_, case)| &case.finding);
        let days = placed.iter().map(|(_, case)| case.first_seen.day);
        Self {
            parts,
            names: FxHashSet::from_iter(findings().map(|finding| &finding.name)).len(),
            sites: placed.iter().map(|(place, _)| place.site).dedup().count(),
            brands: FxHashSet::from_iter(findings().flat_map(|finding| &finding.brand)).len(),
            day: days.max().unwrap_or_default(),
        }
    }
}

impl Rows {
    pub fn len(&self) -> usize {
        self.rows.len()
    }

    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    pub fn get(&self, row: usize) -> Option<&Row> {
        self.rows.get(row)
    }

    fn cases_in(&self, parts: Range<usize>) -> &[Case] {
        let end_before = |part: usize| part.checked_sub(1).map_or(0, |last| self.part_ends[last]);
        &self.cases[end_before(parts.start)..end_before(parts.end)]
    }

    fn parts_of(&self, row: usize) -> Range<usize> {
        self.get(row).map_or(0..0, |row| row.parts.clone())
    }

    /// Empty for a row past the end.
    pub fn cases(&self, row: usize) -> &[Case] {
        self.cases_in(self.parts_of(row))
    }

    pub fn parts(&self, row: usize) -> impl Iterator<Item = &[Case]> {
        self.parts_of(row).map(|part| self.cases_in(part..part + 1))
    }

    /// The row's worst host.
    pub fn leader(&self, row: usize) -> Option<&Case> {
        self.cases(row).first()
    }

    /// The one that the row is, or is a part of.
    pub fn campaign(&self, row: usize) -> Option<&Campaign> {
        self.campaigns.get(&self.leader(row)?.campaign?)
    }

    /// Whether it holds the names of several owners.
    pub fn is_campaign(&self, row: usize) -> bool {
        self.get(row).is_some_and(|row| row.sites > 1)
    }

    pub fn key(&self, row: usize) -> Option<RowKey> {
        let leader = self.leader(row)?;
        Some(match self.query.key(leader, leader.finding.name.site()) {
            RowKey::Campaign(campaign) => RowKey::Campaign(campaign),
            RowKey::Site(site) => RowKey::Site(site.to_owned()),
        })
    }

    pub fn position_of(&self, key: &RowKey) -> Option<usize> {
        // Finding a name's site is slow, so most rows are ruled out before that.
        let may_be_it = |leader: &Case| match key {
            RowKey::Campaign(campaign) => leader.campaign == Some(*campaign),
            RowKey::Site(site) => leader.finding.name.is_under(site),
        };
        (0..self.len()).find(|&row| {
            self.leader(row).is_some_and(may_be_it) && self.key(row).as_ref() == Some(key)
        })
    }

    /// Whether every name in the rows has been decided by now. People work down, so it looks from the bottom.
    pub fn are_all_decided(&self, project: &Project) -> Result<bool> {
        const CASES_AT_ONCE: usize = 256;
        for cases in self.cases.rchunks(CASES_AT_ONCE) {
            let standings = project.standings(cases.iter().map(|case| &case.finding.name))?;
            if standings
                .iter()
                .any(|standing| standing.status == Status::New)
            {
                return Ok(false);
            }
        }
        Ok(true)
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
