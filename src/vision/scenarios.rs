//! The paper's three scenarios: ten brands; an eleventh added without training; and training again with it.

use std::sync::Arc;

use anyhow::Result;
use burn::tensor::Device;
use fastrand::Rng;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{
    Course, Identifier, IdentifierAbout, IdentifierTrainer, Lessons, PhishGan, Preset, Studio,
    Trainer, Watchlist,
};
use crate::lookalike::Ordinary;
use crate::progress::Progress;

/// The paper's checking list, and then the name that it adds.
const BRANDS: [&str; 11] = [
    "google",
    "apple",
    "yahoo",
    "microsoft",
    "youtube",
    "linkedin",
    "facebook",
    "amazon",
    "twitter",
    "netflix",
    "covid19info",
];
const TESTED_A_BRAND: usize = 100;
pub const TITLES: [&str; 3] = [
    "Ten brands",
    "An eleventh, without training",
    "The eleventh, after training again",
];

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    /// Of telling homoglyphs of the brands from other names.
    pub accuracy: f32,
    /// Of naming the brand, averaged over the brands.
    pub f1: f32,
}

/// Tests on real variants of the brands and as many other names, half of those disguised too.
fn test(identifier: &Identifier, brands: &[&str], studio: &Studio, seed: u64) -> Result<Outcome> {
    let rng = &mut Rng::with_seed(!seed);
    let (mut names, mut truth) = (Vec::new(), Vec::new());
    for (brand, label) in brands
        .iter()
        .enumerate()
        .cycle()
        .take(TESTED_A_BRAND * brands.len())
    {
        let stranger = Ordinary::shipped().invent(rng.usize(4..12), rng);
        names.extend([
            studio.homograph(label, rng.usize(1..=3), rng),
            studio.homograph(&stranger, rng.usize(..2), rng),
        ]);
        truth.extend([Some(brand), None]);
    }
    let watchlist = Watchlist::new(identifier.encode(&studio.fonts, brands)?);
    let identify = |encoding| {
        watchlist
            .nearest(encoding)
            .filter(|nearest| nearest.distance < identifier.threshold)
            .map(|nearest| nearest.brand)
    };
    let answers = identifier
        .encode(&studio.fonts, &names)?
        .iter()
        .map(identify)
        .zip(truth)
        .collect_vec();
    let f1 = |brand: usize| {
        let (said, was) = (
            answers.iter().filter(|answer| answer.0 == Some(brand)),
            answers.iter().filter(|answer| answer.1 == Some(brand)),
        );
        2.0 * said.clone().filter(|answer| answer.0 == answer.1).count() as f32
            / (said.count() + was.count()) as f32
    };
    let right = answers
        .iter()
        .filter(|(said, was)| said.is_some() == was.is_some())
        .count();
    Ok(Outcome {
        accuracy: right as f32 / answers.len() as f32,
        f1: (0..brands.len()).map(f1).sum::<f32>() / brands.len() as f32,
    })
}

pub struct Plan {
    pub lessons: Lessons,
    pub preset: Preset,
    pub steps: usize,
    pub seed: u64,
}

pub fn run(
    plan: &Plan,
    gan: &PhishGan,
    studio: &Arc<Studio>,
    device: &Device,
    progress: &Progress,
) -> Result<[Outcome; 3]> {
    let Plan {
        lessons,
        preset,
        steps,
        seed,
    } = *plan;
    let train = |brands: &[&str]| -> Result<Identifier> {
        let course = Course {
            preset,
            seed,
            steps,
            brands: brands.iter().map(|&brand| brand.to_owned()).collect(),
            ..Course::default()
        };
        let about = IdentifierAbout {
            lessons,
            threshold: 0.0,
            course,
        };
        let mut trainer = IdentifierTrainer::new(about, None, gan.clone(), studio.clone(), device)?
            .on_brands_alone();
        for _ in 0..steps {
            trainer.step()?;
            progress.advance(1)?;
        }
        Ok(trainer.identifier())
    };
    let first = train(&BRANDS[..10])?;
    Ok([
        test(&first, &BRANDS[..10], studio, seed)?,
        test(&first, &BRANDS, studio, seed)?,
        test(&train(&BRANDS)?, &BRANDS, studio, seed)?,
    ])
}
