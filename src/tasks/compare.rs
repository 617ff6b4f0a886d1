//! Scores how alike pairs of names look.

use anyhow::{Result, bail};
use itertools::Itertools;
use rayon::prelude::*;

use super::on_device;
use super::vision::Models;
use crate::compute::Hardware;
use crate::export::{Cell, Sheet};
use crate::import::{Source, Table};
use crate::lookalike::{Aligner, MAX_COMPARED, disguise_bits};
use crate::name::{Name, to_unicode};
use crate::progress::Progress;

/// What a unit of the Identifier's distance is worth beside the alignment.
const IDENTIFIER_BITS: f32 = 6.0;
/// So many bits take the score half way from 0.5 to 1.
const HALF_WAY_BITS: f32 = 10.0;
const PAIRS_AT_ONCE: usize = 2048;

pub struct Compared {
    pairs: Vec<[String; 2]>,
    scores: Vec<f32>,
}

/// The host of a domain name or a link, less any `www`. `None` for other text.
fn host(text: &str) -> Option<Name> {
    // Two e-mail addresses may differ before the `@` alone.
    if text.contains('@') && !text.contains("://") {
        return None;
    }
    let name: Name = text.parse().ok()?;
    let without_www = name
        .ascii()
        .strip_prefix("www.")
        .and_then(|rest| rest.parse().ok());
    Some(without_www.unwrap_or(name))
}

/// The two as a reader meets them. An ending such as `.com` on both says nothing of how alike they are.
fn as_read(pair: &[String; 2]) -> [String; 2] {
    let [a, b] = pair.each_ref().map(|text| match host(text) {
        Some(name) => name.unicode().into_owned(),
        None => to_unicode(&text.trim().to_lowercase()).into_owned(),
    });
    let suffix = host(&pair[0]).map(|name| format!(".{}", to_unicode(name.parts().suffix)));
    let suffix = suffix.unwrap_or_default();
    match (a.strip_suffix(&suffix), b.strip_suffix(&suffix)) {
        (Some(a), Some(b)) => [a.to_owned(), b.to_owned()],
        _ => [a, b],
    }
}

fn read_pairs(source: &Source, progress: &Progress) -> Result<Vec<[String; 2]>> {
    let table = Table::read(source, Some("name_a"), progress)?;
    let columns = [table.column("name_a")?, table.column("name_b")?];
    let pair = |row: &Vec<String>| columns.map(|column| row[column].clone());
    Ok(table.rows.iter().map(pair).collect())
}

pub fn compare(
    source: &Source,
    models: &Models,
    hardware: &Hardware,
    progress: &Progress,
) -> Result<Compared> {
    let pairs = read_pairs(source, progress)?;
    let texts: Vec<String> = pairs.par_iter().flat_map_iter(as_read).collect();
    if let Some(at) = texts
        .iter()
        .position(|text| text.chars().count() > MAX_COMPARED)
    {
        bail!(
            "Row {} has more than {MAX_COMPARED} characters in a name",
            at / 2 + 1
        );
    }
    progress.begin("Comparing", pairs.len() as u64);
    let mut fonts = models.fonts.clone();
    let characters: String = texts
        .iter()
        .flat_map(|text| text.chars())
        .unique()
        .collect();
    crate::import::fonts::cover(&mut fonts, &characters);
    let aligner = Aligner::new(fonts.likeness().clone());
    let identifier = models.identifier(hardware)?;
    let mut scores = Vec::new();
    for texts in texts.chunks(2 * PAIRS_AT_ONCE) {
        let encodings = on_device(hardware, || identifier.encode(&fonts, texts))?;
        let encoded = texts.par_chunks(2).zip(encodings.par_chunks(2));
        scores.par_extend(encoded.map(|(texts, encodings)| {
            if texts[0] == texts[1] {
                return 1.0;
            }
            let mut bits = disguise_bits(&aligner, &texts[0], &texts[1]);
            // Blanks where no font has a character would look alike.
            if texts.iter().all(|text| fonts.missing(text).is_empty()) {
                let distance = encodings[0].distance(&encodings[1]);
                bits += IDENTIFIER_BITS * (identifier.threshold - distance);
            }
            0.5 + 0.5 * bits / (HALF_WAY_BITS + bits.abs())
        }));
        progress.advance(texts.len() as u64 / 2)?;
    }
    Ok(Compared { pairs, scores })
}

impl Compared {
    pub fn sheet(&self) -> Sheet<'_> {
        Sheet::new(self.pairs.len())
            .column("name_a", |row| self.pairs[row][0].as_str())
            .column("name_b", |row| self.pairs[row][1].as_str())
            .column("score", |row| Cell::rounded(self.scores[row], 4))
    }
}
