//! The forms of a Chinese character that readers take for one and the same.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

/// The first of CJK Unified Ideographs Extension A, below which the table has nothing.
const FIRST_IDEOGRAPH: char = '\u{3400}';

/// `examples/han_variants.rs` makes the table.
static FORMS: LazyLock<FxHashMap<char, &str>> = LazyLock::new(|| {
    let mut forms = FxHashMap::default();
    for line in include_str!("../../assets/han-variants.txt").lines() {
        forms.extend(line.chars().map(|form| (form, line)));
    }
    forms
});

/// Always in one order, and with `c` among them. None for a character that has only one form.
pub fn forms(c: char) -> std::str::Chars<'static> {
    if c < FIRST_IDEOGRAPH {
        return "".chars();
    }
    FORMS.get(&c).copied().unwrap_or_default().chars()
}
