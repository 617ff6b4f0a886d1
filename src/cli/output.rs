//! Where a command's result goes, and in which format.

use std::io::{BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::choice::one_of;
use super::terminal;
use crate::export::{Export, Format, Sheet};
use crate::project::{Project, is_project};
use crate::tasks::export::{self, Owner};

#[derive(clap::Args)]
pub struct Output {
    /// [default: csv, xlsx or json if --out ends so, or else table]
    #[arg(long, value_parser = one_of::<Format>())]
    format: Option<Format>,
    /// Write to this file instead of standard output
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Let a blocklist hold names that nobody has confirmed
    #[arg(long)]
    unconfirmed: bool,
    /// Let an empty blocklist replace one that has names
    #[arg(long, requires = "out")]
    allow_empty: bool,
}

/// What is still to be printed once a change is stored.
#[derive(Default)]
pub struct Printout {
    result: Vec<u8>,
    pub remarks: Vec<String>,
}

impl Printout {
    pub fn of_lines(lines: &[String]) -> Self {
        let result = lines
            .iter()
            .flat_map(|line| line.bytes().chain([b'\n']))
            .collect();
        Self {
            result,
            remarks: Vec::new(),
        }
    }
}

impl Output {
    pub fn export(&self) -> Export {
        let of_file = self.out.as_deref().and_then(Format::of_file);
        Export {
            format: self.format.or(of_file).unwrap_or_default(),
            unconfirmed: self.unconfirmed,
            allow_empty: self.allow_empty,
        }
    }

    pub fn write(&self, sheet: &Sheet, owner: Owner) -> Result<()> {
        terminal::clear_progress();
        let mut out = BufWriter::with_capacity(1 << 16, std::io::stdout().lock());
        let remarks = self.write_to(sheet, owner, &mut out)?;
        out.flush()?;
        terminal::say_all(&remarks);
        Ok(())
    }

    /// Writes `--out` now, and holds back what goes to the terminal. It is for use within [`update`]:
    /// a result that cannot be written then stores nothing, and a slow reader locks nobody out.
    pub fn prepare(&self, sheet: &Sheet, owner: Owner) -> Result<Printout> {
        let mut result = Vec::new();
        let remarks = self.write_to(sheet, owner, &mut result)?;
        Ok(Printout { result, remarks })
    }

    /// Writes the result and, if there is a project, stores what goes with it. Both happen or neither.
    pub fn write_and_store(
        &self,
        sheet: &Sheet,
        project: Option<&Path>,
        mut store: impl FnMut(&mut Project) -> Result<()>,
    ) -> Result<()> {
        let Some(path) = project else {
            return self.write(sheet, Owner::default());
        };
        update(path, |project| {
            store(project)?;
            self.prepare(sheet, Owner::of(project))
        })
    }

    fn write_to(
        &self,
        sheet: &Sheet,
        owner: Owner,
        standard_output: &mut dyn Write,
    ) -> Result<Vec<String>> {
        let export = self.export();
        if let Some(path) = self.out.as_ref().filter(|&path| path != "-") {
            return export::save(export, sheet, owner, path);
        }
        let is_readable = export.format != Format::Xlsx || !std::io::stdout().is_terminal();
        ensure!(is_readable, "A workbook is not text. Give --out");
        export::write(export, sheet, owner, standard_output)
    }
}

/// Makes one change to a project, creating it if need be, and then prints what the change has to say.
pub fn update(path: &Path, change: impl FnMut(&mut Project) -> Result<Printout>) -> Result<()> {
    let is_new = !path.exists();
    let printout = Project::update(path, change)?;
    if is_new {
        // In case the name was mistyped.
        terminal::say(&format!("Created the project {}.", path.display()));
    }
    terminal::say_all(&printout.remarks);
    terminal::clear_progress();
    let mut out = std::io::stdout().lock();
    let printed = out.write_all(&printout.result).and_then(|()| out.flush());
    printed.context("The result is stored, but it could not be printed")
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
        let has_text = given.ids().any(|id| id == "Output");
        ensure!(
            has_text,
            "This result is not text. Give --out the name of a file"
        );
        return Ok(());
    }
    let shown = out.display();
    ensure!(
        !is_project(out),
        "{shown} is a project. Choose another file for --out"
    );
    let resolved = |path: &Path| {
        path.canonicalize()
            .or_else(|_| std::path::absolute(path))
            .ok()
    };
    let others = given.ids().filter(|&id| id != "out");
    let mut inputs = others.flat_map(|id| paths(id.as_str()));
    ensure!(
        !inputs.any(|input| resolved(input) == resolved(out)),
        "{shown} is an input too. Choose another file for --out"
    );
    crate::export::try_saving(out)
}
