//! SeqGAN: a GRU that writes names, trained against a network that tells them from real ones.

mod discriminator;
mod generator;
mod gru;
mod kernels;
mod on_card;
mod tokens;
mod training;

use std::sync::Mutex;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::Result;
use burn::module::Module;
use fastrand::Rng;
use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

pub use discriminator::Discriminator;
pub use generator::Generator;
pub use tokens::{MAX_TOKENS, Sequence, Tokens};

use self::training::{Lesson, Show};
use super::Family;
use super::backtest::NameSet;
use crate::compute::{Checkpoint, Curves, Hardware, side_by_side};
use crate::name::Name;
use crate::progress::{Latest, Progress, lock};

/// A family with fewer names is trained together with the other small ones.
const LEAST_FAMILY: usize = 500;
const SHARP_TEMPERATURE: f32 = 0.85;
const STRAIN: usize = 600;
const MOST_STRAINS: usize = 100;
/// Alone, it goes on drawing up to so many times the names asked for, to tell the likely ones from the flukes.
const DRAWS_A_NAME: usize = 40;
const MOST_SPARE_DRAWS: usize = 1_000_000;
const MOST_BARREN_DRAWS: usize = 2048;
/// The chart of new names gets about so many points.
const SUPPLY_POINTS: usize = 20;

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
    /// A large family gets several generators, when SeqGAN is the only method.
    #[serde(default)]
    pub has_strains: bool,
    /// It holds back a fifth of any list, and samples just as it learnt.
    #[serde(default)]
    pub is_as_published: bool,
}

impl Schedule {
    /// The work for each name. An epoch of the judge is about two of the generator, and a round four.
    pub fn passes(self) -> usize {
        let judge_epochs = if self.rounds == 0 {
            0
        } else {
            self.discriminator_epochs
        };
        self.epochs + 2 * judge_epochs + 4 * self.rounds
    }

    /// Below 1, names are written with fewer slips.
    fn temperature(self) -> f32 {
        if self.is_as_published {
            1.0
        } else {
            SHARP_TEMPERATURE
        }
    }

    pub const PAPER: Self = Self {
        epochs: 30,
        discriminator_epochs: 20,
        rounds: 50,
        rollouts: 16,
        by_family: true,
        has_strains: false,
        is_as_published: true,
    };
    pub const LAPTOP: Self = Self {
        epochs: 10,
        discriminator_epochs: 2,
        rounds: 2,
        rollouts: 4,
        by_family: true,
        has_strains: true,
        is_as_published: false,
    };
}

/// What there is to see while it runs.
#[derive(Clone, Debug, Default)]
pub struct Watch {
    pub curves: Curves,
    pub samples: Vec<Name>,
}

/// Keeps trained generators, so that a run which was stopped or is repeated need not train them again.
pub trait Checkpoints: Send {
    fn get(&self, key: u64) -> Option<Vec<u8>>;

    fn put(&mut self, key: u64, checkpoint: Vec<u8>) -> Result<()>;
}

/// Keeps nothing.
impl Checkpoints for () {
    fn get(&self, _: u64) -> Option<Vec<u8>> {
        None
    }

    fn put(&mut self, _: u64, _: Vec<u8>) -> Result<()> {
        Ok(())
    }
}

type Member<'a> = (&'a Name, Option<Family>);

pub(super) struct Job<'a> {
    pub learnt: &'a [Member<'a>],
    pub held_back: &'a [Member<'a>],
    /// Names that do not count as new, and those among them that the backtest hides.
    pub taken: &'a NameSet,
    pub hidden: &'a NameSet,
    pub schedule: Schedule,
    /// No other method takes part, so it is worth more generators and more draws.
    pub stands_alone: bool,
    pub count: usize,
    pub seed: u64,
}

