//! Chooses what the trees learn from, and how much each example weighs.
//!
//! The labelled pairs set the chances. The rest supply the shapes that a feed of new domains
//! lacks, such as subdomains. Those lists name no brand, so only their plain cases are used.

use glyphwatch::glyph::Fonts;
use glyphwatch::lookalike::fitting::{Lexicon, Role, Signals};
use glyphwatch::lookalike::{Brand, Scanner, Scratch};
use glyphwatch::name::{Name, fingerprint};
use itertools::Itertools;
use rayon::prelude::*;

use crate::corpus::{Corpus, FOLDS, Pair, fold_of};

/// Labellers take few names to be aimed at a brand that they hardly know, which its owner might.
const LESSER_BRAND_WEIGHT: f64 = 0.15;
const DISPUTED_WEIGHT: f64 = 0.5;
const REPORTED_SUBDOMAIN_WEIGHT: f64 = 1.0;
const REPORTED_TYPO_WEIGHT: f64 = 0.3;
const CHANCE_WEIGHT: f64 = 0.5;
/// One campaign may have thousands of hosts.
const MOST_REPORTED_A_BRAND: usize = 20;
/// In eighths of a bit. Past this, the stretch is part of another word.
const EASY_CUT: i16 = 8;
/// In eighths of a bit, as the aligner has it.
const DOUBLED_LETTER_COST: i16 = 48;

#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    Labelled,
    Disputed,
    Unlabelled,
}

pub struct Example {
    pub origin: Origin,
    pub brand: Name,
    pub name: Name,
    pub signals: Signals,
    pub is_aimed: bool,
    /// 0 for one that serves only to validate.
    pub weight: f64,
}

impl Example {
    /// Every example of one brand is in one fold.
    pub fn fold(&self) -> usize {
        fingerprint(self.brand.parts().label.as_bytes()) as usize % FOLDS
    }
}

/// A scanner for each fold, so that no name is read with a lexicon that has seen it.
struct Measurer(Vec<Scanner>);

impl Measurer {
    fn new<'a>(brands: impl Iterator<Item = &'a Name>, lexicons: &[Lexicon]) -> Self {
        let brands = brands
            .unique()
            .map(|name| Brand::new("", name))
            .collect_vec();
        let likeness = Fonts::bundled().likeness().clone();
        let scanner = |&lexicon| Scanner::for_fitting(brands.clone(), likeness.clone(), lexicon);
        Self(lexicons.iter().map(scanner).collect())
    }

    fn measure(&self, name: &Name, scratch: &mut Scratch) -> Vec<Example> {
        let scanner = &self.0[fold_of(name)];
        let mut examples = Vec::new();
        for (position, mut signals) in scanner.measure(name.ascii(), scratch) {
            // The shipped one has seen these brands.
            signals.facts.term_meaning = 0;
            let brand = &scanner.brands()[position].domain;
            if !name.is_under(brand.ascii()) {
                examples.push(Example {
                    origin: Origin::Unlabelled,
                    brand: brand.clone(),
                    name: name.clone(),
                    signals,
                    is_aimed: false,
                    weight: 0.0,
                });
            }
        }
        examples
    }

    /// Of every so many names.
    fn sample(&self, names: &[Name], step: usize) -> Vec<Example> {
        let measure = |scratch: &mut Scratch, name| self.measure(name, scratch);
        let sampled = names.par_iter().step_by(step);
        sampled
            .map_init(Scratch::default, measure)
            .flatten_iter()
            .collect()
    }
}

pub fn gather(corpus: &Corpus, well_known: &[Name], lexicons: &[Lexicon]) -> Vec<Example> {
    let mut examples = of_pairs(&corpus.labelled, Origin::Labelled, 1.0, lexicons);
    examples.extend(of_pairs(&corpus.sampled, Origin::Labelled, 1.0, lexicons));
    examples.extend(of_pairs(
        &corpus.sampled_lesser,
        Origin::Labelled,
        LESSER_BRAND_WEIGHT,
        lexicons,
    ));
    for mut example in of_pairs(
        &corpus.disputed,
        Origin::Disputed,
        DISPUTED_WEIGHT,
        lexicons,
    ) {
        // Such a name was disputed for another of the owner's marks.
        if example.signals.facts.typos > 2 {
            example.weight = 0.0;
        }
        examples.push(example);
    }

    let labelled_brands = corpus.labelled.iter().map(|pair| &pair.brand);
    let measurer = Measurer::new(labelled_brands.clone(), lexicons);
    let mut honest = measurer.sample(&corpus.hosts, 2);
    honest.extend(measurer.sample(&corpus.popular, 2));
    for example in honest {
        if !is_spelled_out(&example.signals) {
            examples.push(Example {
                weight: CHANCE_WEIGHT,
                ..example
            });
        }
    }

    let measurer = Measurer::new(labelled_brands.chain(well_known), lexicons);
    examples.extend(of_reported(measurer.sample(&corpus.reported, 2)));
    examples
}

