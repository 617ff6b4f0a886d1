//! Finds the families in a list, and keeps them in a project with the names and changes that people give them.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Context, Result};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::devices::{Job, Picker, Work};
use super::forecast::StoredForecast;
use super::home::Home;
use super::lists::{Lists, Subject};
use crate::compute::{Choice, Curves, Hardware};
use crate::family::{Family, Grouping, Recipe};
use crate::import::Input;
use crate::name::Name;
use crate::vision::Preset;

use crate::progress::{Latest, Progress};
use crate::project::{List, ListId, Project, Purpose, Slot};

#[derive(Clone, Serialize, Deserialize)]
pub struct Families {
    /// The list's title.
    pub list: String,
    pub recipe: Recipe,
    pub grouping: Grouping,
    pub curves: Curves,
    /// A person has merged or split some.
    pub is_edited: bool,
}

/// The names that the user gave to families.
pub type Titles = BTreeMap<Family, String>;

pub fn titles(project: &Project, list: Option<ListId>) -> Result<Titles> {
    Ok(project
        .analysis(Slot::FamilyTitles, list)?
        .unwrap_or_default())
}

pub fn rename(
    project: &mut Project,
    list: Option<ListId>,
    family: Family,
    title: &str,
) -> Result<()> {
    let mut titles = titles(project, list)?;
    titles.insert(family, title.trim().to_owned());
    titles.retain(|_, title| !title.is_empty());
    project.store_json(Slot::FamilyTitles, &titles, list)
}

#[derive(Clone)]
pub enum Edit {
    Merge { family: Family, into: Family },
    SplitInTwo(Family),
    SplitOff(Vec<Name>),
}

/// Returns what to tell the user.
pub fn edit(
    project: &mut Project,
    list: Option<ListId>,
    edit: &Edit,
    progress: &Progress,
) -> Result<String> {
    let old: Families = project
        .analysis(Slot::Families, list)?
        .context("The families are gone")?;
    let mut families = Families {
        is_edited: true,
        ..old.clone()
    };
    let grouping = &mut families.grouping;
    let summary = match edit {
        &Edit::Merge { family, into } => {
            grouping.merge(family, into);
            format!("Merged family {family} into family {into}.")
        }
        &Edit::SplitInTwo(family) => {
            format!(
                "Split family {} off family {family}.",
                grouping.split_in_two(family, progress)?
            )
        }
        Edit::SplitOff(names) => format!("They are now family {}.", grouping.split_off(names)?),
    };
    families.store(
        project,
        &Subject {
            title: old.list,
            list,
        },
    )?;
    Ok(summary)
}

impl Families {
    pub fn find(
        names: Vec<Name>,
        recipe: Recipe,
        device: Choice,
        live: &Latest<Curves>,
        progress: &Progress,
    ) -> Result<Self> {
        let find = || Grouping::find(names, recipe, device, live, progress);
        let (grouping, curves) = super::on_device(&Hardware::choose(device)?, find)?;
        Ok(Self {
            list: String::new(),
            recipe,
            grouping,
            curves,
            is_edited: false,
        })
    }

    pub fn find_on(
        names: Vec<Name>,
        recipe: Recipe,
        picker: &Picker,
        live: &Latest<Curves>,
        progress: &Progress,
    ) -> Result<Self> {
        // The default families are fitted on a sample, which is a small job however long the list is.
        let units = if recipe.preset == Preset::Paper {
            names.len() as f64
        } else {
            0.0
        };
        let device = picker.choice_for(Job(Work::KMeans, units), progress)?;
        Self::find(names, recipe, device, live, progress)
    }

    /// Those that the project has for the list. If it has none, the default ones are found and kept.
    pub fn of_list(project: &mut Project, list: &List, progress: &Progress) -> Result<Self> {
        if let Some(families) = project.analysis(Slot::Families, Some(list.id))? {
            return Ok(families);
        }
        let names = project.list_names(list.id)?;
        let mut families = Self::find(
            names,
            Recipe::default(),
            Choice::Cpu,
            &Latest::default(),
            progress,
        )?;
        families.store(project, &list.into())?;
        Ok(families)
    }

    /// Replaces the list's families. Their titles and its forecast follow the names.
    pub fn store(&mut self, project: &mut Project, subject: &Subject) -> Result<()> {
        self.list = subject.title.clone();
        project.write(|project| {
            let titles = self.inherited_titles(project, subject.list);
            project.store_json(Slot::Families, self, subject.list)?;
            project.store_json(Slot::FamilyTitles, &titles, subject.list)?;
            if let Ok(Some(mut stored)) =
                project.analysis::<StoredForecast>(Slot::Forecast, subject.list)
            {
                stored.forecast.renumber(&self.grouping);
                project.store_json(Slot::Forecast, &stored, subject.list)?;
            }
            Ok(())
        })
    }

    /// A title goes to the new family that has the most of the old one's names.
    pub fn inherited_titles(&self, project: &Project, list: Option<ListId>) -> Titles {
        let mut inherited = Titles::new();
        let titles = titles(project, list).unwrap_or_default();
        if titles.is_empty() {
            return inherited;
        }
        let Ok(Some(Self { grouping: old, .. })) = project.analysis(Slot::Families, list) else {
            return inherited;
        };
        for (family, title) in titles.into_iter().filter(|(_, title)| !title.is_empty()) {
            let members = old.members(Some(family)).into_iter();
            let heirs = members
                .filter_map(|at| self.grouping.family_with(&old.names()[at]))
                .counts();
            let heir = heirs
                .into_iter()
                .max_by_key(|&(heir, count)| (count, Reverse(heir)));
            if let Some((heir, _)) = heir {
                let join = |other: &mut String| *other = format!("{other}, {title}");
                inherited.entry(heir).and_modify(join).or_insert(title);
            }
        }
        inherited
    }
}

/// A new project that keeps the lists and their families, and needs no brand. Returns its path.
pub fn investigate(home: &Home, inputs: &[Input], progress: &Progress) -> Result<PathBuf> {
    let lists = Lists::read(inputs, true, progress)?;
    let mut found = Vec::new();
    for (_, names) in &lists.0 {
        let names = names.iter().unique().cloned().collect();
        found.push(Families::find(
            names,
            Recipe::default(),
            Choice::Cpu,
            &Latest::default(),
            progress,
        )?);
    }
    let path = home.new_project("Investigation")?;
    Project::create(&path, |project| {
        let ids = project.add_lists(Purpose::Kept, &lists.0)?;
        for (families, reading, id) in itertools::izip!(&mut found, lists.readings(), ids) {
            families.store(
                project,
                &Subject {
                    title: reading.title.clone(),
                    list: Some(id),
                },
            )?;
        }
        Ok(())
    })?;
    Ok(path)
}
