//! Detects a damaged file on opening.
//!
//! Checking every page takes time in proportion to the project. So it is done only if something
//! other than Glyphwatch has written the file, which shows in what the file system says of it.

use std::collections::BTreeMap;
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use rusqlite::Connection;

use super::faults::DAMAGED;
use crate::progress::lock;

/// Paths share this many files of stamps, so that the folder never grows. A clash costs one check.
const STAMP_FILES: u64 = 256;
/// Another Glyphwatch vouches for the file just after it lets go of it.
const TIME_TO_VOUCH: Duration = Duration::from_millis(100);
/// A smaller file is checked sooner than it is waited for.
const WORTH_WAITING_BYTES: u64 = 4 << 20;

static FOLDER: OnceLock<PathBuf> = OnceLock::new();
static VOUCHED: Mutex<BTreeMap<PathBuf, Stamp>> = Mutex::new(BTreeMap::new());

/// Lets later runs of the program trust what this one has checked or written.
pub fn remember_sound_files_in(folder: PathBuf) {
    FOLDER.get_or_init(|| folder);
}

/// Changes whenever the file is written or replaced.
///
/// It comes from the path alone: closing any handle of a file drops SQLite's locks on it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Stamp {
    /// The device and the inode. Windows does not let an open file be replaced.
    identity: (u64, u64),
    bytes: u64,
    modified: std::time::SystemTime,
    /// The inode's own time, which a copy cannot keep.
    changed: (i64, i64),
}

impl Stamp {
    pub fn of(path: &Path) -> std::io::Result<Self> {
        let file = path.metadata()?;
        #[cfg(unix)]
        let (identity, changed) = {
            use std::os::unix::fs::MetadataExt;
            ((file.dev(), file.ino()), (file.ctime(), file.ctime_nsec()))
        };
        #[cfg(not(unix))]
        let (identity, changed) = Default::default();
        Ok(Self {
            identity,
            bytes: file.len(),
            modified: file.modified()?,
            changed,
        })
    }

    pub fn is_of_same_file(self, other: Self) -> bool {
        self.identity == other.identity
    }

    fn text(self) -> String {
        format!("{self:?}")
    }

    /// Records that the file is sound. If that fails, it is only checked once more than need be.
    pub fn vouch(self, path: &Path) {
        lock(&VOUCHED).insert(path.to_owned(), self);
        if let (Some(folder), Some(file)) = (FOLDER.get(), stamp_file(path)) {
            let written = std::fs::create_dir_all(folder).and(std::fs::write(file, self.text()));
            if let Err(error) = written {
                tracing::debug!(%error, "the stamp was not saved");
            }
        }
    }

    pub fn is_vouched(self, path: &Path) -> bool {
        let saved = || std::fs::read_to_string(stamp_file(path)?).ok();
        lock(&VOUCHED).get(path) == Some(&self) || saved() == Some(self.text())
    }
}

fn stamp_file(path: &Path) -> Option<PathBuf> {
    let number = rustc_hash::FxBuildHasher.hash_one(path.canonicalize().ok()?) % STAMP_FILES;
    Some(FOLDER.get()?.join(number.to_string()))
}

/// The file's stamp, and whether Glyphwatch has vouched for it.
///
/// The caller must be reading the file, so that nobody is in the middle of writing it.
pub(super) fn settled_stamp(path: &Path) -> Result<(Stamp, bool)> {
    let stamp = Stamp::of(path)?;
    let is_recent = stamp
        .modified
        .elapsed()
        .is_ok_and(|age| age < 20 * TIME_TO_VOUCH);
    if !stamp.is_vouched(path) && is_recent && stamp.bytes > WORTH_WAITING_BYTES {
        std::thread::sleep(TIME_TO_VOUCH);
    }
    Ok((stamp, stamp.is_vouched(path)))
}

/// Fails if the file is damaged.
pub(super) fn verify(db: &Connection, path: &Path) -> Result<Stamp> {
    let _reading = db.unchecked_transaction()?;
    let number = |pragma| db.pragma_query_value(None, pragma, |row| row.get::<_, i64>(0));
    let expected_bytes = number("page_count")? * number("page_size")?;
    let (stamp, is_vouched) = settled_stamp(path)?;
    if is_vouched {
        return Ok(stamp);
    }
    let started = Instant::now();
    let journal: String = db.pragma_query_value(None, "journal_mode", |row| row.get(0))?;
    // SQLite overlooks pages past the end, which a copy has if the file grew while it was read.
    ensure!(
        journal == "wal" || stamp.bytes as i64 == expected_bytes,
        DAMAGED
    );
    let verdict: String = db.query_row("PRAGMA integrity_check(1)", [], |row| row.get(0))?;
    tracing::info!(stamp.bytes, verdict, took = ?started.elapsed(), "checked a project");
    ensure!(verdict == "ok", DAMAGED);
    ensure!(
        !db.prepare("PRAGMA foreign_key_check")?.exists([])?,
        DAMAGED
    );
    stamp.vouch(path);
    Ok(stamp)
}
