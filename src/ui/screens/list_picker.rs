//! Chooses one of the project's kept lists.

use egui::Ui;

use crate::progress::counted;
use crate::project::{List, ListId, Purpose, Slot};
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

/// Chooses the list whose analysis is on screen. `None` stands for an analysis that is not of one kept list.
#[derive(Default)]
pub struct SubjectPicker {
    chosen: Option<Option<ListId>>,
    /// So that a list which has just been kept comes into view.
    newest_seen: Option<Option<ListId>>,
    wants_an_analysis: bool,
}

impl SubjectPicker {
    pub fn choose(&mut self, list: ListId) {
        self.chosen = Some(Some(list));
    }

    /// Stays with the list in view if it has one.
    pub fn choose_an_analysed_list(&mut self) {
        self.wants_an_analysis = true;
    }

    /// Until one is chosen, that of the newest analysis or the newest list, whichever came later.
    pub fn current(&mut self, store: &Store, slot: Slot) -> Option<ListId> {
        let newest = kept(store).next();
        let newest_id = newest.map(|list| list.id);
        if self
            .newest_seen
            .replace(newest_id)
            .is_some_and(|seen| seen < newest_id)
        {
            self.chosen = Some(newest_id);
        }
        let analysis = store.snapshot.edition(slot);
        let is_analysed = |list| store.snapshot.edition_of(slot, list).is_some();
        if std::mem::take(&mut self.wants_an_analysis) && !self.chosen.is_some_and(is_analysed) {
            self.chosen = analysis.map(|analysis| analysis.list);
        }
        self.chosen
            .take_if(|list| ListPicker(*list).chosen(store).is_none() && !is_analysed(*list));
        let later_analysis =
            analysis.filter(|analysis| newest.is_none_or(|list| list.added <= analysis.time));
        *self
            .chosen
            .get_or_insert(later_analysis.map_or(newest_id, |analysis| analysis.list))
    }

    pub fn ui(&mut self, ui: &mut Ui, store: &Store, slot: Slot) {
        let mut current = self.current(store, slot);
        let unlisted = store.snapshot.edition_of(slot, None).map(|_| None);
        let options = kept(store).map(|list| Some(list.id)).chain(unlisted);
        choose(ui, "List", &mut current, options, |&id| {
            described(store, id, "Several lists, or a removed one")
        });
        self.chosen = Some(current);
    }
}
