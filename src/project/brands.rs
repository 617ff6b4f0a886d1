//! The brands that a project protects.

use anyhow::{Result, bail, ensure};

use super::Project;
use super::columns::{json_list, parsed, shown};
use crate::lookalike::{Brand, MAX_BRANDS};
use crate::name::{MAX_LABEL, Name};
use crate::progress::grouped;

impl Project {
    pub fn brands(&self) -> Result<Vec<Brand>> {
        let sql = "SELECT written, domain, keywords, sensitivity FROM brands ORDER BY id";
        self.rows(sql, [], |row| {
            let cut_short = |word: &str| word.chars().take(MAX_LABEL).collect();
            let sensitivity = row.get_ref(3)?.as_str_or_null()?;
            Ok(Brand {
                written: shown(row, 0)?,
                domain: parsed(row, 1)?,
                keywords: shown(row, 2)?.split_whitespace().map(cut_short).collect(),
                sensitivity: sensitivity.and_then(|word| word.parse().ok()),
            })
        })
    }

    /// Returns how many were new. One that the project has already stays as it is.
    pub fn add_brands(&mut self, brands: &[Brand]) -> Result<usize> {
        self.write(|project| {
            let sql = "INSERT OR IGNORE INTO brands (domain, written, keywords) VALUES (?, ?, ?)";
            let mut added = Vec::new();
            for brand in brands {
                if let Some(tenant) = brand.written_tenant() {
                    bail!(
                        "{tenant} is one of many tenants of {}, which would all become yours. \
                         Add it to your own domains instead, or mark it as ours",
                        brand.domain
                    );
                }
                let values = [
                    brand.domain.ascii(),
                    &brand.written,
                    &brand.keywords.join(" "),
                ];
                if project.execute(sql, values)? > 0 {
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

    /// Sets its keywords and its sensitivity.
    pub fn update_brand(&mut self, brand: &Brand) -> Result<()> {
        self.write(|project| {
            let domain = brand.domain.ascii();
            let sensitivity = brand.sensitivity.map(<&str>::from);
            let sql = "UPDATE brands SET sensitivity = ? WHERE domain = ?";
            project.execute(sql, (sensitivity, domain))?;
            let sql = "UPDATE brands SET keywords = ?1 WHERE domain = ?2 AND keywords <> ?1";
            if project.execute(sql, [&brand.keywords.join(" "), domain])? > 0 {
                project.rescore(std::slice::from_ref(brand))?;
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
                "DELETE FROM findings WHERE brand NOT IN (SELECT id FROM brands)",
                [],
            )?;
            let brands = project.brands()?;
            let mut released = Vec::new();
            for domain in domains {
                released.extend(project.refresh_standings_under(domain)?);
            }
            // While they were the user's own, they were not scored against other brands.
            let scorer = project.scorer(brands)?;
            project.score(&scorer, &released)?;
            project.renew_findings_edition()?;
            Ok(removed)
        })
    }
}
