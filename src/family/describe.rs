//! What each family is like, in words, and a map of them.

use std::cmp::Reverse;

use fastrand::Rng;
use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::cluster::Clustering;
use super::{body_and_suffix, common_suffixes};
use crate::compute::map::t_sne;
use crate::name::{Name, series};

/// A family is described from this many of its names.
const STUDIED: usize = 4000;

/// Text, and the share of the family's names that it fits.
type Share = (String, f32);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Family {
    pub typical: Vec<Name>,
    /// Pieces that are common here and rare elsewhere.
    pub fragments: Vec<Share>,
    pub suffixes: Vec<Share>,
    /// With `#` for each digit.
    pub templates: Vec<Share>,
    pub members: Vec<Name>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Portrait {
    pub families: Vec<Family>,
    /// From -1 to 1, on a sample.
    pub silhouette: f32,
    /// A sample of the names, each with its place and family.
    pub map: Vec<([f32; 2], usize, Name)>,
}

impl Family {
    /// A name for it until the user gives one.
    pub fn headline(&self) -> String {
        let suffix = self
            .suffixes
            .first()
            .filter(|(_, share)| *share > 0.8)
            .map(|(suffix, _)| format!(" under .{suffix}"))
            .unwrap_or_default();
        match self.fragments.first().filter(|(_, share)| *share > 0.4) {
            Some((fragment, _)) => format!("Names with “{fragment}”{suffix}"),
            None => format!("Assorted names{suffix}"),
        }
    }
}

/// The share of the names that hold each piece of 3 to 10 characters.
fn piece_shares<'a>(names: &[&'a Name]) -> FxHashMap<&'a str, f32> {
    let mut shares = FxHashMap::default();
    for (body, _) in names.iter().map(|name| body_and_suffix(name)) {
        let pieces = (3..=10)
            .flat_map(|length| (length..=body.len()).map(move |end| &body[end - length..end]));
        for piece in pieces.sorted_unstable().dedup() {
            *shares.entry(piece).or_default() += 1.0 / names.len() as f32;
        }
    }
    shares
}

/// The piece with the characters on either side that nearly all its names have there.
fn widened(piece: &str, names: &[&Name]) -> String {
    type Sides<'a> = (&'a str, &'a str);
    let around = names
        .iter()
        .filter_map(|name| body_and_suffix(name).0.split_once(piece))
        .collect_vec();
    let agreed = |next: &dyn Fn(&Sides, usize) -> Option<u8>| {
        let usual = |step| {
            around
                .iter()
                .filter_map(|sides| next(sides, step))
                .counts()
                .into_iter()
                .find(|&(_, count)| count * 20 >= around.len() * 19)
        };
        (0..)
            .map_while(usual)
            .map(|(byte, _)| char::from(byte))
            .collect::<String>()
    };
    let before = agreed(&|sides, step| sides.0.bytes().nth_back(step));
    before
        .chars()
        .rev()
        .chain(piece.chars())
        .chain(agreed(&|sides, step| sides.1.as_bytes().get(step).copied()).chars())
        .collect()
}

