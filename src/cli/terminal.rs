//! Standard error: progress, warnings and counts.

use std::io::{self, IsTerminal, Write};
use std::sync::LazyLock;
use std::time::Duration;

use anyhow::Result;
use crossbeam_channel::RecvTimeoutError;
use indicatif::{ProgressBar, ProgressStyle};

use crate::export::{Export, Format, Sheet};
use crate::import::Reading;
use crate::progress::{Progress, counted, roughly};

static BAR: LazyLock<ProgressBar> = LazyLock::new(|| ProgressBar::new(1000));

pub fn say(line: &str) {
    clear_progress();
    // There is nowhere left to report a failure to write to standard error.
    let _ = writeln!(io::stderr(), "{}", crate::name::inert(line));
}

pub fn say_all(lines: &[String]) {
    for line in lines {
        say(line);
    }
}

/// A small table, on standard output.
pub fn print(sheet: &Sheet) -> Result<()> {
    clear_progress();
    Export::from(Format::Table)
        .write(sheet, &Default::default(), &mut io::stdout().lock())
        .map(drop)
}

pub fn clear_progress() {
    BAR.finish_and_clear();
}

/// Runs the work, with a bar if a person is watching and it takes more than a moment.
pub fn with_progress(work: impl FnOnce(&Progress) -> Result<()>) -> Result<()> {
    let progress = &Progress::default();
    let (working, finished) = crossbeam_channel::bounded::<()>(0);
    std::thread::scope(|scope| {
        if io::stderr().is_terminal() {
            BAR.set_style(ProgressStyle::with_template("{bar:24} {wide_msg}")?);
            scope.spawn(move || {
                while finished.recv_timeout(Duration::from_millis(250))
                    == Err(RecvTimeoutError::Timeout)
                    && !BAR.is_finished()
                {
                    let status = progress.status();
                    let left = status
                        .time_left
                        .map(|left| format!(", {} left", roughly(left)))
                        .unwrap_or_default();
                    BAR.set_message(format!("{}{left}", status.title));
                    BAR.set_position((1000.0 * status.fraction.unwrap_or(0.0)) as u64);
                }
            });
        }
        let outcome = crate::panics::guarded(|| work(progress));
        drop(working);
        clear_progress();
        outcome
    })
}

pub fn report_skipped<'a>(readings: impl IntoIterator<Item = &'a Reading>) {
    const SHOWN: usize = 5;
    for Reading { title, tally, .. } in readings
        .into_iter()
        .filter(|reading| reading.tally.skipped > 0)
    {
        say(&format!(
            "{title}: read {}, skipped {}",
            counted(tally.names, "name"),
            counted(tally.skipped, "line")
        ));
        for skipped in tally.first_skipped.iter().take(SHOWN) {
            say(&format!(
                "  line {}, “{}”: {}",
                skipped.line, skipped.text, skipped.reason
            ));
        }
    }
}

/// As when the output goes to `head`.
pub fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error
        .chain()
        .filter_map(|cause| cause.downcast_ref::<io::Error>())
        .any(|error| error.kind() == io::ErrorKind::BrokenPipe)
}
