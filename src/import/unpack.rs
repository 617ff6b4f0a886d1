//! From a source to the texts in it, through gzip, zip and Excel workbooks, as a stream.

use std::cell::{Cell, RefCell};
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, Write};

use anyhow::{Context, Result, ensure};
use calamine::Reader;
use encoding_rs_io::DecodeReaderBytesBuilder;
use sha2::{Digest, Sha256};

use super::source::Source;
use crate::progress::Progress;

const MAX_NESTING: usize = 4;
/// Real lists shrink about five times. Past the first megabytes, two hundred times is an attack.
const MAX_RATIO: u64 = 200;
const ALWAYS_UNPACKED: u64 = 32 << 20;
const MAX_WORKBOOK: u64 = 2 << 30;
pub const MAX_COLUMNS: usize = 16_384;
const ZIP: &[u8] = b"PK\x03\x04";
const GZIP: &[u8] = b"\x1f\x8b";

/// Is given each text in UTF-8, without a byte-order mark.
pub type EachText<'a> = dyn FnMut(&mut dyn Read) -> Result<()> + 'a;

/// Tells `seen` about the bytes as they pass. It can refuse them.
pub struct Watched<R, F>(pub R, pub F);

impl<R: Read, F: FnMut(&[u8]) -> io::Result<()>> Read for Watched<R, F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.0.read(buffer)?;
        self.1(&buffer[..count]).map(|()| count)
    }
}

impl<R: Seek, F> Seek for Watched<R, F> {
    fn seek(&mut self, to: io::SeekFrom) -> io::Result<u64> {
        self.0.seek(to)
    }
}

struct Unpacker<'a> {
    packed: Cell<u64>,
    unpacked: Cell<u64>,
    is_wanted: &'a IsWanted<'a>,
    other_sheets: RefCell<Vec<String>>,
    progress: &'a Progress,
}

/// Judges a workbook's sheet by its start. If no sheet is wanted, all are read.
pub type IsWanted<'a> = dyn Fn(&str) -> bool + 'a;

#[derive(Default)]
pub struct Unpacked {
    /// SHA-256 in hexadecimal, if asked for.
    pub hash: String,
    /// Those that were not wanted.
    pub other_sheets: Vec<String>,
}

pub fn texts(
    source: &Source,
    hashed: bool,
    is_wanted: &IsWanted,
    progress: &Progress,
    each: &mut EachText,
) -> Result<Unpacked> {
    let unpacker = Unpacker {
        packed: Cell::new(0),
        unpacked: Cell::new(0),
        is_wanted,
        other_sheets: RefCell::default(),
        progress,
    };
    let count = |bytes: &[u8]| {
        unpacker.packed.update(|packed| packed + bytes.len() as u64);
        progress
            .advance(bytes.len() as u64)
            .map_err(io::Error::other)
    };
    let mut hash = hashed.then(Sha256::new);
    let mut bytes = Watched(source.open()?, |bytes: &[u8]| {
        for hash in hash.iter_mut() {
            hash.update(bytes);
        }
        progress.advance(0).map_err(io::Error::other)
    });
    let magic = peek(&mut bytes)?;
    match source {
        // A zip's directory is at its end, so a file is read in place, and only a stream is copied first.
        Source::File(path) if magic.starts_with(ZIP) && path.is_file() => {
            unpacker.zip(Watched(File::open(path)?, count), 1, each)?
        }
        _ => unpacker.any(&mut Watched(magic.chain(&mut bytes), count), 0, each)?,
    }
    if hashed {
        io::copy(&mut bytes, &mut io::sink())?;
    }
    let hash = hash
        .into_iter()
        .flat_map(Sha256::finalize)
        .map(|byte| format!("{byte:02x}"))
        .collect();
    Ok(Unpacked {
        hash,
        other_sheets: unpacker.other_sheets.take(),
    })
}

fn peek(bytes: &mut dyn Read) -> io::Result<Vec<u8>> {
    let mut magic = Vec::new();
    bytes.take(4).read_to_end(&mut magic).map(|_| magic)
}

