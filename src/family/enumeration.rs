//! The paper's enumeration: its pattern language, and its four rules for similar names.

use fastrand::Rng;
use itertools::Itertools;

use super::{body_and_suffix, common_suffixes, valid_name};
use crate::name::{MAX_NAME, Name, label_to_ascii};

const LETTERS: &[u8] = b"abcdefghijklmnopqrstuvwxyz";
const DIGITS: &[u8] = b"0123456789";
const ANY: &[u8] = b"abcdefghijklmnopqrstuvwxyz0123456789-";
/// What `@` stands for when there is no list to take suffixes from.
const USUAL_SUFFIXES: &str =
    "com net org xyz top info site online vip shop co cc app live club pro fun bet win ru";
pub const MAX_EXPANDED: usize = 5_000_000;

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum BadPattern {
    #[error("a pattern needs a name, a dot, and a suffix or @, as in bet###.@")]
    Shape,
    #[error(
        "{0:?} has no meaning here. Use * for a letter, # for a digit, $ for either or a hyphen, and & to repeat one of those"
    )]
    Character(char),
    #[error("& repeats the wildcard before it, and there is none")]
    NothingToRepeat,
    #[error("it is longer than a domain name can be")]
    TooLong,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Place {
    Literal(u8),
    Wildcard(&'static [u8]),
    Repeat,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Edit {
    None,
    Insert,
    Delete,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Pattern {
    edit: Edit,
    places: Vec<Place>,
    suffixes: Vec<String>,
}

/// What `@` stands for: the 30 commonest suffixes of the names, or the usual ones.
pub fn suffixes_of(names: &[Name]) -> Vec<String> {
    let common = common_suffixes(names)
        .into_iter()
        .map(|(suffix, _)| suffix)
        .take(30)
        .collect_vec();
    if common.len() > 1 {
        common
    } else {
        common
            .into_iter()
            .chain(USUAL_SUFFIXES.split(' '))
            .unique()
            .collect()
    }
    .into_iter()
    .map(str::to_owned)
    .collect()
}

impl Pattern {
    pub fn parse(text: &str, any_suffix: &[String]) -> Result<Self, BadPattern> {
        let text = text.trim().to_lowercase();
        if text.len() > MAX_NAME {
            return Err(BadPattern::TooLong);
        }
        let (edit, text) = [('+', Edit::Insert), ('-', Edit::Delete)]
            .into_iter()
            .find_map(|(sign, edit)| Some((edit, text.strip_prefix(sign)?)))
            .unwrap_or((Edit::None, &text));
        let (body, suffix) = text
            .rsplit_once('.')
            .filter(|(body, suffix)| !body.is_empty() && !suffix.is_empty())
            .ok_or(BadPattern::Shape)?;
        let suffixes = match suffix.chars().find(|&c| !Name::allows(c)) {
            _ if suffix == "@" => any_suffix.to_vec(),
            Some(stray) => return Err(BadPattern::Character(stray)),
            None if format!("a.{suffix}")
                .parse::<Name>()
                .is_ok_and(|name| !name.is_valid()) =>
            {
                return Err(BadPattern::Shape);
            }
            None => vec![
                label_to_ascii(suffix)
                    .ok_or(BadPattern::TooLong)?
                    .into_owned(),
            ],
        };
        let mut places = Vec::new();
        for c in body.chars() {
            places.push(match c {
                '*' => Place::Wildcard(LETTERS),
                '#' => Place::Wildcard(DIGITS),
                '$' => Place::Wildcard(ANY),
                '&' if places
                    .iter()
                    .any(|place| matches!(place, Place::Wildcard(_))) =>
                {
                    Place::Repeat
                }
                '&' => return Err(BadPattern::NothingToRepeat),
                'a'..='z' | '0'..='9' | '-' | '.' => Place::Literal(c as u8),
                _ => return Err(BadPattern::Character(c)),
            });
        }
        Ok(Self {
            edit,
            places,
            suffixes,
        })
    }

    /// An edit touches only the first label.
    fn edits(&self) -> usize {
        let length = self
            .places
            .iter()
            .take_while(|&&place| place != Place::Literal(b'.'))
            .count();
        match self.edit {
            Edit::None => 1,
            Edit::Insert => (length + 1) * ANY.len(),
            Edit::Delete => length,
        }
    }

    /// How many ways there are to fill it. A few give the same name, or no valid one.
    pub fn count(&self) -> u128 {
        let choices = self.places.iter().filter_map(|place| {
            if let Place::Wildcard(choices) = place {
                Some(choices.len())
            } else {
                None
            }
        });
        choices
            .chain([self.edits(), self.suffixes.len()])
            .fold(1, |count: u128, choices| {
                count.saturating_mul(choices as u128)
            })
    }

    /// The count in words.
    pub fn size(&self) -> String {
        u64::try_from(self.count())
            .map_or("more than 18 billion billion names".to_owned(), |count| {
                crate::progress::counted(count, "name")
            })
    }

    /// `pick` chooses among so many options, for the suffix, the edit, and each wildcard from the last.
    fn fill(&self, mut pick: impl FnMut(usize) -> usize) -> Option<Name> {
        let (suffix, edit) = (
            &self.suffixes[pick(self.suffixes.len())],
            pick(self.edits()),
        );
        let choose = |place: &Place| match place {
            Place::Literal(byte) => *byte,
            Place::Wildcard(choices) => choices[pick(choices.len())],
            Place::Repeat => 0,
        };
        let mut body = self.places.iter().rev().map(choose).collect_vec();
        body.reverse();
        let mut last = 0;
        for (byte, place) in body.iter_mut().zip(&self.places) {
            match place {
                Place::Wildcard(_) => last = *byte,
                Place::Repeat => *byte = last,
                Place::Literal(_) => {}
            }
        }
        match self.edit {
            Edit::None => {}
            Edit::Insert => body.insert(edit / ANY.len(), ANY[edit % ANY.len()]),
            Edit::Delete => drop(body.remove(edit)),
        }
        valid_name(std::str::from_utf8(&body).ok()?, suffix)
    }

    /// The distinct valid names, in order. It gives up after twice [`MAX_EXPANDED`] fillings.
    pub fn expand(&self) -> impl Iterator<Item = Name> {
        let filling = |mut number: usize| {
            self.fill(|options| {
                let choice = number % options;
                number /= options;
                choice
            })
        };
        (0..self.count().min(2 * MAX_EXPANDED as u128) as usize)
            .filter_map(filling)
            .unique_by(Name::fingerprint)
    }

    /// One of the paper's four rules, at a random place in a name. Digits stay digits and letters letters.
    fn similar_to(name: &Name, any_suffix: &[String], rng: &mut Rng) -> Self {
        let (body, suffix) = body_and_suffix(name);
        let (bytes, at) = (body.as_bytes(), rng.usize(..body.len()));
        let mut pattern = Self {
            edit: Edit::None,
            places: body.bytes().map(Place::Literal).collect(),
            suffixes: vec![suffix.to_owned()],
        };
        let like = |at: usize| {
            Place::Wildcard(if bytes[at].is_ascii_digit() {
                DIGITS
            } else {
                LETTERS
            })
        };
        match rng.u8(..4) {
            0 => pattern.suffixes = Vec::from_iter(rng.choice(any_suffix).cloned()),
            1 => {
                let start = at
                    - bytes[..at]
                        .iter()
                        .rev()
                        .take(2)
                        .take_while(|&&byte| byte == bytes[at])
                        .count();
                let run = bytes[start..]
                    .iter()
                    .take(3)
                    .take_while(|&&byte| byte == bytes[at])
                    .count();
                pattern.places[start..start + run].fill(Place::Repeat);
                pattern.places[start] = like(start);
            }
            2 => [at, rng.usize(..body.len())]
                .into_iter()
                .take(rng.usize(1..=2))
                .for_each(|at| pattern.places[at] = like(at)),
            _ => {
                pattern.edit = if rng.bool() {
                    Edit::Insert
                } else {
                    Edit::Delete
                }
            }
        }
        pattern
    }
}

/// An endless random draw from all that the four rules make of the names. Draws may repeat, or be known names.
pub fn similar_names(names: &[Name], mut rng: Rng) -> impl Iterator<Item = Option<Name>> {
    let suffixes = suffixes_of(names);
    std::iter::from_fn(move || {
        Some(
            Pattern::similar_to(rng.choice(names)?, &suffixes, &mut rng)
                .fill(|options| rng.usize(..options)),
        )
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parsed(text: &str) -> Result<Pattern, BadPattern> {
        Pattern::parse(text, &["com".to_owned(), "co.uk".to_owned()])
    }

    #[test]
    fn each_sign_means_what_the_paper_says() {
        for (text, count, names, starts) in [
            ("a#.@", 20, 20, "a0.com a0.co.uk a1.com"),
            ("x-*&b&.net", 26, 26, "x-aaba.net x-bbbb.net"),
            ("$a.co.uk", 37, 36, "aa.co.uk ba.co.uk"),
            ("-aab.com", 3, 2, "ab.com aa.com"),
            ("+ab.com", 111, 107, "aab.com bab.com"),
            ("A##.рф", 100, 100, "a00.xn--p1ai a01.xn--p1ai"),
        ] {
            let (pattern, made) = (
                parsed(text).unwrap(),
                parsed(text).unwrap().expand().collect_vec(),
            );
            assert_eq!((pattern.count(), made.len()), (count, names), "{text}");
            assert!(made.iter().join(" ").starts_with(starts), "{text}");
        }
        assert_eq!(
            parsed(&format!("{}.com", "$".repeat(60))).unwrap().count(),
            u128::MAX
        );
        assert_eq!(
            ["ab", "&a.com", "a@.com"].map(|text| parsed(text).unwrap_err()),
            [
                BadPattern::Shape,
                BadPattern::NothingToRepeat,
                BadPattern::Character('@')
            ]
        );
    }

    proptest::proptest! {
        #![proptest_config(crate::seeded_cases(2000))]

        #[test]
        fn any_pattern_is_refused_or_gives_valid_names(text in "[+-]?[a1*#&.@é-]{0,5}\\.(com|@|\\PC{0,2})") {
            for pattern in parsed(&text).into_iter().filter(|pattern| pattern.count() < 5000) {
                assert!(pattern.expand().count() as u128 <= pattern.count() && pattern.expand().all(|name| name.is_valid()));
            }
        }
    }
}
