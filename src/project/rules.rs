//! The rules that hide findings.

use anyhow::Result;

use super::Project;
use super::columns::{parsed, shown};
use super::standing::Hider;
use crate::name::Name;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RuleId(pub(super) i64);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::IntoStaticStr, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum RuleKind {
    /// The name contains the text.
    #[default]
    Text,
    /// The name ends in these labels.
    Suffix,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Rule {
    pub id: RuleId,
    pub kind: RuleKind,
    pub text: String,
}

impl Rule {
    pub fn applies_to(&self, name: &Name) -> bool {
        match self.kind {
            RuleKind::Text => name.unicode().contains(&self.text),
            RuleKind::Suffix => name.is_under(&self.text),
        }
    }
}

impl Project {
    pub fn rules(&self) -> Result<Vec<Rule>> {
        self.rows("SELECT id, kind, text FROM rules ORDER BY id", [], |row| {
            Ok(Rule {
                id: RuleId(row.get(0)?),
                kind: parsed(row, 1)?,
                text: shown(row, 2)?,
            })
        })
    }

    pub fn add_rule(&mut self, kind: RuleKind, text: &str) -> Result<()> {
        self.write(|project| {
            let sql = "INSERT OR IGNORE INTO rules (kind, text) VALUES (?, ?)";
            project.execute(sql, [kind.into(), text])?;
            let rules = project.rules()?;
            let mut hosts = project.hosts("SELECT id, name FROM hosts WHERE hider IS NULL", [])?;
            hosts.retain(|host| rules.iter().any(|rule| rule.applies_to(&host.name)));
            project.refresh_standings(&hosts)?;
            project.renew_findings_edition()
        })
    }

    pub fn remove_rule(&mut self, rule: RuleId) -> Result<()> {
        self.write(|project| {
            project.execute("DELETE FROM rules WHERE id = ?", [rule.0])?;
            let sql = "SELECT id, name FROM hosts WHERE hider = ?";
            project.refresh_standings(&project.hosts(sql, [Hider::Rule(rule).to_string()])?)?;
            project.renew_findings_edition()
        })
    }
}
