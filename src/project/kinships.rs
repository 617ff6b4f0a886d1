//! Why watched lists brought hosts into the queue, and the findings that are derived from that.

use anyhow::Result;
use rusqlite::params;

use super::Project;
use super::columns::{json_list, parsed};
use super::hosts::Host;
use crate::lookalike::{Finding, Kinship, Sensitivity};
use crate::name::Name;

/// What a finding has for a brand if it is a relative.
pub(super) const NO_BRAND: i64 = 0;

impl Project {
    /// Only a stronger bond replaces what the user has seen. Returns whether it is news.
    pub(super) fn add_kinship(&self, host: &Host, kinship: &Kinship) -> Result<bool> {
        if self
            .kinship(&host.name)?
            .is_some_and(|earlier| earlier.bond >= kinship.bond)
        {
            return Ok(false);
        }
        self.execute(
            "INSERT OR REPLACE INTO kinships VALUES (?, ?)",
            (host.id, serde_json::to_string(kinship)?),
        )?;
        Ok(true)
    }

    pub(super) fn kinship(&self, name: &Name) -> Result<Option<Kinship>> {
        let Some(host) = self.host(name)? else {
            return Ok(None);
        };
        let read = |row: &rusqlite::Row| Ok(serde_json::from_str(row.get_ref(0)?.as_str()?).ok());
        Ok(self
            .first_row("SELECT facts FROM kinships WHERE host = ?", [host.id], read)?
            .flatten())
    }

    /// A host that shows as a lookalike is no relative besides, so the hosts must have been scored.
    pub(super) fn derive_relatives(&self, hosts: &[Host]) -> Result<()> {
        let sql = "SELECT hosts.id, name, facts FROM json_each(?)
                   CROSS JOIN kinships ON host = value CROSS JOIN hosts ON hosts.id = host";
        let ids = json_list(hosts.iter().map(|host| host.id));
        let read = |row: &rusqlite::Row| {
            Ok((
                row.get::<_, i64>(0)?,
                parsed::<Name>(row, 1)?,
                row.get::<_, String>(2)?,
            ))
        };
        let upsert = "INSERT INTO findings VALUES (?1, ?2, NULL, ?3, ?4, x'', ?5)
                      ON CONFLICT DO UPDATE SET (score, kinds, signals) = (?3, ?4, ?5)";
        for (host, name, facts) in self.rows(sql, [ids], read)? {
            let sql = "SELECT 1 FROM findings WHERE host = ? AND brand <> ? AND score >= ?";
            if self.exists(
                sql,
                params![host, NO_BRAND, Sensitivity::default().least_score().0],
            )? {
                self.execute(
                    "DELETE FROM findings WHERE host = ? AND brand = ?",
                    [host, NO_BRAND],
                )?;
                continue;
            }
            let Ok(kinship) = serde_json::from_str(&facts) else {
                continue;
            };
            let Finding {
                score,
                kinds,
                grounds,
                ..
            } = Finding::of_relative(name, kinship);
            self.execute(upsert, params![host, NO_BRAND, score.0, kinds.0, &*grounds])?;
        }
        Ok(())
    }
}
