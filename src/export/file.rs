//! Writes a file whole or not at all.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tempfile::NamedTempFile;

/// A file to rename to `path` once it is whole. It has the permissions of what it replaces, or else the usual ones.
pub fn draft_beside(path: &Path) -> Result<NamedTempFile> {
    let existing = path.metadata().ok().map(|existing| existing.permissions());
    ensure!(
        existing
            .as_ref()
            .is_none_or(|existing| !existing.readonly()),
        "it is read-only"
    );
    let draft = tempfile::Builder::new().make_in(path.parent().unwrap_or(path), |draft| {
        File::create_new(draft)
    })?;
    existing
        .map(|existing| draft.as_file().set_permissions(existing))
        .transpose()?;
    Ok(draft)
}

/// `None` for a device or a pipe, such as /dev/stdout, which renaming would replace instead of writing to.
fn draft_for(path: &Path) -> Result<Option<(NamedTempFile, PathBuf)>> {
    ensure!(!path.is_dir(), "it is a folder");
    if path.exists() && !path.is_file() {
        return Ok(None);
    }
    let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    Ok(Some((draft_beside(&path)?, path)))
}

fn cannot_write(path: &Path) -> String {
    format!("Cannot write {}", path.display())
}

/// Fails now if [`save`] would fail to start. It leaves nothing behind.
pub fn try_saving(path: &Path) -> Result<()> {
    draft_for(path)
        .map(drop)
        .with_context(|| cannot_write(path))
}

/// A failure leaves no partial file and spares an existing one.
pub fn save(path: &Path, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let attempt = || -> Result<()> {
        let Some((mut draft, path)) = draft_for(path)? else {
            return write(&mut File::create(path)?);
        };
        let mut out = BufWriter::new(draft.as_file_mut());
        write(&mut out)?;
        out.into_inner()
            .map_err(std::io::IntoInnerError::into_error)?
            .sync_all()?;
        Ok(draft
            .persist(&path)
            .map(drop)
            .map_err(|failed| failed.error)?)
    };
    attempt().with_context(|| cannot_write(path))
}

pub fn save_png(picture: &image::DynamicImage, path: &Path) -> Result<()> {
    save(path, |out| {
        Ok(picture.write_with_encoder(image::codecs::png::PngEncoder::new(out))?)
    })
}
