//! Derives from signals the ways in which a name imitates a brand, and the words for them.

use itertools::Itertools;
use unicode_script::{Script, UnicodeScript};
use unicode_security::MixedScript;

use super::align::{Change, Edit};
use super::finding::{Kind, Kinds};
use super::host::Host;
use super::signals::Signals;
use super::term::Role;
use crate::name::{Name, inert, to_unicode};

/// `ɑ (U+0251, Latin small letter alpha)`. Everyday characters need only quotes.
pub fn name_character(c: char) -> String {
    let shown = inert(c.encode_utf8(&mut [0; 4])).into_owned();
    match c {
        '0'..='9' => format!("the digit {c}"),
        '-' => "a hyphen".to_owned(),
        '.' => "a dot".to_owned(),
        _ if c.is_ascii() => format!("“{shown}”"),
        // Its Unicode name only repeats its number.
        _ if c.script() == Script::Han => format!("{shown} (U+{:04X})", u32::from(c)),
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

/// One thing to say about a name.
enum Remark<'a> {
    Edit(&'a Edit),
    Subdomain,
    CopiedSuffix,
    Lures,
    TextAround,
    Core,
    Alias,
    OwnWord,
    SharedHost,
    OtherSuffix,
    MixedScripts,
    Invalid,
    /// For want of anything more particular.
    HoldsTheTerm,
}

/// A name, its brand, and what was measured of the two.
pub(super) struct Explanation<'a> {
    pub name: &'a Name,
    pub host: &'a Host<'a>,
    pub brand: &'a Name,
    pub signals: &'a Signals,
}

impl<'a> Explanation<'a> {
    pub fn kinds(&self) -> Kinds {
        let mut kinds = Kinds::default();
        for remark in self.remarks() {
            kinds.add(self.kind(&remark));
        }
        kinds
    }

    pub fn reason(&self) -> String {
        let remarks = self.remarks();
        remarks.iter().map(|remark| self.sentence(remark)).join(" ")
    }

    fn remarks(&self) -> Vec<Remark<'a>> {
        let Self {
            name,
            host,
            signals,
            ..
        } = *self;
        let stretch = &signals.alignment.stretch;
        let is_in_subdomain = signals.facts.is_in_subdomain == 1;
        let stands_alone =
            stretch.start <= host.label.start && stretch.end + signals.echo >= host.label.end;
        let mut remarks = signals
            .alignment
            .edits
            .iter()
            .map(Remark::Edit)
            .collect_vec();
        if is_in_subdomain {
            remarks.push(Remark::Subdomain);
        }
        if signals.echo > 0 {
            remarks.push(Remark::CopiedSuffix);
        }
        if !signals.lures.is_empty() {
            remarks.push(Remark::Lures);
        } else if !is_in_subdomain && !stands_alone {
            remarks.push(Remark::TextAround);
        }
        match signals.term.role {
            Role::Label | Role::Halves(_) => {}
            Role::Core => remarks.push(Remark::Core),
            Role::Alias => remarks.push(Remark::Alias),
        }
        if signals.raising_word.is_some() {
            remarks.push(Remark::OwnWord);
        }
        if host.parts.shared_host {
            remarks.push(Remark::SharedHost);
        } else if stands_alone && signals.echo == 0 && host.parts.suffix != self.own_suffix() {
            remarks.push(Remark::OtherSuffix);
        }
        let is_mixed = |label: &str| !label.is_single_script();
        if name.is_international() && name.unicode().split('.').any(is_mixed) {
            remarks.push(Remark::MixedScripts);
        }
        if !name.is_valid() {
            remarks.push(Remark::Invalid);
        }
        if remarks.is_empty() {
            remarks.push(Remark::HoldsTheTerm);
        }
        remarks
    }

    fn own_suffix(&self) -> &str {
        self.brand.parts().suffix
    }

    fn kind(&self, remark: &Remark) -> Kind {
        let text = &self.host.text;
        match remark {
            Remark::Edit(edit) if edit.change == Change::Lookalike => Kind::Homoglyph,
            Remark::Edit(edit) if edit.is_unseen(text) && !text[edit.text.start].is_ascii() => {
                Kind::Homoglyph
            }
            Remark::Edit(_) => Kind::Typo,
            Remark::Subdomain => Kind::Subdomain,
            Remark::CopiedSuffix => Kind::FoldedSuffix,
            Remark::Lures | Remark::OwnWord => Kind::LureWord,
            Remark::TextAround | Remark::Core | Remark::Alias | Remark::HoldsTheTerm => {
                Kind::AddedWords
            }
            Remark::SharedHost => Kind::SharedHosting,
            Remark::OtherSuffix if is_one_slip(self.host.parts.suffix, self.own_suffix()) => {
                Kind::SuffixTypo
            }
            Remark::OtherSuffix => Kind::OtherSuffix,
            Remark::MixedScripts => Kind::MixedScripts,
            Remark::Invalid => Kind::Invalid,
        }
    }

    fn sentence(&self, remark: &Remark) -> String {
        let Self { host, signals, .. } = *self;
        let shown = |ascii: &str| inert(&to_unicode(ascii)).into_owned();
        let found = quoted(&host.text[signals.alignment.stretch.clone()]);
        let term = &signals.term.text;
        match remark {
            Remark::Edit(edit) => tell(edit, term, &host.text),
            Remark::Subdomain => {
                let owner = shown(host.parts.domain);
                format!("{found} is only a subdomain: the real owner is {owner}.")
            }
            Remark::CopiedSuffix => {
                let own = shown(self.own_suffix());
                format!("It copies the ending “.{own}” into the name.")
            }
            Remark::Lures => {
                let lures = signals
                    .lures
                    .iter()
                    .map(|lure| quoted(&host.text[lure.clone()]));
                let lures = lures.unique().join(" and ");
                format!("It adds {lures} to {found}, as phishing names often do.")
            }
            Remark::TextAround => format!("It has {found} with other text around it."),
            Remark::Core => {
                let label = shown(self.brand.parts().label);
                format!("{} is the distinctive part of “{label}”.", quoted(term))
            }
            Remark::Alias => format!("{} is another name of the brand.", quoted(term)),
            Remark::OwnWord => {
                let word = inert(signals.raising_word.as_deref().unwrap_or_default());
                format!("It has “{word}”, which the brand's imitators are known to use.")
            }
            Remark::SharedHost => {
                let suffix = shown(host.parts.suffix);
                format!("It is on {suffix}, where anyone can pick a name.")
            }
            Remark::OtherSuffix => {
                let suffix = shown(host.parts.suffix);
                let own = shown(self.own_suffix());
                format!("It ends in “.{suffix}” instead of “.{own}”.")
            }
            Remark::MixedScripts => "It mixes alphabets, which most registries refuse.".to_owned(),
            Remark::Invalid => {
                "It is not a valid domain name, but can still deceive in text.".to_owned()
            }
            Remark::HoldsTheTerm => format!("It has {found} in its name."),
        }
    }
}
