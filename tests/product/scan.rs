//! Finding lookalikes, and keeping them in a project.

use glyphwatch::glyph::Fonts;
use glyphwatch::lookalike::{Scanner, Scratch, Sensitivity};

use crate::support::{Folder, seeded_cases};

fn scanner(brands: &[&str]) -> Scanner {
    let brands = brands.iter().map(|brand| brand.parse().unwrap()).collect();
    Scanner::new(
        brands,
        Fonts::bundled().likeness().clone(),
        Sensitivity::default(),
    )
}

fn kinds(brand: &str, name: &str) -> Option<String> {
    let mut found = Vec::new();
    scanner(&[brand]).check(
        &glyphwatch::name::normalize(name).unwrap(),
        &mut Scratch::default(),
        &mut found,
    );
    found.pop().map(|finding| finding.kinds.to_string())
}

#[test]
fn finds_each_kind_of_imitation() {
    for (brand, name, expected) in [
        ("acmebank.com", "acmebɑnk.com", "homoglyph"),
        ("acmebank.com", "асmebank.com", "homoglyph mixed-scripts"),
        ("epoxy.com", "ероху.com", "homoglyph"),
        ("acmebank.com", "acrnebank.com", "homoglyph"),
        ("hornet.org", "homet.org", "homoglyph"),
        ("quillpay.com", "qui11pay.com", "homoglyph"),
        ("acmebank.com", "acmebnak.co", "typo suffix-typo"),
        ("acmebank.com", "acmebank-login.top", "lure-word"),
        ("acmebank.com", "acmebankholidays.com", "added-words"),
        ("acmebank.com", "wwwacmebank.com", "lure-word"),
        (
            "acmebank.com",
            "acmebank.com.example.net",
            "subdomain folded-suffix",
        ),
        ("acmebank.com", "acmebank.pages.dev", "shared-hosting"),
        ("acmebank.com", "acmebank.org", "other-suffix"),
        ("acmebank.com", "acme.bank", "typo other-suffix"),
        ("acmebank.com", "acme\u{202e}bank.com", "homoglyph invalid"),
        (
            "norvaliabank.com",
            "norvalia-login.top",
            "lure-word added-words",
        ),
        ("xq.com", "xq.net", "other-suffix"),
        ("www.gov.uk", "gov-uk-login.top", "lure-word folded-suffix"),
        ("молоко.рф", "мол0ко.рф", "homoglyph"),
        ("ёлка.рф", "елка.рф", "homoglyph"),
        ("straßenbahn.de", "strassenbahn.de", "homoglyph"),
        ("东华银行.com", "東華銀行.com", "homoglyph"),
        ("东华.com", "东华官网.com", "added-words"),
        (
            "rivertrading.com",
            "riverfasttrading.xyz",
            "typo other-suffix",
        ),
        ("カメラ.jp", "力メラ.jp", "homoglyph"),
    ] {
        assert_eq!(kinds(brand, name).as_deref(), Some(expected), "{name}");
    }
}

#[test]
fn a_label_that_is_the_brand_in_lookalikes_is_high_even_for_an_everyday_word() {
    let folder = Folder::with(&[
        ("brands", "garden.com\nmarble.com\n"),
        ("feed", "gard3n.com\nrnarble.com\nmarb1e.com\n"),
    ]);
    assert_eq!(
        folder
            .rows("scan --brands brands feed --sensitivity strict")
            .len(),
        3
    );
}

#[test]
fn is_quiet_about_own_and_ordinary_names() {
    for (brand, name) in [
        ("acmebank.com", "acmebank.com"),
        ("www.acmebank.com", "login.acmebank.com"),
        ("gov.uk", "tax.service.gov.uk"),
        ("ui.com", "building.com"),
        ("ring.com", "springflowers.com"),
        ("chase.com", "purchase.org"),
        ("chase.com", "phase.com"),
        ("mail.com", "gmail.com"),
        ("stripe.com", "strike.org"),
        ("pokat.com", "прокатмашин.рф"),
        ("ost.se", "röstkort.se"),
        ("bankofnorvalia.com", "bankoftheriver.com"),
        ("京东.com", "京都旅行.com"),
    ] {
        assert_eq!(kinds(brand, name), None, "{name}");
    }
}

proptest::proptest! {
    #![proptest_config(seeded_cases(300))]

    #[test]
    fn the_index_loses_nothing_within_one_change(
        label in "[a-z]{5,20}", at in 0..20_usize, change in 0..4, letter in "[a-z0-9éоı]", form in 0..3_usize,
    ) {
        let mut text: Vec<String> = label.chars().map(String::from).collect();
        let at = at % (text.len() - 1);
        match change {
            0 => text[at] = letter,
            1 => text.insert(at, letter),
            2 => drop(text.remove(at)),
            _ => text.swap(at, at + 1),
        }
        let name = ["@.net", "login-@.top", "@.com.example.org"][form].replace('@', &text.concat());
        let (name, scanner) = (glyphwatch::name::normalize(&name).unwrap(), scanner(&[&format!("{label}.com")]));
        let (mut indexed, mut everything) = (Vec::new(), Vec::new());
        scanner.check(&name, &mut Scratch::default(), &mut indexed);
        scanner.check_exhaustively(&name, &mut everything);
        assert_eq!(indexed.len(), everything.len(), "{name} for {label}");
    }
}

