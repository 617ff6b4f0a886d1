//! What every screen and dialog can use: jobs, notices, pictures, and requests to the window.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

use super::chrome::Notice;
use super::command::Command;
use super::dialogs::Dialog;
use super::events::Event;
use super::jobs::{Derived, Job, Pending};
use super::pictures::Pictures;
use super::screens::{Link, Screen};
use super::store::Store;
use crate::compute::{Choice, DeviceFailed, Hardware};
use crate::progress::Progress;
use crate::project::{Filter, Project};
use crate::tasks::devices::Picker;
use crate::tasks::home::{Home, Preferences};
use crate::tasks::message;

/// What the user has just asked of the window. It is carried out between frames.
pub enum Request {
    Run(Command),
    Show(Screen),
    /// Shows these findings.
    Findings(Filter),
    /// A check has been started, and its findings are what the user waits for.
    AwaitCheck,
    Follow(Link),
    Open(PathBuf),
    Ask(Box<dyn Dialog>),
    Notify(Notice),
    ClearNotices,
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

/// Work on a device, which returns what to tell the user.
/// The flag is set when it is tried again on the processor, after the graphics card failed.
pub type Computation =
    Arc<dyn Fn(&mut Project, &Picker, bool, &Progress) -> Result<String> + Send + Sync>;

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

    pub fn tell(&mut self, text: impl Into<String>) {
        self.request(Request::Notify(Notice::news(text.into())));
    }

    pub fn start(
        &mut self,
        title: &str,
        work: impl FnOnce(&Progress) -> Result<Event> + Send + 'static,
    ) -> &mut Job {
        let progress = Arc::new(Progress::default());
        progress.begin(title, 0);
        let name = title.to_owned();
        let job = Job {
            name: name.clone(),
            progress: progress.clone(),
            pausable: false,
            project: None,
            outcome: Pending::start(&self.ctx, move || {
                let started = std::time::Instant::now();
                // A paused job sleeps in its threads, so they are not those that the screens use.
                let threads = rayon::ThreadPoolBuilder::new().build()?;
                let outcome = threads.install(|| work(&progress));
                tracing::info!(job = name, is_ok = outcome.is_ok(), took = ?started.elapsed(), "ended");
                outcome
            }),
        };
        self.ctx.request_repaint();
        self.jobs.push_mut(job)
    }

    /// A job with a connection of its own to the open project.
    pub fn start_in(
        &mut self,
        store: &Store,
        title: &str,
        work: impl FnOnce(&mut Project, &Progress) -> Result<Event> + Send + 'static,
    ) -> &mut Job {
        let path = store.path.clone();
        let job = self.start(title, move |progress| {
            work(&mut Project::open(&path)?, progress)
        });
        job.project = Some(store.path.clone());
        job
    }

    /// In this project.
    pub fn is_running(&self, store: &Store, name: &str) -> bool {
        let mut jobs = self.jobs.iter();
        jobs.any(|job| job.name == name && job.project.as_ref() == Some(&store.path))
    }

    pub fn picker(&self) -> Picker {
        Picker {
            choice: self.preferences.device,
            home: Some(self.home.clone()),
        }
    }

    /// The chosen device for small jobs, once it has been found.
    pub fn hardware(&mut self) -> Option<Arc<Hardware>> {
        let choice = self.preferences.device;
        self.hardware
            .get(&self.ctx, &choice, || move |_| Hardware::choose(choice))
    }

    /// Says why, if there is no device.
    pub fn hardware_ui(&mut self, ui: &mut egui::Ui) -> Option<Arc<Hardware>> {
        let hardware = self.hardware();
        if let Some(error) = self.hardware.error() {
            super::widgets::problem(
                ui,
                format!("{error}. Choose another device in the bar below."),
            );
        }
        hardware
    }

    /// A job that can be paused, and that offers to go on with the processor if the graphics card fails.
    pub fn compute(&mut self, store: &Store, title: &'static str, work: Computation) {
        self.request(Request::ClearNotices);
        self.compute_on(self.preferences.device, false, store, title, work);
    }

    pub fn compute_again_on_processor(
        &mut self,
        store: &Store,
        title: &'static str,
        work: Computation,
    ) {
        self.compute_on(Choice::Cpu, true, store, title, work);
    }

    fn compute_on(
        &mut self,
        choice: Choice,
        again: bool,
        store: &Store,
        title: &'static str,
        work: Computation,
    ) {
        let picker = Picker {
            choice,
            ..self.picker()
        };
        let job = self.start_in(store, title, move |project, progress| {
            match work(project, &picker, again, progress) {
                Err(error) if error.is::<DeviceFailed>() => Ok(Event::DeviceFailed {
                    why: message(&error),
                    title,
                    work,
                }),
                outcome => outcome.map(Event::Done),
            }
        });
        job.pausable = true;
    }

    pub fn change_preferences(&mut self, change: impl FnOnce(&mut Preferences)) {
        change(&mut self.preferences);
        if let Err(error) = self.home.save(&self.preferences) {
            self.request(Request::Notify(Notice::problem(message(&error))));
        }
    }
}
