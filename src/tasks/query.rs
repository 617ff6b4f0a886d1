//! Searches, filters, folds and sorts a project's findings.

use std::sync::Arc;

use jiff::civil::Date;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::rules::Hider;
use super::snapshot::{Case, Snapshot};
use super::summary::day;
use crate::lookalike::{Kind, Level};
use crate::name::Name;
use crate::project::{Status, StoredFinding};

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
    pub search: String,
    pub brand: Option<Name>,
    pub level: Option<Level>,
    pub kind: Option<Kind>,
    pub status: Option<Status>,
    /// Only what the latest check was the first to find.
    pub only_fresh: bool,
    pub first_seen: Option<Date>,
    /// What this hides, in place of what shows.
    pub hidden_by: Option<Hider>,
    pub order: Order,
    pub reversed: bool,
}

/// Each row is the hosts under one registrable domain that imitate one brand.
pub struct Rows {
    pub snapshot: Arc<Snapshot>,
    pub query: Query,
    /// Positions among the snapshot's findings, row after row, each row's worst first.
    hosts: Vec<u32>,
    ends: Vec<u32>,
    /// The row of each of the snapshot's findings.
    row_of: Vec<Option<u32>>,
    pub unfiltered: usize,
    pub fresh: usize,
    pub hidden: usize,
}

impl Query {
    pub fn rows(&self, snapshot: Arc<Snapshot>) -> Rows {
        // A pasted link or defanged name finds its host.
        let typed = self.search.trim().to_lowercase();
        let host = typed.parse::<Name>().ok();
        let matches = |case: &Case| {
            let finding = &case.stored.finding;
            self.brand
                .as_ref()
                .is_none_or(|brand| *brand == finding.brand)
                && self
                    .level
                    .is_none_or(|level| level == finding.score.level())
                && self.kind.is_none_or(|kind| finding.kinds.has(kind))
                && self.status.is_none_or(|status| status == case.status)
                && (!self.only_fresh || snapshot.is_fresh(case.stored))
                && self
                    .first_seen
                    .is_none_or(|date| date == day(case.stored.first_seen))
                && (finding.name.ascii().contains(&typed)
                    || host.as_ref() == Some(&finding.name)
                    || finding.name.unicode().contains(&typed)
                    || case.note.to_lowercase().contains(&typed))
        };
        let sifted: Vec<_> = snapshot.sifted(None).collect();
        let visible = || sifted.iter().filter(|(_, hider)| hider.is_none());
        let (unfiltered, fresh) = (
            visible().count(),
            visible()
                .filter(|(case, _)| snapshot.is_fresh(case.stored))
                .count(),
        );
        let found = sifted
            .par_iter()
            .filter(|(case, hider)| *hider == self.hidden_by && matches(case));
        let found: Vec<_> = found
            .map(|(case, _)| {
                (
                    case,
                    (
                        case.stored.finding.name.parts().domain,
                        &case.stored.finding.brand,
                    ),
                )
            })
            .collect();

        let (mut leaders, mut row_by_domain) = (
            Vec::<&Case>::new(),
            FxHashMap::with_capacity_and_hasher(found.len(), Default::default()),
        );
        let mut hosts: Vec<(usize, u32)> = Vec::with_capacity(found.len());
        for (case, domain) in found {
            let row = *row_by_domain.entry(domain).or_insert(leaders.len());
            leaders.extend((row == leaders.len()).then_some(case));
            hosts.push((row, case.position as u32));
        }
        let mut order: Vec<usize> = (0..leaders.len()).collect();
        let finding = |&row: &usize| &leaders[row].stored.finding;
        // Stable, so that the worst come first among equals.
        match self.order {
            Order::Score => {}
            Order::Name => order.par_sort_by_cached_key(|row| finding(row).name.unicode()),
            Order::Brand => order.par_sort_by_key(|row| &finding(row).brand),
            Order::Kind => order
                .par_sort_by_cached_key(|row| finding(row).kinds.iter().next().map(Kind::title)),
            Order::Status => order.par_sort_by_key(|&row| leaders[row].status),
        }
        if self.reversed {
            order.reverse();
        }
        let mut place = vec![0; order.len()];
        (0..).zip(order).for_each(|(at, row)| place[row] = at);
        hosts.par_sort_unstable_by_key(|&(row, position)| (place[row], position));
        let (mut row_of, mut ends) = (vec![None; snapshot.findings.len()], vec![0; place.len()]);
        for (end, &(row, position)) in (1..).zip(&hosts) {
            (row_of[position as usize], ends[place[row] as usize]) = (Some(place[row]), end);
        }
        let (hosts, hidden) = (
            hosts.into_iter().map(|(_, position)| position).collect(),
            sifted.len() - unfiltered,
        );
        Rows {
            snapshot: snapshot.clone(),
            query: self.clone(),
            hosts,
            ends,
            row_of,
            unfiltered,
            fresh,
            hidden,
        }
    }
}

impl Rows {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    pub fn findings(&self) -> usize {
        self.hosts.len()
    }

    pub fn hosts(&self, row: usize) -> impl ExactSizeIterator<Item = Case<'_>> {
        let end = |row: usize| {
            self.ends
                .get(row)
                .map_or(self.hosts.len(), |&end| end as usize)
        };
        self.hosts[row.checked_sub(1).map_or(0, end)..end(row)]
            .iter()
            .map(|&position| self.snapshot.case(position as usize))
    }

    /// The row's worst host.
    pub fn get(&self, row: usize) -> Option<Case<'_>> {
        self.hosts(row).next()
    }

    /// Where a finding from another snapshot stands here.
    pub fn position_of(&self, stored: &StoredFinding) -> Option<usize> {
        let rank = super::check::rank;
        let at = self
            .snapshot
            .findings
            .binary_search_by(|other| rank(&other.finding).cmp(&rank(&stored.finding)))
            .ok()?;
        self.row_of[at].map(|row| row as usize)
    }
}
