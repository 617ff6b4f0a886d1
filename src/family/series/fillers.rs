//! The numbers and letters that a template lacks, and how full it is around each.

use itertools::Itertools;

use super::proposal::Proposal;

pub(super) type Note<'a> = dyn FnMut(&[u8], &dyn Fn(&mut Proposal)) + 'a;

/// Numbers of one length, in order: the gaps between members, and a stretch past each.
pub(super) fn numbers(texts: &[&[u8]], least: f32, note: &mut Note) {
    /// Fullness is judged from this many members on either side.
    const NEIGHBOURS: usize = 6;
    let length = texts[0].len();
    let values = texts
        .iter()
        .map(|text| {
            text.iter()
                .fold(0, |value, digit| value * 10 + i64::from(digit - b'0'))
        })
        .collect_vec();
    let (limit, last) = (10_i64.pow(length as u32), values.len() - 1);
    let overall = last as f32 / limit as f32;
    let around = |at: usize| {
        let (low, high) = (at.saturating_sub(NEIGHBOURS), (at + NEIGHBOURS).min(last));
        (high - low) as f32 / (values[high] - values[low] + 4) as f32
    };
    for above in 0..=values.len() {
        let sides = [above.checked_sub(1), (above <= last).then_some(above)]
            .map(|at| at.map(|at| (values[at], around(at))));
        let (from, to) = (
            sides[0].map_or(0, |side| side.0 + 1),
            sides[1].map_or(limit, |side| side.0),
        );
        // A gap much longer than its neighbours' is likely to be a real one.
        let doubt = |run: f32, distance: i64| 1.0 / (1.0 + (run * distance as f32 / 1.5).powi(2));
        let reach = if overall >= least {
            limit
        } else {
            sides
                .iter()
                .flatten()
                .map(|&(_, run)| {
                    if run >= least / 2.0 {
                        (4.0 / run) as i64 + 8
                    } else {
                        0
                    }
                })
                .max()
                .unwrap_or(0)
        };
        for value in (from..to.min(from + reach)).chain((from + reach).max(to - reach)..to) {
            let near = sides
                .iter()
                .flatten()
                .map(|&(member, run)| ((member - value).abs(), run));
            let fullness = near
                .clone()
                .map(|(distance, run)| run * doubt(run, distance))
                .sum::<f32>()
                / 2.0;
            let Some((distance, run)) = near.min_by_key(|side| side.0) else {
                continue;
            };
            let beyond = if above > last {
                1.0 / distance as f32
            } else {
                0.0
            };
            if fullness.max(overall).max(beyond * run) >= least {
                let digits = (0..length)
                    .rev()
                    .map(|place| b'0' + (value / 10_i64.pow(place as u32) % 10) as u8)
                    .collect_vec();
                note(&digits, &|proposal| {
                    *proposal = Proposal {
                        fullness: fullness.max(overall),
                        closeness: 1.0 / distance as f32,
                        beyond,
                        run,
                        ..*proposal
                    }
                });
            }
        }
    }
}

/// Letters of one length: all of them if the template is full enough, and `aa`, `bb` if it has such.
pub(super) fn letters(texts: &[&[u8]], least: f32, note: &mut Note) {
    let length = texts[0].len();
    let (overall, highest) = (
        (texts.len() - 1) as f32 / 26_f32.powi(length as i32),
        texts[texts.len() - 1],
    );
    for text in (0..length)
        .map(|_| b'a'..=b'z')
        .multi_cartesian_product()
        .take_while(|_| overall >= least)
    {
        let beyond = if length == 1 && text[0] > highest[0] {
            1.0 / f32::from(text[0] - highest[0])
        } else {
            0.0
        };
        note(&text, &|proposal| {
            *proposal = Proposal {
                fullness: overall,
                beyond,
                run: overall,
                ..*proposal
            }
        });
    }
    let repeated = texts
        .iter()
        .filter(|text| length > 1 && text.iter().all_equal())
        .count();
    for letter in (b'a'..=b'z').filter(|_| repeated > 1) {
        note(&vec![letter; length], &|proposal| {
            proposal.fullness = proposal.fullness.max((repeated - 1) as f32 / 26.0)
        });
    }
}
