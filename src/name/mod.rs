//! A parsed domain name: IDNA, public suffix and safe display.

mod assemble;
mod inert;
mod parse;
mod parts;
mod pattern;
pub mod series;
mod site;

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

use idna::uts46::{AsciiDenyList, DnsLength, Hyphens, Uts46};

pub use assemble::fingerprint;
pub use inert::{inert, is_invisible};
pub use parse::{NotAName, label_to_ascii, normalize};
pub use parts::Parts;
pub use pattern::Pattern;
pub use site::is_provider;

pub const MAX_LABEL: usize = 63;
pub const MAX_NAME: usize = 253;

/// A host name of two labels or more, held in lower-case punycode.
#[derive(
    Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize, serde::Deserialize,
)]
#[serde(try_from = "String")]
pub struct Name(String);

impl Name {
    pub fn ascii(&self) -> &str {
        &self.0
    }

    /// The name as a reader would meet it. It may hold invisible characters: show it through [`inert`].
    pub fn unicode(&self) -> Cow<'_, str> {
        to_unicode(&self.0)
    }

    /// The Unicode form, safe to put on a screen.
    pub fn shown(&self) -> String {
        inert(&self.unicode()).into_owned()
    }

    /// In punycode with `[.]` for each dot, so that no program turns it into a link.
    pub fn defanged(&self) -> String {
        self.0.replace('.', "[.]")
    }

    pub fn is_international(&self) -> bool {
        self.unicode() != self.ascii()
    }

    /// Whether UTS 46 accepts the name with every check on.
    pub fn is_valid(&self) -> bool {
        Uts46::new()
            .to_ascii(
                self.0.as_bytes(),
                AsciiDenyList::STD3,
                Hyphens::Check,
                DnsLength::Verify,
            )
            .is_ok()
    }

    pub fn parts(&self) -> Parts<'_> {
        Parts::of(&self.0)
    }

    /// The name, then each parent up to the registrable domain.
    pub fn up_to_domain(&self) -> impl Iterator<Item = &str> {
        let shortest = self.parts().domain.len();
        std::iter::successors(Some(self.ascii()), |name| Some(name.split_once('.')?.1))
            .take_while(move |name| name.len() >= shortest)
    }

    /// Whether this is `domain` or one of its subdomains.
    pub fn is_under(&self, domain: &str) -> bool {
        is_under(&self.0, domain)
    }
}

/// Writes `[.]` for each dot inside a word, so that no program turns the names in a sentence into links.
pub fn defang(text: &str) -> String {
    let is_inside = |at: usize| {
        text[..at].ends_with(char::is_alphanumeric)
            && text[at + 1..].starts_with(char::is_alphanumeric)
    };
    text.char_indices()
        .map(|(at, c)| {
            if c == '.' && is_inside(at) {
                "[.]".to_owned()
            } else {
                c.to_string()
            }
        })
        .collect()
}

pub fn is_under(host: &str, domain: &str) -> bool {
    host.strip_suffix(domain)
        .is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
}

/// Decodes each punycode label, also those that IDNA rejects: a deceptive name must still be seen.
pub fn to_unicode(ascii: &str) -> Cow<'_, str> {
    if !ascii.contains("xn--") {
        return Cow::Borrowed(ascii);
    }
    let decode = |label: &str| {
        let decoded = label
            .strip_prefix("xn--")
            .and_then(idna::punycode::decode_to_string);
        decoded
            .filter(|text| !text.is_ascii())
            .unwrap_or_else(|| label.to_owned())
    };
    Cow::Owned(ascii.split('.').map(decode).collect::<Vec<_>>().join("."))
}

impl FromStr for Name {
    type Err = NotAName;

    fn from_str(text: &str) -> Result<Self, NotAName> {
        normalize(text).map(|ascii| Self(ascii.into_owned()))
    }
}

impl TryFrom<String> for Name {
    type Error = NotAName;

    fn try_from(text: String) -> Result<Self, NotAName> {
        text.parse()
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
