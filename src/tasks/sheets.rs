//! The columns of each kind of result.

use rustc_hash::FxHashMap;

use super::snapshot::Case;
use crate::export::{Cell, Sheet};
use crate::lookalike::{Brand, Finding};
use crate::name::Name;
use crate::project::Status;

pub fn names(names: &[Name]) -> Sheet<'_> {
    Sheet::of_names(names.len(), move |row| &names[row])
}

fn of_findings<'a>(
    rows: usize,
    finding: impl Fn(usize) -> &'a Finding + Sync + Copy + 'a,
    brands: &'a [Brand],
) -> Sheet<'a> {
    let written: FxHashMap<&Name, &str> = brands
        .iter()
        .map(|brand| (&brand.domain, brand.written.as_str()))
        .collect();
    Sheet::of_names(rows, move |row| &finding(row).name)
        .column("brand", move |row| {
            written.get(&finding(row).brand).copied()
        })
        .column("score", move |row| Cell::Number(finding(row).score.value()))
        .column("level", move |row| <&str>::from(finding(row).score.level()))
        .column("kinds", move |row| finding(row).kinds.to_string())
        .column("reason", move |row| finding(row).reason.as_str())
}

pub fn findings<'a>(findings: &'a [&'a Finding], brands: &'a [Brand]) -> Sheet<'a> {
    of_findings(findings.len(), move |row| findings[row], brands)
}

/// The columns of [`findings`]. A blocklist goes by what was decided.
pub fn decided_findings<'a>(cases: &'a [Case<'a>], brands: &'a [Brand]) -> Sheet<'a> {
    of_findings(cases.len(), move |row| &cases[row].stored.finding, brands)
        .confirmed_where(move |row| cases[row].status.is_proven_bad())
        .cleared_where(move |row| cases[row].status == Status::Dismissed)
}

pub fn cases<'a>(cases: &'a [Case<'a>], brands: &'a [Brand]) -> Sheet<'a> {
    decided_findings(cases, brands)
        .column("status", move |row| <&str>::from(cases[row].status))
        .column("note", move |row| cases[row].note)
        .column("first_seen", move |row| {
            cases[row].stored.first_seen.to_string()
        })
        .column("last_seen", move |row| {
            cases[row].stored.last_seen.to_string()
        })
}
