//! Names as sparse vectors: counts of three-letter pieces, and the suffix.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::family::body_and_suffix;
use crate::name::Name;

const SYMBOLS: &[u8; 39] = b"abcdefghijklmnopqrstuvwxyz0123456789-._";
const GRAMS: usize = SYMBOLS.len().pow(3);
const NONE: u32 = u32::MAX;

fn grams(body: &str) -> impl Iterator<Item = usize> {
    let symbol = |byte: u8| match byte {
        b'a'..=b'z' => usize::from(byte - b'a'),
        b'0'..=b'9' => usize::from(byte - b'0') + 26,
        _ => 36 + usize::from(byte == b'.') + 2 * usize::from(byte == b'_'),
    };
    let rolled = body.bytes().scan(0, move |gram, byte| {
        *gram = (*gram * SYMBOLS.len() + symbol(byte)) % GRAMS;
        Some(*gram)
    });
    rolled.skip(2)
}

/// The features in order: the pieces, then the suffixes.
pub struct Vocabulary {
    pub pieces: Vec<String>,
    pub suffixes: Vec<String>,
}

/// Each row lists its features, one entry for each occurrence.
pub struct Vectors {
    features: Vec<u32>,
    ends: Vec<usize>,
    /// Squared lengths.
    pub norms: Vec<f32>,
    pub dimensions: usize,
}

impl Vocabulary {
    /// Keeps the pieces that occur 20 times, or fewer in a short list.
    pub fn of(names: &[(&str, &str)]) -> Self {
        let count = |names: &[(&str, &str)]| {
            let mut counts = vec![0_usize; GRAMS];
            for gram in names.iter().flat_map(|(body, _)| grams(body)) {
                counts[gram] += 1;
            }
            counts
        };
        let add = |a: Vec<usize>, b: Vec<usize>| a.into_iter().zip(b).map(|(a, b)| a + b).collect();
        let counts = names
            .par_chunks(1 << 16)
            .map(count)
            .reduce(|| vec![0; GRAMS], add);
        let spelled = |gram: usize| {
            [2, 1, 0]
                .map(|place| char::from(SYMBOLS[gram / SYMBOLS.len().pow(place) % SYMBOLS.len()]))
                .iter()
                .collect()
        };
        let least = (names.len() / 500).clamp(2, 20);
        let mut suffixes: Vec<String> = names
            .iter()
            .map(|&(_, suffix)| suffix)
            .collect::<rustc_hash::FxHashSet<_>>()
            .into_iter()
            .map(str::to_owned)
            .collect();
        suffixes.sort();
        Self {
            pieces: (0..GRAMS)
                .filter(|&gram| counts[gram] >= least)
                .map(spelled)
                .collect(),
            suffixes,
        }
    }

    pub fn dimensions(&self) -> usize {
        self.pieces.len() + self.suffixes.len()
    }

    pub fn vectors(&self, names: &[(&str, &str)]) -> Vectors {
        let mut of_gram = vec![NONE; GRAMS];
        for (feature, piece) in (0..).zip(&self.pieces) {
            grams(piece).for_each(|gram| of_gram[gram] = feature);
        }
        let of_suffix: FxHashMap<&str, u32> = self
            .suffixes
            .iter()
            .map(String::as_str)
            .zip(self.pieces.len() as u32..)
            .collect();
        let empty = || Vectors {
            features: Vec::new(),
            ends: Vec::new(),
            norms: Vec::new(),
            dimensions: self.dimensions(),
        };
        let part = |names: &[(&str, &str)]| {
            let mut part = empty();
            for (body, suffix) in names {
                let start = part.features.len();
                part.features.extend(
                    grams(body)
                        .map(|gram| of_gram[gram])
                        .filter(|&feature| feature != NONE)
                        .chain(of_suffix.get(suffix).copied()),
                );
                part.norms
                    .push(dot(&part.features[start..], &part.features[start..]));
                part.ends.push(part.features.len());
            }
            part
        };
        names
            .par_chunks(8192)
            .map(part)
            .collect::<Vec<_>>()
            .into_iter()
            .fold(empty(), |mut all, part| {
                all.ends
                    .extend(part.ends.iter().map(|end| end + all.features.len()));
                all.features.extend(part.features);
                all.norms.extend(part.norms);
                all
            })
    }
}

pub fn split(names: &[Name]) -> Vec<(&str, &str)> {
    names.par_iter().map(body_and_suffix).collect()
}

fn dot(a: &[u32], b: &[u32]) -> f32 {
    a.iter()
        .map(|a| b.iter().map(|b| u32::from(a == b)).sum::<u32>())
        .sum::<u32>() as f32
}

impl Vectors {
    pub fn rows(&self) -> usize {
        self.ends.len()
    }

    pub fn row(&self, row: usize) -> &[u32] {
        &self.features[row.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[row]]
    }

    pub fn squared_distance(&self, a: usize, b: usize) -> f32 {
        self.norms[a] + self.norms[b] - 2.0 * dot(self.row(a), self.row(b))
    }
}
