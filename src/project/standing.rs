//! Derives where a name stands: its status, its note, whether it is the user's own, and what hides it.

use std::fmt;
use std::str::FromStr;

use anyhow::{Result, bail};
use rusqlite::params;
use rustc_hash::FxHashSet;

use super::Project;
use super::columns::parsed;
use super::decisions::Status;
use super::hosts::Host;
use super::lists::{ListId, Purpose};
use super::rules::{Matcher, RuleId};
use crate::name::Name;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Standing {
    pub status: Status,
    /// The name whose decision gives the status: this one, or one above it.
    pub decided_on: Option<Name>,
    /// Who made that decision. Empty if that is unknown.
    pub author: String,
    /// As typed. It may hold anything, so it is shown through `inert`.
    pub note: String,
    pub noted_on: Option<Name>,
    /// It lies under a brand, a name in a portfolio, or a name marked as ours.
    pub is_own: bool,
    /// What keeps it out of view. Nothing hides a name that was decided on.
    pub hider: Option<Hider>,
}

impl Standing {
    /// Neither dismissed nor the user's own.
    pub fn is_threat(&self) -> bool {
        !self.is_own && self.status != Status::Dismissed
    }

    pub fn is_proven_bad(&self) -> bool {
        !self.is_own && self.status.is_proven_bad()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Hider {
    /// Its domain became a brand after it was found.
    Brand,
    Portfolio(ListId),
    KnownGood(ListId),
    Rule(RuleId),
}

/// As it is stored.
impl fmt::Display for Hider {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Brand => f.write_str("brand"),
            Self::Portfolio(ListId(list)) => write!(f, "portfolio {list}"),
            Self::KnownGood(ListId(list)) => write!(f, "known-good {list}"),
            Self::Rule(RuleId(rule)) => write!(f, "rule {rule}"),
        }
    }
}

impl FromStr for Hider {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        Ok(match text.split_once(' ') {
            None => Self::Brand,
            Some(("portfolio", list)) => Self::Portfolio(ListId(list.parse()?)),
            Some(("known-good", list)) => Self::KnownGood(ListId(list.parse()?)),
            Some(("rule", rule)) => Self::Rule(RuleId(rule.parse()?)),
            Some(_) => bail!("no such hider"),
        })
    }
}

/// What is read once to judge many names.
struct Judge<'a> {
    project: &'a Project,
    portfolios: Vec<ListId>,
    known_good: Vec<ListId>,
    rules: Vec<(RuleId, Matcher)>,
}

impl<'a> Judge<'a> {
    fn new(project: &'a Project) -> Result<Self> {
        let mut rules = Vec::new();
        for (id, rule) in project.rules()? {
            rules.push((id, Matcher::new(rule)?));
        }
        Ok(Self {
            project,
            portfolios: project.lists_for(Purpose::Portfolio)?,
            known_good: project.lists_for(Purpose::KnownGood)?,
            rules,
        })
    }

    /// The one place that says whether a name is the user's own.
    fn standing(&self, name: &Name) -> Result<Standing> {
        let mut standing = Standing::default();
        let mut reopened_at = None;
        // The nearest decision counts. It goes no further up than the site, since a decision on a
        // provider says nothing of its tenants.
        for subject in name.up_to_site() {
            let own = self.project.own_decision(subject)?;
            if standing.noted_on.is_none() && !own.note.is_empty() {
                standing.note = own.note;
                standing.noted_on = subject.parse().ok();
            }
            let Some(status) = own.status else { continue };
            standing.is_own |= status == Status::Ours;
            // Reopening a host sets aside what was decided above it until then, and no more.
            let is_set_aside = reopened_at.is_some_and(|reopened| own.order < reopened);
            if standing.status != Status::New || is_set_aside {
                continue;
            }
            if status == Status::New {
                reopened_at = Some(own.order);
            }
            standing.status = status;
            standing.decided_on = subject.parse().ok();
            standing.author = own.author;
        }
        let owner = self.owner(name)?;
        standing.is_own |= owner.is_some();
        if standing.status == Status::New {
            standing.hider = if owner.is_some() {
                owner
            } else {
                self.ignorer(name)?
            };
        } else if owner.is_some() {
            standing.status = Status::Ours;
        }
        Ok(standing)
    }

