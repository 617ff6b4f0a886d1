//! The time to lay out one frame of each screen, and of the findings at two sizes. Drawing it is the graphics card's work.

#[expect(dead_code, reason = "the tests use the rest")]
#[path = "../tests/product/support.rs"]
mod support;

use std::time::{Duration, Instant};

use divan::Bencher;
use glyphwatch::cli::Start;
use support::Folder;

fn main() {
    divan::main();
}

/// A number, written in letters.
fn letters(number: usize) -> String {
    let letter = |digit: u8| char::from(digit - b'0' + b'a');
    number.to_string().bytes().map(letter).collect()
}

#[divan::bench(args = [(100, true), (1_000_000, true), (1_000_000, false)], sample_count = 300)]
fn findings(bencher: Bencher, (count, is_folded): (usize, bool)) {
    // Series of ten names each.
    let name = |at: usize| format!("acmebank-{}-{}.top\n", letters(at / 10), at % 10);
    let feed: String = (0..count).map(name).collect();
    let folder = Folder::with(&[("brands.txt", "acmebank.com"), ("feed.txt", &feed)]);
    folder.list("scan --brands brands.txt feed.txt --project p");
    let mut window = folder.window(Start::Project(folder.path("p")));
    window.see("Lookalikes");
    let opened = Instant::now();
    let mut slowest = Duration::ZERO;
    while !window.shows("Decides") {
        let frame = Instant::now();
        window.0.step();
        slowest = slowest.max(frame.elapsed());
        std::thread::sleep(Duration::from_millis(10));
    }
    eprintln!(
        "\n{count} names were folded in {:.1?}, and the slowest frame took {slowest:.1?}",
        opened.elapsed()
    );
    if !is_folded {
        window.click("Fold campaigns").see_no(" rows").settle();
    }
    bencher.bench_local(|| window.0.step());
}

#[divan::bench(args = ["Overview", "Lookalikes", "Variants", "PhishGAN", "Families", "Forecast", "Risk", "Brands", "Lists", "Fonts"])]
fn example(bencher: Bencher, screen: &str) {
    let folder = Folder::with(&[]);
    let mut window = folder.window(Start::Example);
    window.click(&format!("Go to {screen}"));
    let opened = Instant::now();
    window.until("its pictures", |_| opened.elapsed().as_millis() > 700);
    bencher.bench_local(|| window.0.step());
}
