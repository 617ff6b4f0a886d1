//! Gathers the names that may come next, with all that leads to each.

use std::cmp::Reverse;

use bytemuck::{Pod, Zeroable};
use rayon::prelude::*;
use strum::EnumCount;

use super::moves::{Customs, Move};
use crate::family::backtest::NameSet;
use crate::family::forecast::Aim;
use crate::family::relatives::{Census, Signs, in_steps};
use crate::family::series::{self, Completion, SIGNS};
use crate::family::spelling::Spelling;
use crate::family::valid_name;
use crate::name::Name;
use crate::progress::{Cancelled, Progress};

/// Moves start from so many known names, those with the most like them.
const SOURCES: usize = 15_000;
/// Rates are kept as `in_steps(RATE_SCALE × rate)`.
const RATE_SCALE: f32 = 1000.0;

/// Counts are [`in_steps`].
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
struct Leads {
    series: [i16; SIGNS],
    /// How many known names lead to it by each move.
    sources: [i16; Move::COUNT],
    /// The sum of those moves' rates.
    rates: [i16; Move::COUNT],
    all_sources: i16,
    /// Of the busiest source.
    activity: i16,
}

/// A name that may come next.
pub struct Prospect {
    pub completion: Completion,
    leads: Leads,
}

impl Prospect {
    /// `steps` are those that lead to it, from the busiest source first.
    fn new(completion: Completion, steps: &[Step]) -> Self {
        let mut sources = [0.0; Move::COUNT];
        let mut rates = [0.0; Move::COUNT];
        for step in steps {
            sources[step.kind as usize] += 1.0;
            rates[step.kind as usize] += RATE_SCALE * step.rate;
        }
        let leads = Leads {
            series: completion.signs.0.map(|sign| in_steps(RATE_SCALE * sign)),
            sources: sources.map(in_steps),
            rates: rates.map(in_steps),
            all_sources: in_steps(steps.len() as f32),
            activity: steps.first().map_or(0, |busiest| busiest.activity),
        };
        Self { completion, leads }
    }

    pub fn leads(&self) -> &[i16] {
        bytemuck::cast_slice(std::slice::from_ref(&self.leads))
    }
}

/// One way to a name.
struct Step {
    print: u64,
    name: Name,
    source: u32,
    activity: i16,
    kind: Move,
    rate: f32,
}

/// Sorted by the names' fingerprints.
fn steps(names: &[Name], census: &Census) -> Vec<Step> {
    let is_plain = |at: &usize| !names[*at].ascii().contains("xn--");
    let with_activity = |at: usize| {
        (
            Reverse(Signs::of(&Spelling::of(&names[at]), census).activity()),
            at,
        )
    };
    let mut sources: Vec<_> = (0..names.len())
        .into_par_iter()
        .filter(is_plain)
        .map(with_activity)
        .collect();
    sources.par_sort_unstable();
    let plain: Vec<_> = sources.iter().map(|&(_, at)| &names[at]).collect();
    let customs = Customs::of(&plain);
    sources.truncate(SOURCES);

    let known: NameSet = names.par_iter().map(Name::fingerprint).collect();
    let from_source = |&(Reverse(activity), source): &(Reverse<i16>, usize)| {
        let mut steps = Vec::new();
        customs.for_each_move(&names[source], |kind, rate, label, suffix| {
            let Some(name) = valid_name(label, suffix) else {
                return;
            };
            let print = name.fingerprint();
            if !known.contains(&print) {
                steps.push(Step {
                    print,
                    name,
                    source: source as u32,
                    activity,
                    kind,
                    rate,
                });
            }
        });
        steps
    };
    let mut steps: Vec<_> = sources.par_iter().flat_map_iter(from_source).collect();
    steps.par_sort_by_key(|step| (step.print, Reverse(step.activity), step.source, step.kind));
    steps.dedup_by_key(|step| (step.print, step.source, step.kind));
    steps
}

/// The names that go on with a series, or are one move from a busy name: enough to choose `count` from.
pub fn prospects(
    names: &[Name],
    census: &Census,
    count: usize,
    progress: &Progress,
) -> Result<Vec<Prospect>, Cancelled> {
    let completions = series::complete(names, Aim::Next, count, progress)?;
    let steps = steps(names, census);
    progress.advance(0)?;
    let in_series: NameSet = completions
        .par_iter()
        .map(|one| one.name.fingerprint())
        .collect();
    let of_series = |completion: Completion| {
        let print = completion.name.fingerprint();
        let later = &steps[steps.partition_point(|step| step.print < print)..];
        let own = later.iter().take_while(|step| step.print == print).count();
        Prospect::new(completion, &later[..own])
    };
    let mut prospects: Vec<_> = completions.into_par_iter().map(of_series).collect();
    let of_steps = |steps: &[Step]| {
        let completion = Completion {
            name: steps[0].name.clone(),
            signs: series::Signs::default(),
            sources: [steps[0].source, steps.get(1).unwrap_or(&steps[0]).source],
        };
        Prospect::new(completion, steps)
    };
    let by_name = steps.par_chunk_by(|a, b| a.print == b.print);
    prospects.par_extend(
        by_name
            .filter(|steps| !in_series.contains(&steps[0].print))
            .map(of_steps),
    );
    Ok(prospects)
}
