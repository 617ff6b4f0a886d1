//! Arguments that several commands share, and what they resolve to.

use std::io::{BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use itertools::Itertools;

use super::terminal;
use crate::compute::{Choice, Hardware};
use crate::export::{Export, Format, Sheet};
use crate::glyph::Fonts;
use crate::import::{AmbiguousColumn, Input, Source};
use crate::lookalike::Brand;
use crate::name::Name;
use crate::progress::Progress;
use crate::project::{Project, Purpose};
use crate::tasks;
use crate::tasks::rules::Own;
use crate::tasks::snapshot::Snapshot;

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

    pub fn title(&self) -> String {
        self.files
            .iter()
            .map(|path| source(path).title())
            .collect::<Vec<_>>()
            .join(", ")
    }

    /// The distinct names. With a project, the lists are kept in it too.
    pub fn read(&self, project: Option<&Path>, progress: &Progress) -> Result<Vec<Name>> {
        let lists = tasks::lists::read(&self.inputs(), project.is_some(), progress)?;
        terminal::report_skipped(lists.iter().map(|(reading, _)| reading));
        if let Some(path) = project {
            Project::open_or_create(path)?.add_lists(Purpose::Kept, &lists)?;
        }
        Ok(tasks::lists::distinct(lists))
    }

    pub fn inputs(&self) -> Vec<Input> {
        self.files
            .iter()
            .map(|path| Input {
                source: source(path),
                column: self.column.clone(),
            })
            .collect()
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

    /// The project's come first, since they have their keywords.
    pub fn read(&self, project: Option<&Project>, progress: &Progress) -> Result<Vec<Brand>> {
        let inputs = self.brands.iter().map(|path| Input {
            source: source(path),
            column: self.brands_column.clone(),
        });
        let (readings, listed) = tasks::lists::read_brands(&inputs.collect_vec(), progress)
            .map_err(|error| {
                if error.is::<AmbiguousColumn>() {
                    anyhow!(format!("{error:#}").replace("--column", "--brands-column"))
                } else {
                    error
                }
            })?;
        terminal::report_skipped(&readings);
        let stored = project
            .map(Project::brands)
            .transpose()?
            .unwrap_or_default();
        Ok(stored
            .into_iter()
            .chain(listed)
            .unique_by(|brand| brand.domain.clone())
            .collect())
    }
}

#[derive(clap::Args)]
pub struct Output {
    /// [default: csv, xlsx or json if --out ends so, or else table]
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// Write to this file instead of standard output
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Let a blocklist hold names that nobody has confirmed
    #[arg(long)]
    pub unconfirmed: bool,
}

impl Output {
    pub fn format(&self) -> Format {
        self.format
            .or_else(|| Format::of_file(self.out.as_ref()?))
            .unwrap_or_default()
    }

    pub fn write(&self, sheet: &Sheet) -> Result<()> {
        self.write_sparing(sheet, &Own::default())
    }

    /// A blocklist leaves out the project's own names.
    pub fn write_for(&self, sheet: &Sheet, project: Option<&Path>) -> Result<()> {
        self.write_for_brands(sheet, project, &[])
    }

    /// And these brands.
    pub fn write_for_brands(
        &self,
        sheet: &Sheet,
        project: Option<&Path>,
        brands: &[Brand],
    ) -> Result<()> {
        let project = project
            .filter(|_| self.format().is_blocklist())
            .map(Project::open)
            .transpose()?;
        let own = project
            .map(|project| Own::in_project(&project, &Snapshot::of(&project, None)?))
            .transpose()?;
        self.write_sparing(
            sheet,
            &own.unwrap_or_default()
                .and(brands.iter().map(|brand| brand.domain.clone())),
        )
    }

    pub fn write_sparing(&self, sheet: &Sheet, own: &Own) -> Result<()> {
        terminal::clear_progress();
        let export = Export {
            format: self.format(),
            unconfirmed: self.unconfirmed,
            is_own: &|name| own.covers(name),
        };
        let remarks = if let Some(path) = self.out.as_ref().filter(|&path| path != "-") {
            export.save(sheet, path)?
        } else {
            ensure!(
                export.format != Format::Xlsx || !std::io::stdout().is_terminal(),
                "A workbook is not text. Give --out"
            );
            let mut out = BufWriter::with_capacity(1 << 16, std::io::stdout().lock());
            export
                .write(sheet, &mut out)
                .and_then(|remarks| Ok(out.flush().map(|()| remarks)?))?
        };
        remarks.iter().for_each(|remark| terminal::say(remark));
        Ok(())
    }
}

/// The project, if the file is there yet. It is created only once there is a result to store.
pub fn existing_project(path: Option<&Path>) -> Result<Option<Project>> {
    path.filter(|path| path.exists())
        .map(Project::open)
        .transpose()
}

pub fn fonts(project: Option<&Project>) -> Result<Fonts> {
    let Some(project) = project else {
        return Ok(Fonts::bundled());
    };
    let (fonts, damaged) = tasks::fonts::of_project(project)?;
    damaged.iter().for_each(|font| {
        terminal::say(&format!(
            "warning: the project's font {} is damaged and is not used",
            font.name
        ))
    });
    Ok(fonts)
}

pub fn between(least: usize, most: usize) -> clap::builder::RangedU64ValueParser<usize> {
    (least as u64..=most as u64).into()
}

/// Tries any command's `--out` before the work, so that a slip in it costs neither the result nor an input.
pub fn check_out(given: &clap::ArgMatches) -> Result<()> {
    let paths = |id: &str| {
        given
            .try_get_many::<PathBuf>(id)
            .ok()
            .flatten()
            .into_iter()
            .flatten()
    };
    let Some(out) = paths("out").next() else {
        return Ok(());
    };
    if out == "-" {
        ensure!(
            given.ids().any(|id| id == "Output"),
            "This result is not text. Give --out the name of a file"
        );
        return Ok(());
    }
    let resolved = |path: &Path| {
        path.canonicalize()
            .or_else(|_| std::path::absolute(path))
            .ok()
    };
    let mut inputs = given
        .ids()
        .filter(|&id| id != "out")
        .flat_map(|id| paths(id.as_str()));
    ensure!(
        !crate::project::is_project(out),
        "{} is a project. Choose another file for --out",
        out.display()
    );
    ensure!(
        !inputs.any(|input| resolved(input) == resolved(out)),
        "{} is an input too. Choose another file for --out",
        out.display()
    );
    crate::export::try_saving(out)
}

#[derive(clap::Args)]
pub struct Compute {
    /// Where to run
    #[arg(long, value_enum, default_value_t)]
    pub device: Choice,
    /// Fixes everything random
    #[arg(long, default_value_t = 1)]
    pub seed: u64,
}

impl Compute {
    pub fn hardware(&self) -> Result<Hardware> {
        Hardware::choose(self.device)
    }
}
