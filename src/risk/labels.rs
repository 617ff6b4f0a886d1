//! Which rows of a table are marked as malicious.

use anyhow::{Result, ensure};
use itertools::Itertools;

use crate::import::Table;

/// Which rows are malicious.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Labels {
    pub column: String,
    /// Needed only where the values do not say it themselves.
    pub malicious: Option<String>,
}

const BAD: [&str; 11] = [
    "1",
    "1.0",
    "true",
    "yes",
    "bad",
    "malicious",
    "malign",
    "phishing",
    "malware",
    "spam",
    "confirmed",
];
const GOOD: [&str; 10] = [
    "0",
    "0.0",
    "false",
    "no",
    "good",
    "benign",
    "legit",
    "legitimate",
    "clean",
    "dismissed",
];
const MOST_LABELS: usize = 20;

pub(super) fn is_known(label: &str) -> bool {
    BAD.contains(&label) || GOOD.contains(&label)
}

/// Stops at one more than a column of labels may have.
pub(super) fn values(table: &Table, column: usize) -> Vec<String> {
    table
        .rows
        .iter()
        .map(|row| row[column].to_lowercase())
        .filter(|value| !value.is_empty())
        .unique()
        .take(MOST_LABELS + 1)
        .sorted()
        .collect()
}

impl Labels {
    /// The columns that could hold labels, with their values. The likeliest is first.
    pub fn choices(table: &Table) -> Vec<(String, Vec<String>)> {
        let all = table
            .titles
            .iter()
            .enumerate()
            .rev()
            .map(|(at, title)| (title.clone(), values(table, at)));
        let is_titled = |title: &str| {
            ["label", "class", "malicious", "verdict"]
                .iter()
                .any(|word| title.to_lowercase().contains(word))
        };
        all.filter(|(_, values)| (2..=MOST_LABELS).contains(&values.len()))
            .sorted_by_key(|(title, _)| !is_titled(title))
            .collect()
    }

    /// Whether the values say which of them is malicious.
    pub fn are_plain(values: &[String]) -> bool {
        values.iter().all(|value| is_known(value))
            || values
                .iter()
                .any(|value| value == "malicious" || value == "1")
    }

    /// `None` for a row without a label.
    pub(super) fn read(&self, table: &Table) -> Result<Vec<Option<bool>>> {
        let column = table.column(&self.column)?;
        let values = values(table, column);
        let has = format!(
            "The column “{}” has {}",
            self.column,
            values
                .iter()
                .take(8)
                .map(|value| format!("“{value}”"))
                .join(", ")
        );
        ensure!(
            !values.is_empty(),
            "There are no labelled rows to learn from"
        );
        ensure!(
            values.len() > 1,
            "{has} and nothing else. A model needs two classes, malicious and not"
        );
        let given = self
            .malicious
            .as_ref()
            .map(|value| value.trim().to_lowercase());
        ensure!(
            given
                .as_ref()
                .map_or(Self::are_plain(&values), |given| values.contains(given)),
            "{has}. Say which of these means malicious (--positive)"
        );
        let is_bad = |value: String| {
            given
                .as_ref()
                .map_or(BAD.contains(&value.as_str()), |given| *given == value)
        };
        Ok(table
            .rows
            .iter()
            .map(|row| (!row[column].is_empty()).then(|| is_bad(row[column].to_lowercase())))
            .collect())
    }
}
