//! A rough guide to which proposals come true later, for when there is no later list to learn that from.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::proposal::Proposal;
use super::slots::{Filler, Kind, filler};
use crate::family::{body_and_suffix, common_suffixes};
use crate::name::Name;
use crate::name::series::runs;

/// A word or number under this many suffixes is a busy operator's.
const BUSY_SUFFIXES: usize = 7;

/// What the whole list says about where it is going.
pub struct Outlook<'a> {
    commonest_suffix: Filler,
    busy: FxHashSet<&'a [u8]>,
}

/// The same, about the fixed part of one template.
#[derive(Clone, Copy)]
pub struct Prospects {
    commonest_suffix: Filler,
    pub follows_a_word: bool,
    has_digits: bool,
    is_busy: bool,
}

impl<'a> Outlook<'a> {
    pub fn of(names: &'a [Name]) -> Self {
        let pairs = names
            .iter()
            .map(body_and_suffix)
            .flat_map(|(body, suffix)| runs(body.as_bytes()).map(move |run| (run, suffix)));
        let mut suffixes = FxHashMap::<&[u8], usize>::default();
        for (run, _) in pairs.filter(|(run, _)| run.len() >= 3).unique() {
            *suffixes.entry(run).or_default() += 1;
        }
        Self {
            commonest_suffix: filler(
                common_suffixes(names)
                    .first()
                    .map_or("", |&(suffix, _)| suffix)
                    .as_bytes(),
            ),
            busy: suffixes
                .into_iter()
                .filter(|&(_, count)| count >= BUSY_SUFFIXES)
                .map(|(run, _)| run)
                .collect(),
        }
    }

    pub fn prospects(&self, kind: Kind, before: &[u8], after: &[u8]) -> Prospects {
        let after = after.split(|&byte| byte == b'.').next().unwrap_or_default();
        Prospects {
            commonest_suffix: self.commonest_suffix,
            follows_a_word: kind == Kind::Number
                && before
                    .iter()
                    .filter(|byte| byte.is_ascii_lowercase())
                    .count()
                    >= 4,
            has_digits: before.iter().any(u8::is_ascii_digit),
            is_busy: runs(before)
                .chain(runs(after))
                .max_by_key(|run| run.len())
                .is_some_and(|longest| self.busy.contains(longest)),
        }
    }
}

impl Prospects {
    /// Old gaps in long series mostly stay gaps. Labels spread to other suffixes, and words most of all to the commonest.
    /// Short series that are numbered after a word go on. A busy operator stays busy.
    pub(super) fn worth(self, proposal: &Proposal) -> f32 {
        let Proposal {
            kind,
            members,
            run,
            beyond,
            fullness,
            company,
            filler,
            ..
        } = *proposal;
        let spread = if !self.has_digits && filler == self.commonest_suffix {
            4.0
        } else {
            1.0
        };
        let weight = match kind {
            Kind::Suffix if members == 1.0 => 12.0 * spread,
            Kind::Suffix => 2.5 * spread,
            Kind::Number => 0.8,
            Kind::Letters | Kind::Affix => 0.4,
            Kind::Digits => 0.05,
        };
        let goes_on = if run > 0.07 && beyond > 0.0 {
            0.45 * beyond.powf(0.25)
        } else {
            1.5 * fullness
        };
        let activity = if self.is_busy { 2.0 } else { 1.0 };
        activity * (weight * company + if self.follows_a_word { goes_on } else { 0.0 })
            / (1.0 + members / 100.0)
    }
}
