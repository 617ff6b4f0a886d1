//! Generating variants.

use std::collections::HashSet;

use glyphwatch::cli::Start;
use glyphwatch::glyph::Fonts;
use glyphwatch::lookalike::variant::{Alphabet, Technique, variants};
use glyphwatch::lookalike::{Brand, Ordinary, Scanner, Scratch, Sensitivity};
use glyphwatch::name::Name;

use crate::support::{Folder, seeded_cases};

fn top(brand: &Brand, count: usize) -> Vec<(Name, Technique)> {
    let alphabet = Alphabet::new(Fonts::bundled().likeness().clone());
    variants(brand, &alphabet, &[])
        .take(count)
        .map(|variant| (variant.name, variant.technique))
        .collect()
}

proptest::proptest! {
    #![proptest_config(seeded_cases(40))]

    #[test]
    fn variants_are_distinct_valid_and_never_the_brand(
        label in "[a-z0-9]{1,3}|[a-z]{2,8}-[a-z]{2,8}|[a-z]{55,63}|[а-я]{2,10}|[α-ω]{3,8}|[א-ת]{3,6}|[a-zäé]{4,9}|[カメラ一二]{2,4}",
        suffix in "com|co\\.uk|рф|de|pages\\.dev",
    ) {
        let brand: Brand = format!("www.{label}.{suffix}").parse().unwrap();
        let (made, mut seen) = (top(&brand, 3000), HashSet::new());
        assert!(made.len() > 50);
        for (name, _) in made {
            assert!(name != brand.domain && name.is_valid(), "{name}");
            assert_eq!(name.unicode().parse().as_ref(), Ok(&name));
            assert!(seen.insert(name));
        }
    }

    #[test]
        fn scan_finds_the_top_thousand(label in "([b-df-hj-np-tv-z][aeiou]){3,7}|silverline|one-stop|[а-я]{6,9}", suffix in "com|co\\.uk|de") {
        let missed = missed_of_top_thousand(&format!("{label}.{suffix}"), Sensitivity::default());
        assert!(missed.len() <= 10, "{label}.{suffix}: {missed:?}");
    }
}

fn missed_of_top_thousand(brand: &str, sensitivity: Sensitivity) -> Vec<Name> {
    let brand: Brand = brand.parse().unwrap();
    let scanner = Scanner::new(
        vec![brand.clone()],
        Fonts::bundled().likeness().clone(),
        sensitivity,
    );
    let mut missed: Vec<Name> = top(&brand, 1000)
        .into_iter()
        .map(|(name, _)| name)
        .collect();
    missed.retain(|name| !scanner.finds(name.ascii(), &mut Scratch::default()));
    // Well-known sites one slip from the brand are quiet on purpose.
    missed.retain(|name| !Ordinary::shipped().is_well_known(name.ascii()));
    missed
}

/// Many variants of an everyday word are honest phrases, such as `giftmarket`, so they score low.
#[test]
fn a_broad_scan_finds_the_top_thousand_of_an_everyday_word() {
    for brand in ["garden.com", "market.co.uk"] {
        let missed = missed_of_top_thousand(brand, Sensitivity::Broad);
        assert!(missed.len() <= 20, "{brand}: {missed:?}");
    }
}

