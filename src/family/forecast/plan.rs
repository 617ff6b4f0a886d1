//! What is asked of a forecast.

use serde::{Deserialize, Serialize};

use crate::compute::Choice;
use crate::family::Family;
use crate::family::seqgan::Schedule;

#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Hash,
    Serialize,
    Deserialize,
    strum::EnumIter,
    strum::Display,
    strum::EnumMessage,
    strum::IntoStaticStr,
)]
#[strum(serialize_all = "lowercase")]
pub enum Method {
    /// All three, ranked by what a backtest shows each sign to be worth
    #[default]
    Blend,
    /// Fill the gaps in series and continue them
    Patterns,
    Seqgan,
    /// A random draw from the paper's four rules for similar names
    Enumeration,
}

pub const GENERATORS: [Method; 3] = [Method::Patterns, Method::Seqgan, Method::Enumeration];

#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    strum::EnumIter,
    strum::EnumMessage,
    strum::IntoStaticStr,
)]
pub enum Aim {
    /// Names that belong in the list today
    #[default]
    Missing,
    /// Names that will join it later
    Next,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    pub method: Method,
    pub aim: Aim,
    pub count: usize,
    /// Learn from this family alone.
    pub family: Option<Family>,
    pub schedule: Schedule,
    pub device: Choice,
    pub seed: u64,
}

impl Default for Plan {
    fn default() -> Self {
        Self {
            method: Method::Blend,
            aim: Aim::Missing,
            count: 5000,

            family: None,
            schedule: Schedule::LAPTOP,
            device: Choice::Auto,
            seed: 1,
        }
    }
}

impl Plan {
    /// How many names SeqGAN learns from.
    pub fn most_learnt(&self) -> usize {
        /// In the default blend it adds few hits, and its small network learns no more from a larger sample.
        const QUICK_SAMPLE: usize = 50_000;
        if self.method == Method::Blend && !self.schedule.is_as_published {
            QUICK_SAMPLE
        } else {
            usize::MAX
        }
    }

    pub fn uses(&self, generator: Method) -> bool {
        self.method == Method::Blend || self.method == generator
    }
}
