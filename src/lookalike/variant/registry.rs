//! Whether a registry's rules allow a label. Allowed never means available.
//!
//! `docs/methods.md` says where each rule comes from and how sure it is.

use std::fmt;

use unicode_script::{Script, UnicodeScript};
use unicode_security::MixedScript;

use crate::lookalike::reason::name_character;
use crate::name::{Name, to_unicode};

#[derive(Clone, Debug, PartialEq)]
pub enum Registrability {
    Allowed {
        source: &'static str,
    },
    Refused {
        reason: String,
        source: &'static str,
    },
    Unknown {
        reason: String,
    },
}

impl Registrability {
    pub fn word(&self) -> &'static str {
        match self {
            Self::Allowed { .. } => "yes",
            Self::Refused { .. } => "no",
            Self::Unknown { .. } => "unknown",
        }
    }
}

impl fmt::Display for Registrability {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Allowed { source } => {
                write!(f, "Allowed by {source}. It may or may not be taken.")
            }
            Self::Refused { reason, source } => write!(f, "Not allowed by {source}: {reason}."),
            Self::Unknown { reason } => write!(f, "Unknown: {reason}."),
        }
    }
}

/// What a registry does with a letter that its tables here lack.
#[derive(Clone, Copy, PartialEq)]
enum Others {
    Refused,
    /// It has further tables, which are not recorded here.
    Unknown,
}

pub struct Rule {
    suffixes: &'static [&'static str],
    source: &'static str,
    shortest: usize,
    /// A label must fit one of these. `a-z` is a range. Digits and hyphens fit every table.
    tables: &'static [&'static str],
    others: Others,
}

const VERISIGN: &[&str] = &[
    "a-zß-öø-ɐɒ-ɠɢ-ɨɪ-ʯᴀ-ᴥᵫ-ᵷᵹ-ᶚḁ-ỿⅎↄⱡ-ⱻꜣ-ꞎꞑꞡ-ꞩꟺ-ꟿ",
    "а-ԧᴫꙁ-ꚗ",
    "ͱ-ͽΐά-ώϗ-ϡϳϸϻϼᴦ-ᴪἀ-ῶ",
];
const PIR: &[&str] = &[
    "a-zäåæéöøü",
    "a-záéíñóúü",
    "a-záéíóöúüőű",
    "a-záæéíðóöúýþ",
    "a-ząčėęįšūųž",
    "a-zāčēģīķļņōŗšūž",
    "a-zóąćęłńśźż",
    "а-яё",
    "а-ъьюяєіїґ",
];

const fn rule(
    suffixes: &'static [&'static str],
    source: &'static str,
    shortest: usize,
    tables: &'static [&'static str],
    others: Others,
) -> Rule {
    Rule {
        suffixes,
        source,
        shortest,
        tables,
        others,
    }
}

#[rustfmt::skip]
const RULES: &[Rule] = &[
    rule(&["com", "net"], "Verisign's IDN rules", 2, VERISIGN, Others::Unknown),
    rule(&["org"], "PIR's IDN tables", 1, PIR, Others::Unknown),
    rule(&["uk", "co.uk", "org.uk", "me.uk"], "Nominet's rules", 1, &["a-z"], Others::Refused),
    rule(&["de"], "DENIC's character list", 1, &["a-zß-öø-ıĵ-ľł-ňŋ-şš-ž"], Others::Refused),
    rule(&["fr"], "Afnic's naming policy", 1, &["a-zß-ïñ-öù-ýÿœ"], Others::Refused),
    rule(&["nl"], "SIDN's rules", 2, &["a-z"], Others::Refused),
    rule(&["eu"], "EURid's character list", 2, &["a-zà-öø-ıĵķĺ-ľł-ňŋ-ŝšť-žșț"], Others::Unknown),
    rule(&["it"], "Registro .it's rules", 3, &["a-zßàâäæ-ìîïòôöùûüÿœ"], Others::Unknown),
    rule(&["es"], "Red.es's rules", 3, &["a-zàáçèéíïñòóúü"], Others::Refused),
    rule(&["pl"], "NASK's character sets", 1, &["a-ząćęłńóśźż"], Others::Unknown),
    rule(&["ch"], "SWITCH's character list", 3, &["a-zà-öø-ÿœ"], Others::Refused),
    rule(&["at"], "nic.at's character list", 1, &["a-zà-öø-ÿœšž"], Others::Refused),
    rule(&["be"], "DNS Belgium's rules", 2, &["a-zßàáâãðóôúüþ"], Others::Unknown),
    rule(&["se"], "Internetstiftelsen's IDN table", 2, &["a-zàáâä-öø-úü-þćčđěłńŋřśšţŧźžǎǐǒǔǥǧǩǯəʒ"], Others::Refused),
    rule(&["dk"], "Punktum dk's approved characters", 1, &["a-zßäåæéöøü"], Others::Refused),
    rule(&["no"], "Norid's character list", 2, &["a-záàäčçđéèêŋńñóòôöšŧüžæøå"], Others::Refused),
    rule(&["fi"], "Traficom's rules", 2, &["a-záâäåčđǥǧǩŋõöšŧžʒǯ"], Others::Refused),
    rule(&["pt"], "the .PT registration rules", 2, &["a-zàáâãçéêíóôõú"], Others::Refused),
    rule(&["cz"], "CZ.NIC's rules", 1, &["a-z"], Others::Refused),
    rule(&["ie"], "the .IE naming policy", 1, &["a-záéíóú"], Others::Refused),
    rule(&["ru"], "the Coordination Center's rules", 2, &["a-z"], Others::Refused),
    rule(&["xn--p1ai"], "the Coordination Center's rules", 2, &["а-яё"], Others::Refused),
];

