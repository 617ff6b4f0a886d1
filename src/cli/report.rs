//! `report`.

use std::path::PathBuf;

use anyhow::Result;
use itertools::Itertools;
use jiff::civil::Date;

use super::terminal;
use crate::calendar::{Period, parse_day};
use crate::name::Name;
use crate::project::Project;
use crate::tasks::fonts::save_pdf;
use crate::tasks::report::report;
use crate::tasks::takedown::{self, Target};

/// Write a PDF report for managers, or a takedown pack
#[derive(clap::Args)]
#[command(after_help = "Examples:
  glyphwatch report --project acme.glyphwatch --from 2027-01-01 --out january.pdf
  glyphwatch report --project acme.glyphwatch --takedown acmebank-login.top --out request.pdf")]
pub struct Report {
    #[arg(long, value_name = "FILE")]
    project: PathBuf,
    #[arg(long, value_name = "FILE.pdf")]
    out: PathBuf,
    /// The first day, as 2027-01-31
    #[arg(long, value_name = "DATE", value_parser = parse_day)]
    from: Option<Date>,
    /// The last day
    #[arg(long, value_name = "DATE", value_parser = parse_day)]
    to: Option<Date>,
    /// Write a takedown request for each of these findings
    #[arg(long, value_name = "NAME", num_args = 1.., conflicts_with_all = ["from", "to"])]
    takedown: Vec<Name>,
}

impl Report {
    pub fn run(self) -> Result<()> {
        let project = Project::open(&self.project)?;
        if self.takedown.is_empty() {
            let period = Period {
                from: self.from,
                to: self.to,
            };
            return save_pdf(&project, report(&project, period)?, &self.out);
        }
        let targets = self
            .takedown
            .into_iter()
            .unique()
            .map(Target::from)
            .collect_vec();
        let pack = takedown::pack(&project, &targets)?;
        save_pdf(&project, pack.blocks, &self.out)?;
        terminal::say_all(&pack.remarks);
        Ok(())
    }
}