    fn owner(&self, name: &Name) -> Result<Option<Hider>> {
        for parent in name.up_to_domain() {
            if self
                .project
                .exists("SELECT 1 FROM brands WHERE domain = ?", [parent])?
            {
                return Ok(Some(Hider::Brand));
            }
            if let Some(list) = self.first_with(&self.portfolios, parent)? {
                return Ok(Some(Hider::Portfolio(list)));
            }
        }
        Ok(None)
    }

    fn ignorer(&self, name: &Name) -> Result<Option<Hider>> {
        for parent in name.up_to_site() {
            if let Some(list) = self.first_with(&self.known_good, parent)? {
                return Ok(Some(Hider::KnownGood(list)));
            }
        }
        for (id, rule) in &self.rules {
            if rule.applies_to(name, self.project)? {
                return Ok(Some(Hider::Rule(*id)));
            }
        }
        Ok(None)
    }

    fn first_with(&self, lists: &[ListId], name: &str) -> Result<Option<ListId>> {
        for list in lists {
            let sql = "SELECT 1 FROM list_names WHERE list = ? AND name = ?";
            if self.project.exists(sql, (list.0, name))? {
                return Ok(Some(*list));
            }
        }
        Ok(None)
    }
}

impl Project {
    /// Of any names, whether or not the project has seen them.
    pub fn standings<'n>(
        &self,
        names: impl IntoIterator<Item = &'n Name>,
    ) -> Result<Vec<Standing>> {
        self.consistently(|| {
            let judge = Judge::new(self)?;
            names.into_iter().map(|name| judge.standing(name)).collect()
        })
    }

    pub fn standing(&self, name: &Name) -> Result<Standing> {
        Judge::new(self)?.standing(name)
    }

    /// The names that have one of the user's own under them, and so cannot be blocked or taken down.
    pub fn parents_of_own_names(&self) -> Result<FxHashSet<String>> {
        let sql = "SELECT name FROM decisions d WHERE status = 'ours' AND id = (
                       SELECT max(id) FROM decisions WHERE name = d.name AND status IS NOT NULL
                   )
                   UNION ALL
                   SELECT name FROM lists CROSS JOIN list_names ON list = id
                   WHERE purpose = 'portfolio' AND name LIKE '%.%.%'";
        let mut parents = FxHashSet::default();
        for name in self.rows(sql, [], |row| parsed::<Name>(row, 0))? {
            parents.extend(name.up_to_domain().skip(1).map(str::to_owned));
        }
        Ok(parents)
    }

    pub(super) fn refresh_standings(&self, hosts: &[Host]) -> Result<()> {
        let judge = Judge::new(self)?;
        let sql = "UPDATE hosts SET (status, decided_on, author, note, noted_on, is_own, hider)
                       = (?2, ?3, ?4, ?5, ?6, ?7, ?8)
                   WHERE id = ?1 AND (status, decided_on, author, note, noted_on, is_own, hider)
                       IS NOT (?2, ?3, ?4, ?5, ?6, ?7, ?8)";
        for host in hosts {
            let standing = judge.standing(&host.name)?;
            let values = params![
                host.id,
                <&str>::from(standing.status),
                standing.decided_on.as_ref().map(Name::ascii),
                standing.author,
                standing.note,
                standing.noted_on.as_ref().map(Name::ascii),
                standing.is_own,
                standing.hider.map(|hider| hider.to_string()),
            ];
            if self.execute(sql, values)? > 0 && standing.status != Status::New {
                self.tie_to_closest_brand(host)?;
            }
        }
        Ok(())
    }

    /// Returns those hosts.
    pub(super) fn refresh_standings_under(&self, name: &Name) -> Result<Vec<Host>> {
        let hosts = self.hosts_under(name)?;
        if !hosts.is_empty() {
            self.refresh_standings(&hosts)?;
        }
        Ok(hosts)
    }
}
