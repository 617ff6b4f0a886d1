//! What ordinary names look like: a character model, a dictionary and the well-known domains.
//!
//! `examples/fit_ordinary.rs` makes `assets/ordinary.bin`. It holds statistics and hashes, not names.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::word_hash::WordHash;

/// A boundary, 26 letters and one symbol for all digits.
const SYMBOLS: usize = 28;
const DIGIT: usize = 27;
const CONTEXTS: usize = SYMBOLS.pow(3);
const WORD_SLOTS: usize = 1 << 18;
/// Costs are stored in eighths of a bit.
const STEP: f32 = 8.0;
const WORD_LENGTHS: std::ops::RangeInclusive<usize> = 2..=16;
/// However odd a letter is in its place, it is only so much evidence: abbreviations and random names are ordinary too.
const MOST_BITS_A_LETTER: f32 = 7.0;

#[derive(Clone, Copy)]
pub struct Ordinary<'a> {
    /// The cost of each symbol after each three.
    grams: &'a [u8],
    /// Open addressing: a word's cost, then three bytes of its hash.
    words: &'a [[u8; 4]],
    /// Sorted big-endian hashes of registrable domains.
    well_known: &'a [[u8; 4]],
}

pub fn is_separator(c: char) -> bool {
    matches!(c, '.' | '-' | '_')
}

fn symbol(c: char) -> Option<usize> {
    match c {
        'a'..='z' => Some(c as usize - 'a' as usize + 1),
        '0'..='9' => Some(DIGIT),
        _ => None,
    }
}

