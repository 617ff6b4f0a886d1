//! Trained models and finished analyses, each with a version of its own. Each list has at most one of a kind.

use anyhow::{Context, Result, ensure};
use jiff::Timestamp;
use rusqlite::params;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::Project;
use super::columns::time;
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
    /// What a list's file had beside its names.
    OtherColumns,
    Families,
    FamilyTitles,
    Relatives,
    Forecast,
    /// SeqGAN's.
    Generators,
    Risk,
}

impl Slot {
    /// Raise a kind's when its bytes change their meaning, and convert the earlier ones in `converted`.
    fn version(self) -> i64 {
        match self {
            Self::Families | Self::Forecast => 2,
            _ => 1,
        }
    }

    fn word(self) -> &'static str {
        self.into()
    }

    fn damaged(self) -> String {
        format!(
            "The project's stored {} result is damaged. Run it again",
            self.word()
        )
    }

    /// From version 1.
    fn converted(self, bytes: &[u8]) -> Option<Vec<u8>> {
        let mut old: Value = serde_json::from_slice(bytes).ok()?;
        if self == Self::Families {
            let mut grouping = Vec::new();
            for (place, family) in old["portrait"]["families"].as_array()?.iter().enumerate() {
                grouping.extend(
                    family["members"]
                        .as_array()?
                        .iter()
                        .map(|name| json!([name, place])),
                );
            }
            let recipe = json!({ "preset": "Paper", "k": old["k"], "seed": old["seed"] });
            old = json!({
                "list": old["list"], "recipe": recipe, "grouping": grouping, "curves": old["curves"], "is_edited": false
            });
        } else {
            let is_against_later = old["forecast"]["against_later"] == true;
            for candidate in old.pointer_mut("/forecast/candidates")?.as_array_mut()? {
                let candidate = candidate.as_object_mut()?;
                let rate = candidate.remove("chance")?;
                candidate.insert("chance".into(), json!(is_against_later.then_some(&rate)));
                candidate.insert("hit_rate".into(), rate);
                candidate.insert("sources".into(), json!([]));
            }
        }
        serde_json::to_vec(&old).ok()
    }
}

/// One stored analysis. Writing it again makes another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Edition {
    pub slot: Slot,
    /// The one that it was made from.
    pub list: Option<ListId>,
    pub time: Timestamp,
    row: i64,
}

impl Project {
    /// Newest first.
    pub fn analyses(&self) -> Result<Vec<Edition>> {
        let all = self.rows(
            "SELECT slot, list, time, id FROM analyses ORDER BY id DESC",
            [],
            |row| {
                let Ok(slot) = row.get_ref(0)?.as_str()?.parse() else {
                    return Ok(None);
                };
                let list = row.get::<_, Option<i64>>(1)?.map(ListId);
                Ok(Some(Edition {
                    slot,
                    list,
                    time: time(row, 2)?,
                    row: row.get(3)?,
                }))
            },
        )?;
        Ok(all.into_iter().flatten().collect())
    }

    pub fn stored(&self, slot: Slot) -> Result<Option<Vec<u8>>> {
        self.stored_of(slot, None)
    }

    fn stored_of(&self, slot: Slot, list: Option<ListId>) -> Result<Option<Vec<u8>>> {
        let sql = "SELECT version, bytes FROM analyses WHERE slot = ? AND list IS ?";
        self.first_row(sql, (slot.word(), list.map(|list| list.0)), |row| {
            let version: i64 = row.get(0)?;
            ensure!(
                version <= slot.version(),
                "A newer Glyphwatch made the project's {} result. Update the program, or run it again",
                slot.word()
            );
            if version == slot.version() {
                return Ok(row.get(1)?);
            }
            slot.converted(row.get_ref(1)?.as_blob()?).with_context(|| slot.damaged())
        })
    }

    /// `list` is the one that it was made from.
    pub fn store(&mut self, slot: Slot, bytes: &[u8], list: Option<ListId>) -> Result<()> {
        self.edit(|project| {
            let list = list.map(|list| list.0);
            let is_there = list.is_none() || project.exists("SELECT 1 FROM lists WHERE id = ?", [list])?;
            ensure!(is_there, "The list was removed meanwhile");
            let sql = "INSERT OR REPLACE INTO analyses (slot, version, time, bytes, list) VALUES (?, ?, ?, ?, ?)";
            let now = Timestamp::now().as_second();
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

    pub fn stored_json<T: DeserializeOwned>(&self, slot: Slot) -> Result<Option<T>> {
        self.analysis(slot, None)
    }

    pub fn analysis<T: DeserializeOwned>(
        &self,
        slot: Slot,
        list: Option<ListId>,
    ) -> Result<Option<T>> {
        let Some(bytes) = self.stored_of(slot, list)? else {
            return Ok(None);
        };
        serde_json::from_slice(&bytes)
            .ok()
            .map(Some)
            .with_context(|| slot.damaged())
    }

    /// The lists that have an analysis of this kind, that of the newest analysis first.
    pub fn lists_with(&self, slot: Slot) -> Result<Vec<Option<ListId>>> {
        let own = self
            .analyses()?
            .into_iter()
            .filter(|edition| edition.slot == slot);
        Ok(own.map(|edition| edition.list).collect())
    }

    pub fn store_json(
        &mut self,
        slot: Slot,
        value: &impl Serialize,
        list: Option<ListId>,
    ) -> Result<()> {
        self.store(slot, &serde_json::to_vec(value)?, list)
    }
}
