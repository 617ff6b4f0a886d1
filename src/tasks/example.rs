//! The example project. Its names are made up, and its results are computed like any others.

use std::path::PathBuf;

use anyhow::Result;
use itertools::Itertools;
use jiff::{SignedDuration, Timestamp};

use super::check::Sifter;
use super::families::Families;
use super::home::Home;
use super::lists::Lists;
use super::{brands, forecast, risk};
use crate::calendar::day;
use crate::compute::Choice;
use crate::family::Recipe;
use crate::family::forecast::Plan;
use crate::import::{Input, Source, Table};
use crate::progress::{Latest, Progress};
use crate::project::{Mark, Project, Purpose, Slot, Status};
use crate::risk::{Labels, Models};

const BRANDS: &str = include_str!("../../assets/example/brands.txt");
/// An empty line ends each day.
const FEEDS: &str = include_str!("../../assets/example/feeds.txt");
const BAD: &str = include_str!("../../assets/example/bad.txt");
const LABELLED: &str = include_str!("../../assets/example/labelled.csv");
const PREDICTIONS: usize = 500;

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
        Project::create(&path, |project| {
            project.mark_as_example()?;
            project.set_author("Example");
            add_findings(project, progress)?;
            add_analyses(project, progress)
        })?;
    }
    Ok(path)
}

fn add_findings(project: &mut Project, progress: &Progress) -> Result<()> {
    let (_, brands) = brands::read(&input("Brands", BRANDS), progress)?;
    project.add_brands(&brands)?;
    let sifter = Sifter::of(project)?;
    let lines = FEEDS.lines().collect_vec();
    let feeds = lines.split(|line| line.is_empty()).collect_vec();
    for (days_ago, feed) in (0..feeds.len() as i64).rev().zip(feeds) {
        let time = Timestamp::now() - SignedDuration::from_hours(24 * days_ago);
        let feed = input(&format!("example-feed-{}.txt", day(time)), &feed.join("\n"));
        project.add_check(&sifter.feeds(&feed, None, progress)?, time)?;
    }
    for (name, status, note) in DECIDED {
        project.mark(&[Mark {
            note: Some(note.to_owned()),
            ..Mark::status(name.parse()?, status)
        }])?;
    }
    Ok(())
}

fn add_analyses(project: &mut Project, progress: &Progress) -> Result<()> {
    let lists = Lists::read(&input("example-blocklist.txt", BAD), true, progress)?;
    let subject = lists.keep(project, Purpose::Kept)?;
    let mut families = Families::find(
        lists.into_distinct(),
        Recipe::default(),
        Choice::Cpu,
        &Latest::default(),
        progress,
    )?;
    families.store(project, &subject)?;

    let plan = Plan {
        count: PREDICTIONS,
        device: Choice::Cpu,
        ..Plan::default()
    };
    let evidence = forecast::Evidence {
        known: &families.grouping,
        later: None,
        registered: None,
    };
    forecast::predict(evidence, &plan, None, &Latest::default(), progress)?
        .store(project, &subject)?;

    let source = Source::text("example-labelled.csv", LABELLED);
    let table = Table::read(&source, None, progress)?;
    let labels = Labels {
        column: "label".to_owned(),
        malicious: None,
    };
    let live = Latest::default();
    let comparison = risk::train(
        &source.title(),
        &table,
        &labels,
        Models::All,
        1,
        &live,
        progress,
    )?;
    project.store_json(Slot::Risk, &comparison, None)
}
