//! The columns of each kind of result.

use std::borrow::Borrow;

use rustc_hash::FxHashMap;

use crate::export::{Cell, Sheet};
use crate::lookalike::{Brand, Finding};
use crate::name::Name;
use crate::project::{Campaigns, Case, List, Standing, Status};

pub fn names(names: &[impl Borrow<Name> + Sync]) -> Sheet<'_> {
    Sheet::of_names(names.len(), move |row| names[row].borrow())
}

fn of_findings<'a>(
    rows: usize,
    finding: impl Fn(usize) -> &'a Finding + Sync + Copy + 'a,
    brands: &'a [Brand],
) -> Sheet<'a> {
    let written = brands
        .iter()
        .map(|brand| (&brand.domain, brand.written.as_str()));
    let written: FxHashMap<&Name, &str> = written.collect();
    let score = move |row| Some(finding(row)).filter(|finding| finding.is_scored());
    let score = move |row| score(row).map(|finding| finding.score);
    Sheet::of_names(rows, move |row| &finding(row).name)
        .column("brand", move |row| {
            written.get(finding(row).brand.as_ref()?).copied()
        })
        .column("score", move |row| {
            score(row).map(|score| Cell::Number(score.value()))
        })
        .column("level", move |row| {
            score(row).map(|score| <&str>::from(score.level()))
        })
        .column("kinds", move |row| finding(row).kinds.to_string())
        .column("reason", move |row| finding(row).reason_for_user())
}

pub fn findings<'a>(findings: &'a [Finding], brands: &'a [Brand]) -> Sheet<'a> {
    of_findings(findings.len(), move |row| &findings[row], brands)
}

/// The columns of [`findings`]. A blocklist goes by what was decided.
pub fn decided_findings<'a>(cases: &'a [Case], brands: &'a [Brand]) -> Sheet<'a> {
    of_findings(cases.len(), move |row| &cases[row].finding, brands)
        .confirmed_where(move |row| cases[row].standing.status.is_proven_bad())
        .cleared_where(move |row| cases[row].standing.status == Status::Dismissed)
}

pub fn cases<'a>(
    cases: &'a [Case],
    brands: &'a [Brand],
    lists: &'a [List],
    campaigns: &'a Campaigns,
) -> Sheet<'a> {
    let titles = lists
        .iter()
        .map(|list| (list.id, list.reading.title.as_str()));
    let titles: FxHashMap<_, _> = titles.collect();
    let campaign = move |row: usize| campaigns.get(&cases[row].campaign?);
    decided_findings(cases, brands)
        .column("status", move |row| {
            <&str>::from(cases[row].standing.status)
        })
        .column("note", move |row| cases[row].standing.note.as_str())
        .column("first_seen", move |row| cases[row].first_seen.timestamp())
        .column("last_seen", move |row| cases[row].last_seen.timestamp())
        .column("source", move |row| {
            titles.get(&cases[row].source?).copied()
        })
        .column("decided_by", move |row| cases[row].standing.author.as_str())
        .column("campaign", move |row| Some(campaign(row)?.title.as_str()))
        .column("campaign_status", move |row| {
            Some(<&str>::from(campaign(row)?.verdict()?.0))
        })
}

/// So that a blocklist goes by what was decided. There is a standing for each row.
pub fn with_decisions<'a>(sheet: Sheet<'a>, standings: &'a [Standing]) -> Sheet<'a> {
    sheet
        .confirmed_where(move |row| standings[row].status.is_proven_bad())
        .cleared_where(move |row| standings[row].status == Status::Dismissed)
}
