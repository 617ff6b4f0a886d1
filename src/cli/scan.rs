//! `scan` and `findings`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use itertools::Itertools;

use super::args::{self, Brands, Lists, Output};
use super::terminal::report_skipped;
use crate::lookalike::Sensitivity;
use crate::progress::Progress;
use crate::project::{Project, Status};
use crate::tasks::check::Check;
use crate::tasks::rules::Own;
use crate::tasks::sheets;
use crate::tasks::snapshot::Snapshot;

/// Find the names in feeds that imitate your brands
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  glyphwatch scan --brands brands.txt feed.txt\n  glyphwatch scan --project acme.glyphwatch feed.txt --format csv"
)]
pub struct Scan {
    #[command(flatten)]
    brands: Brands,
    #[command(flatten)]
    feeds: Lists,
    /// How faint a resemblance to report [default: the project's, or balanced]
    #[arg(long, value_enum)]
    sensitivity: Option<Sensitivity>,
    /// Check this project's brands too, and store the result in it. It is created if need be
    #[arg(long, value_name = "FILE")]
    project: Option<PathBuf>,
    /// Print only what the project had not seen
    #[arg(long, requires = "project")]
    new: bool,
    #[command(flatten)]
    output: Output,
}

impl Scan {
    pub fn run(self, progress: &Progress) -> Result<()> {
        let project = args::existing_project(self.project.as_deref())?;
        let brands = self.brands.read(project.as_ref(), progress)?;
        let fonts = args::fonts(project.as_ref())?;
        let mut check = if self.project.is_some() {
            Check::to_store(brands, &fonts)?
        } else {
            Check::new(brands, &fonts, self.sensitivity.unwrap_or_default())
        };
        check.feeds(&self.feeds.inputs(), progress)?;
        let Some(path) = &self.project else {
            report_skipped(check.checked.iter().map(|list| &list.reading));
            return self
                .output
                .write(&sheets::findings(&check.ranked(), check.brands()));
        };
        let mut project = project.map_or_else(|| Project::open_or_create(path), Ok)?;
        let run = check.store(&mut project, progress)?;
        report_skipped(check.checked.iter().map(|list| &list.reading));
        let snapshot = Snapshot::of(&project, None)?;
        let cases = check
            .among(&snapshot, self.sensitivity)
            .filter(|case| !self.new || Some(case.stored.first_run) == run)
            .collect_vec();
        let written = self.output.write_sparing(
            &sheets::decided_findings(&cases, check.brands()),
            &Own::in_project(&project, &snapshot)?,
        );
        written.context(
            "The check is stored, so `findings` lists what it found, but it could not be printed",
        )
    }
}

/// Print a project's findings
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  glyphwatch findings --project acme.glyphwatch --format csv --out findings.csv"
)]
pub struct Findings {
    #[arg(long, value_name = "FILE")]
    project: PathBuf,
    /// Only these statuses, separated by commas
    #[arg(long, value_enum, value_delimiter = ',')]
    status: Vec<Status>,
    /// How faint a resemblance to include [default: the project's]
    #[arg(long, value_enum)]
    sensitivity: Option<Sensitivity>,
    #[command(flatten)]
    output: Output,
}

impl Findings {
    pub fn run(mut self) -> Result<()> {
        let project = Project::open(&self.project)?;
        let snapshot = Snapshot::of(&project, None)?;
        let cases = snapshot
            .visible(self.sensitivity)
            .filter(|case| self.status.is_empty() || self.status.contains(&case.status))
            .collect_vec();
        // Naming the statuses is choosing what to block.
        self.output.unconfirmed |= !self.status.is_empty();
        let sheet = sheets::cases(&cases, &snapshot.brands);
        let sheet = if self.status.is_empty() {
            sheet
        } else {
            sheet.cleared_where(|_| false)
        };
        self.output
            .write_sparing(&sheet, &Own::in_project(&project, &snapshot)?)
    }
}
