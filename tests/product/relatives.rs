//! A feed's relatives of a known list, and watching for them.

use itertools::Itertools;

use crate::families::world;
use crate::support::Folder;

const ORDINARY: [&str; 6] = [
    "gardenbench.org",
    "millersbakery.com",
    "kq7zzv.xyz",
    "tokyo-dental.jp",
    "walletmuseum.org",
    "spinningwool.net",
];
const RELATIVES: [&str; 3] = [
    "luckyspin901.top",
    "950-parcel-fee.com",
    "walletfixzzer.xyz",
];

fn with_a_feed() -> Folder {
    let (_, folder) = world();
    let known = folder.text("list").lines().next().unwrap().to_owned();
    folder.write(
        "feed",
        ORDINARY
            .iter()
            .chain(&RELATIVES)
            .chain(&RELATIVES)
            .chain([&&*known])
            .join("\n"),
    );
    folder
}

#[test]
fn relatives_come_first_each_with_its_family_and_a_known_name() {
    let folder = with_a_feed();
    let rows = folder.rows("relatives --known list feed");
    assert_eq!(rows.len(), ORDINARY.len() + RELATIVES.len());
    let families = folder.rows("cluster list");
    for row in &rows[..3] {
        assert!(RELATIVES.contains(&&*row["domain"]), "{row:?}");
        let like = families
            .iter()
            .find(|known| known["domain"] == row["like"])
            .unwrap();
        assert_eq!(like["cluster"], row["family"]);
        assert_eq!(
            like["domain"].rsplit('.').next(),
            row["domain"].rsplit('.').next()
        );
    }
    assert_eq!(
        folder.rows("relatives --known list feed --limit 2")[..],
        rows[..2]
    );
    // The feed's other names change no score.
    folder.write("one", &rows[1]["domain"]);
    assert_eq!(folder.rows("relatives --known list one")[0], rows[1]);
    assert!(
        folder
            .said("relatives --known list feed")
            .contains("Left out 1")
    );
    folder.fails("relatives --known one feed", "at least 20");
}

#[test]
fn a_watched_list_brings_its_relatives_and_predictions_into_the_queue_with_no_brand() {
    let folder = with_a_feed();
    let predicted = folder
        .list("predict list --method patterns --count 5 --project p")
        .remove(0);
    folder.fails("scan --project p feed", "no brand");
    assert_eq!(folder.ok("follow --project p --known list"), "list\n");
    folder.write("today", format!("{}\nwww.{predicted}", folder.text("feed")));
    let rows = folder.rows("scan --project p today --new");
    let reason = |name: &str| {
        rows.iter()
            .find(|row| row["domain"] == name)
            .map(|row| row["reason"].as_str())
    };
    assert!(
        reason(&format!("www.{predicted}"))
            .unwrap()
            .contains("was predicted from")
    );
    assert!(
        reason(RELATIVES[0])
            .unwrap()
            .contains("named like luckyspin"),
        "{rows:?}"
    );
    assert!(
        reason("luckyspin100.top")
            .or(reason("100-parcel-fee.com"))
            .is_none_or(|reason| reason.contains("on a list"))
    );
    assert!(ORDINARY.iter().all(|name| reason(name).is_none()));
    assert!(
        rows.iter()
            .all(|row| row["kinds"] == "relative" && row["brand"].is_empty())
    );

    // They are findings like any other, and outlive changes to the brands and a merge.
    folder.ok(&format!(
        "mark --project p {} --status confirmed",
        RELATIVES[0]
    ));
    folder.ok("brands --project p add acmebank.com");
    folder.ok("brands --project p remove acmebank.com");
    assert_eq!(folder.rows("findings --project p").len(), rows.len());
    assert_eq!(
        folder.ok("findings --project p --format hosts"),
        format!("0.0.0.0 {}\n", RELATIVES[0])
    );
    folder.fails(
        &format!(
            "report --project p --takedown {} --out letter.pdf",
            RELATIVES[0]
        ),
        "imitates none of your brands",
    );
    let mut window = folder.window_on("p");
    window.click("Go to Lookalikes").see("Relative");
    drop(window);

    assert_eq!(folder.ok("follow --project p --stop list"), "");
    folder.fails("follow --project p --stop list", "No list called");
}

#[test]
fn a_lookalike_stays_one_and_a_listed_popular_site_condemns_no_host() {
    let folder = with_a_feed();
    folder.write(
        "links",
        format!("{}\nhttps://google.com/url?q=1", folder.text("list")),
    );
    folder.write("today", "mail.google.com\nluckyspin901.top");
    folder.ok("follow --project p --known links");
    assert_eq!(
        folder.rows("scan --project p today")[0]["kinds"],
        "relative"
    );
    folder.ok("brands --project p add luckyspin.com");
    let rows = folder.rows("findings --project p");
    assert!(
        rows.len() == 1 && rows[0]["brand"] == "luckyspin.com",
        "{rows:?}"
    );
}

#[test]
fn confirmed_findings_can_be_watched() {
    let folder = Folder::with(&[
        ("brands", "acmebank.com"),
        ("tomorrow", "parcel-refund77.cfd\ngardenbench.org"),
    ]);
    folder.ok("brands --project p add acmebank.com");
    let confirmed = (10..60)
        .map(|number| format!("parcel-refund{number}.cfd"))
        .join(" ");
    folder.ok(&format!("mark --project p --status confirmed {confirmed}"));
    assert_eq!(folder.ok("follow --project p --confirmed"), "confirmed\n");
    assert_eq!(
        folder.list("scan --project p tomorrow --new"),
        ["parcel-refund77.cfd"]
    );
}

#[test]
fn an_investigation_starts_without_a_brand_and_ranks_a_feed() {
    let folder = with_a_feed();
    let mut window = folder.window(glyphwatch::cli::Start::LastProject);
    window
        .click("Study a list of bad domains")
        .file(&folder, "list")
        .click("Study")
        .see("3 families in list");
    window
        .click("Relatives")
        .click("Rank a feed…")
        .drop_file(folder.path("feed"))
        .click("Rank");
    window
        .see("Most like")
        .click(&format!("Decision on {}", RELATIVES[0]))
        .click("Confirmed");
    window.click("Go to Lists").click("Watch list");
    drop(window);
    let project = "home/Investigation.glyphwatch";
    assert_eq!(
        folder.list(&format!("findings --project {project} --status confirmed")),
        [RELATIVES[0]]
    );
    assert_eq!(folder.ok(&format!("follow --project {project}")), "list\n");
}
