//! Boosted trees over small whole numbers, all of one depth so that walking them takes no branches.

use anyhow::Result;
use forust_ml::constraints::Constraint;
use forust_ml::tree::Tree as Grown;
use forust_ml::{GradientBooster, Matrix};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

const DEPTH: usize = 4;
/// The root is node 1, and the children of node N are 2N and 2N + 1.
const NODES: usize = 2 << DEPTH;
const SPLITS: usize = NODES / 2;

/// A row with room for any byte as a position, which saves checking it.
type Padded = [i16; 256];

fn padded(row: &[i16]) -> Padded {
    let mut values = [0; 256];
    values[..row.len()].copy_from_slice(row);
    values
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Tree {
    /// A position in the row, and the least value that goes to the second child.
    splits: [(u8, i16); SPLITS],
    /// In log odds. Those of inner nodes serve to say which values counted.
    values: [f32; NODES],
}

impl Tree {
    #[inline]
    fn child(&self, node: usize, row: &Padded) -> usize {
        let (position, least) = self.splits[node % SPLITS];
        2 * node + usize::from(row[usize::from(position)] >= least)
    }

    /// A leaf above the full depth is repeated down to it.
    fn copy_branch(&mut self, grown: &Grown, number: usize, place: usize) {
        let node = &grown.nodes[number];
        self.values[place] = node.weight_value;
        if place >= SPLITS {
            return;
        }
        let mut children = [number, number];
        if !node.is_leaf {
            self.splits[place] = (node.split_feature as u8, node.split_value.ceil() as i16);
            children = [node.left_child, node.right_child];
        }
        self.copy_branch(grown, children[0], 2 * place);
        self.copy_branch(grown, children[1], 2 * place + 1);
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Trees {
    pub bias: f32,
    trees: Vec<Tree>,
}

/// Which way a value may move the chance, whatever the data happens to say.
#[derive(Clone, Copy, PartialEq)]
pub enum Trend {
    Raises,
    Lowers,
    Either,
}

/// How trees are grown.
pub struct Growth {
    pub trees: usize,
    pub learning_rate: f32,
    pub l2_penalty: f32,
    pub least_leaf_weight: f32,
    pub share_of_columns_a_tree: f64,
    /// One for each of the first columns.
    pub trends: Vec<Trend>,
}

#[derive(Clone)]
pub struct Example {
    pub row: Vec<i16>,
    pub is_yes: bool,
    pub weight: f64,
}

impl Trees {
    pub fn grow(examples: &[Example], growth: &Growth) -> Result<Self> {
        let width = examples.first().map_or(0, |first| first.row.len());
        let mut columns = Vec::new();
        for column in 0..width {
            columns.extend(examples.iter().map(|one| f64::from(one.row[column])));
        }
        let constraint = |trend: &Trend| match trend {
            Trend::Raises => Constraint::Positive,
            Trend::Lowers => Constraint::Negative,
            Trend::Either => Constraint::Unconstrained,
        };
        let constraints = growth.trends.iter().map(constraint).enumerate().collect();
        let targets = examples
            .iter()
            .map(|one| f64::from(one.is_yes))
            .collect_vec();
        let weights = examples.iter().map(|one| one.weight).collect_vec();
        let mut booster = GradientBooster::default()
            .set_iterations(growth.trees)
            .set_learning_rate(growth.learning_rate)
            .set_max_depth(DEPTH)
            .set_l2(growth.l2_penalty)
            .set_min_leaf_weight(growth.least_leaf_weight)
            .set_colsample_bytree(growth.share_of_columns_a_tree)
            .set_monotone_constraints(Some(constraints));
        let matrix = Matrix::new(&columns, examples.len(), width);
        booster.fit(&matrix, &targets, &weights, None)?;

        let mut trees = Vec::new();
        for grown in &booster.trees {
            let mut tree = Tree::default();
            tree.copy_branch(grown, 0, 1);
            trees.push(tree);
        }
        Ok(Self {
            bias: booster.base_score as f32,
            trees,
        })
    }

    pub fn log_odds(&self, row: &[i16]) -> f32 {
        let row = padded(row);
        let mut log_odds = self.bias;
        for tree in &self.trees {
            let leaf = (0..DEPTH).fold(1, |node, _| tree.child(node, &row));
            log_odds += tree.values[leaf % NODES];
        }
        log_odds
    }

    /// Calls `counted` for each split on the paths taken, with its position in the row and what it added to the log odds.
    pub fn for_each_step(&self, row: &[i16], mut counted: impl FnMut(usize, f32)) {
        let row = padded(row);
        for tree in &self.trees {
            let mut node = 1;
            while node < SPLITS {
                let child = tree.child(node, &row);
                counted(
                    tree.splits[node].0.into(),
                    tree.values[child] - tree.values[node],
                );
                node = child;
            }
        }
    }
}
