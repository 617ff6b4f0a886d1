//! Turns what the user typed into a rule that hides findings.

use anyhow::{Context, Result, ensure};

use crate::name::Name;
use crate::project::{Project, RuleKind};

pub fn add_rule(project: &mut Project, kind: RuleKind, typed: &str) -> Result<()> {
    let typed = typed.trim().to_lowercase();
    let text = match kind {
        RuleKind::Text => typed,
        RuleKind::Suffix => {
            // An ending of one label is no name by itself.
            const ANY_LABEL: &str = "a.";
            let name = format!("{ANY_LABEL}{}", typed.trim_start_matches(['*', '.']));
            let name: Name = name.parse().context("That is not an ending")?;
            name.ascii()
                .strip_prefix(ANY_LABEL)
                .context("That is not an ending")?
                .to_owned()
        }
    };
    ensure!(!text.is_empty(), "An empty rule would hide everything");
    project.add_rule(kind, &text)
}
