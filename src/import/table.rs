//! Reads a whole table whose columns have titles.

use std::io::Read;

use anyhow::{Context, Result, ensure};

use super::batch::lines;
use super::column::letters;
use super::cut::{csv_reader, head, records};
use super::format::SAMPLED_ROWS;
use super::source::Source;
use super::stream::SeenEnough;
use crate::progress::Progress;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Table {
    pub titles: Vec<String>,
    /// Each as wide as the titles, and trimmed.
    pub rows: Vec<Vec<String>>,
    /// Its cells were not separated by commas, so a comma in a number may be a decimal one.
    pub decimal_comma: bool,
}

fn cells(row: &csv::ByteRecord) -> Vec<String> {
    row.iter()
        .map(|cell| String::from_utf8_lossy(cell).trim().to_owned())
        .collect()
}

impl Table {
    /// The header is the first row that has the title `landmark`, in any letter case, or else the first of the fullest rows.
    pub fn read(source: &Source, landmark: Option<&str>, progress: &Progress) -> Result<Self> {
        Self::read_up_to(usize::MAX, source, landmark, progress)
    }

    /// Enough to tell what a file is.
    pub fn sample(source: &Source, progress: &Progress) -> Result<Self> {
        Self::read_up_to(SAMPLED_ROWS, source, None, progress)
    }

    /// Later sheets with the same titles continue the first.
    fn read_up_to(
        most_rows: usize,
        source: &Source,
        landmark: Option<&str>,
        progress: &Progress,
    ) -> Result<Self> {
        let (mut table, mut other_titles) = (None, None);
        let mut read = |text: &mut dyn Read| {
            let head = head(text)?;
            // Tab-separated text has no quoting, unless a spreadsheet quoted whole cells.
            let is_whole = |cell: &str| !cell.starts_with('"') || cell[1..].ends_with('"');
            let quoting = |delimiter| {
                delimiter != b'\t'
                    || lines(&String::from_utf8_lossy(&head))
                        .all(|line| line.split('\t').all(is_whole))
            };
            let header = |delimiter: u8| {
                let rows = csv_reader(head.as_slice(), delimiter, quoting(delimiter))
                    .into_byte_records()
                    .map_while(Result::ok)
                    .take(50)
                    .map(|row| cells(&row));
                let merit = |row: &[String]| {
                    (
                        row.iter().any(|title| {
                            landmark.is_some_and(|wanted| title.eq_ignore_ascii_case(wanted))
                        }),
                        row.iter()
                            .filter(|title| title.parse::<f64>().is_err() && !title.is_empty())
                            .count(),
                    )
                };
                rows.enumerate()
                    .map(|(at, row)| (merit(&row), std::cmp::Reverse(at), delimiter, row))
                    .max()
            };
            let Some(((has_landmark, _), at, delimiter, titles)) = [b';', b'\t', b',']
                .into_iter()
                .filter_map(header)
                .max_by_key(|found| found.0)
            else {
                return Ok(());
            };
            if landmark.is_some() && !has_landmark {
                other_titles.get_or_insert(titles);
                return Ok(());
            }
            let table = table.get_or_insert(Self {
                titles: titles.clone(),
                rows: Vec::new(),
                decimal_comma: delimiter != b',',
            });
            if table.titles != titles {
                return Ok(());
            }
            records(
                head.chain(text),
                delimiter,
                quoting(delimiter),
                &mut |number, line, row| {
                    let mut row = cells(row);
                    if number > at.0 && row.iter().any(|cell| !cell.is_empty()) {
                        ensure!(
                            row.iter().skip(table.titles.len()).all(String::is_empty),
                            "line {line} has more cells than the header has titles"
                        );
                        row.resize(table.titles.len(), String::new());
                        table.rows.push(row);
                        ensure!(table.rows.len() < most_rows, SeenEnough);
                    }
                    Ok(())
                },
            )
        };
        let missing = |titles: Option<Vec<String>>| {
            titles.map_or("it is empty".to_owned(), |titles| {
                no_column(landmark.unwrap_or_default(), &titles)
            })
        };
        let read = super::unpack::texts(source, false, &|_| true, progress, &mut read).map(drop);
        let read = read.or_else(|error| {
            if error.is::<SeenEnough>() {
                Ok(())
            } else {
                Err(error)
            }
        });
        read.and_then(|_| table.with_context(|| missing(other_titles)))
            .with_context(|| format!("Cannot read {}", source.title()))
    }

    /// The column that holds each row's own name, if one does.
    pub fn name_column(&self) -> Option<usize> {
        let sample = &self.rows[..self.rows.len().min(SAMPLED_ROWS)];
        let holds_names = |at: usize| {
            2 * sample
                .iter()
                .filter(|row| crate::name::normalize(&row[at]).is_ok())
                .count()
                > sample.len()
        };
        let rank = |at: usize| super::column::title_rank(&self.titles[at]);
        (0..self.titles.len())
            .rev()
            .filter(|&at| rank(at) > 1 || (rank(at) >= 0 && holds_names(at)))
            .max_by_key(|&at| rank(at))
    }

    pub fn find(&self, title: &str) -> Option<usize> {
        let loosely = || {
            let wanted = Some(letters(title)).filter(|wanted| !wanted.is_empty())?;
            self.titles.iter().position(|own| letters(own) == wanted)
        };
        self.titles
            .iter()
            .position(|own| own.eq_ignore_ascii_case(title))
            .or_else(loosely)
    }

    pub fn column(&self, title: &str) -> Result<usize> {
        self.find(title)
            .with_context(|| format!("Cannot use the table: {}", no_column(title, &self.titles)))
    }
}

fn no_column(wanted: &str, titles: &[String]) -> String {
    format!(
        "it has no column “{wanted}”. Its columns are {}{}",
        titles[..titles.len().min(12)].join(", "),
        if titles.len() > 12 { " and more" } else { "" }
    )
}
