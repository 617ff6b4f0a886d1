//! `train`.

use std::path::PathBuf;

use anyhow::Result;

use super::args::{self, Compute};
use super::terminal::say;
use super::vision::read_weights;
use crate::export::{self, Cell, Export, Format, Sheet};
use crate::progress::Progress;
use crate::project::Project;
use crate::tasks::training::{self, Beginning, Network, Plan};
use crate::tasks::vision::Models;
use crate::vision::{Lessons, Method, Preset, scenarios};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum What {
    Phishgan,
    Identifier,
    /// Train and test the Identifier in the paper's three scenarios, and print the result
    Scenarios,
}

/// Train PhishGAN or the Homoglyph Identifier
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  glyphwatch train phishgan --out phishgan.weights\n  glyphwatch train identifier --project acme.glyphwatch --fine-tune"
)]
pub struct Train {
    #[arg(value_enum)]
    what: What,
    /// Write the weights, with their settings and seed, to this file. It also holds the checkpoints
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Train on this project's brands and fonts too, and store the model in it
    #[arg(long, value_name = "FILE")]
    project: Option<PathBuf>,
    /// Start from the model in use, and not from nothing
    #[arg(long, conflicts_with_all = ["resume", "preset", "method"])]
    fine_tune: bool,
    /// Go on from the checkpoint in --out or the project
    #[arg(long, conflicts_with_all = ["preset", "method", "lessons", "steps"])]
    resume: bool,
    #[arg(long, value_enum, default_value_t)]
    preset: Preset,
    /// For phishgan
    #[arg(long, value_enum, default_value_t)]
    method: Method,
    /// What the Identifier learns from
    #[arg(long, value_enum, default_value_t)]
    lessons: Lessons,
    /// [default: the preset's]
    #[arg(long, value_parser = args::between(1, 10_000_000))]
    steps: Option<usize>,
    #[command(flatten)]
    compute: Compute,
}

impl Train {
    pub fn run(self, progress: &Progress) -> Result<()> {
        let Self {
            preset,
            method,
            lessons,
            steps,
            compute: Compute { seed, .. },
            ..
        } = self;
        let hardware = self.compute.hardware()?;
        if self.out.is_none() && self.project.is_none() && self.what != What::Scenarios {
            super::wrong_usage("give --out or --project, or the weights would be lost");
        }
        let mut project = self
            .project
            .as_deref()
            .map(Project::open_or_create)
            .transpose()?;
        let models = Models::new(project.as_ref(), args::fonts(project.as_ref())?)?;
        if self.what == What::Scenarios {
            let plan = scenarios::Plan {
                lessons,
                preset,
                seed,
                steps: steps.unwrap_or(training::SCENARIO_STEPS),
            };
            let outcomes = training::run_scenarios(&[plan], &models, &hardware, progress)?[0].1;
            let sheet = Sheet::new(3)
                .column("scenario", |row| scenarios::TITLES[row])
                .column("accuracy", |row| Cell::rounded(outcomes[row].accuracy, 3));
            let sheet = sheet.column("f1", |row| Cell::rounded(outcomes[row].f1, 3));
            if let Some(path) = &self.out {
                Export::from(Format::of_file(path).unwrap_or_default()).save(&sheet, path)?;
            }
            return super::terminal::print(&sheet);
        }
        let network = if self.what == What::Phishgan {
            Network::PhishGan
        } else {
            Network::Identifier
        };
        let (beginning, checkpoint) = match (self.resume, &self.out, &project) {
            (true, Some(path), _) => (Beginning::Resume, Some(read_weights(path)?)),
            (true, _, Some(project)) => (Beginning::Resume, project.stored(network.slots()[1])?),
            _ => (
                if self.fine_tune {
                    Beginning::FineTune
                } else {
                    Beginning::Afresh
                },
                None,
            ),
        };
        let brands = project
            .as_ref()
            .map(Project::brands)
            .transpose()?
            .iter()
            .flatten()
            .map(|brand| brand.label())
            .collect();
        let mut trainer = Plan {
            network,
            beginning,
            preset,
            method,
            lessons,
            steps,
            seed,
            brands,
        }
        .trainer(&models, checkpoint.as_deref(), &hardware)?;
        training::run(
            &mut *trainer,
            network,
            &hardware,
            None,
            progress,
            |checkpoint, finished| {
                self.out.iter().try_for_each(|path| {
                    export::save(path, |out| Ok(out.write_all(checkpoint)?))
                })?;
                project.iter_mut().try_for_each(|project| {
                    training::save_in(project, network, checkpoint, finished)
                })
            },
        )?;
        let course = trainer.course();
        let last: Vec<_> = course
            .curves
            .names()
            .map(|name| format!("{name} {:.4}", course.curves.last(name).unwrap_or_default()))
            .collect();
        say(&format!(
            "Trained {} for {} steps on {}: {}",
            network.title(),
            course.done,
            hardware.name,
            last.join(", ")
        ));
        Ok(())
    }
}
