//! Trains the classifiers, and scores tables and names with the chosen one.

use anyhow::{Context, Result};
use itertools::Itertools;

use super::snapshot::Snapshot;
use crate::export::{Cell, Sheet};
use crate::import::{Input, Reading, Table};
use crate::name::Name;
use crate::progress::{Progress, counted, percent};
use crate::project::{Project, Slot, Status};
pub use crate::risk::train;
use crate::risk::{Comparison, Entry, Labels, Verdict};

const LABEL: &str = "label";

/// The model that needs only the name.
pub fn shipped() -> Result<Comparison> {
    postcard::from_bytes(include_bytes!("../../assets/name-risk.bin"))
        .context("The built-in model is damaged")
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
    )
}

/// Names, with whatever evidence the project has about them.
pub fn table_of(names: impl Iterator<Item = impl ToString>, snapshot: Option<&Snapshot>) -> Table {
    let snapshot = snapshot.filter(|snapshot| !snapshot.observations.is_empty());
    let row = |name: String| {
        let evidence = snapshot.map(|snapshot| {
            let seen = name
                .parse()
                .ok()
                .and_then(|name| snapshot.observation(&name))
                .cloned()
                .unwrap_or_default();
            let address = seen
                .addresses
                .iter()
                .flatten()
                .next()
                .map(ToString::to_string);
            let has_mail = seen
                .mail_servers
                .map(|servers| (!servers.is_empty()).to_string());
            [address, seen.country, seen.owner, seen.registrar, has_mail]
                .map(Option::unwrap_or_default)
        });
        [name]
            .into_iter()
            .chain(evidence.into_iter().flatten())
            .collect()
    };
    let titles = ["domain", "ip", "country", "owner", "registrar", "has_mail"].map(str::to_owned);
    Table {
        titles: titles[..if snapshot.is_some() { 6 } else { 1 }].to_vec(),
        rows: names.map(|name| row(name.to_string())).collect(),
        decimal_comma: false,
    }
}

/// The project's confirmed and dismissed findings, as a labelled table.
pub fn decided(snapshot: &Snapshot) -> (Table, Labels) {
    let all = snapshot.decisions.iter().filter(|(_, decision)| {
        decision.status.is_proven_bad() || decision.status == Status::Dismissed
    });
    let all = all.sorted_by_key(|(name, _)| *name).collect_vec();
    let mut table = table_of(all.iter().map(|(name, _)| *name), Some(snapshot));
    table.titles.push(LABEL.to_owned());
    for (row, (_, decision)) in table.rows.iter_mut().zip(all) {
        row.push(
            if decision.status.is_proven_bad() {
                "confirmed"
            } else {
                "dismissed"
            }
            .to_owned(),
        );
    }
    (
        table,
        Labels {
            column: LABEL.to_owned(),
            malicious: None,
        },
    )
}

/// One row for each row of a table with titles, so that scores can be pasted back, or else for each name in a list.
pub fn read_to_score(
    input: Input,
    entry: &Entry,
    snapshot: Option<&Snapshot>,
    progress: &Progress,
) -> Result<(Table, Vec<Reading>)> {
    let source = input
        .source
        .repeatable()
        .with_context(|| format!("Cannot read {}", input.source.title()))?;
    // What is no table may still be a list.
    let sample = Table::sample(&source, progress).unwrap_or_default();
    if input.column.is_none()
        && entry
            .model
            .columns()
            .any(|title| sample.find(title).is_some())
    {
        return Ok((Table::read(&source, None, progress)?, Vec::new()));
    }
    let (readings, names): (_, Vec<_>) = super::lists::read(
        &[Input {
            source: source.clone(),
            ..input
        }],
        false,
        progress,
    )?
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
                table_of(table.rows.iter().map(|row| &row[at]), snapshot),
                readings,
            ),
            None => (table_of(names.iter(), snapshot), readings),
        },
    )
}

/// How far the scores can be trusted.
pub fn accuracy(entry: &Entry) -> String {
    let measures = &entry.measures;
    format!(
        "On {} that it had not seen, this model was right about {}. It caught {} of the malicious ones, and {} of its alarms were right.",
        counted(measures.rows(), "row"),
        percent(measures.accuracy()),
        percent(measures.recall()),
        percent(measures.precision())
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
