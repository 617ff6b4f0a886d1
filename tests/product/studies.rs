//! Series, a list's other columns, and changing families by hand.

use itertools::Itertools;

use crate::families::world;
use crate::support::Folder;

#[test]
fn series_are_ranked_counted_and_in_unicode() {
    let numbered = (1000..1040).map(|number| format!("tmao{number}.vip"));
    let foreign = (10..20).map(|number| format!("bäcker{number}.de"));
    let spread = ["com", "net", "co.uk", "top"].map(|suffix| format!("claim-drop.{suffix}"));
    let lettered = ('a'..='c').map(|letter| format!("uspsk{letter}.top"));
    let list = numbered
        .chain(foreign)
        .chain(spread)
        .chain(lettered)
        .chain(["alone.org".to_owned()])
        .join("\n");
    let rows = Folder::with(&[("list", &list)]).rows("cluster list --series");
    let series = rows
        .iter()
        .map(|row| format!("{} {}", row["series"], row["names"]))
        .collect_vec();
    assert_eq!(
        series,
        [
            "tmao####.vip 40",
            "bäcker##.de 10",
            "claim-drop.@ 4",
            "uspsk*.top 3"
        ]
    );
}

#[test]
fn names_that_fit_no_family_are_unassigned() {
    let (_, folder) = world();
    let strays = [
        "q.museum",
        "the-old-mill-bakery-and-tearoom.co.uk",
        "ñandú.ar",
    ];
    folder.write(
        "more",
        format!("{}\n{}", folder.text("list"), strays.join("\n")),
    );
    let rows = folder.rows("cluster more");
    let unassigned = rows
        .iter()
        .filter(|row| row["cluster"].is_empty())
        .map(|row| row["unicode"].as_str());
    assert_eq!(unassigned.collect_vec(), strays);
}

#[test]
fn lists_of_any_shape_have_families() {
    let long = format!("{}.{}.com", "a".repeat(63), "9".repeat(63));
    for list in [
        "a.com\nb.com",
        "gov.uk\nco.uk\nxn--a.com",
        &format!("{long}\n1.1a\n_x.y.org\n中文.中国"),
    ] {
        let folder = Folder::with(&[("list", list)]);
        for options in ["", "--k 2", "--series", "--preset paper"] {
            folder.ok(&format!("cluster list {options}"));
        }
    }
}

#[test]
fn each_list_keeps_its_own_families_and_their_names() {
    let (_, folder) = world();
    folder.write(
        "other",
        (100..160)
            .map(|number| format!("tmao{number}.vip"))
            .join("\n"),
    );
    folder.ok("cluster list --project p");
    let mut window = folder.window_on("p");
    window
        .click("Browse family 1")
        .fill("Family name", "Case 17")
        .click("Close")
        .see("Case 17");
    folder.ok("cluster other --project p");
    window
        .see("1 family in other")
        .see("The series tmao###.vip")
        .see_no("Case 17");
    drop(window);
    let named = folder.rows("cluster list --project p");
    assert!(
        named
            .iter()
            .all(|row| (row["cluster"] == "1") == (row["family_name"] == "Case 17"))
    );
}

#[test]
fn families_are_searched_merged_and_split_and_a_forecast_follows() {
    let (_, folder) = world();
    let rows = folder.rows("cluster list --project p");
    let second = rows.iter().find(|row| row["cluster"] == "2").unwrap();
    let short_series = folder.rows("cluster list --series").pop().unwrap();
    let mut window = folder.window_on("p");
    window
        .fill("Search the families", "parcel")
        .see_no("luckyspin")
        .see("parcel-fee")
        .fill("Search the families", "");
    window
        .click("Browse family 3")
        .click("Merge into")
        .click(&format!("2. {}", second["family_name"]))
        .click("Merge")
        .see("2 families in list");
    let families_of = |options: &str| {
        let rows = folder.rows(&format!(
            "predict list --method patterns --count 700 --project p {options}"
        ));
        rows.iter()
            .map(|row| row["family"].clone())
            .sorted()
            .dedup()
            .collect_vec()
    };
    assert_eq!(families_of(""), ["1", "2"]);
    folder.fails("predict list --project p --family 3", "no family 3");
    window
        .click("Browse family 2")
        .click("Split in two")
        .see("3 families in list");
    assert_eq!(families_of("--family 3"), ["3"]);
    window
        .click("Close")
        .click("Series")
        .fill(
            "Search the families",
            short_series["series"].split('.').next().unwrap(),
        )
        .click(&format!("Open {}", short_series["series"]))
        .click("Make these a family")
        .see("4 families in list");
    window
        .click("Find families")
        .see("merges and splits are lost");
}

#[test]
fn a_tables_other_columns_filter_colour_and_chart() {
    let (_, folder) = world();
    let row = |(at, name): (usize, &str)| {
        let actor = if name.contains("parcel") {
            "Postman"
        } else {
            "Others"
        };
        format!("{actor};{name};{:02}.{:02}.2026", 1 + at % 28, 1 + at % 12)
    };
    let rows = folder.text("list").lines().enumerate().map(row).join("\n");
    folder.write("table.csv", format!("actor;domain;reported\n{rows}"));
    folder.ok("cluster table.csv --project p");
    let mut window = folder.window_on("p");
    window
        .see("with actor Postman")
        .click("Value")
        .click("Postman")
        .see_no("luckyspin");
    window
        .click("Map")
        .see("Colour by actor")
        .click("By column")
        .see("Chart: Families by actor");
    window
        .click("Column")
        .click("By reported")
        .see("Chart: Families by reported")
        .click("Value")
        .see("2026-03");
}
