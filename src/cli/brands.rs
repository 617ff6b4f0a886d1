//! `brands`.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use itertools::Itertools;

use super::args::Lists;
use super::output::{Output, Printout, update};
use super::terminal;
use crate::export::Sheet;
use crate::lookalike::Brand;
use crate::progress::{Progress, counted};
use crate::project::Project;
use crate::tasks::brands;
use crate::tasks::export::Owner;

/// List, add or remove a project's brands
#[derive(clap::Args)]
#[command(after_help = "Examples:
  glyphwatch brands --project acme.glyphwatch
  glyphwatch brands --project acme.glyphwatch add acmebank.com --alias 'Acme Pay'
  glyphwatch brands --project acme.glyphwatch remove --from wrong-list.txt")]
pub struct Brands {
    #[arg(long, value_name = "FILE", global = true)]
    project: Option<PathBuf>,
    #[command(subcommand)]
    change: Option<Change>,
    #[command(flatten)]
    output: Output,
}

#[derive(clap::Subcommand)]
enum Change {
    /// Add brands, and score what is stored against them. The project is created if need be
    Add {
        #[command(flatten)]
        named: Named,
        /// Another name that the brand is known by. May be repeated
        #[arg(long, value_name = "TEXT")]
        alias: Vec<String>,
        /// Add them even if they look like a feed
        #[arg(long)]
        force: bool,
    },
    /// Remove brands with their undecided findings
    Remove {
        #[command(flatten)]
        named: Named,
    },
}

#[derive(clap::Args)]
struct Named {
    #[arg(value_name = "DOMAIN", required_unless_present = "from")]
    domains: Vec<Brand>,
    /// A list of them
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// In a table with several columns of names, the one to read
    #[arg(long, requires = "from")]
    column: Option<String>,
}

impl Named {
    fn read(&self, progress: &Progress) -> Result<Vec<Brand>> {
        let mut all = self.domains.clone();
        if let Some(file) = &self.from {
            let (readings, listed) =
                brands::read(&Lists::of(file, self.column.clone()).inputs(), progress)?;
            terminal::report_skipped(&readings);
            all.extend(listed);
        }
        Ok(all)
    }
}

impl Brands {
    pub fn run(self, progress: &Progress) -> Result<()> {
        let Some(path) = &self.project else {
            super::wrong_usage("brands needs --project FILE");
        };
        match &self.change {
            None => self.list(path),
            Some(Change::Add {
                named,
                alias,
                force,
            }) => add(path, &named.read(progress)?, alias, *force),
            Some(Change::Remove { named }) => remove(path, named, progress),
        }
    }

    fn list(&self, path: &Path) -> Result<()> {
        let project = Project::open(path)?;
        let brands = project.brands()?;
        let sheet = Sheet::of_names(brands.len(), |row| &brands[row].domain)
            .column("aliases", |row| brands[row].keywords.join(" "))
            .column("sensitivity", |row| {
                brands[row].sensitivity.map(<&str>::from)
            });
        self.output.write(&sheet, Owner::of(&project))
    }
}

fn add(path: &Path, listed: &[Brand], aliases: &[String], force: bool) -> Result<()> {
    ensure!(
        aliases.is_empty() || listed.len() == 1,
        "An alias belongs to one brand. Add that by itself"
    );
    update(path, |project| {
        let added = brands::add(project, listed, force)?;
        let mut printout = Printout::default();
        printout
            .remarks
            .push(format!("Added {}.", counted(added, "brand")));
        if !aliases.is_empty() {
            brands::add_aliases(project, &listed[0].domain, aliases)?;
        }
        Ok(printout)
    })
}

fn remove(path: &Path, named: &Named, progress: &Progress) -> Result<()> {
    let mut project = Project::open(path)?;
    // A list may well have other names too, but one that was typed is meant.
    for typed in &named.domains {
        brands::find(&project, &typed.domain)?;
    }
    let domains = named
        .read(progress)?
        .into_iter()
        .map(|brand| brand.domain)
        .collect_vec();
    let removed = project.remove_brands(&domains)?;
    terminal::say(&format!("Removed {}.", counted(removed, "brand")));
    Ok(())
}
