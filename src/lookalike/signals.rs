//! What can be measured of one of a brand's terms in one name. `score.rs` says what it is worth.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::align::{Aligner, Alignment, Change, Edit, Reach};
use super::brand::Brand;
use super::company;
use super::facts::Facts;
use super::host::Host;
use super::lexicon::{Lexicon, Piece, STEPS_A_BIT, Wording};
use super::ordinary::{Ordinary, is_separator};
use super::remainder::Remainder;
use super::term::{A_TYPO, Role, SUBDOMAIN_SLACK, Term};
use crate::glyph::{is_confusable, is_ideographic};
use crate::name::to_unicode;

/// Between a brand's halves stands a word or two, and no more.
const BETWEEN_HALVES: std::ops::RangeInclusive<usize> = 2..=12;
/// A disguise in foreign letters may have one typo for every so many letters.
const LETTERS_A_TYPO: usize = 6;
/// A shorter term with an accent may well be the start of an honest word, as in `såsfabriken`.
const SHORTEST_DISGUISE_IN_A_WORD: usize = 6;

/// The lexicon also has favourite misspellings, which are three times likelier in a reported name.
const LEAST_ABUSE_OF_A_MISSPELLING: i8 = 13;
const LETTER_EDGE: i16 = 0;

/// Positions count the characters of the whole name in Unicode.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Signals {
    pub term: Term,
    /// Where the term stands in the name, and what was changed in it.
    pub alignment: Alignment,
    /// How many characters after the stretch spell the brand's suffix, as in `acme.com.evil.net`.
    pub echo: usize,
    /// The words beside the stretch that often stand beside a brand.
    pub lures: Vec<Range<usize>>,
    /// Or all of it but a `www` whose dot was left out.
    pub is_whole_label: bool,
    /// It has letters of another alphabet, accents or unseen characters, and reads as the term.
    pub is_disguised: bool,
    /// One of the words that the user gave for the brand, if the name has it.
    pub raising_word: Option<String>,
    pub lowering_word: Option<String>,
    pub facts: Facts,
}

/// A term in its best place in a name, before anything is looked up.
pub struct Placed<'a> {
    host: &'a Host<'a>,
    term: &'a Term,
    /// The part of the name that was searched.
    body: Range<usize>,
    pub alignment: Alignment,
}

impl<'a> Placed<'a> {
    pub fn find(aligner: &Aligner, host: &'a Host<'a>, term: &'a Term) -> Option<Self> {
        // In `acme.bank`, the suffix finishes the brand.
        let domain = host.text[host.label.start..].iter();
        let body = if domain.filter(|&&c| c != '.').eq(&term.text) {
            host.label.start..host.text.len()
        } else {
            host.body.clone()
        };
        let text = &host.text[body.clone()];
        let mut alignment = match term.role {
            Role::Halves(at) => align_halves(&term.text, at.into(), text)?,
            _ => aligner.align(&term.text, text, Reach::Within),
        };
        let shifted = |range: &Range<usize>| range.start + body.start..range.end + body.start;
        alignment.stretch = shifted(&alignment.stretch);
        for edit in &mut alignment.edits {
            edit.text = shifted(&edit.text);
        }
        Some(Self {
            host,
            term,
            body,
            alignment,
        })
    }

    /// Whether it is close enough to be worth measuring.
    pub fn is_plausible(&self) -> bool {
        let Alignment { stretch, edits, .. } = &self.alignment;
        if self.term.is_ideographic() || self.is_disguised() {
            return true;
        }
        // Most likely it is a native accent in an ordinary word.
        let is_short = self.term.text.len() < SHORTEST_DISGUISE_IN_A_WORD;
        if is_short && edits.iter().any(|edit| self.is_foreign(edit)) {
            return false;
        }
        let mut typos = edits.iter().filter(|edit| self.is_typo(edit)).count() as u32;
        // A long host has many dots to choose from, so a misspelling across one is mostly chance.
        if typos > 0 && self.host.text[stretch.clone()].contains(&'.') {
            typos += 2;
        }
        let run_on = u32::from(self.edge(stretch.start.checked_sub(1)) == LETTER_EDGE)
            + u32::from(self.edge(Some(stretch.end)) == LETTER_EDGE);
        let is_in_halves = matches!(self.term.role, Role::Halves(_));
        // The aligner may take a letter that runs on for a typo, which counts one more.
        let mut allowance = self.term.role.allowance(self.term.text.len()) + 1;
        if stretch.end < self.host.label.start {
            allowance += SUBDOMAIN_SLACK;
        }
        is_in_halves || A_TYPO * typos + run_on <= allowance
    }

