//! A name as its owner chose it: a label, read as words, under a suffix.

use std::ops::Range;

use crate::lookalike::{Lexicon, Piece, WordHash};
use crate::name::{Name, to_unicode};

/// A shorter word is as likely to be chance.
const SHORTEST_WORD: usize = 3;

pub struct Spelling<'a> {
    /// In Unicode.
    pub label: Vec<char>,
    /// A public suffix, or the provider that the label is a tenant of.
    pub suffix: &'a str,
    /// How many labels stand before it.
    pub depth: usize,
    pieces: Vec<Piece>,
}

/// The label of a name's site, and all that follows it.
pub fn label_and_suffix(name: &Name) -> (&str, &str) {
    let ascii = name.ascii();
    let has_two_labels = ascii.find('.') == ascii.rfind('.');
    let site = if has_two_labels { ascii } else { name.site() };
    site.split_once('.').unwrap_or((site, ""))
}

/// `a` for a letter and `9` for a digit.
fn class(c: char) -> char {
    match c {
        '0'..='9' => '9',
        'a'..='z' => 'a',
        '-' | '_' => '-',
        _ => 'é',
    }
}

impl<'a> Spelling<'a> {
    pub fn of(name: &'a Name) -> Self {
        let (label, suffix) = label_and_suffix(name);
        let before = &name.ascii()[..name.ascii().len() - suffix.len() - label.len() - 1];
        let label: Vec<char> = to_unicode(label).chars().collect();
        let wording = Lexicon::shipped().read_words(&label);
        Self {
            pieces: wording.on_from(0..label.len()).copied().collect(),
            depth: before.trim_start_matches("www.").matches('.').count(),
            label,
            suffix,
        }
    }

    pub fn words(&self) -> impl Iterator<Item = &Piece> {
        let pieces = self.pieces.iter();
        pieces.filter(|piece| piece.is_word() && piece.range().len() >= SHORTEST_WORD)
    }

    /// The label's ends, and each place between two words, digits or loose letters.
    pub fn cuts(&self) -> Vec<usize> {
        std::iter::once(0)
            .chain(self.pieces.iter().map(|piece| piece.range().end))
            .collect()
    }

    pub fn hash(&self, range: Range<usize>) -> WordHash {
        WordHash::of(self.label[range].iter().copied())
    }

    /// The class of each character: `aaa-99` for `bet-24`.
    pub fn shape(&self) -> impl Iterator<Item = char> {
        self.label.iter().copied().map(class)
    }

    /// The class of each run: `a-9` for `bet-24`.
    pub fn layout(&self) -> impl Iterator<Item = char> {
        itertools::Itertools::dedup(self.shape())
    }

    pub fn letters(&self) -> usize {
        self.label.iter().filter(|c| c.is_alphabetic()).count()
    }

    /// How surprising its letters are in a feed of new domains: about 2.5 for words, and 5 for noise.
    pub fn bits_a_letter(&self) -> f32 {
        let of_letters = self
            .pieces
            .iter()
            .filter(|piece| self.label[piece.range().start].is_alphabetic());
        let bits: f32 = of_letters.map(Piece::bits).sum();
        bits / self.letters().max(1) as f32
    }

    /// Calls `found` with the length and hash of each run of characters, where `^` and `$` mark the label's ends.
    pub fn for_each_gram(&self, lengths: Range<usize>, mut found: impl FnMut(usize, WordHash)) {
        let anchored = [&['^'], &self.label[..], &['$']].concat();
        for start in 0..anchored.len() {
            let mut hash = WordHash::EMPTY;
            for (length, &c) in (1..lengths.end).zip(&anchored[start..]) {
                hash = hash.and(c);
                if length >= lengths.start {
                    found(length, hash);
                }
            }
        }
    }
}
