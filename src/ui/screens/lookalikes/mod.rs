//! The findings: a table to search, filter and sort, and an inspector for the chosen one.

mod inspector;
mod table;
mod triage;

use std::sync::Arc;

use egui::Ui;
use itertools::Itertools;
use strum::IntoEnumIterator;

use super::lists::WHERE_FEEDS_COME_FROM;
use super::swaps::Swaps;
use super::{View, offer, side_panel, urge};
use crate::lookalike::{Kind, Level, Sensitivity};
use crate::progress::{counted, grouped};
use crate::project::Status;
use crate::tasks::query::{Query, Rows};
use crate::tasks::sheets;
use crate::ui::command::Command;
use crate::ui::dialogs;
use crate::ui::jobs::Derived;
use crate::ui::shell::Shell;
use crate::ui::store::Store;
use crate::ui::widgets::{
    self, capitalised, choose, empty_state, filter, header, scrolled, text_field,
};

#[derive(Default)]
pub struct Lookalikes {
    pub query: Query,
    triage: triage::Triage,
    derived: Derived<(u64, Query), Rows>,
    rows: Option<Arc<Rows>>,
    table: table::Table,
    inspector: inspector::Inspector,
    swaps: Swaps,
    focus_search: bool,
}

pub fn sensitivity_title(sensitivity: &Sensitivity) -> String {
    match sensitivity {
        Sensitivity::Strict => "Only the surest",
        Sensitivity::Balanced => "Likely lookalikes",
        Sensitivity::Broad => "Faint ones too",
    }
    .to_owned()
}

impl Lookalikes {
    fn refresh(&mut self, ctx: &egui::Context, store: &Store) {
        let rows = self
            .derived
            .get(ctx, &(store.revision, self.query.clone()), || {
                let (snapshot, query) = (store.snapshot.clone(), self.query.clone());
                move |_| Ok(query.rows(snapshot))
            });
        if let Some(rows) =
            rows.filter(|rows| self.rows.as_ref().is_none_or(|old| !Arc::ptr_eq(old, rows)))
        {
            self.table.carry_over(self.rows.as_deref(), &rows);
            self.rows = Some(rows);
        }
    }

    fn filters_ui(&mut self, ui: &mut Ui, store: &Store) {
        ui.horizontal_wrapped(|ui| {
            let search = text_field(ui, "Search", &mut self.query.search, "Search", 130.0);
            if std::mem::take(&mut self.focus_search) {
                search.request_focus();
            }
            filter(
                ui,
                "Brand",
                &mut self.query.brand,
                store
                    .snapshot
                    .brands
                    .iter()
                    .map(|brand| brand.domain.clone()),
                |brand| brand.shown(),
            );
            filter(ui, "Level", &mut self.query.level, Level::iter(), |level| {
                capitalised(level.into())
            });
            filter(ui, "Kind", &mut self.query.kind, Kind::iter(), |kind| {
                kind.title().to_owned()
            });
            filter(
                ui,
                "Status",
                &mut self.query.status,
                Status::iter(),
                |status| capitalised(status.into()),
            );
        });
        ui.horizontal_wrapped(|ui| {
            widgets::tabs(
                ui,
                &mut self.query.only_fresh,
                &[(false, "All"), (true, "New in the last check")],
            );
            if let Some(day) = self.query.first_seen {
                self.query.first_seen.take_if(|_| {
                    ui.button(format!(
                        "First seen {}  ×",
                        crate::tasks::summary::spoken(day)
                    ))
                    .clicked()
                });
            }
            self.query
                .hidden_by
                .take_if(|_| ui.button("Hidden by a rule  ×").clicked());
            let mut sensitivity = store.snapshot.settings.sensitivity;
            if choose(
                ui,
                "Sensitivity",
                &mut sensitivity,
                Sensitivity::iter(),
                sensitivity_title,
            ) {
                store.change(move |project| project.set_sensitivity(sensitivity));
            }
        });
    }

    fn first_steps_ui(&mut self, ui: &mut Ui, shell: &mut Shell, store: &Store) {
        scrolled(ui, |ui| match store.snapshot.brands.first() {
            Some(brand) => {
                empty_state(
                    ui,
                    "Check a feed to see who imitates you",
                    WHERE_FEEDS_COME_FROM,
                    |ui| {
                        [Command::AddBrands, Command::Discover]
                            .into_iter()
                            .for_each(|command| offer(ui, shell, command))
                    },
                );
                self.swaps.ui(ui, &mut shell.pictures, brand);
            }
            None => empty_state(
                ui,
                "Start with a brand",
                "Add the domains that you want to protect, then check a list against them.",
                |ui| {
                    offer(ui, shell, Command::AddBrands);
                },
            ),
        });
    }
}

