//! Uses PhishGAN and the Identifier: fakes of a name, identification, and the map of encodings.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use itertools::Itertools;
use rayon::prelude::*;

use super::on_device;
use super::training::Network;
use crate::compute::Hardware;
use crate::compute::map::t_sne;
use crate::export::{Cell, Sheet};
use crate::glyph::{FontId, Fonts};
use crate::lookalike::Brand;
use crate::lookalike::variant::{self, Technique};
use crate::name::{Name, to_unicode};
use crate::progress::Progress;
use crate::project::Project;
use crate::vision::{Identifier, Nearest, PhishGan, Strip, Studio, Watchlist};

/// The weights in use, and the fonts to draw with.
pub struct Models {
    pub fonts: Fonts,
    weights: [Cow<'static, [u8]>; 2],
    studio: OnceLock<Arc<Studio>>,
}

impl Models {
    /// The project's own, or else the shipped ones.
    pub fn new(project: Option<&Project>, fonts: Fonts) -> Result<Self> {
        let mut models = Self {
            fonts,
            weights: [PhishGan::SHIPPED.into(), Identifier::SHIPPED.into()],
            studio: OnceLock::new(),
        };
        for network in [Network::PhishGan, Network::Identifier] {
            if let Some(own) = project
                .map(|project| project.stored(network.slots()[0]))
                .transpose()?
                .flatten()
            {
                models.replace(network, own);
            }
        }
        Ok(models)
    }

    pub fn replace(&mut self, network: Network, weights: Vec<u8>) {
        self.weights[network as usize] = weights.into();
    }

    pub fn weights(&self, network: Network) -> &[u8] {
        &self.weights[network as usize]
    }

    pub fn studio(&self) -> &Arc<Studio> {
        self.studio
            .get_or_init(|| Arc::new(Studio::new(self.fonts.clone())))
    }

    pub fn phishgan(&self, hardware: &Hardware) -> Result<PhishGan> {
        PhishGan::load(self.weights(Network::PhishGan), &hardware.device)
            .context("Cannot load PhishGAN")
    }

