//! The table of findings. Only the rows on screen cost anything.

use std::ops::Range;

use egui::{Align, Button, Layout, Modifiers, Response, RichText, Sense, Ui};
use egui_extras::{Column, TableBuilder, TableRow};

use super::listing::Listing;
use super::selection::Selection;
use crate::calendar::spoken;
use crate::lookalike::{Finding, Kind, Precedent};
use crate::name::inert;
use crate::progress::{counted, grouped};
use crate::project::{Case, Status};
use crate::tasks::query::{Order, Query, Row, Rows};
use crate::ui::chrome::menu_item;
use crate::ui::command::{Command, ROW_MENU};
use crate::ui::pictures::Lettering;
use crate::ui::shell::Shell;
use crate::ui::store::Store;
use crate::ui::theme::{self, palette};
use crate::ui::widgets::{badge, capitalised, clipped, named, on_the_right};

/// Without the table's own padding.
const ROW_HEIGHT: f32 = 24.0;
/// A column is left out if the name would have less than this. The inspector has it all too.
const LEAST_NAME_WIDTH: f32 = 250.0;

#[derive(Clone, Copy)]
struct Heading {
    order: Order,
    title: &'static str,
    /// `None` for the one that takes what is left.
    width: Option<f32>,
}

pub struct Table<'a> {
    pub rows: &'a Rows,
    pub listing: &'a Listing,
    pub selection: &'a mut Selection,
    pub shell: &'a mut Shell,
    pub store: &'a Store,
}

