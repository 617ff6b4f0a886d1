//! The places in a name where a series can vary.

use std::hash::BuildHasher;
use std::ops::Range;

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;

use crate::name::Name;
use crate::name::series::runs;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, strum::EnumIter)]
pub enum Kind {
    Suffix,
    /// A whole run of digits.
    Number,
    /// Part of one.
    Digits,
    Letters,
    /// All that follows or precedes a boundary between letters, digits and hyphens. It may be empty.
    Affix,
}

#[derive(Clone, Copy)]
pub struct Slot {
    pub template: u64,
    pub name: u32,
    pub start: u8,
    pub end: u8,
    pub kind: Kind,
}

/// Up to 16 bytes, padded with zeros.
pub type Filler = [u8; 16];

pub fn filler(text: &[u8]) -> Filler {
    std::array::from_fn(|at| text.get(at).copied().unwrap_or(0))
}

pub fn text_of(filler: &Filler) -> &[u8] {
    &filler[..filler
        .iter()
        .position(|&byte| byte == 0)
        .unwrap_or(filler.len())]
}

fn slots_of(body: &[u8], length: usize, mut add: impl FnMut(Kind, Range<usize>)) {
    add(Kind::Suffix, body.len() + 1..length);
    let mut start = 0;
    for run in runs(body) {
        let end = start + run.len();
        if run[0].is_ascii_digit() {
            add(Kind::Number, start..end);
            // A serial number sits at one end of a longer run, or is one digit anywhere.
            let at_ends =
                (2..run.len().min(6)).flat_map(|length| [start..start + length, end - length..end]);
            for slot in (start..end)
                .map(|at| at..at + 1)
                .filter(|_| run.len() > 1)
                .take(10)
                .chain(at_ends)
            {
                add(Kind::Digits, slot);
            }
        } else if run[0].is_ascii_lowercase() {
            let at_ends = (1..=run.len().min(4))
                .flat_map(|length| [start..start + length, end - length..end]);
            for slot in at_ends.dedup() {
                add(Kind::Letters, slot);
            }
        }
        if start > 0 {
            for slot in [0..start, start..body.len()] {
                add(Kind::Affix, slot);
            }
        }
        start = end;
    }
    for slot in [0..0, body.len()..body.len()] {
        add(Kind::Affix, slot);
    }
}

/// The slots of one kind, with the members of each template together. `bodies` are the names without their suffixes.
pub fn of_kind(wanted: Kind, names: &[Name], bodies: &[&str]) -> Vec<Slot> {
    let add_name = |mut slots: Vec<Slot>, (index, (name, body)): (usize, (&Name, &&str))| {
        let bytes = name.ascii().as_bytes();
        slots_of(body.as_bytes(), bytes.len(), |kind, at| {
            if kind == wanted && at.len() <= size_of::<Filler>() {
                // Only a whole number, a suffix or an affix may change its length.
                let length = if matches!(kind, Kind::Digits | Kind::Letters) {
                    at.len()
                } else {
                    0
                };
                let template =
                    FxBuildHasher.hash_one((kind, length, &bytes[..at.start], &bytes[at.end..]));
                slots.push(Slot {
                    template,
                    name: index as u32,
                    start: at.start as u8,
                    end: at.end as u8,
                    kind,
                });
            }
        });
        slots
    };
    let parts: Vec<_> = names
        .par_iter()
        .zip(bodies)
        .enumerate()
        .with_max_len(1 << 14)
        .fold(Vec::new, add_name)
        .collect();
    let mut slots = Vec::with_capacity(parts.iter().map(Vec::len).sum());
    for part in parts {
        slots.extend(part);
    }
    slots.par_sort_unstable_by_key(|slot| (slot.template, slot.name));
    // A lone name can still move to another suffix or number. Nothing speaks for changing any other part of it.
    let can_propose =
        |members: &&[Slot]| members.len() > 1 || matches!(wanted, Kind::Suffix | Kind::Number);
    slots
        .chunk_by(|a, b| a.template == b.template)
        .filter(can_propose)
        .flatten()
        .copied()
        .collect()
}
