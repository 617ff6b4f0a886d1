//! Which characters to point out when a name is drawn beside its brand.

use std::ops::Range;

use super::align::{Aligner, Change};
use super::host::Host;
use super::signals::Placed;
use super::term::{Role, Term};
use crate::name::{Name, to_unicode};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Marks {
    pub in_brand: Vec<usize>,
    pub in_name: Vec<usize>,
    /// The characters of the name that imitate the brand.
    pub stretch: Range<usize>,
}

impl Marks {
    /// `alias` is what the name imitates, if not the brand's own label.
    pub fn between(aligner: &Aligner, brand: &Name, alias: Option<&str>, name: &Name) -> Self {
        let host = Host::new(name.ascii());
        let label = to_unicode(brand.parts().label);
        let term = Term {
            text: alias.unwrap_or(&label).chars().collect(),
            role: Role::Label,
        };
        let Some(placed) = Placed::find(aligner, &host, &term) else {
            return Self::default();
        };
        let edits = &placed.alignment.edits;
        let stretch = placed.alignment.stretch.clone();
        // Pointing at most of the letters would show nothing.
        let is_mostly_changed = edits.len() * 2 > term.text.len() + 1;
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
            if host.parts.suffix != brand.parts().suffix {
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
