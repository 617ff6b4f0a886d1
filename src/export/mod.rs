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

pub use file::{draft_beside, save, save_png, try_saving};
pub use sheet::{Cell, Sheet};

use crate::name::Name;
use crate::progress::counted;

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum, strum::EnumIter, strum::EnumMessage,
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
#[derive(Clone, Copy)]
pub struct Export<'a> {
    pub format: Format,
    /// Also names that nobody has confirmed.
    pub unconfirmed: bool,
    pub is_own: &'a dyn Fn(&Name) -> bool,
}

impl From<Format> for Export<'_> {
    fn from(format: Format) -> Self {
        Self {
            format,
            unconfirmed: false,
            is_own: &|_| false,
        }
    }
}

impl Export<'_> {
    /// Returns what the user should know about what was left out.
    pub fn write(self, sheet: &Sheet, out: &mut dyn Write) -> Result<Vec<String>> {
        let (entries, remarks) = if self.format.is_blocklist() {
            self.blocked(sheet)?
        } else {
            Default::default()
        };
        match self.format {
            Format::Table => text::table(sheet, out),
            Format::Csv => text::csv(sheet, out),
            Format::Xlsx => xlsx::write(sheet, out),
            Format::Json => text::json(sheet, out),
            Format::List => text::list(sheet, out),
            Format::Hosts => blocklist::hosts(&entries, out),
            Format::Rpz => blocklist::rpz(&entries, out),
            Format::Defender => blocklist::defender(&entries, out),
            Format::Stix => blocklist::stix(&entries, out),
        }?;
        Ok(remarks)
    }

    fn blocked<'s>(self, sheet: &Sheet<'s>) -> Result<(Vec<blocklist::Entry<'s>>, Vec<String>)> {
        let choice =
            "Choose to include unconfirmed names (--unconfirmed) to block them all the same";
        ensure!(
            self.unconfirmed || sheet.confirmed.is_some(),
            "a blocklist holds only confirmed names, and nobody has confirmed these. {choice}"
        );
        let objection = |&(row, name): &(usize, &Name)| match () {
            _ if (self.is_own)(name) => Some("your own"),
            _ if name.parts().is_suffix => Some("a whole shared host or suffix"),
            _ if !self.unconfirmed
                && !sheet
                    .confirmed
                    .as_ref()
                    .is_some_and(|confirmed| confirmed(row)) =>
            {
                Some("not confirmed or reported")
            }
            _ if sheet.cleared.as_ref().is_some_and(|cleared| cleared(row)) => {
                Some("dismissed or judged harmless")
            }
            // Such a name cannot be written in CSV so that both a spreadsheet and Defender read it as it is.
            _ if self.format == Format::Defender && name.ascii().starts_with('-') => {
                Some("unfit for Defender")
            }
            _ if self.format == Format::Rpz && !blocklist::fits_rpz(name) => {
                Some("unfit for a zone file")
            }
            _ => None,
        };
        let (blocked, spared): (Vec<_>, Vec<_>) =
            sheet.names()?.partition(|named| objection(named).is_none());
        let spared = spared
            .iter()
            .filter_map(objection)
            .counts()
            .into_iter()
            .sorted();
        let mut remarks = spared
            .map(|(why, count)| format!("Left out {}: {why}.", counted(count, "name")))
            .collect_vec();
        if self.format == Format::Defender && blocked.len() > blocklist::DEFENDER_BATCH {
            remarks.push(format!(
                "Defender imports {} rows at a time, so split the file.",
                blocklist::DEFENDER_BATCH
            ));
        }
        Ok((
            blocked
                .into_iter()
                .map(|(row, name)| (name, sheet.why(row)))
                .collect(),
            remarks,
        ))
    }

    pub fn save(self, sheet: &Sheet, path: &Path) -> Result<Vec<String>> {
        let mut remarks = Vec::new();
        save(path, |out| {
            if self.format.extension() == "csv" {
                // Without a byte-order mark, Excel reads UTF-8 as the local code page.
                out.write_all("\u{feff}".as_bytes())?;
            }
            self.write(sheet, out).map(|said| remarks = said)
        })?;
        Ok(remarks)
    }
}
