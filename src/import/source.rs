//! Where a list comes from.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::PathBuf;
use std::sync::Arc;

use crate::name::inert;

#[derive(Clone, Debug, PartialEq)]
pub enum Source {
    File(PathBuf),
    StandardInput,
    Text { title: String, text: Arc<[u8]> },
}

/// A source, and the column to read if it is a table with several that could be the one.
#[derive(Clone, Debug, PartialEq)]
pub struct Input {
    pub source: Source,
    pub column: Option<String>,
}

impl From<Source> for Input {
    fn from(source: Source) -> Self {
        Self {
            source,
            column: None,
        }
    }
}

impl Source {
    pub fn text(title: &str, text: &str) -> Self {
        Self::Text {
            title: title.to_owned(),
            text: text.as_bytes().into(),
        }
    }

    /// The file's name without its folder, safe to show.
    pub fn title(&self) -> String {
        match self {
            Self::File(path) => inert(
                &path
                    .file_name()
                    .unwrap_or(path.as_os_str())
                    .to_string_lossy(),
            )
            .into_owned(),
            Self::StandardInput => "standard input".to_owned(),
            Self::Text { title, .. } => title.clone(),
        }
    }

    /// In bytes, or 0 if unknown.
    pub fn size(&self) -> u64 {
        match self {
            Self::File(path) => path.metadata().map_or(0, |file| file.len()),
            Self::StandardInput => 0,
            Self::Text { text, .. } => text.len() as u64,
        }
    }

    /// One that can be read twice.
    pub fn repeatable(&self) -> io::Result<Self> {
        let mut text = Vec::new();
        match self {
            Self::Text { .. } => Ok(self.clone()),
            Self::File(path) if path.is_file() || !path.exists() => Ok(self.clone()),
            _ => self.open()?.read_to_end(&mut text).map(|_| Self::Text {
                title: self.title(),
                text: text.into(),
            }),
        }
    }

    pub(super) fn open(&self) -> io::Result<Box<dyn Read>> {
        Ok(match self {
            Self::File(path) => Box::new(File::open(path)?),
            Self::StandardInput => Box::new(io::stdin()),
            Self::Text { text, .. } => Box::new(Cursor::new(text.clone())),
        })
    }
}
