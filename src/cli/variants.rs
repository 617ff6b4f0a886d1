//! `variants`.

use std::path::PathBuf;

use anyhow::Result;
use itertools::Itertools;

use super::args::{self, Output};
use crate::export::Format;
use crate::lookalike::variant::{MAX_VARIANTS, Technique};
use crate::progress::Progress;
use crate::project::Project;
use crate::tasks::sheets;
use crate::tasks::snapshot::Snapshot;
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
    #[arg(long, value_enum, hide_possible_values = true)]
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
        let project = self.project.as_deref().map(Project::open).transpose()?;
        let snapshot = project
            .as_ref()
            .map(|project| Snapshot::of(project, None))
            .transpose()?;
        let fonts = snapshot
            .as_ref()
            .map_or_else(crate::glyph::Fonts::bundled, |snapshot| {
                snapshot.fonts.clone()
            });
        let stored_words = snapshot
            .as_ref()
            .map_or("", |snapshot| &snapshot.settings.lure_words);
        let generator = Generator::new(
            fonts.clone(),
            variants::parse_lure_words(&format!("{},{stored_words}", self.words))?,
        );
        let filter = Filter {
            technique: self.technique,
            shortlist: self.shortlist,
            ..Filter::default()
        };
        if self.output.format() == Format::List && filter == Filter::default() {
            return self
                .output
                .write(&sheets::names(&generator.names(&brands, self.limit)));
        }
        progress.begin("Making variants", (brands.len() * self.limit) as u64);
        let describe = |brand| {
            generator.describe(
                brand,
                self.limit,
                &filter,
                project.as_ref().zip(snapshot.as_ref()),
                progress,
            )
        };
        let described: Vec<_> = brands.iter().map(describe).flatten_ok().try_collect()?;
        self.output.write_for_brands(
            &variants::sheet(&described.iter().collect_vec(), &fonts),
            self.project.as_deref(),
            &brands,
        )
    }
}
