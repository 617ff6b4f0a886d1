//! Every action, for the menu and the keyboard alike.

use egui::{Key, KeyboardShortcut, Modifiers};

use super::screens::Screen;
use crate::compute::Choice;
use crate::project::Status;
use crate::tasks::home::Appearance;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Command {
    NewProject,
    OpenProject,
    OpenExample,
    SaveCopy,
    CloseProject,
    CheckList,
    AddBrands,
    KeepList,
    AddPortfolio,
    AddKnownGood,
    Report,
    Present,
    Mark(Status),
    Note,
    Undo,
    SelectAll,
    Takedown,
    LookUp,
    Discover,
    ImportEvidence,
    LoadFont,
    LoadInstalledFont,
    Search,
    Export,
    SavePicture,
    Go(Screen),
    Appearance(Appearance),
    Device(Choice),
    Quit,
}

use Command::*;

pub const PROJECT_MENU: [Command; 5] =
    [NewProject, OpenProject, OpenExample, SaveCopy, CloseProject];

pub const DEVICES: [Command; 3] = [
    Device(Choice::Auto),
    Device(Choice::Gpu),
    Device(Choice::Cpu),
];

pub const STATUSES: [Status; 6] = [
    Status::Confirmed,
    Status::Watching,
    Status::Dismissed,
    Status::Reported,
    Status::Ours,
    Status::New,
];

pub fn submenus() -> Vec<(&'static str, Vec<Command>)> {
    vec![
        (
            "Add",
            vec![
                CheckList,
                AddBrands,
                KeepList,
                AddPortfolio,
                AddKnownGood,
                LoadFont,
                LoadInstalledFont,
            ],
        ),
        (
            "Decide",
            STATUSES
                .map(Mark)
                .into_iter()
                .chain([Note, Undo, SelectAll])
                .collect(),
        ),
        ("Evidence", vec![LookUp, Discover, ImportEvidence]),
        ("Share", vec![Report, Takedown, Present]),
        ("This screen", vec![Search, Export, SavePicture]),
        ("Go to", Screen::all().map(Go).collect()),
        ("Device", DEVICES.to_vec()),
        (
            "Appearance",
            [Appearance::System, Appearance::Light, Appearance::Dark]
                .map(Command::Appearance)
                .to_vec(),
        ),
    ]
}

impl Command {
    pub fn all() -> impl Iterator<Item = Self> {
        PROJECT_MENU
            .into_iter()
            .chain(submenus().into_iter().flat_map(|(_, commands)| commands))
            .chain([Quit])
    }

    pub fn title(self) -> &'static str {
        match self {
            NewProject => "New project…",
            OpenProject => "Open a project…",
            OpenExample => "Open the example",
            SaveCopy => "Save a copy…",
            CloseProject => "Close the project",
            CheckList => "Check a list",
            AddBrands => "Add brands",
            KeepList => "Keep a list",
            LoadFont => "Load a font file",
            LoadInstalledFont => "Use an installed font",
            AddPortfolio => "Add your own domains",
            AddKnownGood => "Add known-good names",
            Report => "Report…",
            Present => "Present",
            Mark(Status::New) => "Reopen",
            Mark(Status::Confirmed) => "Confirm",
            Mark(Status::Watching) => "Watch",
            Mark(Status::Reported) => "Reported",
            Mark(Status::Dismissed) => "Dismiss",
            Mark(Status::Ours) => "Ours",
            Note => "Write a note",
            Undo => "Undo",
            SelectAll => "Select all",
            Takedown => "Takedown pack…",
            Search => "Search",
            Export => "Export…",
            LookUp => "Look up…",
            Discover => "Find registered variants…",
            ImportEvidence => "Import evidence…",
            SavePicture => "Save the picture…",
            Go(screen) => screen.title(),
            Self::Appearance(Appearance::System) => "As the system",
            Self::Appearance(Appearance::Light) => "Light",
            Self::Appearance(Appearance::Dark) => "Dark",
            Device(Choice::Auto) => "The fastest device",
            Device(Choice::Gpu) => "The graphics card",
            Device(Choice::Cpu) => "The processor",
            Quit => "Quit",
        }
    }

    pub fn shortcut(self) -> Option<KeyboardShortcut> {
        let key = match self {
            NewProject => Key::N,
            OpenProject => Key::O,
            CloseProject => Key::W,
            CheckList => Key::L,
            AddBrands => Key::B,
            Search => Key::F,
            Export => Key::E,
            SavePicture => Key::P,
            Quit => Key::Q,
            Report => Key::R,
            Takedown => Key::T,
            Undo => Key::Z,
            SelectAll => Key::A,
            Present => Key::F5,
            Note => Key::N,
            Mark(Status::New) => Key::U,
            Mark(status) => Key::from_name(&<&str>::from(status)[..1])?,
            Go(screen) => Key::from_name(
                &(Screen::all()
                    .position(|other| other == screen)
                    .filter(|&at| at < 10)?
                    + 1)
                .to_string()
                .replace("10", "0"),
            )?,
            _ => return None,
        };
        Some(KeyboardShortcut::new(
            if matches!(self, Mark(_) | Note | Present) {
                Modifiers::NONE
            } else {
                Modifiers::COMMAND
            },
            key,
        ))
    }

    /// The commands whose keys were just pressed, in the order of pressing.
    pub fn pressed(ctx: &egui::Context) -> Vec<Self> {
        let typing = ctx.text_edit_focused() || egui::Popup::is_any_open(ctx);
        let usable = |shortcut: &KeyboardShortcut| {
            !typing
                || (shortcut.modifiers.command && ![Key::Z, Key::A].contains(&shortcut.logical_key))
        };
        let mut pressed = Vec::new();
        ctx.input_mut(|input| {
            input.events.retain(|event| {
                let egui::Event::Key {
                    key,
                    modifiers,
                    pressed: true,
                    ..
                } = event
                else {
                    return true;
                };
                let is_it = |keys: KeyboardShortcut| {
                    keys.logical_key == *key && modifiers.matches_logically(keys.modifiers)
                };
                let command = Self::all()
                    .find(|command| command.shortcut().filter(usable).is_some_and(is_it));
                pressed.extend(command);
                command.is_none()
            });
        });
        pressed
    }
}
