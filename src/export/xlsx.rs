//! Excel workbooks.

use std::io::Write;

use anyhow::{Result, ensure};
use rust_xlsxwriter::{Format, Workbook, cell_autofit_width};

use super::sheet::{Cell, Sheet};
use super::text::inert_lines;

const MAX_ROWS: usize = 1_048_575;
const MAX_CELL: usize = 32_767;

/// Columns are as wide as these first rows need, within reason.
const MEASURED_ROWS: usize = 1000;
const WIDEST_COLUMN: u32 = 420;
const FILTER_BUTTON: u32 = 24;

pub fn write(sheet: &Sheet, out: &mut dyn Write) -> Result<()> {
    ensure!(
        sheet.rows <= MAX_ROWS,
        "Excel holds 1,048,575 rows at most. Choose CSV"
    );
    let mut workbook = Workbook::new();
    let page = workbook.add_worksheet_with_constant_memory()?;
    for (column, (title, cell)) in (0..).zip(&sheet.columns) {
        let widths =
            (0..sheet.rows.min(MEASURED_ROWS)).map(|row| cell_autofit_width(&cell(row).text()));
        page.set_column_width_pixels(
            column,
            widths
                .fold(cell_autofit_width(title) + FILTER_BUTTON, u32::max)
                .min(WIDEST_COLUMN),
        )?;
    }
    page.write_row_with_format(0, 0, sheet.titles(), &Format::new().set_bold())?
        .set_freeze_panes(1, 0)?;
    for row in 0..sheet.rows {
        for (column, cell) in (0..).zip(sheet.row(row)) {
            match cell {
                // A string cell is never read as a formula.
                Cell::Text(text) => {
                    let text = inert_lines(&text);
                    page.write_string(
                        row as u32 + 1,
                        column,
                        &text[..text.floor_char_boundary(MAX_CELL)],
                    )?
                }
                Cell::Number(number) => page.write_number(row as u32 + 1, column, number)?,
                Cell::Empty => continue,
            };
        }
    }
    page.autofilter(
        0,
        0,
        sheet.rows as u32,
        sheet.columns.len().saturating_sub(1) as u16,
    )?;
    Ok(out.write_all(&workbook.save_to_buffer()?)?)
}
