//! Reads values from a file that anyone may have written.

use std::str::FromStr;

use anyhow::{Context, Result};
use jiff::Timestamp;
use rusqlite::Row;

use super::faults::DAMAGED;
use crate::name::inert;

pub(super) fn parsed<T: FromStr>(row: &Row, column: usize) -> Result<T> {
    row.get_ref(column)?.as_str()?.parse().ok().context(DAMAGED)
}

pub(super) fn parsed_or_null<T: FromStr>(row: &Row, column: usize) -> Result<Option<T>> {
    match row.get_ref(column)?.as_str_or_null()? {
        Some(text) => text.parse().ok().map(Some).context(DAMAGED),
        None => Ok(None),
    }
}

/// Made safe to show.
pub(super) fn shown(row: &Row, column: usize) -> Result<String> {
    Ok(inert(row.get_ref(column)?.as_str()?).into_owned())
}

pub(super) fn time(row: &Row, column: usize) -> Result<Timestamp> {
    Timestamp::from_second(row.get(column)?)
        .ok()
        .context(DAMAGED)
}

pub(super) fn count(row: &Row, column: usize) -> Result<u64> {
    u64::try_from(row.get::<_, i64>(column)?)
        .ok()
        .context(DAMAGED)
}

/// Binds a list to one parameter, which the statement reads with `json_each`.
pub(super) fn json_list(items: impl IntoIterator<Item = impl Into<serde_json::Value>>) -> String {
    serde_json::Value::from_iter(items).to_string()
}
