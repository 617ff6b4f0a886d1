//! SeqGAN: a GRU that writes names, trained against a network that tells them from real ones.

mod discriminator;
mod generator;
mod gru;
mod tokens;
mod training;

use std::sync::Mutex;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::Result;
use fastrand::Rng;
use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

pub use discriminator::Discriminator;
pub use generator::Generator;
pub use tokens::{Sequence, Tokens};

use self::training::{Lesson, Show};
use super::backtest::NameSet;
use crate::compute::{Checkpoint, Curves, Hardware, side_by_side};
use crate::name::Name;
use crate::progress::{Latest, Progress, lock};

/// A family with fewer names is trained together with the other small ones.
const LEAST_FAMILY: usize = 500;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Schedule {
    /// Of the generator's pre-training.
    pub epochs: usize,
    pub discriminator_epochs: usize,
    /// Adversarial ones. With none, the discriminator is skipped.
    pub rounds: usize,
    pub rollouts: usize,
    /// One generator for each family in turn, or one for all.
    pub by_family: bool,
}

impl Schedule {
    pub const PAPER: Self = Self {
        epochs: 30,
        discriminator_epochs: 20,
        rounds: 50,
        rollouts: 16,
        by_family: true,
    };
    pub const LAPTOP: Self = Self {
        epochs: 10,
        discriminator_epochs: 2,
        rounds: 2,
        rollouts: 4,
        by_family: true,
    };
}

/// What there is to see while it runs.
#[derive(Clone, Debug, Default)]
pub struct Watch {
    pub curves: Curves,
    pub samples: Vec<Name>,
}

/// Keeps trained generators, so that a run which was stopped or is repeated need not train them again.
pub trait Shelf: Send {
    fn get(&self, key: u64) -> Option<Vec<u8>>;

    fn put(&mut self, key: u64, checkpoint: Vec<u8>) -> Result<()>;
}

/// Keeps nothing.
impl Shelf for () {
    fn get(&self, _: u64) -> Option<Vec<u8>> {
        None
    }

    fn put(&mut self, _: u64, _: Vec<u8>) -> Result<()> {
        Ok(())
    }
}

pub(super) struct Job<'a> {
    /// Names with their families.
    pub learnt: &'a [(&'a Name, usize)],
    pub held_back: &'a [(&'a Name, usize)],
    /// Names that do not count as new, and those among them that the backtest hides.
    pub taken: &'a NameSet,
    pub hidden: &'a NameSet,
    pub schedule: Schedule,
    pub count: usize,
    pub seed: u64,
}

