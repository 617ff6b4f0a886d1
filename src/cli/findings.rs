//! `findings`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use itertools::Itertools;
use jiff::civil::Date;

use super::args::source;
use super::choice::one_of;
use super::output::Output;
use super::terminal;
use crate::calendar::{Period, parse_day};
use crate::lookalike::Sensitivity;
use crate::project::{Filter, List, ListId, Project, Status};
use crate::tasks::export::{self, Owner};
use crate::tasks::{campaigns, sheets};

/// Print a project's findings
#[derive(clap::Args)]
#[command(after_help = "Examples:
  glyphwatch findings --project acme.glyphwatch --since 2027-01-01 --out findings.csv
  glyphwatch findings --project acme.glyphwatch --format rpz --out blocked.rpz")]
pub struct Findings {
    #[arg(long, value_name = "FILE")]
    project: PathBuf,
    /// Only these statuses, separated by commas
    #[arg(long, value_parser = one_of::<Status>(), value_delimiter = ',')]
    status: Vec<Status>,
    /// Only what was first seen on this day or later, by its feed's date
    #[arg(long, value_name = "DATE", value_parser = parse_day)]
    since: Option<Date>,
    /// Only what was seen in the lists of this name, or whose names have this in them. May be repeated
    #[arg(long, value_name = "NAME")]
    source: Vec<String>,
    /// Only the names in the campaign of this title
    #[arg(long, value_name = "TITLE")]
    campaign: Option<String>,
    /// How faint a resemblance to include [default: the project's]
    #[arg(long, value_parser = one_of::<Sensitivity>())]
    sensitivity: Option<Sensitivity>,
    /// What your decisions on other names have put out of view, in place of what shows
    #[arg(long)]
    hidden_by_learning: bool,
    #[command(flatten)]
    output: Output,
}

impl Findings {
    pub fn run(self) -> Result<()> {
        let project = Project::open(&self.project)?;
        let lists = project.lists()?;
        let mut sources = Vec::new();
        for name in &self.source {
            sources.extend(lists_named(&lists, name)?);
        }
        let campaign = self
            .campaign
            .as_ref()
            .map(|title| campaigns::titled(&project, title));
        let filter = Filter {
            campaign: campaign.transpose()?,
            sensitivity: self.sensitivity,
            statuses: self.status.clone(),
            first_seen: Period {
                from: self.since,
                to: None,
            },
            sources,
            is_hidden_by_learning: self.hidden_by_learning,
            ..Filter::default()
        };
        let (cases, remark) = export::findings(&project, &filter, self.output.export())?;
        let brands = project.brands()?;
        let campaigns = project.campaigns_of(&cases)?;
        let mut sheet = sheets::cases(&cases, &brands, &lists, &campaigns);
        // With --unconfirmed, a blocklist still holds dismissed names only if they are asked for.
        if self.status.contains(&Status::Dismissed) {
            sheet = sheet.cleared_where(|_| false);
        }
        self.output.write(&sheet, Owner::of(&project))?;
        terminal::say_all(remark.as_slice());
        Ok(())
    }
}

/// A project keeps a file's name without its folder, so the path that was scanned serves too.
fn lists_named(lists: &[List], typed: &str) -> Result<Vec<ListId>> {
    let name = source(typed.as_ref()).title();
    let checked = lists.iter().filter(|list| list.is_checked).collect_vec();
    let mut named = checked.clone();
    named.retain(|list| list.reading.title == name);
    if named.is_empty() {
        named = checked.clone();
        named.retain(|list| {
            list.reading
                .title
                .to_lowercase()
                .contains(&name.to_lowercase())
        });
    }
    let latest = checked
        .iter()
        .map(|list| &list.reading.title)
        .unique()
        .take(5)
        .join(", ");
    ensure!(
        !named.is_empty(),
        "The project has checked no list named “{name}”. The latest are: {latest}"
    );
    Ok(named.iter().map(|list| list.id).collect())
}
