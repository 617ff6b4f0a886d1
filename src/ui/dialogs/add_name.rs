//! Adds a name that no feed has brought, such as one that a customer reported.

use egui::Ui;

use super::{Dialog, State, buttons_ui};
use crate::name::{Name, NotAName};
use crate::project::{Filter, Status};
use crate::tasks::decide::TypedDecision;
use crate::ui::command::STATUSES;
use crate::ui::shell::{Request, Shell};
use crate::ui::store::Store;
use crate::ui::widgets::{both_forms, capitalised, caption, choose, muted, text_field};

#[derive(Default)]
pub struct AddName {
    typed: String,
    brand: Option<Name>,
    /// `None` leaves any decision that there is.
    status: Option<Status>,
    note: String,
    focused: bool,
}

impl Dialog for AddName {
    fn title(&self) -> String {
        "Add a name to the findings".to_owned()
    }

    fn receive(&mut self, _: Vec<std::path::PathBuf>, text: Option<String>) {
        if let Some(text) = text {
            self.typed = text;
        }
    }

    fn ui(&mut self, ui: &mut Ui, shell: &mut Shell, store: Option<&Store>) -> State {
        let Some(store) = store else {
            return State::Closed;
        };
        muted(
            ui,
            "Any name or link, such as one that a customer reported. It need not resemble a brand.",
        );
        let field = text_field(
            ui,
            "Name to add",
            &mut self.typed,
            "A name or a link",
            f32::INFINITY,
        );
        if !std::mem::replace(&mut self.focused, true) {
            field.request_focus();
        }
        let name = self.typed.parse::<Name>();
        match &name {
            Ok(name) => both_forms(ui, name),
            Err(NotAName::Empty) => {}
            Err(why) => {
                caption(ui, format!("That is not a name yet: {why}."));
            }
        }
        ui.horizontal(|ui| {
            let brands = store
                .snapshot
                .brands
                .iter()
                .map(|brand| Some(brand.domain.clone()));
            let brands = std::iter::once(None).chain(brands);
            choose(
                ui,
                "Its brand",
                &mut self.brand,
                brands,
                |brand| match brand {
                    Some(brand) => format!("Imitates {}", brand.shown()),
                    None => "Under any brand that it resembles".to_owned(),
                },
            );
            let decided = STATUSES.into_iter().filter(|&status| status != Status::New);
            let statuses = std::iter::once(None).chain(decided.map(Some));
            choose(
                ui,
                "Its status",
                &mut self.status,
                statuses,
                |status| match status {
                    Some(status) => capitalised(status.word()),
                    None => "Decide later".to_owned(),
                },
            );
        });
        text_field(
            ui,
            "Its note",
            &mut self.note,
            "A note, if you like",
            f32::INFINITY,
        );
        let Some(go) = buttons_ui(ui, "Add", name.is_ok()) else {
            return State::Open;
        };
        if go && let Ok(name) = name {
            shell.request(Request::Findings(Filter {
                search: name.to_string(),
                ..Filter::default()
            }));
            let decision = TypedDecision {
                names: vec![name],
                status: self.status,
                note: Some(self.note.trim().to_owned()).filter(|note| !note.is_empty()),
                brand: self.brand.clone(),
            };
            store.change_and_tell(move |project| {
                let remarks = decision.add(project)?;
                Ok((!remarks.is_empty()).then(|| remarks.join(" ")))
            });
        }
        State::Closed
    }
}
