//! Work off the interface thread.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use crossbeam_channel::{Receiver, TryRecvError};

use super::events::Event;
use super::store::Store;
use crate::panics::guarded;
use crate::progress::Progress;
use crate::project::{Edition, ListId, Project, Slot};
use crate::tasks::study::Study;

/// A result on its way from another thread.
pub struct Pending<T>(Receiver<Result<T>>);

impl<T: Send + 'static> Pending<T> {
    pub fn start(ctx: &egui::Context, work: impl FnOnce() -> Result<T> + Send + 'static) -> Self {
        let (sender, receiver) = crossbeam_channel::bounded(1);
        let ctx = ctx.clone();
        std::thread::spawn(move || {
            // Nobody may be waiting any more, which is fine.
            let _ = sender.send(guarded(work));
            ctx.request_repaint();
        });
        Self(receiver)
    }

    pub fn poll(&self) -> Option<Result<T>> {
        match self.0.try_recv() {
            Ok(result) => Some(result),
            Err(TryRecvError::Empty) => None,
            Err(TryRecvError::Disconnected) => {
                Some(Err(anyhow::anyhow!("The job ended without a result")))
            }
        }
    }
}

/// Work that the user asked for and can watch and cancel in the status bar.
pub struct Job {
    /// What it was called at the start.
    pub name: String,
    pub progress: Arc<Progress>,
    pub pausable: bool,
    /// The one that it was started in, which may no longer be the one on screen.
    pub project: Option<PathBuf>,
    pub outcome: Pending<Event>,
}

/// A value computed in the background from a key. The old value stays until the new one is ready.
pub struct Derived<K, V> {
    ready: Option<(K, Result<Arc<V>, String>)>,
    running: Option<(K, Arc<Progress>, Pending<V>)>,
}

impl<K, V> Default for Derived<K, V> {
    fn default() -> Self {
        Self {
            ready: None,
            running: None,
        }
    }
}

impl<K: PartialEq + Clone, V: Send + 'static> Derived<K, V> {
    /// `prepare` is called only when the key has changed, to gather what the work needs.
    pub fn get<W>(
        &mut self,
        ctx: &egui::Context,
        key: &K,
        prepare: impl FnOnce() -> W,
    ) -> Option<Arc<V>>
    where
        W: FnOnce(&Progress) -> Result<V> + Send + 'static,
    {
        if let Some((running, progress, pending)) = &self.running {
            if let Some(result) = pending.poll() {
                if result.is_ok() || !progress.is_cancelled() {
                    self.ready = Some((
                        running.clone(),
                        result
                            .map(Arc::new)
                            .map_err(|error| crate::tasks::message(&error)),
                    ));
                }
                self.running = None;
            } else if running != key {
                progress.cancel();
            }
        }
        if self.running.is_none() && self.ready.as_ref().is_none_or(|(ready, _)| ready != key) {
            let (work, progress) = (prepare(), Arc::new(Progress::default()));
            self.running = Some((
                key.clone(),
                progress.clone(),
                Pending::start(ctx, move || work(&progress)),
            ));
        }
        self.ready.as_ref()?.1.as_ref().ok().cloned()
    }

    pub fn is_working(&self) -> bool {
        self.running.is_some()
    }

    pub fn error(&self) -> Option<&str> {
        self.ready.as_ref()?.1.as_ref().err().map(String::as_str)
    }
}

impl<K, V> Drop for Derived<K, V> {
    fn drop(&mut self) {
        for (_, progress, _) in self.running.iter() {
            progress.cancel();
        }
    }
}

/// An analysis, read in the background whenever it changes.
struct Loaded<T>(Derived<Option<Edition>, Option<OfList<T>>>);

type OfList<T> = (Option<ListId>, Arc<T>);

impl<T> Default for Loaded<T> {
    fn default() -> Self {
        Self(Derived::default())
    }
}

impl<T: Send + Sync + 'static> Loaded<T> {
    /// Shows the error if it cannot be read. Another list's is never given in its place.
    fn get(
        &mut self,
        ui: &mut egui::Ui,
        store: &Store,
        slot: Slot,
        list: Option<ListId>,
        read: impl FnOnce(&Project) -> Result<Option<T>> + Send + 'static,
    ) -> Option<Arc<T>> {
        let loaded = self
            .0
            .get(ui.ctx(), &store.snapshot.edition_of(slot, list), || {
                store.reader(move |project, _| {
                    Ok(read(project)?.map(|value| (list, Arc::new(value))))
                })
            });
        if let Some(error) = self.0.error() {
            super::widgets::problem(ui, error);
        }
        let (own_list, value) = loaded.as_deref()?.as_ref()?;
        (*own_list == list).then(|| value.clone())
    }
}

/// A result that the project keeps as JSON.
pub struct Stored<T>(Loaded<T>);

impl<T> Default for Stored<T> {
    fn default() -> Self {
        Self(Loaded::default())
    }
}

impl<T: serde::de::DeserializeOwned + Send + Sync + 'static> Stored<T> {
    pub fn is_loading(&self) -> bool {
        self.0.0.is_working()
    }

    pub fn get(&mut self, ui: &mut egui::Ui, store: &Store, slot: Slot) -> Option<Arc<T>> {
        self.of_list(ui, store, slot, None)
    }

    pub fn of_list(
        &mut self,
        ui: &mut egui::Ui,
        store: &Store,
        slot: Slot,
        list: Option<ListId>,
    ) -> Option<Arc<T>> {
        self.0.get(ui, store, slot, list, move |project| {
            project.analysis(slot, list)
        })
    }
}

#[derive(Default)]
pub struct StoredStudy(Loaded<Study>);

impl StoredStudy {
    pub fn get(
        &mut self,
        ui: &mut egui::Ui,
        store: &Store,
        list: Option<ListId>,
    ) -> Option<Arc<Study>> {
        self.0.get(ui, store, Slot::Families, list, move |project| {
            Study::stored(project, list)
        })
    }
}
