//! The classifiers.

use glyphwatch::cli::Start;
use itertools::Itertools;

use crate::support::Folder;

/// Every fifth row is malicious, and young. The other columns are noise, constant or partly empty.
pub fn table(rows: usize) -> String {
    let mut rng = fastrand::Rng::with_seed(1);
    let row = |at: usize| {
        let (age, label) = if at.is_multiple_of(5) {
            (rng.u32(..30), "malicious")
        } else {
            (rng.u32(200..900), "benign")
        };
        format!(
            "site{}.com,{age},same,{},{label}\n",
            rng.u32(..),
            ["A", "B", ""][rng.usize(..3)]
        )
    };
    "domain,age,constant,registrar,label\n".to_owned() + &(0..rows).map(row).join("")
}

const UNLABELLED: &str = "Registrar;Domain;AGE\nUnseen;young.com;3,5\n;old.org;700\n";

#[test]
fn each_set_of_models_learns_the_rule_and_gives_it_as_the_reason() {
    let folder = Folder::with(&[("train.csv", &table(400)), ("new.csv", UNLABELLED)]);
    for models in ["paper", "all"] {
        let rows = folder.rows(&format!(
            "classify --train train.csv --label Label new.csv --models {models} --project p"
        ));
        let chances: Vec<f32> = rows
            .iter()
            .map(|row| row["probability"].parse().unwrap())
            .collect();
        assert!(
            chances[0] > 0.8 && chances[1] < 0.2,
            "{models}: {chances:?}"
        );
        assert!(rows[0]["reasons"].starts_with("age: 3,5"), "{rows:?}");
        assert_eq!(folder.rows("classify new.csv --project p"), rows);
    }
    folder.write("names.txt", "young.com\n");
    assert!(
        String::from_utf8_lossy(&folder.run("classify names.txt --project p").stderr)
            .contains("lack 2 of the 2 columns")
    );
}

#[test]
fn a_table_that_cannot_be_learnt_from_says_why() {
    let whole = table(100);
    for (text, cause) in [
        (whole.replace("malicious", "benign"), "two classes"),
        (whole.replace("label", "kind"), "no column “label”"),
        (table(20), "too few rows"),
        (
            whole.replace("malicious", "red").replace("benign", "green"),
            "--positive",
        ),
    ] {
        Folder::with(&[("t.csv", &text)]).fails("classify --train t.csv", cause);
    }
}

#[test]
fn the_built_in_model_needs_only_names_and_states_its_worth_on_a_feed() {
    let names = "secure-login-verify-83921.top\ngardens.org\npaypa1-login.com\nwww.paypa1-login.com\npaypal.com\n";
    let folder = Folder::with(&[("n.txt", names)]);
    let rows = folder.rows("classify n.txt");
    let verdicts = rows.iter().map(|row| &row["verdict"]).collect_vec();
    assert_eq!(
        verdicts,
        ["malicious", "benign", "malicious", "malicious", "benign"]
    );
    assert!(
        rows[2]["reasons"].contains("looks like paypal.com"),
        "{rows:?}"
    );
    assert_eq!(rows[2]["probability"], rows[3]["probability"]);
    let said = folder.said("classify n.txt");
    assert!(
        said.contains("public blocklists") && !said.contains("was right"),
        "{said}"
    );
}

#[test]
fn the_malicious_label_is_guessed_or_given() {
    for (bad, good, option) in [
        ("1", "-1", ""),
        ("red", "green", "--positive RED"),
        ("red", "green", "--malicious red"),
    ] {
        let folder = Folder::with(&[
            (
                "t.csv",
                &table(100).replace("malicious", bad).replace("benign", good),
            ),
            ("new.csv", UNLABELLED),
        ]);
        let rows = folder.rows(&format!(
            "classify --train t.csv new.csv --models paper {option}"
        ));
        assert_eq!(
            [&rows[0]["verdict"], &rows[1]["verdict"]],
            ["malicious", "benign"],
            "{bad} {option}"
        );
    }
}

