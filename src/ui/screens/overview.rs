//! What is new and how things stand. Every figure leads to its rows.

use egui::{RichText, Sense, Ui, vec2};
use egui_plot::{Bar, BarChart};

use super::{Link, View, offer, urge};
use crate::calendar::{Period, days_after, spoken, spoken_time};
use crate::lookalike::Level;
use crate::progress::{counted, grouped};
use crate::project::{Filter, Status};
use crate::tasks::summary::Summary;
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
    filter: impl Fn(&T) -> Filter,
) -> Option<Filter> {
    let shown = card(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        title(ui, heading);
        caption(ui, "Names. Choose a bar to see them.");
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
                .then(|| filter(item))
                .or(chosen);
        }
        ui.add_space(26.0 * 6_usize.saturating_sub(counts.len()) as f32);
        chosen
    });
    shown.inner
}

fn over_time_ui(ui: &mut Ui, summary: &Summary) -> Option<Filter> {
    let first = summary.by_day.first()?.0;
    let offset = |date: jiff::civil::Date| (date.duration_since(first).as_hours() / 24) as f64;
    let date_at = move |days: f64| days_after(first, days.round() as i64);
    let chart = Chart {
        title: "Findings over time",
        how_to_read: "By the day first seen. Choose a bar to see them.",
        x: "Day",
        y: "Names",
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
            .map(|day| Filter {
                first_seen: Period::of_day(day),
                ..imitations()
            })
    })
}

/// What every figure here counts.
fn imitations() -> Filter {
    Filter {
        only_imitations: true,
        ..Filter::default()
    }
}

fn figures_ui(ui: &mut Ui, summary: &Summary, store: &Store) -> Option<Filter> {
    let latest = store
        .snapshot
        .checks
        .iter()
        .take(1)
        .map(|check| check.id)
        .collect();
    let waiting = summary.with_status(Status::New);
    let figures = [
        (
            "New in the last check",
            summary.fresh as usize,
            Filter {
                new_in: latest,
                ..imitations()
            },
        ),
        (
            "Waiting for a decision",
            waiting,
            Filter {
                statuses: vec![Status::New],
                ..imitations()
            },
        ),
        (
            "Rated high",
            summary.high,
            Filter {
                level: Some(Level::High),
                ..imitations()
            },
        ),
        ("Lookalikes in all", summary.imitations, imitations()),
    ];
    let mut chosen = None;
    ui.columns(figures.len(), |columns| {
        for (ui, (name, count, filter)) in columns.iter_mut().zip(figures) {
            let is_clicked = tile(ui, &format!("{name}: {count}"), |ui| {
                ui.spacing_mut().item_spacing.y = 0.0;
                ui.label(RichText::new(grouped(count)).font(theme::bold(26.0)));
                muted(ui, name);
            });
            if is_clicked {
                chosen = Some(filter);
            }
        }
    });
    chosen
}

fn worst_ui(ui: &mut Ui, shell: &mut Shell, store: &Store, summary: &Summary) {
    const SHOWN: usize = 4;
    ui.spacing_mut().item_spacing.y = 2.0;
    ui.set_height(240.0);
    title(ui, "The worst");
    for (finding, _) in summary.worst.iter().take(SHOWN) {
        let name = &finding.name;
        let lettering = Lettering {
            font: Default::default(),
            em: 24.0,
        };
        let picture = shell
            .pictures
            .suspect(ui, finding, &store.aligner, lettering);
        let brand = finding
            .brand
            .as_ref()
            .map(|brand| brand.shown())
            .unwrap_or_default();
        let punycode = if name.is_international() {
            format!("{name} ")
        } else {
            String::new()
        };
        clipped(
            ui,
            RichText::new(format!("{punycode}passes for {brand}"))
                .small()
                .weak(),
        );
        let link = ui.interact(picture.rect, picture.id.with("open"), Sense::click());
        if named(link, &format!("Show {name}")).clicked() {
            shell.request(Request::Follow(Link::Finding(name.clone())));
        }
    }
}

fn breakdown_ui(ui: &mut Ui, summary: &Summary) -> Option<Filter> {
    ui.columns_const(|[left, middle, right]| {
        let brand = bars_ui(
            left,
            "By brand",
            &summary.by_brand,
            |brand| brand.shown(),
            |brand| Filter {
                brand: Some(brand.clone()),
                ..imitations()
            },
        );
        let kind = bars_ui(
            middle,
            "By kind",
            &summary.by_kind,
            |kind| kind.title().to_owned(),
            |&kind| Filter {
                kind: Some(kind),
                ..imitations()
            },
        );
        let status = bars_ui(
            right,
            "By status",
            &summary.by_status,
            |status| capitalised(status.into()),
            |&status| Filter {
                statuses: vec![status],
                ..imitations()
            },
        );
        brand.or(kind).or(status)
    })
}

impl View for Overview {
    fn ui(&mut self, ui: &mut Ui, shell: &mut Shell, store: &Store) {
        let snapshot = &store.snapshot;
        let summary = self.0.get(ui.ctx(), &store.revision, || {
            store.reader(|project, _| Summary::of(project, Period::default()))
        });
        let mut about = match snapshot.checks.first() {
            Some(check) => format!(
                "Last check: {:.60}, {}.",
                check.title,
                spoken_time(check.time)
            ),
            None => format!("{} protected.", counted(snapshot.brands.len(), "brand")),
        };
        if let Some(summary) = summary.as_ref().filter(|summary| summary.set_aside > 0) {
            about += &format!(
                " Not counted: {} dismissed or yours.",
                grouped(summary.set_aside)
            );
        }
        header(ui, "Overview", &about, |ui| {
            urge(ui, shell, Command::CheckList);
            offer(ui, shell, Command::Report);
            offer(ui, shell, Command::Present);
        });
        if snapshot.is_unused() {
            let text = super::lists::WHERE_FEEDS_COME_FROM;
            return empty_state(ui, "Nothing checked yet", text, |ui| {
                offer(ui, shell, Command::CheckList)
            });
        }
        let Some(summary) = summary else { return };
        let chosen = scrolled(ui, |ui| {
            let figure = figures_ui(ui, &summary, store);
            let mut day = None;
            let worst = |ui: &mut Ui| {
                card(ui, |ui| worst_ui(ui, shell, store, &summary));
            };
            charts::pair(ui, |ui| day = over_time_ui(ui, &summary), worst);
            let bar = breakdown_ui(ui, &summary);
            figure.or(day).or(bar)
        });
        if let Some(filter) = chosen {
            shell.request(Request::Findings(filter));
        }
    }
}
