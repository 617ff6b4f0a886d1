//! Weighs signals: "this stretch is a disguised brand" against "this stretch is ordinary", in bits.

use super::brand::Role;
use super::finding::LOW_BITS;
use super::signals::Signals;

/// Raise it with any change to the signals or their weights, and projects rescore what they hold.
pub const SCORER_VERSION: u32 = 1;

/// Letters past this many add nothing.
const COUNTED_LETTERS: usize = 10;

/// In bits, tuned on reported phishing names and benign ones.
mod weight {
    /// Readers recognise a word by its start. The character model already rewards a clean end.
    pub const STARTS_A_WORD: f32 = 4.0;
    pub const WHOLE_LABEL: f32 = 4.0;
    pub const SUBDOMAIN: f32 = 5.0;
    /// For each letter of a term that is spelled out exactly.
    pub const UNCHANGED_LETTER: f32 = 0.55;
    /// For each typo after the first. Each one multiplies the ordinary names that come as close.
    pub const FURTHER_TYPO: f32 = -2.0;
    /// A reader may miss `1` for `l`, but it is no stranger to see than many an honest digit.
    pub const DIGIT_LOOKALIKE: f32 = 7.0;
    pub const FOREIGN_LOOKALIKE: f32 = 12.0;
    pub const ECHO: f32 = 6.0;
    pub const LURE: f32 = 5.5;
    pub const ABUSED_SUFFIX: f32 = 6.0;
    pub const SHARED_HOST: f32 = 2.0;
    pub const WELL_KNOWN: f32 = -12.0;
    pub const CORE: f32 = -5.0;
    /// For each letter of the term: short ones turn up by chance more often than any model expects.
    pub const LETTER: f32 = 0.7;
    /// What is left of the evidence to order bare names that were raised into view.
    pub const RAISED: f32 = 0.1;
}

pub fn bits(signals: &Signals) -> f32 {
    let edits = signals.alignment.edits.len();
    let typos = edits - signals.foreign_lookalikes - signals.digit_lookalikes;
    let letters = signals.term.text.len().min(COUNTED_LETTERS) as f32;
    let is_spelled_out = edits == signals.foreign_lookalikes;
    let signs = [
        (signals.starts_a_word, weight::STARTS_A_WORD),
        (signals.is_whole_label, weight::WHOLE_LABEL),
        (signals.is_in_subdomain, weight::SUBDOMAIN),
        (is_spelled_out, weight::UNCHANGED_LETTER * letters),
        (signals.digit_lookalikes > 0, weight::DIGIT_LOOKALIKE),
        (typos > 1, weight::FURTHER_TYPO * (typos as f32 - 1.0)),
        (signals.is_disguised, weight::FOREIGN_LOOKALIKE),
        (signals.echo > 0, weight::ECHO),
        (!signals.lures.is_empty(), weight::LURE),
        (signals.has_abused_suffix, weight::ABUSED_SUFFIX),
        (signals.is_on_shared_host, weight::SHARED_HOST),
        (signals.term.role == Role::Core, weight::CORE),
        (signals.is_well_known, weight::WELL_KNOWN),
    ];
    let mut bits = signals.surprise + weight::LETTER * letters - signals.alignment.bits;
    for (is_seen, weight) in signs {
        if is_seen {
            bits += weight;
        }
    }
    // The brand alone is always worth a look.
    if signals.is_bare && !signals.is_well_known && !signals.is_another_word {
        return bits.max(LOW_BITS + weight::RAISED * bits.max(0.0));
    }
    bits
}
