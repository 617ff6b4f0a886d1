//! Deciding on rows: statuses, the note, and undo.

use std::sync::{Arc, Mutex};

use egui::{Button, Ui};
use itertools::Itertools;
use jiff::Timestamp;

use crate::name::{Name, inert};
use crate::progress::{Latest, counted, lock};
use crate::project::{Mark, Status};
use crate::tasks::decide;
use crate::tasks::query::{RowKey, Rows};
use crate::ui::command::{Command, STATUSES};
use crate::ui::shell::Shell;
use crate::ui::store::Store;
use crate::ui::widgets::{named, text_field};

/// The rows that a command is about.
#[derive(Clone)]
pub struct Chosen {
    pub rows: Arc<Rows>,
    /// In order, and never empty.
    pub positions: Arc<[usize]>,
}

impl Chosen {
    /// Each once.
    pub fn names(&self) -> Vec<Name> {
        let cases = self.positions.iter().flat_map(|&row| self.rows.cases(row));
        cases
            .map(|case| &case.finding.name)
            .unique()
            .cloned()
            .collect()
    }
}

/// The store's thread fills it, and the same thread empties it, so undoing keeps its order with deciding.
type UndoMarks = Arc<Mutex<Vec<Mark>>>;

struct Step {
    /// Where the cursor goes back to.
    row: Option<RowKey>,
    undo: UndoMarks,
}

/// A note that is being typed. It is saved at every key.
struct Draft {
    chosen: Chosen,
    begun: Timestamp,
    text: String,
    /// Keys may come faster than they are saved, and then only the last is.
    unsaved: Arc<Latest<String>>,
    undo: UndoMarks,
}

#[derive(Default)]
pub struct Triage {
    steps: Vec<Step>,
    draft: Option<Draft>,
    /// The note that was just typed, and the project's revision then. It may not have been saved yet.
    finished: Option<(Draft, u64)>,
    pub focus_note: bool,
}

impl Triage {
    fn begin_step(&mut self, row: Option<RowKey>) -> UndoMarks {
        self.draft = None;
        let undo = UndoMarks::default();
        self.steps.push(Step {
            row,
            undo: undo.clone(),
        });
        undo
    }

    pub fn decide(&mut self, store: &Store, chosen: Chosen, status: Status) {
        let undo = self.begin_step(chosen.rows.key(chosen.positions[0]));
        store.change_and_tell(move |project| {
            let decided = decide::decide_rows(project, &chosen.rows, &chosen.positions, status)?;
            *lock(&undo) = decided.undo;
            Ok(decided.remark)
        });
    }

    /// On one host of the row, and not on its site.
    pub fn decide_alone(&mut self, store: &Store, row: Option<RowKey>, mark: Mark) {
        let undo = self.begin_step(row);
        store.change(move |project| {
            *lock(&undo) = project.mark(&[mark])?.undo;
            Ok(())
        });
    }

    /// Says what it undid, and returns the row that this was on.
    pub fn undo(&mut self, shell: &mut Shell, store: &Store) -> Option<RowKey> {
        self.draft = None;
        let Some(Step { row, undo }) = self.steps.pop() else {
            shell.tell("There is nothing to undo.");
            return None;
        };
        store.change_and_tell(move |project| decide::undo(project, &lock(&undo)).map(Some));
        row
    }

    pub fn buttons_ui(ui: &mut Ui, shell: &mut Shell, current: Status) {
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
                        .selected(status == current && status != Status::New);
                    if named(ui.add(button), command.title()).clicked() {
                        shell.run(command);
                    }
                }
            });
        }
    }

    /// `saved` is the note of the one row that is chosen. `chosen` is asked only once a key is typed.
    pub fn note_ui(
        &mut self,
        ui: &mut Ui,
        store: &Store,
        name: &Name,
        saved: &str,
        ticked: usize,
        chosen: impl FnOnce() -> Option<Chosen>,
    ) {
        let (mut text, hint) = match ticked {
            0 => (inert(saved).into_owned(), "Note (N)".to_owned()),
            _ => (
                String::new(),
                format!("Note on {} (N)", counted(ticked, "selected row")),
            ),
        };
        self.finished
            .take_if(|(_, revision)| *revision != store.revision);
        let finished = self.finished.as_ref().map(|(draft, _)| draft);
        let finished = finished.filter(|draft| ticked == 0 && draft.is_on(name));
        if let Some(draft) = self.draft.as_ref().or(finished) {
            text.clone_from(&draft.text);
        }
        let field = text_field(ui, "Note", &mut text, &hint, f32::INFINITY);
        if std::mem::take(&mut self.focus_note) {
            field.request_focus();
        }
        if field.changed() {
            if self.draft.is_none()
                && let Some(chosen) = chosen()
            {
                let undo = self.begin_step(chosen.rows.key(chosen.positions[0]));
                self.draft = Some(Draft {
                    chosen,
                    begun: Timestamp::now(),
                    text: String::new(),
                    unsaved: Arc::default(),
                    undo,
                });
            }
            if let Some(draft) = &mut self.draft {
                draft.text = text;
                draft.save(store);
            }
        } else if !field.has_focus()
            && let Some(draft) = self.draft.take()
        {
            self.finished = Some((draft, store.revision));
        }
    }
}

impl Draft {
    fn is_on(&self, name: &Name) -> bool {
        let leader = self.chosen.rows.leader(self.chosen.positions[0]);
        leader.is_some_and(|leader| leader.finding.name == *name)
    }

    fn save(&self, store: &Store) {
        self.unsaved.put(self.text.clone());
        let chosen = self.chosen.clone();
        let unsaved = self.unsaved.clone();
        let undo = self.undo.clone();
        let begun = self.begun;
        store.change(move |project| {
            let Some(text) = unsaved.take() else {
                return Ok(());
            };
            *lock(&undo) =
                decide::note_rows(project, &chosen.rows, &chosen.positions, &text, begun)?;
            Ok(())
        });
    }
}
