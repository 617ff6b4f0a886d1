//! What people decided about names. A decision covers its name and the hosts under it.

use std::sync::LazyLock;

use anyhow::{Context, Result};
use jiff::Timestamp;
use rusqlite::{Row, params};

use super::Project;
use super::columns::{parsed, shown};
use super::faults::DAMAGED;
use super::hosts::{Host, Seen};
use crate::calendar::spoken_time;
use crate::lookalike::Tie;
use crate::name::{Name, inert};

/// `GLYPHWATCH_AUTHOR`, or else the name of whoever is logged in.
static USER: LazyLock<String> = LazyLock::new(|| {
    let names = [
        std::env::var("GLYPHWATCH_AUTHOR").ok(),
        whoami::realname().ok(),
        whoami::username().ok(),
    ];
    let mut names = names.into_iter().flatten();
    names
        .find(|name| !name.trim().is_empty())
        .unwrap_or_default()
});

#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    strum::Display,
    strum::EnumString,
    strum::EnumIter,
    strum::EnumMessage,
    strum::IntoStaticStr,
)]
#[strum(serialize_all = "lowercase")]
pub enum Status {
    #[default]
    New,
    Confirmed,
    Watching,
    Reported,
    Dismissed,
    Ours,
}

impl Status {
    /// For people, to whom "new" means recently arrived. Scripts say `new`.
    pub fn word(self) -> &'static str {
        match self {
            Self::New => "undecided",
            decided => decided.into(),
        }
    }

    pub fn is_proven_bad(self) -> bool {
        matches!(self, Self::Confirmed | Self::Reported)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum StatusChange {
    Keep,
    Set(Status),
    /// The name follows what was decided above it again.
    Withdraw,
}

impl StatusChange {
    fn stored(self) -> Option<&'static str> {
        match self {
            Self::Keep => None,
            Self::Set(status) => Some(status.into()),
            Self::Withdraw => Some(""),
        }
    }

    fn read(row: &Row, column: usize) -> Result<Self> {
        Ok(match row.get_ref(column)?.as_str_or_null()? {
            None => Self::Keep,
            Some("") => Self::Withdraw,
            Some(_) => Self::Set(parsed(row, column)?),
        })
    }
}

/// What to change about a name.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Mark {
    pub name: Name,
    pub status: StatusChange,
    /// As typed, so it is shown through `inert`. `None` keeps the note.
    pub note: Option<String>,
}

impl Mark {
    pub fn status(name: Name, status: Status) -> Self {
        Self {
            name,
            status: StatusChange::Set(status),
            note: None,
        }
    }

    pub fn note(name: Name, note: &str) -> Self {
        Self {
            name,
            status: StatusChange::Keep,
            note: Some(note.to_owned()),
        }
    }
}

/// A mark, with who made it and when.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Decision {
    pub mark: Mark,
    pub time: Timestamp,
    /// Empty in a project from before authors were recorded.
    pub author: String,
}

impl Decision {
    fn read(row: &Row) -> Result<Self> {
        Ok(Self {
            mark: Mark {
                name: parsed(row, 0)?,
                status: StatusChange::read(row, 1)?,
                note: row.get(2)?,
            },
            time: Timestamp::from_microsecond(row.get(3)?)
                .ok()
                .context(DAMAGED)?,
            author: shown(row, 4)?,
        })
    }

    /// `2 Jan 2027, 14:45, Jo: confirmed, “Copies us”`, safe to show.
    pub fn described(&self) -> String {
        let mut parts = Vec::new();
        match self.mark.status {
            StatusChange::Keep => {}
            StatusChange::Set(status) => parts.push(status.word().to_owned()),
            StatusChange::Withdraw => parts.push("taken back".to_owned()),
        }
        match self.mark.note.as_deref() {
            None => {}
            Some("") => parts.push("note removed".to_owned()),
            Some(note) => parts.push(format!("“{}”", inert(note))),
        }
        let mut text = spoken_time(self.time);
        if !self.author.is_empty() {
            text += &format!(", {}", self.author);
        }
        format!("{text}: {}", parts.join(", "))
    }
}

#[derive(Debug, Default)]
pub struct Marked {
    /// The marks that would undo it.
    pub undo: Vec<Mark>,
    /// The names that covered no host of the project's, and so were added to it.
    pub added: Vec<Name>,
}

