//! Turns what the user typed into a rule that hides findings.

use anyhow::{Context, Result, ensure};

use crate::name::{Name, Pattern, series};
use crate::project::{Case, Rule, RuleKind};

pub fn parse(kind: RuleKind, typed: &str, brand: Option<Name>) -> Result<Rule> {
    let mut text = typed.trim().to_lowercase();
    ensure!(!text.is_empty(), "An empty rule would hide everything");
    match kind {
        RuleKind::Text => {}
        RuleKind::Pattern => {
            Pattern::new(&text)?;
            ensure!(
                text.contains(|c| !"*?.".contains(c)),
                "That pattern would hide everything"
            );
        }
        RuleKind::Suffix => {
            // An ending of one label is no name by itself.
            const ANY_LABEL: &str = "a.";
            let name = format!("{ANY_LABEL}{}", text.trim_start_matches(['*', '.']));
            let name: Name = name.parse().context("That is not an ending")?;
            let ending = name.ascii().strip_prefix(ANY_LABEL);
            text = ending.context("That is not an ending")?.to_owned();
        }
    }
    Ok(Rule { kind, text, brand })
}

/// What a rule of this kind would most likely say, if it is made from this finding.
pub fn suggestion(kind: RuleKind, case: &Case) -> String {
    let name = &case.finding.name;
    let Some(anatomy) = case
        .finding
        .anatomy()
        .map(|whole| whole.without_subdomain())
    else {
        return name.site().to_owned();
    };
    let spelling = &anatomy.spelling;
    match kind {
        RuleKind::Text => {
            // The brand with the word that touches it, as in `stanford` or `apple-pie`.
            let before = anatomy
                .words_before
                .first()
                .and_then(|word| anatomy.before.rfind(word));
            let after = anatomy
                .words_after
                .first()
                .and_then(|word| Some(anatomy.after.find(word)? + word.len()));
            match (before, after) {
                (_, Some(end)) => format!("{spelling}{}", &anatomy.after[..end]),
                (Some(start), None) => format!("{}{spelling}", &anatomy.before[start..]),
                (None, None) => format!("{}{spelling}{}", anatomy.before, anatomy.after),
            }
        }
        RuleKind::Pattern => {
            let rest = [&anatomy.before, &anatomy.after];
            let has_digits = rest
                .iter()
                .any(|text| text.contains(|c: char| c.is_ascii_digit()));
            let form = if has_digits {
                series::template
            } else {
                series::layout
            };
            let [before, after] = rest.map(|text| form(text));
            format!("{before}{spelling}{after}.{}", name.parts().suffix)
        }
        RuleKind::Suffix if case.finding.site_imitates() && name.parts().suffix != "com" => {
            name.parts().suffix.to_owned()
        }
        RuleKind::Suffix => name.site().to_owned(),
    }
}
