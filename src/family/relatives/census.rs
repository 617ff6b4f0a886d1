//! Counts the pieces of a list's names, and compares the counts with those of ordinary feeds.
//!
//! `examples/fit_relatives` makes `assets/feed-census.bin`. It holds counts by hash, not names.

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use strum::EnumCount;

use crate::family::spelling::Spelling;
use crate::lookalike::WordHash;
use crate::name::Name;
use crate::name::series::ANY_DIGIT;

const FEED_SLOTS: usize = 1 << 21;
/// The feeds' counts are scaled to this many names.
const FEED_NAMES: f32 = 1e6;
/// A piece that the feeds have less often is left out, so that it blurs no other in its slot.
const LEAST_FEED_COUNT: u32 = 3;
/// Logarithms are kept in eighths of a bit.
const STEPS_A_BIT: f32 = 8.0;
/// Added to the count and to the count that the feeds lead one to expect.
const SMOOTHING: f32 = 0.5;
/// Shorter labels are a letter away from each other by chance.
const SHORTEST_WITH_NEIGHBOURS: usize = 6;

#[derive(Clone, Copy, PartialEq, EnumCount)]
pub enum Kind {
    Triple,
    Quadruple,
    Quintuple,
    Sextuple,
    Word,
    WordUnderSuffix,
    /// The label less one character, or whole. Two labels that share one are an edit or two apart.
    Neighbour,
    Suffix,
    /// The class of each character, with the suffix.
    Shape,
    /// The class of each run, with the suffix.
    Layout,
    /// How random the letters are and how many, with the suffix.
    Texture,
    /// The first three characters and the length, with the suffix.
    Start,
    /// The label with a mark for each number.
    Template,
    /// The label without hyphens.
    Label,
}

const GRAMS: [Kind; 4] = [
    Kind::Triple,
    Kind::Quadruple,
    Kind::Quintuple,
    Kind::Sextuple,
];

pub fn for_each_piece(spelling: &Spelling, mut found: impl FnMut(Kind, WordHash)) {
    spelling.for_each_gram(3..7, |length, gram| found(GRAMS[length - 3], gram));
    let mut add = |kind: Kind, hash: WordHash| found(kind, hash.and(char::from(kind as u8)));
    let under_suffix = |hash: WordHash| spelling.suffix.chars().fold(hash.and('.'), WordHash::and);
    let number = |number: usize| char::from(number as u8);
    let label = &spelling.label;
    for word in spelling.words() {
        let word = spelling.hash(word.range());
        add(Kind::Word, word);
        add(Kind::WordUnderSuffix, under_suffix(word));
    }
    if label.len() >= SHORTEST_WITH_NEIGHBOURS {
        let mut before = WordHash::EMPTY;
        for (at, &c) in label.iter().enumerate() {
            add(
                Kind::Neighbour,
                label[at + 1..].iter().copied().fold(before, WordHash::and),
            );
            before = before.and(c);
        }
        add(Kind::Neighbour, before);
    }
    add(Kind::Suffix, under_suffix(WordHash::EMPTY));
    add(Kind::Shape, under_suffix(WordHash::of(spelling.shape())));
    add(Kind::Layout, under_suffix(WordHash::of(spelling.layout())));
    let texture = [spelling.bits_a_letter() as usize, spelling.letters() / 2];
    add(
        Kind::Texture,
        under_suffix(WordHash::of(texture.map(number))),
    );
    let start = spelling
        .hash(0..label.len().min(3))
        .and(number(label.len()));
    add(Kind::Start, under_suffix(start));
    let masked = label
        .iter()
        .map(|&c| if c.is_ascii_digit() { ANY_DIGIT } else { c });
    let numbers_masked =
        itertools::Itertools::dedup_by(masked, |&a, &b| a == ANY_DIGIT && b == ANY_DIGIT);
    add(Kind::Template, WordHash::of(numbers_masked));
    add(
        Kind::Label,
        WordHash::of(label.iter().copied().filter(|&c| c != '-')),
    );
}

/// `8 × log2(1 + count)`.
pub fn in_steps(count: f32) -> i16 {
    (STEPS_A_BIT * (1.0 + count).log2()).round() as i16
}

/// Every piece of every name, sorted, so that equal ones lie together.
fn sorted_pieces(names: &[Name]) -> Vec<WordHash> {
    let of_names = |names: &[Name]| {
        let mut pieces = Vec::new();
        for name in names {
            for_each_piece(&Spelling::of(name), |_, piece| pieces.push(piece));
        }
        pieces
    };
    let mut pieces: Vec<_> = names.par_chunks(4096).flat_map_iter(of_names).collect();
    pieces.par_sort_unstable();
    pieces
}

/// How common each piece is among new domains, [`in_steps`].
#[derive(Clone, Copy)]
pub struct FeedCensus<'a>(pub &'a [u8]);

impl FeedCensus<'_> {
    pub fn shipped() -> FeedCensus<'static> {
        FeedCensus(include_bytes!("../../../assets/feed-census.bin"))
    }

    pub fn take(feeds: &[Name]) -> Vec<u8> {
        let mut counts = vec![0; FEED_SLOTS];
        for same in sorted_pieces(feeds).chunk_by(PartialEq::eq) {
            if same.len() as u32 >= LEAST_FEED_COUNT {
                counts[same[0].slot(FEED_SLOTS)] += same.len();
            }
        }
        let scaled = |count: usize| in_steps(count as f32 * FEED_NAMES / feeds.len() as f32) as u8;
        counts.into_iter().map(scaled).collect()
    }

    fn commonness(self, piece: WordHash) -> u8 {
        self.0[piece.slot(FEED_SLOTS)]
    }
}

/// What a list says of one piece, in eighths of a bit.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    /// How often the list has it, [`in_steps`].
    pub count: i16,
    /// How much more often that is than in as many names of a feed.
    pub lift: i16,
}

pub struct Census<'a> {
    tallies: FxHashMap<[u8; 4], Tally>,
    feeds: FeedCensus<'a>,
    /// The lift of a piece that the list lacks, by its commonness in the feeds.
    lift_of_absent: [i16; 256],
    pub names: usize,
}

impl<'a> Census<'a> {
    pub fn of(names: &[Name], feeds: FeedCensus<'a>) -> Self {
        let expected: [f32; 256] = std::array::from_fn(|commonness| {
            ((commonness as f32 / STEPS_A_BIT).exp2() - 1.0) * names.len() as f32 / FEED_NAMES
        });
        let lift = |count: f32, expected: f32| {
            (STEPS_A_BIT * ((count + SMOOTHING) / (expected + SMOOTHING)).log2()).round() as i16
        };
        let tally = |same: &[WordHash]| {
            let count = same.len() as f32;
            let expected = expected[usize::from(feeds.commonness(same[0]))];
            (
                same[0].print(),
                Tally {
                    count: in_steps(count),
                    lift: lift(count, expected),
                },
            )
        };
        let tallies: Vec<_> = sorted_pieces(names)
            .par_chunk_by(PartialEq::eq)
            .map(tally)
            .collect();
        Self {
            tallies: tallies.into_iter().collect(),
            feeds,
            lift_of_absent: expected.map(|expected| lift(0.0, expected)),
            names: names.len(),
        }
    }

    pub fn tally(&self, piece: WordHash) -> Tally {
        match self.tallies.get(&piece.print()) {
            Some(&tally) => tally,
            None => Tally {
                count: 0,
                lift: self.lift_of_absent[usize::from(self.feeds.commonness(piece))],
            },
        }
    }
}
