//! Chooses where models run, and shows how fast each device was measured to be.

use egui::{Grid, Ui};
use strum::IntoEnumIterator;

use super::{Dialog, State, close_ui};
use crate::compute::Choice;
use crate::progress::grouped;
use crate::tasks::devices::{Known, Work};
use crate::ui::events::Event;
use crate::ui::jobs::Derived;
use crate::ui::shell::Shell;
use crate::ui::store::Store;
use crate::ui::widgets::{caption, card, muted};

const JOB: &str = "Timing the devices";

/// By whether they are being timed, so that new rates are read.
#[derive(Default)]
pub struct Devices(Derived<bool, Vec<Known>>);

fn rates_ui(ui: &mut Ui, device: &Known) {
    Grid::new(&device.description)
        .min_row_height(16.0)
        .spacing([16.0, 2.0])
        .show(ui, |ui| {
            for work in Work::iter() {
                caption(ui, work.title());
                match device.rate(work).map(|rate| rate.a_second) {
                    Some(0.0) => caption(ui, "Failed. The log says why"),
                    Some(rate) if rate < 100.0 => ui.label(format!("{rate:.1}")),
                    Some(rate) => ui.label(grouped(rate as u64)),
                    None => caption(ui, "Not timed yet"),
                };
                ui.end_row();
            }
        });
}

impl Dialog for Devices {
    fn title(&self) -> String {
        "Where models run".to_owned()
    }

    fn ui(&mut self, ui: &mut Ui, shell: &mut Shell, _: Option<&Store>) -> State {
        let is_timing = shell.jobs.iter().any(|job| job.name == JOB);
        let picker = shell.picker();
        let known = self
            .0
            .get(ui.ctx(), &is_timing, || move |_| Ok(picker.known()));
        let before = shell.preferences.device;
        let mut choice = if before == Choice::Gpu {
            Choice::Adapter(0)
        } else {
            before
        };
        let mut is_changed = ui
            .radio_value(&mut choice, Choice::Auto, "The fastest for each job")
            .changed();
        muted(
            ui,
            "Small jobs take the processor. Before the first large job of a kind, each device is timed for a second or so.",
        );
        egui::ScrollArea::vertical()
            .max_height(300.0)
            .show(ui, |ui| {
                for device in known.as_deref().into_iter().flatten() {
                    card(ui, |ui| {
                        is_changed |= ui
                            .radio_value(&mut choice, device.choice, &device.description)
                            .changed();
                        rates_ui(ui, device);
                    });
                }
            });
        if is_changed {
            shell.change_preferences(|preferences| preferences.device = choice);
        }
        close_ui(ui, |ui| {
            if ui
                .add_enabled(!is_timing, egui::Button::new("Time them now"))
                .clicked()
            {
                let picker = shell.picker();
                shell.start(JOB, move |progress| {
                    picker.measure_all(progress)?;
                    Ok(Event::Done("Timed the devices.".to_owned()))
                });
            }
        })
    }
}
