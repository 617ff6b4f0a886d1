//! A log that a user can send with a fault. It holds what ran, how long it took, and what went wrong.

use std::io::Write;

use anyhow::{Context, Result};
use tracing::Level;
use tracing_appender::rolling::{RollingFileAppender, Rotation};
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use super::home::Home;

const DAYS_KEPT: usize = 7;

/// A log that cannot be written is no reason to stop, so this never fails.
pub fn start(home: &Home) {
    if std::fs::create_dir_all(home.logs()).is_err() {
        return;
    }
    let files = RollingFileAppender::builder()
        .rotation(Rotation::DAILY)
        .filename_suffix("log")
        .max_log_files(DAYS_KEPT)
        .build(home.logs());
    let Ok(files) = files else { return };
    let targets = Targets::new()
        .with_target(env!("CARGO_CRATE_NAME"), Level::INFO)
        .with_default(Level::ERROR);
    let layer = tracing_subscriber::fmt::layer()
        .with_writer(files)
        .with_ansi(false)
        .log_internal_errors(false);
    if tracing_subscriber::registry()
        .with(layer)
        .with(targets)
        .try_init()
        .is_ok()
    {
        tracing::info!(
            version = env!("CARGO_PKG_VERSION"),
            system = std::env::consts::OS,
            processor = std::env::consts::ARCH,
            process = std::process::id(),
            "started"
        );
    }
}

/// All that is kept, the oldest first.
pub fn write(home: &Home, out: &mut dyn Write) -> Result<()> {
    let folder = home.logs();
    let cannot = || format!("Cannot read the log in {}", folder.display());
    let mut files = Vec::new();
    for entry in folder.read_dir().with_context(cannot)? {
        files.push(entry.with_context(cannot)?.path());
    }
    files.sort();
    for file in files {
        out.write_all(&std::fs::read(file).with_context(cannot)?)?;
    }
    Ok(())
}
