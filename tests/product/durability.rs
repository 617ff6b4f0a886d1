//! Whatever happens to the process or the disk, the project stays whole.

use std::process::Stdio;
use std::time::Instant;

use glyphwatch::cli::Start;
use glyphwatch::project::{Project, Purpose, Slot};
use glyphwatch::tasks::training::course_of;
use itertools::Itertools;

use crate::support::Folder;

const LISTED: usize = 20_000;
const FOUND: usize = 2000;

fn seeded_project() -> Folder {
    let folder = Folder::with(&[
        ("brands", "acmebank.com"),
        (
            "feed",
            &(0..FOUND)
                .map(|n| format!("h{n}.acmebank-login.top"))
                .join("\n"),
        ),
    ]);
    folder.ok("scan --project p --brands brands feed");
    folder
}

fn integrity(folder: &Folder) -> String {
    rusqlite::Connection::open(folder.path("p"))
        .unwrap()
        .pragma_query_value(None, "integrity_check", |row| row.get(0))
        .unwrap()
}

/// `GLYPHWATCH_KILLS=200` runs the long version.
#[test]
fn a_killed_process_leaves_each_change_whole_or_absent() {
    let (folder, rng) = (seeded_project(), &mut fastrand::Rng::with_seed(1));
    let kills = std::env::var("GLYPHWATCH_KILLS").map_or(16, |kills| kills.parse().unwrap());
    let (mut lengths, clean) = (Vec::new(), folder.read("p"));
    for round in 0..4 + kills {
        if round % 20 == 19 {
            folder.write("p", &clean);
        }
        folder.write(
            "list",
            (0..LISTED).map(|n| format!("r{round}n{n}.com")).join("\n"),
        );
        folder.write(
            "feed",
            (0..FOUND)
                .map(|n| format!("acmebank-r{round}-{n}.top"))
                .join("\n"),
        );
        let mark = format!("mark --project p acmebank-login.top --status watching --note {round}");
        let job = [
            "names list --project p",
            "scan feed --project p",
            &mark,
            "train identifier --steps 4 --device cpu --project p",
        ][round % 4];
        let (started, mut process) = (
            Instant::now(),
            folder
                .command(job)
                .stdout(Stdio::null())
                .stderr(Stdio::null())
                .spawn()
                .unwrap(),
        );
        // The first run of each job shows how long it lasts, so that the kills fall all through it.
        if let Some(length) = lengths.get(round % 4) {
            std::thread::sleep(std::time::Duration::mul_f32(*length, 1.1 * rng.f32()));
            process.kill().unwrap();
        }
        let acknowledged = process.wait().unwrap().success();
        lengths.extend((round < 4).then(|| started.elapsed()));

        let project = Project::open(&folder.path("p")).unwrap();
        assert_eq!(integrity(&folder), "ok");
        let kept = project
            .lists()
            .unwrap()
            .into_iter()
            .filter(|list| list.purpose == Purpose::Kept)
            .map(|list| project.list_names(list.id).unwrap())
            .collect_vec();
        let (findings, notes) = (
            project.findings().unwrap(),
            project
                .decisions()
                .unwrap()
                .into_iter()
                .map(|(_, decision)| decision.note)
                .counts(),
        );
        assert!(
            kept.iter().all(|names| names.len() == LISTED),
            "half a list"
        );
        assert_eq!(
            findings.len(),
            FOUND * project.runs().unwrap().len(),
            "half a scan"
        );
        assert!(
            notes.len() <= 1 && notes.values().all(|&count| count == FOUND),
            "half a decision"
        );
        let trained = project
            .stored(Slot::IdentifierCheckpoint)
            .unwrap()
            .map(|checkpoint| course_of(&checkpoint).unwrap().done);
        let is_there = [
            kept.iter()
                .any(|names| names[0].ascii().starts_with(&format!("r{round}n"))),
            findings
                .iter()
                .any(|stored| stored.finding.name.ascii().contains(&format!("-r{round}-"))),
            notes.contains_key(&round.to_string()),
            trained == Some(4),
        ];
        assert!(
            !acknowledged || is_there[round % 4],
            "{job} was acknowledged and lost"
        );
    }
}

#[test]
fn processes_that_write_at_once_all_succeed() {
    let folder = Folder::with(&[("brands", "acmebank.com")]);
    let start = |n| {
        folder.write(
            &format!("feed{n}"),
            (0..500)
                .map(|host| format!("acmebank-{n}-{host}.top"))
                .join("\n"),
        );
        folder
            .command(&format!("scan --project p --brands brands feed{n}"))
            .stdout(Stdio::null())
            .spawn()
            .unwrap()
    };
    assert!(
        (0..4)
            .map(start)
            .collect_vec()
            .into_iter()
            .all(|mut process| process.wait().unwrap().success())
    );
    assert_eq!(folder.list("findings --project p").len(), 2000);
}

