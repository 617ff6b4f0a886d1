//! Charts. Each has a title, labelled axes and one sentence on how to read it.

use egui::{Ui, vec2};
use egui_plot::{
    AxisHints, Bar, BarChart, Corner, GridInput, GridMark, Legend, Line, Plot, PlotPoints, Points,
};
use itertools::Itertools;

use super::theme::palette;
use super::widgets::{caption, card, named, title};
use crate::compute::Curves;

pub struct Chart<'a> {
    pub title: &'a str,
    pub how_to_read: &'a str,
    pub x: &'a str,
    pub y: &'a str,
}

pub const HEIGHT: f32 = 170.0;
const LEGEND_WIDTH: f32 = 170.0;
const MOST_IN_A_LEGEND: usize = 16;
/// Of a group's name under its bar.
const LABEL_WIDTH: f32 = 84.0;

impl<'a> Chart<'a> {
    /// For [`Self::map`], whose directions mean nothing in themselves.
    pub fn of_map(title: &'a str, how_to_read: &'a str) -> Self {
        Self {
            title,
            how_to_read,
            x: "Map position (t-SNE)",
            y: "Map position (t-SNE)",
        }
    }

    pub fn frame<R>(
        &self,
        ui: &mut Ui,
        height: f32,
        contents: impl FnOnce(&mut Ui, Plot) -> R,
    ) -> R {
        let plot = Plot::new(self.title)
            .height(height)
            .custom_x_axes(vec![
                AxisHints::new_x()
                    .label(self.x)
                    .formatter(mark_text)
                    .label_spacing(20.0..=21.0),
            ])
            .custom_y_axes(vec![
                AxisHints::new_y()
                    .label(self.y)
                    .formatter(mark_text)
                    .label_spacing(10.0..=11.0)
                    .min_thickness(34.0),
            ])
            .x_grid_spacer(|input| round_marks(input, 1.0))
            .y_grid_spacer(|input| round_marks(input, 0.0))
            .show_crosshair(false)
            .allow_scroll(false)
            .allow_zoom(false)
            .allow_drag(false)
            .allow_boxed_zoom(false)
            .allow_axis_zoom_drag(false)
            .show_background(false)
            .grid_color(palette(ui).border)
            .set_margin_fraction(vec2(0.03, 0.08));
        let shown = card(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            title(ui, self.title);
            caption(ui, self.how_to_read);
            ui.add_space(6.0);
            ui.style_mut()
                .text_styles
                .insert(egui::TextStyle::Body, egui::FontId::proportional(11.5));
            contents(ui, plot)
        });
        shown.inner
    }

    /// `y` is in percent if its label says so.
    pub fn lines(&self, ui: &mut Ui, series: &[(&str, &[[f32; 2]])]) {
        let scale = if self.y.contains('%') { 100.0 } else { 1.0 };
        self.frame(ui, HEIGHT, |ui, plot| {
            let colours = palette(ui).series;
            let values = series
                .iter()
                .flat_map(|(_, points)| *points)
                .map(|point| point[1]);
            let plot = with_honest_axis(plot, values, scale);
            let plot = if series.len() > 1 {
                with_legend(
                    plot,
                    series
                        .iter()
                        .flat_map(|(_, points)| *points)
                        .map(|point| point[0]),
                    ui,
                )
            } else {
                plot
            };
            let shown = plot.show(ui, |plot| {
                for (&(name, points), colour) in series
                    .iter()
                    .zip(colours.into_iter().cycle())
                    .filter(|((_, points), _)| !points.is_empty())
                {
                    let scaled = || {
                        points
                            .iter()
                            .map(|&[x, y]| [f64::from(x), scale * f64::from(y)])
                            .collect::<PlotPoints>()
                    };
                    plot.line(Line::new(name, scaled()).color(colour).width(1.8));
                    if points.len() <= 30 {
                        plot.points(Points::new(name, scaled()).color(colour).radius(2.5));
                    }
                }
            });
            named(shown.response, &format!("Chart: {}", self.title));
        });
    }

    /// Each series is the name of a curve and its title.
    pub fn curves(&self, ui: &mut Ui, curves: &Curves, series: &[(&str, &str)]) {
        self.lines(
            ui,
            &series
                .iter()
                .map(|&(name, title)| (title, curves.get(name)))
                .collect::<Vec<_>>(),
        );
    }

    /// A bar for each of the `groups`, made of each stack's count for it.
    pub fn stacked_bars(
        &self,
        ui: &mut Ui,
        height: f32,
        groups: &[String],
        stacks: &[(String, &[usize])],
    ) {
        self.frame(ui, height, |ui, plot| {
            let colours = palette(ui).series;
            let label = |mark: GridMark, _: &_| {
                groups
                    .get(mark.value as usize)
                    .filter(|_| mark.value >= 0.0)
                    .map_or(String::new(), |group| format!("{group:.11}"))
            };
            let every = (groups.len() as f32 * LABEL_WIDTH
                / (ui.available_width() - LEGEND_WIDTH).max(LABEL_WIDTH))
            .ceil() as usize;
            let marks = |_| {
                (0..groups.len())
                    .step_by(every.max(1))
                    .map(|at| GridMark {
                        value: at as f64,
                        step_size: every as f64,
                    })
                    .collect()
            };
            let axis = AxisHints::new_x()
                .label(self.x)
                .formatter(label)
                .label_spacing(20.0..=21.0);
            let mut plot = plot
                .custom_x_axes(vec![axis])
                .x_grid_spacer(marks)
                .include_y(0);
            if stacks.len() <= MOST_IN_A_LEGEND {
                plot = with_legend(plot, [0.0, groups.len() as f32].into_iter(), ui);
            }
            let mut heights = vec![0.0; groups.len()];
            let shown = plot.show(ui, |plot| {
                for ((name, counts), colour) in stacks.iter().zip(colours.into_iter().cycle()) {
                    let mut bars = Vec::new();
                    for (at, (&count, height)) in counts.iter().zip(&mut heights).enumerate() {
                        bars.push(
                            Bar::new(at as f64, count as f64)
                                .base_offset(*height)
                                .name(format!("{}\n{name}", groups[at]))
                                .width(0.8),
                        );
                        *height += count as f64;
                    }
                    plot.bar_chart(BarChart::new(in_a_legend(name), bars).color(colour));
                }
            });
            named(shown.response, &format!("Chart: {}", self.title));
        });
    }

    /// Points coloured by group. Returns the one under the pointer.
    pub fn map(
        &self,
        ui: &mut Ui,
        height: f32,
        groups: &[String],
        points: &[([f32; 2], usize)],
    ) -> Option<(usize, egui::Response)> {
        const SHAPES: [egui_plot::MarkerShape; 3] = [
            egui_plot::MarkerShape::Circle,
            egui_plot::MarkerShape::Diamond,
            egui_plot::MarkerShape::Up,
        ];
        self.frame(ui, height, |ui, plot| {
            let colours = palette(ui).series;
            let plot = if groups.len() <= MOST_IN_A_LEGEND {
                with_legend(plot, points.iter().map(|(at, _)| at[0]), ui)
            } else {
                plot
            };
            let shown = plot
                .show_x(false)
                .show_y(false)
                .show_grid(false)
                .show(ui, |plot| {
                    for (group, name) in groups.iter().enumerate() {
                        let own: PlotPoints = points
                            .iter()
                            .filter(|point| point.1 == group)
                            .map(|point| point.0.map(f64::from))
                            .collect();
                        plot.points(
                            Points::new(in_a_legend(name), own)
                                .color(colours[group % colours.len()])
                                .shape(SHAPES[group / colours.len() % 3])
                                .radius(3.0)
                                .allow_hover(false),
                        );
                    }
                });
            let response = named(shown.response, &format!("Chart: {}", self.title));
            let pointer = response.hover_pos()?;
            let away = |at: [f32; 2]| {
                shown
                    .transform
                    .position_from_point(&egui_plot::PlotPoint::new(at[0], at[1]))
                    .distance(pointer)
            };
            let nearest = points
                .iter()
                .map(|point| away(point.0))
                .enumerate()
                .min_by(|a, b| a.1.total_cmp(&b.1));
            nearest
                .filter(|&(_, away)| away < 16.0)
                .map(|(at, _)| (at, response))
        })
    }
}

