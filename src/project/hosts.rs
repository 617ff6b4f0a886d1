//! The names that the project has seen or been given.

use std::fmt;
use std::str::FromStr;

use anyhow::Result;
use itertools::Itertools;
use jiff::Timestamp;
use jiff::civil::Date;
use rusqlite::Params;

use super::Project;
use super::columns::parsed;
use crate::calendar;
use crate::name::Name;

/// When a source saw a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Seen {
    pub day: Date,
    /// `None` where the source gave only the day.
    time: Option<Timestamp>,
}

impl Seen {
    pub fn on(day: Date) -> Self {
        Self { day, time: None }
    }

    pub fn at(time: Timestamp) -> Self {
        Self {
            day: calendar::day(time),
            time: Some(time),
        }
    }

    /// In RFC 3339. A day without a time starts at midnight UTC.
    pub fn timestamp(self) -> String {
        match self.time {
            Some(time) => time.to_string(),
            None => format!("{}T00:00:00Z", self.day),
        }
    }

    pub fn spoken(self) -> String {
        match self.time {
            Some(time) => calendar::spoken_time(time),
            None => calendar::spoken(self.day),
        }
    }
}

/// As it is stored, which sorts by time.
impl fmt::Display for Seen {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.time {
            Some(time) => write!(f, "{} {}", self.day, time.as_second()),
            None => self.day.fmt(f),
        }
    }
}

impl FromStr for Seen {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let Some((day, second)) = text.split_once(' ') else {
            return Ok(Self::on(text.parse()?));
        };
        Ok(Self {
            day: day.parse()?,
            time: Some(Timestamp::from_second(second.parse()?)?),
        })
    }
}

#[derive(Clone, Debug)]
pub(super) struct Host {
    pub id: i64,
    pub name: Name,
}

/// `com.acme.www.` for `www.acme.com`. Every host under a domain starts with the domain's.
pub(super) fn backwards(name: &str) -> String {
    name.rsplit('.').join(".") + "."
}

impl Project {
    /// `sql` selects an id and a name.
    pub(super) fn hosts(&self, sql: &str, params: impl Params) -> Result<Vec<Host>> {
        self.rows(sql, params, |row| {
            Ok(Host {
                id: row.get(0)?,
                name: parsed(row, 1)?,
            })
        })
    }

    pub(super) fn all_hosts(&self) -> Result<Vec<Host>> {
        self.hosts("SELECT id, name FROM hosts", [])
    }

    /// The name itself too.
    pub(super) fn hosts_under(&self, name: &Name) -> Result<Vec<Host>> {
        // No character of a name sorts after the tilde.
        let sql = "SELECT id, name FROM hosts WHERE backwards >= ?1 AND backwards < ?1 || '~'";
        self.hosts(sql, [backwards(name.ascii())])
    }

    pub(super) fn host(&self, name: &Name) -> Result<Option<Host>> {
        let sql = "SELECT id, name FROM hosts WHERE backwards = ?";
        Ok(self.hosts(sql, [backwards(name.ascii())])?.pop())
    }

    /// `list` is where it was seen. Without one, the user has added it.
    pub(super) fn insert_host(&self, name: &Name, seen: Seen, list: Option<i64>) -> Result<Host> {
        let sql = "INSERT INTO hosts (name, backwards, first_seen, last_seen, first_list, added)
                   VALUES (?1, ?2, ?3, ?3, ?4, iif(?4 IS NULL, ?3, NULL))";
        let values = (
            name.ascii(),
            backwards(name.ascii()),
            seen.to_string(),
            list,
        );
        self.execute(sql, values)?;
        Ok(Host {
            id: self.db.last_insert_rowid(),
            name: name.clone(),
        })
    }

    /// Derives when and where a host was first and last seen.
    pub(super) fn refresh_seen(&self, host: &Host) -> Result<()> {
        let sql = "UPDATE hosts SET (first_seen, last_seen, first_list) = (
                       SELECT min(seen), max(seen), (
                           SELECT list FROM sightings WHERE host = ?1 ORDER BY seen, check_id
                       )
                       FROM (SELECT seen FROM sightings WHERE host = ?1 UNION ALL SELECT added)
                   ) WHERE id = ?1";
        self.execute(sql, [host.id])?;
        Ok(())
    }

    /// Tidies up after some of the hosts' sightings were removed.
    ///
    /// A host with none left goes, unless a person has said something about it.
    pub(super) fn after_losing_sightings(&self, hosts: &[Host]) -> Result<()> {
        let keep = "UPDATE hosts SET added = coalesce(added, first_seen)
                    WHERE id = ? AND (status <> 'new' OR note <> '' OR added IS NOT NULL)";
        let first_check = "UPDATE findings
                           SET first_check = (SELECT min(check_id) FROM sightings WHERE host = ?1)
                           WHERE host = ?1 AND first_check NOT IN (
                               SELECT check_id FROM sightings WHERE host = ?1
                           )";
        for host in hosts {
            let is_seen = self.exists("SELECT 1 FROM sightings WHERE host = ?", [host.id])?;
            if is_seen || self.execute(keep, [host.id])? > 0 {
                self.refresh_seen(host)?;
                self.execute(first_check, [host.id])?;
            } else {
                self.execute("DELETE FROM hosts WHERE id = ?", [host.id])?;
            }
        }
        self.execute(
            "DELETE FROM clues WHERE host NOT IN (SELECT id FROM hosts)",
            [],
        )?;
        self.drop_emptied_campaigns()?;
        self.renew_findings_edition()
    }
}
