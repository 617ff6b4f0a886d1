//! What can be measured of one of a brand's terms in one name. `score.rs` says what it is worth.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::align::{Aligner, Alignment, Change, Edit, Reach};
use super::brand::{Brand, Role, Term};
use super::host::Host;
use super::lure::{ABUSED_SUFFIXES, lures_in};
use super::ordinary::{Ordinary, is_separator};
use super::score;
use crate::name::to_unicode;

/// A term this long is not in a name by chance, even with one slip.
const TOO_LONG_FOR_CHANCE: usize = 6;
/// A disguise in foreign letters may have one typo for every so many letters.
const LETTERS_A_TYPO: usize = 6;

/// Positions count the characters of the whole name in Unicode.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Signals {
    pub term: Term,
    /// Where the term stands in the name, and what was changed in it.
    pub alignment: Alignment,
    /// How many characters after the stretch spell the brand's suffix, as in `acme.com.evil.net`.
    pub echo: usize,
    /// The words beside the stretch that phishing favours.
    pub lures: Vec<String>,
    pub starts_a_word: bool,
    pub is_whole_label: bool,
    pub is_in_subdomain: bool,
    /// Edits that put a letter of another alphabet, an accent or an unseen character in.
    pub foreign_lookalikes: usize,
    /// Edits such as `1` for `l`.
    pub digit_lookalikes: usize,
    /// Apart from its foreign lookalikes, the word reads as plain letters.
    pub is_disguised: bool,
    /// The name is the term alone, or one slip or one lure word away from a long term.
    pub is_bare: bool,
    /// A bare name that is a slip away is a dictionary word too, as `phase` is beside `chase`.
    pub is_another_word: bool,
    pub has_abused_suffix: bool,
    pub is_on_shared_host: bool,
    /// The registered domain is among the most visited.
    pub is_well_known: bool,
    /// How unlikely ordinary text is to hold the stretch, in bits.
    pub surprise: f32,
}

impl Signals {
    /// `None` if the score plainly cannot reach `floor` bits, which saves the dictionary.
    pub fn measure(
        aligner: &Aligner,
        host: &Host,
        brand: &Brand,
        term: &Term,
        floor: f32,
    ) -> Option<Self> {
        let ordinary = Ordinary::shipped();
        let text = &host.text;
        let (body, alignment) = align(aligner, host, term);
        let stretch = alignment.stretch.clone();
        let words = host.words_around(&stretch);
        let (read, foreign_lookalikes, digit_lookalikes) = as_read(host, term, &alignment, &words);

        let echo = if stretch.end < body.end {
            echo(&text[stretch.end..], brand)
        } else {
            0
        };
        let before = &text[body.start..stretch.start];
        let after = &text[(stretch.end + echo).min(body.end)..body.end];
        let mut lures: Vec<String> = Vec::new();
        for piece in [before, after] {
            lures.extend(lures_in(&String::from_iter(piece)).map(str::to_owned));
        }

        let is_whole_label = stretch.start == host.label.start && stretch.end >= host.label.end;
        let edits = alignment.edits.len();
        let beside = before.iter().chain(after).filter(|&&c| !is_separator(c));
        let beside = if is_whole_label { 0 } else { beside.count() };
        let slips = edits + beside.saturating_sub(lures.first().map_or(0, String::len));
        let is_bare = match term.role {
            Role::Core => false,
            _ if term.text.len() >= TOO_LONG_FOR_CHANCE => slips <= 1,
            _ => is_whole_label && edits == 0,
        };
        // An honest word in another alphabet has lookalikes too, among letters that are not.
        let is_disguised = foreign_lookalikes > 0
            && edits - foreign_lookalikes <= term.text.len() / LETTERS_A_TYPO
            && read.iter().all(|c| c.is_ascii() || term.text.contains(c));
        let stretch_as_read = stretch.start - words.start..read.len() - (words.end - stretch.end);
        let mut signals = Self {
            term: term.clone(),
            alignment,
            echo,
            lures,
            starts_a_word: words.start == stretch.start || text[stretch.start - 1].is_ascii_digit(),
            is_whole_label,
            is_in_subdomain: stretch.end < host.label.start,
            foreign_lookalikes,
            digit_lookalikes,
            is_disguised,
            is_bare,
            is_another_word: false,
            has_abused_suffix: ABUSED_SUFFIXES.contains(&host.parts.top_level()),
            is_on_shared_host: host.parts.shared_host,
            is_well_known: false,
            surprise: ordinary.most_bits(&read, stretch_as_read),
        };
        // What is still to be looked up can only lower the score.
        if score::bits(&signals) < floor {
            return None;
        }
        signals.is_well_known = ordinary.is_well_known(host.parts.domain);
        signals.is_another_word = is_bare && slips > 0 && !is_disguised && ordinary.is_word(&read);
        signals.surprise = ordinary.bits(&read)
            - ordinary.bits(&text[words.start..stretch.start])
            - ordinary.bits(&text[stretch.end..words.end]);
        Some(signals)
    }

    /// Whether every position lies within the name and the term. A stranger's project may say anything.
    pub fn fit(&self, host: &Host) -> bool {
        let within = |range: &Range<usize>, end| range.start <= range.end && range.end <= end;
        let edit_fits = |edit: &Edit| {
            within(&edit.term, self.term.text.len())
                && within(&edit.text, host.text.len())
                && edit.term.is_empty() == (edit.change == Change::Inserted)
                && edit.text.is_empty() == (edit.change == Change::Omitted)
        };
        within(&self.alignment.stretch, host.text.len())
            && self.echo <= host.text.len()
            && self.alignment.edits.iter().all(edit_fits)
    }
}

/// The part of the name that was searched, and the term's best place in it.
fn align(aligner: &Aligner, host: &Host, term: &Term) -> (Range<usize>, Alignment) {
    // In `acme.bank`, the suffix finishes the brand.
    let domain = host.text[host.label.start..].iter();
    let body = if domain.filter(|&&c| c != '.').eq(&term.text) {
        host.label.start..host.text.len()
    } else {
        host.body.clone()
    };
    let mut alignment = aligner.align(&term.text, &host.text[body.clone()], Reach::Within);
    let shifted = |range: &Range<usize>| range.start + body.start..range.end + body.start;
    alignment.stretch = shifted(&alignment.stretch);
    for edit in &mut alignment.edits {
        edit.text = shifted(&edit.text);
    }
    (body, alignment)
}

/// The words as a reader takes them, with lookalikes read as the letters that they imitate.
/// Then how many of those are foreign, and how many are digits.
fn as_read(
    host: &Host,
    term: &Term,
    alignment: &Alignment,
    words: &Range<usize>,
) -> (Vec<char>, usize, usize) {
    let mut read = host.text[words.clone()].to_vec();
    let mut foreign = 0;
    let mut digits = 0;
    for edit in alignment.edits.iter().rev() {
        let was = &term.text[edit.term.clone()];
        let is = &host.text[edit.text.clone()];
        let is_lookalike = edit.change == Change::Lookalike;
        if (is_lookalike || edit.is_unseen(&host.text)) && !was.iter().chain(is).all(char::is_ascii)
        {
            foreign += 1;
        } else if is_lookalike && !is[0].is_alphabetic() {
            digits += 1;
        } else {
            continue;
        }
        let place = edit.text.start - words.start..edit.text.end - words.start;
        read.splice(place, was.iter().copied());
    }
    (read, foreign, digits)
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
