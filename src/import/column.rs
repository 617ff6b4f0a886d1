//! Finds the header and the column of names in the first rows of a table.

use itertools::Itertools;

use crate::name::{Parts, inert, normalize};

#[derive(Debug, thiserror::Error)]
#[error("several columns hold names: {}. Choose one with --column", .0.iter().map(|title| format!("“{}”", inert(title))).join(", "))]
pub struct AmbiguousColumn(pub Vec<String>);

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Column {
    pub index: usize,
    pub title: String,
    /// The header and whatever stands above it.
    pub rows_above: usize,
}

/// Stricter than reading, so that `report.pdf` or `J.Smith` does not make a column of names.
pub(super) fn is_plainly_a_name(cell: &str) -> bool {
    // Reserved for made-up names by RFC 2606, and so in no suffix list.
    let is_known = |parts: Parts| {
        parts.known_suffix || ["example", "test", "invalid"].contains(&parts.top_level())
    };
    normalize(cell).is_ok_and(|name| is_known(Parts::of(&name)))
}

/// What a first cell such as `#17` means in a table.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Hashes {
    Number,
    /// Other rows are numbered without one, so that row was commented out.
    Comment,
}

impl Hashes {
    pub fn among(rows: &[Vec<String>]) -> Self {
        if rows.iter().any(|row| row[0].parse::<u64>().is_ok()) {
            Self::Comment
        } else {
            Self::Number
        }
    }

    /// A spreadsheet's error always does.
    pub fn start_a_row(self, cell: &[u8]) -> bool {
        const ERRORS: [&[u8]; 6] = [
            b"#N/A", b"#REF!", b"#VALUE!", b"#NAME?", b"#DIV/0!", b"#NUM!",
        ];
        ERRORS.contains(&cell)
            || (self == Self::Number
                && matches!(cell, [b'#', digits @ ..] if !digits.is_empty() && digits.iter().all(u8::is_ascii_digit)))
    }
}

pub(super) fn letters(title: &str) -> String {
    title
        .chars()
        .filter(|c| c.is_alphanumeric())
        .flat_map(char::to_lowercase)
        .collect()
}

/// How surely a column with this title holds the list's own names. Below zero, it holds other names.
pub(super) fn title_rank(title: &str) -> i32 {
    const SURE: [&str; 11] = [
        "domain",
        "domains",
        "domainname",
        "domainnames",
        "domaine",
        "nomdedomaine",
        "dominio",
        "domein",
        "domeinnaam",
        "typo",
        "indicatorvalue",
    ];
    const LIKELY: [&str; 11] = [
        "host",
        "hosts",
        "hostname",
        "fqdn",
        "url",
        "urls",
        "website",
        "site",
        "name",
        "punycode",
        "indicator",
    ];
    const OTHERS: [&str; 8] = [
        "server",
        "mail",
        "registrar",
        "contact",
        "dns",
        "mx",
        "forward",
        "redirect",
    ];
    if normalize(title).is_ok() {
        return 0;
    }
    match letters(title).as_str() {
        title if SURE.contains(&title) => 2,
        title if LIKELY.contains(&title) => 1,
        title
            if OTHERS.iter().any(|other| title.contains(other))
                || title.trim_end_matches(char::is_numeric) == "ns" =>
        {
            -1
        }
        title => i32::from(title.contains("domain")),
    }
}

/// `None` if no column holds names. `wanted` is a title or a position from 1.
pub(super) fn find(rows: &[Vec<String>], wanted: Option<&str>) -> anyhow::Result<Option<Column>> {
    let width = rows.iter().map(Vec::len).max().unwrap_or(0);
    let holds_name = |row: &Vec<String>, index: usize| {
        row.get(index).is_some_and(|cell| is_plainly_a_name(cell))
    };
    let counts = (0..width)
        .map(|index| rows.iter().filter(|row| holds_name(row, index)).count())
        .collect_vec();
    let filled = |row: &Vec<String>| row.iter().filter(|cell| !cell.trim().is_empty()).count();
    let has_names = |row: &Vec<String>| (0..row.len()).any(|index| holds_name(row, index));
    // A title may stand above the header, and may even be a domain. The header is the widest row before the data.
    let widest = rows.iter().map(filled).max().unwrap_or(0);
    let first_data = rows
        .iter()
        .position(|row| has_names(row) && filled(row) >= widest.min(2))
        .unwrap_or(rows.len());
    let is_titled = |row: &Vec<String>| {
        row.iter()
            .zip(&counts)
            .any(|(cell, &count)| count > 0 && title_rank(cell) > 0)
    };
    let header = (0..first_data)
        .rev()
        .filter(|&at| filled(&rows[at]) > 0 && !has_names(&rows[at]))
        .max_by_key(|&at| (is_titled(&rows[at]), filled(&rows[at])));
    let title = |index: usize| {
        let cell = header
            .and_then(|at| rows[at].get(index))
            .map(|cell| cell.trim())
            .filter(|cell| !cell.is_empty());
        cell.map_or((index + 1).to_string(), str::to_owned)
    };
    let column = |index| Column {
        index,
        title: title(index),
        rows_above: header.map_or(0, |at| at + 1),
    };

    if let Some(wanted) = wanted {
        let by_title = (0..width).find(|&index| letters(&title(index)) == letters(wanted));
        let by_position = || {
            wanted
                .parse::<usize>()
                .ok()?
                .checked_sub(1)
                .filter(|&index| index < width)
        };
        let missing = || {
            anyhow::anyhow!(
                "it has no column “{wanted}”. Its columns are {}",
                (0..width).map(title).join(", ")
            )
        };
        return by_title
            .or_else(by_position)
            .map(|index| Some(column(index)))
            .ok_or_else(missing);
    }
    let most = counts.iter().copied().max().unwrap_or(0);
    let candidates = (0..width).filter(|&index| {
        counts[index] > 0 && (counts[index] * 3 >= most || title_rank(&title(index)) > 1)
    });
    match candidates
        .max_set_by_key(|&index| title_rank(&title(index)))
        .as_slice()
    {
        [] => Ok(None),
        [index] => Ok(Some(column(*index))),
        several => Err(AmbiguousColumn(several.iter().map(|&index| title(index)).collect()).into()),
    }
}
