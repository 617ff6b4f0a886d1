//! Every decision is the one that was keyed, on the row that the user was looking at.

use egui::{Key, Modifiers};

use crate::support::{Folder, Window};

const FEED: &str = "acmebank-a.top\nacmebank-b.top\nacmebank-c.top\nacmebank-d.top\n";

/// With a row for each site, in the order of their names.
fn opened(feed: &str) -> (Folder, Window) {
    let folder = Folder::with(&[("brands", "acmebank.com"), ("feed", feed)]);
    folder.ok("scan --project p --brands brands feed");
    let mut window = folder.window_on("p");
    window
        .settle()
        .click("Fold campaigns")
        .click("Sort by name")
        .settle();
    (folder, window)
}

/// Closes the window, which saves what is pending, and leaves out the untouched names.
fn decided(folder: &Folder, window: Window) -> Vec<String> {
    drop(window);
    let mut statuses = folder.statuses("p");
    statuses.retain(|line| !line.ends_with(" new"));
    statuses
}

#[test]
fn typing_in_search_decides_nothing() {
    let (folder, mut window) = opened(FEED);
    window.command(Key::F).burst("zzq").see("Nothing matches");
    window
        .burst("\u{8}\u{8}\u{8}")
        .see("acmebank-a.top")
        .burst("coinbase")
        .see("Nothing matches");
    assert!(decided(&folder, window).is_empty());
}

#[test]
fn keys_that_arrive_in_one_frame_each_go_where_they_were_meant_to() {
    let (folder, mut window) = opened(FEED);
    window
        .burst("c↓nword ordered\nd^fcoinbase")
        .see("Nothing matches");
    assert_eq!(
        decided(&folder, window),
        [
            "acmebank-a.top confirmed",
            "acmebank-c.top dismissed word ordered"
        ]
    );
}

#[test]
fn a_word_that_misses_its_field_decides_nothing() {
    let (folder, mut window) = opened(FEED);
    window
        .burst("facebook")
        .see("looked like typing")
        .burst("↓d");
    assert_eq!(decided(&folder, window), ["acmebank-b.top dismissed"]);
}

#[test]
fn after_clearing_a_search_by_its_button_typing_searches_again() {
    let (folder, mut window) = opened(FEED);
    window
        .burst("^fzzq")
        .click("Clear the filters")
        .see("acmebank-a.top");
    window.burst("coinbase").see("Nothing matches");
    assert!(decided(&folder, window).is_empty());
}

#[test]
fn a_key_does_not_decide_a_row_that_was_scrolled_out_of_sight() {
    let feed: String = (10..70).map(|at| format!("acmebank-{at}.top\n")).collect();
    let (folder, mut window) = opened(&feed);
    window.0.hover_at(egui::pos2(500.0, 400.0));
    window.0.event(egui::Event::MouseWheel {
        unit: egui::MouseWheelUnit::Point,
        delta: egui::vec2(0.0, -5000.0),
        phase: egui::TouchPhase::Move,
        source: egui::MouseWheelSource::Wheel,
        modifiers: Modifiers::NONE,
    });
    window
        .see("acmebank-69.top")
        .burst("d")
        .see("out of sight")
        .burst("c");
    assert_eq!(decided(&folder, window), ["acmebank-10.top confirmed"]);
}

#[test]
#[cfg(unix)]
fn a_decision_waits_for_a_file_that_is_away() {
    let (folder, mut window) = opened(FEED);
    std::fs::rename(folder.path("p"), folder.path("away")).unwrap();
    window.burst("c").see("not saved yet");
    folder.write("draft", folder.read("away"));
    std::fs::rename(folder.path("draft"), folder.path("p")).unwrap();
    window.see("Confirmed");
    assert_eq!(decided(&folder, window), ["acmebank-a.top confirmed"]);
}

#[test]
fn a_held_key_decides_one_row() {
    let (folder, mut window) = opened(FEED);
    for _ in 0..3 {
        window.0.key_down(Key::D);
        window.0.run_steps(2);
    }
    assert_eq!(decided(&folder, window), ["acmebank-a.top dismissed"]);
}

#[test]
fn a_scheduled_scan_moves_nothing_until_it_is_asked_for() {
    let (folder, mut window) = opened(FEED);
    window.key(Key::ArrowDown);
    folder.write("more", "acmebank-0.top\nacmebank-bb.top\n");
    folder.ok("scan --project p more");
    window
        .see("Show 1 new check")
        .see("4 of 6 names")
        .burst("cd");
    window
        .command(Key::G)
        .see("2 of 6 names")
        .settle()
        .burst("w");
    assert_eq!(
        decided(&folder, window),
        [
            "acmebank-0.top watching",
            "acmebank-b.top confirmed",
            "acmebank-c.top dismissed"
        ]
    );
}

#[test]
fn a_loaded_feed_opens_at_its_top() {
    let (folder, mut window) = opened(FEED);
    folder.write("more", "acmebank-x.top\nacmebank-y.top\nacmebank-z.top\n");
    window
        .key(Key::End)
        .drop_file(folder.path("more"))
        .command(Key::Enter);
    window.see("3 of 7 names").settle().burst("c");
    assert_eq!(decided(&folder, window), ["acmebank-x.top confirmed"]);
}