/// What has been decided on exactly one name.
#[derive(Default)]
pub(super) struct OwnDecision {
    pub status: Option<Status>,
    /// Greater for a status that was set later.
    pub order: i64,
    pub author: String,
    pub note: String,
}

impl Project {
    /// Who makes the decisions from here on, in place of whoever is logged in.
    pub fn set_author(&mut self, author: &str) {
        self.author = Some(author.trim().to_owned()).filter(|name| !name.is_empty());
    }

    pub(super) fn own_decision(&self, name: &str) -> Result<OwnDecision> {
        let sql = "SELECT id, status, author, note FROM decisions WHERE name = ? ORDER BY id";
        let mut own = OwnDecision::default();
        let mut statement = self.db.prepare_cached(sql)?;
        let mut rows = statement.query([name])?;
        while let Some(row) = rows.next()? {
            match StatusChange::read(row, 1)? {
                StatusChange::Keep => {}
                StatusChange::Withdraw => own.status = None,
                StatusChange::Set(status) => {
                    own.status = Some(status);
                    own.order = row.get(0)?;
                    own.author = shown(row, 2)?;
                }
            }
            if let Some(note) = row.get(3)? {
                own.note = note;
            }
        }
        Ok(own)
    }

    /// The decisions that cover the name, newest first.
    pub fn history(&self, name: &Name) -> Result<Vec<Decision>> {
        let sql = "SELECT name, status, note, time, author FROM decisions
                   WHERE name IN (SELECT value FROM json_each(?)) ORDER BY id DESC";
        self.rows(
            sql,
            [super::columns::json_list(name.up_to_site())],
            Decision::read,
        )
    }

    /// In the order in which they count.
    pub(super) fn all_decisions(&self) -> Result<Vec<Decision>> {
        let sql = "SELECT name, status, note, time, author FROM decisions ORDER BY id";
        self.rows(sql, [], Decision::read)
    }

