//! Variants made of lookalike characters, by the likeness that the scorer uses.

use std::collections::BinaryHeap;
use std::ops::Range;
use std::sync::{Arc, Mutex};

use itertools::Itertools;
use rustc_hash::FxHashMap;
use unicode_script::{Script, UnicodeScript};

use super::registry::Rule;
use super::technique::Technique::*;
use super::{Draft, Drafts, browser, cheapest_first};
use crate::glyph::{Likeness, SEQUENCES, StandIn};
use crate::lookalike::align::{LEET, looks_alike};
use crate::name::Name;
use crate::progress::lock;

/// What each lookalike after the first costs on top of its own bits: most imitators change one letter.
const FURTHER_BITS: f32 = 0.3;
/// As likely as a perfect copy in another alphabet.
const OTHER_FORM_BITS: f32 = 5.0;

/// The stand-ins for each letter that may appear in a domain name, worked out once.
pub struct Alphabet {
    likeness: Arc<Likeness>,
    known: Mutex<FxHashMap<char, Arc<[StandIn]>>>,
}

impl Alphabet {
    pub fn new(likeness: Arc<Likeness>) -> Self {
        Self {
            likeness,
            known: Mutex::default(),
        }
    }

    /// The most alike first.
    pub fn stand_ins(&self, letter: char) -> Arc<[StandIn]> {
        if let Some(known) = lock(&self.known).get(&letter) {
            return known.clone();
        }
        let usable = |other: &StandIn| {
            looks_alike(letter, other.character, other.likeness) && Name::allows(other.character)
        };
        let found: Arc<[StandIn]> = self
            .likeness
            .stand_ins(letter)
            .into_iter()
            .filter(usable)
            .collect();
        lock(&self.known).insert(letter, found.clone());
        found
    }
}

/// How far out of the way a character is. Imitators reach first for what keyboards and fonts have.
fn obscurity(c: char) -> f32 {
    match c {
        ..='\u{ff}' => 0.0,
        '\u{100}'..='\u{17f}' | '\u{1ea0}'..='\u{1ef9}' | 'а'..='џ' => 0.4,
        '\u{180}'..='\u{2af}' | '\u{1e00}'..='\u{1e9f}' | 'α'..='ω' => 0.6,
        // The common block of Chinese characters, which every input method offers.
        '\u{4e00}'..='\u{9fff}' => 0.0,
        _ => 2.0,
    }
}

#[derive(Clone)]
struct Swap {
    bits: f32,
    /// The letters replaced.
    at: Range<usize>,
    with: [Option<char>; 2],
    likeness: f32,
}

pub struct Swaps {
    letters: Vec<char>,
    /// Cheapest first.
    swaps: Vec<Swap>,
}

fn script_of(c: char) -> Option<Script> {
    Some(c.script()).filter(|script| !matches!(script, Script::Common | Script::Inherited))
}

impl Swaps {
    pub fn of(letters: &[char], suffix: &str, alphabet: &Alphabet) -> Self {
        let (script, rule) = (letters.iter().find_map(|&c| script_of(c)), Rule::of(suffix));
        let mut swaps = Vec::new();
        for (at, &letter) in letters.iter().enumerate() {
            for &StandIn {
                character,
                likeness,
                ref by_font,
            } in alphabet.stand_ins(letter).iter()
            {
                // A name that no registry sells, or that browsers show as punycode, is less of a threat.
                let mixes = script_of(character)
                    .is_some_and(|other| script.is_some_and(|own| own != other));
                let refused =
                    rule.is_some_and(|rule| !character.is_ascii() && !rule.has(character));
                let is_its_twin = character.is_ascii()
                    || alphabet.likeness.fold(character) == alphabet.likeness.fold(letter);
                let hurdles = [
                    (mixes, 2.5),
                    (refused, 0.7),
                    (!browser::chrome_allows(character), 0.3),
                    (by_font.len() < 3, 0.6),
                    (!is_its_twin, 2.0),
                ];
                let hurdles: f32 = hurdles
                    .iter()
                    .filter(|(applies, _)| *applies)
                    .map(|(_, bits)| bits)
                    .sum();
                let familiar = if LEET.contains(&(letter, character)) {
                    -0.8
                } else {
                    0.0
                };
                let bits =
                    4.8 + 10.0 * (1.0 - likeness) + obscurity(character) + hurdles + familiar;
                swaps.push(Swap {
                    bits,
                    at: at..at + 1,
                    with: [Some(character), None],
                    likeness,
                });
            }
            for (pair, one, likeness) in SEQUENCES {
                let bits = 4.0 + 12.0 * (1.0 - likeness);
                if one == letter {
                    swaps.push(Swap {
                        bits,
                        at: at..at + 1,
                        with: pair.map(Some),
                        likeness,
                    });
                } else if letters[at..].starts_with(&pair) {
                    swaps.push(Swap {
                        bits,
                        at: at..at + 2,
                        with: [Some(one), None],
                        likeness,
                    });
                }
            }
        }
        swaps.sort_by(|a, b| a.bits.total_cmp(&b.bits));
        Self {
            letters: letters.to_vec(),
            swaps,
        }
    }

