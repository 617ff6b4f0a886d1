//! Trains the classifiers, and scores tables and names with the chosen one.

use anyhow::{Context, Result};
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::lists::{Lists, refuse_a_project};
use crate::export::{Cell, Sheet};
use crate::import::{Input, Reading, Table};
use crate::lookup::Observation;
use crate::name::Name;
use crate::progress::{Progress, counted, percent};
use crate::project::{Filter, Project, Slot, Status};
use crate::risk::built_in::{BuiltIn, Worth};
pub use crate::risk::train;
use crate::risk::{Comparison, Entry, Labels, Verdict};

const LABEL: &str = "label";

/// The model that scores.
#[derive(Clone, Copy)]
pub enum Judge<'a> {
    BuiltIn,
    Own(&'a Entry),
}

impl<'a> Judge<'a> {
    /// The user's own model, if there is one that catches anything.
    pub fn of(own: Option<&'a Comparison>) -> Result<Self> {
        match own {
            Some(comparison) => Ok(Some(comparison.in_use()?)
                .filter(|entry| entry.is_of_use())
                .map_or(Self::BuiltIn, Self::Own)),
            None => Ok(Self::BuiltIn),
        }
    }

    pub fn verdicts(self, table: &Table, progress: &Progress) -> Result<Vec<Verdict>> {
        match self {
            Self::BuiltIn => BuiltIn::shipped().judge(table, progress),
            Self::Own(entry) => entry.model.judge(table, progress),
        }
    }

    /// Says which of the model's columns the table lacks, if any.
    pub fn shortfall(self, table: &Table) -> Option<String> {
        match self {
            Self::BuiltIn => None,
            Self::Own(entry) => entry.model.shortfall(table),
        }
    }

    fn reads_a_column_of(self, table: &Table) -> bool {
        match self {
            Self::BuiltIn => false,
            Self::Own(entry) => entry
                .model
                .columns()
                .any(|title| table.find(title).is_some()),
        }
    }

    /// How far the scores can be trusted.
    pub fn worth(self) -> String {
        let Self::Own(Entry { measures, .. }) = self else {
            let Worth { flagged, caught } = BuiltIn::shipped().worth;
            return format!(
                "On days of new domains that it had not seen, the built-in model flagged {} of the names, \
                 and {} of those that public blocklists hold. Its score is a rank, and not a chance.",
                percent(flagged),
                percent(caught)
            );
        };
        format!(
            "On {} that it had not seen, this model was right about {}. It caught {} of the malicious ones, and {} of its alarms were right.",
            counted(measures.rows(), "row"),
            percent(measures.accuracy()),
            percent(measures.recall()),
            percent(measures.precision())
        )
    }
}

pub fn choose(project: &mut Project, chosen: usize) -> Result<()> {
    let comparison: Comparison = project
        .stored_json(Slot::Risk)?
        .context("The project has no model")?;
    project.store_json(
        Slot::Risk,
        &Comparison {
            chosen,
            ..comparison
        },
        None,
    )
}

/// What lookups have said of names, if there is a project.
#[derive(Default)]
pub struct Evidence(FxHashMap<Name, Observation>);

const EVIDENCE_COLUMNS: [&str; 5] = ["ip", "country", "owner", "registrar", "has_mail"];

/// The columns that a table of bare names has.
pub fn empty_table(has_evidence: bool) -> Table {
    let mut titles = vec!["domain".to_owned()];
    if has_evidence {
        titles.extend(EVIDENCE_COLUMNS.map(str::to_owned));
    }
    Table {
        titles,
        rows: Vec::new(),
        decimal_comma: false,
    }
}

impl Evidence {
    pub fn of(project: &Project) -> Result<Self> {
        project.observations().map(Self)
    }

    /// The names, each with whatever is known of it or of its site.
    pub fn table(&self, names: impl Iterator<Item = impl ToString>) -> Table {
        let mut table = empty_table(!self.0.is_empty());
        for name in names {
            let mut row = vec![name.to_string()];
            if !self.0.is_empty() {
                let seen = self.about(&row[0]).cloned().unwrap_or_default();
                let address = seen
                    .addresses
                    .iter()
                    .flatten()
                    .next()
                    .map(ToString::to_string);
                let has_mail = seen
                    .mail_servers
                    .map(|servers| (!servers.is_empty()).to_string());
                let cells = [address, seen.country, seen.owner, seen.registrar, has_mail];
                row.extend(cells.map(Option::unwrap_or_default));
            }
            table.rows.push(row);
        }
        table
    }

