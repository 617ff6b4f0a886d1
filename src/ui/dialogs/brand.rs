//! Edits what a brand is known by.

use anyhow::Result;
use egui::Ui;

use super::{Dialog, State, buttons_ui};
use crate::lookalike::Brand;
use crate::tasks::aliases;
use crate::tasks::variants::parse_lure_words;
use crate::ui::jobs::Derived;
use crate::ui::shell::Shell;
use crate::ui::store::Store;
use crate::ui::widgets::{caption, muted, problem, text_field, title};

pub struct BrandWords {
    brand: Brand,
    aliases: String,
    raising_words: String,
    lowering_words: String,
    suggestions: Derived<(), Vec<String>>,
}

impl BrandWords {
    pub fn new(brand: &Brand) -> Self {
        Self {
            brand: brand.clone(),
            aliases: brand.aliases.join(", "),
            raising_words: brand.raising_words.join(", "),
            lowering_words: brand.lowering_words.join(", "),
            suggestions: Derived::default(),
        }
    }

    fn as_typed(&self) -> Result<Brand> {
        let mut brand = self.brand.clone();
        // One from elsewhere may have a comma in it.
        if self.aliases != brand.aliases.join(", ") {
            brand.aliases = aliases::parse(&self.aliases)?;
        }
        brand.is_known_by_aliases_alone &= !brand.aliases.is_empty();
        brand.raising_words = parse_lure_words(&self.raising_words)?;
        brand.lowering_words = parse_lure_words(&self.lowering_words)?;
        Ok(brand)
    }

    fn suggestions_ui(&mut self, ui: &mut Ui, store: &Store) {
        let suggestions = self.suggestions.get(ui.ctx(), &(), || {
            let domain = self.brand.domain.clone();
            store.reader(move |project, _| aliases::suggest_raising_words(project, &domain))
        });
        let mut typed = parse_lure_words(&self.raising_words).unwrap_or_default();
        let mut offered = suggestions.as_deref().cloned().unwrap_or_default();
        offered.retain(|word| !typed.contains(word));
        if offered.is_empty() {
            return;
        }
        ui.horizontal_wrapped(|ui| {
            caption(ui, "In names that you confirmed:");
            for word in offered {
                if ui.button(format!("+ {word}")).clicked() {
                    typed.push(word);
                    self.raising_words = typed.join(", ");
                }
            }
        });
    }
}

impl Dialog for BrandWords {
    fn title(&self) -> String {
        format!("What {} is known by", self.brand.domain.shown())
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut Shell, store: Option<&Store>) -> State {
        let Some(store) = store else {
            return State::Closed;
        };
        muted(
            ui,
            "Separate them with commas. To search an earlier feed for them, check it again.",
        );
        title(ui, "Other names, in any script");
        text_field(
            ui,
            "Aliases",
            &mut self.aliases,
            "Acme Bank, A&B",
            f32::INFINITY,
        );
        let alone = format!("Watch only these, and not “{}” itself", self.brand.label());
        let checkbox = egui::Checkbox::new(&mut self.brand.is_known_by_aliases_alone, alone);
        ui.add_enabled(!self.aliases.trim().is_empty(), checkbox);
        title(ui, "Words that make a match more suspect");
        text_field(
            ui,
            "Raising words",
            &mut self.raising_words,
            "Your products and services",
            f32::INFINITY,
        );
        self.suggestions_ui(ui, store);
        title(ui, "Words that make it less so");
        text_field(
            ui,
            "Lowering words",
            &mut self.lowering_words,
            "What a namesake sells",
            f32::INFINITY,
        );
        let typed = self.as_typed();
        if let Err(why) = &typed {
            problem(ui, format!("{why}."));
        }
        let Some(go) = buttons_ui(ui, "Save", typed.is_ok()) else {
            return State::Open;
        };
        if go && let Ok(brand) = typed {
            store.change(move |project| project.update_brand(&brand));
        }
        State::Closed
    }
}