    /// As [`Facts::start_edge`] has it.
    fn edge(&self, beside: Option<usize>) -> i16 {
        match beside.filter(|at| self.body.contains(at)) {
            None => 3,
            Some(at) if is_separator(self.host.text[at]) => 2,
            Some(at) if self.host.text[at].is_ascii_digit() => 1,
            Some(_) => LETTER_EDGE,
        }
    }

    /// What the edit takes out, and what it puts in.
    fn characters(&self, edit: &Edit) -> impl Iterator<Item = &char> {
        self.term.text[edit.term.clone()]
            .iter()
            .chain(&self.host.text[edit.text.clone()])
    }

    fn is_typo(&self, edit: &Edit) -> bool {
        edit.change != Change::Lookalike
            && !self.is_foreign(edit)
            && !self.characters(edit).all(|&c| is_separator(c))
    }

    /// `facts` are the term's own, and `wording` is of the host's text.
    pub fn measure(
        self,
        brand: &Brand,
        mut facts: Facts,
        lexicon: Lexicon,
        wording: &Wording,
    ) -> Signals {
        let host = self.host;
        let stretch = self.alignment.stretch.clone();
        let is_disguised = self.is_disguised();
        let echo = if stretch.end < self.body.end {
            echo(&host.text[stretch.end..], brand)
        } else {
            0
        };
        let before = self.body.start..stretch.start;
        let after = (stretch.end + echo).min(self.body.end)..self.body.end;
        self.measure_spelling(&mut facts, lexicon, is_disguised);
        self.measure_standing(&mut facts, wording, is_disguised);
        let lures = company::measure(&mut facts, host, wording, before.clone(), after.clone());
        let suffix = lexicon.suffix(host.parts.top_level()).unwrap_or_default();
        let is_among_words = facts.words >= 2
            && facts.loose_letters == 0
            && facts.best_lure <= 0
            && facts.best_abuse <= 0;
        facts.is_ordinary_phrase = (facts.term_in_dictionary == 1 && is_among_words).into();
        facts.evidence = facts.net_surprise + facts.all_lures;
        facts.remainder = Remainder::shipped().lure(&host.text, &stretch);
        facts.has_echo = (echo > 0).into();
        facts.is_in_subdomain = (stretch.end < host.label.start).into();
        facts.is_on_shared_host = host.is_tenant.into();
        facts.suffix_lure = suffix.lure.into();
        facts.suffix_abuse = suffix.abuse.into();
        facts.is_well_known =
            (!host.is_tenant && Ordinary::shipped().is_well_known(host.parts.domain)).into();
        let first_beside = |words: &[String]| {
            let is_beside = |word: &&String| {
                [&before, &after]
                    .iter()
                    .any(|side| company::holds(host, wording, side, word))
            };
            words.iter().find(is_beside).cloned()
        };
        let country = host.parts.top_level();
        let is_same_top_level = brand.domain.ascii().rsplit('.').next() == Some(country);
        facts.is_in_brands_country = (country.len() == 2 && is_same_top_level).into();
        let lead = &host.text[host.label.start..stretch.start.max(host.label.start)];
        let opens_label = stretch.start == host.label.start || lead == ['w'; 3];
        Signals {
            term: self.term.clone(),
            echo,
            lures,
            is_whole_label: opens_label && stretch.end >= host.label.end,
            is_disguised,
            raising_word: first_beside(&brand.raising_words),
            // No namesake disguises itself.
            lowering_word: first_beside(&brand.lowering_words).filter(|_| !is_disguised),
            facts,
            alignment: self.alignment,
        }
    }

    fn is_foreign(&self, edit: &Edit) -> bool {
        (edit.change == Change::Lookalike || edit.is_unseen(&self.host.text))
            && !self.characters(edit).all(char::is_ascii)
    }

    /// It looks like the term's, but has a meaning of its own.
    fn is_another_ideograph(&self, edit: &Edit) -> bool {
        let was = self.term.text[edit.term.clone()].first();
        let is = self.host.text[edit.text.clone()].first();
        was.zip(is)
            .is_some_and(|(&was, &is)| is_ideographic(was) && !is_confusable(was, is))
    }

    fn is_disguised(&self) -> bool {
        let Alignment { stretch, edits, .. } = &self.alignment;
        let foreign = edits.iter().filter(|edit| self.is_foreign(edit)).count();
        let letters = self.term.text.len();
        if foreign == 0 || edits.len() - foreign > letters / LETTERS_A_TYPO {
            return false;
        }
        // An honest word in another alphabet has lookalikes too, among letters that are not.
        let word = self.host.words_around(stretch);
        let mut beside = (word.start..stretch.start).chain(stretch.end..word.end);
        let is_plain = |at: usize| {
            self.host.text[at].is_ascii() || self.term.text.contains(&self.host.text[at])
        };
        let has_no_typo = foreign == edits.len();
        word == *stretch
            || (letters >= SHORTEST_DISGUISE_IN_A_WORD && has_no_typo && beside.all(is_plain))
    }

