//! The table of findings. Only the rows on screen cost anything.

use std::collections::BTreeSet;
use std::sync::Arc;

use egui::{Align, Button, Key, Layout, Modifiers, RichText, Sense, Ui};
use egui_extras::{Column, TableBuilder};

use crate::progress::counted;
use crate::project::Status;
use crate::tasks::query::{Order, Query, Rows};
use crate::tasks::snapshot::Case;
use crate::ui::pictures::Lettering;
use crate::ui::shell::Shell;
use crate::ui::store::Store;
use crate::ui::theme::{self, palette};
use crate::ui::widgets::{badge, capitalised, clipped, named};

const ROW_HEIGHT: f32 = 42.0;

#[derive(Default)]
pub struct Table {
    pub cursor: usize,
    scroll_to_cursor: bool,
    /// The selected rows or, after "select all", those that are not.
    toggled: BTreeSet<usize>,
    all: bool,
}

impl Table {
    pub fn selected(&self, rows: usize) -> usize {
        if self.all {
            rows.saturating_sub(self.toggled.len())
        } else {
            self.toggled.len()
        }
    }

    /// The selected rows, or `otherwise` if there are none.
    pub fn chosen(
        &self,
        rows: usize,
        otherwise: std::ops::Range<usize>,
    ) -> Box<dyn Iterator<Item = usize> + Send> {
        let toggled = self.toggled.clone();
        match (self.selected(rows), self.all) {
            (0, _) => Box::new(otherwise),
            (_, true) => Box::new((0..rows).filter(move |row| !toggled.contains(row))),
            (_, false) => Box::new(toggled.into_iter()),
        }
    }

    pub fn select_all(&mut self) {
        (self.toggled, self.all) = (BTreeSet::new(), true);
    }

    fn select(&mut self, row: usize, selected: bool) {
        _ = if selected != self.all {
            self.toggled.insert(row)
        } else {
            self.toggled.remove(&row)
        };
    }

    fn is_selected(&self, row: usize) -> bool {
        self.toggled.contains(&row) != self.all
    }

    /// After a decision, the next row is ready for the next key.
    pub fn move_on(&mut self, rows: usize) {
        *self = Self {
            cursor: (self.cursor + 1).min(rows - 1),
            scroll_to_cursor: true,
            ..Self::default()
        };
    }

    /// With Shift, the rows passed over are selected.
    fn go_to(&mut self, row: usize, modifiers: Modifiers) {
        if modifiers.shift {
            (self.cursor.min(row)..=self.cursor.max(row))
                .for_each(|passed| self.select(passed, true));
        }
        self.cursor = row;
    }

    /// Keeps the cursor on its finding when the project changes, or else in its place. A new query starts at the top.
    pub fn carry_over(&mut self, old: Option<&Rows>, new: &Rows) {
        if old.is_some_and(|old| old.query != new.query) {
            return *self = Self {
                scroll_to_cursor: true,
                ..Self::default()
            };
        }
        let moved = |row: usize| new.position_of(old?.get(row)?.stored);
        let same = moved(self.cursor);
        // "All" meant the rows that were there, not any that have arrived since.
        let all = self.all
            && old.is_some_and(|old| {
                Arc::ptr_eq(&old.snapshot.findings, &new.snapshot.findings)
                    && old.len() == new.len()
            });
        (self.toggled, self.all) = (
            self.toggled
                .iter()
                .filter(|_| all == self.all)
                .filter_map(|&row| moved(row))
                .collect(),
            all,
        );
        self.cursor = same.unwrap_or(self.cursor).min(new.len().saturating_sub(1));
    }

