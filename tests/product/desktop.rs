//! The binary on a real display.

use std::process::Command;

use crate::support::{Folder, eventually};

#[test]
#[ignore = "needs a display"]
fn the_window_opens_and_a_typed_domain_becomes_a_project() {
    let folder = Folder::with(&[]);
    let mut program = folder.command("").spawn().unwrap();
    let xdotool = |arguments: &str| {
        Command::new("xdotool")
            .args(arguments.split(' '))
            .output()
            .unwrap()
            .status
            .success()
    };
    // Keys that arrive before the first frame are lost, so type the whole answer until it takes.
    eventually("a project", || {
        assert!(program.try_wait().unwrap().is_none(), "the program ended");
        let typed =
            xdotool("search --onlyvisible --name Glyphwatch windowfocus key --window 0 ctrl+a")
                && xdotool("type acmebank.com")
                && xdotool("key Return");
        std::thread::sleep(std::time::Duration::from_secs(1));
        typed && xdotool("search --name acmebank")
    });
    program.kill().unwrap();
    program.wait().unwrap();
    folder.write("feed.txt", "acmebɑnk.com\n");
    assert_eq!(
        folder.rows("scan --project home/acmebank.glyphwatch feed.txt")[0]["brand"],
        "acmebank.com"
    );
}

#[test]
#[cfg(target_os = "linux")]
fn without_a_display_one_line_points_to_the_command_line() {
    let folder = Folder::with(&[]);
    let output = folder
        .command("")
        .env_remove("DISPLAY")
        .env_remove("WAYLAND_DISPLAY")
        .env_remove("WAYLAND_SOCKET")
        .output()
        .unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(
        output.status.code() == Some(1)
            && message.lines().count() == 1
            && message.contains("--help"),
        "{message}"
    );
}
