//! A map of the families, and how far apart they lie.

use std::collections::BTreeMap;

use fastrand::Rng;
use itertools::Itertools;
use rayon::prelude::*;

use super::{Grouping, kmeans, mixture};
use crate::compute::map::t_sne;
use crate::name::Name;
use crate::vision::Preset;

const MAPPED: usize = 600;
/// The silhouette is measured on so many names.
const MEASURED: usize = 1500;

pub struct Atlas {
    /// Places on a plane, each with its name's position in the list.
    pub points: Vec<([f32; 2], usize)>,
    /// From -1 to 1.
    pub silhouette: f32,
}

/// The distance between two of some names, by their positions.
pub(super) type Distance = Box<dyn Fn(usize, usize) -> f32 + Send + Sync>;

fn distances(grouping: &Grouping, positions: &[usize], of: fn(&[Name]) -> Distance) -> Distance {
    of(&positions
        .iter()
        .map(|&at| grouping.names()[at].clone())
        .collect_vec())
}

/// In the space that the families were found in.
fn silhouette(grouping: &Grouping, preset: Preset, rng: &mut Rng) -> f32 {
    let assigned = (0..grouping.names().len()).filter(|&at| grouping.family_at(at).is_some());
    let sample = rng.choose_multiple(assigned, MEASURED);
    let space = match preset {
        Preset::Paper => kmeans::distances,
        Preset::Laptop => mixture::distances,
    };
    let distance = distances(grouping, &sample, space);
    let of_name = |one: usize| {
        let mut sums = BTreeMap::<_, (f32, f32)>::new();
        for other in (0..sample.len()).filter(|&other| other != one) {
            let (sum, count) = sums.entry(grouping.family_at(sample[other])).or_default();
            *sum += distance(one, other);
            *count += 1.0;
        }
        let mean = |(sum, count): (f32, f32)| sum / count;
        let own = mean(sums.remove(&grouping.family_at(sample[one]))?);
        let nearest_other = sums.into_values().map(mean).reduce(f32::min)?;
        Some((nearest_other - own) / own.max(nearest_other).max(1e-6))
    };
    let each: Vec<f32> = (0..sample.len())
        .into_par_iter()
        .filter_map(of_name)
        .collect();
    each.iter().sum::<f32>() / sample.len().max(1) as f32
}

impl Atlas {
    pub fn of(grouping: &Grouping, preset: Preset) -> Self {
        let rng = &mut Rng::with_seed(1);
        // As many from each family, so that the small ones can be seen.
        let members = (0..grouping.names().len()).into_group_map_by(|&at| grouping.family_at(at));
        let each = (MAPPED / members.len().max(1)).max(2);
        let mut mapped = Vec::new();
        for (_, members) in members.into_iter().sorted() {
            mapped.extend(rng.choose_multiple(members, each));
        }
        let distance = distances(grouping, &mapped, mixture::distances);
        let places = t_sne(&Vec::from_iter(0..mapped.len()), |&a, &b| distance(a, b), 1);
        Self {
            points: places.into_iter().zip(mapped).collect(),
            silhouette: silhouette(grouping, preset, rng),
        }
    }
}