fn feed() -> Folder {
    Folder::with(&[
        ("brands", "https://www.AcmeBank.com/\nquillpay.com\n"),
        (
            "feed",
            "garden.org\nacmebɑnk.com\nquilpay.com\nACMEBɑNK.com\n",
        ),
    ])
}

#[test]
fn scan_ranks_and_explains() {
    let rows = feed().rows("scan --brands brands feed");
    assert_eq!(rows.len(), 2);
    let worst =
        ["domain", "unicode", "brand", "level", "reason"].map(|column| rows[0][column].as_str());
    let reason = "The second “a” is really ɑ (U+0251, Latin small letter alpha).";
    assert_eq!(
        worst,
        [
            "xn--acmebnk-pbd.com",
            "acmebɑnk.com",
            "https://www.AcmeBank.com/",
            "high",
            reason
        ]
    );
}

#[test]
fn every_format_holds_the_same_findings() {
    let folder = feed();
    let json: serde_json::Value =
        serde_json::from_str(&folder.ok("scan --brands brands feed --format json")).unwrap();
    assert_eq!(json[1]["domain"], "quilpay.com");
    assert_eq!(folder.list("scan --brands brands feed")[1], "quilpay.com");
    assert!(
        folder
            .ok("scan --brands brands feed")
            .lines()
            .nth(2)
            .unwrap()
            .starts_with("quilpay.com  ")
    );
    folder.ok("scan --brands brands feed --format csv --out out.csv");
    assert_eq!(
        folder.text("out.csv"),
        format!(
            "\u{feff}{}",
            folder.ok("scan --brands brands feed --format csv")
        )
    );
    assert_eq!(
        folder.list("names out.csv"),
        folder.list("scan --brands brands feed")
    );
}

#[test]
fn a_project_keeps_findings_once_and_not_the_feed() {
    let folder = feed();
    let scanned = folder.list("scan --project p --brands brands feed");
    assert_eq!(folder.list("scan --project p feed"), scanned);
    assert_eq!(folder.list("findings --project p"), scanned);
    assert_eq!(folder.rows("findings --project p --status new").len(), 2);
    assert!(!String::from_utf8_lossy(&folder.read("p")).contains("garden.org"));
}

#[test]
fn a_failure_changes_nothing() {
    let folder = feed();
    folder.fails(
        "scan --project p --brands brands feed missing",
        "Cannot read missing",
    );
    folder.fails("scan --project p feed", "does not exist");
    assert!(!folder.path("p").exists());
    folder.ok("scan --project p --brands brands feed");
    rusqlite::Connection::open(folder.path("other"))
        .unwrap()
        .execute_batch("CREATE TABLE t (x)")
        .unwrap();
    std::fs::copy(folder.path("p"), folder.path("newer")).unwrap();
    rusqlite::Connection::open(folder.path("newer"))
        .unwrap()
        .pragma_update(None, "user_version", 999)
        .unwrap();
    for (file, arguments, cause) in [
        ("p", "scan --project p feed missing", "Cannot read missing"),
        ("p", "findings --project p --out p", "is a project"),
        (
            "brands",
            "scan --project brands feed",
            "not a Glyphwatch project",
        ),
        (
            "other",
            "scan --project other --brands brands feed",
            "not a Glyphwatch project",
        ),
        ("newer", "scan --project newer feed", "newer Glyphwatch"),
    ] {
        let before = folder.read(file);
        folder.fails(arguments, cause);
        assert!(folder.read(file) == before, "{arguments}");
    }
}

#[test]
fn compare_scores_any_text_in_order() {
    let folder = Folder::with(&[(
        "pairs",
        "name_a\tname_b\nmodern\tmodern\nmodern\tmоdern\nmodern\trnodem\nmodern\t\"garage\n",
    )]);
    let scores: Vec<f32> = folder
        .rows("compare --pairs pairs")
        .iter()
        .map(|row| row["score"].parse().unwrap())
        .collect();
    assert!(
        scores.len() == 4 && scores.is_sorted_by(|a, b| a >= b) && scores[2] > scores[3] + 0.2,
        "{scores:?}"
    );
}

#[test]
fn compare_reads_a_name_however_it_is_written() {
    let pairs = [
        ("acme.com", "аcme.com"),
        ("www.acme.com", "www.аcme.com"),
        ("https://ACME.com/login", "http://xn--cme-5cd.com"),
        ("acme.com", "HTTPS://www.Acme.COM/"),
        ("www.acme.com", "www.garden.com"),
    ];
    let rows: String = pairs.iter().map(|(a, b)| format!("{a}\t{b}\n")).collect();
    let folder = Folder::with(&[("pairs", &format!("name_a\tname_b\n{rows}"))]);
    let rows = folder.rows("compare --pairs pairs --device cpu");
    let scores: Vec<f32> = rows
        .iter()
        .map(|row| row["score"].parse().unwrap())
        .collect();
    assert_eq!(scores[1..4], [scores[0], scores[0], 1.0]);
    assert!(
        scores[0] > 0.7 && scores[0] < 1.0 && scores[4] < 0.5,
        "{scores:?}"
    );
}
