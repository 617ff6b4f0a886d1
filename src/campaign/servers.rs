//! The clues in where a name points.

use std::net::IpAddr;
use std::sync::LazyLock;

use ipnet::IpNet;
use itertools::Itertools;

use super::clue::{Clue, Link};
use crate::lookalike::Ordinary;
use crate::name::Name;

/// What a lookup or an import said of a name.
pub struct Servers<'a> {
    pub addresses: &'a [IpAddr],
    pub name_servers: &'a [String],
    pub mail_servers: &'a [String],
    /// Of the addresses' network.
    pub owner: &'a str,
}

static SHARED_NETWORKS: LazyLock<Vec<IpNet>> = LazyLock::new(|| {
    listed("network")
        .map(|net| net.parse().expect("a shipped list"))
        .collect()
});

fn listed(kind: &str) -> impl Iterator<Item = &'static str> {
    let lines = include_str!("shared-servers.txt").lines();
    lines.filter_map(move |line| line.strip_prefix(kind)?.strip_prefix(' '))
}

fn has_any(text: &str, kind: &str) -> bool {
    let text = text.to_lowercase();
    listed(kind).any(|part| text.contains(part))
}

/// A parking service or a large provider gives none.
pub fn clues_in_servers(servers: &Servers) -> Vec<Clue> {
    let mut clues = Vec::new();
    if servers
        .name_servers
        .iter()
        .any(|server| has_any(server, "parked"))
    {
        return clues;
    }
    let mut add = |what: &str, server: &str| {
        let title = format!("The {what} {server}");
        let reason = format!("They share the {what} {server}.");
        clues.push(Clue::new(Link::Server, &title.clone(), title, reason));
    };
    let is_shared = |address: &IpAddr| SHARED_NETWORKS.iter().any(|net| net.contains(address));
    if !has_any(servers.owner, "owner") && !servers.addresses.iter().any(is_shared) {
        for address in servers.addresses {
            add("address", &address.to_string());
        }
    }
    for domain in unusual_domains(servers.name_servers) {
        add("name servers of", &domain);
    }
    for domain in unusual_domains(servers.mail_servers) {
        add("mail servers of", &domain);
    }
    clues
}

fn unusual_domains(servers: &[String]) -> Vec<String> {
    let mut domains = Vec::new();
    for name in servers
        .iter()
        .filter_map(|server| server.parse::<Name>().ok())
    {
        let domain = name.parts().domain;
        let is_large = Ordinary::shipped().is_well_known(domain) || has_any(name.ascii(), "server");
        if !is_large && !has_any(name.ascii(), "parked") {
            domains.push(domain.to_owned());
        }
    }
    domains.into_iter().unique().collect()
}
