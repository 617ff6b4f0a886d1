//! The families in a list of bad domains.

use std::sync::Arc;

use egui::{DragValue, RichText, Ui};
use itertools::Itertools;

use super::list_picker::{ListPicker, kept};
use super::{Link, View, lead_to, offer, side_panel};
use crate::compute::{Curves, Hardware};
use crate::family::Family;
use crate::name::{Name, inert};
use crate::progress::{Latest, Progress, counted};
use crate::project::{Edition, Project, Slot};
use crate::tasks::families::{self, Families, Settings, Titles};
use crate::ui::charts::{self, Chart};
use crate::ui::command::Command;
use crate::ui::dialogs::{self, Confirm};
use crate::ui::jobs::{Derived, Stored};
use crate::ui::shell::Shell;
use crate::ui::store::Store;
use crate::ui::theme::palette;
use crate::ui::widgets::{
    self, badge, caption, card, clipped, header, muted, named, on_the_right, row_button, scrolled,
    scrolled_rows, tabs, text_field, title,
};

const JOB: &str = "Finding families";

#[derive(Clone, Copy, Default, PartialEq)]
enum Tab {
    #[default]
    Cards,
    Map,
    Charts,
}

#[derive(Default)]
pub struct FamiliesScreen {
    list: ListPicker,
    k: Option<usize>,
    tab: Tab,
    stored: Stored<Families>,
    titles: Stored<Titles>,
    shown: Option<(Arc<Families>, Option<Arc<Titles>>)>,
    live: Arc<Latest<Curves>>,
    /// The family being browsed, and its title as it is being edited.
    open: Option<(usize, String)>,
    pub asked: String,
    matched: Derived<(Name, Option<Edition>), (usize, bool)>,
}

impl FamiliesScreen {
    fn start(&mut self, shell: &mut Shell, store: &Store) {
        let Some(list) = self.list.or_newest(store).cloned() else {
            return;
        };
        (self.live, self.open) = Default::default();
        let (k, live, chosen, title) = (
            self.k,
            self.live.clone(),
            shell.preferences.device,
            list.reading.title.clone(),
        );
        let work = move |project: &mut Project, _: &Hardware, again: bool, progress: &Progress| {
            let settings = Settings {
                k,
                device: if again {
                    crate::compute::Choice::Cpu
                } else {
                    chosen
                },
                seed: 1,
            };
            let mut names = project.list_names(list.id)?;
            let clustering = families::cluster(&mut names, settings, &live, progress)?;
            families::describe(&names, &clustering, settings, progress)?
                .store(project, &(&list).into())?;
            Ok(format!(
                "Found {}.",
                counted(clustering.model.families(), "family")
            ))
        };
        let start = |shell: &mut Shell, store: &Store| shell.compute(store, JOB, Arc::new(work));
        match &self.shown {
            Some((old, Some(titles)))
                if old.list != title && titles.values().any(|given| !given.is_empty()) =>
            {
                let text = format!(
                    "A project holds one set of families. The names that you gave those of {} carry over only where the two lists share domains.",
                    inert(&old.list)
                );
                shell.ask(Confirm::new(
                    "Replace the families?",
                    &text,
                    "Replace",
                    start,
                ));
            }
            _ => start(shell, store),
        }
    }

    fn match_ui(
        &mut self,
        ui: &mut Ui,
        store: &Store,
        families: &Arc<Families>,
        titles: Option<&Titles>,
    ) {
        text_field(
            ui,
            "Name to match",
            &mut self.asked,
            "Which family is this name in?",
            210.0,
        );
        let Ok(name) = self.asked.parse::<Name>() else {
            return;
        };
        let matched = self.matched.get(
            ui.ctx(),
            &(name.clone(), store.snapshot.edition(Slot::Families)),
            || {
                let families = families.clone();
                move |_| families.family_of(&name)
            },
        );
        match matched.as_deref() {
            Some(&(family, true)) => drop(clipped(
                ui,
                format!(
                    "Nearest: family {}, {}",
                    family + 1,
                    families.title(family, titles)
                ),
            )),
            Some((_, false)) => drop(clipped(ui, "It has little in common with any of them.")),
            None => {}
        }
    }
}

