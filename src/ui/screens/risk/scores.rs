//! Findings, predictions or a file, scored and explained.

use std::path::PathBuf;
use std::sync::Arc;

use egui::Ui;
use itertools::Itertools;

use super::details::Details;
use crate::import::Source;
use crate::name::inert;
use crate::progress::{Latest, Progress, counted};
use crate::project::{ListId, Project};
use crate::risk::{Comparison, Entry, Verdict};
use crate::tasks::lookups;
use crate::tasks::risk::{self, Evidence, Judge};
use crate::ui::command::Command;
use crate::ui::dialogs::{self, PathDialog};
use crate::ui::jobs::Derived;
use crate::ui::screens::list_picker::{ListPicker, kept};
use crate::ui::screens::offer;
use crate::ui::shell::Shell;
use crate::ui::store::Store;
use crate::ui::theme::palette;
use crate::ui::widgets::{
    badge, both_forms, caption, cell, choose, clipped, empty_state, headings, muted, problem,
    scrolled_rows,
};

#[derive(Clone, Default, PartialEq)]
enum Subject {
    #[default]
    Findings,
    Predictions,
    List(ListId),
    File(PathBuf),
}

struct Scored {
    /// The riskiest first.
    verdicts: Vec<Verdict>,
    warnings: Vec<String>,
}

fn score(
    project: &Project,
    subject: Subject,
    own: Option<&Comparison>,
    progress: &Progress,
) -> anyhow::Result<Scored> {
    let judge = Judge::of(own)?;
    let (table, readings) = match subject {
        Subject::Findings => (risk::findings_table(project)?, Vec::new()),
        Subject::Predictions => (
            Evidence::of(project)?.table(lookups::predictions(project)?.iter()),
            Vec::new(),
        ),
        Subject::List(list) => (
            Evidence::of(project)?.table(project.list_names(list)?.iter()),
            Vec::new(),
        ),
        Subject::File(file) => risk::read_to_score(
            Source::File(file).into(),
            judge,
            &Evidence::of(project)?,
            progress,
        )?,
    };
    let mut verdicts = judge.verdicts(&table, progress)?;
    let unscored_last = |verdict: &Verdict| verdict.probability.unwrap_or(-1.0);
    verdicts.sort_by(|a, b| unscored_last(b).total_cmp(&unscored_last(a)));
    let mut warnings = Vec::from_iter(judge.shortfall(&table));
    for reading in readings.iter().filter(|reading| reading.tally.skipped > 0) {
        warnings.push(format!(
            "Skipped {} without a name.",
            counted(reading.tally.skipped, "line")
        ));
    }
    Ok(Scored { verdicts, warnings })
}

#[derive(Default)]
pub struct Scores {
    subject: Subject,
    opened: Arc<Latest<PathBuf>>,
    /// Until the user chooses, the project's model is used unless it needs columns that bare names lack.
    use_own: Option<bool>,
    /// By the subject, the model's address and the project's revision.
    scored: Derived<(Subject, usize, u64), Scored>,
    shown: Option<Arc<Scored>>,
    pub open: Option<Details>,
    search: String,
    matching: Derived<(usize, String), (Arc<Scored>, Vec<usize>)>,
}

impl Scores {
    pub fn show_finding(&mut self, name: &crate::name::Name) {
        (self.subject, self.search) = (Subject::Findings, name.to_string());
    }

    pub fn export(&self, shell: &mut Shell) {
        if let Some(scored) = self.shown.clone() {
            let heading = format!("Export {}", counted(scored.verdicts.len(), "score"));
            dialogs::export(shell, &heading, "scores", move |exporter| {
                exporter.save(&risk::sheet(&scored.verdicts))
            });
        }
    }

    fn controls_ui(
        &mut self,
        ui: &mut Ui,
        shell: &mut Shell,
        store: &Store,
        own: Option<&Comparison>,
        mut use_own: bool,
    ) {
        if let Some(file) = self.opened.get() {
            (self.subject, self.opened) = (Subject::File(PathBuf::clone(&file)), Arc::default());
        }
        choose(
            ui,
            "Names to score",
            &mut self.subject,
            [Subject::Findings, Subject::Predictions]
                .into_iter()
                .chain(kept(store).map(|list| Subject::List(list.id))),
            |subject| match subject {
                Subject::Findings => "The findings".to_owned(),
                Subject::Predictions => "The predicted names".to_owned(),
                Subject::List(id) => ListPicker(Some(*id))
                    .chosen(store)
                    .map_or("A removed list".to_owned(), |list| {
                        list.reading.title.clone()
                    }),
                Subject::File(file) => Source::File(file.clone()).title(),
            },
        );
        let model = |&is_own: &bool| {
            own.filter(|_| is_own)
                .map_or("Built-in model, names only".to_owned(), |own| {
                    format!("Model of {}", inert(&own.table))
                })
        };
        if choose(
            ui,
            "Model",
            &mut use_own,
            [false].into_iter().chain(own.map(|_| true)),
            model,
        ) {
            self.use_own = Some(use_own);
        }
        crate::ui::widgets::text_field(ui, "Search", &mut self.search, "Search", 180.0);
        if ui.button("Score a file…").clicked() {
            let opened = self.opened.clone();
            shell.ask(PathDialog::open(
                "Score a table or a list of names",
                "Score",
                move |file, _, _| opened.put(file),
            ));
        }
    }

