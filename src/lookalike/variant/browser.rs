//! Whether a browser shows a name as Unicode or falls back to punycode.
//!
//! The rules are those of Chromium's `idn_spoof_checker.cc` and Firefox's `nsIDNService.cpp`, less the ones for kana and ideographs.

use itertools::Itertools;
use unicode_normalization::char::is_combining_mark;
use unicode_script::{Script, UnicodeScript};
use unicode_security::{GeneralSecurityProfile, RestrictionLevel, RestrictionLevelDetection};

use crate::glyph::skeleton;
use crate::lookalike::ordinary::Ordinary;
use crate::name::Name;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shown {
    Unicode,
    Punycode(&'static str),
    /// Chrome compares with a list of top sites that changes with each release.
    UnlessTopSite,
}

impl Shown {
    pub fn word(self) -> &'static str {
        match self {
            Self::Unicode => "unicode",
            Self::Punycode(_) => "punycode",
            Self::UnlessTopSite => "depends",
        }
    }

    pub fn sentence(self, browser: &str) -> String {
        match self {
            Self::Unicode => format!("{browser} shows it as drawn."),
            Self::Punycode(why) => format!("{browser} shows it as punycode, because {why}."),
            Self::UnlessTopSite => format!(
                "{browser} shows it as drawn, unless your domain is on its list of top sites."
            ),
        }
    }
}

/// A script, its letters that pass for Latin ones, and the suffixes under which a label of only those is honest.
type WholeScript = (Script, &'static str, &'static str);

const CYRILLIC_SUFFIXES: &str = "bg by kz pyc ru su ua uz";
const CHROME_WHOLE_SCRIPT: &[WholeScript] = &[
    (
        Script::Cyrillic,
        "аысԁеԍһіюкјӏорԗԛѕтԝхуъьҽпгѵѡ",
        CYRILLIC_SUFFIXES,
    ),
    (Script::Greek, "αικνρυωηοτ", "gr"),
    (Script::Armenian, "ագզէլհյոսւօՙց", "am"),
    (Script::Georgian, "იოყძხჽჿ", "ge"),
    (
        Script::Hebrew,
        "\u{5d3}\u{5d5}\u{5d7}\u{5d9}\u{5df}\u{5e1}\u{5f0}\u{5f2}\u{5f3}",
        "il",
    ),
    (Script::Thai, "บพเแ๐", "th"),
];
const FIREFOX_WHOLE_SCRIPT: &[WholeScript] = &[
    (
        Script::Cyrillic,
        "аысԁеԍһіюкјӏморԗԛѕԝхуъьҽпгѵѡ",
        CYRILLIC_SUFFIXES,
    ),
    (Script::Thai, "บพฟรเแ๐", "th"),
];
const DIGIT_LOOKALIKES: &str = "θ२২੨૨೩೭շзҙӡउওਤ੩૩౩ဒვპੜკ੫丩ㄐճ৪੪୫૭୨౨";

pub fn chrome_allows(c: char) -> bool {
    let removed = matches!(u32::from(c), 0x138 | 0x2bb | 0x2bc | 0x2ec | 0x338 | 0x58a | 0x1cd..=0x1dc | 0x1c80..=0x1c8f | 0x1e00..=0x1e9b
        | 0x1f00..=0x1fff | 0x2010 | 0x2019 | 0x2027 | 0x30a0 | 0xa640..=0xa69f | 0xa720..=0xa7ff);
    c.identifier_allowed() && !removed
}

fn firefox_allows(c: char) -> bool {
    c.identifier_allowed()
        && !matches!(
            c,
            '\u{2bb}'
                | '\u{2bc}'
                | '\u{338}'
                | '\u{58a}'
                | '\u{2010}'
                | '\u{2019}'
                | '\u{2027}'
                | '\u{30a0}'
        )
}

