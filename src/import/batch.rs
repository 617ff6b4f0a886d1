//! A run of lines, each of which should hold a name.

use std::borrow::Cow;

use jiff::civil::Date;

use crate::name::{NotAName, inert, normalize};

/// Every skipped line is counted. This many are kept to be looked at.
const KEPT_SKIPPED: usize = 1000;
const SHOWN_CHARACTERS: usize = 200;

#[derive(Default)]
pub(super) struct Batch {
    pub text: Vec<u8>,
    pub lines_before: u64,
    /// In a table with a date column, each line at which the date changes.
    pub dates: Vec<(u64, Option<Date>)>,
}

pub struct Entry<'a> {
    /// Which text of an archive, and which line of that.
    pub place: (u32, u64),
    pub written: &'a str,
    /// In lower-case punycode.
    pub name: &'a str,
    /// From the row's date column.
    pub date: Option<Date>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
pub struct Skipped {
    pub line: u64,
    /// Safe to show.
    pub text: String,
    pub reason: String,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tally {
    pub names: u64,
    pub skipped: u64,
    pub first_skipped: Vec<Skipped>,
}

impl Tally {
    pub(super) fn skip(&mut self, line: u64, text: &str, reason: impl ToString) {
        self.skipped += 1;
        if self.first_skipped.len() < KEPT_SKIPPED {
            let text = inert(&text.chars().take(SHOWN_CHARACTERS).collect::<String>()).into_owned();
            self.first_skipped.push(Skipped {
                line,
                text,
                reason: reason.to_string(),
            });
        }
    }

    pub(super) fn merge(mut self, other: Self) -> Self {
        self.names += other.names;
        self.skipped += other.skipped;
        self.first_skipped.extend(other.first_skipped);
        self.first_skipped.sort();
        self.first_skipped.truncate(KEPT_SKIPPED);
        self
    }
}

pub(super) fn is_comment(line: &str) -> bool {
    // A line such as `;;;` is an empty row of a spreadsheet, which is passed over just the same.
    line.starts_with(['#', '!', ';']) || line.starts_with("// ")
}

/// The words of a line, up to any comment.
pub(super) fn words(line: &str) -> impl Iterator<Item = &str> + Clone {
    let pieces = line
        .split(|c: char| c.is_whitespace() || c == ',' || c == ';')
        .filter(|word| !word.is_empty());
    pieces.take_while(|word| !word.starts_with('#') && *word != "//")
}

/// People type several names on a line, a number or a bullet before one, and a date or a comment after it.
fn typed_names(line: &str) -> Vec<&str> {
    let is_marker = |word: &&str| {
        ["-", "–", "*", "•"].contains(word)
            || word
                .strip_suffix(['.', ')'])
                .is_some_and(|number| number.parse::<u32>().is_ok())
    };
    let mut words = words(line).peekable();
    let marker = words.next_if(is_marker);
    words
        .next()
        .or(marker)
        .into_iter()
        .chain(words.filter(|word| word.contains(char::is_alphabetic)))
        .collect()
}

/// Lines ended in any of the three usual ways.
pub(super) fn lines(text: &str) -> impl Iterator<Item = &str> {
    let (bytes, mut start) = (text.as_bytes(), 0);
    let ends = memchr::memchr2_iter(b'\n', b'\r', bytes)
        .chain(Some(bytes.len()).filter(|_| !text.ends_with(['\n', '\r'])));
    ends.filter_map(move |end| {
        let line = &text[std::mem::replace(&mut start, end + 1)..end];
        let second_half = end > 0 && bytes.get(end - 1..=end) == Some(b"\r\n");
        (!second_half).then_some(line)
    })
}

impl Batch {
    fn date_on(&self, line: u64) -> Option<Date> {
        let changes = self.dates.partition_point(|&(from, _)| from <= line);
        self.dates[..changes].last()?.1
    }

    /// Calls `found` with each name.
    pub fn read(&self, text_number: u32, tally: &mut Tally, mut found: impl FnMut(Entry)) {
        let text = match std::str::from_utf8(&self.text) {
            Ok(text) => text.into(),
            Err(_) => String::from_utf8_lossy(&self.text),
        };
        for (line, written) in (self.lines_before + 1..).zip(lines(&text)) {
            let written = written.trim();
            if written.is_empty() || is_comment(written) {
                continue;
            }
            let mut take = |tally: &mut Tally, written, name: &str| {
                tally.names += 1;
                found(Entry {
                    place: (text_number, line),
                    written,
                    name,
                    date: self.date_on(line),
                });
            };
            let name = normalize(written);
            if let Ok(Cow::Borrowed(clean)) = name {
                take(tally, written, clean);
                continue;
            }
            let pieces = match (super::blocklist::rule(written), &name) {
                (Some((_, Ok(pieces))), _) => pieces,
                (Some((_, Err(why))), _) => {
                    tally.skip(line, written, why);
                    continue;
                }
                (None, Ok(name)) => {
                    take(tally, written, name);
                    continue;
                }
                (None, Err(_)) => typed_names(written),
            };
            match pieces
                .into_iter()
                .map(|piece| Ok((piece, normalize(piece)?)))
                .collect::<Result<Vec<_>, NotAName>>()
            {
                Ok(names) => names
                    .iter()
                    .for_each(|(piece, name)| take(tally, piece, name)),
                Err(why) => tally.skip(
                    line,
                    written,
                    if super::blocklist::rule(written).is_some() {
                        why
                    } else {
                        name.err().unwrap_or(why)
                    },
                ),
            }
        }
    }
}
