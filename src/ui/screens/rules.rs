//! What is kept out of the findings, and how much each rule hides.

use egui::Ui;
use itertools::Itertools;

use crate::progress::counted;
use crate::project::{Filter, Hider, Purpose};
use crate::ui::command::Command;
use crate::ui::dialogs::{NewRule, confirm_removal, rule_wording};
use crate::ui::jobs::Derived;
use crate::ui::shell::{Request, Shell};
use crate::ui::store::Store;
use crate::ui::widgets::{card, clipped, muted, on_the_right, row_button, scrolled_rows};

#[derive(Default)]
pub struct Rules {
    hidden: Derived<u64, std::collections::HashMap<Hider, u64>>,
    hidden_by_learning: Derived<u64, u64>,
}

impl Rules {
    fn learning_ui(&mut self, ui: &mut Ui, shell: &mut Shell, store: &Store) {
        let hidden = self.hidden_by_learning.get(ui.ctx(), &store.revision, || {
            store.reader(|project, _| project.count_names(&Filter::hidden_by_learning()))
        });
        let mut is_on = !store.snapshot.settings.ignores_decisions;
        let checkbox = ui.checkbox(&mut is_on, "Learn from my decisions");
        let hint = "Names like those that you confirmed score higher, and those like the dismissed ones lower.";
        if checkbox.on_hover_text(hint).changed() {
            store.change(move |project| project.set_learning(is_on));
        }
        let hidden = hidden.map_or(0, |hidden| *hidden);
        if hidden > 0
            && ui
                .button(format!("Learning hides {}", counted(hidden, "name")))
                .clicked()
        {
            shell.request(Request::Findings(Filter::hidden_by_learning()));
        }
    }

    pub fn ui(&mut self, ui: &mut Ui, shell: &mut Shell, store: &Store) {
        let snapshot = &store.snapshot;
        ui.horizontal_wrapped(|ui| {
            if ui.button("Add a rule…").clicked() {
                shell.ask(NewRule::default());
            }
            for command in [Command::AddPortfolio, Command::AddKnownGood] {
                super::offer(ui, shell, command);
            }
        });
        ui.horizontal(|ui| self.learning_ui(ui, shell, store));
        let hidden = self.hidden.get(ui.ctx(), &store.revision, || {
            store.reader(|project, _| project.count_hidden())
        });
        let lists = snapshot.lists.iter().filter_map(|list| match list.purpose {
            Purpose::Portfolio => Some((
                Hider::Portfolio(list.id),
                format!("Your own domains in {}", list.reading.title),
            )),
            Purpose::KnownGood => Some((
                Hider::KnownGood(list.id),
                format!("The known-good names in {}", list.reading.title),
            )),
            _ => None,
        });
        let rules = snapshot.rules.iter().map(|(id, rule)| {
            let mut about = format!("{} “{}”", rule_wording(&rule.kind), rule.text);
            if let Some(brand) = &rule.brand {
                about += &format!(", for {}", brand.shown());
            }
            (Hider::Rule(*id), about)
        });
        let rows = [(Hider::Brand, "Your brands and their subdomains".to_owned())]
            .into_iter()
            .chain(lists)
            .chain(rules)
            .collect_vec();
        card(ui, |ui| {
            scrolled_rows(ui, 30.0, rows.len(), |ui, row| {
                let (hider, about) = (rows[row].0, &rows[row].1);
                on_the_right(ui, |ui| {
                    if hider != Hider::Brand && row_button(ui, "Remove", about) {
                        confirm_removal(
                            shell,
                            "this rule",
                            "What it hides comes back into view.",
                            move |project| match hider {
                                Hider::Portfolio(list) | Hider::KnownGood(list) => {
                                    project.remove_list(list)
                                }
                                Hider::Rule(rule) => project.remove_rule(rule),
                                Hider::Brand => Ok(()),
                            },
                        );
                    }
                    match hidden.as_ref().and_then(|hidden| hidden.get(&hider)) {
                        Some(&count)
                            if ui
                                .button(format!("Hides {}", counted(count, "name")))
                                .clicked() =>
                        {
                            shell.request(Request::Findings(Filter {
                                hidden_by: Some(hider),
                                ..Filter::default()
                            }));
                        }
                        Some(_) => {}
                        None => drop(muted(ui, "Hides nothing")),
                    }
                    ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
                        clipped(ui, about)
                    });
                });
            });
        });
    }
}
