//! `variants`.

use std::path::PathBuf;

use anyhow::Result;
use itertools::Itertools;

use super::args::{self};
use super::choice::one_of;
use super::output::Output;
use crate::export::Format;
use crate::lookalike::variant::{MAX_VARIANTS, Technique};
use crate::progress::Progress;
use crate::tasks::export::Owner;
use crate::tasks::sheets;
use crate::tasks::variants::{self, Filter, Generator};

/// List the names that someone could register to pass as a domain, the most dangerous first
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  glyphwatch variants acmebank.com --limit 50\n  glyphwatch variants acmebank.com --shortlist --limit 20 --format csv"
)]
pub struct Variants {
    #[arg(required = true, value_name = "DOMAIN")]
    domains: Vec<String>,
    /// How many for each domain
    #[arg(long, default_value_t = 100, value_parser = args::between(1, MAX_VARIANTS))]
    limit: usize,
    /// Only this technique
    #[arg(long, value_parser = one_of::<Technique>(), hide_possible_values = true)]
    technique: Option<Technique>,
    /// Only names worth buying defensively: allowed by the registry, and not known to be taken
    #[arg(long)]
    shortlist: bool,
    /// Lure words of your own, separated by commas
    #[arg(long, default_value = "", hide_default_value = true)]
    words: String,
    /// Use this project's fonts and lure words, and say which variants it has met
    #[arg(long, value_name = "FILE")]
    project: Option<PathBuf>,
    #[command(flatten)]
    output: Output,
}

impl Variants {
    pub fn run(self, progress: &Progress) -> Result<()> {
        let brands: Vec<_> = self
            .domains
            .iter()
            .map(|domain| variants::parse_brand(domain))
            .try_collect()?;
        let project = args::project(self.project.as_deref())?;
        let generator = Generator::of(project.as_ref(), &brands, &self.words)?;
        let filter = Filter {
            technique: self.technique,
            shortlist: self.shortlist,
            ..Filter::default()
        };
        let owner = Owner {
            project: project.as_ref(),
            brands: &brands,
        };
        if self.output.export().format == Format::List && filter == Filter::default() {
            let names = generator.names(&brands, self.limit);
            return self.output.write(&sheets::names(&names), owner);
        }
        progress.begin("Making variants", (brands.len() * self.limit) as u64);
        let mut described = Vec::new();
        for brand in &brands {
            described.extend(generator.describe(
                brand,
                self.limit,
                &filter,
                project.as_ref(),
                progress,
            )?);
        }
        let rows = described.iter().collect_vec();
        self.output
            .write(&variants::sheet(&rows, &generator.fonts), owner)
    }
}
