//! The analyst's day and the presenter's.

use egui::{Key, Modifiers};
use glyphwatch::cli::Start;

use crate::support::Folder;
use crate::window::protect;

const PROJECT: &str = "--project home/acmebank.glyphwatch";
const MONDAY: &str =
    "acmebɑnk.com\nacmebank-login.top\nwww.acmebank-login.top\nacmebank.pages.dev\ngarden.org\n";
const TUESDAY: &str = "acmebank-login.top\nacrnebank.net\nacmebankfanclub.org\nshop.acmebank.de\n";

fn days() -> Folder {
    Folder::with(&[
        ("brands", "acmebank.com\n"),
        ("monday", MONDAY),
        ("tuesday", TUESDAY),
    ])
}

#[test]
fn two_days_of_work_from_the_keyboard() {
    let folder = days();
    let mut window = protect(&folder);
    window
        .drop_file(folder.path("monday"))
        .command(Key::Enter)
        .see("4 names")
        .click("Sort by name")
        .see("and 1 more host")
        .settle();
    window
        .key(Key::C)
        .key(Key::D)
        .command(Key::Z)
        .key(Key::W)
        .key(Key::N);
    for text in ["C", "opies us"] {
        window.0.event(egui::Event::Text(text.to_owned()));
    }
    window.key(Key::Enter).key(Key::R).see("“Copies us”");
    drop(window);
    let monday = [
        "acmebank-login.top confirmed",
        "acmebank.pages.dev watching",
        "acmebɑnk.com reported Copies us",
        "www.acmebank-login.top confirmed",
    ];
    assert_eq!(folder.statuses("home/acmebank.glyphwatch"), monday);

    let mut window = folder.window(Start::LastProject);
    window
        .see("4 names")
        .drop_file(folder.path("tuesday"))
        .command(Key::Enter)
        .see("3 of 7 names")
        .see_no("acmebank-login.top");
    window
        .press(Modifiers::SHIFT, Key::ArrowDown)
        .see("2 rows selected")
        .command(Key::A)
        .key(Key::D)
        .see("dismissed")
        .click("All")
        .see("acmebank-login.top");
    window
        .command(Key::E)
        .click("Format")
        .click("Blocklist: hosts file")
        .file(&folder, "hosts")
        .key(Key::Enter)
        .see("Left out 4 names");
    let mut blocked = folder
        .text("hosts")
        .lines()
        .map(str::to_owned)
        .collect::<Vec<_>>();
    blocked.sort();
    assert_eq!(
        blocked,
        [
            "0.0.0.0 acmebank-login.top",
            "0.0.0.0 www.acmebank-login.top",
            "0.0.0.0 xn--acmebnk-pbd.com"
        ]
    );
    assert_eq!(
        folder.statuses("home/acmebank.glyphwatch --status confirmed,watching,reported"),
        monday
    );
    window
        .fill("Search", "acmebank-login")
        .see("2 of")
        .command(Key::T)
        .file(&folder, "pack.pdf")
        .key(Key::Enter)
        .see("pack.pdf")
        .until("a pack", |_| folder.path("pack.pdf").exists());
}

#[test]
fn a_scheduled_run_shows_in_the_open_window_and_the_same_file_adds_nothing() {
    let folder = days();
    let mut window = protect(&folder);
    assert_eq!(
        folder.list(&format!("scan {PROJECT} monday --new")).len(),
        4
    );
    assert_eq!(
        folder.list(&format!("scan {PROJECT} tuesday --new")).len(),
        3
    );
    assert_eq!(
        folder.list(&format!("scan {PROJECT} tuesday --new")).len(),
        3
    );
    window
        .click("Go to Lists")
        .see("2 checks")
        .click("Go to Overview")
        .click("Undecided for acmebank.com: 7")
        .see("7 names");
}

#[test]
fn rules_hide_findings_and_say_what_they_hid() {
    let folder = days();
    let mut window = protect(&folder);
    window
        .click("Go to Brands")
        .click("Aliases and words acmebank.com")
        .fill("Aliases", "Zen Vault")
        .click("Save")
        .click("What to ignore")
        .click("Add a rule…")
        .fill("Rule", "FanClub")
        .see("It would hide")
        .key(Key::Enter)
        .see("“fanclub”");
    folder.write("wednesday", "zenvault-login.top\n");
    folder.ok(&format!("scan {PROJECT} monday tuesday wednesday"));
    window
        .click("Add your own domains")
        .fill("Names", "acmebank.de")
        .click("Add")
        .see("Your own domains in");
    window
        .click("Add known-good names")
        .fill("Names", "pages.dev\nacrnebank.net")
        .click("Add")
        .see("The known-good names");
    window
        .click("Hides 1 name")
        .see("Hidden by a rule")
        .see("acmebankfanclub.org");
    let left = folder.list(&format!("findings {PROJECT}"));
    assert!(
        left.len() == 5
            && left.contains(&"acmebank.pages.dev".to_owned())
            && left.contains(&"zenvault-login.top".to_owned()),
        "{left:?}"
    );
}

