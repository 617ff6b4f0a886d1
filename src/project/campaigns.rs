//! The campaigns that a project holds, and what a person may do with them.

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use rusqlite::Row;
use rustc_hash::FxHashMap;

use super::Project;
use super::cases::Case;
use super::columns::{count, json_list, parsed, parsed_or_null, shown};
use super::decisions::Status;
use crate::name::{Name, inert};

/// More than this would not be read.
const MOST_REASONS: usize = 4;
/// Reasons that open alike say much the same.
const OPENING_WORDS: usize = 3;
const MOST_TITLE_CHARACTERS: usize = 300;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CampaignId(pub(super) i64);

#[derive(Clone, Debug, PartialEq)]
pub struct Campaign {
    pub id: CampaignId,
    /// No other has it. It is safe to show, and so are the reasons.
    pub title: String,
    /// Why its names are together, a sentence each.
    pub reasons: Vec<String>,
    /// What the user has asked for its newcomers to be decided as.
    pub newcomer_status: Option<Status>,
    /// How many of its names have each status, however faint or hidden. The commonest is first.
    pub by_status: Vec<(Status, u64)>,
}

pub type Campaigns = FxHashMap<CampaignId, Campaign>;

impl Campaign {
    pub fn names(&self) -> u64 {
        self.by_status.iter().map(|(_, names)| names).sum()
    }

    /// What most of its decided names were decided as, and how many those are.
    pub fn verdict(&self) -> Option<(Status, u64)> {
        let mut decided = self.by_status.iter().copied();
        decided.find(|&(status, _)| status != Status::New)
    }

    fn read(row: &Row) -> Result<Self> {
        let reasons = row.get_ref(2)?.as_str()?.lines();
        Ok(Self {
            id: CampaignId(row.get(0)?),
            title: shown(row, 1)?,
            reasons: reasons.map(|line| inert(line).into_owned()).collect(),
            newcomer_status: parsed_or_null(row, 3)?,
            by_status: Vec::new(),
        })
    }
}

impl Project {
    pub fn campaigns_of(&self, cases: &[Case]) -> Result<Campaigns> {
        self.campaigns(cases.iter().filter_map(|case| case.campaign).unique())
    }

    /// `None` if it has been merged into another, or has lost its names.
    pub fn campaign(&self, id: CampaignId) -> Result<Option<Campaign>> {
        Ok(self.campaigns([id].into_iter())?.remove(&id))
    }

    pub fn campaign_titled(&self, title: &str) -> Result<Option<CampaignId>> {
        let sql = "SELECT id FROM campaigns WHERE title = ?";
        self.first_row(sql, [title], |row| Ok(CampaignId(row.get(0)?)))
    }

    fn campaigns(&self, ids: impl Iterator<Item = CampaignId>) -> Result<Campaigns> {
        let ids = json_list(ids.map(|id| id.0));
        self.consistently(|| {
            let sql = "SELECT c.id, title, reasons, newcomer_status
                       FROM json_each(?) CROSS JOIN campaigns c ON c.id = value";
            let campaigns = self.rows(sql, [&ids], Campaign::read)?.into_iter();
            let mut campaigns: Campaigns = campaigns.map(|one| (one.id, one)).collect();
            let sql = "SELECT campaign, status, count(*) FROM hosts
                       WHERE campaign IN (SELECT value FROM json_each(?))
                       GROUP BY campaign, status ORDER BY 3 DESC";
            let read = |row: &Row| Ok((CampaignId(row.get(0)?), parsed(row, 1)?, count(row, 2)?));
            for (id, status, names) in self.rows(sql, [&ids], read)? {
                if let Some(campaign) = campaigns.get_mut(&id) {
                    campaign.by_status.push((status, names));
                }
            }
            Ok(campaigns)
        })
    }

    pub fn rename_campaign(&mut self, id: CampaignId, title: &str) -> Result<()> {
        let title = checked_title(title)?;
        self.write(|project| {
            let is_free = project
                .campaign_titled(&title)?
                .is_none_or(|other| other == id);
            ensure!(is_free, "another campaign is called “{title}”");
            let sql = "UPDATE campaigns SET title = ?, is_edited = 1, is_named = 1 WHERE id = ?";
            ensure!(
                project.execute(sql, (&title, id.0))? > 0,
                "that campaign is gone"
            );
            project.renew_findings_edition()
        })
    }

    /// `None` leaves newcomers to be decided by a person.
    pub fn set_newcomer_status(&mut self, id: CampaignId, status: Option<Status>) -> Result<()> {
        self.write(|project| {
            if let Some(status) = status {
                ensure!(
                    status != Status::Ours,
                    "a newcomer cannot be taken for your own"
                );
                let sql = "SELECT 1 FROM hosts WHERE campaign = ? AND status = ?";
                let is_so_decided = project.exists(sql, (id.0, <&str>::from(status)))?;
                ensure!(
                    is_so_decided,
                    "no name in the campaign is {status}, so its newcomers cannot be"
                );
            }
            let sql = "UPDATE campaigns SET newcomer_status = ?, newcomer_author = ? WHERE id = ?";
            project.execute(sql, (status.map(<&str>::from), project.author(), id.0))?;
            Ok(())
        })
    }

