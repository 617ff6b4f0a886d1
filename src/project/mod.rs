//! The project: one SQLite file, and the only SQL. Every method that writes is one transaction.

mod brands;
mod decisions;
mod findings;
mod fonts;
mod lists;
mod observations;
mod settings;
mod stored;

use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use rusqlite::config::DbConfig;
use rusqlite::{Connection, ErrorCode, OpenFlags, Row, Transaction, TransactionBehavior};
use rusqlite_migration::{M, Migrations};

use crate::export::draft_beside;

pub use decisions::{Decision, Mark, Rule, RuleId, RuleKind, Status};
pub use findings::{Checked, Run, RunId, StoredFinding};
pub use fonts::{FontKey, StoredFont};
pub use lists::{List, ListId, Purpose};
pub use settings::Settings;
pub use stored::{Edition, Slot};

pub const EXTENSION: &str = "glyphwatch";
const APPLICATION_ID: i32 = i32::from_be_bytes(*b"GlyW");
/// A released step never changes. A change of format is a new step.
const STEPS: [&str; 1] = [include_str!("schema.sql")];

pub struct Project {
    db: Connection,
    path: PathBuf,
}

impl Project {
    pub fn open(path: &Path) -> Result<Self> {
        Self::connect(path).with_context(|| format!("Cannot open the project {}", path.display()))
    }

    /// Fails if the file exists. The project appears whole or not at all.
    pub fn create(path: &Path) -> Result<Self> {
        let create = || -> Result<()> {
            ensure!(!path.exists(), "a file of that name exists already");
            let path = std::path::absolute(path)?;
            let draft = draft_beside(&path)?.into_temp_path();
            let mut db = Connection::open(&draft)?;
            db.pragma_update(None, "application_id", APPLICATION_ID)?;
            migrations(&STEPS).to_latest(&mut db)?;
            drop(db);
            Ok(draft
                .persist_noclobber(&path)
                .map_err(|failed| failed.error)?)
        };
        create().with_context(|| format!("Cannot create the project {}", path.display()))?;
        Self::open(path)
    }

    pub fn open_or_create(path: &Path) -> Result<Self> {
        // Another process may create it first, which is as good.
        if path.exists() {
            Self::open(path)
        } else {
            Self::create(path).or_else(|error| Self::open(path).map_err(|_| error))
        }
    }

