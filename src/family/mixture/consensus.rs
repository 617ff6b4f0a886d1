//! Finds the groups that several fits agree on. One fit alone depends on its start.

use itertools::Itertools;

use super::model::position_of_highest;

/// Components whose members agree less than this, by cosine, are different groups.
const LEAST_AGREEMENT: f32 = 0.2;
/// A group stays if it wins at least this part of the names that it has a share in.
const LEAST_PART_WON: f32 = 0.4;

/// Joins the two most alike of `items` for as long as they are alike enough. Returns the positions in each group.
pub fn agglomerate<T>(
    items: Vec<T>,
    least: f32,
    likeness: impl Fn(&T, &T) -> f32,
    join: impl Fn(&mut T, T),
) -> Vec<Vec<usize>> {
    let mut groups = items
        .into_iter()
        .enumerate()
        .map(|(at, item)| (vec![at], item))
        .collect_vec();
    // For each group, its likeness to each before it.
    let row = |groups: &[(_, T)], own: &T| {
        groups
            .iter()
            .map(|(_, other)| likeness(own, other))
            .collect_vec()
    };
    let mut table = (0..groups.len())
        .map(|at| row(&groups[..at], &groups[at].1))
        .collect_vec();
    loop {
        let pairs =
            (0..groups.len()).flat_map(|later| (0..later).map(move |earlier| (later, earlier)));
        let closest = pairs.max_by(|a, b| table[a.0][a.1].total_cmp(&table[b.0][b.1]));
        let Some((later, earlier)) =
            closest.filter(|&(later, earlier)| table[later][earlier] >= least)
        else {
            return groups.into_iter().map(|(positions, _)| positions).collect();
        };
        let mut take = |at: usize| {
            table.remove(at);
            for row in &mut table[at..] {
                row.remove(at);
            }
            groups.remove(at)
        };
        let (mut positions, mut item) = take(later);
        let (other_positions, other) = take(earlier);
        positions.extend(other_positions);
        join(&mut item, other);
        table.push(row(&groups, &item));
        groups.push((positions, item));
    }
}

/// `fits` has each fit's shares, a row for each of the `names`. Returns each name's group, with gaps in the numbers.
pub fn agree(fits: &[Vec<f32>], names: usize) -> Vec<usize> {
    let width = fits[0].len() / names;
    let components = width * fits.len();
    let held = |name: usize| {
        let shares = fits
            .iter()
            .flat_map(|shares| &shares[name * width..][..width]);
        shares
            .copied()
            .enumerate()
            .filter(|&(_, share)| share > 0.0)
            .collect_vec()
    };
    let held = (0..names).map(held).collect_vec();
    let mut overlaps = vec![vec![0.0; components]; components];
    for shares in &held {
        for &(one, share) in shares {
            for &(other, other_share) in shares {
                overlaps[one][other] += share * other_share;
            }
        }
    }
    let cosine = |(&a, &b): (&usize, &usize)| {
        overlaps[a][b] / (overlaps[a][a] * overlaps[b][b]).sqrt().max(1e-6)
    };
    let mean_cosine = |a: &Vec<usize>, b: &Vec<usize>| {
        a.iter().cartesian_product(b).map(cosine).sum::<f32>() / (a.len() * b.len()) as f32
    };
    let alone = (0..components).map(|component| vec![component]).collect();
    let groups = agglomerate(alone, LEAST_AGREEMENT, mean_cosine, Vec::extend);
    let mut group_of = vec![0; components];
    for (group, members) in groups.iter().enumerate() {
        for &component in members {
            group_of[component] = group;
        }
    }

    let votes = |shares: &Vec<(usize, f32)>| {
        let mut votes = vec![0.0; groups.len()];
        for &(component, share) in shares {
            votes[group_of[component]] += share / fits.len() as f32;
        }
        votes
    };
    let mut ballots = held.iter().map(votes).collect_vec();
    let won = ballots
        .iter()
        .map(|votes| position_of_highest(votes))
        .counts();
    for group in 0..groups.len() {
        let share: f32 = ballots.iter().map(|votes| votes[group]).sum();
        if won
            .get(&group)
            .is_none_or(|&won| (won as f32) < LEAST_PART_WON * share)
        {
            for votes in &mut ballots {
                votes[group] = -1.0;
            }
        }
    }
    ballots
        .iter()
        .map(|votes| position_of_highest(votes))
        .collect()
}
