//! The fonts inside the program. `build.rs` includes this file too.

/// In the order of falling back. Liberation Sans has the metrics of Arial, and Liberation Serif those of Times.
pub static BUNDLED: [(&str, &[u8]); 8] = [
    (
        "Liberation Sans",
        include_bytes!("../../fonts/LiberationSans-Regular.ttf"),
    ),
    ("Roboto", include_bytes!("../../fonts/Roboto-Regular.ttf")),
    ("Inter", include_bytes!("../../fonts/Inter-Regular.otf")),
    (
        "Noto Sans",
        include_bytes!("../../fonts/NotoSans-Regular.ttf"),
    ),
    ("DejaVu Sans", include_bytes!("../../fonts/DejaVuSans.ttf")),
    (
        "Liberation Serif",
        include_bytes!("../../fonts/LiberationSerif-Regular.ttf"),
    ),
    (
        "Noto Sans Mono",
        include_bytes!("../../fonts/NotoSansMono-Regular.ttf"),
    ),
    (
        "Noto Sans Armenian",
        include_bytes!("../../fonts/NotoSansArmenian-Regular.ttf"),
    ),
];
