//! Which names imitate a brand, how strongly, and why.

mod align;
mod anatomy;
mod brand;
mod company;
mod compare;
mod facts;
mod finding;
mod host;
mod index;
mod keyboard;
mod kinship;
mod known_term;
mod lessons;
mod lexicon;
mod lure;
mod marks;
mod ordinary;
mod reason;
mod remainder;
mod scale;
mod scanner;
mod score;
mod signals;
mod swaps;
mod term;
mod traits;
mod trees;
pub mod variant;
mod weighing;
mod word_hash;

pub use align::Aligner;
pub use anatomy::Anatomy;
pub use brand::{Brand, spellings};
pub use compare::{MAX_COMPARED, disguise_bits};
pub use finding::{Finding, Kind, Kinds, Tie};
pub use index::Scratch;
pub use kinship::{Bond, Kinship};
pub use lessons::{Lessons, Precedent, Verdict};
pub use lexicon::{Lexicon, Piece};
pub use lure::{ABUSED_SUFFIXES, lures_in};
pub use marks::Marks;
pub use ordinary::Ordinary;
pub use reason::name_character;
pub use scale::{Level, Score, Sensitivity};
pub use scanner::{MAX_BRANDS, Scanner};
pub use score::SCORER_VERSION;
pub use swaps::{Swap, closest_swaps};
pub use traits::Traits;
pub use word_hash::WordHash;

/// What `examples/fit_scorer` needs.
pub mod fitting {
    pub use super::facts::Facts;
    pub use super::known_term::KnownTerm;
    pub use super::lexicon::{LONGEST_WORD, Lexicon, STEPS_A_BIT, Word, is_letter};
    pub use super::remainder::{GRAM_SLOTS, Remainder, STEPS_A_WEIGHT, for_each_gram};
    pub use super::score::score_by;
    pub use super::signals::Signals;
    pub use super::term::Role;
    pub use super::trees::Model;
}
