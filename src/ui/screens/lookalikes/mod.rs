//! The findings: a table to search, filter and sort, and an inspector for the chosen one.

mod actions;
mod campaign;
mod empty;
mod filters;
mod heading;
mod inspector;
mod listing;
mod record;
mod selection;
mod table;
mod triage;

use std::ops::Range;
use std::sync::Arc;

use egui::Ui;

pub use filters::sensitivity_title;

use super::swaps::Swaps;
use super::{View, offer, side_panel, urge};
use crate::progress::counted;
use crate::project::{CheckId, Filter, Status};
use crate::tasks::query::{Query, RowKey, Rows};
use crate::ui::command::Command;
use crate::ui::dialogs;
use crate::ui::jobs::Derived;
use crate::ui::shell::Shell;
use crate::ui::store::Store;
use crate::ui::theme::M;
use crate::ui::widgets::{self, caption, clipped, header, muted, problem, scrolled};
use heading::Totals;
use listing::Listing;
use selection::Selection;
use table::Table;
use triage::{Chosen, Triage};

#[derive(Default)]
pub struct Lookalikes {
    query: Query,
    listing: Listing,
    /// The project's revision when the rows came. Decisions since then may have changed the scores.
    listed_at: u64,
    totals: Derived<(String, u64), Totals>,
    selection: Selection,
    in_sight: Range<usize>,
    triage: Triage,
    /// The lists that the user has left to look into a row, each with that row.
    way_back: Vec<(Query, Option<RowKey>)>,
    /// Where the cursor goes in the next rows.
    row_to_find: Option<RowKey>,
    progress: Derived<(usize, u64), (usize, heading::Progress)>,
    last_progress: heading::Progress,
    campaign: campaign::CampaignCard,
    inspector: inspector::Inspector,
    record: record::Record,
    swaps: Swaps,
    focus_search: bool,
    /// The user has started a check, and has done nothing here since.
    awaits_check: bool,
    /// The user has just changed what there is to list, so the rows follow when that is saved.
    awaits_change: bool,
    /// The next rows open at their top, even if they are of the same query.
    opens_at_top: bool,
    /// An export was asked for while the rows were being listed.
    awaits_export: bool,
}

impl Lookalikes {
    pub fn show(&mut self, filter: Filter) {
        self.query.filter = filter;
        self.way_back.clear();
        self.listing.list_again();
        self.selection.park();
        self.opens_at_top = true;
        self.awaits_check = false;
        self.awaits_change = true;
    }

    /// Puts the cursor away, so that no key is on its way to a row when the check's own rows come.
    pub fn await_check(&mut self) {
        self.selection.park();
        self.awaits_check = true;
    }

    /// Opens what is new, unless the user has gone back to work. Then it waits to be asked for.
    pub fn check_finished(&mut self, news: Vec<CheckId>) {
        if self.awaits_check {
            self.show(Filter {
                new_in: news,
                ..Filter::default()
            });
            self.awaits_change = false;
        }
    }

    pub fn check_failed(&mut self) {
        self.awaits_check = false;
    }

    fn refresh(&mut self, ctx: &egui::Context, store: &Store) {
        let has_no_rows = self
            .listing
            .rows
            .as_ref()
            .is_some_and(|rows| rows.is_empty());
        if self.listing.is_outdated(store)
            && (self.awaits_change || has_no_rows)
            && !self.awaits_check
        {
            // Rows that come unasked get no cursor.
            if !self.awaits_change {
                self.selection.park();
            }
            self.listing.list_again();
            self.awaits_change = false;
        }
        if let Some(old) = self.listing.update(ctx, store, &self.query)
            && let Some(new) = &self.listing.rows
        {
            match &old {
                _ if self.awaits_check => {}
                Some(old) if old.query == new.query && !self.opens_at_top => {
                    self.selection.carry_over(old, new)
                }
                _ => {
                    let row = self
                        .row_to_find
                        .take()
                        .and_then(|key| new.position_of(&key));
                    self.selection = Selection::at(row.unwrap_or(0));
                }
            }
            self.listed_at = store.revision;
            self.opens_at_top &= new.query != self.query;
            // Freeing a million findings would drop a frame.
            rayon::spawn(move || drop(old));
        }
        self.listing
            .follow(ctx, store, self.in_sight.clone(), self.selection.cursor());
    }

    /// The user is at work on the rows, so from here on they change only on request.
    fn hold_rows(&mut self) {
        self.awaits_check = false;
        self.awaits_change = false;
    }

