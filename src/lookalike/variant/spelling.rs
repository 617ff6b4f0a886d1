//! Variants made by changing letters: slips of the finger, and other spellings.

use itertools::Itertools;

use super::Drafts;
use super::technique::Technique::*;
use crate::lookalike::align::{LEET, is_vowel};
use crate::lookalike::keyboard::neighbours;

/// Spellings that people confuse, in either direction.
const CONFUSED: [(&str, &str); 34] = [
    ("ie", "ei"),
    ("ance", "ence"),
    ("ant", "ent"),
    ("able", "ible"),
    ("er", "or"),
    ("er", "ar"),
    ("er", "re"),
    ("le", "el"),
    ("le", "al"),
    ("ise", "ize"),
    ("our", "or"),
    ("ph", "f"),
    ("ck", "k"),
    ("ck", "c"),
    ("ck", "kk"),
    ("c", "k"),
    ("c", "s"),
    ("s", "z"),
    ("x", "ks"),
    ("x", "cks"),
    ("qu", "kw"),
    ("i", "y"),
    ("y", "ie"),
    ("y", "ey"),
    ("ee", "ea"),
    ("oo", "u"),
    ("ou", "ow"),
    ("ai", "ay"),
    ("ight", "ite"),
    ("tion", "sion"),
    ("wh", "w"),
    ("sch", "sh"),
    ("ary", "ery"),
    ("g", "j"),
];

fn spliced(letters: &[char], at: usize, removed: usize, with: &[char]) -> String {
    letters[..at]
        .iter()
        .chain(with)
        .chain(&letters[at + removed..])
        .collect()
}

/// The slips that are common enough to be worth trying under other suffixes too.
pub fn typos(letters: &[char]) -> Drafts {
    let mut drafts = Drafts::default();
    for (at, &letter) in letters.iter().enumerate() {
        // The first letter is typed with care, and read first.
        let first = if at == 0 { 1.5 } else { 0.0 };
        let doubled = letters.get(at + 1) == Some(&letter);
        match letter {
            '-' => drafts.add(5.0, Hyphen, spliced(letters, at, 1, &[])),
            _ => drafts.add(
                if doubled { 5.0 } else { 6.5 } + first,
                Omission,
                spliced(letters, at, 1, &[]),
            ),
        }
        drafts.add(7.0 + first, Repetition, spliced(letters, at, 0, &[letter]));
        if let Some(&next) = letters.get(at + 1).filter(|_| !doubled) {
            drafts.add(
                6.8 + first,
                Transposition,
                spliced(letters, at, 2, &[next, letter]),
            );
        }
        for (rank, key) in neighbours(letter).into_iter().enumerate() {
            drafts.add(
                8.5 + 0.25 * rank as f32 + first,
                Replacement,
                spliced(letters, at, 1, &[key]),
            );
        }
    }
    drafts
}

pub fn respellings(letters: &[char], drafts: &mut Drafts) {
    let label = String::from_iter(letters);
    // A label in another alphabet borrows from its own letters, since Latin ones would be refused.
    let alphabet = if letters.iter().any(char::is_ascii_alphabetic) {
        ('a'..='z').collect_vec()
    } else {
        letters.iter().copied().unique().collect()
    };
    for (at, &letter) in letters.iter().enumerate() {
        for (rank, key) in neighbours(letter).into_iter().enumerate() {
            let bits = 10.5 + 0.25 * rank as f32;
            for at in at..=at + 1 {
                drafts.add(bits, Insertion, spliced(letters, at, 0, &[key]));
            }
            if letters.get(at + 1) == Some(&letter) {
                drafts.add(bits, Replacement, spliced(letters, at, 2, &[key, key]));
            }
        }
        for &other in &alphabet {
            drafts.add(17.0, Replacement, spliced(letters, at, 1, &[other]));
            let between_vowels = at > 0 && is_vowel(letters[at - 1]) && is_vowel(letter);
            let (bits, technique) = if at == 0 {
                (11.5, Prefix)
            } else {
                (if between_vowels { 14.0 } else { 17.5 }, Insertion)
            };
            drafts.add(bits, technique, spliced(letters, at, 0, &[other]));
        }
        for vowel in "aeiou".chars().filter(|_| is_vowel(letter)) {
            drafts.add(8.8, VowelSwap, spliced(letters, at, 1, &[vowel]));
            drafts.add(11.0, VowelSwap, label.replace(letter, &vowel.to_string()));
            for (later, other) in (at + 1..letters.len())
                .filter(|&later| is_vowel(letters[later]))
                .take(2)
                .cartesian_product("aeiou".chars())
            {
                let between = letters[at + 1..later].iter().copied();
                drafts.add(
                    18.0,
                    VowelSwap,
                    spliced(
                        letters,
                        at,
                        later + 1 - at,
                        &[vowel]
                            .into_iter()
                            .chain(between)
                            .chain([other])
                            .collect_vec(),
                    ),
                );
            }
        }
        let flips = u8::try_from(letter)
            .into_iter()
            .flat_map(|byte| (0..7).map(move |bit| char::from(byte ^ (1 << bit))));
        for flipped in flips.filter(|&c| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-') {
            drafts.add(11.5, BitFlip, spliced(letters, at, 1, &[flipped]));
        }
        for (_, digit) in LEET.into_iter().filter(|&(plain, _)| plain == letter) {
            drafts.add(9.5, Numeral, spliced(letters, at, 1, &[digit]));
        }
        if at > 0 {
            drafts.add(9.0, Hyphen, spliced(letters, at, 0, &['-']));
            drafts.add(11.0, AddedDot, spliced(letters, at, 0, &['.']));
        }
        for later in (at + 2..letters.len()).take(3) {
            let mut shuffled = letters.to_vec();
            shuffled.swap(at, later);
            drafts.add(
                14.0 + (later - at) as f32,
                Transposition,
                String::from_iter(shuffled),
            );
        }
    }
    for last in alphabet.into_iter().chain('0'..='9') {
        drafts.add(10.0, Addition, format!("{label}{last}"));
    }
    for (from, to) in CONFUSED.into_iter().flat_map(|(a, b)| [(a, b), (b, a)]) {
        for (at, _) in label.match_indices(from) {
            drafts.add(
                if from.len() > 1 { 8.2 } else { 9.8 },
                Misspelling,
                format!("{}{to}{}", &label[..at], &label[at + from.len()..]),
            );
        }
    }
}