fn describe(members: Vec<&Name>, everywhere: &FxHashMap<&str, f32>, rng: &mut Rng) -> Family {
    let studied = rng.choose_multiple(members.iter().copied(), STUDIED);
    let shares = piece_shares(&studied);
    let telling = |piece: &str| {
        shares
            .get(piece)
            .map_or(0.0, |share| share - everywhere.get(piece).unwrap_or(&0.0))
            * (piece.len() as f32).sqrt()
    };
    let mut fragments: Vec<Share> = Vec::new();
    for piece in shares
        .keys()
        .copied()
        .filter(|piece| {
            shares[piece] > 0.02
                && telling(piece) > 0.01
                && (piece.len() > 3 || shares[piece] > 0.25)
        })
        .sorted_by_key(|&piece| (Reverse(telling(piece).to_bits()), piece))
    {
        let overlaps =
            |(known, _): &Share| (3..=piece.len()).any(|end| known.contains(&piece[end - 3..end]));
        if fragments.len() < 4
            && !fragments.iter().any(overlaps)
            && shares[piece] * studied.len() as f32 > 3.5
        {
            let whole = widened(piece, &studied);
            // A known piece and a little more is no news, unless many names have it so.
            if shares[piece] > 0.2 || fragments.iter().all(|(known, _)| !whole.contains(known)) {
                fragments.push((whole, shares[piece].min(1.0)));
            }
        }
    }
    let share =
        |(text, count): (&str, usize)| (text.to_owned(), count as f32 / studied.len() as f32);
    let template = |name: &&Name| series::template(name.ascii());
    let templates = studied
        .iter()
        .map(template)
        .filter(|template| template.contains('#'))
        .counts();
    let templates = templates
        .iter()
        .filter(|(_, count)| **count > 1)
        .sorted_by_key(|&(template, count)| (Reverse(count), template));
    let typicality = |name: &Name| {
        let body = body_and_suffix(name).0;
        (3..=body.len())
            .map(|end| shares.get(&body[end - 3..end]).unwrap_or(&0.0))
            .sum::<f32>()
            / (body.len() + 4) as f32
    };
    let typical = studied
        .iter()
        .sorted_by_cached_key(|name| (Reverse(typicality(name).to_bits()), **name))
        .unique_by(|name| template(name));
    Family {
        typical: typical.take(4).map(|&name| name.clone()).collect(),
        suffixes: common_suffixes(studied.iter().copied())
            .into_iter()
            .take(3)
            .map(share)
            .collect(),
        templates: templates
            .take(3)
            .map(|(template, &count)| share((template, count)))
            .collect(),
        members: members.into_iter().cloned().collect(),
        fragments,
    }
}

fn silhouette(clustering: &Clustering, rng: &mut Rng) -> f32 {
    let Clustering {
        members,
        vectors,
        model,
        ..
    } = clustering;
    let sample = rng.choose_multiple(0..members.len(), 2000);
    let of_row = |&row: &usize| {
        let mut sums = vec![(0.0, 0.0); model.families()];
        for &other in sample.iter().filter(|&&other| other != row) {
            let (sum, count) = &mut sums[members[other]];
            (*sum, *count) = (
                *sum + vectors.squared_distance(row, other).sqrt(),
                *count + 1.0,
            );
        }
        let mean = |&(sum, count): &(f32, f32)| (count > 0.0).then(|| sum / count);
        let (own, others) = (
            mean(&sums.swap_remove(members[row]))?,
            sums.iter().filter_map(mean).reduce(f32::min)?,
        );
        Some((others - own) / own.max(others).max(1e-6))
    };
    sample
        .par_iter()
        .filter_map(of_row)
        .collect::<Vec<_>>()
        .iter()
        .sum::<f32>()
        / sample.len() as f32
}

pub fn portray(names: &[Name], clustering: &Clustering, seed: u64) -> Portrait {
    let rng = &mut Rng::with_seed(seed);
    let everywhere = piece_shares(&rng.choose_multiple(names.iter(), 4 * STUDIED));
    let mut rows = vec![Vec::new(); clustering.model.families()];
    for (row, &family) in clustering.members.iter().enumerate() {
        rows[family].push(row);
    }
    // As many from each family, so that the small ones can be seen.
    let shown = rows
        .iter()
        .flat_map(|rows| {
            rng.choose_multiple(
                rows.iter().copied(),
                (600 / clustering.model.families()).max(2),
            )
        })
        .collect_vec();
    // Sharing a piece matters more than length does, so the map goes by angle.
    let vectors = &clustering.vectors;
    let angle = |&a: &usize, &b: &usize| {
        let dot = (vectors.norms[a] + vectors.norms[b] - vectors.squared_distance(a, b)) / 2.0;
        (1.0 - dot / (vectors.norms[a] * vectors.norms[b]).sqrt().max(1.0))
            .max(0.0)
            .sqrt()
    };
    let map = t_sne(&shown, angle, seed)
        .into_iter()
        .zip(&shown)
        .map(|(at, &row)| (at, clustering.members[row], names[row].clone()))
        .collect();
    let families = rows
        .par_iter()
        .map(|rows| {
            describe(
                rows.iter().map(|&row| &names[row]).collect(),
                &everywhere,
                &mut Rng::with_seed(seed),
            )
        })
        .collect();
    Portrait {
        families,
        silhouette: silhouette(clustering, rng),
        map,
    }
}
