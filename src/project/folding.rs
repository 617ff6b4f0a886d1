//! Puts hosts into campaigns as they arrive, and as lookups tell where they point.

use std::collections::BTreeMap;

use anyhow::Result;
use itertools::Itertools;
use jiff::civil::Date;
use rayon::prelude::*;
use rusqlite::Row;

use super::Project;
use super::campaigns::CampaignId;
use super::columns::{json_list, parsed, parsed_or_null};
use super::decisions::{Mark, Status};
use super::hosts::{Host, Seen};
use crate::campaign::{Clue, Group, Holder, Joining, Link, Servers};
use crate::campaign::{clues_in_name, clues_in_servers, fold};
use crate::lookalike::{Finding, Kinds, Score};
use crate::name::Name;

const HOSTS_AT_ONCE: usize = 1 << 16;
/// So many holders of a clue are enough for a later name to find their campaign.
const HOLDERS_KEPT: usize = 32;

/// A host that may join a campaign.
struct Member {
    id: i64,
    day: Date,
    campaign: Option<i64>,
    /// Its strongest. It has no brand if the host has none.
    finding: Finding,
}

impl Member {
    fn read(row: &Row) -> Result<Self> {
        let signals = row.get_ref(6)?.as_blob_or_null()?;
        Ok(Self {
            id: row.get(0)?,
            day: parsed::<Seen>(row, 2)?.day,
            campaign: row.get(3)?,
            finding: Finding {
                name: parsed(row, 1)?,
                brand: parsed_or_null(row, 4)?,
                score: Score(row.get::<_, Option<u16>>(5)?.unwrap_or_default()),
                kinds: Kinds::default(),
                grounds: signals.unwrap_or_default().into(),
                precedent: None,
            },
        })
    }

    fn holder(&self) -> Holder {
        Holder {
            host: self.id,
            site: self.finding.name.site().to_owned(),
            campaign: self.campaign,
        }
    }
}

impl Project {
    /// The hosts' findings and standings must be up to date.
    pub(super) fn fold_into_campaigns(&self, hosts: &[Host]) -> Result<()> {
        let has_observations = self.has_observations()?;
        for hosts in hosts.chunks(HOSTS_AT_ONCE) {
            let members = self.members(hosts.iter().map(|host| host.id))?;
            let in_name = |one: &Member| clues_in_name(&one.finding, one.day);
            let mut clues: Vec<Vec<Clue>> = members.par_iter().map(in_name).collect();
            if has_observations {
                for (member, clues) in members.iter().zip(&mut clues) {
                    clues.extend(self.server_clues(&member.finding.name)?);
                }
            }
            let groups = self.groups(&members, clues)?;
            let servers = groups
                .iter()
                .filter(|group| group.clue.link == Link::Server);
            let servers = servers.map(|group| group.clue.clone()).collect_vec();
            for joining in fold(groups) {
                self.join(&joining)?;
            }
            for clue in &servers {
                self.merge_campaigns_on(clue)?;
            }
        }
        Ok(())
    }

