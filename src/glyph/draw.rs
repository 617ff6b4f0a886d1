//! Draws a line of text as a browser would: reordered, shaped, with fonts filling in for each other.

use std::ops::Range;

use ab_glyph::{Font, GlyphId};
use image::GrayImage;
use itertools::Itertools;
use unicode_normalization::char::is_combining_mark;
use unicode_script::{Script, UnicodeScript};

use super::fonts::{Face, FontId, Fonts};
use super::measure::outline;

/// In ems: room for stacked accents above and descenders below.
const ASCENT: f32 = 1.05;
const LINE_HEIGHT: f32 = 1.4;
const MARGIN: f32 = 0.12;
/// The blank left for a character that no font has.
const GAP: f32 = 0.6;
/// Graphics cards take textures of at least this side.
const MAX_WIDTH: f32 = 8192.0;

/// A glyph and where it stands, in ems from the start of the baseline.
#[derive(Clone)]
struct Placed<'a> {
    glyph: Option<(&'a Face, GlyphId)>,
    x: f32,
    y: f32,
    advance: Range<f32>,
    /// The index of the first character that it draws.
    character: usize,
}

/// Shaped text, ready to be drawn at any size.
#[derive(Clone)]
pub struct Line<'a> {
    glyphs: Vec<Placed<'a>>,
    characters: usize,
    /// In ems.
    pub width: f32,
}

/// Ink from 0 to 255, and where each character of the text lies across it.
#[derive(Clone)]
pub struct Drawing {
    pub ink: GrayImage,
    pub spans: Vec<Range<f32>>,
}

impl Fonts {
    pub fn shape(&self, text: &str, font: FontId) -> Line<'_> {
        let mut line = Line {
            glyphs: Vec::new(),
            characters: text.chars().count(),
            width: 0.0,
        };
        let bidi = unicode_bidi::ParagraphBidiInfo::new(text, Some(unicode_bidi::Level::ltr()));
        let (levels, runs) = if text.is_empty() {
            Default::default()
        } else {
            bidi.visual_runs(0..text.len())
        };
        for run in runs {
            let backwards = levels[run.start].is_rtl();
            let mut pieces = self.pieces(text, run, font);
            if backwards {
                pieces.reverse();
            }
            for (face, piece) in pieces {
                line.append(
                    face,
                    &text[piece.clone()],
                    text[..piece.start].chars().count(),
                    backwards,
                );
            }
        }
        line
    }

    /// Like [`Self::shape`], but plain letters stay apart, without kerning or ligatures. That is also much quicker.
    pub fn shape_apart(&self, text: &str, font: FontId) -> Line<'_> {
        if !text
            .chars()
            .all(|c| crate::name::Name::is_plain_letter(c) && !crate::name::is_invisible(c))
        {
            return self.shape(text, font);
        }
        let mut line = Line {
            glyphs: Vec::new(),
            characters: text.chars().count(),
            width: 0.0,
        };
        for (at, c) in text.chars().enumerate() {
            let glyph = self
                .face_for(c, font)
                .map(|face| (face, face.outlines.glyph_id(c)));
            line.place(glyph, (0.0, 0.0), glyph.map_or(GAP, advance), at);
        }
        line
    }

    pub fn draw(&self, text: &str, font: FontId, em: f32) -> Drawing {
        self.shape(text, font).draw(em)
    }

    /// Cuts a run wherever the font or the script changes.
    fn pieces(
        &self,
        text: &str,
        run: Range<usize>,
        font: FontId,
    ) -> Vec<(Option<&Face>, Range<usize>)> {
        let mut pieces: Vec<(Option<&Face>, Range<usize>)> = Vec::new();
        let mut script = Script::Common;
        for (offset, c) in text[run.clone()].char_indices() {
            let bytes = run.start + offset..run.start + offset + c.len_utf8();
            let face = self.face_for(c, font);
            let neutral = matches!(c.script(), Script::Common | Script::Inherited);
            let same_script = neutral || std::mem::replace(&mut script, c.script()) == c.script();
            let attaches =
                |to: &Face| crate::name::is_invisible(c) || (is_combining_mark(c) && to.has(c));
            match pieces.last_mut() {
                Some((Some(last), piece))
                    if attaches(last)
                        || (same_script && face.is_some_and(|f| std::ptr::eq(f, *last))) =>
                {
                    piece.end = bytes.end;
                }
                _ => pieces.push((face, bytes)),
            }
        }
        pieces
    }
}

/// In ems.
fn advance((face, id): (&Face, GlyphId)) -> f32 {
    (face.outlines.h_advance_unscaled(id) / face.outlines.units_per_em().unwrap_or(1000.0))
        .clamp(0.0, 8.0)
}

impl<'a> Line<'a> {
    /// With other characters in the places of some, and everything else where it was.
    pub fn swapped(&self, swaps: &[(usize, char)]) -> Self {
        let mut line = self.clone();
        for placed in &mut line.glyphs {
            let swap = swaps.iter().find(|&&(at, _)| at == placed.character);
            if let (Some(&(_, c)), Some(old @ (face, _))) = (swap, placed.glyph) {
                let new = Some((face, face.outlines.glyph_id(c))).filter(|_| face.has(c));
                // A narrower letter sits in the middle. A wider one has a hook or accent that hangs over to the right.
                placed.x += new.map_or(0.0, |new| (advance(old) - advance(new)).max(0.0) / 2.0);
                placed.glyph = new;
            }
        }
        line
    }

