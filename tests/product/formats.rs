//! Every format of list, packed or not, and the limits.

use std::io::Write;

use crate::lists::{NAMES, reads, utf16};
use crate::support::Folder;

const SAMPLES: [&str; 11] = [
    "# hosts\n127.0.0.1 localhost\n::1 ip6-localhost ip6-loopback\n0.0.0.0 0.0.0.0\n0.0.0.0\talpha.com xn--bcher-kva.de # two\n127.0.0.1 gamma.co.uk\n",
    "[Adblock Plus 2.0]\n! Title: test\n||alpha.com^\n||xn--bcher-kva.de^$third-party,important\n||gamma.co.uk^\n",
    "server=/alpha.com/\naddress=/xn--bcher-kva.de/.gamma.co.uk/0.0.0.0\n",
    "$TTL 300\n@ SOA localhost. root.localhost. (\n 1 2 ; serial\n 3 4 5 )\n  NS localhost.\nalpha.com CNAME .\n*.alpha.com CNAME .\nxn--bcher-kva.de 300 IN CNAME *.\ngamma.co.uk A 0.0.0.0\n",
    "$ORIGIN rpz.local.\n@ IN SOA a. b. 1 2 3 4 5\nalpha.com.rpz.local. IN CNAME .\nxn--bcher-kva.de CNAME rpz-drop.\ngamma.co.uk CNAME .\n",
    "$ORIGIN COM.\n@ IN SOA a.net. b.net. 1 2 3 4 5\n NS a.net.\nALPHA NS NS1.HOST\n  NS NS2.HOST\nNS1.HOST A 192.0.2.1\nxn--bcher-kva.de.\t3600\tin\tns\tns.x.net.\nt TXT \"a(;b\"\n$ORIGIN uk.\ngamma.co NS x.net.\n",
    "[\n {\"fuzzer\": \"addition\", \"domain\": \"alpha.com\", \"dns_ns\": [\"ns.host.net\"]},\n {\"domain\": \"xn--bcher-kva.de\"}, {\"domain-name\": \"gamma.co.uk\"}]",
    "[{\"issuer_name\": \"C=US\", \"common_name\": \"Alpha Inc\", \"name_value\": \"*.alpha.com\\nxn--bcher-kva.de\", \"id\": 1},\n{\"common_name\": \"gamma.co.uk\", \"name_value\": null}]",
    "{\"domain\": \"alpha.com\"}\n{\"domain\": \"bücher.de\"}\n[\"gamma.co.uk\"]\n",
    "fuzzer,domain,dns_a,dns_mx,dns_ns\naddition,alpha.com,192.0.2.1,mx.host.net,ns.host.net\nhomoglyph,xn--bcher-kva.de,,,\nvarious,gamma.co.uk,,mx.host.net,ns.host.net\n",
    "Typo Type,Typo,DNS-A,DNS-MX,Extn\nCharacter Omission,alpha.com,192.0.2.1,mx.host.net,com,\nHomoglyphs,bücher.de,,,de,\nWrong TLD,gamma.co.uk,,,co.uk,\n",
];

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    packed.write_all(bytes).unwrap();
    packed.finish().unwrap()
}

