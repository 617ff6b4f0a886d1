//! Families and forecasts.

use std::collections::HashSet;

use glyphwatch::cli::Start;
use glyphwatch::name::Name;
use itertools::Itertools;

use crate::support::Folder;

/// Three families of series, and a list with about half of their names.
pub fn world() -> (HashSet<String>, Folder) {
    let numbered =
        (100..700).flat_map(|n| [format!("luckyspin{n}.top"), format!("{n}-parcel-fee.com")]);
    let stems = ('a'..='z')
        .cartesian_product(["al", "en", "ix", "or", "us"])
        .map(|(a, b)| format!("walletfix{a}{b}"));
    let all: Vec<String> = numbered
        .chain(
            stems
                .cartesian_product(["net", "org", "xyz", "info"])
                .map(|(stem, suffix)| format!("{stem}.{suffix}")),
        )
        .collect();
    let rng = &mut fastrand::Rng::with_seed(1);
    let list = all.iter().filter(|_| rng.bool()).join("\n");
    (all.into_iter().collect(), Folder::with(&[("list", &list)]))
}

#[test]
fn clustering_finds_the_planted_families_by_each_method_with_any_seed() {
    let (_, folder) = world();
    for k in [
        "",
        "--seed 2",
        "--seed 3",
        "--k 3",
        "--preset paper",
        "--preset paper --k 3",
    ] {
        let rows = folder.rows(&format!("cluster list {k}"));
        let kinds = rows
            .iter()
            .map(|row| {
                (
                    ["lucky", "parcel", "wallet"].map(|word| row["domain"].contains(word)),
                    &row["cluster"],
                )
            })
            .unique();
        assert_eq!(
            (rows.len(), kinds.count()),
            (folder.text("list").lines().count(), 3),
            "{k}"
        );
    }
}

#[test]
fn every_method_gives_new_distinct_valid_names_and_the_blend_finds_the_missing_ones() {
    let (truth, folder) = world();
    let known: HashSet<String> = folder.text("list").lines().map(str::to_owned).collect();
    for (method, least_hits) in [
        ("blend", 380),
        ("patterns", 380),
        ("seqgan", 30),
        ("enumeration", 1),
    ] {
        let made = folder.list(&format!(
            "predict list --method {method} --count 400 --device cpu"
        ));
        assert!(
            made.iter().all_unique()
                && made.len() == 400
                && made
                    .iter()
                    .all(|name| !known.contains(name) && name.parse::<Name>().unwrap().is_valid())
        );
        let hits = made.iter().filter(|name| truth.contains(*name)).count();
        assert!(hits >= least_hits, "{method}: {hits}");
    }
    assert_eq!(
        folder.ok("predict list --count 50 --device cpu"),
        folder.ok("predict list --count 50 --device cpu")
    );
}

#[test]
fn a_chance_is_given_only_where_it_was_measured() {
    let (_, folder) = world();
    // Every gap is a real name. Half is listed and a fifth of that hidden, so it is a hidden one a time in six.
    let rng = &mut fastrand::Rng::with_seed(1);
    let numbered =
        (1000..4000).flat_map(|n| [format!("luckyspin{n}.top"), format!("{n}-parcel-fee.com")]);
    folder.write("list", numbered.filter(|_| rng.bool()).join("\n"));
    let guess = &folder.rows("predict list --method patterns --count 400")[200];
    let [chance, hit_rate] =
        ["chance", "hit_rate"].map(|column| guess[column].parse::<f32>().unwrap());
    assert!(
        chance > 0.75 && (0.08..0.3).contains(&hit_rate),
        "{guess:?}"
    );
    let known = folder.text("list");
    for source in guess["from"].split(' ') {
        assert!(
            known.lines().contains(&source)
                && source.split('.').next().unwrap().len()
                    == guess["domain"].split('.').next().unwrap().len(),
            "{guess:?}"
        );
    }
    let series = |last: usize| {
        (0..60)
            .cartesian_product(1..=last)
            .map(|(family, n)| {
                format!(
                    "{}{}club{}.com",
                    (b'a' + family % 26) as char,
                    ["ax", "eb", "io"][usize::from(family / 26)],
                    10 + n
                )
            })
            .join("\n")
    };
    folder.write("earlier", series(8));
    folder.write("later", series(10));
    let undated = folder.rows("predict earlier --aim next --method patterns --count 300");
    assert!(undated.iter().all(|row| row["chance"].is_empty()));
    assert_eq!(
        undated
            .iter()
            .filter(|row| row["domain"].ends_with("19.com"))
            .count(),
        60,
        "every series goes on"
    );
    let dated =
        folder.rows("predict earlier --later later --aim next --method patterns --count 120");
    assert!(
        dated[0]["chance"].parse::<f32>().unwrap() > 0.5 && dated[0]["domain"].contains("club2"),
        "{:?}",
        dated[0]
    );
}

