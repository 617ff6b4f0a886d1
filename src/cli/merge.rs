//! `merge`.

use std::path::PathBuf;

use anyhow::Result;

use super::output::{Output, update};
use crate::project::Project;
use crate::tasks::export::Owner;
use crate::tasks::merge;

/// Take in the brands, feeds and decisions of a colleague's copy, and print the conflicts
#[derive(clap::Args)]
#[command(after_help = "Example:
  glyphwatch merge --project acme.glyphwatch 'acme copy.glyphwatch'")]
pub struct Merge {
    #[arg(long, value_name = "FILE")]
    project: PathBuf,
    /// It is left as it is
    #[arg(value_name = "COPY")]
    other: PathBuf,
    #[command(flatten)]
    output: Output,
}

impl Merge {
    pub fn run(self) -> Result<()> {
        // A mistyped name must not become a new project.
        Project::open(&self.project)?;
        update(&self.project, |project| {
            let merged = project.merge(&self.other)?;
            let mut printout = self
                .output
                .prepare(&merge::sheet(&merged.conflicts), Owner::default())?;
            printout.remarks.push(merge::summary(&merged));
            Ok(printout)
        })
    }
}
