//! Evidence, from servers on loopback and from files.

use glyphwatch::cli::Start;
use glyphwatch::project::Project;
use itertools::Itertools;

use crate::servers::{Dns, registry};
use crate::support::Folder;

fn project() -> Folder {
    let folder = Folder::with(&[
        ("brands.txt", "acmebank.com"),
        ("feed.txt", "acmebank-mail.com\n"),
    ]);
    folder.ok("scan --brands brands.txt feed.txt --project p");
    folder
}

#[test]
fn only_a_clear_no_is_unregistered() {
    let expected = [
        ("shopmail.com", "registered"),
        ("bare.org", "registered"),
        ("held.com", "registered"),
        ("busy.com", "registered"),
        ("shop.ws", "registered"),
        ("dangling.pages.dev", "registered"),
        ("free.pages.dev", "unregistered"),
        ("free.com", "unregistered"),
        ("free.net", "unregistered"),
        ("free.ws", "unknown"),
        ("broken.com", "unknown"),
        ("refused.com", "unknown"),
        ("silent.com", "unknown"),
        ("huge.com", "unknown"),
        ("moved.com", "unknown"),
    ];
    let folder = Folder::with(&[(
        "names.txt",
        &expected.iter().map(|(name, _)| name).join("\n"),
    )]);
    let (resolver, (bootstrap, asked)) = (
        Dns::default().register(&["shop", "bare"]).start(),
        registry(),
    );
    folder.fails(
        &format!("lookup names.txt --resolver {resolver} --rdap {bootstrap}"),
        "--online",
    );
    assert!(asked.lock().unwrap().is_empty());
    // One made-up network, written by py-mmdb-encoder.
    folder.write("places.mmdb", include_bytes!("../files/places.mmdb"));
    let rows = folder.rows(&format!(
        "lookup names.txt --online --resolver {resolver} --rdap {bootstrap} --geo places.mmdb"
    ));
    assert_eq!(
        [&rows[0]["country"], &rows[0]["owner"]],
        ["ZZ", "Example Net"]
    );
    assert_eq!(
        rows.iter()
            .map(|row| (row["domain"].as_str(), row["state"].as_str()))
            .collect_vec(),
        expected
    );
    let facts =
        ["addresses", "mx", "ns", "created", "abuse"].map(|column| rows[0][column].as_str());
    assert_eq!(
        facts,
        [
            "192.0.2.7",
            "mx.host.example",
            "ns.host.example",
            "2026-12-30",
            "abuse@registrar.example"
        ]
    );
    assert!(
        rows[0]["registrar"].starts_with("Registrar") && !rows[0]["registrar"].contains('\u{1b}')
    );
    assert!(!asked.lock().unwrap().contains(&"/elsewhere".to_owned()));
}

