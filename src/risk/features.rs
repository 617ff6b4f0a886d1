//! Turns a table's cells into numbers.

use std::cmp::Reverse;
use std::net::IpAddr;

use itertools::Itertools;
use jiff::civil::Date;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use strum::IntoEnumIterator;
use unicode_normalization::UnicodeNormalization;

use super::signs::Sign;
use super::spelling::Spelling;
use crate::import::{Days, Table, spreadsheet_count};
use crate::name::{Name, inert};

const TOP_CATEGORIES: usize = 20;
const SAMPLED_ROWS: usize = 1000;
const YEARS: std::ops::Range<f64> = 1982.0..2091.0;
/// The same years.
const SPREADSHEET_DAYS: std::ops::Range<f64> = 30_000.0..70_000.0;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Origin {
    Column(String),
    Label,
    Suffix,
    Sign(Sign),
    Spelling,
}

impl Origin {
    pub fn title(&self) -> &str {
        match self {
            Self::Column(title) => title,
            Self::Label => "name",
            Self::Suffix => "ending",
            Self::Sign(sign) => sign.into(),
            Self::Spelling => "the characters of the name",
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Feature {
    pub origin: Origin,
    /// Makes it 1 for this value and 0 for any other.
    pub category: Option<String>,
    /// Stands for an empty cell. It is below every number met in training, so that a tree can tell it apart.
    empty: f64,
    /// The median, which stands for a column that a table lacks.
    pub typical: f64,
    /// Its column spelled out days, which count in years.
    #[serde(default)]
    is_day: bool,
    /// What was learnt, for [`Origin::Spelling`].
    #[serde(default, skip_serializing_if = "Spelling::is_empty")]
    spelling: Spelling,
}

impl Feature {
    /// As years or as a spreadsheet's count, in a model that does not say so.
    fn may_hold_days(&self) -> bool {
        YEARS.contains(&self.typical) || SPREADSHEET_DAYS.contains(&self.typical)
    }

    pub fn of_spelling(spelling: Spelling) -> Self {
        Self {
            origin: Origin::Spelling,
            category: None,
            empty: 0.0,
            typical: 0.0,
            is_day: false,
            spelling,
        }
    }
}

/// A table, with each row's name if it has one.
pub struct Rows<'a> {
    pub table: &'a Table,
    pub name_column: Option<usize>,
    pub names: Vec<Option<Name>>,
    /// For each column.
    decimal_commas: Vec<bool>,
    /// For each column that spells out days, how it does.
    days: Vec<Option<Days>>,
}

/// Whether the mark stands between groups of three digits.
fn is_grouped(cell: &str, mark: char) -> bool {
    let mut groups = cell.trim_start_matches('-').split(mark);
    let leads = groups
        .next()
        .is_some_and(|first| (1..=3).contains(&first.len()) && !first.starts_with('0'));
    leads
        && cell.contains(mark)
        && groups.all(|group| group.bytes().take_while(u8::is_ascii_digit).count() == 3)
}

/// As a spreadsheet formats it, with thousands set apart.
fn formatted(cell: &str, decimal_comma: bool) -> Option<f64> {
    let digits: String = cell
        .nfkc()
        .filter(|&c| !c.is_whitespace() && c != '\'')
        .collect();
    let thousands = if decimal_comma { '.' } else { ',' };
    if is_grouped(&digits, thousands) {
        digits.replace(thousands, "")
    } else {
        digits
    }
    .replacen(',', ".", 1)
    .parse()
    .ok()
}

/// A number, a yes or no, or an IP address.
fn number(cell: &str, decimal_comma: bool) -> Option<f64> {
    let is = |words: [&str; 2]| words.iter().any(|word| cell.eq_ignore_ascii_case(word));
    let address = |address| match address {
        IpAddr::V4(address) => f64::from(address.to_bits()),
        IpAddr::V6(address) => (address.to_bits() >> 64) as f64,
    };
    (cell.parse().ok().filter(|_| !decimal_comma))
        .or_else(|| cell.parse().ok().map(address))
        .or_else(|| formatted(cell, decimal_comma))
        .or_else(|| is(["true", "yes"]).then_some(1.0))
        .or_else(|| is(["false", "no"]).then_some(0.0))
        .filter(|number: &f64| number.abs() < 1e30)
}

fn in_years(day: Date) -> f64 {
    f64::from(day.year()) + f64::from(day.day_of_year()) / 366.0
}

fn is_blank(cell: &str) -> bool {
    ["", "-", "na", "n/a", "#n/a", "nan", "null", "none"]
        .iter()
        .any(|blank| cell.eq_ignore_ascii_case(blank))
}

impl<'a> Rows<'a> {
    pub fn new(table: &'a Table) -> Self {
        let name_column = table.name_column();
        // A point that does not set thousands apart is a decimal one, whatever separates the cells.
        let has_decimal_point = |cell: &str| cell.contains('.') && !is_grouped(cell, '.');
        let decimal_commas = (0..table.titles.len())
            .map(|at| {
                table.decimal_comma && !table.rows.iter().any(|row| has_decimal_point(&row[at]))
            })
            .collect();
        let days = |at: usize| {
            Days::spelled_out(
                table
                    .rows
                    .iter()
                    .map(|row| row[at].as_str())
                    .filter(|cell| !is_blank(cell)),
            )
        };
        Self {
            decimal_commas,
            days: (0..table.titles.len()).into_par_iter().map(days).collect(),
            names: table
                .rows
                .par_iter()
                .map(|row| row[name_column?].parse().ok())
                .collect(),
            name_column,
            table,
        }
    }

    pub fn refuse_ambiguous_days<'t>(
        &self,
        titles: impl Iterator<Item = &'t str>,
    ) -> anyhow::Result<()> {
        for title in titles {
            let days = self.table.find(title).and_then(|column| self.days[column]);
            anyhow::ensure!(
                !days.is_some_and(Days::is_ambiguous),
                "The dates under “{}” may have the day or the month first. Write them as 2027-01-31",
                inert(title)
            );
        }
        Ok(())
    }

    /// Refuses a column whose cells would not mean what they did in training.
    pub fn refuse_other_days(&self, features: &[Feature]) -> anyhow::Result<()> {
        let sample = Vec::from_iter(0..self.table.rows.len().min(SAMPLED_ROWS));
        for feature in features
            .iter()
            .filter(|feature| feature.category.is_none() && self.column(&feature.origin).is_some())
        {
            let title = feature.origin.title();
            self.refuse_ambiguous_days([title].into_iter())?;
            let text = self.text(&feature.origin);
            let filled = sample.iter().filter(|&&row| !is_blank(text(row))).count();
            let read = self
                .numbers_for(feature, &sample)
                .into_iter()
                .flatten()
                .count();
            let title = inert(title);
            anyhow::ensure!(
                !feature.is_day || 2 * read >= filled,
                "The model learnt from dates under “{title}”, and these cells are none. Write them as 2027-01-31"
            );
            anyhow::ensure!(
                self.days_in(&feature.origin).is_none()
                    || feature.is_day
                    || feature.may_hold_days(),
                "The model learnt from plain numbers under “{title}”, and these cells are dates. Write both tables' dates as 2027-01-31, and train again"
            );
        }
        Ok(())
    }

    pub fn has(&self, origin: &Origin) -> bool {
        match origin {
            Origin::Column(title) => self.table.find(title).is_some(),
            _ => self.name_column.is_some(),
        }
    }

    fn column(&self, origin: &Origin) -> Option<usize> {
        if let Origin::Column(title) = origin {
            self.table.find(title)
        } else {
            None
        }
    }

    fn text<'s>(&'s self, origin: &Origin) -> impl Fn(usize) -> &'s str + use<'s, 'a> {
        let (column, is_suffix) = (self.column(origin), *origin == Origin::Suffix);
        move |row| match (column, &self.names[row]) {
            (Some(column), _) => self.table.rows[row][column].as_str(),
            (None, Some(name)) if is_suffix => name.parts().suffix,
            (None, Some(name)) => name.parts().label,
            (None, None) => "",
        }
    }

    fn numbers(&self, origin: &Origin, rows: &[usize]) -> Vec<Option<f64>> {
        let text = self.text(origin);
        let decimal_comma = self
            .column(origin)
            .is_some_and(|column| self.decimal_commas[column]);
        let days = self.days_in(origin);
        let read = |&row: &usize| match (origin, days) {
            (Origin::Sign(sign), _) => self.names[row].as_ref().map(|name| sign.of(name)),
            (_, Some(days)) => days.read(text(row)).map(in_years),
            _ => number(text(row), decimal_comma),
        };
        rows.iter().map(read).collect()
    }

    fn days_in(&self, origin: &Origin) -> Option<Days> {
        self.days[self.column(origin)?]
    }

    /// In the feature's own unit, where one table spells out days and the other has a spreadsheet's count of them.
    fn numbers_for(&self, feature: &Feature, rows: &[usize]) -> Vec<Option<f64>> {
        let text = self.text(&feature.origin);
        let cells = || rows.iter().map(|&row| text(row));
        match self.days_in(&feature.origin) {
            Some(days) if !feature.is_day && SPREADSHEET_DAYS.contains(&feature.typical) => cells()
                .map(|cell| days.read(cell).map(spreadsheet_count))
                .collect(),
            None if feature.is_day => {
                let days = Days::of(cells().filter(|cell| !is_blank(cell)));
                cells().map(|cell| days?.read(cell).map(in_years)).collect()
            }
            _ => self.numbers(&feature.origin, rows),
        }
    }

    /// As a reason quotes it.
    pub fn quote(&self, origin: &Origin, row: usize) -> String {
        match (origin, &self.names[row], self.text(origin)(row)) {
            (Origin::Sign(sign), Some(name), _) => sign.in_words(sign.of(name)),
            (Origin::Spelling, _, _) => "spelled like such names in the table".to_owned(),
            (Origin::Suffix, Some(_), suffix) => format!("ends in .{suffix}"),
            (_, _, "") => format!("{}: empty", origin.title()),
            (_, _, value) => format!("{}: {value:.30}", origin.title()),
        }
    }

    /// Every feature that the `training` rows suggest. The column `label` gives none.
    pub fn features(&self, label: usize, training: &[usize]) -> Vec<Feature> {
        let titles = self.table.titles.iter().enumerate();
        let columns = titles.filter(|&(at, title)| {
            at != label
                && Some(at) != self.name_column
                && !title.is_empty()
                && self.table.find(title) == Some(at)
        });
        let of_name = [Origin::Label, Origin::Suffix]
            .into_iter()
            .chain(Sign::iter().map(Origin::Sign));
        // Sorted, so that the order of the columns changes nothing.
        let origins = columns
            .sorted_by_key(|(_, title)| title.to_lowercase())
            .map(|(_, title)| Origin::Column(title.clone()))
            .chain(of_name)
            .filter(|origin| self.has(origin));
        origins
            .collect_vec()
            .par_iter()
            .flat_map_iter(|origin| self.features_of(origin, training))
            .collect()
    }

    fn features_of(&self, origin: &Origin, training: &[usize]) -> Vec<Feature> {
        let text = self.text(origin);
        let mut numbers = self
            .numbers(origin, training)
            .into_iter()
            .flatten()
            .collect_vec();
        let filled = training.iter().filter(|&&row| !is_blank(text(row))).count();
        if !numbers.is_empty()
            && numbers.len() * 10 >= filled * 9
            && !matches!(origin, Origin::Label | Origin::Suffix)
        {
            numbers.sort_unstable_by(f64::total_cmp);
            let feature = Feature {
                origin: origin.clone(),
                category: None,
                empty: numbers[0].min(0.0) - 1.0,
                typical: numbers[numbers.len() / 2],
                is_day: self.days_in(origin).is_some(),
                spelling: Spelling::default(),
            };
            let varies = numbers.first() != numbers.last() || numbers.len() < training.len();
            return varies.then_some(feature).into_iter().collect();
        }
        let counts = training
            .iter()
            .map(|&row| text(row).to_lowercase())
            .counts()
            .into_iter();
        let top = counts
            .filter(|&(_, count)| count > 1 && count < training.len())
            .map(|(value, count)| (Reverse(count), value))
            .k_smallest(TOP_CATEGORIES);
        top.map(|(Reverse(count), value)| Feature {
            origin: origin.clone(),
            category: Some(value),
            empty: 0.0,
            typical: f64::from(2 * count > training.len()),
            is_day: false,
            spelling: Spelling::default(),
        })
        .collect()
    }

    /// One vector for each feature.
    pub fn columns(&self, features: &[Feature], rows: &[usize]) -> Vec<Vec<f64>> {
        let of_origin = |features: &[Feature]| {
            let (origin, mut texts) = (&features[0].origin, None);
            let column = |feature: &Feature| match &feature.category {
                _ if !self.has(origin) => vec![feature.typical; rows.len()],
                _ if *origin == Origin::Spelling => {
                    let score = |&row: &usize| {
                        self.names[row]
                            .as_ref()
                            .map(|name| feature.spelling.score(name))
                    };
                    rows.par_iter()
                        .map(|row| score(row).unwrap_or(feature.empty))
                        .collect()
                }
                Some(value) => {
                    let texts = texts.get_or_insert_with(|| {
                        rows.iter()
                            .copied()
                            .map(self.text(origin))
                            .map(str::to_lowercase)
                            .collect_vec()
                    });
                    texts.iter().map(|text| f64::from(text == value)).collect()
                }
                None => self
                    .numbers_for(feature, rows)
                    .into_iter()
                    .map(|number| number.unwrap_or(feature.empty))
                    .collect(),
            };
            features.iter().map(column).collect_vec()
        };
        features
            .par_chunk_by(|a, b| a.origin == b.origin)
            .flat_map_iter(of_origin)
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::number;

    #[test]
    fn addresses_that_differ_only_in_their_dots_stay_apart() {
        assert_eq!(number("1.11.1.1", false), Some(17_498_369.0));
        assert_eq!(number("11.1.1.1", false), Some(184_615_169.0));
    }

    #[test]
    fn numbers_as_spreadsheets_format_them() {
        for (cell, decimal_comma) in [
            ("1,234.5", false),
            ("1.234,5", true),
            ("1\u{a0}234,5", true),
            ("1234,5", false),
            ("１２３４.５", false),
        ] {
            assert_eq!(number(cell, decimal_comma), Some(1234.5), "{cell}");
        }
    }

    proptest::proptest! {
        #![proptest_config(crate::seeded_cases(2000))]
        #[test]
        fn any_cell_is_a_finite_number_or_none(cell in "(inf|NaN|1e999|[0-9.,:eT+é-]{0,14})", comma: bool) {
            assert!(number(&cell, comma).is_none_or(f64::is_finite));
        }
    }
}
