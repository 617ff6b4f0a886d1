//! The table of findings. Only the rows on screen cost anything.

use std::ops::Range;

use egui::{Align, Button, Layout, RichText, Sense, Ui};
use egui_extras::{Column, TableBuilder, TableRow};

use super::listing::Listing;
use super::selection::Selection;
use crate::lookalike::{Finding, Precedent};
use crate::progress::counted;
use crate::project::Case;
use crate::tasks::query::{Order, Query, Rows};
use crate::ui::pictures::{Lettering, Pictures};
use crate::ui::store::Store;
use crate::ui::theme::{self, palette};
use crate::ui::widgets::{badge, capitalised, clipped, named};

const HEADER_HEIGHT: f32 = 32.0;
const ROW_HEIGHT: f32 = 42.0;
/// In less room the name comes first. The inspector has the brand and the kind too.
const ROOM_FOR_ALL_COLUMNS: f32 = 600.0;

pub struct Table<'a> {
    pub rows: &'a Rows,
    pub listing: &'a Listing,
    pub selection: &'a mut Selection,
    pub pictures: &'a mut Pictures,
    pub store: &'a Store,
}

impl Table<'_> {
    /// Returns the rows that are in sight.
    pub fn ui(mut self, ui: &mut Ui, query: &mut Query) -> Range<usize> {
        ui.spacing_mut().item_spacing.y = 0.0;
        let has_room = ui.available_width() > ROOM_FOR_ALL_COLUMNS;
        let ctx = ui.ctx().clone();
        let mut table = TableBuilder::new(ui)
            .sense(Sense::CLICK)
            .auto_shrink(false)
            .animate_scrolling(false)
            .cell_layout(Layout::left_to_right(Align::Center))
            .column(Column::exact(76.0))
            .column(Column::remainder().clip(true))
            .columns(
                Column::exact(106.0).clip(true),
                if has_room { 2 } else { 0 },
            )
            .column(Column::exact(84.0).clip(true));
        if let Some(row) = self.selection.scroll_target() {
            table = table.scroll_to_row(row, None);
            ctx.request_repaint();
        }
        let table = table.header(HEADER_HEIGHT, |mut header| {
            let mut columns = vec![(Order::Score, "Level"), (Order::Name, "Name")];
            if has_room {
                columns.extend([(Order::Brand, "Brand"), (Order::Kind, "Kind")]);
            }
            columns.push((Order::Status, "Status"));
            for (order, title) in columns {
                header.col(|ui| heading_ui(ui, query, order, title));
            }
        });
        let mut in_sight: Option<Range<usize>> = None;
        table.body(|body| {
            body.rows(ROW_HEIGHT, self.rows.len(), |row| {
                in_sight.get_or_insert(row.index()..0).end = row.index() + 1;
                self.row_ui(row, has_room);
            });
        });
        in_sight.unwrap_or_default()
    }

    fn row_ui(&mut self, mut row: TableRow, has_room: bool) {
        let index = row.index();
        let hosts = self.rows.hosts(index);
        let Some(Case { finding, .. }) = hosts.first() else {
            return;
        };
        let is_ticked = self.selection.is_ticked(index);
        row.set_selected(is_ticked || self.selection.cursor() == Some(index));
        row.col(|ui| {
            if is_ticked {
                badge(ui, "✓", palette(ui).accent_text);
            } else {
                level_ui(ui, finding);
            }
        });
        row.col(|ui| {
            ui.vertical(|ui| self.name_ui(ui, finding, hosts.len() - 1));
        });
        if has_room {
            row.col(|ui| {
                let brand = finding
                    .brand
                    .as_ref()
                    .map(|brand| brand.shown())
                    .unwrap_or_default();
                clipped(ui, RichText::new(brand).color(palette(ui).muted));
            });
            row.col(|ui| {
                let kind = finding.kinds.iter().next().map_or("", |kind| kind.title());
                match finding.precedent {
                    Some(precedent) => precedent_ui(ui, kind, precedent),
                    None => drop(clipped(ui, RichText::new(kind).color(palette(ui).text))),
                }
            });
        }
        row.col(|ui| {
            let status = self.listing.status(hosts);
            clipped(
                ui,
                RichText::new(capitalised(status.into())).color(palette(ui).status(status)),
            );
        });
        let response = row.response();
        if response.clicked() {
            self.selection
                .click(index, response.ctx.input(|input| input.modifiers));
            response.ctx.request_repaint();
        }
    }

    fn name_ui(&mut self, ui: &mut Ui, finding: &Finding, more_hosts: usize) {
        let mut below = Vec::new();
        if finding.name.is_international() {
            below.push(finding.name.to_string());
        }
        if more_hosts > 0 {
            below.push(format!("and {}", counted(more_hosts, "more host")));
        }
        ui.add_space(if below.is_empty() { 9.0 } else { 1.0 });
        self.pictures
            .suspect(ui, finding, &self.store.aligner, Lettering::ROW);
        if !below.is_empty() {
            let text = RichText::new(below.join(" ")).monospace().size(11.0);
            clipped(ui, text.color(palette(ui).muted));
        }
    }
}

/// Under the kind, in a column that has room for only a few words.
fn precedent_ui(ui: &mut Ui, kind: &str, precedent: Precedent) {
    let text = match precedent {
        Precedent::Confirmed(count) => format!("Like {count} confirmed"),
        Precedent::Dismissed(count) => format!("Like {count} dismissed"),
    };
    ui.vertical(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.add_space(theme::XS);
        clipped(ui, RichText::new(kind).color(palette(ui).text));
        clipped(
            ui,
            RichText::new(text)
                .size(11.0)
                .color(palette(ui).accent_text),
        );
    });
}

pub fn level_ui(ui: &mut Ui, finding: &Finding) {
    if finding.is_scored() {
        let level = finding.score.level();
        badge(ui, &capitalised(level.into()), palette(ui).level(level));
    } else {
        badge(ui, "Added", palette(ui).muted);
    }
}

fn heading_ui(ui: &mut Ui, query: &mut Query, order: Order, title: &str) {
    let arrow = match (query.order == order, query.reversed) {
        (false, _) => "",
        (true, false) => " ↓",
        (true, true) => " ↑",
    };
    let text = RichText::new(format!("{title}{arrow}")).font(theme::bold(12.0));
    let button = ui.add(Button::new(text.color(palette(ui).muted)).frame(false));
    if named(button, &format!("Sort by {}", title.to_lowercase())).clicked() {
        query.reversed = query.order == order && !query.reversed;
        query.order = order;
    }
}
