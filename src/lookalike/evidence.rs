//! Weighs one alignment: "this stretch is a disguised brand" against "this stretch is ordinary", in bits.

use std::ops::Range;

use super::align::{Aligner, Alignment, Change, Edit, Reach};
use super::brand::{Brand, Role, Term};
use super::finding::LOW_BITS;
use super::lure::{ABUSED_SUFFIXES, lures_in};
use super::ordinary::{Ordinary, is_separator};
use crate::name::{Parts, to_unicode};

/// A name, taken apart once for all the brands that it comes close to.
pub struct Host<'a> {
    pub parts: Parts<'a>,
    /// The whole name in Unicode.
    pub text: Vec<char>,
    /// What its owner chose: all but the public suffix and a leading `www`.
    pub body: Range<usize>,
    pub label: Range<usize>,
}

impl<'a> Host<'a> {
    pub fn new(ascii: &'a str) -> Self {
        let parts = Parts::of(ascii);
        let text: Vec<char> = to_unicode(ascii).chars().collect();
        let length = |part| to_unicode(part).chars().count();
        let end = text.len().saturating_sub(length(parts.suffix) + 1);
        let start = if parts.subdomain == "www" || parts.subdomain.starts_with("www.") {
            4
        } else {
            0
        };
        Self {
            parts,
            body: start..end,
            label: end.saturating_sub(length(parts.label))..end,
            text,
        }
    }

    fn is_edge(&self, beside: usize) -> bool {
        self.text.get(beside).is_none_or(|&c| is_separator(c))
    }
}

/// What was seen of one term in one name. Positions count characters of the whole name.
#[derive(Clone, Debug)]
pub struct Evidence {
    pub term: Term,
    pub alignment: Alignment,
    /// How many characters after the stretch spell out the brand's own suffix, as in `acme.com.example.net`.
    pub echo: usize,
    pub lures: Vec<&'static str>,
    pub bits: f32,
}

/// The weights, in bits. They are tuned on reported phishing names and benign ones.
mod weight {
    /// Readers recognise a word by its start. A clean end is already rewarded by the character model.
    pub const STARTS_A_WORD: f32 = 4.0;
    pub const WHOLE_LABEL: f32 = 4.0;
    pub const SUBDOMAIN: f32 = 5.0;
    /// For each letter, up to ten, of a term that is spelled out exactly.
    pub const UNCHANGED_LETTER: f32 = 0.55;
    /// For each typo after the first. Each one multiplies the ordinary names that come as close.
    pub const FURTHER_TYPO: f32 = -2.0;
    /// A reader may miss `1` for `l`, but it is no stranger to see than many an honest digit.
    pub const ASCII_LOOKALIKE: f32 = 7.0;
    pub const FOREIGN_LOOKALIKE: f32 = 12.0;
    pub const ECHO: f32 = 6.0;
    pub const LURE: f32 = 5.5;
    pub const ABUSED_SUFFIX: f32 = 6.0;
    pub const SHARED_HOST: f32 = 2.0;
    pub const WELL_KNOWN: f32 = -12.0;
    pub const CORE: f32 = -5.0;
    /// For each letter of the term, up to ten: short terms turn up by chance more often than any model expects.
    pub const LETTER: f32 = 0.7;
}

