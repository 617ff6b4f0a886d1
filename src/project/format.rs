//! Brings a project from an earlier Glyphwatch up to date.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use rusqlite::functions::FunctionFlags;

use super::Project;
use super::copies::copy;
use super::file::connection;
use super::hosts::backwards;
use crate::export::draft_beside;
use crate::name::Name;

/// Step N makes format N of the one before. A released step never changes.
const STEPS: [&str; 4] = [
    include_str!("format-1.sql"),
    include_str!("format-2.sql"),
    include_str!("format-3.sql"),
    include_str!("format-4.sql"),
];

impl Project {
    fn format(&self) -> Result<usize> {
        let version: u32 = self
            .db
            .pragma_query_value(None, "user_version", |row| row.get(0))?;
        Ok(version as usize)
    }

    pub(super) fn refuse_newer_format(&self) -> Result<()> {
        ensure!(
            self.format()? <= STEPS.len(),
            "a newer Glyphwatch saved it. Update the program to open it"
        );
        Ok(())
    }

    /// Updates the format after a backup, and rescores what another scorer has scored.
    pub(super) fn bring_up_to_date(&mut self) -> Result<()> {
        if self.format()? == STEPS.len() && self.is_scored_by_this_program()? {
            return Ok(());
        }
        if draft_beside(&self.path).is_ok() && !self.db.is_readonly(rusqlite::MAIN_DB)? {
            return self.update_format();
        }
        // On a read-only drive it can still be looked at.
        self.become_stand_in()
    }

    /// Goes on with an updated copy, and leaves the file as it is.
    pub(super) fn become_stand_in(&mut self) -> Result<()> {
        let mut stand_in = connection(Path::new(""))?;
        rusqlite::backup::Backup::new(&self.db, &mut stand_in)?.run_to_completion(
            i32::MAX,
            Duration::ZERO,
            None,
        )?;
        self.db = stand_in;
        let stamp = self.stamp.take();
        self.update_format()?;
        self.stamp = stamp;
        self.is_stand_in = true;
        Ok(())
    }

    pub(super) fn update_format(&mut self) -> Result<()> {
        let started = Instant::now();
        let flags = FunctionFlags::SQLITE_UTF8 | FunctionFlags::SQLITE_DETERMINISTIC;
        self.db
            .create_scalar_function("backwards", 1, flags, |call| {
                Ok(backwards(&call.get::<String>(0)?))
            })?;
        self.db.create_scalar_function("site", 1, flags, |call| {
            let name = call.get::<String>(0)?.parse::<Name>();
            Ok(name.ok().map(|name| name.site().to_owned()))
        })?;
        self.transact(|project| {
            // Read under the lock, since another process may have just done the same.
            let format = project.format()?;
            project.refuse_newer_format()?;
            if format < STEPS.len() && project.stamp.is_some() {
                let backup = backup_path(&project.path, format);
                copy(&connection(&project.path)?, &project.path, &backup, |_| {
                    Ok(())
                })
                .context("it needs updating, and no backup could be made first")?;
            }
            for step in &STEPS[format..] {
                project.db.execute_batch(step)?;
            }
            project
                .db
                .pragma_update(None, "user_version", STEPS.len() as u32)?;
            if format < STEPS.len() || !project.is_scored_by_this_program()? {
                project.derive_everything()?;
                tracing::info!(format, took = ?started.elapsed(), "brought a project up to date");
            }
            Ok(())
        })
    }
}

/// An earlier backup is never replaced.
fn backup_path(project: &Path, format: usize) -> PathBuf {
    let mut path = project.with_added_extension(format!("format-{format}.backup"));
    let mut number = 1;
    while path.exists() {
        number += 1;
        path = project.with_added_extension(format!("format-{format}.backup-{number}"));
    }
    path
}
