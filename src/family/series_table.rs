//! The series in a list: names that differ only in a number, a last letter or two, or the suffix.

use std::cmp::Reverse;
use std::hash::BuildHasher;

use rayon::prelude::*;
use rustc_hash::FxBuildHasher;

use crate::name::Name;
use crate::name::series::{ANY_DIGIT, template};

/// Fewer could be chance.
const LEAST_MEMBERS: usize = 3;
/// Before a slot for letters stand at least this many characters.
const SHORTEST_STEM: usize = 4;

pub struct Series {
    /// In the pattern language, and in Unicode: `tmao####.vip`, `wallet-fix.@`, `uspsk*.top`.
    pub pattern: String,
    /// Positions in the list, in order.
    pub members: Vec<usize>,
}

/// What a series leaves free. A name is in the first kind that it has company in.
#[derive(Clone, Copy)]
enum Freedom {
    Digits,
    DigitsAndSuffix,
    LastLetters(usize),
}

const FREEDOMS: [Freedom; 5] = [
    Freedom::Digits,
    Freedom::DigitsAndSuffix,
    Freedom::LastLetters(1),
    Freedom::LastLetters(2),
    Freedom::LastLetters(3),
];

impl Freedom {
    fn pattern(self, name: &Name) -> Option<String> {
        let unicode = name.unicode();
        let suffix_labels = name.parts().suffix.split('.').count();
        let body = unicode.rsplitn(suffix_labels + 1, '.').last()?;
        let suffix = &unicode[body.len()..];
        match self {
            Self::Digits => Some(template(body) + suffix),
            Self::DigitsAndSuffix => Some(template(body) + ".@"),
            Self::LastLetters(count) => {
                let (stem, last) = body.split_at_checked(body.len().checked_sub(count)?)?;
                let is_slot = stem.len() >= SHORTEST_STEM
                    && last.bytes().all(|byte| byte.is_ascii_lowercase());
                is_slot.then(|| format!("{stem}{}{suffix}", "*".repeat(count)))
            }
        }
    }

    /// The more letters are free, the more names fit by chance.
    fn least_members(self) -> usize {
        match self {
            Self::LastLetters(count) => LEAST_MEMBERS * count,
            _ => LEAST_MEMBERS,
        }
    }
}

/// The longest first. No name is in two.
pub fn find_series(names: &[Name]) -> Vec<Series> {
    let mut found = Vec::new();
    let mut is_taken = vec![false; names.len()];
    for freedom in FREEDOMS {
        let key = |at: usize| Some((FxBuildHasher.hash_one(freedom.pattern(&names[at])?), at));
        let free = (0..names.len()).into_par_iter().filter(|&at| !is_taken[at]);
        let mut keyed: Vec<_> = free.filter_map(key).collect();
        keyed.par_sort_unstable();
        for same in keyed.chunk_by(|a, b| a.0 == b.0) {
            if same.len() >= freedom.least_members()
                && let Some(pattern) = freedom.pattern(&names[same[0].1])
            {
                let members: Vec<usize> = same.iter().map(|&(_, at)| at).collect();
                for &at in &members {
                    is_taken[at] = true;
                }
                found.push(Series { pattern, members });
            }
        }
    }
    found.par_sort_unstable_by_key(|series| (Reverse(series.members.len()), series.members[0]));
    found
}

pub fn share_in_numbered_series(names: &[Name]) -> f32 {
    let series = find_series(names);
    let numbered = series
        .iter()
        .filter(|series| series.pattern.contains(ANY_DIGIT));
    numbered.map(|series| series.members.len()).sum::<usize>() as f32 / names.len().max(1) as f32
}