fn in_table(table: &str, c: char) -> bool {
    let mut previous = ['\0'; 2];
    c == '-'
        || c.is_ascii_digit()
        || table.chars().any(|listed| {
            let [from, dash] = previous;
            previous = [dash, listed];
            listed == c || (dash == '-' && (from..=listed).contains(&c))
        })
}

impl Rule {
    pub fn of(suffix: &str) -> Option<&'static Self> {
        RULES.iter().find(|rule| rule.suffixes.contains(&suffix))
    }

    pub fn has(&self, c: char) -> bool {
        self.tables.iter().any(|table| in_table(table, c))
    }

    fn judge(&self, label: &str, suffix: &str) -> Registrability {
        let refused = |reason: String| Registrability::Refused {
            reason,
            source: self.source,
        };
        let stray = label.chars().find(|&c| !self.has(c));
        // Verisign's Latin table is known whole, and leaves out ɑ, ɡ and ɩ on purpose. EURid keeps other scripts for other suffixes.
        let surely_refused = |c: char| match suffix {
            "com" | "net" => c.script() == Script::Latin,
            "eu" => c.script() != Script::Latin,
            _ => self.others == Others::Refused,
        };
        match stray {
            _ if label.chars().count() < self.shortest
                && (label.is_ascii() || self.tables != VERISIGN) =>
            {
                refused(format!("it is shorter than {} characters", self.shortest))
            }
            _ if matches!(suffix, "nl" | "cz") && label.contains("--") => {
                refused("it has two hyphens in a row".to_owned())
            }
            _ if self
                .tables
                .iter()
                .any(|table| label.chars().all(|c| in_table(table, c))) =>
            {
                Registrability::Allowed {
                    source: self.source,
                }
            }
            Some(c) if surely_refused(c) => refused(format!("it has {}", name_character(c))),
            _ if !label.is_single_script() && !label.chars().any(|c| c >= '\u{3000}') => {
                refused("it mixes alphabets".to_owned())
            }
            _ => Registrability::Unknown {
                reason: format!(
                    "{} may allow more than the letters recorded here",
                    self.source
                ),
            },
        }
    }
}

/// Judges the label that would have to be registered for this name to exist.
pub fn registrability(name: &Name) -> Registrability {
    let parts = name.parts();
    let label = to_unicode(parts.label);
    let by_idna = |reason: String| Registrability::Refused {
        reason,
        source: "IDNA2008",
    };
    if let Some(c) = label.chars().find(|&c| !Name::allows_in_context(c)) {
        return by_idna(format!("it has {}", name_character(c)));
    }
    match Rule::of(parts.suffix) {
        _ if !name.is_valid() => by_idna(
            "its hyphens, marks or directions of writing are not in a permitted order".to_owned(),
        ),
        Some(rule) => rule.judge(&label, parts.suffix),
        None => Registrability::Unknown {
            reason: format!("there is no rule here for .{}", to_unicode(parts.suffix)),
        },
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn judges_the_whole_label_by_its_registry() {
        for (verdict, names) in [
            (
                "yes",
                "acme.com ạcme.com аре.com straße.de ąę.org a.de bücher.ch дом.рф a.bc.com",
            ),
            (
                "no",
                "аcme.com ɑcme.com a.com ạcme.de äcme.co.uk straße.ch ab.ch dom.рф a--b.nl -ab.com ab--c.com ☃a.com аре.eu",
            ),
            ("unknown", "acme.xyz acme.pages.dev 日本語.com ñą.org"),
        ] {
            for name in names.split(' ') {
                assert_eq!(
                    registrability(&name.parse().unwrap()).word(),
                    verdict,
                    "{name}"
                );
            }
        }
    }

    #[test]
    fn tables_have_the_sizes_that_their_registries_state() {
        for (suffix, letters) in [("de", 93), ("fr", 30), ("ch", 32), ("at", 34), ("no", 23)] {
            let rule = Rule::of(suffix).unwrap();
            assert_eq!(
                ('\u{80}'..'\u{3000}')
                    .filter(|&c| rule.has(c) && Name::allows(c))
                    .count(),
                letters,
                "{suffix}"
            );
        }
    }
}
