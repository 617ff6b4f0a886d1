//! `scan`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use jiff::civil::Date;

use super::args::{self, Brands, Lists};
use super::choice::one_of;
use super::output::{Output, update};
use super::terminal::report_skipped;
use crate::calendar::parse_past_day;
use crate::lookalike::{Brand, Sensitivity};
use crate::progress::Progress;
use crate::tasks::check::{self, Sifter};
use crate::tasks::export::Owner;
use crate::tasks::{aliases, brands, sheets};

/// Find the names in feeds that imitate your brands
#[derive(clap::Args)]
#[command(after_help = "Examples:
  glyphwatch scan --brands brands.txt feed.txt
  glyphwatch scan --project acme.glyphwatch feed.txt --new --out new.csv")]
pub struct Scan {
    #[command(flatten)]
    brands: Brands,
    #[command(flatten)]
    feeds: Lists,
    /// How faint a resemblance to report [default: the project's, or balanced]
    #[arg(long, value_parser = one_of::<Sensitivity>())]
    sensitivity: Option<Sensitivity>,
    /// Check this project's brands too, and store the result in it. With --brands, it is created if need be
    #[arg(long, value_name = "FILE")]
    project: Option<PathBuf>,
    /// Print only what the project had not seen before these feeds, and is neither dismissed nor yours
    #[arg(long, requires = "project")]
    new: bool,
    /// The day that the feeds are from [default: by their date column or file name, or else today]
    #[arg(long, value_parser = parse_past_day, requires = "project")]
    date: Option<Date>,
    /// Store the brands even if they look like a feed
    #[arg(long, requires = "brands")]
    force: bool,
    #[command(flatten)]
    output: Output,
}

impl Scan {
    pub fn run(self, progress: &Progress) -> Result<()> {
        if let Some(path) = &self.project {
            return self.run_in(path, progress);
        }
        let brands = self.brands.read(progress)?;
        let sensitivity = self.sensitivity.unwrap_or_default();
        let (readings, findings) =
            check::scan(&brands, sensitivity, &self.feeds.inputs(), progress)?;
        report_skipped(&readings);
        self.output
            .write(&sheets::findings(&findings, &brands), Owner::default())
    }

    fn run_in(&self, path: &Path, progress: &Progress) -> Result<()> {
        let project = if self.brands.are_listed() {
            args::existing_project(Some(path))?
        } else {
            args::project(Some(path))?
        };
        let mut all_brands = match &project {
            Some(project) => project.brands()?,
            None => Vec::new(),
        };
        let listed = self.brands.read(progress)?;
        aliases::gain_from(&mut all_brands, &listed);
        let new_brands = brands::unknown(listed.clone(), &all_brands);
        self.refuse_a_feed(&new_brands, None)?;
        all_brands.extend_from_slice(&new_brands);
        let sifter = Sifter::new(
            all_brands,
            &args::fonts(project.as_ref())?,
            project.as_ref(),
        )?;
        let checked = sifter.feeds(&self.feeds.inputs(), self.date, progress)?;
        let feed_names = checked.iter().map(|list| list.reading.tally.names).sum();
        self.refuse_a_feed(&new_brands, Some(feed_names))?;
        update(path, |project| {
            brands::add(project, &listed, self.force)?;
            let stored = check::store(project, &checked, progress)?;
            let mut filter = if self.new {
                stored.new_findings()
            } else {
                stored.found()
            };
            filter.sensitivity = self.sensitivity;
            let cases = project.cases(&filter)?;
            let brands = project.brands()?;
            let sheet = sheets::decided_findings(&cases, &brands);
            let mut printout = self.output.prepare(&sheet, Owner::of(project))?;
            printout.remarks.extend(stored.remarks);
            if self.new && stored.receipt.repeats.len() == checked.len() {
                printout
                    .remarks
                    .push("What was new then is written again.".to_owned());
            }
            Ok(printout)
        })?;
        report_skipped(checked.iter().map(|list| &list.reading));
        Ok(())
    }

    fn refuse_a_feed(&self, brands: &[Brand], feed_names: Option<u64>) -> Result<()> {
        if !self.force {
            brands::refuse_a_feed(brands, feed_names)?;
        }
        Ok(())
    }
}
