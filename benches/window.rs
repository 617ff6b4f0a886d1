//! The time to lay out one frame of each screen, and of the findings at two sizes. Drawing it is the graphics card's work.

#[expect(dead_code, reason = "the tests use the rest")]
#[path = "../tests/product/support.rs"]
mod support;

use divan::Bencher;
use glyphwatch::cli::Start;
use glyphwatch::progress::counted;
use support::Folder;

fn main() {
    divan::main();
}

#[divan::bench(args = [(100, false), (1_000_000, false), (1_000_000, true)], sample_count = 300)]
fn findings(bencher: Bencher, (count, is_folded): (usize, bool)) {
    let feed: String = (0..count)
        .map(|at| format!("acmebank-login-{at}.top\n"))
        .collect();
    let folder = Folder::with(&[("brands.txt", "acmebank.com"), ("feed.txt", &feed)]);
    folder.list("scan --brands brands.txt feed.txt --project p");
    let mut window = folder.window(Start::Project(folder.path("p")));
    if !is_folded {
        window.click("Fold campaigns");
    }
    window.see(&counted(count, "name")).settle();
    bencher.bench_local(|| window.0.step());
}

#[divan::bench(args = ["Overview", "Lookalikes", "Variants", "PhishGAN", "Families", "Forecast", "Risk", "Brands", "Lists", "Fonts"])]
fn example(bencher: Bencher, screen: &str) {
    let folder = Folder::with(&[]);
    let mut window = folder.window(Start::Example);
    window.click(&format!("Go to {screen}"));
    let opened = std::time::Instant::now();
    window.until("its pictures", |_| opened.elapsed().as_millis() > 700);
    bencher.bench_local(|| window.0.step());
}
