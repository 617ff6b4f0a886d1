//! Turns a key on a row, or a name that was typed, into decisions.

use anyhow::Result;
use itertools::Itertools;
use jiff::Timestamp;

use super::brands;
use super::query::Rows;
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

/// The site of a row's part, if a decision on the part covers all of it.
///
/// `acme.bakery.com` may be a break-in or a tenant, so it says nothing of the rest of `bakery.com`.
pub fn covered_site(part: &[Case]) -> Option<Name> {
    part.iter().find_map(|case| case.finding.imitating_site())
}

/// What deciding on one part of a row comes to.
struct Plan {
    /// The one that it shows.
    status: Status,
    /// The names to record the decision on.
    subjects: Vec<Name>,
    /// The statuses of the hosts that it leaves as they are.
    kept: Vec<Status>,
    note: String,
    /// The name that its note is on, or else where a decision would go.
    note_subjects: Vec<Name>,
}

/// `standings` are those of the part's hosts as they are now, which may not be as they were listed.
fn plan(part: &[Case], standings: &[Standing]) -> Plan {
    let names = || part.iter().map(|case| &case.finding.name);
    let hosts = names().zip(standings).collect_vec();
    let open = open_hosts(&hosts);
    let site = covered_site(part);
    let subject = |&(name, standing): &(&Name, &Standing)| {
        let nearer = standing
            .decided_on
            .as_ref()
            .filter(|_| has_own_decision(name, standing));
        nearer.or(site.as_ref()).unwrap_or(name).clone()
    };
    let status = open
        .first()
        .map_or(Status::New, |(_, standing)| standing.status);
    let is_kept = |&&(name, standing): &&(&Name, &Standing)| {
        has_own_decision(name, standing) && standing.status != status
    };
    let leader = standings.first().cloned().unwrap_or_default();
    Plan {
        status,
        subjects: open.iter().map(subject).unique().collect(),
        kept: hosts
            .iter()
            .filter(is_kept)
            .map(|(_, standing)| standing.status)
            .collect(),
        note: leader.note,
        note_subjects: match leader.noted_on.or(site) {
            Some(subject) => vec![subject],
            None => names().cloned().collect(),
        },
    }
}

/// For each of the chosen rows, a plan for each part.
fn plans(project: &Project, rows: &Rows, chosen: &[usize]) -> Result<Vec<Vec<Plan>>> {
    let cases = chosen.iter().flat_map(|&row| rows.cases(row));
    let standings = project.standings(cases.map(|case| &case.finding.name))?;
    let mut rest = standings.as_slice();
    let mut plans = Vec::new();
    for &row in chosen {
        let of_row = plans.push_mut(Vec::new());
        for part in rows.parts(row) {
            let (own, later) = rest.split_at(part.len());
            of_row.push(plan(part, own));
            rest = later;
        }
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

/// Decides each row's undecided names. Of a row that has none, it changes those that agree with its worst.
pub fn decide_rows(
    project: &mut Project,
    rows: &Rows,
    chosen: &[usize],
    status: Status,
) -> Result<Decided> {
    project.write(|project| {
        let mut subjects = Vec::new();
        let mut kept = 0;
        for parts in plans(project, rows, chosen)? {
            let statuses = parts.iter().map(|part| part.status);
            let shown = statuses.find_or_first(|&status| status == Status::New);
            for part in parts {
                if Some(part.status) == shown {
                    subjects.extend(part.subjects);
                } else if part.status != status {
                    kept += part.subjects.len();
                }
                kept += part.kept.iter().filter(|&&own| own != status).count();
            }
        }
        let marks = subjects
            .into_iter()
            .unique()
            .map(|name| Mark::status(name, status));
        let remark = format!("{} kept a decision of its own.", counted(kept, "host"));
        Ok(Decided {
            undo: project.mark(&marks.collect_vec())?.undo,
            remark: (kept > 0).then_some(remark),
        })
    })
}

/// Replaces the note that each row shows, and what was saved of this one since it was `begun`.
/// A name in a campaign that has another note keeps it. Returns the marks that would undo it.
pub fn note_rows(
    project: &mut Project,
    rows: &Rows,
    chosen: &[usize],
    note: &str,
    begun: Timestamp,
) -> Result<Vec<Mark>> {
    project.write(|project| {
        project.forget_notes_since(begun)?;
        let mut subjects = Vec::new();
        for parts in plans(project, rows, chosen)? {
            let shown = parts.first().map(|part| part.note.clone());
            for part in parts {
                if part.note.is_empty() || Some(&part.note) == shown.as_ref() {
                    subjects.extend(part.note_subjects);
                }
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
    let status = project.standing(&first.name)?.status.word();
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
