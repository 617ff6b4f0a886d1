//! Names as sequences: a token for each character, and one for the whole suffix, which ends the name.

use rustc_hash::FxHashMap;

use crate::family::{body_and_suffix, common_suffixes, valid_name};
use crate::name::Name;

/// Longer names are rare, and are left out of training.
pub const MAX_TOKENS: usize = 32;
const CHARACTERS: &[u8; 38] = b"abcdefghijklmnopqrstuvwxyz0123456789-.";
/// Token 0 stands before a name and pads after it.
pub const FIRST_SUFFIX: u16 = 1 + CHARACTERS.len() as u16;
const MAX_SUFFIXES: usize = 985;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Sequence {
    tokens: [u16; MAX_TOKENS],
    length: u8,
}

impl Sequence {
    pub fn tokens(&self) -> &[u16] {
        &self.tokens[..self.length.into()]
    }

    /// 0 past the end.
    pub fn at(&self, place: usize) -> u16 {
        self.tokens.get(place).copied().unwrap_or(0)
    }

    pub fn push(&mut self, token: u16) {
        self.tokens[usize::from(self.length)] = token;
        self.length += 1;
    }

    pub fn is_finished(&self) -> bool {
        usize::from(self.length) == MAX_TOKENS
            || self
                .tokens()
                .last()
                .is_some_and(|&last| last == 0 || last >= FIRST_SUFFIX)
    }
}

impl FromIterator<u16> for Sequence {
    fn from_iter<I: IntoIterator<Item = u16>>(tokens: I) -> Self {
        let mut sequence = Self::default();
        for token in tokens {
            sequence.push(token);
        }
        sequence
    }
}

pub struct Tokens {
    suffixes: Vec<String>,
    of_suffix: FxHashMap<String, u16>,
}

impl Tokens {
    pub fn of(names: &[&Name]) -> Self {
        let suffixes: Vec<String> = common_suffixes(names.iter().copied())
            .into_iter()
            .take(MAX_SUFFIXES)
            .map(|(suffix, _)| suffix.to_owned())
            .collect();
        Self {
            of_suffix: suffixes.iter().cloned().zip(FIRST_SUFFIX..).collect(),
            suffixes,
        }
    }

    /// Rounded up to whole vector registers. The spare tokens are never learnt, so they are all but never written.
    pub fn count(&self) -> usize {
        (usize::from(FIRST_SUFFIX) + self.suffixes.len()).next_multiple_of(16)
    }

    pub fn spell(&self, name: &Name) -> Option<Sequence> {
        let (body, suffix) =
            Some(body_and_suffix(name)).filter(|(body, _)| body.len() < MAX_TOKENS)?;
        let characters = body.bytes().map(|byte| {
            CHARACTERS
                .iter()
                .position(|&known| known == byte)
                .map(|at| at as u16 + 1)
        });
        characters
            .chain([self.of_suffix.get(suffix).copied()])
            .collect()
    }

    pub fn read(&self, sequence: &Sequence) -> Option<Name> {
        let (&last, body) = sequence.tokens().split_last()?;
        let body: Option<String> = body
            .iter()
            .map(|&token| {
                CHARACTERS
                    .get(usize::from(token).checked_sub(1)?)
                    .map(|&byte| char::from(byte))
            })
            .collect();
        valid_name(
            &body?,
            self.suffixes
                .get(usize::from(last.checked_sub(FIRST_SUFFIX)?))?,
        )
    }
}
