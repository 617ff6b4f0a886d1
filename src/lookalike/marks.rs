//! Which characters to point out when a name is drawn beside its brand.

use std::ops::Range;

use super::align::{Aligner, Change};
use super::brand::Brand;
use super::host::Host;
use super::scanner::strongest;
use crate::name::Name;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Marks {
    pub in_brand: Vec<usize>,
    pub in_name: Vec<usize>,
    /// The characters of the name that imitate the brand.
    pub stretch: Range<usize>,
}

impl Marks {
    pub fn between(aligner: &Aligner, brand: &Brand, name: &Name) -> Self {
        let host = Host::new(name.ascii());
        let Some(signals) = strongest(aligner, &host, brand, brand.terms().iter(), f32::MIN) else {
            return Self::default();
        };
        let edits = &signals.alignment.edits;
        let stretch = signals.alignment.stretch.clone();
        // A name that was found by a keyword has nothing of the brand's label to point at.
        let is_mostly_changed = edits.len() * 2 > brand.label().chars().count() + 1;
        if is_mostly_changed && edits.iter().any(|edit| edit.change != Change::Lookalike) {
            return Self {
                stretch: host.body,
                ..Self::default()
            };
        }
        let in_brand = edits.iter().flat_map(|edit| edit.term.clone()).collect();
        let mut in_name: Vec<usize> = edits.iter().flat_map(|edit| edit.text.clone()).collect();
        // With the brand spelled rightly, what differs is everything around it.
        if edits.is_empty() {
            in_name.extend(host.body.clone());
            if host.parts.suffix != brand.domain.parts().suffix {
                in_name.extend(host.body.end + 1..host.text.len());
            }
            in_name.retain(|at| !stretch.contains(at));
        }
        Self {
            in_brand,
            in_name,
            stretch,
        }
    }
}
