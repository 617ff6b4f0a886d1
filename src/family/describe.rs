//! What each family is like, in words.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use fastrand::Rng;
use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::spelling::{Spelling, label_and_suffix};
use super::{Family, Grouping, Series};
use crate::name::{Name, series, to_unicode};

/// A family's pieces and style are looked for in this many of its names. They are then counted in all.
const STUDIED: usize = 2000;
const PIECE_LENGTHS: std::ops::RangeInclusive<usize> = 3..=14;
/// Letters that are more surprising than this in a feed read as noise.
const MOST_BITS_OF_WORDS: f32 = 3.9;
const SHOWN: usize = 4;

/// Text in Unicode, and how many of the family's names it fits.
pub type Share = (String, usize);

#[derive(Clone, Debug, Default)]
pub struct Portrait {
    /// Positions in the list.
    pub members: Vec<usize>,
    /// A name for it until the user gives one.
    pub headline: String,
    pub typical: Vec<Name>,
    /// Pieces that are common here and rare elsewhere.
    pub fragments: Vec<Share>,
    pub suffixes: Vec<Share>,
    pub series: Vec<Share>,
}

fn label(name: &Name) -> std::borrow::Cow<'_, str> {
    to_unicode(label_and_suffix(name).0)
}

/// The share of the names that hold each piece. A piece cuts no word in two.
fn piece_shares(names: &[&Name]) -> FxHashMap<String, f32> {
    let mut shares = FxHashMap::default();
    for name in names {
        let spelling = Spelling::of(name);
        let cuts = spelling.cuts();
        let pieces = cuts
            .iter()
            .array_combinations()
            .map(|[&start, &end]| &spelling.label[start..end]);
        let is_tidy = |piece: &&[char]| {
            PIECE_LENGTHS.contains(&piece.len()) && piece[0] != '-' && piece[piece.len() - 1] != '-'
        };
        for piece in pieces.filter(is_tidy).sorted_unstable().dedup() {
            *shares.entry(String::from_iter(piece)).or_default() += 1.0 / names.len() as f32;
        }
    }
    shares
}

fn fragments(studied: &[&Name], everywhere: &FxHashMap<String, f32>) -> Vec<String> {
    let mut telling = Vec::new();
    for (piece, share) in piece_shares(studied) {
        let length = piece.chars().count();
        let least_share = if length > 3 { 0.02 } else { 0.25 };
        // Where one family is most of the list, its pieces are common everywhere too.
        let excess = share - everywhere.get(&piece).unwrap_or(&0.0) / 2.0;
        if share > least_share && share * studied.len() as f32 > 3.5 && excess > 0.0 {
            telling.push((excess * length as f32, piece));
        }
    }
    telling.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
    let mut chosen: Vec<String> = Vec::new();
    for (_, piece) in telling {
        let characters = piece.chars().collect_vec();
        let mut triples = characters.windows(3).map(String::from_iter);
        let overlaps = triples.any(|triple| chosen.iter().any(|known| known.contains(&triple)));
        if !overlaps && chosen.len() < SHOWN {
            chosen.push(piece);
        }
    }
    chosen
}

/// How a name strikes a reader.
fn style(name: &Name) -> &'static str {
    let spelling = Spelling::of(name);
    let has = |class: char| spelling.shape().contains(&class);
    let is_words = spelling.bits_a_letter() < MOST_BITS_OF_WORDS;
    if has('é') {
        "International names"
    } else if !has('a') {
        "Numbers"
    } else if has('9') && is_words && spelling.words().next().is_some() {
        "Words with numbers"
    } else if has('9') {
        "Letters and digits"
    } else if has('-') {
        "Words with hyphens"
    } else if is_words {
        "Words run together"
    } else {
        "Made-up strings"
    }
}

/// The commonest first.
fn commonest<T: Ord>(values: impl Iterator<Item = T>) -> Vec<(T, usize)> {
    let mut counts = BTreeMap::new();
    for value in values {
        *counts.entry(value).or_default() += 1;
    }
    counts
        .into_iter()
        .sorted_by_key(|&(_, count)| Reverse(count))
        .collect()
}

/// What most of a family's names are like.
struct Usual {
    style: &'static str,
    /// Of the middle half of the labels.
    lengths: std::ops::RangeInclusive<usize>,
}

impl Usual {
    fn of(studied: &[&Name]) -> Self {
        let lengths = studied
            .iter()
            .map(|name| label(name).chars().count())
            .sorted()
            .collect_vec();
        Self {
            style: commonest(studied.iter().map(|name| style(name)))[0].0,
            lengths: lengths[lengths.len() / 4]..=lengths[3 * lengths.len() / 4],
        }
    }
}

