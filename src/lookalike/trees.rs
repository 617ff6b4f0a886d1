//! The boosted trees that score [`Facts`].
//!
//! `examples/fit_scorer` makes `assets/scorer.bin`.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use strum::EnumCount;

use super::facts::{Facts, Topic};
use crate::compute::trees::Trees;

/// Names in a feed of new domains and hosts under a domain are too unlike to share trees.
#[derive(Serialize, Deserialize)]
pub struct Model {
    pub for_domains: Trees,
    pub for_subdomains: Trees,
}

impl Model {
    pub fn shipped() -> &'static Self {
        static SHIPPED: LazyLock<Model> = LazyLock::new(|| {
            postcard::from_bytes(include_bytes!("../../assets/scorer.bin"))
                .expect("a shipped model")
        });
        &SHIPPED
    }

    fn trees(&self, facts: &Facts) -> &Trees {
        if facts.is_in_subdomain == 1 {
            &self.for_subdomains
        } else {
            &self.for_domains
        }
    }

    pub fn log_odds(&self, facts: &Facts) -> f32 {
        self.trees(facts).log_odds(&facts.values())
    }

    /// What each [`Topic`] added to the log odds, along the paths taken.
    pub fn contributions(&self, facts: &Facts) -> [f32; Topic::COUNT] {
        let mut contributions = [0.0; Topic::COUNT];
        self.trees(facts)
            .for_each_step(&facts.values(), |fact, added| {
                let (_, topic, _) = Facts::ABOUT[fact];
                contributions[topic as usize] += added;
            });
        contributions
    }
}
