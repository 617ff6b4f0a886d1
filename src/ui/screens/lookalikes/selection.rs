//! The row that a key acts on, and the rows that are ticked. Only the user moves them.

use std::collections::BTreeSet;
use std::ops::Range;

use egui::{Key, Modifiers, Ui};

use crate::tasks::query::Rows;

/// The table is told in one frame, scrolls in the next, and shows the row in the third.
const FRAMES_TO_SCROLL: u8 = 3;
const ROWS_A_PAGE: isize = 10;
const MOVES: [(Key, isize); 6] = [
    (Key::ArrowUp, -1),
    (Key::ArrowDown, 1),
    (Key::PageUp, -ROWS_A_PAGE),
    (Key::PageDown, ROWS_A_PAGE),
    (Key::Home, isize::MIN),
    (Key::End, isize::MAX),
];

#[derive(Default)]
pub struct Selection {
    row: usize,
    /// There is no cursor, so no key decides. An arrow brings it back to `row`.
    is_parked: bool,
    /// The ticked rows or, after "select all", those that are not.
    toggled: BTreeSet<usize>,
    all: bool,
    /// Counts down while the table scrolls to the cursor.
    frames_to_scroll: u8,
}

impl Selection {
    pub fn at(row: usize) -> Self {
        Self {
            row,
            frames_to_scroll: FRAMES_TO_SCROLL,
            ..Self::default()
        }
    }

    pub fn cursor(&self) -> Option<usize> {
        (!self.is_parked).then_some(self.row)
    }

    pub fn reveal(&mut self) {
        self.frames_to_scroll = FRAMES_TO_SCROLL;
    }

    /// The row to scroll to in this frame, if any.
    pub fn scroll_target(&mut self) -> Option<usize> {
        self.frames_to_scroll = self.frames_to_scroll.checked_sub(1)?;
        Some(self.row)
    }

    /// Whether a key would act on one row, which the user has scrolled out of sight.
    pub fn is_scrolled_away(&self, in_sight: &Range<usize>, rows: usize) -> bool {
        self.ticked(rows) == 0 && self.frames_to_scroll == 0 && !in_sight.contains(&self.row)
    }

    pub fn park(&mut self) {
        *self = Self {
            row: self.row,
            is_parked: true,
            ..Self::default()
        };
    }

    /// The same rows were listed again. If the cursor's is gone, no other takes its place.
    pub fn carry_over(&mut self, old: &Rows, new: &Rows) {
        let same_row = old.key(self.row).and_then(|key| new.position_of(&key));
        let is_parked = self.is_parked || (same_row.is_none() && !old.is_empty());
        let row = same_row
            .unwrap_or(self.row)
            .min(new.len().saturating_sub(1));
        *self = Self {
            is_parked,
            ..Self::at(row)
        };
    }

    pub fn ticked(&self, rows: usize) -> usize {
        if self.all {
            rows.saturating_sub(self.toggled.len())
        } else {
            self.toggled.len()
        }
    }

    pub fn is_ticked(&self, row: usize) -> bool {
        self.toggled.contains(&row) != self.all
    }

    /// The ticked rows, or else the cursor's.
    pub fn chosen(&self, rows: usize) -> Vec<usize> {
        if self.ticked(rows) == 0 {
            self.cursor()
                .into_iter()
                .filter(|&row| row < rows)
                .collect()
        } else if self.all {
            (0..rows).filter(|&row| self.is_ticked(row)).collect()
        } else {
            self.toggled.iter().copied().collect()
        }
    }

    pub fn tick_all(&mut self) {
        self.toggled.clear();
        self.all = true;
        self.is_parked = false;
    }

    fn tick_none(&mut self) {
        self.toggled.clear();
        self.all = false;
    }

    fn tick(&mut self, row: usize, ticked: bool) {
        if ticked == self.all {
            self.toggled.remove(&row);
        } else {
            self.toggled.insert(row);
        }
    }

    /// After a decision on `chosen`, the next row is ready for the next key.
    pub fn move_past(&mut self, chosen: &[usize], rows: usize) {
        let mut next = self.row;
        while chosen.binary_search(&next).is_ok() {
            next += 1;
        }
        *self = Self::at(next.min(rows.saturating_sub(1)));
    }

    /// With Shift, the rows passed over are ticked.
    pub fn go_to(&mut self, row: usize, modifiers: Modifiers) {
        if modifiers.shift {
            for passed in self.row.min(row)..=self.row.max(row) {
                self.tick(passed, true);
            }
        }
        self.row = row;
        self.is_parked = false;
    }

    pub fn click(&mut self, row: usize, modifiers: Modifiers) {
        if modifiers.command {
            self.tick(row, !self.is_ticked(row));
        } else if !modifiers.shift {
            self.tick_none();
        }
        self.go_to(row, modifiers);
    }

    pub fn follow_keys(&mut self, ui: &Ui, rows: usize) {
        if rows == 0 || !has_the_keys(ui) {
            return;
        }
        let is_pressed = |modifiers, key| ui.input_mut(|input| input.consume_key(modifiers, key));
        for (key, step) in MOVES {
            for modifiers in [Modifiers::SHIFT, Modifiers::NONE] {
                if is_pressed(modifiers, key) {
                    let step = if self.is_parked && matches!(step, -1 | 1) {
                        0
                    } else {
                        step
                    };
                    self.go_to(
                        self.row.saturating_add_signed(step).min(rows - 1),
                        modifiers,
                    );
                    self.reveal();
                }
            }
        }
        let nothing_has_focus = ui.memory(|memory| memory.focused().is_none());
        if !self.is_parked && nothing_has_focus && is_pressed(Modifiers::NONE, Key::Space) {
            self.tick(self.row, !self.is_ticked(self.row));
        }
        if ui.input(|input| input.key_pressed(Key::Escape)) {
            self.tick_none();
        }
    }
}

/// No dialog, field or menu is in front of the table.
pub fn has_the_keys(ui: &Ui) -> bool {
    let is_in_dialog = ui.memory(|memory| memory.top_modal_layer().is_some());
    !is_in_dialog && !ui.ctx().text_edit_focused() && !egui::Popup::is_any_open(ui.ctx())
}
