//! The formats that make other systems block names.

use std::io::Write;

use anyhow::Result;
use serde_json::json;
use sha2::{Digest, Sha256};

use super::Sheet;
use super::text::{in_chunks, json_text};
use crate::name::{MAX_NAME, Name};

/// Microsoft Defender's portal imports no more at a time.
pub const DEFENDER_BATCH: usize = 500;

/// A name, and its row in the sheet.
pub type Entry<'a> = (&'a Name, usize);

pub fn hosts(entries: &[Entry], out: &mut dyn Write) -> Result<()> {
    Ok(entries
        .iter()
        .try_for_each(|(name, _)| writeln!(out, "0.0.0.0 {name}"))?)
}

/// Names are relative, so the file serves under any zone name that leaves them room.
pub fn rpz(entries: &[Entry], out: &mut dyn Write) -> Result<()> {
    writeln!(
        out,
        "$TTL 300\n@ IN SOA localhost. root.localhost. {} 3600 600 604800 300\n@ IN NS localhost.",
        jiff::Timestamp::now().as_second() as u32
    )?;
    Ok(entries
        .iter()
        .try_for_each(|(name, _)| writeln!(out, "{name} IN CNAME .\n*.{name} IN CNAME ."))?)
}

/// One name that is too long would make a server reject the whole zone, and a last label `rpz-…` is an instruction to it.
pub fn fits_rpz(name: &Name) -> bool {
    const ROOM_FOR_ZONE_NAME: usize = 40;
    name.ascii().len() + 2 + ROOM_FOR_ZONE_NAME <= MAX_NAME
        && !name.parts().top_level().starts_with("rpz-")
}

pub fn defender(source: &Sheet, entries: &[Entry], out: &mut dyn Write) -> Result<()> {
    let sheet = Sheet::new(entries.len())
        .column("IndicatorType", |_| "DomainName")
        .column("IndicatorValue", |row| entries[row].0.ascii())
        .column("ExpirationTime", |_| "")
        .column("Action", |_| "Block")
        .column("Severity", |_| "Medium")
        .column("Title", |_| "Lookalike domain")
        .column("Description", |row| source.why(entries[row].1));
    let sheet = [
        "RecommendedActions",
        "RbacGroups",
        "Category",
        "MitreTechniques",
    ]
    .into_iter()
    .fold(sheet, |sheet, title| sheet.column(title, |_| ""));
    super::text::csv(&sheet.column("GenerateAlert", |_| "TRUE"), out)
}

pub fn stix(source: &Sheet, entries: &[Entry], out: &mut dyn Write) -> Result<()> {
    let now = format!("{:.3}", jiff::Timestamp::now());
    // STIX asks for random identifiers, and for one creation time under each, so every export has its own.
    let id = |kind: &str, name: &str| {
        format!(
            "{kind}--{}",
            uuid::Builder::from_random_bytes(
                Sha256::digest(format!("{now} {name}")).as_chunks().0[0]
            )
            .into_uuid()
        )
    };
    let indicator = |&(name, row): &Entry| {
        json!({
            "type": "indicator", "spec_version": "2.1", "id": id("indicator", name.ascii()), "created": now, "modified": now, "valid_from": now,
            "name": name.ascii(), "description": source.why(row), "indicator_types": ["malicious-activity"],
            "pattern_type": "stix", "pattern": format!("[domain-name:value = '{name}']"),
        })
    };
    write!(out, r#"{{"type": "bundle", "id": "{}""#, id("bundle", ""))?;
    // An empty list is not allowed, so a bundle of nothing has none.
    in_chunks(entries.len(), out, |mut rows, text| {
        let before = |row| if row == 0 { r#", "objects": ["# } else { "," };
        Ok(rows.try_for_each(|row| {
            write!(
                text,
                "{}\n  {}",
                before(row),
                json_text(&indicator(&entries[row]))
            )
        })?)
    })?;
    Ok(writeln!(
        out,
        "{}}}",
        if entries.is_empty() { "" } else { "\n]" }
    )?)
}
