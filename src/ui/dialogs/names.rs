//! Takes in names: typed, pasted, or from files that are dropped, browsed for or given by path.

use std::path::PathBuf;

use anyhow::Result;
use egui::{TextEdit, Ui};
use jiff::civil::Date;

use super::path::{Browse, PathField};
use super::{Dialog, State, buttons_ui};
use crate::calendar::{NotADay, parse_past_day, spoken};
use crate::import::{AmbiguousColumn, Dating, Input, Reading, Source, date_in_title};
use crate::lookalike::Brand;
use crate::progress::{Progress, counted};
use crate::project::{CheckedList, ListId, Project, Purpose};
use crate::tasks::brands::{self, LooksLikeAFeed};
use crate::tasks::check::{self, Sifter};
use crate::tasks::lists::{self, Lists, Preview};
use crate::tasks::message;
use crate::tasks::relatives::Ranking;
use crate::ui::events::Event;
use crate::ui::jobs::Derived;
use crate::ui::shell::{Request, Shell};
use crate::ui::store::Store;
use crate::ui::widgets::{
    self, caption, clipped, muted, named, on_the_right, problem, row_button, submitted, text_field,
};

const SKIPPED_LINES_SHOWN: usize = 20;
/// Pasted text beyond this is held aside like a file, since a text box that large would be slow.
const MAX_EDITED_BYTES: usize = 20_000;

#[derive(Clone, Copy, PartialEq)]
pub enum Destination {
    Brands,
    Check,
    Keep(Purpose),
    /// To be ranked by their likeness to this list.
    Relatives(ListId),
}

impl Destination {
    /// What becomes of the names, and the button that starts it.
    fn wording(self) -> (&'static str, &'static str) {
        match self {
            Self::Brands => (
                "Your own domains. They and their subdomains are never reported.",
                "Add",
            ),
            Self::Check => (
                "The project keeps what is found, not the list itself.",
                "Check",
            ),
            Self::Keep(Purpose::Portfolio | Purpose::KnownGood) => (
                "They and their subdomains are kept out of the findings.",
                "Add",
            ),
            Self::Keep(_) => (
                "All its names are stored, so it can be checked again or studied later.",
                "Keep",
            ),
            Self::Relatives(_) => (
                "The project keeps the closest names, not the feed itself.",
                "Rank",
            ),
        }
    }
}

struct Chosen {
    input: Input,
    preview: Derived<Input, Result<Preview>>,
    show_skipped: bool,
}

pub struct NamesDialog {
    destination: Destination,
    typed: String,
    /// Empty for the day that each feed gives.
    date: String,
    field: PathField,
    chosen: Vec<Chosen>,
    focused: bool,
}

