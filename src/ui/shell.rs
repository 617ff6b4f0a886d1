//! What every screen and dialog can use: jobs, notices, pictures, and requests to the window.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

use super::command::Command;
use super::dialogs::{Confirm, Dialog};
use super::jobs::{Derived, Job, Pending};
use super::pictures::Pictures;
use super::screens::{Link, Screen};
use super::store::Store;
use crate::compute::{Choice, DeviceFailed, Hardware};
use crate::progress::Progress;
use crate::project::Project;
use crate::tasks::home::{Home, Preferences};

/// Carried out between frames.
pub enum Request {
    Run(Command),
    Show(Screen),
    /// Shows these findings.
    Findings(crate::tasks::query::Query),
    Follow(Link),
    Open(PathBuf),
    Opened(Box<Store>),
    Ask(Box<dyn Dialog>),
    Tell(String),
    Warn(String),
}

pub struct Shell {
    pub ctx: egui::Context,
    pub home: Home,
    pub preferences: Preferences,
    pub pictures: Pictures,
    pub jobs: Vec<Job>,
    pub requests: Vec<Request>,
    pub hardware: Derived<Choice, Hardware>,
}

/// Work on a device. The flag is set when it is tried again on the processor, after the graphics card failed.
pub type Computation =
    Arc<dyn Fn(&mut Project, &Hardware, bool, &Progress) -> Result<Vec<Request>> + Send + Sync>;

impl Shell {
    pub fn request(&mut self, request: Request) {
        self.requests.push(request);
        self.ctx.request_repaint();
    }

    pub fn run(&mut self, command: Command) {
        self.request(Request::Run(command));
    }

    pub fn ask(&mut self, dialog: impl Dialog + 'static) {
        self.request(Request::Ask(Box::new(dialog)));
    }

    pub fn start(
        &mut self,
        title: &str,
        work: impl FnOnce(&Progress) -> Result<Vec<Request>> + Send + 'static,
    ) -> &mut Job {
        let progress = Arc::new(Progress::default());
        progress.begin(title, 0);
        let job = Job {
            name: title.to_owned(),
            progress: progress.clone(),
            pausable: false,
            outcome: Pending::start(&self.ctx, move || work(&progress)),
        };
        self.ctx.request_repaint();
        self.jobs.push_mut(job)
    }

    /// A job with a connection of its own to the open project.
    pub fn start_in(
        &mut self,
        store: &Store,
        title: &str,
        work: impl FnOnce(&mut Project, &Progress) -> Result<Vec<Request>> + Send + 'static,
    ) -> &mut Job {
        let path = store.path.clone();
        self.start(title, move |progress| {
            work(&mut Project::open(&path)?, progress)
        })
    }

    pub fn is_running(&self, name: &str) -> bool {
        self.jobs.iter().any(|job| job.name == name)
    }

    /// The chosen device, once it has been found.
    pub fn hardware(&mut self) -> Option<Arc<Hardware>> {
        let choice = self.preferences.device;
        self.hardware
            .get(&self.ctx, &choice, || move |_| Hardware::choose(choice))
    }

    /// Says why, if there is no device.
    pub fn hardware_ui(&mut self, ui: &mut egui::Ui) -> Option<Arc<Hardware>> {
        let hardware = self.hardware();
        self.hardware.error().into_iter().for_each(|error| {
            super::widgets::problem(
                ui,
                format!("{error}. Choose another device in the bar below."),
            )
        });
        hardware
    }

    /// A job that can be paused, and that offers to go on with the processor if the graphics card fails.
    pub fn compute(&mut self, store: &Store, title: &'static str, work: Computation) {
        self.compute_on(self.preferences.device, false, store, title, work);
    }

    fn compute_on(
        &mut self,
        choice: Choice,
        again: bool,
        store: &Store,
        title: &'static str,
        work: Computation,
    ) {
        let job = self.start_in(store, title, move |project, progress| {
            match work(project, &Hardware::choose(choice)?, again, progress) {
                Err(error) if error.is::<DeviceFailed>() => {
                    let text = format!(
                        "{}. The work can go on from its last checkpoint.",
                        crate::tasks::message(&error)
                    );
                    let go_on = move |shell: &mut Shell, store: &Store| {
                        shell.compute_on(Choice::Cpu, true, store, title, work)
                    };
                    Ok(vec![Request::Ask(Box::new(Confirm::new(
                        "The graphics card failed",
                        &text,
                        "Go on with the processor",
                        go_on,
                    )))])
                }
                outcome => outcome,
            }
        });
        job.pausable = true;
    }

    pub fn change_preferences(&mut self, change: impl FnOnce(&mut Preferences)) {
        change(&mut self.preferences);
        if let Err(error) = self.home.save(&self.preferences) {
            self.request(Request::Warn(crate::tasks::message(&error)));
        }
    }
}
