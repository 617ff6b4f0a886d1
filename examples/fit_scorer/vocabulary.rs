//! Learns words from the names themselves, with no dictionary: a unigram model, fitted by hard EM.

use glyphwatch::lookalike::fitting::{LONGEST_WORD, Lexicon, STEPS_A_BIT, Word};
use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

/// A run of letters is tried as a word if so many different tokens hold it.
const LEAST_TOKENS: u32 = 5;
/// What it costs to have a word at all, in uses. It drops those that two others serve as well for.
const USES_TO_KEEP: f32 = 2.5;
const ROUNDS: usize = 6;

type Counts = FxHashMap<String, f32>;

pub fn cost(count: f32, total: f32) -> u8 {
    (STEPS_A_BIT * (total / count).log2())
        .round()
        .clamp(1.0, 254.0) as u8
}

/// For the lifetime of the program, which is short.
pub fn lexicon(words: &[(String, Word)]) -> Lexicon {
    Lexicon::read(Lexicon::write(words).leak())
}

/// The words of a text, by a lexicon.
pub fn words(lexicon: Lexicon, text: &str) -> Vec<String> {
    let text = text.chars().collect_vec();
    let wording = lexicon.read_words(&text);
    let words = wording
        .on_from(0..text.len())
        .filter(|piece| piece.is_word());
    words
        .map(|piece| String::from_iter(&text[piece.range()]))
        .collect()
}

/// `tokens` are runs of letters, each once.
pub fn learn(tokens: &[String]) -> Lexicon {
    let mut lexicon = of_counts(&frequent_runs(tokens));
    for _ in 0..ROUNDS {
        let count = |mut counts: Counts, token: &String| {
            for word in words(lexicon, token) {
                *counts.entry(word).or_default() += 1.0;
            }
            counts
        };
        let parts: Vec<Counts> = tokens.par_iter().fold(Counts::default, count).collect();
        let mut counts = Counts::default();
        for (word, uses) in parts.into_iter().flatten() {
            *counts.entry(word).or_insert(-USES_TO_KEEP) += uses;
        }
        counts.retain(|_, uses| *uses > 0.0);
        lexicon = of_counts(&counts);
    }
    lexicon
}

fn of_counts(counts: &Counts) -> Lexicon {
    let total = counts.values().map(|&count| f64::from(count)).sum::<f64>() as f32;
    let word = |(text, &count): (&String, &f32)| {
        (
            text.clone(),
            Word {
                cost: cost(count, total),
                ..Word::default()
            },
        )
    };
    lexicon(
        &counts
            .iter()
            .map(word)
            .sorted_by(|a, b| a.0.cmp(&b.0))
            .collect_vec(),
    )
}

/// Length by length, since a run is frequent only if the one a letter shorter is.
fn frequent_runs(tokens: &[String]) -> Counts {
    let mut frequent = Counts::default();
    let mut open: Vec<(&str, usize)> = Vec::new();
    for token in tokens {
        open.extend(token.char_indices().map(|(start, _)| (&token[start..], 0)));
    }
    for _ in 0..LONGEST_WORD {
        open.retain_mut(|(rest, length)| {
            let next = rest[*length..].chars().next();
            *length += next.map_or(0, char::len_utf8);
            next.is_some()
        });
        let mut counts: FxHashMap<&str, u32> = FxHashMap::default();
        for &(rest, length) in &open {
            *counts.entry(&rest[..length]).or_default() += 1;
        }
        counts.retain(|_, count| *count >= LEAST_TOKENS);
        open.retain(|&(rest, length)| counts.contains_key(&rest[..length]));
        frequent.extend(
            counts
                .into_iter()
                .map(|(run, count)| (run.to_owned(), count as f32)),
        );
    }
    frequent
}
