//! The t-SNE map of how the Identifier sees PhishGAN's pictures.

use egui::Ui;
use itertools::Itertools;

use crate::lookalike::Brand;
use crate::tasks::vision::{self, MapPoint};
use crate::ui::charts::Chart;
use crate::ui::command::Command;
use crate::ui::jobs::Derived;
use crate::ui::shell::Shell;
use crate::ui::store::Store;
use crate::ui::widgets::{empty_state, muted, problem};

/// More colours than this cannot be told apart.
const MOST_BRANDS: usize = 12;

#[derive(Default)]
pub struct Map(Derived<(Vec<Brand>, u64), Vec<MapPoint>>);

impl Map {
    pub fn ui(&mut self, ui: &mut Ui, shell: &mut Shell, store: &Store) {
        let brands = store
            .snapshot
            .brands
            .iter()
            .take(MOST_BRANDS)
            .cloned()
            .collect_vec();
        if brands.is_empty() {
            return empty_state(
                ui,
                "No brands to map",
                "Add a few, and see whether their disguises stay apart.",
                |ui| crate::ui::screens::offer(ui, shell, Command::AddBrands),
            );
        }
        let Some(hardware) = shell.hardware_ui(ui) else {
            return;
        };
        let points = self.0.get(
            ui.ctx(),
            &(brands.clone(), store.snapshot.models_edition),
            || {
                let (models, brands) = (store.snapshot.models.clone(), brands.clone());
                move |progress| vision::map(&models, &brands, &hardware, progress)
            },
        );
        let Some(points) = points.filter(|_| !self.0.is_working()) else {
            return match self.0.error() {
                Some(error) => problem(ui, error),
                None => drop(muted(ui, "Drawing and placing the pictures…")),
            };
        };
        let how_to_read = "Each point is one of PhishGAN's pictures; point at it to see it. Separate clouds mean that the brands are told apart.";
        let chart = Chart::of_map("How the Identifier sees the fakes", how_to_read);
        let groups = brands
            .iter()
            .map(|brand| brand.domain.shown())
            .collect_vec();
        let places = points
            .iter()
            .map(|point| (point.at, point.brand))
            .collect_vec();
        if let Some((at, plot)) = chart.map(ui, ui.available_height() - 76.0, &groups, &places) {
            plot.on_hover_ui_at_pointer(|ui| {
                drop(
                    shell
                        .pictures
                        .strip(ui, &points[at].picture, &groups[points[at].brand]),
                )
            });
        }
    }
}
