//! Chooses one of the project's brands, or any domain typed on the spot.

use egui::Ui;

use crate::lookalike::Brand;
use crate::name::Name;
use crate::tasks::message;
use crate::tasks::variants::parse_brand;
use crate::ui::store::Store;
use crate::ui::widgets::{empty_state, named, text_field};

#[derive(Default)]
pub struct BrandPicker {
    /// `None` until it is touched, and then stands for the project's first brand.
    typed: Option<String>,
}

impl BrandPicker {
    pub fn set(&mut self, domain: &Name) {
        self.typed = Some(domain.shown());
    }

    fn text(&self, store: &Store) -> String {
        self.typed
            .clone()
            .or_else(|| {
                store
                    .snapshot
                    .brands
                    .first()
                    .map(|brand| brand.domain.shown())
            })
            .unwrap_or_default()
    }

    pub fn brand(&self, store: &Store) -> Option<Brand> {
        parse_brand(&self.text(store)).ok()
    }

    pub fn ui(&mut self, ui: &mut Ui, store: &Store) {
        let mut text = self.text(store);
        if text_field(ui, "Domain", &mut text, "Any domain", 170.0).changed() {
            self.typed = Some(text);
        }
        if !store.snapshot.brands.is_empty() {
            let menu = ui.menu_button("Brands ▾", |ui| {
                egui::ScrollArea::vertical()
                    .max_height(400.0)
                    .show(ui, |ui| {
                        for brand in store.snapshot.brands.iter().take(2000) {
                            if ui.button(brand.domain.shown()).clicked() {
                                self.set(&brand.domain);
                            }
                        }
                    });
            });
            named(menu.response, "Choose a brand");
        }
    }

    /// Says why there is no brand to show.
    pub fn missing_ui(&self, ui: &mut Ui) {
        let why = self
            .typed
            .as_deref()
            .filter(|typed| !typed.is_empty())
            .and_then(|typed| parse_brand(typed).err());
        empty_state(
            ui,
            "Type a domain",
            &why.map_or(
                "Any domain will do, such as yourcompany.com.".to_owned(),
                |why| message(&why) + ".",
            ),
            |_| {},
        );
    }
}
