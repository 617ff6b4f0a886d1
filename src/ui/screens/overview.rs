//! What is new and how things stand. Every figure leads to its rows.

use egui::{RichText, Sense, Ui, vec2};
use egui_plot::{Bar, BarChart};

use super::{View, offer, urge};
use crate::lookalike::Level;
use crate::progress::{counted, grouped};
use crate::project::Status;
use crate::tasks::query::Query;
use crate::tasks::summary::{Period, Summary, spoken};
use crate::ui::charts::{self, Chart};
use crate::ui::command::Command;
use crate::ui::jobs::Derived;
use crate::ui::pictures::Lettering;
use crate::ui::shell::{Request, Shell};
use crate::ui::store::Store;
use crate::ui::theme::{self, palette};
use crate::ui::widgets::{
    capitalised, caption, card, clipped, empty_state, header, muted, named, scrolled, title,
};

#[derive(Default)]
pub struct Overview(Derived<u64, Summary>);

/// A card that leads somewhere. Returns whether it was chosen.
fn tile(ui: &mut Ui, name: &str, contents: impl FnOnce(&mut Ui)) -> bool {
    let rect = card(ui, contents).response.rect;
    named(
        ui.interact(rect, ui.scope_id().with(name), Sense::click()),
        name,
    )
    .on_hover_cursor(egui::CursorIcon::PointingHand)
    .clicked()
}

fn bars_ui<T>(
    ui: &mut Ui,
    heading: &str,
    counts: &[(T, usize)],
    label: impl Fn(&T) -> String,
    query: impl Fn(&T) -> Query,
) -> Option<Query> {
    let shown = card(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        title(ui, heading);
        caption(ui, "Findings. Choose a bar to see them.");
        ui.add_space(theme::XS);
        let (most, colours, mut chosen) =
            (counts.first().map_or(1, |first| first.1), palette(ui), None);
        for (item, count) in counts.iter().take(6) {
            let (rect, response) =
                ui.allocate_exact_size(vec2(ui.available_width(), 24.0), Sense::click());
            let bar = egui::Rect::from_min_size(
                rect.min,
                vec2(
                    (rect.width() * *count as f32 / most as f32).max(2.0),
                    rect.height(),
                ),
            );
            let (painter, font) = (ui.painter_at(rect), egui::FontId::proportional(13.0));
            painter.rect_filled(
                bar,
                4,
                if response.hovered() || response.has_focus() {
                    colours.accent.gamma_multiply(0.45)
                } else {
                    colours.selected
                },
            );
            painter.text(
                rect.left_center() + vec2(8.0, 0.0),
                egui::Align2::LEFT_CENTER,
                label(item),
                font.clone(),
                colours.text,
            );
            painter.text(
                rect.right_center() - vec2(8.0, 0.0),
                egui::Align2::RIGHT_CENTER,
                grouped(*count),
                font,
                colours.text,
            );
            chosen = named(response, &format!("Show {}: {count}", label(item)))
                .clicked()
                .then(|| query(item))
                .or(chosen);
        }
        ui.add_space(26.0 * 6_usize.saturating_sub(counts.len()) as f32);
        chosen
    });
    shown.inner
}

fn over_time_ui(ui: &mut Ui, summary: &Summary) -> Option<Query> {
    let first = summary.by_day.first()?.0;
    let offset = |date: jiff::civil::Date| (date.duration_since(first).as_hours() / 24) as f64;
    let date_at = move |days: f64| {
        first.saturating_add(jiff::SignedDuration::from_hours(24 * days.round() as i64))
    };
    let chart = Chart {
        title: "Findings over time",
        how_to_read: "By the day first seen. Choose a bar to see them.",
        x: "Day",
        y: "Findings",
    };
    chart.frame(ui, 196.0, |ui, plot| {
        let bars = summary
            .by_day
            .iter()
            .map(|&(date, count)| {
                Bar::new(offset(date), count as f64)
                    .width(0.8)
                    .name(spoken(date))
            })
            .collect();
        let (colour, last) = (
            palette(ui).accent,
            summary.by_day.last().map_or(0.0, |last| offset(last.0)),
        );
        let label = move |mark: egui_plot::GridMark, _: &_| {
            date_at(mark.value).strftime("%-d %b").to_string()
        };
        let shown = plot
            .x_axis_formatter(label)
            .show_x(false)
            .include_x(last - 6.5)
            .show(ui, |plot| {
                plot.bar_chart(BarChart::new("Findings", bars).color(colour));
                plot.pointer_coordinate()
            });
        let day = shown
            .inner
            .filter(|_| named(shown.response, "Chart: Findings over time").clicked())
            .map(|at| date_at(at.x));
        day.filter(|day| summary.by_day.iter().any(|(date, _)| date == day))
            .map(|day| Query {
                first_seen: Some(day),
                ..Query::default()
            })
    })
}

