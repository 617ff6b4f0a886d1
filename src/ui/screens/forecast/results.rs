//! A forecast's candidates, backtest and charts.

use egui::{Grid, RichText, Ui};
use itertools::Itertools;
use strum::IntoEnumIterator;

use crate::compute::Curves;
use crate::family::forecast::{Forecast, Method};
use crate::family::seqgan::Watch;
use crate::progress::{counted, grouped, percent};

use crate::tasks::forecast::{Followed, why_no_chance};
use crate::ui::charts::{self, Chart};
use crate::ui::screens::{Link, lead_to, observed};
use crate::ui::shell::Shell;
use crate::ui::store::Store;
use crate::ui::theme::S;
use crate::ui::widgets::{
    both_forms, caption, card, cell, clipped, compact_rows, headings, muted, scrolled_rows, title,
};

pub fn method_title(method: Method) -> &'static str {
    match method {
        Method::Blend => "All three blended",
        Method::Patterns => "Completing series",
        Method::Seqgan => "SeqGAN",
        Method::Enumeration => "Similar names",
    }
}

pub fn candidates_ui(
    ui: &mut Ui,
    shell: &mut Shell,
    store: &Store,
    forecast: &Forecast,
    followed: &Followed,
) {
    if let Some(summary) = &followed.looked_up {
        muted(ui, summary);
    }
    let about_chance = if forecast.against_later {
        "Chance is how often such a name was in the later list."
    } else {
        "Chance is that of the name being real. It comes from a test on a hidden fifth of your list, and takes its fullest series to be unbroken."
    };
    caption(ui, why_no_chance(forecast).unwrap_or(about_chance));
    let has_only_rates = forecast
        .candidates
        .first()
        .is_some_and(|first| first.chance.is_none() && first.hit_rate.is_some());
    card(ui, |ui| {
        let name_width = (ui.available_width() * 0.2).max(150.0);
        let odds = if has_only_rates { "Hit rate" } else { "Chance" };
        let columns = [
            (44.0, "Rank"),
            (name_width, "Predicted name"),
            (52.0, odds),
            (40.0, "Family"),
            (84.0, "Known as"),
            (110.0, "Decision"),
            (1.4 * name_width, "Because of"),
            (60.0, "Made by"),
        ];
        let fits = columns.iter().map(|(width, _)| width + S).sum::<f32>() < ui.available_width();
        headings(ui, &columns[..columns.len() - usize::from(!fits)]);
        let width = |column: usize| columns[column].0;
        scrolled_rows(ui, 26.0, forecast.candidates.len(), |ui, row| {
            let candidate = &forecast.candidates[row];
            let name = &candidate.name;
            compact_rows(ui);
            cell(ui, width(0), |ui| muted(ui, grouped(row + 1)));
            cell(ui, width(1), |ui| both_forms(ui, name));
            cell(ui, width(2), |ui| {
                ui.label(
                    candidate
                        .chance
                        .or(candidate.hit_rate)
                        .map_or("–".to_owned(), percent),
                )
            });
            cell(ui, width(3), |ui| {
                ui.label(
                    candidate
                        .family
                        .map_or("–".to_owned(), |family| family.to_string()),
                )
            });
            cell(ui, width(4), |ui| match followed.observations.get(name) {
                _ if followed.are_found[row] => {
                    lead_to(ui, shell, "A finding", Link::Finding(name.clone()))
                }
                Some(seen) => observed::state_ui(ui, seen),
                None => drop(muted(ui, "Unknown")),
            });
            cell(ui, width(5), |ui| {
                observed::decision_ui(ui, store, name, followed.standings[row].status)
            });
            let sources = candidate
                .sources
                .iter()
                .map(|source| source.shown())
                .join(", ");
            cell(ui, width(6).min(ui.available_width()), |ui| {
                clipped(ui, sources)
            });
            if fits {
                clipped(
                    ui,
                    RichText::new(candidate.methods().map(method_title).join(", ")).weak(),
                );
            }
        });
    });
}

