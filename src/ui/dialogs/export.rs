//! Asks where and how to save results and reports.

use std::path::PathBuf;

use anyhow::Result;
use strum::IntoEnumIterator;

use super::path::{Options, PathDialog, saved};
use crate::export::{Export, Format, Sheet, pdf};
use crate::name::Name;
use crate::tasks::report;
use crate::tasks::rules::Own;
use crate::tasks::summary::Period;
use crate::ui::shell::Shell;
use crate::ui::widgets::{caption, choose};

struct Choices {
    format: Format,
    unconfirmed: bool,
}

impl Options for Choices {
    fn ui(&mut self, ui: &mut egui::Ui) -> Option<&'static str> {
        let changed = choose(ui, "Format", &mut self.format, Format::iter(), |format| {
            format.title().to_owned()
        });
        if self.format.is_blocklist() {
            caption(
                ui,
                "A blocklist holds confirmed and reported names, never your own, and never a whole shared host.",
            );
            ui.checkbox(
                &mut self.unconfirmed,
                "Include names that nobody has confirmed",
            );
        }
        changed.then(|| self.format.extension())
    }
}

/// `write` makes the sheet and hands it to the function that it is given.
pub fn export(
    shell: &mut Shell,
    title: &str,
    stem: &str,
    write: impl FnOnce(&dyn Fn(&Sheet) -> Result<Vec<String>>) -> Result<Vec<String>> + Send + 'static,
) {
    let choices = Choices {
        format: Format::Csv,
        unconfirmed: false,
    };
    shell.ask(PathDialog::save(
        title,
        "Export",
        &format!("{stem}.csv"),
        choices,
        |path: PathBuf,
         Choices {
             format,
             unconfirmed,
         },
         shell,
         store| {
            let Some(store) = store else { return };
            let snapshot = store.snapshot.clone();
            shell.start_in(store, "Exporting", move |project, _| {
                let own = if format.is_blocklist() {
                    Own::in_project(project, &snapshot)?
                } else {
                    Own::default()
                };
                let remarks = write(&|sheet| {
                    Export {
                        format,
                        unconfirmed,
                        is_own: &|name| own.covers(name),
                    }
                    .save(sheet, &path)
                })?;
                Ok(saved(&path, &remarks))
            });
        },
    ));
}

/// How many days back the report goes.
impl Options for Option<i64> {
    fn ui(&mut self, ui: &mut egui::Ui) -> Option<&'static str> {
        choose(
            ui,
            "Period",
            self,
            [Some(7), Some(30), Some(90), Some(365), None],
            |days| {
                days.map_or("Everything".to_owned(), |days| {
                    format!("The last {days} days")
                })
            },
        );
        None
    }
}

pub fn save_report(shell: &mut Shell) {
    shell.ask(PathDialog::save(
        "A report for managers",
        "Save",
        "Lookalike domains.pdf",
        Some(30),
        |path, days: Option<i64>, shell, store| {
            let Some(store) = store else { return };
            let (snapshot, period) = (
                store.snapshot.clone(),
                days.map(Period::last_days).unwrap_or_default(),
            );
            shell.start_in(store, "Writing the report", move |project, _| {
                pdf::save(report::report(project, &snapshot, period)?, &path)
                    .map(|()| saved(&path, &[]))
            });
        },
    ));
}

pub fn save_takedown(shell: &mut Shell, name: Name, brand: Name) {
    let file = format!("Takedown {}.pdf", name.ascii().replace('.', "_"));
    shell.ask(PathDialog::save(
        "A takedown pack, with a draft letter",
        "Save",
        &file,
        (),
        move |path, (), shell, store| {
            let Some(store) = store else { return };
            let snapshot = store.snapshot.clone();
            shell.start_in(store, "Writing the pack", move |project, _| {
                pdf::save(
                    report::takedown(project, &snapshot, &name, Some(&brand))?,
                    &path,
                )
                .map(|()| saved(&path, &[]))
            });
        },
    ));
}
