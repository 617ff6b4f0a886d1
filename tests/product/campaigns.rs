//! Names that were registered together are one row, and take one decision.

use std::collections::BTreeMap;

use egui::{Key, Modifiers};

use crate::support::{Folder, Window};

const SERIES: &str = "120471acmebank.com\n583920acmebank.com\n77215-acmebank.net\n";
const LONER: &str = "acrnebank.org\n";
const TITLE: &str = "######acmebank.com";

fn scanned(feed: &str) -> Folder {
    let folder = Folder::with(&[
        ("brands", "acmebank.com\nquillpay.com\n"),
        ("2026-03-01", feed),
    ]);
    folder.ok("scan --project p --brands brands 2026-03-01");
    folder
}

fn scan_more(folder: &Folder, day: &str, feed: &str) {
    folder.write(day, feed);
    folder.ok(&format!("scan --project p {day}"));
}

/// The names of each campaign, joined by spaces. Those that stand alone are under "".
fn campaigns(folder: &Folder) -> BTreeMap<String, String> {
    let mut rows = folder.rows("findings --project p");
    rows.sort_by_key(|row| row["domain"].clone());
    let mut campaigns = BTreeMap::<_, Vec<_>>::new();
    for row in rows {
        campaigns
            .entry(row["campaign"].clone())
            .or_default()
            .push(row["domain"].clone());
    }
    campaigns
        .into_iter()
        .map(|(title, names)| (title, names.join(" ")))
        .collect()
}

fn opened(folder: &Folder) -> Window {
    let mut window = folder.window_on("p");
    window.click("Sort by name").settle();
    window
}

fn copied(window: &mut Window, modifiers: Modifiers) -> String {
    let event = match modifiers.shift {
        true => egui::Event::Key {
            key: Key::C,
            physical_key: None,
            pressed: true,
            repeat: false,
            modifiers,
        },
        false => egui::Event::Copy,
    };
    window.0.input_mut().events.push(event);
    let mut text = None;
    crate::support::eventually("a copy", || {
        window.0.step();
        for command in &window.0.output().platform_output.commands {
            if let egui::OutputCommand::CopyText(copied) = command {
                text = Some(copied.clone());
            }
        }
        text.is_some()
    });
    text.unwrap()
}

#[test]
fn each_kind_of_batch_is_one_campaign_and_a_lone_name_is_in_none() {
    let batches = [
        SERIES,
        "quillpay-help.com\nquillpay-help.net\nquillpayhelp.org\n",
        "mail.securequillpay.info\nsecurequillpay.info\nwww.securequillpay.info\n",
        "quillpay-kxq.cfd\nquillpay-wzv.cfd\nquillpay-zrt.cfd\n",
    ];
    let found = campaigns(&scanned(&(batches.concat() + LONER)));
    assert_eq!(found.len(), batches.len() + 1, "{found:?}");
    assert_eq!(found[""], LONER.trim());
    for batch in batches {
        let names = batch.trim().replace('\n', " ");
        assert!(
            found.values().any(|found| *found == names),
            "{names} in {found:?}"
        );
    }
}

#[test]
fn a_series_takes_in_no_name_that_only_came_with_it() {
    let folder = scanned(&format!("{SERIES}acmebank-parcel.com\n"));
    scan_more(
        &folder,
        "2026-03-02",
        "30003acmebank.com\n40004acmebank.com\nsecureacmebank.com\n",
    );
    assert_eq!(
        campaigns(&folder)[""],
        "acmebank-parcel.com secureacmebank.com"
    );
}

#[test]
fn a_campaign_keeps_its_title_and_its_newcomer_waits_for_a_decision() {
    let folder = scanned(&format!("{SERIES}{LONER}"));
    folder.ok(&format!(
        "campaigns --project p mark {TITLE} --status confirmed"
    ));
    scan_more(&folder, "2026-03-04", "90001acmebank.top\n");
    let newcomer = &folder.rows(&format!(
        "findings --project p --campaign {TITLE} --status new"
    ))[0];
    assert_eq!(
        [&newcomer["domain"], &newcomer["campaign_status"]],
        ["90001acmebank.top", "confirmed"]
    );
    let listed = &folder.rows("campaigns --project p")[0];
    let columns = ["campaign", "names", "undecided", "first_seen", "last_grew"];
    assert_eq!(
        columns.map(|column| &listed[column]),
        [TITLE, "4", "1", "2026-03-01", "2026-03-04"]
    );
    assert!(listed["reason"].contains("numbered series"));
    let stix = folder.ok("findings --project p --format stix");
    assert!(stix.contains(&format!("Campaign: {TITLE}")), "{stix}");

    opened(&folder)
        .see("Joins 3 confirmed")
        .see("It has grown to 4 names since 1 Mar 2026");
}

