//! The choices that travel with a project, and its notes to itself.

use anyhow::Result;

use super::Project;
use crate::lookalike::Sensitivity;
use crate::name::inert;

const TITLE: &str = "title";
const SENSITIVITY: &str = "sensitivity";
const LURE_WORDS: &str = "lure words";
const IGNORES_DECISIONS: &str = "ignores decisions";
const WATCHES_CONFIRMED: &str = "watches confirmed";
const EXAMPLE: &str = "example";
const IDENTITY: &str = "identity";
const CONTENTS_EDITION: &str = "contents edition";
const FINDINGS_EDITION: &str = "findings edition";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Settings {
    /// Safe to show. Empty if the project goes by its file's name.
    pub title: String,
    pub sensitivity: Sensitivity,
    /// The user's own, separated by commas.
    pub lure_words: String,
    /// Learning is switched off.
    pub ignores_decisions: bool,
    /// Every check brings the relatives of the confirmed findings.
    pub watches_confirmed: bool,
    /// Its names are made up, and every screen says so.
    pub is_example: bool,
}

/// Random, so that two copies of a project that have gone their own ways never agree.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Editions {
    /// Changes with anything but decisions.
    pub contents: String,
    /// Changes when findings come, go or are rescored.
    pub findings: String,
}

impl Project {
    pub fn settings(&self) -> Result<Settings> {
        Ok(Settings {
            title: inert(&self.setting(TITLE)?).into_owned(),
            sensitivity: self.setting(SENSITIVITY)?.parse().unwrap_or_default(),
            lure_words: self.setting(LURE_WORDS)?,
            ignores_decisions: !self.setting(IGNORES_DECISIONS)?.is_empty(),
            watches_confirmed: !self.setting(WATCHES_CONFIRMED)?.is_empty(),
            is_example: !self.setting(EXAMPLE)?.is_empty(),
        })
    }

    /// The file keeps its name, which scripts go by.
    pub fn rename(&mut self, title: &str) -> Result<()> {
        self.edit(|project| project.set(TITLE, title.trim()))
    }

    pub fn set_sensitivity(&mut self, sensitivity: Sensitivity) -> Result<()> {
        self.edit(|project| {
            project.set(SENSITIVITY, sensitivity.into())?;
            project.renew_findings_edition()
        })
    }

    pub fn set_learning(&mut self, is_on: bool) -> Result<()> {
        self.write(|project| {
            project.set(IGNORES_DECISIONS, if is_on { "" } else { "yes" })?;
            project.renew_findings_edition()
        })
    }

    pub fn set_watching_confirmed(&mut self, is_on: bool) -> Result<()> {
        self.edit(|project| project.set(WATCHES_CONFIRMED, if is_on { "yes" } else { "" }))
    }

    pub fn set_lure_words(&mut self, words: &str) -> Result<()> {
        self.edit(|project| project.set(LURE_WORDS, words))
    }

    pub fn mark_as_example(&mut self) -> Result<()> {
        self.edit(|project| project.set(EXAMPLE, "yes"))
    }

    pub fn editions(&self) -> Result<Editions> {
        Ok(Editions {
            contents: self.setting(CONTENTS_EDITION)?,
            findings: self.setting(FINDINGS_EDITION)?,
        })
    }

    /// The same in every copy of a project.
    pub(super) fn identity(&self) -> Result<String> {
        self.setting(IDENTITY)
    }

    pub(super) fn renew_contents_edition(&self) -> Result<()> {
        self.set(CONTENTS_EDITION, &fastrand::u64(..).to_string())
    }

    pub(super) fn renew_findings_edition(&self) -> Result<()> {
        self.set(FINDINGS_EDITION, &fastrand::u64(..).to_string())?;
        self.renew_contents_edition()
    }

    /// Empty if it was never set.
    pub(super) fn setting(&self, key: &str) -> Result<String> {
        let sql = "SELECT value FROM settings WHERE key = ?";
        let value = self.first_row(sql, [key], |row| Ok(row.get(0)?))?;
        Ok(value.unwrap_or_default())
    }

    pub(super) fn set(&self, key: &str, value: &str) -> Result<()> {
        self.execute(
            "INSERT OR REPLACE INTO settings VALUES (?, ?)",
            [key, value],
        )?;
        Ok(())
    }
}
