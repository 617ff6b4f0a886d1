//! SQLite's errors in the user's words.

use rusqlite::ErrorCode;
use rusqlite::types::FromSqlError;

pub(super) const DAMAGED: &str = "it is damaged, as a copy is that was made during a change. \
    Use the original, or a copy made by `glyphwatch backup` or “Save a copy”";
pub(super) const READ_ONLY: &str =
    "the file or its folder is read-only. Work on a copy somewhere else";
pub(super) const NOT_A_PROJECT: &str = "it is not a Glyphwatch project";

/// `None` if the error is not SQLite's.
pub fn plainly(error: &(dyn std::error::Error + 'static)) -> Option<&'static str> {
    if error.is::<FromSqlError>() {
        return Some(DAMAGED);
    }
    let error: &rusqlite::Error = error.downcast_ref()?;
    Some(match error.sqlite_error_code() {
        Some(ErrorCode::ReadOnly | ErrorCode::PermissionDenied) => READ_ONLY,
        Some(ErrorCode::NotADatabase) => NOT_A_PROJECT,
        Some(ErrorCode::DiskFull) => "the disk is full",
        Some(ErrorCode::SystemIoFailure) => {
            "the disk could not be read or written. It may be full, or disconnected"
        }
        Some(ErrorCode::CannotOpen) => "you lack the permission for the file or its folder",
        Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => {
            "another program has kept it locked for a minute. Try again when that has finished"
        }
        Some(ErrorCode::FileLockingProtocolFailed) => {
            "its drive cannot lock files. Work on a copy on a local disk"
        }
        Some(ErrorCode::OutOfMemory) => "there is not enough memory",
        Some(ErrorCode::TooBig) => "that is more than the 1 GB that a project holds in one piece",
        // A missing table or a value of the wrong type means the same to the user.
        _ => DAMAGED,
    })
}
