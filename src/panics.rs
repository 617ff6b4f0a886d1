//! Turns a panic into an error, so that the program and the project live on.

use std::panic::{AssertUnwindSafe, catch_unwind};

use anyhow::Result;

#[derive(Debug, thiserror::Error)]
#[error("The job stopped on an internal error: {0}")]
pub struct Panicked(String);

pub fn guarded<T>(job: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(job)).unwrap_or_else(|panic| {
        let formatted = panic.downcast_ref::<String>().map(String::as_str);
        let text = formatted.or_else(|| panic.downcast_ref::<&str>().copied());
        Err(Panicked(text.unwrap_or("no detail").to_owned()).into())
    })
}
