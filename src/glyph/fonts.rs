//! The fonts in use: the bundled ones, then the project's.

use std::sync::{Arc, LazyLock};

use ab_glyph::{Font, FontArc, FontRef, FontVec};
use itertools::Itertools;
use unicode_script::{Script, UnicodeScript};

use super::bundled::BUNDLED;
use super::likeness::Likeness;
use super::measure::measure;
use super::{han, ideographs};

pub const MAX_FONT_BYTES: u64 = 200 << 20;
/// Each is compared with some 30,000 others. Any more are judged by Unicode's tables alone.
const MOST_IDEOGRAPHS_MEASURED: usize = 300;

#[derive(Debug, thiserror::Error)]
#[error("it is damaged, or is not a TTF, OTF or TTC font with letter outlines")]
pub struct BadFont;

/// A position in [`Fonts`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FontId(pub u16);

impl FontId {
    pub const INTER: Self = Self(2);
    /// Any of the installed fonts that fill in for the others.
    const FALLBACK: Self = Self(u16::MAX);
}

#[derive(Clone)]
pub struct Face {
    pub name: String,
    /// Its place in a file that holds several.
    pub index: u32,
    pub(super) outlines: FontArc,
    pub(super) shaping: harfrust::Font,
}

impl Face {
    /// Opens face `index` of a font file.
    pub fn new(name: String, bytes: Vec<u8>, index: u32) -> Result<Self, BadFont> {
        let shaping = harfrust::Font::new(bytes.clone(), index).ok_or(BadFont)?;
        let outlines =
            FontArc::new(FontVec::try_from_vec_and_index(bytes, index).map_err(|_| BadFont)?);
        let draws = outlines
            .codepoint_ids()
            .any(|(id, c)| c.is_alphanumeric() && outlines.outline(id).is_some());
        let has_size = outlines.units_per_em().is_some() && outlines.height_unscaled() > 0.0;
        (draws && has_size)
            .then_some(Self {
                name,
                index,
                outlines,
                shaping,
            })
            .ok_or(BadFont)
    }

    pub fn file(&self) -> &[u8] {
        self.outlines.font_data()
    }

    pub fn has(&self, c: char) -> bool {
        self.outlines.glyph_id(c).0 != 0
    }

    /// Some of its own letters, for a font that cannot write the usual sample.
    pub fn specimen(&self) -> String {
        self.outlines
            .codepoint_ids()
            .map(|(_, c)| c)
            .filter(|c| c.is_alphabetic() && !c.is_uppercase())
            .take(24)
            .collect()
    }

    /// The scripts of which the font has a usable share, with their counts of letters, fullest first.
    pub fn scripts(&self) -> Vec<(&'static str, usize)> {
        let letters = self
            .outlines
            .codepoint_ids()
            .map(|(_, c)| c)
            .filter(|c| c.is_alphabetic());
        let counts = letters
            .map(|c| c.script())
            .filter(|s| !matches!(s, Script::Common | Script::Inherited))
            .counts();
        let covered = counts.into_iter().filter(|&(_, count)| count >= 20);
        covered
            .map(|(script, count)| (script.full_name(), count))
            .sorted_by_key(|&(name, n)| (usize::MAX - n, name))
            .collect()
    }
}

/// Cheap to clone.
#[derive(Clone)]
pub struct Fonts {
    faces: Arc<[Face]>,
    /// Installed fonts that only fill in characters that the others lack.
    fallbacks: Vec<Face>,
    likeness: Arc<Likeness>,
}

impl Fonts {
    pub fn bundled() -> Self {
        static BUNDLED_FONTS: LazyLock<Fonts> = LazyLock::new(|| {
            let open = |&(name, bytes): &(&str, &'static [u8])| Face {
                name: name.to_owned(),
                index: 0,
                outlines: FontArc::new(
                    FontRef::try_from_slice(bytes).expect("the build has read this font"),
                ),
                shaping: harfrust::Font::new(bytes, 0).expect("the build has read this font"),
            };
            Fonts {
                faces: BUNDLED.iter().map(open).collect(),
                fallbacks: Vec::new(),
                likeness: Arc::new(Likeness::bundled()),
            }
        });
        BUNDLED_FONTS.clone()
    }

    /// The bundled fonts and these, whose glyphs are measured now.
    pub fn with(loaded: Vec<Face>) -> Self {
        use rayon::prelude::*;
        let bundled = Self::bundled();
        if loaded.is_empty() {
            return bundled;
        }
        let measured = loaded
            .par_iter()
            .enumerate()
            .flat_map_iter(|(i, face)| measure(&face.outlines, (BUNDLED.len() + i) as u16));
        let likeness = Arc::new(bundled.likeness.extended(measured.collect()));
        Self {
            faces: bundled.faces.iter().cloned().chain(loaded).collect(),
            fallbacks: Vec::new(),
            likeness,
        }
    }

    pub fn add_fallback(&mut self, face: Face) {
        self.fallbacks.push(face);
    }

    /// Measures the lookalikes of these ideographs and their other forms, in the first font that has each.
    pub fn measure_ideographs(&mut self, wanted: &[char]) {
        let forms = wanted.iter().flat_map(|&c| han::forms(c).chain([c]));
        let mut left = forms.unique().take(MOST_IDEOGRAPHS_MEASURED).collect_vec();
        left.retain(|&c| !self.likeness.has_measured(c));
        let fallbacks = self.fallbacks.iter().map(|face| (FontId::FALLBACK, face));
        let mut pairs = Vec::new();
        for (font, face) in self.iter().chain(fallbacks) {
            let targets = left.extract_if(.., |c| face.has(*c)).collect_vec();
            if !targets.is_empty() {
                pairs.extend(ideographs::measure(face, font, &targets));
            }
        }
        if !pairs.is_empty() {
            self.likeness = Arc::new(self.likeness.extended(pairs));
        }
    }

    pub fn likeness(&self) -> &Arc<Likeness> {
        &self.likeness
    }

    /// The first font stands in for one that has been removed.
    pub fn face(&self, id: FontId) -> &Face {
        self.faces.get(usize::from(id.0)).unwrap_or(&self.faces[0])
    }

    pub fn iter(&self) -> impl Iterator<Item = (FontId, &Face)> {
        (0..).map(FontId).zip(self.faces.iter())
    }

    /// The fonts that can write some letter of `text` themselves.
    pub fn suited_to<'a>(&'a self, text: &'a str) -> impl Iterator<Item = (FontId, &'a Face)> {
        self.iter()
            .filter(|(_, face)| text.chars().any(|c| c.is_alphanumeric() && face.has(c)))
    }

    /// `preferred` if it has the character, or else the first font that does, as a browser would choose.
    pub fn face_for(&self, c: char, preferred: FontId) -> Option<&Face> {
        std::iter::once(self.face(preferred))
            .chain(self.faces.iter())
            .chain(&self.fallbacks)
            .find(|face| face.has(c))
    }

    /// The distinct visible characters of `text` that no font has.
    pub fn missing(&self, text: &str) -> Vec<char> {
        let lacks = |&c: &char| {
            !crate::name::is_invisible(c) && self.face_for(c, FontId::default()).is_none()
        };
        text.chars().filter(lacks).unique().collect()
    }
}
