//! Boosted trees over [`Facts`], all of one depth so that walking them takes no branches.
//!
//! `examples/fit_scorer` makes `assets/scorer.bin`.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use strum::EnumCount;

use super::facts::{Facts, Topic};

pub const DEPTH: usize = 4;
/// The root is node 1, and the children of node N are 2N and 2N + 1.
pub const NODES: usize = 2 << DEPTH;
pub const SPLITS: usize = NODES / 2;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Tree {
    /// A fact's position, and the least value that goes to the second child.
    pub splits: [(u8, i16); SPLITS],
    /// In log odds. Those of inner nodes serve to say which facts counted.
    pub values: [f32; NODES],
}

impl Tree {
    #[inline]
    fn child(&self, node: usize, values: &[i16; 256]) -> usize {
        let (fact, least) = self.splits[node % SPLITS];
        2 * node + usize::from(values[usize::from(fact)] >= least)
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Trees {
    pub bias: f32,
    pub trees: Vec<Tree>,
}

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

    pub fn trees(&self, facts: &Facts) -> &Trees {
        if facts.is_in_subdomain == 1 {
            &self.for_subdomains
        } else {
            &self.for_domains
        }
    }
}

/// With room for any byte as a position, which saves checking it.
fn padded(facts: &Facts) -> [i16; 256] {
    let mut values = [0; 256];
    values[..Facts::ABOUT.len()].copy_from_slice(&facts.values());
    values
}

impl Trees {
    pub fn log_odds(&self, facts: &Facts) -> f32 {
        let values = padded(facts);
        let mut log_odds = self.bias;
        for tree in &self.trees {
            let leaf = (0..DEPTH).fold(1, |node, _| tree.child(node, &values));
            log_odds += tree.values[leaf % NODES];
        }
        log_odds
    }

    /// What each [`Topic`] added to the log odds, along the paths taken.
    pub fn contributions(&self, facts: &Facts) -> [f32; Topic::COUNT] {
        let values = padded(facts);
        let mut contributions = [0.0; Topic::COUNT];
        for tree in &self.trees {
            let mut node = 1;
            while node < SPLITS {
                let child = tree.child(node, &values);
                let (_, topic, _) = Facts::ABOUT[usize::from(tree.splits[node].0)];
                contributions[topic as usize] += tree.values[child] - tree.values[node];
                node = child;
            }
        }
        contributions
    }
}
