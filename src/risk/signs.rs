//! What a name alone gives away.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::built_in::{BuiltIn, Reading};
use crate::family::Spelling;
use crate::lookalike::{Ordinary, lures_in};
use crate::name::{Name, to_unicode};
use crate::progress::counted;

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Hash,
    Serialize,
    Deserialize,
    strum::EnumIter,
    strum::IntoStaticStr,
)]
pub enum Sign {
    #[strum(serialize = "name length")]
    Length,
    #[strum(serialize = "digits in the name")]
    Digits,
    #[strum(serialize = "hyphens in the name")]
    Hyphens,
    #[strum(serialize = "share of vowels")]
    Vowels,
    #[strum(serialize = "longest run of consonants")]
    Consonants,
    #[strum(serialize = "switches between letters and digits")]
    Switches,
    #[strum(serialize = "how odd the name reads")]
    Oddness,
    #[strum(serialize = "words in the name")]
    Words,
    #[strum(serialize = "lure words")]
    Lures,
    #[strum(serialize = "foreign letters")]
    Foreign,
    #[strum(serialize = "on a shared host")]
    SharedHost,
    #[strum(serialize = "ending length")]
    SuffixLength,
    #[strum(serialize = "among the most visited")]
    WellKnown,
    #[strum(serialize = "likeness to reported names")]
    LikeReported,
    #[strum(serialize = "how usual its words are")]
    Rarity,
}

impl Sign {
    /// What a value of it says about a name.
    pub fn in_words(self, value: f64) -> String {
        let many = |noun: &str| {
            if value == 0.0 {
                format!("no {noun}s")
            } else {
                counted(value as u64, noun)
            }
        };
        let among = |words: [&str; 3], low: f64, high: f64| {
            words[usize::from(value >= low) + usize::from(value > high)].to_owned()
        };
        match self {
            Self::Length => format!("{} long", many("character")),
            Self::Digits => many("digit"),
            Self::Hyphens => many("hyphen"),
            Self::Vowels => among(
                ["few vowels", "a usual share of vowels", "many vowels"],
                0.28,
                0.48,
            ),
            Self::Consonants => format!("{} in a row", many("consonant")),
            Self::Switches => format!("{} between letters and digits", many("change")),
            Self::Oddness => among(
                [
                    "reads like ordinary words",
                    "reads a little oddly",
                    "reads like random letters",
                ],
                3.5,
                5.0,
            ),
            Self::WellKnown => among(
                [
                    "not among the most visited domains",
                    "",
                    "among the most visited domains",
                ],
                0.5,
                0.5,
            ),
            Self::LikeReported => among(
                [
                    "spelled unlike reported domains",
                    "spelled a little like reported domains",
                    "spelled like reported domains",
                ],
                -3.0,
                -1.0,
            ),
            Self::Rarity => among(
                [
                    "made of common words",
                    "made of uncommon words",
                    "made of no known words",
                ],
                3.0,
                4.2,
            ),
            Self::Words => many("word"),
            Self::Lures => many("lure word"),
            Self::Foreign => many("foreign letter"),
            Self::SharedHost => if value > 0.0 {
                "on a shared host"
            } else {
                "not on a shared host"
            }
            .to_owned(),
            Self::SuffixLength => among(
                [
                    "a short ending",
                    "an ending of usual length",
                    "a long ending",
                ],
                3.0,
                3.0,
            ),
        }
    }

    /// Of the registered domain, so that a host and its domain score alike.
    pub fn of(self, name: &Name) -> f64 {
        let parts = name.parts();
        let label = to_unicode(parts.label);
        let count = |is: fn(char) -> bool| label.chars().filter(|&c| is(c)).count() as f64;
        let length = count(|_| true).max(1.0);
        let is_vowel = |c: char| "aeiouy".contains(c);
        match self {
            Self::Length => length,
            Self::Digits => count(|c| c.is_ascii_digit()),
            Self::Hyphens => count(|c| c == '-'),
            Self::Vowels => count(is_vowel) / length,
            Self::Consonants => label
                .split(|c: char| is_vowel(c) || !c.is_ascii_alphabetic())
                .map(str::len)
                .max()
                .unwrap_or(0) as f64,
            Self::Switches => label
                .chars()
                .map(|c| c.is_ascii_digit())
                .tuple_windows()
                .filter(|(a, b)| a != b)
                .count() as f64,
            Self::Oddness => {
                f64::from(Ordinary::shipped().bits(&label.chars().collect_vec())) / length
            }
            Self::Words => Ordinary::shipped().words_of(&label).len() as f64,
            Self::Lures => lures_in(&label).count() as f64,
            Self::Foreign => count(|c| !c.is_ascii()),
            Self::SharedHost => f64::from(parts.shared_host),
            Self::SuffixLength => parts.suffix.len() as f64,
            Self::WellKnown => f64::from(
                name.provider().is_none() && Ordinary::shipped().is_well_known(name.site()),
            ),
            Self::LikeReported => {
                let model = BuiltIn::shipped();
                f64::from(model.sum(&Reading::without_brands(name)) - model.threshold)
            }
            Self::Rarity => Spelling::of(name).bits_a_letter().into(),
        }
    }
}
