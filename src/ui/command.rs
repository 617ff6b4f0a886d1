//! Every action, for the menu and the keyboard alike.

use egui::{Key, KeyboardShortcut, Modifiers};

use super::screens::Screen;

use crate::project::Status;
use crate::tasks::home::Appearance;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Command {
    NewProject,
    OpenProject,
    OpenExample,
    SaveCopy,
    MergeCopy,
    RenameProject,
    SetAuthor,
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
    Copy,
    CopyDefanged,
    OpenCampaign,
    Back,
    NameCampaign,
    MergeCampaigns,
    SplitCampaign,
    ItsFamily,
    MoreLikeIt,
    MakeRule,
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
    Devices,
    Quit,
}

use Command::*;

pub const PROJECT_MENU: [Command; 8] = [
    NewProject,
    OpenProject,
    OpenExample,
    SaveCopy,
    MergeCopy,
    RenameProject,
    SetAuthor,
    CloseProject,
];

const DECISIONS: [Command; 6] = [
    Mark(Status::Confirmed),
    Mark(Status::Watching),
    Mark(Status::Dismissed),
    Mark(Status::Reported),
    Mark(Status::Ours),
    Mark(Status::New),
];
const ON_CAMPAIGNS: [Command; 4] = [OpenCampaign, NameCampaign, MergeCampaigns, SplitCampaign];
/// The one with Shift comes first, since a key is matched whatever else is held.
const ON_NAMES: [Command; 5] = [CopyDefanged, Copy, ItsFamily, MoreLikeIt, MakeRule];

/// What a right click on a row offers, group by group.
pub const ROW_MENU: [&[Command]; 5] = [
    &DECISIONS,
    &[Note, Undo],
    &ON_NAMES,
    &ON_CAMPAIGNS,
    &[LookUp, Takedown, SavePicture, Export],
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
            [&DECISIONS[..], &[Note, Undo, SelectAll, ShowArrivals]].concat(),
        ),
        ("Selected names", ON_NAMES.to_vec()),
        ("Campaign", [&ON_CAMPAIGNS[..], &[Back]].concat()),
        ("Evidence", vec![LookUp, Discover, ImportEvidence]),
        ("Share", vec![Report, Takedown, Present]),
        ("This screen", vec![Search, Export, SavePicture]),
        ("Go to", Screen::all().map(Go).collect()),
        ("Models", vec![Devices]),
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
            MergeCopy => "Merge a colleague's copy…",
            RenameProject => "Rename the project…",
            SetAuthor => "Your name…",
            Copy => "Copy",
            CopyDefanged => "Copy defanged",
            OpenCampaign => "Open the campaign",
            Back => "Back",
            NameCampaign => "Name the campaign…",
            MergeCampaigns => "Merge into one campaign…",
            SplitCampaign => "Split off…",
            ItsFamily => "Its family",
            MoreLikeIt => "More like it",
            MakeRule => "Ignore by a rule…",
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
            Devices => "Where models run…",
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
            Copy | CopyDefanged => Key::C,
            OpenCampaign => Key::ArrowRight,
            Back => Key::ArrowLeft,
            NameCampaign => Key::F2,
            MergeCampaigns => Key::M,
            SplitCampaign => Key::D,
            MakeRule => Key::I,
            Mark(Status::New) => Key::U,
            Mark(status) => Key::from_name(&<&str>::from(status)[..1])?,
            Go(screen) => {
                // The tenth is 0.
                let position = Screen::all().take(10).position(|other| other == screen)?;
                Key::from_name(&((position + 1) % 10).to_string())?
            }
            _ => return None,
        };
        let modifiers = match self {
            Mark(_) | Note | Present | OpenCampaign | Back | NameCampaign => Modifiers::NONE,
            CopyDefanged => Modifiers::COMMAND | Modifiers::SHIFT,
            _ => Modifiers::COMMAND,
        };
        Some(KeyboardShortcut::new(modifiers, key))
    }

    /// The command that a key stands for. A field keeps the keys that it has a use for.
    pub fn of_key(event: &egui::Event, has_field: bool) -> Option<Self> {
        let egui::Event::Key { key, modifiers, .. } = event else {
            return None;
        };
        let is_for_field = !modifiers.command || [Key::Z, Key::A, Key::C].contains(key);
        // Sliders have a use for the arrows too, so the table takes them itself.
        let is_arrow = [Key::ArrowLeft, Key::ArrowRight].contains(key);
        // Some keyboards type letters with Ctrl+Alt.
        if modifiers.alt || is_arrow || (has_field && is_for_field) {
            return None;
        }
        let is_it = |keys: KeyboardShortcut| {
            keys.logical_key == *key && modifiers.matches_logically(keys.modifiers)
        };
        Self::all().find(|command| command.shortcut().is_some_and(is_it))
    }
}
