//! What long work and whoever watches it share: how far it is, and whether to go on.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

#[derive(Debug, thiserror::Error)]
#[error("Cancelled")]
pub struct Cancelled;

#[derive(Default)]
pub struct Progress {
    cancelled: AtomicBool,
    paused: AtomicBool,
    done: AtomicU64,
    stage: Mutex<Stage>,
}

#[derive(Default)]
struct Stage {
    title: String,
    total: u64,
    started: Option<Instant>,
}

pub struct Status {
    pub title: String,
    /// Unknown for a stream.
    pub fraction: Option<f32>,
    pub time_left: Option<Duration>,
}

/// The data behind these locks stays whole even if a holder panics.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Progress {
    /// Starts a stage of `total` units, or of unknown length if that is 0.
    pub fn begin(&self, title: impl Into<String>, total: u64) {
        *lock(&self.stage) = Stage {
            title: title.into(),
            total,
            started: Some(Instant::now()),
        };
        self.done.store(0, Relaxed);
    }

    pub fn retitle(&self, title: impl Into<String>) {
        lock(&self.stage).title = title.into();
    }

    /// Counts finished units, waits while paused, and fails once cancelled.
    pub fn advance(&self, units: u64) -> Result<(), Cancelled> {
        const NAP: Duration = Duration::from_millis(30);
        self.done.fetch_add(units, Relaxed);
        while self.is_paused() && !self.is_cancelled() {
            std::thread::sleep(NAP);
            let mut stage = lock(&self.stage);
            stage.started = stage
                .started
                .map(|started| (started + NAP).min(Instant::now()));
        }
        if self.is_cancelled() {
            Err(Cancelled)
        } else {
            Ok(())
        }
    }

    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Relaxed)
    }

    pub fn set_paused(&self, paused: bool) {
        self.paused.store(paused, Relaxed);
    }

    pub fn is_paused(&self) -> bool {
        self.paused.load(Relaxed)
    }

    pub fn status(&self) -> Status {
        let stage = lock(&self.stage);
        let fraction = (stage.total > 0)
            .then(|| (self.done.load(Relaxed) as f32 / stage.total as f32).min(1.0));
        let elapsed = stage
            .started
            .map(|started| started.elapsed())
            .filter(|elapsed| elapsed.as_millis() > 500);
        let time_left = fraction
            .filter(|&done| done > 1e-5)
            .zip(elapsed)
            .map(|(done, elapsed)| elapsed.mul_f32((1.0 - done) / done));
        Status {
            title: stage.title.clone(),
            fraction,
            time_left,
        }
    }
}

/// Holds only the newest value, so that a slow reader never slows the writer.
pub struct Latest<T>(Mutex<Option<std::sync::Arc<T>>>);

impl<T> Default for Latest<T> {
    fn default() -> Self {
        Self(Mutex::new(None))
    }
}

impl<T> Latest<T> {
    pub fn put(&self, value: T) {
        *lock(&self.0) = Some(value.into());
    }

    pub fn take(&self) -> Option<std::sync::Arc<T>> {
        lock(&self.0).take()
    }

    pub fn get(&self) -> Option<std::sync::Arc<T>> {
        lock(&self.0).clone()
    }
}

/// `40 s`, `12 min`, `3 h`, `6 days`.
pub fn roughly(duration: Duration) -> String {
    match duration.as_secs() {
        seconds @ ..100 => format!("{} s", seconds.max(1)),
        seconds @ ..6000 => format!("{} min", (seconds + 30) / 60),
        seconds @ ..172_800 => format!("{} h", (seconds + 1800) / 3600),
        seconds => format!("{} days", (seconds + 43_200) / 86_400),
    }
}

/// `1,234,567`.
pub fn grouped(count: impl TryInto<u64>) -> String {
    indicatif::HumanCount(count.try_into().unwrap_or(0)).to_string()
}

/// `1 name`, `1,200 names`.
pub fn counted(count: impl TryInto<u64>, noun: &str) -> String {
    match (
        count.try_into().unwrap_or(0),
        noun.strip_suffix('y')
            .filter(|stem| !stem.ends_with(['a', 'e', 'o'])),
    ) {
        (1, _) => format!("1 {noun}"),
        (count, Some(stem)) => format!("{} {stem}ies", grouped(count)),
        (count, None) => format!("{} {noun}s", grouped(count)),
    }
}

/// With more decimals the smaller it is.
pub fn percent(share: f32) -> String {
    format!(
        "{:.*}%",
        usize::from(share < 0.1) + usize::from(share < 0.01),
        100.0 * share
    )
}
