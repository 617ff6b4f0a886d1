//! `lookup`.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::args::{self, Lists, between, source};
use super::output::{Output, update};
use super::terminal;
use crate::lookup::{Sources, WHO_SEES};
use crate::progress::Progress;
use crate::tasks::export::Owner;
use crate::tasks::lookups::{self, Gathered, MOST_NAMES};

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
    /// Ask this DNS resolver instead of the system's
    #[arg(long, value_name = "ADDRESS[:PORT]")]
    resolver: Option<String>,
    /// Ask this RDAP service, or those in this bootstrap file (*.json), instead of those in IANA's
    #[arg(long, value_name = "URL")]
    rdap: Option<String>,
    /// Ask no registry. Much quicker, but a name that is on hold then looks unregistered
    #[arg(long, conflicts_with = "rdap")]
    no_rdap: bool,
    /// A MaxMind-format file that gives an address's country or network owner. May be repeated
    #[arg(long, value_name = "FILE.mmdb")]
    geo: Vec<PathBuf>,
    #[command(flatten)]
    output: Output,
}

impl Lookup {
    pub fn run(self, progress: &Progress) -> Result<()> {
        ensure!(
            self.online || self.import.is_some(),
            "Lookups are off. Add --online to switch them on. {WHO_SEES}"
        );
        let mut gathered = self.gather(progress)?;
        let Some(path) = &self.project else {
            terminal::say(&gathered.summary());
            return self.output.write(&gathered.sheet(), Owner::default());
        };
        update(path, |project| {
            gathered.store(project)?;
            let changed = gathered.only_changed();
            let shown = if self.changed { &changed } else { &gathered };
            let mut printout = self.output.prepare(&shown.sheet(), Owner::of(project))?;
            printout.remarks.insert(0, gathered.summary());
            Ok(printout)
        })
    }

    fn gather(&self, progress: &Progress) -> Result<Gathered> {
        let sources = Sources {
            resolver: self.resolver.clone(),
            rdap: self.rdap.clone(),
            no_rdap: self.no_rdap,
            geo: self.geo.clone(),
        };
        // Opened first, so that a slip in its name costs no lookups.
        let project = if self.watched || self.variants.is_some() {
            args::project(self.project.as_deref())?
        } else {
            args::existing_project(self.project.as_deref())?
        };
        if let Some(file) = &self.import {
            return lookups::import(project.as_ref(), &source(file), progress);
        }
        let names = match (&self.file, &project, self.variants) {
            (Some(file), ..) => Lists::of(file, self.column.clone())
                .read(false, progress)?
                .into_distinct(),
            (None, Some(project), Some(top)) => {
                return lookups::discover(project, &project.brands()?, top, &sources, progress);
            }
            (None, Some(project), None) => lookups::watched(project)?,
            (None, None, _) => Vec::new(),
        };
        lookups::look_up(names, &sources, progress)
    }
}
