//! `backup`.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use crate::project::Project;

/// Copy a project safely, even while it is open or being written
#[derive(clap::Args)]
#[command(after_help = "Example:
  glyphwatch backup --project acme.glyphwatch --out backups/acme.glyphwatch")]
pub struct Backup {
    #[arg(long, value_name = "FILE")]
    project: PathBuf,
    /// The copy. It may replace an earlier backup of this project, and no other project
    #[arg(long = "out", value_name = "FILE")]
    copy: PathBuf,
}

impl Backup {
    pub fn run(self) -> Result<()> {
        ensure!(
            self.copy != *"-",
            "A project is not text. Give --out the name of a file"
        );
        Project::open(&self.project)?.back_up(&self.copy)
    }
}
