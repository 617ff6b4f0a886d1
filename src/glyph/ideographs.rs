//! Measures which Chinese, Japanese and Korean characters look like some given ones.
//!
//! A font has too many of them to compare each with each, so only those of the brands are measured.

use ab_glyph::Font;
use itertools::Itertools;
use rayon::prelude::*;
use unicode_script::{Script, UnicodeScript};

use super::fonts::{Face, FontId};
use super::measure::{Pair, compare};

/// Dense characters all overlap a good deal, so the bar is higher than for letters.
const LEAST_ALIKE_PERCENT: u16 = 62;
const MOST_LOOKALIKES: usize = 6;
const CHARACTERS_A_THREAD: usize = 4096;

/// Each of these is a syllable or a word, and says as much as about three letters.
pub fn is_ideographic(c: char) -> bool {
    !c.is_ascii()
        && matches!(
            c.script(),
            Script::Han | Script::Hiragana | Script::Katakana | Script::Hangul
        )
}

/// Kana, the common block of Chinese characters and Hangul syllables: what input methods offer.
fn is_in_everyday_use(c: char) -> bool {
    matches!(c, 'ぁ'..='ゖ' | 'ァ'..='ヺ' | '\u{4e00}'..='\u{9fff}' | '가'..='힣')
}

/// The closest lookalikes of each target, and the target paired with itself to say that it was measured.
pub(super) fn measure(face: &Face, font: FontId, targets: &[char]) -> Vec<Pair> {
    let mut others = face.outlines.codepoint_ids().map(|(_, c)| c).collect_vec();
    others.retain(|&c| is_in_everyday_use(c));
    let mut alike: Vec<Pair> = others
        .par_chunks(CHARACTERS_A_THREAD)
        .flat_map_iter(|others| compare(&face.outlines, font.0, targets, others))
        .filter(|pair| pair.percent >= LEAST_ALIKE_PERCENT)
        .collect();
    alike.sort_by_key(|pair| (pair.target, std::cmp::Reverse(pair.percent), pair.other));

    let mut pairs = Vec::new();
    for of_target in alike.chunk_by(|a, b| a.target == b.target) {
        pairs.extend(of_target.iter().take(MOST_LOOKALIKES));
    }
    pairs.extend(targets.iter().map(|&target| Pair {
        other: target.into(),
        target: target.into(),
        font: font.0,
        percent: 100,
    }));
    pairs
}