impl View for Overview {
    fn ui(&mut self, ui: &mut Ui, shell: &mut Shell, store: &Store) {
        let snapshot = &store.snapshot;
        let latest = snapshot.runs.first().map(|run| {
            format!(
                "Last check: {}, {}.",
                run.title,
                crate::ui::widgets::date(run.time)
            )
        });
        header(
            ui,
            "Overview",
            &latest.unwrap_or(format!(
                "{} protected.",
                counted(snapshot.brands.len(), "brand")
            )),
            |ui| {
                urge(ui, shell, Command::CheckList);
                [Command::Report, Command::Present]
                    .into_iter()
                    .for_each(|command| offer(ui, shell, command));
            },
        );
        if snapshot.runs.is_empty() {
            return empty_state(
                ui,
                "Nothing checked yet",
                super::lists::WHERE_FEEDS_COME_FROM,
                |ui| offer(ui, shell, Command::CheckList),
            );
        }
        let Some(summary) = self.0.get(ui.ctx(), &store.revision, || {
            let snapshot = snapshot.clone();
            move |_| Ok(Summary::of(&snapshot, Period::default()))
        }) else {
            return;
        };
        let (all, mut chosen) = (Query::default, None);
        scrolled(ui, |ui| {
            let figures = [
                (
                    "New in the last check",
                    summary.fresh,
                    Query {
                        only_fresh: true,
                        ..all()
                    },
                ),
                (
                    "Waiting for a decision",
                    summary.with_status(Status::New),
                    Query {
                        status: Some(Status::New),
                        ..all()
                    },
                ),
                (
                    "Rated high",
                    summary.high,
                    Query {
                        level: Some(Level::High),
                        ..all()
                    },
                ),
                ("In all", summary.total, all()),
            ];
            ui.columns(4, |columns| {
                for (ui, (name, count, query)) in columns.iter_mut().zip(figures) {
                    let clicked = tile(ui, &format!("{name}: {count}"), |ui| {
                        ui.spacing_mut().item_spacing.y = 0.0;
                        ui.label(RichText::new(grouped(count)).font(theme::bold(26.0)));
                        muted(ui, name);
                    });
                    chosen = clicked.then_some(query).or(chosen.take());
                }
            });
            let mut of_worst = None;
            let worst = |ui: &mut Ui| {
                card(ui, |ui| {
                    ui.spacing_mut().item_spacing.y = 2.0;
                    ui.set_height(240.0);
                    title(ui, "The worst");
                    for (finding, _) in summary.worst.iter().take(4) {
                        let picture = shell.pictures.suspect(
                            ui,
                            &finding.name,
                            &finding.brand,
                            &store.aligner,
                            Lettering {
                                font: Default::default(),
                                em: 24.0,
                            },
                        );
                        let punycode = if finding.name.is_international() {
                            format!("{} ", finding.name)
                        } else {
                            String::new()
                        };
                        clipped(
                            ui,
                            RichText::new(format!(
                                "{punycode}passes for {}",
                                finding.brand.shown()
                            ))
                            .small()
                            .weak(),
                        );
                        if named(
                            ui.interact(picture.rect, picture.id.with("open"), Sense::click()),
                            &format!("Show {}", finding.name),
                        )
                        .clicked()
                        {
                            of_worst = Some(Query {
                                search: finding.name.to_string(),
                                ..all()
                            });
                        }
                    }
                });
            };
            charts::pair(
                ui,
                |ui| chosen = over_time_ui(ui, &summary).or(chosen.take()),
                worst,
            );
            let of_bars = ui.columns_const(|[a, b, c]| {
                let brand = bars_ui(
                    a,
                    "By brand",
                    &summary.by_brand,
                    |brand| brand.shown(),
                    |brand| Query {
                        brand: Some(brand.clone()),
                        ..all()
                    },
                );
                let kind = bars_ui(
                    b,
                    "By kind",
                    &summary.by_kind,
                    |kind| kind.title().to_owned(),
                    |&kind| Query {
                        kind: Some(kind),
                        ..all()
                    },
                );
                bars_ui(
                    c,
                    "By status",
                    &summary.by_status,
                    |status| capitalised(status.into()),
                    |&status| Query {
                        status: Some(status),
                        ..all()
                    },
                )
                .or(brand)
                .or(kind)
            });
            chosen = chosen.take().or(of_worst).or(of_bars);
        });
        chosen
            .into_iter()
            .for_each(|query| shell.request(Request::Findings(query)));
    }
}
