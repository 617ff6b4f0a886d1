//! The small steps by which actors go from one name to their next.

use itertools::Itertools;
use rustc_hash::FxHashMap;
use strum::EnumCount;

use crate::family::common_suffixes;
use crate::family::spelling::{Spelling, label_and_suffix};
use crate::name::Name;

/// A label may move to so many of the list's commonest suffixes, or more if it has moved before.
const SUFFIXES_OF_A_LONE_LABEL: usize = 5;
const SUFFIXES_OF_A_SPREAD_LABEL: usize = 30;
/// A word may give way to so many of those that most often stand in its place.
const COMPANIONS: usize = 6;
/// A place with more words than this says little about any two of them.
const CLOSE_COMPANY: usize = 60;
/// A letter is put in where the list has at least so many pairs of names that differ just so.
const LEAST_PRECEDENTS: u32 = 3;
const INSERTIONS_A_PLACE: usize = 2;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, EnumCount)]
pub enum Move {
    OtherSuffix,
    AddHyphen,
    DropHyphen,
    AddCharacter,
    DropCharacter,
    OtherWord,
    DropWord,
    SwapWords,
}

/// The characters on either side of a place. 0 is a label's end.
type Place = (u8, u8);

fn place(label: &str, before: usize, after: usize) -> Place {
    let at = |at: Option<usize>| {
        at.and_then(|at| label.as_bytes().get(at))
            .copied()
            .unwrap_or(0)
    };
    (at(before.checked_sub(1)), at(Some(after)))
}

/// What the list shows of how its actors vary their names.
pub struct Customs<'a> {
    /// Each with its share of the names.
    suffixes: Vec<(&'a str, f32)>,
    /// How many suffixes each label has.
    spread: FxHashMap<&'a str, u32>,
    /// Each with its rate.
    insertions: FxHashMap<Place, Vec<(char, f32)>>,
    companions: FxHashMap<&'a str, Vec<(&'a str, f32)>>,
}

/// The commonest few of each key's values, with their rate among `occasions`.
fn commonest<K: Copy + Eq + std::hash::Hash, V: Copy + Ord>(
    counts: FxHashMap<(K, V), u32>,
    occasions: &FxHashMap<K, u32>,
    most: usize,
) -> FxHashMap<K, Vec<(V, f32)>> {
    let mut commonest = FxHashMap::<K, Vec<_>>::default();
    let often = counts
        .into_iter()
        .filter(|&(_, count)| count >= LEAST_PRECEDENTS);
    for ((key, value), count) in
        often.sorted_by_key(|&((_, value), count)| (std::cmp::Reverse(count), value))
    {
        let values = commonest.entry(key).or_default();
        if values.len() < most {
            values.push((
                value,
                count as f32 / (occasions[&key] + LEAST_PRECEDENTS) as f32,
            ));
        }
    }
    commonest
}

fn insertions(spread: &FxHashMap<&str, u32>) -> FxHashMap<Place, Vec<(char, f32)>> {
    let mut occasions = FxHashMap::default();
    let mut counts = FxHashMap::default();
    for label in spread.keys() {
        for at in 0..=label.len() {
            *occasions.entry(place(label, at, at)).or_default() += 1;
        }
        for (at, c) in label.char_indices() {
            if spread.contains_key([&label[..at], &label[at + 1..]].concat().as_str()) {
                *counts.entry((place(label, at, at + 1), c)).or_default() += 1;
            }
        }
    }
    commonest(counts, &occasions, INSERTIONS_A_PLACE)
}

/// Words are companions if they stand in the same place in labels that are otherwise the same.
fn companions<'a>(names: &[&'a Name]) -> FxHashMap<&'a str, Vec<(&'a str, f32)>> {
    let mut places = Vec::new();
    for name in names.iter().unique_by(|name| label_and_suffix(name).0) {
        let label = label_and_suffix(name).0;
        for word in Spelling::of(name).words().map(|piece| piece.range()) {
            if word.len() < label.len() {
                places.push(((&label[..word.start], &label[word.end..]), &label[word]));
            }
        }
    }
    places.sort_unstable();
    let mut occasions = FxHashMap::default();
    let mut counts = FxHashMap::default();
    for same in places.chunk_by(|a, b| a.0 == b.0) {
        for &(_, word) in same {
            *occasions.entry(word).or_default() += 1;
            if same.len() <= CLOSE_COMPANY {
                for &(_, other) in same.iter().filter(|&&(_, other)| other != word) {
                    *counts.entry((word, other)).or_default() += 1;
                }
            }
        }
    }
    commonest(counts, &occasions, COMPANIONS)
}

impl<'a> Customs<'a> {
    /// The names are not international, so that a byte is a character.
    pub fn of(names: &[&'a Name]) -> Self {
        let mut spread = FxHashMap::default();
        for name in names {
            *spread.entry(label_and_suffix(name).0).or_default() += 1;
        }
        let share = |(suffix, count): (&'a str, usize)| (suffix, count as f32 / names.len() as f32);
        let (insertions, companions) = rayon::join(|| insertions(&spread), || companions(names));
        Self {
            suffixes: common_suffixes(names.iter().copied())
                .into_iter()
                .map(share)
                .collect(),
            spread,
            insertions,
            companions,
        }
    }

    /// Calls `found` with each move, its rate in the list if that is known, and the label and suffix that it leads to.
    pub fn for_each_move(&self, name: &Name, mut found: impl FnMut(Move, f32, &str, &str)) {
        let (label, suffix) = label_and_suffix(name);
        let has_spread = self.spread.get(label).is_some_and(|&suffixes| suffixes > 1);
        let reach = if has_spread {
            SUFFIXES_OF_A_SPREAD_LABEL
        } else {
            SUFFIXES_OF_A_LONE_LABEL
        };
        for &(other, share) in self.suffixes.iter().take(reach) {
            found(Move::OtherSuffix, share, label, other);
        }

        let mut step = |kind, rate, parts: &[&str]| found(kind, rate, &parts.concat(), suffix);
        for (at, c) in label.char_indices() {
            let kind = if c == '-' {
                Move::DropHyphen
            } else {
                Move::DropCharacter
            };
            step(kind, 0.0, &[&label[..at], &label[at + 1..]]);
        }
        for at in 0..=label.len() {
            for &(c, rate) in self
                .insertions
                .get(&place(label, at, at))
                .into_iter()
                .flatten()
            {
                step(
                    Move::AddCharacter,
                    rate,
                    &[&label[..at], c.encode_utf8(&mut [0; 4]), &label[at..]],
                );
            }
        }
        let words = Spelling::of(name)
            .words()
            .map(|piece| piece.range())
            .collect_vec();
        for word in &words {
            let before = &label[..word.start];
            let after = &label[word.end..];
            if !before.is_empty() && !before.ends_with('-') {
                step(Move::AddHyphen, 0.0, &[before, "-", &label[word.start..]]);
            }
            if words.len() > 2 {
                step(
                    Move::DropWord,
                    0.0,
                    &[[before, after.trim_start_matches('-')]
                        .concat()
                        .trim_end_matches('-')],
                );
            }
            for &(other, rate) in self
                .companions
                .get(&label[word.clone()])
                .into_iter()
                .flatten()
            {
                step(Move::OtherWord, rate, &[before, other, after]);
            }
        }
        if let Some((first, second)) = label.split_once('-') {
            step(Move::SwapWords, 0.0, &[second, "-", first]);
        }
    }
}
