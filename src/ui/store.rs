//! The open project. One thread owns its connection, makes the quick changes in order, and reports back.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::Duration;

use anyhow::{Context, Result};
use crossbeam_channel::{Receiver, RecvTimeoutError, Sender};

use super::chrome::Notice;
use crate::lookalike::Aligner;
use crate::panics::guarded;
use crate::progress::{Progress, counted};
use crate::project::{Project, Reopened};
use crate::tasks::message;
use crate::tasks::snapshot::Snapshot;

/// How soon a change by a job or by another process shows.
const WATCH_EVERY: Duration = Duration::from_millis(500);

/// Returns what to tell the user, if anything.
type Change = Box<dyn FnOnce(&mut Project) -> Result<Option<String>> + Send>;

enum Work {
    /// It waits its turn for as long as the file cannot be written.
    Change(Change),
    /// It needs only the open connection, which outlives the file.
    Read(Box<dyn FnOnce(&Project) + Send>),
    SetAuthor(String),
    LookForChanges,
}

enum Update {
    Changed(Arc<Snapshot>),
    Notice(Notice),
}

pub struct Store {
    pub path: PathBuf,
    pub snapshot: Arc<Snapshot>,
    /// Goes up with each change to the project, for keys of things derived from it.
    pub revision: u64,
    pub aligner: Arc<Aligner>,
    changes: Option<Sender<Work>>,
    updates: Receiver<Update>,
    thread: Option<JoinHandle<()>>,
}

/// What the project at a path is called, safe to show.
pub fn project_name(path: &Path) -> String {
    crate::name::inert(&path.file_stem().unwrap_or_default().to_string_lossy()).into_owned()
}

impl Store {
    /// Reads the file, so it is called from a job.
    pub fn open(path: &Path, ctx: egui::Context) -> Result<Self> {
        let project = Project::open(path)?;
        let path = project.path().to_owned();
        let revision = project.revision()?;
        let snapshot = Snapshot::of(&project, None)?;
        let (changes, to_make) = crossbeam_channel::unbounded();
        let (to_show, updates) = crossbeam_channel::unbounded();
        let keeper = Keeper {
            project,
            revision,
            snapshot: snapshot.clone(),
            waiting: VecDeque::new(),
            last_fault: None,
            to_show,
            ctx,
        };
        Ok(Self {
            path,
            aligner: Arc::new(Aligner::new(snapshot.fonts.likeness().clone())),
            snapshot,
            revision: 0,
            changes: Some(changes),
            updates,
            thread: Some(std::thread::spawn(move || keeper.serve(&to_make))),
        })
    }

    /// What the user calls the project, safe to show.
    pub fn title(&self) -> String {
        match self.snapshot.settings.title.as_str() {
            "" => project_name(&self.path),
            title => title.to_owned(),
        }
    }

    pub fn set_author(&self, author: &str) {
        self.send(Work::SetAuthor(author.to_owned()));
    }

    pub fn change(&self, change: impl FnOnce(&mut Project) -> Result<()> + Send + 'static) {
        self.change_and_tell(|project| change(project).map(|()| None));
    }

    pub fn change_and_tell(
        &self,
        change: impl FnOnce(&mut Project) -> Result<Option<String>> + Send + 'static,
    ) {
        self.send(Work::Change(Box::new(change)));
    }

    pub fn read_in_turn(&self, read: impl FnOnce(&Project) + Send + 'static) {
        self.send(Work::Read(Box::new(read)));
    }

    /// Work for another thread, with a connection of its own.
    pub fn reader<T, F>(&self, read: F) -> impl FnOnce(&Progress) -> Result<T> + Send + use<T, F>
    where
        F: FnOnce(&Project, &Progress) -> Result<T> + Send,
    {
        let path = self.path.clone();
        move |progress| read(&Project::open(&path)?, progress)
    }

    /// Looks for changes by others now.
    pub fn refresh(&self) {
        self.send(Work::LookForChanges);
    }

