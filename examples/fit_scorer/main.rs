//! Fits the lookalike scorer, and says how it does on brands that were left out.
//!
//! `cargo run --release --example fit_scorer -- DATA MODEL` writes the scorer's files in `assets`.
//! `docs/methods.md` says what the two folders hold. Raise `SCORER_VERSION` afterwards.

mod boosting;
mod characters;
mod corpus;
mod examples;
mod meanings;
mod statistics;
mod validation;
mod vocabulary;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use glyphwatch::lookalike::fitting::{KnownTerm, Lexicon};
use itertools::Itertools;
use rayon::prelude::*;

use corpus::{Corpus, FOLDS};
use meanings::WordVectors;
use statistics::Statistics;

fn main() -> Result<()> {
    let folders = std::env::args_os().skip(1).map(PathBuf::from);
    let (data, model) = folders
        .collect_tuple()
        .context("Give the folder of data, and that of the language model")?;
    let corpus = Corpus::read(&data)?;
    let vectors = WordVectors::read(&model)?;
    let assets = Path::new(env!("CARGO_MANIFEST_DIR")).join("assets");

    let (statistics, well_known_brands) = Statistics::gather(&corpus);
    let words = statistics.words(None);
    std::fs::write(assets.join("lexicon.bin"), Lexicon::write(&words))?;
    println!("{} words", words.len());
    let (lure_words, abused_suffixes) = statistics.favourites();
    std::fs::write(assets.join("lure-words.txt"), lure_words.join("\n") + "\n")?;
    std::fs::write(
        assets.join("abused-suffixes.txt"),
        abused_suffixes.join("\n") + "\n",
    )?;

    let without_fold = |fold| vocabulary::lexicon(&statistics.words(Some(fold)));
    let lexicons: Vec<_> = (0..FOLDS).into_par_iter().map(without_fold).collect();
    let mut examples = examples::gather(&corpus, &well_known_brands, &lexicons);
    println!("{} examples", examples.len());

    let characters = characters::teach(&mut examples, &corpus, vocabulary::lexicon(&words));
    std::fs::write(assets.join("remainder.bin"), *characters.weights)?;
    let mut terms = BTreeMap::<&str, KnownTerm>::new();
    for (word, &usage) in &characters.usage {
        terms.entry(word).or_default().usage = usage;
    }

    let models = boosting::fit_without_each_fold(&examples)?;
    let log_odds = |one: &examples::Example| {
        models[one.fold()]
            .for_domains
            .log_odds(&one.signals.facts.values())
    };
    let log_odds = examples.iter().map(log_odds).collect_vec();
    for (word, meaning) in vectors.teach(&mut examples, &log_odds) {
        terms.entry(word).or_default().meaning = meaning;
    }
    std::fs::write(assets.join("terms.bin"), KnownTerm::write(terms))?;

    validation::report(&corpus, &examples)?;
    let model = boosting::fit(&examples.iter().collect_vec())?;
    std::fs::write(assets.join("scorer.bin"), postcard::to_stdvec(&model)?)?;
    Ok(())
}
