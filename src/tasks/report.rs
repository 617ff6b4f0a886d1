//! The report for managers, and the takedown pack for one finding. Names in them are defanged.

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use jiff::Timestamp;

use super::evidence::Comparison;
use super::families::{Families, Titles};
use super::forecast::StoredForecast;
use super::rules::Own;
use super::snapshot::Snapshot;
use super::summary::{Period, Summary, day, spoken};
use crate::export::pdf::Block::{self, *};
use crate::glyph::{FontId, Fonts, Inks, sheet};
use crate::lookalike::{Aligner, Finding};
use crate::name::{Name, defang, inert};
use crate::progress::{counted, grouped, percent};
use crate::project::{Project, Slot, Status};

fn comparison(fonts: &mut Fonts, finding: &Finding) -> Comparison {
    super::fonts::cover(
        fonts,
        &format!("{}{}", finding.name.unicode(), finding.brand.unicode()),
    );
    Comparison::new(
        &Aligner::new(fonts.likeness().clone()),
        &finding.brand,
        &finding.name,
    )
}

fn bars<T>(counts: &[(T, usize)], label: impl Fn(&T) -> String) -> Block {
    Bars(
        counts
            .iter()
            .take(12)
            .map(|(item, count)| (label(item), *count))
            .collect(),
    )
}

pub fn report(project: &Project, snapshot: &Snapshot, period: Period) -> Result<Vec<Block>> {
    let (summary, mut fonts) = (Summary::of(snapshot, period), snapshot.fonts.clone());
    let until = spoken(period.to.unwrap_or_else(|| day(Timestamp::now())));
    let when = period
        .from
        .map_or(format!("Everything up to {until}"), |from| {
            format!("{} to {until}", spoken(from))
        });
    let runs = snapshot
        .runs
        .iter()
        .filter(|run| period.holds(run.time))
        .collect_vec();
    let proven = summary.with_status(Status::Confirmed) + summary.with_status(Status::Reported);
    let mut blocks = vec![Title("Lookalike domains".to_owned()), Note(when)];
    blocks.extend(
        snapshot
            .settings
            .is_example
            .then(|| Note("This is the example project. Every name in it is made up.".to_owned())),
    );
    blocks.push(Text(format!(
        "We checked {} against {} and found {} that could be taken for ours, {} of them very likely on purpose. \
         Confirmed as imitations: {}, with {} reported for removal. Still to be reviewed: {}.",
        counted(runs.iter().map(|run| run.names).sum::<u64>(), "domain name"),
        counted(snapshot.brands.len(), "brand"),
        grouped(summary.total),
        grouped(summary.high),
        grouped(proven),
        grouped(summary.with_status(Status::Reported)),
        grouped(summary.with_status(Status::New)),
    )));
    blocks.push(Note(
        "Dots in names are written [.] so that they cannot be opened by mistake.".to_owned(),
    ));
    if summary.total > 0 {
        let by_month = summary.by_day.len() > 12;
        let periods = summary.by_day.iter().chunk_by(|(date, _)| {
            if by_month {
                date.strftime("%b %Y").to_string()
            } else {
                spoken(*date)
            }
        });
        let over_time = periods
            .into_iter()
            .map(|(label, days)| (label, days.map(|(_, count)| count).sum()))
            .collect_vec();
        blocks.extend([
            Heading("When they were first seen".to_owned()),
            Bars(over_time.into_iter().tail(12).collect()),
        ]);
        blocks.extend([
            Heading("Which brands they imitate".to_owned()),
            bars(&summary.by_brand, |brand| defang(&brand.shown())),
        ]);
        blocks.extend([
            Heading("How they do it (a name may do several)".to_owned()),
            bars(&summary.by_kind, |kind| kind.title().to_owned()),
        ]);
        blocks.extend([
            Heading("Where they stand".to_owned()),
            bars(&summary.by_status, Status::to_string),
            Heading("The worst of them".to_owned()),
        ]);
    }
    for (finding, status) in &summary.worst {
        let [real, suspect] =
            comparison(&mut fonts, finding).marked(&fonts, FontId::default(), 56.0);
        let inks = Inks::ON_WHITE;
        let picture = sheet(
            &[
                (0, real.coloured([120, 128, 142], None)),
                (0, suspect.coloured(inks.text, Some(inks.added))),
            ],
            0,
        );
        blocks.push(Figure(
            picture,
            format!(
                "{} · {status}. {}",
                finding.name.defanged(),
                defang(&finding.reason)
            ),
        ));
    }
    if let Some(families) = project.stored_json::<Families>(Slot::Families)? {
        let titles: Option<Titles> = project.stored_json(Slot::FamilyTitles)?;
        let sizes = families
            .portrait
            .families
            .iter()
            .map(|family| family.members.len())
            .enumerate()
            .collect_vec();
        blocks.extend([
            Heading("Families of bad domains".to_owned()),
            Note(format!(
                "The names in {}, grouped by what they have in common.",
                inert(&families.list)
            )),
        ]);
        blocks.push(bars(&sizes, |&family| {
            defang(&families.title(family, titles.as_ref()))
        }));
    }
    if let Some(StoredForecast { list, forecast }) = project.stored_json(Slot::Forecast)? {
        let tested = forecast.measures.first().map(|test| {
            format!(
                " In a test on names that it had not seen, {} of its guesses were right.",
                percent(test.concentration)
            )
        });
        blocks.push(Heading("What may be out there".to_owned()));
        blocks.push(Text(format!(
            "From {} we predicted {}.{} They are predictions: none is known to be bad, or even to exist. The likeliest are {}.",
            inert(&list),
            counted(forecast.candidates.len(), "more name"),
            tested.unwrap_or_default(),
            forecast.candidates.iter().take(6).map(|candidate| candidate.name.defanged()).join(", "),
        )));
    }
    Ok(blocks)
}