    /// `None` while the rows on screen are about to be replaced.
    fn current_rows(&self) -> Option<&Arc<Rows>> {
        let rows = self.listing.rows.as_ref()?;
        (rows.query == self.query && !self.opens_at_top).then_some(rows)
    }

    fn chosen(&self) -> Option<Chosen> {
        let rows = self.current_rows()?.clone();
        let positions: Arc<[usize]> = self.selection.chosen(rows.len()).into();
        (!positions.is_empty()).then_some(Chosen { rows, positions })
    }

    /// The checks that have come since the rows were listed.
    fn arrivals(&self, store: &Store) -> Vec<CheckId> {
        let listed_at = self
            .listing
            .rows
            .as_ref()
            .and_then(|rows| rows.latest_check);
        let checks = store.snapshot.checks.iter().map(|check| check.id);
        checks
            .take_while(|&check| Some(check) > listed_at)
            .collect()
    }

    fn show_arrivals(&mut self, store: &Store) {
        let arrivals = self.arrivals(store);
        if arrivals.is_empty() && !self.listing.is_outdated(store) && self.is_worked_through() {
            self.show(self.query.filter.undecided());
        } else if arrivals.is_empty() {
            self.listing.list_again();
        } else {
            self.show(Filter {
                new_in: arrivals,
                ..Filter::default()
            });
        }
        self.awaits_change = false;
    }

    fn details_ui(
        &mut self,
        ui: &mut Ui,
        shell: &mut Shell,
        store: &Store,
        rows: &Rows,
        cursor: usize,
    ) {
        let Some(part) = rows.parts(cursor).next() else {
            return;
        };
        let case = &part[0];
        let ticked = self.selection.ticked(rows.len());
        let frame = egui::Frame::new().inner_margin(egui::Margin {
            top: M as i8,
            ..egui::Margin::ZERO
        });
        egui::Panel::bottom("decide").frame(frame).show(ui, |ui| {
            let scope = match ticked {
                0 => self.scope(rows, cursor),
                _ => format!("Decides the {}", counted(ticked, "selected row")),
            };
            clipped(ui, egui::RichText::new(scope).small().weak());
            Triage::buttons_ui(ui, shell, self.listing.status(rows, cursor));
            let mut triage = std::mem::take(&mut self.triage);
            triage.note_ui(
                ui,
                store,
                &case.finding.name,
                &self.listing.standing(case).note,
                ticked,
                || self.chosen(),
            );
            self.triage = triage;
        });
        scrolled(ui, |ui| {
            if rows.is_campaign(cursor) {
                return self
                    .campaign
                    .ui(ui, shell, store, &self.listing, rows, cursor);
            }
            self.inspector.ui(ui, shell, store, case);
            if let Some(campaign) = rows
                .campaign(cursor)
                .filter(|of| of.names() > part.len() as u64)
            {
                self.campaign.membership_ui(ui, shell, store, campaign);
            }
            if let Some(mark) = self
                .record
                .ui(ui, shell, store, &self.listing, rows.cases(cursor))
            {
                self.triage.decide_alone(store, rows.key(cursor), mark);
            }
            self.inspector.address_bars_ui(ui, shell, &case.finding);
        });
    }

    /// What a key on the row would decide.
    fn scope(&self, rows: &Rows, row: usize) -> String {
        if !rows.is_campaign(row) {
            return record::scope(rows.cases(row));
        }
        match self.listing.status(rows, row) {
            Status::New => "Decides every undecided name in this row".to_owned(),
            status => format!("Decides again the {status} names in this row"),
        }
    }

    fn follow_arrows(ui: &Ui, shell: &mut Shell) {
        for command in [Command::OpenCampaign, Command::Back] {
            let is_pressed = |keys| ui.input_mut(|input| input.consume_shortcut(&keys));
            if selection::has_the_keys(ui) && command.shortcut().is_some_and(is_pressed) {
                shell.run(command);
            }
        }
    }
}

impl View for Lookalikes {
    fn enter(&mut self, store: &Store) {
        self.awaits_export = false;
        let may_have_learnt = self.listed_at != store.revision;
        if (self.listing.is_outdated(store) || may_have_learnt) && !self.awaits_check {
            self.listing.list_again();
        }
    }

