//! Chooses one of the project's kept lists.

use egui::Ui;

use crate::progress::counted;
use crate::project::{List, ListId, Purpose};
use crate::ui::command::Command;
use crate::ui::shell::Shell;
use crate::ui::store::Store;
use crate::ui::widgets::{choose, empty_state};

#[derive(Default)]
pub struct ListPicker(pub Option<ListId>);

pub fn kept(store: &Store) -> impl Iterator<Item = &List> {
    store
        .snapshot
        .lists
        .iter()
        .filter(|list| list.purpose == Purpose::Kept)
}

fn described(store: &Store, id: Option<ListId>, none: &str) -> String {
    kept(store)
        .find(|list| Some(list.id) == id)
        .map_or(none.to_owned(), |list| {
            format!(
                "{} · {}",
                list.reading.title,
                counted(list.reading.tally.names, "name")
            )
        })
}

impl ListPicker {
    pub fn chosen<'a>(&self, store: &'a Store) -> Option<&'a List> {
        kept(store).find(|list| Some(list.id) == self.0)
    }

    /// The newest list, until another is chosen.
    pub fn or_newest<'a>(&self, store: &'a Store) -> Option<&'a List> {
        self.chosen(store).or_else(|| kept(store).next())
    }

    pub fn ui(&mut self, ui: &mut Ui, store: &Store) {
        let mut id = self.or_newest(store).map(|list| list.id);
        if choose(
            ui,
            "List",
            &mut id,
            kept(store).map(|list| Some(list.id)),
            |&id| described(store, id, "No list"),
        ) {
            self.0 = id;
        }
    }

    pub fn optional_ui(&mut self, ui: &mut Ui, store: &Store, name: &str, none: &str) {
        choose(
            ui,
            name,
            &mut self.0,
            [None]
                .into_iter()
                .chain(kept(store).map(|list| Some(list.id))),
            |&id| described(store, id, none),
        );
    }

    pub fn missing_ui(ui: &mut Ui, shell: &mut Shell) {
        let text = "This takes a list of domains known to be bad, such as a blocklist or your own case files. Drop one on the window.";
        empty_state(ui, "No list to study yet", text, |ui| {
            super::urge(ui, shell, Command::KeepList)
        });
    }
}
