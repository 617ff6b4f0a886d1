//! Grows the trees.

use anyhow::Result;
use forust_ml::constraints::Constraint;
use forust_ml::tree::Tree as Grown;
use forust_ml::{GradientBooster, Matrix};
use glyphwatch::lookalike::fitting::{DEPTH, Facts, Model, SPLITS, Tree, Trees, Trend};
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
    let examples = examples.iter().filter(|one| one.weight > 0.0).collect_vec();
    let rows = examples
        .iter()
        .map(|one| one.signals.facts.values())
        .collect_vec();
    let mut columns = Vec::new();
    let mut constraints = std::collections::HashMap::new();
    for (fact, (_, _, trend)) in Facts::ABOUT.iter().enumerate() {
        columns.extend(rows.iter().map(|row| f64::from(row[fact])));
        let constraint = match trend {
            Trend::Raises => Constraint::Positive,
            Trend::Lowers => Constraint::Negative,
            Trend::Either => Constraint::Unconstrained,
        };
        constraints.insert(fact, constraint);
    }
    let targets = examples
        .iter()
        .map(|one| f64::from(one.is_aimed))
        .collect_vec();
    let weights = examples.iter().map(|one| one.weight).collect_vec();
    let mut booster = GradientBooster::default()
        .set_iterations(TREES)
        .set_learning_rate(LEARNING_RATE)
        .set_max_depth(DEPTH)
        .set_l2(L2_PENALTY)
        .set_min_leaf_weight(LEAST_LEAF_WEIGHT)
        .set_colsample_bytree(SHARE_OF_FACTS_A_TREE)
        .set_monotone_constraints(Some(constraints));
    let matrix = Matrix::new(&columns, rows.len(), Facts::ABOUT.len());
    booster.fit(&matrix, &targets, &weights, None)?;

    let mut trees = Vec::new();
    for grown in &booster.trees {
        let mut tree = Tree::default();
        copy_branch(grown, 0, &mut tree, 1);
        trees.push(tree);
    }
    Ok(Trees {
        bias: booster.base_score as f32 + MISSING_LOG_ODDS,
        trees,
    })
}

/// A leaf above the full depth is repeated down to it.
fn copy_branch(grown: &Grown, number: usize, tree: &mut Tree, place: usize) {
    let node = &grown.nodes[number];
    tree.values[place] = node.weight_value;
    if place >= SPLITS {
        return;
    }
    let mut children = [number, number];
    if !node.is_leaf {
        tree.splits[place] = (node.split_feature as u8, node.split_value.ceil() as i16);
        children = [node.left_child, node.right_child];
    }
    copy_branch(grown, children[0], tree, 2 * place);
    copy_branch(grown, children[1], tree, 2 * place + 1);
}
