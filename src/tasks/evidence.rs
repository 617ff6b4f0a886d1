//! Draws a suspect name beside the brand that it imitates.

use image::RgbaImage;

use crate::glyph::{FontId, Fonts, Inks, Marked, overlay, sheet};
use crate::lookalike::{Aligner, Finding, Marks};
use crate::name::Name;

/// Pixels to the em in a desktop browser's address bar.
pub const ADDRESS_BAR_EM: f32 = 14.0;

#[derive(Clone)]
pub struct Comparison {
    pub brand: Name,
    /// What the name imitates, if that is not the brand's own label.
    pub alias: Option<String>,
    pub name: Name,
    pub marks: Marks,
}

impl Comparison {
    /// `None` for a name that was not found by its spelling.
    pub fn of(finding: &Finding, aligner: &Aligner) -> Option<Self> {
        let brand = finding.brand.as_ref().filter(|_| finding.is_scored())?;
        let alias = finding.alias();
        Some(Self {
            marks: Marks::between(aligner, brand, alias.as_deref(), &finding.name),
            brand: brand.clone(),
            alias,
            name: finding.name.clone(),
        })
    }

    /// Also adds to `fonts` any installed ones that the two names need.
    pub fn covered(fonts: &mut Fonts, finding: &Finding) -> Option<Self> {
        let comparison = Self::of(finding, &Aligner::new(fonts.likeness().clone()))?;
        crate::import::fonts::cover(fonts, &(comparison.original() + &finding.name.unicode()));
        Some(comparison)
    }

    /// What is drawn as the user's own.
    pub fn original(&self) -> String {
        self.alias
            .clone()
            .unwrap_or_else(|| self.brand.unicode().into_owned())
    }

    /// The brand, then the suspect.
    pub fn marked(&self, fonts: &Fonts, font: FontId, em: f32) -> [Marked; 2] {
        [
            (self.original(), &self.marks.in_brand),
            (self.name.unicode().into_owned(), &self.marks.in_name),
        ]
        .map(|(name, changed)| Marked {
            drawing: fonts.draw(&name, font, em),
            changed: changed.clone(),
        })
    }

    pub fn overlaid(&self, fonts: &Fonts, font: FontId, em: f32, inks: Inks) -> RgbaImage {
        let (suspect, real) = (
            fonts.shape(&self.name.unicode(), font),
            fonts.shape(&self.original(), font),
        );
        let suspect = suspect.draw(em);
        let anchor = suspect
            .spans
            .get(self.marks.stretch.start)
            .map_or(0.0, |span| span.start);
        // Painted where the imitation starts, to the fraction of a pixel, so that equal letters cover each other exactly.
        let real = real.draw_from(em, anchor);
        overlay(&real.ink, &suspect.ink, inks)
    }

    /// The picture to save or print: both names enlarged, overlaid, and at the size of an address bar.
    pub fn picture(&self, fonts: &Fonts, font: FontId) -> RgbaImage {
        const EM: f32 = 56.0;
        let inks = Inks::ON_WHITE;
        let [real, suspect] = self.marked(fonts, font, EM);
        let [small_real, small_suspect] = self
            .marked(fonts, font, ADDRESS_BAR_EM)
            .map(|small| small.coloured(inks.text, None));
        sheet(
            &[
                (0, fonts.caption("Yours")),
                (0, real.coloured(inks.text, Some(inks.lost))),
                (
                    16,
                    fonts.caption(&format!("Found: {}", self.name.defanged())),
                ),
                (0, suspect.coloured(inks.text, Some(inks.added))),
                (
                    16,
                    fonts.caption(
                        "Overlaid: solid red is only in the found name, hatched blue only in yours",
                    ),
                ),
                (0, self.overlaid(fonts, font, EM, inks)),
                (
                    16,
                    fonts.caption(&format!(
                        "At address-bar size, in {}",
                        fonts.face(font).name
                    )),
                ),
                (4, small_real),
                (0, small_suspect),
            ],
            32,
        )
    }
}
