//! Scores names against every brand at once.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::align::Aligner;
use super::brand::{Brand, Term};
use super::finding::{Finding, Grounds, Score, Sensitivity};
use super::host::Host;
use super::index::{Index, Scratch};
use super::score;
use super::signals::Signals;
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
        let near = self.near(ascii, scratch);
        if !near.is_empty() {
            self.add_findings(ascii, &near, findings);
        }
    }

    /// Whether the name imitates any brand.
    pub fn finds(&self, ascii: &str, scratch: &mut Scratch) -> bool {
        let near = self.near(ascii, scratch);
        !near.is_empty()
            && self
                .matches(ascii, &Host::new(ascii), &near)
                .next()
                .is_some()
    }

    /// Like [`Self::check`] without the index, to show what the index costs.
    pub fn check_exhaustively(&self, ascii: &str, findings: &mut Vec<Finding>) {
        self.add_findings(ascii, &Vec::from_iter(0..self.terms.len()), findings);
    }

    /// The finding for a name that is tied to a brand whatever its spelling.
    pub fn tied(&self, name: &Name, brand: &Brand, is_registered_variant: bool) -> Finding {
        let host = Host::new(name.ascii());
        let grounds = Grounds {
            signals: self.admitted(&host, brand, brand.terms().iter()),
            is_registered_variant,
        };
        Finding::new(name.clone(), &host, &brand.domain, &grounds)
    }

    /// The positions of the terms that the name comes close to.
    fn near(&self, ascii: &str, scratch: &mut Scratch) -> Vec<usize> {
        let mut near = Vec::new();
        let unicode = name::to_unicode(ascii);
        let likeness = self.aligner.likeness();
        self.index
            .near(&unicode, likeness, scratch, |term| near.push(term));
        near
    }

    fn add_findings(&self, ascii: &str, terms: &[usize], findings: &mut Vec<Finding>) {
        let host = Host::new(ascii);
        for (brand, signals) in self.matches(ascii, &host, terms) {
            let Ok(name) = ascii.parse() else { return };
            let grounds = Grounds {
                signals: Some(signals),
                is_registered_variant: false,
            };
            findings.push(Finding::new(name, &host, &brand.domain, &grounds));
        }
    }

    fn matches<'a>(
        &'a self,
        ascii: &'a str,
        host: &'a Host,
        terms: &'a [usize],
    ) -> impl Iterator<Item = (&'a Brand, Signals)> {
        let is_own = self.own.contains(host.parts.domain);
        let by_brand = terms.chunk_by(|&a, &b| self.terms[a].0 == self.terms[b].0);
        by_brand.filter_map(move |terms| {
            let brand = &self.brands[self.terms[terms[0]].0];
            if is_own || name::is_under(ascii, brand.domain.ascii()) {
                return None;
            }
            let terms = terms.iter().map(|&term| &self.terms[term].1);
            Some((brand, self.admitted(host, brand, terms)?))
        })
    }

    fn admitted<'t>(
        &self,
        host: &Host,
        brand: &Brand,
        terms: impl Iterator<Item = &'t Term>,
    ) -> Option<Signals> {
        let floor = self.sensitivity.least_bits();
        let best = strongest(&self.aligner, host, brand, terms, floor)?;
        let score = Score::from_bits(score::bits(&best));
        self.sensitivity.admits(score).then_some(best)
    }
}

pub(super) fn strongest<'t>(
    aligner: &Aligner,
    host: &Host,
    brand: &Brand,
    terms: impl Iterator<Item = &'t Term>,
    floor: f32,
) -> Option<Signals> {
    terms
        .filter_map(|term| Signals::measure(aligner, host, brand, term, floor))
        .max_by(|a, b| score::bits(a).total_cmp(&score::bits(b)))
}
