//! Asks for the findings that a screen or a command shows.

use std::cmp::Reverse;
use std::collections::HashMap;

use anyhow::Result;
use itertools::Itertools;
use rayon::slice::ParallelSliceMut;
use rusqlite::functions::FunctionFlags;
use rusqlite::{Row, params_from_iter};
use strum::IntoEnumIterator;

use super::Project;
use super::campaigns::CampaignId;
use super::columns::{count, parsed, parsed_or_null, shown};
use super::decisions::Status;
use super::filter::{Conditions, Filter, text};
use super::hosts::{Seen, backwards};
use super::lists::ListId;
use super::search::Search;
use super::standing::{Hider, Standing};
use crate::lookalike::{Finding, Kinds, Lessons, Score, Sensitivity, Traits};
use crate::name::Name;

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
    pub campaign: Option<CampaignId>,
}

/// A name that is in view.
pub(super) struct Listed {
    pub name: Name,
    pub status: Status,
    pub is_pinned: bool,
}

impl Project {
    /// The worst first.
    pub fn cases(&self, filter: &Filter) -> Result<Vec<Case>> {
        let columns = "h.name, b.domain, f.score, f.kinds, f.signals, h.status, h.decided_on,
            h.author, h.note, h.noted_on, h.is_own, h.hider, h.first_seen, h.last_seen, h.first_list,
            f.traits, h.campaign";
        let mut cases = self.consistently(|| {
            let lessons = self.lessons()?;
            self.select(columns, filter, |row| read_case(row, &lessons))
        })?;
        cases.par_sort_unstable_by(|a, b| a.finding.rank().cmp(&b.finding.rank()));
        Ok(cases)
    }

    /// The worst first.
    pub(super) fn names_in_view(&self, filter: &Filter) -> Result<Vec<Listed>> {
        let columns = format!("h.name, h.status, {IS_PINNED}, f.score");
        let mut names = self.select(&columns, filter, |row| {
            let listed = Listed {
                name: parsed(row, 0)?,
                status: parsed(row, 1)?,
                is_pinned: row.get(2)?,
            };
            Ok((Reverse(row.get::<_, Option<u16>>(3)?), listed))
        })?;
        names.sort_by_key(|&(score, _)| score);
        let names = names.into_iter().map(|(_, listed)| listed);
        Ok(names
            .unique_by(|listed| listed.name.fingerprint())
            .collect())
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
                let sql = "is_searched_for(h.name, h.note || ' ' ||
                           coalesce((SELECT title FROM campaigns WHERE id = h.campaign AND is_named), ''))";
                conditions.require(sql, []);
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
        let search = Search::parse(search)?;
        let is_searched_for = move |call: &mut rusqlite::functions::Context| {
            Ok(search.finds(call.get_raw(0).as_str()?, call.get_raw(1).as_str()?))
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
        campaign: row.get::<_, Option<i64>>(16)?.map(CampaignId),
    })
}
