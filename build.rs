//! Measures the likeness of characters in the bundled fonts, with the code that measures a font that a user loads.

#[path = "src/glyph/bundled.rs"]
mod bundled;
#[path = "src/glyph/measure.rs"]
mod measure;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=fonts");
    let mut pairs = Vec::new();
    for (index, (_, bytes)) in (0..).zip(bundled::BUNDLED) {
        pairs.extend(measure::measure(
            &ab_glyph::FontRef::try_from_slice(bytes)?,
            index,
        ));
    }
    pairs.sort_unstable();
    let table = std::path::Path::new(&std::env::var("OUT_DIR")?).join("likeness.bin");
    Ok(std::fs::write(table, bytemuck::cast_slice(&pairs))?)
}
