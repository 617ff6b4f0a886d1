//! Pattern completion: names come in series, so fill their gaps and continue them.
//!
//! A template is a name with one free slot, such as `bet###.com` or `name.@`. It proposes the fillers that its kind of slot
//! allows, by how full it already is, and those that keep company with its own fillers in other templates.

mod fillers;
mod outlook;
mod proposal;
mod slots;

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use strum::IntoEnumIterator;

pub use proposal::{SIGNS, Signs};

use self::fillers::{letters, numbers};
use self::outlook::Outlook;
use self::proposal::Proposal;
use self::slots::{Filler, Kind, Slot, filler, text_of};
use super::backtest::NameSet;
use super::body_and_suffix;
use super::forecast::Aim;
use crate::name::Name;
use crate::progress::{Cancelled, Progress};

type Companions = Vec<(Filler, f32)>;
/// A filler's usual companions are remembered up to this many.
const COMPANIONS: usize = 48;
/// A template with more members than this says little about any two of them.
const CLOSE_COMPANY: usize = 40;

const LEAST_PROPOSALS: usize = 1000;

/// No proposal is made below this worth.
const LEAST_WORTH: f32 = 0.001;

/// A name that would complete a series.
pub struct Completion {
    pub name: Name,
    pub signs: Signs,
    /// The positions of the known names that led to it. One may stand twice.
    pub sources: [u32; 2],
}

struct Templates<'a> {
    names: &'a [Name],
    /// Sorted, so that the members of a template are together.
    slots: Vec<Slot>,
    /// For each filler, the chance that a template which has it also has each of its usual companions.
    company: FxHashMap<(Kind, Filler), Companions>,
}

impl<'a> Templates<'a> {
    fn new(names: &'a [Name]) -> Self {
        let bodies: Vec<_> = names
            .par_iter()
            .map(|name| body_and_suffix(name).0)
            .collect();
        let slots = Kind::iter()
            .map(|kind| slots::of_kind(kind, names, &bodies))
            .concat();
        let mut templates = Self {
            names,
            slots,
            company: FxHashMap::default(),
        };
        templates.company = Kind::iter()
            .collect_vec()
            .into_par_iter()
            .flat_map_iter(|kind| templates.company_in(kind))
            .collect();
        templates
    }

    fn filler(&self, slot: &Slot) -> Filler {
        filler(
            &self.names[slot.name as usize].ascii().as_bytes()[slot.start.into()..slot.end.into()],
        )
    }

    fn company_in(&self, kind: Kind) -> Vec<((Kind, Filler), Companions)> {
        let of_kind = || {
            self.slots
                .chunk_by(|a, b| a.template == b.template)
                .filter(move |members| members[0].kind == kind && members.len() <= CLOSE_COMPANY)
        };
        let mut together = FxHashMap::<Filler, (f32, FxHashMap<Filler, f32>)>::default();
        for members in of_kind().filter(|members| members.len() > 1) {
            let fillers = members.iter().map(|slot| self.filler(slot)).collect_vec();
            for one in &fillers {
                let (seen, others) = together.entry(*one).or_default();
                *seen += 1.0;
                for other in fillers.iter().filter(|&other| other != one) {
                    *others.entry(*other).or_default() += 1.0;
                }
            }
        }
        let usual = |(one, (seen, others)): (Filler, (f32, FxHashMap<Filler, f32>))| {
            let often = others
                .into_iter()
                .filter(|&(_, count)| count > 1.0)
                .k_largest_by(COMPANIONS, |a, b| a.1.total_cmp(&b.1).then(a.0.cmp(&b.0)));
            (
                (kind, one),
                often
                    .map(|(other, count)| (other, (count - 0.75) / (seen + 3.0)))
                    .collect_vec(),
            )
        };
        together
            .into_iter()
            .map(usual)
            .filter(|(_, companions)| !companions.is_empty())
            .collect()
    }

