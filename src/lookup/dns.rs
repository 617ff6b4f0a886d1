//! Asks a resolver whether names exist, and for their addresses and servers.

use std::net::{IpAddr, SocketAddr};
use std::time::Duration;

use anyhow::{Context, Result};
use futures_util::{StreamExt, stream};
use hickory_resolver::TokioResolver;
use hickory_resolver::config::{NameServerConfig, ResolveHosts, ResolverConfig};
use hickory_resolver::net::runtime::TokioRuntimeProvider;
use hickory_resolver::proto::rr::{RData, RecordType};
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Observation;
use crate::name::Name;
use crate::progress::Progress;

/// Each has up to three sockets open, and macOS allows a process 256 files.
const NAMES_AT_ONCE: usize = 64;

#[derive(Clone, Copy, PartialEq)]
pub enum Presence {
    Present,
    Absent,
    /// A made-up name gets an answer too, so this one proves nothing.
    Hidden,
    Failed,
}

enum Answer {
    /// Perhaps none: the name exists, without records of this type.
    Records(Vec<String>),
    NoSuchName,
    Failed,
}

impl Answer {
    fn records(self) -> Option<Vec<String>> {
        match self {
            Self::Records(records) => Some(records),
            Self::NoSuchName => Some(Vec::new()),
            Self::Failed => None,
        }
    }
}

async fn query(resolver: &TokioResolver, name: &str, kind: RecordType) -> Answer {
    // Made from bytes, it is fully qualified, so no search domain is added, and a label may start with a hyphen.
    let Ok(name) =
        hickory_resolver::proto::rr::Name::from_labels(name.split('.').map(str::as_bytes))
    else {
        return Answer::Failed;
    };
    let host = |host: &hickory_resolver::proto::rr::Name| {
        host.to_ascii().trim_end_matches('.').to_ascii_lowercase()
    };
    match resolver.lookup(name.clone(), kind).await {
        Ok(found) => {
            let records = found
                .answers()
                .iter()
                .filter(|record| record.record_type() == kind)
                .filter_map(|record| match &record.data {
                    RData::NS(server) => (record.name == name).then(|| host(server)),
                    // A lone dot says that the name takes no mail (RFC 7505).
                    RData::MX(mail) => Some(host(&mail.exchange)).filter(|host| !host.is_empty()),
                    data => Some(data.ip_addr()?.to_string()),
                });
            Answer::Records(records.sorted().dedup().take(16).collect())
        }
        Err(error) if error.is_nx_domain() => Answer::NoSuchName,
        Err(error) if error.is_no_records_found() => Answer::Records(Vec::new()),
        Err(_) => Answer::Failed,
    }
}

/// How a suffix answers for a name that nobody has.
struct Decoy {
    name_servers: Answer,
    addresses: Vec<String>,
}

async fn decoy(resolver: &TokioResolver, suffix: &str) -> Decoy {
    let name = format!(
        "{}.{suffix}",
        (0..24).map(|_| fastrand::lowercase()).collect::<String>()
    );
    let ask = |kind| query(resolver, &name, kind);
    let (name_servers, v4, v6) = tokio::join!(
        ask(RecordType::NS),
        ask(RecordType::A),
        ask(RecordType::AAAA)
    );
    Decoy {
        name_servers,
        addresses: [v4, v6].into_iter().filter_map(Answer::records).concat(),
    }
}

async fn is_alias(resolver: &TokioResolver, name: &str) -> bool {
    matches!(
        query(resolver, name, RecordType::CNAME).await,
        Answer::Records(_)
    )
}

