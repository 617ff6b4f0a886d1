//! What stands in place of the table while it has no rows.

use egui::Ui;

use super::Lookalikes;
use super::heading::DONE;
use crate::project::Filter;
use crate::tasks::overview::imitations;
use crate::ui::command::Command;
use crate::ui::screens::lists::WHERE_FEEDS_COME_FROM;
use crate::ui::screens::offer;
use crate::ui::shell::Shell;
use crate::ui::store::Store;
use crate::ui::widgets::empty_state;

impl Lookalikes {
    pub(super) fn first_steps_ui(&mut self, ui: &mut Ui, shell: &mut Shell, store: &Store) {
        if store.snapshot.brands.is_empty() && store.snapshot.can_check() {
            return empty_state(
                ui,
                "Check a feed for relatives",
                WHERE_FEEDS_COME_FROM,
                |_| {},
            );
        }
        let Some(brand) = store.snapshot.brands.first() else {
            let text = "Add the domains that you want to protect, then check a list against them.";
            return empty_state(ui, "Start with a brand", text, |ui| {
                offer(ui, shell, Command::AddBrands)
            });
        };
        empty_state(
            ui,
            "Check a feed to see who imitates you",
            WHERE_FEEDS_COME_FROM,
            |ui| {
                for command in [Command::AddBrands, Command::Discover, Command::AddName] {
                    offer(ui, shell, command);
                }
            },
        );
        self.swaps.ui(ui, &mut shell.pictures, brand);
    }

    pub(super) fn no_rows_ui(&mut self, ui: &mut Ui, filter: &Filter) {
        if *filter == Filter::default() {
            let text =
                "Nothing in the checked lists imitates your brands. Try the broad sensitivity.";
            return empty_state(ui, "No lookalikes found", text, |_| {});
        }
        let only_new = Filter {
            new_in: filter.new_in.clone(),
            ..Filter::default()
        };
        let (heading, text, action) = if *filter == only_new {
            (
                "Nothing new",
                "The check found nothing that the project had not seen.",
                "Show all",
            )
        } else if [only_new.undecided(), imitations().undecided()].contains(filter) {
            (DONE, "No name is waiting for a decision.", "Show all")
        } else {
            (
                "Nothing matches",
                "The search and filters hide every finding.",
                "Clear the filters",
            )
        };
        empty_state(ui, heading, text, |ui| {
            if ui.button(action).clicked() {
                // Whoever was searching will go on typing.
                self.focus_search = !filter.search.is_empty();
                self.query.filter = Filter::default();
            }
        });
    }
}
