//! A brand's variants, with what the project knows of them.

use anyhow::{Result, ensure};
use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::rules::Own;
use super::snapshot::Snapshot;
use crate::export::{Cell, Sheet};
use crate::glyph::{FontId, Fonts};
use crate::lookalike::variant::{self, Alphabet, Assessment, Registrability, Technique, Variant};
use crate::lookalike::{Aligner, Brand};
use crate::name::{Name, inert};
use crate::progress::Progress;
use crate::project::Project;

/// Where the project has met a name. Any of these means that it exists or is taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Known {
    Yours,
    Found,
    Registered,
    Listed,
}

#[derive(Clone)]
pub struct Described {
    pub brand: Name,
    pub variant: Variant,
    pub assessment: Assessment,
    pub known: Option<Known>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Filter {
    pub technique: Option<Technique>,
    pub font: Option<FontId>,
    /// As [`Registrability::word`] gives it.
    pub registrable: Option<&'static str>,
    /// Only what is worth buying defensively.
    pub shortlist: bool,
}

impl Filter {
    pub fn admits(&self, described: &Described) -> bool {
        let Described {
            variant,
            assessment,
            known,
            ..
        } = described;
        // An added dot needs only the shorter domain after it, which is somebody's ordinary name.
        let can_be_bought = || {
            matches!(assessment.registrability, Registrability::Allowed { .. })
                && known.is_none()
                && variant.name.parts().subdomain.is_empty()
        };
        self.technique
            .is_none_or(|technique| technique == variant.technique)
            && self.font.is_none_or(|font| assessment.font == Some(font))
            && self
                .registrable
                .is_none_or(|word| word == assessment.registrability.word())
            && (!self.shortlist || can_be_bought())
    }
}

pub fn parse_brand(text: &str) -> Result<Brand> {
    let brand: Brand = text
        .parse()
        .map_err(|why| anyhow::anyhow!("“{}” is not a domain: {why}", inert(text)))?;
    ensure!(
        brand.domain.is_valid() && brand.label().chars().all(Name::allows_in_context),
        "“{}” is not a valid domain name under IDNA2008",
        inert(text)
    );
    Ok(brand)
}

/// Words separated by commas or spaces, as they would stand in a name.
pub fn parse_lure_words(text: &str) -> Result<Vec<String>> {
    let words = text
        .split(|c: char| c == ',' || c.is_whitespace())
        .filter(|word| !word.is_empty());
    let mapped = |word: &str| {
        let mapped = idna::domain_to_unicode(word).0;
        ensure!(
            mapped.chars().all(Name::allows),
            "The word “{}” has a character that no domain name can",
            inert(word)
        );
        Ok(mapped)
    };
    words.map(mapped).collect()
}

pub struct Generator {
    fonts: Fonts,
    alphabet: Alphabet,
    lure_words: Vec<String>,
}

impl Generator {
    pub fn new(fonts: Fonts, lure_words: Vec<String>) -> Self {
        Self {
            alphabet: Alphabet::new(fonts.likeness().clone()),
            fonts,
            lure_words,
        }
    }

    fn of(&self, brand: &Brand) -> impl Iterator<Item = Variant> {
        variant::variants(brand, &self.alphabet, &self.lure_words).take(variant::MAX_VARIANTS)
    }

    /// The names alone, which is several times quicker than describing them.
    pub fn names(&self, brands: &[Brand], limit: usize) -> Vec<Name> {
        let of_brand = |brand| {
            self.of(brand)
                .take(limit)
                .map(|variant| variant.name)
                .collect_vec()
        };
        brands
            .par_iter()
            .map(of_brand)
            .collect::<Vec<_>>()
            .into_iter()
            .flatten()
            .collect()
    }

    /// The `limit` most dangerous variants that pass the filter.
    pub fn describe(
        &self,
        brand: &Brand,
        limit: usize,
        filter: &Filter,
        project: Option<(&Project, &Snapshot)>,
        progress: &Progress,
    ) -> Result<Vec<Described>> {
        let aligner = Aligner::new(self.fonts.likeness().clone());
        let (mut own, mut found) = (Own::default(), FxHashSet::default());
        if let Some((project, snapshot)) = project {
            own = Own::in_project(project, snapshot)?;
            found.extend(snapshot.findings.iter().flat_map(|stored| {
                [
                    stored.finding.name.ascii(),
                    stored.finding.name.parts().domain,
                ]
            }));
        }
        let mut described = Vec::new();
        let wanted = self.of(brand).filter(|variant| {
            filter
                .technique
                .is_none_or(|technique| technique == variant.technique)
        });
        for chunk in &wanted.chunks(limit.clamp(256, 8192)) {
            let chunk = chunk.collect_vec();
            let listed = match project {
                Some((project, _)) => {
                    project.are_listed(chunk.iter().map(|variant| &variant.name))?
                }
                None => vec![false; chunk.len()],
            };
            let snapshot = project.map(|(_, snapshot)| snapshot);
            let describe = |(variant, listed): (Variant, bool)| {
                let name = &variant.name;
                let known = [
                    (own.covers(name), Known::Yours),
                    (found.contains(name.ascii()), Known::Found),
                    (
                        snapshot.is_some_and(|snapshot| snapshot.is_registered(name)),
                        Known::Registered,
                    ),
                    (listed, Known::Listed),
                ];
                let known = known
                    .into_iter()
                    .find(|(applies, _)| *applies)
                    .map(|(_, known)| known);
                Described {
                    assessment: variant::assess(name, &brand.domain, &aligner, &self.fonts),
                    brand: brand.domain.clone(),
                    variant,
                    known,
                }
            };
            progress.advance(chunk.len() as u64)?;
            described.par_extend(
                chunk
                    .into_par_iter()
                    .zip(listed)
                    .map(describe)
                    .filter(|described| filter.admits(described)),
            );
            if described.len() >= limit {
                break;
            }
        }
        described.truncate(limit);
        Ok(described)
    }
}

pub fn sheet<'a>(rows: &'a [&'a Described], fonts: &'a Fonts) -> Sheet<'a> {
    Sheet::of_names(rows.len(), move |row| &rows[row].variant.name)
        .column("brand", move |row| rows[row].brand.ascii())
        .column("technique", move |row| {
            <&str>::from(rows[row].variant.technique)
        })
        .column("likeness", move |row| {
            Cell::rounded(rows[row].assessment.likeness, 3)
        })
        .column("font", move |row| {
            rows[row]
                .assessment
                .font
                .map(|font| fonts.face(font).name.as_str())
        })
        .column("allowed", move |row| {
            rows[row].assessment.registrability.word()
        })
        .column("chrome", move |row| rows[row].assessment.chrome.word())
        .column("firefox", move |row| rows[row].assessment.firefox.word())
        .column("known", move |row| rows[row].known.map(<&str>::from))
        .column("rule", move |row| {
            rows[row].assessment.registrability.to_string()
        })
}