    /// Makes one campaign of the names and of all in their campaigns. The oldest keeps its identity.
    pub fn merge_campaigns(&mut self, names: &[Name], title: &str) -> Result<()> {
        self.write(|project| {
            let (hosts, campaigns) = project.hosts_and_campaigns(names)?;
            ensure!(hosts.len() > 1, "a campaign takes two names or more");
            let merged = match campaigns.first() {
                Some(&oldest) => oldest,
                None => project.insert_campaign(&checked_title(title)?, false)?,
            };
            for &other in campaigns.iter().skip(1) {
                project.absorb(merged, other)?;
            }
            project.move_hosts(&hosts, Some(merged))?;
            project.add_reason(merged, "A person has put them together.")?;
            // What was asked for a part's newcomers was not asked for the whole's.
            project.set_newcomer_status(merged, None)?;
            project.rename_campaign(merged, title)
        })
    }

    /// Takes the names out of their campaigns, to be one of this title or else each to stand alone.
    pub fn split_campaign(&mut self, names: &[Name], title: Option<&str>) -> Result<()> {
        self.write(|project| {
            let (hosts, campaigns) = project.hosts_and_campaigns(names)?;
            project.move_hosts(&hosts, None)?;
            for campaign in campaigns {
                project.execute(
                    "UPDATE campaigns SET is_edited = 1 WHERE id = ?",
                    [campaign.0],
                )?;
            }
            project.drop_emptied_campaigns()?;
            match title {
                Some(title) => project.merge_campaigns(names, title),
                None => project.renew_findings_edition(),
            }
        })
    }

    /// The names' hosts, and the campaigns that those are in, the oldest first.
    fn hosts_and_campaigns(&self, names: &[Name]) -> Result<(Vec<i64>, Vec<CampaignId>)> {
        let mut hosts = Vec::new();
        for name in names.iter().unique() {
            let host = self.host(name)?;
            hosts.push(
                host.with_context(|| format!("{name} is not among the findings"))?
                    .id,
            );
        }
        let sql = "SELECT DISTINCT campaign FROM json_each(?) CROSS JOIN hosts h ON h.id = value
                   WHERE campaign IS NOT NULL ORDER BY campaign";
        let ids = json_list(hosts.iter().copied());
        let campaigns = self.rows(sql, [ids], |row| Ok(CampaignId(row.get(0)?)))?;
        Ok((hosts, campaigns))
    }

    /// A title that is taken gets a number.
    pub(super) fn insert_campaign(&self, title: &str, is_loose: bool) -> Result<CampaignId> {
        let title = inert(title);
        let mut free_title = title.to_string();
        let mut number = 1;
        while self.campaign_titled(&free_title)?.is_some() {
            number += 1;
            free_title = format!("{title} ({number})");
        }
        let sql = "INSERT INTO campaigns (title, reasons, is_loose) VALUES (?, '', ?)";
        self.execute(sql, (free_title, is_loose))?;
        Ok(CampaignId(self.db.last_insert_rowid()))
    }

    fn reasons(&self, id: CampaignId) -> Result<Vec<String>> {
        let sql = "SELECT reasons FROM campaigns WHERE id = ?";
        let reasons = self.first_row(sql, [id.0], |row| Ok(row.get::<_, String>(0)?))?;
        Ok(reasons
            .unwrap_or_default()
            .lines()
            .map(str::to_owned)
            .collect())
    }

    pub(super) fn add_reason(&self, id: CampaignId, reason: &str) -> Result<()> {
        let mut reasons = self.reasons(id)?;
        let is_alike = |known: &String| {
            known
                .split(' ')
                .zip(reason.split(' '))
                .take(OPENING_WORDS)
                .all(|(a, b)| a == b)
        };
        if reasons.len() < MOST_REASONS && !reasons.iter().any(is_alike) {
            reasons.push(reason.to_owned());
        }
        let sql = "UPDATE campaigns SET reasons = ? WHERE id = ?";
        self.execute(sql, (reasons.join("\n"), id.0))?;
        Ok(())
    }

    /// With no campaign, they stand alone from now on.
    pub(super) fn move_hosts(&self, hosts: &[i64], to: Option<CampaignId>) -> Result<()> {
        let sql = "UPDATE hosts SET campaign = ?1, stands_alone = ?1 IS NULL
                   WHERE id IN (SELECT value FROM json_each(?2))";
        self.execute(sql, (to.map(|id| id.0), json_list(hosts.iter().copied())))?;
        Ok(())
    }

    pub(super) fn absorb(&self, into: CampaignId, other: CampaignId) -> Result<()> {
        for reason in self.reasons(other)?.iter().take(1) {
            self.add_reason(into, reason)?;
        }
        self.execute(
            "UPDATE hosts SET campaign = ? WHERE campaign = ?",
            [into.0, other.0],
        )?;
        self.execute("DELETE FROM campaigns WHERE id = ?", [other.0])?;
        Ok(())
    }

    /// One name is no campaign.
    pub(super) fn drop_emptied_campaigns(&self) -> Result<()> {
        self.db.execute_batch(
            "DELETE FROM campaigns WHERE NOT EXISTS (
                 SELECT 1 FROM hosts WHERE campaign = campaigns.id LIMIT 1 OFFSET 1
             );
             UPDATE hosts SET campaign = NULL
             WHERE campaign IS NOT NULL AND campaign NOT IN (SELECT id FROM campaigns);",
        )?;
        Ok(())
    }
}

fn checked_title(typed: &str) -> Result<String> {
    let title = inert(typed.trim()).into_owned();
    ensure!(!title.is_empty(), "a campaign needs a name");
    ensure!(
        title.chars().count() <= MOST_TITLE_CHARACTERS,
        "a campaign's name has at most {MOST_TITLE_CHARACTERS} characters"
    );
    Ok(title)
}
