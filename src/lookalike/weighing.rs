//! Says which of a name's circumstances did most to raise or lower its score.

use strum::IntoEnumIterator;

use super::facts::Topic;
use super::host::Host;
use super::score::{is_exact_disguise, is_raised_by_rule};
use super::signals::Signals;
use super::trees::Model;
use crate::name::{inert, to_unicode};

/// In log odds. What counted for less is not worth a sentence.
const LEAST_TO_TELL: f32 = 1.0;

/// The strongest point for, and the strongest against, that the changes alone do not show.
pub fn sentence(signals: &Signals, host: &Host) -> Option<String> {
    if let Some(word) = &signals.lowering_word {
        return Some(format!(
            "It counts for less, since it has “{}”.",
            inert(word)
        ));
    }
    // Such a name speaks for itself.
    if is_exact_disguise(signals) || is_raised_by_rule(signals) {
        return None;
    }
    let contributions = Model::shipped().contributions(&signals.facts);
    let mut topics: Vec<(Topic, f32)> = Topic::iter().zip(contributions).collect();
    topics.retain(|(_, weight)| weight.abs() >= LEAST_TO_TELL);
    topics.sort_by(|a, b| b.1.abs().total_cmp(&a.1.abs()));
    let mut raising = topics.iter().filter(|(_, weight)| *weight > 0.0);
    let mut lowering = topics.iter().filter(|(_, weight)| *weight < 0.0);
    let point_for = raising.find_map(|&(topic, _)| point_for(topic, signals, host));
    let point_against = lowering.find_map(|&(topic, _)| point_against(topic, signals));
    match (point_for, point_against) {
        (Some(point), None) => Some(format!("It counts for more, since {point}.")),
        (None, Some(doubt)) => Some(format!("It counts for less, since {doubt}.")),
        (Some(point), Some(doubt)) => Some(format!(
            "It counts for more, since {point}, though {doubt}."
        )),
        (None, None) => None,
    }
}

fn quoted_term(signals: &Signals) -> String {
    format!("“{}”", inert(&String::from_iter(&signals.term.text)))
}

/// `None` where no plain statement is sure to be true of the name.
fn point_for(topic: Topic, signals: &Signals, host: &Host) -> Option<String> {
    let facts = &signals.facts;
    let term = quoted_term(signals);
    match topic {
        Topic::Term if facts.term_in_dictionary == 0 => {
            Some(format!("{term} is a distinctive name"))
        }
        Topic::Spelling if facts.slips() == 0 && !signals.is_disguised => {
            Some(format!("it spells {term} in full"))
        }
        Topic::Standing if facts.worst_cut == 0 => {
            Some("the imitation reads as a word of its own".to_owned())
        }
        Topic::Company if facts.best_abuse > 0 && signals.lures.is_empty() => {
            Some("the added text is common in reported names".to_owned())
        }
        Topic::Place if facts.suffix_abuse > 0 => {
            let suffix = to_unicode(host.parts.top_level());
            Some(format!("names in “.{}” are often reported", inert(&suffix)))
        }
        _ => None,
    }
}

fn point_against(topic: Topic, signals: &Signals) -> Option<String> {
    let facts = &signals.facts;
    let term = quoted_term(signals);
    match topic {
        // The dictionary has famous brands too.
        Topic::Term if facts.term_abuse > 0 => None,
        Topic::Term if facts.term_in_dictionary == 1 => {
            Some(format!("{term} is also an ordinary word"))
        }
        Topic::Term => Some(format!("{term} turns up in unrelated names too")),
        Topic::Spelling if facts.is_another_word() => {
            Some("the changes make another word".to_owned())
        }
        Topic::Spelling if facts.slips() > 0 => {
            Some("such a spelling can arise by chance".to_owned())
        }
        Topic::Standing => Some("it can be read as other words".to_owned()),
        Topic::Company if signals.lures.is_empty() && !signals.is_whole_label => {
            Some("imitators seldom add such text".to_owned())
        }
        Topic::Place if facts.is_well_known == 1 => {
            Some("the domain is among the most visited".to_owned())
        }
        _ => None,
    }
}
