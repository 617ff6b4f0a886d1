//! Asks for a file, by typed path or by the system's dialog, which not every desktop has.

use std::path::PathBuf;

use anyhow::Result;
use egui::Ui;

use super::{Dialog, State, buttons_ui};
use crate::export;
use crate::project::{EXTENSION, Project, is_project};
use crate::ui::events::Event;
use crate::ui::jobs::Pending;
use crate::ui::shell::{Request, Shell};
use crate::ui::store::{Store, project_name};
use crate::ui::widgets::{self, problem, text_field};

#[derive(Clone, Copy, PartialEq)]
pub enum Browse {
    Open,
    OpenSeveral,
    Save,
}

/// A path that can be typed or browsed for.
#[derive(Default)]
pub struct PathField {
    pub text: String,
    browsing: Option<Pending<Vec<PathBuf>>>,
    browsed_in_vain: bool,
}

impl PathField {
    /// As people paste it: perhaps in quotes, or starting with `~`.
    pub fn path(&self) -> Option<PathBuf> {
        let text = self.text.trim().trim_matches(['"', '\'']);
        let in_home = text
            .strip_prefix("~/")
            .and_then(|rest| Some(dirs::home_dir()?.join(rest)));
        (!text.is_empty()).then(|| in_home.unwrap_or_else(|| text.into()))
    }

    /// Returns the field, and any files that were just chosen by browsing.
    pub fn ui(&mut self, ui: &mut Ui, browse: Browse) -> (egui::Response, Vec<PathBuf>) {
        let row = ui.horizontal(|ui| {
            let field = text_field(
                ui,
                "File",
                &mut self.text,
                "Type the path of a file",
                ui.available_width() - 96.0,
            );
            if ui
                .add_enabled(self.browsing.is_none(), egui::Button::new("Browse…"))
                .clicked()
            {
                self.browse(ui.ctx(), browse);
            }
            field
        });
        let chosen = self
            .browsing
            .as_ref()
            .and_then(Pending::poll)
            .map(Result::unwrap_or_default);
        if let Some(chosen) = &chosen {
            (self.browsing, self.browsed_in_vain) = (None, chosen.is_empty());
        }
        if self.browsed_in_vain {
            widgets::caption(
                ui,
                "No file was chosen. If no dialog appeared, type the path or drop the file here.",
            );
        }
        (row.inner, chosen.unwrap_or_default())
    }

    fn browse(&mut self, ctx: &egui::Context, browse: Browse) {
        let mut dialog = rfd::AsyncFileDialog::new();
        if let Some(path) = self.path() {
            dialog = dialog
                .set_directory(path.parent().unwrap_or(&path))
                .set_file_name(path.file_name().unwrap_or_default().to_string_lossy());
        }
        // Opened here, since macOS wants the main thread, and awaited elsewhere.
        fn wait<F: Future<Output = Option<T>> + Send + 'static, T>(
            ctx: &egui::Context,
            answer: F,
            files: fn(T) -> Vec<rfd::FileHandle>,
        ) -> Pending<Vec<PathBuf>>
        where
            T: 'static,
        {
            Pending::start(ctx, move || {
                Ok(pollster::block_on(answer)
                    .into_iter()
                    .flat_map(files)
                    .map(PathBuf::from)
                    .collect())
            })
        }
        self.browsing = Some(match browse {
            Browse::Open => wait(ctx, dialog.pick_file(), |file| vec![file]),
            Browse::OpenSeveral => wait(ctx, dialog.pick_files(), |files| files),
            Browse::Save => wait(ctx, dialog.save_file(), |file| vec![file]),
        });
    }
}

/// Further choices, shown above the path.
pub trait Options: Send + 'static {
    /// Returns the file's ending if the choice has just changed it.
    fn ui(&mut self, ui: &mut Ui) -> Option<&'static str>;
}

impl Options for () {
    fn ui(&mut self, _: &mut Ui) -> Option<&'static str> {
        None
    }
}

type Then<O> = Box<dyn FnOnce(PathBuf, O, &mut Shell, Option<&Store>) + Send>;

pub struct PathDialog<O> {
    title: String,
    action: &'static str,
    browse: Browse,
    field: PathField,
    focused: bool,
    then: Option<(O, Then<O>)>,
}

impl PathDialog<()> {
    pub fn open(
        title: &str,
        action: &'static str,
        then: impl FnOnce(PathBuf, &mut Shell, Option<&Store>) + Send + 'static,
    ) -> Self {
        Self {
            browse: Browse::Open,
            field: PathField::default(),
            ..Self::save(title, action, "", (), |path, (), shell, store| {
                then(path, shell, store)
            })
        }
    }
}

