//! The words and suffixes that imitators favour most, commonest first. `examples/fit_scorer` makes the lists.

use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, MatchKind};

pub static LURE_WORDS: LazyLock<Vec<&str>> = LazyLock::new(|| {
    include_str!("../../assets/lure-words.txt")
        .lines()
        .collect()
});

/// Far commoner in phishing reports than among sites that people visit.
pub static ABUSED_SUFFIXES: LazyLock<Vec<&str>> = LazyLock::new(|| {
    include_str!("../../assets/abused-suffixes.txt")
        .lines()
        .collect()
});

/// The lure words in a piece of a name. A short one counts only when it stands alone, since `id` is in `video`.
pub fn lures_in(text: &str) -> impl Iterator<Item = &'static str> {
    static FINDER: LazyLock<AhoCorasick> = LazyLock::new(|| {
        AhoCorasick::builder()
            .match_kind(MatchKind::LeftmostLongest)
            .build(LURE_WORDS.iter())
            .expect("a few short words")
    });
    let is_letter = |at: usize| text.as_bytes().get(at).is_some_and(u8::is_ascii_alphabetic);
    let counts = move |found: &aho_corasick::Match| {
        found.len() > 4 || !(is_letter(found.start().wrapping_sub(1)) || is_letter(found.end()))
    };
    FINDER
        .find_iter(text)
        .filter(counts)
        .map(|found| LURE_WORDS[found.pattern().as_usize()])
}
