//! Asks what to learn from.

use std::path::PathBuf;
use std::sync::Arc;

use egui::Ui;

use crate::import::{Source, Table};
use crate::name::inert;
use crate::progress::{Latest, counted};
use crate::project::Slot;
use crate::risk::{Comparison, Labels, Models};
use crate::tasks::risk;
use crate::ui::dialogs::{Browse, Dialog, PathField, State, buttons_ui};
use crate::ui::events::Event;
use crate::ui::jobs::Derived;
use crate::ui::shell::Shell;
use crate::ui::store::Store;
use crate::ui::widgets::{choose, muted, problem, tabs};

pub const JOB: &str = "Training the models";

/// The columns that have few enough values to be labels, and those values.
type Choices = Vec<(String, Vec<String>)>;

#[derive(Default)]
pub struct TrainDialog {
    live: Arc<Latest<Comparison>>,
    from_decisions: bool,
    field: PathField,
    focused: bool,
    read: Derived<PathBuf, (Arc<Table>, Choices)>,
    labels: Labels,
    paper_only: bool,
}

impl TrainDialog {
    pub fn new(live: Arc<Latest<Comparison>>) -> Self {
        Self {
            live,
            ..Self::default()
        }
    }

    fn table_ui(&mut self, ui: &mut Ui) -> Option<Arc<Table>> {
        let (field, browsed) = self.field.ui(ui, Browse::Open);
        if !std::mem::replace(&mut self.focused, true) {
            field.request_focus();
        }
        self.receive(browsed, None);
        let Some(file) = self.field.path().filter(|path| path.is_file()) else {
            muted(
                ui,
                "A CSV or Excel table with a row for each domain, and a column that says which are malicious.",
            );
            return None;
        };
        let read = self.read.get(ui.ctx(), &file.clone(), || {
            move |progress| {
                let source = Source::File(file);
                crate::tasks::lists::refuse_a_project(&source)?;
                let table = Table::read(&source, None, progress)?;
                let choices = Labels::choices(&table);
                anyhow::ensure!(
                    !choices.is_empty(),
                    "No column can be the label. One must have at least two different values, and at most 20"
                );
                Ok((Arc::new(table), choices))
            }
        });
        if let Some(error) = self.read.error() {
            problem(ui, error);
        }
        let (table, choices) = read.as_deref().filter(|_| !self.read.is_working())?;
        let labels = &mut self.labels;
        let (column, values) = choices
            .iter()
            .find(|(column, _)| *column == labels.column)
            .or(choices.first())?;
        labels.column = column.clone();
        labels.malicious.take_if(|value| !values.contains(value));
        let is_plain = Labels::are_plain(values);
        ui.horizontal(|ui| {
            muted(
                ui,
                format!("{}. Labels are in", counted(table.rows.len(), "row")),
            );
            choose(
                ui,
                "Label column",
                &mut labels.column,
                choices.iter().map(|(column, _)| column.clone()),
                |column| inert(column).into_owned(),
            );
            choose(
                ui,
                "Malicious value",
                &mut labels.malicious,
                values.iter().cloned().map(Some),
                |value| match value {
                    Some(value) => format!("“{}” means malicious", inert(value)),
                    None if is_plain => "The values speak for themselves".to_owned(),
                    None => "Which value means malicious?".to_owned(),
                },
            );
        });
        (is_plain || labels.malicious.is_some()).then(|| table.clone())
    }
}

impl Dialog for TrainDialog {
    fn title(&self) -> String {
        "Train models".to_owned()
    }

    fn receive(&mut self, files: Vec<PathBuf>, _: Option<String>) {
        if let Some(path) = files.first() {
            self.field.text = path.to_string_lossy().into_owned();
        }
    }

    fn ui(&mut self, ui: &mut Ui, shell: &mut Shell, store: Option<&Store>) -> State {
        tabs(
            ui,
            &mut self.from_decisions,
            &[(false, "On a table"), (true, "On my decisions")],
        );
        let table = if self.from_decisions {
            None
        } else {
            self.table_ui(ui)
        };
        if self.from_decisions {
            muted(
                ui,
                "Confirmed and reported findings count as malicious, and dismissed ones as harmless. It takes ten of each.",
            );
        }
        ui.checkbox(&mut self.paper_only, "Only the paper's six models");
        let Some(go) = buttons_ui(ui, "Train", self.from_decisions || table.is_some()) else {
            return State::Open;
        };
        let Some(store) = store.filter(|_| go) else {
            return State::Closed;
        };
        let live = self.live.clone();
        let labels = self.labels.clone();
        let (models, file) = (
            if self.paper_only {
                Models::Paper
            } else {
                Models::All
            },
            self.field.path().unwrap_or_default(),
        );
        shell.start_in(store, JOB, move |project, progress| {
            let (title, table, labels) = match table {
                Some(table) => (Source::File(file).title(), table, labels),
                None => {
                    let decided = risk::decided(project)?;
                    (decided.title, decided.table.into(), decided.labels)
                }
            };
            let comparison = risk::train(&title, &table, &labels, models, 1, &live, progress)?;
            project.store_json(Slot::Risk, &comparison, None)?;
            Ok(Event::Done(format!(
                "Trained {}.",
                counted(comparison.entries.len(), "model")
            )))
        });
        State::Closed
    }
}