impl<'a> Ordinary<'a> {
    pub fn shipped() -> Ordinary<'static> {
        Ordinary::read(include_bytes!("../../assets/ordinary.bin"))
    }

    fn read(bytes: &'a [u8]) -> Self {
        let (grams, rest) = bytes.split_at(CONTEXTS * SYMBOLS);
        let (words, well_known) = rest.as_chunks().0.split_at(WORD_SLOTS);
        Self {
            grams,
            words,
            well_known,
        }
    }

    pub fn is_well_known(&self, domain: &str) -> bool {
        let print = WordHash::of(domain.chars()).print();
        // Hashes are spread evenly, so one lies near its share of the way through, in a few cache lines.
        let share = u64::from(u32::from_be_bytes(print));
        let guess = ((share * self.well_known.len() as u64) >> 32) as usize;
        let (lower, upper) = self.well_known.split_at(guess);
        let mut upwards = upper.iter().take_while(|&&other| other <= print);
        let mut downwards = lower.iter().rev().take_while(|&&other| other >= print);
        upwards.any(|&other| other == print) || downwards.any(|&other| other == print)
    }

    pub fn is_word(&self, text: &[char]) -> bool {
        self.word_bits(text.iter().fold(WordHash::EMPTY, |hash, &c| hash.and(c)))
            .is_some()
    }

    fn word_bits(&self, hash: WordHash) -> Option<f32> {
        let mut filled = hash
            .slots(WORD_SLOTS)
            .map(|slot| self.words[slot])
            .take_while(|entry| entry[0] != 0);
        filled
            .find(|entry| entry[1..] == hash.print()[1..])
            .map(|entry| f32::from(entry[0]) / STEP)
    }

    /// How surprising the text is, in bits, read as the cheapest run of words and letters.
    pub fn bits(&self, text: &[char]) -> f32 {
        text.split(|&c| is_separator(c))
            .filter(|token| !token.is_empty())
            .map(|token| self.token_bits(token))
            .sum()
    }

    /// A made-up label that could be ordinary, with the rare letters a little commoner than they are.
    pub fn invent(&self, length: usize, rng: &mut fastrand::Rng) -> String {
        let mut context = 0;
        let next = |_| {
            let chances: [f32; DIGIT] = std::array::from_fn(|at| {
                (-0.8 * f32::from(self.grams[context * SYMBOLS + at + 1]) / STEP).exp2()
            });
            let drawn = 1 + crate::compute::draw(&chances, rng.f32());
            context = (context * SYMBOLS + drawn) % CONTEXTS;
            if drawn == DIGIT {
                rng.digit(10)
            } else {
                char::from(b'a' + drawn as u8 - 1)
            }
        };
        (0..length).map(next).collect()
    }

    /// Cuts a label into its dictionary words, digits and hyphens. A piece that is none of these stays whole.
    pub fn words_of<'t>(&self, label: &'t str) -> Vec<&'t str> {
        let chars = |text: &str| text.chars().collect_vec();
        let is_piece = |text: &str| text.len() >= 3 && self.is_word(&chars(text));
        let kind = |c: char| (c == '-', c.is_ascii_digit());
        let change = label
            .char_indices()
            .tuple_windows()
            .find(|&((_, a), (_, b))| kind(a) != kind(b))
            .map(|(_, (at, _))| at);
        let cuts = label
            .char_indices()
            .map(|(at, _)| at)
            .filter(|&at| at >= 3 && label.len() - at >= 3 && !is_piece(label));
        let cost = |&at: &usize| {
            ((self.bits(&chars(&label[..at])) + self.bits(&chars(&label[at..]))) * STEP) as u32
        };
        match change.or_else(|| {
            cuts.filter(|&at| is_piece(&label[..at]) || is_piece(&label[at..]))
                .min_by_key(cost)
        }) {
            Some(at) => [self.words_of(&label[..at]), self.words_of(&label[at..])].concat(),
            None => vec![label],
        }
    }

    /// The cost of each character by the character model alone.
    fn letter_bits(&self, text: &[char]) -> impl Iterator<Item = f32> {
        let gram = |context: usize, symbol: usize| {
            (f32::from(self.grams[context * SYMBOLS + symbol]) / STEP).min(MOST_BITS_A_LETTER)
        };
        let mut context = 0;
        text.iter().enumerate().map(move |(at, &c)| {
            let bits = match symbol(c) {
                Some(DIGIT) => gram(context, DIGIT).min(5.0) + 3.0,
                Some(symbol) => gram(context, symbol),
                None if c >= '\u{3400}' => 9.0,
                None => 5.0,
            };
            context = symbol(c).map_or(0, |symbol| (context * SYMBOLS + symbol) % CONTEXTS);
            if at + 1 == text.len() && context != 0 {
                bits + gram(context, 0).min(4.0)
            } else {
                bits
            }
        })
    }

    fn token_bits(&self, token: &[char]) -> f32 {
        const LONGEST: usize = crate::name::MAX_LABEL;
        let token = &token[..token.len().min(LONGEST)];
        let mut best = [f32::MAX; LONGEST + 1];
        best[0] = 0.0;
        for (at, letter) in self.letter_bits(token).enumerate() {
            best[at + 1] = best[at + 1].min(best[at] + letter);
            let mut hash = WordHash::EMPTY;
            for (end, &c) in (at + 1..).zip(&token[at..]).take(*WORD_LENGTHS.end()) {
                hash = hash.and(c);
                if let Some(word) = self.word_bits(hash) {
                    best[end] = best[end].min(best[at] + word);
                }
            }
        }
        best[token.len()]
    }

    /// Fits the model to popular registrable domains and a word list, and returns it as bytes.
    pub fn fit(domains: &[crate::name::Name], dictionary: &[&str]) -> Vec<u8> {
        // Each label counts once, so that a company with a hundred country sites does not become ordinary.
        let labels = domains
            .iter()
            .map(|domain| domain.parts().label)
            .filter(|label| !label.starts_with("xn--"))
            .unique();
        let tokens: Vec<&str> = labels
            .flat_map(|label| label.split(is_separator))
            .filter(|token| !token.is_empty())
            .collect();
        let is_plain = |word: &&str| {
            WORD_LENGTHS.contains(&word.len()) && word.bytes().all(|b| b.is_ascii_lowercase())
        };
        let words: Vec<&str> = dictionary
            .iter()
            .copied()
            .filter(is_plain)
            .unique()
            .collect();
        let mut bytes = fit_grams(
            tokens
                .iter()
                .map(|&token| (token, 1.0))
                .chain(words.iter().map(|&word| (word, 0.2))),
        );
        bytes.extend(fit_words(&tokens, &words).as_flattened());
        bytes.extend(
            domains
                .iter()
                .map(|domain| WordHash::of(domain.parts().domain.chars()).print())
                .sorted()
                .dedup()
                .flatten(),
        );
        bytes
    }
}

