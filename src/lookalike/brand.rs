//! A domain to protect, and what its owner says that it is known by.

use std::str::FromStr;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::Sensitivity;
use crate::name::{MAX_LABEL, Name, NotAName, to_unicode};

#[derive(Clone, Debug, PartialEq)]
pub struct Brand {
    /// As the user wrote it.
    pub written: String,
    /// The registrable domain, without `www` or any other subdomain.
    pub domain: Name,
    /// Phrases in any script, as the user wrote them: "Bank of America", "AT&T", 京东.
    pub aliases: Vec<String>,
    /// Its label is too short or too common to be worth looking for, as that of `jd.com` is.
    pub is_known_by_aliases_alone: bool,
    /// Words that make a name more suspect, or less, when they stand beside the brand.
    pub raising_words: Vec<String>,
    pub lowering_words: Vec<String>,
    /// In place of the project's.
    pub sensitivity: Option<Sensitivity>,
}

impl Brand {
    pub fn new(written: &str, name: &Name) -> Self {
        let parts = name.parts();
        // `www.gov.uk` is registrable by the suffix list, but the brand is `gov.uk`.
        let is_suffix = parts.label == "www" && parts.suffix.contains('.');
        let domain = if is_suffix {
            parts.suffix
        } else {
            parts.domain
        };
        Self {
            written: written.trim().to_owned(),
            domain: domain.parse().unwrap_or_else(|_| name.clone()),
            aliases: Vec::new(),
            is_known_by_aliases_alone: false,
            raising_words: Vec::new(),
            lowering_words: Vec::new(),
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
}

/// How a phrase would stand in a name: `att` and `atandt` for "AT&T". None if it cannot.
pub fn spellings(phrase: &str) -> Vec<String> {
    let mut spellings = Vec::new();
    for ampersand in ["", "and"] {
        let written = phrase.replace('&', ampersand);
        let mapped = written
            .split([' ', '.', '-'])
            .map(|word| idna::domain_to_unicode(word).0);
        let spelling: String = mapped
            .collect::<String>()
            .chars()
            .filter(|&c| Name::allows(c))
            .collect();
        let spelling = without_latin_accents(spelling);
        if (1..=MAX_LABEL).contains(&spelling.chars().count()) && !spellings.contains(&spelling) {
            spellings.push(spelling);
        }
    }
    spellings.retain(|spelling| spelling != "and");
    spellings
}

/// The brand's own domains mostly go without them.
fn without_latin_accents(text: String) -> String {
    let plain: String = text.nfd().filter(|&c| !is_combining_mark(c)).collect();
    if plain.is_ascii() { plain } else { text }
}

impl FromStr for Brand {
    type Err = NotAName;

    fn from_str(text: &str) -> Result<Self, NotAName> {
        text.parse().map(|name| Self::new(text, &name))
    }
}