#[test]
fn a_registry_that_cannot_be_found_leaves_names_unknown_and_says_why() {
    let (folder, resolver) = (
        Folder::with(&[("names", "held.com")]),
        Dns::default().start(),
    );
    let output = folder.run(&format!(
        "lookup names --online --resolver {resolver} --rdap {}.json",
        registry().0
    ));
    let [rows, said] = [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
    assert!(
        rows.contains("unknown")
            && said.contains("No answer about 1 domain from the list of registries"),
        "{rows}{said}"
    );
}

#[test]
fn a_cancelled_lookup_ends_without_waiting_for_the_server_and_stores_nothing() {
    let folder = project();
    let resolver = Dns {
        delay: std::time::Duration::from_secs(3600),
        ..Dns::default()
    }
    .start();
    let mut window = folder.window(Start::Project(folder.path("p")));
    window
        .click("Go to Variants")
        .click("Find registered variants…")
        .click("Switch lookups on")
        .click("Ask the registries too");
    window
        .fill("Resolver", &resolver.to_string())
        .click("Look up")
        .see("Asking DNS")
        .click("Cancel")
        .see("Cancelled.");
    assert!(
        Project::open(&folder.path("p"))
            .unwrap()
            .observations()
            .unwrap()
            .is_empty()
    );
}

#[test]
fn a_takedown_pack_has_the_evidence() {
    let folder = project();
    folder.ok(&format!(
        "lookup feed.txt --project p --online --no-rdap --resolver {}",
        Dns::default().register(&["acme"]).start()
    ));
    let letter = crate::decisions::letter(&folder, "acmebank-mail.com");
    assert!(
        letter.contains("192[.]0[.]2[.]7") && letter.contains("mx[.]host[.]example"),
        "{letter}"
    );
}

#[test]
fn each_import_reports_new_servers_addresses_and_registrations_once() {
    let folder = project();
    let changes = |rows: &str| {
        folder.write("t.csv", format!("domain,dns_a,dns_mx,dns_ns\n{rows}"));
        let rows = folder.rows("lookup --project p --import t.csv --changed");
        rows.iter()
            .map(|row| format!("{}: {}", row["domain"], row["change"]))
            .collect_vec()
    };
    let first = "a.com,192.0.2.1,mx1.example,ns1.example\nb.com,,,\n";
    assert!(changes(first).is_empty());
    let second = "a.com,192.0.2.2,mx2.example,NS2.example.\nb.com,192.0.2.3,,\nc.com,192.0.2.4,,\n";
    assert_eq!(
        changes(second),
        [
            "a.com: new mail server mx2.example, new address 192.0.2.2, new name server ns2.example",
            "b.com: newly registered, or missed before",
            "c.com: newly registered, or missed before",
        ]
    );
    assert!(changes(second).is_empty());
    // An address that it has had before is no news.
    assert!(changes(first).is_empty());
}

#[test]
fn a_later_feed_does_not_lower_a_registered_variant_out_of_sight() {
    let folder = Folder::with(&[("feed", "phase.com\nchose.com\nchas.com\n")]);
    folder.ok("brands --project p add chase.com");
    let resolver = Dns::default()
        .register(&["chose.com.", "chas.com."])
        .start();
    folder.ok(&format!(
        "lookup --project p --variants 5000 --online --no-rdap --resolver {resolver}"
    ));
    assert_eq!(
        folder.sorted("findings --project p"),
        ["chas.com", "chose.com"]
    );
    folder.ok("scan --project p feed");
    folder.ok("brands --project p add chase.com --alias jpm");
    assert_eq!(
        folder.sorted("findings --project p"),
        ["chas.com", "chose.com"]
    );
}

#[test]
fn a_recheck_of_watched_names_reports_each_change_once() {
    let (folder, dns) = (project(), Dns::default());
    folder.ok("mark --project p acmebank-mail.com --status watching");
    let recheck = format!(
        "lookup --project p --watched --changed --online --no-rdap --resolver {}",
        dns.start()
    );
    assert!(folder.rows(&recheck).is_empty());
    dns.register(&["acmebank-mail"]);
    assert_eq!(
        folder.rows(&recheck)[0]["change"],
        "newly registered, gained a mail server, gained an address"
    );
    assert!(folder.rows(&recheck).is_empty());
}

#[test]
fn the_window_makes_findings_of_registered_variants_once_lookups_are_on() {
    let folder = project();
    let resolver = Dns::default().register(&["acrnebank.com."]).start();
    let mut window = folder.window(Start::Project(folder.path("p")));
    window
        .see("Unknown until it is looked up")
        .click("Go to Variants")
        .click("Find registered variants…")
        .see("Your DNS resolver");
    window
        .click("Switch lookups on")
        .click("Ask the registries too")
        .fill("Resolver", &resolver.to_string())
        .click("Look up");
    window.see(" 1 registered");
    assert!(
        folder
            .list("findings --project p")
            .contains(&"acrnebank.com".to_owned())
    );
}

#[test]
fn evidence_comes_from_dnstwist_and_zone_files_without_a_network() {
    let folder = project();
    folder.write(
        "t.json",
        r#"[{"domain":"a.com","dns_a":["192.0.2.1"],"dns_mx":["mx.a.com"]},{"domain":"b.com","dns_ns":["!ServFail"]}]"#,
    );
    folder.write("t.csv", "fuzzer,domain,dns_a,dns_mx,dns_ns\naddition,a.com,192.0.2.1,mx.a.com,\naddition,b.com,,,!ServFail\n");
    for file in ["t.json", "t.csv"] {
        let rows = folder.rows(&format!("lookup --project p --import {file}"));
        assert_eq!(
            [
                &rows[0]["state"],
                &rows[0]["addresses"],
                &rows[0]["mx"],
                &rows[1]["state"]
            ],
            ["registered", "192.0.2.1", "mx.a.com", "unknown"]
        );
    }
    folder.write(
        "com.zone",
        "$ORIGIN com.\n@ 900 IN SOA a. b. 1 2 3 4 5\nacmebanks IN NS ns.host.example.\nother IN NS ns.host.example.\n",
    );
    assert_eq!(
        folder.list("lookup --project p --import com.zone"),
        ["acmebanks.com"]
    );
    let variants = folder.rows("variants acmebank.com --project p");
    assert_eq!(
        variants
            .iter()
            .find(|row| row["domain"] == "acmebanks.com")
            .unwrap()["known"],
        "registered"
    );
    folder.fails(
        "lookup --project p --import feed.txt",
        "neither a zone file nor",
    );
}

#[test]
#[ignore = "needs strace"]
fn with_lookups_off_nothing_opens_a_network_socket() {
    let folder = project();
    folder.write("table.csv", crate::risk::table(100));
    let opens_a_socket = |arguments: &str| {
        let mut traced = std::process::Command::new("strace");
        traced
            .args([
                "-f",
                "-e",
                "trace=socket",
                "-o",
                "trace",
                env!("CARGO_BIN_EXE_glyphwatch"),
            ])
            .args(arguments.split(' '));
        assert!(
            traced
                .current_dir(folder.path(""))
                .output()
                .unwrap()
                .status
                .success(),
            "{arguments}"
        );
        folder.text("trace").contains("AF_INET")
    };
    for arguments in [
        "scan --project p feed.txt",
        "classify --train table.csv feed.txt --project p",
        "train phishgan --steps 2 --project p --device cpu",
        "findings --project p --format stix --unconfirmed",
        "report --project p --out report.pdf",
    ] {
        assert!(!opens_a_socket(arguments), "{arguments}");
    }
    assert!(opens_a_socket(&format!(
        "lookup feed.txt --online --no-rdap --resolver {}",
        Dns::default().start()
    )));
}
