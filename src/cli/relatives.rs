//! `relatives` and `follow`.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use rayon::slice::ParallelSliceMut;

use super::args::{self, Lists};
use super::output::{Output, Printout, update};
use super::terminal;
use crate::compute::Choice;
use crate::family::Recipe;
use crate::family::forecast::MAX_PREDICTED;
use crate::progress::{Latest, Progress};
use crate::project::{Project, Purpose};
use crate::tasks::export::Owner;
use crate::tasks::families::Families;
use crate::tasks::relatives::{self, DEFAULT_LIMIT, Ranking};

/// Rank the names in feeds by how likely they belong with a list of bad domains
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  glyphwatch relatives --known blocklist.txt today.txt --limit 100"
)]
pub struct Relatives {
    /// The list of domains known to be bad
    #[arg(long, value_name = "FILE")]
    known: PathBuf,
    /// As --column, for that list
    #[arg(long, value_name = "COLUMN")]
    known_column: Option<String>,
    #[command(flatten)]
    feeds: Lists,
    /// How many names to print
    #[arg(long, default_value_t = DEFAULT_LIMIT, value_parser = args::between(1, MAX_PREDICTED))]
    limit: usize,
    #[command(flatten)]
    output: Output,
}

impl Relatives {
    pub fn run(self, progress: &Progress) -> Result<()> {
        let known = Lists::of(&self.known, self.known_column.clone())
            .read_renaming("--known-column", progress)?;
        let mut known = known.into_distinct();
        relatives::refuse_too_few(known.len())?;
        known.par_sort_unstable();
        let (ranking, readings) = Ranking::of(&known, &self.feeds.inputs(), self.limit, progress)?;
        terminal::report_skipped(&readings);
        terminal::say_all(&Vec::from_iter(ranking.remark()));
        let families = Families::find(
            known,
            Recipe::default(),
            Choice::Cpu,
            &Latest::default(),
            progress,
        )?;
        self.output
            .write(&ranking.sheet(&families.grouping), Owner::default())
    }
}

/// Have every check of a project bring the relatives of known bad domains. It prints what is watched
#[derive(clap::Args)]
#[command(after_help = "Examples:
  glyphwatch follow --project acme.glyphwatch --known blocklist.txt
  glyphwatch follow --project acme.glyphwatch --confirmed
  glyphwatch follow --project acme.glyphwatch --stop blocklist.txt")]
pub struct Follow {
    /// With --known, it is created if need be
    #[arg(long, value_name = "FILE")]
    project: PathBuf,
    /// Keep this list in the project, and watch it
    #[arg(long, value_name = "FILE")]
    known: Option<PathBuf>,
    /// In a table with several columns of names, the one to read
    #[arg(long, requires = "known")]
    column: Option<String>,
    /// Watch the project's confirmed findings
    #[arg(long)]
    confirmed: bool,
    /// Stop watching the list of this title, or `confirmed`
    #[arg(long, value_name = "TITLE")]
    stop: Option<String>,
}

const CONFIRMED: &str = "confirmed";

impl Follow {
    pub fn run(self, progress: &Progress) -> Result<()> {
        let mut known = None;
        match &self.known {
            Some(file) => known = Some(Lists::of(file, self.column.clone()).read(true, progress)?),
            None => drop(Project::open(&self.project)?),
        }
        if let Some(known) = &known {
            relatives::refuse_too_few(known.distinct().len())?;
        }
        update(&self.project, |project| {
            if let Some(title) = &self.stop {
                stop(project, title)?;
            }
            if let Some(known) = &known {
                let list = known
                    .keep(project, Purpose::Kept)?
                    .list
                    .context("The list was not kept")?;
                project.set_watched(list, true)?;
            }
            if self.confirmed {
                project.set_watching_confirmed(true)?;
            }
            let watched = project.lists()?.into_iter().filter(|list| list.is_watched);
            let mut titles: Vec<_> = watched.map(|list| list.reading.title).collect();
            titles.extend(
                project
                    .settings()?
                    .watches_confirmed
                    .then(|| CONFIRMED.to_owned()),
            );
            Ok(Printout::of_lines(&titles))
        })
    }
}

fn stop(project: &mut Project, title: &str) -> Result<()> {
    let mut lists = project.lists()?;
    lists.retain(|list| list.is_watched && list.reading.title == title);
    if lists.is_empty() {
        ensure!(title == CONFIRMED, "No list called {title} is watched");
        project.set_watching_confirmed(false)?;
    }
    for list in lists {
        project.set_watched(list.id, false)?;
    }
    Ok(())
}
