//! The domains that the project protects.

use egui::{RichText, Ui};
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{View, offer, urge};
use crate::lookalike::Sensitivity;
use crate::name::Name;
use crate::progress::counted;
use crate::tasks::variants::parse_lure_words;
use crate::ui::command::Command;
use crate::ui::dialogs::confirm_removal;
use crate::ui::jobs::Derived;
use crate::ui::pictures::Lettering;
use crate::ui::shell::Shell;
use crate::ui::store::Store;
use crate::ui::widgets::{
    card, choose, empty_state, header, muted, on_the_right, row_button, scrolled_rows, tabs,
    text_field,
};
use strum::IntoEnumIterator;

#[derive(Default)]
pub struct Brands {
    show_rules: bool,
    rules: super::rules::Rules,
    /// The keywords being typed, and whose they are.
    draft: Option<(Name, String)>,
    found: Derived<u64, FxHashMap<Name, usize>>,
}

impl View for Brands {
    fn ui(&mut self, ui: &mut Ui, shell: &mut Shell, store: &Store) {
        let brands = &store.snapshot.brands;
        let summary = format!(
            "{} protected. Their subdomains are never reported. Keywords count from the next check on.",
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
            let text = "A brand is a domain of yours, such as yourcompany.com. Type a few, paste a list, or drop a file here.";
            return empty_state(ui, "No brands yet", text, |ui| {
                offer(ui, shell, Command::AddBrands)
            });
        }
        let found = self.found.get(ui.ctx(), &store.revision, || {
            let snapshot = store.snapshot.clone();
            move |_| {
                let counts = snapshot
                    .visible(None)
                    .counts_by(|case| &case.stored.finding.brand);
                Ok(counts
                    .into_iter()
                    .map(|(brand, count)| (brand.clone(), count))
                    .collect())
            }
        });
        card(ui, |ui| {
            scrolled_rows(ui, 30.0, brands.len(), |ui, row| {
                let domain = &brands[row].domain;
                shell.pictures.plain(ui, &domain.unicode(), Lettering::ROW);
                if domain.is_international() {
                    ui.label(RichText::new(domain.ascii()).monospace().weak());
                }
                on_the_right(ui, |ui| {
                    if row_button(ui, "Remove", domain.ascii()) {
                        let owned = domain.clone();
                        confirm_removal(
                            shell,
                            &domain.shown(),
                            "Its findings go with it.",
                            move |project| project.remove_brand(&owned),
                        );
                    }
                    let mut brand = brands[row].clone();
                    let sensitivities = [None].into_iter().chain(Sensitivity::iter().map(Some));
                    let title = |chosen: &Option<_>| {
                        chosen.as_ref().map_or(
                            "Usual sensitivity".to_owned(),
                            super::lookalikes::sensitivity_title,
                        )
                    };
                    let mut changed = choose(
                        ui,
                        &format!("Sensitivity of {domain}"),
                        &mut brand.sensitivity,
                        sensitivities,
                        title,
                    );
                    let mut typed = self
                        .draft
                        .as_ref()
                        .filter(|(owner, _)| owner == domain)
                        .map_or_else(|| brand.keywords.join(", "), |(_, typed)| typed.clone());
                    if text_field(
                        ui,
                        &format!("Keywords of {domain}"),
                        &mut typed,
                        "Other words it is known by",
                        220.0,
                    )
                    .changed()
                    {
                        changed |= parse_lure_words(&typed)
                            .map(|words| brand.keywords = words)
                            .is_ok();
                        self.draft = Some((domain.clone(), typed));
                    }
                    if changed {
                        store.change(move |project| project.update_brand(&brand));
                    }
                    muted(
                        ui,
                        counted(
                            found
                                .as_ref()
                                .and_then(|found| found.get(domain))
                                .copied()
                                .unwrap_or(0),
                            "lookalike",
                        ),
                    );
                });
            });
        });
    }
}
