//! Asks for the findings that a screen or a command shows.

use std::collections::HashMap;

use anyhow::Result;
use rayon::slice::ParallelSliceMut;
use rusqlite::functions::FunctionFlags;
use rusqlite::types::Value;
use rusqlite::{Row, params_from_iter};
use strum::IntoEnumIterator;

use super::Project;
use super::checks::CheckId;
use super::columns::{count, json_list, parsed, parsed_or_null, shown};
use super::decisions::Status;
use super::hosts::{Seen, backwards};
use super::lists::ListId;
use super::standing::{Hider, Standing};
use crate::calendar::{Period, days_after};
use crate::lookalike::{Finding, Kind, Kinds, Lessons, Level, Score, Sensitivity, Traits};
use crate::name::{Name, to_unicode};

/// A host without findings still has a row, with nulls for them.
const TABLES: &str =
    "hosts h LEFT JOIN findings f ON f.host = h.id LEFT JOIN brands b ON b.id = f.brand";
/// A person has said something about the name, so no setting takes it out of view.
const IS_PINNED: &str = "(h.status <> 'new' OR h.note <> '' OR h.added IS NOT NULL)";

/// A finding, with when it was seen and what was decided.
#[derive(Clone, Debug, PartialEq)]
pub struct Case {
    pub finding: Finding,
    pub standing: Standing,
    pub first_seen: Seen,
    pub last_seen: Seen,
    /// The list that had it first. `None` if only the user has added it.
    pub source: Option<ListId>,
}

/// The default lets through all that is in view.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Filter {
    /// In place of each brand's own, and the project's.
    pub sensitivity: Option<Sensitivity>,
    /// Part of a name or of a note.
    pub search: String,
    /// This name and the hosts under it.
    pub under: Option<Name>,
    pub brand: Option<Name>,
    pub level: Option<Level>,
    pub kind: Option<Kind>,
    /// Any of these. Empty for all.
    pub statuses: Vec<Status>,
    /// Only what counts as an imitation: not dismissed, not the user's own, and either like a brand
    /// or confirmed.
    pub only_imitations: bool,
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

/// The conditions of a statement, with the values for their question marks.
#[derive(Default)]
struct Conditions {
    sql: Vec<String>,
    values: Vec<Value>,
}

impl Conditions {
    fn require<const N: usize>(&mut self, sql: &str, values: [Value; N]) {
        self.sql.push(format!("({sql})"));
        self.values.extend(values);
    }

    fn text(&self) -> String {
        self.sql.join(" AND ")
    }
}

fn text(value: impl ToString) -> Value {
    Value::Text(value.to_string())
}

impl Filter {
    pub fn hidden_by_learning() -> Self {
        Self {
            is_hidden_by_learning: true,
            ..Self::default()
        }
    }

