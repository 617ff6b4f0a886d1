//! Arguments that several commands share, and what they resolve to.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};

use super::terminal;
use crate::compute::{Choice, Hardware};
use crate::glyph::Fonts;
use crate::import::{AmbiguousColumn, Input, Source};
use crate::lookalike::Brand;
use crate::progress::Progress;
use crate::project::Project;
use crate::tasks;
use crate::tasks::devices::Picker;
use crate::tasks::home::Home;

pub fn source(path: &Path) -> Source {
    if path == "-" {
        Source::StandardInput
    } else {
        Source::File(path.to_owned())
    }
}

#[derive(clap::Args)]
pub struct Lists {
    /// Lists of names. `-` reads standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// In a table with several columns of names, the one to read: its title, or its position from 1
    #[arg(long)]
    pub column: Option<String>,
}

impl Lists {
    pub fn of(file: &Path, column: Option<String>) -> Self {
        Self {
            files: vec![file.to_owned()],
            column,
        }
    }

    /// `to_store` says whether they will be kept in a project.
    pub fn read(&self, to_store: bool, progress: &Progress) -> Result<tasks::lists::Lists> {
        let lists = tasks::lists::Lists::read(&self.inputs(), to_store, progress)?;
        terminal::report_skipped(lists.readings());
        for remark in lists
            .readings()
            .filter_map(|reading| reading.remark.as_ref())
        {
            terminal::say(&format!("warning: {remark}"));
        }
        Ok(lists)
    }

    /// For a list whose column is chosen by another option than `--column`.
    pub fn read_renaming(&self, option: &str, progress: &Progress) -> Result<tasks::lists::Lists> {
        self.read(false, progress)
            .map_err(|error| with_column_option(error, option))
    }

    pub fn inputs(&self) -> Vec<Input> {
        let input = |path: &PathBuf| Input {
            source: source(path),
            column: self.column.clone(),
        };
        self.files.iter().map(input).collect()
    }
}

fn with_column_option(error: anyhow::Error, option: &str) -> anyhow::Error {
    if error.is::<AmbiguousColumn>() {
        anyhow!(format!("{error:#}").replace("--column", option))
    } else {
        error
    }
}

#[derive(clap::Args)]
pub struct Brands {
    /// A list of the domains to protect
    #[arg(long, value_name = "FILE", required_unless_present = "project")]
    brands: Option<PathBuf>,
    /// As --column, for that list
    #[arg(long, value_name = "COLUMN", requires = "brands")]
    brands_column: Option<String>,
}

impl Brands {
    pub fn are_listed(&self) -> bool {
        self.brands.is_some()
    }

    /// None if no list was given.
    pub fn read(&self, progress: &Progress) -> Result<Vec<Brand>> {
        let Some(path) = &self.brands else {
            return Ok(Vec::new());
        };
        let input = Input {
            source: source(path),
            column: self.brands_column.clone(),
        };
        let read = tasks::brands::read(&[input], progress);
        let (readings, brands) =
            read.map_err(|error| with_column_option(error, "--brands-column"))?;
        terminal::report_skipped(&readings);
        tasks::brands::refuse_too_many(&brands)?;
        Ok(brands)
    }
}

/// The project, which must exist if it is named.
pub fn project(path: Option<&Path>) -> Result<Option<Project>> {
    path.map(Project::open).transpose()
}

/// The project, if the file is there yet. It is created only once there is a result to store.
pub fn existing_project(path: Option<&Path>) -> Result<Option<Project>> {
    path.map_or(Ok(None), Project::open_existing)
}

pub fn fonts(project: Option<&Project>) -> Result<Fonts> {
    let Some(project) = project else {
        return Ok(Fonts::bundled());
    };
    let loaded = project.usable_fonts()?;
    for font in &loaded.damaged {
        terminal::say(&format!(
            "warning: the project's font {} is damaged and is not used",
            font.name
        ));
    }
    Ok(loaded.fonts)
}

pub fn between(least: usize, most: usize) -> clap::builder::RangedU64ValueParser<usize> {
    (least as u64..=most as u64).into()
}

#[derive(clap::Args)]
pub struct Compute {
    /// Where to run: auto (the faster for the job), gpu (even one in software), cpu, or an adapter's number
    #[arg(long, default_value = "auto")]
    pub device: Choice,
    /// Fixes everything random
    #[arg(long, default_value_t = 1)]
    pub seed: u64,
}

impl Compute {
    pub fn picker(&self) -> Picker {
        Picker {
            choice: self.device,
            home: Home::of_user().ok(),
        }
    }

    /// For a small job.
    pub fn hardware(&self) -> Result<Hardware> {
        Hardware::choose(self.device)
    }
}
