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
use crate::tasks::export::Owner;
use crate::tasks::variants::parse_lure_words;
use crate::tasks::{aliases, brands};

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
        #[command(flatten)]
        words: Words,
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

/// They are added to any that the brand has.
#[derive(clap::Args, Default, PartialEq)]
struct Words {
    /// Another name that the brand is known by, in any script. May be repeated
    #[arg(long, value_name = "TEXT")]
    alias: Vec<String>,
    /// Watch the aliases, and not the domain's own label
    #[arg(long)]
    aliases_only: bool,
    /// Words that make a match more suspect, separated by commas
    #[arg(long, value_name = "WORDS")]
    raise: Vec<String>,
    /// Words that make it less so
    #[arg(long, value_name = "WORDS")]
    lower: Vec<String>,
    /// First forget the aliases and words that it has
    #[arg(long)]
    replace: bool,
}

impl Words {
    fn add_to(&self, brand: &mut Brand) -> Result<()> {
        if self.replace {
            *brand = Brand {
                sensitivity: brand.sensitivity,
                ..Brand::new(&brand.written, &brand.domain)
            };
        }
        for alias in &self.alias {
            aliases::gain(brand, &[aliases::parse_one(alias)?]);
        }
        ensure!(
            !self.aliases_only || !brand.aliases.is_empty(),
            "{} has no alias to watch. Give one with --alias",
            brand.domain
        );
        brand.is_known_by_aliases_alone |= self.aliases_only;
        for (words, typed) in [
            (&mut brand.raising_words, &self.raise),
            (&mut brand.lowering_words, &self.lower),
        ] {
            words.extend(parse_lure_words(&typed.join(","))?);
            *words = words.drain(..).unique().collect();
        }
        Ok(())
    }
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
                words,
                force,
            }) => add(path, &named.read(progress)?, words, *force),
            Some(Change::Remove { named }) => remove(path, named, progress),
        }
    }

    fn list(&self, path: &Path) -> Result<()> {
        let project = Project::open(path)?;
        let brands = project.brands()?;
        let sheet = Sheet::of_names(brands.len(), |row| &brands[row].domain)
            .column("aliases", |row| brands[row].aliases.join("; "))
            .column("sensitivity", |row| {
                brands[row].sensitivity.map(<&str>::from)
            })
            .column("raising_words", |row| brands[row].raising_words.join(" "))
            .column("lowering_words", |row| brands[row].lowering_words.join(" "));
        self.output.write(&sheet, Owner::of(&project))
    }
}

fn add(path: &Path, listed: &[Brand], words: &Words, force: bool) -> Result<()> {
    let has_words = *words != Words::default();
    ensure!(
        !has_words || listed.len() == 1,
        "Aliases and words belong to one brand. Add that by itself"
    );
    update(path, |project| {
        let added = brands::add(project, listed, force)?;
        let mut printout = Printout::default();
        printout
            .remarks
            .push(format!("Added {}.", counted(added, "brand")));
        if has_words {
            let mut brand = brands::find(project, &listed[0].domain)?;
            words.add_to(&mut brand)?;
            project.update_brand(&brand)?;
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
