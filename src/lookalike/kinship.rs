//! Why a name that may imitate no brand is a finding: it belongs with names that are known to be bad.

use serde::{Deserialize, Serialize};

use super::scale::{Level, Score};
use crate::name::{Name, inert};

/// The weakest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Bond {
    Resembles,
    Predicted,
    Listed,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Kinship {
    pub bond: Bond,
    /// How like the list it is, in thousandths.
    pub likeness: u16,
    /// The known name that it is most like.
    pub like: Option<Name>,
    /// The title of the watched list, and of the family if it has one.
    pub list: String,
    pub family: Option<String>,
}

impl Kinship {
    /// Likeness alone is never high: that level promises that nearly all are right.
    pub(super) fn score(&self) -> Score {
        let high = Level::High.scores().start;
        match self.bond {
            Bond::Resembles => Score(self.likeness.min(high.0 - 1)),
            Bond::Predicted => Score(
                self.likeness
                    .clamp(Level::Medium.scores().start.0, high.0 - 1),
            ),
            Bond::Listed => high,
        }
    }

    /// It leaves out the titles, which are the user's own and have no place in a letter.
    pub(super) fn reason(&self) -> String {
        let like = self.like.as_ref().map(Name::shown);
        match (self.bond, like) {
            (Bond::Listed, _) => "It is on a list of domains known to be bad.".to_owned(),
            (Bond::Predicted, Some(like)) => {
                format!("It was predicted from {like}, which is known to be bad.")
            }
            (Bond::Predicted, None) => "It was predicted from domains known to be bad.".to_owned(),
            (Bond::Resembles, Some(like)) => {
                format!("It is named like {like} and others that are known to be bad.")
            }
            (Bond::Resembles, None) => {
                "It is named like domains that are known to be bad.".to_owned()
            }
        }
    }

    pub(super) fn source(&self) -> String {
        let list = &self.list;
        let text = match &self.family {
            Some(family) => format!("See {list}, family “{family}”."),
            None => format!("See {list}."),
        };
        inert(&text).into_owned()
    }
}