pub fn backtest_ui(ui: &mut Ui, forecast: &Forecast) {
    if forecast.measures.is_empty() {
        return drop(muted(ui, why_no_chance(forecast).unwrap_or_default()));
    }
    card(ui, |ui| {
        let truth = if forecast.against_later {
            "that only the later list has"
        } else {
            "of your list that were hidden from it"
        };
        muted(
            ui,
            format!(
                "Each method tried to guess the {} {truth}.",
                counted(forecast.hidden, "name")
            ),
        );
        Grid::new("backtest")
            .spacing([20.0, 6.0])
            .min_row_height(20.0)
            .show(ui, |ui| {
                let headings = [
                    "Method",
                    "Guesses",
                    "Hits",
                    "Hit rate (concentration)",
                    "Hits per known name (expansion)",
                    "Among registered",
                ];
                for heading in headings {
                    caption(ui, heading);
                }
                ui.end_row();
                for measure in &forecast.measures {
                    let effective = measure.effective.map_or("unknown".to_owned(), percent);
                    let cells = [
                        method_title(measure.method).to_owned(),
                        grouped(measure.generated),
                        grouped(measure.hits),
                        percent(measure.concentration),
                        format!("{:.3}", measure.expansion),
                        effective,
                    ];
                    for text in cells {
                        ui.label(text);
                    }
                    ui.end_row();
                }
            });
    });
    hits_ui(ui, &forecast.curves);
}

fn hits_ui(ui: &mut Ui, curves: &Curves) {
    let by_method = |curve: &str| {
        Method::iter()
            .map(|method| {
                (
                    method_title(method),
                    curves.get(&format!("{method} {curve}")),
                )
            })
            .collect_vec()
    };
    let hits = Chart {
        title: "Hits as guesses pile up",
        how_to_read: "Steeper is better. It flattens as the good guesses run out.",
        x: "Names generated",
        y: "Hits",
    };
    let rate = Chart {
        title: "Hit rate of each batch",
        how_to_read: "A batch is 256 guesses. A ranked method starts high and falls.",
        x: "Batch",
        y: "Hit rate, %",
    };
    if curves.names().any(|name| name.ends_with("hits")) {
        charts::pair(
            ui,
            |ui| hits.lines(ui, &by_method("hits")),
            |ui| rate.lines(ui, &by_method("concentration")),
        );
    }
}

pub fn training_ui(ui: &mut Ui, curves: &Curves) {
    let charts = [
        (
            "generator loss",
            "Learning to write",
            "How surprised the generator is by real names. Lower is better.",
            "Step",
            "Loss",
        ),
        (
            "discriminator loss",
            "Learning to judge",
            "The discriminator's mistakes before the contest. Lower is better.",
            "Step",
            "Loss",
        ),
        (
            "pre-training accuracy",
            "The judge, before the contest",
            "How often it tells real names from written ones. 50% is guessing.",
            "Step",
            "Accuracy, %",
        ),
        (
            "adversarial accuracy",
            "The judge, during the contest",
            "A fall toward 50% means that the generator is winning.",
            "Step",
            "Accuracy, %",
        ),
        (
            "reward",
            "Fooling the judge",
            "How real the judge finds the written names. Higher is better.",
            "Step",
            "Reward, %",
        ),
        (
            "supply",
            "The supply of new names",
            "The share of written names that are new. It thins with time.",
            "New names so far",
            "New, %",
        ),
    ];
    let filled = charts
        .iter()
        .filter(|chart| !curves.get(chart.0).is_empty())
        .collect_vec();
    if filled.is_empty() {
        muted(ui, "SeqGAN's charts appear here when it takes part.");
    }
    for two in filled.chunks(2) {
        let show = |at: usize| {
            move |ui: &mut Ui| {
                if let Some(&&(curve, title, how_to_read, x, y)) = two.get(at) {
                    Chart {
                        title,
                        how_to_read,
                        x,
                        y,
                    }
                    .curves(ui, curves, &[(curve, y)])
                }
            }
        };
        charts::pair(ui, show(0), show(1));
    }
}

pub fn live_ui(ui: &mut Ui, watch: &Watch) {
    if watch.samples.is_empty() {
        return drop(muted(ui, "Studying the list…"));
    }
    card(ui, |ui| {
        title(ui, "What it writes just now");
        ui.label(RichText::new(watch.samples.iter().join("   ")).monospace());
    });
    hits_ui(ui, &watch.curves);
    training_ui(ui, &watch.curves);
}