async fn observe(resolver: &TokioResolver, name: &Name, decoy: &Decoy) -> (Presence, Observation) {
    let mut seen = Observation {
        time: jiff::Timestamp::now().as_second(),
        ..Observation::default()
    };
    let servers = match query(resolver, name.parts().domain, RecordType::NS).await {
        Answer::Records(servers) => servers,
        // NXDOMAIN is about the end of a chain of aliases (RFC 6604), and a name on a shared host can be the start of one.
        Answer::NoSuchName
            if name.parts().shared_host && is_alias(resolver, name.parts().domain).await =>
        {
            Vec::new()
        }
        Answer::NoSuchName => {
            return (
                Presence::Absent,
                Observation {
                    addresses: Some(Vec::new()),
                    mail_servers: Some(Vec::new()),
                    name_servers: Some(Vec::new()),
                    ..seen
                },
            );
        }
        Answer::Failed => return (Presence::Failed, seen),
    };
    let is_proof = match &decoy.name_servers {
        Answer::NoSuchName => true,
        Answer::Records(anyones) => !servers.is_empty() && servers != *anyones,
        Answer::Failed => !servers.is_empty(),
    };
    if !is_proof {
        return (Presence::Hidden, seen);
    }
    let ask = |kind| query(resolver, name.ascii(), kind);
    let (v4, v6, mail) = tokio::join!(
        ask(RecordType::A),
        ask(RecordType::AAAA),
        ask(RecordType::MX)
    );
    let own = |address: &String| {
        (!decoy.addresses.contains(address)).then(|| address.parse::<IpAddr>().ok())?
    };
    seen.addresses = v4.records().map(|v4| {
        v4.iter()
            .chain(&v6.records().unwrap_or_default())
            .filter_map(own)
            .collect()
    });
    (
        Presence::Present,
        Observation {
            mail_servers: mail.records(),
            name_servers: Some(servers),
            ..seen
        },
    )
}

fn resolver(address: Option<SocketAddr>) -> Result<TokioResolver> {
    let mut builder = match address {
        Some(address) => {
            let mut server = NameServerConfig::udp_and_tcp(address.ip());
            for connection in server.connections.iter_mut() {
                connection.port = address.port();
            }
            TokioResolver::builder_with_config(
                ResolverConfig::from_name_servers(vec![server]),
                TokioRuntimeProvider::default(),
            )
        }
        None => TokioResolver::builder_tokio()
            .context("This computer has no DNS resolver set. Choose one")?,
    };
    let options = builder.options_mut();
    (options.timeout, options.attempts, options.use_hosts_file) =
        (Duration::from_secs(3), 1, ResolveHosts::Never);
    (
        options.num_concurrent_reqs,
        options.max_active_requests,
        options.cache_size,
    ) = (1, 4 * NAMES_AT_ONCE, 0);
    Ok(builder.build()?)
}

pub fn ask(
    names: &[Name],
    address: Option<SocketAddr>,
    progress: &Progress,
) -> Result<Vec<(Presence, Observation)>> {
    progress.begin("Asking DNS", names.len() as u64);
    let work = async {
        let resolver = &resolver(address)?;
        let suffixes = stream::iter(names.iter().map(|name| name.parts().suffix).unique());
        let decoys: &FxHashMap<&str, Decoy> = &suffixes
            .map(|suffix| async move { (suffix, decoy(resolver, suffix).await) })
            .buffer_unordered(NAMES_AT_ONCE)
            .collect()
            .await;
        let each = stream::iter(names.iter().enumerate()).map(|(at, name)| async move {
            (
                at,
                observe(resolver, name, &decoys[name.parts().suffix]).await,
            )
        });
        let heard: Vec<_> = each
            .buffer_unordered(NAMES_AT_ONCE)
            .inspect(|_| drop(progress.advance(1)))
            .collect()
            .await;
        Ok(heard
            .into_iter()
            .sorted_unstable_by_key(|(at, _)| *at)
            .map(|(_, heard)| heard)
            .collect())
    };
    let cancelled = async {
        loop {
            progress.advance(0)?;
            tokio::time::sleep(Duration::from_millis(50)).await;
        }
    };
    tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()?
        .block_on(async {
            tokio::select! { heard = work => heard, cancelled = cancelled => cancelled }
        })
}