    fn follow_keys(&mut self, ui: &Ui, rows: usize) {
        if ui.ctx().text_edit_focused()
            || ui.memory(|memory| memory.top_modal_layer().is_some())
            || egui::Popup::is_any_open(ui.ctx())
        {
            return;
        }
        for (key, step) in [
            (Key::ArrowUp, -1),
            (Key::ArrowDown, 1),
            (Key::PageUp, -10),
            (Key::PageDown, 10),
            (Key::Home, -1 << 30),
            (Key::End, 1 << 30),
        ] {
            for modifiers in [Modifiers::SHIFT, Modifiers::NONE] {
                let presses = ui.input_mut(|input| input.count_and_consume_key(modifiers, key));
                if presses > 0 {
                    self.go_to(
                        self.cursor
                            .saturating_add_signed(step * presses as isize)
                            .min(rows - 1),
                        modifiers,
                    );
                    self.scroll_to_cursor = true;
                }
            }
        }
        if ui.memory(|memory| memory.focused().is_none())
            && ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Space))
        {
            self.select(self.cursor, !self.is_selected(self.cursor));
        }
        if ui.input(|input| input.key_pressed(Key::Escape)) {
            (self.toggled, self.all) = Default::default();
        }
    }

    pub fn ui(
        &mut self,
        ui: &mut Ui,
        shell: &mut Shell,
        store: &Store,
        rows: &Rows,
        query: &mut Query,
    ) {
        let before = self.cursor;
        self.follow_keys(ui, rows.len());
        let colours = palette(ui);
        ui.spacing_mut().item_spacing.y = 0.0;
        // The name comes first. The inspector has the brand and the kind too.
        let has_room = ui.available_width() > 600.0;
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
        if std::mem::take(&mut self.scroll_to_cursor) {
            table = table.scroll_to_row(self.cursor, None);
        }
        let table = table.header(32.0, |mut header| {
            for (order, title) in [
                (Order::Score, "Level"),
                (Order::Name, "Name"),
                (Order::Brand, "Brand"),
                (Order::Kind, "Kind"),
                (Order::Status, "Status"),
            ]
            .into_iter()
            .filter(|(order, _)| has_room || !matches!(order, Order::Brand | Order::Kind))
            {
                header.col(|ui| {
                    let arrow = if query.order != order {
                        ""
                    } else if query.reversed {
                        " ↑"
                    } else {
                        " ↓"
                    };
                    let text = RichText::new(format!("{title}{arrow}"))
                        .font(theme::bold(12.0))
                        .color(colours.muted);
                    if named(
                        ui.add(Button::new(text).frame(false)),
                        &format!("Sort by {}", title.to_lowercase()),
                    )
                    .clicked()
                    {
                        (query.order, query.reversed) =
                            (order, query.order == order && !query.reversed);
                    }
                });
            }
        });
        table.body(|body| {
            body.rows(ROW_HEIGHT, rows.len(), |mut row| {
                let Some(Case { stored, status, .. }) = rows.get(row.index()) else {
                    return;
                };
                let (more, selected) = (
                    rows.hosts(row.index()).len() - 1,
                    self.is_selected(row.index()),
                );
                // A host that arrived after the others were decided makes the row new again.
                let status = if rows
                    .hosts(row.index())
                    .take(100)
                    .any(|host| host.status == Status::New)
                {
                    Status::New
                } else {
                    status
                };
                let (finding, level) = (&stored.finding, stored.finding.score.level());
                row.set_selected(row.index() == self.cursor || selected);
                row.col(|ui| {
                    drop(badge(
                        ui,
                        &if selected {
                            "✓".to_owned()
                        } else {
                            capitalised(level.into())
                        },
                        colours.level(level),
                    ))
                });
                row.col(|ui| {
                    ui.vertical(|ui| {
                        let punycode = finding
                            .name
                            .is_international()
                            .then(|| finding.name.to_string());
                        let below = punycode
                            .into_iter()
                            .chain(
                                (more > 0).then(|| format!("and {}", counted(more, "more host"))),
                            )
                            .collect::<Vec<_>>()
                            .join(" ");
                        ui.add_space(if below.is_empty() { 9.0 } else { 1.0 });
                        shell.pictures.suspect(
                            ui,
                            &finding.name,
                            &finding.brand,
                            &store.aligner,
                            Lettering::ROW,
                        );
                        if !below.is_empty() {
                            clipped(
                                ui,
                                RichText::new(below)
                                    .monospace()
                                    .size(11.0)
                                    .color(colours.muted),
                            );
                        }
                    });
                });
                if has_room {
                    row.col(|ui| {
                        drop(clipped(
                            ui,
                            RichText::new(finding.brand.shown()).color(colours.muted),
                        ))
                    });
                    let kind = finding.kinds.iter().next().map_or("", |kind| kind.title());
                    row.col(|ui| drop(clipped(ui, RichText::new(kind).color(colours.text))));
                }
                row.col(|ui| {
                    drop(clipped(
                        ui,
                        RichText::new(capitalised(status.into())).color(colours.status(status)),
                    ))
                });
                if row.response().clicked() {
                    let modifiers = row.response().ctx.input(|input| input.modifiers);
                    match modifiers {
                        Modifiers { command: true, .. } => self.select(row.index(), !selected),
                        Modifiers { shift: false, .. } => {
                            (self.toggled, self.all) = Default::default()
                        }
                        _ => {}
                    }
                    self.go_to(row.index(), modifiers);
                }
            });
        });
        if self.cursor != before {
            ui.ctx().request_repaint();
        }
    }
}
