//! Recognises the names that belong with a list. That is far easier than spelling them out.
//!
//! `examples/fit_families` makes `assets/relatives.bin`.

mod census;
mod nearest;
mod signs;

use std::sync::LazyLock;

pub use self::census::{Census, FeedCensus, in_steps};
pub use self::nearest::{Directory, are_of_one_series};
pub use self::signs::Signs;
use super::spelling::Spelling;
use crate::compute::regression::logistic;
use crate::compute::trees::Trees;
use crate::lookalike::Ordinary;
use crate::name::Name;

/// A score is the chance that a name would have in a feed with one relative in so many names.
const NAMES_A_RELATIVE: f32 = 2000.0;
/// From this score on, a watched list brings a name into the queue.
pub const CLOSE: f32 = 0.15;
/// From this score on, a name counts as belonging with the list.
pub const RELATED: f32 = 0.02;
/// Fewer names say too little of what goes with them.
pub const LEAST_KNOWN: usize = 20;

/// It gives the logarithm of how much likelier a name is among a list's later names than in a feed.
static SHIPPED: LazyLock<Trees> = LazyLock::new(|| {
    postcard::from_bytes(include_bytes!("../../../assets/relatives.bin")).expect("a shipped model")
});

/// What has been learnt of one list.
pub struct Kin {
    census: Census<'static>,
    pub directory: Directory,
}

impl Kin {
    /// `known` are sorted.
    pub fn of(known: &[Name]) -> Self {
        let (census, directory) = rayon::join(
            || Census::of(known, FeedCensus::shipped()),
            || Directory::of(known),
        );
        Self { census, directory }
    }

    /// From 0 to 1. It depends on the name and the list alone, so a feed's other names change nothing.
    pub fn score(&self, name: &Name) -> f32 {
        let signs = Signs::of(&Spelling::of(name), &self.census);
        let score = logistic(SHIPPED.log_odds(signs.values()) - NAMES_A_RELATIVE.ln());
        // A list of imitations is full of the labels of the sites that they imitate.
        if score >= RELATED && is_well_known(name) {
            0.0
        } else {
            score
        }
    }
}

pub fn is_well_known(name: &Name) -> bool {
    name.provider().is_none() && Ordinary::shipped().is_well_known(name.site())
}
