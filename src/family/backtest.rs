//! The paper's measures of a generator, against names that it was not shown.

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::forecast::Method;
use crate::compute::Curves;

/// The paper's batch.
const BATCH: usize = 256;

/// Names by their fingerprints.
pub type NameSet = FxHashSet<u64>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Measure {
    pub method: Method,
    pub generated: usize,
    pub hits: usize,
    /// Hits for each name generated.
    pub concentration: f32,
    /// Hits for each name learnt from.
    pub expansion: f32,
    /// Hits for each generated name that is registered, where that is known.
    pub effective: Option<f32>,
}

pub struct Truth<'a> {
    pub hidden: &'a NameSet,
    pub registered: Option<&'a NameSet>,
    pub learnt_from: usize,
}

impl Truth<'_> {
    /// Also adds the curves `METHOD hits` by names generated, and `METHOD concentration` by batch.
    pub fn measure(&self, method: Method, ranked: &[u64], curves: &mut Curves) -> Measure {
        let mut hits = 0;
        for (batch, names) in ranked.chunks(BATCH).enumerate() {
            let found = names
                .iter()
                .filter(|name| self.hidden.contains(name))
                .count();
            hits += found;
            curves.add(
                &format!("{method} concentration"),
                batch + 1,
                found as f32 / names.len() as f32,
            );
            curves.add(
                &format!("{method} hits"),
                batch * BATCH + names.len(),
                hits as f32,
            );
        }
        let per = |count: usize| hits as f32 / count.max(1) as f32;
        let effective = self.registered.map(|registered| {
            per(ranked
                .iter()
                .filter(|name| registered.contains(name) || self.hidden.contains(name))
                .count())
        });
        Measure {
            method,
            generated: ranked.len(),
            hits,
            concentration: per(ranked.len()),
            expansion: per(self.learnt_from),
            effective,
        }
    }
}