#[test]
fn a_check_that_finishes_while_the_user_works_moves_nothing() {
    let (folder, mut window) = opened(FEED);
    folder.write("more", "acmebank-0.top\n");
    // The check cannot be stored until this lets go.
    let lock = rusqlite::Connection::open(folder.path("p")).unwrap();
    lock.execute_batch("BEGIN IMMEDIATE").unwrap();
    window
        .drop_file(folder.path("more"))
        .command(Key::Enter)
        .see("No row is chosen");
    window.burst("d").see("nothing was decided").burst("↓↓");
    drop(lock);
    window.see("Show 1 new check").burst("c");
    assert_eq!(decided(&folder, window), ["acmebank-b.top confirmed"]);
}

#[test]
fn a_key_on_a_folded_row_spares_its_hosts_own_decisions() {
    let (folder, mut window) = opened("acmebank.net\na.acmebank.net\nb.acmebank.net\n");
    window.click("Decision on a.acmebank.net").click("Watching");
    window
        .burst("d")
        .see("1 host kept a decision of its own")
        .burst("c");
    folder.write("more", "later.acmebank.net\n");
    folder.ok("scan --project p more");
    assert_eq!(
        decided(&folder, window),
        [
            "a.acmebank.net watching",
            "acmebank.net confirmed",
            "b.acmebank.net confirmed",
            "later.acmebank.net confirmed"
        ]
    );
}

#[test]
fn a_key_on_a_host_under_a_strangers_domain_decides_that_host_alone() {
    let (folder, mut window) = opened("acmebank.helpful-desk.io\n");
    window.see("Decides this host").burst("o");
    folder.write("more", "acmebank-login.helpful-desk.io\n");
    folder.ok("scan --project p more");
    assert_eq!(decided(&folder, window), ["acmebank.helpful-desk.io ours"]);
}

#[test]
fn a_note_and_a_takedown_take_every_selected_row() {
    let (folder, mut window) = opened(FEED);
    window
        .press(Modifiers::SHIFT, Key::ArrowDown)
        .see("2 rows selected")
        .burst("none kit\n");
    window
        .command(Key::T)
        .see("2 draft letters")
        .file(&folder, "pack.pdf")
        .key(Key::Enter)
        .see("pack.pdf");
    assert_eq!(
        decided(&folder, window),
        ["acmebank-a.top new one kit", "acmebank-b.top new one kit"]
    );
    let project = glyphwatch::project::Project::open(&folder.path("p")).unwrap();
    assert_eq!(
        project
            .history(&"acmebank-b.top".parse().unwrap())
            .unwrap()
            .len(),
        1
    );
}

#[test]
fn undo_takes_back_notes_too_says_what_it_did_and_returns_to_the_row() {
    let (folder, mut window) = opened(FEED);
    window
        .burst("cnslip\nd^z")
        .see("Undid the decision on acmebank-b.top. It is undecided again");
    window.burst("^z").see("Undid the note on acmebank-b.top");
    window
        .burst("w^f-d.top\n")
        .see("1 of 4 names")
        .burst("^z")
        .see("Undid the decision on acmebank-b.top");
    assert_eq!(decided(&folder, window), ["acmebank-a.top confirmed"]);
}

#[test]
fn a_reported_name_is_added_in_the_window() {
    let (folder, mut window) = opened(FEED);
    window
        .burst("^k")
        .fill("Name to add", "https://parcel-fee.shop/x")
        .key(Key::Enter);
    window
        .see("1 of 5 names")
        .see("picked out by a person")
        .settle()
        .burst("c");
    assert_eq!(decided(&folder, window), ["parcel-fee.shop confirmed"]);
}

#[test]
fn the_windows_blocklist_does_not_follow_the_search() {
    let (folder, mut window) = opened(FEED);
    window.burst("ccc^f-a.top").see("1 of 4 names");
    window
        .command(Key::E)
        .click("Format")
        .click("Blocklist: hosts file");
    window
        .file(&folder, "hosts")
        .key(Key::Enter)
        .see("Left out 1 name");
    assert_eq!(
        folder.sorted("names hosts"),
        ["acmebank-a.top", "acmebank-b.top", "acmebank-c.top"]
    );
}

#[test]
fn a_job_of_another_project_only_says_that_it_has_finished() {
    let (folder, mut window) = opened(FEED);
    folder.write("more", "acmebank-0.top\n");
    folder.write("others", "acmebank-x.top\nacmebank-y.top\n");
    folder.ok("scan --project other --brands brands others");
    let lock = rusqlite::Connection::open(folder.path("p")).unwrap();
    lock.execute_batch("BEGIN IMMEDIATE").unwrap();
    window
        .drop_file(folder.path("more"))
        .command(Key::Enter)
        .see("No row is chosen");
    window
        .drop_file(folder.path("other"))
        .see("acmebank-x.top")
        .click("Go to Fonts");
    drop(lock);
    window.see("In p: Checked 1 name").see("Covers Latin");
    assert_eq!(folder.list("findings --project p").len(), 5);
}

#[test]
fn a_paused_job_holds_up_no_other_screen() {
    let (_folder, mut window) = opened(FEED);
    window
        .click("Go to PhishGAN")
        .click("Train")
        .click("Fine-tune on this project")
        .click("Pause");
    window
        .click("Go to Variants")
        .see("Browsers")
        .click("Go to Risk")
        .see("Main reasons");
    window.see("Resume").click("Cancel").see("Cancelled.");
}
