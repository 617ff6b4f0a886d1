//! The findings by the day of their feed.

use std::collections::BTreeMap;

use egui::Ui;
use egui_plot::{Bar, BarChart};
use jiff::civil::Date;

use crate::calendar::{Period, days_after, spoken};
use crate::project::{Filter, Status};
use crate::tasks::overview::{Tally, imitations};
use crate::ui::charts::Chart;
use crate::ui::theme::palette;
use crate::ui::widgets::named;

/// Of the chart's card, besides the plot.
const TITLE_AND_MARGINS: f32 = 76.0;
/// A few days' bars would otherwise be as wide as the chart.
const FEWEST_DAYS_SHOWN: f64 = 6.5;

/// Returns the findings that the user has asked to see.
pub fn ui(ui: &mut Ui, days: &BTreeMap<Date, Tally>, height: f32) -> Option<Filter> {
    let first = *days.first_key_value()?.0;
    let offset = |date: Date| (date.duration_since(first).as_hours() / 24) as f64;
    let date_at = move |days: f64| days_after(first, days.round() as i64);
    let last = offset(*days.last_key_value()?.0);
    let chart = Chart {
        title: "Findings over time",
        how_to_read: "Red is confirmed or reported. Blue, above it, is still open.",
        x: "Day of the feed",
        y: "Names",
    };
    chart.frame(ui, height - TITLE_AND_MARGINS, |ui, plot| {
        let bars = |title, status, count: fn(&Tally) -> usize| {
            let bar = |(&day, tally)| {
                Bar::new(offset(day), count(tally) as f64)
                    .width(0.8)
                    .name(spoken(day))
            };
            BarChart::new(title, days.iter().map(bar).collect()).color(palette(ui).status(status))
        };
        let proven = bars("Confirmed", Status::Confirmed, |of| {
            of.confirmed + of.reported
        });
        let open = bars("Open", Status::New, |of| of.undecided + of.watching).stack_on(&[&proven]);
        let label = move |mark: egui_plot::GridMark, _: &_| {
            date_at(mark.value).strftime("%-d %b").to_string()
        };
        let plot = plot
            .x_axis_formatter(label)
            .show_x(false)
            .include_x(last - FEWEST_DAYS_SHOWN);
        let shown = plot.show(ui, |plot| {
            plot.bar_chart(proven);
            plot.bar_chart(open);
            plot.pointer_coordinate()
        });
        let is_clicked = named(shown.response, "Chart: Findings over time").clicked();
        let day = date_at(shown.inner?.x);
        (is_clicked && days.contains_key(&day)).then(|| Filter {
            first_seen: Period::of_day(day),
            ..imitations()
        })
    })
}
