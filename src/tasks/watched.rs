//! The lists that a project watches. Every check brings their relatives, and their predictions that come true.

use anyhow::Result;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::families::{self, Titles};
use super::forecast::StoredForecast;
use super::study::Study;
use crate::family::relatives::{CLOSE, Kin, LEAST_KNOWN, is_well_known};
use crate::lookalike::{Bond, Kinship};
use crate::name::Name;
use crate::project::{Filter, List, ListId, Project, Slot, Status};

pub struct Watched {
    /// `None` for the confirmed findings, whose own names are no news.
    pub list: Option<ListId>,
    title: String,
    /// Sorted.
    names: Vec<Name>,

    kin: Kin,
    families: Option<(Study, Titles)>,
    /// Each with a known name that led to it.
    predicted: FxHashMap<Name, Option<Name>>,
}

impl Watched {
    pub fn all(project: &Project) -> Result<Vec<Self>> {
        let mut all = Vec::new();
        for list in project.lists()?.iter().filter(|list| list.is_watched) {
            all.push(Self::of_list(project, list)?);
        }
        if project.settings()?.watches_confirmed {
            all.push(Self::of_confirmed(project)?);
        }
        Ok(all)
    }

    fn of(title: String, names: Vec<Name>) -> Self {
        Self {
            title,
            kin: Kin::of(&names),
            names,
            list: None,
            families: None,
            predicted: FxHashMap::default(),
        }
    }

    fn of_list(project: &Project, list: &List) -> Result<Self> {
        let id = Some(list.id);
        let mut watched = Self::of(list.reading.title.clone(), project.list_names(list.id)?);
        watched.list = id;
        // A damaged analysis must not stop the daily check.
        if let Ok(Some(study)) = Study::stored(project, id) {
            watched.families = Some((study, families::titles(project, id).unwrap_or_default()));
        }
        if let Ok(Some(stored)) = project.analysis::<StoredForecast>(Slot::Forecast, id) {
            for candidate in stored.forecast.candidates {
                watched
                    .predicted
                    .insert(candidate.name, candidate.sources.into_iter().next());
            }
        }
        Ok(watched)
    }

    fn of_confirmed(project: &Project) -> Result<Self> {
        let filter = Filter {
            statuses: vec![Status::Confirmed, Status::Reported],
            ..Filter::default()
        };
        let cases = project
            .cases(&filter)?
            .into_iter()
            .filter(|case| !case.standing.is_own);
        let names = cases.filter_map(|case| {
            // A host that imitates may lie under an honest site that was broken into.
            case.finding.imitating_site()
        });
        Ok(Self::of(
            "your confirmed findings".to_owned(),
            names.sorted().dedup().collect(),
        ))
    }

    /// `None` if the name is no news of this list.
    pub fn kinship(&self, name: &Name) -> Option<Kinship> {
        // A list that was made from links has sites that only hosted something bad.
        if is_well_known(name) {
            return None;
        }
        let site = name.site().parse::<Name>().ok()?;
        let listed = [name, &site]
            .into_iter()
            .find(|own| self.names.binary_search(own).is_ok());
        if listed.is_some() && self.list.is_none() {
            return None;
        }
        let likeness = if self.names.len() >= LEAST_KNOWN {
            self.kin.score(name)
        } else {
            0.0
        };
        let predicted = self
            .predicted
            .get(name)
            .or_else(|| self.predicted.get(&site));
        let (bond, like) = match (listed, predicted) {
            (Some(listed), _) => (Bond::Listed, Some(listed.clone())),
            (None, Some(source)) => (Bond::Predicted, source.clone()),
            (None, None) if likeness >= CLOSE => (
                Bond::Resembles,
                self.kin
                    .directory
                    .nearest(&self.names, name)
                    .map(|at| self.names[at].clone()),
            ),
            (None, None) => return None,
        };
        let family =
            self.families
                .as_ref()
                .zip(like.as_ref())
                .and_then(|((study, titles), like)| {
                    Some(study.title(Some(study.grouping().family_with(like)?), titles))
                });
        Some(Kinship {
            bond,
            likeness: (1000.0 * likeness) as u16,
            like,
            list: self.title.clone(),
            family,
        })
    }
}
