//! What keeps a finding out of view: the user's own domains, names known to be good, and ignore rules.

use anyhow::{Result, ensure};
use rustc_hash::FxHashSet;

use super::snapshot::Snapshot;
use crate::lookalike::Brand;
use crate::name::Name;
use crate::project::{
    List, ListId, Project, Purpose, Rule, RuleId, RuleKind, Status, StoredFinding,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Hider {
    /// Its domain became a brand after it was found.
    Brand,
    Portfolio(ListId),
    KnownGood(ListId),
    Rule(RuleId),
}

impl Hider {
    pub fn marks_as_own(self) -> bool {
        matches!(self, Self::Brand | Self::Portfolio(_))
    }
}

pub(super) fn hiders(
    project: &Project,
    brands: &[Brand],
    lists: &[List],
    rules: &[Rule],
    findings: &[StoredFinding],
) -> Result<Vec<Option<Hider>>> {
    let own: FxHashSet<&str> = brands.iter().map(|brand| brand.domain.ascii()).collect();
    let with = |purpose| {
        lists
            .iter()
            .filter(move |list| list.purpose == purpose)
            .map(|list| list.id)
    };
    let lists: Vec<_> = with(Purpose::Portfolio)
        .map(|id| (id, Hider::Portfolio(id)))
        .chain(with(Purpose::KnownGood).map(|id| (id, Hider::KnownGood(id))))
        .collect();
    let hider = |stored: &StoredFinding| {
        let name = &stored.finding.name;
        if own.contains(name.parts().domain) {
            return Ok(Some(Hider::Brand));
        }
        for &(list, hider) in &lists {
            // No further up than its own domain: a good `pages.dev` says nothing of its customers.
            for parent in name.up_to_domain() {
                if project.list_has(list, parent)? {
                    return Ok(Some(hider));
                }
            }
        }
        let applies = |rule: &&Rule| match rule.kind {
            RuleKind::Text => name.unicode().contains(&rule.text),
            RuleKind::Suffix => name.is_under(&rule.text),
        };
        Ok(rules.iter().find(applies).map(|rule| Hider::Rule(rule.id)))
    };
    findings.iter().map(hider).collect()
}

pub fn add_rule(project: &mut Project, kind: RuleKind, typed: &str) -> Result<()> {
    let typed = typed.trim().to_lowercase();
    let text = match kind {
        RuleKind::Text => typed,
        RuleKind::Suffix => {
            let name: Name = format!("a.{}", typed.trim_start_matches(['*', '.']))
                .parse()
                .map_err(|why| anyhow::anyhow!("That is not an ending: {why}"))?;
            name.ascii()[2..].to_owned()
        }
    };
    ensure!(!text.is_empty(), "An empty rule would hide everything");
    project.add_rule(kind, &text)
}

/// The names that no blocklist may hold.
#[derive(Default)]
pub struct Own {
    names: FxHashSet<String>,
    /// Blocking one of these would block an own name under it.
    above: FxHashSet<String>,
}

impl Own {
    pub fn and(mut self, names: impl IntoIterator<Item = Name>) -> Self {
        for name in names {
            self.above
                .extend(name.up_to_domain().skip(1).map(str::to_owned));
            self.names.insert(name.to_string());
        }
        self
    }

    /// The brands, the portfolio, and whatever is marked as ours.
    pub fn in_project(project: &Project, snapshot: &Snapshot) -> Result<Self> {
        let mut names: Vec<Name> = snapshot
            .brands
            .iter()
            .map(|brand| brand.domain.clone())
            .collect();
        names.extend(
            snapshot
                .decisions
                .iter()
                .filter(|(_, decision)| decision.status == Status::Ours)
                .map(|(name, _)| name.clone()),
        );
        for list in snapshot
            .lists
            .iter()
            .filter(|list| list.purpose == Purpose::Portfolio)
        {
            names.extend(project.list_names(list.id)?);
        }
        Ok(Self::default().and(names))
    }

    pub fn has(&self, name: &Name) -> bool {
        name.up_to_domain()
            .any(|parent| self.names.contains(parent))
    }

    /// Whether blocking it would block an own name.
    pub fn covers(&self, name: &Name) -> bool {
        self.above.contains(name.ascii()) || self.has(name)
    }
}
