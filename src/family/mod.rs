//! Families of bad domains, and the names likely to belong with them.

pub mod backtest;
mod cluster;
mod describe;
mod distance;
pub mod enumeration;
pub mod forecast;
mod ranker;
pub mod seqgan;
mod series;
mod vectors;

pub use cluster::{Clustering, Model, cluster};
pub use describe::{Family, Portrait, portray};
pub use distance::Placement;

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
