//! The clues in a name itself, and in the day that it came.

use itertools::Itertools;
use jiff::civil::Date;

use super::clue::{Clue, Link};
use crate::calendar::spoken;
use crate::lookalike::{Anatomy, Finding, Sensitivity};
use crate::name::series::{ANY_DIGIT, layout, template};
use crate::name::{Name, to_unicode};

/// A shorter word stands beside a brand in too many names to tell of one author.
const SHORTEST_TELLING_WORD: usize = 4;
/// A shorter number is often a year or part of a slogan, and of another kind than a long one.
const FEWEST_DIGITS_OF_A_SERIAL: usize = 5;
/// Most names are in it, so it is nothing to have in common.
const USUAL_SUFFIX: &str = "com";

/// `finding` is the name's strongest, and `day` is when it was first seen.
pub fn clues_in_name(finding: &Finding, day: Date) -> Vec<Clue> {
    let name = &finding.name;
    let site = to_unicode(name.site());
    let reason = format!("They are hosts under {site}.");
    let mut clues = vec![Clue::new(Link::Site, &site, site.to_string(), reason)];
    let Some(anatomy) = finding.anatomy() else {
        return clues;
    };
    if !finding.site_imitates() {
        clues.extend(in_subdomain(&anatomy, name));
        return clues;
    }
    let suspect = Suspect {
        anatomy: anatomy.without_subdomain(),
        suffix: to_unicode(name.parts().suffix).into_owned(),
        finding,
        day,
    };
    suspect.add_sure_clues(&mut clues);
    if Sensitivity::default().admits(finding.score) {
        suspect.add_loose_clues(&mut clues);
    }
    clues
}

/// A kit puts the same long subdomain under each domain that it gets hold of.
fn in_subdomain(anatomy: &Anatomy, name: &Name) -> Option<Clue> {
    let subdomain = name.ascii().strip_suffix(name.site())?;
    let subdomain = to_unicode(subdomain.trim_start_matches("www.").trim_end_matches('.'));
    let is_more_than_the_brand = subdomain.len() >= anatomy.spelling.len() + SHORTEST_TELLING_WORD;
    let title = format!("{subdomain}.*");
    let reason = format!("They have “{subdomain}” under different domains.");
    is_more_than_the_brand.then(|| Clue::new(Link::Stem, &title.clone(), title, reason))
}

/// A name whose site imitates a brand.
struct Suspect<'a> {
    /// Of the site alone.
    anatomy: Anatomy,
    suffix: String,
    finding: &'a Finding,
    day: Date,
}

impl Suspect<'_> {
    fn add_sure_clues(&self, clues: &mut Vec<Clue>) {
        let Anatomy {
            before,
            spelling,
            after,
            ..
        } = &self.anatomy;
        let label = format!("{before}{spelling}{after}");
        let reason = format!("They are “{label}” with other endings or hyphens.");
        clues.push(Clue::new(
            Link::Label,
            &label.replace('-', ""),
            format!("{label}.*"),
            reason,
        ));

        let series = format!("{}{spelling}{}", template(before), template(after));
        if series.contains(ANY_DIGIT) {
            let unhyphenated = series.chars().filter(|&c| c != '-');
            let any_length: String = unhyphenated
                .dedup_by(|a, b| *a == ANY_DIGIT && a == b)
                .collect();
            let reason = format!("They are a numbered series, like “{series}”.");
            let title = format!("{series}.{}", self.suffix);
            let is_serial = series.matches(ANY_DIGIT).count() >= FEWEST_DIGITS_OF_A_SERIAL;
            clues.push(Clue::new(
                Link::Series,
                &format!("{any_length} {is_serial}"),
                title,
                reason,
            ));
        }
    }

    /// These join only names of one level, since they say less of a common author.
    fn add_loose_clues(&self, clues: &mut Vec<Clue>) {
        let Anatomy {
            before,
            spelling,
            after,
            ..
        } = &self.anatomy;
        let suffix = &self.suffix;
        let day = spoken(self.day);
        let brand = self.finding.brand.as_ref().map_or("", Name::ascii);
        let level = self.finding.score.level();
        let mut add = |link, scope: &str, title: String, reason: String| {
            clues.push(Clue::new(
                link,
                &format!("{level} {scope} {title}"),
                title,
                reason,
            ));
        };
        let is_telling = |word: &&String| word.chars().count() >= SHORTEST_TELLING_WORD;

        if self.anatomy.is_misspelt {
            let reason = format!("They misspell the name as “{spelling}”.");
            add(Link::Misspelling, brand, format!("*{spelling}*"), reason);
        }
        if let Some(word) = self.anatomy.words_before.first().filter(is_telling) {
            let reason = format!("They put “{word}” before “{spelling}”.");
            add(Link::Stem, "", format!("*{word}*{spelling}*"), reason);
        }
        if let Some(word) = self.anatomy.words_after.first().filter(is_telling) {
            let reason = format!("They put “{word}” after “{spelling}”.");
            add(Link::Stem, "", format!("*{spelling}*{word}*"), reason);
        }
        let frame = format!("{}{spelling}{}.{suffix}", layout(before), layout(after));
        if frame.contains('-') || suffix != USUAL_SUFFIX {
            let reason = format!("They follow the template {frame}.");
            add(Link::Frame, "", frame, reason);
        }

        let reason = format!("They came together on {day}, with “{spelling}” in .{suffix}.");
        add(
            Link::Batch,
            "",
            format!("“{spelling}” in .{suffix}, {day}"),
            reason,
        );
        for word in self.anatomy.words().filter(is_telling).unique() {
            let reason = format!("They came together on {day}, with the word “{word}”.");
            add(
                Link::BatchWord,
                "",
                format!("“{spelling}” with “{word}”, {day}"),
                reason,
            );
        }
        let rest = format!("{before}{after}");
        let is_only_words = rest.contains('-') && !rest.contains(|c: char| c.is_ascii_digit());
        if is_only_words && suffix != USUAL_SUFFIX {
            let reason =
                format!("They came together on {day}, as words joined by hyphens in .{suffix}.");
            add(
                Link::WordSalad,
                "",
                format!("Strings of words in .{suffix}, {day}"),
                reason,
            );
        }
    }
}
