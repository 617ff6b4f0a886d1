//! `cluster`, `predict` and `expand`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use itertools::Itertools;

use super::args::{self, Compute, Lists};
use super::choice::one_of;
use super::output::Output;
use super::terminal::say;
use crate::family::enumeration::{MAX_EXPANDED, Pattern, suffixes_of};
use crate::family::forecast::{Aim, Forecast, MAX_PREDICTED, Method, Plan, refuse_too_few};
use crate::family::seqgan::Schedule;
use crate::family::{Family, MAX_FAMILIES, Recipe};
use crate::import::AmbiguousColumn;
use crate::name::Name;
use crate::progress::{Latest, Progress, counted, grouped};
use crate::project::{Project, Purpose, Slot};
use crate::tasks::export::Owner;
use crate::tasks::families::{Families, Titles};
use crate::tasks::forecast::Evidence;
use crate::tasks::study::{self, Study};
use crate::tasks::{self, forecast, sheets};
use crate::vision::Preset;

/// Sort a list of bad domains into families
#[derive(clap::Args)]
#[command(after_help = "Example:\n  glyphwatch cluster blocklist.txt --format csv")]
pub struct Cluster {
    #[command(flatten)]
    lists: Lists,
    /// How many families [default: as many as the list has]
    #[arg(long)]
    k: Option<usize>,
    /// `paper` is the paper's K-means
    #[arg(long, value_parser = one_of::<Preset>(), default_value = "laptop")]
    preset: Preset,
    /// Print the list's series, the longest first, in place of its names
    #[arg(long)]
    series: bool,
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
        let project = args::existing_project(self.project.as_deref())?;
        let lists = self.lists.read(self.project.is_some(), progress)?;
        let (lists, names) = lists.with_distinct(self.project.is_some());
        let recipe = Recipe {
            preset: self.preset,
            k: self.k,
            seed: self.compute.seed,
        };
        let families = Families::find_on(
            names,
            recipe,
            &self.compute.picker(),
            &Latest::default(),
            progress,
        )?;
        let all_names = Vec::from_iter(0..families.grouping.names().len());
        if self.preset == Preset::Paper && self.project.is_none() && !self.series {
            return self.output.write(
                &study::numbers_sheet(&families.grouping, &all_names),
                Owner::default(),
            );
        }

        let mut titles = Titles::new();
        if let Some(project) = &project
            && let Some(list) = lists.kept_in(project)?
        {
            titles = families.inherited_titles(project, Some(list));
        }
        let study = Study::of(families);
        let all_series = Vec::from_iter(0..study.series.len());
        let sheet = if self.series {
            study.series_sheet(&all_series, &titles)
        } else {
            study.sheet(&all_names, &titles)
        };
        self.output
            .write_and_store(&sheet, self.project.as_deref(), |project| {
                let subject = lists.keep(project, Purpose::Kept)?;
                study.families.clone().store(project, &subject)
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
    /// How many families [default: as many as the list has]
    #[arg(long)]
    k: Option<usize>,
    /// Learn from this family alone, as `cluster` numbers them
    #[arg(long, value_parser = args::between(1, MAX_FAMILIES))]
    family: Option<usize>,
    /// How families are found, and SeqGAN's schedule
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
        refuse_too_few(known.len())?;
        let stored = self.stored_families(project.as_ref(), &lists)?;
        let are_new = stored.is_none();
        let recipe = Recipe {
            preset: self.preset,
            k: self.k,
            seed: self.compute.seed,
        };
        let mut families = match stored {
            Some(families) => families,
            None => Families::find_on(
                known,
                recipe,
                &self.compute.picker(),
                &Latest::default(),
                progress,
            )?,
        };
        let evidence = Evidence {
            known: &families.grouping,
            later,
            registered,
        };
        let live = Latest::default();
        let mut plan = self.plan();
        plan.device = self
            .compute
            .picker()
            .choice_for(forecast::job_of(&plan, &families.grouping), progress)?;
        let prediction = forecast::predict(evidence, &plan, project.as_mut(), &live, progress)?;
        let sheet = forecast::sheet(&prediction.forecast.candidates);
        self.output
            .write_and_store(&sheet, self.project.as_deref(), |project| {
                let subject = lists.keep(project, Purpose::Kept)?;
                let mut stored = prediction.clone();
                if are_new {
                    // The project's own families stay, and its forecast has their numbers.
                    match project.analysis::<Families>(Slot::Families, subject.list) {
                        Ok(Some(own)) if subject.list.is_some() => {
                            stored.forecast.renumber(&own.grouping)
                        }
                        _ => families.store(project, &subject)?,
                    }
                }
                stored.store(project, &subject)
            })?;
        report_backtest(&prediction.forecast);
        Ok(())
    }

    /// The project's families of this list, unless others are asked for.
    fn stored_families(
        &self,
        project: Option<&Project>,
        lists: &tasks::lists::Lists,
    ) -> Result<Option<Families>> {
        let Some(project) = project.filter(|_| self.k.is_none() && self.preset == Preset::Laptop)
        else {
            return Ok(None);
        };
        match lists.kept_in(project)? {
            Some(list) => project.analysis(Slot::Families, Some(list)),
            None => Ok(None),
        }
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
            family: self.family.map(|number| Family(number as u16 - 1)),
            schedule: Schedule {
                epochs: self.epochs.unwrap_or(preset.epochs),
                rounds: self.rounds.unwrap_or(preset.rounds),
                has_strains: preset.has_strains && self.k.is_none(),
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
