//! Makes `assets/name-risk.bin` from the names and labels of a table: `fit_name_risk TABLE`.

use glyphwatch::import::{Source, Table};
use glyphwatch::progress::{Latest, Progress};
use glyphwatch::risk::{Comparison, Labels, Models, train};

fn main() -> anyhow::Result<()> {
    let (path, progress) = (
        std::env::args_os().nth(1).unwrap_or_default(),
        &Progress::default(),
    );
    let whole = Table::read(&Source::File(path.into()), Some("label"), progress)?;
    let kept = [whole.column("domain")?, whole.column("label")?];
    let pick = |row: &Vec<String>| kept.map(|at| row[at].clone()).to_vec();
    let table = Table {
        titles: pick(&whole.titles),
        rows: whole.rows.iter().map(pick).collect(),
        decimal_comma: false,
    };
    let labels = Labels {
        column: "label".to_owned(),
        malicious: None,
    };
    let all = train(
        "the DomainRadar table",
        &table,
        &labels,
        Models::All,
        1,
        &Latest::default(),
        progress,
    )?;
    let best = Comparison {
        entries: vec![all.in_use()?.clone()],
        chosen: 0,
        ..all
    };
    println!(
        "{}. {}",
        best.entries[0].title,
        glyphwatch::tasks::risk::accuracy(&best.entries[0])
    );
    Ok(std::fs::write(
        "assets/name-risk.bin",
        postcard::to_stdvec(&best)?,
    )?)
}
