//! The brands that a project protects.

use anyhow::Result;
use rusqlite::Transaction;

use super::{Project, parsed, shown};
use crate::lookalike::Brand;
use crate::name::Name;

impl Project {
    pub fn brands(&self) -> Result<Vec<Brand>> {
        self.rows(
            "SELECT written, domain, keywords, sensitivity FROM brands ORDER BY id",
            [],
            |row| {
                let keywords = shown(row, 2)?
                    .split_whitespace()
                    .map(|word| word.chars().take(crate::name::MAX_LABEL).collect())
                    .collect();
                let sensitivity = row
                    .get_ref(3)?
                    .as_str_or_null()?
                    .and_then(|word| word.parse().ok());
                Ok(Brand {
                    written: shown(row, 0)?,
                    domain: parsed(row, 1)?,
                    keywords,
                    sensitivity,
                })
            },
        )
    }

    pub fn update_brand(&mut self, brand: &Brand) -> Result<()> {
        let values = (
            brand.keywords.join(" "),
            brand.sensitivity.map(|sensitivity| sensitivity.to_string()),
            brand.domain.ascii(),
        );
        self.write(|db| {
            Ok(db
                .execute(
                    "UPDATE brands SET keywords = ?, sensitivity = ? WHERE domain = ?",
                    values,
                )
                .map(drop)?)
        })
    }

    /// Returns how many were new.
    pub fn add_brands(&mut self, brands: &[Brand]) -> Result<usize> {
        self.write(|db| insert(db, brands))
    }

    /// Removes its findings too.
    pub fn remove_brand(&mut self, domain: &Name) -> Result<()> {
        self.write(|db| {
            Ok(db
                .execute("DELETE FROM brands WHERE domain = ?", [domain.ascii()])
                .map(drop)?)
        })
    }
}

pub(super) fn insert(db: &Transaction, brands: &[Brand]) -> Result<usize> {
    let mut insert = db.prepare("INSERT OR IGNORE INTO brands (domain, written) VALUES (?, ?)")?;
    brands
        .iter()
        .map(|brand| Ok(insert.execute([brand.domain.ascii(), &brand.written])?))
        .sum()
}
