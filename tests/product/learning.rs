//! What a project learns from the decisions in it.

use std::collections::HashMap;

use crate::support::Folder;

/// A namesake's shops, which hold the brand in full and are harmless.
fn namesakes(count: usize) -> Vec<String> {
    (0..count)
        .map(|number| format!("norvalia-garden{number}.com"))
        .collect()
}

fn decided(names: &[String], status: &str) -> Folder {
    let folder = Folder::with(&[
        (
            "brands",
            "norvalia.com\nquillpay.com\nharbor.com\nmeadow.com\n",
        ),
        ("past", &names.join("\n")),
    ]);
    folder.ok("scan --project p --brands brands past");
    folder.ok(&format!(
        "mark --project p --status {status} {}",
        names.join(" ")
    ));
    folder
}

/// The rows for a new feed, by name.
fn scan(folder: &Folder, feed: &str, options: &str) -> HashMap<String, HashMap<String, String>> {
    folder.write("today", feed);
    let rows = folder.rows(&format!("scan today {options}"));
    rows.into_iter()
        .map(|row| (row["domain"].clone(), row))
        .collect()
}

fn score(folder: &Folder, name: &str, options: &str) -> f64 {
    scan(folder, name, &format!("{options} --sensitivity broad"))[name]["score"]
        .parse()
        .unwrap()
}

#[test]
fn names_like_dismissed_ones_go_out_of_view_and_can_be_seen() {
    let folder = decided(&namesakes(60), "dismissed");
    let feed = "norvalia-garden77.com\nquillpay-login.top\n";
    assert_eq!(scan(&folder, feed, "--brands brands").len(), 2);
    let shown = scan(&folder, feed, "--project p");
    assert_eq!(Vec::from_iter(shown.keys()), ["quillpay-login.top"]);
    let hidden = folder.rows("findings --project p --hidden-by-learning");
    assert_eq!(hidden.len(), 1);
    assert!(hidden[0]["reason"].ends_with("It is like 60 that you dismissed."));

    folder.ok("learning --project p off");
    assert_eq!(scan(&folder, feed, "--project p").len(), 2);
    assert!(
        folder
            .said("learning --project p on")
            .contains("hides 1 name")
    );
}

#[test]
fn confirmed_names_raise_their_like_under_other_brands_too() {
    let confirmed = Vec::from_iter((0..14).map(|number| format!("harbor-piano{number}.com")));
    let folder = decided(&confirmed, "confirmed");
    for name in ["harbor-piano77.com", "meadow-piano1.com"] {
        assert!(score(&folder, name, "--project p") > score(&folder, name, "--brands brands"));
    }
    let name = "harbor-piano77.com";
    assert!(
        scan(&folder, name, "--project p")[name]["reason"].contains("like 14 that you confirmed")
    );
}

#[test]
fn an_undone_decision_teaches_nothing() {
    let names = namesakes(14);
    let folder = decided(&names, "dismissed");
    folder.ok(&format!(
        "mark --project p --status new {}",
        names.join(" ")
    ));
    let name = "norvalia-garden77.com";
    assert_eq!(
        score(&folder, name, "--project p"),
        score(&folder, name, "--brands brands")
    );
}

#[test]
fn a_few_slips_do_not_silence_a_brand() {
    let slips = [
        "norvalia-login.top",
        "norvalia-secure.top",
        "norvalia-verify.top",
    ];
    let folder = decided(&slips.map(String::from), "dismissed");
    let feed = "norvalia-signin.top\nnorvalia-support.com\nnorvalla.com\n";
    assert_eq!(scan(&folder, feed, "--project p").len(), 3);
}

#[test]
fn the_hosts_of_one_site_are_one_decision() {
    let hosts = Vec::from_iter((0..60).map(|number| format!("m{number}.norvalia-garden.com")));
    let folder = decided(&hosts, "dismissed");
    assert_eq!(
        scan(&folder, "m1.norvalia-garden.net", "--project p").len(),
        1
    );
}

#[test]
fn no_number_of_dismissals_lowers_an_exact_disguise() {
    let folder = decided(&namesakes(200), "dismissed");
    for name in ["xn--norvala-wfb.com", "n0rvalia.com"] {
        assert!(score(&folder, name, "--project p") >= score(&folder, name, "--brands brands"));
    }
}

#[test]
fn the_window_shows_what_learning_hid_and_switches_it_off() {
    let folder = decided(&namesakes(60), "dismissed");
    scan(&folder, "norvalia-garden77.com\n", "--project p");
    folder
        .window_on("p")
        .click("Go to Brands")
        .click("What to ignore")
        .click("Learning hides 1 name")
        .see("Hidden by your decisions")
        .see("like 60 that you dismissed")
        .click("Go to Brands")
        .click("Learn from my decisions")
        .see_no("Learning hides");
    assert!(folder.said("learning --project p").contains("off"));
}

#[test]
fn a_name_that_shares_only_a_shape_and_a_suffix_is_not_called_alike() {
    let folder = decided(&namesakes(60), "dismissed");
    let name = "quillpay-login.com";
    let rows = scan(&folder, name, "--project p --sensitivity broad");
    assert!(!rows[name]["reason"].contains("that you dismissed"));
}
