//! The domains that the project protects.

use std::collections::HashMap;

use egui::{RichText, Ui};
use strum::IntoEnumIterator;

use super::lookalikes::sensitivity_title;
use super::{View, offer, urge};
use crate::lookalike::{Brand, Sensitivity};
use crate::name::Name;
use crate::progress::counted;
use crate::project::Filter;
use crate::ui::command::Command;
use crate::ui::dialogs::{BrandWords, confirm_removal};
use crate::ui::jobs::Derived;
use crate::ui::pictures::Lettering;
use crate::ui::shell::Shell;
use crate::ui::store::Store;
use crate::ui::widgets::{
    card, choose, clipped, empty_state, header, muted, on_the_right, row_button, scrolled_rows,
    tabs,
};

const ROW_HEIGHT: f32 = 30.0;

#[derive(Default)]
pub struct Brands {
    show_rules: bool,
    rules: super::rules::Rules,
    imitations: Derived<u64, HashMap<Name, u64>>,
}

impl Brands {
    fn controls_ui(ui: &mut Ui, shell: &mut Shell, store: &Store, brand: &Brand) {
        let domain = &brand.domain;
        if row_button(ui, "Remove", domain.ascii()) {
            let domains = [domain.clone()];
            let consequence = "Its undecided findings go with it.";
            confirm_removal(shell, &domain.shown(), consequence, move |project| {
                project.remove_brands(&domains).map(drop)
            });
        }
        let mut changed = brand.clone();
        let sensitivities = std::iter::once(None).chain(Sensitivity::iter().map(Some));
        let title = |chosen: &Option<_>| match chosen {
            Some(sensitivity) => sensitivity_title(sensitivity),
            None => "Usual sensitivity".to_owned(),
        };
        choose(
            ui,
            &format!("Sensitivity of {domain}"),
            &mut changed.sensitivity,
            sensitivities,
            title,
        );
        if changed != *brand {
            store.change(move |project| project.update_brand(&changed));
        }
        if row_button(ui, "Aliases and words", domain.ascii()) {
            shell.ask(BrandWords::new(brand));
        }
    }
}

impl View for Brands {
    fn ui(&mut self, ui: &mut Ui, shell: &mut Shell, store: &Store) {
        let brands = &store.snapshot.brands;
        let summary = format!(
            "{} protected. Their subdomains are never reported.",
            counted(brands.len(), "domain")
        );
        header(ui, "Brands", &summary, |ui| {
            urge(ui, shell, Command::AddBrands)
        });
        tabs(
            ui,
            &mut self.show_rules,
            &[(false, "What to protect"), (true, "What to ignore")],
        );
        if self.show_rules {
            return self.rules.ui(ui, shell, store);
        }
        if brands.is_empty() {
            let text = "A brand is a domain of yours, such as yourcompany.com. \
                Type a few, paste a list, or drop a file here.";
            return empty_state(ui, "No brands yet", text, |ui| {
                offer(ui, shell, Command::AddBrands)
            });
        }
        let imitations = self.imitations.get(ui.ctx(), &store.revision, || {
            let filter = Filter {
                only_imitations: true,
                ..Filter::default()
            };
            store.reader(move |project, _| project.count_by_brand(&filter))
        });
        card(ui, |ui| {
            scrolled_rows(ui, ROW_HEIGHT, brands.len(), |ui, row| {
                let domain = &brands[row].domain;
                shell.pictures.plain(ui, &domain.unicode(), Lettering::ROW);
                if domain.is_international() {
                    ui.label(RichText::new(domain.ascii()).monospace().weak());
                }
                on_the_right(ui, |ui| {
                    Self::controls_ui(ui, shell, store, &brands[row]);
                    if let Some(imitations) = &imitations {
                        muted(
                            ui,
                            counted(imitations.get(domain).copied().unwrap_or(0), "lookalike"),
                        );
                    }
                    ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
                        clipped(ui, RichText::new(brands[row].aliases.join(" · ")).weak())
                    });
                });
            });
        });
    }
}
