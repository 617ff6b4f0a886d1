//! The built-in model, which judges a registered domain by its characters and by the brand that it imitates.
//!
//! `examples/fit_name_risk.rs` makes `assets/name-risk.bin`.

use std::ops::Range;
use std::sync::LazyLock;

use anyhow::Result;
use itertools::Itertools;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::model::Verdict;
use super::spelling::{STEPS_A_WEIGHT, for_each_gram};
use crate::compute::regression::logistic;
use crate::glyph::Fonts;
use crate::import::Table;
use crate::lookalike::{Finding, Ordinary, Scanner, Scratch, Sensitivity, WordHash};
use crate::name::{Name, inert, series, to_unicode};
use crate::progress::Progress;

pub const SLOTS: usize = 1 << 20;
/// Brands' scores are told apart in bands of so many tenths of a percent.
const SCORE_BAND: u16 = 200;
/// In log odds. What counted for less is not worth a mention.
const LEAST_TO_TELL: f32 = 0.25;
const MOST_REASONS: usize = 3;
/// Every most visited domain gets this. Their labels are just what the model has learnt to suspect.
const WELL_KNOWN_SCORE: f32 = 0.001;
const ROWS_AT_ONCE: usize = 8192;

static WELL_KNOWN_BRANDS: LazyLock<Scanner> = LazyLock::new(|| {
    let lines = include_str!("../../assets/well-known-brands.txt").lines();
    let brands = lines.map(|line| line.parse().expect("a shipped list"));
    let likeness = Fonts::bundled().likeness().clone();
    Scanner::new(brands.collect(), likeness, Sensitivity::default())
});

/// What a feature is about.
pub enum Part {
    /// These characters of [`Reading::text`].
    Characters(Range<usize>),
    Suffix,
    /// The label's length, and where it has digits and hyphens.
    Shape,
    Brand,
}

/// What the model sees of a name.
pub struct Reading {
    /// The label that its owner chose, a dot and the suffix. A provider's tenant has no suffix.
    text: Vec<char>,
    label: String,
    suffix: String,
    imitation: Option<Finding>,
}

impl Reading {
    pub fn of(name: &Name, scratch: &mut Scratch) -> Self {
        let mut findings = Vec::new();
        WELL_KNOWN_BRANDS.check(name.site(), scratch, &mut findings);
        Self {
            imitation: findings.into_iter().max_by_key(|finding| finding.score),
            ..Self::without_brands(name)
        }
    }

    pub(super) fn without_brands(name: &Name) -> Self {
        let site = to_unicode(name.site());
        let (label, suffix) = site.split_once('.').unwrap_or((&site, ""));
        let suffix = if name.provider().is_some() {
            ""
        } else {
            suffix
        };
        Self {
            text: format!("{label}.{suffix}").chars().collect(),
            label: label.to_owned(),
            suffix: suffix.to_owned(),
            imitation: None,
        }
    }

    /// Calls `found` with the slot of each feature.
    pub fn for_each_feature(&self, mut found: impl FnMut(usize, Part)) {
        for_each_gram(&self.text, SLOTS, |slot, characters| {
            found(slot, Part::Characters(characters))
        });
        let mut add = |about: String, part| found(WordHash::of(about.chars()).slot(SLOTS), part);
        let class = |c: char| if c.is_alphabetic() { 'a' } else { c };
        let shape: String = series::template(&self.label).chars().map(class).collect();
        let runs: String = shape.chars().dedup().collect();
        add(format!("suffix {}", self.suffix), Part::Suffix);
        add(format!("shape {shape}"), Part::Shape);
        add(format!("runs {runs} {}", self.suffix), Part::Shape);
        add(
            format!("length {} {}", shape.len(), self.suffix),
            Part::Shape,
        );
        if let Some(finding) = &self.imitation {
            add("brand".to_owned(), Part::Brand);
            add(
                format!("brand {}", finding.score.0 / SCORE_BAND),
                Part::Brand,
            );
        }
    }
}

/// What the model was measured to do on days of new domains that it was not fitted on.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Worth {
    pub flagged: f32,
    /// Of the names in those days that a public blocklist holds.
    pub caught: f32,
}

