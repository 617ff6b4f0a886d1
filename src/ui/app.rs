//! Holds the window's state, and carries out requests between frames.

use std::path::{Path, PathBuf};

use anyhow::Result;
use egui::{Context, ThemePreference, Ui, ViewportCommand};

use super::chrome::{self, Notice};
use super::command::Command;
use super::dialogs::{self, Confirm, Destination, Dialog, NamesDialog, SkippedLines};
use super::events::Event;
use super::keyboard::{InputQueue, Keyboard, Pressed};
use super::presentation::Presentation;
use super::screens::{Screen, Screens, Welcome};
use super::shell::{Request, Shell};
use super::store::{Store, project_name};
use super::theme;
use crate::cli::Start;
use crate::glyph::Fonts;
use crate::progress::Cancelled;
use crate::project::{Purpose, is_project};
use crate::tasks::home::{Appearance, Home};
use crate::tasks::{self, message};

const OPENING: &str = "Opening the project";
/// On a lower screen, the usual size would not fit with its frame and the task bar.
const LOWEST_SCREEN_FOR_USUAL_SIZE: f32 = 860.0;

pub struct App {
    shell: Shell,
    keyboard: Keyboard,
    open: Option<(Store, Screens)>,
    welcome: Welcome,
    presentation: Option<Presentation>,
    dialog: Option<Box<dyn Dialog>>,
    notices: Vec<Notice>,
    title: String,
    /// Fonts are set for the next frame, so the first draws nothing.
    fonts_ready: bool,
}

impl App {
    pub fn new(ctx: &Context, home: Home, start: Start) -> Self {
        theme::install(ctx);
        ctx.add_plugin(InputQueue::default());
        let preferences = home.preferences();
        set_appearance(ctx, preferences.appearance);
        let last_project = preferences.recent.first().filter(|path| path.exists());
        let first = match start {
            Start::Project(path) => Some(Request::Open(path)),
            Start::Example => Some(Request::Run(Command::OpenExample)),
            Start::LastProject => last_project.cloned().map(Request::Open),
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
            keyboard: Keyboard::default(),
            open: None,
            welcome: Welcome::default(),
            presentation: None,
            dialog: None,
            notices: Vec::new(),
            title: String::new(),
            fonts_ready: false,
        }
    }

    fn collect_outcomes(&mut self) {
        let mut finished = Vec::new();
        self.shell.jobs.retain(|job| {
            let Some(outcome) = job.outcome.poll() else {
                return true;
            };
            finished.push((job.project.clone(), outcome));
            false
        });
        for (project, outcome) in finished {
            self.finish_job(project.as_deref(), outcome);
        }
        if let Some((store, _)) = &mut self.open {
            for notice in store.update() {
                notice.add_to(&mut self.notices);
            }
        }
    }

    /// A job of another project is only reported. It changes nothing on screen.
    fn finish_job(&mut self, project: Option<&Path>, outcome: Result<Event>) {
        let store = self.open.as_ref().map(|(store, _)| store);
        if let Some(store) = store {
            store.refresh();
        }
        let elsewhere = project.filter(|&project| store.is_none_or(|store| store.path != project));
        let place = elsewhere.map(|project| format!("In {}: ", project_name(project)));
        if outcome.is_err()
            && place.is_none()
            && let Some((_, screens)) = &mut self.open
        {
            screens.check_failed();
        }
        let notice = match (outcome, place) {
            (Ok(event), None) => return self.take_in(event),
            (Ok(event), Some(place)) => Notice::news(place + event.summary()),
            (Err(error), _) if error.is::<Cancelled>() => Notice::news("Cancelled.".to_owned()),
            (Err(error), place) => Notice::problem(place.unwrap_or_default() + &message(&error)),
        };
        notice.add_to(&mut self.notices);
    }

