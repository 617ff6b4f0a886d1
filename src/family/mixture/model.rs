//! A mixture of multinomials over habits, fitted by expectation and maximisation.

use anyhow::Result;
use multiversion::multiversion;
use strum::EnumCount;

use super::habits::Habit;
use crate::compute::card::Card;
use crate::compute::fast::{exp, ln};
use crate::compute::matrix::{add_to, summed};
use crate::compute::sparse::CardRows;

/// Components are padded to a multiple of this, which fills a vector register.
const LANES: usize = 8;

/// The names that a mixture is fitted on.
pub struct Sample<'a> {
    pub rows: &'a [Vec<u32>],
    /// Of each value.
    pub habits: &'a [Habit],
    /// How often the average name has each value.
    pub averages: Vec<f32>,
    /// Multiplies every habit's weight. Above 1, finer differences make a component.
    sharpness: f32,
    on_card: Option<CardRows>,
}

impl<'a> Sample<'a> {
    pub fn new(
        rows: &'a [Vec<u32>],
        habits: &'a [Habit],
        sharpness: f32,
        card: Option<&Card>,
    ) -> Self {
        // No value is impossible, since a name outside the sample may have it.
        let mut averages = vec![0.1 / rows.len() as f32; habits.len()];
        for &value in rows.iter().flatten() {
            averages[value as usize] += 1.0 / rows.len() as f32;
        }
        Self {
            rows,
            habits,
            averages,
            sharpness,
            on_card: card
                .map(|card| CardRows::upload(card.clone(), rows.iter().map(Vec::as_slice))),
        }
    }

    /// Counts each name in the one component that it is given.
    pub fn counts(&self, components: usize, component_of: &[usize]) -> Counts {
        let mut counts = Counts::new(components, self.habits.len());
        for (row, &component) in self.rows.iter().zip(component_of) {
            counts.add(row, component, 1.0);
        }
        counts
    }
}

/// How often each component has each value.
pub struct Counts {
    /// By value, then by component.
    values: Vec<f32>,
    pub sizes: Vec<f32>,
}

impl Counts {
    pub fn new(components: usize, values: usize) -> Self {
        let width = components.next_multiple_of(LANES);
        Self {
            values: vec![0.0; values * width],
            sizes: vec![0.0; width],
        }
    }

    pub fn add(&mut self, row: &[u32], component: usize, share: f32) {
        for &value in row {
            self.values[value as usize * self.sizes.len() + component] += share;
        }
        self.sizes[component] += share;
    }

    #[inline(always)]
    fn add_shares(&mut self, row: &[u32], shares: &[f32]) {
        add_to(&mut self.sizes, shares);
        let blocks = shares.len() / LANES;
        let values = self.values.as_chunks_mut::<LANES>().0;
        for (block, shares) in shares.as_chunks::<LANES>().0.iter().enumerate() {
            if *shares == [0.0; LANES] {
                continue;
            }
            for &value in row {
                let counts = &mut values[value as usize * blocks + block];
                *counts = std::array::from_fn(|lane| counts[lane] + shares[lane]);
            }
        }
    }

    pub fn of_component(&self, component: usize) -> Vec<f32> {
        let own = self.values.iter().skip(component).step_by(self.sizes.len());
        own.copied().collect()
    }
}

pub struct Mixture {
    /// The weighted logarithm of each value's chance, laid out as the counts are.
    evidence: Vec<f32>,
    log_sizes: Vec<f32>,
}

impl Mixture {
    pub fn of(counts: Counts, sample: &Sample) -> Self {
        let Counts { mut values, sizes } = counts;
        counts_to_evidence(&mut values, sizes.len(), sample);
        let total: f32 = sizes.iter().sum();
        let log_share = |&size: &f32| {
            if size > 0.0 {
                (size / total).ln()
            } else {
                -1e9
            }
        };
        Self {
            evidence: values,
            log_sizes: sizes.iter().map(log_share).collect(),
        }
    }

