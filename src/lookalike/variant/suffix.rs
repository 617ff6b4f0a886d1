//! Variants made with the suffix.

use itertools::Itertools;

use super::technique::Technique::{self, *};
use super::{Draft, Drafts};
use crate::lookalike::lure::ABUSED_SUFFIXES;
use crate::name::{Parts, to_unicode};

/// Those that readers trust, commonest first.
const FAMILIAR: &str = "com net org co io app us de co.uk uk eu fr nl it es pl ch at be se dk no fi pt cz ie ru ca com.au in jp com.br me biz \
    dev ai tv cloud tech pro one email link digital finance services company group network";
const SHARED_HOSTS: &str = "pages.dev workers.dev web.app firebaseapp.com github.io netlify.app vercel.app herokuapp.com blogspot.com \
    azurewebsites.net duckdns.org ddns.net hopto.org dyndns.org";

fn exists(suffix: &str) -> bool {
    let name = format!("a.{suffix}");
    let parts = Parts::of(&name);
    parts.known_suffix && parts.suffix == suffix
}

/// The suffixes that one slip makes of this one.
fn mistyped(own: &str) -> Vec<String> {
    let slips = super::spelling::typos(&own.chars().collect_vec()).sorted();
    slips
        .into_iter()
        .map(|slip| slip.label)
        .filter(|suffix| suffix != own && exists(suffix))
        .unique()
        .collect()
}

/// Other real suffixes, each with the bits that it costs, cheapest first.
pub fn others(own: &str) -> Vec<(f32, String)> {
    let country = own.rsplit('.').next().unwrap_or(own);
    let siblings = ["", "co.", "com.", "org.", "net.", "ac.", "ne.", "or."]
        .map(|level| format!("{level}{country}"));
    let siblings = siblings
        .into_iter()
        .filter(|suffix| country.len() == 2 && exists(suffix))
        .map(|suffix| (6.2, suffix));
    let by_rank = |start: f32| {
        move |(rank, suffix): (usize, &str)| {
            (start + 0.8 * (1.0 + rank as f32).log2(), suffix.to_owned())
        }
    };
    let familiar = FAMILIAR.split(' ').enumerate().map(by_rank(5.5));
    let abused = ABUSED_SUFFIXES
        .iter()
        .copied()
        .enumerate()
        .map(by_rank(7.0));
    let all = mistyped(own)
        .into_iter()
        .map(|suffix| (6.5, suffix))
        .chain(siblings)
        .chain(familiar)
        .chain(abused);
    all.filter(|(_, suffix)| suffix != own)
        .sorted_by(|a, b| a.0.total_cmp(&b.0))
        .unique_by(|(_, suffix)| suffix.clone())
        .collect()
}

pub fn add(label: &str, own: &str, others: &[(f32, String)], drafts: &mut Drafts) {
    let mut add = |bits, technique: Technique, label: String, suffix: &str| {
        drafts.0.push(Draft {
            bits,
            technique,
            label,
            suffix: Some(suffix.to_owned()),
        })
    };
    let (slips, spelled) = (mistyped(own), to_unicode(own));
    for (bits, suffix) in others {
        add(
            *bits,
            if slips.contains(suffix) {
                SuffixTypo
            } else {
                OtherSuffix
            },
            label.to_owned(),
            suffix,
        );
        if suffix.len() == 2 && exists(&format!("{own}.{suffix}")) {
            add(
                bits + 1.0,
                OtherSuffix,
                label.to_owned(),
                &format!("{own}.{suffix}"),
            );
        }
    }
    let folded = [
        format!("{label}{}", spelled.replace('.', "")),
        format!("{label}-{}", spelled.replace('.', "-")),
    ];
    for (bits, suffix) in [(3.5, own)].into_iter().chain(
        others
            .iter()
            .take(12)
            .map(|(bits, suffix)| (*bits, suffix.as_str())),
    ) {
        for label in folded.iter() {
            add(bits + 3.5, FoldedSuffix, label.clone(), suffix);
        }
    }
    if let Some((level, country)) = own.split_once('.') {
        add(
            6.0,
            FoldedSuffix,
            format!("{label}-{}", to_unicode(level)),
            country,
        );
        add(
            6.0,
            MissingDot,
            format!("{label}{}", to_unicode(level)),
            country,
        );
    }
    for host in SHARED_HOSTS.split(' ') {
        add(10.0, SharedHosting, label.to_owned(), host);
    }
}
