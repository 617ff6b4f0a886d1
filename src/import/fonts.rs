//! Font files, and the fonts installed on the system.

use std::io::Read;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use anyhow::{Context, Result, ensure};
use itertools::Itertools;

use crate::glyph::{BadFont, Face, Fonts, MAX_FONT_BYTES, is_ideographic};
use crate::lookalike::Brand;
use crate::name::inert;

/// One face of a font file, with the whole file.
#[derive(Clone)]
pub struct FontFile {
    pub name: String,
    pub bytes: Arc<[u8]>,
    pub index: u32,
}

impl FontFile {
    pub fn open(&self) -> Result<Face, BadFont> {
        Face::new(self.name.clone(), self.bytes.to_vec(), self.index)
    }
}

fn full_name(face: &fontdb::FaceInfo) -> String {
    let family = face
        .families
        .first()
        .map_or(&face.post_script_name, |(family, _)| family);
    let weight = match face.weight.0 {
        ..350 => " Light",
        350..450 => "",
        450..600 => " Medium",
        _ => " Bold",
    };
    let slant = if face.style == fontdb::Style::Normal {
        ""
    } else {
        " Italic"
    };
    inert(&format!("{family}{weight}{slant}")).into_owned()
}

/// Every usable face of a TTF, OTF or TTC file.
pub fn read(path: &Path) -> Result<Vec<FontFile>> {
    let read = || -> Result<_> {
        let mut bytes = Vec::new();
        std::fs::File::open(path)?
            .take(MAX_FONT_BYTES + 1)
            .read_to_end(&mut bytes)?;
        ensure!(
            bytes.len() as u64 <= MAX_FONT_BYTES,
            "it is larger than {} MB",
            MAX_FONT_BYTES >> 20
        );
        let bytes: Arc<[u8]> = bytes.into();
        let mut database = fontdb::Database::new();
        database.load_font_source(fontdb::Source::Binary(Arc::new(bytes.clone())));
        let faces = database.faces().map(|face| FontFile {
            name: full_name(face),
            bytes: bytes.clone(),
            index: face.index,
        });
        let usable = faces.filter(|file| file.open().is_ok()).collect_vec();
        ensure!(!usable.is_empty(), BadFont);
        Ok(usable)
    };
    read().with_context(|| format!("Cannot load the font {}", path.display()))
}

static INSTALLED: LazyLock<fontdb::Database> = LazyLock::new(|| {
    let mut database = fontdb::Database::new();
    database.load_system_fonts();
    database
});

fn installed_file(face: &fontdb::FaceInfo) -> Option<FontFile> {
    INSTALLED.with_face_data(face.id, |bytes, index| FontFile {
        name: full_name(face),
        bytes: bytes.into(),
        index,
    })
}

pub fn installed_names() -> Vec<String> {
    INSTALLED.faces().map(full_name).sorted().dedup().collect()
}

pub fn installed(name: &str) -> Result<FontFile> {
    let face = INSTALLED
        .faces()
        .filter(|face| full_name(face) == name)
        .min_by_key(|face| face.stretch != fontdb::Stretch::Normal);
    let file = face
        .and_then(installed_file)
        .with_context(|| format!("No font named {name} is installed"))?;
    file.open()
        .with_context(|| format!("Cannot load the font {name}"))?;
    Ok(file)
}

/// An installed font that has the character, plain if possible.
fn installed_with(c: char) -> Option<Face> {
    use ab_glyph::Font;
    let has = |bytes: &[u8], index| {
        ab_glyph::FontRef::try_from_slice_and_index(bytes, index)
            .is_ok_and(|font| font.glyph_id(c).0 != 0)
    };
    let plain_first = INSTALLED.faces().sorted_by_key(|face| {
        (
            face.style != fontdb::Style::Normal,
            face.weight.0.abs_diff(400),
        )
    });
    plain_first
        .filter(|face| INSTALLED.with_face_data(face.id, has) == Some(true))
        .find_map(|face| installed_file(face)?.open().ok())
}

/// Falls back on installed fonts for what `fonts` cannot draw of `text`. Returns the characters that none has.
pub fn cover(fonts: &mut Fonts, text: &str) -> Vec<char> {
    for c in fonts.missing(text) {
        if !fonts.missing(&c.to_string()).is_empty()
            && let Some(face) = installed_with(c)
        {
            fonts.add_fallback(face);
        }
    }
    fonts.missing(text)
}

/// Adds what looks like the Chinese, Japanese and Korean characters of the brands, if some font has them.
pub fn measure_for(fonts: &mut Fonts, brands: &[Brand]) {
    let mut ideographs = Vec::new();
    for brand in brands {
        let names = brand.label() + &brand.aliases.concat();
        ideographs.extend(names.chars().filter(|&c| is_ideographic(c)));
    }
    if !ideographs.is_empty() {
        cover(fonts, &String::from_iter(&ideographs));
        fonts.measure_ideographs(&ideographs);
    }
}