    fn measure_spelling(&self, facts: &mut Facts, lexicon: Lexicon, is_disguised: bool) {
        let text = &self.host.text;
        let Alignment {
            stretch,
            edits,
            bits,
        } = &self.alignment;
        for edit in edits {
            if self.is_foreign(edit) {
                // A disguise reads as the term itself. Any other accent makes another word.
                facts.typos += i16::from(!is_disguised && !self.term.is_ideographic());
                facts.lookalikes += i16::from(self.is_another_ideograph(edit));
                continue;
            } else if self.is_typo(edit) {
                facts.typos += 1;
            } else if edit.change == Change::Lookalike {
                facts.lookalikes += 1;
            } else {
                facts.separators += 1;
            }
            facts.is_start_changed |= i16::from(edit.term.start == 0);
            facts.is_end_changed |= i16::from(edit.term.end == self.term.text.len());
        }
        let is_changed = facts.slips() > 0;
        if is_changed {
            facts.edit_cost = (STEPS_A_BIT * bits).round() as i16;
            facts.edit_cost_a_letter = 10 * facts.edit_cost / facts.letters.max(1);
        }
        let as_a_word = lexicon.word(&text[stretch.clone()]).filter(|_| is_changed);
        let ordinary_word = as_a_word.filter(|word| word.abuse < LEAST_ABUSE_OF_A_MISSPELLING);
        facts.stretch_abuse = as_a_word.map_or(0, |word| word.abuse.into());
        facts.stretch_cost = ordinary_word.map_or(u8::MAX, |word| word.cost).into();
    }

    fn measure_standing(&self, facts: &mut Facts, wording: &Wording, is_disguised: bool) {
        let Range { start, end } = self.alignment.stretch;
        facts.start_edge = self.edge(start.checked_sub(1));
        facts.end_edge = self.edge(Some(end));
        facts.start_cut = wording.cost_of_cut(start) as i16;
        facts.end_cut = wording.cost_of_cut(end) as i16;
        facts.least_edge = facts.start_edge.min(facts.end_edge);
        facts.worst_cut = facts.start_cut.max(facts.end_cut);
        facts.surprise =
            (wording.cost() - wording.cost_before(start) - wording.cost_after(end)) as i16;
        if is_disguised {
            facts.surprise = facts.surprise.min(facts.term_cost + facts.edit_cost);
        }
        facts.net_surprise = facts.surprise - facts.edit_cost;
        facts.surprise_over_term = facts.net_surprise - facts.term_cost;
        if facts.worst_cut > 0 {
            self.measure_outer_word(facts, wording);
        }
    }

    fn measure_outer_word(&self, facts: &mut Facts, wording: &Wording) {
        let stretch = &self.alignment.stretch;
        let overlap = |piece: &&Piece| {
            let word = piece.range();
            word.end
                .min(stretch.end)
                .saturating_sub(word.start.max(stretch.start))
        };
        let pieces = wording.on_from(0..self.host.text.len());
        let runs_on = |piece: &&Piece| (1..piece.range().len()).contains(&overlap(piece));
        let Some(outer) = pieces
            .filter(runs_on)
            .max_by_key(|piece| piece.range().len())
        else {
            return;
        };
        let text = &self.host.text[outer.range()];
        facts.outer_word_in_dictionary = Ordinary::shipped().is_word(text).into();
        facts.outer_word_cost = outer.word.cost.into();
        facts.outer_word_abuse = outer.word.abuse.into();
        facts.outer_word_company = outer.word.company.into();
        facts.outer_word_sites = outer.word.sites.into();
        facts.outer_word_overlap = (100 * overlap(&outer) / stretch.len()) as i16;
        facts.outer_word_rest = (text.len() - overlap(&outer)) as i16;
    }
}

/// Both halves spelled out, in order, with a little text between them.
fn align_halves(term: &[char], at: usize, text: &[char]) -> Option<Alignment> {
    /// About what a common word costs.
    const BITS: f32 = 10.0;
    let (first, second) = term.split_at(at);
    let start = text
        .windows(first.len())
        .position(|window| window == first)?;
    let rest = &text[start + at..];
    let between = rest
        .windows(second.len())
        .position(|window| window == second)?;
    let edit = Edit {
        change: Change::Inserted,
        term: at..at,
        text: start + at..start + at + between,
    };
    let stretch = start..edit.text.end + second.len();
    BETWEEN_HALVES.contains(&between).then(|| Alignment {
        stretch,
        edits: vec![edit],
        bits: BITS,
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

impl Signals {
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
            && self.lures.iter().all(|lure| within(lure, host.text.len()))
            && self.alignment.edits.iter().all(edit_fits)
    }
}