    /// `score` is the SQL for one.
    fn on_findings(&self, score: &str, conditions: &mut Conditions) {
        if let Some(brand) = &self.brand {
            conditions.require("b.domain = ?", [text(brand)]);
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

    fn on_hosts(&self, conditions: &mut Conditions) {
        if let Some(name) = &self.under {
            let start = backwards(name.ascii());
            let bounds = [text(&start), text(start + "~")];
            conditions.require("h.backwards >= ? AND h.backwards < ?", bounds);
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

impl Project {
    /// The worst first.
    pub fn cases(&self, filter: &Filter) -> Result<Vec<Case>> {
        let columns = "h.name, b.domain, f.score, f.kinds, f.signals, h.status, h.decided_on,
            h.author, h.note, h.noted_on, h.is_own, h.hider, h.first_seen, h.last_seen, h.first_list,
            f.traits";
        let mut cases = self.consistently(|| {
            let lessons = self.lessons()?;
            self.select(columns, filter, |row| read_case(row, &lessons))
        })?;
        cases.par_sort_unstable_by(|a, b| a.finding.rank().cmp(&b.finding.rank()));
        Ok(cases)
    }

    /// A name that imitates two brands counts once.
    pub fn count_names(&self, filter: &Filter) -> Result<u64> {
        let counts = self.select("count(DISTINCT h.id)", filter, |row| count(row, 0))?;
        Ok(counts.into_iter().sum())
    }

    pub fn count_by_brand(&self, filter: &Filter) -> Result<HashMap<Name, u64>> {
        let mut counts = HashMap::new();
        let brands = self.select("b.domain", filter, |row| parsed_or_null::<Name>(row, 0))?;
        for brand in brands.into_iter().flatten() {
            *counts.entry(brand).or_default() += 1;
        }
        Ok(counts)
    }

    /// How many names each hider keeps out of view.
    pub fn count_hidden(&self) -> Result<HashMap<Hider, u64>> {
        let sql = format!(
            "SELECT h.hider, count(DISTINCT h.id) FROM {TABLES}
             WHERE h.hider IS NOT NULL AND NOT {IS_PINNED} AND {} >= {} GROUP BY h.hider",
            self.score_sql()?,
            self.least_score_sql(None)?
        );
        let read = |row: &Row| Ok((parsed(row, 0)?, count(row, 1)?));
        let counts = self.rows(&sql, [], read)?;
        Ok(counts.into_iter().collect())
    }

    pub fn has_hosts(&self) -> Result<bool> {
        self.exists("SELECT 1 FROM hosts", [])
    }

    /// The hosts at or under a name whose status is not this one.
    pub fn hosts_under_with_other_status(&self, name: &Name, status: Status) -> Result<Vec<Name>> {
        let sql = "SELECT name FROM hosts
                   WHERE backwards >= ?1 AND backwards < ?1 || '~' AND status <> ?2";
        self.rows(
            sql,
            [&backwards(name.ascii()), <&str>::from(status)],
            |row| parsed(row, 0),
        )
    }

    /// Every host that the project holds, however faint or hidden.
    pub fn all_names(&self) -> Result<Vec<Name>> {
        Ok(self
            .all_hosts()?
            .into_iter()
            .map(|host| host.name)
            .collect())
    }

    /// For each name, whether the project holds it or a host under it.
    pub fn are_found<'n>(&self, names: impl Iterator<Item = &'n Name>) -> Result<Vec<bool>> {
        self.consistently(|| {
            names
                .map(|name| Ok(!self.hosts_under(name)?.is_empty()))
                .collect()
        })
    }

    fn select<T>(
        &self,
        columns: &str,
        filter: &Filter,
        read: impl FnMut(&Row) -> Result<T>,
    ) -> Result<Vec<T>> {
        self.consistently(|| {
            let score = self.score_sql()?;
            let least = self.least_score_sql(filter.sensitivity)?;
            let mut conditions = Conditions::default();
            match filter.hidden_by {
                None => conditions.require(&format!("h.hider IS NULL OR {IS_PINNED}"), []),
                Some(hider) => {
                    conditions.require(&format!("h.hider = ? AND NOT {IS_PINNED}"), [text(hider)]);
                }
            }
            filter.on_findings(score, &mut conditions);
            filter.on_hosts(&mut conditions);
            if !filter.search.trim().is_empty() {
                self.define_search(&filter.search)?;
                conditions.require("is_searched_for(h.name, h.note)", []);
            }
            let in_view = if filter.is_hidden_by_learning {
                format!("NOT {IS_PINNED} AND f.score >= {least} AND {score} < {least}")
            } else {
                format!("{IS_PINNED} OR {score} >= {least}")
            };
            conditions.require(&in_view, []);
            let sql = format!("SELECT {columns} FROM {TABLES} WHERE {}", conditions.text());
            self.rows(&sql, params_from_iter(conditions.values), read)
        })
    }

    /// A finding's score as the user sees it.
    fn score_sql(&self) -> Result<&'static str> {
        if self.lessons()?.is_empty() {
            return Ok("f.score");
        }
        Ok("taught(f.score, f.traits)")
    }

    /// The least that is in view, for a finding's brand.
    fn least_score_sql(&self, sensitivity: Option<Sensitivity>) -> Result<String> {
        let usual = sensitivity.unwrap_or(self.settings()?.sensitivity);
        let mut least = "CASE b.sensitivity".to_owned();
        for own in Sensitivity::iter() {
            let score = sensitivity.unwrap_or(own).least_score();
            least += &format!(" WHEN '{own}' THEN {}", score.0);
        }
        Ok(format!("{least} ELSE {} END", usual.least_score().0))
    }

    /// SQLite itself knows neither punycode nor the case of any letter outside ASCII.
    fn define_search(&self, search: &str) -> Result<()> {
        let typed = search.trim().to_lowercase();
        // A pasted link or defanged name finds its host.
        let host = typed.parse::<Name>().ok();
        let is_searched_for = move |call: &mut rusqlite::functions::Context| {
            let name = call.get_raw(0).as_str()?;
            let note = call.get_raw(1).as_str()?;
            Ok(name.contains(&typed)
                || host.as_ref().is_some_and(|host| host.ascii() == name)
                || to_unicode(name).contains(&typed)
                || note.to_lowercase().contains(&typed))
        };
        let flags = FunctionFlags::SQLITE_UTF8;
        Ok(self
            .db
            .create_scalar_function("is_searched_for", 2, flags, is_searched_for)?)
    }
}

fn read_case(row: &Row, lessons: &Lessons) -> Result<Case> {
    let mut finding = Finding {
        precedent: None,
        name: parsed(row, 0)?,
        brand: parsed_or_null(row, 1)?,
        score: Score(row.get::<_, Option<u16>>(2)?.unwrap_or_default()),
        kinds: Kinds(row.get::<_, Option<u16>>(3)?.unwrap_or_default()),
        grounds: row
            .get_ref(4)?
            .as_blob_or_null()?
            .unwrap_or_default()
            .into(),
    };
    let standing = Standing {
        status: parsed(row, 5)?,
        decided_on: parsed_or_null(row, 6)?,
        author: shown(row, 7)?,
        note: row.get(8)?,
        noted_on: parsed_or_null(row, 9)?,
        is_own: row.get(10)?,
        hider: parsed_or_null(row, 11)?,
    };
    if !lessons.is_empty() {
        let traits = Traits::unpacked(row.get_ref(15)?.as_blob_or_null()?.unwrap_or_default());
        finding.score = lessons.adjust(finding.score, &traits);
        // A decided name would be counted among its own precedents.
        finding.precedent = lessons
            .precedent(&traits)
            .filter(|_| standing.status == Status::New);
    }
    Ok(Case {
        finding,
        standing,
        first_seen: parsed(row, 12)?,
        last_seen: parsed(row, 13)?,
        source: row.get::<_, Option<i64>>(14)?.map(ListId),
    })
}
