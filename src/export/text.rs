//! The formats that hold a sheet as text.

use std::io::Write;
use std::ops::Range;

use anyhow::Result;
use itertools::Itertools;
use rayon::prelude::*;
use unicode_width::UnicodeWidthStr;

use super::sheet::{Cell, Sheet};
use crate::name::{inert, is_invisible};

/// Makes the text of many rows at once on every core, and writes it in order.
pub(super) fn in_chunks(
    rows: usize,
    out: &mut dyn Write,
    each: impl Fn(Range<usize>, &mut Vec<u8>) -> Result<()> + Sync,
) -> Result<()> {
    const ROWS_A_CHUNK: usize = 2048;
    let chunk = |&start: &usize| {
        let mut text = Vec::new();
        each(start..rows.min(start + ROWS_A_CHUNK), &mut text).map(|()| text)
    };
    let starts: Vec<usize> = (0..rows).step_by(ROWS_A_CHUNK).collect();
    for starts in starts.chunks(4 * rayon::current_num_threads()) {
        for text in starts.par_iter().map(chunk).collect::<Vec<_>>() {
            out.write_all(&text?)?;
        }
    }
    Ok(())
}

pub fn table(sheet: &Sheet, out: &mut dyn Write) -> Result<()> {
    let widest = |cell: &(dyn Fn(usize) -> usize + Sync)| {
        (0..sheet.rows).into_par_iter().map(cell).max().unwrap_or(0)
    };
    let widths: Vec<usize> = sheet
        .columns
        .iter()
        .map(|(title, cell)| widest(&|row| inert(&cell(row).text()).width()).max(title.width()))
        .collect();
    let line = |cells: &mut dyn Iterator<Item = Cell>| {
        let mut line = String::new();
        for (cell, width) in cells.zip(&widths) {
            let start = line.len();
            line.push_str(&inert(&cell.text()));
            line.extend(std::iter::repeat_n(' ', width + 2 - line[start..].width()));
        }
        line
    };
    writeln!(
        out,
        "{}",
        line(&mut sheet.titles().map(Cell::from)).trim_end()
    )?;
    in_chunks(sheet.rows, out, |mut rows, text| {
        Ok(rows.try_for_each(|row| writeln!(text, "{}", line(&mut sheet.row(row)).trim_end()))?)
    })
}

/// A cell may keep its line breaks.
pub(super) fn inert_lines(text: &str) -> String {
    if text.contains('\n') {
        text.lines().map(inert).collect::<Vec<_>>().join("\n")
    } else {
        inert(text).into_owned()
    }
}

/// Spreadsheets run a cell that starts like a formula, even in quotes. An apostrophe keeps it text.
fn spreadsheet_safe(cell: &Cell) -> String {
    let text = cell.text();
    let is_formula =
        matches!(cell, Cell::Text(_)) && text.trim_start().starts_with(['=', '+', '-', '@']);
    let lines = inert_lines(&text);
    if is_formula {
        format!("'{lines}")
    } else {
        lines
    }
}

pub fn csv(sheet: &Sheet, out: &mut dyn Write) -> Result<()> {
    writeln!(out, "{}", sheet.titles().collect::<Vec<_>>().join(","))?;
    in_chunks(sheet.rows, out, |mut rows, text| {
        let mut writer = csv::Writer::from_writer(text);
        rows.try_for_each(|row| {
            writer.write_record(sheet.row(row).map(|cell| spreadsheet_safe(&cell)))
        })?;
        Ok(writer.flush()?)
    })
}

/// JSON text in which invisible characters are escapes: the same data, and harmless in a terminal.
pub(super) fn json_text(value: &serde_json::Value) -> String {
    let plain = value.to_string();
    if !plain.contains(is_invisible) {
        return plain;
    }
    let escaped = |c: char| {
        c.encode_utf16(&mut [0; 2])
            .iter()
            .map(|unit| format!("\\u{unit:04x}"))
            .collect()
    };
    plain
        .chars()
        .map(|c| {
            if is_invisible(c) {
                escaped(c)
            } else {
                c.to_string()
            }
        })
        .collect()
}

pub fn json(sheet: &Sheet, out: &mut dyn Write) -> Result<()> {
    let value = |cell: Cell| match cell {
        Cell::Text(text) => json_text(&text.into()),
        Cell::Number(number) if number.is_finite() => number.to_string(),
        _ => "null".to_owned(),
    };
    write!(out, "[")?;
    in_chunks(sheet.rows, out, |rows, text| {
        for row in rows {
            let fields = sheet.titles().zip(sheet.row(row));
            let fields = fields.format_with(", ", |(title, cell), put| {
                put(&format_args!("\"{title}\": {}", value(cell)))
            });
            write!(text, "{}\n  {{{fields}}}", if row == 0 { "" } else { "," })?;
        }
        Ok(())
    })?;
    Ok(writeln!(out, "\n]")?)
}

pub fn list(sheet: &Sheet, out: &mut dyn Write) -> Result<()> {
    for (_, name) in sheet.names()? {
        out.write_all(name.ascii().as_bytes())?;
        out.write_all(b"\n")?;
    }
    Ok(())
}
