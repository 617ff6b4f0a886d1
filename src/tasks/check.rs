//! Checks lists against brands.

use anyhow::{Result, ensure};
use itertools::Itertools;
use jiff::Timestamp;
use jiff::civil::Date;
use rayon::prelude::*;

use super::lists::{self, begin_reading};
use super::watched::Watched;
use crate::calendar::spoken_time;
use crate::glyph::Fonts;
use crate::import::fonts::measure_for;
use crate::import::{Dating, Input, Pass, Reading, fold_names};
use crate::lookalike::{Brand, Finding, Kind, Scanner, Scratch, Sensitivity};
use crate::name::Name;
use crate::progress::{Progress, counted, grouped};
use crate::project::{CheckedList, Filter, List, Project, Purpose, Receipt, Sighting};

const NAMES_A_CHUNK: usize = 8192;

fn scanner(brands: Vec<Brand>, mut fonts: Fonts, sensitivity: Sensitivity) -> Scanner {
    measure_for(&mut fonts, &brands);
    Scanner::new(brands, fonts.likeness().clone(), sensitivity)
}

/// Checks feeds without a project. The findings come each once, the worst first.
pub fn scan(
    brands: &[Brand],
    sensitivity: Sensitivity,
    inputs: &[Input],
    progress: &Progress,
) -> Result<(Vec<Reading>, Vec<Finding>)> {
    let scanner = scanner(brands.to_vec(), Fonts::bundled(), sensitivity);
    begin_reading("Checking", inputs, progress)?;
    let mut readings = Vec::new();
    let mut parts = Vec::new();
    for input in inputs {
        let check = |found: &mut Found<Finding>, entry: crate::import::Entry| {
            scanner.check(entry.name, &mut found.scratch, &mut found.items);
            found.thin_out();
        };
        let (reading, found) = fold_names(input, Pass::Plain, progress, check)?;
        readings.push(reading);
        parts.extend(found);
    }
    Ok((readings, Found::merged(parts)))
}

/// Picks from lists the names that a project stores: all that any sensitivity would show.
pub struct Sifter {
    scanner: Scanner,
    watched: Vec<Watched>,
}

impl Sifter {
    /// With the lists that the project watches.
    pub fn new(brands: Vec<Brand>, fonts: &Fonts, project: Option<&Project>) -> Result<Self> {
        let watched = project.map(Watched::all).transpose()?.unwrap_or_default();
        ensure!(
            !brands.is_empty() || !watched.is_empty(),
            "There is no brand to check against. Add one first"
        );
        Ok(Self {
            scanner: scanner(brands, fonts.clone(), Sensitivity::Broad),
            watched,
        })
    }

    pub fn of(project: &Project) -> Result<Self> {
        Self::new(
            project.brands()?,
            &project.usable_fonts()?.fonts,
            Some(project),
        )
    }

    /// Streams the feeds, holding only what is found. `date` is in place of any that they give.
    pub fn feeds(
        &self,
        inputs: &[Input],
        date: Option<Date>,
        progress: &Progress,
    ) -> Result<Vec<CheckedList>> {
        begin_reading("Checking", inputs, progress)?;
        let mut checked = Vec::new();
        for input in inputs {
            let sift = |found: &mut _, entry: crate::import::Entry| {
                self.sift(entry.name, entry.date, found);
            };
            let (reading, parts) = fold_names(input, Pass::Hashed, progress, sift)?;
            checked.push(CheckedList {
                purpose: Purpose::Feed,
                reading,
                date,
                sightings: Found::merged(parts),
            });
        }
        Ok(checked)
    }

    /// A watched list would find all of itself, so it is left out of its own check.
    pub fn kept_list(
        mut self,
        project: &Project,
        list: &List,
        progress: &Progress,
    ) -> Result<CheckedList> {
        progress.begin(
            format!("Checking {}", list.reading.title),
            list.reading.tally.names,
        );
        self.watched.retain(|watched| watched.list != Some(list.id));
        let sift_chunk = |names: &[Name]| {
            let mut found = Found::default();
            for name in names {
                self.sift(name.ascii(), None, &mut found);
            }
            progress.advance(names.len() as u64).map(|()| found)
        };
        let names = project.list_names(list.id)?;
        let parts = names
            .par_chunks(NAMES_A_CHUNK)
            .map(sift_chunk)
            .collect::<Result<_, _>>()?;
        Ok(CheckedList {
            purpose: list.purpose,
            reading: list.reading.clone(),
            date: None,
            sightings: Found::merged(parts),
        })
    }