impl View for Lookalikes {
    fn side_ui(&mut self, ui: &mut Ui, shell: &mut Shell, store: &Store) {
        self.refresh(ui.ctx(), store);
        let Some((rows, case)) = self
            .rows
            .as_ref()
            .and_then(|rows| Some((rows, rows.get(self.table.cursor)?)))
        else {
            return;
        };
        side_panel(ui, |ui| {
            egui::Panel::bottom("decide")
                .frame(egui::Frame::new().inner_margin(egui::Margin {
                    top: 12,
                    ..egui::Margin::ZERO
                }))
                .show(ui, |ui| {
                    self.triage.buttons_ui(ui, shell, store, case);
                });
            scrolled(ui, |ui| {
                self.inspector.ui(ui, shell, store, case.stored);
                let others = rows.hosts(self.table.cursor).skip(1);
                if others.len() > 0 {
                    widgets::title(
                        ui,
                        format!(
                            "{} under the same domain",
                            counted(others.len(), "more host")
                        ),
                    );
                    others
                        .take(20)
                        .for_each(|other| widgets::both_forms(ui, &other.stored.finding.name));
                }
                self.triage.history_ui(ui, store, case);
            });
        });
    }

    fn ui(&mut self, ui: &mut Ui, shell: &mut Shell, store: &Store) {
        let rows = self.rows.clone();
        let summary = match &rows {
            _ if store.snapshot.runs.is_empty() => "Names that imitate your brands.".to_owned(),
            Some(rows) => {
                let since = rows.snapshot.runs.get(1).map(|before| {
                    format!(
                        "{} new since {}",
                        grouped(rows.fresh),
                        widgets::date(before.time)
                    )
                });
                let all = counted(rows.unfiltered, "lookalike");
                let shown = if rows.findings() != rows.unfiltered && rows.query.hidden_by.is_none()
                {
                    format!("{} of {all}", grouped(rows.findings()))
                } else {
                    all
                };
                let selected = Some(self.table.selected(rows.len()))
                    .filter(|&count| count > 0)
                    .map(|count| format!("{} selected", counted(count, "row")));
                since
                    .into_iter()
                    .chain([shown])
                    .chain(
                        (rows.hidden > 0)
                            .then(|| format!("{} hidden by rules", grouped(rows.hidden))),
                    )
                    .chain(selected)
                    .join(" · ")
            }
            None => "Loading…".to_owned(),
        };
        header(ui, "Lookalikes", &summary, |ui| {
            urge(ui, shell, Command::CheckList);
            if rows.as_ref().is_some_and(|rows| !rows.is_empty()) {
                offer(ui, shell, Command::Export);
            }
        });
        if store.snapshot.runs.is_empty() {
            return self.first_steps_ui(ui, shell, store);
        }
        self.filters_ui(ui, store);
        match rows {
            Some(rows) if !rows.is_empty() => {
                widgets::card_frame(ui).inner_margin(1).show(ui, |ui| {
                    self.table.ui(ui, shell, store, &rows, &mut self.query)
                });
            }
            Some(rows) if rows.unfiltered + rows.hidden > 0 => empty_state(
                ui,
                "Nothing matches",
                "The search and filters hide every finding.",
                |ui| {
                    if ui.button("Clear the filters").clicked() {
                        self.query = Query::default();
                    }
                },
            ),
            Some(_) => empty_state(
                ui,
                "No lookalikes found",
                "Nothing in the checked lists imitates your brands. Try “Faint ones too”.",
                |_| {},
            ),
            None => {}
        }
        self.refresh(ui.ctx(), store);
    }

    fn run(&mut self, command: Command, shell: &mut Shell, store: &Store) {
        let Some(rows) = self.rows.clone() else {
            return;
        };
        match command {
            Command::Search => self.focus_search = true,
            Command::Undo => self.triage.undo(store),
            _ if rows.is_empty() => {}
            Command::Export => {
                let (chosen, selected) = (
                    self.table.chosen(rows.len(), 0..rows.len()),
                    self.table.selected(rows.len()),
                );
                let title = if selected > 0 {
                    counted(selected, "selected row")
                } else {
                    counted(rows.findings(), "finding")
                };
                dialogs::export(shell, &format!("Export {title}"), "findings", move |save| {
                    save(&sheets::cases(
                        &chosen.flat_map(|row| rows.hosts(row)).collect_vec(),
                        &rows.snapshot.brands,
                    ))
                });
            }
            Command::Mark(status) => {
                self.triage.decide(
                    store,
                    rows.clone(),
                    self.table
                        .chosen(rows.len(), self.table.cursor..self.table.cursor + 1),
                    status,
                );
                self.table.move_on(rows.len());
            }
            Command::LookUp => {
                let chosen = self
                    .table
                    .chosen(rows.len(), self.table.cursor..self.table.cursor + 1);
                dialogs::look_up(
                    shell,
                    "name",
                    chosen
                        .flat_map(|row| rows.hosts(row))
                        .map(|case| case.stored.finding.name.clone())
                        .collect(),
                );
            }
            Command::Note => self.triage.focus_note = true,
            Command::SelectAll => self.table.select_all(),
            Command::SavePicture => rows
                .get(self.table.cursor)
                .into_iter()
                .for_each(|case| self.inspector.save_picture(shell, store, case.stored)),
            Command::Takedown => {
                rows.get(self.table.cursor).into_iter().for_each(|case| {
                    dialogs::save_takedown(
                        shell,
                        case.stored.finding.name.clone(),
                        case.stored.finding.brand.clone(),
                    )
                });
            }
            _ => {}
        }
    }
}
