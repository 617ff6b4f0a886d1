//! The words that stand beside a brand in a name.

use std::ops::Range;

use super::facts::Facts;
use super::host::Host;
use super::lexicon::{Piece, Wording};
use super::ordinary::is_separator;

/// Shorter pieces are abbreviations or chance.
const SHORTEST_WORD: usize = 3;
/// One of the user's words that is this long is not part of another by chance.
const SHORTEST_TELLING_WORD: usize = 5;
/// A word is named as a lure if it is three times likelier beside a brand than in a feed.
const LEAST_LURE: i8 = 13;

/// A short word counts only where it is read as one, since `car` is in `card`.
pub fn holds(host: &Host, wording: &Wording, side: &Range<usize>, word: &str) -> bool {
    let word: Vec<char> = word.chars().collect();
    let stands_at = |start: usize| {
        let is_there = host.text[start..side.end].starts_with(&word);
        let is_own_word =
            || wording.cost_of_cut(start) == 0 && wording.cost_of_cut(start + word.len()) == 0;
        let is_at_edges = || start == side.start && start + word.len() == side.end;
        is_there
            && (word.len() >= SHORTEST_TELLING_WORD
                || !word.iter().all(char::is_ascii)
                || is_own_word()
                || is_at_edges())
    };
    !word.is_empty() && side.clone().any(stands_at)
}

/// Fills in the facts about the text before and after a stretch. Returns where the lures are.
pub fn measure(
    facts: &mut Facts,
    host: &Host,
    wording: &Wording,
    before: Range<usize>,
    after: Range<usize>,
) -> Vec<Range<usize>> {
    let is_text = |piece: &&Piece| !is_separator(host.text[piece.range().start]);
    let count_letters = |side: &Range<usize>| {
        host.text[side.clone()]
            .iter()
            .filter(|&&c| !is_separator(c))
            .count() as i16
    };
    facts.letters_before = count_letters(&before);
    facts.letters_after = count_letters(&after);
    let mut back = wording.back_from(before).filter(is_text).peekable();
    let mut on = wording.on_from(after).filter(is_text).peekable();
    let touching = back.peek().into_iter().chain(on.peek());
    facts.nearest_lure = touching
        .map(|piece| piece.word.lure.into())
        .min()
        .unwrap_or(0);
    let mut cost = 0;
    let mut lures = Vec::new();
    for piece in back.chain(on) {
        let range = piece.range();
        cost += i32::from(piece.cost);
        if host.text[range.start].is_ascii_digit() {
            facts.digits += 1;
            continue;
        }
        if range.len() >= SHORTEST_WORD {
            facts.words += 1;
            facts.rarest_word = facts.rarest_word.max(piece.word.cost.into());
        } else {
            facts.loose_letters += range.len() as i16;
        }
        let lure = i16::from(piece.word.lure);
        facts.best_lure = facts.best_lure.max(lure);
        facts.worst_lure = facts.worst_lure.min(lure);
        facts.all_lures += lure;
        facts.best_abuse = facts.best_abuse.max(piece.word.abuse.into());
        facts.all_abuse += i16::from(piece.word.abuse);
        if piece.word.lure >= LEAST_LURE && range.len() >= SHORTEST_WORD {
            lures.push(range);
        }
    }
    facts.randomness = (cost / i32::from(facts.letters_before + facts.letters_after).max(1)) as i16;
    lures.sort_by_key(|lure| lure.start);
    lures
}
