//! Logistic regression on features that a row either has or lacks.

pub fn logistic(log_odds: f32) -> f32 {
    1.0 / (1.0 + (-log_odds).exp())
}

pub struct Outcome {
    pub is_yes: bool,
    pub weight: f32,
}

pub struct Feature {
    /// The positions of the rows that have it.
    pub holders: Vec<u32>,
    /// On the square of its weight.
    pub penalty: f32,
}

/// A weight for each feature, by Newton's method on one at a time, the last first.
pub fn fit(features: &[Feature], rows: &[Outcome], sweeps: usize) -> Vec<f32> {
    let mut weights = vec![0.0; features.len()];
    let mut log_odds = vec![0.0; rows.len()];
    for _ in 0..sweeps {
        for (feature, weight) in features.iter().zip(&mut weights).rev() {
            let mut slope = -feature.penalty * *weight;
            let mut curvature = feature.penalty;
            for &holder in &feature.holders {
                let row = &rows[holder as usize];
                let chance = logistic(log_odds[holder as usize]);
                slope += row.weight * (f32::from(row.is_yes) - chance);
                curvature += row.weight * chance * (1.0 - chance);
            }
            // Far from the optimum, a full step can overshoot.
            let step = (slope / curvature).clamp(-1.0, 1.0);
            *weight += step;
            for &holder in &feature.holders {
                log_odds[holder as usize] += step;
            }
        }
    }
    weights
}
