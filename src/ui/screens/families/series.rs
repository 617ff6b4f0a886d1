//! The table of a list's series.

use egui::{RichText, Ui};

use super::Shown;
use super::cards::number_ui;
use crate::name::inert;
use crate::progress::grouped;
use crate::ui::widgets::{
    caption, card, cell, clipped, compact_rows, headings, muted, row_button, scrolled_rows,
};

/// Returns the pattern of the series to open.
pub fn ui(ui: &mut Ui, shown: &Shown) -> Option<String> {
    let study = shown.study();
    let rows = &shown.narrowed.series;
    if rows.is_empty() {
        muted(
            ui,
            "There is no series here. It takes three names that differ only in a number, their last letters or the ending.",
        );
        return None;
    }
    caption(
        ui,
        "The longest first. # stands for a digit, * for a letter and @ for any ending.",
    );
    let mut opened = None;
    card(ui, |ui| {
        let pattern_width = (0.28 * ui.available_width()).max(150.0);
        headings(
            ui,
            &[
                (56.0, ""),
                (pattern_width, "Series"),
                (56.0, "Names"),
                (pattern_width, "Such as"),
                (60.0, "Family"),
            ],
        );
        scrolled_rows(ui, 26.0, rows.len(), |ui, row| {
            let series = &study.series[rows[row]];
            let pattern = inert(&series.pattern);
            let middle = series.members[series.members.len() / 2];
            let family = study.family_of_series(series);
            compact_rows(ui);
            cell(ui, 56.0, |ui| {
                if row_button(ui, "Open", &pattern) {
                    opened = Some(series.pattern.clone());
                }
            });
            cell(ui, pattern_width, |ui| {
                clipped(ui, RichText::new(pattern).monospace())
            });
            cell(ui, 56.0, |ui| ui.label(grouped(series.members.len())));
            cell(ui, pattern_width, |ui| {
                clipped(ui, study.names()[middle].shown())
            });
            number_ui(ui, family);
            clipped(ui, RichText::new(study.title(family, &shown.titles)).weak());
        });
    });
    opened
}
