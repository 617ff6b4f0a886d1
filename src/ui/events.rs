//! What a finished job reports. The window decides what that means for the screen.

use std::path::{Path, PathBuf};

use super::shell::Computation;
use super::store::Store;
use crate::import::Reading;
use crate::lookalike::Brand;
use crate::name::inert;
use crate::project::{CheckId, Conflict};

pub enum Event {
    /// There is nothing more to do than to say so.
    Done(String),
    Checked {
        summary: String,
        /// The checks whose findings are the new ones.
        news: Vec<CheckId>,
    },
    BrandsAdded {
        summary: String,
        /// A list in which some lines held no brand.
        skipped: Option<Reading>,
    },
    /// They were not added.
    BrandsLookLikeAFeed {
        why: String,
        brands: Vec<Brand>,
    },
    DeviceFailed {
        why: String,
        title: &'static str,
        work: Computation,
    },
    Merged {
        summary: String,
        conflicts: Vec<Conflict>,
    },
    ProjectCreated(PathBuf),
    ProjectOpened(Box<Store>),
}

impl Event {
    pub fn saved(path: &Path, remarks: &[String]) -> Self {
        let text = format!(
            "Saved {}\n{}",
            inert(&path.to_string_lossy()),
            remarks.join(" ")
        );
        Self::Done(text.trim_end().to_owned())
    }

    /// All that is shown of it if its project is no longer the one on screen.
    pub fn summary(&self) -> &str {
        match self {
            Self::Done(summary)
            | Self::Merged { summary, .. }
            | Self::Checked { summary, .. }
            | Self::BrandsAdded { summary, .. } => summary,
            Self::BrandsLookLikeAFeed { why, .. } | Self::DeviceFailed { why, .. } => why,
            Self::ProjectCreated(_) | Self::ProjectOpened(_) => "",
        }
    }
}
