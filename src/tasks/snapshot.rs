//! The small things in a project, which the window reads at every frame. Findings are asked for.

use std::hash::BuildHasher;
use std::sync::Arc;

use anyhow::Result;
use itertools::Itertools;

use super::vision::Models;
use crate::glyph::Fonts;
use crate::lookalike::Brand;
use crate::project::{Check, Edition, Editions, List, Project, Rule, Settings, Slot, StoredFont};

pub struct Snapshot {
    pub editions: Editions,
    pub settings: Settings,
    pub brands: Vec<Brand>,
    pub lists: Vec<List>,
    /// Newest first.
    pub checks: Vec<Check>,
    pub rules: Vec<Rule>,
    pub stored_fonts: Vec<StoredFont>,
    pub damaged_fonts: Vec<StoredFont>,
    pub fonts: Fonts,
    pub models: Arc<Models>,
    /// Changes when the models or their fonts do.
    pub models_edition: u64,
    filled_slots: Vec<(Slot, Edition)>,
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
            let filled_slots = project.filled_slots()?;
            let is_model = |slot: Slot| matches!(slot, Slot::Phishgan | Slot::Identifier);
            let in_use = filled_slots
                .iter()
                .filter(|(slot, _)| is_model(*slot))
                .collect_vec();
            let font_keys = loaded.stored.iter().map(|font| font.key).collect_vec();
            let models_edition = rustc_hash::FxBuildHasher.hash_one((in_use, font_keys));
            let models = match earlier {
                Some(earlier) if earlier.models_edition == models_edition => earlier.models.clone(),
                _ => Arc::new(Models::new(Some(project), loaded.fonts.clone())?),
            };
            Ok(Arc::new(Self {
                editions,
                settings: project.settings()?,
                brands: project.brands()?,
                lists: project.lists()?,
                checks: project.checks()?,
                rules: project.rules()?,
                stored_fonts: loaded.stored,
                damaged_fonts: loaded.damaged,
                fonts: loaded.fonts,
                models,
                models_edition,
                filled_slots,
                has_hosts: project.has_hosts()?,
                has_observations: project.has_observations()?,
            }))
        })
    }

    /// `None` if the slot is empty.
    pub fn edition(&self, slot: Slot) -> Option<Edition> {
        let filled = self.filled_slots.iter().find(|(filled, _)| *filled == slot);
        filled.map(|&(_, edition)| edition)
    }

    /// Nothing has been checked or added yet.
    pub fn is_unused(&self) -> bool {
        self.checks.is_empty() && !self.has_hosts
    }
}