#[test]
fn hopeless_requests_get_a_clear_answer() {
    let folder = Folder::with(&[
        ("few", "a.com\nb.com\nc.com\n"),
        ("tiny", &(10..40).map(|n| format!("ab{n}.com")).join("\n")),
    ]);
    folder.fails("cluster few --k 4", "fewer than the families");
    folder.fails("predict few", "too few");
    folder.fails("expand a?.com", "no meaning");
    let output = folder.run("predict tiny --method patterns --count 100000");
    assert!(
        output.status.success()
            && String::from_utf8_lossy(&output.stderr).contains("ran out of new names")
    );
    let output = folder.run("expand **********.@ --limit 3 --format list");
    assert!(
        String::from_utf8_lossy(&output.stderr).contains("2,823,341,913,067,520 names")
            && output.stdout.starts_with(b"aaaaaaaaaa.com\n")
    );
}

#[test]
fn families_and_a_forecast_are_made_in_the_window_and_outlive_it() {
    let (_, folder) = world();
    let mut window = crate::window::protect(&folder);
    window
        .click("Go to Families")
        .see("No list to study")
        .drop_file(folder.path("list"))
        .click("Keep")
        .click("Find families")
        .see("3 families in list");
    window
        .see("luckyspin###.top")
        .click("Browse family 1")
        .fill("Family name", "Case 17")
        .click("Close")
        .fill("Name to match", "luckyspin9.top")
        .see("like luckyspin")
        .fill("Name to match", "garden.org")
        .see("little in common");
    window
        .click("Map")
        .see("Chart: A sample")
        .click("How they were found")
        .see("Chart: Settling down");
    window
        .click("Go to Forecast")
        .click("Predict names")
        .see("They are predictions")
        .click("Hit rate")
        .see("Chart: Hits as guesses");
    drop(window);
    // A name that was given to a family follows its members.
    folder.ok("cluster list --k 4 --seed 2 --project home/acmebank.glyphwatch");
    let mut window = folder.window(Start::LastProject);
    window
        .click("Go to Families")
        .see("Case 17")
        .click("Browse family 1")
        .click("Predict more like these")
        .click("Predict names")
        .see("missing from family 1")
        .see("Because of")
        .click("Training")
        .see("Chart: The judge, during");
    window
        .click("Type a pattern")
        .fill("Pattern", "bet##.com")
        .see("100 names")
        .click("List them")
        .see("bet07.com");
}

#[test]
fn a_prediction_can_be_decided_on_and_leads_to_its_finding() {
    let (_, folder) = world();
    let top = folder
        .list("predict list --method patterns --count 5 --project p")
        .remove(0);
    folder.write(
        "brands",
        format!("{}.example", top.split('.').next().unwrap()),
    );
    folder.write("feed", &top);
    folder.ok("scan --brands brands feed --project p");
    let mut window = folder.window(Start::Project(folder.path("p")));
    window
        .click("Go to Forecast")
        .click(&format!("Decision on {top}"))
        .click("Confirmed")
        .click("A finding")
        .see(": confirmed");
    assert_eq!(
        folder.ok("findings --project p --format hosts"),
        format!("0.0.0.0 {top}\n")
    );
}

#[test]
fn a_zone_gives_the_share_of_registered_guesses_that_were_bad() {
    let (truth, folder) = world();
    folder.write(
        "later",
        truth.iter().filter(|name| !name.contains('7')).join("\n"),
    );
    folder.write("zone", truth.iter().join("\n"));
    let output = folder.run(
        "predict list --later later --registered zone --aim next --method patterns --count 3000",
    );
    let said = String::from_utf8(output.stderr).unwrap();
    // Every guess that is in the world is registered, and those with a 7 are harmless: about one in seven.
    let effective: f32 = said
        .split("effective concentration ")
        .nth(1)
        .unwrap()
        .split('%')
        .next()
        .unwrap()
        .parse()
        .unwrap();
    assert!((80.0..92.0).contains(&effective), "{said}");
}
