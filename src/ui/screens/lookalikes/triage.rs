//! Deciding on findings: statuses, the note, the history, and undo.

use std::sync::{Arc, Mutex};

use egui::{Button, TextEdit, Ui};
use jiff::Timestamp;

use crate::name::{Name, inert};
use crate::progress::lock;
use crate::project::{Decision, Mark, Project, Status};
use crate::tasks::query::Rows;
use crate::tasks::snapshot::Case;
use crate::ui::command::{Command, STATUSES};
use crate::ui::jobs::Derived;
use crate::ui::shell::Shell;
use crate::ui::store::Store;
use crate::ui::widgets::{caption, date, named};

#[derive(Default)]
pub struct Triage {
    /// Filled and emptied by the store's thread, so that undoing keeps its order with deciding.
    undo: Arc<Mutex<Vec<Vec<Mark>>>>,
    /// The note being typed, and whose it is.
    draft: Option<(Name, String)>,
    pub focus_note: bool,
    history: Derived<(Name, u64), Vec<(Timestamp, Decision)>>,
}

impl Triage {
    pub fn decide(
        &self,
        store: &Store,
        rows: Arc<Rows>,
        chosen: impl Iterator<Item = usize> + Send + 'static,
        status: Status,
    ) {
        let undo = self.undo.clone();
        store.change(move |project| {
            let mark = |case: Case| Mark {
                name: case.stored.finding.name.clone(),
                status: Some(status),
                note: None,
            };
            let reverse = project.mark(
                &chosen
                    .flat_map(|row| rows.hosts(row).map(mark))
                    .collect::<Vec<_>>(),
            )?;
            lock(&undo).extend(Some(reverse).filter(|reverse| !reverse.is_empty()));
            Ok(())
        });
    }

    pub fn undo(&self, store: &Store) {
        let undo = self.undo.clone();
        store.change(move |project| {
            let mut undo = lock(&undo);
            undo.last()
                .map(|reverse| project.mark(reverse))
                .transpose()?;
            undo.pop();
            Ok(())
        });
    }

    pub fn buttons_ui(&mut self, ui: &mut Ui, shell: &mut Shell, store: &Store, case: Case) {
        ui.spacing_mut().button_padding.x = 6.0;
        for statuses in STATUSES.chunks(3) {
            ui.columns(3, |columns| {
                for (ui, &status) in columns.iter_mut().zip(statuses) {
                    let command = Command::Mark(status);
                    let key = command
                        .shortcut()
                        .map_or("", |keys| keys.logical_key.name());
                    let button = Button::new(command.title())
                        .shortcut_text(key)
                        .truncate()
                        .selected(status == case.status && status != Status::New);
                    if named(ui.add(button), command.title()).clicked() {
                        shell.run(command);
                    }
                }
            });
        }
        let name = &case.stored.finding.name;
        self.draft.take_if(|(owner, _)| owner != name);
        let mut note = self
            .draft
            .as_ref()
            .map_or_else(|| inert(case.note).into_owned(), |(_, draft)| draft.clone());
        let field = TextEdit::singleline(&mut note)
            .hint_text("Note (N)")
            .desired_width(f32::INFINITY)
            .margin(egui::Margin::symmetric(8, 5));
        let field = named(ui.add(field), "Note");
        if std::mem::take(&mut self.focus_note) {
            field.request_focus();
        }
        if field.changed() {
            self.draft = Some((name.clone(), note.clone()));
            let name = name.clone();
            store.change(move |project| project.type_note(&name, &note));
        }
        self.draft
            .take_if(|(_, draft)| !field.has_focus() && draft == case.note);
    }

    pub fn history_ui(&mut self, ui: &mut Ui, store: &Store, case: Case) {
        let name = &case.stored.finding.name;
        let history = self
            .history
            .get(ui.ctx(), &(name.clone(), store.revision), || {
                let (path, name) = (store.path.clone(), name.clone());
                move |_| Project::open(&path)?.history(&name)
            });
        ui.spacing_mut().item_spacing.y = 2.0;
        for (time, Decision { status, note }) in history
            .iter()
            .flat_map(|history| history.iter())
            .take(if self.history.is_working() { 0 } else { 30 })
        {
            caption(
                ui,
                format!(
                    "{}: {status}{}{}",
                    date(*time),
                    if note.is_empty() { "" } else { ", " },
                    inert(note)
                ),
            );
        }
        caption(
            ui,
            format!(
                "First seen {}\nLast seen {}",
                date(case.stored.first_seen),
                date(case.stored.last_seen)
            ),
        );
    }
}
