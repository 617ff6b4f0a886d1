//! From results to files, for the window and the command line alike.

mod blocklist;
mod file;
pub mod pdf;
mod sheet;
mod text;
mod xlsx;

use std::io::Write;
use std::path::Path;

use anyhow::{Result, ensure};
use itertools::Itertools;
use rustc_hash::FxHashSet;

use blocklist::DEFENDER_BATCH;
pub use file::{draft_beside, save, save_png, try_saving};
pub use sheet::{Cell, Sheet};

use crate::import::{Pass, Source, fold_names};
use crate::name::Name;
use crate::progress::{Progress, counted};

#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    strum::EnumIter,
    strum::EnumMessage,
    strum::IntoStaticStr,
)]
pub enum Format {
    /// Aligned text
    #[default]
    Table,
    /// CSV
    Csv,
    /// Excel workbook
    Xlsx,
    /// JSON
    Json,
    /// Plain list, in punycode
    List,
    /// Blocklist: hosts file
    Hosts,
    /// Blocklist: DNS response policy zone
    Rpz,
    /// Blocklist: Microsoft Defender indicators
    Defender,
    /// Blocklist: STIX 2.1 bundle
    Stix,
}

impl Format {
    pub fn title(self) -> &'static str {
        strum::EnumMessage::get_documentation(&self).unwrap_or_default()
    }

    pub fn extension(self) -> &'static str {
        match self {
            Self::Table | Self::List | Self::Hosts => "txt",
            Self::Csv | Self::Defender => "csv",
            Self::Json | Self::Stix => "json",
            Self::Xlsx => "xlsx",
            Self::Rpz => "zone",
        }
    }

    /// The one that a file's name plainly asks for.
    pub fn of_file(path: &Path) -> Option<Self> {
        [Self::Csv, Self::Xlsx, Self::Json]
            .into_iter()
            .find(|format| {
                path.extension()
                    .is_some_and(|own| own.eq_ignore_ascii_case(format.extension()))
            })
    }

    pub fn is_blocklist(self) -> bool {
        matches!(self, Self::Hosts | Self::Rpz | Self::Defender | Self::Stix)
    }
}

/// A format, and what a blocklist in it may hold.
#[derive(Clone, Copy, Default)]
pub struct Export {
    pub format: Format,
    /// Also names that nobody has confirmed.
    pub unconfirmed: bool,
    /// No names at all, even in place of a file that has some.
    pub allow_empty: bool,
}

impl From<Format> for Export {
    fn from(format: Format) -> Self {
        Self {
            format,
            ..Self::default()
        }
    }
}

/// The names whose blocking would block one of the user's own.
pub type Spared<'a> = FxHashSet<&'a Name>;

#[derive(Default)]
struct Blocked<'a> {
    entries: Vec<blocklist::Entry<'a>>,
    /// What the user should know about what was left out.
    remarks: Vec<String>,
}

impl Export {
    /// Returns what the user should know about what was left out.
    pub fn write(self, sheet: &Sheet, spared: &Spared, out: &mut dyn Write) -> Result<Vec<String>> {
        let blocked = self.blocked(sheet, spared)?;
        self.write_blocked(sheet, &blocked, out)?;
        Ok(blocked.remarks)
    }

    pub fn save(self, sheet: &Sheet, spared: &Spared, path: &Path) -> Result<Vec<String>> {
        let blocked = self.blocked(sheet, spared)?;
        let is_emptied = self.format.is_blocklist() && blocked.entries.is_empty();
        ensure!(
            !is_emptied || self.allow_empty || !holds_names(path),
            "{} was left as it is, since it blocks names and would now block none. \
             To empty it, delete it first or add --allow-empty",
            path.display()
        );
        save(path, |out| {
            if self.format.extension() == "csv" {
                // Without a byte-order mark, Excel reads UTF-8 as the local code page.
                out.write_all("\u{feff}".as_bytes())?;
            }
            self.write_blocked(sheet, &blocked, out)
        })?;
        Ok(blocked.remarks)
    }

    fn write_blocked(self, sheet: &Sheet, blocked: &Blocked, out: &mut dyn Write) -> Result<()> {
        match self.format {
            Format::Table => text::table(sheet, out),
            Format::Csv => text::csv(sheet, out),
            Format::Xlsx => xlsx::write(sheet, out),
            Format::Json => text::json(sheet, out),
            Format::List => text::list(sheet, out),
            Format::Hosts => blocklist::hosts(&blocked.entries, out),
            Format::Rpz => blocklist::rpz(&blocked.entries, out),
            Format::Defender => blocklist::defender(sheet, &blocked.entries, out),
            Format::Stix => blocklist::stix(sheet, &blocked.entries, out),
        }
    }

    /// Nothing for a format that is no blocklist.
    fn blocked<'s>(self, sheet: &Sheet<'s>, spared: &Spared) -> Result<Blocked<'s>> {
        let mut blocked = Blocked::default();
        if !self.format.is_blocklist() {
            return Ok(blocked);
        }
        ensure!(
            self.unconfirmed || sheet.confirmed.is_some(),
            "A blocklist holds only confirmed names, and nobody has confirmed these. \
             Choose to include unconfirmed names (--unconfirmed) to block them all the same"
        );
        let mut objections = Vec::new();
        for (row, name) in sheet.names()? {
            match self.objection(sheet, row, name, spared) {
                Some(objection) => objections.push(objection),
                None => blocked.entries.push((name, row)),
            }
        }
        for (why, count) in objections.into_iter().counts().into_iter().sorted() {
            blocked
                .remarks
                .push(format!("Left out {}: {why}.", counted(count, "name")));
        }
        if self.format == Format::Defender && blocked.entries.len() > DEFENDER_BATCH {
            let remark =
                format!("Defender imports {DEFENDER_BATCH} rows at a time, so split the file.");
            blocked.remarks.push(remark);
        }
        Ok(blocked)
    }

    /// Why a name may not be blocked, if it may not.
    fn objection(
        self,
        sheet: &Sheet,
        row: usize,
        name: &Name,
        spared: &Spared,
    ) -> Option<&'static str> {
        let is_confirmed = sheet
            .confirmed
            .as_ref()
            .is_some_and(|confirmed| confirmed(row));
        if spared.contains(name) {
            Some("your own")
        } else if name.is_shared() {
            Some("a whole shared host or suffix")
        } else if !is_confirmed && !self.unconfirmed {
            Some("not confirmed or reported")
        } else if sheet.cleared.as_ref().is_some_and(|cleared| cleared(row)) {
            Some("dismissed or judged harmless")
        } else if self.format == Format::Defender && name.ascii().starts_with('-') {
            // It cannot be written in CSV so that both a spreadsheet and Defender read it as it is.
            Some("unfit for Defender")
        } else if self.format == Format::Rpz && !blocklist::fits_rpz(name) {
            Some("unfit for a zone file")
        } else {
            None
        }
    }
}

fn holds_names(path: &Path) -> bool {
    let input = Source::File(path.to_owned()).into();
    let progress = Progress::default();
    path.is_file() && fold_names(&input, Pass::Preview, &progress, |(): &mut (), _| {}).is_ok()
}
