//! The first start: one question, and a result before any question about files.

use std::path::PathBuf;

use egui::{CentralPanel, Frame, RichText, TextEdit, Ui};

use super::offer;
use super::swaps::Swaps;
use crate::import::{Input, Source};
use crate::lookalike::Brand;
use crate::name::NotAName;
use crate::project::Project;
use crate::tasks::families;
use crate::ui::chrome::recent_ui;
use crate::ui::command::Command;
use crate::ui::dialogs::PathDialog;
use crate::ui::events::Event;
use crate::ui::shell::Shell;
use crate::ui::store::Store;
use crate::ui::theme::{self, L, S, XL, palette};
use crate::ui::widgets::{caption, muted, named, primary_if, scrolled, submitted};

const WIDTH: f32 = 720.0;

#[derive(Default)]
pub struct Welcome {
    typed: String,
    swaps: Swaps,
    focused: bool,
}

impl Welcome {
    pub fn ui(&mut self, ui: &mut Ui, shell: &mut Shell) {
        CentralPanel::default()
            .frame(Frame::new().fill(palette(ui).page))
            .show(ui, |ui| {
                let (side, top) = (
                    ((ui.available_width() - WIDTH) / 2.0).max(L),
                    (ui.available_height() / 2.0 - 280.0).max(L),
                );
                scrolled(ui, |ui| {
                    ui.add_space(top);
                    ui.horizontal(|ui| {
                        ui.add_space(side);
                        ui.vertical(|ui| {
                            ui.set_width(WIDTH);
                            self.question_ui(ui, shell);
                        });
                    });
                });
            });
    }

    fn question_ui(&mut self, ui: &mut Ui, shell: &mut Shell) {
        ui.label(
            RichText::new("Glyphwatch")
                .font(theme::bold(16.0))
                .color(palette(ui).accent_text),
        );
        ui.label(RichText::new("Which domain do you want to protect?").font(theme::bold(30.0)));
        muted(
            ui,
            "See which names imitate yours, what the next ones may look like, and why. It all works offline.",
        );
        ui.add_space(S);
        ui.horizontal(|ui| {
            ui.spacing_mut().interact_size.y = 40.0;
            ui.spacing_mut().button_padding.x = L;
            let field = TextEdit::singleline(&mut self.typed)
                .hint_text("yourcompany.com")
                .font(egui::FontId::proportional(18.0));
            let field = named(
                ui.add(
                    field
                        .desired_width(WIDTH - 180.0)
                        .margin(egui::Margin::symmetric(12, 9)),
                ),
                "Your domain",
            );
            if !std::mem::replace(&mut self.focused, true) {
                field.request_focus();
            }
            // Read after the field has taken this frame's keys, which may end in Enter.
            let brand = self.typed.parse::<Brand>();
            if (primary_if(ui, brand.is_ok(), "Protect this domain").clicked() || submitted(&field))
                && let Ok(brand) = brand
            {
                let home = shell.home.clone();
                shell.start("Creating the project", move |_| {
                    let path = home.new_project(brand.domain.parts().label)?;
                    Project::create(&path, |project| project.add_brands(&[brand]))?;
                    Ok(Event::ProjectCreated(path))
                });
            }
        });
        match &self.typed.parse::<Brand>() {
            Ok(brand) => self.swaps.ui(ui, &mut shell.pictures, brand),
            Err(NotAName::Empty) => {}
            Err(why) => drop(caption(ui, format!("That is not a domain yet: {why}."))),
        }
        ui.add_space(S);
        ui.horizontal(|ui| {
            for command in [
                Command::OpenExample,
                Command::OpenProject,
                Command::NewProject,
            ] {
                offer(ui, shell, command);
            }
            if ui.button("Study a list of bad domains").clicked() {
                let study =
                    |file, shell: &mut Shell, _: Option<&Store>| investigate(shell, vec![file]);
                shell.ask(PathDialog::open(
                    "Study a list of bad domains",
                    "Study",
                    study,
                ));
            }
        });
        if !shell.preferences.recent.is_empty() {
            ui.add_space(S);
            caption(ui, "Recent projects");
            ui.horizontal_wrapped(|ui| recent_ui(ui, shell));
        }
        ui.add_space(XL);
    }
}

/// Starts a project from lists of bad domains, with no brand.
pub fn investigate(shell: &mut Shell, files: Vec<PathBuf>) {
    let home = shell.home.clone();
    let inputs: Vec<Input> = files
        .into_iter()
        .map(|file| Source::File(file).into())
        .collect();
    shell.start("Reading", move |progress| {
        families::investigate(&home, &inputs, progress).map(Event::ProjectCreated)
    });
}
