//! Measures from pixels how alike a font draws two characters. `build.rs` includes this file too.

use ab_glyph::{Font, GlyphId, OutlinedGlyph, PxScale, point};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

const EM: f32 = 28.0;
const WIDTH: usize = 40;
const HEIGHT: usize = 42;
const BASELINE: usize = 31;
const CELL: usize = WIDTH * HEIGHT;
/// Pairs less alike than this, in percent, are left out.
const LEAST_ALIKE: f32 = 50.0;

/// `other` drawn in one font, as a stand-in for `target`.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Pair {
    pub other: u32,
    pub target: u32,
    pub font: u16,
    pub percent: u16,
}

/// The letters that brands in alphabetic scripts are spelled with: Latin, Greek, Cyrillic and Armenian.
fn targets() -> impl Iterator<Item = char> {
    ('0'..='9')
        .chain('a'..='z')
        .chain('α'..='ω')
        .chain('а'..='я')
        .chain('ա'..='ֆ')
}

/// Whether a character survives IDNA's mapping and could pass for a letter of an alphabet.
fn is_candidate(c: char) -> bool {
    let wide = matches!(c, '\u{2e80}'..='\u{a4cf}' | '\u{ac00}'..='\u{faff}' | '\u{20000}'..);
    let stable = || c.to_lowercase().eq([c]) && [c].into_iter().nfkc().eq([c]);
    !wide && c.is_alphanumeric() && !is_combining_mark(c) && stable()
}

/// The outline of a glyph `em` pixels to the em, unless a damaged font makes it absurdly large.
pub fn outline(font: &impl Font, id: GlyphId, em: f32, x: f32, y: f32) -> Option<OutlinedGlyph> {
    let scale = PxScale::from(em * font.height_unscaled() / font.units_per_em()?);
    let glyph = font.outline_glyph(id.with_scale_and_position(scale, point(x, y)))?;
    let bounds = glyph.px_bounds();
    let sane = |side: f32| (1.0..=12.0 * em).contains(&side);
    (sane(bounds.width()) && sane(bounds.height())).then_some(glyph)
}

/// One character on the baseline, centred, as ink from 0 to 255.
struct Cell {
    ink: Vec<u8>,
    /// The ink grown by a pixel, so that slightly different curves do not count as different strokes.
    near: Vec<u8>,
    mass: f32,
    width: f32,
}

impl Cell {
    fn draw(font: &impl Font, c: char) -> Option<Self> {
        // Glyph 0 is the box for missing characters, which would make all of them look alike.
        let id = Some(font.glyph_id(c)).filter(|id| id.0 != 0)?;
        let extent = font.outline(id)?.bounds;
        let per_unit = EM / font.units_per_em()?;
        let left = WIDTH as f32 / 2.0 - (extent.min.x + extent.max.x) / 2.0 * per_unit;
        let glyph = outline(font, id, EM, left, BASELINE as f32)?;
        let corner = glyph.px_bounds().min;
        let mut ink = vec![0; CELL];
        glyph.draw(|x, y, cover| {
            let (x, y) = (corner.x + x as f32, corner.y + y as f32);
            if (1.0..WIDTH as f32 - 1.0).contains(&x) && (1.0..HEIGHT as f32 - 1.0).contains(&y) {
                ink[y as usize * WIDTH + x as usize] = (cover * 255.0) as u8;
            }
        });
        let mut near = vec![0; CELL];
        for at in WIDTH..CELL - WIDTH {
            near[at] = ink[at]
                .max(ink[at - 1])
                .max(ink[at + 1])
                .max(ink[at - WIDTH])
                .max(ink[at + WIDTH]);
        }
        let mass = ink.iter().map(|&value| f32::from(value)).sum();
        (mass > 0.0).then_some(Self {
            ink,
            near,
            mass,
            width: extent.width().abs() * per_unit,
        })
    }

    /// How well `other` passes for this character, from 0 to 1.
    fn likeness(&self, other: &Self) -> f32 {
        // Readers follow the body of a line, so an accent above or below it is noticed less than a changed stroke.
        const BODY: std::ops::Range<usize> = (BASELINE - 15) * WIDTH..BASELINE * WIDTH;
        const ALL: std::ops::Range<usize> = WIDTH..CELL - WIDTH;
        let excess = |a: &[u8], b: &[u8]| {
            a.iter()
                .zip(b)
                .map(|(a, b)| u32::from(a.saturating_sub(*b)))
                .sum::<u32>() as f32
        };
        // A hook or a side accent moves the centre, so try each placing that keeps one edge or the middle in line.
        let slack = (((other.width - self.width).abs() / 2.0).round() as usize).min(6);
        let difference = |shift: usize| {
            let (ink, near) = (
                &other.ink[WIDTH - slack + shift..],
                &other.near[WIDTH - slack + shift..],
            );
            let lost = excess(&self.ink[ALL], near);
            let added = excess(ink, &self.near[ALL]);
            let added_in_body = excess(&ink[BODY.start - WIDTH..], &self.near[BODY]);
            let moved = excess(&self.ink[ALL], ink) + excess(ink, &self.ink[ALL]);
            3.2 * lost + 0.5 * added + 1.7 * added_in_body + 0.45 * moved
        };
        let least = (0..=2 * slack).map(difference).fold(f32::MAX, f32::min);
        // The constant keeps a dot from counting for more on a thin `i` than on an `m`.
        1.0 - least / (0.5 * self.mass + 255.0 * 70.0)
    }
}

/// Every pair of letters that looks alike in this font, in no order.
pub fn measure(font: &impl Font, font_index: u16) -> Vec<Pair> {
    let characters = font.codepoint_ids().map(|(_, c)| c);
    let others = Vec::from_iter(characters.filter(|&c| is_candidate(c)));
    compare(font, font_index, &Vec::from_iter(targets()), &others)
}

/// Each of `others` that passes for one of `targets`.
pub fn compare(font: &impl Font, font_index: u16, targets: &[char], others: &[char]) -> Vec<Pair> {
    let targets: Vec<_> = targets
        .iter()
        .filter_map(|&c| Some((c, Cell::draw(font, c)?)))
        .collect();
    let mut pairs = Vec::new();
    for &other in others {
        let Some(cell) = Cell::draw(font, other) else {
            continue;
        };
        for (target, target_cell) in &targets {
            let plausible = (0.55..2.0).contains(&(cell.mass / target_cell.mass));
            if *target != other && plausible {
                let percent = (100.0 * target_cell.likeness(&cell)).round();
                if percent >= LEAST_ALIKE {
                    pairs.push(Pair {
                        other: other.into(),
                        target: (*target).into(),
                        font: font_index,
                        percent: percent as u16,
                    });
                }
            }
        }
    }
    pairs
}
