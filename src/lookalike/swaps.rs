//! The few single-character swaps that best show what a homoglyph is.

use itertools::Itertools;

use super::brand::Brand;
use crate::glyph::Likeness;
use crate::name::Name;

#[derive(Clone)]
pub struct Swap {
    pub name: Name,
    pub position: usize,
    pub character: char,
}

/// The most alike first, taking each letter's best before any letter's second best.
pub fn closest_swaps(brand: &Brand, likeness: &Likeness, count: usize) -> Vec<Swap> {
    let text: Vec<char> = brand.domain.unicode().chars().collect();
    let letters = brand
        .label()
        .chars()
        .enumerate()
        .unique_by(|&(_, letter)| letter)
        .collect_vec();
    let swaps = letters.into_iter().flat_map(|(position, letter)| {
        let text = &text;
        let valid = likeness
            .stand_ins(letter)
            .into_iter()
            .filter_map(move |stand_in| {
                let mut changed = text.clone();
                changed[position] = stand_in.character;
                let name: Name = String::from_iter(&changed)
                    .parse()
                    .ok()
                    .filter(Name::is_valid)?;
                let typical: f32 = stand_in.by_font.iter().map(|(_, likeness)| likeness).sum();
                name.unicode().chars().eq(changed).then_some((
                    typical,
                    Swap {
                        name,
                        position,
                        character: stand_in.character,
                    },
                ))
            });
        valid
            .take(3 * count)
            .sorted_by(|a, b| b.0.total_cmp(&a.0))
            .enumerate()
    });
    swaps
        .sorted_by(|a, b| a.0.cmp(&b.0).then(b.1.0.total_cmp(&a.1.0)))
        .map(|(_, (_, swap))| swap)
        .take(count)
        .collect()
}