    /// After something was learnt of where these names point.
    pub(super) fn fold_by_servers<'n>(&self, names: impl Iterator<Item = &'n Name>) -> Result<()> {
        let mut hosts = Vec::new();
        for name in names {
            hosts.extend(self.hosts_under(name)?);
        }
        let hosts = hosts.into_iter().unique_by(|host| host.id).collect_vec();
        let state = || {
            let sql =
                "SELECT count(*), count(DISTINCT campaign) FROM hosts WHERE campaign IS NOT NULL";
            self.first_row(sql, [], |row| Ok(<(i64, i64)>::try_from(row)?))
        };
        let before = state()?;
        self.fold_into_campaigns(&hosts)?;
        if state()? != before {
            self.renew_findings_edition()?;
        }
        Ok(())
    }

    fn members(&self, hosts: impl Iterator<Item = i64>) -> Result<Vec<Member>> {
        // SQLite takes the other columns from the row that has the maximum.
        let sql = "SELECT h.id, h.name, h.first_seen, h.campaign, b.domain, max(f.score), f.signals
                   FROM json_each(?) CROSS JOIN hosts h ON h.id = value
                   LEFT JOIN findings f ON f.host = h.id LEFT JOIN brands b ON b.id = f.brand
                   WHERE NOT h.is_own AND NOT h.stands_alone GROUP BY h.id ORDER BY h.id";
        self.rows(sql, [json_list(hosts)], Member::read)
    }

    fn server_clues(&self, name: &Name) -> Result<Vec<Clue>> {
        let Some(seen) = self.observation(name)? else {
            return Ok(Vec::new());
        };
        // A provider's tenants all point at the provider.
        if name.provider().is_some() {
            return Ok(Vec::new());
        }
        Ok(clues_in_servers(&Servers {
            addresses: seen.addresses.as_deref().unwrap_or_default(),
            name_servers: seen.name_servers.as_deref().unwrap_or_default(),
            mail_servers: seen.mail_servers.as_deref().unwrap_or_default(),
            owner: seen.owner.as_deref().unwrap_or_default(),
        }))
    }

    /// Each clue with these holders and earlier ones. Stores the clues for those that come later.
    fn groups(&self, members: &[Member], clues: Vec<Vec<Clue>>) -> Result<Vec<Group>> {
        let mut groups = BTreeMap::<i64, Group>::new();
        for (member, clues) in members.iter().zip(clues) {
            let holder = member.holder();
            for clue in clues {
                let holders = Vec::new();
                let group = groups.entry(clue.key).or_insert(Group { clue, holders });
                group.holders.push(holder.clone());
            }
        }
        let is_among_members = |host| members.binary_search_by_key(&host, |one| one.id).is_ok();
        for (&key, group) in &mut groups {
            let mut earlier = self.holders_of(key)?;
            earlier.retain(|holder| !is_among_members(holder.host));
            for holder in group.holders.iter().take(HOLDERS_KEPT) {
                self.execute(
                    "INSERT OR IGNORE INTO clues VALUES (?, ?)",
                    [key, holder.host],
                )?;
            }
            group.holders.extend(earlier);
        }
        Ok(groups.into_values().collect())
    }

    /// The latest first.
    fn holders_of(&self, clue: i64) -> Result<Vec<Holder>> {
        let sql = "SELECT id, name, campaign FROM clues CROSS JOIN hosts ON id = host
                   WHERE clue = ? AND NOT is_own AND NOT stands_alone ORDER BY host DESC LIMIT ?";
        self.rows(sql, [clue, HOLDERS_KEPT as i64], |row| {
            Ok(Holder {
                host: row.get(0)?,
                site: parsed::<Name>(row, 1)?.site().to_owned(),
                campaign: row.get(2)?,
            })
        })
    }

    fn join(&self, joining: &Joining) -> Result<()> {
        let campaign = match joining.campaign {
            Some(campaign) => CampaignId(campaign),
            None => self.insert_campaign(&joining.clues[0].title)?,
        };
        // That some of many owners' names have a `www` is not what holds them together.
        let spans_owners = joining.clues[0].link != Link::Site;
        for clue in &joining.clues {
            let is_founding = joining.campaign.is_none() && !spans_owners;
            if clue.link != Link::Site || is_founding {
                self.add_reason(campaign, &clue.reason, clue.link.is_loose())?;
            }
        }
        self.move_hosts(&joining.hosts, Some(campaign))?;
        if joining.campaign.is_some() {
            self.decide_newcomers(campaign, &joining.hosts)?;
        }
        Ok(())
    }

    /// A server is learnt of after its names were folded, so it alone may join two campaigns.
    fn merge_campaigns_on(&self, server: &Clue) -> Result<()> {
        let campaigns = self.holders_of(server.key)?.into_iter();
        let campaigns = campaigns
            .filter_map(|holder| holder.campaign)
            .sorted()
            .dedup();
        let mut movable = Vec::new();
        for campaign in campaigns {
            let sql =
                "SELECT 1 FROM campaigns WHERE id = ? AND NOT is_fixed AND newcomer_status IS NULL";
            if self.exists(sql, [campaign])? {
                movable.push(CampaignId(campaign));
            }
        }
        if let [oldest, others @ ..] = movable.as_slice() {
            for &other in others {
                self.absorb(*oldest, other)?;
                self.add_reason(*oldest, &server.reason, false)?;
            }
        }
        Ok(())
    }

    /// If the user has asked for it, and some name in the campaign still has that status.
    fn decide_newcomers(&self, campaign: CampaignId, hosts: &[i64]) -> Result<()> {
        let sql =
            "SELECT newcomer_status, newcomer_author FROM campaigns c WHERE id = ? AND EXISTS (
                       SELECT 1 FROM hosts WHERE campaign = c.id AND status = newcomer_status
                   )";
        let read = |row: &Row| Ok((parsed::<Status>(row, 0)?, row.get::<_, String>(1)?));
        let Some((status, author)) = self.first_row(sql, [campaign.0], read)? else {
            return Ok(());
        };
        let author = format!("{author}, for the campaign's newcomers");
        for Member { finding, .. } in self.members(hosts.iter().copied())? {
            let standing = self.standing(&finding.name)?;
            if standing.decided_on.is_none() && standing.hider.is_none() {
                let subject = finding.imitating_site().unwrap_or(finding.name);
                self.record(Mark::status(subject, status), &author)?;
            }
        }
        Ok(())
    }
}
