//! Draws what the models learn from: made-up names in many fonts, and their variants.

use std::ops::Range;

use fastrand::Rng;
use itertools::Itertools;
use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

use super::canvas::{Placement, Strip, WIDTH};
use crate::glyph::{FontId, Fonts, Line, SEQUENCES, StandIn};
use crate::lookalike::Ordinary;
use crate::lookalike::variant::Alphabet;
use crate::name::Name;

/// Each is a style of change. Three more styles take the likest stand-ins that are no accented letter.
const ACCENTS: [&str; 13] = [
    "\u{301}",
    "\u{300}",
    "\u{307}",
    "\u{323}",
    "\u{308}",
    "\u{302}",
    "\u{304}",
    "\u{30c}",
    "\u{303}",
    "\u{327}\u{328}\u{326}",
    "\u{331}",
    "\u{306}",
    "\u{309}\u{30a}",
];
pub const STYLES: usize = ACCENTS.len() + 3;

/// The slim generator's noise: for some letters, where they lie in pixels and a style of change.
pub type Noise = Vec<(Range<f32>, usize)>;

/// A plain name, a variant of it drawn in the same place, and the noise that stands for the difference.
pub struct Pair {
    pub plain: Strip,
    pub variant: Strip,
    pub noise: Noise,
}

pub struct Studio {
    pub fonts: Fonts,
    latin_fonts: Vec<FontId>,
    /// For each font and letter, the stand-in in each style.
    styled: FxHashMap<(FontId, char), [Option<char>; STYLES]>,
    pub alphabet: Alphabet,
}

impl Studio {
    pub fn new(fonts: Fonts) -> Self {
        let alphabet = Alphabet::new(fonts.likeness().clone());
        let latin_fonts = fonts
            .iter()
            .filter(|(_, face)| ('a'..='z').all(|c| face.has(c)))
            .map(|(font, _)| font)
            .collect_vec();
        let styles = |(&font, letter): (&FontId, char)| {
            let stand_ins = alphabet.stand_ins(letter);
            // A perfect copy leaves nothing to draw, and a poor one is no longer the letter.
            let visible = stand_ins.iter().filter_map(|other| {
                Some((
                    other.character,
                    fonts.likeness().in_font(letter, other.character, font)?,
                ))
            });
            let visible = visible
                .filter(|&(c, likeness)| {
                    (0.7..0.97).contains(&likeness) && fonts.likeness().fold(c) == letter
                })
                .map(|(c, _)| c)
                .collect_vec();
            let decomposed = |c: char| [c].into_iter().nfd().collect_vec();
            let accented = |marks: &str| {
                visible
                    .iter()
                    .copied()
                    .find(|&c| matches!(decomposed(c)[..], [base, mark] if base == letter && marks.contains(mark)))
            };
            // The same three in every font, or a style would have no one shape to learn.
            let is_widespread = |other: &&StandIn| {
                other.by_font.len() >= 6 && (0.75..0.97).contains(&other.likeness)
            };
            let others = stand_ins
                .iter()
                .filter(is_widespread)
                .map(|other| other.character);
            let mut others = others
                .filter(|&c| decomposed(c).len() == 1 && fonts.likeness().fold(c) == letter)
                .map(|c| visible.contains(&c).then_some(c));
            (
                (font, letter),
                std::array::from_fn(|style| {
                    ACCENTS
                        .get(style)
                        .map_or_else(|| others.next().flatten(), |marks| accented(marks))
                }),
            )
        };
        let styled = latin_fonts
            .iter()
            .cartesian_product('a'..='z')
            .map(styles)
            .collect();
        Self {
            fonts,
            latin_fonts,
            styled,
            alphabet,
        }
    }

    pub fn any_font(&self, rng: &mut Rng) -> FontId {
        self.latin_fonts[rng.usize(..self.latin_fonts.len())]
    }

    /// One of `brands` half of the time, if there are any, so that the rest is not forgotten.
    pub fn any_label(&self, brands: &[String], lengths: Range<usize>, rng: &mut Rng) -> String {
        match rng.choice(brands) {
            Some(brand) if rng.bool() => brand.clone(),
            _ => Ordinary::shipped().invent(rng.usize(lengths), rng),
        }
    }

    /// Picks letters to change, each with chance `strength` and at least one, and a style for each.
    pub fn changes(
        &self,
        text: &str,
        font: FontId,
        strength: f32,
        rng: &mut Rng,
    ) -> Vec<(usize, usize, Option<char>)> {
        let change =
            |at: usize, letter: char, rng: &mut Rng| match self.styled.get(&(font, letter)) {
                Some(styles) => rng
                    .choice(
                        (0..STYLES)
                            .filter(|&style| styles[style].is_some())
                            .collect_vec(),
                    )
                    .map(|style| (at, style, styles[style])),
                // It has never seen this letter, but it knows where an accent goes.
                None => (!letter.is_ascii() && letter.is_alphabetic())
                    .then(|| (at, rng.usize(..5), None)),
            };
        let mut all = text
            .chars()
            .enumerate()
            .filter_map(|(at, letter)| change(at, letter, rng))
            .collect_vec();
        if all.is_empty() {
            all.extend(
                text.chars()
                    .positions(char::is_alphanumeric)
                    .map(|at| (at, rng.usize(..5), None)),
            );
        }
        rng.shuffle(&mut all);
        let count = all.iter().filter(|_| rng.f32() < strength).count();
        all.truncate(count.max(1));
        all
    }