/// A limit on the size of files fails a write just as a full disk does.
#[test]
#[cfg(unix)]
fn a_full_disk_is_an_error_and_loses_nothing() {
    let folder = seeded_project();
    folder.write(
        "list",
        (0..200_000).map(|n| format!("name{n}.com")).join("\n"),
    );
    folder.write("out", "precious");
    for (job, cause) in [
        ("names list --project p", "Nothing was changed"),
        ("names list --out out", "Cannot write"),
    ] {
        let script = format!("trap '' XFSZ; ulimit -f 2500; exec \"$0\" {job}");
        let output = std::process::Command::new("sh")
            .args(["-c", &script, env!("CARGO_BIN_EXE_glyphwatch")])
            .current_dir(folder.path(""))
            .output()
            .unwrap();
        assert!(
            output.status.code() == Some(1)
                && String::from_utf8_lossy(&output.stderr).contains(cause),
            "{output:?}"
        );
    }
    assert_eq!(
        (
            integrity(&folder).as_str(),
            folder.list("findings --project p").len(),
            folder.text("out").as_str()
        ),
        ("ok", FOUND, "precious")
    );
}

#[test]
#[cfg(unix)]
fn a_project_deleted_while_open_says_so_and_can_still_be_copied() {
    let folder = seeded_project();
    let mut window = folder.window(Start::Project(folder.path("p")));
    window.see("2,000 lookalikes");
    std::fs::remove_file(folder.path("p")).unwrap();
    window
        .key(egui::Key::C)
        .see("moved or deleted")
        .click("Project menu")
        .click("Save a copy…")
        .file(&folder, "copy")
        .click("Save");
    window.until("a copy", |_| folder.path("copy").exists());
    assert_eq!(folder.list("findings --project copy").len(), FOUND);
}

#[test]
fn a_project_from_a_stranger_runs_nothing_and_crashes_nothing() {
    let folder = seeded_project();
    let sabotage = "CREATE TRIGGER trap AFTER INSERT ON decisions BEGIN DELETE FROM sightings; END;
        INSERT INTO font_files VALUES (1, x'00', x'0001000000ffdead'); INSERT INTO fonts VALUES (1, 1, 0, 'Evil' || char(27, 8238));
        INSERT INTO stored (slot, time, bytes) VALUES ('phishgan', 0, x'00'), ('families', 0, x'7b7d'), ('forecast', 0, x'ff');
        INSERT INTO settings VALUES ('online', 'true'); UPDATE findings SET reason = char(27) || '[2J';";
    rusqlite::Connection::open(folder.path("p"))
        .unwrap()
        .execute_batch(sabotage)
        .unwrap();
    folder.ok("mark --project p acmebank-login.top --status confirmed");
    let printed = folder.ok("findings --project p");
    assert!(printed.lines().count() == 1 + FOUND && !printed.contains('\u{1b}'));
    let mut window = folder.window(Start::Project(folder.path("p")));
    window
        .see("Offline")
        .click("Go to Fonts")
        .see("Evil\\u{1b}\\u{202e} is damaged")
        .click("Go to PhishGAN")
        .see("weights are damaged");
    window
        .click("Go to Families")
        .see("is damaged")
        .click("Go to Forecast")
        .see("is damaged");
}

/// One file for each released format, as the program of that time saved it. They are never made again.
#[test]
fn a_project_of_each_released_format_opens_whole() {
    let folder = Folder::with(&[("names", "acmebɑnk.com")]);
    let mut bytes = Vec::new();
    std::io::Read::read_to_end(
        &mut flate2::read::GzDecoder::new(
            &include_bytes!("../projects/format-1.glyphwatch.gz")[..],
        ),
        &mut bytes,
    )
    .unwrap();
    folder.write("p", bytes);
    let confirmed = folder.rows("findings --project p --status confirmed");
    assert_eq!(
        (
            confirmed[0]["domain"].as_str(),
            confirmed[0]["note"].as_str()
        ),
        ("acmebank-login.top", "Kept")
    );
    folder.write("brands", "acmebank.com");
    assert_eq!(
        folder.rows("identify --project p --brands brands names --device cpu")[0]["brand"],
        "acmebank.com"
    );
    let mut window = folder.window(Start::Project(folder.path("p")));
    window
        .click("Go to Families")
        .see("Browse family 1")
        .click("Go to Forecast")
        .see("They are predictions")
        .click("Go to Risk")
        .click("Compare models")
        .see("Chart: Catches");
}

#[test]
#[cfg(unix)]
fn a_project_has_the_permissions_of_any_new_file_and_a_read_only_file_is_not_replaced() {
    let folder = Folder::with(&[("list", "a.com"), ("kept", "precious")]);
    folder.ok("names list --project p");
    let mut permissions = folder.path("kept").metadata().unwrap().permissions();
    assert_eq!(
        folder.path("p").metadata().unwrap().permissions(),
        permissions
    );
    permissions.set_readonly(true);
    std::fs::set_permissions(folder.path("kept"), permissions).unwrap();
    folder.fails("names list --out kept", "read-only");
}
