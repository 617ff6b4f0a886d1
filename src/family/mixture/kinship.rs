//! Whether two groups are likely to be one actor's. An actor often has two or three ways of naming.

use itertools::Itertools;
use strum::{EnumCount, IntoEnumIterator};

use super::consensus::agglomerate;
use super::habits::Habit;
use super::model::{Counts, Sample};
use crate::compute::matrix::add_to;

/// From here on, about one pair of groups in three had one actor, which is where joining them starts to pay.
const LEAST_KINSHIP: f32 = 4.6;
/// Large groups are all much like the list, and so like each other. Past this share of it, joining costs kinship.
const FREE_SHARE: f32 = 0.15;
const COST_OF_SIZE: f32 = 8.0;
/// A group's counts of a habit are taken with this many of the list's.
const SMOOTHING: f32 = 20.0;

/// What it counts for that two groups have the same values, and that they depart from the list in the same way.
fn weights(habit: Habit) -> (f32, f32) {
    match habit {
        Habit::Suffix => (2.5, 0.9),
        Habit::Length => (1.3, 0.0),
        Habit::Layout => (0.8, 0.0),
        Habit::Randomness => (0.4, 0.0),
        Habit::Triples | Habit::Quadruples => (0.0, 1.1),
        Habit::Depth | Habit::Vowels | Habit::Lures | Habit::Characters => (0.0, 0.0),
    }
}

/// The square root of each value's share of its habit. The dot product of two is the Bhattacharyya coefficient.
fn roots(counts: &[f32], habits: &[Habit]) -> Vec<f32> {
    let mut totals = [0.0; Habit::COUNT];
    for (count, &habit) in counts.iter().zip(habits) {
        totals[habit as usize] += count;
    }
    let root = |(count, &habit): (&f32, &Habit)| (count / totals[habit as usize]).sqrt();
    counts.iter().zip(habits).map(root).collect()
}

struct Group {
    counts: Vec<f32>,
    roots: Vec<f32>,
    /// Of the list.
    share: f32,
}

/// The components that belong together.
pub fn join_kin(counts: &Counts, components: &[usize], sample: &Sample) -> Vec<Vec<usize>> {
    let usual = roots(&sample.averages, sample.habits);
    let group = |counts: Vec<f32>, share: f32| {
        let smoothed = counts
            .iter()
            .zip(&usual)
            .map(|(count, root)| count + SMOOTHING * root * root);
        Group {
            roots: roots(&smoothed.collect_vec(), sample.habits),
            counts,
            share,
        }
    };
    let kinship = |one: &Group, other: &Group| {
        let mut overlap = [0.0; Habit::COUNT];
        let mut departure = [[0.0_f32; 3]; Habit::COUNT];
        for (one, other, usual, &habit) in
            itertools::izip!(&one.roots, &other.roots, &usual, sample.habits)
        {
            overlap[habit as usize] += one * other;
            let (one, other) = (one - usual, other - usual);
            add_to(
                &mut departure[habit as usize],
                &[one * other, one * one, other * other],
            );
        }
        let of_habit = |habit: Habit| {
            let (for_overlap, for_departure) = weights(habit);
            let [product, one, other] = departure[habit as usize];
            for_overlap * overlap[habit as usize]
                + for_departure * product / (one * other).sqrt().max(1e-6)
        };
        Habit::iter().map(of_habit).sum::<f32>()
            - COST_OF_SIZE * (one.share + other.share - FREE_SHARE).max(0.0)
    };
    let join = |one: &mut Group, mut other: Group| {
        add_to(&mut other.counts, &one.counts);
        *one = group(other.counts, one.share + other.share);
    };
    let groups = components.iter().map(|&component| {
        group(
            counts.of_component(component),
            counts.sizes[component] / sample.rows.len() as f32,
        )
    });
    let joined = agglomerate(groups.collect(), LEAST_KINSHIP, kinship, join);
    let as_components =
        |positions: Vec<usize>| positions.into_iter().map(|at| components[at]).collect();
    joined.into_iter().map(as_components).collect()
}
