//! `names` and `compare`.

use std::path::PathBuf;

use anyhow::Result;

use super::args::{self, Compute, Lists};
use super::output::Output;
use super::vision::Weights;
use crate::progress::Progress;
use crate::project::{Project, Purpose};
use crate::tasks;
use crate::tasks::export::Owner;
use crate::tasks::training::Network;

/// Print the distinct names in lists
#[derive(clap::Args)]
#[command(after_help = "Example:\n  glyphwatch names export.csv --format list")]
pub struct Names {
    #[command(flatten)]
    lists: Lists,
    /// Also keep the lists in this project
    #[arg(long, value_name = "FILE")]
    project: Option<PathBuf>,
    #[command(flatten)]
    output: Output,
}

impl Names {
    pub fn run(self, progress: &Progress) -> Result<()> {
        let lists = self.lists.read(self.project.is_some(), progress)?;
        let names = lists.distinct();
        let keep = |project: &mut Project| lists.keep(project, Purpose::Kept).map(drop);
        self.output
            .write_and_store(&tasks::sheets::names(&names), self.project.as_deref(), keep)
    }
}

/// Score how alike pairs of names look, from 0 to 1
#[derive(clap::Args)]
#[command(after_help = "Example:\n  glyphwatch compare --pairs pairs.tsv --format csv")]
pub struct Compare {
    /// A table with the columns name_a (the real name) and name_b
    #[arg(long, value_name = "FILE")]
    pairs: PathBuf,
    #[command(flatten)]
    weights: Weights,
    #[command(flatten)]
    compute: Compute,
    #[command(flatten)]
    output: Output,
}

impl Compare {
    pub fn run(self, progress: &Progress) -> Result<()> {
        let models = self.weights.models(Network::Identifier, "")?;
        let source = args::source(&self.pairs);
        let compared =
            tasks::compare::compare(&source, &models, &self.compute.hardware()?, progress)?;
        self.output.write(&compared.sheet(), Owner::default())
    }
}
