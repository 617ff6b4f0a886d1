//! A domain to protect, and the terms by which an imitation shows itself.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::ordinary::Ordinary;
use crate::name::{Name, NotAName, to_unicode};

/// Abbreviations that say what kind of business it is. Longer words are known from the dictionary.
const SHORT_ENDINGS: [&str; 6] = ["pay", "sec", "net", "inc", "app", "air"];
/// A word that costs fewer bits than this is in so many names that it tells nothing.
const COMMON_WORD_BITS: f32 = 13.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Brand {
    /// As the user wrote it.
    pub written: String,
    /// The registrable domain, without `www` or any other subdomain.
    pub domain: Name,
    /// Other words that it is known by, such as a product's name.
    pub keywords: Vec<String>,
    /// In place of the project's.
    pub sensitivity: Option<super::Sensitivity>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Role {
    /// The label of the brand's domain.
    Label,
    /// The label less a generic ending.
    Core,
    Keyword,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Term {
    pub text: Vec<char>,
    pub role: Role,
}

impl Brand {
    pub fn new(written: &str, name: &Name) -> Self {
        let parts = name.parts();
        // `www.gov.uk` is registrable by the suffix list, but the brand is `gov.uk`.
        let domain = if parts.label == "www" && parts.suffix.contains('.') {
            parts.suffix
        } else {
            parts.domain
        };
        Self {
            written: written.trim().to_owned(),
            domain: domain.parse().unwrap_or_else(|_| name.clone()),
            keywords: Vec::new(),
            sensitivity: None,
        }
    }

    /// The name as it was written, if that is only a tenant of the domain.
    pub fn written_tenant(&self) -> Option<Name> {
        let name: Name = self.written.parse().ok()?;
        let is_tenant = name.site() != name.parts().domain && name.parts().subdomain != "www";
        is_tenant.then_some(name)
    }

    /// The part that people know it by, in Unicode.
    pub fn label(&self) -> String {
        to_unicode(self.domain.parts().label).into_owned()
    }

    pub fn terms(&self) -> Vec<Term> {
        let label = self.label();
        let text: Vec<char> = label.chars().collect();
        let ordinary = Ordinary::shipped();
        let is_common =
            |word: &[char]| ordinary.is_word(word) && ordinary.bits(word) < COMMON_WORD_BITS;
        let is_generic = |ending: &[char]| {
            ending[0] == '-'
                || (ending.len() >= 4 && is_common(ending))
                || SHORT_ENDINGS.contains(&&*String::from_iter(ending))
        };
        // Imitators often drop a generic ending: `acme` for `acmebank`.
        let core = (3..text.len())
            .find(|&at| is_generic(&text[at..]))
            .map(|at| &text[..at])
            .filter(|core| !is_common(core) && !core.contains(&'-') && !ordinary.is_word(&text));
        let core = core.map(|core| Term {
            text: core.to_vec(),
            role: Role::Core,
        });
        std::iter::once(Term {
            text,
            role: Role::Label,
        })
        .chain(core)
        .chain(self.keywords.iter().map(|word| Term {
            text: word.chars().collect(),
            role: Role::Keyword,
        }))
        .collect()
    }
}

impl FromStr for Brand {
    type Err = NotAName;

    fn from_str(text: &str) -> Result<Self, NotAName> {
        text.parse().map(|name| Self::new(text, &name))
    }
}
