//! The models side by side.

use egui::{Grid, ProgressBar, Ui};
use itertools::Itertools;

use crate::name::inert;
use crate::progress::grouped;
use crate::risk::{Comparison, Entry};
use crate::tasks::risk;
use crate::ui::charts::{self, Chart};
use crate::ui::store::Store;
use crate::ui::theme::palette;
use crate::ui::widgets::{badge, caption, card, cell, clipped, muted, named, row_button, title};

#[derive(Default)]
pub struct Models {
    inspected: Option<usize>,
}

fn confusion_ui(ui: &mut Ui, entry: &Entry) {
    title(ui, "Right and wrong");
    let measures = &entry.measures;
    let rows = [
        ["", "Called malicious", "Called harmless"].map(str::to_owned),
        [
            "Malicious".to_owned(),
            format!("{} caught", grouped(measures.caught)),
            format!("{} missed", grouped(measures.missed)),
        ],
        [
            "Harmless".to_owned(),
            format!("{} false alarms", grouped(measures.false_alarms)),
            format!("{} cleared", grouped(measures.cleared)),
        ],
    ];
    Grid::new("confusion")
        .min_row_height(18.0)
        .min_col_width(100.0)
        .show(ui, |ui| {
            for (row, cells) in rows.into_iter().enumerate() {
                for (column, text) in cells.into_iter().enumerate() {
                    drop(if row * column == 0 {
                        caption(ui, text)
                    } else {
                        ui.label(text)
                    })
                }
                ui.end_row();
            }
        });
}

fn important_ui(ui: &mut Ui, entry: &Entry) {
    title(ui, "What matters most");
    (
        ui.spacing_mut().interact_size.y,
        ui.spacing_mut().item_spacing.y,
    ) = (16.0, 2.0);
    let most = entry.important.first().map_or(1.0, |(_, share)| *share);
    for (feature, share) in &entry.important {
        ui.horizontal(|ui| {
            cell(ui, 210.0, |ui| clipped(ui, inert(feature)));
            cell(ui, 36.0, |ui| caption(ui, crate::progress::percent(*share)));
            named(
                ui.add(
                    ProgressBar::new(share / most)
                        .desired_height(7.0)
                        .fill(palette(ui).accent),
                ),
                &inert(feature),
            );
        });
    }
}

impl Models {
    pub fn ui(&mut self, ui: &mut Ui, store: &Store, comparison: &Comparison, running: bool) {
        let inspected = self
            .inspected
            .filter(|&at| at < comparison.entries.len())
            .unwrap_or(comparison.chosen);
        let Some(entry) = comparison.entries.get(inspected) else {
            return;
        };
        let about = format!(
            "Trained on {}, and measured on the {} rows that were held out.",
            comparison.table,
            grouped(entry.measures.rows())
        );
        muted(
            ui,
            inert(&[about].iter().chain(&comparison.remarks).join(" ")),
        );
        card(ui, |ui| {
            ui.spacing_mut().interact_size.y = 20.0;
            ui.spacing_mut().button_padding.y = 2.0;
            Grid::new("models")
                .min_col_width(52.0)
                .spacing([12.0, 3.0])
                .show(ui, |ui| {
                    for (heading, meaning) in [
                        ("Model", "Click one to inspect it"),
                        ("Accuracy", "The share of rows that it got right"),
                        ("Precision", "The share of its alarms that were right"),
                        ("Recall", "The share of malicious rows that it caught"),
                        ("F1", "Precision and recall in one figure"),
                        (
                            "ROC area",
                            "How often it ranks a malicious row above a harmless one",
                        ),
                    ] {
                        caption(ui, heading).on_hover_text(meaning);
                    }
                    ui.end_row();
                    for (at, entry) in comparison.entries.iter().enumerate() {
                        let Entry {
                            title, measures, ..
                        } = entry;
                        if ui.selectable_label(at == inspected, inert(title)).clicked() {
                            self.inspected = Some(at);
                        }
                        for share in [
                            measures.accuracy(),
                            measures.precision(),
                            measures.recall(),
                            measures.f1(),
                            measures.auc(),
                        ] {
                            ui.label(format!("{:.1}%", 100.0 * share));
                        }
                        if !entry.is_of_use() {
                            caption(ui, "Catches nothing");
                        } else if !running && at == comparison.chosen {
                            badge(ui, "In use", palette(ui).good);
                        } else if !running && row_button(ui, "Use", &inert(title)) {
                            store.change(move |project| risk::choose(project, at));
                        }
                        ui.end_row();
                    }
                });
        });
        charts::pair(
            ui,
            |ui| roc_ui(ui, comparison, inspected),
            |ui| {
                card(ui, |ui| confusion_ui(ui, entry));
                card(ui, |ui| important_ui(ui, entry));
            },
        );
    }
}

fn roc_ui(ui: &mut Ui, comparison: &Comparison, inspected: usize) {
    let chart = Chart {
        title: "Catches against false alarms (ROC)",
        how_to_read: "The nearer the top left corner, the better. Grey lines are the other models.",
        x: "Harmless rows flagged, %",
        y: "Malicious rows caught, %",
    };
    chart.frame(ui, 250.0, |ui, plot| {
        let in_front = egui::Stroke::new(2.2, palette(ui).accent);
        let behind = egui::Stroke::new(1.0, ui.visuals().weak_text_color().gamma_multiply(0.5));
        let plot = plot.include_x(0).include_x(100).include_y(0).include_y(100);
        let shown = plot.show(ui, |_| {});
        let place = |share: &[f32; 2]| {
            let point = egui_plot::PlotPoint::new(100.0 * share[0], 100.0 * share[1]);
            shown.transform.position_from_point(&point)
        };
        let entries = comparison.entries.iter().enumerate();
        for (at, entry) in entries.sorted_by_key(|&(at, _)| at == inspected) {
            let stroke = if at == inspected { in_front } else { behind };
            // Step by step, since one line smears a staircase into a band.
            for (from, to) in entry.measures.roc.iter().map(place).tuple_windows() {
                ui.painter().line_segment([from, to], stroke);
            }
        }
        named(shown.response, &format!("Chart: {}", chart.title));
    });
}