fn decided() -> Folder {
    let folder = days();
    folder.write("more", "acmebank.net\nlogin.acmebank.net\n");
    folder.ok("scan --project p --brands brands monday more");
    folder.ok("mark --project p acmebank.net acmebank-login.top acmebɑnk.com --status confirmed --note =cmd|'/c'!A1\u{1b}[2J");
    folder.ok("mark --project p login.acmebank.net --status ours");
    folder
}

#[test]
fn a_blocklist_is_safe_by_default() {
    let folder = decided();
    for format in ["hosts", "rpz", "defender", "stix"] {
        let text = folder.ok(&format!("findings --project p --format {format}"));
        assert!(
            text.contains("xn--acmebnk-pbd.com")
                && !text.contains("pages.dev")
                && !text.contains("acmebank.net")
                && !text.contains("cmd|"),
            "{text}"
        );
    }

    folder.fails("variants acmebank.com --format rpz", "nobody has confirmed");
    folder.ok("mark --project p acmebank.pages.dev --status dismissed");
    folder.write("mixed", "acmebank.com\nacmebɑnk.com\ngardens.org\n");
    for (command, spared) in [
        ("findings --project p", "pages.dev"),
        ("scan --project p monday", "pages.dev"),
        (
            "identify --brands brands mixed --device cpu",
            " acmebank.com",
        ),
        ("identify --project p mixed --device cpu", "gardens.org"),
        (
            "variants acmebank.com acmebank.net --limit 500",
            " acmebank.net\n",
        ),
        ("classify monday", "garden.org"),
    ] {
        let blocked = folder.ok(&format!("{command} --format hosts --unconfirmed"));
        assert!(
            !blocked.is_empty() && !blocked.contains(spared),
            "{command}"
        );
    }
    folder.write("hosts", "pages.dev\nco.uk\nbad.pages.dev\n");
    assert_eq!(
        folder.ok("names hosts --format hosts --unconfirmed"),
        "0.0.0.0 bad.pages.dev\n"
    );
    let bundle: serde_json::Value =
        serde_json::from_str(&folder.ok("findings --project p --format stix")).unwrap();
    assert_eq!(bundle["objects"].as_array().unwrap().len(), 3);
}

#[test]
fn a_note_stays_text_everywhere() {
    use calamine::Reader;
    let folder = decided();
    assert!(
        folder
            .rows("findings --project p --status confirmed")
            .iter()
            .all(|row| row["note"] == "'=cmd|'/c'!A1\\u{1b}[2J")
    );
    assert!(["table", "json"].iter().all(|format| {
        !folder
            .ok(&format!("findings --project p --format {format}"))
            .contains('\u{1b}')
    }));
    folder.ok("findings --project p --format xlsx --out f.xlsx");
    let mut workbook = calamine::open_workbook_auto(folder.path("f.xlsx")).unwrap();
    assert!(workbook.worksheet_formula("Sheet1").unwrap().is_empty());
    assert!(
        workbook
            .worksheet_range("Sheet1")
            .unwrap()
            .cells()
            .any(|(_, _, cell)| cell.to_string().starts_with("=cmd|"))
    );
}

#[test]
fn a_failed_export_or_mark_changes_nothing() {
    let folder = decided();
    folder.write("keep.txt", "precious");
    let (files, before) = (
        std::fs::read_dir(folder.path("")).unwrap().count(),
        folder.statuses("p"),
    );
    folder.fails(
        "variants acmebank.com --format hosts --out keep.txt",
        "nobody has confirmed",
    );
    folder.fails(
        "scan --project p tuesday --new --out nowhere/f.csv",
        "Cannot write",
    );
    folder.fails("scan --project p keep.txt --out ./keep.txt", "an input too");
    folder.fails("report --project p --out -", "name of a file");
    folder.fails(
        "report --project p --out keep.txt --takedown login.acmebank.net",
        "your own",
    );
    folder.fails(
        "mark --project p acmebank.net --status dismissed --brand acmebnk.org",
        "acmebnk.org is not among",
    );
    folder.fails(
        "report --project p --out keep.txt --takedown garden.org",
        "not among",
    );
    assert_eq!(
        (
            folder.text("keep.txt").as_str(),
            std::fs::read_dir(folder.path("")).unwrap().count(),
            folder.statuses("p")
        ),
        ("precious", files, before)
    );
}

#[test]
fn a_presentation_runs_for_any_domain_by_arrow_keys() {
    let folder = decided();
    let mut window = folder.window(Start::Project(folder.path("p")));
    window
        .see("6 names")
        .key(Key::F5)
        .fill("Domain to present", "norvalia.de")
        .key(Key::Enter)
        .see("norvalia.de")
        .see("Which one is real?")
        .see_no("The real one");
    for slide in [
        "The real one",
        "sender of an e-mail",
        "The impostor",
        "dream up",
        "with one look-alike letter",
        "We have not looked",
    ] {
        window.key(Key::ArrowRight).see(slide);
        assert!(!window.shows("onfirmed") && !window.shows("cmd|") && !window.shows("xn--"));
    }
    window
        .fill("Domain to present", "acmebank.com")
        .key(Key::Enter)
        .see_no("norvalia");
    for _ in 0..6 {
        window.key(Key::ArrowRight);
    }
    window
        .see("We have found 5 lookalikes")
        .key(Key::Escape)
        .see("Go to Overview");
}