fn stored(bits: f32) -> u8 {
    (bits * STEP).round().clamp(1.0, 255.0) as u8
}

/// Each order's counts are smoothed toward the order below.
fn fit_grams<'t>(tokens: impl Iterator<Item = (&'t str, f32)>) -> Vec<u8> {
    const PRIOR_COUNT: f32 = 40.0;
    let mut counts =
        [1, SYMBOLS, SYMBOLS.pow(2), CONTEXTS].map(|contexts| vec![[0.0_f32; SYMBOLS]; contexts]);
    for (token, weight) in tokens {
        let mut context = 0;
        for symbol in token.chars().filter_map(symbol).chain([0]) {
            for order in &mut counts {
                let contexts = order.len();
                order[context % contexts][symbol] += weight;
            }
            context = (context * SYMBOLS + symbol) % CONTEXTS;
        }
    }
    let chances = |context: usize| {
        counts
            .iter()
            .fold([1.0 / SYMBOLS as f32; SYMBOLS], |lower, order| {
                let seen = order[context % order.len()];
                let total: f32 = seen.iter().sum();
                std::array::from_fn(|symbol| {
                    (seen[symbol] + PRIOR_COUNT * lower[symbol]) / (total + PRIOR_COUNT)
                })
            })
    };
    (0..CONTEXTS)
        .flat_map(chances)
        .map(|chance| stored(-chance.log2()))
        .collect()
}

/// Counts each word where it is part of the cheapest reading of a token, a few times over as the counts settle.
fn fit_words(tokens: &[&str], words: &[&str]) -> Vec<[u8; 4]> {
    const LOOSE_LETTER_BITS: f32 = 4.8;
    let mut bits: FxHashMap<&str, f32> = words.iter().map(|&word| (word, 14.0)).collect();
    for _ in 0..4 {
        let mut counts = FxHashMap::<&str, f32>::default();
        for token in tokens {
            let mut best = vec![(0.0, 0)];
            for end in 1..=token.len() {
                let as_word = (0..end).filter_map(|start| {
                    Some((best[start].0 + bits.get(&token[start..end])?, start))
                });
                let loose = (best[end - 1].0 + LOOSE_LETTER_BITS, end - 1);
                best.push(as_word.fold(loose, |a, b| if b.0 < a.0 { b } else { a }));
            }
            let mut end = token.len();
            while end > 0 {
                *counts.entry(&token[best[end].1..end]).or_default() += 1.0;
                end = best[end].1;
            }
        }
        let total = 2.0 * tokens.len() as f32;
        for (word, bits) in bits.iter_mut() {
            *bits = (total / (counts.get(word).unwrap_or(&0.0) + 0.5)).log2()
        }
    }
    let mut table = vec![[0; 4]; WORD_SLOTS];
    for word in words.iter().take(WORD_SLOTS / 2) {
        let hash = WordHash::of(word.chars());
        if let Some(slot) = hash.slots(WORD_SLOTS).find(|&slot| table[slot][0] == 0) {
            table[slot] = hash.print();
            table[slot][0] = stored(bits[word]);
        }
    }
    table
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_it_was_fitted_on_is_less_surprising() {
        let domains = ["gardenshop.com", "gardentools.org", "toolshop.net"]
            .map(|domain| domain.parse().unwrap());
        let bytes = Ordinary::fit(&domains, &["garden", "shop", "tools"]);
        let model = Ordinary::read(&bytes);
        let bits = |text: &str| model.bits(&text.chars().collect_vec());
        assert!(bits("shopgarden") < bits("sohpgadren") / 2.0);
        assert!(model.is_well_known("toolshop.net") && !model.is_well_known("toolshop.com"));
    }
}
