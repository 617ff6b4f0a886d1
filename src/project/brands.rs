//! The brands that a project protects.

use anyhow::{Result, bail, ensure};

use super::Project;
use super::columns::{json_list, parsed, shown};
use crate::lookalike::{Brand, MAX_BRANDS};
use crate::name::{Name, inert};
use crate::progress::grouped;

/// Each safe to show.
fn lines(row: &rusqlite::Row, column: usize) -> Result<Vec<String>> {
    let text = row.get_ref(column)?.as_str()?;
    Ok(text.lines().map(|line| inert(line).into_owned()).collect())
}

impl Project {
    pub fn brands(&self) -> Result<Vec<Brand>> {
        let sql = "SELECT written, domain, aliases, sensitivity, raising_words, lowering_words,
                   is_known_by_aliases_alone FROM brands ORDER BY id";
        self.rows(sql, [], |row| {
            let sensitivity = row.get_ref(3)?.as_str_or_null()?;
            Ok(Brand {
                written: shown(row, 0)?,
                domain: parsed(row, 1)?,
                aliases: lines(row, 2)?,
                raising_words: lines(row, 4)?,
                lowering_words: lines(row, 5)?,
                is_known_by_aliases_alone: row.get(6)?,
                sensitivity: sensitivity.and_then(|word| word.parse().ok()),
            })
        })
    }

    /// Returns how many were new. One that the project has already stays as it is.
    pub fn add_brands(&mut self, brands: &[Brand]) -> Result<usize> {
        self.write(|project| {
            let sql = "INSERT OR IGNORE INTO brands (domain, written) VALUES (?, ?)";
            let mut added = Vec::new();
            for brand in brands {
                if let Some(tenant) = brand.written_tenant() {
                    bail!(
                        "{tenant} is one of many tenants of {}, which would all become yours. \
                         Add it to your own domains instead, or mark it as ours",
                        brand.domain
                    );
                }
                if project.execute(sql, [brand.domain.ascii(), &brand.written])? > 0 {
                    project.store_words(brand)?;
                    added.push(brand.clone());
                }
            }
            if added.is_empty() {
                return Ok(0);
            }
            let is_past_limit = "SELECT 1 FROM brands LIMIT 1 OFFSET ?";
            ensure!(
                !project.exists(is_past_limit, [MAX_BRANDS as i64])?,
                "a project holds at most {} brands",
                grouped(MAX_BRANDS)
            );
            project.rescore(&added)?;
            for brand in &added {
                project.refresh_standings_under(&brand.domain)?;
            }
            Ok(added.len())
        })
    }

    /// Returns whether any differed from what was stored.
    fn store_words(&self, brand: &Brand) -> Result<bool> {
        let sql = "UPDATE brands
                   SET (aliases, raising_words, lowering_words, is_known_by_aliases_alone) = (?1, ?2, ?3, ?4)
                   WHERE (aliases, raising_words, lowering_words, is_known_by_aliases_alone) <> (?1, ?2, ?3, ?4)
                   AND domain = ?5";
        let values = (
            brand.aliases.join("\n"),
            brand.raising_words.join("\n"),
            brand.lowering_words.join("\n"),
            brand.is_known_by_aliases_alone,
            brand.domain.ascii(),
        );
        Ok(self.execute(sql, values)? > 0)
    }

    /// Sets what it is known by, and its sensitivity.
    pub fn update_brand(&mut self, brand: &Brand) -> Result<()> {
        self.update_brands(std::slice::from_ref(brand))
    }

    pub fn update_brands(&mut self, brands: &[Brand]) -> Result<()> {
        if brands.is_empty() {
            return Ok(());
        }
        self.write(|project| {
            let mut reworded = Vec::new();
            for brand in brands {
                let sensitivity = brand.sensitivity.map(<&str>::from);
                let sql = "UPDATE brands SET sensitivity = ? WHERE domain = ?";
                project.execute(sql, (sensitivity, brand.domain.ascii()))?;
                if project.store_words(brand)? {
                    reworded.push(brand.clone());
                }
            }
            if !reworded.is_empty() {
                project.rescore(&reworded)?;
            }
            project.renew_findings_edition()
        })
    }

    /// Their findings go too, but what was seen and decided stays. Returns how many there were.
    pub fn remove_brands(&mut self, domains: &[Name]) -> Result<usize> {
        self.write(|project| {
            let sql = "DELETE FROM brands WHERE domain IN (SELECT value FROM json_each(?))";
            let removed = project.execute(sql, [json_list(domains.iter().map(Name::ascii))])?;
            project.execute(
                "DELETE FROM findings WHERE brand NOT IN (SELECT id FROM brands) AND brand <> ?",
                [super::kinships::NO_BRAND],
            )?;
            project.derive_relatives(&project.all_hosts()?)?;
            let brands = project.brands()?;
            let mut released = Vec::new();
            for domain in domains {
                released.extend(project.refresh_standings_under(domain)?);
            }
            // While they were the user's own, they were not scored against other brands.
            let scorer = project.scorer(brands)?;
            project.score(&scorer, &released)?;
            project.reapply_brand_rules()?;
            project.renew_findings_edition()?;
            Ok(removed)
        })
    }
}
