//! One scored name, in full.

use egui::Ui;

use crate::name::Name;
use crate::project::Slot;
use crate::project::Status;
use crate::risk::Verdict;
use crate::ui::jobs::Derived;
use crate::ui::pictures::Lettering;
use crate::ui::screens::observed::decision_ui;
use crate::ui::screens::{Link, lead_to, side_panel};
use crate::ui::shell::Shell;
use crate::ui::store::Store;
use crate::ui::widgets::{capitalised, caption, on_the_right, title};

pub struct Details {
    name: Name,
    heading: String,
    reasons: Vec<String>,
    /// Its status and whether it is a finding, by the project's revision.
    standing: Derived<u64, (Status, bool)>,
}

impl Details {
    pub fn of(verdict: &Verdict, score: &str) -> Option<Self> {
        let side = if verdict.is_malicious() {
            "Looks malicious"
        } else {
            "Not flagged"
        };
        Some(Self {
            name: verdict.name.clone()?,
            heading: format!("{side} · {score}"),
            reasons: verdict.reasons.split("; ").map(capitalised).collect(),
            standing: Derived::default(),
        })
    }

    /// Returns whether it stays open.
    pub fn ui(&mut self, ui: &mut Ui, shell: &mut Shell, store: &Store) -> bool {
        let name = &self.name;
        let standing = self.standing.get(ui.ctx(), &store.revision, || {
            let name = name.clone();
            store.reader(move |project, _| {
                let status = project.standings([&name])?[0].status;
                Ok((status, project.are_found([&name].into_iter())?[0]))
            })
        });
        let mut stays = true;
        side_panel(ui, |ui| {
            ui.horizontal(|ui| {
                title(ui, &self.heading);
                stays = !on_the_right(ui, |ui| ui.button("Close")).clicked();
            });
            shell.pictures.plain(
                ui,
                &name.unicode(),
                Lettering {
                    em: 22.0,
                    ..Lettering::ROW
                },
            );
            ui.add(
                egui::Label::new(egui::RichText::new(name.ascii()).monospace().weak())
                    .wrap()
                    .selectable(true),
            );
            caption(ui, "What counted most");
            for reason in &self.reasons {
                ui.label(reason);
            }
            let Some(&(status, is_found)) = standing.as_deref() else {
                return;
            };
            ui.horizontal_wrapped(|ui| {
                decision_ui(ui, store, name, status);
                if is_found {
                    lead_to(ui, shell, "Its finding", Link::Finding(name.clone()));
                }
                if store.snapshot.edition(Slot::Families).is_some() {
                    lead_to(ui, shell, "Its family", Link::FamilyOf(name.clone()));
                }
            });
        });
        stays
    }
}
