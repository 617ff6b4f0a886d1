//! Each letter of a brand, and what passes for it in each font.

use egui::{RichText, Ui, vec2};
use itertools::Itertools;

use crate::glyph::StandIn;
use crate::lookalike::variant::Alphabet;
use crate::lookalike::{Brand, name_character};
use crate::ui::jobs::Derived;
use crate::ui::pictures::Lettering;
use crate::ui::shell::Shell;
use crate::ui::store::Store;
use crate::ui::widgets::{caption, card, muted, scrolled, title};

const CELL: egui::Vec2 = vec2(44.0, 62.0);

#[derive(Default)]
pub struct Characters {
    letter: char,
    stand_ins: Derived<(char, u64), (char, Vec<StandIn>)>,
}

impl Characters {
    pub fn ui(&mut self, ui: &mut Ui, shell: &mut Shell, store: &Store, brand: &Brand) {
        let letters = brand
            .label()
            .chars()
            .filter(|c| c.is_alphanumeric())
            .unique()
            .collect_vec();
        if !letters.contains(&self.letter) {
            self.letter = letters.first().copied().unwrap_or('a');
        }
        ui.horizontal_wrapped(|ui| {
            muted(ui, "What passes for");
            for &letter in letters.iter() {
                drop(ui.selectable_value(
                    &mut self.letter,
                    letter,
                    RichText::new(letter).size(16.0),
                ))
            }
        });
        let (letter, fonts) = (self.letter, &store.snapshot.fonts);
        let found = self.stand_ins.get(ui.ctx(), &(letter, store.revision), || {
            let likeness = fonts.likeness().clone();
            move |_| Ok((letter, Alphabet::new(likeness).stand_ins(letter).to_vec()))
        });
        let Some((letter, stand_ins)) = found.as_deref() else {
            return;
        };
        scrolled(ui, |ui| {
            let listed_only = stand_ins
                .iter()
                .filter(|other| other.by_font.is_empty())
                .map(|other| (other.character, other.likeness))
                .collect_vec();
            let in_font = |font| {
                stand_ins.iter().filter_map(move |other| {
                    Some((
                        other.character,
                        other.by_font.iter().find(|(id, _)| *id == font)?.1,
                    ))
                })
            };
            let measured = fonts.iter().map(|(font, face)| {
                (
                    font,
                    face.name.as_str(),
                    in_font(font)
                        .sorted_by(|a, b| b.1.total_cmp(&a.1))
                        .collect_vec(),
                )
            });
            for (font, name, others) in measured
                .chain([(Default::default(), "Listed by Unicode only", listed_only)])
                .filter(|row| !row.2.is_empty())
            {
                card(ui, |ui| {
                    title(ui, name);
                    let fitting = (ui.available_width() / CELL.x) as usize;
                    ui.horizontal(|ui| {
                        ui.spacing_mut().item_spacing = vec2(0.0, 0.0);
                        for (character, likeness) in
                            [(*letter, 2.0)].into_iter().chain(others).take(fitting)
                        {
                            let cell = ui.allocate_ui_with_layout(
                                CELL,
                                egui::Layout::top_down(egui::Align::Center),
                                |ui| {
                                    ui.set_width(CELL.x);
                                    shell.pictures.plain(
                                        ui,
                                        &character.to_string(),
                                        Lettering { font, em: 30.0 },
                                    );
                                    caption(
                                        ui,
                                        if character == *letter {
                                            "real".to_owned()
                                        } else {
                                            format!("{:.0}%", 100.0 * likeness)
                                        },
                                    );
                                },
                            );
                            cell.response
                                .on_hover_ui(|ui| drop(ui.label(name_character(character))));
                        }
                    });
                });
            }
        });
    }
}
