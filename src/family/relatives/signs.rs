//! The numbers that say how much a name is like a list's.

use bytemuck::{Pod, Zeroable};
use strum::EnumCount;

use super::census::{Census, Kind, for_each_piece, in_steps};
use crate::family::spelling::Spelling;

/// The kinds from here on have one piece in each name.
const FIRST_SINGLE: usize = Kind::Suffix as usize;
const SINGLES: usize = Kind::COUNT - FIRST_SINGLE;

/// Of all the pieces of one kind in a name.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
struct Summary {
    total_lift: i16,
    mean_lift: i16,
    highest_lift: i16,
    lowest_lift: i16,
    total_count: i16,
    highest_count: i16,
    lowest_count: i16,
    /// In percent.
    share_in_list: i16,
}

/// Lifts and counts are as [`super::census::Tally`] has them.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Signs {
    summaries: [Summary; FIRST_SINGLE],
    lifts: [i16; SINGLES],
    counts: [i16; SINGLES],
    /// How many ways the list has to go on from its grams: the fall in their counts from each length to the next.
    branching: [i16; 3],
    length: i16,
    digits: i16,
    hyphens: i16,
    /// In tenths.
    bits_a_letter: i16,
    /// Of its word that is most often in reported names.
    abuse: i16,
    list_size: i16,
}

impl Signs {
    pub fn of(spelling: &Spelling, census: &Census) -> Self {
        let mut signs = Self::default();
        let mut pieces = [0; FIRST_SINGLE];
        for_each_piece(spelling, |kind, piece| {
            let tally = census.tally(piece);
            let Some(summary) = signs.summaries.get_mut(kind as usize) else {
                signs.lifts[kind as usize - FIRST_SINGLE] = tally.lift;
                signs.counts[kind as usize - FIRST_SINGLE] = tally.count;
                return;
            };
            let is_first = pieces[kind as usize] == 0;
            pieces[kind as usize] += 1;
            summary.total_count += tally.count;
            summary.lowest_count = if is_first {
                tally.count
            } else {
                summary.lowest_count.min(tally.count)
            };
            summary.total_lift += tally.lift;
            summary.highest_lift = summary.highest_lift.max(tally.lift);
            summary.lowest_lift = summary.lowest_lift.min(tally.lift);
            summary.highest_count = summary.highest_count.max(tally.count);
            summary.share_in_list += if tally.count > 0 { 100 } else { 0 };
        });
        for (summary, pieces) in signs.summaries.iter_mut().zip(pieces) {
            summary.mean_lift = summary.total_lift / pieces.max(1);
            summary.share_in_list /= pieces.max(1);
        }
        let count = |wanted: char| spelling.shape().filter(|&class| class == wanted).count() as i16;
        signs.branching = std::array::from_fn(|at| {
            signs.summaries[at].total_count - signs.summaries[at + 1].total_count
        });
        signs.length = spelling.label.len() as i16;
        signs.digits = count('9');
        signs.hyphens = count('-');
        signs.bits_a_letter = (10.0 * spelling.bits_a_letter()) as i16;
        signs.abuse = spelling
            .words()
            .map(|piece| piece.word.abuse.into())
            .max()
            .unwrap_or(0);
        signs.list_size = in_steps(census.names as f32);
        signs
    }

    /// For one of the list's own names, how many more are much like it.
    pub fn activity(&self) -> i16 {
        let single = |kind: Kind| self.counts[kind as usize - FIRST_SINGLE];
        let near = self.summaries[Kind::Neighbour as usize].highest_count;
        let sextuples = self.summaries[Kind::Sextuple as usize].mean_lift;
        2 * single(Kind::Label) + near + sextuples
    }

    pub fn values(&self) -> &[i16] {
        bytemuck::cast_slice(std::slice::from_ref(self))
    }
}
