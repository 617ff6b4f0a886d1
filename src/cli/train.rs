//! `train`.

use std::path::PathBuf;

use anyhow::Result;

use super::args::{self, Compute};
use super::choice::one_of;
use super::terminal::say;
use super::vision::read_weights;

use crate::export::{Cell, Export, Format, Sheet};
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
    /// Write the weights, with their settings and seed, to this file. Until they are finished, FILE.checkpoint holds them
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Train on this project's brands and fonts too, and store the model in it
    #[arg(long, value_name = "FILE")]
    project: Option<PathBuf>,
    /// Start from the model in use, and not from nothing
    #[arg(long, conflicts_with_all = ["resume", "preset", "method"])]
    fine_tune: bool,
    /// Go on from the checkpoint beside --out, or in the project
    #[arg(long, conflicts_with_all = ["preset", "method", "lessons", "steps"])]
    resume: bool,
    #[arg(long, value_parser = one_of::<Preset>(), default_value = "laptop")]
    preset: Preset,
    /// For phishgan
    #[arg(long, value_parser = one_of::<Method>(), default_value = "phishgan")]
    method: Method,
    /// What the Identifier learns from
    #[arg(long, value_parser = one_of::<Lessons>(), default_value = "both")]
    lessons: Lessons,
    /// [default: the preset's]
    #[arg(long, value_parser = args::between(1, 10_000_000))]
    steps: Option<usize>,
    #[command(flatten)]
    compute: Compute,
}

impl Train {
    pub fn run(self, progress: &Progress) -> Result<()> {
        if self.out.is_none() && self.project.is_none() && self.what != What::Scenarios {
            super::wrong_usage("give --out or --project, or the weights would be lost");
        }

        let only_reads = self.what == What::Scenarios || (self.resume && self.out.is_none());
        let project = if only_reads {
            args::project(self.project.as_deref())?
        } else {
            args::existing_project(self.project.as_deref())?
        };
        let models = Models::new(project.as_ref(), args::fonts(project.as_ref())?)?;
        let network = match self.what {
            What::Phishgan => Network::PhishGan,
            What::Identifier => Network::Identifier,
            What::Scenarios => return self.run_scenarios(&models, progress),
        };
        let checkpoint = self.checkpoint(network, project.as_ref())?;
        let plan = self.plan(network, project.as_ref())?;
        let hardware = self
            .compute
            .picker()
            .hardware_for(plan.job(&models, checkpoint.as_deref()), progress)?;
        let mut trainer = plan.trainer(&models, checkpoint.as_deref(), &hardware)?;
        let save = |checkpoint: &[u8], finished| {
            if let Some(path) = &self.out {
                training::save_as(path, checkpoint, finished)?;
            }
            if let Some(path) = &self.project {
                Project::update(path, |project| {
                    training::save_in(project, network, checkpoint, finished)
                })?;
            }
            Ok(())
        };
        training::run(&mut *trainer, network, &hardware, None, progress, save)?;
        let course = trainer.course();
        let last_value =
            |name| format!("{name} {:.4}", course.curves.last(name).unwrap_or_default());
        let last_values: Vec<_> = course.curves.names().map(last_value).collect();
        say(&format!(
            "Trained {} for {} steps on {}: {}",
            network.title(),
            course.done,
            hardware.name,
            last_values.join(", ")
        ));
        Ok(())
    }

    /// The one to go on from, if that was asked for.
    fn checkpoint(&self, network: Network, project: Option<&Project>) -> Result<Option<Vec<u8>>> {
        if !self.resume {
            return Ok(None);
        }
        match (&self.out, project) {
            (Some(weights), _) => {
                let unfinished = training::checkpoint_beside(weights);
                read_weights(if unfinished.exists() {
                    &unfinished
                } else {
                    weights
                })
                .map(Some)
            }
            (None, Some(project)) => project.stored(network.slots()[1]),
            (None, None) => Ok(None),
        }
    }

    fn plan(&self, network: Network, project: Option<&Project>) -> Result<Plan> {
        let beginning = if self.resume {
            Beginning::Resume
        } else if self.fine_tune {
            Beginning::FineTune
        } else {
            Beginning::Afresh
        };
        let brands = project
            .map(Project::brands)
            .transpose()?
            .unwrap_or_default();
        Ok(Plan {
            network,
            beginning,
            preset: self.preset,
            method: self.method,
            lessons: self.lessons,
            steps: self.steps,
            seed: self.compute.seed,
            brands: brands.iter().map(|brand| brand.label()).collect(),
        })
    }

    fn run_scenarios(&self, models: &Models, progress: &Progress) -> Result<()> {
        let plan = scenarios::Plan {
            lessons: self.lessons,
            preset: self.preset,
            seed: self.compute.seed,
            steps: self.steps.unwrap_or(training::SCENARIO_STEPS),
        };
        let plans = [plan];
        let hardware = self
            .compute
            .picker()
            .hardware_for(training::job_of_scenarios(&plans), progress)?;
        let outcomes = training::run_scenarios(&plans, models, &hardware, progress)?[0].1;
        let sheet = Sheet::new(outcomes.len())
            .column("scenario", |row| scenarios::TITLES[row])
            .column("accuracy", |row| Cell::rounded(outcomes[row].accuracy, 3))
            .column("f1", |row| Cell::rounded(outcomes[row].f1, 3));
        if let Some(path) = &self.out {
            let export = Export::from(Format::of_file(path).unwrap_or_default());
            export.save(&sheet, &Default::default(), path)?;
        }
        super::terminal::print(&sheet)
    }
}
