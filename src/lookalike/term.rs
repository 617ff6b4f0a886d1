//! The words by which an imitation of a brand shows itself.

use serde::{Deserialize, Serialize};

use super::brand::Brand;
use super::facts::Facts;
use super::known_term::KnownTerm;
use super::lexicon::{Lexicon, STEPS_A_BIT};
use super::ordinary::Ordinary;
use crate::glyph::is_ideographic;

/// Abbreviations that say what kind of business it is. Longer words are known from the dictionary.
const SHORT_ENDINGS: [&str; 6] = ["pay", "sec", "net", "inc", "app", "air"];
/// A word that costs fewer bits than this is in so many names that it tells nothing.
const COMMON_WORD_BITS: f32 = 13.0;
const SHORTEST_CORE: usize = 3;
/// Shorter halves meet by chance.
const SHORTEST_HALF: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Role {
    /// The label of the brand's domain.
    Label,
    /// The label less a generic ending: `acme` for `acmebank`.
    Core,
    Alias,
    /// The label, to be found with other text put in after so many of its letters.
    Halves(u8),
}

/// What a typo takes of an allowance. Running on into a word, at either end, takes 1.
pub const A_TYPO: u32 = 2;

/// A subdomain costs nothing, so imitators spell it more freely.
pub const SUBDOMAIN_SLACK: u32 = 1;

impl Role {
    /// How far from a term a name may be. In the fitted feeds, under one in 400 further ones is aimed.
    pub fn allowance(self, letters: usize) -> u32 {
        let letters = letters as u32;
        match (self, letters) {
            (Self::Core, ..=4) => 1,
            (Self::Core, _) => 3,
            (Self::Halves(_), _) | (_, ..=4) => 2,
            (_, 5) => 3,
            (_, 6..=8) => 4,
            (_, 9..=12) => letters - 4,
            _ => A_TYPO * (letters / 3) + 1,
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Term {
    pub text: Vec<char>,
    pub role: Role,
}

impl Term {
    pub fn is_ideographic(&self) -> bool {
        self.text.iter().any(|&c| is_ideographic(c))
    }

    /// What must stand in one piece in a name. Of halves it is the shorter, which trigrams say least about.
    pub fn unbroken(&self) -> &[char] {
        let Role::Halves(at) = self.role else {
            return &self.text;
        };
        let (first, second) = self.text.split_at(at.into());
        if first.len() < second.len() {
            first
        } else {
            second
        }
    }

    /// Those of the facts that do not depend on the name.
    pub fn facts(&self, brand: &Brand, lexicon: Lexicon) -> Facts {
        let ordinary = Ordinary::shipped();
        let word = lexicon.word(&self.text).unwrap_or_default();
        let known = KnownTerm::of(&self.text);
        let share = match self.role {
            Role::Core => 100 * self.text.len() / brand.label().chars().count(),
            _ => 100,
        };
        Facts {
            letters: self.text.len() as i16,
            share_of_label: share as i16,
            term_in_dictionary: ordinary.is_word(&self.text).into(),
            term_cost: lexicon.read_words(&self.text).cost() as i16,
            term_cost_in_english: (STEPS_A_BIT * ordinary.bits(&self.text)) as i16,
            term_sites: word.sites.into(),
            term_abuse: word.abuse.into(),
            term_company: word.company.into(),
            term_meaning: known.meaning.into(),
            term_usage: known.usage.into(),
            ..Facts::default()
        }
    }
}

impl Brand {
    pub fn terms(&self) -> Vec<Term> {
        let mut terms = Vec::new();
        if !self.is_known_by_aliases_alone || self.aliases.is_empty() {
            let label: Vec<char> = self.label().chars().collect();
            terms.push(Term {
                text: label.clone(),
                role: Role::Label,
            });
            if let Some(core) = core(&label) {
                terms.push(Term {
                    text: core.to_vec(),
                    role: Role::Core,
                });
            }
            if let Some(at) = halfway(&label) {
                terms.push(Term {
                    text: label,
                    role: Role::Halves(at as u8),
                });
            }
        }
        for spelling in self
            .aliases
            .iter()
            .flat_map(|alias| super::brand::spellings(alias))
        {
            let text: Vec<char> = spelling.chars().collect();
            if terms
                .iter()
                .all(|term| term.text != text || term.role == Role::Core)
            {
                terms.push(Term {
                    text,
                    role: Role::Alias,
                });
            }
        }
        terms
    }
}

/// Imitators often drop a generic ending.
fn core(label: &[char]) -> Option<&[char]> {
    let ordinary = Ordinary::shipped();
    let is_common =
        |word: &[char]| ordinary.is_word(word) && ordinary.bits(word) < COMMON_WORD_BITS;
    let is_generic = |ending: &[char]| {
        ending[0] == '-'
            || (ending.len() >= 4 && is_common(ending))
            || SHORT_ENDINGS.contains(&&*String::from_iter(ending))
    };
    let core = &label[..(SHORTEST_CORE..label.len()).find(|&at| is_generic(&label[at..]))?];
    let is_two_common_words =
        (2..core.len() - 1).any(|at| is_common(&core[..at]) && is_common(&core[at..]));
    let is_distinctive = !is_common(core)
        && !is_two_common_words
        && !core.contains(&'-')
        && !ordinary.is_word(label);
    is_distinctive.then_some(core)
}

/// Where a label falls most readily into two words.
fn halfway(label: &[char]) -> Option<usize> {
    let lexicon = Lexicon::shipped();
    let cost = |at: usize| {
        let first = lexicon.word(&label[..at])?;
        let second = lexicon.word(&label[at..])?;
        Some((u16::from(first.cost) + u16::from(second.cost), at))
    };
    let cuts = SHORTEST_HALF..=label.len().checked_sub(SHORTEST_HALF)?;
    let (_, at) = cuts.filter_map(cost).min()?;
    (!Ordinary::shipped().is_word(label)).then_some(at)
}
