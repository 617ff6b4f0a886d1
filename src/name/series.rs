//! How the names of a series are told: by their runs of letters and digits, and by a template.

/// Stands for a digit in a template.
pub const ANY_DIGIT: char = '#';

/// Of letters, of digits, and of anything else.
pub fn runs(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let class = |byte: &u8| (byte.is_ascii_digit(), byte.is_ascii_lowercase());
    text.chunk_by(move |a, b| class(a) == class(b))
}

/// `bet###.com` for `bet123.com`.
pub fn template(text: &str) -> String {
    let masked = |c: char| if c.is_ascii_digit() { ANY_DIGIT } else { c };
    text.chars().map(masked).collect()
}

/// `*-` for `my-` and for `my-new-`.
pub fn layout(text: &str) -> String {
    let words = text.trim_matches('-');
    if words.is_empty() {
        return text.to_owned();
    }
    text.replacen(words, "*", 1)
}
