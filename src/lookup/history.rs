//! Derives what is known of a name, and what has changed, from all that was observed of it.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::{Observation, State};

#[derive(Default)]
pub struct History {
    known: Option<Observation>,
    /// Every one so far, since a name that rotates among the same few has not changed.
    addresses: BTreeSet<String>,
    mail_servers: BTreeSet<String>,
    name_servers: BTreeSet<String>,
}

/// One kind of record, and the words for its changes.
struct Record {
    noun: &'static str,
    first_gained: &'static str,
    all_lost: Option<&'static str>,
}

const MAIL_SERVER: Record = Record {
    noun: "mail server",
    first_gained: "gained a mail server",
    all_lost: None,
};
const ADDRESS: Record = Record {
    noun: "address",
    first_gained: "gained an address",
    all_lost: Some("lost its addresses"),
};
const NAME_SERVER: Record = Record {
    noun: "name server",
    first_gained: "gained a name server",
    all_lost: None,
};

impl Record {
    /// Adds the values that it has `now` to those that it has `ever` had.
    fn change<T: ToString>(
        &self,
        before: &Option<Vec<T>>,
        now: &Option<Vec<T>>,
        ever: &mut BTreeSet<String>,
    ) -> Option<String> {
        let now = now.as_ref()?;
        let spelled = |value: &T| value.to_string().trim_end_matches('.').to_lowercase();
        let unmet = now
            .iter()
            .map(spelled)
            .filter(|value| ever.insert(value.clone()));
        let unmet = unmet.collect_vec();
        match (before.as_ref()?.is_empty(), now.is_empty()) {
            (true, false) => Some(self.first_gained.to_owned()),
            (false, true) => self.all_lost.map(str::to_owned),
            _ if unmet.is_empty() => None,
            _ => Some(format!("new {} {}", self.noun, unmet.join(" "))),
        }
    }
}

impl History {
    /// Takes the next observation in time, and says what it changed.
    ///
    /// One that `follows_an_import` is from a file like an earlier one, which did not have the name
    /// unless the history does.
    pub fn add(&mut self, seen: Observation, follows_an_import: bool) -> Option<String> {
        let was = self.known.as_ref().map(|known| known.state);
        // A failure to learn something never erases it.
        if seen.state == State::Unknown && was.is_some_and(|was| was != State::Unknown) {
            return None;
        }
        let registration = match (was, seen.state) {
            (Some(State::Unregistered), State::Registered) => Some("newly registered"),
            (Some(State::Registered), State::Unregistered) => Some("no longer registered"),
            (Some(State::Unknown), State::Registered) => Some("newly registered, or missed before"),
            (None, State::Registered) if follows_an_import => {
                Some("newly registered, or missed before")
            }
            _ => None,
        };
        let earlier = self.known.take().unwrap_or_default();
        let mut name_servers = NAME_SERVER.change(
            &earlier.name_servers,
            &seen.name_servers,
            &mut self.name_servers,
        );
        // Every registration brings them.
        name_servers.take_if(|_| registration.is_some());
        let changes = [
            registration.map(str::to_owned),
            MAIL_SERVER.change(
                &earlier.mail_servers,
                &seen.mail_servers,
                &mut self.mail_servers,
            ),
            ADDRESS.change(&earlier.addresses, &seen.addresses, &mut self.addresses),
            name_servers,
        ];
        let changes = changes.into_iter().flatten().join(", ");
        let change = (!changes.is_empty()).then_some(changes);
        let latest_change = change.clone().map(|change| (seen.time, change));
        self.known = Some(merged(seen, earlier, latest_change));
        change
    }

    /// The latest of each fact, with the latest change.
    pub fn known(self) -> Observation {
        self.known.unwrap_or_default()
    }
}

fn merged(seen: Observation, earlier: Observation, change: Option<(i64, String)>) -> Observation {
    let change = change.or(seen.change.clone()).or(earlier.change.clone());
    let kept = if seen.state == earlier.state {
        earlier
    } else {
        Observation::default()
    };
    let is_same_place = seen.addresses.is_none() || seen.addresses == kept.addresses;
    let (country, owner) = if is_same_place {
        (kept.country, kept.owner)
    } else {
        (None, None)
    };
    Observation {
        addresses: seen.addresses.or(kept.addresses),
        mail_servers: seen.mail_servers.or(kept.mail_servers),
        name_servers: seen.name_servers.or(kept.name_servers),
        registrar: seen.registrar.or(kept.registrar),
        created: seen.created.or(kept.created),
        abuse: seen.abuse.or(kept.abuse),
        country: seen.country.or(country),
        owner: seen.owner.or(owner),
        change,
        ..seen
    }
}
