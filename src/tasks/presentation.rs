//! What a presentation shows about one brand.

use anyhow::{Context, Result};
use itertools::Itertools;

use super::snapshot::Snapshot;
use super::vision::{self, Drawing, USUAL_STRENGTH};
use crate::compute::Hardware;
use crate::lookalike::variant::{self, Registrability, Technique};
use crate::lookalike::{Brand, Finding, Swap, closest_swaps};
use crate::name::Name;
use crate::project::{Filter, Project};
use crate::vision::Strip;

/// Variants are counted among this many of the most dangerous.
const COUNTED: usize = 50_000;

pub struct Show {
    pub brand: Name,
    /// The real name and three fakes, shuffled.
    pub line_up: Vec<Option<Swap>>,
    /// The best fake that its registry would sell, or failing that the best of all.
    pub fake: Swap,
    pub imagined: Vec<Strip>,
    /// Lookalikes with a single change, and all kinds of variant, that the registry allows. `None` if its rules are unknown.
    pub allowed: Option<(usize, usize)>,
    /// `None` for a domain that the project has not checked.
    pub found: Option<usize>,
    pub worst: Vec<Finding>,
}

pub fn prepare(brand: &Brand, project: &Project, snapshot: &Snapshot) -> Result<Show> {
    let is_allowed = |name: &Name| {
        matches!(
            variant::registrability(name),
            Registrability::Allowed { .. }
        )
    };
    let swaps = closest_swaps(brand, snapshot.fonts.likeness(), 60);
    let fake = swaps
        .iter()
        .find(|swap| is_allowed(&swap.name))
        .or(swaps.first())
        .context("No letter of this name has a lookalike to show")?
        .clone();
    let mut line_up = swaps
        .iter()
        .take(3)
        .cloned()
        .map(Some)
        .chain([None])
        .collect_vec();
    fastrand::Rng::with_seed(brand.domain.fingerprint()).shuffle(&mut line_up);
    let drawing = Drawing {
        font: Default::default(),
        count: 6,
        strength: USUAL_STRENGTH,
        seed: 1,
    };
    let imagined = vision::fakes(
        &snapshot.models,
        &brand.domain.unicode(),
        drawing,
        &Hardware::cpu(),
    )?
    .1;
    let variants = variant::variants(brand, &snapshot.models.studio().alphabet, &[]).take(COUNTED);
    let allowed = variants
        .filter(|variant| {
            variant.name.parts().suffix == brand.domain.parts().suffix && is_allowed(&variant.name)
        })
        .collect_vec();
    let single = allowed
        .iter()
        .filter(|variant| {
            matches!(
                variant.technique,
                Technique::Homoglyph | Technique::LetterPair
            )
        })
        .count();
    let imitations = Filter {
        brand: Some(brand.domain.clone()),
        only_imitations: true,
        ..Filter::default()
    };
    let found = project.cases(&imitations)?;
    let scored = found
        .iter()
        .map(|case| &case.finding)
        .filter(|finding| finding.is_scored());
    let is_checked =
        !snapshot.checks.is_empty() && snapshot.brands.iter().any(|own| own.domain == brand.domain);
    Ok(Show {
        brand: brand.domain.clone(),
        line_up,
        fake,
        imagined,
        allowed: (!allowed.is_empty()).then_some((single, allowed.len())),
        found: is_checked.then_some(found.len()),
        worst: scored
            .unique_by(|finding| finding.name.site())
            .take(4)
            .cloned()
            .collect(),
    })
}
