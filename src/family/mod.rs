//! Families of bad domains, and the names likely to belong with them.

pub mod ahead;
mod atlas;
pub mod backtest;
mod describe;
pub mod enumeration;
pub mod forecast;
mod grouping;
mod kmeans;
mod mixture;
pub mod relatives;
pub mod seqgan;
mod series;
mod series_table;
mod spelling;

pub use atlas::Atlas;
pub use describe::{Portrait, Share, portray};
pub use grouping::{Family, Grouping, MAX_FAMILIES, Recipe};

pub use series_table::{Series, find_series};
pub use spelling::Spelling;

use crate::name::Name;

/// What its owner chose, and the public suffix.
fn body_and_suffix(name: &Name) -> (&str, &str) {
    let suffix = name.parts().suffix;
    (
        &name.ascii()[..name.ascii().len() - suffix.len() - 1],
        suffix,
    )
}

/// A generated name, if it is one that could exist.
fn valid_name(body: &str, suffix: &str) -> Option<Name> {
    Name::assemble(body, suffix).filter(|name| !suffix.contains("xn--") || name.is_valid())
}

/// Suffixes by how many of the names have them, commonest first.
fn common_suffixes<'a>(names: impl IntoIterator<Item = &'a Name>) -> Vec<(&'a str, usize)> {
    use itertools::Itertools;
    let mut counts = rustc_hash::FxHashMap::<&str, usize>::default();
    for name in names {
        *counts.entry(name.parts().suffix).or_default() += 1;
    }
    counts
        .into_iter()
        .sorted_by_key(|&(suffix, count)| (std::cmp::Reverse(count), suffix))
        .collect()
}
