//! Loading fonts from a file or from the system.

use std::path::PathBuf;

use anyhow::Result;
use egui::Ui;
use itertools::Itertools;

use super::path::PathDialog;
use super::{Dialog, State, buttons_ui};
use crate::import::Source;
use crate::import::fonts::{self, FontFile};
use crate::progress::counted;
use crate::tasks::lists::refuse_a_project;
use crate::ui::events::Event;
use crate::ui::jobs::Derived;
use crate::ui::screens::Screen;
use crate::ui::shell::{Request, Shell};
use crate::ui::store::Store;
use crate::ui::widgets::{muted, scrolled_rows, text_field};

fn add(
    shell: &mut Shell,
    store: &Store,
    read: impl FnOnce() -> Result<Vec<FontFile>> + Send + 'static,
) {
    shell.request(Request::Show(Screen::Fonts));
    shell.start_in(store, "Loading the font", |project, _| {
        let added = counted(project.add_fonts(&read()?)?, "font");
        Ok(Event::Done(format!(
            "Added {added}, and scored the findings again."
        )))
    });
}

pub fn load_fonts(shell: &mut Shell, store: &Store, paths: Vec<PathBuf>) {
    add(shell, store, move || {
        let mut files = Vec::new();
        for path in paths {
            refuse_a_project(&Source::File(path.clone()))?;
            files.extend(fonts::read(&path)?);
        }
        Ok(files)
    });
}

pub fn load_font(shell: &mut Shell) {
    shell.ask(PathDialog::open(
        "Load a TTF, OTF or TTC font",
        "Load",
        |path, shell, store| {
            if let Some(store) = store {
                load_fonts(shell, store, vec![path.clone()]);
            }
        },
    ));
}

#[derive(Default)]
pub struct InstalledFonts {
    names: Derived<(), Vec<String>>,
    search: String,
    chosen: Option<String>,
}

impl Dialog for InstalledFonts {
    fn title(&self) -> String {
        "Use a font installed on this computer".to_owned()
    }

    fn ui(&mut self, ui: &mut Ui, shell: &mut Shell, store: Option<&Store>) -> State {
        muted(
            ui,
            "A copy goes into the project, so check that its licence lets you pass it on.",
        );
        text_field(
            ui,
            "Search fonts",
            &mut self.search,
            "Search",
            f32::INFINITY,
        );
        let names = self
            .names
            .get(ui.ctx(), &(), || |_| Ok(fonts::installed_names()));
        let search = self.search.to_lowercase();
        let matching = names
            .iter()
            .flat_map(|names| names.iter())
            .filter(|name| name.to_lowercase().contains(&search))
            .collect_vec();
        ui.allocate_ui(egui::vec2(ui.available_width(), 260.0), |ui| {
            if matching.is_empty() {
                muted(
                    ui,
                    if names.is_some() {
                        "No installed font matches."
                    } else {
                        "Looking for fonts…"
                    },
                );
            }
            ui.spacing_mut().item_spacing.y = 0.0;
            scrolled_rows(ui, 28.0, matching.len(), |ui, row| {
                drop(ui.selectable_value(
                    &mut self.chosen,
                    Some(matching[row].clone()),
                    matching[row],
                ))
            });
        });
        let answer = buttons_ui(ui, "Load", self.chosen.is_some());
        if let (Some(true), Some(name), Some(store)) = (answer, self.chosen.clone(), store) {
            add(shell, store, move || Ok(vec![fonts::installed(&name)?]));
        }
        if answer.is_some() {
            State::Closed
        } else {
            State::Open
        }
    }
}