impl Job<'_> {
    /// `count` new names if it can, and the hidden ones met on the way, each with how often it was drawn.
    pub fn run(
        &self,
        hardware: &Hardware,
        shelf: &mut dyn Shelf,
        watch: &mut Watch,
        live: &Latest<Watch>,
        progress: &Progress,
    ) -> Result<Vec<(Name, u32)>> {
        let sizes = self.learnt.iter().map(|&(_, family)| family).counts();
        let group_of = |family: usize| {
            (self.schedule.by_family
                && sizes.get(&family).is_some_and(|&size| size >= LEAST_FAMILY))
            .then_some(family)
        };
        let groups = sizes
            .keys()
            .map(|&family| group_of(family))
            .unique()
            .sorted_by_key(|group| group.unwrap_or(usize::MAX))
            .collect_vec();
        let lesson = |group: &Option<usize>| {
            let [learnt, held_back] = [self.learnt, self.held_back].map(|names| {
                names
                    .iter()
                    .filter(|(_, family)| group_of(*family) == *group)
                    .map(|&(name, _)| name)
                    .collect_vec()
            });
            let tokens = Tokens::of(&learnt);
            let [learnt, held_back] = [learnt, held_back].map(|names| {
                names
                    .into_iter()
                    .filter_map(|name| tokens.spell(name))
                    .collect_vec()
            });
            Lesson {
                tokens,
                learnt,
                held_back,
                schedule: self.schedule,
            }
        };
        let lessons: Vec<_> = groups
            .par_iter()
            .map(lesson)
            .filter(|lesson| !lesson.learnt.is_empty())
            .collect();
        progress.begin("Training SeqGAN", lessons.iter().map(Lesson::work).sum());
        let (shelf, watched) = (Mutex::new(shelf), AtomicUsize::new(usize::MAX));
        let taught = side_by_side(
            lessons.len(),
            if hardware.is_gpu {
                1
            } else {
                rayon::current_num_threads()
            },
            |at| {
                let title = if lessons.len() > 1 {
                    format!("Training family {} of {}", at + 1, lessons.len())
                } else {
                    "Training SeqGAN".to_owned()
                };
                // One family has the charts until it is done.
                let show = |stage: &str, own: &Watch| {
                    if watched
                        .compare_exchange(usize::MAX, at, Relaxed, Relaxed)
                        .is_ok()
                        || watched.load(Relaxed) == at
                    {
                        live.put(own.clone());
                        progress.retitle(format!("{title} · {stage}"));
                    }
                };
                let taught = self.taught(&lessons[at], hardware, &shelf, &show, progress);
                _ = watched.compare_exchange(at, usize::MAX, Relaxed, Relaxed);
                taught
            },
        )?;
        watch.curves = taught
            .first()
            .map(|(_, curves)| curves.clone())
            .unwrap_or_default();
        let share = |lesson: &Lesson| lesson.learnt.len() as f32 / self.learnt.len() as f32;
        let generators = taught
            .into_iter()
            .zip(lessons)
            .map(|((generator, _), lesson)| (share(&lesson), generator, lesson.tokens));
        self.generate(&generators.collect_vec(), watch, live, progress)
    }

    /// From the shelf, or else trained and put there.
    fn taught(
        &self,
        lesson: &Lesson,
        hardware: &Hardware,
        shelf: &Mutex<&mut dyn Shelf>,
        show: &Show,
        progress: &Progress,
    ) -> Result<(Generator, Curves)> {
        let key = std::hash::BuildHasher::hash_one(
            &rustc_hash::FxBuildHasher,
            (&lesson.learnt, self.schedule, self.seed),
        );
        let rng = &mut Rng::with_seed(self.seed);
        let shelved = lock(shelf)
            .get(key)
            .and_then(|bytes| Checkpoint::<Curves>::from_bytes(&bytes).ok());
        if let Some(checkpoint) = shelved
            && let Ok(generator) = checkpoint.network(
                0,
                Generator::new(&lesson.tokens, &mut rng.clone(), &hardware.device),
            )
        {
            progress.advance(lesson.work())?;
            return Ok((generator, checkpoint.about));
        }
        let (generator, curves) = lesson.teach(&hardware.for_training(), rng, show, progress)?;
        let checkpoint = Checkpoint::new(&curves).with(&generator)?.to_bytes()?;
        lock(shelf).put(key, checkpoint)?;
        Ok((generator, curves))
    }

    /// Each generator writes in proportion to its family's size, until there are enough or new names have all but run out.
    fn generate(
        &self,
        generators: &[(f32, Generator, Tokens)],
        watch: &mut Watch,
        live: &Latest<Watch>,
        progress: &Progress,
    ) -> Result<Vec<(Name, u32)>> {
        progress.begin("Writing names", self.count as u64);
        let (rng, round) = (
            &mut Rng::with_seed(!self.seed),
            (self.count / 16).clamp(2048, 1 << 16),
        );
        let (mut made, mut places, mut new) = (
            Vec::<(Name, u32)>::new(),
            FxHashMap::<u64, usize>::default(),
            0,
        );
        while new < self.count {
            let (mut drawn, before) = (Vec::new(), new);
            for (share, generator, tokens) in generators {
                let sequences = generator.write((round as f32 * share).ceil() as usize, rng)?;
                drawn.par_extend(
                    sequences
                        .par_iter()
                        .filter_map(|sequence| tokens.read(sequence))
                        .map(|name| (name.fingerprint(), name)),
                );
            }
            rng.shuffle(&mut drawn);
            for (print, name) in drawn {
                let is_new = !self.taken.contains(&print);
                if new < self.count && (is_new || self.hidden.contains(&print)) {
                    let at = *places.entry(print).or_insert(made.len());
                    if at == made.len() {
                        made.push((name, 0));
                        new += usize::from(is_new);
                    }
                    made[at].1 += 1;
                }
            }
            if new < self.count {
                watch
                    .curves
                    .add("supply", new, (new - before) as f32 / round as f32);
            }
            watch.samples = made
                .iter()
                .rev()
                .take(training::SAMPLES)
                .map(|(name, _)| name.clone())
                .collect();
            live.put(watch.clone());
            progress.advance((new - before) as u64)?;
            if (new - before) * 500 < round {
                break;
            }
        }
        Ok(made)
    }
}
