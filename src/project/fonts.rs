//! The fonts that travel in a project.

use anyhow::Result;
use rusqlite::params;
use sha2::{Digest, Sha256};

use super::{Project, shown};
use crate::import::fonts::FontFile;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FontKey(i64);

#[derive(Clone, Debug, PartialEq)]
pub struct StoredFont {
    pub key: FontKey,
    pub name: String,
}

impl Project {
    pub fn fonts(&self) -> Result<Vec<StoredFont>> {
        self.rows("SELECT id, name FROM fonts ORDER BY id", [], |row| {
            Ok(StoredFont {
                key: FontKey(row.get(0)?),
                name: shown(row, 1)?,
            })
        })
    }

    pub fn font_file(&self, font: &StoredFont) -> Result<FontFile> {
        let sql = "SELECT bytes, face FROM fonts JOIN font_files ON font_files.id = file WHERE fonts.id = ?";
        let (bytes, index): (Vec<u8>, u32) =
            self.db.query_row(sql, [font.key.0], |row| row.try_into())?;
        Ok(FontFile {
            name: font.name.clone(),
            bytes: bytes.into(),
            index,
        })
    }

    /// Returns how many were new.
    pub fn add_fonts(&mut self, fonts: &[FontFile]) -> Result<usize> {
        self.write(|db| {
            let add = |font: &FontFile| -> Result<usize> {
                let hash = Sha256::digest(&font.bytes).to_vec();
                db.execute("INSERT OR IGNORE INTO font_files (hash, bytes) VALUES (?, ?)", params![hash, &font.bytes[..]])?;
                let sql = "INSERT OR IGNORE INTO fonts (file, face, name) SELECT id, ?, ? FROM font_files WHERE hash = ?";
                Ok(db.execute(sql, params![font.index, font.name, hash])?)
            };
            fonts.iter().map(add).sum()
        })
    }

    pub fn remove_font(&mut self, key: FontKey) -> Result<()> {
        self.write(|db| {
            db.execute("DELETE FROM fonts WHERE id = ?", [key.0])?;
            Ok(db
                .execute_batch("DELETE FROM font_files WHERE id NOT IN (SELECT file FROM fonts)")?)
        })
    }
}