    /// With nothing but this character drawn.
    pub fn only(&self, character: usize) -> Self {
        Self {
            glyphs: self
                .glyphs
                .iter()
                .filter(|placed| placed.character == character)
                .cloned()
                .collect(),
            ..*self
        }
    }

    fn append(
        &mut self,
        face: Option<&'a Face>,
        text: &str,
        first_character: usize,
        backwards: bool,
    ) {
        let mut buffer = harfrust::Buffer::new();
        for (index, c) in (first_character as u32..).zip(text.chars()) {
            buffer.push(c.into(), index);
        }
        buffer.set_content_type(Some(harfrust::ContentType::Unicode));
        buffer.set_direction(if backwards {
            harfrust::Direction::RightToLeft
        } else {
            harfrust::Direction::LeftToRight
        });
        buffer.guess_segment_properties();
        let shaped = |face: &&Face| {
            harfrust::shape(
                &harfrust::ShaperFont::new(&face.shaping),
                &mut buffer,
                harfrust::ShapeOptions::new(),
            )
            .is_ok()
        };
        let Some(face) = face.filter(shaped) else {
            return self.place(None, (0.0, 0.0), GAP, first_character);
        };
        let em = face.outlines.units_per_em().unwrap_or(1000.0);
        for (info, at) in buffer.glyph_infos().iter().zip(buffer.glyph_positions()) {
            let glyph = (info.glyph_id != 0).then_some((face, GlyphId(info.glyph_id as u16)));
            let offset = (at.x_offset as f32 / em, at.y_offset as f32 / em);
            self.place(
                glyph,
                offset,
                (at.x_advance as f32 / em).clamp(0.0, 8.0),
                info.cluster as usize,
            );
        }
    }

    fn place(
        &mut self,
        glyph: Option<(&'a Face, GlyphId)>,
        (dx, dy): (f32, f32),
        advance: f32,
        character: usize,
    ) {
        let start = self.width;
        self.width += advance;
        self.glyphs.push(Placed {
            glyph,
            x: start + dx,
            y: dy,
            advance: start..self.width,
            character,
        });
    }

    /// Draws on a canvas just large enough, smaller than `em` if the text is extremely long.
    pub fn draw(&self, em: f32) -> Drawing {
        let em = em.min((MAX_WIDTH - 2.0) / (self.width + 2.0 * MARGIN));
        self.draw_from(em, (MARGIN * em).round())
    }

    /// Draws with the text starting `left` pixels in.
    pub fn draw_from(&self, em: f32, left: f32) -> Drawing {
        let width = (left + (self.width + MARGIN) * em)
            .ceil()
            .clamp(1.0, MAX_WIDTH);
        let mut ink = GrayImage::new(width as u32, (LINE_HEIGHT * em).ceil() as u32);
        self.paint(&mut ink, em, left, (ASCENT * em).round());
        Drawing {
            ink,
            spans: self
                .spans()
                .into_iter()
                .map(|span| left + span.start * em..left + span.end * em)
                .collect(),
        }
    }

    /// Adds the text's ink to a canvas, starting at a point on the baseline.
    pub fn paint(&self, canvas: &mut GrayImage, em: f32, left: f32, baseline: f32) {
        for placed in &self.glyphs {
            let Some((face, id)) = placed.glyph else {
                continue;
            };
            let Some(glyph) = outline(
                &face.outlines,
                id,
                em,
                left + placed.x * em,
                baseline - placed.y * em,
            ) else {
                continue;
            };
            let corner = glyph.px_bounds().min;
            glyph.draw(|x, y, cover| {
                let (x, y) = (
                    (corner.x as i32).wrapping_add(x as i32),
                    (corner.y as i32).wrapping_add(y as i32),
                );
                if let Some(pixel) = canvas.get_pixel_mut_checked(x as u32, y as u32) {
                    pixel.0[0] = pixel.0[0].saturating_add((cover * 255.0) as u8);
                }
            });
        }
    }

    /// Where each character lies, in ems. Those that share a glyph, as in a ligature, share its span.
    pub fn spans(&self) -> Vec<Range<f32>> {
        let mut spans = vec![None; self.characters];
        for (character, glyphs) in &self.glyphs.iter().chunk_by(|placed| placed.character) {
            spans[character] = glyphs
                .map(|placed| placed.advance.clone())
                .reduce(|a, b| a.start..b.end);
        }
        let mut last = 0.0..0.0;
        let filled = spans.into_iter().map(|span| {
            last = span.unwrap_or(last.clone());
            last.clone()
        });
        filled.collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missing_character_is_a_blank_and_never_a_box() {
        let fonts = Fonts::bundled();
        assert_eq!(fonts.missing("a猫a猫"), ['猫']);
        assert!(
            fonts
                .draw("猫", FontId(0), 20.0)
                .ink
                .iter()
                .all(|&ink| ink == 0)
        );
    }

    #[test]
    fn right_to_left_text_is_reordered() {
        let spans = Fonts::bundled().draw("aאב", FontId(0), 20.0).spans;
        assert!(spans[0].start < spans[2].start && spans[2].start < spans[1].start);
    }

    #[test]
    fn a_perfect_homograph_has_the_same_pixels() {
        let draw = |text| Fonts::bundled().draw(text, FontId(0), 20.0).ink;
        assert_eq!(draw("ace"), draw("асе"));
        assert_ne!(draw("ace"), draw("acé"));
    }
}