#[test]
fn every_row_gets_a_row_in_order_from_a_file_or_a_pipe() {
    let folder = Folder::with(&[
        ("t.csv", &table(100)),
        ("rows.csv", "Domain\nb.com\na.com\nno name\nb.com\n"),
        ("list", "a.com\nb.com\n"),
    ]);
    let rows = folder.rows("classify rows.csv");
    let shape = rows
        .iter()
        .map(|row| (row["domain"].as_str(), row["probability"].is_empty()))
        .collect_vec();
    assert_eq!(
        shape,
        [
            ("b.com", false),
            ("a.com", false),
            ("", true),
            ("b.com", false)
        ]
    );
    assert!(
        String::from_utf8_lossy(&folder.run("classify rows.csv").stderr)
            .contains("no score for 1 row")
    );
    folder.write(
        "two.csv",
        "Website,URL\nbank.com,http://bank-login.top/\nbank.com,n/a\nshop.com,sh0p.com\n",
    );
    folder.fails("classify two.csv", "--column");
    assert_eq!(
        folder
            .rows("classify two.csv --column url")
            .iter()
            .map(|row| &row["domain"])
            .collect_vec(),
        ["bank-login.top", "", "sh0p.com"]
    );
    folder.write("typed", "# Phishing domains\na.com\nb.com # seen Monday\n");
    assert_eq!(folder.list("classify typed"), ["a.com", "b.com"]);
    folder.write("bare.csv", "id,domain\n");
    folder.fails("classify bare.csv", "no domain name");
    let mut piped = folder.command("classify --train t.csv --models paper - --format list");
    assert_eq!(
        piped
            .stdin(std::fs::File::open(folder.path("list")).unwrap())
            .output()
            .unwrap()
            .stdout,
        b"a.com\nb.com\n"
    );
}

#[test]
fn decisions_serve_as_labels() {
    let [bad, good] = ["acmebank-login-#.top", "acmebankgardens#.org"].map(|name| {
        (10..25)
            .map(|n| name.replace('#', &n.to_string()))
            .join(" ")
    });
    let folder = Folder::with(&[
        ("brands", "acmebank.com"),
        ("feed", &format!("{bad}\n{good}")),
        ("new", "acmebank-login-99.top\nacmebankgardens99.org"),
    ]);
    folder.ok("scan --brands brands feed --project p");
    folder.ok(&format!("mark --project p --status confirmed {bad}"));
    folder.fails("classify --project p --train-on-decisions", "two classes");
    folder.ok(&format!("mark --project p --status dismissed {good}"));
    let rows = folder.rows("classify --project p --train-on-decisions new");
    assert_eq!(
        [&rows[0]["verdict"], &rows[1]["verdict"]],
        ["malicious", "benign"]
    );
}

#[test]
fn the_window_trains_compares_and_scores() {
    let folder = Folder::with(&[
        ("train.csv", &table(200)),
        ("new.csv", UNLABELLED),
        ("b.txt", "acmebank.com"),
        ("f.txt", "acmebank-login.top"),
    ]);
    folder.ok("scan --brands b.txt f.txt --project p");
    let mut window = folder.window(Start::Project(folder.path("p")));
    window
        .settle()
        .click("Its risk")
        .see("ends in .top")
        .fill("Search", "")
        .click("Train models…")
        .file(&folder, "train.csv")
        .see("200 rows")
        .click("Train");
    window
        .see("Trained 7 models")
        .see("Chart: Catches")
        .see("In use")
        .click("Use Random forest, robust scaling");
    window
        .click("Scores")
        .click("Score a file…")
        .file(&folder, "new.csv")
        .click("Score")
        .see("age: 3,5");
}

#[test]
fn random_labels_on_hosts_of_shared_domains_are_measured_as_chance() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut table = "domain,label\n".to_owned();
    for _ in 0..150 {
        let domain: String = (0..rng.usize(5..14)).map(|_| rng.lowercase()).collect();
        let label = if rng.bool() { "malicious" } else { "benign" };
        for host in ["a", "b", "c", "d", "e", "f"] {
            table += &format!("{host}.{domain}.com,{label}\n");
        }
    }
    let output = Folder::with(&[("t.csv", &table)]).run("classify --train t.csv");
    let said = String::from_utf8(output.stderr).unwrap();
    // A model that had seen each domain's other hosts would be right about nearly all.
    match said
        .lines()
        .find_map(|line| line.strip_prefix("* accuracy "))
    {
        Some(accuracy) => assert!(accuracy[..5].parse::<f32>().unwrap() < 0.75, "{said}"),
        None => assert!(said.contains("No model caught any"), "{said}"),
    }
}

