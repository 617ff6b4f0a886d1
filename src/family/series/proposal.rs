//! What a template has to say for a filler, and how that adds up for a candidate.

use super::slots::{Filler, Kind};

const KINDS: usize = 5;
/// For each kind, the fullest template and the best company. Then the measures in [`Signs::add`].
pub const SIGNS: usize = 2 * KINDS + 10;

/// What speaks for one candidate, from all the templates that propose it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Signs(pub [f32; SIGNS]);

impl Signs {
    const TOTAL: usize = 2 * KINDS;

    /// The proposals' worth added up, which ranks the candidates where no backtest can.
    pub fn total(&self) -> f32 {
        self.0[Self::TOTAL]
    }

    pub fn set_total(&mut self, total: f32) {
        self.0[Self::TOTAL] = total;
    }

    pub(super) fn add(&mut self, proposal: &Proposal) {
        let Proposal {
            kind,
            fullness,
            company,
            members,
            closeness,
            beyond,
            run,
            ..
        } = *proposal;
        let chance = proposal.chance();
        let [
            by_kind @ ..,
            total,
            count,
            size,
            spread,
            near,
            past,
            steady,
            sure,
            _,
            _,
        ] = &mut self.0;
        for (most, value) in by_kind[2 * kind as usize..]
            .iter_mut()
            .zip([fullness, company])
        {
            *most = most.max(value);
        }
        (*total, *count) = (*total + proposal.worth, *count + 0.01);
        (*size, *spread) = (
            size.max(members / 100.0),
            *spread + chance * members / 100.0,
        );
        (*near, *past, *steady) = (near.max(closeness), past.max(beyond), steady.max(run));
        *sure = sure.max(chance * members / (members + 8.0));
    }
}

/// A filler for the template of the slot at position `slot`.
#[derive(Clone, Copy)]
pub(super) struct Proposal {
    pub candidate: u64,
    pub slot: u32,
    pub filler: Filler,
    pub kind: Kind,
    pub fullness: f32,
    pub company: f32,
    pub members: f32,
    /// The inverse of the distance to the nearest member of a numbered series.
    pub closeness: f32,
    /// The same, for a number past the highest.
    pub beyond: f32,
    /// How full the series is around that nearest member.
    pub run: f32,
    pub worth: f32,
}

impl Proposal {
    pub fn chance(&self) -> f32 {
        self.fullness.max(self.company)
    }
}
