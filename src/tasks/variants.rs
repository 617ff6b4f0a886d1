//! A brand's variants, with what the project knows of them.

use anyhow::{Result, ensure};
use itertools::Itertools;
use rayon::prelude::*;

use crate::export::{Cell, Sheet};
use crate::glyph::{FontId, Fonts};
use crate::import::fonts::measure_for;
use crate::lookalike::variant::{self, Alphabet, Assessment, Registrability, Technique, Variant};
use crate::lookalike::{Aligner, Brand};
use crate::lookup::State;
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
    pub fonts: Fonts,
    alphabet: Alphabet,
    lure_words: Vec<String>,
}

impl Generator {
    pub fn new(mut fonts: Fonts, brands: &[Brand], lure_words: Vec<String>) -> Self {
        measure_for(&mut fonts, brands);
        Self {
            alphabet: Alphabet::new(fonts.likeness().clone()),
            fonts,
            lure_words,
        }
    }

    /// With the project's fonts and lure words, and `more_words`.
    pub fn of(project: Option<&Project>, brands: &[Brand], more_words: &str) -> Result<Self> {
        let mut lure_words = parse_lure_words(more_words)?;
        let Some(project) = project else {
            return Ok(Self::new(Fonts::bundled(), brands, lure_words));
        };
        lure_words.extend(parse_lure_words(&project.settings()?.lure_words)?);
        Ok(Self::new(project.usable_fonts()?.fonts, brands, lure_words))
    }

    fn variants(&self, brand: &Brand) -> impl Iterator<Item = Variant> {
        variant::variants(brand, &self.alphabet, &self.lure_words).take(variant::MAX_VARIANTS)
    }

    /// The names alone, which is several times quicker than describing them.
    pub fn names(&self, brands: &[Brand], limit: usize) -> Vec<Name> {
        let of_brand = |brand| {
            self.variants(brand)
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
        project: Option<&Project>,
        progress: &Progress,
    ) -> Result<Vec<Described>> {
        let aligner = Aligner::new(self.fonts.likeness().clone());
        let describe = |(variant, known): (Variant, Option<Known>)| Described {
            assessment: variant::assess(&variant.name, &brand.domain, &aligner, &self.fonts),
            brand: brand.domain.clone(),
            variant,
            known,
        };
        let is_wanted = |variant: &Variant| {
            filter
                .technique
                .is_none_or(|technique| technique == variant.technique)
        };
        let mut described = Vec::new();
        for chunk in &self
            .variants(brand)
            .filter(is_wanted)
            .chunks(limit.clamp(256, 8192))
        {
            let chunk = chunk.collect_vec();
            let known = match project {
                Some(project) => project.consistently(|| known_to(project, &chunk))?,
                None => vec![None; chunk.len()],
            };
            progress.advance(chunk.len() as u64)?;
            let chunk = chunk.into_par_iter().zip(known).map(describe);
            described.par_extend(chunk.filter(|described| filter.admits(described)));
            if described.len() >= limit {
                break;
            }
        }
        described.truncate(limit);
        Ok(described)
    }
}

fn known_to(project: &Project, variants: &[Variant]) -> Result<Vec<Option<Known>>> {
    let names = || variants.iter().map(|variant| &variant.name);
    let parents_of_own = project.parents_of_own_names()?;
    let standings = project.standings(names())?;
    let found = project.are_found(names())?;
    let listed = project.are_listed(names())?;
    let mut known = Vec::new();
    for (name, standing, is_found, is_listed) in itertools::izip!(names(), standings, found, listed)
    {
        let seen = project.observation(name)?;
        known.push(
            if standing.is_own || parents_of_own.contains(name.ascii()) {
                Some(Known::Yours)
            } else if is_found {
                Some(Known::Found)
            } else if seen.is_some_and(|seen| seen.state == State::Registered) {
                Some(Known::Registered)
            } else {
                is_listed.then_some(Known::Listed)
            },
        );
    }
    Ok(known)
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
