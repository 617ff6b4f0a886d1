//! `lookup`.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::args::{Lists, Output, between, source};
use super::terminal;
use crate::lookup::{Sources, WHO_SEES};
use crate::progress::Progress;
use crate::project::Project;
use crate::tasks::lookups::{self, MOST_NAMES};
use crate::tasks::snapshot::Snapshot;

/// Find out whether names are registered, and by whom. Opens no connection without --online
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("names").required(true).args(["file", "watched", "variants", "import"]))]
#[command(after_help = format!("{WHO_SEES}\n\nExamples:\n  glyphwatch lookup names.txt --online --format csv\n  \
    glyphwatch lookup --project acme.glyphwatch --watched --changed --online\n  \
    glyphwatch lookup --project acme.glyphwatch --import dnstwist.json"))]
pub struct Lookup {
    /// A list of names
    #[arg(value_name = "FILE")]
    file: Option<PathBuf>,
    /// In a table with several columns of names, the one to read
    #[arg(long, requires = "file")]
    column: Option<String>,
    /// Recheck the project's watched names
    #[arg(long, requires = "project")]
    watched: bool,
    /// Look up this many top variants of each brand in the project, and make findings of the registered ones
    #[arg(long, value_name = "N", requires = "project", value_parser = between(1, MOST_NAMES))]
    variants: Option<usize>,
    /// Take the evidence from dnstwist's CSV or JSON or from a zone file, with no network
    #[arg(
        long,
        value_name = "FILE",
        requires = "project",
        conflicts_with = "online"
    )]
    import: Option<PathBuf>,
    /// Switch lookups on for this run
    #[arg(long)]
    online: bool,
    /// Keep the evidence here, and compare it with what is here
    #[arg(long, value_name = "FILE")]
    project: Option<PathBuf>,
    /// Print only the names whose evidence has changed
    #[arg(long, requires = "project")]
    changed: bool,
    #[command(flatten)]
    sources: Sources,
    #[command(flatten)]
    output: Output,
}

impl Lookup {
    pub fn run(self, progress: &Progress) -> Result<()> {
        ensure!(
            self.online || self.import.is_some(),
            "Lookups are off. Add --online to switch them on. {WHO_SEES}"
        );
        let names = self
            .file
            .as_deref()
            .map(|file| Lists::of(file, self.column.clone()).read(None, progress))
            .transpose()?;
        let open = if names.is_some() || self.import.is_some() {
            Project::open_or_create
        } else {
            Project::open
        };
        let mut project = self.project.as_deref().map(open).transpose()?;
        let mut gathered = match (project.as_mut(), &self.import, self.variants) {
            (Some(project), Some(file), _) => lookups::import(project, &source(file), progress)?,
            (Some(project), _, Some(top)) => {
                lookups::discover(project, &project.brands()?, top, &self.sources, progress)?
            }
            (Some(project), ..) if self.watched => lookups::look_up(
                lookups::watched(&Snapshot::of(project, None)?),
                &self.sources,
                Some(project),
                progress,
            )?,
            (project, ..) => {
                lookups::look_up(names.unwrap_or_default(), &self.sources, project, progress)?
            }
        };
        terminal::say(&gathered.summary());
        gathered
            .seen
            .retain(|(_, seen)| !self.changed || seen.change.is_some());
        self.output
            .write_for(&gathered.sheet(), self.project.as_deref())
    }
}
