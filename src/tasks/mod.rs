//! One function for each thing that a user can do. The window and the command line both call these.

pub mod check;
pub mod compare;
pub mod evidence;
pub mod example;
pub mod families;
pub mod fonts;
pub mod forecast;
pub mod home;
pub mod lists;
pub mod lookups;
pub mod presentation;
pub mod query;
pub mod report;
pub mod risk;
pub mod rules;
pub mod sheets;
pub mod snapshot;
pub mod summary;
pub mod training;
pub mod variants;
pub mod vision;

use anyhow::Result;

use crate::compute::{DeviceFailed, Hardware};

#[derive(Debug, thiserror::Error)]
#[error("The job stopped on an internal error: {0}")]
struct Panicked(String);

/// Runs a job, and turns a panic in it into an error so that the program and the project live on.
pub fn guarded<T>(job: impl FnOnce() -> Result<T>) -> Result<T> {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(job)).unwrap_or_else(|panic| {
        let text = panic
            .downcast_ref::<String>()
            .map(String::as_str)
            .or_else(|| panic.downcast_ref::<&str>().copied());
        Err(Panicked(text.unwrap_or("no detail").to_owned()).into())
    })
}

/// A lost card or exhausted memory comes out of wgpu as a panic or a failed read. Both become [`DeviceFailed`].
pub fn on_device<T: Send>(
    hardware: &Hardware,
    work: impl FnOnce() -> Result<T> + Send,
) -> Result<T> {
    let is_the_card = |error: &anyhow::Error| {
        hardware.is_gpu && (error.is::<Panicked>() || error.is::<crate::compute::ReadFailed>())
    };
    // Inside the pool, each of the many short parallel passes starts without waking a thread.
    rayon::scope(|_| guarded(work)).map_err(|error| {
        if is_the_card(&error) {
            error.context(DeviceFailed)
        } else {
            error
        }
    })
}

/// An error and its causes on one line, safe to show.
pub fn message(error: &anyhow::Error) -> String {
    crate::name::inert(&format!("{error:#}").replace('\n', " ")).into_owned()
}
