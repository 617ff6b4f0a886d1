//! What is known of a word as a brand's term, before any name is seen.
//!
//! `examples/fit_scorer` makes `assets/terms.bin`: sorted entries of a word's hash and its values.

use super::word_hash::WordHash;

/// As [`super::facts::Facts`] has them. Both are 0 for a word that is not known.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct KnownTerm {
    pub meaning: i8,
    pub usage: i8,
}

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Entry {
    print: [u8; 4],
    known: KnownTerm,
}

impl KnownTerm {
    pub fn of(word: &[char]) -> Self {
        let entries: &[Entry] = bytemuck::cast_slice(include_bytes!("../../assets/terms.bin"));
        let wanted = WordHash::of(word.iter().copied()).print();
        match entries.binary_search_by_key(&wanted, |entry| entry.print) {
            Ok(at) => entries[at].known,
            Err(_) => Self::default(),
        }
    }

    /// The bytes that [`Self::of`] reads.
    pub fn write<'a>(words: impl IntoIterator<Item = (&'a str, Self)>) -> Vec<u8> {
        let mut entries = Vec::new();
        for (word, known) in words {
            let print = WordHash::of(word.chars()).print();
            entries.push(Entry { print, known });
        }
        entries.sort_by_key(|entry| entry.print);
        bytemuck::cast_slice(&entries).to_vec()
    }
}
