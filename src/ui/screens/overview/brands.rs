//! How each brand stands.

use egui::{Align, Layout, RichText, Ui, vec2};

use super::{is_followed, with_status};
use crate::lookalike::Level;
use crate::name::Name;
use crate::progress::grouped;
use crate::project::{Filter, Status};
use crate::tasks::overview::Tally;
use crate::ui::theme::{self, S, palette};
use crate::ui::widgets::{caption, clipped, on_the_right, scrolled_rows, title};

const ROW_HEIGHT: f32 = 24.0;

struct Column {
    title: &'static str,
    width: f32,
    status: Status,
    level: Option<Level>,
    count: fn(&Tally) -> usize,
}

const COLUMNS: [Column; 4] = [
    Column {
        title: "Undecided",
        width: 64.0,
        status: Status::New,
        level: None,
        count: |tally| tally.undecided,
    },
    Column {
        title: "High",
        width: 36.0,
        status: Status::New,
        level: Some(Level::High),
        count: |tally| tally.high,
    },
    Column {
        title: "Confirmed",
        width: 66.0,
        status: Status::Confirmed,
        level: None,
        count: |tally| tally.confirmed,
    },
    Column {
        title: "Reported",
        width: 58.0,
        status: Status::Reported,
        level: None,
        count: |tally| tally.reported,
    },
];

/// A name on the left, and a cell for each column on the right.
fn line_ui(ui: &mut Ui, name: RichText, mut cell: impl FnMut(&mut Ui, &Column)) {
    on_the_right(ui, |ui| {
        ui.add_space(S);
        for column in COLUMNS.iter().rev() {
            let size = vec2(column.width, ROW_HEIGHT);
            ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), |ui| {
                ui.set_width(column.width);
                cell(ui, column);
            });
        }
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            ui.add_space(S);
            clipped(ui, name)
        });
    });
}

/// Returns the findings that the user has asked to see.
pub fn ui(ui: &mut Ui, brands: &[(Name, Tally)]) -> Option<Filter> {
    ui.spacing_mut().item_spacing.y = 2.0;
    ui.spacing_mut().interact_size.y = ROW_HEIGHT;
    title(ui, "Every brand");
    caption(
        ui,
        "The one with most to do is first. Choose a number to see its names.",
    );
    let heading = |text| RichText::new(text).font(theme::bold(12.0)).weak();
    ui.horizontal(|ui| {
        line_ui(ui, heading("Brand"), |ui, column| {
            drop(ui.label(heading(column.title)))
        })
    });
    let mut chosen = None;
    scrolled_rows(ui, ROW_HEIGHT, brands.len(), |ui, row| {
        let (brand, tally) = &brands[row];
        if row % 2 == 0 {
            ui.painter()
                .rect_filled(ui.max_rect(), 4, palette(ui).sunken);
        }
        line_ui(ui, RichText::new(brand.shown()), |ui, column| {
            let count = (column.count)(tally);
            if count == 0 {
                ui.label(RichText::new("–").weak());
                return;
            }
            ui.label(RichText::new(grouped(count)).color(palette(ui).status(column.status)));
            let name = format!("{} for {}: {count}", column.title, brand.shown());
            if is_followed(ui, ui.max_rect(), &name) {
                chosen = Some(Filter {
                    brand: Some(brand.clone()),
                    level: column.level,
                    ..with_status(column.status)
                });
            }
        });
    });
    chosen
}