impl Unpacker<'_> {
    fn allow(&self, more: u64) -> io::Result<()> {
        self.unpacked
            .update(|unpacked| unpacked.saturating_add(more));
        if self.unpacked.get() > ALWAYS_UNPACKED.max(MAX_RATIO * self.packed.get()) {
            return Err(io::Error::other(format!(
                "it unpacks to more than {MAX_RATIO} times its size, which no real list does"
            )));
        }
        self.progress.advance(0).map_err(io::Error::other)
    }

    fn inner(&self, bytes: impl Read, depth: usize, each: &mut EachText) -> Result<()> {
        ensure!(
            depth <= MAX_NESTING,
            "it has archives inside archives more than {MAX_NESTING} deep"
        );
        self.any(
            &mut Watched(bytes, |bytes: &[u8]| self.allow(bytes.len() as u64)),
            depth,
            each,
        )
    }

    fn any(&self, bytes: &mut dyn Read, depth: usize, each: &mut EachText) -> Result<()> {
        let magic = peek(bytes)?;
        let mut bytes = magic.chain(bytes);
        if magic.starts_with(GZIP) {
            self.inner(flate2::read::MultiGzDecoder::new(bytes), depth + 1, each)
        } else if magic.starts_with(ZIP) {
            let mut copy = tempfile::tempfile()?;
            io::copy(&mut bytes, &mut copy)?;
            self.zip(copy, depth + 1, each)
        } else {
            each(
                &mut DecodeReaderBytesBuilder::new()
                    .utf8_passthru(true)
                    .strip_bom(true)
                    .build(bytes),
            )
        }
    }

    fn zip(&self, file: impl Read + Seek, depth: usize, each: &mut EachText) -> Result<()> {
        let mut archive = zip::ZipArchive::new(BufReader::new(file))?;
        let is_workbook = archive.index_for_name("xl/workbook.xml").is_some();
        for index in 0..archive.len() {
            let (name, member) = (
                archive
                    .name_for_index(index)
                    .transpose()?
                    .unwrap_or_default()
                    .into_owned(),
                archive.by_index(index)?,
            );
            // What macOS adds to an archive is not the user's.
            let is_litter = name.starts_with("__MACOSX/") || name.ends_with(".DS_Store");
            if is_workbook {
                // The workbook's reader holds whole parts in memory, so their true sizes are checked first.
                io::copy(
                    &mut Watched(member, |bytes: &[u8]| self.allow(bytes.len() as u64)),
                    &mut io::sink(),
                )?;
                ensure!(
                    self.unpacked.get() <= MAX_WORKBOOK,
                    "it is a workbook of more than 2 GB. Save it as CSV"
                );
            } else if !member.is_dir() && !is_litter {
                self.inner(member, depth, each)
                    .with_context(|| format!("in {name}"))?;
            }
        }
        if is_workbook {
            self.workbook(archive.into_inner(), each)
        } else {
            Ok(())
        }
    }

    fn workbook(&self, file: impl Read + Seek, each: &mut EachText) -> Result<()> {
        let mut workbook = calamine::Xlsx::new(file)?;
        let sheets = workbook
            .sheets_metadata()
            .iter()
            .filter(|sheet| sheet.typ == calamine::SheetType::WorkSheet);
        let (mut others, mut any_wanted) = (Vec::new(), false);
        let mut read = |name: &str, mut text: File| {
            each(&mut text).with_context(|| format!("in the sheet {name}"))
        };
        for name in sheets.map(|sheet| sheet.name.clone()).collect::<Vec<_>>() {
            let mut text = as_csv(&mut workbook, &name)?;
            let head = super::cut::head(&mut text)?;
            text.rewind()?;
            if (self.is_wanted)(&String::from_utf8_lossy(&head)) {
                any_wanted = true;
                read(&name, text)?;
            } else if !head.is_empty() {
                others.push(name);
            }
        }
        if any_wanted {
            self.other_sheets.borrow_mut().extend(others);
            return Ok(());
        }
        others
            .iter()
            .try_for_each(|name| read(name, as_csv(&mut workbook, name)?))
    }
}

/// A date is spelled out, since the number behind it means nothing to a reader of text.
fn as_text(cell: calamine::Data) -> String {
    match cell {
        calamine::Data::DateTime(time) if time.is_datetime() && time.as_f64() >= 1.0 => {
            let (year, month, day, hour, minute, second, _) = time.to_ymd_hms_milli();
            format!("{year:04}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
        }
        other => other.to_string(),
    }
}

/// Each row is on the line of its own number.
fn as_csv(workbook: &mut calamine::Xlsx<impl Read + Seek>, sheet: &str) -> Result<File> {
    let (mut cells, mut text) = (
        workbook.worksheet_cells_reader(sheet)?,
        io::BufWriter::new(tempfile::tempfile()?),
    );
    let (mut row, mut column) = (0, 0);
    while let Some(cell) = cells.next_cell()? {
        let at = cell.get_position();
        let value = as_text(cell.get_value().clone().into());
        ensure!(
            (at.1 as usize) < MAX_COLUMNS && at.0 < 1 << 20 && at >= (row, column),
            "the sheet {sheet} is damaged"
        );
        if !value.is_empty() {
            let (breaks, commas) = if at.0 > row {
                (at.0 - row, at.1)
            } else {
                (0, at.1 - column)
            };
            let value = value.replace('"', "\"\"").replace(['\n', '\r'], " ");
            write!(
                text,
                "{}{}\"{value}\"",
                "\n".repeat(breaks as usize),
                ",".repeat(commas as usize)
            )?;
            (row, column) = at;
        }
    }
    let mut text = text.into_inner()?;
    text.rewind()?;
    Ok(text)
}
