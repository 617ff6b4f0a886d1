//! A short sample of each kind of work, to time a device by.

use std::time::{Duration, Instant};

use anyhow::Result;
use burn::Tensor;
use burn::optim::AdamConfig;
use fastrand::Rng;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::compute::{Choice, Conv, Hardware, Window, descend, side_by_side, values};
use crate::family::seqgan::{Generator, MAX_TOKENS, Tokens};
use crate::family::{Grouping, Recipe};
use crate::name::Name;
use crate::progress::{Latest, Progress};
use crate::tasks::on_device;
use crate::vision::{Preset, Unet};

/// After its first pass, a trial goes on for so long.
const LENGTH: Duration = Duration::from_millis(250);

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumIter, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Work {
    /// In names learnt.
    Seqgan,
    /// In steps of training.
    SlimNetworks,
    /// In billions of multiplications.
    PaperNetworks,
    /// In names.
    KMeans,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rate {
    /// Seconds spent once in each run of the program, mostly on compiling kernels.
    pub start: f64,
    /// In the work's own units.
    pub a_second: f64,
}

impl Rate {
    /// Of a device that could not do the work.
    pub const FAILED: Self = Self {
        start: 0.0,
        a_second: 0.0,
    };

    pub fn seconds_for(self, units: f64) -> f64 {
        self.start + units / self.a_second
    }

    /// `pass` does so many `units`.
    fn of(units: f64, mut pass: impl FnMut() -> Result<()>) -> Result<Self> {
        let started = Instant::now();
        pass()?;
        let first = started.elapsed();
        let mut passes = 0.0;
        while passes == 0.0 || started.elapsed() < first + LENGTH {
            pass()?;
            passes += 1.0;
        }
        let each = (started.elapsed() - first).as_secs_f64() / passes;
        Ok(Self {
            start: (first.as_secs_f64() - each).max(0.0),
            a_second: units / each,
        })
    }
}

fn made_up_names(count: usize) -> Result<Vec<Name>> {
    let rng = &mut Rng::with_seed(1);
    let name = |number| {
        let letters: String = (0..rng.usize(3..12)).map(|_| rng.lowercase()).collect();
        format!("{letters}{number}.{}", ["com", "net", "top"][number % 3]).parse()
    };
    Ok((0..count).map(name).try_collect()?)
}

/// With a few generators side by side, as in a forecast.
fn seqgan(hardware: &Hardware) -> Result<Rate> {
    let names = made_up_names(256)?;
    let tokens = Tokens::of(&Vec::from_iter(&names));
    let batch = names
        .iter()
        .filter_map(|name| tokens.spell(name))
        .collect_vec();
    let weights = vec![[1e-3; MAX_TOKENS]; batch.len()];
    let lanes = rayon::current_num_threads().min(4);
    let rates = side_by_side(lanes, lanes, |_| {
        let mut generator = Generator::new(&tokens, &mut Rng::with_seed(1), &hardware.device);
        let mut optimiser = AdamConfig::new().init();
        Rate::of(batch.len() as f64, || {
            let loss = generator.loss(&batch, &weights)?;
            descend(&mut generator, &mut optimiser, 1e-3, loss).map(drop)
        })
    })?;
    Ok(Rate {
        start: rates[0].start,
        a_second: rates.iter().map(|rate| rate.a_second).sum(),
    })
}

fn slim_networks(hardware: &Hardware) -> Result<Rate> {
    let device = &hardware.for_training();
    let mut network = Unet::new(Preset::Laptop, false, &mut Rng::with_seed(1), device);
    let mut optimiser = AdamConfig::new().init();
    Rate::of(1.0, || {
        let loss = network
            .forward(Tensor::ones([16, 40, 64, 1], device), None)
            .mean();
        descend(&mut network, &mut optimiser, 1e-3, loss).map(drop)
    })
}

/// One of the wide layers of the paper's PhishGAN, there and back.
fn paper_networks(hardware: &Hardware) -> Result<Rate> {
    const IMAGES: [usize; 4] = [4, 10, 25, 144];
    const OUTPUTS: usize = 64;
    let device = &hardware.for_training();
    // An adapter that cannot hold the largest of its tensors fails here, and not in the job.
    values(Tensor::<4>::zeros([64, 40, 200, 80], &hardware.device).narrow(0, 0, 1))?;
    let window = Window {
        kernel: [10, 10],
        stride: [2, 2],
    };
    let mut layer = Conv::up(
        IMAGES[3],
        OUTPUTS,
        window,
        1.0,
        &mut Rng::with_seed(1),
        device,
    );
    let mut optimiser = AdamConfig::new().init();
    let multiplications = 2 * IMAGES.iter().chain(&window.kernel).product::<usize>() * OUTPUTS;
    Rate::of(multiplications as f64 / 1e9, || {
        let loss = layer.forward(Tensor::ones(IMAGES, device), true).mean();
        descend(&mut layer, &mut optimiser, 1e-3, loss).map(drop)
    })
}

fn k_means(device: Choice) -> Result<Rate> {
    let names = made_up_names(50_000)?;
    let recipe = Recipe {
        preset: Preset::Paper,
        k: Some(15),
        seed: 1,
    };
    Rate::of(names.len() as f64, || {
        Grouping::find(
            names.clone(),
            recipe,
            device,
            &Latest::default(),
            &Progress::default(),
        )
        .map(drop)
    })
}

impl Work {
    pub fn time_on(self, device: Choice) -> Result<Rate> {
        let hardware = &Hardware::choose(device)?;
        on_device(hardware, || match self {
            Self::Seqgan => seqgan(hardware),
            Self::SlimNetworks => slim_networks(hardware),
            Self::PaperNetworks => paper_networks(hardware),
            Self::KMeans => k_means(device),
        })
    }

    /// A job of fewer units takes a few seconds on two cores, which is not worth a trial.
    pub fn small(self) -> f64 {
        match self {
            Self::Seqgan => 2e6,
            Self::SlimNetworks => 300.0,
            Self::PaperNetworks => 100.0,
            Self::KMeans => 3e6,
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Seqgan => "SeqGAN, names a second",
            Self::SlimNetworks => "Slim networks, steps a second",
            Self::PaperNetworks => "The paper's networks, billion products a second",
            Self::KMeans => "K-means, names a second",
        }
    }
}
