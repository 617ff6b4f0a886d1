//! One family or series: its names, and what can be done with it.

use egui::{RichText, Ui};

use super::Shown;
use crate::family::Family;
use crate::name::inert;
use crate::progress::counted;
use crate::tasks::families::{self, Edit};
use crate::ui::dialogs::Confirm;
use crate::ui::events::Event;
use crate::ui::screens::{Link, lead_to, side_panel};
use crate::ui::shell::Shell;
use crate::ui::store::Store;
use crate::ui::widgets::{
    both_forms, choose, clipped, on_the_right, scrolled_rows, text_field, title,
};

const JOB: &str = "Changing the families";

pub enum Open {
    /// With its title as it is being typed.
    Family(Family, String),
    Unassigned,
    /// By its pattern.
    Series(String),
}

fn change(shell: &mut Shell, store: &Store, shown: &Shown, edit: Edit) {
    let list = shown.list;
    shell.start_in(store, JOB, move |project, progress| {
        families::edit(project, list, &edit, progress).map(Event::Done)
    });
}

impl Open {
    pub fn family(family: Option<Family>, shown: &Shown) -> Self {
        match family {
            Some(family) => Self::Family(
                family,
                shown.titles.get(&family).cloned().unwrap_or_default(),
            ),
            None => Self::Unassigned,
        }
    }

    pub fn title(&self) -> String {
        match self {
            Self::Family(family, _) => format!("Family {family}"),
            Self::Unassigned => "Unassigned".to_owned(),
            Self::Series(pattern) => inert(pattern).into_owned(),
        }
    }

    /// Those that the search and the filter leave.
    pub fn members<'a>(&self, shown: &'a Shown) -> &'a [usize] {
        let narrowed = &shown.narrowed;
        let members = match self {
            Self::Family(family, _) => narrowed.members.get(&Some(*family)),
            Self::Unassigned => narrowed.members.get(&None),
            Self::Series(pattern) => narrowed.members_of_series.get(pattern),
        };
        members.map_or(&[], Vec::as_slice)
    }

    /// Returns whether it stays open.
    pub fn ui(&mut self, ui: &mut Ui, shell: &mut Shell, store: &Store, shown: &Shown) -> bool {
        let members = self.members(shown);
        let is_gone =
            matches!(self, Self::Family(family, _) if shown.study().size(Some(*family)) == 0);
        let mut stays = !is_gone;
        side_panel(ui, |ui| {
            ui.horizontal(|ui| {
                on_the_right(ui, |ui| {
                    stays &= !ui.button("Close").clicked();
                    let heading = format!("{} · {}", self.title(), counted(members.len(), "name"));
                    ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
                        title(ui, heading)
                    });
                });
            });
            if let Self::Family(family, typed) = self
                && text_field(ui, "Family name", typed, "Give it a name", f32::INFINITY).changed()
            {
                let list = shown.list;
                let family = *family;
                let typed = typed.clone();
                store.change(move |project| families::rename(project, list, family, &typed));
            }
            ui.add_enabled_ui(!shell.is_running(store, JOB), |ui| {
                ui.horizontal_wrapped(|ui| self.actions_ui(ui, shell, store, shown, members));
            });
            ui.spacing_mut().item_spacing.y = 0.0;
            scrolled_rows(ui, 22.0, members.len(), |ui, row| {
                both_forms(ui, &shown.study().names()[members[row]]);
                if let Some(breakdown) = &shown.narrowed.breakdown {
                    clipped(
                        ui,
                        RichText::new(&breakdown.groups[breakdown.group_of[members[row]]])
                            .small()
                            .weak(),
                    );
                }
            });
        });
        stays
    }

    fn actions_ui(
        &self,
        ui: &mut Ui,
        shell: &mut Shell,
        store: &Store,
        shown: &Shown,
        members: &[usize],
    ) {
        let study = shown.study();
        let mut is_whole_family = false;
        if let &Self::Family(family, _) = self {
            is_whole_family = members.len() == study.size(Some(family));
            if let Some(list) = shown.list {
                lead_to(
                    ui,
                    shell,
                    "Predict more like these",
                    Link::MoreOfFamily { list, family },
                );
            }
            if is_whole_family && ui.button("Split in two").clicked() {
                change(shell, store, shown, Edit::SplitInTwo(family));
            }
            merge_ui(ui, shell, shown, family);
        }
        if !is_whole_family && !members.is_empty() && ui.button("Make these a family").clicked() {
            let names = members
                .iter()
                .map(|&at| study.names()[at].clone())
                .collect();
            change(shell, store, shown, Edit::SplitOff(names));
        }
    }
}

fn merge_ui(ui: &mut Ui, shell: &mut Shell, shown: &Shown, family: Family) {
    let study = shown.study();
    let others = study
        .family_numbers()
        .filter(|&other| other != family)
        .map(Some);
    let wording = |other: &Option<Family>| match other {
        Some(_) => study.numbered_title(*other, &shown.titles),
        None => "Merge into…".to_owned(),
    };
    let mut chosen = None;
    choose(ui, "Merge into", &mut chosen, others, wording);
    if let Some(into) = chosen {
        let question = format!("Merge family {family} into family {into}?");
        let text = format!(
            "All {} move there.",
            counted(study.size(Some(family)), "name")
        );
        let shown = shown.clone();
        let merge = move |shell: &mut Shell, store: &Store| {
            change(shell, store, &shown, Edit::Merge { family, into })
        };
        shell.ask(Confirm::new(&question, &text, "Merge", merge));
    }
}
