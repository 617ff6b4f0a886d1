//! Learns from the characters of a table's names, as one more column for the ensemble.

use std::ops::Range;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::compute::regression::{self, Feature, Outcome};
use crate::lookalike::WordHash;
use crate::name::Name;

/// A weight is kept in so many steps to a unit of log odds.
pub const STEPS_A_WEIGHT: f32 = 64.0;
const GRAM_LENGTHS: [usize; 3] = [3, 4, 5];
/// The weights travel in the project, so a small table gets few.
const SLOTS_A_NAME: usize = 16;
const MOST_SLOTS: usize = 1 << 20;
const L2_PENALTY: f32 = 8.0;
const SWEEPS: usize = 8;

/// Calls `found` with the slot of each run of a few characters, and where that run is. `slots` is a power of two.
pub(super) fn for_each_gram(
    text: &[char],
    slots: usize,
    mut found: impl FnMut(usize, Range<usize>),
) {
    let anchored = std::iter::once('^')
        .chain(text.iter().copied())
        .collect_vec();
    for length in GRAM_LENGTHS {
        for (start, gram) in anchored.windows(length).enumerate() {
            let slot = WordHash::of(gram.iter().copied()).slot(slots);
            found(slot, start.saturating_sub(1)..start + length - 1);
        }
    }
}

pub fn in_steps(weights: &[f32]) -> Vec<i8> {
    let steps = |weight: &f32| (STEPS_A_WEIGHT * weight).round() as i8;
    weights.iter().map(steps).collect()
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Spelling {
    bias: f32,
    /// One for each slot.
    weights: Vec<i8>,
}

/// With a mark for its end, and how many labels it has.
fn text_of(name: &Name) -> Vec<char> {
    let host = name.ascii().trim_start_matches("www.");
    format!("{host}${}", host.matches('.').count())
        .chars()
        .collect()
}

impl Spelling {
    /// Each name comes with whether it is malicious.
    pub fn learn(names: &[(&Name, bool)]) -> Self {
        let slots = (SLOTS_A_NAME * names.len())
            .next_power_of_two()
            .min(MOST_SLOTS);
        let feature = |holders| Feature {
            holders,
            penalty: L2_PENALTY,
        };
        let mut features = (0..slots).map(|_| feature(Vec::new())).collect_vec();
        let mut outcomes = Vec::new();
        for (row, &(name, is_yes)) in (0..).zip(names) {
            for_each_gram(&text_of(name), slots, |slot, _| {
                features[slot].holders.push(row)
            });
            outcomes.push(Outcome {
                is_yes,
                weight: 1.0,
            });
        }
        // The bias, which all names have.
        features.push(feature((0..names.len() as u32).collect()));
        let weights = regression::fit(&features, &outcomes, SWEEPS);
        Self {
            bias: weights[slots],
            weights: in_steps(&weights[..slots]),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.weights.is_empty()
    }

    /// In log odds.
    pub fn score(&self, name: &Name) -> f64 {
        let mut steps = 0.0;
        // A stranger's project may have any number of weights.
        for_each_gram(
            &text_of(name),
            self.weights.len().next_power_of_two(),
            |slot, _| {
                steps += f32::from(self.weights.get(slot).copied().unwrap_or_default());
            },
        );
        f64::from(self.bias + steps / STEPS_A_WEIGHT)
    }
}
