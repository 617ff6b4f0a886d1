//! The main job, through the window.

use egui::Key;
use glyphwatch::cli::Start;

use crate::support::{Folder, Window};

const FEED: &str = "garden.org\nacmebɑnk.com\nacmebank-login.top\nquilpay.com\nnot a name\n";

pub fn protect(folder: &Folder) -> Window {
    let mut window = folder.window(Start::LastProject);
    window
        .fill("Your domain", "acmebank.com")
        .see("Possible, not found")
        .key(Key::Enter)
        .see("WhoisDS");
    window
}

#[test]
fn from_an_empty_start_to_an_inspected_finding_and_the_same_after_a_restart() {
    let folder = Folder::with(&[("feed.txt", FEED)]);
    let mut window = protect(&folder);
    window
        .command(Key::B)
        .fill("Names", "quillpay.com")
        .click("Add")
        .see("Added 1 brand");
    window
        .click("Check a list")
        .file(&folder, "feed.txt")
        .key(Key::Enter)
        .see("4 names")
        .see("1 line will be skipped")
        .click("Check");
    window
        .see("3 names")
        .fill("Search", "ɑ")
        .see("U+0251")
        .click("Overlay")
        .see("Hatched blue")
        .click("Every font")
        .see("Roboto");
    window
        .click("Save the picture…")
        .file(&folder, "proof.png")
        .click("Save")
        .see("proof.png")
        .until("a picture", |_| folder.path("proof.png").exists());
    assert!(
        image::open(folder.path("proof.png"))
            .unwrap()
            .to_rgb8()
            .pixels()
            .any(|pixel| pixel.0 == [208, 36, 52])
    );
    drop(window);

    let mut window = folder.window(Start::LastProject);
    window
        .see("3 names")
        .click("Sort by name")
        .see("3 names")
        .see("It adds “login”")
        .key(Key::End)
        .see("is missing");
    window
        .click("Brand")
        .click("quillpay.com")
        .see("1 of 3 names");
}

#[test]
fn lists_brands_and_checks_can_be_removed() {
    let folder = Folder::with(&[("feed.txt", FEED)]);
    let mut window = protect(&folder);
    window
        .click("Go to Lists")
        .drop_file(folder.path("feed.txt"))
        .click("Keep")
        .click("1 line skipped")
        .see("not a name")
        .click("Close");
    window
        .click("Check feed.txt")
        .see("found 2 lookalikes")
        .click("Go to Lists")
        .click("1 check")
        .click("Remove the check of feed.txt");
    window
        .click("Remove")
        .see("0 checks")
        .click("1 list")
        .click("Remove feed.txt")
        .click("Remove")
        .see("No lists yet");
    window
        .click("Go to Brands")
        .click("Remove acmebank.com")
        .click("Remove")
        .see("No brands yet");
    assert!(
        folder
            .list("findings --project home/acmebank.glyphwatch")
            .is_empty()
    );
}

#[test]
fn a_loaded_font_travels_in_the_project_and_a_broken_one_changes_nothing() {
    let folder = Folder::with(&[("broken.ttf", "no font")]);
    folder.write("bold.otf", include_bytes!("../../fonts/Inter-SemiBold.otf"));
    let mut window = protect(&folder);
    window
        .drop_file(folder.path("broken.ttf"))
        .see("Cannot load the font")
        .click("Dismiss this message");
    window
        .drop_file(folder.path("bold.otf"))
        .see("Remove Inter")
        .see("Covers Latin");
    drop(window);
    std::fs::remove_file(folder.path("bold.otf")).unwrap();

    let project =
        glyphwatch::project::Project::open(&folder.path("home/acmebank.glyphwatch")).unwrap();
    let fonts = project.usable_fonts().unwrap().fonts;
    let bundled = glyphwatch::glyph::Fonts::bundled();
    let gains = |letter| {
        fonts
            .likeness()
            .stand_ins(letter)
            .iter()
            .any(|other| other.likeness > bundled.likeness().of(letter, other.character))
    };
    assert!(
        ('a'..='z').any(gains),
        "the font makes some pair look more alike"
    );
    folder
        .window(Start::LastProject)
        .click("Go to Fonts")
        .click("Remove Inter Bold")
        .click("Remove")
        .see_no("Remove Inter");
}

#[test]
fn the_example_says_that_it_is_made_up_and_exports() {
    let folder = Folder::with(&[]);
    let mut window = folder.window(Start::Example);
    window
        .see("made up")
        .click("Go to Lookalikes")
        .click("Export…")
        .file(&folder, "all.csv")
        .click("Export")
        .see("all.csv");
    window.until("a file", |_| folder.path("all.csv").exists());
    assert_eq!(
        folder.text("all.csv"),
        format!(
            "\u{feff}{}",
            folder.ok("findings --project home/Example.glyphwatch --format csv")
        )
    );
}

#[test]
fn a_file_that_is_no_project_gets_a_message() {
    let folder = Folder::with(&[("notes.txt", "hello")]);
    folder
        .window(Start::Project(folder.path("notes.txt")))
        .see("not a Glyphwatch project")
        .see("Which domain");
}

/// A full-HD screen at 200%.
#[test]
fn at_the_smallest_size_nothing_runs_off_the_side_and_names_stay_readable() {
    use egui_kittest::kittest::{NodeT, Queryable};
    let folder = Folder::with(&[]);
    let mut window = folder.window(Start::Example);
    window.0.set_size(egui::vec2(960.0, 540.0));
    for (clicks, loaded) in [
        ("Go to Overview", "Every brand"),
        ("Go to Lookalikes", "Decides"),
        ("Go to Variants", "Browsers"),
        ("Shortlist", "Browsers"),
        ("Go to PhishGAN", "Nearest real name"),
        ("Go to Families;Browse family 1", "Predict more"),
        ("Go to Forecast;Advanced", "Because of"),
        ("Hit rate", "Chart: Hits"),
        ("Go to Risk", "Raised by"),
        ("Compare models", "What matters most"),
        ("Go to Brands", "lookalikes"),
        ("What to ignore", "Hides"),
        ("Go to Lists", "example-blocklist"),
        ("Go to Fonts", "Covers Latin"),
    ] {
        for name in clicks.split(';') {
            window.click(name);
        }
        let nodes = window
            .see(loaded)
            .0
            .query_all_by(|node| node.label().or(node.value()).is_some());
        for node in nodes
            .map(|node| node.accesskit_node())
            .filter(|node| node.parent().is_some())
        {
            let (name, place) = (
                node.label().or(node.value()).unwrap_or_default(),
                node.raw_bounds().unwrap_or_default(),
            );
            assert!(place.x1 <= 960.5, "{clicks}: “{name}” ends at {}", place.x1);
            assert!(
                !name.ends_with(".com") || place.width() > 40.0,
                "{clicks}: “{name}” is {} wide",
                place.width()
            );
        }
    }
}