    pub(super) fn replace_decisions<'d>(
        &self,
        all: impl Iterator<Item = &'d Decision>,
    ) -> Result<()> {
        self.execute("DELETE FROM decisions", [])?;
        for decision in all {
            self.insert_decision(decision)?;
        }
        Ok(())
    }

    /// Who makes the decisions.
    pub fn author(&self) -> String {
        self.author.clone().unwrap_or_else(|| USER.clone())
    }

    /// Decisions that a person asked for beforehand.
    pub(super) fn record(&self, marks: &[Mark], author: &str) -> Result<()> {
        for mark in marks {
            self.insert_decision(&Decision {
                mark: mark.clone(),
                time: Timestamp::now(),
                author: author.to_owned(),
            })?;
        }
        self.follow_decisions_on(marks.iter().map(|mark| &mark.name))?;
        Ok(())
    }

    /// A mark that changes nothing leaves no trace in the history.
    pub fn mark(&mut self, marks: &[Mark]) -> Result<Marked> {
        self.write(|project| {
            let mut marked = Marked::default();
            let author = project.author();
            for mark in marks {
                let Some((mark, undo)) = project.effect_of(mark)? else {
                    continue;
                };
                let decision = Decision {
                    mark,
                    time: Timestamp::now(),
                    author: author.clone(),
                };
                project.insert_decision(&decision)?;
                project.decided.push(decision);
                marked.undo.push(undo);
            }
            marked.undo.reverse();
            marked.added = project.follow_decisions_on(marks.iter().map(|mark| &mark.name))?;
            Ok(marked)
        })
    }

    /// Forgets the notes saved here since a moment, so that one typed key by key is one entry in the history.
    ///
    /// It is for use within the change that saves the note anew.
    pub fn forget_notes_since(&mut self, begun: Timestamp) -> Result<()> {
        let is_so_far =
            |last: &mut Decision| last.time >= begun && last.mark.status == StatusChange::Keep;
        while let Some(Decision { mark, time, .. }) = self.decided.pop_if(is_so_far) {
            let sql = "DELETE FROM decisions WHERE name = ? AND time = ? AND status IS NULL";
            self.execute(sql, (mark.name.ascii(), time.as_microsecond()))?;
        }
        Ok(())
    }

    /// The part of a mark that changes anything, and the mark that would undo that.
    fn effect_of(&self, mark: &Mark) -> Result<Option<(Mark, Mark)>> {
        let own = self.own_decision(mark.name.ascii())?;
        let changes_status = match mark.status {
            StatusChange::Keep => false,
            StatusChange::Withdraw => own.status.is_some(),
            StatusChange::Set(Status::New) => self.standing(&mark.name)?.status != Status::New,
            StatusChange::Set(status) => own.status != Some(status),
        };
        let mut effect = Mark {
            name: mark.name.clone(),
            status: StatusChange::Keep,
            note: None,
        };
        let mut undo = effect.clone();
        if changes_status {
            effect.status = mark.status;
            undo.status = own.status.map_or(StatusChange::Withdraw, StatusChange::Set);
        }
        if mark.note.as_ref().is_some_and(|note| *note != own.note) {
            effect.note = mark.note.clone();
            undo.note = Some(own.note);
        }
        Ok((effect != undo).then_some((effect, undo)))
    }

    fn insert_decision(&self, decision: &Decision) -> Result<()> {
        let Decision { mark, time, author } = decision;
        let sql = "INSERT INTO decisions (name, time, author, status, note) VALUES (?, ?, ?, ?, ?)";
        let time = time.as_microsecond();
        let values = params![
            mark.name.ascii(),
            time,
            author,
            mark.status.stored(),
            mark.note
        ];
        self.execute(sql, values)?;
        Ok(())
    }

    /// Brings the hosts under the names into line. Returns the names that had none, and were added.
    pub(super) fn follow_decisions_on<'n>(
        &self,
        names: impl Iterator<Item = &'n Name>,
    ) -> Result<Vec<Name>> {
        let mut hosts = Vec::new();
        let mut added = Vec::new();
        for name in names {
            let mut covered = self.hosts_under(name)?;
            covered.retain(|host| host.name.up_to_site().any(|parent| parent == name.ascii()));
            if covered.is_empty() {
                added.push(self.insert_host(name, Seen::at(Timestamp::now()), None)?);
            }
            hosts.extend(covered);
        }
        if !added.is_empty() {
            let scorer = self.scorer(self.brands()?)?;
            self.score(&scorer, &added)?;
            self.renew_findings_edition()?;
        }
        hosts.extend(added.iter().cloned());
        self.refresh_standings(&hosts)?;
        self.fold_into_campaigns(&added)?;
        Ok(added.into_iter().map(|host| host.name).collect())
    }

    /// Puts names among the findings whatever their spelling, under a brand if one is given.
    pub fn add_names(&mut self, names: &[Name], brand: Option<&Name>) -> Result<()> {
        self.write(|project| {
            let now = Seen::at(Timestamp::now());
            let mut hosts: Vec<Host> = Vec::new();
            for name in names {
                let host = match project.host(name)? {
                    Some(host) => host,
                    None => project.insert_host(name, now, None)?,
                };
                let sql = "UPDATE hosts SET added = coalesce(added, ?) WHERE id = ?";
                project.execute(sql, (now.to_string(), host.id))?;
                if let Some(brand) = brand {
                    project.tie(&host, brand, Tie::Decision)?;
                }
                hosts.push(host);
            }
            let scorer = project.scorer(project.brands()?)?;
            project.score(&scorer, &hosts)?;
            project.refresh_standings(&hosts)?;
            project.fold_into_campaigns(&hosts)?;
            project.renew_findings_edition()
        })
    }

    /// Records again those that the file lacks, unless it has a later one. Returns how many.
    pub(super) fn restore(&self, decisions: &[Decision]) -> Result<usize> {
        let is_outdated = "SELECT 1 FROM decisions WHERE name = ? AND time >= ?
                           AND (status IS NOT NULL AND ? OR note IS NOT NULL AND ?)";
        let mut restored = Vec::new();
        for decision in decisions {
            let Mark { name, status, note } = &decision.mark;
            let time = decision.time.as_microsecond();
            let values = (
                name.ascii(),
                time,
                status.stored().is_some(),
                note.is_some(),
            );
            if !self.exists(is_outdated, values)? {
                self.insert_decision(decision)?;
                restored.push(name);
            }
        }
        self.follow_decisions_on(restored.iter().copied())?;
        Ok(restored.len())
    }
}
