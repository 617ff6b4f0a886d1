//! Checks lists against brands.

use std::cmp::Reverse;

use anyhow::{Result, ensure};
use itertools::Itertools;
use rayon::prelude::*;

use super::lists::begin_reading;
use super::snapshot::{Case, Snapshot};
use crate::glyph::Fonts;
use crate::import::{Input, Pass, fold_names};
use crate::lookalike::{Brand, Finding, Scanner, Scratch, Sensitivity};
use crate::progress::Progress;
use crate::project::{Checked, List, Project, Purpose, RunId};

pub struct Check {
    scanner: Scanner,
    pass: Pass,
    pub checked: Vec<Checked>,
}

impl Check {
    pub fn new(brands: Vec<Brand>, fonts: &Fonts, sensitivity: Sensitivity) -> Self {
        Self {
            scanner: Scanner::new(brands, fonts.likeness().clone(), sensitivity),
            pass: Pass::Plain,
            checked: Vec::new(),
        }
    }

    /// For a result that will be stored, which keeps what any sensitivity would show.
    pub fn to_store(brands: Vec<Brand>, fonts: &Fonts) -> Result<Self> {
        ensure!(
            !brands.is_empty(),
            "There is no brand to check against. Add one first"
        );
        Ok(Self {
            pass: Pass::Hashed,
            ..Self::new(brands, fonts, Sensitivity::Broad)
        })
    }

    pub fn brands(&self) -> &[Brand] {
        self.scanner.brands()
    }

    /// Streams the feeds, holding only what is found.
    pub fn feeds(&mut self, inputs: &[Input], progress: &Progress) -> Result<()> {
        begin_reading("Checking", inputs, progress);
        for input in inputs {
            let (reading, parts) =
                fold_names(input, self.pass, progress, |found: &mut Found, entry| {
                    found.check(&self.scanner, entry.name)
                })?;
            self.checked.push(Checked {
                purpose: Purpose::Feed,
                reading,
                findings: Found::merged(parts),
            });
        }
        Ok(())
    }

    pub fn kept_list(&mut self, project: &Project, list: &List, progress: &Progress) -> Result<()> {
        progress.begin(
            format!("Checking {}", list.reading.title),
            list.reading.tally.names,
        );
        let names = project.list_names(list.id)?;
        let check = |names: &[crate::name::Name]| {
            let mut found = Found::default();
            names
                .iter()
                .for_each(|name| found.check(&self.scanner, name.ascii()));
            progress.advance(names.len() as u64).map(|()| found)
        };
        let findings = Found::merged(
            names
                .par_chunks(8192)
                .map(check)
                .collect::<Result<_, _>>()?,
        );
        self.checked.push(Checked {
            purpose: list.purpose,
            reading: list.reading.clone(),
            findings,
        });
        Ok(())
    }

    pub fn store(&self, project: &mut Project, progress: &Progress) -> Result<Option<RunId>> {
        progress.advance(0)?;
        progress.begin("Saving", 0);
        project.add_run(self.brands(), &self.checked, jiff::Timestamp::now())
    }

    /// What a project that has stored this check shows of it.
    pub fn among<'a>(
        &'a self,
        snapshot: &'a Snapshot,
        sensitivity: Option<Sensitivity>,
    ) -> impl Iterator<Item = Case<'a>> {
        let found: rustc_hash::FxHashSet<_> = self
            .checked
            .iter()
            .flat_map(|list| &list.findings)
            .map(|finding| (&finding.name, &finding.brand))
            .collect();
        snapshot.visible(sensitivity).filter(move |case| {
            found.contains(&(&case.stored.finding.name, &case.stored.finding.brand))
        })
    }

    /// The findings of all the lists, each once, the worst first.
    pub fn ranked(&self) -> Vec<&Finding> {
        let mut findings = self
            .checked
            .iter()
            .flat_map(|list| &list.findings)
            .collect_vec();
        findings.par_sort_unstable_by_key(|finding| rank(finding));
        findings.dedup();
        findings
    }
}

pub(super) fn rank(finding: &Finding) -> impl Ord + use<'_> {
    (Reverse(finding.score), &finding.name, &finding.brand)
}

/// What one thread has found.
#[derive(Default)]
struct Found {
    scratch: Scratch,
    findings: Vec<Finding>,
    distinct: usize,
}

impl Found {
    fn check(&mut self, scanner: &Scanner, name: &str) {
        scanner.check(name, &mut self.scratch, &mut self.findings);
        // A log may name the same bad host a million times.
        if self.findings.len() > 4 * self.distinct + 20_000 {
            self.findings.sort_unstable_by(|a, b| rank(a).cmp(&rank(b)));
            self.findings.dedup();
            self.distinct = self.findings.len();
        }
    }

    fn merged(parts: Vec<Self>) -> Vec<Finding> {
        let mut findings = parts
            .into_iter()
            .flat_map(|part| part.findings)
            .collect_vec();
        findings.par_sort_unstable_by(|a, b| rank(a).cmp(&rank(b)));
        findings.dedup();
        findings
    }
}
