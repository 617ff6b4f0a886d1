//! Puts evidence into plain words, and into marks on the two names.

use itertools::Itertools;
use unicode_security::MixedScript;

use super::align::{Aligner, Change, Edit};
use super::brand::{Brand, Role};
use super::evidence::{Evidence, Host};
use super::finding::{Finding, Kind, Kinds, Score};
use super::scanner::strongest;
use crate::name::{Name, inert, to_unicode};

/// `ɑ (U+0251, Latin small letter alpha)`. Everyday characters need only quotes.
pub fn name_character(c: char) -> String {
    let shown = inert(c.encode_utf8(&mut [0; 4])).into_owned();
    match c {
        '0'..='9' => format!("the digit {c}"),
        '-' => "a hyphen".to_owned(),
        '.' => "a dot".to_owned(),
        _ if c.is_ascii() => format!("“{shown}”"),
        _ => {
            let name =
                unicode_names2::name(c).map_or("UNASSIGNED".to_owned(), |name| name.to_string());
            format!(
                "{shown} (U+{:04X}, {}{})",
                u32::from(c),
                &name[..1],
                name[1..].to_lowercase()
            )
        }
    }
}

fn quoted(text: &[char]) -> String {
    format!("“{}”", inert(&String::from_iter(text)))
}

fn named(text: &[char]) -> String {
    match text {
        [one] => name_character(*one),
        _ => quoted(text),
    }
}

/// `The second “a”`, counting only where the term has several.
fn which(term: &[char], edit: &Edit) -> String {
    let was = &term[edit.term.clone()];
    let count = |text: &[char]| {
        text.windows(was.len())
            .filter(|window| *window == was)
            .count()
    };
    let ordinals = ["first ", "second ", "third ", "fourth ", "fifth "];
    let ordinal = if count(term) > 1 {
        ordinals
            .get(count(&term[..edit.term.end]) - 1)
            .unwrap_or(&"later ")
    } else {
        ""
    };
    format!("The {ordinal}{}", quoted(was))
}

fn tell(edit: &Edit, term: &[char], text: &[char]) -> String {
    let is = &text[edit.text.clone()];
    match edit.change {
        Change::Lookalike => format!("{} is really {}.", which(term, edit), named(is)),
        Change::Replaced => format!("{} is changed to {}.", which(term, edit), named(is)),
        Change::Omitted => format!("{} is missing.", which(term, edit)),
        Change::Swapped => format!("{} is turned round to {}.", which(term, edit), quoted(is)),
        Change::Inserted if edit.term.start == 0 => format!("It puts {} in front.", named(is)),
        Change::Inserted => format!(
            "It adds {} after {}.",
            named(is),
            quoted(&term[..edit.term.start])
        ),
    }
}

fn is_one_slip(a: &str, b: &str) -> bool {
    let (short, long) = if a.len() <= b.len() {
        (a.as_bytes(), b.as_bytes())
    } else {
        (b.as_bytes(), a.as_bytes())
    };
    let same = short.iter().zip(long).take_while(|(a, b)| a == b).count();
    let (short, long) = (&short[same..], &long[same..]);
    match (short, long) {
        ([a, b, rest @ ..], [c, d, other @ ..]) if a == d && b == c => rest == other,
        (_, [_, other @ ..]) => short == other || short.get(1..) == Some(other),
        _ => false,
    }
}

