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
}

pub struct Group {
    pub clue: Clue,
    pub holders: Vec<Holder>,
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

/// Disjoint sets of hosts. One that has a campaign is led by it, and none has two.
#[derive(Default)]
struct Sets {
    above: FxHashMap<Node, Node>,
    /// The leaders of the sets that a loose clue has made.
    loose: FxHashSet<Node>,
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

    /// It takes in others, and joins none.
    fn is_settled(&self, leader: Node) -> bool {
        matches!(leader, Node::Campaign(_)) || self.loose.contains(&leader)
    }

    /// Returns the leader that the group's free hosts have joined, if any did.
    fn join(&mut self, group: &Group) -> Option<Node> {
        let link = group.clue.link;
        let mut settled = Vec::new();
        let mut free = Vec::new();
        let mut free_sites = FxHashSet::default();
        for holder in &group.holders {
            let leader = self.leader_of(holder);
            if self.is_settled(leader) {
                settled.push(leader);
            } else {
                free.push(leader);
                free_sites.insert(&holder.site);
            }
        }
        let counts = settled.into_iter().counts();
        let largest = counts
            .into_iter()
            .max_by_key(|&(leader, count)| (count, leader));
        let takes_them_in = |&(_, count): &(Node, usize)| {
            let is_typical = !link.is_loose() || 2 * count >= group.holders.len();
            is_typical && count + free_sites.len() >= link.fewest_sites()
        };
        let target = match largest.filter(takes_them_in) {
            Some((leader, _)) => leader,
            None if free_sites.len() >= link.fewest_sites() => free[0],
            None => return None,
        };
        let mut has_joined = false;
        for leader in free {
            if leader != target {
                self.above.insert(leader, target);
                has_joined = true;
            }
        }
        if has_joined && link.is_loose() {
            self.loose.insert(target);
        }
        has_joined.then_some(target)
    }
}

pub fn fold(mut groups: Vec<Group>) -> Vec<Joining> {
    groups.retain(|group| group.holders.len() > 1);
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
        if let Some(target) = sets.join(group) {
            joins.push((target, group));
        }
    }

    let sites = |group: &Group| {
        group
            .holders
            .iter()
            .map(|holder| &holder.site)
            .unique()
            .count()
    };
    joins.sort_by_cached_key(|(_, group)| Reverse(sites(group)));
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
