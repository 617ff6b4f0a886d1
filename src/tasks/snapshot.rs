//! The small things in a project, which the window reads at every frame. Findings are asked for.

use std::hash::BuildHasher;
use std::sync::Arc;

use anyhow::Result;
use itertools::Itertools;

use super::vision::Models;
use crate::glyph::Fonts;
use crate::lookalike::Brand;
use crate::name::Name;
use crate::project::{
    Case, Check, Edition, Editions, List, ListId, Project, Rule, RuleId, Settings, Slot, StoredFont,
};

const LONGEST_BRANDS: usize = 8;

pub struct Snapshot {
    pub editions: Editions,
    pub settings: Settings,
    pub brands: Vec<Brand>,
    /// The few with most letters, which a column of brands must have room for.
    pub longest_brands: Vec<Name>,
    pub lists: Vec<List>,
    /// Newest first.
    pub checks: Vec<Check>,
    pub rules: Vec<(RuleId, Rule)>,
    pub stored_fonts: Vec<StoredFont>,
    pub damaged_fonts: Vec<StoredFont>,
    pub fonts: Fonts,
    pub models: Arc<Models>,
    /// Changes when the models or their fonts do.
    pub models_edition: u64,
    /// Newest first.
    pub analyses: Vec<Edition>,
    pub has_hosts: bool,
    pub has_observations: bool,
}

impl Snapshot {
    /// Returns `earlier` itself if only decisions have changed since.
    pub fn of(project: &Project, earlier: Option<&Arc<Self>>) -> Result<Arc<Self>> {
        project.consistently(|| {
            let editions = project.editions()?;
            if let Some(earlier) = earlier.filter(|earlier| earlier.editions == editions) {
                return Ok(earlier.clone());
            }
            let loaded = project.usable_fonts()?;
            let analyses = project.analyses()?;
            let is_model = |slot: Slot| matches!(slot, Slot::Phishgan | Slot::Identifier);
            let in_use = analyses
                .iter()
                .filter(|edition| is_model(edition.slot))
                .collect_vec();
            let font_keys = loaded.stored.iter().map(|font| font.key).collect_vec();
            let models_edition = rustc_hash::FxBuildHasher.hash_one((in_use, font_keys));
            let models = match earlier {
                Some(earlier) if earlier.models_edition == models_edition => earlier.models.clone(),
                _ => Arc::new(Models::new(Some(project), loaded.fonts.clone())?),
            };
            let brands = project.brands()?;
            let domains = brands.iter().map(|brand| &brand.domain);
            let longest = domains.k_largest_by_key(LONGEST_BRANDS, |domain| domain.unicode().len());
            Ok(Arc::new(Self {
                editions,
                settings: project.settings()?,
                longest_brands: longest.cloned().collect(),
                brands,
                lists: project.lists()?,
                checks: project.checks()?,
                rules: project.rules()?,
                stored_fonts: loaded.stored,
                damaged_fonts: loaded.damaged,
                fonts: loaded.fonts,
                models,
                models_edition,
                analyses,
                has_hosts: project.has_hosts()?,
                has_observations: project.has_observations()?,
            }))
        })
    }

    /// The newest of its kind, of any list.
    pub fn edition(&self, slot: Slot) -> Option<Edition> {
        self.analyses
            .iter()
            .find(|edition| edition.slot == slot)
            .copied()
    }

    pub fn edition_of(&self, slot: Slot, list: Option<ListId>) -> Option<Edition> {
        self.analyses
            .iter()
            .find(|edition| edition.slot == slot && edition.list == list)
            .copied()
    }

    /// Whether a check has anything to look for.
    pub fn can_check(&self) -> bool {
        !self.brands.is_empty()
            || self.settings.watches_confirmed
            || self.lists.iter().any(|list| list.is_watched)
    }

    /// The title of the list that had it first. `None` if only the user has added it.
    pub fn source_of(&self, case: &Case) -> Option<&str> {
        let list = self
            .lists
            .iter()
            .find(|list| Some(list.id) == case.source)?;
        Some(&list.reading.title)
    }

    /// Nothing has been checked or added yet.
    pub fn is_unused(&self) -> bool {
        self.checks.is_empty() && !self.has_hosts
    }
}
