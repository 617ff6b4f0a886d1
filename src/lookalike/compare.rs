//! How alike two pieces of text look, whether or not they are domain names.

use super::align::{Aligner, Reach};
use super::ordinary::Ordinary;

/// Longer text is refused, since aligning takes the product of the two lengths.
pub const MAX_COMPARED: usize = 1000;

/// The bits in favour of "`b` is `a` in disguise" over "`b` is some other name".
pub fn disguise_bits(aligner: &Aligner, a: &str, b: &str) -> f32 {
    let [a, b] = [a, b].map(|text| text.to_lowercase().chars().collect::<Vec<_>>());
    let as_read = |text: &[char]| {
        Ordinary::shipped().bits(
            &text
                .iter()
                .map(|&c| aligner.likeness().fold(c))
                .collect::<Vec<_>>(),
        )
    };
    // No disguise is better evidence than the name itself.
    (as_read(&b) - aligner.align(&a, &b, Reach::Whole).bits).min(as_read(&a))
}

/// Replacing every one of `length` characters with an unrelated one comes to 0.
pub(super) fn likeness_of(bits: f32, length: usize) -> f32 {
    (1.0 - bits / (10.0 * length.max(1) as f32)).max(0.0)
}
