//! Reads a list on one thread and hands its names to all the others.

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;
use rayon::prelude::*;

use super::batch::{Batch, Entry, Tally};
use super::format::{Format, is_the_list};
use super::source::Input;
use super::unpack::Unpacked;
use super::{cut, unpack};
use crate::progress::Progress;

const PREVIEW_BATCHES: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pass {
    Plain,
    /// Also takes the hash, for a list that is to be stored.
    Hashed,
    /// Stops after the first part of a long list.
    Preview,
}

/// What reading a list came to.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Reading {
    pub title: String,
    pub format: String,
    /// SHA-256 of the bytes in hexadecimal, if asked for.
    pub hash: String,
    pub tally: Tally,
    /// A preview stopped before the end.
    pub is_partial: bool,
}

impl Reading {
    pub fn is_zone(&self) -> bool {
        self.format == Format::Zone(super::zone::Kind::Delegations).to_string()
    }

    pub fn is_json(&self) -> bool {
        self.format == Format::Json.to_string()
    }
}

#[derive(Debug, thiserror::Error)]
#[error("the preview has seen enough")]
pub(super) struct SeenEnough;

/// Folds the names of a list into one state for each thread that took part. A list without names is an error.
pub fn fold_names<T: Default + Send>(
    input: &Input,
    pass: Pass,
    progress: &Progress,
    fold: impl Fn(&mut T, Entry) + Sync,
) -> Result<(Reading, Vec<T>)> {
    let title = input.source.title();
    let (sender, batches) = crossbeam_channel::bounded(2 * rayon::current_num_threads());
    let (read, folded) = std::thread::scope(|scope| {
        let reader = scope.spawn(move || -> Result<_> {
            let (mut formats, mut sent, wanted) = (Vec::new(), 0, input.column.as_deref());
            let outcome = unpack::texts(
                &input.source,
                pass == Pass::Hashed,
                &|head| is_the_list(head, wanted),
                progress,
                &mut |text| {
                    let head = cut::head(text)?;
                    let (format, text_number) = (
                        Format::of(&String::from_utf8_lossy(&head), wanted)?,
                        formats.len() as u32,
                    );
                    formats.push((!head.is_empty()).then(|| format.to_string()));
                    cut::cut(head, text, &format, wanted, &mut |batch| {
                        sent += 1;
                        ensure!(pass != Pass::Preview || sent <= PREVIEW_BATCHES, SeenEnough);
                        Ok(sender.send((text_number, batch))?)
                    })
                },
            );
            let is_partial = outcome
                .as_ref()
                .is_err_and(|error| error.is::<SeenEnough>());
            Ok((
                formats.into_iter().flatten().unique().join("; "),
                if is_partial {
                    Unpacked::default()
                } else {
                    outcome?
                },
                is_partial,
            ))
        });
        let fold_batch = |(mut tally, mut state): (Tally, T),
                          (text_number, batch): (u32, Batch)| {
            batch.read(text_number, &mut tally, |entry| fold(&mut state, entry));
            (tally, state)
        };
        let folded: Vec<_> = batches
            .into_iter()
            .par_bridge()
            .fold(Default::default, fold_batch)
            .collect();
        (
            reader
                .join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            folded,
        )
    });
    progress.advance(0)?;
    let (format, Unpacked { hash, other_sheets }, is_partial) =
        read.with_context(|| format!("Cannot read {title}"))?;
    let (tallies, states): (Vec<_>, _) = folded.into_iter().unzip();
    let mut tally = tallies.into_iter().fold(Tally::default(), Tally::merge);
    other_sheets.iter().for_each(|sheet| {
        tally.skip(
            1,
            sheet,
            "this whole sheet is about something else, by its titles",
        )
    });
    match tally.first_skipped.first() {
        _ if tally.names > 0 => Ok((
            Reading {
                title,
                format,
                hash,
                tally,
                is_partial,
            },
            states,
        )),
        Some(first) => bail!(
            "There is no domain name in {title}. Line {} is “{}”: {}",
            first.line,
            first.text,
            first.reason
        ),
        None => bail!("There is no domain name in {title}: it is empty, or has no entries"),
    }
}
