//! Turns a key on a row, or a name that was typed, into decisions.

use anyhow::Result;
use itertools::Itertools;
use jiff::Timestamp;

use super::brands;
use crate::name::Name;
use crate::progress::counted;
use crate::project::{Case, Mark, Project, Standing, Status, StatusChange};

/// The host has a decision nearer than its site's, which one on the site would leave as it is.
fn has_own_decision(name: &Name, standing: &Standing) -> bool {
    let decided_on = standing.decided_on.as_ref();
    decided_on.is_some_and(|decided_on| decided_on.ascii() != name.site())
}

/// The hosts whose status a row shows, and a key changes: the undecided ones, or else those that
/// follow their site, or else those that agree with the worst.
pub fn open_hosts<'a>(hosts: &[(&'a Name, &'a Standing)]) -> Vec<(&'a Name, &'a Standing)> {
    let those = |test: &dyn Fn(&Name, &Standing) -> bool| {
        let hosts = hosts.iter().copied();
        hosts
            .filter(|&(name, standing)| test(name, standing))
            .collect_vec()
    };
    let mut open = those(&|_, standing| standing.status == Status::New);
    if open.is_empty() {
        open = those(&|name, standing| !has_own_decision(name, standing));
    }
    if open.is_empty() {
        open = those(&|_, standing| standing.status == hosts[0].1.status);
    }
    open
}

/// The site of a row, if a decision on the row covers all of it.
///
/// `acme.bakery.com` may be a break-in or a tenant, so it says nothing of the rest of `bakery.com`.
pub fn covered_site(row: &[Case]) -> Option<Name> {
    let imitating = row.iter().find(|case| case.finding.site_imitates())?;
    imitating.finding.name.site().parse().ok()
}

/// What deciding on one row comes to.
struct RowPlan {
    /// The names to record the decision on.
    subjects: Vec<Name>,
    /// The statuses of the hosts that it leaves as they are.
    kept: Vec<Status>,
    /// The name that the row's note is on, if it has one.
    noted_on: Option<Name>,
}

/// `standings` are those of the row's hosts as they are now, which may not be as they were listed.
fn plan(row: &[Case], standings: &[Standing]) -> RowPlan {
    let hosts = row
        .iter()
        .map(|case| &case.finding.name)
        .zip(standings)
        .collect_vec();
    let open = open_hosts(&hosts);
    let site = covered_site(row);
    let subject = |&(name, standing): &(&Name, &Standing)| {
        let nearer = standing
            .decided_on
            .as_ref()
            .filter(|_| has_own_decision(name, standing));
        nearer.or(site.as_ref()).unwrap_or(name).clone()
    };
    let subjects = open.iter().map(subject).unique().collect_vec();
    let shown = open.first().map(|(_, standing)| standing.status);
    let is_kept = |&&(name, standing): &&(&Name, &Standing)| {
        has_own_decision(name, standing) && Some(standing.status) != shown
    };
    RowPlan {
        subjects,
        kept: hosts
            .iter()
            .filter(is_kept)
            .map(|(_, standing)| standing.status)
            .collect(),
        noted_on: standings.first().and_then(|leader| leader.noted_on.clone()),
    }
}

fn plans(project: &Project, rows: &[&[Case]]) -> Result<Vec<RowPlan>> {
    let names = rows
        .iter()
        .copied()
        .flatten()
        .map(|case| &case.finding.name);
    let standings = project.standings(names)?;
    let mut rest = standings.as_slice();
    let mut plans = Vec::new();
    for row in rows {
        let (own, later) = rest.split_at(row.len());
        plans.push(plan(row, own));
        rest = later;
    }
    Ok(plans)
}

#[derive(Default)]
pub struct Decided {
    /// The marks that would undo it.
    pub undo: Vec<Mark>,
    /// What the user should know, if anything.
    pub remark: Option<String>,
}

pub fn decide_rows(project: &mut Project, rows: &[&[Case]], status: Status) -> Result<Decided> {
    project.write(|project| {
        let plans = plans(project, rows)?;
        let kept = plans.iter().flat_map(|plan| &plan.kept);
        let kept = kept.filter(|&&kept| kept != status).count();
        let subjects = plans.into_iter().flat_map(|plan| plan.subjects).unique();
        let marks = subjects
            .map(|name| Mark::status(name, status))
            .collect_vec();
        let remark = format!("{} kept a decision of its own.", counted(kept, "host"));
        Ok(Decided {
            undo: project.mark(&marks)?.undo,
            remark: (kept > 0).then_some(remark),
        })
    })
}

