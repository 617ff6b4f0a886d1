//! Sightings, their dates, and what is derived from them.

use glyphwatch::project::Project;

use crate::support::Folder;

fn folder(feeds: &[(&str, &str)]) -> Folder {
    let folder = Folder::with(feeds);
    folder.ok("brands --project p add acmebank.com");
    folder
}

fn first_seen(folder: &Folder, name: &str) -> String {
    let rows = folder.rows("findings --project p");
    let row = rows.iter().find(|row| row["domain"] == name).unwrap();
    row["first_seen"].clone()
}

#[test]
fn a_feed_is_dated_by_the_user_its_column_its_name_or_today() {
    let folder = folder(&[
        ("nrd-2025-12-15.txt", "acmebank.net\n"),
        (
            "2025-12-20.csv",
            "domain;Expires;Created\nacmebank.org;01.01.2026;13.12.2025\nacmebank.de;01.01.2026;\n",
        ),
        ("2025-12-21.txt", "acmebank.fr\n"),
        ("today.txt", "acmebank.nl\n"),
    ]);
    let before = jiff::Timestamp::now() - jiff::SignedDuration::from_secs(1);
    folder.ok("scan --project p nrd-2025-12-15.txt 2025-12-20.csv today.txt");
    folder.ok("scan --project p 2025-12-21.txt --date 2025-11-30");
    for (name, day) in [
        ("acmebank.net", "2025-12-15"),
        ("acmebank.org", "2025-12-13"),
        ("acmebank.de", "2025-12-20"),
        ("acmebank.fr", "2025-11-30"),
    ] {
        assert_eq!(first_seen(&folder, name), format!("{day}T00:00:00Z"));
    }
    assert!(
        first_seen(&folder, "acmebank.nl")
            .parse::<jiff::Timestamp>()
            .unwrap()
            >= before
    );

    assert_eq!(
        folder.sorted("findings --project p --since 2025-12-20"),
        ["acmebank.de", "acmebank.nl"]
    );
    assert_eq!(
        folder.sorted("findings --project p --source feeds/2025-12-20.csv"),
        ["acmebank.de", "acmebank.org"]
    );
    assert_eq!(
        folder.list("findings --project p --source nrd"),
        ["acmebank.net"]
    );
    folder.fails("findings --project p --source zone", "no list named “zone”");

    let mut window = folder.window_on("p");
    window
        .click("Go to Lists")
        .click("Set the date of today.txt")
        .fill("Date", "2025-10-01");
    window.click("Set the date").see("1 Oct 2025");
    assert_eq!(first_seen(&folder, "acmebank.nl"), "2025-10-01T00:00:00Z");
}

#[test]
fn dates_that_can_be_read_in_two_ways_are_named_and_not_used() {
    let folder = folder(&[
        (
            "2025-06-01.csv",
            "date,domain\n03/04/2025,acmebank.net\n05/04/2025,acmebank.org\n",
        ),
        (
            "us.csv",
            "date,domain\n03/04/2025,acmebank.de\n03/25/2025,garden.org\n",
        ),
    ]);
    let said = folder.said("scan --project p 2025-06-01.csv us.csv");
    assert!(
        said.contains("In 2025-06-01.csv, the dates under “date”") && !said.contains("us.csv"),
        "{said}"
    );
    assert_eq!(first_seen(&folder, "acmebank.net"), "2025-06-01T00:00:00Z");
    assert_eq!(first_seen(&folder, "acmebank.de"), "2025-03-04T00:00:00Z");
}

#[test]
fn an_older_feed_that_comes_later_moves_first_seen_back() {
    let folder = folder(&[
        ("2025-12-02", "acmebank.net\n"),
        ("2025-12-01", "acmebank.net\na.com\n"),
    ]);
    folder.ok("scan --project p 2025-12-02");
    assert!(folder.list("scan --project p 2025-12-01 --new").is_empty());
    let row = &folder.rows("findings --project p")[0];
    assert_eq!(
        ["first_seen", "last_seen", "source"].map(|column| &row[column][..10]),
        ["2025-12-01", "2025-12-02", "2025-12-01"]
    );
}

#[test]
fn a_retry_writes_the_same_alerts_and_says_that_it_is_one() {
    let folder = folder(&[
        ("monday", "acmebank.net\n"),
        ("tuesday", "acmebank.net\nacmebank.org\n"),
        ("wednesday", "acmebank.de\n"),
    ]);
    folder.ok("scan --project p monday");
    let daily = "scan --project p tuesday --new --out new.csv";
    assert_eq!(folder.said(daily), "");
    assert!(folder.said(daily).contains("tuesday was already checked"));
    assert_eq!(folder.list("names new.csv"), ["acmebank.org"]);
    // A script that passes every file each day gets what the new one brings, on a retry too.
    for _ in 0..2 {
        assert_eq!(
            folder.list("scan --project p monday tuesday wednesday --new"),
            ["acmebank.de"]
        );
    }
    assert_eq!(
        Project::open(&folder.path("p"))
            .unwrap()
            .checks()
            .unwrap()
            .len(),
        3
    );
}

