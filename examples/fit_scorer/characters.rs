//! Fits the model of what is left of a name without the brand, and reads each word's usage by it.

use std::collections::BTreeMap;

use glyphwatch::compute::regression::{self, Feature, Outcome};
use glyphwatch::lookalike::fitting::{
    GRAM_SLOTS, Lexicon, Remainder, STEPS_A_WEIGHT, for_each_gram,
};
use itertools::Itertools;
use rayon::prelude::*;

use crate::corpus::{Corpus, FOLDS, body};
use crate::examples::{Example, Origin};

// Chosen by cross-validation over brands.
const L2_PENALTY: f32 = 20.0;
const SWEEPS: usize = 15;
/// A word's usage starts from so many names that say nothing.
const PRIOR_NAMES: f32 = 3.0;
const SHORTEST_WORD: usize = 3;
/// Slots after the grams' stand for the term's length and typos, so that the grams need not.
const MOST_LETTERS: i16 = 12;
const MOST_TYPOS: i16 = 2;
const KINDS: usize = ((MOST_LETTERS + 1) * (MOST_TYPOS + 1)) as usize;

pub struct Characters {
    pub weights: Box<[u8; GRAM_SLOTS]>,
    /// For each word, the mean of what the model makes of the names in the feeds that have it.
    pub usage: BTreeMap<String, i8>,
}

/// Gives each example its facts as the other folds' brands teach them. Returns what all of them teach.
pub fn teach(examples: &mut [Example], corpus: &Corpus, lexicon: Lexicon) -> Characters {
    let without = |left_out: Option<usize>| {
        let weights = fit(examples, left_out);
        Characters {
            usage: usage(corpus, lexicon, Remainder(&weights)),
            weights,
        }
    };
    let by_fold: Vec<_> = (0..FOLDS).into_par_iter().map(Some).map(without).collect();
    let all = without(None);
    for example in examples {
        let Characters { weights, usage } = &by_fold[example.fold()];
        let text = example.name.unicode().chars().collect_vec();
        let signals = &mut example.signals;
        let term = String::from_iter(&signals.term.text);
        signals.facts.remainder = Remainder(weights).lure(&text, &signals.alignment.stretch);
        signals.facts.term_usage = usage.get(&term).copied().unwrap_or_default().into();
    }
    all
}

fn fit(examples: &[Example], left_out: Option<usize>) -> Box<[u8; GRAM_SLOTS]> {
    let teaches = |one: &&Example| one.origin != Origin::Unlabelled && Some(one.fold()) != left_out;
    let examples = examples.iter().filter(teaches).collect_vec();
    let feature = |slot| Feature {
        holders: Vec::new(),
        penalty: if slot < GRAM_SLOTS { L2_PENALTY } else { 1.0 },
    };
    let mut features = (0..GRAM_SLOTS + KINDS).map(feature).collect_vec();
    let mut outcomes = Vec::new();
    for (row, example) in (0..).zip(examples) {
        let facts = &example.signals.facts;
        let kind = facts.letters.min(MOST_LETTERS) * (MOST_TYPOS + 1) + facts.typos.min(MOST_TYPOS);
        let mut hold = |slot: usize| features[slot].holders.push(row);
        hold(GRAM_SLOTS + kind as usize);
        let text = example.name.unicode().chars().collect_vec();
        for_each_gram(&text, &example.signals.alignment.stretch, hold);
        outcomes.push(Outcome {
            is_yes: example.is_aimed,
            weight: example.weight as f32,
        });
    }
    let weights = regression::fit(&features, &outcomes, SWEEPS);
    let steps = |slot: usize| ((STEPS_A_WEIGHT * weights[slot]).round() as i8).cast_unsigned();
    Box::new(std::array::from_fn(steps))
}

fn usage(corpus: &Corpus, lexicon: Lexicon, remainder: Remainder) -> BTreeMap<String, i8> {
    let mut tallies = rustc_hash::FxHashMap::<String, (f32, f32)>::default();
    for name in &corpus.feeds {
        let text = name.unicode().chars().collect_vec();
        let chosen = body(name).chars().count();
        for piece in lexicon.read_words(&text[..chosen]).on_from(0..chosen) {
            let word = piece.range();
            if word.len() >= SHORTEST_WORD {
                let lure = remainder.lure(&text, &word);
                let (sum, names) = tallies.entry(String::from_iter(&text[word])).or_default();
                *sum += f32::from(lure);
                *names += 1.0;
            }
        }
    }
    let mean =
        |(word, (sum, names)): (_, (f32, f32))| (word, (2.0 * sum / (names + PRIOR_NAMES)) as i8);
    tallies.into_iter().map(mean).collect()
}