/// For the brand that the name imitates most, unless one is given.
pub fn takedown(
    project: &Project,
    snapshot: &Snapshot,
    name: &Name,
    brand: Option<&Name>,
) -> Result<Vec<Block>> {
    let stored = snapshot.findings.iter().find(|stored| {
        stored.finding.name == *name && brand.is_none_or(|brand| *brand == stored.finding.brand)
    });
    let stored = stored.with_context(|| format!("{name} is not among the project's findings"))?;
    ensure!(
        !Own::in_project(project, snapshot)?.has(name),
        "{name} is one of your own domains"
    );
    let (finding, mut fonts, parts) = (&stored.finding, snapshot.fonts.clone(), name.parts());
    let (suspect, ours, reason) = (
        name.defanged(),
        defang(&finding.brand.shown()),
        defang(&finding.reason),
    );
    let mut facts = vec![
        ("Name, as registered", suspect.clone()),
        ("Name, as it is shown", defang(&name.shown())),
        ("Imitates", ours.clone()),
        ("What was changed", reason.clone()),
        ("First seen", spoken(day(stored.first_seen))),
        ("Last seen", spoken(day(stored.last_seen))),
    ];
    // Notes are for colleagues, so only the dates of decisions go outside.
    let decided = project
        .history(name)?
        .into_iter()
        .rev()
        .dedup_by(|a, b| a.1.status == b.1.status)
        .filter(|(_, decision)| decision.status.is_proven_bad());
    facts.extend(decided.map(|(time, decision)| {
        (
            if decision.status == Status::Reported {
                "Reported"
            } else {
                "Confirmed"
            },
            spoken(day(time)),
        )
    }));
    if let Some(seen) = snapshot
        .observation(name)
        .filter(|seen| seen.state == crate::lookup::State::Registered)
    {
        facts.push(("Looked up on", spoken(day(seen.when()))));
        // The abuse contact is there to be used.
        let safe = |column, value: String| {
            if matches!(column, "addresses" | "mx" | "ns") {
                defang(&value)
            } else {
                value
            }
        };
        facts.extend(
            seen.facts()
                .into_iter()
                .filter_map(|(column, title, value)| Some((title, safe(column, value?)))),
        );
    }
    let (addressee, request) = match parts.shared_host {
        true => (
            format!("the abuse desk of {}", defang(parts.suffix)),
            "take the site down".to_owned(),
        ),
        false => (
            format!(
                "the abuse desk of the registrar of {}",
                defang(parts.domain)
            ),
            format!("suspend {}", defang(parts.domain)),
        ),
    };
    Ok(vec![
        Title("Takedown request".to_owned()),
        Note(format!(
            "Prepared on {}. Dots in names are written [.] so that they cannot be opened by mistake.",
            spoken(day(Timestamp::now()))
        )),
        Figure(
            comparison(&mut fonts, finding).picture(&fonts, FontId::default()),
            String::new(),
        ),
        Facts(facts),
        Heading("Draft letter".to_owned()),
        Text(format!("To {addressee}:")),
        Text(format!(
            "We are responsible for {ours}. The name {suspect} imitates it, and we first saw it on {}. {reason} \
             We did not register or authorise it, and we believe that it can mislead people into thinking that they are dealing with us.",
            spoken(day(stored.first_seen))
        )),
        Text(format!(
            "Please investigate under your abuse policy, {request}, keep the records of whoever set it up, and tell us what you have done."
        )),
        Text("[Your name, position, organisation and contact details]".to_owned()),
    ])
}
