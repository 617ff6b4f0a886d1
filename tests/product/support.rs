//! A scratch folder to run the binary in, and a window to click on.

use std::collections::HashMap;
use std::path::PathBuf;
use std::process::{Command, Output};
use std::time::{Duration, Instant};

use egui::{Key, Modifiers};
use egui_kittest::Harness;
use egui_kittest::kittest::{NodeT, Queryable};
use glyphwatch::cli::Start;
use glyphwatch::tasks::home::Home;
use glyphwatch::ui::App;

pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        for (name, text) in files.iter() {
            folder.write(name, text);
        }
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    /// Arguments are split at spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_glyphwatch"));
        command
            .args(arguments.split_whitespace())
            .current_dir(self.0.path())
            .env("GLYPHWATCH_HOME", self.path("home"));
        command
    }

    pub fn run(&self, arguments: &str) -> Output {
        self.command(arguments).output().unwrap()
    }

    #[track_caller]
    pub fn ok(&self, arguments: &str) -> String {
        let output = self.run(arguments);
        assert!(
            output.status.success(),
            "{arguments}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        String::from_utf8(output.stdout).unwrap()
    }

    #[track_caller]
    pub fn list(&self, arguments: &str) -> Vec<String> {
        self.ok(&format!("{arguments} --format list"))
            .lines()
            .map(str::to_owned)
            .collect()
    }

    #[track_caller]
    pub fn rows(&self, arguments: &str) -> Vec<HashMap<String, String>> {
        csv::Reader::from_reader(self.ok(&format!("{arguments} --format csv")).as_bytes())
            .deserialize()
            .map(Result::unwrap)
            .collect()
    }

    /// The names in the order of the alphabet.
    #[track_caller]
    pub fn sorted(&self, arguments: &str) -> Vec<String> {
        let mut names = self.list(arguments);
        names.sort();
        names
    }

    /// What a command that succeeds says on standard error.
    #[track_caller]
    pub fn said(&self, arguments: &str) -> String {
        let output = self.run(arguments);
        let said = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.success(), "{arguments}: {said}");
        said
    }

    /// `name status note` for each of a project's names, in order.
    #[track_caller]
    pub fn statuses(&self, project: &str) -> Vec<String> {
        let mut lines = Vec::new();
        for row in self.rows(&format!("findings --project {project}")) {
            let line = format!("{} {} {}", row["unicode"], row["status"], row["note"]);
            lines.push(line.trim().to_owned());
        }
        lines.sort();
        lines.dedup();
        lines
    }

    /// Exit status 1, nothing on standard output, and one line that names the cause.
    #[track_caller]
    pub fn fails(&self, arguments: &str, cause: &str) {
        let output = self.run(arguments);
        let message = String::from_utf8_lossy(&output.stderr);
        assert_eq!(
            (
                output.status.code(),
                output.stdout.len(),
                message.lines().count()
            ),
            (Some(1), 0, 1),
            "{arguments}: {message}"
        );
        assert!(message.contains(cause), "{arguments}: {message}");
    }

    pub fn window_on(&self, project: &str) -> Window {
        self.window(Start::Project(self.path(project)))
    }

    pub fn window(&self, start: Start) -> Window {
        let home = Home(self.path("home"));
        let builder = Harness::builder()
            .with_size([1280.0, 720.0])
            .with_accessibility_check(true);
        Window(builder.build_eframe(|creation| App::new(&creation.egui_ctx, home, start)))
    }
}

/// Polls, since the work happens on other threads. The deadline only turns a hang into a failure.
#[track_caller]
pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let deadline = Instant::now()
        + Duration::from_secs(if std::env::var_os("CI").is_some() {
            300
        } else {
            40
        });
    while !holds() {
        assert!(Instant::now() < deadline, "never happened: {what}");
        std::thread::sleep(Duration::from_millis(5));
    }
}