/// About five, a round step apart. The plot's own steps are powers of ten, which often leaves one label or none.
fn round_marks(
    GridInput {
        bounds: (low, high),
        ..
    }: GridInput,
    least_step: f64,
) -> Vec<GridMark> {
    let rough = ((high - low) / 6.0).max(least_step);
    let power = 10_f64.powf(rough.log10().floor());
    let step_size = [1.0, 2.0, 5.0]
        .into_iter()
        .find(|times| times * power >= rough)
        .unwrap_or(10.0)
        * power;
    let marks = (0..8).map(|at| GridMark {
        value: ((low / step_size).ceil() + f64::from(at)) * step_size,
        step_size,
    });
    marks.take_while(|mark| mark.value <= high).collect()
}

fn mark_text(mark: GridMark, _: &std::ops::RangeInclusive<f64>) -> String {
    // Adding zero turns −0 into 0.
    format!(
        "{:.*}",
        (-mark.step_size.log10() - 1e-6).ceil().clamp(0.0, 9.0) as usize,
        mark.value + 0.0
    )
}

/// A share's axis starts at 0, and ends at 100% once the line is anywhere near. So does that of a flat line.
fn with_honest_axis(plot: Plot<'_>, values: impl Iterator<Item = f32>, scale: f64) -> Plot<'_> {
    let (low, high) = values.minmax().into_option().unwrap_or_default();
    let is_share = scale > 1.0;
    if is_share && (high > 0.3 || high == 0.0) {
        plot.include_y(0).include_y(scale)
    } else if is_share || low == high {
        plot.include_y(0).include_y(if high == 0.0 {
            1.0
        } else {
            scale * f64::from(high)
        })
    } else {
        plot
    }
}

fn in_a_legend(name: &str) -> String {
    if name.chars().count() > 24 {
        format!("{name:.23}…")
    } else {
        name.to_owned()
    }
}

/// Extends the axis past the points at `xs`, so that the legend covers none of them.
fn with_legend<'a>(plot: Plot<'a>, xs: impl Iterator<Item = f32>, ui: &Ui) -> Plot<'a> {
    let (low, high) = xs.minmax().into_option().unwrap_or_default();
    let legend = Legend::default()
        .position(Corner::RightTop)
        .background_alpha(0.85)
        .follow_insertion_order(true);
    plot.legend(legend).include_x(
        high + (high - low) * LEGEND_WIDTH
            / (ui.available_width() - LEGEND_WIDTH).max(LEGEND_WIDTH),
    )
}

/// Two charts side by side.
pub fn pair(ui: &mut Ui, left: impl FnOnce(&mut Ui), right: impl FnOnce(&mut Ui)) {
    ui.columns_const(|[a, b]| {
        a.vertical(left);
        b.vertical(right);
    });
}