    pub fn ui(
        &mut self,
        ui: &mut Ui,
        shell: &mut Shell,
        store: &Store,
        own: Option<Arc<Comparison>>,
    ) {
        let own = own.filter(|own| own.in_use().is_ok_and(Entry::is_of_use));
        let bare = risk::empty_table(store.snapshot.has_observations);
        let suits = |own: &Comparison| {
            matches!(self.subject, Subject::File(_))
                || own
                    .in_use()
                    .is_ok_and(|entry| entry.model.shortfall(&bare).is_none())
        };
        let use_own = own
            .as_deref()
            .is_some_and(|own| self.use_own.unwrap_or_else(|| suits(own)));
        ui.horizontal_wrapped(|ui| self.controls_ui(ui, shell, store, own.as_deref(), use_own));
        let own = own.filter(|_| use_own);
        let worth = Judge::of(own.as_deref())
            .map(Judge::worth)
            .unwrap_or_default();
        muted(ui, format!("{worth} A low score does not clear a name."));
        let key = (
            self.subject.clone(),
            own.as_ref().map_or(0, |own| Arc::as_ptr(own) as usize),
            // A decision changes which findings there are, and no other subject.
            if self.subject == Subject::Findings {
                store.revision
            } else {
                Arc::as_ptr(&store.snapshot) as u64
            },
        );
        self.shown = self.scored.get(ui.ctx(), &key, || {
            let subject = self.subject.clone();
            store.reader(move |project, progress| score(project, subject, own.as_deref(), progress))
        });
        let Some(scored) = self.shown.clone() else {
            return match self.scored.error() {
                Some(error) => problem(ui, error),
                None => drop(muted(ui, "Scoring…")),
            };
        };
        if scored.verdicts.is_empty() {
            return empty_state(
                ui,
                "Nothing to score yet",
                "Check a list, predict names, or score a file.",
                |ui| offer(ui, shell, Command::CheckList),
            );
        }
        for warning in &scored.warnings {
            problem(ui, warning);
        }
        self.table_ui(ui, &scored, use_own);
    }

    fn table_ui(&mut self, ui: &mut Ui, scored: &Arc<Scored>, use_own: bool) {
        let matching = self.matching.get(
            ui.ctx(),
            &(Arc::as_ptr(scored) as usize, self.search.clone()),
            || {
                let (scored, search) = (scored.clone(), self.search.trim().to_lowercase());
                move |_| {
                    let holds = |name: &crate::name::Name| {
                        name.ascii().contains(&search) || name.unicode().contains(&search)
                    };
                    let rows = scored
                        .verdicts
                        .iter()
                        .positions(|verdict| {
                            search.is_empty() || verdict.name.as_ref().is_some_and(holds)
                        })
                        .collect();
                    Ok((scored, rows))
                }
            },
        );
        let Some((scored, rows)) = matching.as_deref() else {
            return;
        };
        let name_width = ui.available_width() * 0.34;
        headings(
            ui,
            &[
                (56.0, if use_own { "Chance" } else { "Score" }),
                (name_width, "Name"),
                (200.0, "Main reasons"),
            ],
        );
        scrolled_rows(ui, 26.0, rows.len(), |ui, row| {
            if let Some(details) = verdict_ui(ui, &scored.verdicts[rows[row]], name_width, use_own)
            {
                self.open = Some(details);
            }
        });
    }
}

/// Returns its details if it was clicked.
fn verdict_ui(
    ui: &mut Ui,
    verdict: &Verdict,
    name_width: f32,
    is_a_chance: bool,
) -> Option<Details> {
    let row = ui.interact(
        ui.max_rect(),
        ui.make_persistent_id("row"),
        egui::Sense::CLICK,
    );
    if row.hovered() {
        ui.painter().rect_filled(row.rect, 4, palette(ui).sunken);
    }
    let (colour, push) = match (verdict.probability, verdict.is_malicious()) {
        (None, _) => (palette(ui).muted, "No score:"),
        (_, true) => (palette(ui).danger, "Raised by"),
        (_, false) => (palette(ui).muted, "Lowered by"),
    };
    let unit = if is_a_chance { "%" } else { "" };
    let score = verdict
        .probability
        .map(|chance| format!("{:.0}{unit}", (100.0 * chance).clamp(1.0, 99.0)));
    ui.style_mut().interaction.selectable_labels = false;
    cell(ui, 56.0, |ui| {
        score.as_ref().map(|score| badge(ui, score, colour))
    });
    cell(ui, name_width, |ui| {
        verdict.name.as_ref().map(|name| both_forms(ui, name))
    });
    cell(ui, 72.0, |ui| caption(ui, push));
    clipped(ui, &verdict.reasons);
    let name = verdict.name.as_ref()?;
    row.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, format!("Open {name}")));
    Details::of(verdict, &score.filter(|_| row.clicked())?)
}
