//! Makes `assets/han-variants.txt` from Unicode's `Unihan_Variants.txt`, given on standard input.
//!
//! Each line holds the forms of one character: simplified, traditional, and those that pass for it.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result};

/// From UAX 38. Semantic variants are left out, since their chains join unlike characters.
const RELATIONS: [&str; 4] = [
    "kSimplifiedVariant",
    "kTraditionalVariant",
    "kZVariant",
    "kSpoofingVariant",
];

/// `U+4E1C`, perhaps with `<` and its sources after it.
fn character(field: &str) -> Option<char> {
    let digits = field.strip_prefix("U+")?.split('<').next()?;
    char::from_u32(u32::from_str_radix(digits, 16).ok()?)
}

fn main() -> Result<()> {
    let mut groups: BTreeMap<char, BTreeSet<char>> = BTreeMap::new();
    for line in std::io::stdin().lines() {
        let line = line?;
        let fields: Vec<&str> = line.split_whitespace().collect();
        let [first, relation, others @ ..] = &fields[..] else {
            continue;
        };
        if !first.starts_with("U+") || !RELATIONS.contains(relation) {
            continue;
        }
        let mut group = BTreeSet::new();
        for field in others.iter().chain([first]) {
            let form = character(field).with_context(|| format!("Cannot read {line}"))?;
            group.insert(form);
            group.extend(groups.get(&form).into_iter().flatten());
        }
        for &form in &group {
            groups.insert(form, group.clone());
        }
    }
    let distinct: BTreeSet<String> = groups.values().map(String::from_iter).collect();
    let lines = distinct.iter().map(|group| format!("{group}\n"));
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/assets/han-variants.txt");
    Ok(std::fs::write(path, String::from_iter(lines))?)
}
