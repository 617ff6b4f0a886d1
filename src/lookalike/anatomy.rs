//! A finding's name, taken apart around the brand.

use super::host::Host;
use super::lexicon::{Lexicon, Piece};
use super::signals::Signals;

/// All of it is in Unicode, and within what the name's owner chose.
#[derive(Debug, PartialEq)]
pub struct Anatomy {
    pub before: String,
    /// The brand as the name spells it.
    pub spelling: String,
    pub after: String,
    pub is_misspelt: bool,
    /// The words of `before` and of `after`, each from the brand outwards.
    pub words_before: Vec<String>,
    pub words_after: Vec<String>,
}

impl Anatomy {
    pub(super) fn of(host: &Host, signals: &Signals) -> Self {
        let stretch = signals.alignment.stretch.clone();
        let before = host.body.start.min(stretch.start)..stretch.start;
        let after = stretch.end..host.body.end.max(stretch.end);
        let wording = Lexicon::shipped().read_words(&host.text);
        let word = |piece: &Piece| {
            (piece.range().len() > 1).then(|| String::from_iter(&host.text[piece.range()]))
        };
        let past_echo = after.start + signals.echo..after.end;
        Self {
            words_before: wording.back_from(before.clone()).filter_map(word).collect(),
            words_after: wording.on_from(past_echo).filter_map(word).collect(),
            before: String::from_iter(&host.text[before]),
            spelling: String::from_iter(&host.text[stretch]),
            after: String::from_iter(&host.text[after]),
            is_misspelt: !signals.alignment.edits.is_empty(),
        }
    }

    /// Of the label that has the brand, and what follows it.
    pub fn without_subdomain(mut self) -> Self {
        if let Some((_, in_label)) = self.before.rsplit_once('.') {
            self.before = in_label.to_owned();
            self.words_before.retain(|word| self.before.contains(word));
        }
        self
    }

    /// The words that the name's owner put beside the brand.
    pub fn words(&self) -> impl Iterator<Item = &String> {
        self.words_before.iter().chain(&self.words_after)
    }
}
