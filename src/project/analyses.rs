//! Trained models and finished analyses, each with a version of its own. A project has one of each kind.

use anyhow::{Context, Result, ensure};
use jiff::Timestamp;
use rusqlite::params;

use super::Project;
use super::lists::ListId;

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

impl Slot {
    /// Raise a kind's when its bytes change their meaning, and convert the earlier ones in `stored`.
    fn version(self) -> i64 {
        1
    }

    fn word(self) -> &'static str {
        self.into()
    }
}

/// Changes whenever its slot is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Edition {
    row: i64,
    time: i64,
}

impl Project {
    pub fn filled_slots(&self) -> Result<Vec<(Slot, Edition)>> {
        let all = self.rows("SELECT slot, id, time FROM analyses", [], |row| {
            let edition = Edition {
                row: row.get(1)?,
                time: row.get(2)?,
            };
            let slot = row.get_ref(0)?.as_str()?.parse().ok();
            Ok(slot.map(|slot| (slot, edition)))
        })?;
        Ok(all.into_iter().flatten().collect())
    }

    pub fn stored(&self, slot: Slot) -> Result<Option<Vec<u8>>> {
        let sql = "SELECT version, bytes FROM analyses WHERE slot = ?";
        self.first_row(sql, [slot.word()], |row| {
            ensure!(
                row.get::<_, i64>(0)? <= slot.version(),
                "A newer Glyphwatch made the project's {} result. Update the program, or run it again",
                slot.word()
            );
            Ok(row.get(1)?)
        })
    }

    /// `list` is the one that it was made from.
    pub fn store(&mut self, slot: Slot, bytes: &[u8], list: Option<ListId>) -> Result<()> {
        self.edit(|project| {
            project.clear(slot)?;
            let sql = "INSERT INTO analyses (slot, version, time, bytes, list)
                       VALUES (?, ?, ?, ?, (SELECT id FROM lists WHERE id = ?))";
            let now = Timestamp::now().as_second();
            let list = list.map(|list| list.0);
            project.execute(sql, params![slot.word(), slot.version(), now, bytes, list])?;
            Ok(())
        })
    }

    pub fn clear(&mut self, slot: Slot) -> Result<()> {
        self.edit(|project| {
            project.execute("DELETE FROM analyses WHERE slot = ?", [slot.word()])?;
            Ok(())
        })
    }

    pub fn stored_json<T: serde::de::DeserializeOwned>(&self, slot: Slot) -> Result<Option<T>> {
        let Some(bytes) = self.stored(slot)? else {
            return Ok(None);
        };
        let damaged = || {
            format!(
                "The project's stored {} result is damaged. Run it again",
                slot.word()
            )
        };
        serde_json::from_slice(&bytes)
            .ok()
            .map(Some)
            .with_context(damaged)
    }

    pub fn store_json(
        &mut self,
        slot: Slot,
        value: &impl serde::Serialize,
        list: Option<ListId>,
    ) -> Result<()> {
        self.store(slot, &serde_json::to_vec(value)?, list)
    }
}
