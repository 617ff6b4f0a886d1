//! Reads a list on one thread and hands its names to all the others.

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;
use rayon::prelude::*;

use super::batch::{Batch, Entry, Skipped, Tally};
use super::dates::Dating;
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
    pub dating: Dating,
    /// Read only for a list that is to be kept.
    pub other_columns: Vec<super::OtherColumn>,
    /// Says why they could not be.
    pub remark: Option<String>,
}

impl Reading {
    pub fn is_zone(&self) -> bool {
        self.format == Format::Zone(super::zone::Kind::Delegations).to_string()
    }

    pub fn is_table(&self) -> bool {
        self.format.starts_with(super::format::TABLE)
    }

    pub fn is_json(&self) -> bool {
        self.format == Format::Json.to_string()
    }
}

#[derive(Debug, thiserror::Error)]
#[error("the preview has seen enough")]
pub(super) struct SeenEnough;

/// What the thread that reads the bytes learns of them.
#[derive(Default)]
struct Layout {
    /// Of each text in the source, unless that is empty.
    formats: Vec<Option<String>>,
    dating: Dating,
    unpacked: Unpacked,
    is_partial: bool,
}

/// Sends each batch with the number of the text that it is from.
fn send_batches(
    input: &Input,
    pass: Pass,
    progress: &Progress,
    sender: &crossbeam_channel::Sender<(u32, Batch)>,
) -> Result<Layout> {
    let wanted = input.column.as_deref();
    let mut layout = Layout::default();
    let mut sent = 0;
    let mut read_text = |text: &mut dyn std::io::Read| {
        let head = cut::head(text)?;
        let format = Format::of(&String::from_utf8_lossy(&head), wanted)?;
        let text_number = layout.formats.len() as u32;
        layout
            .formats
            .push((!head.is_empty()).then(|| format.to_string()));
        if let Format::Table {
            dates: Some(dates), ..
        } = &format
        {
            layout.dating = dates.dating();
        }
        cut::cut(head, text, &format, wanted, &mut |batch| {
            sent += 1;
            ensure!(pass != Pass::Preview || sent <= PREVIEW_BATCHES, SeenEnough);
            Ok(sender.send((text_number, batch))?)
        })
    };
    let is_wanted = |head: &str| is_the_list(head, wanted);
    let is_hashed = pass == Pass::Hashed;
    match unpack::texts(
        &input.source,
        is_hashed,
        &is_wanted,
        progress,
        &mut read_text,
    ) {
        Err(error) if error.is::<SeenEnough>() => layout.is_partial = true,
        unpacked => layout.unpacked = unpacked?,
    }
    Ok(layout)
}

/// Folds the names of a list into one state for each thread that took part. A list without names is an error.
pub fn fold_names<T: Default + Send>(
    input: &Input,
    pass: Pass,
    progress: &Progress,
    fold: impl Fn(&mut T, Entry) + Sync,
) -> Result<(Reading, Vec<T>)> {
    let title = input.source.title();
    let (sender, batches) = crossbeam_channel::bounded(2 * rayon::current_num_threads());
    let fold_batch = |(mut tally, mut state): (Tally, T), (text_number, batch): (u32, Batch)| {
        batch.read(text_number, &mut tally, |entry| fold(&mut state, entry));
        (tally, state)
    };
    let (layout, folded) = std::thread::scope(|scope| {
        let reader = scope.spawn(move || send_batches(input, pass, progress, &sender));
        let batches = batches.into_iter().par_bridge();
        let folded: Vec<_> = batches.fold(Default::default, fold_batch).collect();
        let layout = reader
            .join()
            .unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        (layout, folded)
    });
    progress.advance(0)?;
    let layout = layout.with_context(|| format!("Cannot read {title}"))?;
    let (tallies, states): (Vec<_>, _) = folded.into_iter().unzip();
    let mut tally = tallies.into_iter().fold(Tally::default(), Tally::merge);
    for sheet in &layout.unpacked.other_sheets {
        tally.skip(
            1,
            sheet,
            "this whole sheet is about something else, by its titles",
        );
    }
    if tally.names == 0 {
        let Some(Skipped { line, text, reason }) = tally.first_skipped.first() else {
            bail!("There is no domain name in {title}: it is empty, or has no entries");
        };
        bail!("There is no domain name in {title}. Line {line} is “{text}”: {reason}");
    }
    let reading = Reading {
        other_columns: Vec::new(),
        remark: None,
        title,
        format: layout.formats.into_iter().flatten().unique().join("; "),
        hash: layout.unpacked.hash,
        tally,
        is_partial: layout.is_partial,
        dating: layout.dating,
    };
    Ok((reading, states))
}
