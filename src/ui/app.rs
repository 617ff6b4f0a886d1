//! Holds the window's state, and carries out requests between frames.

use std::path::PathBuf;

use egui::{Context, Event, ThemePreference, Ui, ViewportCommand};

use super::chrome::{self, Notice};
use super::command::Command;
use super::dialogs::{self, Destination, Dialog, NamesDialog};
use super::presentation::Presentation;
use super::screens::{Screen, Screens, Welcome};
use super::shell::{Request, Shell};
use super::store::Store;
use super::theme;
use crate::cli::Start;
use crate::glyph::Fonts;
use crate::progress::Cancelled;
use crate::project::{Purpose, is_project};
use crate::tasks::home::{Appearance, Home};
use crate::tasks::{self, message};

pub struct App {
    shell: Shell,
    open: Option<(Store, Screens)>,
    welcome: Welcome,
    presentation: Option<Presentation>,
    dialog: Option<Box<dyn Dialog>>,
    notices: Vec<Notice>,
    /// Fonts are set for the next frame, so the first draws nothing.
    fonts_ready: bool,
}

impl App {
    pub fn new(ctx: &Context, home: Home, start: Start) -> Self {
        theme::install(ctx);
        let preferences = home.preferences();
        set_appearance(ctx, preferences.appearance);
        let first = match start {
            Start::Project(path) => Some(Request::Open(path)),
            Start::Example => Some(Request::Run(Command::OpenExample)),
            Start::LastProject => preferences
                .recent
                .first()
                .filter(|path| path.exists())
                .cloned()
                .map(Request::Open),
        };
        let shell = Shell {
            ctx: ctx.clone(),
            home,
            preferences,
            pictures: Default::default(),
            jobs: Vec::new(),
            hardware: Default::default(),
            requests: first.into_iter().collect(),
        };
        Self {
            shell,
            open: None,
            welcome: Welcome::default(),
            presentation: None,
            dialog: None,
            notices: Vec::new(),
            fonts_ready: false,
        }
    }

    fn collect_outcomes(&mut self) {
        let Shell { jobs, requests, .. } = &mut self.shell;
        let before = jobs.len();
        jobs.retain(|job| {
            let Some(outcome) = job.outcome.poll() else {
                return true;
            };
            requests.extend(
                outcome.unwrap_or_else(|error| match error.is::<Cancelled>() {
                    true => vec![Request::Tell("Cancelled.".to_owned())],
                    false => vec![Request::Warn(message(&error))],
                }),
            );
            false
        });
        if let Some((store, _)) = &mut self.open {
            if jobs.len() < before {
                store.refresh();
            }
            requests.extend(
                store
                    .update()
                    .iter()
                    .map(|error| Request::Warn(message(error))),
            );
        }
    }

    fn carry_out(&mut self, request: Request) {
        match request {
            Request::Run(command) => self.run(command),
            Request::Show(screen) => self
                .open
                .iter_mut()
                .for_each(|(_, screens)| screens.current = screen),
            Request::Findings(query) => self
                .open
                .iter_mut()
                .for_each(|(_, screens)| screens.show_findings(query.clone())),
            Request::Follow(link) => self
                .open
                .iter_mut()
                .for_each(|(_, screens)| screens.follow(&link)),
            Request::Open(path) => {
                let ctx = self.shell.ctx.clone();
                self.shell.start("Opening the project", move |_| {
                    Ok(vec![Request::Opened(Box::new(Store::open(&path, ctx)?))])
                });
            }
            Request::Opened(store) => {
                self.shell
                    .change_preferences(|preferences| preferences.remember(&store.path));
                self.shell
                    .ctx
                    .send_viewport_cmd(ViewportCommand::Title(format!(
                        "{} – Glyphwatch",
                        store.name()
                    )));
                self.notices.clear();
                self.open = Some((*store, Screens::default()));
            }
            Request::Ask(dialog) => self.dialog = Some(dialog),
            Request::Tell(text) => Notice::add(&mut self.notices, text, false),
            Request::Warn(text) => Notice::add(&mut self.notices, text, true),
        }
    }