impl Job<'_> {
    /// What each generator learns from.
    ///
    /// A GRU this small remembers a few hundred names. So where it has the time, a family is cut into strains of
    /// about that size. In alphabetical order, a series stays in one.
    fn lessons(&self) -> Vec<Lesson> {
        let sizes = self.learnt.iter().map(|&(_, family)| family).counts();
        let group_of = |family: Option<Family>| {
            family.filter(|_| {
                self.schedule.by_family
                    && sizes.get(&family).is_some_and(|&size| size >= LEAST_FAMILY)
            })
        };
        let has_strains = self.stands_alone && self.schedule.has_strains;
        let strain_size = STRAIN.max(self.learnt.len() / MOST_STRAINS);
        let [learnt, held_back] = [self.learnt, self.held_back].map(|members| {
            let mut keyed = members
                .iter()
                .map(|&(name, family)| (group_of(family), name))
                .collect_vec();
            keyed.par_sort_unstable();
            keyed
        });
        let mut strains = Vec::new();
        for group in learnt.chunk_by(|a, b| a.0 == b.0) {
            let count = if has_strains {
                (group.len() / strain_size).max(1)
            } else {
                1
            };
            strains.extend(group.chunks(group.len().div_ceil(count)));
        }
        let lesson = |strain: &&[(Option<Family>, &Name)]| {
            let start = held_back.partition_point(|other| *other < strain[0]);
            let end = held_back.partition_point(|other| *other <= strain[strain.len() - 1]);
            let tokens = Tokens::of(&strain.iter().map(|&(_, name)| name).collect_vec());
            let spelled = |members: &[(_, &Name)]| {
                let mut sequences = members
                    .iter()
                    .filter_map(|(_, name)| tokens.spell(name))
                    .collect_vec();
                Rng::with_seed(self.seed).shuffle(&mut sequences);
                sequences
            };
            Lesson {
                learnt: spelled(strain),
                held_back: spelled(&held_back[start..end]),
                tokens,
                schedule: self.schedule,
            }
        };
        let mut lessons: Vec<_> = strains
            .par_iter()
            .map(lesson)
            .filter(|lesson| !lesson.learnt.is_empty())
            .collect();
        lessons.sort_by_key(|lesson| std::cmp::Reverse(lesson.learnt.len()));
        lessons
    }

    /// `count` new names if it can, and the hidden ones met on the way, each with how often it was drawn.
    /// The most often drawn come first.
    pub fn run(
        &self,
        hardware: &Hardware,
        checkpoints: &mut dyn Checkpoints,
        watch: &mut Watch,
        live: &Latest<Watch>,
        progress: &Progress,
    ) -> Result<Vec<(Name, u32)>> {
        let lessons = self.lessons();
        progress.begin("Training SeqGAN", lessons.iter().map(Lesson::work).sum());
        let (checkpoints, watched) = (Mutex::new(checkpoints), AtomicUsize::new(usize::MAX));
        let taught = side_by_side(lessons.len(), rayon::current_num_threads(), |at| {
            let title = if lessons.len() > 1 {
                format!("Training generator {} of {}", at + 1, lessons.len())
            } else {
                "Training SeqGAN".to_owned()
            };
            // One generator has the charts until it is done.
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
            let taught = self.taught(&lessons[at], hardware, &checkpoints, &show, progress);
            _ = watched.compare_exchange(at, usize::MAX, Relaxed, Relaxed);
            taught
        })?;
        watch.curves = taught
            .first()
            .map(|(_, curves)| curves.clone())
            .unwrap_or_default();
        let share = |lesson: &Lesson| lesson.learnt.len() as f32 / self.learnt.len() as f32;
        let generators = taught
            .into_iter()
            .zip(lessons)
            .map(|((generator, _), lesson)| {
                (
                    share(&lesson),
                    generator.sharpened(self.schedule.temperature()),
                    lesson.tokens,
                )
            });
        self.generate(&generators.collect_vec(), watch, live, progress)
    }

    /// From its checkpoint, or else trained and kept.
    fn taught(
        &self,
        lesson: &Lesson,
        hardware: &Hardware,
        checkpoints: &Mutex<&mut dyn Checkpoints>,
        show: &Show,
        progress: &Progress,
    ) -> Result<(Generator, Curves)> {
        let key = std::hash::BuildHasher::hash_one(
            &rustc_hash::FxBuildHasher,
            (&lesson.learnt, self.schedule, self.seed),
        );
        let rng = &mut Rng::with_seed(self.seed);
        let kept = lock(checkpoints)
            .get(key)
            .and_then(|bytes| Checkpoint::<Curves>::from_bytes(&bytes).ok());
        if let Some(checkpoint) = kept
            && let Ok(generator) = checkpoint.network(
                0,
                Generator::new(&lesson.tokens, &mut rng.clone(), &hardware.device),
            )
        {
            progress.advance(lesson.work())?;
            return Ok((generator.valid(), checkpoint.about));
        }
        let (generator, curves) = lesson.teach(&hardware.for_training(), rng, show, progress)?;
        let checkpoint = Checkpoint::new(&curves).with(&generator)?.to_bytes()?;
        lock(checkpoints).put(key, checkpoint)?;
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
        let mut least_draws = 0;
        if self.stands_alone && self.schedule.has_strains {
            least_draws = (DRAWS_A_NAME * self.count).min(MOST_SPARE_DRAWS);
        }
        progress.begin("Writing names", self.count.max(least_draws) as u64);
        let rng = &mut Rng::with_seed(!self.seed);
        let round = (self.count.max(least_draws) / SUPPLY_POINTS).clamp(512, 1 << 16);
        let mut made = Vec::<(Name, u32)>::new();
        let mut places = FxHashMap::<u64, usize>::default();
        let mut new = 0;
        let mut draws = 0;
        let mut since_a_new_one = 0;
        while (new < self.count || draws < least_draws) && since_a_new_one < MOST_BARREN_DRAWS {
            let before = new;
            for (print, name) in draw(generators, round, rng)? {
                let is_new = !self.taken.contains(&print);
                if is_new || self.hidden.contains(&print) {
                    let at = *places.entry(print).or_insert(made.len());
                    if at == made.len() {
                        made.push((name, 0));
                        new += usize::from(is_new);
                    }
                    made[at].1 += 1;
                }
            }
            draws += round;
            let has_dried_up = (new - before) * 500 < round;
            since_a_new_one = if has_dried_up {
                since_a_new_one + round
            } else {
                0
            };
            watch.curves.add(
                "supply",
                new,
                ((new - before) as f32 / round as f32).min(1.0),
            );
            watch.samples = made
                .iter()
                .rev()
                .take(training::SAMPLES)
                .map(|(name, _)| name.clone())
                .collect();
            live.put(watch.clone());
            progress.advance(if draws <= least_draws {
                round
            } else {
                new - before
            } as u64)?;
        }
        made.par_sort_by_key(|&(_, draws)| std::cmp::Reverse(draws));
        Ok(made)
    }
}

/// About `count` names with their fingerprints, in no order.
fn draw(
    generators: &[(f32, Generator, Tokens)],
    count: usize,
    rng: &mut Rng,
) -> Result<Vec<(u64, Name)>> {
    let write = |((share, generator, tokens), mut rng): (&(f32, Generator, Tokens), Rng)| {
        let sequences = generator.write((count as f32 * share).ceil() as usize, &mut rng)?;
        let names = sequences
            .par_iter()
            .filter_map(|sequence| tokens.read(sequence));
        Ok(names.map(|name| (name.fingerprint(), name)).collect())
    };
    let writers = generators
        .iter()
        .map(|generator| (generator, rng.fork()))
        .collect_vec();
    let drawn: Vec<Vec<_>> = writers.into_par_iter().map(write).collect::<Result<_>>()?;
    let mut drawn = drawn.into_iter().flatten().collect_vec();
    rng.shuffle(&mut drawn);
    Ok(drawn)
}
