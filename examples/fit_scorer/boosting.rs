//! Grows the trees.

use anyhow::Result;
use glyphwatch::compute::trees::{self, Growth, Trees};
use glyphwatch::lookalike::fitting::{Facts, Model};
use itertools::Itertools;

use crate::corpus::FOLDS;
use crate::examples::Example;

// Chosen by cross-validation over brands.
const TREES: usize = 200;
const LEARNING_RATE: f32 = 0.1;
const L2_PENALTY: f32 = 10.0;
const LEAST_LEAF_WEIGHT: f32 = 1.0;
/// The lesser brands and the other lists leave the trees this much too doubtful of well-known brands,
/// by the calibration that is printed.
const MISSING_LOG_ODDS: f32 = 0.3;
const SHARE_OF_FACTS_A_TREE: f64 = 0.2;

pub fn fit(examples: &[&Example]) -> Result<Model> {
    // No subdomain is labelled, so their trees learn what a brand and a spelling are worth from the rest.
    Ok(Model {
        for_domains: grow_for_domains(examples)?,
        for_subdomains: grow(examples)?,
    })
}

/// For each fold, a model that has not seen its brands. It judges subdomains as it does domains.
pub fn fit_without_each_fold(examples: &[Example]) -> Result<Vec<Model>> {
    let mut models = Vec::new();
    for fold in 0..FOLDS {
        let others = examples.iter().filter(|one| one.fold() != fold);
        let trees = grow_for_domains(&others.collect_vec())?;
        models.push(Model {
            for_domains: trees.clone(),
            for_subdomains: trees,
        });
    }
    Ok(models)
}

fn grow_for_domains(examples: &[&Example]) -> Result<Trees> {
    let mut domains = examples.to_vec();
    domains.retain(|one| one.signals.facts.is_in_subdomain == 0);
    grow(&domains)
}

fn grow(examples: &[&Example]) -> Result<Trees> {
    let as_row = |one: &&Example| trees::Example {
        row: one.signals.facts.values().to_vec(),
        is_yes: one.is_aimed,
        weight: one.weight,
    };
    let rows = examples
        .iter()
        .filter(|one| one.weight > 0.0)
        .map(as_row)
        .collect_vec();
    let growth = Growth {
        trees: TREES,
        learning_rate: LEARNING_RATE,
        l2_penalty: L2_PENALTY,
        least_leaf_weight: LEAST_LEAF_WEIGHT,
        share_of_columns_a_tree: SHARE_OF_FACTS_A_TREE,
        trends: Facts::ABOUT.iter().map(|&(_, _, trend)| trend).collect(),
    };
    let mut trees = Trees::grow(&rows, &growth)?;
    trees.bias += MISSING_LOG_ODDS;
    Ok(trees)
}
