//! What a finding may have in common with others, so that a decision on one tells about the rest.

use std::fmt::Display;

use serde::{Deserialize, Serialize};

use super::anatomy::Anatomy;
use super::host::Host;
use super::scale::Score;
use super::score::is_exact_disguise;
use super::signals::Signals;
use crate::name::{Name, fingerprint};

/// So many characters on either side of the stretch show whether it runs on into another word.
const CONTEXT: usize = 2;
/// Names are of a like length if they differ by less than about this.
const LETTERS_A_LENGTH: i16 = 6;

/// The first traits are a shape and a suffix under any brand.
const VAGUE_TRAITS: usize = 2;

/// Each is a hash, such as that of "acme.com, beside the word login".
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Traits {
    pub(super) is_exact_disguise: bool,
    pub(super) hashes: Vec<u32>,
}

impl Traits {
    pub fn of(name: &Name, brand: &Name, signals: &Signals, score: Score) -> Self {
        let host = Host::new(name.ascii());
        let facts = &signals.facts;
        let stretch = &signals.alignment.stretch;
        let mut traits = Self {
            is_exact_disguise: is_exact_disguise(signals),
            hashes: Vec::new(),
        };

        let place = (
            signals.is_whole_label,
            facts.is_in_subdomain,
            facts.is_on_shared_host,
        );
        let shape = format!("{:?} {} {place:?}", signals.term.role, facts.slips().min(2));
        let vague: [String; VAGUE_TRAITS] = [
            format!("shape {shape}"),
            format!("suffix {}", host.parts.suffix),
        ];
        for about in &vague {
            traits.add("", about);
        }
        for about in &vague {
            traits.add(brand, about);
        }
        for word in Anatomy::of(&host, signals).words() {
            traits.add("", format_args!("word {word}"));
            traits.add(brand, format_args!("word {word}"));
        }

        let before = &host.text[stretch.start.saturating_sub(CONTEXT)..stretch.start];
        let after = host.text[stretch.end..host.body.end.max(stretch.end)]
            .iter()
            .take(CONTEXT);
        let length = (facts.letters_before + facts.letters_after) / LETTERS_A_LENGTH;
        traits.add(brand, "any");
        traits.add(brand, format_args!("level {}", score.level()));
        traits.add(
            brand,
            format_args!("spelt {}", String::from_iter(&host.text[stretch.clone()])),
        );
        traits.add(brand, format_args!("before {}", String::from_iter(before)));
        traits.add(brand, format_args!("after {}", String::from_iter(after)));
        traits.add(brand, format_args!("length {length} {}", facts.digits > 0));
        traits
    }

    /// An empty scope holds across brands.
    fn add(&mut self, scope: impl Display, about: impl Display) {
        let hash = fingerprint(format!("{scope} {about}").as_bytes()) as u32;
        if !self.hashes.contains(&hash) {
            self.hashes.push(hash);
        }
    }

    /// Those by which a person would call two names alike: they share a brand or a word.
    pub(super) fn telling(&self) -> &[u32] {
        self.hashes.get(VAGUE_TRAITS..).unwrap_or_default()
    }

    pub fn packed(&self) -> Vec<u8> {
        postcard::to_stdvec(self).unwrap_or_default()
    }

    /// Bytes that are not traits give none.
    pub fn unpacked(bytes: &[u8]) -> Self {
        postcard::from_bytes(bytes).unwrap_or_default()
    }
}