#[test]
fn newcomers_are_decided_only_while_the_user_asks_for_it() {
    let folder = scanned(SERIES);
    let mut window = opened(&folder);
    window.burst("d").click("Mark newcomers as dismissed too");
    drop(window);
    scan_more(&folder, "2026-03-02", "10001acmebank.com\n");
    // The decision that it followed is taken back.
    for name in SERIES.lines().chain(["10001acmebank.com"]) {
        assert!(folder.statuses("p").contains(&format!("{name} dismissed")));
        folder.ok(&format!("mark --project p {name} --status watching"));
    }
    scan_more(&folder, "2026-03-03", "20002acmebank.com\n");
    assert_eq!(
        folder.list("findings --project p --status new"),
        ["20002acmebank.com"]
    );
}

#[test]
fn a_dismissal_reaches_no_newcomer_that_is_only_alike_and_no_name_that_a_lookup_ties_in() {
    let folder =
        scanned("acmebank-fans.org\nacmebank-club.org\nacmebank-news.org\nquillpay-login.top\n");
    folder.ok("campaigns --project p mark acmebank-*.org --status dismissed --newcomers");
    folder.fails(
        "campaigns --project p mark acmebank-*.org --status confirmed --newcomers",
        "no name in the campaign is confirmed",
    );
    scan_more(
        &folder,
        "2026-03-09",
        "acmebank-verify.org\nacmebank-fans.net\n",
    );
    let at = |name| format!(r#"{{"fuzzer":"x","domain":"{name}","dns_a":["203.0.113.7"]}}"#);
    folder.write(
        "twist.json",
        format!("[{},{}]", at("acmebank-fans.org"), at("quillpay-login.top")),
    );
    folder.ok("lookup --project p --import twist.json");
    assert_eq!(campaigns(&folder).len(), 1);
    let waiting = folder.sorted("findings --project p --status new");
    assert_eq!(waiting, ["acmebank-verify.org", "quillpay-login.top"]);
}

#[test]
fn one_key_decides_the_undecided_names_and_one_undo_takes_it_back() {
    let folder = scanned(&format!("{SERIES}{LONER}"));
    folder.ok("mark --project p 583920acmebank.com --status dismissed --note Ours?");
    let mut window = opened(&folder);
    window
        .see("4 names in 2 rows")
        .burst("nkit\nc")
        .see("1 host kept a decision of its own");
    window.burst("w").see("The day's work is done");
    let expected = [
        "120471acmebank.com confirmed kit",
        "583920acmebank.com dismissed Ours?",
        "77215-acmebank.net confirmed kit",
        "acrnebank.org watching",
    ];
    assert_eq!(folder.statuses("p"), expected);
    window
        .see("It has a note")
        .burst("^z^z")
        .see_no("work is done");
    drop(window);
    assert_eq!(folder.list("findings --project p --status new").len(), 3);
}

#[test]
fn a_campaign_is_opened_split_merged_and_named_by_keyboard() {
    let folder = scanned(&format!("{SERIES}{LONER}"));
    let mut window = opened(&folder);
    window
        .key(Key::ArrowRight)
        .see("3 of 4 names")
        .click("Sort by name")
        .settle();
    window
        .command(Key::D)
        .see("Split off 1 name")
        .key(Key::Enter)
        .see("2 of 4 names");
    assert_eq!(campaigns(&folder)[""], "120471acmebank.com acrnebank.org");
    window.key(Key::ArrowLeft).see("4 names in 3 rows").settle();
    window.key(Key::F2).burst("kit\n").see("kit");
    window
        .settle()
        .press(Modifiers::SHIFT, Key::ArrowDown)
        .command(Key::M);
    window.key(Key::Enter).see("4 names in 2 rows");
    drop(window);

    // What a person has split off stays so, and the series goes on joining its campaign.
    scan_more(
        &folder,
        "2026-03-02",
        "120471acmebank.com\nwww.120471acmebank.com\n60006acmebank.com\n",
    );
    let found = campaigns(&folder);
    assert_eq!(found[""], "120471acmebank.com www.120471acmebank.com");
    assert_eq!(
        found["kit"],
        "583920acmebank.com 60006acmebank.com 77215-acmebank.net acrnebank.org"
    );
}

#[test]
fn an_unusual_server_joins_names_and_a_parking_service_or_a_large_provider_does_not() {
    let record = |name: &str, address: &str, server: &str| {
        format!(r#"{{"fuzzer":"x","domain":"{name}","dns_a":["{address}"],"dns_ns":["{server}"]}}"#)
    };
    let evidence = [
        record("acrnebank.org", "203.0.113.7", "ns1.domaincontrol.com"),
        record("quillpay-help.net", "203.0.113.7", "ns2.one-host.example"),
        record("myquillpay.de", "198.51.100.1", "ns1.sedoparking.com"),
        record("acmebank-login.top", "198.51.100.1", "ns1.sedoparking.com"),
        record("quillpay.shop", "104.21.5.5", "ada.ns.cloudflare.com"),
        record("acmebanksecure.com", "104.21.5.5", "ada.ns.cloudflare.com"),
    ];
    let folder = scanned(
        "acrnebank.org\nwww.acrnebank.org\nquillpay-help.net\nwww.quillpay-help.net\n\
         myquillpay.de\nacmebank-login.top\nquillpay.shop\nacmebanksecure.com\n",
    );
    folder.write("twist.json", format!("[{}]", evidence.join(",")));
    folder.ok("lookup --project p --import twist.json");
    let found = campaigns(&folder);
    assert_eq!(found.len(), 2, "{found:?}");
    assert_eq!(
        found[""],
        "acmebank-login.top acmebanksecure.com myquillpay.de quillpay.shop"
    );
    let reason = &folder.rows("campaigns --project p")[0]["reason"];
    assert!(reason.contains("share the address 203.0.113.7"), "{reason}");
}

#[test]
fn removing_a_feed_dissolves_what_it_alone_held_together() {
    let folder = scanned("1acmebank.com\n");
    scan_more(&folder, "2026-03-02", "2acmebank.com\n");
    let mut project = glyphwatch::project::Project::open(&folder.path("p")).unwrap();
    project.remove_list(project.lists().unwrap()[0].id).unwrap();
    scan_more(&folder, "2026-03-03", LONER);
    assert_eq!(Vec::from_iter(campaigns(&folder).into_keys()), [""]);
}

#[test]
fn a_finding_leads_to_its_family_and_to_names_like_it() {
    let folder = scanned(&format!("{SERIES}acmebank-parcel.com\n"));
    scan_more(
        &folder,
        "2026-03-02",
        "parcel-my-acmebank.de\nquillpay-parcel.org\n",
    );
    let mut window = opened(&folder);
    window
        .burst("^f77215-\n")
        .see("1 of 6 names")
        .click("Its family")
        .see("583920acmebank.com");
    window
        .click("Back")
        .see("1 of 6 names")
        .fill("Search", "acmebank-parcel")
        .see("acmebank-parcel.com");
    window
        .settle()
        .click("More like it")
        .see("Names like")
        .see("parcel-my-acmebank.de")
        .see("2 names");
    assert!(!window.shows("quillpay-parcel.org") && !window.shows("583920acmebank.com"));
}

#[test]
fn a_rule_is_made_from_a_row_for_one_brand_after_a_preview() {
    let folder = scanned("acmebank-fanclub.com\nmy-acmebank-fanclub.org\nquillpay-fanclub.com\n");
    folder.ok("mark --project p my-acmebank-fanclub.org --status confirmed");
    let mut window = folder.window_on("p");
    window
        .settle()
        .click("Fold campaigns")
        .click("Sort by name")
        .settle()
        .command(Key::I);
    window
        .see("It matches 1 name that you confirmed")
        .click("Kind of rule")
        .click("Ignore names matching");
    window
        .see("It would hide 1 undecided name")
        .fill("Rule", "*-fanclub.???");
    window
        .see("It matches 1 name")
        .key(Key::Enter)
        .see("1 hidden by rules");
    drop(window);
    scan_more(
        &folder,
        "2026-03-02",
        "acmebank-fanclub.net\nquillpay-fanclub.net\n",
    );
    let left = [
        "my-acmebank-fanclub.org",
        "quillpay-fanclub.com",
        "quillpay-fanclub.net",
    ];
    assert_eq!(folder.sorted("findings --project p"), left);
}

#[test]
fn search_takes_several_terms_and_the_selection_is_copied() {
    let folder = scanned(&format!("{SERIES}{LONER}quillpay-help.net\n"));
    let mut window = opened(&folder);
    for (search, found) in [
        ("######acmebank.*", "2 of 5 names"),
        ("acmebank net", "1 of 5 names"),
        ("bank !.com !77", "1 of 5 names"),
        (
            "hxxps://acrnebank[.]org/x, quillpay-help.net",
            "2 of 5 names",
        ),
    ] {
        window
            .fill("Search", "zzq")
            .see("Nothing matches")
            .fill("Search", search)
            .see(found);
    }
    window.key(Key::Enter).settle().command(Key::A);
    assert_eq!(
        copied(&mut window, Modifiers::COMMAND),
        "acrnebank.org\nquillpay-help.net"
    );
    let defanged = copied(&mut window, Modifiers::COMMAND | Modifiers::SHIFT);
    assert_eq!(defanged, "acrnebank[.]org\nquillpay-help[.]net");
}

#[test]
fn twenty_rows_show_on_a_laptop_and_a_right_click_acts_on_its_row() {
    use egui_kittest::kittest::Queryable;
    let feed: String = (10..40).map(|at| format!("acmebank-{at}.top\n")).collect();
    let folder = scanned(&feed);
    let mut window = folder.window_on("p");
    window.0.set_size(egui::vec2(1440.0, 900.0));
    window
        .settle()
        .click("Fold campaigns")
        .click("Sort by name")
        .see("acmebank-31.top")
        .see("Sort by source");
    window.0.get_by_label("acmebank-15.top").click_secondary();
    window.see("Copy defanged");
    window
        .0
        .get_all_by_label("Reported")
        .last()
        .unwrap()
        .click();
    window.until("it is saved", |_| {
        folder.list("findings --project p --status reported") == ["acmebank-15.top"]
    });
}
