//! What there is to say about one variant.

use super::browser::{self, Shown};
use super::registry::{Registrability, registrability};
use crate::glyph::{FontId, Fonts};
use crate::lookalike::align::{Aligner, Change, Reach};
use crate::lookalike::compare::likeness_of;
use crate::name::Name;

#[derive(Clone, Debug, PartialEq)]
pub struct Assessment {
    /// From 0 to 1, by the cost of aligning the two.
    pub likeness: f32,
    /// The font that draws it most like the brand. `None` where the font makes no difference.
    pub font: Option<FontId>,
    /// Positions in the Unicode form.
    pub changed: Vec<usize>,
    pub registrability: Registrability,
    pub chrome: Shown,
    pub firefox: Shown,
}

pub fn assess(name: &Name, brand: &Name, aligner: &Aligner, fonts: &Fonts) -> Assessment {
    let [was, is] = [brand, name].map(|name| name.unicode().chars().collect::<Vec<_>>());
    // What the two share at either end needs no aligning.
    let head = was
        .iter()
        .zip(&is)
        .take_while(|(a, b)| a == b)
        .count()
        .saturating_sub(1);
    let tail = was[head..]
        .iter()
        .rev()
        .zip(is[head..].iter().rev())
        .take_while(|(a, b)| a == b)
        .count()
        .saturating_sub(1);
    let alignment = aligner.align(
        &was[head..was.len() - tail],
        &is[head..is.len() - tail],
        Reach::Whole,
    );
    let swaps = || {
        alignment
            .edits
            .iter()
            .filter(|edit| edit.change == Change::Lookalike && edit.term.len() == edit.text.len())
    };
    let in_font = |font| -> f32 {
        swaps()
            .map(|edit| {
                fonts
                    .likeness()
                    .in_font(
                        was[head + edit.term.start],
                        is[head + edit.text.start],
                        font,
                    )
                    .unwrap_or(0.0)
            })
            .sum()
    };
    let measured = fonts
        .iter()
        .map(|(font, _)| (font, in_font(font)))
        .filter(|&(_, likeness)| likeness > 0.0);
    Assessment {
        likeness: likeness_of(alignment.bits, was.len().max(is.len())),
        font: measured
            .reduce(|best, other| if other.1 > best.1 { other } else { best })
            .map(|(font, _)| font),
        changed: alignment
            .edits
            .iter()
            .flat_map(|edit| edit.text.clone())
            .map(|at| head + at)
            .collect(),
        registrability: registrability(name),
        chrome: browser::chrome(name, brand),
        firefox: browser::firefox(name),
    }
}
