//! Builds valid names from generated text, quickly.

use std::hash::BuildHasher;

use icu_properties::CodePointMapData;
use icu_properties::props::{GeneralCategory, GeneralCategoryGroup};

use super::{Name, normalize};

impl Name {
    /// Whether IDNA2008 permits the character anywhere: a letter, mark or digit that mapping leaves alone.
    pub fn allows(c: char) -> bool {
        if c.is_ascii() {
            return c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-';
        }
        // RFC 5892's exceptions (2.6), ignorable blocks (2.4) and old Hangul jamo (2.9).
        match u32::from(c) {
            0x6fd | 0x6fe | 0xf0b | 0x3007 => return true,
            0x640 | 0x7fa | 0x302e | 0x302f | 0x3031..=0x3035 | 0x303b => return false,
            0x20d0..=0x20ff
            | 0x1d100..=0x1d24f
            | 0x1100..=0x11ff
            | 0xa960..=0xa97f
            | 0xd7b0..=0xd7ff => return false,
            _ => {}
        }
        let kinds = GeneralCategoryGroup::Letter
            .union(GeneralCategoryGroup::Mark)
            .union(GeneralCategoryGroup::DecimalNumber);
        let is_stable = |text: String| matches!(idna::domain_to_unicode(&text), (mapped, Ok(())) if mapped == text);
        // A mark needs a letter before it, and one with which it does not combine.
        let alone = if unicode_normalization::char::is_combining_mark(c) {
            format!("0{c}")
        } else {
            c.to_string()
        };
        kinds.contains(CodePointMapData::<GeneralCategory>::new().get(c)) && is_stable(alone)
    }

    /// Also those that IDNA2008 permits beside certain others, such as the dot in `col·legi`.
    pub fn allows_in_context(c: char) -> bool {
        Self::allows(c)
            || matches!(
                c,
                '·' | '\u{375}' | '\u{5f3}' | '\u{5f4}' | '\u{200c}' | '\u{200d}' | '・'
            )
    }

    /// A character whose validity does not depend on its neighbours: no mark, joiner or right-to-left letter.
    pub fn is_plain_letter(c: char) -> bool {
        matches!(c, '\0'..='\u{2af}' | '\u{370}'..='\u{481}' | '\u{48a}'..='\u{586}' | '\u{1d00}'..='\u{1dbf}' | '\u{1e00}'..='\u{1ffc}' | '\u{a720}'..='\u{a7ff}')
    }

    /// `body.suffix`, if that is valid. Each character of `body` must be a dot or one that [`Self::allows`]; `suffix` is in punycode.
    pub fn assemble(body: &str, suffix: &str) -> Option<Self> {
        let mut ascii = String::with_capacity(body.len() + suffix.len() + 16);
        for label in body.split('.') {
            if label.starts_with('-')
                || label.ends_with('-')
                || label.chars().skip(2).take(2).eq(['-', '-'])
                || label.contains('_')
            {
                return None;
            }
            ascii.push_str(&super::label_to_ascii(label)?);
            ascii.push('.');
        }
        ascii.push_str(suffix);
        let name = matches!(normalize(&ascii), Ok(std::borrow::Cow::Borrowed(_)))
            .then_some(Self(ascii))?;
        (body.chars().all(Self::is_plain_letter) || name.is_valid()).then_some(name)
    }

    /// For sets of millions of names that need not hold the names.
    pub fn fingerprint(&self) -> u64 {
        fingerprint(self.0.as_bytes())
    }
}

/// As [`Name::fingerprint`], from the punycode.
pub fn fingerprint(ascii: &[u8]) -> u64 {
    std::hash::BuildHasherDefault::<std::hash::DefaultHasher>::default().hash_one(ascii)
}