impl Table<'_> {
    /// Returns the rows that are in sight.
    pub fn ui(mut self, ui: &mut Ui, query: &mut Query) -> Range<usize> {
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.spacing_mut().interact_size.y = 0.0;
        let headings = self.headings(ui);
        let ctx = ui.ctx().clone();
        let mut table = TableBuilder::new(ui)
            .id_salt(headings.len())
            .sense(Sense::CLICK)
            .auto_shrink(false)
            .animate_scrolling(false)
            .cell_layout(Layout::left_to_right(Align::Center));
        for heading in &headings {
            table = table.column(
                heading
                    .width
                    .map_or(Column::remainder(), Column::exact)
                    .clip(true),
            );
        }
        if let Some(row) = self.selection.scroll_target() {
            table = table.scroll_to_row(row, None);
            ctx.request_repaint();
        }
        let table = table.header(ROW_HEIGHT, |mut header| {
            for &heading in &headings {
                header.col(|ui| heading_ui(ui, query, heading));
            }
        });
        let mut in_sight: Option<Range<usize>> = None;
        table.body(|body| {
            body.rows(ROW_HEIGHT, self.rows.len(), |row| {
                in_sight.get_or_insert(row.index()..0).end = row.index() + 1;
                self.row_ui(row, &headings);
            });
        });
        in_sight.unwrap_or_default()
    }

    fn headings(&self, ui: &Ui) -> Vec<Heading> {
        let heading = |order, title, width| Heading {
            order,
            title,
            width,
        };
        let mut headings = vec![
            heading(Order::Score, "Level", Some(68.0)),
            heading(Order::Name, "Name", None),
            heading(Order::Brand, "Brand", Some(self.brand_width(ui))),
            heading(Order::Seen, "Seen", Some(50.0)),
            heading(Order::Source, "Source", Some(84.0)),
            heading(Order::Status, "Status", Some(132.0)),
        ];
        for least_needed in [Order::Source, Order::Seen, Order::Brand] {
            let widths = headings
                .iter()
                .map(|heading| heading.width.unwrap_or(LEAST_NAME_WIDTH));
            if widths.map(|width| width + theme::S).sum::<f32>() > ui.available_width() {
                headings.retain(|heading| heading.order != least_needed);
            }
        }
        headings
    }

    /// Enough for the longest, and for a count of others after it.
    fn brand_width(&self, ui: &Ui) -> f32 {
        const ROOM_FOR_OTHERS: f32 = 22.0;
        const WIDTH_OF_A_RELATIVE: f32 = 36.0;
        let font = egui::TextStyle::Body.resolve(ui.style());
        let mut widest: f32 = WIDTH_OF_A_RELATIVE;
        for brand in &self.store.snapshot.longest_brands {
            let galley =
                ui.painter()
                    .layout_no_wrap(brand.shown(), font.clone(), palette(ui).muted);
            widest = widest.max(galley.size().x);
        }
        widest + ROOM_FOR_OTHERS
    }

    fn row_ui(&mut self, mut cells: TableRow, headings: &[Heading]) {
        let index = cells.index();
        let (Some(row), Some(case)) = (self.rows.get(index), self.rows.leader(index)) else {
            return;
        };
        let is_ticked = self.selection.is_ticked(index);
        cells.set_selected(is_ticked || self.selection.cursor() == Some(index));
        for heading in headings {
            cells.col(|ui| match heading.order {
                Order::Score if is_ticked => drop(badge(ui, "✓", palette(ui).accent_text)),
                Order::Score => level_ui(ui, &case.finding),
                Order::Name => self.name_ui(ui, index, row, &case.finding),
                Order::Brand => brand_ui(ui, row, &case.finding),
                Order::Seen => {
                    aside(ui, row.day.strftime("%-d %b").to_string())
                        .on_hover_text(spoken(row.day));
                }
                Order::Source => drop(aside(
                    ui,
                    self.store.snapshot.source_of(case).unwrap_or("Added"),
                )),
                Order::Status => self.status_ui(ui, index, case),
            });
        }
        self.answer(&cells.response(), index);
    }

    fn answer(&mut self, response: &Response, index: usize) {
        let modifiers = response.ctx.input(|input| input.modifiers);
        if response.secondary_clicked() && self.selection.is_ticked(index) {
            self.selection.go_to(index, Modifiers::NONE);
        } else if response.clicked() || response.secondary_clicked() {
            self.selection.click(index, modifiers);
            response.ctx.request_repaint();
        }
        if response.double_clicked() && self.rows.is_campaign(index) {
            self.shell.run(Command::OpenCampaign);
        }
        response.context_menu(|ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            ui.spacing_mut().interact_size.y = 0.0;
            ui.spacing_mut().button_padding.y = 3.0;
            for (position, commands) in ROW_MENU.into_iter().enumerate() {
                if position > 0 {
                    ui.separator();
                }
                for &command in commands {
                    menu_item(ui, self.shell, command);
                }
            }
        });
    }

    fn name_ui(&mut self, ui: &mut Ui, index: usize, row: &Row, finding: &Finding) {
        ui.spacing_mut().item_spacing.x = 6.0;
        if let Some(campaign) = self
            .rows
            .campaign(index)
            .filter(|_| self.rows.is_campaign(index))
        {
            let count = badge(
                ui,
                &format!("{} ▸", grouped(row.names)),
                palette(ui).accent_text,
            );
            named(
                count,
                &format!("A campaign of {}", counted(row.names, "name")),
            );
            self.shell
                .pictures
                .plain(ui, &campaign.title, Lettering::ROW);
            return;
        }
        self.shell.pictures.spotlit(ui, finding);
        if finding.name.is_international() {
            aside(ui, finding.name.ascii());
        }
        if row.names > 1 {
            aside(ui, format!("and {}", counted(row.names - 1, "more host")));
        }
    }

    /// For an undecided row, what earlier decisions say of it.
    fn status_ui(&self, ui: &mut Ui, index: usize, case: &Case) {
        let status = self.listing.status(self.rows, index);
        let verdict = self
            .rows
            .campaign(index)
            .and_then(|campaign| campaign.verdict());
        let hint = match (verdict, case.finding.precedent) {
            _ if status != Status::New => None,
            (Some((status, names)), _) => Some(format!("Joins {} {status}", grouped(names))),
            (None, Some(Precedent::Confirmed(names))) => {
                Some(format!("Like {} confirmed", grouped(names)))
            }
            (None, Some(Precedent::Dismissed(names))) => {
                Some(format!("Like {} dismissed", grouped(names)))
            }
            (None, None) => None,
        };
        let text = match hint {
            Some(hint) => RichText::new(hint).small(),
            None => RichText::new(capitalised(status.word())),
        };
        let text = text.color(palette(ui).status(status));
        on_the_right(ui, |ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            ui.add_space(theme::XS);
            if let Some(note) = self.listing.note(self.rows, index) {
                let mark = badge(ui, "✎", palette(ui).warning);
                named(mark, "It has a note").on_hover_text(inert(note));
            }
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| clipped(ui, text));
        });
    }
}

fn aside(ui: &mut Ui, text: impl Into<String>) -> Response {
    clipped(ui, RichText::new(text).small().color(palette(ui).muted))
}

fn brand_ui(ui: &mut Ui, row: &Row, finding: &Finding) {
    let mut text = finding
        .brand
        .as_ref()
        .map(|brand| brand.shown())
        .unwrap_or_default();
    if finding.kinds.has(Kind::Relative) {
        text = "Relative".to_owned();
    } else if row.brands > 1 {
        text += &format!(" +{}", row.brands - 1);
    }
    clipped(ui, RichText::new(text).color(palette(ui).muted));
}

pub fn level_ui(ui: &mut Ui, finding: &Finding) {
    if finding.is_scored() {
        let level = finding.score.level();
        badge(ui, &capitalised(level.into()), palette(ui).level(level));
    } else {
        badge(ui, "Added", palette(ui).muted);
    }
}

fn heading_ui(ui: &mut Ui, query: &mut Query, Heading { order, title, .. }: Heading) {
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
