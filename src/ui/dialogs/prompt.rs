//! Asks for one line of text.

use anyhow::Result;
use egui::Ui;

use super::{Dialog, State, buttons_ui};
use crate::name::Name;
use crate::progress::counted;
use crate::project::{Campaign, Project};
use crate::ui::shell::Shell;
use crate::ui::store::Store;
use crate::ui::widgets::{muted, select_all, text_field};

type Then = Box<dyn FnOnce(String, &mut Shell, &Store) + Send>;

struct Prompt {
    title: String,
    about: String,
    action: &'static str,
    typed: String,
    may_be_empty: bool,
    focused: bool,
    then: Option<Then>,
}

impl Prompt {
    fn new(title: &str, about: &str, action: &'static str, typed: &str) -> Self {
        Self {
            title: title.to_owned(),
            about: about.to_owned(),
            action,
            typed: typed.to_owned(),
            may_be_empty: false,
            focused: false,
            then: None,
        }
    }

    fn or_empty(mut self) -> Self {
        self.may_be_empty = true;
        self
    }

    fn changing(
        mut self,
        change: impl FnOnce(&mut Project, &str) -> Result<()> + Send + 'static,
    ) -> Self {
        self.then = Some(Box::new(|typed, _, store| {
            store.change(move |project| change(project, &typed));
        }));
        self
    }
}

impl Dialog for Prompt {
    fn title(&self) -> String {
        self.title.clone()
    }

    fn ui(&mut self, ui: &mut Ui, shell: &mut Shell, store: Option<&Store>) -> State {
        muted(ui, &self.about);
        let field = text_field(ui, "Its name", &mut self.typed, "", f32::INFINITY);
        if !std::mem::replace(&mut self.focused, true) {
            select_all(&field, &self.typed);
        }
        let typed = self.typed.trim();
        let Some(go) = buttons_ui(ui, self.action, self.may_be_empty || !typed.is_empty()) else {
            return State::Open;
        };
        if let (true, Some(store), Some(then)) = (go, store, self.then.take()) {
            then(typed.to_owned(), shell, store);
        }
        State::Closed
    }
}

pub fn rename_project(shell: &mut Shell, store: &Store) {
    let about = "The file keeps its own name, so scripts and scheduled checks still find it.";
    let prompt = Prompt::new("Rename the project", about, "Rename", &store.title());
    shell.ask(prompt.or_empty().changing(Project::rename));
}

pub fn set_author(shell: &mut Shell) {
    let about =
        "Your decisions carry it from now on. Leave it empty to use the name that you log in with.";
    let mut prompt = Prompt::new("Your name", about, "Save", &shell.preferences.author).or_empty();
    prompt.then = Some(Box::new(|typed, shell, store| {
        store.set_author(&typed);
        shell.change_preferences(|preferences| preferences.author = typed);
    }));
    shell.ask(prompt);
}

pub fn name_campaign(shell: &mut Shell, campaign: &Campaign) {
    let id = campaign.id;
    let about = "The table, the search and every export will use it.";
    let prompt = Prompt::new("Name the campaign", about, "Rename", &campaign.title);
    shell.ask(prompt.changing(move |project, title| project.rename_campaign(id, title)));
}

pub fn merge_campaigns(shell: &mut Shell, names: Vec<Name>, title: &str) {
    let about = "The selected rows become one campaign of this name. No decision changes.";
    let prompt = Prompt::new("Merge into one campaign", about, "Merge", title);
    shell.ask(prompt.changing(move |project, title| project.merge_campaigns(&names, title)));
}

pub fn split_campaign(shell: &mut Shell, names: Vec<Name>) {
    let title = format!("Split off {}", counted(names.len(), "name"));
    let about =
        "Give a name to make them a campaign of their own, or none for each to stand alone.";
    let prompt = Prompt::new(&title, about, "Split", "").or_empty();
    shell.ask(prompt.changing(move |project, title| {
        project.split_campaign(&names, Some(title).filter(|title| !title.is_empty()))
    }));
}
