//! `campaigns`.

use std::path::PathBuf;

use anyhow::Result;

use super::choice::one_of;
use super::output::Output;
use super::terminal;
use crate::name::Name;
use crate::progress::counted;
use crate::project::{Filter, Project, Status};
use crate::tasks::campaigns;
use crate::tasks::export::Owner;

/// List the names that belong together, or decide on them together
#[derive(clap::Args)]
#[command(after_help = "Examples:
  glyphwatch campaigns --project acme.glyphwatch
  glyphwatch campaigns --project acme.glyphwatch mark '####acmebank.com' --status confirmed --newcomers")]
pub struct Campaigns {
    #[arg(long, value_name = "FILE")]
    project: PathBuf,
    #[command(subcommand)]
    change: Option<Change>,
    #[command(flatten)]
    output: Output,
}

#[derive(clap::Subcommand)]
enum Change {
    /// Decide a campaign's undecided names that are in view
    Mark {
        campaign: String,
        #[arg(long, value_parser = one_of::<Status>())]
        status: Status,
        /// Decide those that join it later in the same way. Without it, they wait for a decision
        #[arg(long)]
        newcomers: bool,
    },
    /// Give a campaign a name of your own
    Rename { campaign: String, title: String },
    /// Make one campaign of these findings, and of all in their campaigns
    Merge {
        #[arg(required = true, value_name = "NAME")]
        names: Vec<Name>,
        #[arg(long)]
        title: String,
    },
    /// Take these findings out of their campaigns
    Split {
        #[arg(required = true, value_name = "NAME")]
        names: Vec<Name>,
        /// Make them a campaign of their own. Without it, each stands alone
        #[arg(long)]
        title: Option<String>,
    },
}

impl Campaigns {
    pub fn run(self) -> Result<()> {
        let mut project = Project::open(&self.project)?;
        if let Some(change) = self.change {
            return project.write(|project| change.make(project));
        }
        let listed = campaigns::in_view(&project, Filter::default())?;
        self.output
            .write(&campaigns::sheet(&listed), Owner::default())
    }
}

impl Change {
    fn make(self, project: &mut Project) -> Result<()> {
        match self {
            Self::Mark {
                campaign,
                status,
                newcomers,
            } => {
                let campaign = campaigns::titled(project, &campaign)?;
                let decided = campaigns::decide(project, campaign, status)?;
                let for_newcomers = Some(status).filter(|_| newcomers && status != Status::New);
                project.set_newcomer_status(campaign, for_newcomers)?;
                terminal::say(&format!("It had {}.", counted(decided, "undecided name")));
                Ok(())
            }
            Self::Rename { campaign, title } => {
                project.rename_campaign(campaigns::titled(project, &campaign)?, &title)
            }
            Self::Merge { names, title } => project.merge_campaigns(&names, &title),
            Self::Split { names, title } => project.split_campaign(&names, title.as_deref()),
        }
    }
}
