//! From whatever a person wrote to lower-case punycode.

use std::borrow::Cow;
use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, MatchKind};
use idna::uts46::{AsciiDenyList, DnsLength, Hyphens, Uts46};
use unicode_normalization::UnicodeNormalization;

use super::{MAX_LABEL, MAX_NAME};

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NotAName {
    #[error("it is empty")]
    Empty,
    #[error("it has no ending such as .com")]
    NoSuffix,
    #[error("it has two dots in a row, or starts with one")]
    EmptyLabel,
    #[error("it is longer than a domain name can be")]
    TooLong,
    #[error("it is an address or a number, not a name")]
    Numeric,
    #[error("it contains {0:?}, which no domain name can")]
    Character(char),
    #[error("it has bytes that are not UTF-8 text")]
    Undecodable,
}

/// The host in a domain name, URL, e-mail address or defanged form of these. Borrows when it is clean already.
pub fn normalize(text: &str) -> Result<Cow<'_, str>, NotAName> {
    if check(text).is_ok() {
        return Ok(Cow::Borrowed(text));
    }
    let refanged = refang(text);
    let ascii = to_ascii(host_of(&refanged))?;
    let ascii = ascii.strip_suffix('.').unwrap_or(&ascii);
    check(ascii)?;
    Ok(Cow::Owned(ascii.to_owned()))
}

/// One label in punycode, with no mapping and no checks.
pub fn label_to_ascii(label: &str) -> Option<Cow<'_, str>> {
    if label.is_ascii() {
        return Some(Cow::Borrowed(label));
    }
    idna::punycode::encode_str(label).map(|encoded| Cow::Owned(format!("xn--{encoded}")))
}

const STRAY: u8 = 1;
const DOT: u8 = 2;

/// What each byte is, as flags. A table, since every line of a feed is checked.
static BYTE_FLAGS: [u8; 256] = {
    let mut table = [STRAY; 256];
    let mut byte = 0;
    while byte < table.len() {
        table[byte] = match byte as u8 {
            b'a'..=b'z' | b'0'..=b'9' | b'-' | b'_' => 0,
            b'.' => DOT,
            _ => STRAY,
        };
        byte += 1;
    }
    table
};

fn is_host_byte(byte: u8) -> bool {
    BYTE_FLAGS[usize::from(byte)] != STRAY
}

fn check(ascii: &str) -> Result<(), NotAName> {
    let bytes = ascii.as_bytes();
    // Folded without an early exit, since nearly every line of a feed passes and branches cost more.
    let mut any = 0;
    let mut twice_running = 0;
    let mut previous = DOT;
    for &byte in bytes {
        let flags = BYTE_FLAGS[usize::from(byte)];
        any |= flags;
        twice_running |= flags & previous;
        previous = flags;
    }
    if any & STRAY != 0 {
        let stray = ascii
            .chars()
            .find(|&c| !c.is_ascii() || !is_host_byte(c as u8));
        return Err(NotAName::Character(stray.unwrap_or_default()));
    }
    match bytes {
        [] => Err(NotAName::Empty),
        _ if (twice_running | previous) == DOT => Err(NotAName::EmptyLabel),
        _ if any != DOT => Err(NotAName::NoSuffix),
        _ if bytes.iter().rfind(|byte| !byte.is_ascii_digit()) == Some(&b'.') => {
            Err(NotAName::Numeric)
        }
        _ if bytes.len() > MAX_LABEL
            && (bytes.len() > MAX_NAME || ascii.split('.').any(|l| l.len() > MAX_LABEL)) =>
        {
            Err(NotAName::TooLong)
        }
        _ => Ok(()),
    }
}

fn refang(text: &str) -> String {
    const FANGS: [(&str, &str); 14] = [
        ("[.]", "."),
        ("(.)", "."),
        ("{.}", "."),
        ("[dot]", "."),
        ("(dot)", "."),
        (" [.] ", "."),
        (" [dot] ", "."),
        ("\\.", "."),
        ("[:]", ":"),
        ("[://]", "://"),
        ("[/]", "/"),
        ("[@]", "@"),
        ("[at]", "@"),
        ("(at)", "@"),
    ];
    static FINDER: LazyLock<AhoCorasick> = LazyLock::new(|| {
        let mut builder = AhoCorasick::builder();
        builder
            .ascii_case_insensitive(true)
            .match_kind(MatchKind::LeftmostLongest);
        builder
            .build(FANGS.map(|(defanged, _)| defanged))
            .expect("a few short patterns")
    });
    FINDER.replace_all(text, &FANGS.map(|(_, plain)| plain))
}

