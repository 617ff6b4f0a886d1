//! Writes results, and keeps the user's own names out of every blocklist.

use std::io::Write;
use std::path::Path;

use anyhow::Result;
use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::export::{Export, Sheet};
use crate::lookalike::Brand;
use crate::name::Name;
use crate::progress::counted;
use crate::project::{Case, Filter, Project, Status};

/// Whose names a blocklist spares.
#[derive(Clone, Copy, Default)]
pub struct Owner<'a> {
    pub project: Option<&'a Project>,
    /// Beside any in the project.
    pub brands: &'a [Brand],
}

impl<'a> Owner<'a> {
    pub fn of(project: &'a Project) -> Self {
        Self {
            project: Some(project),
            brands: &[],
        }
    }

    /// The sheet's names whose blocking would block one of the user's own.
    fn spared<'s>(self, export: Export, sheet: &Sheet<'s>) -> Result<FxHashSet<&'s Name>> {
        let mut spared = FxHashSet::default();
        if !export.format.is_blocklist() {
            return Ok(spared);
        }
        let names = sheet.names()?.map(|(_, name)| name).collect_vec();
        let brands: FxHashSet<&str> = self
            .brands
            .iter()
            .map(|brand| brand.domain.ascii())
            .collect();
        for &name in &names {
            if name.up_to_domain().any(|parent| brands.contains(parent)) {
                spared.insert(name);
            }
        }
        if let Some(project) = self.project {
            let parents = project.parents_of_own_names()?;
            for (standing, name) in project.standings(names.iter().copied())?.iter().zip(names) {
                if standing.is_own || parents.contains(name.ascii()) {
                    spared.insert(name);
                }
            }
        }
        Ok(spared)
    }
}

/// Returns what the user should know about what was left out.
pub fn write(
    export: Export,
    sheet: &Sheet,
    owner: Owner,
    out: &mut dyn Write,
) -> Result<Vec<String>> {
    export.write(sheet, &owner.spared(export, sheet)?, out)
}

/// The same, to a file.
pub fn save(export: Export, sheet: &Sheet, owner: Owner, path: &Path) -> Result<Vec<String>> {
    export.save(sheet, &owner.spared(export, sheet)?, path)
}

/// The findings to export, and a remark on any that were not read because no blocklist would take them.
pub fn findings(
    project: &Project,
    filter: &Filter,
    export: Export,
) -> Result<(Vec<Case>, Option<String>)> {
    if !export.format.is_blocklist() {
        return Ok((project.cases(filter)?, None));
    }
    if export.unconfirmed || !filter.statuses.is_empty() {
        return Ok((with_confirmed_sites(project.cases(filter)?), None));
    }
    let proven = Filter {
        statuses: vec![Status::Confirmed, Status::Reported],
        ..filter.clone()
    };
    project.consistently(|| {
        let others = project.count_names(filter)? - project.count_names(&proven)?;
        let remark = format!(
            "Left out {}: not confirmed or reported.",
            counted(others, "name")
        );
        Ok((
            with_confirmed_sites(project.cases(&proven)?),
            (others > 0).then_some(remark),
        ))
    })
}

/// An imitating domain that was confirmed is blocked itself, even if only its hosts have been seen.
fn with_confirmed_sites(mut cases: Vec<Case>) -> Vec<Case> {
    let mut sites = Vec::new();
    for case in &cases {
        let Case {
            finding, standing, ..
        } = case;
        if let Some(site) = &standing.decided_on
            && standing.is_proven_bad()
            && *site != finding.name
            && site.ascii() == finding.name.site()
            && finding.site_imitates()
        {
            let mut whole = case.clone();
            whole.finding.name = site.clone();
            whole.finding.grounds = Box::default();
            sites.push(whole);
        }
    }
    cases.extend(sites);
    cases
}