#[test]
fn removing_one_check_of_a_list_leaves_what_the_other_had() {
    let folder = folder(&[
        ("feed", "acmebank.net\nquilpay.com\n"),
        ("brands", "quillpay.com"),
    ]);
    folder.ok("scan --project p feed");
    folder.ok("scan --project p --brands brands feed");
    folder.ok("mark --project p quilpay.com --status confirmed");
    let mut project = Project::open(&folder.path("p")).unwrap();
    let checks = project.checks().unwrap();
    project.remove_check(checks[1].id).unwrap();
    assert_eq!(
        folder.sorted("findings --project p"),
        ["acmebank.net", "quilpay.com"]
    );
    project.remove_check(checks[0].id).unwrap();
    assert_eq!(folder.statuses("p"), ["quilpay.com confirmed"]);
}

#[test]
fn a_change_of_brands_rescores_and_hides_nothing_that_was_decided() {
    let folder = folder(&[(
        "feed",
        "acmebank-zenvault.top\nacmebank-login.top\nacmebank.net\nacmebank.org\n",
    )]);
    folder.ok("scan --project p feed");
    folder.ok("mark --project p acmebank-login.top acmebank.net --status confirmed");
    folder.ok("brands --project p add quillpay.com --alias Zen.Vault");
    let rows = folder.rows("findings --project p");
    assert!(
        rows.iter().any(|row| row["brand"] == "quillpay.com"
            && row["reason"].contains("another name of the brand"))
    );

    folder.ok("brands --project p add acmebank.net");
    folder.ok("brands --project p remove acmebank.com");
    folder.ok("brands --project p remove quillpay.com");
    assert!(
        folder
            .statuses("p")
            .contains(&"acmebank.net ours".to_owned())
    );
    folder.ok("brands --project p remove acmebank.net");
    assert_eq!(
        folder.statuses("p"),
        ["acmebank-login.top confirmed", "acmebank.net confirmed"]
    );
    folder.ok("brands --project p add acmebank.com");
    assert_eq!(folder.list("findings --project p").len(), 4);
}

#[test]
fn what_another_scorer_scored_is_scored_again_on_opening() {
    let folder = folder(&[("feed", "acmebank-login.top\nacrnebank.net\n")]);
    folder.ok("scan --project p feed");
    let before = folder.ok("findings --project p");
    let outdated = "UPDATE settings SET value = '0' WHERE key = 'scored by';
        UPDATE findings SET score = 1, signals = x'ff'";
    rusqlite::Connection::open(folder.path("p"))
        .unwrap()
        .execute_batch(outdated)
        .unwrap();
    assert_eq!(folder.ok("findings --project p"), before);
}

#[test]
fn brands_are_listed_added_and_removed() {
    let folder = folder(&[("list", "quillpay.com\nnorvalia.de\n")]);
    folder.ok("brands --project p add --from list");
    folder.ok("brands --project p add https://www.acmebank.com/ --alias AT&T --alias bofa");
    assert_eq!(
        folder.rows("brands --project p")[0]["aliases"],
        "AT&T; bofa"
    );
    folder.fails(
        "brands --project p remove quillpay.com garden.org",
        "garden.org is not among",
    );
    folder.ok("brands --project p remove --from list");
    assert_eq!(folder.list("brands --project p"), ["acmebank.com"]);
}

#[test]
fn a_feed_is_not_stored_as_brands() {
    let names = |count, suffixes: &[&str]| -> String {
        (0..count)
            .map(|at| format!("name{at}x.{}\n", suffixes[at % suffixes.len()]))
            .collect()
    };
    let folder = Folder::with(&[
        ("brands", "acmebank.com"),
        ("feed", &names(300, &["com", "top", "org"])),
        ("zone", &names(5000, &["com"])),
    ]);
    for swapped in [
        "scan --project p --brands feed brands",
        "scan --project p --brands zone brands",
        "brands --project p add --from feed",
    ] {
        folder.fails(swapped, "looks like a feed");
        assert!(!folder.path("p").exists());
    }
    folder.ok("scan --project p --brands feed brands --force");
    // They are the project's now, so the same command goes on working.
    folder.ok("scan --project p --brands feed brands");
}

#[test]
fn a_failed_command_leaves_no_list_and_no_project() {
    let folder = folder(&[("list", "a.com\nb.com\n"), ("brands", "acmebank.com")]);
    let before = folder.read("p");
    for command in [
        "names list --format hosts",
        "cluster list --k 50 --device cpu",
        "predict list --device cpu",
        "lookup --import list",
        "classify --train list list",
        "train identifier --resume --device cpu",
        "brands add quillpay.com --alias ...",
    ] {
        for project in ["p", "new"] {
            let output = folder.run(&format!("{command} --project {project}"));
            assert_eq!(output.status.code(), Some(1), "{command}");
        }
        assert!(
            !folder.path("new").exists() && folder.read("p") == before,
            "{command}"
        );
    }
}

#[test]
fn a_mistyped_project_does_not_exist() {
    let folder = Folder::with(&[("feed", "a.com")]);
    for command in [
        "scan feed",
        "findings",
        "mark a.com --status ours",
        "report --out r.pdf",
        "brands",
        "backup --out b",
        "variants a.com",
        "classify feed",
    ] {
        folder.fails(
            &format!("{command} --project acme"),
            "The project acme does not exist",
        );
    }
}

#[test]
fn the_log_has_what_ran_and_what_went_wrong() {
    let folder = Folder::with(&[]);
    folder.fails("names missing.txt", "Cannot read");
    let log = folder.ok("log");
    assert!(
        log.contains("command=\"names\"") && log.contains("Cannot read missing.txt"),
        "{log}"
    );
}
