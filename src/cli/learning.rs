//! `learning`.

use std::path::PathBuf;

use anyhow::Result;

use super::terminal;
use crate::progress::counted;
use crate::project::{Filter, Project};

/// Say whether a project's decisions adjust its scores, or switch that on or off
#[derive(clap::Args)]
#[command(after_help = "Examples:
  glyphwatch learning --project acme.glyphwatch off
  glyphwatch findings --project acme.glyphwatch --hidden-by-learning")]
pub struct Learning {
    #[arg(long, value_name = "FILE")]
    project: PathBuf,
    switch: Option<Switch>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Switch {
    On,
    Off,
}

impl Learning {
    pub fn run(self) -> Result<()> {
        let mut project = Project::open(&self.project)?;
        if let Some(switch) = self.switch {
            project.set_learning(switch == Switch::On)?;
        }
        if project.settings()?.ignores_decisions {
            terminal::say("Learning is off.");
            return Ok(());
        }
        let hidden = project.count_names(&Filter::hidden_by_learning())?;
        terminal::say(&format!(
            "Learning is on, and hides {}.",
            counted(hidden, "name")
        ));
        Ok(())
    }
}
