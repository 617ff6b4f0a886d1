//! Names drawn by `glyph/`, as textures that are kept while they are on screen.

use std::collections::BTreeSet;
use std::hash::{BuildHasher, Hash};
use std::sync::Arc;

use egui::emath::GuiRounding;
use egui::{Color32, ColorImage, Rect, Response, Sense, TextureHandle, TextureOptions, Ui, pos2};
use image::RgbaImage;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::jobs::Derived;
use super::theme::palette;
use super::widgets::named;
use crate::glyph::{FontId, Fonts, Marked, tinted};
use crate::lookalike::{Aligner, Finding, Marks};
use crate::name::{Name, inert};
use crate::tasks::evidence::Comparison;
use crate::vision::Strip;

const KEPT_FRAMES: u64 = 60;

pub struct Pictures {
    /// The project's fonts, with installed ones for whatever else has been on screen.
    fonts: Fonts,
    of_project: Fonts,
    wanted: BTreeSet<char>,
    covered: Derived<usize, Fonts>,
    in_use: Option<Arc<Fonts>>,
    textures: FxHashMap<u64, (TextureHandle, u64)>,
    frame: u64,
}

/// How to draw a name.
#[derive(Clone, Copy)]
pub struct Lettering {
    pub font: FontId,
    /// In points.
    pub em: f32,
}

impl Lettering {
    /// Like the interface's own text.
    pub const ROW: Self = Self {
        font: FontId::INTER,
        em: 14.0,
    };
}

impl Default for Pictures {
    fn default() -> Self {
        let (fonts, of_project) = (Fonts::bundled(), Fonts::bundled());
        Self {
            fonts,
            of_project,
            wanted: BTreeSet::new(),
            covered: Derived::default(),
            in_use: None,
            textures: FxHashMap::default(),
            frame: 0,
        }
    }
}

impl Pictures {
    pub fn fonts(&self) -> &Fonts {
        &self.fonts
    }

    pub fn begin_frame(&mut self, ctx: &egui::Context, of_project: &Fonts) {
        if !Arc::ptr_eq(of_project.likeness(), self.of_project.likeness()) {
            *self = Self {
                fonts: of_project.clone(),
                of_project: of_project.clone(),
                ..Self::default()
            };
        }
        if !self.wanted.is_empty() {
            let covered = self.covered.get(ctx, &self.wanted.len(), || {
                let (mut fonts, text) = (self.fonts.clone(), String::from_iter(&self.wanted));
                move |_| {
                    crate::import::fonts::cover(&mut fonts, &text);
                    Ok(fonts)
                }
            });
            if let Some(covered) = covered.filter(|covered| {
                self.in_use
                    .as_ref()
                    .is_none_or(|old| !Arc::ptr_eq(old, covered))
            }) {
                self.fonts = Fonts::clone(&covered);
                self.in_use = Some(covered);
                self.textures.clear();
            }
        }
        self.frame += 1;
        self.textures
            .retain(|_, (_, used)| *used + KEPT_FRAMES > self.frame);
    }

