//! Lays out a simple document on A4 pages.

use std::path::Path;

use anyhow::{Context, Result, anyhow};
use image::RgbaImage;
use itertools::Itertools;
use krilla::geom::{PathBuilder, Point, Rect, Size, Transform};
use krilla::page::PageSettings;
use krilla::paint::Fill;
use krilla::surface::Surface;
use krilla::text::{Font, TextDirection};

use crate::glyph::{Face, FontId, Fonts, SEMIBOLD};
use crate::progress::grouped;

const PAGE: [f32; 2] = [595.0, 842.0];
const MARGIN: f32 = 56.0;
const WIDTH: f32 = PAGE[0] - 2.0 * MARGIN;
const INK: [u8; 3] = [24, 28, 38];
const MUTED: [u8; 3] = [92, 101, 119];
const ACCENT: [u8; 3] = [61, 85, 216];

pub enum Block {
    Title(String),
    Heading(String),
    Text(String),
    Note(String),
    /// A picture, and the words under it.
    Figure(RgbaImage, String),
    Bars(Vec<(String, usize)>),
    Facts(Vec<(&'static str, String)>),
}

impl Block {
    pub fn texts(&self) -> Vec<&str> {
        match self {
            Self::Title(text)
            | Self::Heading(text)
            | Self::Text(text)
            | Self::Note(text)
            | Self::Figure(_, text) => vec![text],
            Self::Bars(bars) => bars.iter().map(|(label, _)| label.as_str()).collect(),
            Self::Facts(facts) => facts.iter().map(|(_, value)| value.as_str()).collect(),
        }
    }
}

#[derive(Clone, Copy)]
struct Style {
    size: f32,
    colour: [u8; 3],
    bold: bool,
}

const BODY: Style = Style {
    size: 10.5,
    colour: INK,
    bold: false,
};
const SMALL: Style = Style {
    size: 9.0,
    colour: MUTED,
    bold: false,
};

enum Mark {
    Words(String, Style),
    Bar([f32; 2]),
    Picture(RgbaImage, [f32; 2]),
}

/// Marks that stay together on a page, each placed from the piece's top left corner.
struct Piece<'a> {
    fonts: &'a Fonts,
    marks: Vec<([f32; 2], Mark)>,
    height: f32,
}

impl<'a> Piece<'a> {
    /// Wraps at spaces, or anywhere in a word that is too long. Returns the bottom of the last line.
    fn write(&mut self, text: &str, style: Style, [left, mut top]: [f32; 2], width: f32) -> f32 {
        let fonts = self.fonts;
        let fits = |text: &str| {
            fonts.shape(text.trim_end(), FontId::INTER).width
                * style.size
                * if style.bold { 1.06 } else { 1.0 }
                <= width
        };
        let mut lines = vec![String::new()];
        let pieces = text.split_inclusive(' ').flat_map(|word| {
            if fits(word) {
                vec![word.to_owned()]
            } else {
                word.chars().map(String::from).collect()
            }
        });
        for piece in pieces {
            match lines
                .last_mut()
                .filter(|line| fits(&format!("{line}{piece}")))
            {
                Some(line) => line.push_str(&piece),
                None => lines.push(piece),
            }
        }
        for line in lines.into_iter().filter(|line| !line.is_empty()) {
            self.marks
                .push(([left, top + style.size], Mark::Words(line, style)));
            top += 1.45 * style.size;
        }
        self.height = self.height.max(top);
        top
    }

