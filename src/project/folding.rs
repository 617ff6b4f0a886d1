//! Puts hosts into campaigns as they arrive, and as lookups tell where they point.

use std::collections::BTreeMap;

use anyhow::Result;
use itertools::Itertools;
use jiff::civil::Date;
use rayon::prelude::*;
use rusqlite::Row;
use rustc_hash::FxHashSet;

use super::Project;
use super::campaigns::CampaignId;
use super::columns::{json_list, parsed, parsed_or_null};
use super::hosts::{Host, Seen};
use super::newcomers::Newcomer;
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
    is_campaign_loose: bool,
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
            is_campaign_loose: row.get(7)?,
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
            is_campaign_loose: self.is_campaign_loose,
        }
    }
}

impl Project {
    /// The hosts' findings and standings must be up to date. Returns those that joined an earlier campaign.
    pub(super) fn fold_into_campaigns(&self, hosts: &[Host]) -> Result<Vec<Newcomer>> {
        let has_observations = self.has_observations()?;
        let split_off = self.hosts("SELECT id, name FROM hosts WHERE stands_alone", [])?;
        let split_off: FxHashSet<&str> = split_off.iter().map(|host| host.name.site()).collect();
        let mut newcomers = Vec::new();
        for hosts in hosts.chunks(HOSTS_AT_ONCE) {
            let mut members = self.members(hosts)?;
            if !split_off.is_empty() {
                members.retain(|one| !split_off.contains(one.finding.name.site()));
            }
            let in_name = |one: &Member| clues_in_name(&one.finding, one.day);
            let mut clues: Vec<Vec<Clue>> = members.par_iter().map(in_name).collect();
            if has_observations {
                for (member, clues) in members.iter().zip(&mut clues) {
                    clues.extend(self.server_clues(&member.finding.name)?);
                }
            }
            let groups = self.groups(&members, clues)?;
            let sure_mates = sure_mates(&groups);
            let servers = groups
                .iter()
                .filter(|group| group.clue.link == Link::Server);
            let servers = servers.map(|group| group.clue.clone()).collect_vec();
            for joining in fold(groups) {
                self.join(&joining)?;
                let Some(campaign) = joining.campaign else {
                    continue;
                };
                for member in joining
                    .hosts
                    .iter()
                    .filter_map(|&host| find(&members, host))
                {
                    newcomers.push(Newcomer {
                        host: member.id,
                        finding: member.finding.clone(),
                        campaign: CampaignId(campaign),
                        is_surely_of_it: sure_mates.contains(&(member.id, campaign)),
                    });
                }
            }
            for clue in &servers {
                self.merge_campaigns_on(clue)?;
            }
        }
        Ok(newcomers)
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

    /// In the order of their ids.
    fn members(&self, hosts: &[Host]) -> Result<Vec<Member>> {
        // SQLite takes the other columns from the row that has the maximum.
        let sql = "SELECT h.id, h.name, h.first_seen, h.campaign, b.domain, max(f.score), f.signals,
                       h.campaign IS NOT NULL AND (SELECT is_loose FROM campaigns WHERE id = h.campaign)
                   FROM json_each(?) CROSS JOIN hosts h ON h.id = value
                   LEFT JOIN findings f ON f.host = h.id LEFT JOIN brands b ON b.id = f.brand
                   WHERE NOT h.is_own GROUP BY h.id ORDER BY h.id";
        self.rows(
            sql,
            [json_list(hosts.iter().map(|host| host.id))],
            Member::read,
        )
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
        for (&key, group) in &mut groups {
            let mut earlier = self.holders_of(&group.clue)?;
            earlier.retain(|holder| find(members, holder.host).is_none());
            for holder in group.holders.iter().take(HOLDERS_KEPT) {
                self.execute(
                    "INSERT OR IGNORE INTO clues VALUES (?, ?)",
                    [key, holder.host],
                )?;
            }
            group.holders.extend(earlier);
        }
        Ok(groups
            .into_values()
            .filter(|group| group.holders.len() > 1)
            .collect())
    }

    /// The latest first.
    fn holders_of(&self, clue: &Clue) -> Result<Vec<Holder>> {
        let sql = "SELECT h.id, name, campaign,
                       campaign IS NOT NULL AND (SELECT is_loose FROM campaigns WHERE id = campaign)
                   FROM clues CROSS JOIN hosts h ON h.id = host
                   WHERE clue = ? AND NOT is_own AND NOT stands_alone ORDER BY host DESC";
        let mut statement = self.db.prepare_cached(sql)?;
        let mut rows = statement.query([clue.key])?;
        let mut holders = Vec::new();
        while holders.len() < HOLDERS_KEPT
            && let Some(row) = rows.next()?
        {
            let name: Name = parsed(row, 1)?;
            // A name may have moved since.
            if clue.link != Link::Server || self.server_clues(&name)?.contains(clue) {
                holders.push(Holder {
                    host: row.get(0)?,
                    site: name.site().to_owned(),
                    campaign: row.get(2)?,
                    is_campaign_loose: row.get(3)?,
                });
            }
        }
        Ok(holders)
    }

    fn join(&self, joining: &Joining) -> Result<()> {
        let campaign = match joining.campaign {
            Some(campaign) => CampaignId(campaign),
            None => {
                let is_loose = joining.clues.iter().any(|clue| clue.link.is_loose());
                self.insert_campaign(&joining.clues[0].title, is_loose)?
            }
        };
        // That some of many owners' names have a `www` is not what holds them together.
        let spans_owners = joining.clues[0].link != Link::Site;
        for clue in &joining.clues {
            let is_founding = joining.campaign.is_none() && !spans_owners;
            if clue.link != Link::Site || is_founding {
                self.add_reason(campaign, &clue.reason)?;
            }
        }
        self.move_hosts(&joining.hosts, Some(campaign))
    }

    /// A server is learnt of after its names were folded, so it alone may join two undecided campaigns.
    fn merge_campaigns_on(&self, server: &Clue) -> Result<()> {
        let campaigns = self.holders_of(server)?.into_iter();
        let campaigns = campaigns
            .filter_map(|holder| holder.campaign)
            .sorted()
            .dedup();
        let mut movable = Vec::new();
        for campaign in campaigns {
            let sql =
                "SELECT 1 FROM campaigns WHERE id = ?1 AND NOT is_loose AND NOT is_edited
                       AND NOT EXISTS (SELECT 1 FROM hosts WHERE campaign = ?1 AND status <> 'new')";
            if self.exists(sql, [campaign])? {
                movable.push(CampaignId(campaign));
            }
        }
        if let [oldest, others @ ..] = movable.as_slice() {
            for &other in others {
                self.absorb(*oldest, other)?;
                self.add_reason(*oldest, &server.reason)?;
            }
        }
        Ok(())
    }
}

fn find(members: &[Member], host: i64) -> Option<&Member> {
    let position = members.binary_search_by_key(&host, |one| one.id).ok()?;
    Some(&members[position])
}

/// Pairs of a host that is in no campaign, and a campaign that has its domain, its label or its series.
fn sure_mates(groups: &[Group]) -> FxHashSet<(i64, i64)> {
    let mut mates = FxHashSet::default();
    for group in groups.iter().filter(|group| group.clue.link < Link::Server) {
        for campaign in group
            .holders
            .iter()
            .filter_map(|holder| holder.campaign)
            .unique()
        {
            let free = group
                .holders
                .iter()
                .filter(|holder| holder.campaign.is_none());
            mates.extend(free.map(|holder| (holder.host, campaign)));
        }
    }
    mates
}
