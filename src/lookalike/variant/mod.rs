//! The names that someone could register to pass as a brand, the most dangerous first.
//!
//! Danger is in bits, like the scorer's costs: the fewer, the likelier that an imitator picks the name and a reader falls for it.

mod assess;
mod browser;
mod homoglyph;
mod registry;
mod spelling;
mod suffix;
mod technique;
mod words;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use itertools::Itertools;
use rustc_hash::FxHashSet;

pub use assess::{Assessment, assess};
pub use browser::Shown;
pub use homoglyph::Alphabet;
pub use registry::{Registrability, registrability};
pub use technique::Technique;

use super::brand::Brand;
use crate::name::{Name, to_unicode};

/// Past a million, variants resemble the brand in name only.
pub const MAX_VARIANTS: usize = 1_000_000;

#[derive(Clone, Debug, PartialEq)]
pub struct Variant {
    pub name: Name,
    pub technique: Technique,
}

/// A changed label, in Unicode, which may have gained dots.
#[derive(Clone)]
struct Draft {
    bits: f32,
    technique: Technique,
    label: String,
    /// In punycode. `None` keeps the brand's.
    suffix: Option<String>,
}

#[derive(Default)]
struct Drafts(Vec<Draft>);

impl Drafts {
    fn add(&mut self, bits: f32, technique: Technique, label: String) {
        self.0.push(Draft {
            bits,
            technique,
            label,
            suffix: None,
        });
    }

    fn sorted(mut self) -> Vec<Draft> {
        self.0.sort_by(|a, b| a.bits.total_cmp(&b.bits));
        self.0
    }
}

/// Orders a heap with the fewest bits on top. Bits are never negative, so their representation sorts as they do.
fn cheapest_first(bits: f32) -> Reverse<u32> {
    Reverse(bits.to_bits())
}

/// Every typo under every other suffix, cheapest first, without making them all.
fn typos_with_suffixes(
    typos: Vec<Draft>,
    suffixes: Vec<(f32, String)>,
) -> impl Iterator<Item = Draft> {
    let mut frontier = BinaryHeap::from([(cheapest_first(0.0), 0, 0)]);
    std::iter::from_fn(move || {
        let (_, typo, suffix) = frontier.pop()?;
        let bits =
            |typo: usize, suffix: usize| Some(typos.get(typo)?.bits + suffixes.get(suffix)?.0);
        for (typo, suffix) in [(typo, suffix + 1)]
            .into_iter()
            .chain((suffix == 0).then_some((typo + 1, 0)))
        {
            frontier.extend(bits(typo, suffix).map(|bits| (cheapest_first(bits), typo, suffix)));
        }
        let bits = bits(typo, suffix)?;
        Some(Draft {
            bits,
            technique: Technique::TypoAndSuffix,
            label: typos[typo].label.clone(),
            suffix: Some(suffixes[suffix].1.clone()),
        })
    })
}

/// Distinct valid names, none of them the brand's own. `lure_words` are added to the built-in ones.
pub fn variants(
    brand: &Brand,
    alphabet: &Alphabet,
    lure_words: &[String],
) -> impl Iterator<Item = Variant> + use<> {
    let (label, own_suffix) = (brand.label(), brand.domain.parts().suffix.to_owned());
    let letters = label.chars().collect_vec();
    let typos = spelling::typos(&letters).sorted();
    let suffixes = suffix::others(&own_suffix);
    let mut simple = Drafts(typos.clone());
    spelling::respellings(&letters, &mut simple);
    words::add(&label, lure_words, &mut simple);
    suffix::add(&label, &own_suffix, &suffixes, &mut simple);
    let swaps = homoglyph::Swaps::of(&letters, &own_suffix, alphabet);
    swaps.add_repeated_and_whole_script(&mut simple);
    swaps.add_other_chinese_form(&mut simple);

    let cheaper = |a: &Draft, b: &Draft| a.bits <= b.bits;
    let drafts = simple
        .sorted()
        .into_iter()
        .merge_by(swaps.combinations(), cheaper)
        .merge_by(typos_with_suffixes(typos, suffixes), cheaper);
    let (own, mut seen) = (brand.domain.clone(), FxHashSet::default());
    let needs_full_check = !to_unicode(&own_suffix).chars().all(Name::is_plain_letter);
    // Combinations never run out, but those of a long label may all be too long: stop after a long run of refusals.
    let mut refused = 0;
    let named = drafts.map_while(move |draft| {
        let name = Name::assemble(&draft.label, draft.suffix.as_deref().unwrap_or(&own_suffix));
        let name = name.filter(|name| {
            !name.is_under(own.ascii())
                && (!needs_full_check || name.is_valid())
                && seen.insert(name.fingerprint())
        });
        refused = if name.is_some() { 0 } else { refused + 1 };
        (refused < 20_000).then(|| {
            name.map(|name| Variant {
                name,
                technique: draft.technique,
            })
        })
    });
    named.flatten()
}