    /// Every filler that the template lacks and that has at least the chance `least`.
    fn propose(
        &self,
        first: usize,
        members: &[Slot],
        outlook: Option<&Outlook>,
        least: f32,
    ) -> Vec<Proposal> {
        let (kind, size) = (members[0].kind, members.len() as f32);
        let fillers = members
            .iter()
            .map(|slot| self.filler(slot))
            .sorted_unstable()
            .collect_vec();
        let blank = Proposal {
            candidate: 0,
            slot: first as u32,
            filler: Filler::default(),
            kind,
            fullness: 0.0,
            company: 0.0,
            members: size,
            closeness: 0.0,
            beyond: 0.0,
            run: 0.0,
            worth: 0.0,
        };
        let name = self.names[members[0].name as usize].ascii().as_bytes();
        let (before, after, mut text) = (
            &name[..members[0].start.into()],
            &name[members[0].end.into()..],
            Vec::new(),
        );
        let prospects = outlook.map(|outlook| outlook.prospects(kind, before, after));
        let worth = |proposal: &Proposal| {
            prospects.map_or(proposal.chance(), |prospects| prospects.worth(proposal))
        };
        // For what comes next, fullness counts only in a counter. Elsewhere it is noted where it is high, for the ranker.
        let least_full = prospects.map_or(least, |prospects| {
            if prospects.follows_a_word {
                least.min(0.004)
            } else {
                least.max(0.1)
            }
        });
        let mut found = FxHashMap::<Filler, Proposal>::default();
        // Company was counted among templates with company, which few lone names will turn out to be.
        let trust = if members.len() == 1 {
            0.06
        } else {
            (size - 1.0) / size * size.min(12.0).sqrt() / size
        };
        // Most templates are lone names, whose proposals can be judged one by one.
        let may_pass = |&&(filler, chance): &&(Filler, f32)| {
            members.len() > 1
                || worth(&Proposal {
                    filler,
                    company: trust * chance,
                    ..blank
                }) >= least
        };
        for (other, chance) in fillers
            .iter()
            .filter_map(|one| self.company.get(&(kind, *one)))
            .flatten()
            .filter(may_pass)
        {
            found.entry(*other).or_insert(blank).company += trust * chance;
        }
        if members.len() > 1 {
            let mut note = |text: &[u8], change: &dyn Fn(&mut Proposal)| {
                change(found.entry(filler(text)).or_insert(blank))
            };
            let by_length = fillers
                .iter()
                .map(text_of)
                .sorted_by_key(|text| text.len())
                .chunk_by(|text| text.len());
            for (length, texts) in &by_length {
                let texts = texts.collect_vec();
                match kind {
                    Kind::Number | Kind::Digits if length <= 9 => {
                        numbers(&texts, least_full, &mut note)
                    }
                    Kind::Letters => letters(&texts, least_full, &mut note),
                    _ => {}
                }
            }
        }
        let wanted = found
            .into_iter()
            .map(|(filler, proposal)| Proposal { filler, ..proposal });
        let wanted = wanted.filter(|proposal| {
            worth(proposal) >= least && fillers.binary_search(&proposal.filler).is_err()
        });
        let identified = wanted.map(|proposal| {
            text.clear();
            for part in [before, text_of(&proposal.filler), after] {
                text.extend_from_slice(part);
            }
            Proposal {
                candidate: crate::name::fingerprint(&text),
                worth: worth(&proposal),
                ..proposal
            }
        });
        identified.collect()
    }

    /// The members of the proposal's template that stand on either side of its name.
    fn neighbours(&self, proposal: &Proposal, name: &Name) -> [u32; 2] {
        let members = &self.slots[proposal.slot as usize..][..proposal.members as usize];
        let after = members.partition_point(|slot| self.names[slot.name as usize] < *name);
        let first = after.saturating_sub(1).min(members.len().saturating_sub(2));
        [first, first + 1].map(|at| members[at.min(members.len() - 1)].name)
    }

