//! Falls back on the fonts that the system has.

use crate::glyph::Fonts;
use crate::import;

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
