//! Gives a document the fonts that it needs.

use std::path::Path;

use anyhow::Result;

use crate::export::pdf::{self, Block};
use crate::import::fonts::cover;
use crate::project::Project;

/// Writes it in the project's fonts, and in installed ones for what those lack.
pub fn save_pdf(project: &Project, blocks: Vec<Block>, path: &Path) -> Result<()> {
    let mut fonts = project.usable_fonts()?.fonts;
    cover(
        &mut fonts,
        &String::from_iter(blocks.iter().flat_map(Block::texts)),
    );
    pdf::save(blocks, &fonts, path)
}