fn shares(shares: &[(String, f32)], before: &str) -> String {
    shares
        .iter()
        .map(|(text, share)| {
            format!(
                "{before}{} {}",
                inert(text),
                crate::progress::percent(*share)
            )
        })
        .join("  ·  ")
}

/// Returns whether to browse it.
fn card_ui(ui: &mut Ui, number: usize, heading: &str, family: &Family) -> bool {
    let shown = card(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 3.0;
        let browse = ui.horizontal(|ui| {
            badge(
                ui,
                &(number + 1).to_string(),
                palette(ui).series[number % 8],
            );
            on_the_right(ui, |ui| {
                let browse = row_button(ui, "Browse", &format!("family {}", number + 1));
                ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
                    clipped(
                        ui,
                        RichText::new(heading).font(crate::ui::theme::bold(14.5)),
                    )
                });
                browse
            })
        });
        ui.spacing_mut().interact_size.y = 18.0;
        for (label, text) in [
            ("Size", counted(family.members.len(), "name")),
            (
                "Typical",
                family.typical.iter().take(3).map(Name::shown).join(", "),
            ),
            ("Often has", shares(&family.fragments, "")),
            ("Endings", shares(&family.suffixes, ".")),
            ("Series", shares(&family.templates, "")),
        ] {
            ui.horizontal(|ui| {
                widgets::cell(ui, 64.0, |ui| caption(ui, label));
                clipped(
                    ui,
                    if text.is_empty() {
                        "none".to_owned()
                    } else {
                        text
                    },
                );
            });
        }
        browse.inner
    });
    shown.inner
}

fn charts_ui(ui: &mut Ui, curves: &Curves) {
    let y = "Spread within families";
    let elbow = Chart {
        title: "How many families?",
        how_to_read: "More families always fit better. The bend is where more stop helping much.",
        x: "Families",
        y,
    };
    let settling = Chart {
        title: "Settling down",
        how_to_read: "The line falls as names find their families, and flattens when they have.",
        x: "Batch",
        y,
    };
    match curves.get("elbow") {
        [] => settling.curves(ui, curves, &[("convergence", y)]),
        _ => charts::pair(
            ui,
            |ui| elbow.curves(ui, curves, &[("elbow", y)]),
            |ui| settling.curves(ui, curves, &[("convergence", y)]),
        ),
    }
}

fn map_ui(ui: &mut Ui, families: &Families, titles: Option<&Titles>) {
    let portrait = &families.portrait;
    let how_to_read =
        "Each point is a name, near others that share its pieces. Point at one to read it.";
    let chart = Chart::of_map("A sample of each family", how_to_read);
    let numbered = |at: usize| format!("{}. {}", at + 1, families.title(at, titles));
    let groups = (0..portrait.families.len()).map(numbered).collect_vec();
    let points = portrait
        .map
        .iter()
        .map(|(at, family, _)| (*at, *family))
        .collect_vec();
    if let Some((at, plot)) = chart.map(ui, ui.available_height() - 76.0, &groups, &points) {
        let (_, family, name) = &portrait.map[at];
        plot.on_hover_text_at_pointer(format!("{}\nFamily {}", name.shown(), family + 1));
    }
}

impl View for FamiliesScreen {
    fn side_ui(&mut self, ui: &mut Ui, shell: &mut Shell, store: &Store) {
        let (Some((families, _)), Some((number, typed))) = (&self.shown, &mut self.open) else {
            return;
        };
        let Some(family) = families.portrait.families.get(*number) else {
            return;
        };
        let (number, mut close) = (*number, false);
        side_panel(ui, |ui| {
            ui.horizontal(|ui| {
                title(
                    ui,
                    format!(
                        "Family {} · {}",
                        number + 1,
                        counted(family.members.len(), "name")
                    ),
                );
                close = on_the_right(ui, |ui| ui.button("Close")).clicked();
            });
            if text_field(ui, "Family name", typed, "Give it a name", f32::INFINITY).changed() {
                let typed = typed.clone();
                store.change(move |project| families::rename(project, number, &typed));
            }
            if let Some(list) = kept(store).find(|list| list.reading.title == families.list) {
                lead_to(
                    ui,
                    shell,
                    "Predict more like these",
                    Link::MoreOfFamily {
                        list: list.id,
                        family: number,
                    },
                );
            }
            ui.spacing_mut().item_spacing.y = 0.0;
            scrolled_rows(ui, 22.0, family.members.len(), |ui, row| {
                widgets::both_forms(ui, &family.members[row])
            });
        });
        self.open.take_if(|_| close);
    }

