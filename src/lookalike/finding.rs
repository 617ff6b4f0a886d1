//! A name that imitates a brand, and the scales it is judged on.

use strum::{Display, EnumIter, EnumString, IntoEnumIterator, IntoStaticStr};

use crate::name::Name;

#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub name: Name,
    /// The brand's domain.
    pub brand: Name,
    pub score: Score,
    pub kinds: Kinds,
    pub reason: String,
}

/// From 0 to 100, in tenths.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Score(pub u16);

pub(super) const LOW_BITS: f32 = 20.0;
const MEDIUM_BITS: f32 = 26.0;
const HIGH_BITS: f32 = 31.0;

impl Score {
    /// The default sensitivity starts at 50. The curve flattens but never stops rising, so the order is kept.
    pub fn from_bits(bits: f32) -> Self {
        let beyond = (bits - LOW_BITS) / 10.0;
        Self((500.0 + 500.0 * beyond / (1.0 + beyond.abs())).round() as u16)
    }

    pub fn value(self) -> f64 {
        f64::from(self.0) / 10.0
    }

    pub fn level(self) -> Level {
        match self {
            _ if self >= Self::from_bits(HIGH_BITS) => Level::High,
            _ if self >= Self::from_bits(MEDIUM_BITS) => Level::Medium,
            _ => Level::Low,
        }
    }
}

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Display, EnumIter, IntoStaticStr,
)]
#[strum(serialize_all = "lowercase")]
pub enum Level {
    High,
    Medium,
    Low,
}

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Display, EnumIter, EnumString, clap::ValueEnum,
)]
#[strum(serialize_all = "lowercase")]
pub enum Sensitivity {
    /// Only the high findings
    Strict,
    /// Under one false alarm in 1,000 names for 40 brands
    #[default]
    Balanced,
    /// Fainter resemblances too, with several times the false alarms
    Broad,
}

impl Sensitivity {
    pub(super) fn least_bits(self) -> f32 {
        match self {
            Self::Strict => HIGH_BITS,
            Self::Balanced => LOW_BITS,
            Self::Broad => LOW_BITS - 4.0,
        }
    }

    pub fn least_score(self) -> Score {
        Score::from_bits(self.least_bits())
    }

    pub fn admits(self, score: Score) -> bool {
        score >= self.least_score()
    }
}

/// A way of imitating, the most telling first.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Display,
    EnumIter,
    EnumString,
    IntoStaticStr,
)]
#[strum(serialize_all = "kebab-case")]
pub enum Kind {
    Homoglyph,
    Typo,
    LureWord,
    Subdomain,
    SharedHosting,
    FoldedSuffix,
    AddedWords,
    SuffixTypo,
    OtherSuffix,
    MixedScripts,
    Invalid,
}

impl Kind {
    pub fn title(self) -> &'static str {
        match self {
            Self::Homoglyph => "Look-alike",
            Self::Typo => "Typo",
            Self::LureWord => "Lure word",
            Self::Subdomain => "Subdomain",
            Self::SharedHosting => "Shared hosting",
            Self::FoldedSuffix => "Copied ending",
            Self::AddedWords => "Added words",
            Self::SuffixTypo => "Mistyped ending",
            Self::OtherSuffix => "Other ending",
            Self::MixedScripts => "Mixed alphabets",
            Self::Invalid => "Invalid name",
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Kinds(u16);

impl Kinds {
    pub fn has(self, kind: Kind) -> bool {
        self.0 >> kind as u16 & 1 == 1
    }

    pub fn add(&mut self, kind: Kind) {
        self.0 |= 1 << kind as u16;
    }

    pub fn iter(self) -> impl Iterator<Item = Kind> {
        Kind::iter().filter(move |&kind| self.has(kind))
    }

    /// Reads what `Display` writes, passing over kinds that it does not know.
    pub fn read(text: &str) -> Self {
        let mut kinds = Self::default();
        text.split(' ')
            .filter_map(|kind| kind.parse().ok())
            .for_each(|kind| kinds.add(kind));
        kinds
    }
}

impl std::fmt::Display for Kinds {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}", itertools::Itertools::format(self.iter(), " "))
    }
}