/// The trees learn from the first of a brand's terms that the name has.
fn of_pairs(pairs: &[Pair], origin: Origin, weight: f64, lexicons: &[Lexicon]) -> Vec<Example> {
    let measurer = Measurer::new(pairs.iter().map(|pair| &pair.brand), lexicons);
    let mut scratch = Scratch::default();
    let mut examples = Vec::new();
    for pair in pairs {
        let mut measured = measurer.measure(&pair.name, &mut scratch);
        measured.retain(|example| example.brand == pair.brand);
        for (position, example) in measured.into_iter().enumerate() {
            let weight = if position == 0 { weight } else { 0.0 };
            examples.push(Example {
                origin,
                is_aimed: pair.is_aimed,
                weight,
                ..example
            });
        }
    }
    examples
}

fn of_reported(measured: Vec<Example>) -> Vec<Example> {
    let mut counts = std::collections::HashMap::new();
    let mut examples = Vec::new();
    for mut example in measured {
        let facts = example.signals.facts;
        let is_in_subdomain = facts.is_in_subdomain == 1;
        (example.is_aimed, example.weight) = if facts.is_well_known == 1 {
            continue;
        } else if is_in_subdomain && is_plain_imitation(&example.signals) {
            (true, REPORTED_SUBDOMAIN_WEIGHT)
        } else if is_in_subdomain && is_plain_chance(&example.signals) {
            (false, CHANCE_WEIGHT)
        } else if is_too_long_for_chance(&example.signals) {
            (true, REPORTED_TYPO_WEIGHT)
        } else {
            continue;
        };
        let kind = (
            example.brand.clone(),
            is_in_subdomain,
            facts.typos,
            example.is_aimed,
        );
        let count = counts.entry(kind).or_insert(0);
        *count += 1;
        if *count <= MOST_REPORTED_A_BRAND {
            examples.push(example);
        }
    }
    examples
}

fn is_distinctive(signals: &Signals) -> bool {
    signals.term.role == Role::Label && signals.facts.term_in_dictionary == 0
}

/// Even in an honest list, such a name may well be about the brand.
fn is_spelled_out(signals: &Signals) -> bool {
    let facts = &signals.facts;
    is_distinctive(signals)
        && facts.slips() == 0
        && facts.letters >= 5
        && facts.worst_cut <= EASY_CUT
}

fn is_plain_imitation(signals: &Signals) -> bool {
    let facts = &signals.facts;
    let changes = if facts.letters >= 7 {
        facts.typos
    } else {
        facts.slips()
    };
    let has_room_for_changes = facts.letters >= 3 + 2 * changes;
    if facts.has_echo == 1 && changes <= 2 && has_room_for_changes && facts.start_edge >= 2 {
        return true;
    }
    let stands_apart = facts.least_edge >= 2;
    let is_near_enough = match changes {
        0 => {
            (facts.start_edge >= 2 && facts.end_cut <= 3 * EASY_CUT)
                || (facts.worst_cut == 0 && facts.loose_letters <= 6)
        }
        1 => {
            facts.letters >= 7
                || (stands_apart
                    && (facts.letters >= 5
                        || facts.edit_cost <= DOUBLED_LETTER_COST && facts.typos == 1))
        }
        2 => stands_apart && facts.letters >= 6 && facts.is_start_changed == 0,
        _ => false,
    };
    let is_ordinary = facts.term_in_dictionary == 1 || facts.is_another_word();
    is_spelled_out(signals) || (is_near_enough && !is_ordinary)
}

fn is_plain_chance(signals: &Signals) -> bool {
    let facts = &signals.facts;
    let is_far = facts.typos >= 2 && facts.letters < 4 * facts.typos + 1;
    facts.has_echo == 0 && (facts.is_another_word() || (is_far && facts.least_edge < 2))
}

fn is_too_long_for_chance(signals: &Signals) -> bool {
    let facts = &signals.facts;
    let least_letters = 4 + 3 * facts.typos + 2 * i16::from(facts.least_edge < 2);
    is_distinctive(signals)
        && (1..=2).contains(&facts.typos)
        && facts.letters >= least_letters
        && !facts.is_another_word()
}
