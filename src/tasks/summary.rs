//! Counts of a project's findings, for the report.

use std::cmp::Reverse;
use std::hash::Hash;

use anyhow::Result;
use itertools::Itertools;
use jiff::civil::Date;

use crate::calendar::Period;
use crate::lookalike::{Finding, Kind, Level};
use crate::name::Name;
use crate::project::{Filter, Project, Status};

const WORST_SHOWN: usize = 6;

/// Every count is of names, and of imitations alone unless it says otherwise.
pub struct Summary {
    pub imitations: usize,
    /// Of those, the ones that the user added.
    pub added: usize,
    /// The names that were found and then dismissed, or are the user's own.
    pub set_aside: u64,
    /// Of watched lists. They are counted in nothing else.
    pub relatives: u64,
    pub high: usize,
    pub by_day: Vec<(Date, usize)>,
    /// These three have the commonest first. A name counts under each of its brands and kinds.
    pub by_brand: Vec<(Name, usize)>,
    pub by_kind: Vec<(Kind, usize)>,
    pub by_status: Vec<(Status, usize)>,
    /// One for each site.
    pub worst: Vec<(Finding, Status)>,
}

fn commonest<T: Hash + Ord + Clone>(items: impl Iterator<Item = T>) -> Vec<(T, usize)> {
    let counts = items.counts().into_iter();
    counts
        .sorted_by_key(|(item, count)| (Reverse(*count), item.clone()))
        .collect()
}

impl Summary {
    /// Of what was first seen in the period.
    pub fn of(project: &Project, period: Period) -> Result<Self> {
        let all = Filter {
            first_seen: period,
            without_relatives: true,
            ..Filter::default()
        };
        let imitations = Filter {
            only_imitations: true,
            ..all.clone()
        };
        let relatives = Filter {
            kind: Some(Kind::Relative),
            without_relatives: false,
            ..imitations.clone()
        };
        let (cases, set_aside) = project.consistently(|| {
            let set_aside = Filter {
                statuses: vec![Status::Dismissed, Status::Ours],
                ..all
            };
            Ok((
                project.cases(&imitations)?,
                project.count_names(&set_aside)?,
            ))
        })?;
        // The worst come first, so each name is counted at its highest score.
        let names = cases
            .iter()
            .unique_by(|case| &case.finding.name)
            .collect_vec();
        let is_high = |finding: &Finding| finding.score.level() == Level::High;
        let kinds = cases.iter().flat_map(|case| {
            let finding = &case.finding;
            finding.kinds.iter().map(move |kind| (kind, &finding.name))
        });
        let by_brand = commonest(cases.iter().filter_map(|case| case.finding.brand.as_ref()));
        let scored = names.iter().filter(|case| case.finding.is_scored());
        let worst = scored
            .unique_by(|case| case.finding.name.site())
            .take(WORST_SHOWN);
        let by_day = names.iter().map(|case| case.first_seen.day).counts();
        Ok(Self {
            imitations: names.len(),
            added: names.iter().filter(|case| case.source.is_none()).count(),
            set_aside,
            relatives: project.count_names(&relatives)?,
            high: names.iter().filter(|case| is_high(&case.finding)).count(),
            by_day: by_day.into_iter().sorted().collect(),
            by_brand: by_brand
                .into_iter()
                .map(|(brand, count)| (brand.clone(), count))
                .collect(),
            by_kind: commonest(kinds.unique().map(|(kind, _)| kind)),
            by_status: commonest(names.iter().map(|case| case.standing.status)),
            worst: worst
                .map(|case| (case.finding.clone(), case.standing.status))
                .collect(),
        })
    }

    pub fn with_status(&self, status: Status) -> usize {
        let counted = self
            .by_status
            .iter()
            .find(|(counted, _)| *counted == status);
        counted.map_or(0, |&(_, count)| count)
    }
}
