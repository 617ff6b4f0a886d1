//! One file for each released format, as the program of that time saved it. They are never made again.

use glyphwatch::project::Project;

use crate::support::Folder;

const FORMAT_1: &[u8] = include_bytes!("../projects/format-1.glyphwatch.gz");
/// Two checks of one list, decisions on domains and on hosts, and a later day.
const FORMAT_1_DECIDED: &[u8] = include_bytes!("../projects/format-1-decided.glyphwatch.gz");

const FORMAT_2: &[u8] = include_bytes!("../projects/format-2.glyphwatch.gz");

fn unpacked(packed: &[u8]) -> Folder {
    let folder = Folder::with(&[("names", "acmebɑnk.com"), ("brands", "acmebank.com")]);
    let mut bytes = Vec::new();
    std::io::Read::read_to_end(&mut flate2::read::GzDecoder::new(packed), &mut bytes).unwrap();
    folder.write("p", bytes);
    folder
}

#[test]
fn a_project_of_each_released_format_opens_whole() {
    let folder = unpacked(FORMAT_1);
    let original = folder.read("p");
    let confirmed = &folder.rows("findings --project p --status confirmed")[0];
    assert_eq!(
        [&confirmed["domain"], &confirmed["note"]],
        ["acmebank-login.top", "Kept"]
    );
    assert_eq!(
        folder.rows("identify --project p --brands brands names --device cpu")[0]["brand"],
        "acmebank.com"
    );
    let mut window = folder.window_on("p");
    window.click("Go to Families").see("Browse family 1");
    window.click("Go to Forecast").see("They are predictions");
    window
        .click("Go to Risk")
        .click("Compare models")
        .see("Chart: Catches");

    folder.write("original", original);
    let analyses = |file: &str, table: &str| -> Vec<Vec<u8>> {
        let db = rusqlite::Connection::open(folder.path(file)).unwrap();
        let mut select = db
            .prepare(&format!("SELECT bytes FROM {table} ORDER BY slot"))
            .unwrap();
        select
            .query_map([], |row| row.get(0))
            .unwrap()
            .map(Result::unwrap)
            .collect()
    };
    assert!(analyses("p", "analyses") == analyses("original", "stored"));
    assert!(analyses("p.format-1.backup", "stored") == analyses("original", "stored"));
}

#[test]
fn format_1_keeps_its_decisions_history_checks_and_evidence() {
    let folder = unpacked(FORMAT_1_DECIDED);
    let migrated = [
        "acmebank-help.xyz new Ask legal",
        "acmebank-login.top confirmed Parked",
        "acmebank.de ours",
        "acrnebank.net new",
        "mail.acmebank.de ours",
        "quilpay.com new",
        "shop.acmebank.de ours",
        "www.acmebank-login.top reported Parked",
    ];
    assert_eq!(folder.statuses("p"), migrated);
    let mut project = Project::open(&folder.path("p")).unwrap();
    let name = "acmebank-login.top".parse().unwrap();
    assert_eq!(project.history(&name).unwrap().len(), 2);
    assert_eq!(
        project
            .observation(&name)
            .unwrap()
            .unwrap()
            .addresses
            .unwrap()
            .len(),
        1
    );
    let checks = project.checks().unwrap();
    project.remove_check(checks[2].id).unwrap();
    assert_eq!(folder.statuses("p"), migrated);
    // The host that only had a copy of its domain's decision follows the next one.
    folder.ok("mark --project p acmebank.de --status watching");
    assert_eq!(
        folder.list("findings --project p --status watching").len(),
        3
    );
}

#[test]
fn processes_that_find_an_old_format_at_once_update_it_once() {
    let folder = unpacked(FORMAT_1_DECIDED);
    let start = |_| {
        folder
            .command("findings --project p")
            .stdout(std::process::Stdio::null())
            .spawn()
            .unwrap()
    };
    let processes: Vec<_> = (0..4).map(start).collect();
    for mut process in processes {
        assert!(process.wait().unwrap().success());
    }
    assert!(
        folder.path("p.format-1.backup").exists() && !folder.path("p.format-1.backup-2").exists()
    );
}

#[test]
fn an_old_project_that_cannot_be_written_can_still_be_read() {
    let folder = unpacked(FORMAT_1_DECIDED);
    let original = folder.read("p");
    let mut permissions = folder.path("p").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(folder.path("p"), permissions).unwrap();
    assert_eq!(folder.statuses("p").len(), 8);
    folder.fails("mark --project p quilpay.com --status ours", "read-only");
    assert!(folder.read("p") == original);
}

/// Debian 12's `sqlite3` calls any other order damaged.
#[test]
fn key_columns_come_first_in_tables_without_row_ids() {
    let folder = unpacked(FORMAT_1);
    folder.ok("findings --project p");
    let misplaced = "SELECT 1 FROM pragma_table_list t, pragma_table_info(t.name) c
                     WHERE t.wr AND c.pk > 0 AND c.pk <> c.cid + 1";
    let db = rusqlite::Connection::open(folder.path("p")).unwrap();
    assert!(!db.prepare(misplaced).unwrap().exists([]).unwrap());
}

#[test]
fn format_2_keeps_its_aliases_decisions_and_settings() {
    let folder = unpacked(FORMAT_2);
    let statuses = [
        "acmebank-login.top confirmed Kept",
        "acmebank.de ours",
        "www.acmebank-login.top confirmed Kept",
        "zenvault-help.com new",
    ];
    assert_eq!(folder.statuses("p"), statuses);
    let brand = &folder.rows("brands --project p")[0];
    let words = ["aliases", "raising_words", "lowering_words"].map(|column| &brand[column]);
    assert_eq!(words, ["Zen Vault", "parcel", "garden"]);
    assert!(folder.said("learning --project p").contains("off"));
    assert_eq!(
        folder.rows("campaigns --project p")[0]["campaign"],
        "acmebank-login.top"
    );
}

#[test]
fn format_3_keeps_its_campaigns_and_rules() {
    let folder = unpacked(include_bytes!("../projects/format-3.glyphwatch.gz"));
    folder.write("more", "3acmebank.com\nacmebank-fans.org\n");
    folder.ok("scan --project p more");
    let campaign = &folder.rows("campaigns --project p")[0];
    let columns = ["campaign", "names", "undecided"].map(|column| &campaign[column]);
    assert_eq!(columns, ["The kit", "3", "0"]);
    assert_eq!(folder.list("findings --project p").len(), 3);
}

#[test]
fn format_4_keeps_each_lists_families_and_its_relatives() {
    let folder = unpacked(include_bytes!("../projects/format-4.glyphwatch.gz"));
    assert_eq!(folder.ok("follow --project p"), "parcels.csv\n");
    assert!(folder.rows("findings --project p")[0]["reason"].contains("named like"));
    let mut window = folder.window_on("p");
    window.click("Go to Families").see("The series tmao###.vip");
    window
        .click("List")
        .click("parcels.csv · 60 names")
        .see("with actor Postman");
    window
        .click("Go to Forecast")
        .see("missing from parcels.csv");
}
