//! What belongs to the person and not to a project: where new projects go, the recent ones, and preferences.

use std::path::{Path, PathBuf};

use super::devices::Rates;
use anyhow::{Context, Result};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::project::EXTENSION;

const PREFERENCES: &str = "preferences.json";
const RATES: &str = "devices.json";
const RECENT_PROJECTS: usize = 8;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Appearance {
    #[default]
    System,
    Light,
    Dark,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Preferences {
    /// The latest first.
    pub recent: Vec<PathBuf>,
    /// Who makes the decisions in the window. Empty for whoever is logged in.
    pub author: String,
    pub appearance: Appearance,
    pub device: crate::compute::Choice,
    /// `None` while lookups are off. It is kept here so that no project can switch them on.
    pub lookups: Option<crate::lookup::Sources>,
}

impl Preferences {
    pub fn remember(&mut self, project: &Path) {
        self.recent.retain(|other| other != project);
        self.recent.insert(0, project.to_owned());
        self.recent.truncate(RECENT_PROJECTS);
    }
}

#[derive(Clone)]
pub struct Home(pub PathBuf);

impl Home {
    /// `GLYPHWATCH_HOME`, or the system's folder for application data.
    pub fn of_user() -> Result<Self> {
        let folder = std::env::var_os("GLYPHWATCH_HOME")
            .map(PathBuf::from)
            .or_else(|| Some(dirs::data_dir()?.join("glyphwatch")));
        folder.map(Self).context(
            "There is no home folder. Set GLYPHWATCH_HOME to a folder for projects and preferences",
        )
    }

    fn file(&self, name: &str) -> Result<PathBuf> {
        std::fs::create_dir_all(&self.0)
            .with_context(|| format!("Cannot create the folder {}", self.0.display()))?;
        Ok(self.0.join(name))
    }

    pub fn logs(&self) -> PathBuf {
        self.0.join("logs")
    }

    /// Where it is noted which project files are known to be sound.
    pub fn stamps(&self) -> PathBuf {
        self.0.join("stamps")
    }

    /// The default if there is none yet, or it cannot be read.
    fn read<T: DeserializeOwned + Default>(&self, file: &str) -> T {
        let bytes = std::fs::read(self.0.join(file)).unwrap_or_default();
        serde_json::from_slice(&bytes).unwrap_or_default()
    }

    fn write(&self, file: &str, value: &impl Serialize) -> Result<()> {
        crate::export::save(&self.file(file)?, |out| {
            Ok(serde_json::to_writer_pretty(out, value)?)
        })
    }

    pub fn preferences(&self) -> Preferences {
        self.read(PREFERENCES)
    }

    pub fn save(&self, preferences: &Preferences) -> Result<()> {
        self.write(PREFERENCES, preferences)
    }

    pub fn rates(&self) -> Rates {
        self.read(RATES)
    }

    pub fn save_rates(&self, rates: &Rates) -> Result<()> {
        self.write(RATES, rates)
    }

    pub fn project(&self, stem: &str) -> Result<PathBuf> {
        self.file(&format!("{stem}.{EXTENSION}"))
    }

    /// A path that no file has yet.
    pub fn new_project(&self, stem: &str) -> Result<PathBuf> {
        let mut path = self.project(stem)?;
        for number in 2.. {
            if !path.exists() {
                break;
            }
            path = self.project(&format!("{stem} {number}"))?;
        }
        Ok(path)
    }
}