    fn take_in(&mut self, event: Event) {
        let shell = &mut self.shell;
        match event {
            Event::Done(summary) => shell.tell(summary),
            Event::Checked { summary, news } => {
                shell.tell(summary);
                if let Some((_, screens)) = &mut self.open {
                    screens.check_finished(news);
                }
            }
            Event::BrandsAdded { summary, skipped } => {
                shell.tell(summary);
                if let Some(reading) = skipped.filter(|_| self.dialog.is_none()) {
                    shell.ask(SkippedLines(reading));
                }
            }
            Event::BrandsLookLikeAFeed { why, brands } => {
                let text = format!("{why}. To look for lookalikes in it, use Check a list.");
                let add = move |shell: &mut Shell, store: &Store| {
                    dialogs::add_brands_regardless(shell, store, brands);
                };
                shell.ask(Confirm::new(
                    "Are these your brands?",
                    &text,
                    "Add them all the same",
                    add,
                ));
            }
            Event::DeviceFailed { why, title, work } => {
                let text = format!("{why}. The work can go on from its last checkpoint.");
                let go_on = move |shell: &mut Shell, store: &Store| {
                    shell.compute_again_on_processor(store, title, work);
                };
                shell.ask(Confirm::new(
                    "The graphics card failed",
                    &text,
                    "Go on with the processor",
                    go_on,
                ));
            }
            Event::Merged { summary, conflicts } => {
                shell.tell(summary);
                if !conflicts.is_empty() {
                    shell.ask(dialogs::Conflicts(conflicts.into()));
                }
            }
            Event::ProjectCreated(path) => shell.request(Request::Open(path)),
            Event::ProjectOpened(store) => {
                shell.change_preferences(|preferences| preferences.remember(&store.path));
                store.set_author(&shell.preferences.author);
                self.notices.clear();
                self.switch_to(Some(*store));
            }
        }
    }

    /// Whatever was on screen belonged to the project before.
    fn switch_to(&mut self, store: Option<Store>) {
        self.open = store.map(|store| {
            let screens = Screens::first_of(&store);
            (store, screens)
        });
        self.dialog = None;
        self.welcome = Welcome::default();
        self.leave_presentation();
    }

    fn update_title(&mut self) {
        let title = match &self.open {
            Some((store, _)) => format!("{} – Glyphwatch", store.title()),
            None => "Glyphwatch".to_owned(),
        };
        if title != self.title {
            self.title.clone_from(&title);
            self.shell
                .ctx
                .send_viewport_cmd(ViewportCommand::Title(title));
        }
    }

    fn leave_presentation(&mut self) {
        if self.presentation.take().is_some() {
            self.shell
                .ctx
                .send_viewport_cmd(ViewportCommand::Fullscreen(false));
        }
    }

    fn carry_out_requests(&mut self) {
        while !self.shell.requests.is_empty() {
            let request = self.shell.requests.remove(0);
            self.carry_out(request);
        }
    }

    fn carry_out(&mut self, request: Request) {
        match (request, &mut self.open) {
            (Request::Run(command), _) => self.run(command),
            (Request::Open(path), _) => {
                // The one that was asked for last is the one to show, however long the others take.
                self.shell.jobs.retain(|job| job.name != OPENING);
                let ctx = self.shell.ctx.clone();
                let open =
                    move |_: &_| Ok(Event::ProjectOpened(Box::new(Store::open(&path, ctx)?)));
                self.shell.start(OPENING, open);
            }
            (Request::Ask(dialog), _) => self.dialog = Some(dialog),
            (Request::ClearNotices, _) => self.notices.clear(),
            (Request::Notify(notice), _) => notice.add_to(&mut self.notices),
            (_, None) => {}
            (Request::Show(screen), Some((_, screens))) => screens.current = screen,
            (Request::Findings(filter), Some((_, screens))) => screens.show_findings(filter),
            (Request::AwaitCheck, Some((_, screens))) => screens.await_check(),
            (Request::Follow(link), Some((_, screens))) => screens.follow(&link),
        }
    }

    fn run(&mut self, command: Command) {
        let shell = &mut self.shell;
        let keep = |purpose| NamesDialog::new(Destination::Keep(purpose));
        match (command, &mut self.open) {
            (Command::NewProject, _) => dialogs::new_project(shell),
            (Command::OpenProject, _) => dialogs::open_project(shell),
            (Command::OpenExample, _) => {
                let home = shell.home.clone();
                shell.start("Preparing the example", move |progress| {
                    tasks::example::prepare(&home, progress).map(Event::ProjectCreated)
                });
            }
            (Command::Appearance(appearance), _) => {
                set_appearance(&shell.ctx, appearance);
                shell.change_preferences(|preferences| preferences.appearance = appearance);
            }
            (Command::Devices, _) => shell.ask(dialogs::Devices::default()),
            (Command::SaveLog, _) => dialogs::save_log(shell),
            (Command::Quit, _) => shell.ctx.send_viewport_cmd(ViewportCommand::Close),
            (_, None) => {}
            (Command::CloseProject, _) => self.switch_to(None),
            (Command::SaveCopy, Some((store, _))) => dialogs::save_copy(shell, store),
            (Command::RenameProject, Some((store, _))) => dialogs::rename_project(shell, store),
            (Command::MergeCopy, _) => dialogs::merge_copy(shell),
            (Command::SetAuthor, _) => dialogs::set_author(shell),
            (Command::CheckList, _) => shell.ask(NamesDialog::new(Destination::Check)),
            (Command::AddName, _) => shell.ask(dialogs::AddName::default()),
            (Command::AddBrands, _) => shell.ask(NamesDialog::new(Destination::Brands)),
            (Command::KeepList, _) => shell.ask(keep(Purpose::Kept)),
            (Command::AddPortfolio, _) => shell.ask(keep(Purpose::Portfolio)),
            (Command::AddKnownGood, _) => shell.ask(keep(Purpose::KnownGood)),
            (Command::Report, Some((store, _))) => dialogs::save_report(shell, store),
            (Command::Present, Some((store, _))) => {
                shell
                    .ctx
                    .send_viewport_cmd(ViewportCommand::Fullscreen(true));
                self.presentation = Some(Presentation::new(store));
            }
            (Command::Discover, Some((store, _))) => {
                dialogs::discover(shell, store.snapshot.brands.clone());
            }
            (Command::ImportEvidence, _) => dialogs::import_evidence(shell),
            (Command::LoadFont, _) => dialogs::load_font(shell),
            (Command::LoadInstalledFont, _) => shell.ask(dialogs::InstalledFonts::default()),
            (Command::Go(screen), Some((_, screens))) => screens.current = screen,
            (command, Some((store, screens))) => screens.run(command, shell, store),
        }
    }