pub struct Window(pub Harness<'static, App>);

impl Window {
    pub fn shows(&self, text: &str) -> bool {
        self.0.query_all_by_label_contains(text).next().is_some()
    }

    #[track_caller]
    pub fn until(&mut self, what: &str, mut holds: impl FnMut(&Self) -> bool) -> &mut Self {
        eventually(what, || {
            self.0.step();
            holds(self)
        });
        // Dialogs take a few frames to settle in place.
        self.0.run_steps(4);
        self
    }

    #[track_caller]
    pub fn see(&mut self, text: &str) -> &mut Self {
        self.until(text, |window| window.shows(text))
    }

    #[track_caller]
    pub fn see_no(&mut self, text: &str) -> &mut Self {
        self.until(&format!("no {text}"), |window| !window.shows(text))
    }

    /// The topmost thing with exactly this name, and a control if there is one.
    fn control<'a>(&'a self, name: &'a str) -> egui_kittest::Node<'a> {
        use egui::accesskit::Role;
        self.0
            .get_all_by_label(name)
            .max_by_key(|node| !matches!(node.accesskit_node().role(), Role::Label | Role::Image))
            .unwrap()
    }

    #[track_caller]
    pub fn click(&mut self, name: &str) -> &mut Self {
        self.until(name, |window| {
            window.0.query_all_by_label(name).next().is_some()
        });
        self.control(name).scroll_to_me();
        self.0.run_steps(3);
        // A result that arrives from another thread can move a button from under the pointer.
        match self.control(name) {
            button if button.accesskit_node().role() == egui::accesskit::Role::Button => {
                button.click_accesskit()
            }
            other => other.click(),
        }
        self.0.run_steps(3);
        self
    }

    /// Replaces what the field holds.
    #[track_caller]
    pub fn fill(&mut self, name: &str, text: &str) -> &mut Self {
        self.click(name).command(Key::A);
        self.0.event(if text.is_empty() {
            egui::Event::Cut
        } else {
            egui::Event::Paste(text.to_owned())
        });
        self.0.run_steps(2);
        self
    }

    #[track_caller]
    pub fn file(&mut self, folder: &Folder, name: &str) -> &mut Self {
        self.fill("File", folder.path(name).to_str().unwrap())
    }

    pub fn press(&mut self, modifiers: Modifiers, key: Key) -> &mut Self {
        self.0.key_press_modifiers(modifiers, key);
        self.0.run_steps(3);
        self
    }

    pub fn key(&mut self, key: Key) -> &mut Self {
        self.press(Modifiers::NONE, key)
    }

    pub fn command(&mut self, key: Key) -> &mut Self {
        self.press(Modifiers::COMMAND, key)
    }

    /// Keys as a keyboard sends them, all in one frame. `^` holds Ctrl for the next, and `↓` is the arrow.
    pub fn burst(&mut self, keys: &str) -> &mut Self {
        let mut modifiers = Modifiers::NONE;
        for letter in keys.chars() {
            let key = match letter {
                '^' => {
                    modifiers = Modifiers::COMMAND;
                    continue;
                }
                '\n' => Key::Enter,
                '\u{8}' => Key::Backspace,
                '↓' => Key::ArrowDown,
                _ => Key::from_name(&letter.to_string()).unwrap(),
            };
            let event = |pressed| egui::Event::Key {
                key,
                physical_key: None,
                pressed,
                repeat: false,
                modifiers,
            };
            let events = &mut self.0.input_mut().events;
            events.push(event(true));
            if modifiers.is_none() && (letter.is_ascii_graphic() || letter == ' ') {
                events.push(egui::Event::Text(letter.to_string()));
            }
            events.push(event(false));
            modifiers = Modifiers::NONE;
        }
        self.0.run_steps(4 * keys.len());
        self
    }

    /// Waits until a row is ready for a key.
    #[track_caller]
    pub fn settle(&mut self) -> &mut Self {
        self.see_no("Listing").see("Decides")
    }

    pub fn drop_file(&mut self, path: PathBuf) -> &mut Self {
        #[derive(Debug)]
        struct Dropped(PathBuf);
        impl egui::DroppedFile for Dropped {
            fn path(&self) -> &std::path::Path {
                &self.0
            }

            fn bytes(&self) -> Result<Vec<u8>, String> {
                std::fs::read(&self.0).map_err(|error| error.to_string())
            }
        }
        self.0
            .input_mut()
            .dropped_files
            .push(std::sync::Arc::new(Dropped(path)));
        self.0.run_steps(3);
        self
    }
}

/// The same cases on every run, so that a failure can be repeated.
pub fn seeded_cases(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config {
        cases,
        rng_seed,
        failure_persistence: None,
        ..Default::default()
    }
}