    pub fn noise(line: &Line, at: Placement, changes: &[(usize, usize, Option<char>)]) -> Noise {
        let spans = line.spans();
        changes
            .iter()
            .map(|&(letter, style, _)| (at.across(&spans[letter]), style))
            .collect()
    }

    /// `width` pixels of a pair: the whole name if that is the full 400, or else a few letters.
    pub fn pair(&self, brands: &[String], width: usize, rng: &mut Rng) -> Pair {
        let whole = width == WIDTH;
        let text = self.any_label(brands, if whole { 4..15 } else { 4..9 }, rng)
            + if whole || rng.u8(..4) == 0 {
                ".com"
            } else {
                ""
            };
        let font = self.any_font(rng);
        let line = self.fonts.shape_apart(&text, font);
        let mut at = Placement::of(&line).shifted(3.0, rng);
        // Long names are drawn smaller.
        at.em *= if rng.u8(..8) == 0 {
            0.6 + 0.4 * rng.f32()
        } else {
            1.0
        };
        let spare = width as f32 - line.width * at.em - 12.0;
        at.left += rng.f32() * if whole { spare.clamp(0.0, 40.0) } else { spare };
        let mut changes = self.changes(&text, font, if whole { 0.15 } else { 0.45 }, rng);
        changes.retain(|change| change.2.is_some());
        let swaps = changes
            .iter()
            .filter_map(|&(letter, _, stand_in)| Some((letter, stand_in?)))
            .collect_vec();
        Pair {
            plain: Strip::of(&line, at, width),
            variant: Strip::of(&line.swapped(&swaps), at, width),
            noise: Self::noise(&line, at, &changes),
        }
    }

    /// The first `letters` characters of the real text that comes closest to a picture made from `text`.
    pub fn nearest_text(
        &self,
        text: &str,
        letters: usize,
        font: FontId,
        picture: &Strip,
    ) -> String {
        let line = self.fonts.shape_apart(text, font);
        let at = Placement::of(&line);
        let draw = |line: &Line| Strip::of(line, at, picture.width()).0;
        let plain = draw(&line);
        let nearest = |(index, letter): (usize, char)| {
            let (alone, span) = (line.only(index), at.across(&line.spans()[index]));
            let own = draw(&alone);
            let columns = (span.start - 2.0) as u32..((span.end + 2.0) as u32).min(plain.width());
            // What the picture has here, less the neighbours.
            let wanted = |x, y| {
                i32::from(picture.0[(x, y)].0[0]) - i32::from(plain[(x, y)].0[0])
                    + i32::from(own[(x, y)].0[0])
            };
            let error = |ink: &image::GrayImage| {
                columns
                    .clone()
                    .cartesian_product(0..ink.height())
                    .map(|(x, y)| (wanted(x, y) - i32::from(ink[(x, y)].0[0])).pow(2))
                    .sum::<i32>()
            };
            let unchanged = error(&own);
            let stand_ins = self.alphabet.stand_ins(letter);
            let others = stand_ins
                .iter()
                .map(|other| other.character)
                .filter(|&c| Name::is_plain_letter(c))
                .take(if unchanged > 255 * 255 { 48 } else { 0 });
            others
                .map(|c| (error(&draw(&alone.swapped(&[(index, c)]))), c))
                .fold((unchanged, letter), |best, other| {
                    if other.0 < best.0 { other } else { best }
                })
                .1
        };
        text.chars()
            .enumerate()
            .take(letters)
            .map(nearest)
            .collect()
    }

    /// The label with about `count` letters replaced by lookalikes from the variant generator.
    pub fn homograph(&self, label: &str, count: usize, rng: &mut Rng) -> String {
        let mut pieces = label.chars().map(String::from).collect_vec();
        for _ in 0..count {
            let Some((at, letter)) = rng.choice(label.chars().enumerate().collect_vec()) else {
                break;
            };
            let stand_ins = self.alphabet.stand_ins(letter);
            let run_together = SEQUENCES
                .iter()
                .filter(|(_, one, _)| *one == letter)
                .map(|(two, _, _)| String::from_iter(two))
                .collect_vec();
            // Squaring favours the likest.
            let likely = stand_ins
                .get((rng.f32().powi(2) * stand_ins.len() as f32) as usize)
                .map(|other| other.character.to_string());
            let familiar = rng
                .choice(
                    stand_ins
                        .iter()
                        .filter(|other| other.character.is_ascii())
                        .collect_vec(),
                )
                .map(|other| other.character.to_string());
            let chosen = match rng.u8(..10) {
                0 | 1 => rng.choice(run_together),
                2 => familiar,
                _ => None,
            };
            pieces[at] = chosen.or(likely).unwrap_or_else(|| letter.to_string());
        }
        pieces.concat()
    }

    /// The label with `count` random slips: a letter changed, added, lost or swapped with the next.
    pub fn mistyped(label: &str, count: usize, rng: &mut Rng) -> String {
        let mut letters = label.chars().collect_vec();
        for _ in 0..count {
            let at = rng.usize(..letters.len().max(1));
            match rng.u8(..6) {
                _ if letters.len() < 3 => letters.push(rng.lowercase()),
                0 => letters.insert(
                    at,
                    if rng.u8(..4) == 0 {
                        '-'
                    } else {
                        rng.lowercase()
                    },
                ),
                1 => drop(letters.remove(at)),
                2 => letters.swap(at, at.saturating_sub(1)),
                _ => letters[at] = rng.lowercase(),
            }
        }
        String::from_iter(letters)
    }
}