fn zip(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, bytes) in members {
        archive
            .start_file(*name, zip::write::SimpleFileOptions::default())
            .unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

#[test]
fn each_format_in_each_wrapping() {
    for sample in SAMPLES {
        reads(sample);
        reads(format!("\u{feff}{}", sample.replace('\n', "\r\n")));
        reads(sample.replace('\n', "\r"));
        reads(gzip(&utf16(sample)));
        reads(zip(&[
            ("__MACOSX/._list", b"\0\x05"),
            ("list.gz", &gzip(sample.as_bytes())),
        ]));
    }
    reads(gzip(&zip(&[
        ("a.txt", b"alpha.com"),
        ("b.csv", b"id;Host\n1;xn--bcher-kva.de\n2;gamma.co.uk"),
    ])));
}

#[test]
fn a_workbook_with_a_title_and_gaps() {
    let mut workbook = rust_xlsxwriter::Workbook::new();
    workbook.add_worksheet();
    let sheet = workbook.add_worksheet();
    sheet
        .write(0, 0, "Portfolio of corp.com")
        .unwrap()
        .write_row(2, 1, ["Expires", "DOMAIN NAME", "Name server"])
        .unwrap();
    for (row, name) in [3, 4, 7].into_iter().zip(NAMES) {
        sheet
            .write(row, 1, 46_000)
            .unwrap()
            .write_row(row, 2, [name, "ns.host.net"])
            .unwrap();
    }
    reads(workbook.save_to_buffer().unwrap());
}

#[test]
fn a_sheet_about_something_else_is_left_out_and_named() {
    let mut workbook = rust_xlsxwriter::Workbook::new();
    for (sheet, title, names) in [
        ("People", "Email", ["jo@mail.com", "al@post.org"]),
        ("2026", "Domain", ["a.com", "b.com"]),
        ("2027", "Domain", ["c.com", "d.com"]),
    ] {
        let sheet = workbook.add_worksheet().set_name(sheet).unwrap();
        sheet
            .write_column(0, 0, ["Id", "1", "2"])
            .unwrap()
            .write_column(0, 1, [title, names[0], names[1]])
            .unwrap();
    }
    workbook
        .add_worksheet()
        .write(0, 0, "Read me first")
        .unwrap();
    let folder = Folder::with(&[]);
    folder.write("book", workbook.save_to_buffer().unwrap());
    for column in ["", "--column Domain"] {
        let output = folder.run(&format!("names book --format list {column}"));
        assert!(
            output.stdout == b"a.com\nb.com\nc.com\nd.com\n"
                && String::from_utf8_lossy(&output.stderr).contains("“People”"),
            "{output:?}"
        );
    }
    assert_eq!(
        folder.list("names book --column Email"),
        ["mail.com", "post.org"]
    );
    assert_eq!(folder.list("classify book"), folder.list("names book"));

    let mut workbook = rust_xlsxwriter::Workbook::new();
    workbook
        .add_worksheet()
        .write(0, 0, "Read me first")
        .unwrap();
    workbook
        .add_worksheet()
        .write_column(0, 0, ["Email", "jo@a.com"])
        .unwrap();
    folder.write("senders", workbook.save_to_buffer().unwrap());
    assert_eq!(folder.list("names senders"), ["a.com"]);
}

#[test]
fn an_export_takes_its_format_from_the_file_name() {
    let folder = Folder::with(&[("list", "a.com")]);
    for (file, start) in [
        ("a.XLSX", "PK"),
        ("a.csv", "\u{feff}domain,"),
        ("a.json", "["),
        ("a.txt", "domain  "),
    ] {
        folder.ok(&format!("names list --out {file}"));
        assert!(folder.read(file).starts_with(start.as_bytes()), "{file}");
    }
}

#[test]
fn every_export_reads_back() {
    let folder = Folder::with(&[("list", &NAMES.join("\n"))]);
    for format in [
        "table", "csv", "xlsx", "json", "list", "hosts", "rpz", "defender", "stix",
    ] {
        folder.ok(&format!(
            "names list --format {format} --unconfirmed --out export"
        ));
        reads(folder.read("export"));
    }
}

#[test]
fn exceptions_are_counted_and_are_not_entries() {
    for list in [
        "||bad.com^\n@@||good.com^\ngood.org##.advert\n||good.net/ads/*\n",
        "server=/bad.com/\nserver=/good.com/#\nserver=/good.org/192.0.2.1\nserver=/good.net/#\n",
        "bad.com CNAME .\ngood.com CNAME rpz-passthru.\n32.1.2.0.192.rpz-ip CNAME .\nns.good.net.rpz-nsdname CNAME .\n",
    ] {
        let output = Folder::with(&[("list", list)]).run("names list --format list");
        assert!(
            output.stdout == b"bad.com\n"
                && String::from_utf8_lossy(&output.stderr).contains("skipped 3 lines"),
            "{list}"
        );
    }
}

#[test]
fn damage_and_what_is_past_a_limit_are_refused() {
    let folder = Folder::with(&[]);
    let long: Vec<u8> = (0..50_000)
        .flat_map(|n| format!("name{n}.com\n").into_bytes())
        .collect();
    let packed = gzip(&long);
    for (bytes, cause) in [
        (packed[..packed.len() / 2].to_vec(), "Cannot read"),
        (zip(&[("a", &long)])[..9000].to_vec(), "Cannot read"),
        (gzip(&b"#\n".repeat(20 << 20)), "200 times its size"),
        (
            (0..5).fold(b"a.com".to_vec(), |inner, _| gzip(&inner)),
            "more than 4 deep",
        ),
        (
            b"id,domain\n1,a.com\n\"2,b.com\n3,c.com\n".to_vec(),
            "line 3 is never closed",
        ),
        (
            b"domain,note\na.com,\"5 inch\nb.com,x\nc.com,\"y\"\nd.com,z\n".to_vec(),
            "line 2 is never closed",
        ),
        (
            [b"id,domain\n1,a.com\n2,\"".as_slice(), &long, &long].concat(),
            "more than 1 MB",
        ),
        (
            format!("id,domain\n1,a.com\n2,b.com{}\n", ",".repeat(20_000)).into_bytes(),
            "columns",
        ),
        (
            b"[{\"domain\": \"a.com\"}, {\"domain\": ".to_vec(),
            "not valid JSON",
        ),
        (
            b"# saved today\n[{\n\"domain\": \"a.com\",\n\"dns_ns\": [\n\"ns.b.com\"]}]".to_vec(),
            "before the first bracket",
        ),
        (b"[".repeat(1000), "not valid JSON"),
    ] {
        folder.write("list", bytes);
        folder.fails("names list --project p", cause);
        assert!(!folder.path("p").exists());
    }
}
