//! Whole copies of a project, safe to make while it is being written.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use rusqlite::{Connection, OptionalExtension};

use super::file::connection;
use super::{Project, is_project};
use crate::export::draft_beside;

/// A backup has this setting, with its project's identity, until it is changed.
const BACKUP_OF: &str = "backup of";

impl Project {
    /// The only project that it replaces is an earlier backup of this one that nobody has worked in.
    pub fn back_up(&self, path: &Path) -> Result<()> {
        let attempt = || {
            let path = std::path::absolute(path)?;
            let identity = self.identity()?;
            if is_project(&path) {
                let is_itself = path.canonicalize().ok() == self.path.canonicalize().ok();
                ensure!(!is_itself, "that is the project itself");
                ensure!(
                    backed_up_identity(&path).ok().flatten().as_ref() == Some(&identity),
                    "that is a project, and not an untouched backup of this one"
                );
            }
            copy(&self.db, &self.path, &path, |backup| {
                let sql = "INSERT OR REPLACE INTO settings VALUES (?, ?)";
                backup.execute(sql, [BACKUP_OF, &identity])?;
                Ok(())
            })
        };
        attempt().with_context(|| format!("Cannot save a copy as {}", path.display()))
    }

    pub(super) fn stop_being_a_backup(&self) -> Result<()> {
        self.execute("DELETE FROM settings WHERE key = ?", [BACKUP_OF])?;
        Ok(())
    }
}

fn backed_up_identity(path: &Path) -> Result<Option<String>> {
    let sql = "SELECT value FROM settings WHERE key = ?";
    Ok(connection(path)?
        .query_row(sql, [BACKUP_OF], |row| row.get(0))
        .optional()?)
}

/// The copy appears whole, after `finish` has had it, or not at all.
pub(super) fn copy(
    db: &Connection,
    from: &Path,
    to: &Path,
    finish: impl FnOnce(&Connection) -> Result<()>,
) -> Result<()> {
    let draft = draft_beside(to)?;
    // A copy of a private project is as private.
    if let Ok(original) = from.metadata().map(|file| file.permissions())
        && !original.readonly()
    {
        draft.as_file().set_permissions(original)?;
    }
    let draft_name = draft
        .path()
        .to_str()
        .context("the folder's name is not Unicode")?;
    db.execute("VACUUM INTO ?", [draft_name])?;
    finish(&connection(draft.path())?)?;
    draft.as_file().sync_all()?;
    draft.persist(to).map_err(|failed| failed.error)?;
    Ok(())
}
