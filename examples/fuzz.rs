//! Mutates samples and feeds them to one of the parsers: `cargo run --release --example fuzz -- TARGET SECONDS`
//!
//! An input that gives a new outcome is kept for further mutation. A panic prints the input that caused it.

use std::collections::HashSet;
use std::time::Instant;

use glyphwatch::family::enumeration::Pattern;
use glyphwatch::import::Source;
use glyphwatch::lookalike::{Scanner, Sensitivity};
use glyphwatch::name::Name;

const TARGETS: [(&str, &str); 9] = [
    (
        "names",
        "hxxps://jo@pаypa1-login[.]xn--bcher-kva.co.uk:80/a?b",
    ),
    ("patterns", "+be*t#&$-a.@"),
    ("plain", "Domain\n# c\na.com, b.org\nü.de # x\n"),
    (
        "table",
        "Title\n\nid;Domain;url\n1;\"a.com\";b.org\n2;ü.de;\"x\ny\"\n",
    ),
    (
        "hosts",
        "127.0.0.1 localhost\n0.0.0.0 a.com b.org # c\n::1%lo ü.de\n",
    ),
    (
        "adblock",
        "[Adblock]\n||a.com^$x,badfilter\n@@||b.org^\nc.net##.ad\n||d.de^\n",
    ),
    ("dnsmasq", "server=/a.com/\naddress=/b.org/.c.net/#\n"),
    (
        "zone",
        "$ORIGIN com.\n@ SOA a. b. ( 1\n2 )\na 1 IN NS b ; c\n NS d\nt TXT \"(;\\\"\"\n*.e.org CNAME rpz-passthru.\n",
    ),
    (
        "json",
        "[{\"domain\":\"a.com\",\"x\":[1,null]},{\"name_value\":\"b.org\\nü.de\"},\"c.net\"]",
    ),
];
const SPICE: [&str; 12] = [
    "\u{202e}", "\u{200d}", "\u{301}", "\u{feff}", "。", "א", "ß", "İ", "\r", "\u{1b}", "xn--",
    "猫",
];

/// A summary of what came of the input.
fn try_input(target: &str, bytes: &[u8], scanner: &Scanner) -> String {
    let text = String::from_utf8_lossy(bytes);
    let is_stable = |name: &Name| assert_eq!(name.ascii().parse().as_ref(), Ok(name));
    match target {
        "names" => text.parse::<Name>().map_or(String::new(), |name| {
            let mut found = Vec::new();
            is_stable(&name);
            scanner.check_exhaustively(name.ascii(), &mut found);
            format!(
                "{} {:?}",
                name.is_valid(),
                found
                    .iter()
                    .map(|finding| (finding.kinds, finding.score.level()))
                    .collect::<Vec<_>>()
            )
        }),
        "patterns" => Pattern::parse(&text, &["com".to_owned()])
            .ok()
            .filter(|pattern| pattern.count() < 2000)
            .map_or(String::new(), |pattern| {
                pattern
                    .expand()
                    .inspect(is_stable)
                    .inspect(|name| assert!(name.is_valid()))
                    .count()
                    .to_string()
            }),
        _ => {
            let input = Source::Text {
                title: String::new(),
                text: bytes.into(),
            }
            .into();
            glyphwatch::tasks::lists::Lists::read(&[input], false, &Default::default()).map_or(
                String::new(),
                |lists| {
                    lists.0[0].1.iter().for_each(is_stable);
                    format!(
                        "{:.12} {} {}",
                        lists.0[0].0.format, lists.0[0].0.tally.names, lists.0[0].0.tally.skipped
                    )
                },
            )
        }
    }
}

fn main() -> anyhow::Result<()> {
    let usage = || {
        anyhow::anyhow!(
            "give seconds after one of {:?}",
            TARGETS.map(|(target, _)| target)
        )
    };
    let [_, target, seconds] =
        <[String; 3]>::try_from(std::env::args().collect::<Vec<_>>()).map_err(|_| usage())?;
    let mut corpus = vec![
        TARGETS
            .iter()
            .find(|(name, _)| *name == target)
            .ok_or_else(usage)?
            .1
            .as_bytes()
            .to_vec(),
    ];
    let brands = ["paypal.com", "a.co.uk", "дом.рф"]
        .map(|brand| brand.parse().expect("a domain"))
        .to_vec();
    let scanner = Scanner::new(
        brands,
        glyphwatch::glyph::Fonts::bundled().likeness().clone(),
        Sensitivity::Broad,
    );
    let (started, seconds, mut rng, mut outcomes, mut runs) = (
        Instant::now(),
        seconds.parse()?,
        fastrand::Rng::with_seed(1),
        HashSet::new(),
        0_u64,
    );
    while started.elapsed().as_secs() < seconds {
        let mut input = corpus[rng.usize(..corpus.len())].clone();
        for _ in 0..rng.usize(1..6) {
            let donor = TARGETS[rng.usize(..TARGETS.len())].1.as_bytes();
            let (at, from) = (rng.usize(..=input.len()), rng.usize(..donor.len()));
            let pieces = [
                &[][..],
                &[rng.u8(1..)],
                SPICE[rng.usize(..SPICE.len())].as_bytes(),
                &donor[from..donor.len().min(from + rng.usize(..12))],
                &input[at / 2..at],
            ];
            let piece = pieces[rng.usize(..pieces.len())].to_vec();
            input.splice(at..input.len().min(at + rng.usize(..4)), piece);
        }
        input.truncate(2000);
        let outcome = glyphwatch::panics::guarded(|| Ok(try_input(&target, &input, &scanner)))
            .map_err(|error| error.context(input.escape_ascii().to_string()))?;
        corpus.extend(outcomes.insert(outcome).then_some(input));
        runs += 1;
    }
    println!(
        "{target}: {runs} inputs, {} kinds of outcome, no failure",
        outcomes.len()
    );
    Ok(())
}
