//! The search box and the filters above the table.

use egui::Ui;
use strum::IntoEnumIterator;

use crate::calendar::{Period, spoken};
use crate::lookalike::{Kind, Level, Sensitivity};
use crate::project::{Filter, Status};
use crate::tasks::query::Query;
use crate::tasks::snapshot::Snapshot;
use crate::ui::widgets::{capitalised, choose, filter as choose_or_any, text_field};

const HOW_TO_SEARCH: &str = "Every word must be in the name or its note, and !word must not.\n\
    In a pattern, * is any text, ? is one character and # is one digit.";

pub fn sensitivity_title(sensitivity: &Sensitivity) -> String {
    format!("{} sensitivity", capitalised(sensitivity.into()))
}

/// Returns the project's new sensitivity, if the user has just chosen one.
pub fn ui(
    ui: &mut Ui,
    query: &mut Query,
    snapshot: &Snapshot,
    focus_search: bool,
) -> Option<Sensitivity> {
    let Query {
        filter,
        is_unfolded,
        ..
    } = query;
    ui.horizontal_wrapped(|ui| {
        let search = text_field(ui, "Search", &mut filter.search, "Search", 150.0);
        let search = search.on_hover_text(HOW_TO_SEARCH);
        if focus_search {
            search.request_focus();
        }
        let brands = snapshot.brands.iter().map(|brand| brand.domain.clone());
        choose_or_any(ui, "Brand", &mut filter.brand, brands, |brand| {
            brand.shown()
        });
        choose_or_any(ui, "Level", &mut filter.level, Level::iter(), |level| {
            capitalised(level.into())
        });
        choose_or_any(ui, "Kind", &mut filter.kind, Kind::iter(), |kind| {
            kind.title().to_owned()
        });
        let mut status = filter.statuses.first().copied();
        choose_or_any(ui, "Status", &mut status, Status::iter(), |status| {
            capitalised(status.word())
        });
        filter.statuses = status.into_iter().collect();
    });
    let mut sensitivity = snapshot.settings.sensitivity;
    let row = ui.horizontal_wrapped(|ui| {
        checks_ui(ui, filter, snapshot);
        if let Some(day) = filter.first_seen.from
            && is_removed(ui, &format!("First seen {}", spoken(day)))
        {
            filter.first_seen = Period::default();
        }
        if filter.only_imitations && is_removed(ui, "Not dismissed or yours") {
            filter.only_imitations = false;
        }
        if filter.hidden_by.is_some() && is_removed(ui, "Hidden by a rule") {
            filter.hidden_by = None;
        }
        if filter.is_hidden_by_learning && is_removed(ui, "Hidden by your decisions") {
            filter.is_hidden_by_learning = false;
        }
        if filter.campaign.is_none() && filter.like.is_none() {
            let mut is_folded = !*is_unfolded;
            ui.checkbox(&mut is_folded, "Fold campaigns");
            *is_unfolded = !is_folded;
        }
        // A name's relatives are shown however faint they are.
        filter.sensitivity.is_none()
            && choose(
                ui,
                "Sensitivity",
                &mut sensitivity,
                Sensitivity::iter(),
                sensitivity_title,
            )
    });
    row.inner.then_some(sensitivity)
}

/// The check is fixed when it is chosen, so that a later one does not change what is on screen.
fn checks_ui(ui: &mut Ui, filter: &mut Filter, snapshot: &Snapshot) {
    let Some(latest) = snapshot.checks.first() else {
        return;
    };
    if ui
        .selectable_label(filter.new_in.is_empty(), "All")
        .clicked()
    {
        filter.new_in.clear();
    }
    let is_latest = filter.new_in == [latest.id];
    if ui
        .selectable_label(is_latest, "New in the last check")
        .clicked()
    {
        filter.new_in = vec![latest.id];
    }
    if filter.new_in.is_empty() || filter.new_in == [latest.id] {
        return;
    }
    let mut shown = snapshot
        .checks
        .iter()
        .filter(|check| filter.new_in.contains(&check.id));
    let title = match (shown.next(), shown.count()) {
        (Some(check), 0) => format!("New in {:.30}", check.title),
        (_, others) => format!("New in {} checks", others + 1),
    };
    if is_removed(ui, &title) {
        filter.new_in.clear();
    }
}

/// A filter that came from elsewhere, which a click takes away.
fn is_removed(ui: &mut Ui, title: &str) -> bool {
    ui.button(format!("{title}  ×")).clicked()
}
