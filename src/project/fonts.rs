//! The fonts that travel in a project.

use anyhow::Result;
use rusqlite::params;
use sha2::{Digest, Sha256};

use super::Project;
use super::columns::shown;
use crate::glyph::{Face, Fonts};
use crate::import::fonts::{FontFile, measure_for};
use crate::panics::guarded;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FontKey(i64);

#[derive(Clone, Debug, PartialEq)]
pub struct StoredFont {
    pub key: FontKey,
    pub name: String,
}

#[derive(Clone)]
pub struct LoadedFonts {
    pub stored: Vec<StoredFont>,
    /// The bundled ones, and those of the project's that can be used.
    pub fonts: Fonts,
    pub damaged: Vec<StoredFont>,
}

impl Project {
    pub fn usable_fonts(&self) -> Result<LoadedFonts> {
        let stored = self.rows("SELECT id, name FROM fonts ORDER BY id", [], |row| {
            Ok(StoredFont {
                key: FontKey(row.get(0)?),
                name: shown(row, 1)?,
            })
        })?;
        let mut cached = self.loaded_fonts.borrow_mut();
        let current = cached.take().filter(|loaded| loaded.stored == stored);
        let loaded = cached.insert(current.unwrap_or_else(|| self.load_fonts(stored)));
        measure_for(&mut loaded.fonts, &self.brands()?);
        Ok(loaded.clone())
    }

    fn load_fonts(&self, stored: Vec<StoredFont>) -> LoadedFonts {
        let mut faces = Vec::new();
        let mut damaged = Vec::new();
        for font in &stored {
            match guarded(|| self.face(font)) {
                Ok(face) => faces.push(face),
                Err(_) => damaged.push(font.clone()),
            }
        }
        LoadedFonts {
            stored,
            fonts: Fonts::with(faces),
            damaged,
        }
    }

    fn face(&self, font: &StoredFont) -> Result<Face> {
        let sql = "SELECT bytes, face FROM fonts JOIN font_files ON font_files.id = file
                   WHERE fonts.id = ?";
        let (bytes, index): (Vec<u8>, u32) =
            self.db.query_row(sql, [font.key.0], |row| row.try_into())?;
        Ok(Face::new(font.name.clone(), bytes, index)?)
    }

    /// Rescores what is stored. Returns how many were new.
    pub fn add_fonts(&mut self, fonts: &[FontFile]) -> Result<usize> {
        self.write(|project| {
            let mut added = 0;
            for font in fonts {
                let hash = Sha256::digest(&font.bytes).to_vec();
                let sql = "INSERT OR IGNORE INTO font_files (hash, bytes) VALUES (?, ?)";
                project.execute(sql, params![hash, &font.bytes[..]])?;
                let sql = "INSERT OR IGNORE INTO fonts (file, face, name)
                           SELECT id, ?, ? FROM font_files WHERE hash = ?";
                added += project.execute(sql, params![font.index, font.name, hash])?;
            }
            if added > 0 {
                project.rescore(&project.brands()?)?;
            }
            Ok(added)
        })
    }

    /// Rescores what is stored.
    pub fn remove_font(&mut self, key: FontKey) -> Result<()> {
        self.write(|project| {
            project.execute("DELETE FROM fonts WHERE id = ?", [key.0])?;
            project.execute(
                "DELETE FROM font_files WHERE id NOT IN (SELECT file FROM fonts)",
                [],
            )?;
            project.rescore(&project.brands()?)
        })
    }
}
