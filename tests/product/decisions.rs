//! What a decision covers, and what is written on the strength of it.

use glyphwatch::export::pdf::Block;
use glyphwatch::project::Project;
use glyphwatch::tasks::{report, takedown};

use crate::support::Folder;

fn scanned(feed: &str) -> Folder {
    let folder = Folder::with(&[("brands", "acmebank.com\n"), ("feed", feed)]);
    folder.ok("scan --project p --brands brands feed");
    folder
}

fn scan_more(folder: &Folder, feed: &str) {
    folder.write("more", feed);
    folder.ok("scan --project p more");
}

fn words(blocks: Vec<Block>) -> String {
    let words = |block| match block {
        Block::Title(text) | Block::Heading(text) | Block::Text(text) | Block::Note(text) => text,
        Block::Figure(_, text) => text,
        Block::Bars(bars) => format!("{bars:?}"),
        Block::Facts(facts) => format!("{facts:?}"),
    };
    blocks.into_iter().map(words).collect::<Vec<_>>().join("\n")
}

pub fn letter(folder: &Folder, name: &str) -> String {
    let project = Project::open(&folder.path("p")).unwrap();
    let name: glyphwatch::name::Name = name.parse().unwrap();
    words(takedown::pack(&project, &[name.into()]).unwrap().blocks)
}

fn report(folder: &Folder) -> String {
    let project = Project::open(&folder.path("p")).unwrap();
    words(report::report(&project, Default::default()).unwrap())
}

#[test]
fn a_decision_on_a_domain_covers_its_later_hosts() {
    let folder = scanned("shop.acmebank.de\nacmebank-login.top\n");
    folder.ok("mark --project p acmebank.de --status ours");
    folder.ok("mark --project p acmebank-login.top --status confirmed --note kit");
    scan_more(&folder, "mail.acmebank.de\nm.acmebank-login.top\n");
    assert_eq!(
        folder.statuses("p"),
        [
            "acmebank-login.top confirmed kit",
            "m.acmebank-login.top confirmed kit",
            "mail.acmebank.de ours",
            "shop.acmebank.de ours"
        ]
    );
    assert_eq!(
        folder.list("scan --project p more --new"),
        ["m.acmebank-login.top"]
    );
    let blocked = folder.ok("findings --project p --format hosts --unconfirmed");
    assert!(blocked.contains("m.acmebank-login.top") && !blocked.contains(".de"));
    folder.fails(
        "report --project p --out r.pdf --takedown mail.acmebank.de",
        "your own",
    );
}

#[test]
fn a_confirmed_domain_is_blocked_and_written_against_though_only_a_host_was_seen() {
    let folder = scanned("www.acmebank-secure.top\nacmebank.corner-bakery.org\n");
    folder.ok("mark --project p acmebank-secure.top corner-bakery.org --status confirmed");
    folder.ok("findings --project p --format hosts --out hosts");
    assert_eq!(
        folder.sorted("names hosts"),
        [
            "acmebank-secure.top",
            "acmebank.corner-bakery.org",
            "www.acmebank-secure.top"
        ]
    );
    assert!(letter(&folder, "acmebank-secure.top").contains("suspend acmebank-secure[.]top"));
}

#[test]
fn a_tenant_as_a_brand_does_not_make_its_provider_yours() {
    let folder = scanned("acmebank.net\n");
    folder.fails(
        "brands --project p add acmebank.zendesk.com",
        "one of many tenants",
    );
    folder.ok("brands --project p add www.zendesk.com acmebank.pages.dev");
}

#[test]
fn a_host_keeps_its_own_decision() {
    let folder = scanned("acmebank.net\na.acmebank.net\nb.acmebank.net\n");
    folder.ok("mark --project p a.acmebank.net --status reported");
    let said = folder.said("mark --project p acmebank.net --status confirmed");
    assert!(said.contains("1 host kept a decision of its own"), "{said}");
    assert_eq!(
        folder.statuses("p"),
        [
            "a.acmebank.net reported",
            "acmebank.net confirmed",
            "b.acmebank.net confirmed"
        ]
    );
}