#[test]
fn each_technique_makes_its_kind_of_name() {
    use Technique::*;
    let made = top(&"onemailbox.co.uk".parse().unwrap(), 60_000);
    for (name, technique) in [
        ("onemạilbox.co.uk", Homoglyph),
        ("0nemailb0x.co.uk", RepeatedHomoglyph),
        ("0nemai1box.co.uk", SeveralHomoglyphs),
        ("onernailbox.co.uk", LetterPair),
        ("onemalbox.co.uk", Omission),
        ("onemailbnox.co.uk", Insertion),
        ("onemaillbox.co.uk", Repetition),
        ("onemsilbox.co.uk", Replacement),
        ("onemailboy.co.uk", Replacement),
        ("onemialbox.co.uk", Transposition),
        ("onemuilbox.co.uk", VowelSwap),
        ("onemailrox.co.uk", BitFlip),
        ("onem-ailbox.co.uk", Hyphen),
        ("one.mailbox.co.uk", AddedDot),
        ("wwwonemailbox.co.uk", MissingDot),
        ("xonemailbox.co.uk", Prefix),
        ("onemailbox7.co.uk", Addition),
        ("onemailboxes.co.uk", Plural),
        ("1mailbox.co.uk", Numeral),
        ("wonmailbox.co.uk", Homophone),
        ("onemaylbox.co.uk", Misspelling),
        ("mailboxone.co.uk", WordOrder),
        ("onemailbox-login.co.uk", LureWord),
        ("onemailbox.org.uk", OtherSuffix),
        ("onemailbox-co.uk", FoldedSuffix),
        ("onemailbox.pages.dev", SharedHosting),
        ("onemalbox.com", TypoAndSuffix),
    ] {
        assert_eq!(
            made.iter()
                .find(|(made, _)| made.unicode() == name)
                .map(|made| made.1),
            Some(technique),
            "{name}"
        );
    }
    let made = top(&"epoxy.com".parse().unwrap(), 100);
    assert!(
        made.contains(&("ероху.com".parse().unwrap(), WholeScript))
            && made.contains(&("epoxy.cm".parse().unwrap(), SuffixTypo))
    );
}

#[test]
fn the_shortlist_leaves_out_what_is_taken_or_refused() {
    let folder = Folder::with(&[
        ("brands", "acmebank.com\nacmebank.net\n"),
        ("feed", "www.acrnebank.com\n"),
        ("kept", "acmebanks.com\n"),
    ]);
    folder.ok("scan --project p --brands brands feed");
    folder.ok("names kept --project p");
    let rows = folder.rows("variants www.acmebank.com --project p --limit 400 --words Hypothek");
    let of = |name: &str| rows.iter().find(|row| row["unicode"] == name).unwrap();
    assert_eq!(
        [
            "acmebank.net",
            "acrnebank.com",
            "acmebanks.com",
            "acmebank-hypothek.com"
        ]
        .map(|name| &of(name)["known"]),
        ["yours", "found", "listed", ""]
    );
    assert_eq!(
        ["allowed", "chrome", "font"].map(|column| &of("аcmebank.com")[column]),
        ["no", "punycode", "Liberation Sans"]
    );
    let shortlist = folder.rows("variants acmebank.com --project p --shortlist --limit 300");
    assert!(
        shortlist.len() == 300
            && shortlist
                .iter()
                .all(|row| row["allowed"] == "yes" && row["known"].is_empty())
    );
    assert_eq!(
        folder.list("variants acmebank.com --limit 7"),
        folder.list("variants acmebank.com --limit 70")[..7]
    );
    folder.fails("variants acmebank", "no ending");
    folder.fails("variants a_b.com", "not a valid domain");
}

#[test]
fn the_gallery_filters_explains_and_exports() {
    let folder = Folder::with(&[]);
    let mut window = folder.window(Start::Example);
    window
        .click("Go to Variants")
        .see("5,000 names")
        .click("Choose acrnebank.com")
        .see("It is among the findings");
    window
        .click("Registry verdict")
        .click("Not allowed")
        .see("Not allowed by Verisign")
        .click("Characters")
        .see("Liberation Serif");
    window
        .click("Shortlist")
        .see("25 names")
        .click("Export…")
        .file(&folder, "buy.csv")
        .click("Export")
        .until("a file", |_| folder.path("buy.csv").exists());
    assert_eq!(
        folder.list("names buy.csv"),
        folder
            .list("variants acmebank.com --project home/Example.glyphwatch --shortlist --limit 25")
    );
    window.fill("Domain", "acme..com").see("two dots");
}

#[test]
fn a_brand_is_judged_by_idna2008_with_its_exceptions() {
    let folder = Folder::with(&[]);
    for brand in ["col·legi.cat", "ア・イ.jp", "〇一.com"] {
        assert_eq!(
            folder.list(&format!("variants {brand} --limit 3")).len(),
            3,
            "{brand}"
        );
    }
    for brand in ["عـرب.com", "あ〱.com", "a\u{20d0}b.com"].iter() {
        folder.fails(&format!("variants {brand}"), "IDNA2008");
    }
}
