//! Brands as people know them: by phrases, in any script, and by the words beside them.

use glyphwatch::glyph::Fonts;
use glyphwatch::lookalike::{Aligner, Brand, Scanner, Scratch, Sensitivity};
use glyphwatch::project::{Filter, Project};
use glyphwatch::tasks::evidence::Comparison;

use crate::support::{Folder, seeded_cases};

const FEED: &str = "zenvault-login.top\nvault-login.top\nqandp-verify.top\n东华官网.com\nzq.net\n";

fn found(folder: &Folder, arguments: &str) -> Vec<String> {
    let rows = folder.rows(arguments);
    let mut found = Vec::from_iter(
        rows.iter()
            .map(|row| format!("{} {}", row["unicode"], row["brand"])),
    );
    found.sort();
    found
}

#[test]
fn a_column_of_the_brands_file_gives_whole_phrases() {
    let expected = [
        "qandp-verify.top quillpay.com",
        "zenvault-login.top acmebank.com",
        "东华官网.com acmebank.com",
    ];
    for table in [
        "domain,aliases\nacmebank.com,\"Zen Vault, 東華\"\nquillpay.com,Q&P\n",
        "\u{feff}Alias;Domain\r\nZen Vault | 東華;acmebank.com\r\nQ&P;quillpay.com\r\n",
        "domain\talias\nacmebank.com\tZen Vault\nacmebank.com\t東華\nquillpay.com\tQ&P\n",
    ] {
        let folder = Folder::with(&[
            ("brands", table),
            ("feed", FEED),
            ("plain", "acmebank.com\nquillpay.com\n"),
        ]);
        assert_eq!(
            found(&folder, "scan --brands brands feed"),
            expected,
            "{table}"
        );
        folder.ok("brands --project p add --from plain");
        assert_eq!(
            found(&folder, "scan --project p --brands brands feed"),
            expected
        );
    }
}

#[test]
fn an_alias_that_no_name_can_hold_is_refused() {
    let folder = Folder::with(&[]);
    folder.fails(
        "brands --project p add zq.com --alias !!",
        "“!!” cannot stand in a domain name",
    );
    folder.fails(
        "brands --project p add zq.com --aliases-only",
        "no alias to watch",
    );
}

#[test]
fn a_brand_can_be_watched_by_its_aliases_alone() {
    let folder = Folder::with(&[("feed", FEED)]);
    folder.ok("brands --project p add zq.com --alias 东华");
    assert_eq!(
        found(&folder, "scan --project p feed"),
        ["zq.net zq.com", "东华官网.com zq.com"]
    );
    folder.ok("brands --project p add zq.com --aliases-only");
    assert_eq!(
        found(&folder, "findings --project p"),
        ["东华官网.com zq.com"]
    );
    folder.ok("brands --project p add zq.com --replace");
    assert_eq!(found(&folder, "findings --project p"), ["zq.net zq.com"]);
}

#[test]
fn own_words_raise_and_lower_a_match() {
    let folder = Folder::with(&[("feed", "harborpiano.com\nharbor-login.top\n")]);
    folder.ok("brands --project p add harbor.com");
    let scores = || {
        let rows = folder.rows("scan --project p feed --sensitivity broad");
        ["harborpiano.com", "harbor-login.top"].map(|name| {
            let row = rows.iter().find(|row| row["domain"] == name);
            row.map_or(0.0, |row| row["score"].parse::<f64>().unwrap())
        })
    };
    let before = scores();
    folder.ok("brands --project p add harbor.com --raise piano --lower login");
    let after = scores();
    assert!(
        after[0] > before[0] && after[1] < before[1],
        "{before:?} {after:?}"
    );
}

#[test]
fn a_match_on_an_alias_is_marked_against_that_alias() {
    let folder = Folder::with(&[("feed", "zenvau1t-login.top\n")]);
    folder.ok("brands --project p add acmebank.com --alias ZenVault");
    folder.ok("scan --project p feed");
    let cases = Project::open(&folder.path("p"))
        .unwrap()
        .cases(&Filter::default())
        .unwrap();
    let aligner = Aligner::new(Fonts::bundled().likeness().clone());
    let comparison = Comparison::of(&cases[0].finding, &aligner).unwrap();
    assert_eq!(comparison.original(), "zenvault");
    assert_eq!(
        (comparison.marks.in_brand, comparison.marks.in_name),
        (vec![6], vec![6])
    );
}

#[test]
fn the_window_suggests_words_from_confirmed_names() {
    let feed =
        "acmebank-parcel.top\nparcel-acmebank.com\nacmebank-garden.top\nacmebank-garden.com\n";
    let folder = Folder::with(&[("brands", "acmebank.com\n"), ("feed", feed)]);
    folder.ok("scan --project p --brands brands feed");
    folder.ok("mark --project p --status confirmed acmebank-parcel.top parcel-acmebank.com acmebank-garden.top");
    folder.ok("mark --project p --status dismissed acmebank-garden.com");
    folder
        .window_on("p")
        .click("Go to Brands")
        .click("Aliases and words acmebank.com")
        .see("+ parcel")
        .see_no("+ garden")
        .click("+ parcel")
        .click("Save")
        .until("the word is saved", |_| {
            folder.rows("brands --project p")[0]["raising_words"] == "parcel"
        });
}

