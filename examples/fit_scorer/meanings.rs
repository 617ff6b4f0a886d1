//! Learns from a language model's word vectors which words, as brands, are met as the brand itself.
//!
//! Counts in feeds cannot tell `dior` from `bentley`, which is also a surname and a town.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use anyhow::{Context, Result};
use glyphwatch::compute::regression::logistic;
use glyphwatch::lookalike::fitting::STEPS_A_BIT;
use itertools::Itertools;
use ndarray::{Array1, Array2, Axis};

use crate::corpus::FOLDS;
use crate::examples::{Example, Origin};

const VECTORS: &str = "embeddings.word_embeddings.weight";
const SHORTEST_WORD: usize = 3;
// Chosen by cross-validation over brands.
const L2_PENALTY: f32 = 2.0;
const STEPS: usize = 400;
const STEP_SIZE: f32 = 0.01;

/// Each of length 1, about the mean of them all.
pub struct WordVectors(BTreeMap<String, Array1<f32>>);

impl WordVectors {
    /// `folder` holds a BERT model's `vocab.txt` and `model.safetensors`.
    pub fn read(folder: &Path) -> Result<Self> {
        let vocabulary = std::fs::read_to_string(folder.join("vocab.txt"))?;
        let matrix = read_matrix(&std::fs::read(folder.join("model.safetensors"))?)?;
        let mean = matrix.mean_axis(Axis(0)).context("It has no words")?;
        let mut vectors = BTreeMap::new();
        for (word, vector) in vocabulary.lines().zip(matrix.rows()) {
            if word.len() >= SHORTEST_WORD && word.chars().all(|c| c.is_ascii_lowercase()) {
                let centred = &vector - &mean;
                let length = centred.dot(&centred).sqrt();
                vectors.insert(word.to_owned(), centred / length);
            }
        }
        Ok(Self(vectors))
    }

    /// Gives each example its term's meaning as the other folds' brands teach it. Returns what all
    /// of them teach of every word. `log_odds` are the examples' without it, on brands left out.
    pub fn teach(&self, examples: &mut [Example], log_odds: &[f32]) -> Vec<(&str, i8)> {
        for fold in 0..FOLDS {
            let meanings = HashMap::<_, _>::from_iter(self.fit(examples, log_odds, Some(fold)));
            for example in examples.iter_mut().filter(|one| one.fold() == fold) {
                let term = String::from_iter(&example.signals.term.text);
                let meaning = meanings.get(term.as_str()).copied().unwrap_or_default();
                example.signals.facts.term_meaning = meaning.into();
            }
        }
        self.fit(examples, log_odds, None)
    }

    /// A logistic regression on the vectors, for what the trees leave unexplained.
    fn fit(
        &self,
        examples: &[Example],
        log_odds: &[f32],
        left_out: Option<usize>,
    ) -> Vec<(&str, i8)> {
        let mut by_term = BTreeMap::<String, Vec<(&Example, f32)>>::new();
        for (example, &log_odds) in examples.iter().zip(log_odds) {
            if example.origin != Origin::Unlabelled && Some(example.fold()) != left_out {
                let term = String::from_iter(&example.signals.term.text);
                by_term.entry(term).or_default().push((example, log_odds));
            }
        }
        by_term.retain(|term, _| self.0.contains_key(term));

        let width = self.0.values().next().map_or(0, Array1::len);
        let mut weights = Array1::zeros(width);
        for _ in 0..STEPS {
            let mut slope = -L2_PENALTY * &weights;
            for (term, of_term) in &by_term {
                let vector = &self.0[term];
                let meaning = vector.dot(&weights);
                let mut error = 0.0;
                for (example, log_odds) in of_term {
                    let chance = logistic(log_odds + meaning);
                    error += example.weight as f32 * (f32::from(example.is_aimed) - chance);
                }
                slope.scaled_add(error, vector);
            }
            weights.scaled_add(STEP_SIZE, &slope);
        }
        let steps = |log_odds: f32| (STEPS_A_BIT * log_odds / 2_f32.ln()).round() as i8;
        let words = self.0.iter();
        words
            .map(|(word, vector)| (word.as_str(), steps(vector.dot(&weights))))
            .collect_vec()
    }
}

/// The format is a length, a header of that length in JSON, and the numbers.
fn read_matrix(file: &[u8]) -> Result<Array2<f32>> {
    #[derive(serde::Deserialize)]
    struct Entry {
        shape: (usize, usize),
        data_offsets: (usize, usize),
    }
    let (length, rest) = file.split_first_chunk().context("The model is empty")?;
    let (header, numbers) = rest.split_at(u64::from_le_bytes(*length) as usize);
    let mut header: serde_json::Value = serde_json::from_slice(header)?;
    let entry: Entry = serde_json::from_value(header[VECTORS].take())?;
    let (start, end) = entry.data_offsets;
    let values = numbers[start..end].as_chunks().0.iter();
    let values = values.map(|&bytes| f32::from_le_bytes(bytes)).collect();
    Ok(Array2::from_shape_vec(entry.shape, values)?)
}
