//! The numbers that the model sees of one term in one name.

use serde::{Deserialize, Serialize};

use crate::compute::trees::Trend;

/// What a fact is about. A reason names the topics that counted.
#[derive(Clone, Copy, Debug, PartialEq, strum::EnumCount, strum::EnumIter)]
pub enum Topic {
    /// How distinctive the term is.
    Term,
    Spelling,
    /// Whether the stretch stands as a word of its own.
    Standing,
    /// The words beside it.
    Company,
    /// The suffix, and the place in the host.
    Place,
}

macro_rules! facts {
    ($($(#[$about:meta])* $name:ident: $topic:ident $trend:ident,)*) => {
        /// A cost or a ratio is in eighths of a bit, and a yes is 1.
        #[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
        pub struct Facts {
            $($(#[$about])* pub $name: i16,)*
        }

        impl Facts {
            pub const ABOUT: &[(&str, Topic, Trend)] =
                &[$((stringify!($name), Topic::$topic, Trend::$trend),)*];

            /// In the order of [`Self::ABOUT`].
            pub fn values(&self) -> [i16; Self::ABOUT.len()] {
                [$(self.$name,)*]
            }
        }
    };
}

facts! {
    letters: Term Raises,
    /// How much of the brand's label the term is, in percent.
    share_of_label: Term Raises,
    /// It is in an English dictionary.
    term_in_dictionary: Term Lowers,
    /// How rare it is in the feeds, read as words.
    term_cost: Term Either,
    /// The same in the most visited domains, read as English words and letters.
    term_cost_in_english: Term Raises,
    /// How many of those domains have it as a word.
    term_sites: Term Lowers,
    /// How much likelier it is in a reported name than in a feed.
    term_abuse: Term Raises,
    /// How much the words that usually stand beside it are lures.
    term_company: Term Raises,
    /// How far a language model takes it for a company, and not a word, a person or a place.
    term_meaning: Term Raises,
    /// The mean `remainder` of the names in the feeds that have it as a word, doubled.
    term_usage: Term Raises,

    typos: Spelling Lowers,
    /// Letters or digits for others that look like them.
    lookalikes: Spelling Either,
    /// Hyphens and dots put in or left out.
    separators: Spelling Either,
    /// How unlikely an imitator is to make all these changes.
    edit_cost: Spelling Lowers,
    /// The same for each letter of the term.
    edit_cost_a_letter: Spelling Lowers,
    is_start_changed: Spelling Lowers,
    is_end_changed: Spelling Lowers,
    /// How rare the changed stretch is as a word, or 255 if it is none.
    stretch_cost: Spelling Raises,
    /// How much likelier that word is in a reported name than in a feed.
    stretch_abuse: Spelling Raises,

    /// What is before the stretch: a letter 0, a digit 1, a hyphen or dot 2, nothing 3.
    start_edge: Standing Raises,
    end_edge: Standing Raises,
    /// What it costs to end a word just before it: much for `ford` in `stanford`.
    start_cut: Standing Lowers,
    end_cut: Standing Lowers,
    /// The worse of the two edges, and of the two cuts.
    least_edge: Standing Raises,
    worst_cut: Standing Lowers,
    /// What the stretch adds to the cost of reading the name as ordinary words.
    surprise: Standing Raises,
    /// That, less the cost of the changes.
    net_surprise: Standing Raises,
    /// That, less the cost of the term itself: about 0 if the term is the best reading.
    surprise_over_term: Standing Raises,

    /// The outer word is the one that the stretch runs on into, as `ford` does in `stanford`.
    /// Its facts are as the term's, and all 0 if there is none.
    outer_word_in_dictionary: Standing Lowers,
    outer_word_cost: Standing Either,
    outer_word_abuse: Standing Raises,
    outer_word_company: Standing Raises,
    outer_word_sites: Standing Either,
    /// How much of the stretch it holds, in percent, and how many letters it has besides.
    outer_word_overlap: Standing Either,
    outer_word_rest: Standing Either,

    letters_before: Company Either,
    letters_after: Company Either,
    digits: Company Either,
    /// Words of three letters or more.
    words: Company Either,
    /// Letters that belong to no such word.
    loose_letters: Company Either,
    /// The cost of each character beside the stretch, which is high in a random string.
    randomness: Company Either,
    /// The cost of the rarest word, which is high for a surname.
    rarest_word: Company Either,
    best_lure: Company Raises,
    worst_lure: Company Raises,
    all_lures: Company Raises,
    /// The lesser of the two words that touch the stretch.
    nearest_lure: Company Raises,
    /// The term is a dictionary word among two or more others, none of which imitators favour.
    is_ordinary_phrase: Company Lowers,
    /// The lures and the net surprise together.
    evidence: Company Raises,
    /// How much the characters around the stretch are an imitator's, in sixteenths of log odds.
    remainder: Company Raises,
    best_abuse: Company Raises,
    all_abuse: Company Raises,
    /// The brand's suffix is spelled out after the stretch.
    has_echo: Company Raises,

    is_in_subdomain: Place Either,
    is_on_shared_host: Place Either,
    /// Its suffix is of the same country as the brand's.
    is_in_brands_country: Place Raises,
    suffix_lure: Place Raises,
    suffix_abuse: Place Raises,
    /// The registered domain is among the most visited.
    is_well_known: Place Lowers,
}

impl Facts {
    /// Changes that show. A disguise in foreign letters is none.
    pub fn slips(&self) -> i16 {
        self.typos + self.lookalikes + self.separators
    }

    /// The changes make a word of their own, as `live` is to `ice`.
    pub fn is_another_word(&self) -> bool {
        self.stretch_cost < u8::MAX.into()
    }
}
