//! Cross-validation over brands: each is scored by trees that never saw it.

use std::collections::{HashMap, HashSet};

use anyhow::Result;
use glyphwatch::lookalike::fitting::{Signals, score_by};
use glyphwatch::lookalike::{Lessons, Score, Sensitivity, Traits, Verdict};
use glyphwatch::name::Name;
use itertools::Itertools;

use crate::boosting;
use crate::corpus::{Corpus, Pair};
use crate::examples::{Example, Origin};

/// In percent.
const CALIBRATION_BANDS: [f64; 8] = [0.0, 2.0, 10.0, 20.0, 50.0, 70.0, 90.0, 100.0];

/// By brand and name.
type Scores<'a> = HashMap<(&'a Name, &'a Name), (Score, &'a Signals)>;

pub fn report(corpus: &Corpus, examples: &[Example]) -> Result<()> {
    let scores = score_left_out_brands(examples)?;
    let score_of = |pair: &Pair| {
        scores
            .get(&(&pair.brand, &pair.name))
            .map_or(Score(0), |best| best.0)
    };
    for (title, pairs) in [
        ("The 309 brands of fit-labels.csv", &corpus.labelled),
        ("A sample for well-known brands", &corpus.sampled),
        ("A sample for lesser brands", &corpus.sampled_lesser),
    ] {
        println!("{title}:");
        let ranked = rank(pairs.iter().map(|pair| (score_of(pair), pair.is_aimed)));
        report_ranking(&ranked);
        report_calibration(&ranked);
    }
    report_learning(corpus, &scores);

    let spells = |pair: &&Pair| {
        pair.name
            .ascii()
            .replace('-', "")
            .contains(pair.brand.parts().label)
    };
    let (spelled, rest): (Vec<_>, Vec<_>) = corpus.disputed.iter().partition(spells);
    for (title, pairs) in [("spell the brand", spelled), ("do not", rest)] {
        let found = pairs
            .iter()
            .filter(|pair| Sensitivity::default().admits(score_of(pair)));
        println!(
            "Finds {:.1}% of disputed names that {title}",
            percent(found.count(), pairs.len())
        );
    }
    Ok(())
}

fn score_left_out_brands(examples: &[Example]) -> Result<Scores<'_>> {
    let models = boosting::fit_without_each_fold(examples)?;
    let mut scores = Scores::new();
    for example in examples
        .iter()
        .filter(|one| one.origin != Origin::Unlabelled)
    {
        let model = &models[example.fold()];
        let scored = (score_by(model, &example.signals), &example.signals);
        let best = scores
            .entry((&example.brand, &example.name))
            .or_insert(scored);
        if scored.0 > best.0 {
            *best = scored;
        }
    }
    Ok(scores)
}

/// The early days' default rows are decided as the labels say, and the later days are scored.
fn report_learning(corpus: &Corpus, scores: &Scores) {
    let early: HashSet<&Name> = corpus.feeds[..corpus.early_feeds].iter().collect();
    let mut decided = Vec::new();
    let mut later = Vec::new();
    for Pair {
        brand,
        name,
        is_aimed,
    } in &corpus.labelled
    {
        let mut verdict = Verdict {
            score: Score(0),
            traits: Traits::default(),
            is_aimed: *is_aimed,
        };
        if let Some(&(score, signals)) = scores.get(&(brand, name))
            && Sensitivity::Broad.admits(score)
        {
            verdict.score = score;
            verdict.traits = Traits::of(name, brand, signals, score);
        }
        if !early.contains(name) {
            later.push(verdict);
        } else if Sensitivity::default().admits(verdict.score) {
            decided.push(verdict);
        }
    }
    for (title, lessons) in [
        ("untaught", Lessons::default()),
        ("taught", Lessons::learn(&decided)),
    ] {
        println!("The later days, {title}:");
        let adjusted = |one: &Verdict| (lessons.adjust(one.score, &one.traits), one.is_aimed);
        report_ranking(&rank(later.iter().map(adjusted)));
    }
}

fn rank(scored: impl Iterator<Item = (Score, bool)>) -> Vec<(Score, bool)> {
    scored
        .sorted_by_key(|&(score, _)| std::cmp::Reverse(score))
        .collect()
}

fn percent(part: usize, whole: usize) -> f64 {
    100.0 * part as f64 / whole.max(1) as f64
}

fn count_aimed(ranked: &[(Score, bool)]) -> usize {
    ranked.iter().filter(|(_, is_aimed)| *is_aimed).count()
}

fn report_ranking(ranked: &[(Score, bool)]) {
    let aimed = count_aimed(ranked);
    let mut precisions = 0.0;
    for (hits, position) in ranked
        .iter()
        .positions(|(_, is_aimed)| *is_aimed)
        .enumerate()
    {
        precisions += percent(hits + 1, position + 1);
    }
    println!("Average precision {:.1}%", precisions / aimed as f64);
    for sensitivity in [
        Sensitivity::Strict,
        Sensitivity::Balanced,
        Sensitivity::Broad,
    ] {
        let shown = &ranked[..ranked.partition_point(|&(score, _)| sensitivity.admits(score))];
        let right = percent(count_aimed(shown), shown.len());
        let found = percent(count_aimed(shown), aimed);
        println!("{sensitivity}: {right:.0}% right, finding {found:.0}%");
    }
}

fn report_calibration(ranked: &[(Score, bool)]) {
    for (least, most) in CALIBRATION_BANDS.into_iter().tuple_windows() {
        let in_band = |(score, _): &&(Score, bool)| (least..most).contains(&score.value());
        let band = ranked.iter().filter(in_band).copied().collect_vec();
        let aimed = percent(count_aimed(&band), band.len());
        println!(
            "Scores {least} to {most}: {aimed:.0}% of {} are aimed",
            band.len()
        );
    }
}
