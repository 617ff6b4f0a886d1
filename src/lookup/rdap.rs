//! Asks registries for a domain's record (RFC 9082 and 9083), finding each in a bootstrap file (RFC 9224).

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use crossbeam_channel::{Receiver, RecvTimeoutError};
use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde_json::Value;
use ureq::Agent;

use crate::progress::Progress;

const BOOTSTRAP: &str = "https://data.iana.org/rdap/dns.json";
const MOST_BYTES: u64 = 1 << 20;
/// Each registry gets one request at a time.
const REGISTRIES_AT_ONCE: usize = 8;
/// A registry that asks for a longer wait is left alone for the rest of the job.
const LONGEST_WAIT: Duration = Duration::from_secs(60);
const FAILURES_IN_A_ROW: usize = 5;

pub enum Reply {
    /// The registrar, the day of registration and the abuse contact.
    Record([Option<String>; 3]),
    NoRecord,
    /// With the cause.
    Failed(String),
}

#[allow(
    deprecated,
    reason = "its successor adds only post-quantum key exchange, and needs more than a C compiler to build"
)]
fn agent() -> Agent {
    // The system's certificates, which include that of a company's inspecting proxy.
    let tls = ureq::tls::TlsConfig::builder()
        .root_certs(ureq::tls::RootCerts::PlatformVerifier)
        .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()));
    // A redirect could lead anywhere, the suspect's site included.
    let config = Agent::config_builder()
        .max_redirects(0)
        .http_status_as_error(false)
        .timeout_global(Some(Duration::from_secs(10)));
    config
        .tls_config(tls.build())
        .user_agent(concat!("Glyphwatch/", env!("CARGO_PKG_VERSION")))
        .build()
        .into()
}

enum Fetched {
    Json(Value),
    NotFound,
    Wait(Duration),
}

fn fetch(agent: &Agent, url: &str) -> Result<Fetched> {
    let mut response = agent
        .get(url)
        .header("Accept", "application/rdap+json, application/json")
        .call()?;
    let wait = response.headers().get("Retry-After").and_then(|header| {
        let text = header.to_str().ok()?;
        let until = || {
            jiff::fmt::rfc2822::DateTimeParser::new()
                .parse_timestamp(text)
                .ok()
        };
        text.parse().ok().or_else(|| {
            Some((until()?.as_second() - jiff::Timestamp::now().as_second()).max(0) as u64 + 1)
        })
    });
    let body = response
        .body_mut()
        .with_config()
        .limit(MOST_BYTES)
        .read_to_vec();
    match (response.status().as_u16(), wait) {
        (200, _) => Ok(Fetched::Json(serde_json::from_slice(&body?)?)),
        (404, _) => Ok(Fetched::NotFound),
        (429, _) | (503, Some(_)) => Ok(Fetched::Wait(Duration::from_secs(wait.unwrap_or(5)))),
        (300..400, _) => anyhow::bail!("it redirects, and redirects are not followed"),
        (status, _) => anyhow::bail!("it answered with status {status}"),
    }
}

fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// A field of the first contact, at any depth, that has the role.
fn contact<'a>(holder: &'a Value, role: &str, field: &str) -> Option<&'a str> {
    items(&holder["entities"]).iter().find_map(|entity| {
        let card = items(&entity["vcardArray"][1])
            .iter()
            .filter(|_| items(&entity["roles"]).iter().any(|own| own == role));
        card.filter(|property| property[0] == field)
            .find_map(|property| property[3].as_str())
            .or_else(|| contact(entity, role, field))
    })
}

fn record(json: &Value) -> Reply {
    let registration = items(&json["events"])
        .iter()
        .find(|event| event["eventAction"] == "registration");
    let created = registration.and_then(|event| event["eventDate"].as_str()?.get(..10));
    let facts = [
        contact(json, "registrar", "fn"),
        created,
        contact(json, "abuse", "email"),
    ];
    match json["objectClassName"] == "domain" || json["ldhName"].is_string() {
        true => Reply::Record(facts.map(|fact| fact.map(|text| text.chars().take(200).collect()))),
        false => Reply::Failed("a registry that sent no domain record".to_owned()),
    }
}