    /// Shows what `draw` makes at the screen's pixels to the point, shrunk if it is too wide. `text` is what it says.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        text: &str,
        key: impl Hash,
        draw: impl FnOnce(&Fonts, f32) -> RgbaImage,
    ) -> Response {
        let scale = ui.pixels_per_point();
        let key = FxBuildHasher.hash_one((text, key, scale.to_bits(), ui.visuals().dark_mode));
        let (texture, used) = self.textures.entry(key).or_insert_with(|| {
            let missing = self.fonts.missing(text);
            if !missing.iter().all(|c| self.wanted.contains(c)) {
                self.wanted.extend(missing);
                ui.ctx().request_repaint();
            }
            // A font from someone else's project may be damaged in a way that shows only for some letters.
            let mut picture = crate::panics::guarded(|| Ok(draw(&self.fonts, scale)))
                .unwrap_or_else(|_| RgbaImage::new(1, 1));
            let most = ui.input(|input| input.max_texture_side) as u32;
            if picture.width() > most {
                picture = image::imageops::thumbnail(
                    &picture,
                    most,
                    (picture.height() * most / picture.width()).max(1),
                );
            }
            let pixels = ColorImage::from_rgba_unmultiplied(
                [picture.width() as usize, picture.height() as usize],
                &picture,
            );
            (
                ui.ctx()
                    .load_texture("name", pixels, TextureOptions::LINEAR),
                0,
            )
        });
        *used = self.frame;
        let size = texture.resolution_vec2() / scale;
        let (rect, response) = ui.allocate_exact_size(
            size * (ui.available_width() / size.x).clamp(0.05, 1.0),
            Sense::hover(),
        );
        let rect = Rect::from_min_size(rect.min.round_to_pixels(scale), rect.size());
        ui.painter().image(
            texture.id(),
            rect,
            Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)),
            Color32::WHITE,
        );
        named(response, &inert(text))
    }

    /// Text with some characters pointed out, drawn smaller if it would not fit.
    pub fn marked(
        &mut self,
        ui: &mut Ui,
        text: &str,
        lettering: Lettering,
        key: impl Hash,
        changed: impl FnOnce() -> Vec<usize>,
    ) -> Response {
        let inks = palette(ui).inks();
        let room = room(ui);
        let key = (key, lettering.font, lettering.em.to_bits(), room.to_bits());
        self.show(ui, text, key, |fonts, scale| {
            let marked = fitted(fonts, text, &changed(), lettering, room, scale);
            marked.coloured(inks.text, Some(inks.added))
        })
    }

    /// A finding in a row: the brand stands out in it, and then the letters that were changed in the brand.
    pub fn spotlit(&mut self, ui: &mut Ui, finding: &Finding) -> Response {
        let inks = palette(ui).inks();
        let room = room(ui);
        let text = finding.name.unicode();
        let key = ("spotlit", &finding.grounds, room.to_bits());
        self.show(ui, &text, key, |fonts, scale| {
            let (stretch, changed) = finding.imitation().unwrap_or_default();
            let marked = fitted(fonts, &text, &changed, Lettering::ROW, room, scale);
            let shown = escaped_length(&text, stretch.start)..escaped_length(&text, stretch.end);
            marked.spotlit(shown, inks)
        })
    }

    /// One of the models' images, at its own 40 points high or `zoom` times that.
    pub fn zoomed_strip(&mut self, ui: &mut Ui, strip: &Strip, name: &str, zoom: f32) -> Response {
        let ink = palette(ui).inks().text;
        self.show(ui, name, (strip.0.as_raw(), zoom.to_bits()), |_, scale| {
            let [width, height] =
                [strip.0.width(), strip.0.height()].map(|side| (side as f32 * scale * zoom) as u32);
            tinted(
                &image::imageops::resize(
                    &strip.0,
                    width,
                    height,
                    image::imageops::FilterType::CatmullRom,
                ),
                ink,
            )
        })
    }

    pub fn strip(&mut self, ui: &mut Ui, strip: &Strip, name: &str) -> Response {
        self.zoomed_strip(ui, strip, name, 1.0)
    }

    pub fn plain(&mut self, ui: &mut Ui, text: &str, lettering: Lettering) -> Response {
        self.marked(ui, text, lettering, (), Vec::new)
    }

    /// A name with what sets it apart from the brand pointed out.
    pub fn against(
        &mut self,
        ui: &mut Ui,
        name: &Name,
        brand: &Name,
        aligner: &Aligner,
        lettering: Lettering,
    ) -> Response {
        let changed = || Marks::between(aligner, brand, None, name).in_name;
        self.marked(ui, &name.unicode(), lettering, brand, changed)
    }

    /// The same for a finding, if it was found by its spelling.
    pub fn suspect(
        &mut self,
        ui: &mut Ui,
        finding: &Finding,
        aligner: &Aligner,
        lettering: Lettering,
    ) -> Response {
        let changed = || {
            Comparison::of(finding, aligner)
                .map(|found| found.marks.in_name)
                .unwrap_or_default()
        };
        self.marked(
            ui,
            &finding.name.unicode(),
            lettering,
            (&finding.brand, &finding.grounds),
            changed,
        )
    }
}

/// The width to fit into, in steps, so that dragging the window's edge does not redraw everything at every pixel.
pub fn room(ui: &Ui) -> f32 {
    ((ui.available_width() / 16.0).floor() * 16.0).clamp(16.0, 4000.0)
}

/// Draws it smaller if it would not fit, with invisible characters spelled out and the marks moved to match.
fn fitted(
    fonts: &Fonts,
    text: &str,
    changed: &[usize],
    lettering: Lettering,
    room: f32,
    scale: f32,
) -> Marked {
    const SMALLEST_EM: f32 = 10.0;
    let line = fonts.shape(&inert(text), lettering.font);
    let em = lettering.em.min(room / (line.width + 0.3));
    let em = em.max(lettering.em.min(SMALLEST_EM));
    let shown = |&at: &usize| escaped_length(text, at)..escaped_length(text, at + 1);
    Marked {
        drawing: line.draw(em * scale),
        changed: changed.iter().flat_map(shown).collect(),
    }
}

/// Of so many characters from the start.
fn escaped_length(text: &str, characters: usize) -> usize {
    inert(&String::from_iter(text.chars().take(characters)))
        .chars()
        .count()
}
