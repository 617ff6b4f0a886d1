//! Falls back on the fonts that the system has.

use std::path::Path;

use anyhow::Result;

use crate::export::pdf::{self, Block};
use crate::glyph::Fonts;
use crate::import;
use crate::project::Project;

/// Falls back on installed fonts for what `fonts` cannot draw of `text`. Returns the characters that none has.
pub fn cover(fonts: &mut Fonts, text: &str) -> Vec<char> {
    for c in fonts.missing(text) {
        if !fonts.missing(&c.to_string()).is_empty()
            && let Some(face) = import::fonts::installed_with(c)
        {
            fonts.add_fallback(face);
        }
    }
    fonts.missing(text)
}

/// Writes it in the project's fonts, and in installed ones for what those lack.
pub fn save_pdf(project: &Project, blocks: Vec<Block>, path: &Path) -> Result<()> {
    let mut fonts = project.usable_fonts()?.fonts;
    cover(
        &mut fonts,
        &String::from_iter(blocks.iter().flat_map(Block::texts)),
    );
    pdf::save(blocks, &fonts, path)
}
