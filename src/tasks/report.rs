//! The report for managers. Names in it are defanged.

use anyhow::{Result, ensure};
use itertools::Itertools;

use super::evidence::Comparison;
use super::families;
use super::forecast::StoredForecast;
use super::study::Study;
use super::summary::Summary;
use crate::calendar::{Period, spoken, today};
use crate::export::pdf::Block::{self, Bars, Figure, Heading, Note, Text, Title};
use crate::glyph::{FontId, Fonts, Inks, sheet};
use crate::name::{defang, inert};
use crate::progress::{counted, grouped, percent};
use crate::project::{Project, Slot, Status};

const MOST_BARS: usize = 12;
const PREDICTIONS_SHOWN: usize = 6;
const PICTURE_EM: f32 = 56.0;
/// The brand is drawn fainter than the name under it.
const BRAND_INK: [u8; 3] = [120, 128, 142];

pub(super) const ABOUT_DOTS: &str =
    "Dots in names are written [.] so that they cannot be opened by mistake.";

pub fn report(project: &Project, period: Period) -> Result<Vec<Block>> {
    let ends = period.from.zip(period.to);
    ensure!(
        ends.is_none_or(|(from, to)| from <= to),
        "The period ends before it begins"
    );
    let summary = Summary::of(project, period)?;
    let mut blocks = opening(project, &summary, period)?;
    if summary.imitations > 0 {
        blocks.extend(charts(&summary));
    }
    blocks.extend(worst(&summary, project.usable_fonts()?.fonts));
    blocks.extend(families(project)?);
    blocks.extend(forecast(project)?);
    Ok(blocks)
}

fn opening(project: &Project, summary: &Summary, period: Period) -> Result<Vec<Block>> {
    let until = spoken(period.to.unwrap_or_else(today));
    let when = match period.from {
        Some(from) => format!("{} to {until}", spoken(from)),
        None => format!("Everything up to {until}"),
    };
    let mut blocks = vec![Title("Lookalike domains".to_owned()), Note(when)];
    if project.settings()?.is_example {
        blocks.push(Note(
            "This is the example project. Every name in it is made up.".to_owned(),
        ));
    }
    // By list, so that one that was checked twice counts once.
    let lists = project.lists()?.into_iter();
    let checked = lists.filter(|list| list.is_checked && period.holds(list.day));
    let names: u64 = checked.map(|list| list.reading.tally.names).sum();
    let reported = summary.with_status(Status::Reported);
    let mut text = format!(
        "We checked {} against {} and found {} that could be taken for ours, {} of them rated high. \
         Confirmed as imitations: {}, with {} reported for removal. Still to be reviewed: {}.",
        counted(names, "domain name"),
        counted(project.brands()?.len(), "brand"),
        grouped(summary.imitations),
        grouped(summary.high),
        grouped(summary.with_status(Status::Confirmed) + reported),
        grouped(reported),
        grouped(summary.with_status(Status::New)),
    );
    if summary.added > 0 {
        text += &format!(
            " These figures include {} from outside those lists.",
            counted(summary.added, "name")
        );
    }
    if summary.set_aside > 0 {
        let others = counted(summary.set_aside, "other name");
        text += &format!(
            " We set aside {others} as unrelated or our own, and count them nowhere below."
        );
    }
    if summary.relatives > 0 {
        let names = counted(summary.relatives, "name");
        text += &format!(
            " Apart from these, we found {names} like the known bad domains that we watch."
        );
    }
    blocks.extend([Text(text), Note(ABOUT_DOTS.to_owned())]);
    Ok(blocks)
}

fn bars<T>(counts: &[(T, usize)], label: impl Fn(&T) -> String) -> Block {
    let shown = counts.iter().take(MOST_BARS);
    Bars(shown.map(|(item, count)| (label(item), *count)).collect())
}

fn charts(summary: &Summary) -> [Block; 8] {
    let by_month = summary.by_day.len() > MOST_BARS;
    let periods = summary.by_day.iter().chunk_by(|(date, _)| {
        if by_month {
            date.strftime("%b %Y").to_string()
        } else {
            spoken(*date)
        }
    });
    let mut over_time = Vec::new();
    for (label, days) in &periods {
        over_time.push((label, days.map(|(_, count)| count).sum()));
    }
    [
        Heading("When they were first seen".to_owned()),
        Bars(over_time.into_iter().tail(MOST_BARS).collect()),
        Heading("Which brands they imitate".to_owned()),
        bars(&summary.by_brand, |brand| defang(&brand.shown())),
        Heading("How they do it (a name may do several)".to_owned()),
        bars(&summary.by_kind, |kind| kind.title().to_owned()),
        Heading("Where they stand".to_owned()),
        bars(&summary.by_status, |status| status.word().to_owned()),
    ]
}

fn worst(summary: &Summary, mut fonts: Fonts) -> Vec<Block> {
    let mut blocks = Vec::new();
    if !summary.worst.is_empty() {
        blocks.push(Heading("The worst of them".to_owned()));
    }
    for (finding, status) in &summary.worst {
        let Some(comparison) = Comparison::covered(&mut fonts, finding) else {
            continue;
        };
        let [real, suspect] = comparison.marked(&fonts, FontId::default(), PICTURE_EM);
        let inks = Inks::ON_WHITE;
        let lines = [
            (0, real.coloured(BRAND_INK, None)),
            (0, suspect.coloured(inks.text, Some(inks.added))),
        ];
        let words = format!(
            "{} · {status}. {}",
            finding.name.defanged(),
            defang(&finding.reason())
        );
        blocks.push(Figure(sheet(&lines, 0), words));
    }
    blocks
}

/// The newest.
fn families(project: &Project) -> Result<Vec<Block>> {
    let list = project
        .lists_with(Slot::Families)?
        .first()
        .copied()
        .flatten();
    let Some(study) = Study::stored(project, list)? else {
        return Ok(Vec::new());
    };
    let titles = families::titles(project, list)?;
    let sizes = study
        .family_numbers()
        .map(|family| (family, study.size(Some(family))));
    let list = inert(&study.families.list);
    Ok(vec![
        Heading("Families of bad domains".to_owned()),
        Note(format!(
            "The names in {list}, grouped by what they have in common."
        )),
        bars(&sizes.collect_vec(), |&family| {
            defang(&study.title(Some(family), &titles))
        }),
    ])
}

/// The newest.
fn forecast(project: &Project) -> Result<Vec<Block>> {
    let list = project
        .lists_with(Slot::Forecast)?
        .first()
        .copied()
        .flatten();
    let Some(StoredForecast { list, forecast }) =
        project.analysis::<StoredForecast>(Slot::Forecast, list)?
    else {
        return Ok(Vec::new());
    };
    let count = counted(forecast.candidates.len(), "more name");
    let mut text = format!("From {} we predicted {count}.", inert(&list));
    if let Some(test) = forecast.measures.first() {
        let share = percent(test.concentration);
        text += &format!(
            " In a test on names that it had not seen, {share} of its guesses were right."
        );
    }
    let likeliest = forecast.candidates.iter().take(PREDICTIONS_SHOWN);
    let likeliest = likeliest
        .map(|candidate| candidate.name.defanged())
        .join(", ");
    text += " They are predictions: none is known to be bad, or even to exist.";
    text += &format!(" The likeliest are {likeliest}.");
    Ok(vec![
        Heading("What may be out there".to_owned()),
        Text(text),
    ])
}
