//! The rules that hide findings.

use anyhow::Result;

use super::Project;
use super::columns::{parsed, shown};
use super::filter::Filter;
use super::hosts::backwards;
use super::standing::Hider;
use crate::lookalike::Sensitivity;
use crate::name::{Name, Pattern};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RuleId(pub(super) i64);

#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    strum::IntoStaticStr,
    strum::EnumString,
    strum::EnumIter,
)]
#[strum(serialize_all = "lowercase")]
pub enum RuleKind {
    /// The name contains the text.
    #[default]
    Text,
    Pattern,
    /// The name ends in these labels.
    Suffix,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rule {
    pub kind: RuleKind,
    pub text: String,
    /// `None` for every brand.
    pub brand: Option<Name>,
}

/// A rule, ready to judge many names.
pub(super) struct Matcher {
    rule: Rule,
    pattern: Option<Pattern>,
}

impl Matcher {
    pub fn new(rule: Rule) -> Result<Self> {
        let pattern = (rule.kind == RuleKind::Pattern).then(|| Pattern::new(&rule.text));
        Ok(Self {
            pattern: pattern.transpose()?,
            rule,
        })
    }

    fn fits(&self, name: &Name) -> bool {
        match &self.pattern {
            Some(pattern) => pattern.matches(name.ascii()),
            None if self.rule.kind == RuleKind::Suffix => name.is_under(&self.rule.text),
            None => name.unicode().contains(&self.rule.text),
        }
    }

    /// A rule for one brand leaves a name in view that may well imitate another too.
    pub fn applies_to(&self, name: &Name, project: &Project) -> Result<bool> {
        if !self.fits(name) {
            return Ok(false);
        }
        let Some(brand) = &self.rule.brand else {
            return Ok(true);
        };
        let sql =
            "SELECT 1 FROM hosts h JOIN findings f ON f.host = h.id JOIN brands b ON b.id = f.brand
                   WHERE backwards = ?1 GROUP BY h.id
                   HAVING max(b.domain = ?2) AND NOT max(b.domain <> ?2 AND f.score >= ?3)";
        let least = Sensitivity::default().least_score().0;
        project.exists(sql, (backwards(name.ascii()), brand.ascii(), least))
    }
}

/// What a rule would do, the worst names first.
#[derive(Default)]
pub struct Preview {
    pub hidden: Vec<Name>,
    /// These stay in view, but later names like them would not.
    pub confirmed: Vec<Name>,
}

impl Project {
    pub fn rules(&self) -> Result<Vec<(RuleId, Rule)>> {
        self.rows(
            "SELECT id, kind, text, brand FROM rules ORDER BY id",
            [],
            |row| {
                let rule = Rule {
                    kind: parsed(row, 1)?,
                    text: shown(row, 2)?,
                    brand: row.get_ref(3)?.as_str()?.parse().ok(),
                };
                Ok((RuleId(row.get(0)?), rule))
            },
        )
    }

    pub fn preview_rule(&self, rule: &Rule) -> Result<Preview> {
        let matcher = Matcher::new(rule.clone())?;
        let mut preview = Preview::default();
        for listed in self.names_in_view(&Filter::default())? {
            if !matcher.applies_to(&listed.name, self)? {
                continue;
            }
            if listed.status.is_proven_bad() {
                preview.confirmed.push(listed.name);
            } else if !listed.is_pinned {
                preview.hidden.push(listed.name);
            }
        }
        Ok(preview)
    }

    pub fn add_rule(&mut self, rule: &Rule) -> Result<()> {
        let matcher = Matcher::new(rule.clone())?;
        self.write(|project| {
            let sql = "INSERT OR IGNORE INTO rules (kind, text, brand) VALUES (?, ?, ?)";
            let brand = rule.brand.as_ref().map_or("", Name::ascii);
            project.execute(sql, [rule.kind.into(), rule.text.as_str(), brand])?;
            let mut hosts = project.hosts("SELECT id, name FROM hosts WHERE hider IS NULL", [])?;
            hosts.retain(|host| matcher.fits(&host.name));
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

    /// What a rule for one brand hides depends on the findings, so it is asked again when they change.
    pub(super) fn reapply_brand_rules(&self) -> Result<()> {
        for (_, rule) in self.rules()? {
            if rule.brand.is_some() {
                let matcher = Matcher::new(rule)?;
                let mut hosts = self.all_hosts()?;
                hosts.retain(|host| matcher.fits(&host.name));
                self.refresh_standings(&hosts)?;
            }
        }
        Ok(())
    }
}
