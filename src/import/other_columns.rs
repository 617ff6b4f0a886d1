//! What a list's table has beside its names, such as a date or an actor.

use anyhow::Result;
use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::dates::Days;
use super::{Input, Table};
use crate::name::{Name, normalize};
use crate::progress::Progress;

const MOST_COLUMNS: usize = 20;
/// A longer cell is prose, and tells no groups apart.
const LONGEST_CELL: usize = 100;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OtherColumn {
    pub title: String,
    /// Its values are then days, as in 2027-01-31.
    pub is_dated: bool,
    /// The first is the empty one.
    values: Vec<String>,
    /// For each of the list's distinct names in sorted order, its value's position.
    cells: Vec<u32>,
}

impl OtherColumn {
    /// Of the name at this position among the list's sorted names.
    pub fn value(&self, position: usize) -> &str {
        let value = self
            .cells
            .get(position)
            .and_then(|&at| self.values.get(at as usize));
        value.map_or("", String::as_str)
    }

    /// `rows` has each name's first row.
    fn of(table: &Table, column: usize, rows: &[Option<usize>]) -> Self {
        let title = table.titles[column].clone();
        let days = Days::of_titled(&title, table.rows.iter().map(|row| row[column].as_str()));
        let mut values = vec![String::new()];
        let mut places = FxHashMap::from_iter([(String::new(), 0)]);
        let mut cells = Vec::with_capacity(rows.len());
        for row in rows {
            let cell = row.map_or("", |row| &table.rows[row][column]);
            let value = match days.and_then(|days| days.read(cell)) {
                Some(day) => day.to_string(),
                None if days.is_some() => String::new(),
                None => cell.chars().take(LONGEST_CELL).collect(),
            };
            cells.push(*places.entry(value).or_insert_with_key(|value| {
                values.push(value.clone());
                values.len() as u32 - 1
            }));
        }
        Self {
            title,
            is_dated: days.is_some(),
            values,
            cells,
        }
    }
}

/// `names` were read from the input. There are none unless it is a table with titles, whose rows hold those names.
pub fn other_columns(
    input: &Input,
    names: &[Name],
    progress: &Progress,
) -> Result<Vec<OtherColumn>> {
    let landmark = input
        .column
        .as_deref()
        .filter(|column| column.parse::<usize>().is_err());
    let table = Table::read(&input.source, landmark, progress)?;
    let sorted = names
        .iter()
        .map(Name::ascii)
        .sorted_unstable()
        .dedup()
        .collect_vec();
    let place = |cell: &str| sorted.binary_search(&&*normalize(cell).ok()?).ok();
    let names_in = |&column: &usize| {
        table
            .rows
            .iter()
            .take(1000)
            .filter_map(|row| place(&row[column]))
            .count()
    };
    let Some(name_column) = (0..table.titles.len()).rev().max_by_key(names_in) else {
        return Ok(Vec::new());
    };
    let has_titles = place(&table.titles[name_column]).is_none();
    if !has_titles {
        return Ok(Vec::new());
    }
    let mut rows = vec![None; sorted.len()];
    for (row, cells) in table.rows.iter().enumerate() {
        if let Some(place) = place(&cells[name_column]) {
            rows[place].get_or_insert(row);
        }
    }
    let others = (0..table.titles.len()).filter(|&column| column != name_column);
    let columns = others.map(|column| OtherColumn::of(&table, column, &rows));
    Ok(columns
        .filter(|column| column.values.len() > 1)
        .take(MOST_COLUMNS)
        .collect())
}