/// Each suffix's service, the secure one if there is a choice.
fn services(agent: &Agent, url: &str) -> Result<FxHashMap<String, String>> {
    let Fetched::Json(json) = fetch(agent, url)? else {
        anyhow::bail!("it is not available")
    };
    let mut services = FxHashMap::default();
    for service in items(&json["services"]) {
        let base = items(&service[1])
            .iter()
            .filter_map(Value::as_str)
            .min_by_key(|url| !url.starts_with("https:"));
        services.extend(
            items(&service[0])
                .iter()
                .filter_map(|suffix| Some((suffix.as_str()?.to_owned(), base?.to_owned()))),
        );
    }
    ensure!(!services.is_empty(), "it names no service");
    Ok(services)
}

/// Stops early if the registry keeps failing, or when `wanted` closes.
fn ask_registry(
    agent: &Agent,
    base: &str,
    domains: &[String],
    wanted: &Receiver<()>,
    tell: impl Fn(&str, Reply),
) {
    let (mut failures, waited) = (0, |time| {
        wanted.recv_timeout(time) == Err(RecvTimeoutError::Timeout)
    });
    let mut cause = String::new();
    for domain in domains {
        let mut reply = None;
        while failures < FAILURES_IN_A_ROW && waited(Duration::ZERO) {
            failures += 1;
            match fetch(
                agent,
                &format!("{}/domain/{domain}", base.trim_end_matches('/')),
            ) {
                Ok(Fetched::Wait(time)) => {
                    "it asked for a pause".clone_into(&mut cause);
                    if time <= LONGEST_WAIT && waited(time) {
                        continue;
                    }
                    failures = FAILURES_IN_A_ROW;
                }
                Ok(Fetched::Json(json)) => (reply, failures) = (Some(record(&json)), 0),
                Ok(Fetched::NotFound) => (reply, failures) = (Some(Reply::NoRecord), 0),
                Err(error) => cause = format!("{error:#}"),
            }
            break;
        }
        tell(
            domain,
            reply.unwrap_or_else(|| Reply::Failed(format!("{base}: {cause}"))),
        );
    }
}

/// Receives until the senders are gone. They are not joined, so that a cancel does not wait for a slow server.
fn gather<T>(from: &Receiver<T>, progress: &Progress) -> Result<Vec<T>> {
    let mut all = Vec::new();
    loop {
        let received = from.recv_timeout(Duration::from_millis(50));
        progress.advance(u64::from(received.is_ok()))?;
        match received {
            Err(RecvTimeoutError::Disconnected) => return Ok(all),
            received => all.extend(received),
        }
    }
}

/// A domain without a registry to ask has no reply.
pub fn ask(
    domains: Vec<String>,
    url: Option<&str>,
    progress: &Progress,
) -> Result<FxHashMap<String, Reply>> {
    progress.begin("Asking the registries", domains.len() as u64);
    let (agent, url) = (agent(), url.unwrap_or(BOOTSTRAP).to_owned());
    let queues = if url.ends_with(".json") && !domains.is_empty() {
        let ((tell, told), agent, from) =
            (crossbeam_channel::bounded(1), agent.clone(), url.clone());
        std::thread::spawn(move || tell.send(services(&agent, &from)).is_ok());
        let services = match gather(&told, progress)?
            .pop()
            .context("it was not read")
            .flatten()
        {
            Ok(services) => services,
            Err(error) => {
                let cause = format!("the list of registries at {url}: {error:#}");
                return Ok(domains
                    .into_iter()
                    .map(|domain| (domain, Reply::Failed(cause.clone())))
                    .collect());
            }
        };
        let service = |domain: &str| {
            domain
                .match_indices('.')
                .find_map(|(dot, _)| services.get(&domain[dot + 1..]))
                .cloned()
        };
        domains
            .into_iter()
            .filter_map(|domain| Some((service(&domain)?, domain)))
            .into_group_map()
    } else {
        [(url, domains)].into()
    };
    let ((queue, queued), (tell, told)) = (
        crossbeam_channel::unbounded(),
        crossbeam_channel::unbounded(),
    );
    let (_still_wanted, wanted) = crossbeam_channel::bounded(0);
    queues
        .into_iter()
        .try_for_each(move |registry| queue.send(registry))?;
    for (agent, queued, tell, wanted) in
        std::iter::repeat_n((agent, queued, tell, wanted), REGISTRIES_AT_ONCE)
    {
        std::thread::spawn(move || {
            for (base, domains) in queued {
                ask_registry(&agent, &base, &domains, &wanted, |domain, reply| {
                    drop(tell.send((domain.to_owned(), reply)))
                });
            }
        });
    }
    Ok(gather(&told, progress)?.into_iter().collect())
}
