//! Derives findings from the hosts, and does so again when the fonts, the brands or the scorer change.

use anyhow::Result;
use itertools::Itertools;
use rayon::prelude::*;
use rusqlite::params;
use rustc_hash::FxHashMap;

use super::Project;
use super::columns::{json_list, parsed};
use super::hosts::Host;
use crate::lookalike::{Brand, Finding, SCORER_VERSION, Scanner, Scratch, Sensitivity, Tie};
use crate::name::Name;

const SCORED_BY: &str = "scored by";
/// So many hosts are scored on all cores, and then written.
const HOSTS_AT_ONCE: usize = 1 << 16;

/// Scores hosts against some of the project's brands.
pub(super) struct Scorer {
    scanner: Scanner,
    /// Each brand's row, and its position among the scanner's.
    brands: FxHashMap<Name, (i64, usize)>,
}

impl Scorer {
    fn findings(&self, host: &Host, ties: &[(Name, Tie)], scratch: &mut Scratch) -> Vec<Finding> {
        let mut findings = Vec::new();
        self.scanner
            .check(host.name.ascii(), scratch, &mut findings);
        // Of several ties to one brand, the strongest comes last and stays.
        for (domain, tie) in ties.iter().sorted_by_key(|(_, tie)| tie) {
            let Some(&(_, position)) = self.brands.get(domain) else {
                continue;
            };
            findings.retain(|finding| finding.brand.as_ref() != Some(domain));
            findings.push(self.scanner.tied(&host.name, position, *tie));
        }
        findings
    }

    fn row_of(&self, finding: &Finding) -> Option<i64> {
        Some(self.brands.get(finding.brand.as_ref()?)?.0)
    }
}

impl Project {
    pub(super) fn is_scored_by_this_program(&self) -> Result<bool> {
        Ok(self.setting(SCORED_BY)? == SCORER_VERSION.to_string())
    }

    /// Works out afresh all that is derived.
    pub(super) fn derive_everything(&self) -> Result<()> {
        self.rescore(&self.brands()?)?;
        let hosts = self.all_hosts()?;

        for host in &hosts {
            self.refresh_seen(host)?;
        }
        self.refresh_standings(&hosts)?;
        self.execute("DELETE FROM clues", [])?;
        self.fold_into_campaigns(&hosts)?;
        self.set(SCORED_BY, &SCORER_VERSION.to_string())
    }

    /// Scores every host against these brands.
    pub(super) fn rescore(&self, brands: &[Brand]) -> Result<()> {
        let hosts = self.all_hosts()?;
        if !hosts.is_empty() {
            let scorer = self.scorer(brands.to_vec())?;
            self.score(&scorer, &hosts)?;
            self.derive_relatives(&hosts)?;
            self.reapply_brand_rules()?;
        }
        self.renew_findings_edition()
    }

    pub(super) fn scorer(&self, brands: Vec<Brand>) -> Result<Scorer> {
        let mut rows = FxHashMap::default();
        for (position, brand) in brands.iter().enumerate() {
            let sql = "SELECT id FROM brands WHERE domain = ?";
            if let Some(id) = self.first_row(sql, [brand.domain.ascii()], |row| Ok(row.get(0)?))? {
                rows.insert(brand.domain.clone(), (id, position));
            }
        }
        let likeness = self.usable_fonts()?.fonts.likeness().clone();
        Ok(Scorer {
            scanner: Scanner::new(brands, likeness, Sensitivity::Broad),
            brands: rows,
        })
    }

    /// Replaces the hosts' findings for the scorer's brands.
    pub(super) fn score(&self, scorer: &Scorer, hosts: &[Host]) -> Result<()> {
        let scored_rows: rustc_hash::FxHashSet<i64> =
            scorer.brands.values().map(|&(row, _)| row).collect();
        let upsert = "INSERT INTO findings VALUES (?1, ?2, NULL, ?3, ?4, ?5, ?6)
                      ON CONFLICT DO UPDATE SET (score, kinds, traits, signals) = (?3, ?4, ?5, ?6)";
        for hosts in hosts.chunks(HOSTS_AT_ONCE) {
            let ids = json_list(hosts.iter().map(|host| host.id));
            let ties = self.ties_of(&ids)?;
            let mut stale = self.findings_of(&ids)?;
            stale.retain(|(_, brand)| scored_rows.contains(brand));
            let score = |scratch: &mut Scratch, host: &Host| {
                let ties = ties.get(&host.id).map_or(&[][..], Vec::as_slice);
                let findings = scorer.findings(host, ties, scratch).into_iter();
                Vec::from_iter(findings.map(|finding| (finding.traits().packed(), finding)))
            };
            let scored: Vec<_> = hosts.par_iter().map_init(Scratch::default, score).collect();
            for (host, findings) in hosts.iter().zip(scored) {
                for (traits, finding) in findings {
                    let Some(brand) = scorer.row_of(&finding) else {
                        continue;
                    };
                    stale.remove(&(host.id, brand));
                    let Finding {
                        score,
                        kinds,
                        grounds,
                        ..
                    } = finding;
                    self.execute(
                        upsert,
                        params![host.id, brand, score.0, kinds.0, traits, &*grounds],
                    )?;
                }
            }
            for pair in stale {
                self.execute("DELETE FROM findings WHERE host = ? AND brand = ?", pair)?;
            }
        }
        Ok(())
    }

    fn ties_of(&self, host_ids: &str) -> Result<FxHashMap<i64, Vec<(Name, Tie)>>> {
        let sql = "SELECT host, brand, why FROM json_each(?) CROSS JOIN ties ON host = value";
        let mut ties: FxHashMap<i64, Vec<_>> = FxHashMap::default();
        let read = |row: &rusqlite::Row| Ok((row.get(0)?, (parsed(row, 1)?, parsed(row, 2)?)));
        for (host, tie) in self.rows(sql, [host_ids], read)? {
            ties.entry(host).or_default().push(tie);
        }
        Ok(ties)
    }

    /// Pairs of host and brand.
    fn findings_of(&self, host_ids: &str) -> Result<rustc_hash::FxHashSet<(i64, i64)>> {
        let sql = "SELECT host, brand FROM json_each(?) CROSS JOIN findings ON host = value";
        let pairs = self.rows(sql, [host_ids], |row| Ok(row.try_into()?))?;
        Ok(pairs.into_iter().collect())
    }

    /// Returns whether the tie is new.
    pub(super) fn tie(&self, host: &Host, brand: &Name, why: Tie) -> Result<bool> {
        let values = (host.id, brand.ascii(), <&str>::from(why));
        Ok(self.execute("INSERT OR IGNORE INTO ties VALUES (?, ?, ?)", values)? > 0)
    }

    /// Keeps a decided host under the brand that it imitates most, whatever becomes of its score.
    pub(super) fn tie_to_closest_brand(&self, host: &Host) -> Result<()> {
        let sql = "INSERT OR IGNORE INTO ties
                   SELECT host, domain, ?2 FROM findings JOIN brands ON brands.id = brand
                   WHERE host = ?1 ORDER BY score DESC LIMIT 1";
        self.execute(sql, (host.id, <&str>::from(Tie::Decision)))?;
        Ok(())
    }
}
