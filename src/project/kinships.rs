//! Why watched lists brought hosts into the queue, and the findings that are derived from that.

use anyhow::Result;
use rusqlite::params;

use super::Project;
use super::columns::{json_list, parsed};
use super::hosts::Host;
use crate::lookalike::{Finding, Kinship};
use crate::name::Name;

/// What a finding has for a brand if it is a relative.
pub(super) const NO_BRAND: i64 = 0;

impl Project {
    /// The first stays, since it is what the user has seen. Returns whether this is the first.
    pub(super) fn add_kinship(&self, host: &Host, kinship: &Kinship) -> Result<bool> {
        let values = (host.id, serde_json::to_string(kinship)?);
        Ok(self.execute("INSERT OR IGNORE INTO kinships VALUES (?, ?)", values)? > 0)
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