#[test]
fn a_table_of_bare_names_teaches_their_characters() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut table = "domain,label\n".to_owned();
    // The two kinds have the same length, vowels and ending.
    for (piece, label) in [("kotra", "malicious"), ("milpe", "benign")].repeat(100) {
        let rest: String = (0..6).map(|_| rng.lowercase()).collect();
        table += &format!("{}{piece}{}.com,{label}\n", &rest[..3], &rest[3..]);
    }
    let folder = Folder::with(&[
        ("t.csv", &table),
        ("new", "zzkotrazzzz.com\nzzmilpezzzz.com\n"),
    ]);
    folder.ok("classify --train t.csv --project p");
    let rows = folder.rows("classify new --project p");
    assert_eq!(
        [&rows[0]["verdict"], &rows[1]["verdict"]],
        ["malicious", "benign"]
    );
    assert!(rows[0]["reasons"].starts_with("spelled like"), "{rows:?}");
}

#[test]
fn a_date_means_the_same_however_it_is_written() {
    // Recent ones are malicious.
    let day = |at: usize| {
        jiff::civil::date(
            if at.is_multiple_of(4) { 2026 } else { 2015 },
            1 + (at % 12) as i8,
            1 + (at % 28) as i8,
        )
    };
    let label = |at: usize| {
        if at.is_multiple_of(4) {
            "malicious"
        } else {
            "benign"
        }
    };
    let folder = Folder::with(&[]);
    for (file, spelling) in [
        ("iso.csv", "%F"),
        ("german.csv", "%d.%m.%Y"),
        ("american.csv", "%m/%d/%Y"),
    ] {
        let rows = (0..200).map(|at| {
            format!(
                "site{}.com,{},{}",
                at * 7 % 201,
                day(at).strftime(spelling),
                label(at)
            )
        });
        folder.write(file, format!("domain,created,label\n{}", rows.format("\n")));
    }
    for (file, format) in [("dates.xlsx", "yyyy-mm-dd"), ("counts.xlsx", "0")] {
        let mut workbook = rust_xlsxwriter::Workbook::new();
        let sheet = workbook.add_worksheet();
        let format = rust_xlsxwriter::Format::new().set_num_format(format);
        sheet
            .write_row(0, 0, ["domain", "created", "label"])
            .unwrap();
        for at in 0..200 {
            let row = at as u32 + 1;
            let date =
                rust_xlsxwriter::ExcelDateTime::parse_from_str(&day(at).to_string()).unwrap();
            sheet
                .write(row, 0, format!("site{}.com", at * 7 % 201))
                .unwrap();
            sheet
                .write_datetime_with_format(row, 1, date, &format)
                .unwrap();
            sheet.write(row, 2, label(at)).unwrap();
        }
        workbook.save(folder.path(file)).unwrap();
    }
    for trained_on in ["iso.csv", "dates.xlsx", "counts.xlsx"] {
        folder.ok(&format!(
            "classify --train {trained_on} --models paper --project p"
        ));
        for scored in [
            "iso.csv",
            "german.csv",
            "american.csv",
            "dates.xlsx",
            "counts.xlsx",
        ] {
            let rows = folder.rows(&format!("classify {scored} --project p"));
            assert!(
                rows.iter()
                    .enumerate()
                    .all(|(at, row)| row["verdict"] == label(at)),
                "{trained_on}, {scored}"
            );
        }
    }
    folder.write("unclear.csv", "domain,created\na.com,03/04/2026\n");
    folder.fails(
        "classify unclear.csv --project p",
        "the day or the month first",
    );
    folder.ok("classify --train iso.csv --models paper --project p");
    folder.write("short.csv", "domain,created\na.com,1/15/25\n");
    folder.fails("classify short.csv --project p", "these cells are none");
}

#[test]
fn a_model_that_catches_nothing_is_not_kept() {
    let rows = (0..400).map(|at| {
        format!(
            "{},{}",
            at % 3,
            if at % 20 == 0 { "malicious" } else { "benign" }
        )
    });
    let folder = Folder::with(&[("t.csv", &format!("colour,label\n{}", rows.format("\n")))]);
    folder.fails("classify --train t.csv --project p", "No model caught any");
    assert!(!folder.path("p").exists());
}

#[test]
fn a_kept_list_is_scored_and_a_row_opens() {
    let folder = Folder::with(&[("list", "secure-login-verify-83921.top\ngardens.org")]);
    folder.ok("cluster list --project p");
    let mut window = folder.window_on("p");
    window
        .click("Go to Risk")
        .click("Names to score")
        .click("list")
        .click("Open secure-login-verify-83921.top");
    window
        .see("Looks malicious")
        .click("Decision on secure-login-verify-83921.top")
        .click("Confirmed")
        .see("Its finding");
}
