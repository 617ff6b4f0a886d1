//! Finds the known name that another is most like.

use std::ops::Range;

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::census::{Kind, for_each_piece};
use crate::family::spelling::{Spelling, label_and_suffix};
use crate::name::Name;
use crate::name::series::template;

/// Of the holders of a common piece, only so many on either side of the name are looked at.
const REACH: usize = 12;
/// So many of those that share the most pieces are compared closely.
const FINALISTS: usize = 6;

type Key = [u8; 4];

fn keys(name: &Name) -> Vec<Key> {
    let mut keys = Vec::new();
    for_each_piece(&Spelling::of(name), |kind, piece| {
        if matches!(
            kind,
            Kind::Quadruple | Kind::Shape | Kind::Start | Kind::Template | Kind::Label
        ) {
            keys.push(piece.print());
        }
    });
    keys
}

/// Whether they differ only in their digits, or only in their suffix.
pub fn are_of_one_series(one: &Name, other: &Name) -> bool {
    label_and_suffix(one).0 == label_and_suffix(other).0
        || template(one.ascii()) == template(other.ascii())
}

/// The Dice coefficient of their pairs of characters, and 1 more within a series.
fn likeness(one: &Name, other: &Name) -> f32 {
    let pairs = |name: &Name| name.ascii().bytes().tuple_windows::<(_, _)>().collect_vec();
    let mut unmatched = pairs(other);
    let own = pairs(one);
    let total = own.len() + unmatched.len();
    let mut shared = 0;
    for pair in own {
        if let Some(at) = unmatched.iter().position(|&other| other == pair) {
            unmatched.swap_remove(at);
            shared += 2;
        }
    }
    let is_one_template = template(one.ascii()) == template(other.ascii());
    shared as f32 / total as f32
        + f32::from(are_of_one_series(one, other))
        + f32::from(is_one_template)
}

/// An index of a sorted list by its names' pieces.
pub struct Directory {
    /// Positions in the list, in order for each piece.
    holders: Vec<u32>,
    of_piece: FxHashMap<Key, Range<u32>>,
}

impl Directory {
    pub fn of(names: &[Name]) -> Self {
        let entries = |(at, name)| {
            keys(name)
                .into_iter()
                .map(move |key| (u32::from_be_bytes(key), at as u32))
        };
        let mut entries: Vec<_> = names
            .par_iter()
            .enumerate()
            .flat_map_iter(entries)
            .collect();
        entries.par_sort_unstable();
        entries.dedup();
        let mut of_piece = FxHashMap::default();
        let mut start = 0;
        for same in entries.chunk_by(|a, b| a.0 == b.0) {
            let end = start + same.len() as u32;
            of_piece.insert(same[0].0.to_be_bytes(), start..end);
            start = end;
        }
        Self {
            holders: entries.into_iter().map(|(_, at)| at).collect(),
            of_piece,
        }
    }

    /// A position in `names`, which it was made of. `None` if none has anything in common with the name.
    pub fn nearest(&self, names: &[Name], name: &Name) -> Option<usize> {
        let place = match names.binary_search(name) {
            Ok(itself) => return Some(itself),
            Err(place) => place as u32,
        };
        let mut votes = Vec::new();
        for range in keys(name).iter().filter_map(|key| self.of_piece.get(key)) {
            let holders = &self.holders[range.start as usize..range.end as usize];
            let rarity = (1.0 + names.len() as f32 / holders.len() as f32).ln();
            let middle = holders.partition_point(|&holder| holder < place);
            let near = &holders[middle.saturating_sub(REACH)..holders.len().min(middle + REACH)];
            votes.extend(near.iter().map(|&holder| (holder, rarity)));
        }
        votes.sort_unstable_by_key(|&(holder, _)| holder);
        let totals = votes.chunk_by(|a, b| a.0 == b.0).map(|same| {
            (
                same[0].0 as usize,
                same.iter().map(|vote| vote.1).sum::<f32>(),
            )
        });
        let finalists = totals.k_largest_by(FINALISTS, |a, b| a.1.total_cmp(&b.1));
        let compared = finalists.map(|(at, _)| (at, likeness(name, &names[at])));
        compared
            .max_by(|a, b| a.1.total_cmp(&b.1))
            .map(|(at, _)| at)
    }
}
