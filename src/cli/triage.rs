//! `mark` and `report`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use itertools::Itertools;

use crate::export::pdf;
use crate::name::Name;
use crate::project::{Mark, Project, Status};
use crate::tasks::report;
use crate::tasks::snapshot::Snapshot;
use crate::tasks::summary::Period;

/// Record a decision about findings
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  glyphwatch mark --project acme.glyphwatch acmebank-login.top --status confirmed --note 'Copies our sign-in page'"
)]
pub struct MarkNames {
    #[arg(long, value_name = "FILE")]
    project: PathBuf,
    /// A finding's name, or a domain to mark every finding under it
    #[arg(required = true, value_name = "NAME")]
    names: Vec<Name>,
    #[arg(long, value_enum)]
    status: Status,
    /// Replaces the note. Without it, the note stays
    #[arg(long, allow_hyphen_values = true)]
    note: Option<String>,
}

impl MarkNames {
    pub fn run(self) -> Result<()> {
        let mut project = Project::open(&self.project)?;
        let (findings, mut marks) = (project.findings()?, Vec::new());
        let under = findings
            .iter()
            .flat_map(|stored| {
                stored
                    .finding
                    .name
                    .up_to_domain()
                    .map(|parent| (parent, &stored.finding.name))
            })
            .into_group_map();
        for name in &self.names {
            let hosts = under.get(name.ascii()).map_or(&[][..], Vec::as_slice);
            ensure!(
                !hosts.is_empty(),
                "{name} is not among the project's findings, so nothing was marked"
            );
            marks.extend(hosts.iter().map(|&host| Mark {
                name: host.clone(),
                status: Some(self.status),
                note: self.note.clone(),
            }));
        }
        project.mark(&marks).map(drop)
    }
}

/// Write a PDF report for managers, or a takedown pack for one finding
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  glyphwatch report --project acme.glyphwatch --from 2027-01-01 --out january.pdf\n  \
    glyphwatch report --project acme.glyphwatch --takedown acmebank-login.top --out request.pdf"
)]
pub struct Report {
    #[arg(long, value_name = "FILE")]
    project: PathBuf,
    #[arg(long, value_name = "FILE.pdf")]
    out: PathBuf,
    #[command(flatten)]
    period: Period,
    /// Write the takedown pack for this finding
    #[arg(long, value_name = "NAME", conflicts_with_all = ["from", "to"])]
    takedown: Option<Name>,
}

impl Report {
    pub fn run(self) -> Result<()> {
        ensure!(
            self.period
                .from
                .zip(self.period.to)
                .is_none_or(|(from, to)| from <= to),
            "The period ends before it begins"
        );
        let project = Project::open(&self.project)?;
        let snapshot = Snapshot::of(&project, None)?;
        let blocks = match &self.takedown {
            Some(name) => report::takedown(&project, &snapshot, name, None)?,
            None => report::report(&project, &snapshot, self.period)?,
        };
        pdf::save(blocks, &self.out)
    }
}