    fn send(&self, work: Work) {
        if let Some(changes) = &self.changes {
            // The thread lives as long as this sender does.
            let _ = changes.send(work);
        }
    }

    /// Takes in what has changed, and returns what there is to tell.
    pub fn update(&mut self) -> Vec<Notice> {
        let mut notices = Vec::new();
        for update in self.updates.try_iter() {
            match update {
                Update::Changed(snapshot) => {
                    if !Arc::ptr_eq(snapshot.fonts.likeness(), self.snapshot.fonts.likeness()) {
                        self.aligner = Arc::new(Aligner::new(snapshot.fonts.likeness().clone()));
                    }
                    self.snapshot = snapshot;
                    self.revision += 1;
                }
                Update::Notice(notice) => notices.push(notice),
            }
        }
        notices
    }
}

impl Drop for Store {
    /// Waits for the changes that are still queued, so that closing loses none.
    fn drop(&mut self) {
        self.changes = None;
        if let Some(thread) = self.thread.take() {
            let _ = thread.join();
        }
    }
}

/// The store's thread.
struct Keeper {
    project: Project,
    revision: i64,
    snapshot: Arc<Snapshot>,
    waiting: VecDeque<Change>,
    /// So that a file which stays unreadable is reported once.
    last_fault: Option<String>,
    to_show: Sender<Update>,
    ctx: egui::Context,
}

impl Keeper {
    fn serve(mut self, work: &Receiver<Work>) {
        loop {
            let first = work.recv_timeout(WATCH_EVERY);
            let is_closing = matches!(first, Err(RecvTimeoutError::Disconnected));
            for work in first.into_iter().chain(work.try_iter()) {
                match work {
                    Work::Change(change) => self.waiting.push_back(change),
                    Work::Read(read) => {
                        self.save_and_report();
                        read(&self.project);
                    }
                    Work::SetAuthor(author) => {
                        self.save_and_report();
                        self.project.set_author(&author);
                    }
                    Work::LookForChanges => {}
                }
            }
            self.save_and_report();
            if is_closing {
                return;
            }
        }
    }

    fn save_and_report(&mut self) {
        let fault = guarded(|| self.catch_up()).err();
        let fault_text = fault.as_ref().map(|fault| format!("{fault:#}"));
        if let Some(fault) = fault.filter(|_| fault_text != self.last_fault) {
            self.show(Update::Notice(Notice::problem(message(&fault))));
        }
        self.last_fault = fault_text;
    }

    fn catch_up(&mut self) -> Result<()> {
        let mut has_changed = !self.waiting.is_empty();
        if has_changed {
            // A sync client may have taken the file away, or be half way through writing it.
            let waits = "Your latest changes are not saved yet. They will be if the file comes back while this window is open";
            self.project.follow_file().context(waits)?;
        } else if self.project.path().exists() {
            self.project.follow_file()?;
        }
        while let Some(change) = self.waiting.pop_front() {
            match guarded(|| change(&mut self.project)) {
                Ok(None) => {}
                Ok(Some(text)) => self.show(Update::Notice(Notice::news(text))),
                Err(error) => self.show(Update::Notice(Notice::problem(message(&error)))),
            }
        }
        if let Some(reopened) = self.project.take_reopened() {
            self.show(Update::Notice(Notice::news(about(reopened))));
            has_changed = true;
        }
        let revision = self.project.revision()?;
        if has_changed || revision != self.revision {
            self.revision = revision;
            self.snapshot = Snapshot::of(&self.project, Some(&self.snapshot))?;
            self.show(Update::Changed(self.snapshot.clone()));
        }
        Ok(())
    }

    fn show(&self, update: Update) {
        // The window may have closed, which is fine.
        let _ = self.to_show.send(update);
        self.ctx.request_repaint();
    }
}

fn about(Reopened { restored }: Reopened) -> String {
    let mut text = "Another program changed the project's file, so it was opened again.".to_owned();
    if restored > 0 {
        let decisions = counted(restored, "decision");
        text += &format!(" It lacked {decisions} that you had made, and has them again.");
    }
    text
}
