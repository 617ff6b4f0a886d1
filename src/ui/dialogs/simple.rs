//! Dialogs that only tell or confirm.

use anyhow::Result;
use egui::Ui;

use super::{Dialog, State, buttons_ui, close_ui};
use crate::import::Reading;
use crate::progress::{counted, grouped};
use crate::project::Project;
use crate::ui::shell::Shell;
use crate::ui::store::Store;
use crate::ui::widgets::{clipped, muted, scrolled_rows};

type Then = Box<dyn FnOnce(&mut Shell, &Store) + Send>;

pub struct Confirm {
    title: String,
    text: String,
    action: &'static str,
    then: Option<Then>,
}

impl Confirm {
    pub fn new(
        title: &str,
        text: &str,
        action: &'static str,
        then: impl FnOnce(&mut Shell, &Store) + Send + 'static,
    ) -> Self {
        Self {
            title: title.to_owned(),
            text: text.to_owned(),
            action,
            then: Some(Box::new(then)),
        }
    }
}

pub fn confirm_removal(
    shell: &mut Shell,
    what: &str,
    consequence: &str,
    remove: impl FnOnce(&mut Project) -> Result<()> + Send + 'static,
) {
    shell.ask(Confirm::new(
        &format!("Remove {what}?"),
        consequence,
        "Remove",
        |_, store| store.change(remove),
    ));
}

impl Dialog for Confirm {
    fn title(&self) -> String {
        self.title.clone()
    }

    fn ui(&mut self, ui: &mut Ui, shell: &mut Shell, store: Option<&Store>) -> State {
        muted(ui, &self.text);
        let Some(go) = buttons_ui(ui, self.action, true) else {
            return State::Open;
        };
        if let (true, Some(store), Some(then)) = (go, store, self.then.take()) {
            then(shell, store);
        }
        State::Closed
    }
}

pub struct SkippedLines(pub Reading);

impl Dialog for SkippedLines {
    fn title(&self) -> String {
        format!(
            "{} skipped in {}",
            counted(self.0.tally.skipped, "line"),
            self.0.title
        )
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut Shell, _: Option<&Store>) -> State {
        let lines = &self.0.tally.first_skipped;
        if (lines.len() as u64) < self.0.tally.skipped {
            muted(ui, format!("These are the first {}.", grouped(lines.len())));
        }
        ui.allocate_ui(
            egui::vec2(ui.available_width(), (30.0 * lines.len() as f32).min(300.0)),
            |ui| {
                scrolled_rows(ui, 20.0, lines.len(), |ui, row| {
                    muted(ui, format!("Line {}", grouped(lines[row].line)));
                    clipped(ui, format!("“{}”: {}", lines[row].text, lines[row].reason));
                });
            },
        );
        close_ui(ui, |_| {})
    }
}
