//! What the project holds on the chosen row: its evidence, its hosts and its history.

use egui::Ui;
use itertools::Itertools;

use super::listing::Listing;
use crate::lookup::Observation;
use crate::name::Name;
use crate::progress::counted;
use crate::project::{Case, Decision, Mark, Status, StatusChange};
use crate::tasks::decide::covered_site;
use crate::ui::command::{Command, STATUSES};
use crate::ui::jobs::Derived;
use crate::ui::screens::{observed, offer};
use crate::ui::shell::Shell;
use crate::ui::store::Store;
use crate::ui::theme::XS;
use crate::ui::widgets::{both_forms, capitalised, caption, choose, on_the_right, title};

const HOSTS_SHOWN: usize = 20;
const DECISIONS_SHOWN: usize = 30;

struct Loaded {
    name: Name,
    observation: Option<Observation>,
    history: Vec<Decision>,
}

#[derive(Default)]
pub struct Record(Derived<(Name, u64), Loaded>);

impl Record {
    /// Returns a decision on one host, if the user has just made one.
    pub fn ui(
        &mut self,
        ui: &mut Ui,
        shell: &mut Shell,
        store: &Store,
        listing: &Listing,
        row: &[Case],
    ) -> Option<Mark> {
        let case = row.first()?;
        let name = &case.finding.name;
        let loaded = self.0.get(ui.ctx(), &(name.clone(), store.revision), || {
            let name = name.clone();
            store.reader(move |project, _| {
                Ok(Loaded {
                    observation: project.observation(&name)?,
                    history: project.history(&name)?,
                    name,
                })
            })
        });
        let loaded = loaded.filter(|loaded| loaded.name == *name);
        ui.add_space(XS);
        ui.horizontal(|ui| {
            title(ui, "Registration");
            on_the_right(ui, |ui| offer(ui, shell, Command::LookUp));
        });
        if let Some(loaded) = &loaded {
            observed::ui(ui, loaded.observation.as_ref());
        }
        let mark = hosts_ui(ui, listing, row);
        ui.add_space(XS);
        title(ui, "History");
        ui.spacing_mut().item_spacing.y = 2.0;
        for decision in loaded
            .iter()
            .flat_map(|loaded| &loaded.history)
            .take(DECISIONS_SHOWN)
        {
            caption(ui, described(decision, name));
        }
        match store.snapshot.source_of(case) {
            Some(source) => caption(
                ui,
                format!("First seen {}, in {source}", case.first_seen.spoken()),
            ),
            None => caption(ui, format!("Added {}", case.first_seen.spoken())),
        };
        if case.last_seen != case.first_seen {
            caption(ui, format!("Last seen {}", case.last_seen.spoken()));
        }
        mark
    }
}

/// What a key on the row would decide.
pub fn scope(row: &[Case]) -> String {
    match covered_site(row) {
        Some(site) => format!("Decides {} and every host under it", site.shown()),
        None if row.len() == 1 => "Decides this host, and not the rest of its domain".to_owned(),
        None => "Decides these hosts, and not the rest of their domain".to_owned(),
    }
}

fn hosts_ui(ui: &mut Ui, listing: &Listing, row: &[Case]) -> Option<Mark> {
    if row
        .iter()
        .all(|case| case.finding.name.ascii() == case.finding.name.site())
    {
        return None;
    }
    ui.add_space(XS);
    let row = row
        .iter()
        .unique_by(|case| &case.finding.name)
        .collect_vec();
    title(ui, counted(row.len(), "host"));
    let mut mark = None;
    for case in row.iter().take(HOSTS_SHOWN) {
        let name = &case.finding.name;
        let standing = listing.standing(case);
        let is_site = name.ascii() == name.site();
        let mut own = (standing.decided_on.as_ref() == Some(name)).then_some(standing.status);
        let wording = |own: &Option<Status>| match own {
            Some(status) => capitalised(status.word()),
            None if is_site => capitalised(Status::New.word()),
            None => "As its domain".to_owned(),
        };
        let options = std::iter::once(None)
            .chain(STATUSES.map(Some))
            .skip(usize::from(is_site));
        ui.horizontal(|ui| {
            on_the_right(ui, |ui| {
                if choose(
                    ui,
                    &format!("Decision on {name}"),
                    &mut own,
                    options,
                    wording,
                ) {
                    let status = own.map_or(StatusChange::Withdraw, StatusChange::Set);
                    mark = Some(Mark {
                        name: name.clone(),
                        status,
                        note: None,
                    });
                }
                ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
                    both_forms(ui, name)
                });
            });
        });
    }
    if row.len() > HOSTS_SHOWN {
        caption(
            ui,
            format!("These are the worst {HOSTS_SHOWN}. Search finds any other."),
        );
    }
    mark
}

fn described(decision: &Decision, host: &Name) -> String {
    if decision.mark.name == *host {
        return decision.described();
    }
    format!(
        "{} (on {})",
        decision.described(),
        decision.mark.name.shown()
    )
}