    fn run(&mut self, command: Command) {
        let shell = &mut self.shell;
        match (command, &mut self.open) {
            (Command::NewProject, _) => dialogs::new_project(shell),
            (Command::OpenProject, _) => dialogs::open_project(shell),
            (Command::OpenExample, _) => {
                let home = shell.home.clone();
                shell.start("Preparing the example", move |progress| {
                    Ok(vec![Request::Open(tasks::example::prepare(
                        &home, progress,
                    )?)])
                });
            }
            (Command::Appearance(appearance), _) => {
                set_appearance(&shell.ctx, appearance);
                shell.change_preferences(|preferences| preferences.appearance = appearance);
            }
            (Command::Device(choice), _) => {
                shell.change_preferences(|preferences| preferences.device = choice)
            }
            (Command::Quit, _) => shell.ctx.send_viewport_cmd(ViewportCommand::Close),
            (_, None) => {}
            (Command::CloseProject, _) => {
                shell
                    .ctx
                    .send_viewport_cmd(ViewportCommand::Title("Glyphwatch".to_owned()));
                (self.open, self.dialog, self.welcome) = (None, None, Welcome::default());
            }
            (Command::SaveCopy, Some((store, _))) => dialogs::save_copy(shell, store),
            (Command::CheckList, _) => shell.ask(NamesDialog::new(Destination::Check)),
            (Command::AddBrands, _) => shell.ask(NamesDialog::new(Destination::Brands)),
            (Command::KeepList, _) => shell.ask(NamesDialog::new(Destination::Keep(Purpose::Kept))),
            (Command::AddPortfolio, _) => {
                shell.ask(NamesDialog::new(Destination::Keep(Purpose::Portfolio)))
            }
            (Command::AddKnownGood, _) => {
                shell.ask(NamesDialog::new(Destination::Keep(Purpose::KnownGood)))
            }
            (Command::Report, _) => dialogs::save_report(shell),
            (Command::Present, Some((store, _))) => {
                shell
                    .ctx
                    .send_viewport_cmd(ViewportCommand::Fullscreen(true));
                self.presentation = Some(Presentation::new(store));
            }
            (Command::Discover, Some((store, _))) => {
                dialogs::discover(shell, store.snapshot.brands.clone())
            }
            (Command::ImportEvidence, _) => dialogs::import_evidence(shell),
            (Command::LoadFont, _) => dialogs::load_font(shell),
            (Command::LoadInstalledFont, _) => shell.ask(dialogs::InstalledFonts::default()),
            (Command::Go(screen), Some((_, screens))) => screens.current = screen,
            (command, Some((store, screens))) => screens.run(command, shell, store),
        }
    }

    /// Dropped files and pasted text go where the current screen would put them.
    fn receive(&mut self, ctx: &Context) {
        let files: Vec<PathBuf> = ctx.input_mut(|input| {
            input
                .raw
                .dropped_files
                .drain(..)
                .map(|file| file.path().to_owned())
                .collect()
        });
        let pasted = |event: &Event| {
            if let Event::Paste(text) = event {
                Some(text.clone())
            } else {
                None
            }
        };
        let text = ctx
            .input(|input| input.events.iter().find_map(pasted))
            .filter(|_| !ctx.text_edit_focused());
        if files.is_empty() && text.is_none() {
            return;
        }
        let is_font = |path: &PathBuf| {
            path.extension().is_some_and(|ending| {
                ["ttf", "otf", "ttc"]
                    .iter()
                    .any(|font| ending.eq_ignore_ascii_case(font))
            })
        };
        match (&mut self.dialog, &self.open, files.as_slice()) {
            (Some(dialog), _, _) => dialog.receive(files, text),
            (_, _, [path]) if is_project(path) => self.shell.request(Request::Open(path.clone())),
            (_, Some((store, _)), [_, ..]) if files.iter().all(is_font) => {
                dialogs::load_fonts(&mut self.shell, store, files)
            }
            (_, Some((_, screens)), _) => {
                let mut dialog = NamesDialog::new(match screens.current {
                    Screen::Brands => Destination::Brands,
                    Screen::Lists | Screen::Families | Screen::Forecast => {
                        Destination::Keep(Purpose::Kept)
                    }
                    _ => Destination::Check,
                });
                dialog.receive(files, text);
                self.shell.ask(dialog);
            }
            (_, None, _) => self.shell.request(Request::Tell(
                "First type the domain to protect, or open a project.".to_owned(),
            )),
        }
    }
}

fn set_appearance(ctx: &Context, appearance: Appearance) {
    ctx.set_theme(match appearance {
        Appearance::System => ThemePreference::System,
        Appearance::Light => ThemePreference::Light,
        Appearance::Dark => ThemePreference::Dark,
    });
}

impl eframe::App for App {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        let ctx = ui.ctx().clone();
        if !std::mem::replace(&mut self.fonts_ready, true) {
            // With its frame and the task bar, the usual size would not fit.
            if ctx
                .input(|input| input.viewport().monitor_size)
                .is_some_and(|screen| screen.y < 860.0)
            {
                ctx.send_viewport_cmd(ViewportCommand::Maximized(true));
            }
            return ctx.request_repaint();
        }
        self.collect_outcomes();
        self.receive(&ctx);
        if self.dialog.is_none() && self.presentation.is_none() {
            self.shell
                .requests
                .extend(Command::pressed(&ctx).into_iter().map(Request::Run));
        }
        while !self.shell.requests.is_empty() {
            let request = self.shell.requests.remove(0);
            self.carry_out(request);
        }
        let shell = &mut self.shell;
        shell.pictures.begin_frame(
            &ctx,
            &self
                .open
                .as_ref()
                .map_or_else(Fonts::bundled, |(store, _)| store.snapshot.fonts.clone()),
        );
        if let (Some(presentation), Some((store, _))) = (&mut self.presentation, &self.open) {
            if !presentation.ui(ui, shell, store) {
                ctx.send_viewport_cmd(ViewportCommand::Fullscreen(false));
                self.presentation = None;
            }
            return;
        }
        chrome::status_bar_ui(ui, shell, self.open.as_ref().map(|(store, _)| store));
        match &mut self.open {
            Some((store, screens)) => {
                chrome::sidebar_ui(ui, shell, store, screens.current);
                screens.ui(ui, shell, store);
            }
            None => self.welcome.ui(ui, shell),
        }
        dialogs::show(
            &ctx,
            &mut self.dialog,
            shell,
            self.open.as_ref().map(|(store, _)| store),
        );
        chrome::notices_ui(&ctx, &mut self.notices);
    }
}
