//! Joins the names that have clues in common. A campaign that exists only ever gains names.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::clue::{Clue, Link};

/// A host that has a clue.
#[derive(Clone, Debug)]
pub struct Holder {
    pub host: i64,
    pub site: String,
    pub campaign: Option<i64>,
    /// A loose clue has made its campaign, so another may add to it.
    pub is_campaign_loose: bool,
}

pub struct Group {
    pub clue: Clue,
    pub holders: Vec<Holder>,
}

impl Group {
    fn sites(&self) -> usize {
        self.holders
            .iter()
            .map(|holder| &holder.site)
            .unique()
            .count()
    }
}

/// Hosts that were in no campaign, and now belong to one.
#[derive(Debug, Default)]
pub struct Joining {
    /// `None` for a new one.
    pub campaign: Option<i64>,
    pub hosts: Vec<i64>,
    /// Those that joined them. The first spans the most owners.
    pub clues: Vec<Clue>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Node {
    Campaign(i64),
    Host(i64),
}

/// A set that sure clues have made of so many owners' names is a campaign as it stands.
const FEWEST_SITES_OF_A_CLOSED_SET: usize = 3;

/// Disjoint sets of hosts. One that has a campaign is led by it, and none has two.
#[derive(Default)]
struct Sets {
    above: FxHashMap<Node, Node>,
    /// The leaders of the sets that a loose clue has made.
    loose: FxHashSet<Node>,
    /// The leaders of the sets that no loose clue may touch.
    closed: FxHashSet<Node>,
}

impl Sets {
    fn leader(&mut self, node: Node) -> Node {
        let mut leader = node;
        while let Some(&above) = self.above.get(&leader) {
            leader = above;
        }
        if leader != node {
            self.above.insert(node, leader);
        }
        leader
    }

    fn leader_of(&mut self, holder: &Holder) -> Node {
        self.leader(
            holder
                .campaign
                .map_or(Node::Host(holder.host), Node::Campaign),
        )
    }

    /// Joins all the holders, to the campaign that has most of them if any does.
    fn join_surely(&mut self, group: &Group) -> Option<Node> {
        let leaders = group.holders.iter().map(|holder| self.leader_of(holder));
        let (in_campaigns, free): (Vec<_>, Vec<_>) =
            leaders.partition(|leader| matches!(leader, Node::Campaign(_)));
        let sites = group.sites();
        if sites < group.clue.link.fewest_sites() {
            return None;
        }
        let target = commonest(&in_campaigns).map_or_else(|| free[0], |(leader, _)| leader);
        if sites >= FEWEST_SITES_OF_A_CLOSED_SET
            || free.iter().any(|leader| self.closed.contains(leader))
        {
            self.closed.insert(target);
        }
        self.gather(&free, target)
    }

    /// Joins the holders that no other loose clue has taken: to a set that the clue is typical of, or else to each other.
    fn join_loosely(&mut self, group: &Group) -> Option<Node> {
        let mut taken = Vec::new();
        let mut free = Vec::new();
        for holder in &group.holders {
            let leader = self.leader_of(holder);
            if holder.is_campaign_loose || self.loose.contains(&leader) {
                taken.push(leader);
            } else if matches!(leader, Node::Host(_)) && !self.closed.contains(&leader) {
                free.push(leader);
            }
        }
        // Names that are surely together are one piece of evidence.
        let free = free.into_iter().unique().collect_vec();
        let fewest = group.clue.link.fewest_sites();
        let is_typical = |&(_, count): &(Node, usize)| {
            let has_most = 2 * count >= taken.len() + free.len() && count + free.len() >= fewest;
            has_most || (2 * count >= taken.len() && count >= fewest)
        };
        let target = match commonest(&taken).filter(is_typical) {
            Some((leader, _)) => leader,
            None if free.len() >= fewest => free[0],
            None => return None,
        };
        self.loose.insert(target);
        self.gather(&free, target)
    }

    /// Returns the target if any of the leaders was not that already.
    fn gather(&mut self, leaders: &[Node], target: Node) -> Option<Node> {
        let mut joined = None;
        for &leader in leaders.iter().filter(|&&leader| leader != target) {
            self.above.insert(leader, target);
            joined = Some(target);
        }
        joined
    }
}

fn commonest(leaders: &[Node]) -> Option<(Node, usize)> {
    let counts = leaders.iter().copied().counts();
    counts
        .into_iter()
        .max_by_key(|&(leader, count)| (count, leader))
}

pub fn fold(mut groups: Vec<Group>) -> Vec<Joining> {
    // The sure clues go first. Of the loose ones, the most widely held is the least likely to be chance.
    groups.sort_by_key(|group| {
        let link = group.clue.link;
        (
            link.min(Link::Misspelling),
            Reverse(group.holders.len()),
            link,
            group.clue.key,
        )
    });
    let mut sets = Sets::default();
    let mut joins = Vec::new();
    for group in &groups {
        let joined = if group.clue.link.is_loose() {
            sets.join_loosely(group)
        } else {
            sets.join_surely(group)
        };
        if let Some(target) = joined {
            joins.push((target, group));
        }
    }

    joins.sort_by_cached_key(|(_, group)| Reverse(group.sites()));
    let mut joinings = BTreeMap::<Node, Joining>::new();
    for (target, group) in joins {
        let joining = joinings.entry(sets.leader(target)).or_default();
        joining.clues.push(group.clue.clone());
    }
    let holders = groups.iter().flat_map(|group| &group.holders);
    for holder in holders.unique_by(|holder| holder.host) {
        if holder.campaign.is_none()
            && let Some(joining) = joinings.get_mut(&sets.leader_of(holder))
        {
            joining.hosts.push(holder.host);
        }
    }
    for (leader, joining) in &mut joinings {
        if let Node::Campaign(campaign) = *leader {
            joining.campaign = Some(campaign);
        }
    }
    joinings.into_values().collect()
}