    fn about(&self, name: &str) -> Option<&Observation> {
        let name: Name = name.parse().ok()?;
        self.0
            .get(&name)
            .or_else(|| self.0.get(&name.site().parse::<Name>().ok()?))
    }
}

/// The project's findings, each name once.
pub fn findings_table(project: &Project) -> Result<Table> {
    let cases = project.cases(&Filter::default())?;
    Ok(Evidence::of(project)?.table(cases.iter().map(|case| &case.finding.name).unique()))
}

/// A table to learn from.
pub struct Examples {
    pub title: String,
    pub table: Table,
    pub labels: Labels,
}

/// The project's confirmed and dismissed findings.
pub fn decided(project: &Project) -> Result<Examples> {
    let statuses = vec![Status::Confirmed, Status::Reported, Status::Dismissed];
    let mut cases = project.cases(&Filter {
        statuses,
        ..Filter::default()
    })?;
    cases.retain(|case| !case.standing.is_own);
    cases.sort_by(|a, b| a.finding.name.cmp(&b.finding.name));
    cases.dedup_by(|a, b| a.finding.name == b.finding.name);
    let mut table = Evidence::of(project)?.table(cases.iter().map(|case| &case.finding.name));
    table.titles.push(LABEL.to_owned());
    for (row, case) in table.rows.iter_mut().zip(cases) {
        let label = if case.standing.is_proven_bad() {
            "confirmed"
        } else {
            "dismissed"
        };
        row.push(label.to_owned());
    }
    Ok(Examples {
        title: "your decisions".to_owned(),
        table,
        labels: Labels {
            column: LABEL.to_owned(),
            malicious: None,
        },
    })
}

/// One row for each row of a table with titles, so that scores can be pasted back, or else for each name in a list.
pub fn read_to_score(
    input: Input,
    judge: Judge,
    evidence: &Evidence,
    progress: &Progress,
) -> Result<(Table, Vec<Reading>)> {
    refuse_a_project(&input.source)?;
    let source = input
        .source
        .repeatable()
        .with_context(|| format!("Cannot read {}", input.source.title()))?;
    // What is no table may still be a list.
    let sample = Table::sample(&source, progress).unwrap_or_default();
    if input.column.is_none() && judge.reads_a_column_of(&sample) {
        return Ok((Table::read(&source, None, progress)?, Vec::new()));
    }
    let (readings, names): (_, Vec<_>) = Lists::read(
        &[Input {
            source: source.clone(),
            ..input
        }],
        false,
        progress,
    )?
    .0
    .into_iter()
    .unzip();
    let names = names.into_iter().concat();
    // The list reader knows every format. A table serves only to put the rows without a name back among the same names.
    let names_in = |table: &Table, at: usize| {
        table
            .rows
            .iter()
            .filter_map(|row| row[at].parse::<Name>().ok())
            .collect_vec()
    };
    let starts_the_list = |&at: &usize| {
        Some(names_in(&sample, at)).is_some_and(|own| !own.is_empty() && names.starts_with(&own))
    };
    let aligned = (0..sample.titles.len())
        .find(starts_the_list)
        .and_then(|at| Some((Table::read(&source, None, progress).ok()?, at)));
    Ok(
        match aligned
            .filter(|(table, at)| table.titles == sample.titles && names_in(table, *at) == names)
        {
            Some((table, at)) => (
                evidence.table(table.rows.iter().map(|row| &row[at])),
                readings,
            ),
            None => (evidence.table(names.iter()), readings),
        },
    )
}

pub fn sheet(verdicts: &[Verdict]) -> Sheet<'_> {
    let name = move |row: usize| verdicts[row].name.as_ref();
    Sheet::of_some_names(verdicts.len(), name)
        .column("probability", move |row| {
            verdicts[row]
                .probability
                .map(|chance| Cell::rounded(chance, 4))
        })
        .column("verdict", move |row| {
            verdicts[row].probability.map(|_| {
                if verdicts[row].is_malicious() {
                    "malicious"
                } else {
                    "benign"
                }
            })
        })
        .column("reasons", move |row| verdicts[row].reasons.as_str())
        .cleared_where(move |row| !verdicts[row].is_malicious())
}
