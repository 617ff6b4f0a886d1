//! Evidence that was gathered elsewhere: dnstwist's CSV or JSON, or a registry's zone file.

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use rustc_hash::FxHashSet;
use serde_json::Value;

use super::{Observation, State};
use crate::import::{self, Pass, Source, Table, fold_names};
use crate::name::Name;
use crate::progress::Progress;

/// `field` gives a row's values for one of dnstwist's keys. Those that start with `!` are failures.
fn of_dnstwist(time: i64, field: impl Fn(&str) -> Vec<String>) -> Option<(Name, Observation)> {
    let list =
        |key| Some(field(key)).filter(|values| !values.iter().any(|value| value.starts_with('!')));
    let one = |key| field(key).into_iter().next();
    let [v4, v6, mail_servers, name_servers] = ["dns_a", "dns_aaaa", "dns_mx", "dns_ns"].map(list);
    let answered = [&v4, &v6, &mail_servers, &name_servers]
        .into_iter()
        .flatten()
        .any(|values| !values.is_empty());
    let seen = Observation {
        time,
        // dnstwist writes nothing for a timeout and nothing for a free name.
        state: if answered {
            State::Registered
        } else {
            State::Unknown
        },
        basis: format!("dnstwist got {} answer", if answered { "an" } else { "no" }),
        addresses: v4.filter(|_| answered).map(|v4| {
            v4.iter()
                .chain(v6.iter().flatten())
                .filter_map(|text| text.parse().ok())
                .collect()
        }),
        mail_servers: mail_servers.filter(|_| answered),
        name_servers: name_servers.filter(|_| answered),
        registrar: one("whois_registrar"),
        created: one("whois_created"),
        country: one("geoip"),
        ..Observation::default()
    };
    Some((one("domain")?.parse().ok()?, seen))
}

/// Of a zone, only the `wanted` domains are kept. A name that is not in it may still be registered, so nothing is said of that.
pub fn read(
    source: &Source,
    wanted: &FxHashSet<&str>,
    progress: &Progress,
) -> Result<Vec<(Name, Observation)>> {
    let written = if let Source::File(path) = source {
        path.metadata().and_then(|file| file.modified()).ok()
    } else {
        None
    };
    let time = written
        .and_then(|time| time.try_into().ok())
        .unwrap_or_else(jiff::Timestamp::now)
        .as_second();
    progress.begin("Reading the evidence", source.size());
    let keep = |found: &mut Vec<Name>, entry: import::Entry| {
        found.extend(
            wanted
                .get(entry.name)
                .and_then(|name| name.parse::<Name>().ok()),
        )
    };
    let (reading, found) = fold_names(&source.clone().into(), Pass::Plain, progress, keep)?;
    if reading.is_zone() {
        let seen = Observation {
            time,
            state: State::Registered,
            basis: format!("It is in {}", source.title()),
            ..Observation::default()
        };
        return Ok(found
            .into_iter()
            .flatten()
            .unique()
            .map(|name| (name, seen.clone()))
            .collect());
    }
    let not_evidence = || {
        format!(
            "{} is neither a zone file nor dnstwist's CSV or JSON with DNS answers",
            source.title()
        )
    };
    let all = if reading.is_json() {
        let rows: Vec<Value> = import::json_items(source, progress).with_context(not_evidence)?;
        let texts = |value: &Value| {
            value
                .as_array()
                .map_or(std::slice::from_ref(value), Vec::as_slice)
                .iter()
                .filter_map(Value::as_str)
                .map(str::to_owned)
                .collect()
        };
        rows.iter()
            .filter_map(|row| of_dnstwist(time, |key| texts(&row[key])))
            .collect_vec()
    } else {
        let table = Table::read(source, Some("domain"), progress).with_context(not_evidence)?;
        let cells = |row: &[String], key: &str| {
            table
                .find(key)
                .map_or("", |at| &row[at])
                .split(';')
                .filter(|text| !text.is_empty())
                .map(str::to_owned)
                .collect()
        };
        table
            .rows
            .iter()
            .filter_map(|row| of_dnstwist(time, |key| cells(row, key)))
            .collect_vec()
    };
    ensure!(
        all.iter().any(|(_, seen)| seen.state == State::Registered),
        not_evidence()
    );
    Ok(all)
}
