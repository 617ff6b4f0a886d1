//! `cluster`, `predict` and `expand`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use itertools::Itertools;

use super::args::{self, Compute, Lists, Output};
use super::terminal::say;
use crate::family::enumeration::{MAX_EXPANDED, Pattern, suffixes_of};
use crate::family::forecast::{Aim, MAX_PREDICTED, Method, Plan};
use crate::family::seqgan::Schedule;
use crate::import::AmbiguousColumn;
use crate::progress::{Latest, Progress, counted, grouped};
use crate::project::Project;
use crate::tasks::forecast::Evidence;
use crate::tasks::{families, forecast, sheets};
use crate::vision::Preset;

/// Sort a list of bad domains into families
#[derive(clap::Args)]
#[command(after_help = "Example:\n  glyphwatch cluster blocklist.txt --k 15 --format csv")]
pub struct Cluster {
    #[command(flatten)]
    lists: Lists,
    /// How many families [default: chosen by the elbow]
    #[arg(long)]
    k: Option<usize>,
    /// Keep the list and its families in this project
    #[arg(long, value_name = "FILE")]
    project: Option<PathBuf>,
    #[command(flatten)]
    compute: Compute,
    #[command(flatten)]
    output: Output,
}

impl Cluster {
    pub fn run(self, progress: &Progress) -> Result<()> {
        let mut names = self.lists.read(self.project.as_deref(), progress)?;
        let settings = families::Settings {
            k: self.k,
            device: self.compute.device,
            seed: self.compute.seed,
        };
        let clustering = families::cluster(&mut names, settings, &Latest::default(), progress)?;
        if let Some(path) = &self.project {
            families::store(
                &mut Project::open(path)?,
                &self.lists.title(),
                &names,
                &clustering,
                settings,
                progress,
            )?;
        }
        self.output.write_for(
            &families::sheet(&names.iter().zip(clustering.members).collect_vec()),
            self.project.as_deref(),
        )
    }
}

/// Predict the names that belong with a list of bad domains
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  glyphwatch predict blocklist.txt --count 1000 --format csv\n  glyphwatch predict november.txt --later march.txt --aim next --count 1000"
)]
pub struct Predict {
    #[command(flatten)]
    lists: Lists,
    #[arg(long, default_value_t = Plan::default().count, value_parser = args::between(1, MAX_PREDICTED))]
    count: usize,
    #[arg(long, value_enum, default_value_t)]
    aim: Aim,
    #[arg(long, value_enum, default_value_t)]
    method: Method,
    /// The same list at a later date, to measure what comes next. The prediction goes on from both
    #[arg(long, value_name = "FILE")]
    later: Option<PathBuf>,
    /// All registered names, as in a zone file, to measure effective concentration
    #[arg(long, value_name = "FILE")]
    registered: Option<PathBuf>,
    /// How many families [default: chosen by the elbow]
    #[arg(long)]
    k: Option<usize>,
    /// Learn from this family alone, as `cluster` numbers them
    #[arg(long, value_parser = args::between(1, 1000))]
    family: Option<usize>,
    /// SeqGAN's schedule
    #[arg(long, value_enum, default_value_t)]
    preset: Preset,
    /// Epochs of the generator's pre-training [default: the preset's]
    #[arg(long, value_parser = args::between(1, 100_000))]
    epochs: Option<usize>,
    /// Adversarial rounds. 0 skips the discriminator [default: the preset's]
    #[arg(long, value_parser = args::between(0, 100_000))]
    rounds: Option<usize>,
    /// Keep the list, the generators and the forecast in this project
    #[arg(long, value_name = "FILE")]
    project: Option<PathBuf>,
    #[command(flatten)]
    compute: Compute,
    #[command(flatten)]
    output: Output,
}

impl Predict {
    pub fn run(self, progress: &Progress) -> Result<()> {
        let read = |path: &Path| match Lists::of(path, None).read(None, progress) {
            Err(error) if error.is::<AmbiguousColumn>() => {
                Lists::of(path, self.lists.column.clone()).read(None, progress)
            }
            names => names,
        };
        let (later, registered) = (
            self.later.as_deref().map(read).transpose()?,
            self.registered.as_deref().map(read).transpose()?,
        );
        let evidence = Evidence {
            known: self.lists.read(self.project.as_deref(), progress)?,
            later,
            registered,
        };
        let preset = if self.preset == Preset::Paper {
            Schedule::PAPER
        } else {
            Schedule::LAPTOP
        };
        let schedule = Schedule {
            epochs: self.epochs.unwrap_or(preset.epochs),
            rounds: self.rounds.unwrap_or(preset.rounds),
            ..preset
        };
        let Self {
            method,
            aim,
            count,
            k,
            compute: Compute { device, seed },
            ..
        } = self;
        let plan = Plan {
            method,
            aim,
            count,
            k,
            family: self.family.map(|family| family - 1),
            schedule,
            device,
            seed,
        };
        let (mut project, title) = (
            self.project.as_deref().map(Project::open).transpose()?,
            self.lists.title(),
        );
        let forecast = forecast::predict(
            evidence,
            &plan,
            project.as_mut().map(|project| (project, title.as_str())),
            &Latest::default(),
            progress,
        )?;
        for measure in &forecast.measures {
            let effective = measure
                .effective
                .map(|share| format!(", effective concentration {:.2}%", 100.0 * share))
                .unwrap_or_default();
            let (hits, made) = (grouped(measure.hits), grouped(measure.generated));
            say(&format!(
                "backtest of {}: {hits} hits in {made} ({:.2}%), expansion {:.3}{effective}",
                measure.method,
                100.0 * measure.concentration,
                measure.expansion
            ));
        }
        forecast::why_no_chance(&forecast).into_iter().for_each(say);
        if forecast.candidates.len() < count {
            say(&format!(
                "It ran out of new names after {}.",
                grouped(forecast.candidates.len())
            ));
        }
        self.output.write_for(
            &forecast::sheet(&forecast.candidates),
            self.project.as_deref(),
        )
    }
}

/// List the names that fit a pattern
#[derive(clap::Args)]
#[command(
    after_help = "In a pattern, * is a letter, # a digit, $ either or a hyphen, & the wildcard before it again, and @ any suffix.\n\
    A leading + or - adds or removes one character anywhere.\n\nExample:\n  glyphwatch expand 'bet###.@' --limit 5000 --format list"
)]
pub struct Expand {
    #[arg(allow_hyphen_values = true)]
    pattern: String,
    #[arg(long, default_value_t = 100_000, value_parser = args::between(0, MAX_EXPANDED))]
    limit: usize,
    #[command(flatten)]
    output: Output,
}

impl Expand {
    pub fn run(self) -> Result<()> {
        let pattern =
            Pattern::parse(&self.pattern, &suffixes_of(&[])).context("That is not a pattern")?;
        if pattern.count() > self.limit as u128 {
            say(&format!(
                "The pattern has {}. Only the first {} are listed.",
                pattern.size(),
                counted(self.limit, "name")
            ));
        }
        self.output.write(&sheets::names(
            &pattern.expand().take(self.limit).collect_vec(),
        ))
    }
}