impl<O> PathDialog<O> {
    pub fn save(
        title: &str,
        action: &'static str,
        file_name: &str,
        options: O,
        then: impl FnOnce(PathBuf, O, &mut Shell, Option<&Store>) + Send + 'static,
    ) -> Self {
        let text = dirs::document_dir()
            .or_else(dirs::home_dir)
            .unwrap_or_default()
            .join(file_name)
            .to_string_lossy()
            .into_owned();
        let field = PathField {
            text,
            ..PathField::default()
        };
        Self {
            title: title.to_owned(),
            action,
            browse: Browse::Save,
            field,
            focused: false,
            then: Some((options, Box::new(then))),
        }
    }
}

impl<O: Options> Dialog for PathDialog<O> {
    fn title(&self) -> String {
        self.title.clone()
    }

    fn receive(&mut self, files: Vec<PathBuf>, text: Option<String>) {
        if let Some(text) = files
            .first()
            .map(|path| path.to_string_lossy().into_owned())
            .or(text)
        {
            self.field.text = text;
        }
    }

    fn ui(&mut self, ui: &mut Ui, shell: &mut Shell, store: Option<&Store>) -> State {
        if let Some((ending, path)) = self
            .then
            .as_mut()
            .and_then(|(options, _)| options.ui(ui))
            .zip(self.field.path())
        {
            self.field.text = path.with_extension(ending).to_string_lossy().into_owned();
        }
        let (field, browsed) = self.field.ui(ui, self.browse);
        if !std::mem::replace(&mut self.focused, true) {
            field.request_focus();
        }
        let picked = !browsed.is_empty();
        self.receive(browsed, None);
        let taken = self
            .field
            .path()
            .filter(|path| self.browse == Browse::Save && path.is_file());
        let protected = taken.as_deref().is_some_and(is_project);
        if taken.is_some() {
            problem(
                ui,
                if protected {
                    "That file is a project. Choose another name."
                } else {
                    "That file exists and will be replaced."
                },
            );
        }
        let path = self.field.path().filter(|_| !protected);
        let answer = buttons_ui(ui, self.action, path.is_some())
            .or((path.is_some() && picked).then_some(true));
        if let (Some(true), Some(path), Some((options, then))) =
            (answer, path, self.then.take_if(|_| answer.is_some()))
        {
            then(path, options, shell, store);
        }
        if answer.is_some() {
            State::Closed
        } else {
            State::Open
        }
    }
}

pub fn new_project(shell: &mut Shell) {
    let create = |path: PathBuf, (), shell: &mut Shell, _: Option<&Store>| {
        let path = if path.extension().is_some() {
            path
        } else {
            path.with_extension(EXTENSION)
        };
        shell.start("Creating the project", move |_| {
            Project::create(&path, |_| Ok(()))?;
            Ok(Event::ProjectCreated(path))
        });
    };
    shell.ask(PathDialog::save(
        "New project",
        "Create",
        &format!("My brands.{EXTENSION}"),
        (),
        create,
    ));
}

pub fn open_project(shell: &mut Shell) {
    shell.ask(PathDialog::open(
        "Open a project",
        "Open",
        |path, shell, _| shell.request(Request::Open(path)),
    ));
}

pub fn save_copy(shell: &mut Shell, store: &Store) {
    // Through the open connection, which still works if the file has been deleted.
    let save = |path: PathBuf, (), shell: &mut Shell, store: Option<&Store>| {
        let Some(store) = store else { return };
        let (sender, outcome) = crossbeam_channel::bounded(1);
        store.read_in_turn(move |project| {
            // The window may have closed, which is fine.
            let _ = sender.send(project.back_up(&path).map(|()| Event::saved(&path, &[])));
        });
        shell.start("Saving a copy", move |_| outcome.recv()?);
    };
    let file = format!("{} copy.{EXTENSION}", project_name(&store.path));
    shell.ask(PathDialog::save(
        "Save a copy of the project",
        "Save",
        &file,
        (),
        save,
    ));
}

pub fn save_log(shell: &mut Shell) {
    let save = |path: PathBuf, (), shell: &mut Shell, _: Option<&Store>| {
        let home = shell.home.clone();
        shell.start("Saving the log", move |_| {
            export::save(&path, |out| crate::tasks::log::write(&home, out))?;
            let remark =
                "Its error messages may name your files and domains. Read it before you send it.";
            Ok(Event::saved(&path, &[remark.to_owned()]))
        });
    };
    let title = "Save the last week's log, to send with a report of a fault";
    shell.ask(PathDialog::save(
        title,
        "Save",
        "Glyphwatch log.txt",
        (),
        save,
    ));
}

pub fn save_picture(
    shell: &mut Shell,
    stem: &str,
    draw: impl FnOnce() -> Result<image::RgbaImage> + Send + 'static,
) {
    let save = |path: PathBuf, (), shell: &mut Shell, _: Option<&Store>| {
        shell.start("Saving the picture", move |_| {
            export::save_png(&draw()?.into(), &path)?;
            Ok(Event::saved(&path, &[]))
        });
    };
    let file = format!("{}.png", stem.replace('.', "_"));
    shell.ask(PathDialog::save(
        "Save the picture",
        "Save",
        &file,
        (),
        save,
    ));
}
