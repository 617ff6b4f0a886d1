//! Two people work in copies of one project.

use egui::Key;

use crate::support::Folder;

/// Ann has `p`, and Bo has `copy`.
fn diverged() -> Folder {
    let feed = "acmebank-login.top\nacrnebank.org\nacmebankhelp.net\n";
    let folder = Folder::with(&[
        ("brands", "acmebank.com"),
        ("feed", feed),
        ("2026-03-02", "quillpay-id.com"),
    ]);
    folder.ok("scan --project p --brands brands feed");
    folder.ok("mark --project p acmebankhelp.net --status watching --author Ann");
    folder.ok("backup --project p --out copy");
    folder.ok("mark --project copy acrnebank.org --status dismissed --note Harmless --author Bo");
    folder.ok("mark --project p acrnebank.org acmebank-login.top --status confirmed --author Ann");
    folder.ok(
        "mark --project copy acmebank-login.top acmebankhelp.net --status reported --author Bo",
    );
    folder.ok("brands --project copy add quillpay.com");
    folder.ok("scan --project copy 2026-03-02");
    folder
}

const MERGED: [&str; 4] = [
    "acmebank-login.top reported",
    "acmebankhelp.net reported",
    "acrnebank.org confirmed Harmless",
    "quillpay-id.com new",
];

#[test]
fn the_later_decision_wins_both_stay_in_the_history_and_conflicts_are_listed() {
    let folder = diverged();
    let copy = folder.read("copy");
    let conflicts = folder.rows("merge --project p copy");
    let columns = ["domain", "status", "decided_by", "other_status", "other_by"];
    let conflicts = Vec::from_iter(
        conflicts
            .iter()
            .map(|row| columns.map(|column| &*row[column]).join(" ")),
    );
    assert_eq!(
        conflicts,
        [
            "acmebank-login.top reported Bo confirmed Ann",
            "acrnebank.org confirmed Ann dismissed Bo"
        ]
    );
    assert_eq!(folder.statuses("p"), MERGED);
    assert!(folder.read("copy") == copy);
    let project = glyphwatch::project::Project::open(&folder.path("p")).unwrap();
    let history = project.history(&"acrnebank.org".parse().unwrap()).unwrap();
    assert_eq!(
        Vec::from_iter(history.iter().map(|one| &one.author)),
        ["Ann", "Bo"]
    );
    let taken = folder.rows("findings --project p --source 2026-03-02");
    assert_eq!(taken[0]["first_seen"], "2026-03-02T00:00:00Z");

    assert!(
        folder
            .said("merge --project p copy")
            .contains("no brand, feed or decision")
    );
    assert!(folder.rows("merge --project copy p").is_empty());
    assert_eq!(folder.statuses("copy"), MERGED);
    folder.fails("merge --project p feed", "not a Glyphwatch project");
    folder.fails("merge --project mistyped p", "does not exist");
}

#[test]
fn the_window_merges_renames_and_signs_decisions() {
    let folder = diverged();
    let mut window = folder.window_on("p");
    window
        .click("Project menu")
        .click("Merge a colleague's copy…")
        .file(&folder, "copy")
        .key(Key::Enter);
    window
        .see("2 conflicts")
        .see("Bo: dismissed")
        .key(Key::Enter)
        .see_no("Counts:");
    window
        .click("Project menu")
        .click("Rename the project…")
        .burst("north desk\n");
    window
        .click("Project menu")
        .click("Your name…")
        .burst("cy\n");
    window
        .burst("^fquillpay\n")
        .see("1 of 4 names")
        .settle()
        .burst("w");
    drop(window);
    assert_eq!(
        folder.rows("findings --project p --status watching")[0]["decided_by"],
        "cy"
    );
    let project = glyphwatch::project::Project::open(&folder.path("p")).unwrap();
    assert_eq!(project.settings().unwrap().title, "north desk");
}

#[test]
fn a_merge_keeps_what_a_colleague_decided_on_a_newcomer_a_host_or_an_unlike_name() {
    let feed = "1acmebank.com\n2acmebank.com\nacrnebank.org\nwww.acrnebank.org\n";
    let folder = Folder::with(&[
        ("brands", "acmebank.com"),
        ("feed", feed),
        ("more", "3acmebank.com"),
    ]);
    folder.ok("scan --project p --brands brands feed");
    folder.ok("campaigns --project p mark #acmebank.com --status dismissed --newcomers");
    folder.ok("learning --project p off");
    folder.ok("backup --project p --out copy");
    folder.ok("scan --project copy more");
    folder.ok("mark --project copy 3acmebank.com www.acrnebank.org --status confirmed");
    folder.ok("mark --project copy parcel-fee.shop --status watching --brand acmebank.com");
    folder.ok("mark --project p acrnebank.org --status reported");
    assert_eq!(folder.list("merge --project p copy"), ["www.acrnebank.org"]);
    assert!(
        folder
            .statuses("p")
            .contains(&"3acmebank.com confirmed".to_owned())
    );
    assert_eq!(
        folder.rows("findings --project p --status watching")[0]["brand"],
        "acmebank.com"
    );
}
