//! Aligns a brand's term to the best stretch of a name. Costs are in bits: how unlikely an imitator is to make the change.

use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::keyboard::neighbours;
use super::ordinary::is_separator;
use crate::glyph::{Likeness, SEQUENCES};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Change {
    /// One or two characters that look like those that they replace.
    Lookalike,
    Replaced,
    Inserted,
    Omitted,
    Swapped,
}

/// Characters `term` of the brand's term became characters `text` of the name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Edit {
    pub change: Change,
    pub term: Range<usize>,
    pub text: Range<usize>,
}

impl Edit {
    /// Whether it puts in something that is no letter, such as a hyphen or an accent.
    pub fn is_unseen(&self, text: &[char]) -> bool {
        self.change == Change::Inserted && !text[self.text.start].is_alphanumeric()
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Alignment {
    pub stretch: Range<usize>,
    pub edits: Vec<Edit>,
    pub bits: f32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// The stretch may be any part of the text, and prefers to start and end with a word.
    Within,
    Whole,
}

/// From here on, a pair is a lookalike and not just a different letter.
const LOOKS_ALIKE: f32 = 0.55;
/// ASCII letters are familiar, so a reader tells them apart sooner.
const ASCII_LOOKS_ALIKE: f32 = 0.76;
/// What a character of ordinary text costs, and so what a stretch gains by explaining one more.
const ORDINARY_BITS: f32 = 3.5;
const EDGE_BITS: f32 = 3.5;
const REPLACED_BITS: f32 = 10.0;
const SWAPPED_BITS: f32 = 6.5;

/// The end of Latin Extended-A, which has the accents of nearly all international names in a feed.
const END_OF_LATIN: char = '\u{180}';
/// None of these passes for a Latin letter.
pub const COMMON_CHINESE: std::ops::RangeInclusive<char> = '\u{4e00}'..='\u{9fff}';
const LATIN: usize = END_OF_LATIN as usize;

/// Digits that are read as letters, whatever their shape.
pub const LEET: [(char, char); 9] = [
    ('o', '0'),
    ('l', '1'),
    ('i', '1'),
    ('e', '3'),
    ('a', '4'),
    ('s', '5'),
    ('t', '7'),
    ('b', '8'),
    ('g', '9'),
];

pub fn looks_alike(was: char, is: char, likeness: f32) -> bool {
    likeness
        >= if was.is_ascii() && is.is_ascii() {
            ASCII_LOOKS_ALIKE
        } else {
            LOOKS_ALIKE
        }
}

/// The cost of a character outside ASCII that has this likeness to the one that it replaces.
fn by_looks(likeness: f32) -> (f32, Change) {
    if likeness >= LOOKS_ALIKE {
        (0.5 + 8.0 * (1.0 - likeness), Change::Lookalike)
    } else {
        (REPLACED_BITS, Change::Replaced)
    }
}

pub fn is_vowel(c: char) -> bool {
    matches!(c, 'a' | 'e' | 'i' | 'o' | 'u')
}

pub struct Aligner {
    likeness: Arc<Likeness>,
    /// For each ASCII character, the cost of writing a Latin one for it.
    latin: Vec<[(f32, Change); LATIN]>,
    near_keys: [u128; 128],
}

/// The ways into a cell of the table: how many characters of the term and of the text each covers.
const STEPS: [(usize, usize, Change); 6] = [
    (1, 1, Change::Replaced),
    (1, 0, Change::Omitted),
    (0, 1, Change::Inserted),
    (2, 2, Change::Swapped),
    (1, 2, Change::Lookalike),
    (2, 1, Change::Lookalike),
];
const START: u8 = STEPS.len() as u8;

/// The letter that the two characters before `end` run together into, and the cost of that.
fn run_together(text: &[char], end: usize) -> Option<(char, f32)> {
    let pair = text[..end].last_chunk::<2>()?;
    SEQUENCES
        .iter()
        .find(|(two, _, _)| two == pair)
        .map(|&(_, letter, looks)| (letter, 3.0 + 10.0 * (1.0 - looks)))
}

impl Aligner {
    pub fn new(likeness: Arc<Likeness>) -> Self {
        let mut latin = vec![[(REPLACED_BITS, Change::Replaced); LATIN]; 128];
        let mut near_keys = [0; 128];
        let letters = || ('a'..='z').chain('0'..='9');
        for was in letters() {
            let near = neighbours(was);
            near_keys[was as usize] = near.iter().fold(0, |keys, &key| keys | 1 << key as u32);
            for is in '\u{80}'..END_OF_LATIN {
                latin[was as usize][is as usize] = by_looks(likeness.of(was, is));
            }
            for is in letters() {
                let looks = likeness.of(was, is);
                latin[was as usize][is as usize] = match () {
                    _ if looks >= ASCII_LOOKS_ALIKE => {
                        (4.0 + 10.0 * (1.0 - looks), Change::Lookalike)
                    }
                    _ if LEET.contains(&(was, is)) || LEET.contains(&(is, was)) => {
                        (6.5, Change::Lookalike)
                    }
                    _ if looks >= LOOKS_ALIKE || (is_vowel(was) && is_vowel(is)) => {
                        (7.5, Change::Replaced)
                    }
                    _ if near.contains(&is) => (8.5, Change::Replaced),
                    _ => (REPLACED_BITS, Change::Replaced),
                };
            }
        }
        for (was, is) in itertools::iproduct!(".-_".bytes(), ".-_".bytes()) {
            latin[usize::from(was)][usize::from(is)].0 = 2.0;
        }
        Self {
            likeness,
            latin,
            near_keys,
        }
    }

    pub fn likeness(&self) -> &Likeness {
        &self.likeness
    }

    /// The cost of writing `is` for `was`.
    #[inline]
    pub fn replacing(&self, was: char, is: char) -> (f32, Change) {
        if was.is_ascii() && is < END_OF_LATIN {
            return self.latin[was as usize][is as usize];
        }
        if was.is_ascii() && COMMON_CHINESE.contains(&is) {
            return (REPLACED_BITS, Change::Replaced);
        }
        by_looks(self.likeness.of(was, is))
    }

    fn inserting(&self, text: &[char], at: usize) -> f32 {
        let (c, before) = (text[at], at.checked_sub(1).map(|before| text[before]));
        let slip = |beside: Option<char>| {
            beside.is_some_and(|key| {
                key.is_ascii() && c.is_ascii() && self.near_keys[key as usize] >> c as u32 & 1 == 1
            })
        };
        match () {
            _ if !c.is_ascii()
                && (crate::name::is_invisible(c)
                    || unicode_normalization::char::is_combining_mark(c)) =>
            {
                0.5
            }
            _ if is_separator(c) => 4.5,
            _ if before == Some(c) => 6.0,
            _ if slip(before) || slip(text.get(at + 1).copied()) => 8.5,
            _ => 9.5,
        }
    }

    fn omitting(term: &[char], at: usize) -> f32 {
        match at {
            _ if is_separator(term[at]) => 1.5,
            0 => 9.0,
            _ if term[at - 1] == term[at] => 5.0,
            _ => 6.5,
        }
    }

    pub fn align(&self, term: &[char], text: &[char], reach: Reach) -> Alignment {
        let width = text.len() + 1;
        let (gain, open) = if reach == Reach::Within {
            (ORDINARY_BITS, EDGE_BITS)
        } else {
            (0.0, f32::INFINITY)
        };
        let edge = |beside: Option<&char>| {
            if beside.is_none_or(|&c| reach == Reach::Within && is_separator(c)) {
                0.0
            } else {
                open
            }
        };
        let columns: Vec<_> = (1..width)
            .map(|j| {
                (
                    text[j - 1],
                    self.inserting(text, j - 1) - gain,
                    run_together(text, j),
                )
            })
            .collect();
        let mut bits = vec![0.0; (term.len() + 1) * width];
        let mut steps = vec![START; bits.len()];
        for j in 1..width {
            let inserted = bits[j - 1] + columns[j - 1].1;
            (bits[j], steps[j]) = if inserted < edge(text.get(j - 1)) {
                (inserted, 2)
            } else {
                (edge(text.get(j - 1)), START)
            };
        }
        for i in 1..=term.len() {
            let (was, omitting, term_pair) = (
                term[i - 1],
                Self::omitting(term, i - 1),
                run_together(term, i),
            );
            let (above, row) = bits.split_at_mut(i * width);
            let (previous, steps) = (
                &above[(i - 1) * width..],
                &mut steps[i * width..(i + 1) * width],
            );
            let mut left = previous[0] + omitting;
            (row[0], steps[0]) = (left, 1);
            for (j, &(is, inserting, text_pair)) in (1..width).zip(&columns) {
                let mut best = (
                    previous[j - 1] - gain
                        + if was == is {
                            0.0
                        } else {
                            self.replacing(was, is).0
                        },
                    0,
                );
                let mut consider = |bits: f32, step| {
                    best = std::hint::select_unpredictable(bits < best.0, (bits, step), best)
                };
                consider(previous[j] + omitting, 1);
                if i > 1 && j > 1 && (was == text[j - 2]) & (is == term[i - 2]) {
                    consider(
                        above[(i - 2) * width + j - 2] + SWAPPED_BITS - 2.0 * gain,
                        3,
                    );
                }
                if let Some((_, cost)) = text_pair.filter(|&(letter, _)| letter == was) {
                    consider(previous[j - 2] + cost - 2.0 * gain, 4);
                }
                if let Some((_, cost)) = term_pair.filter(|&(letter, _)| letter == is) {
                    consider(above[(i - 2) * width + j - 1] + cost - gain, 5);
                }
                consider(left + inserting, 2);
                (left, row[j], steps[j]) = (best.0, best.0, best.1);
            }
        }
        let last = &bits[term.len() * width..];
        let end = (0..width)
            .map(|end| (end, last[end] + edge(text.get(end))))
            .min_by(|a, b| a.1.total_cmp(&b.1))
            .map_or(0, |(end, _)| end);
        let (start, edits) = self.trace_back(term, text, &steps, end);
        Alignment {
            stretch: start..end,
            edits,
            bits: last[end] - bits[start] + gain * (end - start) as f32,
        }
    }

    /// Follows the table's steps back from the stretch's end, to its start.
    fn trace_back(
        &self,
        term: &[char],
        text: &[char],
        steps: &[u8],
        end: usize,
    ) -> (usize, Vec<Edit>) {
        let width = text.len() + 1;
        let mut in_term = term.len();
        let mut in_text = end;
        let mut edits = Vec::new();
        while let Some(&(of_term, of_text, mut change)) =
            STEPS.get(usize::from(steps[in_term * width + in_text]))
        {
            let was = in_term - of_term..in_term;
            let is = in_text - of_text..in_text;
            in_term = was.start;
            in_text = is.start;
            if term[was.clone()] != text[is.clone()] {
                if change == Change::Replaced {
                    change = self.replacing(term[in_term], text[in_text]).1;
                }
                edits.push(Edit {
                    change,
                    term: was,
                    text: is,
                });
            }
        }
        edits.reverse();
        (in_text, edits)
    }
}
