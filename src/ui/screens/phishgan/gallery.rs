//! The original, real homographs and PhishGAN's pictures, side by side.

use std::sync::Arc;

use egui::{RichText, Slider, Ui};

use crate::glyph::FontId;
use crate::name::Name;
use crate::tasks::vision::{self, Drawing, SideBySide, USUAL_STRENGTH};
use crate::ui::jobs::Derived;
use crate::ui::pictures::Lettering;
use crate::ui::screens::brand_picker::BrandPicker;
use crate::ui::shell::Shell;
use crate::ui::store::Store;
use crate::ui::widgets::{
    caption, card, choose, clipped, muted, named, primary, problem, scrolled, title,
};
use crate::ui::{charts, dialogs};

const ROW_HEIGHT: f32 = 66.0;

pub struct Gallery {
    pub brand: BrandPicker,
    drawing: Drawing,
    derived: Derived<(Name, Drawing, u64, String), SideBySide>,
    shown: Option<Arc<SideBySide>>,
}

impl Default for Gallery {
    fn default() -> Self {
        let drawing = Drawing {
            font: FontId::default(),
            count: 6,
            strength: USUAL_STRENGTH,
            seed: 1,
        };
        Self {
            brand: BrandPicker::default(),
            drawing,
            derived: Derived::default(),
            shown: None,
        }
    }
}

impl Gallery {
    pub fn save_picture(&self, shell: &mut Shell) {
        if let Some(shown) = self.shown.clone() {
            let fonts = shell.pictures.fonts().clone();
            dialogs::save_picture(shell, &format!("phishgan {}", shown.brand), move || {
                Ok(shown.picture(&fonts))
            });
        }
    }

    pub fn ui(&mut self, ui: &mut Ui, shell: &mut Shell, store: &Store) {
        let fonts = &store.snapshot.fonts;
        ui.horizontal_wrapped(|ui| {
            self.brand.ui(ui, store);
            let label = self
                .brand
                .brand(store)
                .map_or("a".to_owned(), |brand| brand.label());
            choose(
                ui,
                "Font",
                &mut self.drawing.font,
                fonts.suited_to(&label).map(|(font, _)| font),
                |&font| fonts.face(font).name.clone(),
            );
            muted(ui, "Subtle");
            named(
                ui.add(
                    Slider::new(&mut self.drawing.strength, 0.0..=1.0)
                        .step_by(0.05)
                        .show_value(false),
                ),
                "Strength of the changes",
            );
            muted(ui, "Strong");
            if primary(ui, "More").clicked() {
                self.drawing.seed += 1;
            }
        });
        let Some(brand) = self.brand.brand(store) else {
            return self.brand.missing_ui(ui);
        };
        let Some(hardware) = shell.hardware_ui(ui) else {
            return;
        };
        let (drawing, models) = (self.drawing, store.snapshot.models.clone());
        self.shown = self.derived.get(
            ui.ctx(),
            &(
                brand.domain.clone(),
                drawing,
                store.snapshot.models_edition,
                hardware.name.clone(),
            ),
            || move |_| vision::side_by_side(&models, &brand, drawing, &hardware),
        );
        if let Some(error) = self.derived.error() {
            problem(ui, error);
        }
        let Some(shown) = &self.shown else { return };
        if let [missing, ..] = shown.missing[..] {
            problem(
                ui,
                format!(
                    "No font here has {}, so it is left blank.",
                    crate::lookalike::name_character(missing)
                ),
            );
        }
        scrolled(ui, |ui| pictures_ui(ui, shell, store, shown));
    }
}

fn pictures_ui(ui: &mut Ui, shell: &mut Shell, store: &Store, shown: &SideBySide) {
    card(ui, |ui| {
        ui.horizontal(|ui| {
            title(ui, "The original");
            shell
                .pictures
                .strip(ui, &shown.original, &shown.brand.shown());
        });
    });
    // Both columns draw with the same pictures, one after the other.
    let pictures = std::cell::RefCell::new(&mut shell.pictures);
    let lettering = Lettering {
        font: shown.font,
        em: 26.0,
    };
    let real_ui = |ui: &mut Ui| {
        let about = "Names that can be typed, with the changed letters marked.";
        column_ui(ui, "Real variants", about, shown.real.len(), |ui, at| {
            let name = &shown.real[at];
            pictures
                .borrow_mut()
                .against(ui, name, &shown.brand, &store.aligner, lettering);
            ui.add_space(3.0);
            clipped(ui, RichText::new(name.ascii()).monospace().weak());
        });
    };
    let imagined_ui = |ui: &mut Ui| {
        let about = "Pictures of possible fakes. They are not names.";
        column_ui(
            ui,
            "PhishGAN's variants",
            about,
            shown.fakes.len(),
            |ui, at| {
                let (picture, nearest) = &shown.fakes[at];
                pictures
                    .borrow_mut()
                    .strip(ui, picture, &format!("PhishGAN's picture {}", at + 1));
                let text = format!("Nearest real name: {} ({nearest})", nearest.shown());
                clipped(ui, RichText::new(text).small().weak());
            },
        );
    };
    charts::pair(ui, real_ui, imagined_ui);
}

fn column_ui(
    ui: &mut Ui,
    heading: &str,
    about: &str,
    rows: usize,
    row_ui: impl Fn(&mut Ui, usize),
) {
    card(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        title(ui, heading);
        caption(ui, about);
        ui.add_space(8.0);
        for at in 0..rows {
            ui.vertical(|ui| {
                ui.set_height(ROW_HEIGHT);
                row_ui(ui, at);
            });
        }
    });
}