    fn of(block: Block, fonts: &'a Fonts) -> Self {
        let mut piece = Self {
            fonts,
            marks: Vec::new(),
            height: 0.0,
        };
        match block {
            Block::Title(text) => {
                _ = piece.write(
                    &text,
                    Style {
                        size: 24.0,
                        bold: true,
                        ..BODY
                    },
                    [0.0, 0.0],
                    WIDTH,
                )
            }
            Block::Heading(text) => {
                _ = piece.write(
                    &text,
                    Style {
                        size: 13.0,
                        bold: true,
                        ..BODY
                    },
                    [0.0, 10.0],
                    WIDTH,
                )
            }
            Block::Text(text) => _ = piece.write(&text, BODY, [0.0, 0.0], WIDTH),
            Block::Note(text) => _ = piece.write(&text, SMALL, [0.0, 0.0], WIDTH),
            Block::Figure(picture, words) => {
                let scale =
                    (WIDTH / picture.width() as f32).min(if words.is_empty() { 0.5 } else { 0.33 });
                let size = [picture.width(), picture.height()].map(|side| side as f32 * scale);
                piece.marks.push(([0.0, 0.0], Mark::Picture(picture, size)));
                piece.write(&words, SMALL, [0.0, size[1] + 2.0], WIDTH);
            }
            Block::Bars(bars) => {
                let most = bars
                    .iter()
                    .map(|&(_, count)| count)
                    .max()
                    .unwrap_or(0)
                    .max(1) as f32;
                for (label, count) in bars {
                    let (top, length) = (piece.height, (240.0 * count as f32 / most).max(1.0));
                    piece.write(
                        &label,
                        Style {
                            colour: INK,
                            ..SMALL
                        },
                        [0.0, top],
                        180.0,
                    );
                    piece
                        .marks
                        .push(([190.0, top + 2.0], Mark::Bar([length, 8.0])));
                    piece.write(&grouped(count), SMALL, [196.0 + length, top], 60.0);
                }
            }
            Block::Facts(facts) => {
                for (label, value) in facts {
                    let top = piece.height + 2.0;
                    piece.write(
                        label,
                        Style {
                            colour: MUTED,
                            ..BODY
                        },
                        [0.0, top],
                        130.0,
                    );
                    piece.write(&value, BODY, [135.0, top], WIDTH - 135.0);
                }
            }
        }
        piece
    }
}

/// A title starts a page, and a heading goes to the next page with what follows it.
fn paginate(blocks: Vec<Block>, fonts: &Fonts) -> Vec<Vec<([f32; 2], Mark)>> {
    const GAP: f32 = 8.0;
    let is_title = blocks
        .iter()
        .map(|block| matches!(block, Block::Title(_)))
        .collect_vec();
    let is_heading = blocks
        .iter()
        .map(|block| matches!(block, Block::Heading(_)))
        .collect_vec();
    let pieces = blocks
        .into_iter()
        .map(|block| Piece::of(block, fonts))
        .collect_vec();
    let heights = pieces.iter().map(|piece| piece.height + GAP).collect_vec();
    let mut pages = Vec::new();
    let mut page = Vec::new();
    let mut top = MARGIN;
    for (at, piece) in pieces.into_iter().enumerate() {
        let together = if is_heading[at] { 2 } else { 1 };
        let needed: f32 = heights[at..].iter().take(together).sum();
        if (is_title[at] || top + needed > PAGE[1] - MARGIN) && !page.is_empty() {
            pages.push(std::mem::take(&mut page));
            top = MARGIN;
        }
        for ([x, y], mark) in piece.marks {
            page.push(([MARGIN + x, top + y], mark));
        }
        top += heights[at];
    }
    pages.push(page);
    pages
}

/// The faces that the text has needed so far, as the PDF holds them.
struct Embedded<'a> {
    fonts: &'a Fonts,
    faces: Vec<(&'a Face, Font)>,
    bold: Font,
}

impl<'a> Embedded<'a> {
    fn font(&mut self, face: &'a Face, style: Style) -> Result<Font> {
        if style.bold && std::ptr::eq(face, self.fonts.face(FontId::INTER)) {
            return Ok(self.bold.clone());
        }
        if let Some((_, font)) = self
            .faces
            .iter()
            .find(|(known, _)| std::ptr::eq(*known, face))
        {
            return Ok(font.clone());
        }
        let font = Font::new(face.file().to_vec().into(), face.index)
            .with_context(|| format!("Cannot put the font {} in a PDF", face.name))?;
        self.faces.push((face, font.clone()));
        Ok(font)
    }

    fn write(
        &mut self,
        surface: &mut Surface,
        text: &str,
        style: Style,
        [mut x, y]: [f32; 2],
    ) -> Result<()> {
        let fonts = self.fonts;
        // A character that no font has is named by its code point elsewhere in the text.
        let with_face = |c| match fonts.face_for(c, FontId::INTER) {
            Some(face) => (face, c),
            None => (fonts.face(FontId::INTER), '?'),
        };
        let characters = text.chars().map(with_face).collect_vec();
        for run in characters.chunk_by(|a, b| std::ptr::eq(a.0, b.0)) {
            let font = self.font(run[0].0, style)?;
            let run: String = run.iter().map(|&(_, c)| c).collect();
            surface.draw_text(
                Point::from_xy(x, y),
                font,
                style.size,
                &run,
                false,
                TextDirection::Auto,
            );
            x += fonts.shape(&run, FontId::INTER).width * style.size;
        }
        Ok(())
    }
}

pub fn save(blocks: Vec<Block>, fonts: &Fonts, path: &Path) -> Result<()> {
    let bold = Font::new(SEMIBOLD.into(), 0).context("a bundled font is damaged")?;
    let mut embedded = Embedded {
        fonts,
        faces: Vec::new(),
        bold,
    };
    let fill = |[r, g, b]: [u8; 3]| {
        Some(Fill {
            paint: krilla::color::rgb::Color::new(r, g, b).into(),
            ..Fill::default()
        })
    };
    let (mut document, pages) = (krilla::Document::new(), paginate(blocks, fonts));
    let count = pages.len();
    for (number, mut marks) in (1..).zip(pages) {
        marks.push((
            [MARGIN, PAGE[1] - 30.0],
            Mark::Words(format!("Glyphwatch · page {number} of {count}"), SMALL),
        ));
        let mut page = document.start_page_with(
            PageSettings::from_wh(PAGE[0], PAGE[1]).context("the page has no size")?,
        );
        let mut surface = page.surface();
        for ([x, y], mark) in marks {
            match mark {
                Mark::Words(text, style) => {
                    surface.set_fill(fill(style.colour));
                    embedded.write(&mut surface, &text, style, [x, y])?;
                }
                Mark::Bar([width, height]) => {
                    let mut bar = PathBuilder::new();
                    bar.push_rect(
                        Rect::from_xywh(x, y, width, height).context("a bar has no size")?,
                    );
                    surface.set_fill(fill(ACCENT));
                    for bar in bar.finish().iter() {
                        surface.draw_path(bar);
                    }
                }
                Mark::Picture(picture, [width, height]) => {
                    let (pixels, size) = (
                        picture.dimensions(),
                        Size::from_wh(width, height).context("a picture has no size")?,
                    );
                    surface.push_transform(&Transform::from_translate(x, y));
                    surface.draw_image(
                        krilla::image::Image::from_rgba8(picture.into_raw(), pixels.0, pixels.1),
                        size,
                    );
                    surface.pop();
                }
            }
        }
    }
    let bytes = document
        .finish()
        .map_err(|error| anyhow!("Cannot make the PDF: {error:?}"))?;
    super::save(path, |out| Ok(out.write_all(&bytes)?))
}
