//! Counts of a project's findings, for the overview and the report.

use std::cmp::Reverse;
use std::hash::Hash;
use std::sync::LazyLock;

use itertools::Itertools;
use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;

use super::snapshot::Snapshot;
use crate::lookalike::{Finding, Kind, Level};
use crate::name::Name;
use crate::project::Status;

/// In the user's time zone.
pub fn day(time: Timestamp) -> Date {
    static ZONE: LazyLock<TimeZone> = LazyLock::new(TimeZone::system);
    ZONE.to_datetime(time).date()
}

pub fn spoken(date: Date) -> String {
    date.strftime("%-d %b %Y").to_string()
}

fn parse_day(text: &str) -> Result<Date, &'static str> {
    text.parse().or(Err("write it as 2027-01-31"))
}

/// The days on which findings were first seen, both ends included.
#[derive(Clone, Copy, Debug, Default, PartialEq, clap::Args)]
pub struct Period {
    /// The first day, as 2027-01-31
    #[arg(long, value_name = "DATE", value_parser = parse_day)]
    pub from: Option<Date>,
    /// The last day
    #[arg(long, value_name = "DATE", value_parser = parse_day)]
    pub to: Option<Date>,
}

impl Period {
    pub fn last_days(days: i64) -> Self {
        Self {
            from: Some(
                day(Timestamp::now())
                    .saturating_sub(jiff::SignedDuration::from_hours(24 * (days - 1))),
            ),
            to: None,
        }
    }

    pub fn holds(self, time: Timestamp) -> bool {
        self.from.is_none_or(|from| day(time) >= from) && self.to.is_none_or(|to| day(time) <= to)
    }
}

#[derive(Default)]
pub struct Summary {
    pub total: usize,
    pub fresh: usize,
    pub high: usize,
    pub by_day: Vec<(Date, usize)>,
    /// These three have the commonest first.
    pub by_brand: Vec<(Name, usize)>,
    pub by_kind: Vec<(Kind, usize)>,
    pub by_status: Vec<(Status, usize)>,
    /// The worst that were not dismissed, one for each domain.
    pub worst: Vec<(Finding, Status)>,
}

fn commonest<T: Hash + Ord + Clone>(items: impl Iterator<Item = T>) -> Vec<(T, usize)> {
    items
        .counts()
        .into_iter()
        .sorted_by_key(|(item, count)| (Reverse(*count), item.clone()))
        .collect()
}

impl Summary {
    pub fn of(snapshot: &Snapshot, period: Period) -> Self {
        let cases = snapshot
            .visible(None)
            .filter(|case| period.holds(case.stored.first_seen))
            .collect_vec();
        let findings = || cases.iter().map(|case| &case.stored.finding);
        let threats = cases.iter().filter(|case| case.is_threat());
        Self {
            total: cases.len(),
            fresh: cases
                .iter()
                .filter(|case| snapshot.is_fresh(case.stored))
                .count(),
            high: findings()
                .filter(|finding| finding.score.level() == Level::High)
                .count(),
            by_day: cases
                .iter()
                .map(|case| day(case.stored.first_seen))
                .counts()
                .into_iter()
                .sorted()
                .collect(),
            by_brand: commonest(findings().map(|finding| &finding.brand))
                .into_iter()
                .map(|(brand, count)| (brand.clone(), count))
                .collect(),
            by_kind: commonest(findings().flat_map(|finding| finding.kinds.iter())),
            by_status: commonest(cases.iter().map(|case| case.status)),
            worst: threats
                .unique_by(|case| case.stored.finding.name.parts().domain)
                .take(6)
                .map(|case| (case.stored.finding.clone(), case.status))
                .collect(),
        }
    }

    pub fn with_status(&self, status: Status) -> usize {
        self.by_status
            .iter()
            .find(|(counted, _)| *counted == status)
            .map_or(0, |&(_, count)| count)
    }
}
