//! Applies what the decisions teach to the scores, as findings are asked for. Nothing of it is stored.

use std::sync::Arc;

use anyhow::Result;
use itertools::Itertools;
use rusqlite::Row;
use rusqlite::functions::{Context, FunctionFlags};

use super::Project;
use super::columns::parsed;
use super::decisions::Status;
use crate::lookalike::{Lessons, Score, Traits, Verdict};
use crate::name::Name;

/// Only the newest teach, so that learning takes no longer in an old project.
const MOST_VERDICTS: i64 = 20_000;

/// Lessons, with the state of the project that they were learnt from.
pub(super) struct Learnt {
    last_decision: Option<i64>,
    findings_edition: String,
    lessons: Arc<Lessons>,
}

/// A decided host under one brand.
struct Decided {
    host: Name,
    brand: i64,
    verdict: Verdict,
}

fn read_decided(row: &Row) -> Result<Decided> {
    Ok(Decided {
        host: parsed(row, 0)?,
        brand: row.get(1)?,
        verdict: Verdict {
            score: Score(row.get(2)?),
            traits: Traits::unpacked(row.get_ref(3)?.as_blob()?),
            is_aimed: parsed::<Status>(row, 4)?.is_proven_bad(),
        },
    })
}

impl Project {
    /// Also defines `taught(score, traits)` for SQL.
    pub(super) fn lessons(&self) -> Result<Arc<Lessons>> {
        let sql = "SELECT time FROM decisions ORDER BY id DESC LIMIT 1";
        let last_decision = self.first_row(sql, [], |row| Ok(row.get(0)?))?;
        let findings_edition = self.editions()?.findings;
        if let Some(learnt) = &*self.learnt.borrow()
            && learnt.last_decision == last_decision
            && learnt.findings_edition == findings_edition
        {
            return Ok(learnt.lessons.clone());
        }
        let lessons = Arc::new(Lessons::learn(&self.verdicts()?));
        self.define_taught(lessons.clone())?;
        self.learnt.replace(Some(Learnt {
            last_decision,
            findings_edition,
            lessons: lessons.clone(),
        }));
        Ok(lessons)
    }

    fn verdicts(&self) -> Result<Vec<Verdict>> {
        if self.settings()?.ignores_decisions {
            return Ok(Vec::new());
        }
        let sql = "SELECT name, brand, score, traits, status
                   FROM hosts CROSS JOIN findings ON host = id
                   WHERE status IN ('confirmed', 'reported', 'dismissed') AND NOT is_own AND score > 0 AND brand <> 0
                   ORDER BY id DESC LIMIT ?";
        let mut decided = self.rows(sql, [MOST_VERDICTS], read_decided)?;
        decided.sort_by_key(|one| std::cmp::Reverse(one.verdict.score));
        // A site is one decision, however many hosts it has. To confirm it is to say that it
        // imitates the brand that it is most like, while to dismiss it clears it of them all.
        let decision = |one: &Decided| {
            let brand = Some(one.brand).filter(|_| !one.verdict.is_aimed);
            (one.host.site().to_owned(), brand)
        };
        Ok(decided
            .into_iter()
            .unique_by(decision)
            .map(|one| one.verdict)
            .collect())
    }

    fn define_taught(&self, lessons: Arc<Lessons>) -> Result<()> {
        let taught = move |call: &mut Context| {
            let Some(traits) = call.get_raw(1).as_blob_or_null()? else {
                return Ok(None);
            };
            Ok(Some(
                lessons
                    .adjust(Score(call.get(0)?), &Traits::unpacked(traits))
                    .0,
            ))
        };
        Ok(self
            .db
            .create_scalar_function("taught", 2, FunctionFlags::SQLITE_UTF8, taught)?)
    }
}
