//! A brand's closest single-character swaps, shown before there is anything else to show.

use std::sync::Arc;

use egui::{RichText, Ui};

use crate::glyph::{FontId, Likeness};
use crate::lookalike::{Brand, Swap, closest_swaps, name_character};
use crate::name::Name;
use crate::ui::jobs::Derived;
use crate::ui::pictures::{Lettering, Pictures};
use crate::ui::theme::palette;
use crate::ui::widgets::{badge, caption, card, clipped};

#[derive(Default)]
pub struct Swaps(Derived<Name, (Name, Vec<Swap>)>);

impl Swaps {
    pub fn ui(&mut self, ui: &mut Ui, pictures: &mut Pictures, brand: &Brand) {
        let swaps = self.0.get(ui.ctx(), &brand.domain, || {
            let (brand, likeness): (_, Arc<Likeness>) =
                (brand.clone(), pictures.fonts().likeness().clone());
            move |_| Ok((brand.domain.clone(), closest_swaps(&brand, &likeness, 6)))
        });
        let Some((domain, swaps)) = swaps.as_deref() else {
            return;
        };
        let lettering = Lettering {
            font: FontId::default(),
            em: 24.0,
        };
        card(ui, |ui| {
            ui.horizontal(|ui| {
                pictures.plain(ui, &domain.unicode(), lettering);
                badge(ui, "Yours", palette(ui).good);
            });
            ui.separator();
            ui.horizontal(|ui| {
                badge(ui, "Possible, not found", palette(ui).warning);
                caption(
                    ui,
                    "Each differs by one character. Whether anyone has registered them is unknown.",
                );
            });
            for row in swaps.chunks(3) {
                ui.columns(3, |columns| {
                    for (ui, swap) in columns.iter_mut().zip(row) {
                        ui.vertical(|ui| {
                            ui.spacing_mut().item_spacing.y = 1.0;
                            pictures.marked(ui, &swap.name.unicode(), lettering, (), || {
                                vec![swap.position]
                            });
                            clipped(ui, RichText::new(swap.name.ascii()).monospace().weak());
                            clipped(
                                ui,
                                RichText::new(name_character(swap.character)).small().weak(),
                            );
                        });
                    }
                });
            }
        });
    }
}