    fn connect(path: &Path) -> Result<Self> {
        // An absolute path cannot be mistaken for one of SQLite's `file:` addresses.
        let path = std::path::absolute(path)?;
        ensure!(path.metadata()?.is_file(), "it is not a file");
        let mut db = Connection::open_with_flags(
            &path,
            OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX,
        )?;
        db.busy_timeout(Duration::from_secs(60))?;
        // The file may come from anyone, so nothing in it gets to run.
        db.set_db_config(DbConfig::SQLITE_DBCONFIG_DEFENSIVE, true)?;
        for feature in [
            DbConfig::SQLITE_DBCONFIG_TRUSTED_SCHEMA,
            DbConfig::SQLITE_DBCONFIG_ENABLE_TRIGGER,
            DbConfig::SQLITE_DBCONFIG_ENABLE_VIEW,
        ] {
            db.set_db_config(feature, false)?;
        }
        match db.pragma_query_value(None, "application_id", |row| row.get(0)) {
            Ok(APPLICATION_ID) => {}
            Err(error) if error.sqlite_error_code() != Some(ErrorCode::NotADatabase) => {
                return Err(error.into());
            }
            _ => bail!("it is not a Glyphwatch project"),
        }
        migrate(&mut db, &path, &STEPS)?;
        db.pragma_update(None, "foreign_keys", true)?;
        Ok(Self { db, path })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Changes whenever another connection, in any process, has written.
    pub fn revision(&self) -> Result<i64> {
        Ok(self
            .db
            .pragma_query_value(None, "data_version", |row| row.get(0))?)
    }

    /// Runs several reads on one state of the file.
    pub fn consistently<T>(&self, read: impl FnOnce() -> Result<T>) -> Result<T> {
        let _reading = self.db.unchecked_transaction()?;
        read().with_context(|| format!("Cannot read the project {}", self.path.display()))
    }

    /// The whole file as it stands, without free pages.
    pub fn copy_to(&self, path: &Path) -> Result<()> {
        let attempt = || -> Result<()> {
            let path = std::path::absolute(path)?;
            ensure!(
                !path.exists() || path.canonicalize().ok() != self.path.canonicalize().ok(),
                "that is the open project itself"
            );
            copy(&self.db, &path)
        };
        attempt().with_context(|| format!("Cannot save a copy as {}", path.display()))
    }

    fn write<T>(&mut self, change: impl FnOnce(&Transaction) -> Result<T>) -> Result<T> {
        let attempt = || -> Result<T> {
            ensure!(
                self.path.exists(),
                "the file has been moved or deleted. Open it from its new place, or save a copy"
            );
            let transaction = self
                .db
                .transaction_with_behavior(TransactionBehavior::Immediate)?;
            let result = change(&transaction)?;
            transaction.commit()?;
            Ok(result)
        };
        let plainly = |error: anyhow::Error| match error
            .downcast_ref()
            .and_then(rusqlite::Error::sqlite_error_code)
        {
            Some(ErrorCode::ReadOnly) => anyhow::anyhow!(
                "the file or its folder is read-only. Work on a copy somewhere else"
            ),
            _ => error,
        };
        attempt()
            .map_err(plainly)
            .with_context(|| format!("Nothing was changed in {}", self.path.display()))
    }

    fn rows<T>(
        &self,
        sql: &str,
        params: impl rusqlite::Params,
        read: impl FnMut(&Row) -> Result<T>,
    ) -> Result<Vec<T>> {
        self.db
            .prepare_cached(sql)?
            .query_and_then(params, read)?
            .collect()
    }
}

/// Whether the file's header says that it is a project, so that nothing writes over it by mistake.
pub fn is_project(path: &Path) -> bool {
    let mut header = [0; 72];
    let read = |mut file| std::io::Read::read_exact(&mut file, &mut header);
    path.is_file()
        && std::fs::File::open(path).and_then(read).is_ok()
        && header[68..] == APPLICATION_ID.to_be_bytes()
}

fn migrations(steps: &[&'static str]) -> Migrations<'static> {
    Migrations::new(steps.iter().copied().map(M::up).collect())
}

/// Brings an older file up to date, after saving it as it was beside itself.
fn migrate(db: &mut Connection, path: &Path, steps: &[&'static str]) -> Result<()> {
    let version: u32 = db.pragma_query_value(None, "user_version", |row| row.get(0))?;
    ensure!(
        version as usize <= steps.len(),
        "a newer Glyphwatch saved it. Update the program to open it"
    );
    if (version as usize) < steps.len() {
        copy(
            db,
            &path.with_added_extension(format!("format-{version}.backup")),
        )
        .context("it needs updating, and no backup could be made first")?;
        migrations(steps).to_latest(db)?;
    }
    Ok(())
}

fn copy(db: &Connection, to: &Path) -> Result<()> {
    let draft = draft_beside(to)?;
    db.execute(
        "VACUUM INTO ?",
        [draft
            .path()
            .to_str()
            .context("the folder's name is not Unicode")?],
    )?;
    draft.as_file().sync_all()?;
    Ok(draft.persist(to).map(drop).map_err(|failed| failed.error)?)
}

fn parsed<T: FromStr<Err: std::error::Error + Send + Sync + 'static>>(
    row: &Row,
    column: usize,
) -> Result<T> {
    row.get_ref(column)?
        .as_str()?
        .parse()
        .context("it is damaged")
}

/// Text from the file, which anyone may have written, made safe to show.
fn shown(row: &Row, column: usize) -> Result<String> {
    Ok(crate::name::inert(row.get_ref(column)?.as_str()?).into_owned())
}

fn time(row: &Row, column: usize) -> Result<jiff::Timestamp> {
    jiff::Timestamp::from_second(row.get(column)?).context("it is damaged")
}

fn count(row: &Row, column: usize) -> Result<u64> {
    u64::try_from(row.get::<_, i64>(column)?).context("it is damaged")
}

fn now() -> i64 {
    jiff::Timestamp::now().as_second()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_migration_keeps_the_data_and_leaves_a_backup() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("p");
        let mut project = Project::create(&path).unwrap();
        project.add_brands(&["acme.com".parse().unwrap()]).unwrap();
        migrate(
            &mut project.db,
            &path,
            &[&STEPS[..], &["CREATE TABLE later (x)"]].concat(),
        )
        .unwrap();
        assert!(
            project.db.table_exists(None, "later").unwrap() && project.brands().unwrap().len() == 1
        );
        let backup = Project::open(
            &folder
                .path()
                .join(format!("p.format-{}.backup", STEPS.len())),
        )
        .unwrap();
        assert!(
            !backup.db.table_exists(None, "later").unwrap() && backup.brands().unwrap().len() == 1
        );
    }
}
