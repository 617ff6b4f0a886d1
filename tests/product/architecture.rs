//! The layers of `docs/architecture.md`.

use std::path::{Path, PathBuf};

fn sources(path: &Path) -> Vec<PathBuf> {
    match path.read_dir() {
        Ok(entries) => entries
            .flat_map(|entry| sources(&entry.unwrap().path()))
            .collect(),
        Err(_) => Vec::from_iter(Some(path.with_extension("rs")).filter(|file| file.exists())),
    }
}

#[test]
fn imports_point_down_and_each_outside_thing_has_one_home() {
    let src = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let lib = std::fs::read_to_string(src.join("lib.rs")).unwrap();
    let layers: Vec<&str> = lib
        .lines()
        .filter_map(|line| line.strip_prefix("pub mod ")?.strip_suffix(';'))
        .collect();
    let core = layers.iter().position(|&layer| layer == "import").unwrap() + 1;
    for (depth, layer) in layers.iter().enumerate() {
        let mut banned: Vec<String> = layers[..depth]
            .iter()
            .flat_map(|above| [":", ";"].map(|end| format!("crate::{above}{end}")))
            .collect();
        // These would hide where an import points.
        banned.extend(["crate::{", "super::super::super"].map(str::to_owned));
        let homes = [
            ("egui::", "ui"),
            ("rusqlite::", "project"),
            ("clap::", "cli"),
            ("std::net::Tcp", "lookup"),
            ("std::net::Udp", "lookup"),
        ];
        banned.extend(
            homes
                .iter()
                .filter(|(_, home)| home != layer)
                .map(|(thing, _)| thing.to_string()),
        );
        banned.extend((depth >= core).then(|| "std::fs".to_owned()));
        for file in sources(&src.join(layer)) {
            let text = std::fs::read_to_string(&file).unwrap();
            assert_eq!(
                banned.iter().find(|thing| text.contains(*thing)),
                None,
                "{}",
                file.display()
            );
        }
    }
}
