//! Cuts one text, in any format, into batches of lines that each hold a name.

use std::cell::Cell;
use std::io::{self, Read};

use anyhow::{Result, ensure};

use super::batch::{Batch, lines};
use super::column::is_plainly_a_name;
use super::format::Format;
use super::unpack::{MAX_COLUMNS, Watched};
use super::zone::Zone;

const BATCH_BYTES: usize = 128 << 10;
const MAX_LINE: usize = 1 << 20;
const TOO_LONG: &str =
    "it has a line or value of more than 1 MB. Is a quotation mark never closed?";

pub type Sink<'a> = dyn FnMut(Batch) -> Result<()> + 'a;

/// The start of a text, by which its format is told.
pub fn head(text: &mut dyn Read) -> Result<Vec<u8>> {
    let mut head = Vec::new();
    text.take(BATCH_BYTES as u64).read_to_end(&mut head)?;
    ensure!(
        !head.contains(&0),
        "it is not a text file. Save it as CSV or as plain text"
    );
    Ok(head)
}

pub fn cut(
    mut head: Vec<u8>,
    rest: &mut dyn Read,
    format: &Format,
    wanted: Option<&str>,
    sink: &mut Sink,
) -> Result<()> {
    if let Format::Plain {
        heading: Some(heading),
    } = *format
    {
        let start = (0..heading).fold(0, |start, _| start + line_length(&head[start..]));
        head[start] = b'#';
    }
    let (text, mut cells) = (
        head.chain(rest),
        Cells {
            batch: Batch::default(),
            lines: 0,
            date: None,
            sink,
        },
    );
    let mut each_line = |text, name_in: &mut dyn FnMut(u64, &str, &mut Cells) -> Result<()>| {
        whole_lines(text, &mut |block: Batch| {
            (block.lines_before + 1..)
                .zip(lines(&String::from_utf8_lossy(&block.text)))
                .try_for_each(|(number, line)| name_in(number, line, &mut cells))
        })
    };
    match format {
        Format::Plain { .. } | Format::Blocklist(_) => whole_lines(text, cells.sink)?,
        Format::Aligned => each_line(text, &mut |number, line, cells| {
            cells.push(
                number,
                line.split(' ')
                    .next()
                    .filter(|_| number > 1)
                    .unwrap_or("")
                    .as_bytes(),
            )
        })?,
        Format::Zone(kind) => {
            let (mut zone, mut previous) = (Zone::default(), String::new());
            each_line(
                text,
                &mut |number, line, cells| match zone.entry(line, *kind) {
                    // Written as Adblock would, so that it is counted as the exception that it is.
                    Some((name, true)) => cells.push(number, format!("@@{name}").as_bytes()),
                    Some((name, false)) if name.strip_prefix("*.") != Some(&previous) => {
                        name.clone_into(&mut previous);
                        cells.push(number, name.as_bytes())
                    }
                    _ => Ok(()),
                },
            )?;
        }
        Format::Json => {
            let pending = Cell::new(0);
            super::json::names(bounded(text, &pending), wanted, &mut |name| {
                pending.set(0);
                name.map_or(Ok(()), |name| cells.push(0, name.as_bytes()))
            })?;
        }
        Format::Table {
            delimiter,
            column,
            hashes,
            dates,
        } => records(text, *delimiter, true, &mut |number, line, row| {
            let is_entry = number >= column.rows_above
                && (!row[0].starts_with(b"#") || hashes.start_a_row(&row[0]));
            cells.date = dates.as_ref().and_then(|dates| dates.read(row));
            cells.push(
                line,
                row.get(column.index).filter(|_| is_entry).unwrap_or(b""),
            )
        })?,
    }
    cells.flush()
}

/// Fails once more than a line's worth has been read since `pending` was last cleared.
fn bounded(text: impl Read, pending: &Cell<usize>) -> impl Read {
    Watched(text, |bytes: &[u8]| {
        pending.update(|pending| pending + bytes.len());
        if pending.get() > MAX_LINE {
            Err(io::Error::other(TOO_LONG))
        } else {
            Ok(())
        }
    })
}

pub fn csv_reader<R: Read>(text: R, delimiter: u8, quoting: bool) -> csv::Reader<R> {
    csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .quoting(quoting)
        .has_headers(false)
        .flexible(true)
        .from_reader(text)
}