/// `None` if it plainly cannot reach `floor` bits, which saves the dictionary.
pub fn weigh(
    aligner: &Aligner,
    host: &Host,
    brand: &Brand,
    term: &Term,
    floor: f32,
) -> Option<Evidence> {
    let ordinary = Ordinary::shipped();
    let text = &host.text;
    // In `acme.bank`, the suffix finishes the brand.
    let spills = text[host.label.start..]
        .iter()
        .filter(|&&c| c != '.')
        .eq(&term.text);
    let body = if spills {
        host.label.start..text.len()
    } else {
        host.body.clone()
    };
    let mut alignment = aligner.align(&term.text, &text[body.clone()], Reach::Within);
    let shifted = |range: &Range<usize>| range.start + body.start..range.end + body.start;
    alignment.stretch = shifted(&alignment.stretch);
    alignment
        .edits
        .iter_mut()
        .for_each(|edit| edit.text = shifted(&edit.text));
    let stretch = alignment.stretch.clone();

    let is_foreign = |edit: &&Edit| {
        let unseen = edit.change == Change::Inserted && !text[edit.text.start].is_alphanumeric();
        (edit.change == Change::Lookalike || unseen)
            && !(text[edit.text.clone()]
                .iter()
                .chain(&term.text[edit.term.clone()]))
            .all(char::is_ascii)
    };
    let is_misread = |edit: &&Edit| {
        is_foreign(edit)
            || (edit.change == Change::Lookalike && !text[edit.text.start].is_alphabetic())
    };
    let start = text[..stretch.start]
        .iter()
        .rposition(|&c| is_separator(c))
        .map_or(0, |at| at + 1);
    let end = (stretch.end..)
        .find(|&at| host.is_edge(at))
        .unwrap_or(stretch.end);
    // The words around the stretch as a reader takes them, with foreign lookalikes and digits read as the letters that they imitate.
    let mut read = text[start..end].to_vec();
    for edit in alignment.edits.iter().rev().filter(is_misread) {
        read.splice(
            edit.text.start - start..edit.text.end - start,
            term.text[edit.term.clone()].iter().copied(),
        );
    }

    let echo = if stretch.end < body.end {
        echo(&text[stretch.end..], brand)
    } else {
        0
    };
    let around = [
        &text[body.start..stretch.start],
        &text[(stretch.end + echo).min(body.end)..body.end],
    ]
    .map(String::from_iter);
    let lures: Vec<_> = around.iter().flat_map(|piece| lures_in(piece)).collect();
    let whole_label = stretch.start == host.label.start && stretch.end >= host.label.end;
    let (edits, foreign) = (
        alignment.edits.len(),
        alignment.edits.iter().filter(is_foreign).count(),
    );
    // An honest word in another alphabet has lookalike letters too, but among letters that resemble nothing.
    let is_disguised = foreign > 0
        && edits - foreign <= term.text.len() / 6
        && read.iter().all(|c| c.is_ascii() || term.text.contains(c));
    let lookalikes = alignment.edits.iter().filter(is_misread).count();
    let (typos, letters) = (edits - lookalikes, term.text.len().min(10) as f32);
    let signs = [
        (
            start == stretch.start || text[stretch.start - 1].is_ascii_digit(),
            weight::STARTS_A_WORD,
        ),
        (whole_label, weight::WHOLE_LABEL),
        (stretch.end < host.label.start, weight::SUBDOMAIN),
        (edits == foreign, weight::UNCHANGED_LETTER * letters),
        (lookalikes > foreign, weight::ASCII_LOOKALIKE),
        (typos > 1, weight::FURTHER_TYPO * (typos as f32 - 1.0)),
        (is_disguised, weight::FOREIGN_LOOKALIKE),
        (echo > 0, weight::ECHO),
        (!lures.is_empty(), weight::LURE),
        (
            ABUSED_SUFFIXES.contains(&host.parts.top_level()),
            weight::ABUSED_SUFFIX,
        ),
        (host.parts.shared_host, weight::SHARED_HOST),
        (term.role == Role::Core, weight::CORE),
    ];
    let context: f32 = signs
        .iter()
        .filter(|(seen, _)| *seen)
        .map(|(_, bits)| bits)
        .sum();
    let mut bits = context + weight::LETTER * letters - alignment.bits;
    // The brand alone is always worth a look. So is one too long for chance, one slip away or with just a lure word.
    let beside = if whole_label {
        0
    } else {
        around
            .iter()
            .flat_map(|piece| piece.chars())
            .filter(|&c| !is_separator(c))
            .count()
    };
    let extra = beside.saturating_sub(lures.first().map_or(0, |lure| lure.len()));
    let is_bare = term.role == Role::Label
        && if term.text.len() >= 6 {
            edits + extra <= 1
        } else {
            whole_label && edits == 0
        };
    if !is_bare
        && bits
            + ordinary.most_bits(
                &read,
                stretch.start - start..read.len() - (end - stretch.end),
            )
            < floor
    {
        return None;
    }
    let well_known = ordinary.is_well_known(host.parts.domain);
    bits += if well_known { weight::WELL_KNOWN } else { 0.0 };
    bits += ordinary.bits(&read)
        - ordinary.bits(&text[start..stretch.start])
        - ordinary.bits(&text[stretch.end..end]);
    if is_bare && !well_known && (edits + extra == 0 || !ordinary.is_word(&read) || is_disguised) {
        bits = bits.max(LOW_BITS + 0.1 * bits.max(0.0));
    }
    Some(Evidence {
        term: term.clone(),
        alignment,
        echo,
        lures,
        bits,
    })
}

/// The length of the brand's suffix at the start of `after`, however it is punctuated.
fn echo(after: &[char], brand: &Brand) -> usize {
    let suffix = to_unicode(brand.domain.parts().suffix);
    let mut letters = after.iter().enumerate().filter(|&(_, &c)| !is_separator(c));
    let mut length = 0;
    for wanted in suffix.chars().filter(|&c| c != '.') {
        match letters.next() {
            Some((at, &c)) if c == wanted => length = at + 1,
            _ => return 0,
        }
    }
    let ends_a_word = after.get(length).is_none_or(|c| !c.is_alphabetic());
    if ends_a_word { length } else { 0 }
}
