//! `mark`.

use std::path::PathBuf;

use anyhow::Result;

use super::choice::one_of;
use super::terminal;
use crate::name::Name;
use crate::project::{Project, Status};
use crate::tasks::decide::TypedDecision;

/// Record a decision about names
#[derive(clap::Args)]
#[command(after_help = "Example:
  glyphwatch mark --project acme.glyphwatch acmebank-login.top --status confirmed --note 'Copies our sign-in page'")]
pub struct MarkNames {
    #[arg(long, value_name = "FILE")]
    project: PathBuf,
    /// Any name. The decision covers the hosts under it, now and later, unless one has its own
    #[arg(required = true, value_name = "NAME")]
    names: Vec<Name>,
    #[arg(long, value_parser = one_of::<Status>())]
    status: Status,
    /// Replaces the note. Without it, the note stays
    #[arg(long, allow_hyphen_values = true)]
    note: Option<String>,
    /// The brand that the names imitate, where their spelling does not show it
    #[arg(long, value_name = "DOMAIN")]
    brand: Option<Name>,
    /// Who decided [default: GLYPHWATCH_AUTHOR, or whoever is logged in]
    #[arg(long, value_name = "NAME")]
    author: Option<String>,
}

impl MarkNames {
    pub fn run(self) -> Result<()> {
        let mut project = Project::open(&self.project)?;
        if let Some(author) = &self.author {
            project.set_author(author);
        }
        let decision = TypedDecision {
            names: self.names,
            status: Some(self.status),
            note: self.note,
            brand: self.brand,
        };
        terminal::say_all(&decision.record(&mut project)?);
        Ok(())
    }
}
