//! What needs doing and what was confirmed, brand by brand and day by day.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use anyhow::Result;
use jiff::civil::Date;
use rustc_hash::{FxHashMap, FxHashSet};

use super::campaigns;
use super::query::Query;
use crate::calendar::days_after;
use crate::lookalike::Level;
use crate::name::Name;
use crate::project::{Case, Filter, Project, Status};

/// A campaign is growing if it gained a name in so many days up to the latest feed's.
pub const RECENT_DAYS: i64 = 7;

/// Counts of names.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub undecided: usize,
    /// Among the undecided.
    pub high: usize,
    pub watching: usize,
    /// And not reported yet.
    pub confirmed: usize,
    pub reported: usize,
}

impl Tally {
    fn add(&mut self, case: &Case) {
        match case.standing.status {
            Status::New => {
                self.undecided += 1;
                self.high += usize::from(case.finding.score.level() == Level::High);
            }
            Status::Watching => self.watching += 1,
            Status::Confirmed => self.confirmed += 1,
            Status::Reported => self.reported += 1,
            Status::Dismissed | Status::Ours => {}
        }
    }
}

pub struct Overview {
    pub all: Tally,
    /// How many rows the undecided names make.
    pub rows_to_decide: usize,
    /// Every brand, the one with most to do first. A name counts under each brand that it imitates.
    pub by_brand: Vec<(Name, Tally)>,
    /// By the day of the feed that first had each name.
    pub by_day: BTreeMap<Date, Tally>,
    /// Those of several owners' names, each with how many it has gained lately, the most first.
    pub growing: Vec<(campaigns::Overview, usize)>,
}

/// What every figure counts.
pub fn imitations() -> Filter {
    Filter {
        only_imitations: true,
        ..Filter::default()
    }
}

impl Overview {
    pub fn of(project: &Project) -> Result<Self> {
        let rows = Query::from(imitations()).rows(project)?;
        let mut all = Tally::default();
        let mut rows_to_decide = 0;
        let mut by_brand = FxHashMap::<&Name, Tally>::default();
        let mut by_day = BTreeMap::<Date, Tally>::new();
        for row in 0..rows.len() {
            let undecided_before = all.undecided;
            let mut counted = FxHashSet::default();
            for case in rows.cases(row) {
                if let Some(brand) = &case.finding.brand {
                    by_brand.entry(brand).or_default().add(case);
                }
                if counted.insert(&case.finding.name) {
                    all.add(case);
                    by_day.entry(case.first_seen.day).or_default().add(case);
                }
            }
            rows_to_decide += usize::from(all.undecided > undecided_before);
        }

        let mut brands = Vec::new();
        for brand in project.brands()? {
            let tally = by_brand.get(&brand.domain).copied().unwrap_or_default();
            brands.push((brand.domain, tally));
        }
        brands.sort_by_key(|(_, of)| Reverse((of.high, of.undecided, of.confirmed, of.reported)));

        let latest_day = by_day.keys().next_back().copied().unwrap_or_default();
        let first_recent = days_after(latest_day, 1 - RECENT_DAYS);
        let mut growing = Vec::new();
        for campaign in campaigns::among(&rows) {
            let recent = campaign
                .growth
                .iter()
                .filter(|&&(day, _)| day >= first_recent);
            let gained = recent.map(|(_, names)| names).sum();
            if gained > 0 && campaign.sites > 1 {
                growing.push((campaign, gained));
            }
        }
        growing.sort_by_key(|&(_, gained)| Reverse(gained));
        Ok(Self {
            all,
            rows_to_decide,
            by_brand: brands,
            by_day,
            growing,
        })
    }
}
