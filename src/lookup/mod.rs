//! Evidence about a name from DNS and registries. The only code that opens a connection, and never to the name itself.

mod dns;
mod geo;
mod history;
pub mod imported;
mod observation;
mod rdap;

use std::net::{IpAddr, SocketAddr};
use std::path::PathBuf;

use anyhow::{Context, Result};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

pub use history::History;
pub use observation::{Observation, State};

use crate::name::{Name, inert};
use crate::progress::{Progress, counted};

/// Whom to ask. Holding one means that the user has switched lookups on.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Sources {
    /// Ask this DNS resolver instead of the system's
    pub resolver: Option<String>,
    /// Ask this RDAP service, or those in this bootstrap file (*.json), instead of those in IANA's
    pub rdap: Option<String>,
    /// Ask no registry. Much quicker, but a name that is on hold then looks unregistered
    pub no_rdap: bool,
    /// A MaxMind-format file that gives an address's country or network owner. May be repeated
    pub geo: Vec<PathBuf>,
}

pub const WHO_SEES: &str = "Your DNS resolver and each name's registry see every name that you look up. The name's own DNS servers, \
    which its owner may run, see your resolver ask. IANA sees one request for its list of registries. No site is visited.";

fn socket_address(text: &str) -> Result<SocketAddr> {
    let with_port = text.parse::<IpAddr>().map_or(text.to_owned(), |address| {
        SocketAddr::new(address, 53).to_string()
    });
    let found = std::net::ToSocketAddrs::to_socket_addrs(&with_port)
        .ok()
        .and_then(|all| all.min_by_key(SocketAddr::is_ipv6));
    found.with_context(|| {
        format!("“{text}” is not a resolver's address, such as 192.0.2.1 or 192.0.2.1:53")
    })
}

/// One observation for each name, in order, and remarks on what could not be asked.
pub fn look_up(
    names: &[Name],
    sources: &Sources,
    progress: &Progress,
) -> Result<(Vec<Observation>, Vec<String>)> {
    let places = geo::Places::open(&sources.geo)?;
    let heard = dns::ask(
        names,
        sources
            .resolver
            .as_deref()
            .map(socket_address)
            .transpose()?,
        progress,
    )?;
    // A registry knows nothing of the sites on a shared host.
    let domains = names
        .iter()
        .map(Name::parts)
        .filter(|parts| !parts.shared_host && !sources.no_rdap)
        .map(|parts| parts.domain.to_owned());
    let replies = rdap::ask(
        domains.unique().collect(),
        sources.rdap.as_deref(),
        progress,
    )?;
    let observe = |(name, (presence, seen)): (&Name, (dns::Presence, Observation))| {
        use dns::Presence::{Absent, Hidden, Present};
        use rdap::Reply::{Failed, NoRecord, Record};
        let reply = replies.get(name.parts().domain);
        let (state, basis) = match (presence, reply) {
            (Absent, Some(Record(_))) => (
                State::Registered,
                "On hold: the registry has it, and DNS does not",
            ),
            (_, Some(Record(_))) => (State::Registered, "The registry has it"),
            (Present, _) => (State::Registered, "DNS has it"),
            (Absent | Hidden, Some(NoRecord)) => {
                (State::Unregistered, "The registry does not have it")
            }
            (Absent, None) => (
                State::Unregistered,
                "DNS does not have it. No registry was asked",
            ),
            (Absent, Some(Failed(_))) => (
                State::Unknown,
                "DNS does not have it, and the registry did not answer",
            ),
            (Hidden, _) => (
                State::Unknown,
                "The suffix or the resolver answers for names that do not exist",
            ),
            (dns::Presence::Failed, _) => (State::Unknown, "DNS timed out, failed or refused"),
        };
        let mut seen = Observation {
            state,
            basis: basis.to_owned(),
            ..seen
        };
        if let Some(Record(record)) = reply {
            [seen.registrar, seen.created, seen.abuse] = record.clone();
        }
        places.locate(&mut seen);
        seen
    };
    let causes = replies.values().filter_map(|reply| {
        if let rdap::Reply::Failed(cause) = reply {
            Some(cause)
        } else {
            None
        }
    });
    let remarks = causes.counts().into_iter().sorted().take(5);
    let remarks = remarks.map(|(cause, count)| {
        format!(
            "No answer about {} from {}.",
            counted(count, "domain"),
            inert(cause)
        )
    });
    Ok((
        names.iter().zip(heard).map(observe).collect(),
        remarks.collect(),
    ))
}
