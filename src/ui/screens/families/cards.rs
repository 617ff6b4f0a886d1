//! A card for each family.

use egui::{Align, Color32, Layout, RichText, Ui};
use itertools::Itertools;

use super::Shown;
use crate::family::{Family, Share};
use crate::name::{Name, inert};
use crate::progress::{counted, grouped};
use crate::ui::theme::{self, palette};
use crate::ui::widgets::{
    badge, caption, card, cell, clipped, muted, on_the_right, row_button, scrolled_cards,
};

const CARD: egui::Vec2 = egui::vec2(440.0, 166.0);

pub fn colour(ui: &Ui, family: Option<Family>) -> Color32 {
    let colours = palette(ui);
    family.map_or(colours.muted, |family| {
        colours.series[usize::from(family.0) % colours.series.len()]
    })
}

pub fn number_ui(ui: &mut Ui, family: Option<Family>) {
    badge(
        ui,
        &family.map_or("–".to_owned(), |family| family.to_string()),
        colour(ui, family),
    );
}

fn shares(shares: &[Share], before: &str) -> String {
    shares
        .iter()
        .map(|(text, count)| format!("{before}{} ({})", inert(text), grouped(*count)))
        .join("  ·  ")
}

/// Returns whether to browse it.
fn card_ui(ui: &mut Ui, shown: &Shown, family: Option<Family>) -> bool {
    let portrait = &shown.study().portraits[&family];
    let members = &shown.narrowed.members[&family];
    ui.spacing_mut().item_spacing.y = 3.0;
    let heading = ui.horizontal(|ui| {
        number_ui(ui, family);
        on_the_right(ui, |ui| {
            let about = family.map_or("the unassigned".to_owned(), |family| {
                format!("family {family}")
            });
            let browse = row_button(ui, "Browse", &about);
            let title =
                RichText::new(shown.study().title(family, &shown.titles)).font(theme::bold(14.5));
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                clipped(ui, title)
            });
            browse
        })
    });
    let mut size = counted(portrait.members.len(), "name");
    if members.len() < portrait.members.len() {
        size = format!("{} of {size}", grouped(members.len()));
    }
    if let Some(breakdown) = &shown.narrowed.breakdown
        && let Some(counts) = shown.narrowed.counts_by_group.get(&family)
        && let Some(group) = counts.iter().position_max()
    {
        size += &format!(
            "  ·  {} with {} {}",
            grouped(counts[group]),
            breakdown.title,
            breakdown.groups[group]
        );
    }
    ui.spacing_mut().interact_size.y = 18.0;
    for (label, text) in [
        ("Size", size),
        (
            "Typical",
            portrait.typical.iter().take(3).map(Name::shown).join(", "),
        ),
        ("Often has", shares(&portrait.fragments, "")),
        ("Endings", shares(&portrait.suffixes, ".")),
        ("Series", shares(&portrait.series, "")),
    ] {
        ui.horizontal(|ui| {
            cell(ui, 64.0, |ui| caption(ui, label));
            clipped(ui, if text.is_empty() { "none" } else { &text });
        });
    }
    heading.inner
}

/// Returns the family to browse, where `Some(None)` is the unassigned names.
pub fn ui(ui: &mut Ui, shown: &Shown) -> Option<Option<Family>> {
    let families = shown.narrowed.families();
    if families.is_empty() {
        muted(ui, "No name matches.");
    }
    let mut browsed = None;
    scrolled_cards(ui, CARD, families.len(), |ui, at| {
        if card(ui, |ui| card_ui(ui, shown, families[at])).inner {
            browsed = Some(families[at]);
        }
    });
    browsed
}