    fn side_ui(&mut self, ui: &mut Ui, shell: &mut Shell, store: &Store) {
        self.refresh(ui.ctx(), store);
        if self.awaits_export && self.current_rows().is_some() {
            self.awaits_export = false;
            shell.run(Command::Export);
        }
        Self::follow_arrows(ui, shell);
        let Some(rows) = self.listing.rows.clone().filter(|rows| !rows.is_empty()) else {
            return;
        };
        let before = self.selection.cursor();
        self.selection.follow_keys(ui, rows.len());
        if self.selection.cursor() != before {
            self.hold_rows();
        }
        side_panel(ui, |ui| match self.selection.cursor() {
            Some(cursor) => self.details_ui(ui, shell, store, &rows, cursor),
            None => {
                muted(ui, "No row is chosen.");
                caption(ui, "Click one, or press an arrow key.");
            }
        });
    }

    fn ui(&mut self, ui: &mut Ui, shell: &mut Shell, store: &Store) {
        let rows = self.listing.rows.clone();
        let is_unused = store.snapshot.is_unused();
        let summary = if is_unused {
            "Names that imitate your brands.".to_owned()
        } else {
            self.summary(ui.ctx(), store)
        };
        self.last_progress = self.progress(ui.ctx(), store);
        header(ui, "Lookalikes", &summary, |ui| {
            urge(ui, shell, Command::CheckList);
            if !is_unused {
                offer(ui, shell, Command::Export);
                self.arrivals_ui(ui, shell, store);
            }
        });
        let focus_search = std::mem::take(&mut self.focus_search);
        if is_unused {
            return scrolled(ui, |ui| self.first_steps_ui(ui, shell, store));
        }
        let before = (self.query.clone(), self.selection.cursor());
        let sensitivity = filters::ui(ui, &mut self.query, &store.snapshot, focus_search);
        self.way_back_ui(ui, shell);
        if let Some(error) = self.listing.error() {
            problem(ui, error);
        }
        match &rows {
            Some(rows) if rows.is_empty() => self.no_rows_ui(ui, &rows.query.filter),
            Some(rows) => {
                let table = Table {
                    rows,
                    listing: &self.listing,
                    selection: &mut self.selection,
                    shell,
                    store,
                };
                let frame = widgets::card_frame(ui).inner_margin(1);
                self.in_sight = frame.show(ui, |ui| table.ui(ui, &mut self.query)).inner;
            }
            None => {}
        }
        if (&self.query, self.selection.cursor()) != (&before.0, before.1) {
            self.hold_rows();
            ui.ctx().request_repaint();
        }
        if let Some(sensitivity) = sensitivity {
            self.awaits_change = true;
            store.change(move |project| project.set_sensitivity(sensitivity));
        }
        self.listing.follow(
            ui.ctx(),
            store,
            self.in_sight.clone(),
            self.selection.cursor(),
        );
    }

    fn run(&mut self, command: Command, shell: &mut Shell, store: &Store) {
        match (command, self.chosen()) {
            (Command::Search, _) => {
                self.focus_search = true;
                self.awaits_check = false;
            }
            (Command::Back, _) => self.go_back(),
            (Command::ShowArrivals, _) => self.show_arrivals(store),
            (Command::Undo, _) => {
                let key = self.triage.undo(shell, store);
                let rows = self.current_rows();
                if let Some(row) = key.zip(rows).and_then(|(key, rows)| rows.position_of(&key)) {
                    self.selection = Selection::at(row);
                    self.hold_rows();
                }
            }
            (Command::SelectAll, _) if self.current_rows().is_some() => {
                self.selection.tick_all();
                self.hold_rows();
            }
            (Command::Export, chosen) => {
                let Some(rows) = self.current_rows().cloned() else {
                    self.awaits_export = true;
                    return;
                };
                let ticked = chosen.filter(|_| self.selection.ticked(rows.len()) > 0);
                dialogs::export_findings(shell, rows, ticked.map(|ticked| ticked.positions));
            }
            (Command::Mark(_) | Command::Note, Some(chosen))
                if self
                    .selection
                    .is_scrolled_away(&self.in_sight, chosen.rows.len()) =>
            {
                self.selection.reveal();
                shell.tell("The chosen row was out of sight, so nothing was decided. Here it is.");
            }
            (_, Some(chosen)) => {
                self.hold_rows();
                self.run_on_rows(command, chosen, shell, store);
            }
            (Command::Mark(_), None) => shell.tell("No row was chosen, so nothing was decided."),
            (_, None) => {}
        }
    }
}
