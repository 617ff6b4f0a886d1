//! Reads the files that the scorer is fitted on.

use std::collections::HashMap;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result};
use glyphwatch::name::Name;
use itertools::Itertools;
use sha2::{Digest, Sha256};

/// The later days of December are kept for measuring.
const LAST_DAY_TO_FIT_ON: u32 = 14;
/// Eight days are labelled.
const LAST_EARLY_DAY: u32 = 4;

/// A name, and the brand that it does or does not imitate.
pub struct Pair {
    pub brand: Name,
    pub name: Name,
    pub is_aimed: bool,
}

pub struct Corpus {
    /// Newly registered domains.
    pub feeds: Vec<Name>,
    /// How many of them are from the first half of the labelled days.
    pub early_feeds: usize,
    pub reported: Vec<Name>,
    /// The most visited first.
    pub popular: Vec<Name>,
    /// Hosts from certificate logs.
    pub hosts: Vec<Name>,
    /// Model-labelled pairs from the feeds, less the unsure ones.
    pub labelled: Vec<Pair>,
    /// The same for a sample of the names that come near 1,080 well-known brands.
    pub sampled: Vec<Pair>,
    /// And near 1,620 that are little known, or are ordinary words.
    pub sampled_lesser: Vec<Pair>,
    /// Names that a dispute panel took from their holders.
    pub disputed: Vec<Pair>,
}

fn text(path: &Path) -> Result<String> {
    let bytes = std::fs::read(path).with_context(|| format!("Cannot read {}", path.display()))?;
    if path.extension().is_none_or(|ending| ending != "gz") {
        return Ok(String::from_utf8(bytes)?);
    }
    let mut text = String::new();
    flate2::read::MultiGzDecoder::new(&bytes[..]).read_to_string(&mut text)?;
    Ok(text)
}

/// The first cell of each line that holds a name.
fn names(path: &Path) -> Result<Vec<Name>> {
    let first_cell = |line: &str| line.split(',').next()?.parse().ok();
    Ok(text(path)?.lines().filter_map(first_cell).collect())
}

fn pairs(path: &Path) -> Result<Vec<Pair>> {
    #[derive(serde::Deserialize)]
    struct Row {
        brand: String,
        domain: String,
        label: Option<String>,
    }
    let mut pairs = Vec::new();
    for row in csv::Reader::from_reader(text(path)?.as_bytes()).deserialize() {
        let row: Row = row?;
        let label = row.label.as_deref().unwrap_or("aimed");
        if let (Ok(brand), Ok(name), true) =
            (row.brand.parse(), row.domain.parse(), label != "unsure")
        {
            pairs.push(Pair {
                brand,
                name,
                is_aimed: label == "aimed",
            });
        }
    }
    Ok(pairs)
}

/// The project's own model-labelled pairs. The table holds no names, only the start of each one's SHA-256.
fn own_pairs(table: &str, feeds: &[Name]) -> Result<Vec<Pair>> {
    const DIGEST_BYTES: usize = 6;
    let mut by_digest = HashMap::new();
    for name in feeds {
        let digest = Sha256::digest(name.ascii());
        let start = digest[..DIGEST_BYTES].iter();
        by_digest.insert(format!("{:02x}", start.format("")), name);
    }
    let mut pairs = Vec::new();
    for row in csv::Reader::from_reader(table.as_bytes()).deserialize() {
        let (brand, label, digests): (String, String, String) = row?;
        for digest in digests.split(' ') {
            let name = by_digest.get(digest);
            pairs.push(Pair {
                brand: brand.parse()?,
                name: Name::clone(name.context("The feeds lack a labelled name")?),
                is_aimed: label == "aimed",
            });
        }
    }
    Ok(pairs)
}

impl Corpus {
    pub fn read(data: &Path) -> Result<Self> {
        let mut feeds = Vec::new();
        let mut early_feeds = 0;
        for day in 1..=LAST_DAY_TO_FIT_ON {
            feeds.extend(names(&data.join(format!("days/2025-12-{day:02}.txt.gz")))?);
            if day == LAST_EARLY_DAY {
                early_feeds = feeds.len();
            }
        }
        let mut popular = names(&data.join("reference/popular-domains.txt"))?;
        popular.extend(names(&data.join("reference/popular-domains-100k.txt"))?);
        let sampled = own_pairs(include_str!("labels-well-known.csv"), &feeds)?;
        let sampled_lesser = own_pairs(include_str!("labels-lesser.csv"), &feeds)?;
        Ok(Self {
            feeds,
            early_feeds,
            reported: names(&data.join("bad/fit.csv.gz"))?,
            popular,
            hosts: names(&data.join("ct/hosts-de.txt.gz"))?,
            labelled: pairs(&data.join("daily/fit-labels.csv"))?,
            sampled,
            sampled_lesser,
            disputed: pairs(&data.join("disputes/won.csv"))?,
        })
    }
}

/// What the name's owner chose, in Unicode: all but the suffix and a leading `www`.
pub fn body(name: &Name) -> String {
    let ascii = name.ascii();
    let chosen = &ascii[..ascii.len().saturating_sub(name.parts().suffix.len() + 1)];
    glyphwatch::name::to_unicode(chosen.strip_prefix("www.").unwrap_or(chosen)).into_owned()
}

/// The runs of letters in a text.
pub fn tokens(text: &str) -> impl Iterator<Item = &str> {
    let runs = text.split(|c| !glyphwatch::lookalike::fitting::is_letter(c));
    runs.filter(|run| !run.is_empty())
}

pub const FOLDS: usize = 5;

/// Names that differ only in digits, hyphens or suffix share a fold, so a series never sees itself.
pub fn fold_of(name: &Name) -> usize {
    let letters: String = tokens(&body(name)).collect();
    glyphwatch::name::fingerprint(letters.as_bytes()) as usize % FOLDS
}
