//! Takes in names: typed, pasted, or from files that are dropped, browsed for or given by path.

use std::path::PathBuf;

use anyhow::Result;
use egui::{TextEdit, Ui};

use super::path::{Browse, PathField};
use super::{Dialog, SkippedLines, State, buttons_ui};
use crate::import::{AmbiguousColumn, Input, Reading, Source};
use crate::progress::{Progress, counted};
use crate::project::{Project, Purpose};
use crate::tasks::check::Check;
use crate::tasks::query::Query;
use crate::tasks::snapshot::Snapshot;
use crate::tasks::{self, message};
use crate::ui::jobs::Derived;
use crate::ui::shell::{Request, Shell};
use crate::ui::store::Store;
use crate::ui::widgets::{
    self, caption, clipped, muted, named, on_the_right, problem, row_button, submitted,
};

/// Pasted text beyond this is held aside like a file, since a text box that large would be slow.
const MAX_EDITED_BYTES: usize = 20_000;

#[derive(Clone, Copy, PartialEq)]
pub enum Destination {
    Brands,
    Check,
    Keep(Purpose),
}

struct Chosen {
    input: Input,
    preview: Derived<Input, Result<tasks::lists::Preview>>,
    show_skipped: bool,
}

pub struct NamesDialog {
    destination: Destination,
    typed: String,
    field: PathField,
    chosen: Vec<Chosen>,
    focused: bool,
}

impl NamesDialog {
    pub fn new(destination: Destination) -> Self {
        Self {
            destination,
            typed: String::new(),
            field: PathField::default(),
            chosen: Vec::new(),
            focused: false,
        }
    }

    fn add(&mut self, source: Source) {
        if self
            .chosen
            .iter()
            .all(|chosen| chosen.input.source != source)
        {
            self.chosen.push(Chosen {
                input: source.into(),
                preview: Derived::default(),
                show_skipped: false,
            });
        }
    }

    fn inputs(&self) -> Vec<Input> {
        let typed =
            (!self.typed.trim().is_empty()).then(|| Source::text("Typed names", &self.typed));
        let loose = self
            .field
            .path()
            .map(Source::File)
            .into_iter()
            .chain(typed)
            .map(Input::from);
        self.chosen
            .iter()
            .map(|chosen| chosen.input.clone())
            .chain(loose)
            .collect()
    }

    fn start(&self, shell: &mut Shell, store: &Store) {
        let (inputs, snapshot, destination) =
            (self.inputs(), store.snapshot.clone(), self.destination);
        shell.start_in(
            store,
            "Reading",
            move |project, progress| match destination {
                Destination::Brands => add_brands(project, &inputs, progress),
                Destination::Check => {
                    let mut check = Check::to_store(project.brands()?, &snapshot.fonts)?;
                    check.feeds(&inputs, progress)?;
                    store_check(&check, project, &snapshot, progress)
                }
                Destination::Keep(purpose) => {
                    let kept = tasks::lists::keep(project, purpose, &inputs, progress)?;
                    Ok(vec![Request::Tell(format!(
                        "Kept {}.",
                        read(kept.iter().map(|(_, reading)| reading))
                    ))])
                }
            },
        );
    }
}

fn read<'a>(readings: impl Iterator<Item = &'a Reading>) -> String {
    match readings.fold((0, 0), |(names, skipped), reading| {
        (names + reading.tally.names, skipped + reading.tally.skipped)
    }) {
        (names, 0) => counted(names, "name"),
        (names, skipped) => format!(
            "{} ({} skipped: see Lists)",
            counted(names, "name"),
            counted(skipped, "line")
        ),
    }
}

/// Stores the check, and then shows what is new in it.
pub fn store_check(
    check: &Check,
    project: &mut Project,
    before: &Snapshot,
    progress: &Progress,
) -> Result<Vec<Request>> {
    let (run, snapshot) = (
        check.store(project, progress)?,
        Snapshot::of(project, Some(before))?,
    );
    let cases: Vec<_> = check.among(&snapshot, None).collect();
    let new = cases
        .iter()
        .filter(|case| Some(case.stored.first_run) == run)
        .count();
    let of_them = if before.runs.is_empty() {
        String::new()
    } else {
        format!(", {} of them new", crate::progress::grouped(new))
    };
    let summary = format!(
        "Checked {} and found {}{of_them}.",
        read(check.checked.iter().map(|list| &list.reading)),
        counted(cases.len(), "lookalike")
    );
    Ok(vec![
        Request::Findings(Query {
            only_fresh: run.is_some() && !before.runs.is_empty(),
            ..Query::default()
        }),
        Request::Tell(summary),
    ])
}

fn add_brands(
    project: &mut Project,
    inputs: &[Input],
    progress: &Progress,
) -> Result<Vec<Request>> {
    let (readings, brands) = tasks::lists::read_brands(inputs, progress)?;
    let mut requests = vec![Request::Tell(format!(
        "Added {}.",
        counted(project.add_brands(&brands)?, "brand")
    ))];
    requests.extend(
        readings
            .into_iter()
            .find(|reading| reading.tally.skipped > 0)
            .map(|reading| Request::Ask(Box::new(SkippedLines(reading)))),
    );
    Ok(requests)
}

