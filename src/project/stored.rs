//! Trained models and finished analyses. A project has at most one of each kind.

use anyhow::Result;
use rusqlite::{OptionalExtension, params};

use super::{Project, now};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::IntoStaticStr, strum::EnumString)]
#[strum(serialize_all = "kebab-case")]
pub enum Slot {
    /// The finished models, which replace the shipped ones.
    Phishgan,
    Identifier,
    /// The latest checkpoint of a course, finished or not.
    PhishganCheckpoint,
    IdentifierCheckpoint,
    Scenarios,
    Families,
    FamilyTitles,
    Forecast,
    /// SeqGAN's.
    Generators,
    Risk,
}

/// Changes whenever its slot is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Edition(i64);

impl Project {
    pub fn editions(&self) -> Result<Vec<(Slot, Edition)>> {
        let all = self.rows("SELECT slot, id FROM stored", [], |row| {
            Ok((row.get_ref(0)?.as_str()?.parse().ok(), Edition(row.get(1)?)))
        })?;
        Ok(all
            .into_iter()
            .filter_map(|(slot, edition)| Some((slot?, edition)))
            .collect())
    }

    pub fn stored(&self, slot: Slot) -> Result<Option<Vec<u8>>> {
        Ok(self
            .db
            .query_row(
                "SELECT bytes FROM stored WHERE slot = ?",
                [<&str>::from(slot)],
                |row| row.get(0),
            )
            .optional()?)
    }

    /// Fills some slots and empties others, all at once.
    pub fn store(&mut self, slots: &[(Slot, Option<&[u8]>)]) -> Result<()> {
        self.write(|db| {
            for &(slot, bytes) in slots {
                db.execute("DELETE FROM stored WHERE slot = ?", [<&str>::from(slot)])?;
                if let Some(bytes) = bytes {
                    db.execute(
                        "INSERT INTO stored (slot, time, bytes) VALUES (?, ?, ?)",
                        params![<&str>::from(slot), now(), bytes],
                    )?;
                }
            }
            Ok(())
        })
    }

    pub fn stored_json<T: serde::de::DeserializeOwned>(&self, slot: Slot) -> Result<Option<T>> {
        let damaged = |_| {
            anyhow::anyhow!(
                "The project's stored {} result is damaged. Run it again",
                <&str>::from(slot)
            )
        };
        self.stored(slot)?
            .map(|bytes| serde_json::from_slice(&bytes).map_err(damaged))
            .transpose()
    }

    pub fn store_json(&mut self, slot: Slot, value: &impl serde::Serialize) -> Result<()> {
        self.store(&[(slot, Some(&serde_json::to_vec(value)?))])
    }
}
