//! `cluster`, `predict` and `expand`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use itertools::Itertools;

use super::args::{self, Compute, Lists};
use super::choice::one_of;
use super::output::Output;
use super::terminal::say;
use crate::family::enumeration::{MAX_EXPANDED, Pattern, suffixes_of};
use crate::family::forecast::{Aim, Forecast, MAX_PREDICTED, Method, Plan};
use crate::family::seqgan::Schedule;
use crate::import::AmbiguousColumn;
use crate::name::Name;
use crate::progress::{Latest, Progress, counted, grouped};
use crate::project::Purpose;
use crate::tasks::export::Owner;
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
        // Opened first, so that a slip in its name costs no work.
        args::existing_project(self.project.as_deref())?;
        let lists = self.lists.read(self.project.is_some(), progress)?;
        let (lists, mut names) = lists.with_distinct(self.project.is_some());
        let settings = families::Settings {
            k: self.k,
            device: self.compute.device,
            seed: self.compute.seed,
        };
        let clustering = families::cluster(&mut names, settings, &Latest::default(), progress)?;
        let rows = names
            .iter()
            .zip(clustering.members.iter().copied())
            .collect_vec();
        let sheet = families::sheet(&rows);
        if self.project.is_none() {
            return self.output.write(&sheet, Owner::default());
        }
        let mut described = families::describe(&names, &clustering, settings, progress)?;
        self.output
            .write_and_store(&sheet, self.project.as_deref(), |project| {
                let subject = lists.keep(project, Purpose::Kept)?;
                described.store(project, &subject)
            })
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
    #[arg(long, value_parser = one_of::<Aim>(), default_value = "missing")]
    aim: Aim,
    #[arg(long, value_parser = one_of::<Method>(), default_value = "blend")]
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
    #[arg(long, value_parser = one_of::<Preset>(), default_value = "laptop")]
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
        let mut project = args::existing_project(self.project.as_deref())?;
        let later = self.read_other(self.later.as_deref(), progress)?;
        let registered = self.read_other(self.registered.as_deref(), progress)?;
        let lists = self.lists.read(self.project.is_some(), progress)?;
        let (lists, known) = lists.with_distinct(self.project.is_some());
        let evidence = Evidence {
            known,
            later,
            registered,
        };
        let live = Latest::default();
        let prediction =
            forecast::predict(evidence, &self.plan(), project.as_mut(), &live, progress)?;
        let sheet = forecast::sheet(&prediction.forecast.candidates);
        self.output
            .write_and_store(&sheet, self.project.as_deref(), |project| {
                let subject = lists.keep(project, Purpose::Kept)?;
                prediction.store(project, &subject)
            })?;
        report_backtest(&prediction.forecast);
        Ok(())
    }

    /// --column serves for it only if it needs one.
    fn read_other(&self, path: Option<&Path>, progress: &Progress) -> Result<Option<Vec<Name>>> {
        let Some(path) = path else { return Ok(None) };
        let lists = match Lists::of(path, None).read(false, progress) {
            Err(error) if error.is::<AmbiguousColumn>() => {
                Lists::of(path, self.lists.column.clone()).read(false, progress)?
            }
            lists => lists?,
        };
        Ok(Some(lists.into_distinct()))
    }

    fn plan(&self) -> Plan {
        let preset = match self.preset {
            Preset::Paper => Schedule::PAPER,
            Preset::Laptop => Schedule::LAPTOP,
        };
        Plan {
            method: self.method,
            aim: self.aim,
            count: self.count,
            k: self.k,
            family: self.family.map(|family| family - 1),
            schedule: Schedule {
                epochs: self.epochs.unwrap_or(preset.epochs),
                rounds: self.rounds.unwrap_or(preset.rounds),
                ..preset
            },
            device: self.compute.device,
            seed: self.compute.seed,
        }
    }
}

fn report_backtest(forecast: &Forecast) {
    for measure in &forecast.measures {
        let mut line = format!(
            "backtest of {}: {} hits in {} ({:.2}%), expansion {:.3}",
            measure.method,
            grouped(measure.hits),
            grouped(measure.generated),
            100.0 * measure.concentration,
            measure.expansion
        );
        if let Some(share) = measure.effective {
            line += &format!(", effective concentration {:.2}%", 100.0 * share);
        }
        say(&line);
    }
    if let Some(why) = forecast::why_no_chance(forecast) {
        say(why);
    }
    if forecast.candidates.len() < forecast.plan.count {
        say(&format!(
            "It ran out of new names after {}.",
            grouped(forecast.candidates.len())
        ));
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
        self.output.write(
            &sheets::names(&pattern.expand().take(self.limit).collect_vec()),
            Owner::default(),
        )
    }
}
