//! Says what merging a colleague's copy came to.

use crate::export::Sheet;
use crate::progress::counted;
use crate::project::{Conflict, Decision, Merged, StatusChange};

pub fn summary(merged: &Merged) -> String {
    if merged.brands + merged.feeds + merged.decisions == 0 {
        return "That copy has no brand, feed or decision that this project lacks.".to_owned();
    }
    let taken = format!(
        "Took in {}, {} and {}.",
        counted(merged.decisions, "decision"),
        counted(merged.feeds, "feed"),
        counted(merged.brands, "brand")
    );
    match merged.conflicts.len() {
        0 => format!("{taken} Nothing conflicts."),
        conflicts => format!("{taken} It had {}.", counted(conflicts, "conflict")),
    }
}

pub fn sheet(conflicts: &[Conflict]) -> Sheet<'_> {
    let status = |decision: &Decision| match decision.mark.status {
        StatusChange::Keep => None,
        StatusChange::Set(status) => Some(<&str>::from(status)),
        StatusChange::Withdraw => Some("withdrawn"),
    };
    let winner = |row: usize| &conflicts[row].winner;
    let loser = |row: usize| &conflicts[row].loser;
    Sheet::of_names(conflicts.len(), move |row| &winner(row).mark.name)
        .column("status", move |row| status(winner(row)))
        .column("note", move |row| winner(row).mark.note.as_deref())
        .column("decided_by", move |row| winner(row).author.as_str())
        .column("decided_at", move |row| winner(row).time.to_string())
        .column("other_status", move |row| status(loser(row)))
        .column("other_note", move |row| loser(row).mark.note.as_deref())
        .column("other_by", move |row| loser(row).author.as_str())
        .column("other_at", move |row| loser(row).time.to_string())
}
