//! A name that imitates a brand, and the scales it is judged on.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumIter, EnumMessage, EnumString, IntoEnumIterator, IntoStaticStr};

use super::host::Host;
use super::reason::Explanation;
use super::score;
use super::signals::Signals;
use crate::name::{Name, to_unicode};

#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub name: Name,
    /// The brand's domain. A name that the user added may have none.
    pub brand: Option<Name>,
    pub score: Score,
    pub kinds: Kinds,
    /// The [`Grounds`], packed, since a window may hold a million findings.
    pub grounds: Box<[u8]>,
}

/// What was seen. The score, the kinds and the reason are derived from it.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Grounds {
    /// `None` if the name does not resemble the brand enough to be found by itself.
    pub signals: Option<Signals>,
    /// It was made as a variant of the brand, and a lookup found it registered.
    pub is_registered_variant: bool,
}

impl Finding {
    pub(super) fn new(name: Name, host: &Host, brand: &Name, grounds: &Grounds) -> Self {
        let mut score = Score::default();
        let mut kinds = Kinds::default();
        if let Some(signals) = &grounds.signals {
            score = Score::from_bits(score::bits(signals));
            kinds = Explanation {
                name: &name,
                host,
                brand,
                signals,
            }
            .kinds();
        }
        if grounds.is_registered_variant {
            score = score.max(Sensitivity::default().least_score());
        }
        Self {
            name,
            brand: Some(brand.clone()),
            score,
            kinds,
            grounds: postcard::to_stdvec(grounds).unwrap_or_default().into(),
        }
    }

    fn unpacked(&self, host: &Host) -> Grounds {
        let mut grounds: Grounds = postcard::from_bytes(&self.grounds).unwrap_or_default();
        grounds.signals.take_if(|signals| !signals.fit(host));
        grounds
    }

    /// In words that are safe to show.
    pub fn reason(&self) -> String {
        let host = &Host::new(self.name.ascii());
        let grounds = self.unpacked(host);
        match (&self.brand, &grounds.signals) {
            (Some(brand), Some(signals)) => Explanation {
                name: &self.name,
                host,
                brand,
                signals,
            }
            .reason(),
            _ if grounds.is_registered_variant => "A registered variant of the name.".to_owned(),
            _ => "It was picked out by a person, and not for its spelling.".to_owned(),
        }
    }

    /// Whether a score was measured, which it is not for a name that only a person picked out.
    pub fn is_scored(&self) -> bool {
        self.score > Score::default()
    }

    /// Whether the imitation lies in the name's site, and not only in a host under someone's domain.
    pub fn site_imitates(&self) -> bool {
        let host = &Host::new(self.name.ascii());
        let site_start = host.text.len() - to_unicode(self.name.site()).chars().count();
        let signals = self.unpacked(host).signals;
        site_start == 0 || signals.is_some_and(|seen| seen.alignment.stretch.start >= site_start)
    }

    /// Sorts the worst first.
    pub fn rank(&self) -> impl Ord + use<'_> {
        (std::cmp::Reverse(self.score), &self.name, &self.brand)
    }
}

/// From 0 to 100, in tenths.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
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
        let reached = Level::iter().find(|level| level.scores().contains(&self));
        reached.unwrap_or(Level::High)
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

impl Level {
    pub fn scores(self) -> std::ops::Range<Score> {
        match self {
            Self::High => Score::from_bits(HIGH_BITS)..Score(u16::MAX),
            Self::Medium => Score::from_bits(MEDIUM_BITS)..Score::from_bits(HIGH_BITS),
            Self::Low => Score(0)..Score::from_bits(MEDIUM_BITS),
        }
    }
}

#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Display,
    EnumIter,
    EnumString,
    EnumMessage,
    IntoStaticStr,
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
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Display, EnumIter, IntoStaticStr,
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

/// A bit for each [`Kind`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Kinds(pub u16);

impl Kinds {
    pub fn has(self, kind: Kind) -> bool {
        self.0 >> kind as u16 & 1 == 1
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn add(&mut self, kind: Kind) {
        self.0 |= 1 << kind as u16;
    }

    pub fn iter(self) -> impl Iterator<Item = Kind> {
        Kind::iter().filter(move |&kind| self.has(kind))
    }
}

impl std::fmt::Display for Kinds {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}", itertools::Itertools::format(self.iter(), " "))
    }
}
