//! Learns from a user's decisions how far the scorer is off for names with each trait.
//!
//! It is a logistic regression on top of the scorer's own log odds, so with no decisions it changes nothing.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::scale::Score;
use super::traits::Traits;
use crate::compute::regression::logistic;
use crate::progress::grouped;

/// Of a trait's weight before any decision. Chosen on later days than those that taught.
const PRIOR_VARIANCE: f32 = 1.0;
/// In log odds. With so little from each decision, a few slips cannot silence a brand.
const MOST_WEIGHT_A_DECISION: f32 = 0.15;
/// A smaller change in log odds is not worth a remark.
const LEAST_TO_TELL: f32 = 0.5;
const SWEEPS: usize = 12;

/// A finding that a person has judged.
pub struct Verdict {
    pub score: Score,
    pub traits: Traits,
    pub is_aimed: bool,
}

/// The decisions that did most to move a score.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Precedent {
    Confirmed(u32),
    Dismissed(u32),
}

impl std::fmt::Display for Precedent {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (count, decided) = match *self {
            Self::Confirmed(count) => (count, "confirmed"),
            Self::Dismissed(count) => (count, "dismissed"),
        };
        write!(f, "like {} that you {decided}", grouped(count as usize))
    }
}

/// What was learnt of one trait.
#[derive(Clone, Copy, Default)]
struct Lesson {
    weight: f32,
    confirmed: u32,
    dismissed: u32,
}

impl Lesson {
    /// One step of Newton's method, with every other weight held. `holders` are positions.
    fn improve(&mut self, holders: &[usize], verdicts: &[Verdict], log_odds: &mut [f32]) {
        let mut slope = -self.weight / PRIOR_VARIANCE;
        let mut curvature = 1.0 / PRIOR_VARIANCE;
        for &holder in holders {
            let chance = logistic(log_odds[holder]);
            slope += f32::from(verdicts[holder].is_aimed) - chance;
            curvature += chance * (1.0 - chance);
        }
        // Far from the optimum, a full step can overshoot.
        let step = (slope / curvature).clamp(-1.0, 1.0);
        let least = -MOST_WEIGHT_A_DECISION * self.dismissed as f32;
        let most = MOST_WEIGHT_A_DECISION * self.confirmed as f32;
        let weight = (self.weight + step).clamp(least, most);
        for &holder in holders {
            log_odds[holder] += weight - self.weight;
        }
        self.weight = weight;
    }
}

#[derive(Default)]
pub struct Lessons(FxHashMap<u32, Lesson>);

impl Lessons {
    pub fn learn(verdicts: &[Verdict]) -> Self {
        let mut by_trait: BTreeMap<u32, (Lesson, Vec<usize>)> = BTreeMap::new();
        for (position, verdict) in verdicts.iter().enumerate() {
            for &hash in &verdict.traits.hashes {
                let (lesson, holders) = by_trait.entry(hash).or_default();
                lesson.confirmed += u32::from(verdict.is_aimed);
                lesson.dismissed += u32::from(!verdict.is_aimed);
                holders.push(position);
            }
        }
        let mut log_odds: Vec<f32> = verdicts.iter().map(|one| one.score.log_odds()).collect();
        for _ in 0..SWEEPS {
            for (lesson, holders) in by_trait.values_mut() {
                lesson.improve(holders, verdicts, &mut log_odds);
            }
        }
        Self(
            by_trait
                .into_iter()
                .map(|(hash, (lesson, _))| (hash, lesson))
                .collect(),
        )
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn about(&self, hashes: &[u32]) -> impl Iterator<Item = &Lesson> {
        hashes.iter().filter_map(|hash| self.0.get(hash))
    }

    /// In log odds. No decision on other names counts against an exact disguise.
    fn shift(&self, traits: &Traits) -> f32 {
        let shift: f32 = self.about(&traits.hashes).map(|lesson| lesson.weight).sum();
        if traits.is_exact_disguise {
            shift.max(0.0)
        } else {
            shift
        }
    }

    pub fn adjust(&self, score: Score, traits: &Traits) -> Score {
        let shift = self.shift(traits);
        if shift == 0.0 {
            return score;
        }
        Score::of_chance(logistic(score.log_odds() + shift))
    }

    /// `None` if decisions have hardly moved the score, or none was on a name that is much like it.
    pub fn precedent(&self, traits: &Traits) -> Option<Precedent> {
        let shift = self.shift(traits);
        if shift.abs() < LEAST_TO_TELL {
            return None;
        }
        let by_pull = |a: &&Lesson, b: &&Lesson| (a.weight * shift).total_cmp(&(b.weight * shift));
        let pulling = self
            .about(traits.telling())
            .filter(|lesson| lesson.weight * shift > 0.0);
        let strongest = pulling.max_by(by_pull)?;
        if shift > 0.0 {
            Some(Precedent::Confirmed(strongest.confirmed))
        } else {
            Some(Precedent::Dismissed(strongest.dismissed))
        }
    }
}