/// Calls `each` with the number of each record from 0, its line, and its cells.
pub fn records(
    text: impl Read,
    delimiter: u8,
    quoting: bool,
    each: &mut dyn FnMut(usize, u64, &csv::ByteRecord) -> Result<()>,
) -> Result<()> {
    let (pending, last_byte) = (Cell::new(0), Cell::new(0));
    let text = Watched(bounded(text, &pending), |bytes: &[u8]| {
        if let Some(&byte) = bytes.iter().rfind(|byte| !byte.is_ascii_whitespace()) {
            last_byte.set(byte);
        }
        Ok(())
    });
    let (mut table, mut row, mut open_quote) = (
        csv_reader(text, delimiter, quoting),
        csv::ByteRecord::new(),
        None,
    );
    for number in 0.. {
        if !table.read_byte_record(&mut row)? {
            break;
        }
        pending.set(0);
        let line = row.position().map_or(0, csv::Position::line);
        ensure!(
            row.len() <= MAX_COLUMNS,
            "line {line} has more than {MAX_COLUMNS} columns"
        );
        ensure!(
            !swallows_rows(&row, delimiter),
            "a quotation mark on line {line} is never closed, so it takes in the rows below"
        );
        open_quote = row
            .iter()
            .next_back()
            .filter(|last| memchr::memchr2(b'\n', b'\r', last.trim_ascii_end()).is_some())
            .map(|_| line);
        each(number, line, &row)?;
    }
    // The reader takes everything after such a mark as one cell, which would lose every row below it.
    let unclosed = open_quote.filter(|_| last_byte.get() != b'"');
    unclosed.map_or(Ok(()), |line| {
        anyhow::bail!("a quotation mark on line {line} is never closed")
    })
}

fn holds_a_name(cell: &[u8]) -> bool {
    std::str::from_utf8(cell).is_ok_and(is_plainly_a_name)
}

/// When a later cell's opening mark closes a stray one, its closing mark is left over, and the cell holds lines laid out like rows.
fn swallows_rows(row: &csv::ByteRecord, delimiter: u8) -> bool {
    let is_a_row = |line: &[u8]| {
        let cells: Vec<_> = line.split(|&byte| byte == delimiter).collect();
        cells.len() == row.len()
            && cells
                .into_iter()
                .zip(row)
                .any(|(cell, own)| holds_a_name(cell) && holds_a_name(own))
    };
    memchr::memchr2(b'\n', b'\r', row.as_slice()).is_some()
        && memchr::memchr_iter(b'"', row.as_slice()).count() % 2 == 1
        && row
            .iter()
            .flat_map(|cell| cell.split(|byte| b"\n\r".contains(byte)).skip(1))
            .any(is_a_row)
}

/// With its ending.
fn line_length(text: &[u8]) -> usize {
    memchr::memchr2(b'\n', b'\r', text).map_or(text.len(), |end| {
        end + if text[end..].starts_with(b"\r\n") {
            2
        } else {
            1
        }
    })
}

fn whole_lines(mut text: impl Read, sink: &mut Sink) -> Result<()> {
    let (mut carried, mut lines_before) = (Vec::new(), 0);
    loop {
        let mut block = std::mem::take(&mut carried);
        block.reserve(BATCH_BYTES);
        if text
            .by_ref()
            .take(BATCH_BYTES as u64)
            .read_to_end(&mut block)?
            == 0
        {
            return sink(Batch {
                text: block,
                lines_before,
                dates: Vec::new(),
            });
        }
        // A carriage return at the very end may be half of a line ending.
        let end = memchr::memrchr(b'\n', &block)
            .or_else(|| memchr::memrchr(b'\r', &block[..block.len() - 1]));
        carried = block.split_off(end.map_or(0, |end| end + 1));
        ensure!(
            carried.len() <= MAX_LINE,
            "it has a line of more than 1 MB, so it is not a list"
        );
        let lines = memchr::memchr_iter(b'\n', &block)
            .count()
            .max(memchr::memchr_iter(b'\r', &block).count());
        if !block.is_empty() {
            sink(Batch {
                text: block,
                lines_before,
                dates: Vec::new(),
            })?;
        }
        lines_before += lines as u64;
    }
}

/// Gathers single values into batches, each on the line that it came from or else on the next.
struct Cells<'a, 's> {
    batch: Batch,
    lines: u64,
    /// Of the row that the next value comes from.
    date: Option<jiff::civil::Date>,
    sink: &'a mut Sink<'s>,
}

impl Cells<'_, '_> {
    fn push(&mut self, line: u64, cell: &[u8]) -> Result<()> {
        let gap = line.saturating_sub(self.lines + 1);
        self.lines += gap;
        if gap > BATCH_BYTES as u64 {
            self.flush()?;
        } else {
            self.batch
                .text
                .extend(std::iter::repeat_n(b'\n', gap as usize));
        }
        self.batch.text.extend(
            cell.iter()
                .map(|&byte| {
                    if matches!(byte, b'\n' | b'\r') {
                        b' '
                    } else {
                        byte
                    }
                })
                .chain([b'\n']),
        );
        self.lines += 1;
        if self.batch.dates.last().and_then(|&(_, date)| date) != self.date {
            self.batch.dates.push((self.lines, self.date));
        }
        if self.batch.text.len() >= BATCH_BYTES {
            self.flush()
        } else {
            Ok(())
        }
    }

    fn flush(&mut self) -> Result<()> {
        (self.sink)(std::mem::replace(
            &mut self.batch,
            Batch {
                lines_before: self.lines,
                ..Batch::default()
            },
        ))
    }
}
