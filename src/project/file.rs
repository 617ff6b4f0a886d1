//! Opens and creates the file, and follows it when it is replaced.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use rusqlite::config::DbConfig;
use rusqlite::{Connection, ErrorCode, OpenFlags};

use super::Project;
use super::faults::NOT_A_PROJECT;
use super::soundness::{self, Stamp};
use crate::export::draft_beside;

const APPLICATION_ID: i32 = i32::from_be_bytes(*b"GlyW");
const LONGEST_WAIT_FOR_A_LOCK: Duration = Duration::from_secs(60);
/// More than one kind of statement is in use for each host of a check.
const CACHED_STATEMENTS: usize = 64;
const CACHE_KIB: i64 = 64 << 10;
/// A sync client may delete a file a moment before it puts the new one there.
const TIME_TO_REAPPEAR: Duration = Duration::from_millis(500);

/// The file was replaced while it was open.
#[derive(Clone, Copy, Debug)]
pub struct Reopened {
    /// The decisions made here that the new file lacked, and now has.
    pub restored: usize,
}

impl Project {
    pub fn open(path: &Path) -> Result<Self> {
        Self::open_and(path, Self::bring_up_to_date)
    }

    /// To be read. Not even an update of its format changes the file.
    pub(super) fn open_copy(path: &Path) -> Result<Self> {
        Self::open_and(path, Self::become_stand_in)
    }

    fn open_and(path: &Path, prepare: fn(&mut Self) -> Result<()>) -> Result<Self> {
        ensure!(
            path.exists(),
            "The project {} does not exist",
            path.display()
        );
        Self::connect(path, prepare)
            .with_context(|| format!("Cannot open the project {}", path.display()))
    }

    /// `None` if there is no such file yet.
    pub fn open_existing(path: &Path) -> Result<Option<Self>> {
        if path.exists() {
            Self::open(path).map(Some)
        } else {
            Ok(None)
        }
    }

    /// Fails if the file exists. The project appears with all that `fill` puts in it, or not at all.
    pub fn create<T>(path: &Path, fill: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let cannot = || format!("Cannot create the project {}", path.display());
        let start = || {
            ensure!(!path.exists(), "a file of that name exists already");
            let path = std::path::absolute(path)?;
            let draft = draft_beside(&path)?.into_temp_path();
            let mut project = Self::around(connection(&draft)?, path);
            project
                .db
                .pragma_update(None, "application_id", APPLICATION_ID)?;
            project.update_format()?;
            Ok((draft, project))
        };
        let (draft, mut project) = start().with_context(cannot)?;
        let result = project.transact(fill)?;
        let Self { db, path, .. } = project;
        drop(db);
        let placed = draft.persist_noclobber(&path);
        placed.map_err(|failed| failed.error).with_context(cannot)?;
        Stamp::of(&path)?.vouch(&path);
        Ok(result)
    }

    /// Makes one change, creating the project if need be. A failure leaves nothing behind.
    pub fn update<T>(path: &Path, mut change: impl FnMut(&mut Self) -> Result<T>) -> Result<T> {
        if !path.exists() {
            match Self::create(path, &mut change) {
                // Another process has created it meanwhile, which is as good.
                Err(_) if path.exists() => {}
                outcome => return outcome,
            }
        }
        Self::open(path)?.write(change)
    }

    fn around(db: Connection, path: PathBuf) -> Self {
        Self {
            db,
            path,
            stamp: None,
            is_stand_in: false,
            author: None,
            decided: Vec::new(),
            reopened: None,
            loaded_fonts: Default::default(),
            learnt: Default::default(),
        }
    }

    fn connect(path: &Path, prepare: fn(&mut Self) -> Result<()>) -> Result<Self> {
        // An absolute path cannot be mistaken for one of SQLite's `file:` addresses.
        let path = std::path::absolute(path)?;
        ensure!(path.metadata()?.is_file(), "it is not a file");
        let db = connection(&path)?;
        ensure!(application_id(&db)? == APPLICATION_ID, NOT_A_PROJECT);
        let mut project = Self::around(db, path);
        project.refuse_newer_format()?;
        project.stamp = Some(soundness::verify(&project.db, &project.path)?);
        prepare(&mut project)?;
        Ok(project)
    }

