//! Fits the lookalike scorer, and says how it does on brands that were left out.
//!
//! `cargo run --release --example fit_scorer -- DATA` writes `assets/lexicon.bin` and
//! `assets/scorer.bin`. `docs/methods.md` says what `DATA` holds. Raise `SCORER_VERSION` afterwards.

mod boosting;
mod corpus;
mod examples;
mod statistics;
mod validation;
mod vocabulary;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use glyphwatch::lookalike::fitting::Lexicon;
use itertools::Itertools;
use rayon::prelude::*;

use corpus::{Corpus, FOLDS};
use statistics::Statistics;

fn main() -> Result<()> {
    let data = std::env::args_os().nth(1).map(PathBuf::from);
    let corpus = Corpus::read(&data.context("Give the folder of data")?)?;
    let assets = Path::new(env!("CARGO_MANIFEST_DIR")).join("assets");

    let (statistics, well_known_brands) = Statistics::gather(&corpus);
    let words = statistics.words(None);
    std::fs::write(assets.join("lexicon.bin"), Lexicon::write(&words))?;
    println!("{} words", words.len());

    let without_fold = |fold| vocabulary::lexicon(&statistics.words(Some(fold)));
    let lexicons: Vec<_> = (0..FOLDS).into_par_iter().map(without_fold).collect();
    let examples = examples::gather(&corpus, &well_known_brands, &lexicons);
    println!("{} examples", examples.len());

    validation::report(&corpus, &examples)?;
    let model = boosting::fit(&examples.iter().collect_vec())?;
    std::fs::write(assets.join("scorer.bin"), postcard::to_stdvec(&model)?)?;
    Ok(())
}
