//! What the user decided about names, and the rules that hide findings.

use anyhow::Result;
use jiff::Timestamp;
use rusqlite::params;

use super::{Project, now, parsed, shown, time};
use crate::name::Name;

#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    strum::Display,
    strum::EnumString,
    strum::EnumIter,
    strum::IntoStaticStr,
    clap::ValueEnum,
)]
#[strum(serialize_all = "lowercase")]
pub enum Status {
    #[default]
    New,
    Confirmed,
    Watching,
    Reported,
    Dismissed,
    Ours,
}

impl Status {
    pub fn is_proven_bad(self) -> bool {
        matches!(self, Self::Confirmed | Self::Reported)
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Decision {
    pub status: Status,
    /// As typed. It may hold anything, so it is shown through `inert`.
    pub note: String,
}

/// What to change about a name. `None` leaves that part as it is.
#[derive(Clone, Debug, PartialEq)]
pub struct Mark {
    pub name: Name,
    pub status: Option<Status>,
    pub note: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RuleId(i64);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum RuleKind {
    /// The name contains the text.
    #[default]
    Text,
    /// The name ends in these labels.
    Suffix,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Rule {
    pub id: RuleId,
    pub kind: RuleKind,
    pub text: String,
}

impl Project {
    pub fn decisions(&self) -> Result<Vec<(Name, Decision)>> {
        self.rows("SELECT name, status, note FROM decisions", [], |row| {
            Ok((
                parsed(row, 0)?,
                Decision {
                    status: parsed(row, 1)?,
                    note: row.get(2)?,
                },
            ))
        })
    }

    /// Newest first.
    pub fn history(&self, name: &Name) -> Result<Vec<(Timestamp, Decision)>> {
        let sql = "SELECT time, status, note FROM history WHERE name = ? ORDER BY id DESC";
        self.rows(sql, [name.ascii()], |row| {
            Ok((
                time(row, 0)?,
                Decision {
                    status: parsed(row, 1)?,
                    note: row.get(2)?,
                },
            ))
        })
    }

    /// Returns the marks that would undo it. A mark that changes nothing leaves no trace in the history.
    pub fn mark(&mut self, marks: &[Mark]) -> Result<Vec<Mark>> {
        self.write(|db| {
            let mut undo = Vec::new();
            for Mark { name, status, note } in marks {
                let mut read =
                    db.prepare_cached("SELECT status, note FROM decisions WHERE name = ?")?;
                let old = read
                    .query_and_then([name.ascii()], |row| {
                        anyhow::Ok(Decision {
                            status: parsed(row, 0)?,
                            note: row.get(1)?,
                        })
                    })?
                    .next();
                let old = old.transpose()?.unwrap_or_default();
                let new = Decision {
                    status: status.unwrap_or(old.status),
                    note: note.clone().unwrap_or_else(|| old.note.clone()),
                };
                if new != old {
                    let word = <&str>::from(new.status);
                    db.prepare_cached("INSERT OR REPLACE INTO decisions VALUES (?, ?, ?)")?
                        .execute([name.ascii(), word, &new.note])?;
                    db.prepare_cached(
                        "INSERT INTO history (name, status, note, time) VALUES (?, ?, ?, ?)",
                    )?
                    .execute(params![name.ascii(), word, new.note, now()])?;
                    undo.push(Mark {
                        name: name.clone(),
                        status: status.map(|_| old.status),
                        note: note.as_ref().map(|_| old.note),
                    });
                }
            }
            Ok(undo)
        })
    }

    /// Typing a note saves at every key. One entry in the history stands for all those of the last minute.
    pub fn type_note(&mut self, name: &Name, note: &str) -> Result<()> {
        self.mark(&[Mark {
            name: name.clone(),
            status: None,
            note: Some(note.to_owned()),
        }])?;
        let sql = "DELETE FROM history WHERE id = (SELECT id FROM (
                       SELECT id, time, status = lag(status) OVER turn AND status = lead(status) OVER turn AS is_draft
                       FROM history WHERE name = ? WINDOW turn AS (ORDER BY id) ORDER BY id DESC LIMIT 1 OFFSET 1
                   ) WHERE time > ? - 60 AND coalesce(is_draft, (SELECT status = 'new' FROM decisions WHERE name = ?1)))";
        self.write(|db| Ok(db.execute(sql, params![name.ascii(), now()]).map(drop)?))
    }

    pub fn rules(&self) -> Result<Vec<Rule>> {
        self.rows("SELECT id, kind, text FROM rules ORDER BY id", [], |row| {
            Ok(Rule {
                id: RuleId(row.get(0)?),
                kind: parsed(row, 1)?,
                text: shown(row, 2)?,
            })
        })
    }

    pub fn add_rule(&mut self, kind: RuleKind, text: &str) -> Result<()> {
        self.write(|db| {
            Ok(db
                .execute(
                    "INSERT OR IGNORE INTO rules (kind, text) VALUES (?, ?)",
                    [&kind.to_string(), text],
                )
                .map(drop)?)
        })
    }

    pub fn remove_rule(&mut self, rule: RuleId) -> Result<()> {
        self.write(|db| {
            Ok(db
                .execute("DELETE FROM rules WHERE id = ?", [rule.0])
                .map(drop)?)
        })
    }
}