#[test]
fn a_chinese_brand_gets_its_traditional_forms_as_variants() {
    let rows = Folder::with(&[]).rows("variants 东华银行.com --limit 300");
    for form in ["東华银行.com", "東華銀行.com"] {
        assert!(rows.iter().any(|row| row["unicode"] == form), "{form}");
    }
}

#[test]
#[ignore = "needs pdftotext and an installed Chinese font"]
fn chinese_names_print_in_a_report_and_a_letter() {
    let folder = Folder::with(&[("brands", "东华银行.com\n"), ("feed", "東華銀行.com\n")]);
    folder.ok("scan --project p --brands brands feed");
    for options in ["", "--takedown 東華銀行.com"] {
        folder.ok(&format!("report --project p --out out.pdf {options}"));
        let mut pdftotext = std::process::Command::new("pdftotext");
        let output = pdftotext.arg(folder.path("out.pdf")).arg("-").output();
        let text = String::from_utf8(output.unwrap().stdout).unwrap();
        assert!(text.contains("东华银行") && !text.contains("??"), "{text}");
    }
}

#[test]
fn placeholders_and_company_forms_are_no_aliases() {
    let table = "domain,aliases\nacmebank.com,-\nquillpay.com,N/A\nzq.com,\"Zen Vault, Inc.\"\n";
    let folder = Folder::with(&[("brands", table)]);
    folder.ok("brands --project p add --from brands");
    let rows = folder.rows("brands --project p");
    let aliases = Vec::from_iter(rows.iter().map(|row| &row["aliases"]));
    assert_eq!(aliases, ["", "", "Zen Vault"]);
}

#[test]
fn a_lowering_word_spares_longer_words_and_disguises() {
    let folder = Folder::with(&[("feed", "norvalia-card.top\nnorvalıa-car.top\n")]);
    folder.ok("brands --project p add norvalia.com");
    let before = folder.rows("scan --project p feed");
    folder.ok("brands --project p add norvalia.com --lower car");
    assert_eq!(before.len(), 2);
    assert_eq!(folder.rows("scan --project p feed"), before);
}

proptest::proptest! {
    #![proptest_config(seeded_cases(200))]

    #[test]
    fn an_alias_with_a_lure_is_found_and_any_text_beside_it_is_explained(
        alias in "([b-df-hj-np-tv-z][aeiou]){3,5}|[东华银行商城]{2,5}|[カメラルリ]{3,5}|[네이버몰]{2,4}",
        before in "[a-zé东0-9]{0,6}[.-]?",
        after in "[a-zßя官0-9]{0,6}",
    ) {
        let mut brand: Brand = "q7.com".parse().unwrap();
        brand.aliases.push(alias.clone());
        brand.lowering_words.push("car".to_owned());
        let scanner = Scanner::new(vec![brand], Fonts::bundled().likeness().clone(), Sensitivity::Broad);
        let check = |name: String| {
            let mut findings = Vec::new();
            if let Ok(ascii) = glyphwatch::name::normalize(&name) {
                scanner.check(&ascii, &mut Scratch::default(), &mut findings);
            }
            findings
        };
        assert!(Sensitivity::default().admits(check(format!("{alias}-login.top"))[0].score));
        for finding in check(format!("{before}{alias}{after}.com")) {
            assert_eq!(finding.alias().as_ref(), Some(&alias));
            assert!(finding.reason_for_user().contains("another name of the brand"));
            assert_ne!(finding.traits(), Default::default());
        }
    }
}

#[test]
#[ignore = "needs an installed Chinese font"]
fn a_chinese_character_that_is_only_drawn_alike_is_a_disguise_of_a_whole_name() {
    // Unicode links neither 末 to 未, nor 猫 to anything here.
    let feed = "末来银行.com\n猫来银行.com\n末来银行登录.com\n";
    let folder = Folder::with(&[("brands", "未来银行.com\n"), ("feed", feed)]);
    for options in ["", "--project p"] {
        let rows = folder.rows(&format!("scan --brands brands feed {options}"));
        let found = Vec::from_iter(rows.iter().map(|row| (&*row["unicode"], &*row["level"])));
        let expected = [
            ("末来银行.com", "high"),
            ("末来银行登录.com", "high"),
            ("猫来银行.com", "low"),
        ];
        assert_eq!(found[0], expected[0]);
        assert!(expected.iter().all(|one| found.contains(one)), "{found:?}");
    }
    let variants = folder.rows("variants 未来银行.com --limit 300");
    assert!(variants.iter().any(|row| row["unicode"] == "末来银行.com"));
}
