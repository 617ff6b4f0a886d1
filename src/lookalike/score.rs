//! Turns signals into the chance that a name is aimed at the brand.
//!
//! The trees judge what feeds are full of. A few kinds of name are too rare in them to be learnt,
//! and for those a rule sets the least chance.

use super::facts::Facts;
use super::scale::{Level, Score, Sensitivity};
use super::signals::Signals;
use super::term::Role;
use super::trees::Model;
use crate::compute::regression::logistic;

/// Raise it with any change to the signals or the model, and projects rescore what they hold.
pub const SCORER_VERSION: u32 = 4;

/// What one of the user's own words for a brand is worth: odds twenty times higher or lower.
const OWN_WORD_LOG_ODDS: f32 = 3.0;
/// The feeds that were labelled hold no domain that is among the most visited, and those seldom deceive.
const WELL_KNOWN_LOG_ODDS: f32 = 3.0;
/// The most for a dictionary word in the midst of a harmless phrase. About 3 in 100 such phrases are aimed.
const BURIED_WORD_LOG_ODDS: f32 = -3.0;
/// A whole label is not by chance one slip from a term with more letters than this, nor two from one twice as long.
const LETTERS_A_SLIP: i16 = 5;
/// In eighths of a bit. A word that is in the feeds at all costs less.
const LEAST_COST_OF_A_RARE_TERM: i16 = 184;
/// With fewer letters in all, two halves meet in ordinary names.
const FEWEST_LETTERS_IN_HALVES: i16 = 10;
/// A shorter word in disguise is as likely an honest one of another language, unless it is the whole label.
const SHORTEST_DISGUISED_WORD: i16 = 4;

pub fn score(signals: &Signals) -> Score {
    score_by(Model::shipped(), signals)
}

pub fn score_by(model: &Model, signals: &Signals) -> Score {
    let facts = &signals.facts;
    let mut log_odds = model.log_odds(facts);
    if facts.is_ordinary_phrase == 1 && facts.start_edge == 0 && facts.end_edge == 0 {
        log_odds = log_odds.min(BURIED_WORD_LOG_ODDS);
    }
    if facts.is_well_known == 1 {
        log_odds -= WELL_KNOWN_LOG_ODDS;
    }
    if signals.raising_word.is_some() {
        log_odds += OWN_WORD_LOG_ODDS;
    }
    let learnt = logistic(log_odds);
    let score = match least_level(signals) {
        // What the trees say still orders the names that a rule has raised.
        Some(level) => Score::of_chance(learnt).max(level.part_way(learnt)),
        None if signals.term.is_ideographic() && signals.raising_word.is_none() => {
            Score::of_chance(0.0)
        }
        // Though it makes another word, whoever asks for faint ones will want to see it.
        None if is_one_slip_from_the_label(signals) => {
            Score::of_chance(learnt).max(Sensitivity::Broad.least_score())
        }
        None => Score::of_chance(learnt),
    };
    if signals.lowering_word.is_some() {
        return Score::of_chance(logistic(score.log_odds() - OWN_WORD_LOG_ODDS));
    }
    score
}

fn is_one_slip_from_the_label(signals: &Signals) -> bool {
    let facts = &signals.facts;
    signals.is_whole_label
        && signals.term.role != Role::Core
        && facts.slips() <= 1
        && facts.letters >= LETTERS_A_SLIP
}

/// Whether a rule, and not the trees, has set the score.
pub fn is_raised_by_rule(signals: &Signals) -> bool {
    let facts = &signals.facts;
    let learnt = Score::of_chance(logistic(Model::shipped().log_odds(facts)));
    least_level(signals).is_some_and(|level| level.part_way(0.0) > learnt)
}

/// The whole label is the term with nothing but lookalikes in it.
pub fn is_exact_disguise(signals: &Signals) -> bool {
    let facts = &signals.facts;
    let has_lookalike = signals.is_disguised || (facts.lookalikes > 0 && !facts.is_another_word());
    signals.is_whole_label
        && signals.term.role != Role::Core
        && has_lookalike
        && facts.typos == 0
        && facts.is_well_known == 0
}

fn least_level(signals: &Signals) -> Option<Level> {
    let facts = &signals.facts;
    let slips = facts.slips();
    if signals.term.role == Role::Core {
        return None;
    }
    if facts.is_well_known == 1 {
        return (signals.is_disguised && signals.is_whole_label && slips == 0)
            .then_some(Level::Low);
    }
    if signals.term.is_ideographic() {
        return least_level_of_ideographs(signals, slips);
    }
    if let Role::Halves(_) = signals.term.role {
        return (facts.letters >= FEWEST_LETTERS_IN_HALVES && facts.worst_cut == 0)
            .then_some(Level::Low);
    }
    if signals.is_disguised {
        return match (
            signals.is_whole_label,
            facts.letters >= SHORTEST_DISGUISED_WORD,
        ) {
            (true, _) if slips == 0 => Some(Level::High),
            (_, true) => Some(Level::Medium),
            _ => None,
        };
    }
    if is_exact_disguise(signals) && facts.letters > SHORTEST_DISGUISED_WORD {
        return Some(Level::High);
    }
    if is_exact_disguise(signals) && facts.letters == SHORTEST_DISGUISED_WORD {
        return Some(Level::Medium);
    }
    if facts.has_echo == 1
        && facts.typos == 0
        && facts.start_edge >= 2
        && facts.letters >= SHORTEST_DISGUISED_WORD
    {
        return Some(Level::Medium);
    }
    (is_nearly_alone(signals) || is_rare_and_spelled_out(facts)).then_some(Level::Low)
}

/// The label is the term, or is too few slips from it for chance.
fn is_nearly_alone(signals: &Signals) -> bool {
    let facts = &signals.facts;
    let stray_letters = facts.letters_before + facts.letters_after;
    let slips = if signals.is_whole_label {
        facts.slips()
    } else if stray_letters == 1 && facts.is_in_subdomain == 0 {
        facts.slips() + 1
    } else {
        return false;
    };
    let most_slips = (facts.letters - 1) / LETTERS_A_SLIP + facts.is_in_brands_country;
    slips <= most_slips && !facts.is_another_word()
}

/// Most brands are in no feed, so the trees know nothing of them. Nobody writes such a name by chance.
fn is_rare_and_spelled_out(facts: &Facts) -> bool {
    let is_rare = facts.term_in_dictionary == 0 && facts.term_cost >= LEAST_COST_OF_A_RARE_TERM;
    is_rare && facts.letters > LETTERS_A_SLIP && facts.slips() == 0
}

/// Two characters make a name, and abuse is mostly that name with words added.
fn least_level_of_ideographs(signals: &Signals, slips: i16) -> Option<Level> {
    let is_by_looks = signals.facts.typos == 0;
    match (slips, signals.facts.letters) {
        (0, _) if signals.is_whole_label => Some(Level::High),
        (0, 3..) => Some(Level::Medium),
        (0, 2) => Some(Level::Low),
        (1, 3..) if is_by_looks && signals.is_whole_label => Some(Level::High),
        (1, 2) if is_by_looks && signals.is_whole_label => Some(Level::Medium),
        (1, 3..) if is_by_looks => Some(Level::Low),
        (1, 4..) if signals.is_whole_label => Some(Level::Low),
        _ => None,
    }
}
