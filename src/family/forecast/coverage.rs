//! Turns a backtest's hit rate into the chance that a guess is real.
//!
//! A backtest counts only the hidden names as hits, and most of an actor's names are in no list. Where series are
//! unbroken, the best guesses are all real, so their hit rate is the same far down the ranking. That plateau is
//! what a real name scores (Elkan and Noto, *Learning classifiers from only positive and unlabeled data*).

use itertools::Itertools;

/// The first stretch of the ranking holds so many hits, and the second twice as many.
const LEAST_HITS: usize = 30;
/// In a long list the first stretch holds this part of all the hits.
const PART_OF_ALL_HITS: usize = 16;
/// The second stretch has at least this share of the first one's hit rate.
const LEAST_FLATNESS: f32 = 0.8;
/// No series is quite unbroken.
const SUREST: f32 = 0.9;

#[derive(Clone, Copy, Debug)]
pub struct Coverage {
    /// The hit rate of guesses that are all real.
    plateau: f32,
}

impl Coverage {
    /// `are_hits` is in the order of rank. `None` if the hit rate falls from the start.
    pub fn of(are_hits: &[bool]) -> Option<Self> {
        let places: Vec<usize> = are_hits.iter().positions(|&is_hit| is_hit).collect();
        let hits = (places.len() / PART_OF_ALL_HITS).max(LEAST_HITS);
        let first_end = *places.get(hits)? as f32;
        let second_end = *places.get(3 * hits)? as f32;
        let first_rate = hits as f32 / first_end;
        let second_rate = 2.0 * hits as f32 / (second_end - first_end);
        let plateau = 3.0 * hits as f32 / second_end;
        (second_rate >= LEAST_FLATNESS * first_rate).then_some(Self { plateau })
    }

    /// Of a guess with this hit rate being real, given that it was not among the hidden names either.
    pub fn chance(self, rate: f32) -> f32 {
        let real = SUREST * (rate / self.plateau).min(1.0);
        let hidden = real * self.plateau;
        (real - hidden) / (1.0 - hidden)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_plateau_gives_a_chance() {
        let sure = (0..4000).map(|rank| rank % 20 == 0);
        let coverage = Coverage::of(
            &sure
                .chain((0..9000).map(|rank| rank % 300 == 0))
                .collect::<Vec<_>>(),
        )
        .unwrap();
        assert!(coverage.chance(0.05) > 0.85 && (0.4..0.55).contains(&coverage.chance(0.025)));
        let falling: Vec<_> = (0..9000_usize)
            .map(|rank| rank.isqrt().pow(2) == rank)
            .collect();
        assert!(Coverage::of(&falling).is_none());
    }
}
