//! What an actor's names have in common. Real actors differ more in shape than in words.

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use strum::{EnumCount, EnumIter, IntoEnumIterator};

use crate::family::spelling::Spelling;
use crate::lookalike::WordHash;
use crate::name::Name;

/// A value that the sample has less often is one of the habit's rare ones, which count as one.
const LEAST_COUNT: u32 = 3;
/// Of a layout such as `a-a9`, so many runs are told apart.
const RUNS_TOLD: usize = 5;

#[derive(Clone, Copy, PartialEq, Eq, Hash, EnumIter, EnumCount)]
pub enum Habit {
    Suffix,
    /// How many labels stand before the registered one.
    Depth,
    Length,
    /// The order of letters, digits and hyphens.
    Layout,
    /// Whether it is words or noise.
    Randomness,
    Vowels,
    /// How much its words are those that stand beside brands.
    Lures,
    Characters,
    Triples,
    Quadruples,
}

// All weights were tuned on six mixes of named actors, by B-cubed F.
impl Habit {
    /// What its evidence counts for. Habits overlap, so each counts for less than 1.
    pub fn weight(self) -> f32 {
        match self {
            Self::Suffix => 0.7,
            Self::Layout => 0.45,
            Self::Length | Self::Depth => 0.4,
            Self::Randomness => 0.3,
            Self::Lures => 0.2,
            Self::Characters | Self::Vowels => 0.15,
            Self::Triples | Self::Quadruples => 0.07,
        }
    }

    /// A family is taken to have this many average names besides its own.
    pub fn smoothing(self) -> f32 {
        match self {
            Self::Triples | Self::Quadruples => 100.0,
            _ => 5.0,
        }
    }
}

/// Exact for a short label, and coarser the longer it is.
fn length_band(length: usize) -> usize {
    match length {
        ..12 => length,
        12..24 => 6 + length / 2,
        _ => 12 + length / 4,
    }
}

fn for_each_value(name: &Name, mut found: impl FnMut(Habit, WordHash)) {
    let spelling = Spelling::of(name);
    let number = |number: usize| WordHash::EMPTY.and(char::from(number as u8));
    let vowels = spelling
        .label
        .iter()
        .filter(|&&c| "aeiou".contains(c))
        .count();
    found(Habit::Suffix, WordHash::of(spelling.suffix.chars()));
    found(Habit::Depth, number(spelling.depth.min(3)));
    found(Habit::Length, number(length_band(spelling.label.len())));
    found(
        Habit::Layout,
        WordHash::of(spelling.layout().take(RUNS_TOLD)),
    );
    found(
        Habit::Randomness,
        number((2.0 * spelling.bits_a_letter()) as usize),
    );
    found(
        Habit::Vowels,
        number(8 * vowels / spelling.letters().max(1)),
    );
    for piece in spelling.words().filter(|piece| piece.range().len() > 3) {
        let whole_bits = piece.word.lure.div_euclid(8).clamp(-2, 3);
        found(Habit::Lures, number((whole_bits + 2) as usize));
    }
    for &c in &spelling.label {
        found(Habit::Characters, WordHash::EMPTY.and(c));
    }
    spelling.for_each_gram(3..5, |length, gram| {
        let habit = if length == 3 {
            Habit::Triples
        } else {
            Habit::Quadruples
        };
        found(habit, gram);
    });
}

/// Numbers the values of every habit. The first numbers stand for each habit's rare values.
pub struct Vocabulary {
    numbers: FxHashMap<(Habit, WordHash), u32>,
    /// By number.
    pub habits: Vec<Habit>,
}

impl Vocabulary {
    pub fn of(sample: &[&Name]) -> Self {
        let mut counts = FxHashMap::<_, u32>::default();
        let mut numbers = FxHashMap::default();
        let mut habits = Vec::from_iter(Habit::iter());
        for name in sample {
            for_each_value(name, |habit, value| {
                let count = counts.entry((habit, value)).or_default();
                *count += 1;
                if *count == LEAST_COUNT {
                    numbers.insert((habit, value), habits.len() as u32);
                    habits.push(habit);
                }
            });
        }
        Self { numbers, habits }
    }

    pub fn is_rare(value: u32) -> bool {
        (value as usize) < Habit::COUNT
    }

    /// The number of each of the name's values.
    pub fn row(&self, name: &Name) -> Vec<u32> {
        let mut row = Vec::with_capacity(3 * name.ascii().len());
        for_each_value(name, |habit, value| {
            row.push(
                self.numbers
                    .get(&(habit, value))
                    .copied()
                    .unwrap_or(habit as u32),
            );
        });
        row
    }

    pub fn rows(&self, names: &[&Name]) -> Vec<Vec<u32>> {
        names.par_iter().map(|name| self.row(name)).collect()
    }
}
