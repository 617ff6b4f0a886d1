//! The evidence that the project holds about a name.

use egui::Ui;

use crate::calendar::spoken_time;
use crate::lookup::{Observation, State};
use crate::name::Name;
use crate::name::inert;
use crate::project::{Mark, Status};
use crate::ui::command::STATUSES;
use crate::ui::store::Store;
use crate::ui::theme::palette;
use crate::ui::widgets::choose;
use crate::ui::widgets::{badge, capitalised, caption, cell, clipped, muted};

pub fn state_ui(ui: &mut Ui, seen: &Observation) {
    let colours = palette(ui);
    let colour = if seen.state == State::Registered {
        colours.danger
    } else {
        ui.visuals().weak_text_color()
    };
    badge(ui, &capitalised(seen.state.into()), colour).on_hover_text(inert(&seen.basis));
}

pub fn ui(ui: &mut Ui, seen: Option<&Observation>) {
    let Some(seen) = seen else {
        return drop(muted(ui, "Unknown until it is looked up."));
    };
    ui.horizontal(|ui| {
        state_ui(ui, seen);
        caption(ui, format!("as of {}", spoken_time(seen.when())));
    });
    if let Some((time, change)) = &seen.change {
        let time = spoken_time(jiff::Timestamp::from_second(*time).unwrap_or_default());
        ui.label(
            egui::RichText::new(format!("{}, seen on {time}", capitalised(&inert(change))))
                .color(palette(ui).danger),
        );
    }
    ui.scope(|ui| {
        (
            ui.spacing_mut().interact_size.y,
            ui.spacing_mut().item_spacing.y,
        ) = (18.0, 2.0);
        for (title, value) in seen
            .facts()
            .into_iter()
            .filter_map(|(_, title, value)| Some((title, value?)))
        {
            ui.horizontal(|ui| {
                cell(ui, 92.0, |ui| caption(ui, title));
                clipped(ui, value);
            });
        }
    });
}

/// For a name in a table other than the findings.
pub fn decision_ui(ui: &mut Ui, store: &Store, name: &Name, mut status: Status) {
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
}