fn objection(
    label: &str,
    top_level: &str,
    allows: fn(char) -> bool,
    whole_scripts: &[WholeScript],
) -> Option<&'static str> {
    let is_local = |c| match c {
        'þ' | 'ð' => matches!(top_level, "is" | "fo"),
        'ə' => top_level == "az",
        '·' => top_level == "cat",
        _ => true,
    };
    let passes_for_latin = |&(script, letters, suffixes): &WholeScript| {
        let mut own = label.chars().filter(|c| c.script() == script).peekable();
        let at_home = suffixes.split(' ').contains(&top_level)
            || top_level.chars().any(|c| c.script() == script);
        !at_home && own.peek().is_some() && own.all(|c| letters.contains(c))
    };
    let hides_a_mark = |(base, mark)| {
        is_combining_mark(mark)
            && (base == mark || base == 'ı' || (mark == '\u{307}' && "ijl".contains(base)))
    };
    let objections = [
        (!label.chars().all(allows), "it has a rare character"),
        (
            !label.check_restriction_level(RestrictionLevel::HighlyRestrictive),
            "it mixes alphabets",
        ),
        (
            !label.chars().all(is_local),
            "it has a letter that belongs to another country's suffix",
        ),
        (
            whole_scripts.iter().any(passes_for_latin),
            "all its letters pass for Latin ones",
        ),
        (
            label
                .chars()
                .all(|c| c.is_ascii_digit() || DIGIT_LOOKALIKES.contains(c)),
            "it passes for a number",
        ),
        (
            label.chars().tuple_windows().any(hides_a_mark),
            "it has a hidden accent",
        ),
    ];
    objections
        .into_iter()
        .find(|(applies, _)| *applies)
        .map(|(_, why)| why)
}

fn shown(name: &Name, allows: fn(char) -> bool, whole_scripts: &[WholeScript]) -> Shown {
    let text = name.unicode();
    let top_level = text.rsplit('.').next().unwrap_or("");
    let mut objections = text
        .split('.')
        .filter(|label| !label.is_ascii())
        .filter_map(|label| objection(label, top_level, allows, whole_scripts));
    objections.next().map_or(Shown::Unicode, Shown::Punycode)
}

pub fn chrome(name: &Name, brand: &Name) -> Shown {
    // Chrome folds a few letters beyond Unicode's confusables.
    let folded = |name: &Name| {
        skeleton(
            &name
                .unicode()
                .replace('ł', "l")
                .replace('ø', "o")
                .replace('đ', "d")
                .replace('ħ', "h")
                .replace('ŧ', "t"),
        )
    };
    let is_like_a_top_site = || {
        name.is_international()
            && Ordinary::shipped().is_well_known(brand.ascii())
            && folded(name) == folded(brand)
    };
    match shown(name, chrome_allows, CHROME_WHOLE_SCRIPT) {
        Shown::Unicode if is_like_a_top_site() => Shown::UnlessTopSite,
        shown => shown,
    }
}

pub fn firefox(name: &Name) -> Shown {
    shown(name, firefox_allows, FIREFOX_WHOLE_SCRIPT)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn follows_each_browser() {
        for (name, expected) in [
            ("app1e.com", "unicode unicode"),
            ("äcme.com", "unicode unicode"),
            ("äpple.com", "depends unicode"),
            ("аpple.com", "punycode punycode"),
            ("аррӏе.com", "punycode punycode"),
            ("аррӏе.ru", "unicode unicode"),
            ("ικα.com", "punycode unicode"),
            ("þcme.com", "punycode punycode"),
            ("þcme.is", "unicode unicode"),
            ("ɑpple.com", "punycode punycode"),
        ] {
            let name = name.parse().unwrap();
            assert_eq!(
                format!(
                    "{} {}",
                    chrome(&name, &"apple.com".parse().unwrap()).word(),
                    firefox(&name).word()
                ),
                expected,
                "{}",
                name.unicode()
            );
        }
    }
}
