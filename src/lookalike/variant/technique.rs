//! The ways of making a variant.

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    strum::EnumIter,
    strum::IntoStaticStr,
    strum::EnumMessage,
)]
#[strum(serialize_all = "kebab-case")]
pub enum Technique {
    /// One look-alike letter
    Homoglyph,
    /// Repeated look-alike
    RepeatedHomoglyph,
    /// Several look-alikes
    SeveralHomoglyphs,
    /// Letters run together
    LetterPair,
    /// Another alphabet
    WholeScript,
    /// Missing letter
    Omission,
    /// Extra letter
    Insertion,
    /// Doubled letter
    Repetition,
    /// Wrong key
    Replacement,
    /// Swapped letters
    Transposition,
    /// Other vowel
    VowelSwap,
    /// Flipped bit
    BitFlip,
    /// Hyphen
    Hyphen,
    /// Added dot
    AddedDot,
    /// Missing dot
    MissingDot,
    /// Letter in front
    Prefix,
    /// Letter at the end
    Addition,
    /// Plural
    Plural,
    /// Number
    Numeral,
    /// Same sound
    Homophone,
    /// Misspelling
    Misspelling,
    /// Word order
    WordOrder,
    /// Lure word
    LureWord,
    /// Other ending
    OtherSuffix,
    /// Mistyped ending
    SuffixTypo,
    /// Copied ending
    FoldedSuffix,
    /// Shared hosting
    SharedHosting,
    /// Typo and ending
    TypoAndSuffix,
}

impl Technique {
    pub fn title(self) -> &'static str {
        strum::EnumMessage::get_documentation(&self).unwrap_or_default()
    }

    /// Whether it deceives the eye, and not the fingers or the ear.
    pub fn is_visual(self) -> bool {
        self <= Self::WholeScript
    }
}