#[test]
fn a_reopened_host_is_undecided_until_its_domain_is_decided_again() {
    let folder = scanned("acmebank.net\na.acmebank.net\n");
    folder.ok("mark --project p acmebank.net --status watching");
    folder.ok("mark --project p a.acmebank.net --status new");
    assert_eq!(
        folder.statuses("p"),
        ["a.acmebank.net new", "acmebank.net watching"]
    );
    folder.ok("mark --project p acmebank.net --status ours");
    assert_eq!(
        folder.statuses("p"),
        ["a.acmebank.net ours", "acmebank.net ours"]
    );
}

#[test]
fn on_a_shared_host_a_decision_covers_one_tenant() {
    for provider in ["pages.dev", "zendesk.com"] {
        let folder = scanned(&format!(
            "acmebank.{provider}\nwww.acmebank.{provider}\nacmebank-login.{provider}\n"
        ));
        folder.ok(&format!(
            "mark --project p acmebank.{provider} --status ours"
        ));
        let said = folder.said(&format!("mark --project p {provider} --status confirmed"));
        assert!(said.contains("covers none of them"), "{said}");
        assert_eq!(
            folder.list("findings --project p --status new"),
            [format!("acmebank-login.{provider}")]
        );
        assert_eq!(folder.list("findings --project p --status ours").len(), 2);
        assert_eq!(folder.ok("findings --project p --format hosts"), "");
    }
}

#[test]
fn any_name_can_be_added_decided_on_blocked_and_written_against() {
    let folder = scanned("acmebank.net\n");
    let said = folder
        .said("mark --project p hxxps://parcel-fee[.]shop/pay --status confirmed --author Jo");
    assert!(
        said.contains("parcel-fee.shop was not among the findings"),
        "{said}"
    );
    let row = &folder.rows("findings --project p --status confirmed")[0];
    assert_eq!(
        ["domain", "score", "decided_by"].map(|column| &row[column]),
        ["parcel-fee.shop", "", "Jo"]
    );
    assert_eq!(
        folder.ok("findings --project p --format hosts"),
        "0.0.0.0 parcel-fee.shop\n"
    );
    assert!(letter(&folder, "parcel-fee.shop").contains("suspend parcel-fee[.]shop"));

    folder.ok("brands --project p add quillpay.com");
    folder.fails(
        "report --project p --out r.pdf --takedown parcel-fee.shop",
        "under no brand",
    );
    folder.ok("mark --project p parcel-fee.shop --status confirmed --brand quillpay.com");
    assert!(letter(&folder, "parcel-fee.shop").contains("responsible for quillpay[.]com"));
}

#[test]
fn a_letter_goes_to_whoever_can_act_without_harming_others() {
    let folder = scanned(
        "acmebank.zendesk.com\nacmebank.pages.dev\nacmebank.corner-bakery.org\n\
         www.acmebank-login.top\nacmebank.net\nintranet.acmebank.net\npay.acmebank.net\nacmebank.org\n",
    );
    folder.ok("mark --project p intranet.acmebank.net --status ours");
    for (name, addressee, may_suspend) in [
        (
            "acmebank.zendesk.com",
            "To the abuse desk of zendesk[.]com",
            false,
        ),
        (
            "acmebank.pages.dev",
            "To the abuse desk of pages[.]dev",
            false,
        ),
        (
            "acmebank.corner-bakery.org",
            "To whoever runs corner-bakery[.]org",
            false,
        ),
        ("pay.acmebank.net", "To whoever runs acmebank[.]net", false),
        (
            "www.acmebank-login.top",
            "the registrar of acmebank-login[.]top",
            true,
        ),
    ] {
        let letter = letter(&folder, name);
        assert!(
            letter.contains(addressee) && letter.contains("suspend") == may_suspend,
            "{letter}"
        );
    }
    folder.ok("mark --project p acmebank.org --status dismissed");
    for (name, why) in [
        ("acmebank.org", "was dismissed"),
        ("acmebank.net", "your own hosts"),
        ("www.acmebank.com", "your own"),
    ] {
        folder.fails(
            &format!("report --project p --out r.pdf --takedown {name}"),
            why,
        );
    }
    let said =
        folder.said("report --project p --out r.pdf --takedown acmebank.org acmebank.pages.dev");
    assert!(said.contains("Left out: acmebank.org") && folder.read("r.pdf").starts_with(b"%PDF-"));
}

