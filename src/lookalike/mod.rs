//! Which names imitate a brand, how strongly, and why.

mod align;
mod brand;
mod compare;
mod finding;
mod host;
mod index;
mod keyboard;
mod lure;
mod marks;
mod ordinary;
mod reason;
mod scanner;
mod score;
mod signals;
mod swaps;
pub mod variant;

pub use align::Aligner;
pub use brand::Brand;
pub use compare::{MAX_COMPARED, disguise_bits};
pub use finding::{Finding, Kind, Kinds, Level, Score, Sensitivity};
pub use index::Scratch;
pub use lure::{ABUSED_SUFFIXES, lures_in};
pub use marks::Marks;
pub use ordinary::Ordinary;
pub use reason::name_character;
pub use scanner::{MAX_BRANDS, Scanner};
pub use score::SCORER_VERSION;
pub use swaps::{Swap, closest_swaps};
