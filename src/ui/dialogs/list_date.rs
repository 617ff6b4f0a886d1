//! Sets the day that a list is from.

use egui::Ui;

use super::{Dialog, State, buttons_ui};
use crate::calendar::parse_past_day;
use crate::project::{List, ListId};
use crate::ui::shell::Shell;
use crate::ui::store::Store;
use crate::ui::widgets::{muted, problem, text_field};

pub struct ListDate {
    list: ListId,
    list_title: String,
    typed: String,
    focused: bool,
}

impl ListDate {
    pub fn new(list: &List) -> Self {
        Self {
            list: list.id,
            list_title: list.reading.title.clone(),
            typed: list.day.to_string(),
            focused: false,
        }
    }
}

impl Dialog for ListDate {
    fn title(&self) -> String {
        format!("The date of {}", self.list_title)
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut Shell, store: Option<&Store>) -> State {
        muted(ui, "Every name in it will count as seen on this day.");
        let field = text_field(ui, "Date", &mut self.typed, "2027-01-31", 140.0);
        if !std::mem::replace(&mut self.focused, true) {
            field.request_focus();
        }
        let date = parse_past_day(&self.typed);
        if let Err(why) = &date {
            problem(ui, format!("That cannot be its date: {why}."));
        }
        let Some(go) = buttons_ui(ui, "Set the date", date.is_ok()) else {
            return State::Open;
        };
        if let (true, Ok(date), Some(store)) = (go, date, store) {
            let list = self.list;
            store.change(move |project| project.set_list_day(list, date));
        }
        State::Closed
    }
}
