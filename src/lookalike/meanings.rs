//! How far what a word means makes it a name of one company, and not a word, a person or a place.
//!
//! `examples/fit_scorer` makes `assets/meanings.bin`: sorted entries of a word's hash and its value.

use super::word_hash::WordHash;

const ENTRY_BYTES: usize = 5;

/// In eighths of a bit. 0 for a word that is not known.
pub fn meaning(word: &[char]) -> i8 {
    let (entries, _) = include_bytes!("../../assets/meanings.bin").as_chunks::<ENTRY_BYTES>();
    let wanted = WordHash::of(word.iter().copied()).print();
    match entries.binary_search_by_key(&wanted, |&[print @ .., _]| print) {
        Ok(at) => entries[at][ENTRY_BYTES - 1].cast_signed(),
        Err(_) => 0,
    }
}

/// The bytes that [`meaning`] reads.
pub fn write_meanings(words: &[(&str, i8)]) -> Vec<u8> {
    let mut entries = Vec::new();
    for (word, meaning) in words {
        let mut entry = [meaning.cast_unsigned(); ENTRY_BYTES];
        entry[..ENTRY_BYTES - 1].copy_from_slice(&WordHash::of(word.chars()).print());
        entries.push(entry);
    }
    entries.sort_unstable();
    entries.into_flattened()
}
