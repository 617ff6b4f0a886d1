//! The example project. Its names are made up, and its results are computed like any others.

use std::path::PathBuf;

use anyhow::Result;
use itertools::Itertools;
use jiff::{SignedDuration, Timestamp};

use super::check::Check;
use super::home::Home;
use super::summary::day;
use super::{families, forecast};
use crate::compute::Choice;
use crate::family::forecast::Plan;
use crate::glyph::Fonts;
use crate::import::{Input, Source, Table};
use crate::progress::{Latest, Progress};
use crate::project::{Mark, Project, Purpose, Slot, Status};
use crate::risk::{Labels, Models};

const DECIDED: [(&str, Status, &str); 6] = [
    (
        "acmebank-login.top",
        Status::Reported,
        "Copies the sign-in page",
    ),
    ("acrnebank.com", Status::Confirmed, ""),
    (
        "norvalia-refund.shop",
        Status::Confirmed,
        "Seen in a text message",
    ),
    ("quillpay.cm", Status::Watching, "Parked for now"),
    ("quillplay.com", Status::Dismissed, "A games shop"),
    ("acmebank-careers.com", Status::Ours, ""),
];

fn input(title: &str, text: &str) -> [Input; 1] {
    [Source::text(title, text).into()]
}

/// Makes the example unless it is there already.
pub fn prepare(home: &Home, progress: &Progress) -> Result<PathBuf> {
    let path = home.project("Example")?;
    if !path.exists() {
        let draft = tempfile::tempdir_in(&home.0)?;
        let mut project = Project::create(&draft.path().join("example"))?;
        fill(&mut project, progress)?;
        project.copy_to(&path)?;
    }
    Ok(path)
}

fn fill(project: &mut Project, progress: &Progress) -> Result<()> {
    project.mark_as_example()?;
    let (_, brands) = super::lists::read_brands(
        &input("Brands", include_str!("../../assets/example/brands.txt")),
        progress,
    )?;
    let feeds = include_str!("../../assets/example/feeds.txt")
        .lines()
        .collect_vec();
    let feeds = feeds.split(|line| line.is_empty()).collect_vec();
    for (at, feed) in feeds.iter().enumerate() {
        let time =
            Timestamp::now() - SignedDuration::from_hours(24 * (feeds.len() - 1 - at) as i64);
        let mut check = Check::to_store(brands.clone(), &Fonts::bundled())?;
        check.feeds(
            &input(&format!("example-feed-{}.txt", day(time)), &feed.join("\n")),
            progress,
        )?;
        project.add_run(check.brands(), &check.checked, time)?;
    }
    let mark = |(name, status, note): (&str, Status, &str)| {
        anyhow::Ok(Mark {
            name: name.parse()?,
            status: Some(status),
            note: Some(note.to_owned()),
        })
    };
    project.mark(&DECIDED.into_iter().map(mark).collect::<Result<Vec<_>>>()?)?;
    const BAD: &str = "example-blocklist.txt";
    let list = super::lists::keep(
        project,
        Purpose::Kept,
        &input(BAD, include_str!("../../assets/example/bad.txt")),
        progress,
    )?[0]
        .0;
    let (mut known, settings) = (
        project.list_names(list)?,
        families::Settings {
            k: None,
            device: Choice::Cpu,
            seed: 1,
        },
    );
    let clustering = families::cluster(&mut known, settings, &Latest::default(), progress)?;
    families::store(project, BAD, &known, &clustering, settings, progress)?;
    let plan = Plan {
        count: 500,
        device: Choice::Cpu,
        ..Plan::default()
    };
    forecast::predict(
        forecast::Evidence {
            known,
            later: None,
            registered: None,
        },
        &plan,
        Some((project, BAD)),
        &Latest::default(),
        progress,
    )?;
    let source = Source::text(
        "example-labelled.csv",
        include_str!("../../assets/example/labelled.csv"),
    );
    let (table, labels) = (
        Table::read(&source, None, progress)?,
        Labels {
            column: "label".to_owned(),
            malicious: None,
        },
    );
    project.store_json(
        Slot::Risk,
        &super::risk::train(
            &source.title(),
            &table,
            &labels,
            Models::All,
            1,
            &Latest::default(),
            progress,
        )?,
    )
}
