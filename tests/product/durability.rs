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
        let findings = project.cases(&Default::default()).unwrap();
        let notes = findings
            .iter()
            .map(|case| &case.standing.note)
            .filter(|note| !note.is_empty())
            .counts();
        assert!(
            kept.iter().all(|names| names.len() == LISTED),
            "half a list"
        );
        assert_eq!(
            findings.len(),
            FOUND * project.checks().unwrap().len(),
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
    window.see("2,000 names");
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
        INSERT INTO analyses (slot, time, bytes) VALUES ('phishgan', 0, x'00'), ('families', 0, x'7b7d'), ('forecast', 0, x'ff');
        INSERT INTO settings VALUES ('online', 'true'); UPDATE findings SET signals = randomblob(host % 80);
        UPDATE hosts SET author = char(27) || '[2J';";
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

/// The front of the file from before a change and the rest from after it, or the other way round.
#[test]
fn a_copy_made_during_a_change_is_whole_or_refused() {
    const PAGE: usize = 4096;
    let folder = seeded_project();
    let before = folder.read("p");
    folder.write(
        "feed",
        (0..FOUND).map(|n| format!("acmebank-{n}.top")).join("\n"),
    );
    folder.ok("scan --project p feed");
    let after = folder.read("p");
    for (front, rest) in [(&before, &after), (&after, &before)] {
        for cut in (PAGE..before.len()).step_by(23 * PAGE) {
            // Over the original too, as when such a copy is restored.
            folder.write("p", [&front[..cut], &rest[cut..]].concat());
            folder.fails("findings --project p", "it is damaged");
        }
    }
    folder.write("p", &after[..after.len() / 2]);
    folder.fails("mark --project p a.com --status ours", "it is damaged");
}

#[test]
fn only_a_file_that_something_else_has_written_is_checked_whole() {
    let folder = seeded_project();
    let checks = || folder.ok("log").matches("checked a project").count();
    folder.ok("mark --project p acmebank-login.top --status watching");
    folder.ok("findings --project p");
    assert_eq!(checks(), 0);
    folder.write("p", folder.read("p"));
    folder.ok("findings --project p");
    folder.ok("findings --project p");
    assert_eq!(checks(), 1);
}

#[test]
fn a_backup_is_whole_during_a_change_and_replaces_only_an_untouched_one() {
    let folder = seeded_project();
    let writer = rusqlite::Connection::open(folder.path("p")).unwrap();
    writer
        .execute_batch("BEGIN IMMEDIATE; DELETE FROM findings")
        .unwrap();
    folder.ok("backup --project p --out copy");
    drop(writer);
    assert_eq!(folder.list("findings --project copy").len(), FOUND);
    folder.ok("backup --project p --out copy");
    folder.fails("backup --project copy --out p", "not an untouched backup");
    folder.fails("backup --project p --out ./p", "the project itself");
    folder.ok("mark --project copy a.com --status ours");
    folder.fails("backup --project p --out copy", "not an untouched backup");
}

#[test]
#[cfg(unix)]
fn a_project_that_is_replaced_while_open_is_reopened_and_loses_no_decision() {
    let replacements: [fn(&Folder); 2] = [
        |folder| std::fs::rename(folder.path("theirs"), folder.path("p")).unwrap(),
        |folder| folder.write("p", folder.read("theirs")),
    ];
    for replace in replacements {
        let folder = Folder::with(&[
            ("brands", "acmebank.com"),
            ("feed", "acmebank-a.top\nacmebank-b.top\nacmebank-c.top"),
        ]);
        folder.ok("scan --project p --brands brands feed");
        folder.ok("backup --project p --out theirs");
        folder.ok("mark --project theirs acmebank-c.top --status reported");
        let mut window = folder.window_on("p");
        window
            .settle()
            .click("Fold campaigns")
            .click("Sort by name")
            .settle()
            .burst("c")
            .see("Confirmed");
        replace(&folder);
        window
            .burst("d")
            .see("It lacked 1 decision")
            .see("Reported");
        drop(window);
        assert_eq!(
            folder.statuses("p"),
            [
                "acmebank-a.top confirmed",
                "acmebank-b.top dismissed",
                "acmebank-c.top reported"
            ]
        );
    }
}

#[test]
fn asking_whether_a_file_is_a_project_keeps_its_locks() {
    let folder = seeded_project();
    let mut project = Project::open(&folder.path("p")).unwrap();
    let lock_is_held = |project: &mut Project| {
        assert!(glyphwatch::project::is_project(project.path()));
        let mut other = folder
            .command("mark --project p a.com --status ours")
            .stderr(Stdio::null())
            .spawn()?;
        std::thread::sleep(std::time::Duration::from_millis(500));
        assert!(
            other.try_wait()?.is_none(),
            "another process wrote during the change"
        );
        Ok(other)
    };
    assert!(
        project
            .write(lock_is_held)
            .unwrap()
            .wait()
            .unwrap()
            .success()
    );
}

#[test]
fn no_message_is_in_sqlites_words() {
    for sabotage in [
        "DROP TABLE findings",
        "UPDATE hosts SET first_seen = 'soon'",
        "DELETE FROM checks",
    ] {
        let folder = seeded_project();
        let db = rusqlite::Connection::open(folder.path("p")).unwrap();
        db.execute_batch(&format!("PRAGMA foreign_keys = 0; {sabotage}"))
            .unwrap();
        folder.fails("findings --project p", "it is damaged");
    }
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
