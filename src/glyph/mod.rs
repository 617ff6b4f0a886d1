//! Fonts, drawing a name, and how alike two characters look.

mod bundled;
mod draw;
mod fonts;
mod han;
mod ideographs;
mod likeness;
mod measure;
mod picture;

pub use bundled::BUNDLED;
pub use draw::{Drawing, Line};
pub use fonts::{BadFont, Face, FontId, Fonts, MAX_FONT_BYTES};
pub use ideographs::is_ideographic;
pub use likeness::{Likeness, SEQUENCES, StandIn, is_confusable, skeleton};
pub use picture::{Inks, Marked, overlay, sheet, tinted};

/// For headings. It is not one of the fonts that names are measured in.
pub static SEMIBOLD: &[u8] = include_bytes!("../../fonts/Inter-SemiBold.otf");
