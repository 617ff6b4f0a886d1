//! The scales that a finding is judged on.

use strum::{Display, EnumIter, EnumMessage, EnumString, IntoEnumIterator, IntoStaticStr};

/// The chance that a name is aimed at the brand, in tenths of a percent. 0 is no score at all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Score(pub u16);

/// Chosen by cross-validation over brands, in which nine imitations in ten score this or more.
const LEAST_LOW: Score = Score(110);
const LEAST_MEDIUM: Score = Score(500);
const LEAST_HIGH: Score = Score(800);
/// Low enough to hold nearly all that decisions could raise into view.
const LEAST_FAINT: Score = Score(10);
const CERTAIN: Score = Score(1000);

impl Score {
    /// Neither impossible nor certain.
    pub fn of_chance(chance: f32) -> Self {
        Self(((chance * f32::from(CERTAIN.0)).round() as u16).clamp(1, CERTAIN.0 - 1))
    }

    pub fn chance(self) -> f32 {
        f32::from(self.0) / f32::from(CERTAIN.0)
    }

    pub(super) fn log_odds(self) -> f32 {
        let chance = Self::of_chance(self.chance()).chance();
        (chance / (1.0 - chance)).ln()
    }

    /// In percent.
    pub fn value(self) -> f64 {
        f64::from(self.0) / 10.0
    }

    pub fn level(self) -> Level {
        let reached = Level::iter().find(|level| level.scores().contains(&self));
        reached.unwrap_or(Level::High)
    }
}

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Display, EnumIter, IntoStaticStr,
)]
#[strum(serialize_all = "lowercase")]
pub enum Level {
    High,
    Medium,
    Low,
}

impl Level {
    pub fn scores(self) -> std::ops::Range<Score> {
        match self {
            Self::High => LEAST_HIGH..Score(u16::MAX),
            Self::Medium => LEAST_MEDIUM..LEAST_HIGH,
            Self::Low => Score(0)..LEAST_MEDIUM,
        }
    }

    /// The score that is a share, from 0 to 1, of the way through what the level shows by default.
    pub(super) fn part_way(self, share: f32) -> Score {
        let least = self.scores().start.max(LEAST_LOW).chance();
        let most = self.scores().end.min(CERTAIN).chance();
        Score::of_chance(least + share * (most - least))
    }
}

#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Display,
    EnumIter,
    EnumString,
    EnumMessage,
    IntoStaticStr,
)]
#[strum(serialize_all = "lowercase")]
pub enum Sensitivity {
    /// Only the high findings
    Strict,
    /// About nine imitations in ten
    #[default]
    Balanced,
    /// Fainter resemblances too, with several times the false alarms
    Broad,
}

impl Sensitivity {
    pub fn least_score(self) -> Score {
        match self {
            Self::Strict => LEAST_HIGH,
            Self::Balanced => LEAST_LOW,
            Self::Broad => LEAST_FAINT,
        }
    }

    pub fn admits(self, score: Score) -> bool {
        score >= self.least_score()
    }
}
