//! Asks where and how to save results and reports.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use strum::IntoEnumIterator;

use super::path::{Options, PathDialog};
use crate::calendar::Period;
use crate::export::{Export, Format, Sheet};
use crate::progress::counted;
use crate::project::{Filter, Project};
use crate::tasks::export::{self, Owner};
use crate::tasks::fonts::save_pdf;
use crate::tasks::query::{Order, Rows, up_to_date};
use crate::tasks::takedown::{self, Target};
use crate::tasks::{report, sheets};
use crate::ui::events::Event;
use crate::ui::shell::Shell;
use crate::ui::store::Store;
use crate::ui::widgets::{caption, choose};

struct Choices {
    export: Export,
    /// Which of the findings are on screen, if that is not all of them.
    part: Option<String>,
    /// A blocklist replaces the one before it, so it is whole unless the user says otherwise.
    blocks_only_part: bool,
}

impl Options for Choices {
    fn ui(&mut self, ui: &mut egui::Ui) -> Option<&'static str> {
        let format = &mut self.export.format;
        let changed = choose(ui, "Format", format, Format::iter(), |format| {
            format.title().to_owned()
        });
        if format.is_blocklist() {
            let about = "A blocklist holds confirmed and reported names, never your own, \
                and never a whole shared host.";
            caption(ui, about);
            if let Some(part) = &self.part {
                ui.radio_value(
                    &mut self.blocks_only_part,
                    false,
                    "From all the findings in the project",
                );
                ui.radio_value(
                    &mut self.blocks_only_part,
                    true,
                    format!("Only from {part}"),
                );
            }
            ui.checkbox(
                &mut self.export.unconfirmed,
                "Include names that nobody has confirmed",
            );
            ui.checkbox(
                &mut self.export.allow_empty,
                "Replace the file even with an empty list",
            );
        } else if let Some(part) = &self.part {
            caption(ui, format!("It holds {part}."));
        }
        changed.then(|| self.export.format.extension())
    }
}

/// An export that the user has confirmed.
pub struct Exporter<'a> {
    pub project: &'a Project,
    choices: &'a Choices,
    path: &'a std::path::Path,
}

impl Exporter<'_> {
    /// Returns what the user should know about what was left out.
    pub fn save(&self, sheet: &Sheet) -> Result<Vec<String>> {
        export::save(
            self.choices.export,
            sheet,
            Owner::of(self.project),
            self.path,
        )
    }
}

/// `write` makes the sheet and saves it.
pub fn export(
    shell: &mut Shell,
    title: &str,
    stem: &str,
    write: impl FnOnce(Exporter) -> Result<Vec<String>> + Send + 'static,
) {
    export_part(shell, title, stem, None, write);
}

fn export_part(
    shell: &mut Shell,
    title: &str,
    stem: &str,
    part: Option<String>,
    write: impl FnOnce(Exporter) -> Result<Vec<String>> + Send + 'static,
) {
    let choices = Choices {
        export: Format::Csv.into(),
        part,
        blocks_only_part: false,
    };
    let start = |path: PathBuf, choices: Choices, shell: &mut Shell, store: Option<&Store>| {
        let Some(store) = store else { return };
        shell.start_in(store, "Exporting", move |project, _| {
            let remarks = write(Exporter {
                project,
                choices: &choices,
                path: &path,
            })?;
            Ok(Event::saved(&path, &remarks))
        });
    };
    shell.ask(PathDialog::save(
        title,
        "Export",
        &format!("{stem}.csv"),
        choices,
        start,
    ));
}

/// `ticked` are the positions of the selected rows, if there are any.
pub fn export_findings(shell: &mut Shell, rows: Arc<Rows>, ticked: Option<Arc<[usize]>>) {
    let part = match &ticked {
        Some(ticked) => Some(format!("the {}", counted(ticked.len(), "selected row"))),
        None if rows.query.filter == Filter::default() => None,
        None => Some(format!(
            "the {} that the search and filters show",
            counted(rows.names, "name")
        )),
    };
    export_part(
        shell,
        "Export findings",
        "findings",
        part,
        move |exporter| {
            let Exporter {
                project, choices, ..
            } = exporter;
            let (cases, remark) =
                if choices.export.format.is_blocklist() && !choices.blocks_only_part {
                    export::findings(project, &Filter::default(), choices.export)?
                } else {
                    let positions = ticked.unwrap_or_else(|| (0..rows.len()).collect());
                    let listed = positions.iter().flat_map(|&row| rows.cases(row)).cloned();
                    let mut cases = up_to_date(project, listed.collect())?;
                    // A file has no folded rows, so each name stands by its own score.
                    if rows.query.order == Order::Score && !rows.query.reversed {
                        cases.sort_by(|a, b| a.finding.rank().cmp(&b.finding.rank()));
                    }
                    (cases, None)
                };
            let mut remarks = exporter.save(&sheets::cases(
                &cases,
                &project.brands()?,
                &project.lists()?,
                &project.campaigns_of(&cases)?,
            ))?;
            remarks.extend(remark);
            Ok(remarks)
        },
    );
}

/// How many days back the report goes. `None` is everything.
struct DaysBack(Option<i64>);

impl Options for DaysBack {
    fn ui(&mut self, ui: &mut egui::Ui) -> Option<&'static str> {
        let periods = [Some(7), Some(30), Some(90), Some(365), None];
        choose(ui, "Period", &mut self.0, periods, |days| match days {
            Some(days) => format!("The last {days} days"),
            None => "Everything".to_owned(),
        });
        None
    }
}

pub fn save_report(shell: &mut Shell, store: &Store) {
    const USUAL_DAYS: i64 = 30;
    let usual = Period::last_days(USUAL_DAYS);
    let mut lists = store.snapshot.lists.iter();
    let has_recent = lists.any(|list| list.is_checked && usual.holds(list.day));
    let start = |path: PathBuf, DaysBack(days), shell: &mut Shell, store: Option<&Store>| {
        let Some(store) = store else { return };
        let period = days.map(Period::last_days).unwrap_or_default();
        shell.start_in(store, "Writing the report", move |project, _| {
            save_pdf(project, report::report(project, period)?, &path)?;
            Ok(Event::saved(&path, &[]))
        });
    };
    let days = DaysBack(has_recent.then_some(USUAL_DAYS));
    shell.ask(PathDialog::save(
        "A report for managers",
        "Save",
        "Lookalike domains.pdf",
        days,
        start,
    ));
}

pub fn save_takedown(shell: &mut Shell, targets: Vec<Target>) {
    const REMARKS_SHOWN: usize = 5;
    let subject = match targets.as_slice() {
        [Target { hosts, .. }] if !hosts.is_empty() => hosts[0].ascii().replace('.', "_"),
        several => counted(several.len(), "name"),
    };
    let title = format!(
        "A takedown pack, with {}",
        counted(targets.len(), "draft letter")
    );
    let start = move |path: PathBuf, (), shell: &mut Shell, store: Option<&Store>| {
        let Some(store) = store else { return };
        shell.start_in(store, "Writing the pack", move |project, _| {
            let mut pack = takedown::pack(project, &targets)?;
            save_pdf(project, pack.blocks, &path)?;
            if pack.remarks.len() > REMARKS_SHOWN {
                let more = pack.remarks.split_off(REMARKS_SHOWN).len();
                pack.remarks.push(format!("So were {more} more."));
            }
            Ok(Event::saved(&path, &pack.remarks))
        });
    };
    shell.ask(PathDialog::save(
        &title,
        "Save",
        &format!("Takedown {subject}.pdf"),
        (),
        start,
    ));
}