/// Puts a note where each row's note is, or else where a decision would go. It replaces what was
/// saved of it since it was `begun`. Returns the marks that would undo it.
pub fn note_rows(
    project: &mut Project,
    rows: &[&[Case]],
    note: &str,
    begun: Timestamp,
) -> Result<Vec<Mark>> {
    project.write(|project| {
        project.forget_notes_since(begun)?;
        let mut subjects = Vec::new();
        for (plan, row) in plans(project, rows)?.into_iter().zip(rows) {
            match plan.noted_on.or(covered_site(row)) {
                Some(subject) => subjects.push(subject),
                None => subjects.extend(row.iter().map(|case| case.finding.name.clone())),
            }
        }
        let marks = subjects
            .into_iter()
            .unique()
            .map(|name| Mark::note(name, note));
        Ok(project.mark(&marks.collect_vec())?.undo)
    })
}

/// Takes a step back, and says what that did.
pub fn undo(project: &mut Project, marks: &[Mark]) -> Result<String> {
    project.mark(marks)?;
    let Some(first) = marks.last() else {
        return Ok("That step had changed nothing.".to_owned());
    };
    let name = first.name.shown();
    let others = match marks.len() - 1 {
        0 => String::new(),
        others => format!(" and {}", counted(others, "other name")),
    };
    if first.status == StatusChange::Keep {
        return Ok(format!("Undid the note on {name}{others}."));
    }
    let status = match project.standing(&first.name)?.status {
        Status::New => "undecided".to_owned(),
        status => status.to_string(),
    };
    Ok(format!(
        "Undid the decision on {name}{others}. It is {status} again."
    ))
}

/// A decision on names that were typed, whether or not the project has seen them.
pub struct TypedDecision {
    pub names: Vec<Name>,
    /// `None` keeps any that there is.
    pub status: Option<Status>,
    pub note: Option<String>,
    /// The one that they imitate, whatever their spelling.
    pub brand: Option<Name>,
}

impl TypedDecision {
    /// Adds a name only if the project has no host that the decision covers, or its brand is given.
    /// Returns what the user should know.
    pub fn record(&self, project: &mut Project) -> Result<Vec<String>> {
        if self.brand.is_some() {
            return self.add(project);
        }
        project.write(|project| self.mark(project))
    }

    /// Puts the names themselves among the findings in any case.
    pub fn add(&self, project: &mut Project) -> Result<Vec<String>> {
        project.write(|project| {
            let brand = self
                .brand
                .as_ref()
                .map(|domain| brands::find(project, domain));
            let brand = brand.transpose()?.map(|brand| brand.domain);
            project.add_names(&self.names, brand.as_ref())?;
            self.mark(project)
        })
    }

    fn mark(&self, project: &mut Project) -> Result<Vec<String>> {
        let mark = |name: &Name| Mark {
            name: name.clone(),
            status: self.status.map_or(StatusChange::Keep, StatusChange::Set),
            note: self.note.clone(),
        };
        let mut remarks = Vec::new();
        for name in project
            .mark(&self.names.iter().map(mark).collect_vec())?
            .added
        {
            remarks.push(format!(
                "{name} was not among the findings, so it was added."
            ));
        }
        for name in &self.names {
            remarks.extend(self.exceptions(project, name)?);
        }
        Ok(remarks)
    }

    /// Says which of the hosts under the name the decision did not reach.
    fn exceptions(&self, project: &Project, name: &Name) -> Result<Option<String>> {
        let Some(status) = self.status else {
            return Ok(None);
        };
        if name.is_shared() {
            let remark = format!("{name} has many tenants, and this decision covers none of them.");
            return Ok(Some(remark));
        }
        let others = project.hosts_under_with_other_status(name, status)?;
        let Some(first) = others.first() else {
            return Ok(None);
        };
        if project.standing(first)?.decided_on.as_ref() == Some(name) {
            return Ok(Some(format!(
                "{name} is one of your own domains, so it counts as ours."
            )));
        }
        Ok(Some(format!(
            "Under {name}, {} kept a decision of its own, such as {first}.",
            counted(others.len(), "host")
        )))
    }
}
