//! Trains PhishGAN or the Identifier, with checkpoints and a live view.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};

use super::devices::{Job, Work};
use super::on_device;
use super::vision::Models;
use crate::compute::{Checkpoint, Curves, Hardware};

use crate::progress::{Latest, Progress};
use crate::project::{Project, Slot};
use crate::vision::{
    Course, GanAbout, GanTrainer, IdentifierAbout, IdentifierTrainer, Lessons, Method, Preset,
    Strip, Trainer, scenarios,
};

const CHECKPOINT_EVERY: Duration = Duration::from_secs(20);
const SHOW_EVERY: Duration = Duration::from_millis(400);
const FINE_TUNING_STEPS: usize = 400;
pub const SCENARIO_STEPS: usize = 150;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Network {
    #[default]
    PhishGan,
    Identifier,
}

impl Network {
    pub fn title(self) -> &'static str {
        if self == Self::PhishGan {
            "PhishGAN"
        } else {
            "the Identifier"
        }
    }

    /// Where the finished model and the latest checkpoint are kept.
    pub fn slots(self) -> [Slot; 2] {
        if self == Self::PhishGan {
            [Slot::Phishgan, Slot::PhishganCheckpoint]
        } else {
            [Slot::Identifier, Slot::IdentifierCheckpoint]
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Beginning {
    /// From the model in use, on the project's brands and fonts.
    #[default]
    FineTune,
    Afresh,
    /// From the latest checkpoint, with its settings.
    Resume,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Plan {
    pub network: Network,
    pub beginning: Beginning,
    pub preset: Preset,
    pub method: Method,
    pub lessons: Lessons,
    pub steps: Option<usize>,
    pub seed: u64,
    pub brands: Vec<String>,
}

#[derive(Clone, Default)]
pub struct Live {
    pub curves: Curves,
    pub preview: Vec<Strip>,
}

/// The course that a checkpoint of either network records.
pub fn course_of(checkpoint: &[u8]) -> Result<Course> {
    #[derive(serde::Deserialize)]
    struct Either {
        course: Course,
    }
    Ok(Checkpoint::<Either>::from_bytes(checkpoint)?.about.course)
}

fn job_of(network: Network, preset: Preset, steps: usize) -> Job {
    // Billions of multiplications in a step, from the paper's tables.
    let (work, a_step) = match (preset, network) {
        (Preset::Laptop, _) => (Work::SlimNetworks, 1.0),
        (Preset::Paper, Network::PhishGan) => (Work::PaperNetworks, 1000.0),
        (Preset::Paper, Network::Identifier) => (Work::PaperNetworks, 40.0),
    };
    Job(work, a_step * steps as f64)
}

/// Each scenario trains the Identifier twice.
pub fn job_of_scenarios(plans: &[scenarios::Plan]) -> Job {
    let preset = plans.first().map(|plan| plan.preset).unwrap_or_default();
    job_of(
        Network::Identifier,
        preset,
        plans.iter().map(|plan| 2 * plan.steps).sum(),
    )
}

impl Plan {
    pub fn steps(&self) -> usize {
        self.steps.unwrap_or(match (self.beginning, self.network) {
            (Beginning::FineTune, _) => FINE_TUNING_STEPS,
            (_, Network::PhishGan) => GanTrainer::default_steps(self.preset),
            (_, Network::Identifier) => IdentifierTrainer::default_steps(self.preset),
        })
    }

    /// What is left to do. `checkpoint` is needed only to resume.
    pub fn job(&self, models: &Models, checkpoint: Option<&[u8]>) -> Job {
        let (preset, steps) = match (self.beginning, checkpoint.map(course_of)) {
            (Beginning::Resume, Some(Ok(course))) => (
                course.preset,
                self.steps
                    .unwrap_or(course.steps)
                    .saturating_sub(course.done),
            ),
            (Beginning::FineTune, _) => (
                course_of(models.weights(self.network)).map_or(self.preset, |course| course.preset),
                self.steps(),
            ),
            _ => (self.preset, self.steps()),
        };
        job_of(self.network, preset, steps)
    }

    /// `checkpoint` is needed only to resume.
    pub fn trainer(
        &self,
        models: &Models,
        checkpoint: Option<&[u8]>,
        hardware: &Hardware,
    ) -> Result<Box<dyn Trainer>> {
        on_device(hardware, || {
            self.build_trainer(models, checkpoint, hardware)
        })
    }

    fn build_trainer(
        &self,
        models: &Models,
        checkpoint: Option<&[u8]>,
        hardware: &Hardware,
    ) -> Result<Box<dyn Trainer>> {
        let from = match (self.beginning, checkpoint) {
            (Beginning::Afresh, _) => None,
            (Beginning::FineTune, _) => Some(models.weights(self.network)),
            (Beginning::Resume, Some(checkpoint)) => Some(checkpoint),
            (Beginning::Resume, None) => bail!("There is no checkpoint to go on from"),
        };
        let course = |earlier: Option<&Course>| match earlier {
            Some(earlier) if self.beginning == Beginning::Resume => earlier.clone(),
            _ => Course {
                preset: earlier.map_or(self.preset, |earlier| earlier.preset),
                seed: self.seed,
                steps: self.steps(),
                brands: self.brands.clone(),
                fine_tunes: earlier.is_some(),
                ..Course::default()
            },
        };
        let (studio, device, unusable) = (
            Arc::clone(models.studio()),
            hardware.for_training(),
            "Cannot start from the checkpoint",
        );
        Ok(match self.network {
            Network::PhishGan => {
                let from = from
                    .map(Checkpoint::<GanAbout>::from_bytes)
                    .transpose()
                    .context(unusable)?;
                let earlier = from.as_ref().map(|from| &from.about);
                let about = GanAbout {
                    method: earlier.map_or(self.method, |about| about.method),
                    course: course(earlier.map(|about| &about.course)),
                };
                Box::new(GanTrainer::new(about, from.as_ref(), studio, device)?)
            }
            Network::Identifier => {
                let from = from
                    .map(Checkpoint::<IdentifierAbout>::from_bytes)
                    .transpose()
                    .context(unusable)?;
                let earlier = from.as_ref().map(|from| &from.about);
                let lessons = earlier
                    .filter(|_| self.beginning == Beginning::Resume)
                    .map_or(self.lessons, |about| about.lessons);
                let about = IdentifierAbout {
                    lessons,
                    threshold: earlier.map_or(0.0, |about| about.threshold),
                    course: course(earlier.map(|about| &about.course)),
                };
                Box::new(IdentifierTrainer::new(
                    about,
                    from.as_ref(),
                    models.phishgan(hardware)?,
                    studio,
                    &device,
                )?)
            }
        })
    }

    /// How long a step takes, from a few on this device. The paper's networks get one, which may take a minute.
    pub fn estimate(
        &self,
        models: &Models,
        hardware: &Hardware,
        progress: &Progress,
    ) -> Result<Duration> {
        on_device(hardware, || {
            let mut trainer = self.build_trainer(models, None, hardware)?;
            let (started, mut times) = (Instant::now(), Vec::new());
            // A graphics card spends its first step compiling.
            while times.len() < 8
                && (started.elapsed().as_secs() < 1 || (hardware.is_gpu && times.len() < 2))
            {
                let step = Instant::now();
                trainer.step()?;
                times.push(step.elapsed());
                progress.advance(0)?;
            }
            times.sort();
            Ok(times[(times.len() - 1) / 2])
        })
    }
}

/// Runs the rest of a course. `save` gets a checkpoint now and then, on cancelling, and at the end with `true`.
///
/// A checkpoint is saved only once the step after it has gone well, so a failure never replaces a good one.
pub fn run(
    trainer: &mut dyn Trainer,
    network: Network,
    hardware: &Hardware,
    live: Option<&Latest<Live>>,
    progress: &Progress,
    mut save: impl FnMut(&[u8], bool) -> Result<()>,
) -> Result<()> {
    let Course {
        steps,
        done,
        brands,
        ..
    } = trainer.course().clone();
    let sample = brands.first().map_or("glyphwatch", String::as_str);
    progress.begin("", steps.saturating_sub(done) as u64);
    let (mut saved, mut shown, mut unproven) = (Instant::now(), None::<Instant>, None::<Vec<u8>>);
    for step in done + 1..=steps {
        progress.retitle(format!(
            "Training {} · step {step} of {steps}",
            network.title()
        ));
        on_device(hardware, || trainer.step())?;
        if let Some(checkpoint) = unproven.take() {
            save(&checkpoint, false)?;
        }
        if saved.elapsed() > CHECKPOINT_EVERY || step == done + 1 {
            (unproven, saved) = (
                Some(on_device(hardware, || trainer.checkpoint())?),
                Instant::now(),
            );
        }
        if let Some(live) =
            live.filter(|_| shown.is_none_or(|shown| shown.elapsed() > SHOW_EVERY) || step == steps)
        {
            live.put(Live {
                curves: trainer.course().curves.clone(),
                preview: on_device(hardware, || trainer.preview(sample))?,
            });
            shown = Some(Instant::now());
        }
        if let Err(cancelled) = progress.advance(1) {
            save(&on_device(hardware, || trainer.checkpoint())?, false)?;
            return Err(cancelled.into());
        }
    }
    save(&on_device(hardware, || trainer.checkpoint())?, true)
}

/// A finished model also replaces the one in use.
pub fn save_in(
    project: &mut Project,
    network: Network,
    checkpoint: &[u8],
    finished: bool,
) -> Result<()> {
    let [model, latest] = network.slots();
    project.write(|project| {
        project.store(latest, checkpoint, None)?;
        if finished {
            project.store(model, checkpoint, None)?;
        }
        Ok(())
    })
}

/// Goes back to the shipped model.
pub fn forget(project: &mut Project, network: Network) -> Result<()> {
    project.write(|project| {
        for slot in network.slots() {
            project.clear(slot)?;
        }
        Ok(())
    })
}

/// Where the checkpoints go until the weights are finished, so that they replace no good ones.
pub fn checkpoint_beside(weights: &Path) -> PathBuf {
    weights.with_added_extension("checkpoint")
}

pub fn save_as(weights: &Path, checkpoint: &[u8], finished: bool) -> Result<()> {
    let save = |path: &Path| crate::export::save(path, |out| Ok(out.write_all(checkpoint)?));
    let unfinished = checkpoint_beside(weights);
    if !finished {
        // A device such as /dev/null has no place beside it.
        let is_device = weights.exists() && !weights.is_file();
        return if is_device { Ok(()) } else { save(&unfinished) };
    }
    save(weights)?;
    if unfinished.is_file() {
        std::fs::remove_file(unfinished)?;
    }
    Ok(())
}

pub type ScenarioResults = Vec<(Lessons, [scenarios::Outcome; 3])>;

pub fn run_scenarios(
    plans: &[scenarios::Plan],
    models: &Models,
    hardware: &Hardware,
    progress: &Progress,
) -> Result<ScenarioResults> {
    progress.begin(
        "Running the paper's scenarios",
        plans.iter().map(|plan| 2 * plan.steps as u64).sum(),
    );
    let gan = on_device(hardware, || models.phishgan(hardware))?;
    let device = hardware.for_training();
    plans
        .iter()
        .map(|plan| {
            Ok((
                plan.lessons,
                on_device(hardware, || {
                    scenarios::run(plan, &gan, models.studio(), &device, progress)
                })?,
            ))
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compute::{DeviceFailed, Diverged};

    /// Goes wrong at its fourth step.
    struct Failing(Course, fn() -> Result<()>);

    impl Trainer for Failing {
        fn course(&self) -> &Course {
            &self.0
        }

        fn step(&mut self) -> Result<()> {
            self.0.done += 1;
            if self.0.done < 4 { Ok(()) } else { self.1() }
        }

        fn weights(&self) -> Result<Vec<f32>> {
            Ok(Vec::new())
        }

        fn checkpoint(&self) -> Result<Vec<u8>> {
            Ok(vec![self.0.done as u8])
        }

        fn preview(&self, _: &str) -> Result<Vec<Strip>> {
            Ok(Vec::new())
        }
    }

    #[test]
    fn a_failure_keeps_the_last_good_checkpoint_and_says_what_failed() {
        let card = Hardware {
            is_gpu: true,
            ..Hardware::cpu()
        };
        let failures: [fn() -> Result<()>; 2] =
            [|| Err(Diverged.into()), || panic!("out of memory")];
        for (failure, is_the_device) in failures.into_iter().zip([false, true]) {
            let (mut trainer, mut saved) = (
                Failing(
                    Course {
                        steps: 9,
                        ..Course::default()
                    },
                    failure,
                ),
                Vec::new(),
            );
            let save = |checkpoint: &[u8], finished| {
                saved.push((checkpoint[0], finished));
                Ok(())
            };
            let error = run(
                &mut trainer,
                Network::PhishGan,
                &card,
                None,
                &Progress::default(),
                save,
            )
            .unwrap_err();
            assert_eq!(
                (error.is::<DeviceFailed>(), error.is::<Diverged>(), saved),
                (is_the_device, !is_the_device, vec![(1, false)])
            );
        }
    }
}
