//! Something that several names may have in common.

use sha2::{Digest, Sha256};

/// The ways in which names belong together, the surest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Link {
    /// Hosts under one domain.
    Site,
    /// One label under several suffixes.
    Label,
    /// Names that differ in their numbers.
    Series,
    Server,
    Misspelling,
    /// The brand and the word next to it.
    Stem,
    /// The brand in the same place among hyphens, under one suffix.
    Frame,
    /// One day, one spelling of the brand and one suffix.
    Batch,
    /// One day, one brand and one added word.
    BatchWord,
    /// One day and one suffix, for words strung together around any brand.
    WordSalad,
}

impl Link {
    /// Unrelated names may have such a clue by chance, so one may not lead on to another.
    pub fn is_loose(self) -> bool {
        self > Self::Server
    }

    /// With fewer owners' names than this, it is chance. Chosen on the days that the score was fitted on.
    pub(super) fn fewest_sites(self) -> usize {
        match self {
            Self::Site => 1,
            Self::Label | Self::Series | Self::Server | Self::Misspelling | Self::Stem => 2,
            Self::Frame | Self::Batch | Self::BatchWord => 3,
            Self::WordSalad => 12,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Clue {
    pub link: Link,
    /// Equal for names that have the clue in common. A project stores it.
    pub key: i64,
    /// What to call a campaign that it founds.
    pub title: String,
    /// A sentence on what the names have in common.
    pub reason: String,
}

impl Clue {
    /// Names have it in common if they agree in `identity`.
    pub(super) fn new(link: Link, identity: &str, title: String, reason: String) -> Self {
        let digest = Sha256::digest(format!("{link:?} {identity}"));
        Self {
            link,
            key: i64::from_le_bytes(std::array::from_fn(|at| digest[at])),
            title,
            reason,
        }
    }
}
