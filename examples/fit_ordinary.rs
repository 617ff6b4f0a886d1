//! Makes `assets/ordinary.bin`: `cargo run --release --example fit_ordinary -- WORDS POPULAR_DOMAINS...`

use glyphwatch::lookalike::Ordinary;

fn main() -> anyhow::Result<()> {
    let files = std::env::args()
        .skip(1)
        .map(std::fs::read_to_string)
        .collect::<Result<Vec<_>, _>>()?;
    let [words, rankings @ ..] = files.as_slice() else {
        anyhow::bail!("give a word list, then lists of popular domains")
    };
    let domains: Vec<_> = rankings
        .iter()
        .flat_map(|ranking| ranking.lines())
        .filter_map(|line| line.parse().ok())
        .collect();
    let model = Ordinary::fit(&domains, &words.to_lowercase().lines().collect::<Vec<_>>());
    Ok(std::fs::write("assets/ordinary.bin", model)?)
}