fn host_of(text: &str) -> &str {
    let is_wrapping = |c: char| c.is_whitespace() || "\"'<>,;\u{feff}“”‘’".contains(c);
    // `Jo <jo@example.com>`, as mail programs write it.
    let bracketed = text
        .trim_end()
        .strip_suffix('>')
        .and_then(|rest| rest.rsplit_once('<'));
    let text = bracketed
        .map_or(text, |(_, address)| address)
        .trim_matches(is_wrapping);
    let after_scheme = match text.split_once("://") {
        Some((scheme, rest))
            if scheme
                .bytes()
                .all(|b| b.is_ascii_alphanumeric() || b == b'+') =>
        {
            rest
        }
        _ => text.strip_prefix("//").unwrap_or(text),
    };
    // Browsers end the authority at a backslash too, and take the host from after its last `@`.
    let authority = after_scheme
        .split(['/', '\\', '?', '#'])
        .next()
        .unwrap_or("");
    let host = match authority.rsplit_once('@') {
        Some((user, host)) if !user.contains([' ', '\t', ',', ';']) => host,
        _ => authority,
    };
    let host = match host.rsplit_once(':') {
        Some((host, port)) if port.bytes().all(|b| b.is_ascii_digit()) => host,
        _ => host,
    };
    host.strip_prefix("*.").unwrap_or(host)
}

fn to_ascii(host: &str) -> Result<String, NotAName> {
    if host.len() > 4 * MAX_NAME {
        return Err(NotAName::TooLong);
    }
    if host.contains(char::REPLACEMENT_CHARACTER) {
        return Err(NotAName::Undecodable);
    }
    let mapped = |text: &str| {
        let ascii = Uts46::new().to_ascii(
            text.as_bytes(),
            AsciiDenyList::EMPTY,
            Hyphens::Allow,
            DnsLength::Ignore,
        );
        ascii.ok().map(Cow::into_owned)
    };
    if let Some(ascii) = mapped(host) {
        return Ok(ascii);
    }
    // IDNA rejects it, but it can still deceive: encode the offending labels as they stand.
    let as_written = |label: &str| {
        let label: String = label.to_lowercase().nfc().collect();
        match label.chars().find(|c| c.is_whitespace() || c.is_control()) {
            Some(stray) => Err(NotAName::Character(stray)),
            None => label_to_ascii(&label)
                .map(Cow::into_owned)
                .ok_or(NotAName::TooLong),
        }
    };
    let labels = host
        .split(['.', '。', '．', '｡'])
        .map(|label| mapped(label).map_or_else(|| as_written(label), Ok));
    Ok(labels.collect::<Result<Vec<_>, _>>()?.join("."))
}

#[cfg(test)]
mod tests {
    use super::super::{Name, inert};
    use super::*;

    #[test]
    fn every_spelling_comes_to_one_name() {
        for written in [
            "bücher.example",
            "BÜCHER.Example.",
            "xn--bcher-kva.example",
            "XN--BCHER-KVA.EXAMPLE",
            "bu\u{308}cher。example",
            " https://bücher.example:8443/a?b=c#d ",
            "hxxps[:]//bücher[.]example/x",
            "bücher[DOT]example",
            "*.bücher.example",
            "Jo <jo@bücher.example>",
            "mailto:jo@bücher.example",
            "\"bücher.example\",",
            "http://bank.com@bücher.example/",
            "http://bücher.example\\@bank.com",
            "bücher.example/?next=https://bank.com",
            "bü\u{200b}cher.example",
        ] {
            assert_eq!(
                normalize(written).as_deref(),
                Ok("xn--bcher-kva.example"),
                "{written}"
            );
        }
    }

    #[test]
    fn says_why_text_is_no_name() {
        let long = format!("{}.com", "a".repeat(64));
        for (text, why) in [
            ("", NotAName::Empty),
            ("acme", NotAName::NoSuffix),
            ("a..com", NotAName::EmptyLabel),
            (".com", NotAName::EmptyLabel),
            ("192.0.2.1", NotAName::Numeric),
            ("a b.com", NotAName::Character(' ')),
            ("b\u{fffd}cher.de", NotAName::Undecodable),
            (&long, NotAName::TooLong),
        ] {
            assert_eq!(normalize(text), Err(why), "{text}");
        }
    }

    #[test]
    fn a_name_that_idna_rejects_is_kept_and_marked() {
        let name: Name = "pay\u{202e}pal.com".parse().unwrap();
        assert!(!name.is_valid());
        assert_eq!(inert(&name.unicode()), "pay\\u{202e}pal.com");
        assert!("faß.de".parse::<Name>().unwrap().is_valid());
    }

    #[test]
    fn splits_at_the_public_suffix() {
        let split = |text: &str| {
            let name: Name = text.parse().unwrap();
            let parts = name.parts();
            format!(
                "{}|{}|{}|{}|{}",
                parts.subdomain, parts.label, parts.suffix, parts.shared_host, parts.is_suffix
            )
        };
        assert_eq!(split("a.b.acme.co.uk"), "a.b|acme|co.uk|false|false");
        assert_eq!(split("acme.pages.dev"), "|acme|pages.dev|true|false");
        assert_eq!(split("gov.uk"), "|gov|uk|false|true");
    }

    proptest::proptest! {
        #![proptest_config(crate::seeded_cases(2000))]

        #[test]
        fn parsing_is_idempotent(text in "[a-cA.0:/@\\[\\]xn\\-üß\u{202e}\u{200d}\u{5d0}。 ]{0,14}(\\.com)?|\\PC{0,20}\\.de") {
            if let Ok(name) = text.parse::<Name>() {
                assert_eq!(name.ascii().parse(), Ok(name.clone()));
                assert!(name.ascii().ends_with(name.parts().domain));
                if name.is_valid() {
                    assert_eq!(name.unicode().parse(), Ok(name.clone()));
                }
            }
        }
    }
}