    fn sift(&self, name: &str, date: Option<Date>, found: &mut Found<Sighting>) {
        let imitates = self.scanner.finds(name, &mut found.scratch);
        if !imitates && self.watched.is_empty() {
            return;
        }
        let Ok(name) = name.parse() else { return };
        let kinship = self
            .watched
            .iter()
            .filter_map(|watched| watched.kinship(&name))
            .max();
        if imitates || kinship.is_some() {
            found.items.push(Sighting {
                name,
                date,
                variant_of: None,
                kinship: kinship.map(Box::new),
            });
            found.thin_out();
        }
    }
}

/// A check that a project has stored.
pub struct Stored {
    pub receipt: Receipt,
    /// What the user should know about the lists.
    pub remarks: Vec<String>,
}

pub fn store(
    project: &mut Project,
    checked: &[CheckedList],
    progress: &Progress,
) -> Result<Stored> {
    progress.advance(0)?;
    progress.begin("Saving", 0);
    let receipt = project.add_check(checked, Timestamp::now())?;
    let mut remarks = Vec::new();
    for (title, time) in &receipt.repeats {
        remarks.push(format!(
            "{title} was already checked on {}.",
            spoken_time(*time)
        ));
    }
    for list in checked.iter().filter(|list| list.date.is_none()) {
        if let Dating::Ambiguous(column) = &list.reading.dating {
            remarks.push(format!(
                "In {}, the dates under “{column}” may have the day or the month first, so they \
                 were not used. Set the feed's date, or write them as 2027-01-31.",
                list.reading.title
            ));
        }
    }
    Ok(Stored { receipt, remarks })
}

impl Stored {
    /// All that the project shows of these lists.
    pub fn found(&self) -> Filter {
        Filter {
            sources: self.receipt.lists.clone(),
            ..Filter::default()
        }
    }

    /// What the project had not seen before them, less what earlier decisions have settled as harmless.
    pub fn new_findings(&self) -> Filter {
        Filter {
            new_in: self.receipt.news.clone(),
            only_imitations: true,
            ..self.found()
        }
    }

    pub fn summary(&self, project: &Project, checked: &[CheckedList]) -> Result<String> {
        let read = lists::described(checked.iter().map(|list| &list.reading));
        let imitations = Filter {
            only_imitations: true,
            ..self.found()
        };
        let found = project.count_names(&imitations)?;
        let new = project.count_names(&self.new_findings())?;
        let relatives = project.count_names(&Filter {
            kind: Some(Kind::Relative),
            ..imitations
        })?;
        let mut summary = format!(
            "Checked {read} and found {}",
            counted(found - relatives, "lookalike")
        );
        if relatives > 0 {
            summary += &format!(" and {} of watched lists", counted(relatives, "relative"));
        }
        if new < found {
            summary += &format!(", {} of them new", grouped(new));
        }
        Ok(std::iter::once(&(summary + "."))
            .chain(&self.remarks)
            .join(" "))
    }
}

/// Something that a check collects, in an order that brings repeats together.
trait Collected: Send {
    fn order(&self, other: &Self) -> std::cmp::Ordering;

    fn repeats(&self, earlier: &Self) -> bool;
}

impl Collected for Finding {
    fn order(&self, other: &Self) -> std::cmp::Ordering {
        self.rank().cmp(&other.rank())
    }

    fn repeats(&self, earlier: &Self) -> bool {
        self == earlier
    }
}

/// Of a name that a table has on several days, the first is kept.
impl Collected for Sighting {
    fn order(&self, other: &Self) -> std::cmp::Ordering {
        let undated_last = |sighting: &Self| sighting.date.unwrap_or(Date::MAX);
        (&self.name, undated_last(self)).cmp(&(&other.name, undated_last(other)))
    }

    fn repeats(&self, earlier: &Self) -> bool {
        self.name == earlier.name
    }
}

/// What one thread has found.
struct Found<T> {
    scratch: Scratch,
    items: Vec<T>,
    distinct: usize,
}

impl<T> Default for Found<T> {
    fn default() -> Self {
        Self {
            scratch: Scratch::default(),
            items: Vec::new(),
            distinct: 0,
        }
    }
}

impl<T: Collected> Found<T> {
    /// Drops repeats now and then, since a log may name the same bad host a million times.
    fn thin_out(&mut self) {
        const LEAST_WORTH_SORTING: usize = 20_000;
        if self.items.len() > 4 * self.distinct + LEAST_WORTH_SORTING {
            self.items.sort_unstable_by(T::order);
            self.items.dedup_by(|item, earlier| item.repeats(earlier));
            self.distinct = self.items.len();
        }
    }

    fn merged(parts: Vec<Self>) -> Vec<T> {
        let mut items = parts.into_iter().flat_map(|part| part.items).collect_vec();
        items.par_sort_unstable_by(T::order);
        items.dedup_by(|item, earlier| item.repeats(earlier));
        items
    }
}
