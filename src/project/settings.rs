//! The choices that travel with a project.

use anyhow::Result;

use super::Project;
use crate::lookalike::Sensitivity;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Settings {
    pub sensitivity: Sensitivity,
    /// The user's own, separated by commas.
    pub lure_words: String,
    /// Its names are made up, and every screen says so.
    pub is_example: bool,
}

impl Project {
    pub fn settings(&self) -> Result<Settings> {
        let mut settings = Settings::default();
        for (key, value) in self.rows("SELECT key, value FROM settings", [], |row| {
            Ok(<(String, String)>::try_from(row)?)
        })? {
            match key.as_str() {
                "sensitivity" => settings.sensitivity = value.parse().unwrap_or_default(),
                "lure words" => settings.lure_words = value,
                "example" => settings.is_example = true,
                _ => {}
            }
        }
        Ok(settings)
    }

    pub fn set_sensitivity(&mut self, sensitivity: Sensitivity) -> Result<()> {
        self.set("sensitivity", &sensitivity.to_string())
    }

    pub fn set_lure_words(&mut self, words: &str) -> Result<()> {
        self.set("lure words", words)
    }

    pub fn mark_as_example(&mut self) -> Result<()> {
        self.set("example", "yes")
    }

    fn set(&mut self, key: &str, value: &str) -> Result<()> {
        self.write(|db| {
            Ok(db
                .execute(
                    "INSERT OR REPLACE INTO settings VALUES (?, ?)",
                    [key, value],
                )
                .map(drop)?)
        })
    }
}
