//! Reads whole lists, to print or to keep.

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::import::{Entry, Input, Pass, Reading, Source, fold_names, other_columns};
use crate::name::Name;
use crate::progress::{Progress, counted};
use crate::project::{ListId, Project, Purpose, is_project};

/// Reading a project as plain bytes would also drop this process's locks on it.
pub fn refuse_a_project(source: &Source) -> Result<()> {
    let is_project = matches!(source, Source::File(path) if is_project(path));
    ensure!(!is_project, "{} is a project, not a list", source.title());
    Ok(())
}

pub(super) fn begin_reading(verb: &str, inputs: &[Input], progress: &Progress) -> Result<()> {
    for input in inputs {
        refuse_a_project(&input.source)?;
    }
    let titles = inputs.iter().map(|input| input.source.title()).join(", ");
    let bytes = inputs.iter().map(|input| input.source.size()).sum();
    progress.begin(format!("{verb} {titles}"), bytes);
    Ok(())
}

pub(super) fn read_in_order<T: Send>(
    input: &Input,
    pass: Pass,
    progress: &Progress,
    make: impl Fn(&Entry, Name) -> T + Sync,
) -> Result<(Reading, Vec<T>)> {
    let (reading, parts) = fold_names(input, pass, progress, |found: &mut Vec<_>, entry| {
        if let Ok(name) = entry.name.parse() {
            found.push((entry.place, make(&entry, name)));
        }
    })?;
    let mut found: Vec<_> = parts.into_iter().flatten().collect();
    found.par_sort_by_key(|&(place, _)| place);
    Ok((reading, found.into_iter().map(|(_, item)| item).collect()))
}

/// Each list with its names in order.
pub struct Lists(pub Vec<(Reading, Vec<Name>)>);

impl Lists {
    /// Only lists that are to be stored need their hash and their other columns.
    pub fn read(inputs: &[Input], to_store: bool, progress: &Progress) -> Result<Self> {
        begin_reading("Reading", inputs, progress)?;
        let pass = if to_store { Pass::Hashed } else { Pass::Plain };
        let read = |input: &Input| {
            if !to_store {
                return read_in_order(input, pass, progress, |_, name| name);
            }
            let source = input
                .source
                .repeatable()
                .with_context(|| format!("Cannot read {}", input.source.title()))?;
            let input = &Input {
                source,
                column: input.column.clone(),
            };
            let (mut reading, names) = read_in_order(input, pass, progress, |_, name| name)?;
            if reading.is_table() {
                match other_columns(input, &names, progress) {
                    Ok(columns) => reading.other_columns = columns,
                    Err(error) => {
                        let cause =
                            crate::name::inert(&error.root_cause().to_string()).into_owned();
                        reading.remark = Some(format!(
                            "the other columns of {} are not kept: {cause}",
                            reading.title
                        ));
                    }
                }
                progress.advance(0)?;
            }
            Ok((reading, names))
        };
        Ok(Self(inputs.iter().map(read).try_collect()?))
    }

    pub fn readings(&self) -> impl Iterator<Item = &Reading> {
        self.0.iter().map(|(reading, _)| reading)
    }

    /// The names of all the lists, in the order in which they first appear.
    pub fn distinct(&self) -> Vec<&Name> {
        let count = self.0.iter().map(|(_, names)| names.len()).sum();
        let mut seen = FxHashSet::with_capacity_and_hasher(count, Default::default());
        let names = self.0.iter().flat_map(|(_, names)| names);
        names.filter(|&name| seen.insert(name)).collect()
    }

    /// The same, without copying them.
    pub fn into_distinct(self) -> Vec<Name> {
        let mut names = self
            .0
            .into_iter()
            .flat_map(|(_, names)| names)
            .collect_vec();
        let mut seen = FxHashSet::with_capacity_and_hasher(names.len(), Default::default());
        let is_first = names.iter().map(|name| seen.insert(name)).collect_vec();
        let mut is_first = is_first.into_iter();
        names.retain(|_| is_first.next() == Some(true));
        names
    }

    /// The distinct names, and the lists themselves only if they are still `to_store`.
    pub fn with_distinct(self, to_store: bool) -> (Self, Vec<Name>) {
        if !to_store {
            return (Self(Vec::new()), self.into_distinct());
        }
        let names = self.distinct().into_iter().cloned().collect();
        (self, names)
    }

    /// The project's own copy, if this is one list that it keeps.
    pub fn kept_in(&self, project: &Project) -> Result<Option<ListId>> {
        let Ok(reading) = self.readings().exactly_one() else {
            return Ok(None);
        };
        let mut kept = project
            .lists()?
            .into_iter()
            .filter(|list| list.purpose == Purpose::Kept);
        let same = kept.find(|list| {
            list.reading.hash == reading.hash && list.reading.format == reading.format
        });
        Ok(same.map(|list| list.id))
    }

    /// Stores them with all their names.
    pub fn keep(&self, project: &mut Project, purpose: Purpose) -> Result<Subject> {
        let ids = project.add_lists(purpose, &self.0)?;
        Ok(Subject {
            title: self.readings().map(|reading| &reading.title).join(", "),
            list: ids.into_iter().exactly_one().ok(),
        })
    }
}

/// What an analysis was made from.
#[derive(Clone)]
pub struct Subject {
    pub title: String,
    /// `None` for several lists together.
    pub list: Option<ListId>,
}

impl From<&crate::project::List> for Subject {
    fn from(list: &crate::project::List) -> Self {
        Self {
            title: list.reading.title.clone(),
            list: Some(list.id),
        }
    }
}

/// `12 names (1 line skipped: see Lists)`.
pub fn described<'a>(readings: impl Iterator<Item = &'a Reading>) -> String {
    let mut names = 0;
    let mut skipped = 0;
    let mut remarks = Vec::new();
    for reading in readings {
        names += reading.tally.names;
        skipped += reading.tally.skipped;
        remarks.extend(reading.remark.clone());
    }
    if skipped > 0 {
        remarks.push(format!("{} skipped: see Lists", counted(skipped, "line")));
    }
    let names = counted(names, "name");
    if remarks.is_empty() {
        names
    } else {
        format!("{names} ({})", remarks.join("; "))
    }
}

pub struct Preview {
    pub reading: Reading,
    /// Safe to show.
    pub first_names: Vec<String>,
}

/// What importing would read, judged from the first few megabytes.
pub fn preview(input: &Input, progress: &Progress) -> Result<Preview> {
    refuse_a_project(&input.source)?;
    let (reading, names) = read_in_order(input, Pass::Preview, progress, |_, name| name)?;
    Ok(Preview {
        reading,
        first_names: names.iter().take(2).map(Name::shown).collect(),
    })
}