    /// How well each component explains the name, as a logarithm.
    #[inline(always)]
    pub fn fits(&self, row: &[u32], fits: &mut Vec<f32>) {
        fits.clone_from(&self.log_sizes);
        let blocks = fits.len() / LANES;
        let evidence = self.evidence.as_chunks::<LANES>().0;
        for (block, sums) in fits.as_chunks_mut::<LANES>().0.iter_mut().enumerate() {
            let mut running = *sums;
            for &value in row {
                let own = evidence[value as usize * blocks + block];
                running = std::array::from_fn(|lane| running[lane] + own[lane]);
            }
            *sums = running;
        }
    }

    /// The component that explains the name best, and how well, however small it is.
    pub fn best(&self, row: &[u32], fits: &mut Vec<f32>) -> (usize, f32) {
        self.fits(row, fits);
        let best = position_of_highest(fits);
        (best, fits[best] - self.log_sizes[best])
    }

    /// Shares each name out among the components.
    pub fn expect(&self, sample: &Sample) -> Result<Expectation> {
        let mut from_card = Vec::new();
        if let Some(on_card) = &sample.on_card {
            let all = Vec::from_iter(0..sample.rows.len());
            on_card.for_each_sum(&all, &self.evidence, self.log_sizes.len(), |_, sums| {
                from_card.push(summed(sums.to_vec(), self.log_sizes.clone()));
            })?;
        }
        Ok(expect(self, sample, &from_card))
    }
}

pub fn position_of_highest(values: &[f32]) -> usize {
    (0..values.len())
        .max_by(|&a, &b| values[a].total_cmp(&values[b]))
        .unwrap_or(0)
}

pub struct Expectation {
    pub counts: Counts,
    /// Each name's shares, a row for each.
    pub shares: Vec<f32>,
    /// Of the average name, in nats. Lower is better.
    pub surprise: f32,
}

/// `from_card` has each name's fits, if a card has worked them out.
#[multiversion(targets("x86_64+avx2+fma"))]
fn expect(mixture: &Mixture, sample: &Sample, from_card: &[Vec<f32>]) -> Expectation {
    /// Most names belong to a component or two, and counting the rest changes nothing.
    const LEAST_SHARE: f32 = 0.01;
    let mut counts = Counts::new(mixture.log_sizes.len(), sample.habits.len());
    let mut shares = Vec::with_capacity(sample.rows.len() * mixture.log_sizes.len());
    let mut surprise = 0.0;
    let mut fits = Vec::new();
    for (at, row) in sample.rows.iter().enumerate() {
        match from_card.get(at) {
            Some(known) => fits.clone_from(known),
            None => mixture.fits(row, &mut fits),
        }
        let highest = fits.iter().copied().fold(f32::MIN, f32::max);
        for fit in &mut fits {
            *fit = exp(*fit - highest);
        }
        let total: f32 = fits.iter().sum();
        surprise -= f64::from(highest + total.ln());
        for fit in &mut fits {
            *fit = if *fit >= LEAST_SHARE * total {
                *fit / total
            } else {
                0.0
            };
        }
        counts.add_shares(row, &fits);
        shares.extend_from_slice(&fits);
    }
    Expectation {
        counts,
        shares,
        surprise: (surprise / sample.rows.len() as f64) as f32,
    }
}

#[multiversion(targets("x86_64+avx2+fma"))]
fn counts_to_evidence(values: &mut [f32], width: usize, sample: &Sample) {
    let mut totals = vec![vec![0.0; width]; Habit::COUNT];
    for ((counts, &habit), average) in values
        .chunks_mut(width)
        .zip(sample.habits)
        .zip(&sample.averages)
    {
        let borrowed = habit.smoothing() * average;
        for (count, total) in counts.iter_mut().zip(&mut totals[habit as usize]) {
            *count += borrowed;
            *total += *count;
        }
    }
    for (counts, &habit) in values.chunks_mut(width).zip(sample.habits) {
        let weight = sample.sharpness * habit.weight();
        for (count, total) in counts.iter_mut().zip(&totals[habit as usize]) {
            *count = weight * ln(*count / total);
        }
    }
}