    fn ui(&mut self, ui: &mut Ui, shell: &mut Shell, store: &Store) {
        let running = shell.is_running(store, JOB);
        self.shown = self
            .stored
            .get(ui, store, Slot::Families)
            .map(|families| (families, self.titles.get(ui, store, Slot::FamilyTitles)));
        let summary = self.shown.as_ref().map_or(
            "Bad domains come in families that share pieces and endings.".to_owned(),
            |(families, _)| {
                format!(
                    "{} in {}. In a series, # stands for any digit.",
                    counted(families.portrait.families.len(), "family"),
                    inert(&families.list)
                )
            },
        );
        let has_list = self.list.or_newest(store).is_some();
        header(ui, "Families", &summary, |ui| {
            if has_list && widgets::primary_if(ui, !running, "Find families").clicked() {
                self.start(shell, store);
            }
            if self.shown.is_some() {
                offer(ui, shell, Command::Export);
            }
        });
        if !has_list && self.shown.is_none() {
            return ListPicker::missing_ui(ui, shell);
        }
        ui.horizontal_wrapped(|ui| {
            self.list.ui(ui, store);
            let mut by_hand = self.k.is_some();
            ui.checkbox(&mut by_hand, "Choose how many");
            self.k = by_hand.then(|| self.k.unwrap_or(15));
            if let Some(k) = &mut self.k {
                named(
                    ui.add(DragValue::new(k).range(1..=1000)),
                    "Number of families",
                );
            }
        });
        let Some((families, titles)) = self.shown.clone().filter(|_| !running) else {
            return match self.live.get().filter(|_| running) {
                Some(curves) => charts_ui(ui, &curves),
                None if running => drop(muted(ui, "Reading the list…")),
                None => widgets::empty_state(
                    ui,
                    "No families yet",
                    "Find families sorts the chosen list by the pieces and endings that its names share.",
                    |_| {},
                ),
            };
        };
        let (portrait, titles) = (&families.portrait, titles.as_deref());
        ui.horizontal_wrapped(|ui| {
            tabs(
                ui,
                &mut self.tab,
                &[
                    (Tab::Cards, "Families"),
                    (Tab::Map, "Map"),
                    (Tab::Charts, "How they were found"),
                ],
            );
            self.match_ui(ui, store, &families, titles);
        });
        match self.tab {
            Tab::Cards => widgets::scrolled_cards(
                ui,
                egui::vec2(440.0, 166.0),
                portrait.families.len(),
                |ui, at| {
                    if card_ui(ui, at, &families.title(at, titles), &portrait.families[at]) {
                        self.open = Some((
                            at,
                            titles
                                .and_then(|titles| titles.get(&at))
                                .cloned()
                                .unwrap_or_default(),
                        ));
                    }
                },
            ),
            Tab::Map => map_ui(ui, &families, titles),
            Tab::Charts => scrolled(ui, |ui| {
                charts_ui(ui, &families.curves);
                muted(
                    ui,
                    format!(
                        "Separation (silhouette): {:.2}. Near 1 the families are far apart; near 0 they blend into each other.",
                        portrait.silhouette
                    ),
                );
            }),
        }
    }

    fn run(&mut self, command: Command, shell: &mut Shell, _: &Store) {
        if let (Command::Export, Some((families, _))) = (command, self.shown.clone()) {
            let only = self.open.as_ref().map(|(family, _)| *family);
            let heading = only.map_or("Export every family".to_owned(), |family| {
                format!("Export family {}", family + 1)
            });
            dialogs::export(shell, &heading, "families", move |exporter| {
                let chosen = families
                    .portrait
                    .families
                    .iter()
                    .enumerate()
                    .filter(|(at, _)| only.is_none_or(|only| only == *at));
                exporter.save(&families::sheet(
                    &chosen
                        .flat_map(|(at, family)| family.members.iter().map(move |name| (name, at)))
                        .collect_vec(),
                ))
            });
        }
    }
}