    /// Changes whenever another connection, in any process, has written.
    pub fn revision(&self) -> Result<i64> {
        Ok(self
            .db
            .pragma_query_value(None, "data_version", |row| row.get(0))?)
    }

    /// Opens the file again if something other than Glyphwatch has replaced it.
    pub fn follow_file(&mut self) -> Result<()> {
        let Some(known) = self.stamp else {
            return Ok(());
        };
        if !self.path.exists() {
            std::thread::sleep(TIME_TO_REAPPEAR);
        }
        let Ok(stamp) = Stamp::of(&self.path) else {
            bail!("the file has been moved or deleted. Open it from its new place, or save a copy");
        };
        if stamp == known {
            return Ok(());
        }
        if stamp.is_of_same_file(known) && !self.is_stand_in {
            let settled = self.consistently(|| {
                self.revision()?;
                soundness::settled_stamp(&self.path)
            });
            if let Ok((stamp, true)) = settled {
                self.stamp = Some(stamp);
                return Ok(());
            }
        }
        self.reopen()
            .context("the file was replaced while it was open")
    }

    fn reopen(&mut self) -> Result<()> {
        let mut fresh = Self::connect(&self.path, Self::bring_up_to_date)?;
        fresh.author = self.author.clone();
        // A project of another identity was put here on purpose, and these decisions are not its own.
        let is_same_project = self.identity().is_err() || self.identity()? == fresh.identity()?;
        let mut restored = 0;
        if is_same_project && !self.decided.is_empty() {
            restored = fresh.transact(|fresh| fresh.restore(&self.decided))?;
            fresh.decided = std::mem::take(&mut self.decided);
        }
        tracing::info!(restored, "reopened a project that was changed from outside");
        fresh.reopened = Some(Reopened { restored });
        *self = fresh;
        Ok(())
    }

    /// Says once that the file was replaced.
    pub fn take_reopened(&mut self) -> Option<Reopened> {
        self.reopened.take()
    }

    /// Records that what this connection has just written is sound.
    pub(super) fn vouch_for_file(&mut self) {
        if let (Some(known), Ok(stamp)) = (self.stamp, Stamp::of(&self.path))
            && stamp.is_of_same_file(known)
        {
            stamp.vouch(&self.path);
            self.stamp = Some(stamp);
        }
    }
}

/// An empty path gives a temporary file.
pub(super) fn connection(path: &Path) -> Result<Connection> {
    let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    let db = Connection::open_with_flags(path, flags)?;
    db.busy_timeout(LONGEST_WAIT_FOR_A_LOCK)?;
    db.set_prepared_statement_cache_capacity(CACHED_STATEMENTS);
    // The file may come from anyone, so nothing in it gets to run.
    db.set_db_config(DbConfig::SQLITE_DBCONFIG_DEFENSIVE, true)?;
    for feature in [
        DbConfig::SQLITE_DBCONFIG_TRUSTED_SCHEMA,
        DbConfig::SQLITE_DBCONFIG_ENABLE_TRIGGER,
        DbConfig::SQLITE_DBCONFIG_ENABLE_VIEW,
    ] {
        db.set_db_config(feature, false)?;
    }
    // Without it, SQLite parses some statements again for each value that is bound to them.
    db.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_QPSG, true)?;
    db.pragma_update(None, "foreign_keys", true)?;
    db.pragma_update(None, "cache_size", -CACHE_KIB)?;
    // The file then changes only while a change is committed. Until then it can be read and copied.
    db.pragma_update(None, "cache_spill", false)?;
    Ok(db)
}

fn application_id(db: &Connection) -> rusqlite::Result<i32> {
    db.pragma_query_value(None, "application_id", |row| row.get(0))
}

/// Whether the file is a project, so that nothing writes over it by mistake.
///
/// SQLite itself is asked: closing the file by any other way would drop this process's locks on it.
pub fn is_project(path: &Path) -> bool {
    let Some(path) = std::path::absolute(path).ok().filter(|path| path.is_file()) else {
        return false;
    };
    let read = || {
        let db = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
        db.busy_timeout(Duration::ZERO)?;
        application_id(&db)
    };
    match read() {
        Ok(id) => id == APPLICATION_ID,
        // One that is being written, or is damaged, is as much worth keeping.
        Err(error) => !matches!(
            error.sqlite_error_code(),
            Some(ErrorCode::NotADatabase | ErrorCode::CannotOpen)
        ),
    }
}
