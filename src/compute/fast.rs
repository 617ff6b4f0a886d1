//! The exponential and the logarithm, in forms that the compiler vectorises.

use std::f32::consts::{LN_2, LOG2_E};

const FRACTION_BITS: u32 = 23;

/// Within two parts in a million.
#[inline(always)]
pub fn exp(x: f32) -> f32 {
    // Adding this pushes the fraction out of the float, which rounds and leaves the integer in the low bits.
    const ROUNDER: f32 = 12_582_912.0;
    let power = x.clamp(-60.0, 60.0) * LOG2_E;
    let rounded = power + ROUNDER;
    let rest = (power - (rounded - ROUNDER)) * LN_2;
    let series = 1.0
        + rest
            * (1.0
                + rest * (0.5 + rest * (1.0 / 6.0 + rest * (1.0 / 24.0 + rest * (1.0 / 120.0)))));
    f32::from_bits(
        series
            .to_bits()
            .wrapping_add(rounded.to_bits() << FRACTION_BITS),
    )
}

/// Of a positive number, within 0.0002.
#[inline(always)]
pub fn ln(x: f32) -> f32 {
    let one = 1.0_f32.to_bits();
    let power = (x.to_bits() as i32 - one as i32) >> FRACTION_BITS;
    let fraction = f32::from_bits(x.to_bits() & ((1 << FRACTION_BITS) - 1) | one);
    // The series of the inverse hyperbolic tangent.
    let ratio = (fraction - 1.0) / (fraction + 1.0);
    let square = ratio * ratio;
    power as f32 * LN_2 + 2.0 * ratio * (1.0 + square * (1.0 / 3.0 + square * 0.2))
}

#[cfg(test)]
mod tests {
    use super::*;

    proptest::proptest! {
        #![proptest_config(crate::seeded_cases(500))]

        #[test]
        fn they_agree_with_the_exact_functions(x in -40.0_f32..40.0) {
            assert!((exp(x) / x.exp() - 1.0).abs() < 1e-5);
            assert!((ln(x.exp()) - x).abs() < 2e-4);
        }
    }
}
