//! Expands a pattern that the user types, after saying how large it is.

use std::sync::Arc;

use egui::Ui;

use crate::family::enumeration::{Pattern, suffixes_of};
use crate::name::Name;
use crate::progress::{counted, grouped};
use crate::tasks::sheets;
use crate::ui::dialogs;
use crate::ui::jobs::Derived;
use crate::ui::shell::Shell;
use crate::ui::widgets::{both_forms, caption, card, muted, problem, scrolled_rows, text_field};

const MOST_SHOWN: usize = 1_000_000;

#[derive(Default)]
pub struct Patterns {
    typed: String,
    asked: Option<Pattern>,
    expanded: Derived<Pattern, Vec<Name>>,
    shown: Option<Arc<Vec<Name>>>,
}

impl Patterns {
    pub fn ui(&mut self, ui: &mut Ui) {
        caption(
            ui,
            "* is a letter, # a digit, $ either or a hyphen, & the wildcard before it again, and @ any ending. A leading + or - adds or removes a character.",
        );
        ui.horizontal(|ui| {
            text_field(ui, "Pattern", &mut self.typed, "bet###.@", 260.0);
            match Pattern::parse(&self.typed, &suffixes_of(&[])) {
                Ok(pattern) => {
                    muted(ui, pattern.size());
                    let action = if pattern.count() > MOST_SHOWN as u128 {
                        format!("List the first {}", grouped(MOST_SHOWN))
                    } else {
                        "List them".to_owned()
                    };
                    if ui.button(action).clicked() {
                        self.asked = Some(pattern);
                    }
                }
                Err(_) if self.typed.is_empty() => {}
                Err(why) => problem(ui, format!("Not yet: {why}.")),
            }
        });
        self.shown = self.asked.as_ref().and_then(|pattern| {
            self.expanded.get(ui.ctx(), pattern, || {
                let pattern = pattern.clone();
                move |progress| {
                    pattern
                        .expand()
                        .take(MOST_SHOWN)
                        .map(|name| Ok(progress.advance(0).map(|()| name)?))
                        .collect()
                }
            })
        });
        if let Some(names) = &self.shown {
            card(ui, |ui| {
                ui.spacing_mut().item_spacing.y = 0.0;
                scrolled_rows(ui, 22.0, names.len(), |ui, row| both_forms(ui, &names[row]));
            });
        }
    }

    pub fn export(&self, shell: &mut Shell) {
        match self.shown.clone() {
            Some(names) => dialogs::export(
                shell,
                &format!("Export {}", counted(names.len(), "name")),
                "pattern",
                move |exporter| exporter.save(&sheets::names(&names)),
            ),
            None => shell.tell("List a pattern's names first."),
        }
    }
}
