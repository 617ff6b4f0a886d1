//! Sorts a list's names by one of its other columns, into few enough groups to colour, filter and chart by.

use std::cmp::Reverse;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::import::OtherColumn;
use crate::name::inert;

/// The rarer values share one group.
const MOST_VALUES: usize = 40;
/// Dates go by the day, the month or the year: the first that gives no more groups than that.
const DATE_LENGTHS: [usize; 3] = ["2027-01-31".len(), "2027-01".len(), "2027".len()];

pub struct Breakdown {
    /// Safe to show, as the groups' titles are.
    pub title: String,
    pub is_dated: bool,
    /// In the order of time, or the commonest first.
    pub groups: Vec<String>,
    /// For each name in the list, a position among the groups.
    pub group_of: Vec<usize>,
}

impl Breakdown {
    pub fn of(column: &OtherColumn, names: usize) -> Self {
        let cut =
            |at: usize, length: usize| column.value(at).get(..length).unwrap_or(column.value(at));
        let counts = |length: usize| {
            (0..names)
                .map(|at| cut(at, length))
                .filter(|value| !value.is_empty())
                .counts()
        };
        let mut length = usize::MAX;
        if column.is_dated {
            length = DATE_LENGTHS
                .into_iter()
                .find(|&length| counts(length).len() <= MOST_VALUES)
                .unwrap_or(DATE_LENGTHS[2]);
        }
        let commonest = counts(length)
            .into_iter()
            .map(|(value, count)| (Reverse(count), value))
            .k_smallest(MOST_VALUES);
        let mut values = commonest.map(|(_, value)| value).collect_vec();
        if column.is_dated {
            values.sort_unstable();
        }
        let places: FxHashMap<&str, usize> = values.iter().copied().zip(0..).collect();
        let group_of = (0..names)
            .map(|at| places.get(cut(at, length)).copied().unwrap_or(values.len()))
            .collect_vec();
        let mut groups = values
            .iter()
            .map(|value| inert(value).into_owned())
            .collect_vec();
        if group_of.contains(&values.len()) {
            groups.push("Other or none".to_owned());
        }
        Self {
            title: inert(&column.title).into_owned(),
            is_dated: column.is_dated,
            groups,
            group_of,
        }
    }

    /// How many of the names at these positions each group has.
    pub fn count(&self, positions: &[usize]) -> Vec<usize> {
        let mut counts = vec![0; self.groups.len()];
        for &group in positions.iter().filter_map(|&at| self.group_of.get(at)) {
            counts[group] += 1;
        }
        counts
    }
}
