//! The open project. One thread owns its connection, makes the quick changes in order, and sends snapshots back.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::Duration;

use anyhow::Result;
use crossbeam_channel::{Receiver, RecvTimeoutError, Sender};

use crate::lookalike::Aligner;
use crate::project::Project;
use crate::tasks::guarded;
use crate::tasks::snapshot::Snapshot;

/// How soon a change by a job or by another process shows.
const WATCH_EVERY: Duration = Duration::from_millis(500);

type Change = Box<dyn FnOnce(&mut Project) -> Result<()> + Send>;

pub struct Store {
    pub path: PathBuf,
    pub snapshot: Arc<Snapshot>,
    /// Goes up with each snapshot, for keys of things derived from it.
    pub revision: u64,
    pub aligner: Arc<Aligner>,
    changes: Option<Sender<Option<Change>>>,
    updates: Receiver<Result<Arc<Snapshot>>>,
    thread: Option<JoinHandle<()>>,
}

impl Store {
    /// Reads the file, so it is called from a job.
    pub fn open(path: &Path, ctx: egui::Context) -> Result<Self> {
        let project = Project::open(path)?;
        let seen = project.revision()?;
        let snapshot = Arc::new(Snapshot::of(&project, None)?);
        let ((changes, to_make), (to_show, updates)) = (
            crossbeam_channel::unbounded(),
            crossbeam_channel::unbounded(),
        );
        let (path, latest) = (project.path().to_owned(), snapshot.clone());
        let thread = std::thread::spawn(move || {
            serve(project, seen, latest, &to_make, |update| {
                let _ = to_show.send(update);
                ctx.request_repaint();
            })
        });
        let aligner = Arc::new(Aligner::new(snapshot.fonts.likeness().clone()));
        Ok(Self {
            path,
            snapshot,
            revision: 0,
            aligner,
            changes: Some(changes),
            updates,
            thread: Some(thread),
        })
    }

    pub fn name(&self) -> String {
        crate::name::inert(&self.path.file_stem().unwrap_or_default().to_string_lossy())
            .into_owned()
    }

    pub fn change(&self, change: impl FnOnce(&mut Project) -> Result<()> + Send + 'static) {
        self.send(Some(Box::new(change)));
    }

    /// Looks for changes by others now.
    pub fn refresh(&self) {
        self.send(None);
    }

    fn send(&self, change: Option<Change>) {
        // The thread lives as long as this sender does.
        let _ = self.changes.as_ref().map(|changes| changes.send(change));
    }

    /// Takes in new snapshots, and returns what went wrong.
    pub fn update(&mut self) -> Vec<anyhow::Error> {
        let mut errors = Vec::new();
        for update in self.updates.try_iter() {
            match update {
                Ok(snapshot) => {
                    if snapshot.stored_fonts != self.snapshot.stored_fonts {
                        self.aligner = Arc::new(Aligner::new(snapshot.fonts.likeness().clone()));
                    }
                    // Freeing a million findings would drop a frame.
                    let old = std::mem::replace(&mut self.snapshot, snapshot);
                    rayon::spawn(move || drop(old));
                    self.revision += 1;
                }
                Err(error) => errors.push(error),
            }
        }
        errors
    }
}

impl Drop for Store {
    /// Waits for the changes that are still queued, so that closing loses none.
    fn drop(&mut self) {
        self.changes = None;
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

fn serve(
    mut project: Project,
    mut seen: i64,
    mut latest: Arc<Snapshot>,
    changes: &Receiver<Option<Change>>,
    show: impl Fn(Result<Arc<Snapshot>>),
) {
    loop {
        let first = match changes.recv_timeout(WATCH_EVERY) {
            Err(RecvTimeoutError::Disconnected) => return,
            received => received.ok().flatten(),
        };
        let mut changed = false;
        for change in first.into_iter().chain(changes.try_iter().flatten()) {
            changed = true;
            if let Err(error) = guarded(|| change(&mut project)) {
                show(Err(error));
            }
        }
        let revision = project.revision().unwrap_or(seen);
        if changed || revision != seen {
            seen = revision;
            let snapshot = guarded(|| Snapshot::of(&project, Some(&latest))).map(Arc::new);
            latest = snapshot.as_ref().map_or(latest, Arc::clone);
            show(snapshot);
        }
    }
}