    pub fn identifier(&self, hardware: &Hardware) -> Result<Identifier> {
        Identifier::load(self.weights(Network::Identifier), &hardware.device)
            .context("Cannot load the Identifier")
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Drawing {
    pub font: FontId,
    pub count: usize,
    /// About what share of the letters changes.
    pub strength: f32,
    pub seed: u64,
}

pub const USUAL_STRENGTH: f32 = 0.25;

pub fn fakes(
    models: &Models,
    text: &str,
    drawing: Drawing,
    hardware: &Hardware,
) -> Result<(Strip, Vec<Strip>)> {
    let (gan, rng) = (
        models.phishgan(hardware)?,
        &mut Rng::with_seed(drawing.seed),
    );
    on_device(hardware, || {
        gan.draw(
            models.studio(),
            text,
            drawing.font,
            drawing.count,
            drawing.strength,
            rng,
        )
    })
}

pub struct SideBySide {
    pub brand: Name,
    pub font: FontId,
    pub original: Strip,
    /// Each picture, with the real name that looks most like it.
    pub fakes: Vec<(Strip, Name)>,
    /// The most dangerous real homographs.
    pub real: Vec<Name>,
    /// Characters that no font has.
    pub missing: Vec<char>,
}

pub fn side_by_side(
    models: &Models,
    brand: &Brand,
    drawing: Drawing,
    hardware: &Hardware,
) -> Result<SideBySide> {
    let text = brand.domain.unicode();
    let mut fonts = models.fonts.clone();
    let missing = crate::import::fonts::cover(&mut fonts, &text);
    let with_installed = (missing.len() < models.fonts.missing(&text).len()).then(|| Models {
        fonts,
        weights: models.weights.clone(),
        studio: OnceLock::new(),
    });
    let models = with_installed.as_ref().unwrap_or(models);
    let (original, fakes) = fakes(models, &text, drawing, hardware)?;
    let studio = models.studio();
    let fakes = fakes.into_par_iter().map(|fake| {
        let nearest = Name::assemble(
            &studio.nearest_text(&text, brand.label().chars().count(), drawing.font, &fake),
            brand.domain.parts().suffix,
        );
        (fake, nearest.unwrap_or_else(|| brand.domain.clone()))
    });
    let visual = variant::variants(brand, &studio.alphabet, &[])
        .take(20_000)
        .filter(|variant| Technique::is_visual(variant.technique));
    let real = visual
        .map(|variant| variant.name)
        .take(drawing.count)
        .collect();
    Ok(SideBySide {
        brand: brand.domain.clone(),
        font: drawing.font,
        original,
        fakes: fakes.collect(),
        real,
        missing,
    })
}

impl SideBySide {
    pub fn picture(&self, fonts: &Fonts) -> image::RgbaImage {
        let inked =
            |strip: &Strip| crate::glyph::tinted(&strip.0, crate::glyph::Inks::ON_WHITE.text);
        let real = self
            .real
            .iter()
            .map(|name| inked(&Strip::drawn(fonts, &name.unicode(), self.font)));
        let sections = [
            ("The original", vec![inked(&self.original)]),
            ("Real names that look like it", real.collect()),
            (
                "PhishGAN's pictures, which are not names",
                self.fakes.iter().map(|(fake, _)| inked(fake)).collect(),
            ),
        ];
        crate::glyph::sheet(
            &sections
                .into_iter()
                .flat_map(|(title, rows)| {
                    [(12, fonts.caption(title))]
                        .into_iter()
                        .chain(rows.into_iter().map(|row| (0, row)))
                })
                .collect_vec(),
            32,
        )
    }
}

/// The Identifier compares the labels that were registered, since a suffix cannot be disguised.
fn label(name: &Name) -> String {
    to_unicode(name.parts().label).into_owned()
}

pub struct Identified {
    pub nearest: Nearest,
    pub imitates: bool,
}

pub fn identify(
    identifier: &Identifier,
    fonts: &Fonts,
    brands: &[Brand],
    names: &[Name],
    progress: &Progress,
) -> Result<Vec<Identified>> {
    ensure!(!brands.is_empty(), "There is no brand to compare with");
    let watchlist =
        Watchlist::new(identifier.encode(fonts, &brands.iter().map(Brand::label).collect_vec())?);
    progress.begin("Identifying", names.len() as u64);
    let mut identified = Vec::new();
    for names in names.chunks(2048) {
        let encodings = identifier.encode(fonts, &names.iter().map(label).collect_vec())?;
        let judge = |(encoding, name): (_, &Name)| {
            let nearest = watchlist.nearest(encoding)?;
            // Two blanks are not alike.
            let drawable = fonts.missing(&label(name)).len()
                < label(name).chars().unique().count().div_ceil(2);
            let own = name.is_under(brands[nearest.brand].domain.ascii());
            Some(Identified {
                nearest,
                imitates: nearest.distance < identifier.threshold && drawable && !own,
            })
        };
        identified.par_extend(encodings.par_iter().zip(names).filter_map(judge));
        progress.advance(names.len() as u64)?;
    }
    Ok(identified)
}

pub fn identified_sheet<'a>(
    names: &'a [Name],
    identified: &'a [Identified],
    brands: &'a [Brand],
) -> Sheet<'a> {
    Sheet::of_names(names.len(), move |row| &names[row])
        .column("brand", move |row| {
            identified[row]
                .imitates
                .then(|| brands[identified[row].nearest.brand].written.as_str())
        })
        .column("distance", move |row| {
            Cell::rounded(identified[row].nearest.distance, 4)
        })
        .cleared_where(move |row| !identified[row].imitates)
}

/// How far the Identifier puts the imitating part of a name from the brand, and its threshold.
pub fn second_opinion(
    models: &Models,
    comparison: &super::evidence::Comparison,
) -> Result<(f32, f32)> {
    // Two small images would take longer to send to a graphics card than to encode.
    let (identifier, stretch) = (
        models.identifier(&Hardware::cpu())?,
        &comparison.marks.stretch,
    );
    let part: String = comparison
        .name
        .unicode()
        .chars()
        .take(stretch.end)
        .skip(stretch.start)
        .collect();
    let original = comparison
        .alias
        .clone()
        .unwrap_or_else(|| label(&comparison.brand));
    let encodings = identifier.encode(&models.fonts, &[part, original])?;
    Ok((encodings[0].distance(&encodings[1]), identifier.threshold))
}

pub struct MapPoint {
    pub at: [f32; 2],
    pub brand: usize,
    pub picture: Strip,
}

/// PhishGAN's pictures of each brand, placed by how the Identifier sees them.
pub fn map(
    models: &Models,
    brands: &[Brand],
    hardware: &Hardware,
    progress: &Progress,
) -> Result<Vec<MapPoint>> {
    let (mut strips, mut owners) = (Vec::new(), Vec::new());
    for (owner, brand) in brands.iter().enumerate() {
        let drawing = Drawing {
            font: FontId::default(),
            count: 40,
            strength: 0.35,
            seed: owner as u64,
        };
        strips.extend(fakes(models, &brand.label(), drawing, hardware)?.1);
        owners.resize(strips.len(), owner);
        progress.advance(0)?;
    }
    let identifier = models.identifier(hardware)?;
    let pooled = on_device(hardware, || identifier.encode_strips(&strips))?
        .iter()
        .map(|encoding| encoding.pooled())
        .collect_vec();
    let places = t_sne(
        &pooled,
        |a, b| {
            a.iter()
                .zip(b)
                .map(|(a, b)| (a - b).powi(2))
                .sum::<f32>()
                .sqrt()
        },
        1,
    );
    Ok(itertools::izip!(places, owners, strips)
        .map(|(at, brand, picture)| MapPoint { at, brand, picture })
        .collect())
}