impl Chosen {
    /// Returns whether it can be read, as far as is known.
    fn preview_ui(&mut self, ui: &mut Ui) -> bool {
        let input = self.input.clone();
        let preview = self.preview.get(ui.ctx(), &self.input, || {
            move |progress| Ok(tasks::lists::preview(&input, progress))
        });
        match preview.as_deref() {
            None => drop(caption(ui, "Reading…")),
            Some(Ok(tasks::lists::Preview {
                reading:
                    Reading {
                        format,
                        tally,
                        is_partial,
                        ..
                    },
                first_names,
            })) => {
                let extent = if *is_partial {
                    " in the first part"
                } else {
                    ""
                };
                caption(
                    ui,
                    format!(
                        "{format} · {}{extent} · starts with {}",
                        counted(tally.names, "name"),
                        first_names.join(", ")
                    ),
                );
                if tally.skipped > 0 {
                    ui.toggle_value(
                        &mut self.show_skipped,
                        format!("{} will be skipped{extent}", counted(tally.skipped, "line")),
                    );
                    for skipped in
                        tally
                            .first_skipped
                            .iter()
                            .take(if self.show_skipped { 20 } else { 0 })
                    {
                        clipped(
                            ui,
                            egui::RichText::new(format!(
                                "Line {}, “{}”: {}",
                                skipped.line, skipped.text, skipped.reason
                            ))
                            .small(),
                        );
                    }
                }
            }
            Some(Err(error)) => {
                match error.downcast_ref::<AmbiguousColumn>() {
                    Some(AmbiguousColumn(columns)) => {
                        ui.label("Several columns hold names. Which one is the list?");
                        ui.horizontal_wrapped(|ui| {
                            for column in columns {
                                ui.selectable_value(
                                    &mut self.input.column,
                                    Some(column.clone()),
                                    crate::name::inert(column),
                                );
                            }
                        });
                    }
                    None => problem(ui, message(error)),
                }
                return false;
            }
        }
        true
    }
}

impl Dialog for NamesDialog {
    fn title(&self) -> String {
        match self.destination {
            Destination::Brands => "Add the brands to protect",
            Destination::Check => "Check a list for lookalikes",
            Destination::Keep(Purpose::Portfolio) => "Add your own domains",
            Destination::Keep(Purpose::KnownGood) => "Add names known to be good",
            Destination::Keep(_) => "Keep a list in the project",
        }
        .to_owned()
    }

    fn receive(&mut self, files: Vec<PathBuf>, text: Option<String>) {
        files
            .into_iter()
            .for_each(|path| self.add(Source::File(path)));
        self.typed.extend(text.map(|text| text + "\n"));
    }

    fn ui(&mut self, ui: &mut Ui, shell: &mut Shell, store: Option<&Store>) -> State {
        let Some(store) = store else {
            return State::Closed;
        };
        let (about, action) = match self.destination {
            Destination::Brands => (
                "Your own domains. They and their subdomains are never reported.",
                "Add",
            ),
            Destination::Check => (
                "The project keeps what is found, not the list itself.",
                "Check",
            ),
            Destination::Keep(Purpose::Portfolio | Purpose::KnownGood) => (
                "They and their subdomains are kept out of the findings.",
                "Add",
            ),
            Destination::Keep(_) => (
                "All its names are stored, so it can be checked again or studied later.",
                "Keep",
            ),
        };
        muted(ui, about);
        ui.input_mut(|input| {
            input.events.retain(|event| match event {
                egui::Event::Paste(text) if text.len() > MAX_EDITED_BYTES => {
                    self.add(Source::text("Pasted names", text));
                    false
                }
                _ => true,
            })
        });
        if self.typed.len() > 2 * MAX_EDITED_BYTES {
            let typed = std::mem::take(&mut self.typed);
            self.add(Source::text("Pasted names", &typed));
        }
        caption(ui, "Drop files on the window, or choose them");
        let (field, browsed) = self.field.ui(ui, Browse::OpenSeveral);
        self.receive(browsed, None);
        if let Some(path) = self.field.path().filter(|_| submitted(&field)) {
            self.add(Source::File(path));
            self.field.text.clear();
        }
        let mut readable = true;
        egui::ScrollArea::vertical()
            .id_salt("files")
            .stick_to_bottom(true)
            .max_height(190.0)
            .show(ui, |ui| {
                self.chosen.retain_mut(|chosen| {
                    let title = chosen.input.source.title();
                    let card = widgets::card(ui, |ui| {
                        let row = ui.horizontal(|ui| {
                            widgets::title(ui, &title);
                            on_the_right(ui, |ui| row_button(ui, "Remove", &title))
                        });
                        readable &= chosen.preview_ui(ui);
                        !row.inner
                    });
                    card.inner
                });
            });
        caption(
            ui,
            "Or type or paste names, links or e-mail addresses, one a line",
        );
        let rows = if self.chosen.is_empty() { 6 } else { 2 };
        let editor = TextEdit::multiline(&mut self.typed)
            .desired_rows(rows)
            .desired_width(f32::INFINITY)
            .margin(egui::Margin::same(8));
        let editor = egui::ScrollArea::vertical()
            .id_salt("typed")
            .max_height(150.0)
            .show(ui, |ui| named(ui.add(editor), "Names"))
            .inner;
        if !std::mem::replace(&mut self.focused, true) {
            if self.destination == Destination::Brands {
                editor
            } else {
                field
            }
            .request_focus();
        }
        let has_brands =
            self.destination != Destination::Check || !store.snapshot.brands.is_empty();
        if !has_brands {
            problem(
                ui,
                "There is no brand to check against yet. Add one first, under Brands.",
            );
        }
        let answer = buttons_ui(
            ui,
            action,
            readable && has_brands && !self.inputs().is_empty(),
        );
        if answer == Some(true) {
            self.start(shell, store);
        }
        if answer.is_some() {
            State::Closed
        } else {
            State::Open
        }
    }
}
