//! Each task through the window, on a small and a large list: the time until its result shows, and the longest frame meanwhile.

#[expect(dead_code, reason = "the tests use the rest")]
#[path = "../tests/product/support.rs"]
mod support;

use std::time::{Duration, Instant};

use egui::accesskit::Role;
use egui_kittest::kittest::{NodeT, Queryable};
use glyphwatch::cli::Start;
use itertools::Itertools;
use support::{Folder, Window};

/// Presses the button, if one is named, and makes frames at 60 a second until `result` shows.
fn timed(window: &mut Window, task: &str, button: &str, result: &str) {
    let (started, mut longest) = (Instant::now(), Duration::ZERO);
    if let Some(button) = window
        .0
        .query_all_by_label(button)
        .rfind(|node| node.accesskit_node().role() == Role::Button)
    {
        button.click_accesskit();
    }
    while longest.is_zero() || !window.shows(result) {
        let frame = Instant::now();
        window.0.step();
        longest = longest.max(frame.elapsed());
        std::thread::sleep(Duration::from_millis(16).saturating_sub(frame.elapsed()));
        assert!(
            started.elapsed().as_secs() < 200,
            "{task} never showed “{result}”"
        );
    }
    println!(
        "{task:28} {:7.2} s   longest frame {:3} ms",
        started.elapsed().as_secs_f32(),
        longest.as_millis()
    );
}

/// A third are in numbered series, and one in 50 is a lookalike.
fn names(count: usize) -> Vec<String> {
    let parts = "ka lo mi ren tus va shop net bo di fer gan ho ja ple qui sto wen zu ar"
        .split(' ')
        .collect_vec();
    let rng = &mut fastrand::Rng::with_seed(1);
    let name = |at: usize| {
        let stem = (0..if at.is_multiple_of(3) { 2 } else { 5 })
            .map(|_| parts[rng.usize(..parts.len())])
            .join("");
        let number = if at.is_multiple_of(3) {
            rng.usize(..count / 100).to_string()
        } else {
            String::new()
        };
        let brand = if at.is_multiple_of(50) {
            "acmebank-"
        } else {
            ""
        };
        format!(
            "{brand}{stem}{number}.{}",
            ["com", "net", "top", "xyz", "org"][rng.usize(..5)]
        )
    };
    (0..count).map(name).collect()
}

fn main() {
    for count in [75_000, 750_000] {
        println!("--- {count} names");
        let names = names(count);
        let labelled = names
            .iter()
            .take(count / 50)
            .map(|name| format!("{name},{}\n", u8::from(name.ends_with("top"))));
        let folder = Folder::with(&[
            ("list", &names.join("\n")),
            ("table", &format!("domain,label\n{}", labelled.format(""))),
        ]);
        let window = &mut folder.window(Start::LastProject);
        timed(window, "first screen", "", "Which domain");
        timed(
            window.fill("Your domain", "acmebank.com"),
            "new project",
            "Protect this domain",
            "WhoisDS",
        );
        timed(
            window.drop_file(folder.path("list")).see("starts with"),
            "check a feed",
            "Check",
            "Decides",
        );
        window.click("Fold campaigns").see("Every font");
        timed(window, "draw it in every font", "Every font", "Roboto");
        timed(
            window.click("Export…").file(&folder, "all.csv"),
            "export findings",
            "Export",
            "all.csv",
        );
        timed(window, "overview", "Go to Overview", "Every brand");
        timed(
            window.click("Report…").file(&folder, "all.pdf"),
            "report",
            "Save",
            "all.pdf",
        );
        timed(window, "variants", "Go to Variants", "Browsers");
        timed(
            window,
            "PhishGAN's pictures",
            "Go to PhishGAN",
            "Nearest real name",
        );
        timed(
            window,
            "the Identifier's map",
            "Map",
            "Chart: How the Identifier",
        );
        timed(
            window
                .click("Go to Families")
                .drop_file(folder.path("list"))
                .see("starts with"),
            "keep a list",
            "Keep",
            "Find families",
        );
        timed(window, "find families", "Find families", "Browse family 1");
        timed(
            window.click("Go to Forecast"),
            "predict",
            "Predict names",
            "Predicted name",
        );
        timed(window, "score findings", "Go to Risk", "Main reasons");
        timed(
            window
                .click("Train models…")
                .file(&folder, "table")
                .see("Labels are in"),
            "train classifiers",
            "Train",
            "In use",
        );
        timed(
            &mut folder.window(Start::LastProject),
            "open the project",
            "",
            "Decides",
        );
    }
}
