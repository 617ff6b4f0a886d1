//! Reading lists.

use crate::support::{Folder, seeded_cases};

pub const NAMES: [&str; 3] = ["alpha.com", "xn--bcher-kva.de", "gamma.co.uk"];

#[track_caller]
pub fn reads(bytes: impl AsRef<[u8]>) {
    let folder = Folder::with(&[]);
    folder.write("list", &bytes);
    let output = folder.run("names list --format list");
    let said = [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
    assert_eq!(
        said,
        [NAMES.join("\n") + "\n", String::new()],
        "{}",
        String::from_utf8_lossy(bytes.as_ref())
    );
}

pub fn utf16(text: &str) -> Vec<u8> {
    "\u{feff}"
        .encode_utf16()
        .chain(text.encode_utf16())
        .flat_map(u16::to_le_bytes)
        .collect()
}

#[test]
fn plain_lists_as_people_type_them() {
    for text in [
        "alpha.com\nbücher.de\ngamma.co.uk",
        "\u{feff}# A comment\r\n\r\n  ALPHA.com.  \r\nhxxps://bücher[.]de/x?y=1\r\njo@gamma.co.uk\r\nalpha.com\r\n",
        "alpha.com\rxn--bcher-kva.de # ours\rgamma.co.uk\r",
        "alpha.com, bücher.de; gamma.co.uk",
        "Domain Name\nalpha.com\nbücher.de\ngamma.co.uk\n",
        "\"alpha.com\"\n\"bücher.de\"\n\"gamma.co.uk\"\n",
        "1. alpha.com\n2) bücher.de   2027-01-02\n• gamma.co.uk\n",
        "http://alpha.com/a,b\nbücher.de\ngamma.co.uk\n",
    ] {
        reads(text);
    }
}

#[test]
fn tables_as_spreadsheets_save_them() {
    let table = "Id,Owner,Domain Name,Name Server\n1,jo@corp.com,alpha.com,ns1.host.net\n2,\"Doe, J\",bücher.de,ns1.host.net\n3,\"two\nlines\",gamma.co.uk,ns2.host.net\n";
    reads(table);
    reads(format!(
        "Export for corp.com\n\n{}",
        table.replace(',', ";").replace('\n', "\r\n")
    ));
    reads(format!("corp.com,,,\n,,,\n{table},,,\n"));
    reads(utf16(&table.replace(',', "\t")));
    reads(table.replace("two\n", "").replace('\n', "\r"));
    reads("1,alpha.com\n2,bücher.de\n3,gamma.co.uk\n");
    reads("id,domain\n#1,alpha.com\n# 9,gone.com\n#N/A,bücher.de\n#3,gamma.co.uk\n");
    reads(
        "id,domain\n1,alpha.com\n#2,gone.com\n3,bücher.de\n#http://gone.org/,gone.org\n5,gamma.co.uk\n",
    );
    reads(
        "domain,note\nalpha.com,\"redirects to\nb.com, then stops\"\nbücher.de,\ngamma.co.uk,ok\n",
    );
    reads(",alpha.com\n2,bücher.de\n3,gamma.co.uk\n");
    reads(b"domain,owner\nalpha.com,Jos\xe9\nxn--bcher-kva.de,\ngamma.co.uk,\n");
}

#[test]
fn a_table_of_names_under_reserved_suffixes() {
    assert_eq!(
        Folder::with(&[("t.csv", "id,domain\n1,a.example\n2,b.test\n")]).list("names t.csv"),
        ["a.example", "b.test"]
    );
}

#[test]
fn two_columns_that_could_be_the_one_are_named() {
    let folder = Folder::with(&[("t.csv", "Ours,Theirs\na.com,b.com\nc.com,d.com\n")]);
    folder.fails("names t.csv", "“Ours”, “Theirs”");
    assert_eq!(
        folder.list("names t.csv --column theirs"),
        ["b.com", "d.com"]
    );
    assert_eq!(folder.list("names t.csv --column 1"), ["a.com", "c.com"]);
    folder.write("feed", "a-login.top\n");
    folder.fails("scan --brands t.csv feed", "--brands-column");
    folder.ok("scan --brands t.csv --brands-column Ours feed");
    assert_eq!(
        folder.list("classify t.csv --column Theirs"),
        ["b.com", "d.com"]
    );
    folder.fails("names t.csv --column Mine", "no column “Mine”");
}

#[test]
fn a_line_that_is_no_name_is_counted_and_shown_inert() {
    let folder = Folder::with(&[]);
    let mut list: Vec<u8> = (0..40_000)
        .flat_map(|n| format!("name{n}.com\r\n").into_bytes())
        .collect();
    list.extend(b"\x1b[2Jnot a name\r\nb\xfccher.de\r\n");
    folder.write("list", list);
    let output = folder.run("names list --format list");
    let said = String::from_utf8(output.stderr).unwrap();
    assert!(
        said.contains("read 40,000 names, skipped 2 lines")
            && said.contains("line 40001, “\\u{1b}[2Jnot"),
        "{said}"
    );
    assert!(
        said.contains("line 40002") && said.contains("not UTF-8"),
        "{said}"
    );
    assert!(
        output.stdout.starts_with(b"name0.com\nname1.com\n")
            && output.stdout.ends_with(b"name39999.com\n")
    );
}

#[test]
fn a_file_that_is_no_list_gets_one_clear_line() {
    let folder = Folder::with(&[
        ("empty", ""),
        ("prose", "Dear all\n"),
        ("binary", "a.com\n\0\0\0"),
        ("long", &"a".repeat(3 << 20)),
    ]);
    for (file, cause) in [
        ("missing", "Cannot read missing"),
        ("empty", "it is empty"),
        ("prose", "Dear all"),
        ("binary", "not a text file"),
        ("long", "1 MB"),
    ] {
        folder.fails(&format!("names {file}"), cause);
    }
    assert_eq!(folder.run("names").status.code(), Some(2));
    assert_eq!(folder.run("nmaes").status.code(), Some(2));
}

proptest::proptest! {
    #![proptest_config(seeded_cases(3000))]

    #[test]
    fn any_text_is_read_or_refused(pieces in proptest::collection::vec(proptest::sample::select(PIECES), 0..24)) {
        let input = glyphwatch::import::Source::text("text", &pieces.concat()).into();
        if let Ok(lists) = glyphwatch::tasks::lists::Lists::read(&[input], true, &Default::default()) {
            let (reading, names) = &lists.0[0];
            assert_eq!(reading.tally.names, names.len() as u64);
            assert!(names.iter().all(|name| name.ascii().parse().as_ref() == Ok(name)));
        }
    }
}

const PIECES: &[&str] = &[
    "a.com", "ü.de", "domain", "\n", "\n", "\n", "\r", "\r\n", ",", ";", "\t", " ", "\"", "#",
    "||", "^", "0.0.0.0 ", "server=/", "/", "$ORIGIN ", " IN NS ", " CNAME .", "@", "(", ")", "[",
    "]", "{", "}", ":", "\u{feff}", "\u{202e}", "*.", ".", "xn--",
];
