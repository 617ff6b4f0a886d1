//! Scores names against every brand at once.

use std::cell::OnceCell;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::align::Aligner;
use super::brand::Brand;
use super::facts::Facts;
use super::finding::{Finding, Grounds, Tie};
use super::host::Host;
use super::index::{Index, Scratch};
use super::lexicon::{Lexicon, Wording};
use super::scale::{Score, Sensitivity};
use super::score::score;
use super::signals::{Placed, Signals};
use super::term::Term;
use crate::glyph::Likeness;
use crate::name::{self, Name};

/// The index takes memory by the square of the brands, until every trigram is in use.
pub const MAX_BRANDS: usize = 50_000;

struct Sought {
    /// Its position among the brands.
    brand: usize,
    term: Term,
    facts: Facts,
}

pub struct Scanner {
    brands: Vec<Brand>,
    /// In the brands' order.
    terms: Vec<Sought>,
    own: FxHashSet<String>,
    index: Index,
    aligner: Aligner,
    lexicon: Lexicon,
    sensitivity: Sensitivity,
}

/// A name that comes close to some term. Its words are read only if one of those fits.
struct Suspect<'a> {
    ascii: &'a str,
    host: Host<'a>,
    wording: OnceCell<Wording>,
}

impl<'a> Suspect<'a> {
    fn new(ascii: &'a str) -> Self {
        Self {
            ascii,
            host: Host::new(ascii),
            wording: OnceCell::new(),
        }
    }
}

impl Scanner {
    pub fn new(brands: Vec<Brand>, likeness: Arc<Likeness>, sensitivity: Sensitivity) -> Self {
        Self {
            sensitivity,
            ..Self::for_fitting(brands, likeness, Lexicon::shipped())
        }
    }

    /// With a lexicon that has not seen the names to be measured.
    pub fn for_fitting(brands: Vec<Brand>, likeness: Arc<Likeness>, lexicon: Lexicon) -> Self {
        let mut terms = Vec::new();
        for (position, brand) in brands.iter().enumerate() {
            for term in brand.terms() {
                terms.push(Sought {
                    brand: position,
                    facts: term.facts(brand, lexicon),
                    term,
                });
            }
        }
        Self {
            index: Index::new(
                &Vec::from_iter(terms.iter().map(|sought| &sought.term)),
                &likeness,
            ),
            own: brands
                .iter()
                .map(|brand| brand.domain.to_string())
                .collect(),
            aligner: Aligner::new(likeness),
            brands,
            terms,
            lexicon,
            sensitivity: Sensitivity::Broad,
        }
    }

    pub fn brands(&self) -> &[Brand] {
        &self.brands
    }

    /// Adds a finding for each brand that the name, in lower-case punycode, imitates.
    pub fn check(&self, ascii: &str, scratch: &mut Scratch, findings: &mut Vec<Finding>) {
        let near = self.near(ascii, scratch);
        if !near.is_empty() {
            self.add_findings(&Suspect::new(ascii), &near, findings);
        }
    }

    /// Whether the name imitates any brand.
    pub fn finds(&self, ascii: &str, scratch: &mut Scratch) -> bool {
        let near = self.near(ascii, scratch);
        !near.is_empty() && self.matches(&Suspect::new(ascii), &near).next().is_some()
    }

    /// Like [`Self::check`] without the index, to show what the index costs.
    pub fn check_exhaustively(&self, ascii: &str, findings: &mut Vec<Finding>) {
        self.add_findings(
            &Suspect::new(ascii),
            &Vec::from_iter(0..self.terms.len()),
            findings,
        );
    }

    /// The signals of every term that the name comes close to, each with its brand's position.
    pub fn measure(&self, ascii: &str, scratch: &mut Scratch) -> Vec<(usize, Signals)> {
        let near = self.near(ascii, scratch);
        if near.is_empty() {
            return Vec::new();
        }
        let suspect = Suspect::new(ascii);
        let measure = |term: usize| Some((self.terms[term].brand, self.signals(&suspect, term)?));
        near.into_iter().filter_map(measure).collect()
    }

    /// The finding for a name that is tied to the brand at this position, whatever its spelling.
    pub fn tied(&self, name: &Name, brand: usize, tie: Tie) -> Finding {
        let suspect = Suspect::new(name.ascii());
        let mut terms = self.near(name.ascii(), &mut Scratch::default());
        terms.retain(|&term| self.terms[term].brand == brand);
        // However faint, since the user will want to see what resemblance there is.
        let (score, signals) = self.best(&suspect, &terms).unzip();
        let grounds = Grounds {
            signals,
            tie: Some(tie),
            kinship: None,
        };
        Finding::new(
            name.clone(),
            &suspect.host,
            &self.brands[brand].domain,
            score,
            &grounds,
        )
    }

    /// The positions of the terms that the name comes close to.
    fn near(&self, ascii: &str, scratch: &mut Scratch) -> Vec<usize> {
        let unicode = name::to_unicode(ascii);
        self.index.near(&unicode, self.aligner.likeness(), scratch)
    }

    fn add_findings(&self, suspect: &Suspect, terms: &[usize], findings: &mut Vec<Finding>) {
        for (brand, score, signals) in self.matches(suspect, terms) {
            let Ok(name) = suspect.ascii.parse() else {
                return;
            };
            let grounds = Grounds {
                signals: Some(signals),
                ..Grounds::default()
            };
            findings.push(Finding::new(
                name,
                &suspect.host,
                &brand.domain,
                Some(score),
                &grounds,
            ));
        }
    }

    fn matches<'a>(
        &'a self,
        suspect: &'a Suspect,
        terms: &'a [usize],
    ) -> impl Iterator<Item = (&'a Brand, Score, Signals)> {
        let is_own = self.own.contains(suspect.host.parts.domain);
        let by_brand = terms.chunk_by(|&a, &b| self.terms[a].brand == self.terms[b].brand);
        by_brand.filter_map(move |terms| {
            let brand = &self.brands[self.terms[terms[0]].brand];
            if is_own || name::is_under(suspect.ascii, brand.domain.ascii()) {
                return None;
            }
            let (score, signals) = self.best(suspect, terms)?;
            self.sensitivity
                .admits(score)
                .then_some((brand, score, signals))
        })
    }

    fn best(&self, suspect: &Suspect, terms: &[usize]) -> Option<(Score, Signals)> {
        let measured = terms
            .iter()
            .rev()
            .filter_map(|&term| self.signals(suspect, term));
        // Of equals the last is taken, which is the brand's first term.
        measured
            .map(|signals| (score(&signals), signals))
            .max_by_key(|&(score, _)| score)
    }

    fn signals(&self, suspect: &Suspect, term: usize) -> Option<Signals> {
        let Sought { brand, term, facts } = &self.terms[term];
        let placed =
            Placed::find(&self.aligner, &suspect.host, term).filter(Placed::is_plausible)?;
        let wording = suspect
            .wording
            .get_or_init(|| self.lexicon.read_words(&suspect.host.text));
        Some(placed.measure(&self.brands[*brand], *facts, self.lexicon, wording))
    }
}
