//! What is known of a name at one time.

use std::net::IpAddr;

use itertools::Itertools;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::name::inert;

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, strum::IntoStaticStr,
)]
#[strum(serialize_all = "lowercase")]
pub enum State {
    Registered,
    Unregistered,
    #[default]
    Unknown,
}

/// `None` is not known, where an empty list is known to be empty.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Observation {
    /// In Unix seconds.
    pub time: i64,
    pub state: State,
    /// Why it has that state.
    pub basis: String,
    pub addresses: Option<Vec<IpAddr>>,
    pub mail_servers: Option<Vec<String>>,
    pub name_servers: Option<Vec<String>>,
    pub registrar: Option<String>,
    pub created: Option<String>,
    pub abuse: Option<String>,
    pub country: Option<String>,
    pub owner: Option<String>,
    /// The latest change, and when it was seen.
    pub change: Option<(i64, String)>,
}

impl Observation {
    pub fn when(&self) -> Timestamp {
        Timestamp::from_second(self.time).unwrap_or_default()
    }

    /// Each fact's column, its title and its value, safe to show.
    pub fn facts(&self) -> [(&'static str, &'static str, Option<String>); 8] {
        fn joined<T: std::fmt::Display>(list: &Option<Vec<T>>) -> Option<String> {
            list.as_ref().map(|list| list.iter().join(" "))
        }
        [
            ("addresses", "Addresses", joined(&self.addresses)),
            ("mx", "Mail servers", joined(&self.mail_servers)),
            ("ns", "Name servers", joined(&self.name_servers)),
            ("registrar", "Registrar", self.registrar.clone()),
            ("created", "Registered on", self.created.clone()),
            ("abuse", "Abuse contact", self.abuse.clone()),
            ("country", "Country", self.country.clone()),
            ("owner", "Network owner", self.owner.clone()),
        ]
        .map(|(column, title, value)| {
            (
                column,
                title,
                value
                    .filter(|value| !value.is_empty())
                    .map(|value| inert(&value).into_owned()),
            )
        })
    }
}
