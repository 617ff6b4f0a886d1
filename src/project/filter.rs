//! Which findings are asked for, and that as conditions in SQL.

use rusqlite::types::Value;

use super::campaigns::CampaignId;
use super::cases::Case;
use super::checks::CheckId;
use super::columns::json_list;
use super::decisions::Status;
use super::hosts::backwards;
use super::lists::ListId;
use super::standing::Hider;
use crate::calendar::{Period, days_after};
use crate::lookalike::{Kind, Kinds, Level, Sensitivity};
use crate::name::Name;

/// A shorter word is in too many names to make two alike.
const SHORTEST_SHARED_WORD: usize = 3;

/// The default lets through all that is in view.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Filter {
    /// In place of each brand's own, and the project's.
    pub sensitivity: Option<Sensitivity>,
    /// As `search.rs` reads it.
    pub search: String,
    /// This name and the hosts under it.
    pub under: Option<Name>,
    pub campaign: Option<CampaignId>,
    pub like: Option<Box<Resemblance>>,
    pub brand: Option<Name>,
    pub level: Option<Level>,
    pub kind: Option<Kind>,
    /// Any of these. Empty for all.
    pub statuses: Vec<Status>,
    /// Only what counts as an imitation: not dismissed, not the user's own, and either like a brand
    /// or confirmed.
    pub only_imitations: bool,
    /// Leaves out the relatives of watched lists, which imitate no brand.
    pub without_relatives: bool,
    pub first_seen: Period,
    /// Seen in any of these. Empty for all.
    pub sources: Vec<ListId>,
    /// Found first by any of these. Empty for all.
    pub new_in: Vec<CheckId>,
    /// What this hides, in place of what shows.
    pub hidden_by: Option<Hider>,
    /// What would show but for the decisions on other names, in place of what shows.
    pub is_hidden_by_learning: bool,
}

/// The names that are like one finding: its campaign, and those that imitate its brand in the same way.
#[derive(Clone, Debug, PartialEq)]
pub struct Resemblance {
    pub name: Name,
    campaign: Option<CampaignId>,
    brand: Option<Name>,
    kinds: Kinds,
    /// Its added words, and its misspelling.
    pieces: Vec<String>,
}

impl Resemblance {
    pub fn to(case: &Case) -> Self {
        let mut pieces = Vec::new();
        if let Some(anatomy) = case.finding.anatomy() {
            pieces.extend(
                anatomy
                    .words()
                    .filter(|word| word.len() >= SHORTEST_SHARED_WORD)
                    .cloned(),
            );
            pieces.extend(anatomy.is_misspelt.then_some(anatomy.spelling));
        }
        Self {
            name: case.finding.name.clone(),
            campaign: case.campaign,
            brand: case.finding.brand.clone(),
            kinds: case.finding.kinds,
            pieces,
        }
    }

    fn add_to(&self, conditions: &mut Conditions) {
        // A name of few letters besides the brand has only its kind to be known by.
        let sql = "h.name = ? OR h.campaign = ? OR b.domain = ? AND (
                       EXISTS (SELECT 1 FROM json_each(?) WHERE instr(h.name, value))
                       OR f.kinds = ? AND ?
                   )";
        let has_only_its_kind = self.pieces.iter().all(|piece| !piece.is_ascii());
        let values = [
            text(&self.name),
            self.campaign.map(|id| id.0).into(),
            self.brand.as_ref().map(Name::to_string).into(),
            text(json_list(self.pieces.iter().map(String::as_str))),
            self.kinds.0.into(),
            has_only_its_kind.into(),
        ];
        conditions.require(sql, values);
    }
}

/// The conditions of a statement, with the values for their question marks.
#[derive(Default)]
pub(super) struct Conditions {
    sql: Vec<String>,
    pub(super) values: Vec<Value>,
}

impl Conditions {
    pub(super) fn require<const N: usize>(&mut self, sql: &str, values: [Value; N]) {
        self.sql.push(format!("({sql})"));
        self.values.extend(values);
    }

    pub(super) fn text(&self) -> String {
        self.sql.join(" AND ")
    }
}

pub(super) fn text(value: impl ToString) -> Value {
    Value::Text(value.to_string())
}

impl Filter {
    pub fn undecided(&self) -> Self {
        Self {
            statuses: vec![Status::New],
            ..self.clone()
        }
    }

    pub fn hidden_by_learning() -> Self {
        Self {
            is_hidden_by_learning: true,
            ..Self::default()
        }
    }

    /// `score` is the SQL for one.
    pub(super) fn on_findings(&self, score: &str, conditions: &mut Conditions) {
        if let Some(brand) = &self.brand {
            conditions.require("b.domain = ?", [text(brand)]);
        }
        if self.without_relatives {
            conditions.require("f.brand IS NOT ?", [super::kinships::NO_BRAND.into()]);
        }
        if let Some(scores) = self.level.map(Level::scores) {
            let bounds = [scores.start.0.max(1).into(), (scores.end.0 - 1).into()];
            conditions.require(&format!("{score} BETWEEN ? AND ?"), bounds);
        }
        if let Some(kind) = self.kind {
            let mut kinds = Kinds::default();
            kinds.add(kind);
            conditions.require("f.kinds & ?", [kinds.0.into()]);
        }
        if !self.new_in.is_empty() {
            let checks = text(json_list(self.new_in.iter().map(|check| check.0)));
            conditions.require(
                "f.first_check IN (SELECT value FROM json_each(?))",
                [checks.clone()],
            );
            // It follows from the first, but lets SQLite start from the day's sightings.
            let sql = "h.id IN (SELECT host FROM json_each(?)
                       CROSS JOIN checked_lists c ON c.check_id = value
                       CROSS JOIN sightings s ON s.list = c.list AND s.check_id = c.check_id)";
            conditions.require(sql, [checks]);
        }
    }

    pub(super) fn on_hosts(&self, conditions: &mut Conditions) {
        if let Some(name) = &self.under {
            let start = backwards(name.ascii());
            let bounds = [text(&start), text(start + "~")];
            conditions.require("h.backwards >= ? AND h.backwards < ?", bounds);
        }
        if let Some(campaign) = self.campaign {
            conditions.require("h.campaign = ?", [campaign.0.into()]);
        }
        if let Some(resemblance) = &self.like {
            resemblance.add_to(conditions);
        }
        if !self.statuses.is_empty() {
            let statuses = json_list(self.statuses.iter().copied().map(<&str>::from));
            conditions.require(
                "h.status IN (SELECT value FROM json_each(?))",
                [text(statuses)],
            );
        }
        if self.only_imitations {
            let sql = "NOT h.is_own AND h.status <> 'dismissed'
                       AND (f.score > 0 OR h.status IN ('confirmed', 'reported'))";
            conditions.require(sql, []);
        }
        if let Some(from) = self.first_seen.from {
            conditions.require("h.first_seen >= ?", [text(from)]);
        }
        if let Some(to) = self.first_seen.to {
            conditions.require("h.first_seen < ?", [text(days_after(to, 1))]);
        }
        if !self.sources.is_empty() {
            let sql =
                "h.id IN (SELECT host FROM json_each(?) CROSS JOIN sightings ON list = value)";
            conditions.require(
                sql,
                [text(json_list(self.sources.iter().map(|list| list.0)))],
            );
        }
    }
}