pub(super) fn describe(name: Name, host: &Host, brand: &Brand, evidence: &Evidence) -> Finding {
    let Evidence {
        term,
        alignment,
        echo,
        lures,
        bits,
    } = evidence;
    let (text, stretch) = (&host.text, &alignment.stretch);
    let (mut kinds, mut sentences) = (Kinds::default(), Vec::new());
    let mut say = |kind, sentence| {
        kinds.add(kind);
        sentences.push(sentence);
    };
    for edit in &alignment.edits {
        let unseen = edit.change == Change::Inserted
            && !text[edit.text.start].is_alphanumeric()
            && !text[edit.text.start].is_ascii();
        say(
            if edit.change == Change::Lookalike || unseen {
                Kind::Homoglyph
            } else {
                Kind::Typo
            },
            tell(edit, &term.text, text),
        );
    }
    let found = quoted(&text[stretch.clone()]);
    let in_subdomain = stretch.end < host.label.start;
    let (suffix, own_suffix) = (host.parts.suffix, brand.domain.parts().suffix);
    let shown = |ascii: &str| inert(&to_unicode(ascii)).into_owned();
    if in_subdomain {
        say(
            Kind::Subdomain,
            format!(
                "{found} is only a subdomain: the real owner is {}.",
                shown(host.parts.domain)
            ),
        );
    }
    if *echo > 0 {
        say(
            Kind::FoldedSuffix,
            format!(
                "It copies the ending “.{}” into the name.",
                shown(own_suffix)
            ),
        );
    }
    let stands_alone = stretch.start <= host.label.start && stretch.end + echo >= host.label.end;
    if !lures.is_empty() {
        say(
            Kind::LureWord,
            format!(
                "It adds {} to {found}, as phishing names often do.",
                lures
                    .iter()
                    .unique()
                    .map(|w| format!("“{w}”"))
                    .join(" and ")
            ),
        );
    } else if !in_subdomain && !stands_alone {
        say(
            Kind::AddedWords,
            format!("It has {found} with other text around it."),
        );
    }
    if term.role == Role::Core {
        say(
            Kind::AddedWords,
            format!(
                "{} is the distinctive part of “{}”.",
                quoted(&term.text),
                inert(&brand.label())
            ),
        );
    }
    if brand
        .keywords
        .iter()
        .any(|word| word.chars().eq(term.text.iter().copied()))
    {
        say(
            Kind::AddedWords,
            format!("{} is one of the brand's keywords.", quoted(&term.text)),
        );
    }
    if host.parts.shared_host {
        say(
            Kind::SharedHosting,
            format!("It is on {}, where anyone can pick a name.", shown(suffix)),
        );
    } else if stands_alone && *echo == 0 && suffix != own_suffix {
        let kind = if is_one_slip(suffix, own_suffix) {
            Kind::SuffixTypo
        } else {
            Kind::OtherSuffix
        };
        say(
            kind,
            format!(
                "It ends in “.{}” instead of “.{}”.",
                shown(suffix),
                shown(own_suffix)
            ),
        );
    }
    if name.is_international()
        && name
            .unicode()
            .split('.')
            .any(|label| !label.is_single_script())
    {
        say(
            Kind::MixedScripts,
            "It mixes alphabets, which most registries refuse.".to_owned(),
        );
    }
    if !name.is_valid() {
        say(
            Kind::Invalid,
            "It is not a valid domain name, but can still deceive in text.".to_owned(),
        );
    }
    if sentences.is_empty() {
        kinds.add(Kind::AddedWords);
        sentences.push(format!("It has {found} in its name."));
    }
    Finding {
        name,
        brand: brand.domain.clone(),
        score: Score::from_bits(*bits),
        kinds,
        reason: sentences.join(" "),
    }
}

/// Which characters to point out when a name is drawn beside its brand.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Marks {
    pub in_brand: Vec<usize>,
    pub in_name: Vec<usize>,
    /// The characters of the name that imitate the brand.
    pub stretch: std::ops::Range<usize>,
}

impl Marks {
    pub fn between(aligner: &Aligner, brand: &Brand, name: &Name) -> Self {
        let host = Host::new(name.ascii());
        let Some(Evidence { alignment, .. }) =
            strongest(aligner, &host, brand, brand.terms().iter(), f32::MIN)
        else {
            return Self::default();
        };
        // A name that was found by a keyword has nothing of the brand's label to point at.
        if alignment.edits.len() * 2 > brand.label().chars().count() + 1
            && alignment
                .edits
                .iter()
                .any(|edit| edit.change != Change::Lookalike)
        {
            return Self {
                stretch: host.body,
                ..Self::default()
            };
        }
        let mut marks = Self {
            in_brand: alignment
                .edits
                .iter()
                .flat_map(|edit| edit.term.clone())
                .collect(),
            in_name: alignment
                .edits
                .iter()
                .flat_map(|edit| edit.text.clone())
                .collect(),
            stretch: alignment.stretch.clone(),
        };
        // With the brand spelled rightly, what differs is everything around it.
        if alignment.edits.is_empty() {
            let ending = if host.parts.suffix == brand.domain.parts().suffix {
                0..0
            } else {
                host.body.end + 1..host.text.len()
            };
            marks.in_name = host
                .body
                .clone()
                .chain(ending)
                .filter(|at| !alignment.stretch.contains(at))
                .collect();
        }
        marks
    }
}
