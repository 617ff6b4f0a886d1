//! A forecast's candidates, backtest and charts.

use egui::{Grid, RichText, Ui};
use itertools::Itertools;
use strum::IntoEnumIterator;

use crate::compute::Curves;
use crate::family::forecast::{Forecast, Method};
use crate::family::seqgan::Watch;
use crate::progress::{counted, grouped, percent};
use crate::project::{Mark, Status};
use crate::tasks::forecast::{Followed, why_no_chance};
use crate::ui::charts::{self, Chart};
use crate::ui::command::STATUSES;
use crate::ui::screens::{Link, lead_to, observed};
use crate::ui::shell::Shell;
use crate::ui::store::Store;
use crate::ui::widgets::{
    both_forms, capitalised, caption, card, cell, choose, clipped, muted, scrolled_rows, title,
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
        "Chance is how often such a name was in the fifth of your list that was hidden. The true chance is higher, since no list is complete."
    };
    caption(ui, why_no_chance(forecast).unwrap_or(about_chance));
    card(ui, |ui| {
        let name_width = (ui.available_width() * 0.28).max(200.0);
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.horizontal(|ui| {
            let widths = [52.0, name_width, 56.0, 44.0, 100.0, 110.0, 60.0];
            let headings = [
                "Rank",
                "Predicted name",
                "Chance",
                "Family",
                "Known as",
                "Decision",
                "Made by",
            ];
            for (width, heading) in widths.into_iter().zip(headings) {
                cell(ui, width, |ui| caption(ui, heading));
            }
        });
        scrolled_rows(ui, 26.0, forecast.candidates.len(), |ui, row| {
            let (candidate, name) = (&forecast.candidates[row], &forecast.candidates[row].name);
            (
                ui.spacing_mut().interact_size.y,
                ui.spacing_mut().button_padding.y,
            ) = (20.0, 1.0);
            cell(ui, 52.0, |ui| muted(ui, grouped(row + 1)));
            cell(ui, name_width, |ui| both_forms(ui, name));
            cell(ui, 56.0, |ui| {
                ui.label(candidate.chance.map_or("–".to_owned(), percent))
            });
            cell(ui, 44.0, |ui| {
                ui.label(candidate.family.saturating_add(1).to_string())
            });
            cell(ui, 100.0, |ui| match followed.observations.get(name) {
                _ if followed.are_found[row] => {
                    lead_to(ui, shell, "A finding", Link::Finding(name.clone()))
                }
                Some(seen) => observed::state_ui(ui, seen),
                None => drop(muted(ui, "Unknown")),
            });
            cell(ui, 110.0, |ui| {
                let mut status = followed.standings[row].status;
                let wording = |&status: &Status| {
                    if status == Status::New {
                        "Undecided".to_owned()
                    } else {
                        capitalised(status.word())
                    }
                };
                if choose(
                    ui,
                    &format!("Decision on {name}"),
                    &mut status,
                    STATUSES,
                    wording,
                ) {
                    let mark = Mark::status(name.clone(), status);
                    store.change(move |project| project.mark(&[mark]).map(drop));
                }
            });
            clipped(
                ui,
                RichText::new(candidate.methods().map(method_title).join(", ")).weak(),
            );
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
            "Epoch",
            "Loss",
        ),
        (
            "discriminator loss",
            "Learning to judge",
            "The discriminator's mistakes before the contest. Lower is better.",
            "Epoch",
            "Loss",
        ),
        (
            "pre-training accuracy",
            "The judge, before the contest",
            "How often it tells real names from written ones. 50% is guessing.",
            "Epoch",
            "Accuracy, %",
        ),
        (
            "adversarial accuracy",
            "The judge, during the contest",
            "A fall toward 50% means that the generator is winning.",
            "Round",
            "Accuracy, %",
        ),
        (
            "reward",
            "Fooling the judge",
            "How real the judge finds the written names. Higher is better.",
            "Round",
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
