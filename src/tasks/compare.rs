//! Scores how alike pairs of names look.

use std::borrow::Cow;

use anyhow::{Result, ensure};
use itertools::Itertools;
use rayon::prelude::*;

use super::on_device;
use super::vision::Models;
use crate::compute::Hardware;
use crate::export::{Cell, Sheet};
use crate::glyph::skeleton;
use crate::import::{Source, Table};
use crate::lookalike::{Aligner, MAX_COMPARED, disguise_bits};
use crate::name::to_unicode;
use crate::progress::Progress;

pub struct Compared {
    pairs: Vec<[String; 2]>,
    scores: Vec<f32>,
}

/// What a unit of the Identifier's distance is worth beside the alignment.
const IDENTIFIER_BITS: f32 = 6.0;

/// An ending such as `.com` on both says nothing about whether they look alike.
fn without_shared_suffix<'a>(a: &'a str, b: &'a str) -> [&'a str; 2] {
    match (a.rsplit_once('.'), b.rsplit_once('.')) {
        (Some((a, ours)), Some((b, theirs))) if skeleton(ours) == skeleton(theirs) => {
            without_shared_suffix(a, b)
        }
        _ => [a, b],
    }
}

/// Punycode is decoded, unless the accents in an `xn--` show that it is meant as it stands.
fn as_drawn([a, b]: &[String; 2]) -> [Cow<'_, str>; 2] {
    let literal = [a, b]
        .iter()
        .any(|text| text.contains("xn--") && !text.is_ascii());
    without_shared_suffix(a, b).map(|text| {
        if literal {
            text.into()
        } else {
            to_unicode(text)
        }
    })
}

pub fn compare(
    source: &Source,
    models: &Models,
    hardware: &Hardware,
    progress: &Progress,
) -> Result<Compared> {
    let table = Table::read(source, Some("name_a"), progress)?;
    let columns = [table.column("name_a")?, table.column("name_b")?];
    let pairs: Vec<[String; 2]> = table
        .rows
        .iter()
        .map(|row| columns.map(|column| row[column].clone()))
        .collect();
    let too_long = pairs
        .iter()
        .position(|pair| pair.iter().any(|text| text.chars().count() > MAX_COMPARED));
    ensure!(
        too_long.is_none(),
        "Row {} has more than {MAX_COMPARED} characters in a name",
        too_long.unwrap_or(0) + 1
    );
    progress.begin("Comparing", pairs.len() as u64);
    let mut fonts = models.fonts.clone();
    super::fonts::cover(
        &mut fonts,
        &pairs
            .iter()
            .flatten()
            .flat_map(|text| to_unicode(text).chars().collect::<Vec<_>>())
            .unique()
            .collect::<String>(),
    );
    let (aligner, identifier, mut scores) = (
        Aligner::new(fonts.likeness().clone()),
        models.identifier(hardware)?,
        Vec::new(),
    );
    for pairs in pairs.chunks(2048) {
        let texts = pairs.iter().flat_map(as_drawn).collect_vec();
        let encodings = on_device(hardware, || identifier.encode(&fonts, &texts))?;
        scores.par_extend(
            texts
                .par_chunks(2)
                .zip(encodings.par_chunks(2))
                .zip(pairs)
                .map(|((texts, encodings), pair)| {
                    // Blanks where no font has a character would look alike.
                    let seen = texts.iter().all(|text| fonts.missing(text).is_empty());
                    let by_eye = if seen {
                        IDENTIFIER_BITS
                            * (identifier.threshold - encodings[0].distance(&encodings[1]))
                    } else {
                        0.0
                    };
                    let same = pair[0] == pair[1];
                    let bits = (disguise_bits(&aligner, &texts[0], &texts[1]) + by_eye) / 10.0;
                    if same {
                        1.0
                    } else {
                        0.5 + 0.5 * bits / (1.0 + bits.abs())
                    }
                }),
        );
        progress.advance(pairs.len() as u64)?;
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