    fn apply<'s>(&self, swaps: impl Iterator<Item = &'s Swap> + Clone) -> String {
        let (mut label, mut at) = (String::with_capacity(self.letters.len() + 8), 0);
        while let Some(&letter) = self.letters.get(at) {
            match swaps.clone().find(|swap| swap.at.start == at) {
                Some(swap) => {
                    label.extend(swap.with.iter().flatten());
                    at = swap.at.end;
                }
                None => {
                    label.push(letter);
                    at += 1;
                }
            }
        }
        label
    }

    /// A Chinese name with every character in its other form: traditional for simplified, or the reverse.
    pub fn add_other_chinese_form(&self, drafts: &mut Drafts) {
        let is_chinese = |swap: &&Swap| swap.with[0].and_then(script_of) == Some(Script::Han);
        let cheapest = self
            .swaps
            .iter()
            .filter(is_chinese)
            .unique_by(|swap| swap.at.start);
        drafts.add(OTHER_FORM_BITS, WholeScript, self.apply(cheapest));
    }

    pub fn add_repeated_and_whole_script(&self, drafts: &mut Drafts) {
        let key = |swap: &&Swap| (&self.letters[swap.at.clone()], swap.with);
        let alike = self.swaps.iter().sorted_by_key(key).chunk_by(key);
        for same in alike
            .into_iter()
            .map(|(_, same)| same.collect_vec())
            .filter(|same| same.len() > 1)
        {
            drafts.add(
                same[0].bits + 1.5,
                RepeatedHomoglyph,
                self.apply(same.iter().copied()),
            );
            for pair in same.iter().take(4).copied().combinations(2) {
                drafts.add(
                    same[0].bits + 3.0,
                    RepeatedHomoglyph,
                    self.apply(pair.into_iter()),
                );
            }
        }
        for script in [
            Script::Cyrillic,
            Script::Greek,
            Script::Armenian,
            Script::Latin,
        ] {
            let in_script = |swap: &&Swap| {
                swap.with[1].is_none() && swap.with[0].and_then(script_of) == Some(script)
            };
            let best = |at: usize| {
                self.swaps
                    .iter()
                    .filter(|swap| swap.at == (at..at + 1))
                    .filter(in_script)
                    .min_by_key(|swap| cheapest_first(swap.likeness))
            };
            let foreign = (0..self.letters.len())
                .filter(|&at| script_of(self.letters[at]).is_some_and(|own| own != script));
            if let Some(swaps) = foreign.map(best).collect::<Option<Vec<_>>>() {
                let unlike: f32 = swaps.iter().map(|swap| 1.0 - swap.likeness).sum();
                drafts.add(
                    5.0 + 6.0 * unlike,
                    WholeScript,
                    self.apply(swaps.into_iter()),
                );
            }
        }
    }

    /// Every set of swaps that do not overlap, cheapest first.
    ///
    /// A set leads to two others: itself with the next swap added, and itself with its last swap exchanged for the next.
    pub fn combinations(self) -> impl Iterator<Item = Draft> {
        /// A set, as its last swap and the set without it.
        #[derive(Clone, Copy, Default)]
        struct Set {
            bits: f32,
            taken: u64,
            last: usize,
            rest: usize,
        }
        let taken: Vec<u64> = self
            .swaps
            .iter()
            .map(|swap| swap.at.clone().fold(0, |taken, at| taken | 1 << (at % 64)))
            .collect();
        let (mut sets, mut frontier, mut pending) =
            (vec![Set::default()], BinaryHeap::new(), vec![(0, 0)]);
        std::iter::from_fn(move || {
            for (rest, from) in pending.drain(..) {
                let Set {
                    bits, taken: used, ..
                } = sets[rest];
                if let Some(last) = (from..taken.len()).find(|&next| taken[next] & used == 0) {
                    let bits =
                        bits + self.swaps[last].bits + if rest == 0 { 0.0 } else { FURTHER_BITS };
                    frontier.push((cheapest_first(bits), sets.len()));
                    sets.push(Set {
                        bits,
                        taken: used | taken[last],
                        last,
                        rest,
                    });
                }
            }
            let (_, at) = frontier.pop()?;
            let set = sets[at];
            pending.extend([(at, set.last + 1), (set.rest, set.last + 1)]);
            let members =
                std::iter::successors(Some(set), |set| (set.rest != 0).then(|| sets[set.rest]))
                    .map(|set| &self.swaps[set.last]);
            let last = &self.swaps[set.last];
            let technique = match set.rest {
                0 if last.at.len() > 1 || last.with[1].is_some() => LetterPair,
                0 => Homoglyph,
                _ => SeveralHomoglyphs,
            };
            Some(Draft {
                bits: set.bits,
                technique,
                label: self.apply(members),
                suffix: None,
            })
        })
    }
}
