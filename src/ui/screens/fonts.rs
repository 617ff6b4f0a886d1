//! The fonts in which likeness is measured.

use egui::Ui;
use itertools::Itertools;

use super::{View, offer, urge};
use crate::glyph::BUNDLED;
use crate::project::StoredFont;
use crate::ui::command::Command;
use crate::ui::dialogs::confirm_removal;
use crate::ui::jobs::Derived;
use crate::ui::pictures::Lettering;
use crate::ui::shell::Shell;
use crate::ui::store::Store;
use crate::ui::theme::palette;
use crate::ui::widgets::{
    badge, caption, card, header, on_the_right, problem, row_button, scrolled, text_field, title,
};

const SAMPLE: &str = "modern rnodern  Il1 O0  acme асmе";

#[derive(Default)]
pub struct FontsScreen {
    sample: String,
    scripts: Derived<Vec<StoredFont>, Vec<String>>,
}

impl View for FontsScreen {
    fn ui(&mut self, ui: &mut Ui, shell: &mut Shell, store: &Store) {
        let snapshot = &store.snapshot;
        header(
            ui,
            "Fonts",
            "A name counts as a lookalike if it deceives in any of these. Add the fonts that your customers read.",
            |ui| {
                urge(ui, shell, Command::LoadFont);
                offer(ui, shell, Command::LoadInstalledFont);
            },
        );
        text_field(
            ui,
            "Preview text",
            &mut self.sample,
            "Type any text to preview it",
            360.0,
        );
        self.sample = self.sample.chars().take(200).collect();
        let scripts = self.scripts.get(ui.ctx(), &snapshot.stored_fonts, || {
            let fonts = snapshot.fonts.clone();
            move |_| {
                Ok(fonts
                    .iter()
                    .map(|(_, face)| {
                        face.scripts()
                            .iter()
                            .map(|(script, _)| script.replace('_', " "))
                            .join(", ")
                    })
                    .collect())
            }
        });
        let (damaged, usable): (Vec<_>, Vec<_>) = snapshot
            .stored_fonts
            .iter()
            .partition(|font| snapshot.damaged_fonts.contains(font));
        let remove_ui = |ui: &mut Ui, shell: &mut Shell, font: &StoredFont| {
            if on_the_right(ui, |ui| row_button(ui, "Remove", &font.name)) {
                let key = font.key;
                confirm_removal(
                    shell,
                    &font.name,
                    "The findings are scored again without it. Those that were decided on stay.",
                    move |project| project.remove_font(key),
                );
            }
        };
        scrolled(ui, |ui| {
            for font in damaged {
                ui.horizontal(|ui| {
                    problem(ui, format!("{} is damaged and is not used.", font.name));
                    remove_ui(ui, shell, font);
                });
            }
            // The project's own come first, where the user will look for them.
            for (at, (font, face)) in snapshot
                .fonts
                .iter()
                .enumerate()
                .sorted_by_key(|&(at, _)| at < BUNDLED.len())
            {
                card(ui, |ui| {
                    ui.spacing_mut().item_spacing.y = 2.0;
                    ui.horizontal(|ui| {
                        title(ui, &face.name);
                        match at.checked_sub(BUNDLED.len()).and_then(|at| usable.get(at)) {
                            Some(stored) => remove_ui(ui, shell, stored),
                            None => drop(badge(ui, "Bundled", palette(ui).muted)),
                        }
                    });
                    let own = if face.has('a') {
                        SAMPLE.to_owned()
                    } else {
                        face.specimen()
                    };
                    shell.pictures.plain(
                        ui,
                        if self.sample.is_empty() {
                            &own
                        } else {
                            &self.sample
                        },
                        Lettering { font, em: 24.0 },
                    );
                    caption(
                        ui,
                        format!(
                            "Covers {}",
                            scripts
                                .as_ref()
                                .and_then(|scripts| scripts.get(at))
                                .map_or("…", String::as_str)
                        ),
                    );
                });
            }
        });
    }
}
