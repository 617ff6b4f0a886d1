//! `classify`.

use std::path::PathBuf;

use anyhow::Result;

use super::args::{self, source};
use super::choice::one_of;
use super::output::{Output, Printout, update};
use super::terminal;
use crate::import::{Input, Table};
use crate::progress::{Latest, Progress, counted};
use crate::project::{Project, Slot};
use crate::risk::{Comparison, Labels, Models, Verdict};
use crate::tasks::export::Owner;
use crate::tasks::risk::{self, Evidence, Examples, Judge};

/// Score domains as malicious, with a model trained on your table, the project's, or the built-in one
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  glyphwatch classify new-domains.txt\n  glyphwatch classify --train labelled.csv --label label unlabelled.csv --format csv"
)]
pub struct Classify {
    /// The table or list to score
    #[arg(value_name = "FILE", required_unless_present_any = ["train", "train_on_decisions"])]
    file: Option<PathBuf>,
    /// Score only the names in this column of it
    #[arg(long, requires = "file")]
    column: Option<String>,
    /// A labelled table to learn from, CSV or XLSX
    #[arg(long, value_name = "FILE")]
    train: Option<PathBuf>,
    /// Learn from the project's confirmed and dismissed findings
    #[arg(long, requires = "project", conflicts_with = "train")]
    train_on_decisions: bool,
    /// The title of the column that holds the labels
    #[arg(long, value_name = "COLUMN", default_value = "label")]
    label: String,
    /// The label that means malicious [default: malicious, 1 or the like]
    #[arg(
        long,
        visible_alias = "malicious",
        value_name = "VALUE",
        allow_hyphen_values = true
    )]
    positive: Option<String>,
    #[arg(long, value_parser = one_of::<Models>(), default_value = "all")]
    models: Models,
    /// Keep the trained model here. Without training, use the one that is here
    #[arg(long, value_name = "FILE")]
    project: Option<PathBuf>,
    /// Fixes everything random
    #[arg(long, default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    output: Output,
}

impl Classify {
    pub fn run(self, progress: &Progress) -> Result<()> {
        let project = match self.train {
            Some(_) => args::existing_project(self.project.as_deref())?,
            None => args::project(self.project.as_deref())?,
        };
        let trained = self.trained(project.as_ref(), progress)?;
        let is_trained = trained.is_some();
        let own = match (trained, &project) {
            (None, Some(project)) => project.stored_json(Slot::Risk)?,
            (trained, _) => trained,
        };
        let verdicts = self.verdicts(own.as_ref(), project.as_ref(), progress)?;
        let sheet = verdicts.as_deref().map(risk::sheet);
        match (&self.project, &sheet) {
            (Some(path), _) if is_trained => update(path, |project| {
                project.store_json(Slot::Risk, &own, None)?;
                match &sheet {
                    Some(sheet) => self.output.prepare(sheet, Owner::of(project)),
                    None => Ok(Printout::default()),
                }
            }),
            (_, Some(sheet)) => self.output.write(
                sheet,
                Owner {
                    project: project.as_ref(),
                    brands: &[],
                },
            ),
            (_, None) => Ok(()),
        }
    }

    /// `None` if it was not asked to train.
    fn trained(
        &self,
        project: Option<&Project>,
        progress: &Progress,
    ) -> Result<Option<Comparison>> {
        let Examples {
            title,
            table,
            labels,
        } = match (self.train.as_deref().map(source), project) {
            (Some(source), _) => Examples {
                title: source.title(),
                table: Table::read(&source, Some(&self.label), progress)?,
                labels: Labels {
                    column: self.label.clone(),
                    malicious: self.positive.clone(),
                },
            },
            (None, Some(project)) if self.train_on_decisions => risk::decided(project)?,
            (None, _) => return Ok(None),
        };
        let live = Latest::default();
        let comparison = risk::train(
            &title,
            &table,
            &labels,
            self.models,
            self.seed,
            &live,
            progress,
        )?;
        for (at, entry) in comparison.entries.iter().enumerate() {
            let mark = if at == comparison.chosen { '*' } else { ' ' };
            let measures = &entry.measures;
            terminal::say(&format!(
                "{mark} accuracy {:.3}  precision {:.3}  recall {:.3}  F1 {:.3}  {}",
                measures.accuracy(),
                measures.precision(),
                measures.recall(),
                measures.f1(),
                entry.title
            ));
        }
        terminal::say_all(&comparison.remarks);
        Ok(Some(comparison))
    }

    /// `None` if there is no file to score.
    fn verdicts(
        &self,
        own: Option<&Comparison>,
        project: Option<&Project>,
        progress: &Progress,
    ) -> Result<Option<Vec<Verdict>>> {
        let Some(file) = &self.file else {
            return Ok(None);
        };
        let judge = Judge::of(own)?;
        let evidence = project.map(Evidence::of).transpose()?.unwrap_or_default();
        let input = Input {
            source: source(file),
            column: self.column.clone(),
        };
        let (table, readings) = risk::read_to_score(input, judge, &evidence, progress)?;
        terminal::report_skipped(&readings);
        let verdicts = judge.verdicts(&table, progress)?;
        terminal::say(&judge.worth());
        if let Some(shortfall) = judge.shortfall(&table) {
            terminal::say(&format!("warning: {shortfall}"));
        }
        let unscored = verdicts
            .iter()
            .filter(|verdict| verdict.probability.is_none())
            .count();
        if unscored > 0 {
            let rows = counted(unscored, "row");
            terminal::say(&format!(
                "warning: no score for {rows} without a domain name"
            ));
        }
        Ok(Some(verdicts))
    }
}