#[test]
fn the_report_counts_names_and_only_imitations() {
    let folder = scanned("acmebank-quillpay.top\nacmebank.net\nacmebank.org\nacmebank.de\n");
    folder.ok("brands --project p add quillpay.com");
    folder.ok("mark --project p acmebank.org --status dismissed");
    folder.ok("mark --project p acmebank.de --status ours");
    assert_eq!(folder.rows("findings --project p").len(), 5);
    let report = report(&folder);
    assert!(
        report.contains("checked 4 domain names against 2 brands and found 2 that"),
        "{report}"
    );
    assert!(
        report.contains("set aside 2 other names") && !report.contains("dismissed"),
        "{report}"
    );
    let mut window = folder.window_on("p");
    window
        .click("Go to Overview")
        .see("Undecided: 2")
        .see("In 2 rows");
}

#[test]
fn documents_defang_every_name_and_leave_notes_out() {
    let folder = scanned("acmebank.net\nacmebank-login.top\nacmebank.pages.dev\n");
    folder.ok("mark --project p acmebank.net --status confirmed --note secret --author Somebody");
    let text = report(&folder) + &letter(&folder, "acmebank.net");
    for live in ["k.com", "k.net", "n.top", "s.dev", "secret", "Somebody"] {
        assert!(!text.contains(live), "{live} in {text}");
    }
    folder.ok("report --project p --out r.pdf --from 2001-01-01 --to 2001-01-31");
    assert!(folder.read("r.pdf").starts_with(b"%PDF-"));
}

#[test]
fn an_empty_result_does_not_replace_a_good_blocklist() {
    for format in ["hosts", "rpz", "defender", "stix"] {
        let folder = scanned("acmebank.net\nacmebank.org\n");
        let export = format!("findings --project p --format {format} --out blocked");
        // Until a name is confirmed there is nothing to lose, so a daily run goes on working.
        folder.ok(&export);
        folder.ok(&export);
        folder.ok("mark --project p acmebank.net --status confirmed");
        folder.ok(&export);
        folder.fails(&format!("{export} --status reported"), "left as it is");
        folder.fails(&format!("{export} --status new"), "left as it is");
        assert_eq!(folder.list("names blocked"), ["acmebank.net"]);
        folder.ok(&format!("{export} --status reported --allow-empty"));
        assert!(!folder.text("blocked").contains("acmebank"));
    }
}

#[test]
fn naming_a_status_blocks_no_unconfirmed_name() {
    let folder = scanned("acmebank.net\n");
    assert_eq!(
        folder.ok("findings --project p --format hosts --status new"),
        ""
    );
    let asked_for = folder.ok("findings --project p --format hosts --status new --unconfirmed");
    assert_eq!(asked_for, "0.0.0.0 acmebank.net\n");
}

proptest::proptest! {
    #![proptest_config(crate::support::seeded_cases(40))]

    /// What is stored about a host is derived step by step. It must be what deriving it afresh gives.
    #[test]
    fn stored_standings_follow_any_run_of_decisions_and_undoing(
        steps in proptest::collection::vec((0..5_usize, 0..7_usize), 1..12),
    ) {
        use glyphwatch::project::{Filter, Mark, Status};
        use strum::IntoEnumIterator;
        let names = ["acmebank.net", "a.acmebank.net", "b.a.acmebank.net", "acmebank.zendesk.com", "zendesk.com"];
        let folder = scanned(&names[1..4].join("\n"));
        let mut project = Project::open(&folder.path("p")).unwrap();
        let mut undo = Vec::new();
        for (name, status) in steps {
            match Status::iter().nth(status) {
                Some(status) => undo.push(project.mark(&[Mark::status(names[name].parse().unwrap(), status)]).unwrap().undo),
                None => drop(project.mark(&undo.pop().unwrap_or_default()).unwrap()),
            }
            for case in project.cases(&Filter::default()).unwrap() {
                assert_eq!(case.standing, project.standing(&case.finding.name).unwrap());
            }
        }
        while let Some(marks) = undo.pop() {
            project.mark(&marks).unwrap();
        }
        let cases = project.cases(&Filter::default()).unwrap();
        assert!(cases.iter().all(|case| case.standing.status == Status::New));
    }
}
