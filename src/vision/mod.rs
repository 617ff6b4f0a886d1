//! PhishGAN, which draws possible fakes, and the Homoglyph Identifier, which recognises them.

mod canvas;
mod encoding;
mod gan_training;
mod identifier;
mod identifier_training;
mod networks;
mod pairs;
mod phishgan;
pub mod scenarios;

use serde::{Deserialize, Serialize};

pub use canvas::{HEIGHT, Strip, WIDTH};
pub use encoding::Encoding;
pub use gan_training::GanTrainer;
pub use identifier::{Identifier, IdentifierAbout, Lessons, Nearest, Watchlist};
pub use identifier_training::IdentifierTrainer;
pub use networks::{Reader, Unet};
pub use pairs::Studio;
pub use phishgan::{GanAbout, Method, PhishGan};

use crate::compute::Curves;

#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    strum::EnumIter,
    strum::Display,
    strum::EnumMessage,
    strum::IntoStaticStr,
)]
#[strum(serialize_all = "lowercase")]
pub enum Preset {
    /// Slim, and trained in minutes
    #[default]
    Laptop,
    /// The paper's tables, batch and steps
    Paper,
}

/// How a model was trained, and how far it has come.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Course {
    pub preset: Preset,
    pub seed: u64,
    pub steps: usize,
    pub done: usize,
    /// Labels to dwell on. Without any, it learns from made-up names alone.
    pub brands: Vec<String>,
    /// It started from trained weights, so it learns more gently.
    pub fine_tunes: bool,
    pub curves: Curves,
}

impl Course {
    /// Depends on the step alone, so that a resumed course sees the same examples.
    fn rng(&self) -> fastrand::Rng {
        fastrand::Rng::with_seed(
            fastrand::Rng::with_seed(self.seed).u64(..)
                ^ (self.done as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15),
        )
    }

    fn rate(&self, full: f64, since_start: usize) -> f64 {
        full * crate::compute::schedule(self.done, since_start, self.steps)
            * if self.fine_tunes { 0.15 } else { 1.0 }
    }
}

pub trait Trainer: Send + Sync {
    fn course(&self) -> &Course;

    fn step(&mut self) -> anyhow::Result<()>;

    /// Every number that it trains, in a fixed order.
    fn weights(&self) -> anyhow::Result<Vec<f32>>;

    fn checkpoint(&self) -> anyhow::Result<Vec<u8>>;

    /// What it makes of, or is shown for, one name just now. The first is the plain name.
    fn preview(&self, text: &str) -> anyhow::Result<Vec<Strip>>;
}
