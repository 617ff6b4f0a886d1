//! Patterns as people type them, such as `######acme.com` or `acme-*.top`.

use regex::Regex;

use super::series::ANY_DIGIT;
use super::to_unicode;

const ANY_TEXT: char = '*';
const ANY_CHARACTER: char = '?';

#[derive(Debug, thiserror::Error)]
#[error("that pattern is too long")]
pub struct TooLong;

/// It matches whole labels, so `acme-*` finds `www.acme-pay.top` and not `myacme-pay.top`.
/// With a dot it matches the name's end, so `acme-*.de` finds neither `acme-a.de.b.top` nor `acme-a.b.de`.
#[derive(Clone, Debug)]
pub struct Pattern(Regex);

impl Pattern {
    pub fn is_one(text: &str) -> bool {
        text.contains([ANY_TEXT, ANY_CHARACTER, ANY_DIGIT])
    }

    pub fn new(text: &str) -> Result<Self, TooLong> {
        let text = text.to_lowercase();
        let (labels, ending) = match text.strip_suffix(".*") {
            Some(labels) => (labels, r"\."),
            None if text.contains('.') => (text.as_str(), "$"),
            None => (text.as_str(), r"(?:\.|$)"),
        };
        let mut expression = String::from(r"(?:^|\.)");
        for c in labels.chars() {
            match c {
                ANY_TEXT => expression += "[^.]*",
                ANY_CHARACTER => expression += "[^.]",
                ANY_DIGIT => expression += "[0-9]",
                _ => expression += &regex::escape(&c.to_string()),
            }
        }
        expression += ending;
        Regex::new(&expression).map(Self).or(Err(TooLong))
    }

    /// The name is in punycode. The pattern may be for either form.
    pub fn matches(&self, ascii: &str) -> bool {
        self.0.is_match(ascii) || (ascii.contains("xn--") && self.0.is_match(&to_unicode(ascii)))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::name::series::template;

    #[test]
    fn a_suffix_in_a_pattern_is_the_names_own() {
        let names = [
            "acme-a.de",
            "www.acme-a.de",
            "acme-a.de.b.top",
            "acme-a.b.de",
            "acme-a.co.uk",
        ];
        let matched = |text| names.map(|name| Pattern::new(text).unwrap().matches(name));
        assert_eq!(matched("Acme-*.de"), [true, true, false, false, false]);
        assert_eq!(matched("acme-?.*"), [true; 5]);
    }

    proptest! {
        #![proptest_config(crate::seeded_cases(200))]

        #[test]
        fn a_name_matches_its_own_template_and_no_longer_label(label in "[a-z0-9]{1,20}", typed in ".{0,30}") {
            let name = format!("{label}.com");
            let pattern = Pattern::new(&template(&name)).unwrap();
            let (host, longer) = (format!("www.{name}"), format!("x{name}"));
            prop_assert!(pattern.matches(&name) && pattern.matches(&host) && !pattern.matches(&longer));
            prop_assert!(Pattern::new(&typed).is_ok());
        }
    }
}