    fn read_keys(&mut self, ctx: &Context) {
        let is_in_dialog = self.dialog.is_some() || self.presentation.is_some();
        let is_deciding =
            matches!(&self.open, Some((_, screens)) if screens.current == Screen::Lookalikes);
        match self.keyboard.read(ctx, is_in_dialog) {
            Some(Pressed::Command(command)) => self.shell.run(command),
            Some(Pressed::StrayLetter) if is_deciding => {
                self.shell
                    .tell("That looked like typing, so it decided nothing. Ctrl+F searches.");
            }
            _ => {}
        }
    }

    /// Dropped files and pasted text go where the current screen would put them.
    fn receive(&mut self, ctx: &Context) {
        let dropped = ctx.input_mut(|input| std::mem::take(&mut input.raw.dropped_files));
        let files: Vec<PathBuf> = dropped.iter().map(|file| file.path().to_owned()).collect();
        let text = if ctx.text_edit_focused() {
            None
        } else {
            pasted(ctx)
        };
        if files.is_empty() && text.is_none() {
            return;
        }
        match (&mut self.dialog, &self.open, files.as_slice()) {
            (Some(dialog), _, _) => dialog.receive(files, text),
            (_, _, [path]) if is_project(path) => self.shell.request(Request::Open(path.clone())),
            (_, Some((store, _)), [_, ..]) if files.iter().all(|path| is_font(path)) => {
                dialogs::load_fonts(&mut self.shell, store, files);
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
            (_, None, [_, ..]) => super::screens::investigate(&mut self.shell, files),
            (_, None, []) => self
                .shell
                .tell("First type the domain to protect, or open a project."),
        }
    }

    fn draw(&mut self, ui: &mut Ui) {
        let ctx = ui.ctx().clone();
        let shell = &mut self.shell;
        let store = self.open.as_ref().map(|(store, _)| store);
        let fonts = store.map_or_else(Fonts::bundled, |store| store.snapshot.fonts.clone());
        shell.pictures.begin_frame(&ctx, &fonts);
        if let (Some(presentation), Some(store)) = (&mut self.presentation, store) {
            if !presentation.ui(ui, shell, store) {
                self.leave_presentation();
            }
            return;
        }
        chrome::status_bar_ui(ui, shell, store);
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

fn pasted(ctx: &Context) -> Option<String> {
    ctx.input(|input| {
        input.events.iter().find_map(|event| match event {
            egui::Event::Paste(text) => Some(text.clone()),
            _ => None,
        })
    })
}

fn is_font(path: &Path) -> bool {
    let ending = path.extension().unwrap_or_default();
    ["ttf", "otf", "ttc"]
        .iter()
        .any(|font| ending.eq_ignore_ascii_case(font))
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
        if !self.fonts_ready {
            self.fonts_ready = true;
            let screen = ctx.input(|input| input.viewport().monitor_size);
            if screen.is_some_and(|screen| screen.y < LOWEST_SCREEN_FOR_USUAL_SIZE) {
                ctx.send_viewport_cmd(ViewportCommand::Maximized(true));
            }
            return ctx.request_repaint();
        }
        // Keys come before the jobs' outcomes, since they were pressed at what was on screen before.
        self.read_keys(&ctx);
        self.carry_out_requests();
        self.collect_outcomes();
        self.receive(&ctx);
        self.carry_out_requests();
        self.update_title();
        self.draw(ui);
    }
}
