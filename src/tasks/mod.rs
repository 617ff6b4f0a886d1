//! One function for each thing that a user can do. The window and the command line both call these.

pub mod aliases;
pub mod brands;
pub mod breakdown;
pub mod campaigns;
pub mod check;
pub mod compare;
pub mod decide;
pub mod devices;
pub mod evidence;
pub mod example;
pub mod export;
pub mod families;
pub mod fonts;
pub mod forecast;
pub mod home;
pub mod lists;
pub mod log;
pub mod lookups;
pub mod merge;
pub mod overview;
pub mod presentation;
pub mod query;
pub mod relatives;
pub mod report;
pub mod risk;
pub mod rules;
pub mod sheets;
pub mod snapshot;
pub mod study;
pub mod summary;
pub mod takedown;
pub mod training;
pub mod variants;
pub mod vision;
mod watched;

use anyhow::Result;

use crate::compute::{DeviceFailed, Hardware, ReadFailed};
use crate::panics::{Panicked, guarded};

/// A lost card or exhausted memory comes out of wgpu as a panic or a failed read. Both become a
/// [`DeviceFailed`], with what wgpu said as its cause.
pub fn on_device<T: Send>(
    hardware: &Hardware,
    work: impl FnOnce() -> Result<T> + Send,
) -> Result<T> {
    // Inside the pool, each of the many short parallel passes starts without waking a thread.
    match rayon::scope(|_| guarded(work)) {
        Err(error) if hardware.is_gpu && (error.is::<Panicked>() || error.is::<ReadFailed>()) => {
            Err(error.context(DeviceFailed))
        }
        outcome => outcome,
    }
}

fn on_one_line(text: &str) -> String {
    crate::name::inert(&text.replace('\n', " ")).into_owned()
}

/// Logs an error as it is, and returns it in [`plain_words`].
pub fn message(error: &anyhow::Error) -> String {
    tracing::warn!("{}", on_one_line(&format!("{error:#}")));
    plain_words(error)
}

/// An error and its causes on one line, safe to show, and with none of SQLite's codes.
pub fn plain_words(error: &anyhow::Error) -> String {
    let mut causes = Vec::new();
    for cause in error.chain() {
        if let Some(plain) = crate::project::plainly(cause) {
            causes.push(plain.to_owned());
            break;
        }
        causes.push(cause.to_string());
    }
    on_one_line(&causes.join(": "))
}
