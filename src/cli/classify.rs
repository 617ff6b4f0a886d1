//! `classify`.

use std::path::PathBuf;

use anyhow::Result;

use super::args::{Output, existing_project, source};
use super::terminal;
use crate::import::{Input, Table};
use crate::progress::{Latest, Progress, counted};
use crate::project::{Project, Slot};
use crate::risk::{Comparison, Labels, Models};
use crate::tasks::risk;
use crate::tasks::snapshot::Snapshot;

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
    #[arg(long, value_enum, default_value_t)]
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
    fn trained(
        &self,
        snapshot: Option<&Snapshot>,
        progress: &Progress,
    ) -> Result<Option<Comparison>> {
        let (title, (table, labels)) = match (
            self.train.as_deref().map(source),
            snapshot.filter(|_| self.train_on_decisions),
        ) {
            (Some(source), _) => {
                let labels = Labels {
                    column: self.label.clone(),
                    malicious: self.positive.clone(),
                };
                (
                    source.title(),
                    (Table::read(&source, Some(&self.label), progress)?, labels),
                )
            }
            (None, Some(snapshot)) => ("your decisions".to_owned(), risk::decided(snapshot)),
            (None, None) => return Ok(None),
        };
        let comparison = risk::train(
            &title,
            &table,
            &labels,
            self.models,
            self.seed,
            &Latest::default(),
            progress,
        )?;
        for (at, entry) in comparison.entries.iter().enumerate() {
            let (measures, mark) = (
                &entry.measures,
                if at == comparison.chosen { '*' } else { ' ' },
            );
            let [accuracy, precision, recall, f1] = [
                measures.accuracy(),
                measures.precision(),
                measures.recall(),
                measures.f1(),
            ];
            terminal::say(&format!(
                "{mark} accuracy {accuracy:.3}  precision {precision:.3}  recall {recall:.3}  F1 {f1:.3}  {}",
                entry.title
            ));
        }
        comparison
            .remarks
            .iter()
            .for_each(|remark| terminal::say(remark));
        if let Some(path) = &self.project {
            Project::open_or_create(path)?.store_json(Slot::Risk, &comparison)?;
        }
        Ok(Some(comparison))
    }

    pub fn run(self, progress: &Progress) -> Result<()> {
        let project = match self.train {
            Some(_) => existing_project(self.project.as_deref())?,
            None => self.project.as_deref().map(Project::open).transpose()?,
        };
        let snapshot = project
            .as_ref()
            .map(|project| Snapshot::of(project, None))
            .transpose()?;
        let own = match (self.trained(snapshot.as_ref(), progress)?, &project) {
            (None, Some(project)) => project.stored_json(Slot::Risk)?,
            (trained, _) => trained,
        };
        let (Some(file), comparison) = (&self.file, own.map_or_else(risk::shipped, Ok)?) else {
            return Ok(());
        };
        let entry = comparison.in_use()?;
        let (table, readings) = risk::read_to_score(
            Input {
                source: source(file),
                column: self.column,
            },
            entry,
            snapshot.as_ref(),
            progress,
        )?;
        terminal::report_skipped(readings.iter());
        terminal::say(&risk::accuracy(entry));
        entry
            .model
            .shortfall(&table)
            .iter()
            .for_each(|shortfall| terminal::say(&format!("warning: {shortfall}")));
        let verdicts = entry.model.judge(&table, progress)?;
        match verdicts
            .iter()
            .filter(|verdict| verdict.probability.is_none())
            .count()
        {
            0 => {}
            rows => terminal::say(&format!(
                "warning: no score for {} without a domain name",
                counted(rows, "row")
            )),
        }
        self.output
            .write_for(&risk::sheet(&verdicts), self.project.as_deref())
    }
}
