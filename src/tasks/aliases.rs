//! The other names that a brand is known by, and the words that tell for or against a match.

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::import::{Source, Table};
use crate::lookalike::{Brand, spellings};
use crate::name::{Name, inert, to_unicode};
use crate::progress::Progress;
use crate::project::{Filter, Project, Status};

const COLUMN_TITLES: [&str; 4] = ["aliases", "alias", "also known as", "keywords"];
/// With their Chinese and Japanese forms.
const SEPARATORS: [char; 7] = [',', ';', '|', '\n', '，', '；', '、'];
/// What stands in a cell that has nothing to say, and what follows the comma in "Acme, Inc.".
const NOT_ALIASES: &str = "na none null nil tbd unknown inc ltd llc llp plc corp co gmbh sa";
/// A word is suggested if so many confirmed sites have it, and no dismissed one does.
const LEAST_SITES_TO_SUGGEST: usize = 2;
const SHORTEST_SUGGESTION: usize = 3;
const MOST_SUGGESTIONS: usize = 8;

/// A list of phrases. A space is part of one.
pub fn parse(text: &str) -> Result<Vec<String>> {
    let says_something = |phrase: &&str| {
        let mut letters = phrase.to_lowercase();
        letters.retain(char::is_alphanumeric);
        !letters.is_empty() && !NOT_ALIASES.split(' ').any(|word| word == letters)
    };
    text.split(SEPARATORS)
        .filter(says_something)
        .map(parse_one)
        .try_collect()
}

pub fn parse_one(phrase: &str) -> Result<String> {
    let phrase = phrase.split_whitespace().join(" ");
    ensure!(
        !spellings(&phrase).is_empty(),
        "“{}” cannot stand in a domain name",
        inert(&phrase)
    );
    Ok(inert(&phrase).into_owned())
}

/// Adds those that it lacks, and returns whether there were any.
pub fn gain(brand: &mut Brand, aliases: &[String]) -> bool {
    let before = brand.aliases.len();
    for alias in aliases {
        if !brand.aliases.contains(alias) {
            brand.aliases.push(alias.clone());
        }
    }
    brand.aliases.len() > before
}

/// Gives the `known` brands the aliases that the `listed` ones have. Returns those that gained any.
pub fn gain_from(known: &mut [Brand], listed: &[Brand]) -> Vec<Brand> {
    let listed: FxHashMap<&Name, &Brand> =
        listed.iter().map(|brand| (&brand.domain, brand)).collect();
    let mut changed = Vec::new();
    for brand in known {
        if listed
            .get(&brand.domain)
            .is_some_and(|listed| gain(brand, &listed.aliases))
        {
            changed.push(brand.clone());
        }
    }
    changed
}

/// If the brands came from a table with a column of aliases, gives each the aliases in its rows.
pub fn read_column(source: &Source, brands: &mut [Brand], progress: &Progress) -> Result<()> {
    // A list of brands need not be a table at all.
    let Ok(sample) = Table::sample(source, progress) else {
        return Ok(());
    };
    let Some(column) = COLUMN_TITLES.iter().find_map(|title| sample.find(title)) else {
        return Ok(());
    };
    let title = &sample.titles[column];
    let table = Table::read(source, Some(title), progress)?;
    let column = table.column(title)?;
    let positions: FxHashMap<Name, usize> = brands
        .iter()
        .map(|brand| brand.domain.clone())
        .zip(0..)
        .collect();
    for mut row in table.rows {
        let aliases = parse(&row.remove(column))
            .with_context(|| format!("Cannot use the aliases in {}", source.title()))?;
        let mut named = row.iter().filter_map(|cell| cell.parse::<Brand>().ok());
        if let Some(&position) = named.find_map(|brand| positions.get(&brand.domain)) {
            gain(&mut brands[position], &aliases);
        }
    }
    Ok(())
}

/// Words that the brand's confirmed imitations share, the commonest first.
pub fn suggest_raising_words(project: &Project, brand: &Name) -> Result<Vec<String>> {
    let filter = Filter {
        brand: Some(brand.clone()),
        statuses: vec![Status::Confirmed, Status::Reported, Status::Dismissed],
        ..Filter::default()
    };
    let cases = project.cases(&filter)?;
    let mut confirmed = Vec::new();
    let mut dismissed = Vec::new();
    for case in cases.iter().unique_by(|case| case.finding.name.site()) {
        let words = if case.standing.is_proven_bad() {
            &mut confirmed
        } else {
            &mut dismissed
        };
        if let Some(anatomy) = case.finding.anatomy() {
            words.extend(anatomy.words().unique().cloned());
        }
    }
    let mut sites = confirmed.into_iter().counts();
    // Beside an alias, the brand's own label is a word like any other.
    sites.remove(&*to_unicode(brand.parts().label));
    for word in &dismissed {
        sites.remove(word);
    }
    sites.retain(|word, sites| {
        *sites >= LEAST_SITES_TO_SUGGEST && word.chars().count() >= SHORTEST_SUGGESTION
    });
    let ranked = sites
        .into_iter()
        .sorted_by(|a, b| b.1.cmp(&a.1).then(a.0.cmp(&b.0)));
    Ok(ranked
        .take(MOST_SUGGESTIONS)
        .map(|(word, _)| word)
        .collect())
}
