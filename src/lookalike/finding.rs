//! A name that imitates a brand, and the ways in which it does.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use strum::{Display, EnumIter, EnumString, IntoEnumIterator, IntoStaticStr};

use super::anatomy::Anatomy;
use super::host::Host;
use super::kinship::Kinship;
use super::lessons::Precedent;
use super::reason::Explanation;
use super::scale::{Score, Sensitivity};
use super::signals::Signals;
use super::term::Role;
use super::traits::Traits;
use super::weighing;
use crate::name::{Name, inert, to_unicode};

#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub name: Name,
    /// The brand's domain. A relative has none, and nor may a name that the user added.
    pub brand: Option<Name>,
    pub score: Score,
    pub kinds: Kinds,
    /// The [`Grounds`], packed, since a window may hold a million findings.
    pub grounds: Box<[u8]>,
    /// Set if the user's decisions on other names have moved the score.
    pub precedent: Option<Precedent>,
}

/// What was seen. The score, the kinds and the reason are derived from it.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Grounds {
    /// `None` if the name does not resemble the brand enough to be found by itself.
    pub signals: Option<Signals>,
    pub tie: Option<Tie>,
    pub kinship: Option<Kinship>,
}

/// What ties a name to a brand whatever its spelling, the weakest first.
#[derive(
    Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, EnumString, IntoStaticStr,
)]
#[strum(serialize_all = "lowercase")]
pub enum Tie {
    /// It stood under that brand when it was decided on, or the user named the brand.
    Decision,
    /// It came in a project of format 1, whose score had found it.
    Earlier,
    /// It was made as a variant of the brand, and found to be registered.
    Variant,
}

impl Finding {
    /// `score` is that of the signals, if there are any.
    pub(super) fn new(
        name: Name,
        host: &Host,
        brand: &Name,
        score: Option<Score>,
        grounds: &Grounds,
    ) -> Self {
        let mut score = score.unwrap_or_default();
        let mut kinds = Kinds::default();
        if let Some(signals) = &grounds.signals {
            kinds = Explanation {
                name: &name,
                host,
                brand,
                signals,
            }
            .kinds();
        }
        match grounds.tie {
            Some(Tie::Variant) => score = score.max(Sensitivity::default().least_score()),
            Some(Tie::Earlier) => score = score.max(Sensitivity::Broad.least_score()),
            Some(Tie::Decision) | None => {}
        }
        Self {
            name,
            brand: Some(brand.clone()),
            score,
            kinds,
            grounds: postcard::to_stdvec(grounds).unwrap_or_default().into(),
            precedent: None,
        }
    }

    pub fn of_relative(name: Name, kinship: Kinship) -> Self {
        let mut kinds = Kinds::default();
        kinds.add(Kind::Relative);
        let score = kinship.score();
        let grounds = Grounds {
            kinship: Some(kinship),
            ..Grounds::default()
        };
        Self {
            name,
            brand: None,
            score,
            kinds,
            grounds: postcard::to_stdvec(&grounds).unwrap_or_default().into(),
            precedent: None,
        }
    }

    pub(super) fn unpacked(&self, host: &Host) -> Grounds {
        let mut grounds: Grounds = postcard::from_bytes(&self.grounds).unwrap_or_default();
        grounds.signals.take_if(|signals| !signals.fit(host));
        grounds
    }

    /// In words that are safe to show.
    pub fn reason(&self) -> String {
        let host = &Host::new(self.name.ascii());
        let grounds = self.unpacked(host);
        if let Some(kinship) = &grounds.kinship {
            return kinship.reason();
        }
        match (&self.brand, &grounds.signals) { (Some(brand), Some(signals)) => Explanation {
                name: &self.name,
                host,
                brand,
                signals,
            }
            .reason(),
                        _ if grounds.tie == Some(Tie::Variant) => "A registered variant of the name.".to_owned(),
            _ if grounds.tie == Some(Tie::Earlier) => "It has a faint likeness to the name.".to_owned(),
            _ => "It was picked out by a person. Its spelling is not close to a name that is watched.".to_owned(),
        }
    }

    /// The reason, then what a letter has no need of: how the score weighed it, and the user's own decisions.
    pub fn reason_for_user(&self) -> String {
        let host = Host::new(self.name.ascii());
        let Grounds {
            signals, kinship, ..
        } = self.unpacked(&host);
        let mut sentences = vec![self.reason()];
        sentences.extend(kinship.map(|kinship| kinship.source()));
        sentences.extend(signals.and_then(|signals| weighing::sentence(&signals, &host)));
        sentences.extend(
            self.precedent
                .map(|precedent| format!("It is {precedent}.")),
        );
        sentences.join(" ")
    }

    /// None for a registered variant, which a lookup has put in view and no lesson takes out.
    pub fn traits(&self) -> Traits {
        let grounds = self.unpacked(&Host::new(self.name.ascii()));
        match (&self.brand, &grounds.signals) {
            (Some(brand), Some(signals)) if grounds.tie != Some(Tie::Variant) => {
                Traits::of(&self.name, brand, signals, self.score)
            }
            _ => Traits::default(),
        }
    }

    /// `None` if its spelling is like no brand.
    pub fn anatomy(&self) -> Option<Anatomy> {
        let host = Host::new(self.name.ascii());
        Some(Anatomy::of(&host, &self.unpacked(&host).signals?))
    }

    /// The characters of the name that imitate the brand, and those of them that were changed.
    pub fn imitation(&self) -> Option<(Range<usize>, Vec<usize>)> {
        let alignment = self
            .unpacked(&Host::new(self.name.ascii()))
            .signals?
            .alignment;
        let changed = alignment.edits.into_iter().flat_map(|edit| edit.text);
        Some((alignment.stretch, changed.collect()))
    }

    /// The alias that the name imitates, as it would stand in a name.
    pub fn alias(&self) -> Option<String> {
        let term = self.unpacked(&Host::new(self.name.ascii())).signals?.term;
        (term.role == Role::Alias).then(|| inert(&String::from_iter(term.text)).into_owned())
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

    /// The site, if it is that which imitates.
    pub fn imitating_site(&self) -> Option<Name> {
        self.name
            .site()
            .parse()
            .ok()
            .filter(|_| self.site_imitates())
    }

    /// Sorts the worst first.
    pub fn rank(&self) -> impl Ord + use<'_> {
        (std::cmp::Reverse(self.score), &self.name, &self.brand)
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
    /// Of a watched list.
    Relative,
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
            Self::Relative => "Relative",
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