#[derive(Serialize, Deserialize)]
pub struct BuiltIn {
    pub weights: Vec<i8>,
    /// The sum of the weights from which a name is flagged.
    pub threshold: f32,
    pub worth: Worth,
}

impl BuiltIn {
    pub fn shipped() -> &'static Self {
        static SHIPPED: LazyLock<BuiltIn> = LazyLock::new(|| {
            postcard::from_bytes(include_bytes!("../../assets/name-risk.bin"))
                .expect("a shipped model")
        });
        &SHIPPED
    }

    fn weight(&self, slot: usize) -> f32 {
        f32::from(self.weights[slot]) / STEPS_A_WEIGHT
    }

    pub fn sum(&self, reading: &Reading) -> f32 {
        let mut sum = 0.0;
        reading.for_each_feature(|slot, _| sum += self.weight(slot));
        sum
    }

    pub fn judge(&self, table: &Table, progress: &Progress) -> Result<Vec<Verdict>> {
        progress.begin("Scoring", table.rows.len() as u64);
        let column = table.name_column();
        let of_row = |scratch: &mut Scratch, row: &Vec<String>| match column
            .and_then(|column| row[column].parse().ok())
        {
            Some(name) => self.verdict(name, scratch),
            None => Verdict::without_a_name(),
        };
        let mut verdicts = Vec::with_capacity(table.rows.len());
        for rows in table.rows.chunks(ROWS_AT_ONCE) {
            verdicts.par_extend(rows.par_iter().map_init(Scratch::default, of_row));
            progress.advance(rows.len() as u64)?;
        }
        Ok(verdicts)
    }

    /// Its score is a rank and no chance: one half is the threshold.
    pub fn verdict(&self, name: Name, scratch: &mut Scratch) -> Verdict {
        let is_well_known =
            name.provider().is_none() && Ordinary::shipped().is_well_known(name.site());
        let (score, reasons) = if is_well_known {
            (
                WELL_KNOWN_SCORE,
                "among the most visited domains".to_owned(),
            )
        } else {
            let reading = Reading::of(&name, scratch);
            let margin = self.sum(&reading) - self.threshold;
            (logistic(margin), self.reasons(&reading, margin > 0.0))
        };
        Verdict {
            name: Some(name),
            probability: Some(score),
            reasons,
        }
    }

    /// What pushed it most towards the side that it is on.
    fn reasons(&self, reading: &Reading, is_flagged: bool) -> String {
        let mut by_character = vec![0.0; reading.text.len()];
        let [mut suffix, mut shape, mut brand] = [0.0; 3];
        reading.for_each_feature(|slot, part| {
            let push = if is_flagged {
                self.weight(slot)
            } else {
                -self.weight(slot)
            };
            match part {
                Part::Characters(range) => {
                    let share = push / range.len() as f32;
                    for of_character in &mut by_character[range] {
                        *of_character += share;
                    }
                }
                Part::Suffix => suffix += push,
                Part::Shape => shape += push,
                Part::Brand => brand += push,
            }
        });

        let mut pushes = vec![(shape, "its length, digits and hyphens".to_owned())];
        let mut rest = by_character.as_slice();
        for word in Ordinary::shipped().words_of(&reading.label) {
            let (own, later) = rest.split_at(word.chars().count());
            if word != "-" {
                pushes.push((own.iter().sum(), format!("has “{word}”")));
            }
            rest = later;
        }
        if !reading.suffix.is_empty() {
            suffix += rest.iter().sum::<f32>();
            pushes.push((suffix, format!("ends in .{}", reading.suffix)));
        }
        if let Some(imitated) = reading
            .imitation
            .as_ref()
            .and_then(|found| found.brand.as_ref())
        {
            pushes.push((brand, format!("looks like {imitated}")));
        }
        pushes.retain(|&(push, _)| push >= LEAST_TO_TELL);
        pushes.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut main = pushes.iter().take(MOST_REASONS).map(|(_, reason)| reason);
        match main.join("; ") {
            none if none.is_empty() => "nothing that stands out".to_owned(),
            some => inert(&some).into_owned(),
        }
    }
}
