//! The rows on screen. They stay as they were listed until the user asks for others, so that
//! nothing moves under a key. Only what was decided about them is kept up to date.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::name::Name;
use crate::project::{Case, Standing, Status};
use crate::tasks::decide::open_hosts;
use crate::tasks::query::{Query, Rows};
use crate::ui::jobs::Derived;
use crate::ui::store::Store;

/// Rows are followed in blocks of this many, so that scrolling seldom asks the project.
const ROWS_A_BLOCK: usize = 64;
/// A row's status goes by so many of its hosts, the worst first.
const HOSTS_FOLLOWED: usize = 200;

/// The standings of the hosts in some of these rows.
type Followed = (Arc<Rows>, FxHashMap<Name, Standing>);

#[derive(Default)]
pub struct Listing {
    pub rows: Option<Arc<Rows>>,
    listed: Derived<(Query, u64), Rows>,
    /// Goes up to list the same query again.
    attempt: u64,
    /// The findings' edition that the window knew when it last asked. The rows may be of a later one.
    asked_at: String,
    /// By the rows' address, the project's revision and the rows in sight.
    followed: Derived<(usize, u64, Range<usize>), Followed>,
    standings: Option<Arc<Followed>>,
}

impl Listing {
    /// If other rows have just come, returns the ones that they replace.
    pub fn update(
        &mut self,
        ctx: &egui::Context,
        store: &Store,
        query: &Query,
    ) -> Option<Option<Arc<Rows>>> {
        let rows = self.listed.get(ctx, &(query.clone(), self.attempt), || {
            self.asked_at = store.snapshot.editions.findings.clone();
            let query = query.clone();
            store.reader(move |project, _| query.rows(project))
        })?;
        if self
            .rows
            .as_ref()
            .is_some_and(|shown| Arc::ptr_eq(shown, &rows))
        {
            return None;
        }
        Some(self.rows.replace(rows))
    }

    pub fn list_again(&mut self) {
        self.attempt += 1;
    }

    pub fn error(&self) -> Option<&str> {
        self.listed.error()
    }

    /// Whether findings have come, gone or been rescored since the rows were listed.
    pub fn is_outdated(&self, store: &Store) -> bool {
        let now = &store.snapshot.editions.findings;
        let is_behind = |rows: &Arc<Rows>| rows.findings_edition != *now && self.asked_at != *now;
        !self.listed.is_working() && self.rows.as_ref().is_some_and(is_behind)
    }

    /// Keeps up with the decisions on these rows.
    pub fn follow(
        &mut self,
        ctx: &egui::Context,
        store: &Store,
        in_sight: Range<usize>,
        cursor: Option<usize>,
    ) {
        let Some(rows) = self.rows.clone() else {
            return;
        };
        let first = (in_sight.start / ROWS_A_BLOCK).saturating_sub(1) * ROWS_A_BLOCK;
        let block = first..(in_sight.end / ROWS_A_BLOCK + 2) * ROWS_A_BLOCK;
        let key = (Arc::as_ptr(&rows) as usize, store.revision, block.clone());
        self.standings = self.followed.get(ctx, &key, || {
            store.reader(move |project, _| {
                let hosts = |row| rows.cases(row).iter().take(HOSTS_FOLLOWED);
                let cases = block.chain(cursor).flat_map(hosts);
                let names: Vec<Name> = cases.map(|case| case.finding.name.clone()).collect();
                let standings = project.standings(&names)?;
                Ok((rows, names.into_iter().zip(standings).collect()))
            })
        });
    }

    /// As it is now, and not as it was listed.
    pub fn standing<'a>(&'a self, case: &'a Case) -> &'a Standing {
        if let (Some((of_rows, standings)), Some(rows)) = (self.standings.as_deref(), &self.rows)
            && Arc::ptr_eq(of_rows, rows)
            && let Some(standing) = standings.get(&case.finding.name)
        {
            return standing;
        }
        &case.standing
    }

    fn followed<'a>(&'a self, cases: &'a [Case]) -> impl Iterator<Item = (&'a Name, &'a Standing)> {
        let cases = cases.iter().take(HOSTS_FOLLOWED);
        cases.map(|case| (&case.finding.name, self.standing(case)))
    }

    /// The one that a key on the row would change.
    pub fn status(&self, rows: &Rows, row: usize) -> Status {
        if self
            .followed(rows.cases(row))
            .any(|(_, standing)| standing.status == Status::New)
        {
            return Status::New;
        }
        let worst_part = Vec::from_iter(self.followed(rows.parts(row).next().unwrap_or_default()));
        let open = open_hosts(&worst_part);
        open.first()
            .map_or(Status::New, |(_, standing)| standing.status)
    }

    /// The first that any of the row's hosts has.
    pub fn note<'a>(&'a self, rows: &'a Rows, row: usize) -> Option<&'a str> {
        let mut notes = self
            .followed(rows.cases(row))
            .map(|(_, standing)| standing.note.as_str());
        notes.find(|note| !note.is_empty())
    }
}
