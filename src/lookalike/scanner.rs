//! Scores names against every brand at once.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::align::Aligner;
use super::brand::{Brand, Term};
use super::evidence::{Evidence, Host, weigh};
use super::finding::{Finding, Score, Sensitivity};
use super::index::{Index, Scratch};
use super::reason::describe;
use crate::glyph::Likeness;
use crate::name::{self, Name};

/// The index takes memory by the square of the brands, until every trigram is in use.
pub const MAX_BRANDS: usize = 50_000;

pub struct Scanner {
    brands: Vec<Brand>,
    /// Each with the position of its brand, in the brands' order.
    terms: Vec<(usize, Term)>,
    own: FxHashSet<String>,
    index: Index,
    aligner: Aligner,
    sensitivity: Sensitivity,
}

impl Scanner {
    pub fn new(brands: Vec<Brand>, likeness: Arc<Likeness>, sensitivity: Sensitivity) -> Self {
        let terms: Vec<_> = brands
            .iter()
            .enumerate()
            .flat_map(|(at, brand)| brand.terms().into_iter().map(move |term| (at, term)))
            .collect();
        let index = Index::new(
            &Vec::from_iter(terms.iter().map(|(_, term)| term)),
            &likeness,
        );
        let own = brands
            .iter()
            .map(|brand| brand.domain.to_string())
            .collect();
        Self {
            index,
            aligner: Aligner::new(likeness),
            brands,
            terms,
            own,
            sensitivity,
        }
    }

    pub fn brands(&self) -> &[Brand] {
        &self.brands
    }

    /// Adds a finding for each brand that the name, in lower-case punycode, imitates.
    pub fn check(&self, ascii: &str, scratch: &mut Scratch, findings: &mut Vec<Finding>) {
        let mut near = Vec::new();
        self.index.near(
            &name::to_unicode(ascii),
            self.aligner.likeness(),
            scratch,
            |term| near.push(term),
        );
        if !near.is_empty() {
            self.score(ascii, &near, findings);
        }
    }

    fn score(&self, ascii: &str, terms: &[usize], findings: &mut Vec<Finding>) {
        let host = Host::new(ascii);
        if self.own.contains(host.parts.domain) {
            return;
        }
        for terms in terms.chunk_by(|&a, &b| self.terms[a].0 == self.terms[b].0) {
            let brand = &self.brands[self.terms[terms[0]].0];
            if name::is_under(ascii, brand.domain.ascii()) {
                continue;
            }
            let best = strongest(
                &self.aligner,
                &host,
                brand,
                terms.iter().map(|&term| &self.terms[term].1),
                self.sensitivity.least_bits(),
            );
            if let Some(evidence) =
                best.filter(|best| self.sensitivity.admits(Score::from_bits(best.bits)))
                && let Ok(name) = ascii.parse::<Name>()
            {
                findings.push(describe(name, &host, brand, &evidence));
            }
        }
    }

    /// Like [`Self::check`] without the index, to show what the index costs.
    pub fn check_exhaustively(&self, ascii: &str, findings: &mut Vec<Finding>) {
        self.score(ascii, &Vec::from_iter(0..self.terms.len()), findings);
    }
}

pub(super) fn strongest<'t>(
    aligner: &Aligner,
    host: &Host,
    brand: &Brand,
    terms: impl Iterator<Item = &'t Term>,
    floor: f32,
) -> Option<Evidence> {
    terms
        .filter_map(|term| weigh(aligner, host, brand, term, floor))
        .max_by(|a, b| a.bits.total_cmp(&b.bits))
}
