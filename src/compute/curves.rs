//! Named series of points, for charts.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// A longer series is thinned by averaging neighbours, so that a week of training still draws at once.
const MOST_POINTS: usize = 400;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Curves(BTreeMap<String, Curve>);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Curve {
    points: Vec<[f32; 2]>,
    /// How often the series has been halved, and how many values its last point averages so far.
    halved: u8,
    filled: u32,
}

impl Curves {
    pub fn add(&mut self, name: &str, x: impl TryInto<u32>, y: f32) {
        let point = [x.try_into().unwrap_or(u32::MAX) as f32, y];
        if !y.is_finite() {
            return;
        }
        let curve = self.0.entry(name.to_owned()).or_default();
        match curve.points.last_mut() {
            Some(last) if curve.filled < 1 << curve.halved.min(30) => {
                curve.filled += 1;
                *last = [0, 1]
                    .map(|axis| last[axis] + (point[axis] - last[axis]) / curve.filled as f32);
            }
            _ => {
                if curve.points.len() >= MOST_POINTS {
                    curve.points = curve
                        .points
                        .as_chunks()
                        .0
                        .iter()
                        .map(|[a, b]| [(a[0] + b[0]) / 2.0, (a[1] + b[1]) / 2.0])
                        .collect();
                    curve.halved = curve.halved.saturating_add(1);
                }
                curve.points.push(point);
                curve.filled = 1;
            }
        }
    }

    pub fn get(&self, name: &str) -> &[[f32; 2]] {
        self.0.get(name).map_or(&[], |curve| &curve.points)
    }

    pub fn last(&self, name: &str) -> Option<f32> {
        self.get(name).last().map(|point| point[1])
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}