    fn name(&self, proposal: &Proposal) -> Option<Name> {
        let slot = &self.slots[proposal.slot as usize];
        let name = self.names[slot.name as usize].ascii();
        let text = [
            &name[..slot.start.into()],
            std::str::from_utf8(text_of(&proposal.filler)).ok()?,
            &name[slot.end.into()..],
        ]
        .concat();
        let (body, suffix) = text.rsplit_once('.')?;
        super::valid_name(body, suffix)
    }
}

/// The best names that complete the series in `names`, enough to choose `count` from, the likeliest first.
/// None of them is in `names`, which are sorted.
pub fn complete(
    names: &[Name],
    aim: Aim,
    count: usize,
    progress: &Progress,
) -> Result<Vec<Completion>, Cancelled> {
    // Several proposals may make one name, and a ranker needs more names than are asked for to choose among.
    let most = (16 * count)
        .max((4 * names.len()).min(400_000))
        .min(2 * count + 4_000_000)
        .max(LEAST_PROPOSALS);
    let (templates, outlook) = rayon::join(
        || Templates::new(names),
        || (aim == Aim::Next).then(|| Outlook::of(names)),
    );
    let known: NameSet = names.par_iter().map(Name::fingerprint).collect();
    let mut start = 0;
    let groups = templates
        .slots
        .chunk_by(|a, b| a.template == b.template)
        .map(|members| {
            start += members.len();
            (start - members.len(), members)
        });
    let (mut proposals, mut least) = (Vec::<Proposal>::new(), LEAST_WORTH);
    let keep_best = |proposals: &mut Vec<Proposal>| {
        let better = |a: &Proposal, b: &Proposal| {
            b.worth
                .total_cmp(&a.worth)
                .then((a.candidate, a.slot).cmp(&(b.candidate, b.slot)))
        };
        let bar = (proposals.len() > most)
            .then(|| proposals.select_nth_unstable_by(most, better).1.worth);
        proposals.truncate(most);
        bar
    };
    // The bar rises as proposals pile up, so that a long list takes one pass and holds no more of them than a short one.
    // The largest templates come first, since they would make the most.
    let (large, small): (Vec<_>, Vec<_>) =
        groups.partition(|(_, members)| members.len() > CLOSE_COMPANY);
    for groups in large.chunks(32).chain(small.chunks(4096)) {
        progress.advance(0)?;
        let of_group = |&(first, members): &(usize, &[Slot])| {
            templates.propose(
                first,
                members,
                outlook.as_ref(),
                least.max(members.len() as f32 / (4 * most) as f32),
            )
        };
        proposals.par_extend(
            groups
                .par_iter()
                .flat_map_iter(of_group)
                .filter(|new| !known.contains(&new.candidate)),
        );
        if proposals.len() > most + most / 2 {
            least = keep_best(&mut proposals).unwrap_or(least);
        }
    }
    keep_best(&mut proposals);
    proposals.par_sort_unstable_by_key(|proposal| (proposal.candidate, proposal.slot));
    let gather = |proposals: &[Proposal]| {
        let (name, mut signs) = (templates.name(&proposals[0])?, Signs::default());
        for proposal in proposals.iter() {
            signs.add(proposal);
        }
        let body = body_and_suffix(&name).0;
        signs.0[SIGNS - 2..].copy_from_slice(&[
            body.len() as f32 / 100.0,
            body.bytes().filter(u8::is_ascii_digit).count() as f32 / 100.0,
        ]);
        // A full template of three says less than a half full one of a hundred.
        let weight = |proposal: &Proposal| proposal.worth * proposal.members.sqrt();
        let best = proposals
            .iter()
            .max_by(|a, b| weight(a).total_cmp(&weight(b)))?;
        Some(Completion {
            sources: templates.neighbours(best, &name),
            name,
            signs,
        })
    };
    let by_name = proposals.par_chunk_by(|a, b| a.candidate == b.candidate);
    let mut completions: Vec<_> = by_name.filter_map(gather).collect();
    completions.par_sort_by(|a, b| b.signs.total().total_cmp(&a.signs.total()));
    Ok(completions)
}
