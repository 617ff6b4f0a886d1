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
    AddName,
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
    ShowArrivals,
    SaveLog,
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
                AddName,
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
                .chain([Note, Undo, SelectAll, ShowArrivals])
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
            .chain([SaveLog, Quit])
    }

    pub fn title(self) -> &'static str {
        match self {
            NewProject => "New project…",
            OpenProject => "Open a project…",
            OpenExample => "Open the example",
            SaveCopy => "Save a copy…",
            CloseProject => "Close the project",
            CheckList => "Check a list",
            AddName => "Add a name…",
            ShowArrivals => "Show what has arrived",
            SaveLog => "Save the log…",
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
            AddName => Key::K,
            ShowArrivals => Key::G,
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

    /// The command that a key stands for. A field keeps the keys that it has a use for.
    pub fn of_key(event: &egui::Event, has_field: bool) -> Option<Self> {
        let egui::Event::Key { key, modifiers, .. } = event else {
            return None;
        };
        let is_for_field = !modifiers.command || [Key::Z, Key::A].contains(key);
        // Some keyboards type letters with Ctrl+Alt.
        if modifiers.alt || (has_field && is_for_field) {
            return None;
        }
        let is_it = |keys: KeyboardShortcut| {
            keys.logical_key == *key && modifiers.matches_logically(keys.modifiers)
        };
        Self::all().find(|command| command.shortcut().is_some_and(is_it))
    }
}
