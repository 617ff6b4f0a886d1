//! The latest evidence about each name.

use anyhow::{Context, Result};
use rusqlite::{OptionalExtension, params};

use super::{Project, parsed};
use crate::lookup::Observation;
use crate::name::Name;

fn read(json: &str) -> Result<Observation> {
    serde_json::from_str(json).context("it is damaged")
}

impl Project {
    /// Changes whenever the observations do.
    pub fn observations_edition(&self) -> Result<Option<i64>> {
        Ok(self
            .db
            .query_row("SELECT max(id) FROM observations", [], |row| row.get(0))?)
    }

    pub fn observations(&self) -> Result<Vec<(Name, Observation)>> {
        self.rows("SELECT name, facts FROM observations", [], |row| {
            Ok((parsed(row, 0)?, read(row.get_ref(1)?.as_str()?)?))
        })
    }

    /// Sets the `change` of each observation to what differs from the last one, if anything does.
    pub fn observe(&mut self, all: &mut [(Name, Observation)]) -> Result<()> {
        self.write(|db| {
            let mut select = db.prepare("SELECT facts FROM observations WHERE name = ?")?;
            let mut replace =
                db.prepare("INSERT OR REPLACE INTO observations (name, facts) VALUES (?, ?)")?;
            for (name, seen) in all {
                let earlier: Option<String> = select
                    .query_row([name.ascii()], |row| row.get(0))
                    .optional()?;
                let earlier = earlier
                    .as_deref()
                    .map(read)
                    .transpose()?
                    .unwrap_or_default();
                let (known, kept) = (earlier.change.clone(), seen.clone().following(earlier));
                replace.execute(params![name.ascii(), serde_json::to_string(&kept)?])?;
                seen.change = kept.change.filter(|change| Some(change) != known.as_ref());
            }
            Ok(())
        })
    }
}
