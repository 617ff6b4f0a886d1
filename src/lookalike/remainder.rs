//! A model of the characters that are left when the brand is cut out of a name, suffix included.
//!
//! `examples/fit_scorer` makes `assets/remainder.bin`: a weight for each hash of three or four characters.

use std::ops::Range;

pub const GRAM_SLOTS: usize = 1 << 16;
/// A weight is kept in 128ths of a unit of log odds.
pub const STEPS_A_WEIGHT: f32 = 128.0;

/// Calls `found` with the slot of each three and four characters. All digits count as one.
pub fn for_each_gram(text: &[char], stretch: &Range<usize>, mut found: impl FnMut(usize)) {
    const SPREAD: u32 = 0x9e37_79b1;
    let slot = |gram: u32| (gram.wrapping_mul(SPREAD) >> 16) as usize;
    let mut last_four = u32::from(b'^');
    let mut add = |c: char| {
        let byte = if c.is_ascii_digit() { b'0' } else { c as u8 };
        last_four = last_four << 8 | u32::from(byte);
        found(slot(last_four));
        found(slot(last_four & 0x00ff_ffff));
    };
    for &c in &text[..stretch.start] {
        add(c);
    }
    add('@');
    for &c in &text[stretch.end..] {
        add(c);
    }
    add('$');
}

#[derive(Clone, Copy)]
pub struct Remainder<'a>(pub &'a [u8; GRAM_SLOTS]);

impl Remainder<'_> {
    pub fn shipped() -> Remainder<'static> {
        Remainder(include_bytes!("../../assets/remainder.bin"))
    }

    /// How much likelier the rest is in an imitation than beside a chance match, in sixteenths of log odds.
    pub fn lure(self, text: &[char], stretch: &Range<usize>) -> i16 {
        let mut sum = 0;
        for_each_gram(text, stretch, |slot| {
            sum += i32::from(self.0[slot].cast_signed());
        });
        (sum / 8) as i16
    }
}
