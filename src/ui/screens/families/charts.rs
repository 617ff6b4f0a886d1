//! The map, the families by one of the list's columns, and how the search for them went.

use std::sync::Arc;

use egui::Ui;
use itertools::Itertools;

use super::Shown;
use crate::compute::Curves;
use crate::family::Atlas;
use crate::tasks::study::Study;
use crate::ui::charts::{self, Chart};
use crate::ui::jobs::Derived;
use crate::ui::widgets::{muted, scrolled};

/// A chart's own title, caption and axis.
const CHART_FRAME: f32 = 76.0;

#[derive(Default)]
pub struct Charts {
    /// By the study's address.
    atlas: Derived<usize, (Arc<Study>, Atlas)>,
    colours_by_column: bool,
}

impl Charts {
    fn atlas(&mut self, ui: &Ui, shown: &Shown) -> Option<Arc<(Arc<Study>, Atlas)>> {
        let atlas = self
            .atlas
            .get(ui.ctx(), &(Arc::as_ptr(shown.study()) as usize), || {
                let study = shown.study().clone();
                move |_| {
                    let atlas = Atlas::of(study.grouping(), study.families.recipe.preset);
                    Ok((study, atlas))
                }
            });
        atlas.filter(|atlas| Arc::ptr_eq(&atlas.0, shown.study()))
    }

    pub fn map_ui(&mut self, ui: &mut Ui, shown: &Shown) {
        let Some(atlas) = self.atlas(ui, shown) else {
            return drop(muted(ui, "Drawing the map…"));
        };
        let (study, atlas) = &*atlas;
        let narrowed = &shown.narrowed;
        if let Some(breakdown) = &narrowed.breakdown {
            ui.checkbox(
                &mut self.colours_by_column,
                format!("Colour by {}", breakdown.title),
            );
        }
        let mapped = atlas
            .points
            .iter()
            .filter(|&&(_, at)| narrowed.are_shown[at])
            .collect_vec();
        let families = narrowed.families();
        let breakdown = narrowed
            .breakdown
            .as_ref()
            .filter(|_| self.colours_by_column);
        let groups = match breakdown {
            Some(breakdown) => breakdown.groups.clone(),
            None => families
                .iter()
                .map(|&family| study.numbered_title(family, &shown.titles))
                .collect(),
        };
        let group_of = |at: usize| match breakdown {
            Some(breakdown) => breakdown.group_of[at],
            None => families
                .iter()
                .position(|&family| family == study.grouping().family_at(at))
                .unwrap_or_default(),
        };
        let points = mapped
            .iter()
            .map(|&&(place, at)| (place, group_of(at)))
            .collect_vec();
        let how_to_read =
            "Each point is a name, near others that are made like it. Point at one to read it.";
        let chart = Chart::of_map("A sample of each family", how_to_read);
        if let Some((point, plot)) =
            chart.map(ui, ui.available_height() - CHART_FRAME, &groups, &points)
        {
            plot.on_hover_text_at_pointer(format!(
                "{}\n{}",
                study.names()[mapped[point].1].shown(),
                groups[points[point].1]
            ));
        }
    }

    pub fn method_ui(&mut self, ui: &mut Ui, shown: &Shown) {
        let atlas = self.atlas(ui, shown);
        scrolled(ui, |ui| {
            search_ui(ui, &shown.study().families.curves);
            if let Some(atlas) = atlas {
                let meaning =
                    "Near 1 the families are far apart; near 0 they blend into each other.";
                muted(
                    ui,
                    format!(
                        "Separation (silhouette): {:.2}. {meaning}",
                        atlas.1.silhouette
                    ),
                );
            }
        });
    }
}

pub fn by_column_ui(ui: &mut Ui, shown: &Shown) {
    let narrowed = &shown.narrowed;
    let Some(breakdown) = &narrowed.breakdown else {
        return;
    };
    let stack = |family| {
        (
            shown.study().numbered_title(family, &shown.titles),
            narrowed.counts_by_group[&family].as_slice(),
        )
    };
    let chart = Chart {
        title: &format!("Families by {}", breakdown.title),
        how_to_read: "Each bar is split among the families. Point at a part to read it.",
        x: &breakdown.title,
        y: "Names",
    };
    let stacks = narrowed.families().into_iter().map(stack).collect_vec();
    chart.stacked_bars(
        ui,
        ui.available_height() - CHART_FRAME,
        &breakdown.groups,
        &stacks,
    );
}

pub fn search_ui(ui: &mut Ui, curves: &Curves) {
    let settling = "The line falls as names find their families, and flattens when they have.";
    if !curves.get("surprise").is_empty() {
        let y = "Surprise at a name";
        let chart = Chart {
            title: "Settling down",
            how_to_read: settling,
            x: "Pass",
            y,
        };
        chart.curves(ui, curves, &[("surprise", y)]);
        let method = "The list was sorted several times from different starts, by each name's ending, length, shape and pieces. \
            The families are what those sortings agreed on.";
        return drop(muted(ui, method));
    }
    let y = "Spread within families";
    let elbow = Chart {
        title: "How many families?",
        how_to_read: "More families always fit better. The bend is where more stop helping much.",
        x: "Families",
        y,
    };
    let settling = Chart {
        title: "Settling down",
        how_to_read: settling,
        x: "Batch",
        y,
    };
    match curves.get("elbow") {
        [] => settling.curves(ui, curves, &[("convergence", y)]),
        _ => charts::pair(
            ui,
            |ui| elbow.curves(ui, curves, &[("elbow", y)]),
            |ui| settling.curves(ui, curves, &[("convergence", y)]),
        ),
    }
}