impl Portrait {
    fn share(&self, count: usize) -> f32 {
        count as f32 / self.members.len() as f32
    }

    /// The first of them, if more than this share of the names have it.
    fn leading<'a>(&self, shares: &'a [Share], least: f32) -> Option<&'a str> {
        let (text, count) = shares.first()?;
        (self.share(*count) > least).then_some(text)
    }

    fn headline(&self, usual: &Usual) -> String {
        if let Some(series) = self.leading(&self.series, 0.8) {
            return format!("The series {series}");
        }
        let under = self
            .leading(&self.suffixes, 0.6)
            .map(|suffix| format!(" under .{suffix}"));
        let under = under.unwrap_or_default();
        if let Some(fragment) = self.leading(&self.fragments, 0.4) {
            return format!("Names with “{fragment}”{under}");
        }
        let notable = self
            .fragments
            .iter()
            .take(2)
            .filter(|(_, count)| self.share(*count) > 0.06);
        let notable = notable
            .map(|(fragment, _)| format!("“{fragment}”"))
            .join(" or ");
        if !notable.is_empty() {
            return format!("{}{under}, some with {notable}", usual.style);
        }
        let lengths = [usual.lengths.start(), usual.lengths.end()];
        format!(
            "{} of {} characters{under}",
            usual.style,
            lengths.iter().dedup().join(" to ")
        )
    }

    /// Names that have the most of what the card says of the family, no two from one series.
    fn typical(&self, studied: &[&Name], usual: &Usual) -> Vec<Name> {
        let typicality = |name: &Name| {
            let label = label(name);
            let suffix = to_unicode(label_and_suffix(name).1);
            let mut sum = f32::from(style(name) == usual.style)
                + f32::from(usual.lengths.contains(&label.chars().count()));
            sum += f32::from(
                self.leading(&self.fragments, 0.3)
                    .is_some_and(|fragment| label.contains(fragment)),
            );
            sum += f32::from(
                self.suffixes
                    .iter()
                    .any(|(common, count)| *common == suffix && self.share(*count) > 0.15),
            );
            Reverse(sum as u8)
        };
        let ranked = studied.iter().sorted_by_cached_key(|name| typicality(name));
        ranked
            .unique_by(|name| series::template(&label(name)))
            .take(SHOWN)
            .map(|&name| name.clone())
            .collect()
    }

    fn of(
        members: Vec<usize>,
        names: &[Name],
        series_of: &[Option<&Series>],
        everywhere: &FxHashMap<String, f32>,
    ) -> Self {
        let all = || members.iter().map(|&at| &names[at]);
        let rng = &mut Rng::with_seed(1);
        let mut studied = rng.choose_multiple(all(), STUDIED);
        rng.shuffle(&mut studied);
        let counted = |piece: String| {
            let count = all().filter(|name| label(name).contains(&piece)).count();
            (piece, count)
        };
        let fragments = fragments(&studied, everywhere).into_iter().map(counted);
        let shown = |counts: Vec<(&str, usize)>| {
            let first = counts.into_iter().take(SHOWN);
            first
                .map(|(text, count)| (to_unicode(text).into_owned(), count))
                .collect()
        };
        let patterns = members
            .iter()
            .filter_map(|&at| Some(series_of[at]?.pattern.as_str()));
        let mut portrait = Self {
            fragments: fragments
                .sorted_by_key(|&(_, count)| Reverse(count))
                .collect(),
            suffixes: shown(commonest(all().map(|name| label_and_suffix(name).1))),
            series: shown(commonest(patterns)),
            members,
            ..Self::default()
        };
        let usual = Usual::of(&studied);
        portrait.headline = portrait.headline(&usual);
        portrait.typical = portrait.typical(&studied, &usual);
        portrait
    }
}

/// Of each family, and under `None` of the unassigned names if there are any.
pub fn portray(grouping: &Grouping, series: &[Series]) -> BTreeMap<Option<Family>, Portrait> {
    let names = grouping.names();
    let everywhere = piece_shares(&Rng::with_seed(1).choose_multiple(names, 2 * STUDIED));
    let mut series_of = vec![None; names.len()];
    for series in series {
        for &at in &series.members {
            series_of[at] = Some(series);
        }
    }
    let members = (0..names.len()).into_group_map_by(|&at| grouping.family_at(at));
    let portrait = |(family, members)| {
        (
            family,
            Portrait::of(members, names, &series_of, &everywhere),
        )
    };
    members.into_par_iter().map(portrait).collect()
}
