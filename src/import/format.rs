//! Tells a list's format from its first lines.

use std::fmt;

use itertools::Itertools;

use super::batch::{is_comment, lines, words};
use super::blocklist::{self, Syntax};
use super::column::{self, Column, Hashes, is_plainly_a_name, letters, title_rank};
use super::cut::csv_reader;
use super::dates::DateColumn;
use super::zone::{self, Zone};
use crate::name::inert;

pub(super) const SAMPLED_ROWS: usize = 300;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Format {
    /// `heading` is the line that only says "Domain" or the like, if there is one.
    Plain {
        heading: Option<usize>,
    },
    Table {
        delimiter: u8,
        column: Column,
        hashes: Hashes,
        dates: Option<DateColumn>,
    },
    /// As Glyphwatch prints a table.
    Aligned,
    Blocklist(Syntax),
    Zone(zone::Kind),
    Json,
}

impl Format {
    pub fn of(head: &str, wanted_column: Option<&str>) -> anyhow::Result<Self> {
        let content = || {
            lines(head)
                .map(str::trim)
                .enumerate()
                .filter(|(_, line)| !line.is_empty() && !is_comment(line))
                .take(SAMPLED_ROWS)
        };
        let syntaxes = content()
            .filter_map(|(_, line)| blocklist::rule(line))
            .map(|(syntax, _)| syntax)
            .counts();
        let opening: String = head
            .chars()
            .filter(|c| !c.is_whitespace())
            .take(2)
            .collect();
        if ["{\"", "[{", "[\"", "[[", "[]"].contains(&opening.as_str()) {
            return Ok(Self::Json);
        } else if let Some((syntax, _)) = syntaxes
            .into_iter()
            .find(|&(_, count)| 2 * count > content().count())
        {
            return Ok(Self::Blocklist(syntax));
        } else if let Some(kind) = Zone::kind_of(lines(head)) {
            return Ok(Self::Zone(kind));
        } else if head
            .split_ascii_whitespace()
            .take(2)
            .eq(["domain", "unicode"])
            && head.starts_with("domain  ")
        {
            return Ok(Self::Aligned);
        }
        // Read as a list, its name servers would pass for names.
        let members = content()
            .filter(|(_, line)| line.starts_with('"') && line.contains("\": "))
            .count();
        anyhow::ensure!(
            4 * members <= content().count(),
            "it looks like JSON, but something stands before the first bracket"
        );
        let split = |delimiter: u8| {
            let rows = csv_reader(head.as_bytes(), delimiter, true)
                .into_records()
                .map_while(Result::ok)
                .take(SAMPLED_ROWS);
            (
                delimiter,
                rows.map(|row| row.iter().map(str::to_owned).collect())
                    .collect::<Vec<Vec<_>>>(),
            )
        };
        let is_entry = |row: &&Vec<String>| {
            (!is_comment(&row[0]) || Hashes::Number.start_a_row(row[0].as_bytes()))
                && row.iter().any(|cell| is_plainly_a_name(cell))
        };
        let wide_entries = |rows: &[Vec<String>]| {
            rows.iter()
                .filter(is_entry)
                .filter(|row| row.len() > 1)
                .count()
        };
        let (delimiter, rows) = [b'|', b'\t', b';', b',']
            .map(split)
            .into_iter()
            .max_by_key(|(_, rows)| wide_entries(rows))
            .unwrap_or_default();
        // Names typed side by side are a list, unless every line has as many: then they are columns.
        let even = rows.iter().filter(is_entry).count() > 1
            && rows.iter().filter(is_entry).map(Vec::len).all_equal();
        let typed = !even && content().all(|(_, line)| words(line).all(is_plainly_a_name));
        let is_table = !typed && 2 * wide_entries(&rows) > rows.iter().filter(is_entry).count();
        if is_table && let Some(column) = column::find(&rows, wanted_column)? {
            let dates = DateColumn::find(&rows, column.rows_above);
            return Ok(Self::Table {
                delimiter,
                column,
                hashes: Hashes::among(&rows),
                dates,
            });
        }
        let heading = content()
            .take_while(|(_, line)| !is_plainly_a_name(line))
            .find(|(_, line)| title_rank(line) > 0);
        Ok(Self::Plain {
            heading: heading.map(|(at, _)| at),
        })
    }
}

/// Whether a sheet holds the list's own names, and not a page of contacts or notes beside them.
pub(super) fn is_the_list(head: &str, wanted_column: Option<&str>) -> bool {
    let is_own = |title: &str| title_rank(title) >= 0 || letters(title).contains("domain");
    let is_wanted = |title: &str| match wanted_column {
        Some(wanted) => {
            wanted == "1" || letters(title) == letters(wanted) || is_plainly_a_name(title)
        }
        None => is_own(title),
    };
    let holds_names = || lines(head).flat_map(words).any(is_plainly_a_name);
    match Format::of(head, wanted_column) {
        Ok(Format::Table { column, .. }) => wanted_column.is_some() || is_own(&column.title),
        Ok(_) => {
            holds_names()
                && lines(head)
                    .find(|line| !line.is_empty())
                    .is_some_and(is_wanted)
        }
        Err(error) => error.is::<column::AmbiguousColumn>(),
    }
}

pub(super) const TABLE: &str = "Table";

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Plain { .. } => f.write_str("Plain list"),
            Self::Aligned => f.write_str("Aligned table"),
            Self::Blocklist(syntax) => syntax.fmt(f),
            Self::Zone(kind) => kind.fmt(f),
            Self::Json => f.write_str("JSON"),
            Self::Table { column, .. } => write!(f, "{TABLE}, column “{}”", inert(&column.title)),
        }
    }
}