impl NamesDialog {
    pub fn new(destination: Destination) -> Self {
        Self {
            destination,
            typed: String::new(),
            date: String::new(),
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

    fn date(&self) -> Result<Option<Date>, NotADay> {
        if self.date.trim().is_empty() {
            Ok(None)
        } else {
            parse_past_day(&self.date).map(Some)
        }
    }

    fn start(&self, shell: &mut Shell, store: &Store) {
        let inputs = self.inputs();
        match self.destination {
            Destination::Brands => {
                shell.start_in(store, "Reading", move |project, progress| {
                    add_brands(project, &inputs, progress)
                });
            }
            Destination::Check => {
                let date = self.date().unwrap_or_default();
                start_check(shell, store, move |project, progress| {
                    Sifter::of(project)?.feeds(&inputs, date, progress)
                });
            }
            Destination::Relatives(list) => {
                shell.start_in(store, "Ranking", move |project, progress| {
                    Ranking::run_in(project, list, &inputs, progress).map(Event::Done)
                });
            }
            Destination::Keep(purpose) => {
                shell.start_in(store, "Reading", move |project, progress| {
                    let lists = Lists::read(&inputs, true, progress)?;
                    progress.begin("Saving", 0);
                    lists.keep(project, purpose)?;
                    Ok(Event::Done(format!(
                        "Kept {}.",
                        lists::described(lists.readings())
                    )))
                });
            }
        }
    }

    fn hold_long_text_aside(&mut self, ui: &Ui) {
        ui.input_mut(|input| {
            input.events.retain(|event| match event {
                egui::Event::Paste(text) if text.len() > MAX_EDITED_BYTES => {
                    self.add(Source::text("Pasted names", text));
                    false
                }
                _ => true,
            });
        });
        if self.typed.len() > 2 * MAX_EDITED_BYTES {
            let typed = std::mem::take(&mut self.typed);
            self.add(Source::text("Pasted names", &typed));
        }
    }

    /// Returns whether they can all be read, as far as is known.
    fn chosen_ui(&mut self, ui: &mut Ui) -> bool {
        let shows_date = self.destination == Destination::Check && self.date.trim().is_empty();
        let mut readable = true;
        self.chosen.retain_mut(|chosen| {
            let title = chosen.input.source.title();
            let card = widgets::card(ui, |ui| {
                let row = ui.horizontal(|ui| {
                    widgets::title(ui, &title);
                    on_the_right(ui, |ui| row_button(ui, "Remove", &title))
                });
                readable &= chosen.preview_ui(ui, shows_date);
                !row.inner
            });
            card.inner
        });
        readable
    }

    /// Returns whether a check can start.
    fn check_ui(&mut self, ui: &mut Ui, store: &Store) -> bool {
        ui.horizontal(|ui| {
            text_field(ui, "Date", &mut self.date, "2027-01-31", 110.0);
            caption(
                ui,
                "The day that the feed is from, if it does not say so itself",
            );
        });
        if let Err(why) = self.date() {
            problem(ui, format!("That cannot be its date: {why}."));
            return false;
        }
        if !store.snapshot.can_check() {
            problem(
                ui,
                "There is no brand to check against yet. Add one first, under Brands.",
            );
            return false;
        }
        true
    }
}

/// Goes to the findings, where what is new in the lists opens once they are stored.
pub fn start_check(
    shell: &mut Shell,
    store: &Store,
    sift: impl FnOnce(&Project, &Progress) -> Result<Vec<CheckedList>> + Send + 'static,
) {
    shell.request(Request::AwaitCheck);
    shell.start_in(store, "Checking", move |project, progress| {
        let checked = sift(project, progress)?;
        let stored = check::store(project, &checked, progress)?;
        Ok(Event::Checked {
            summary: stored.summary(project, &checked)?,
            news: stored.receipt.news,
        })
    });
}

fn add_brands(project: &mut Project, inputs: &[Input], progress: &Progress) -> Result<Event> {
    let (readings, brands) = brands::read(inputs, progress)?;
    match brands::add(project, &brands, false) {
        Err(error) if error.is::<LooksLikeAFeed>() => Ok(Event::BrandsLookLikeAFeed {
            why: message(&error),
            brands,
        }),
        added => Ok(Event::BrandsAdded {
            summary: format!("Added {}.", counted(added?, "brand")),
            skipped: readings
                .into_iter()
                .find(|reading| reading.tally.skipped > 0),
        }),
    }
}

pub fn add_brands_regardless(shell: &mut Shell, store: &Store, brands: Vec<Brand>) {
    shell.start_in(store, "Adding brands", move |project, _| {
        let added = brands::add(project, &brands, true)?;
        Ok(Event::Done(format!("Added {}.", counted(added, "brand"))))
    });
}

fn how_it_is_dated(reading: &Reading) -> String {
    let otherwise = match date_in_title(&reading.title) {
        Some(date) => format!("Dated {}, by its name", spoken(date)),
        None => "Dated today".to_owned(),
    };
    match &reading.dating {
        Dating::None => otherwise,
        Dating::Column(title) => format!("Dated by its column “{title}”"),
        Dating::Ambiguous(title) => {
            format!("{otherwise}. Its column “{title}” may have the day or the month first")
        }
    }
}

impl Chosen {
    /// Returns whether it can be read, as far as is known.
    fn preview_ui(&mut self, ui: &mut Ui, shows_date: bool) -> bool {
        let input = self.input.clone();
        let preview = self.preview.get(ui.ctx(), &self.input, || {
            move |progress| Ok(lists::preview(&input, progress))
        });
        match preview.as_deref() {
            None => {
                caption(ui, "Reading…");
                true
            }
            Some(Ok(preview)) => {
                self.reading_ui(ui, preview, shows_date);
                true
            }
            Some(Err(error)) => {
                self.problem_ui(ui, error);
                false
            }
        }
    }

    fn reading_ui(
        &mut self,
        ui: &mut Ui,
        Preview {
            reading,
            first_names,
        }: &Preview,
        shows_date: bool,
    ) {
        let Reading {
            format,
            tally,
            is_partial,
            ..
        } = reading;
        let extent = if *is_partial {
            " in the first part"
        } else {
            ""
        };
        let names = counted(tally.names, "name");
        caption(
            ui,
            format!(
                "{format} · {names}{extent} · starts with {}",
                first_names.join(", ")
            ),
        );
        if shows_date {
            caption(ui, how_it_is_dated(reading));
        }
        if tally.skipped > 0 {
            let lines = counted(tally.skipped, "line");
            ui.toggle_value(
                &mut self.show_skipped,
                format!("{lines} will be skipped{extent}"),
            );
        }
        if self.show_skipped {
            for skipped in tally.first_skipped.iter().take(SKIPPED_LINES_SHOWN) {
                let text = format!(
                    "Line {}, “{}”: {}",
                    skipped.line, skipped.text, skipped.reason
                );
                clipped(ui, egui::RichText::new(text).small());
            }
        }
    }

    fn problem_ui(&mut self, ui: &mut Ui, error: &anyhow::Error) {
        let Some(AmbiguousColumn(columns)) = error.downcast_ref() else {
            return problem(ui, crate::tasks::plain_words(error));
        };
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
}

impl Dialog for NamesDialog {
    fn title(&self) -> String {
        match self.destination {
            Destination::Brands => "Add the brands to protect",
            Destination::Check => "Check a list for lookalikes",
            Destination::Relatives(_) => "Rank a feed for relatives",
            Destination::Keep(Purpose::Portfolio) => "Add your own domains",
            Destination::Keep(Purpose::KnownGood) => "Add names known to be good",
            Destination::Keep(_) => "Keep a list in the project",
        }
        .to_owned()
    }

    fn receive(&mut self, files: Vec<PathBuf>, text: Option<String>) {
        for path in files {
            self.add(Source::File(path));
        }
        self.typed.extend(text.map(|text| text + "\n"));
    }

    fn ui(&mut self, ui: &mut Ui, shell: &mut Shell, store: Option<&Store>) -> State {
        let Some(store) = store else {
            return State::Closed;
        };
        let (about, action) = self.destination.wording();
        muted(ui, about);
        self.hold_long_text_aside(ui);
        caption(ui, "Drop files on the window, or choose them");
        let (field, browsed) = self.field.ui(ui, Browse::OpenSeveral);
        self.receive(browsed, None);
        if let Some(path) = self.field.path().filter(|_| submitted(&field)) {
            self.add(Source::File(path));
            self.field.text.clear();
            // This Enter adds the file. The next one starts the work.
            ui.input_mut(|input| input.consume_key(egui::Modifiers::NONE, egui::Key::Enter));
        }
        let files = egui::ScrollArea::vertical()
            .id_salt("files")
            .stick_to_bottom(true);
        let readable = files
            .max_height(190.0)
            .show(ui, |ui| self.chosen_ui(ui))
            .inner;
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
        let can_start = self.destination != Destination::Check || self.check_ui(ui, store);
        let answer = buttons_ui(
            ui,
            action,
            readable && can_start && !self.inputs().is_empty(),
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
