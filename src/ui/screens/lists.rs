//! The lists that the project has read, and its checks.

use egui::Ui;

use super::{View, offer, urge};
use crate::progress::counted;
use crate::project::{List, Purpose, Run};
use crate::tasks::check::Check;
use crate::ui::command::Command;
use crate::ui::dialogs::{SkippedLines, confirm_removal, store_check};
use crate::ui::shell::Shell;
use crate::ui::store::Store;
use crate::ui::theme::palette;
use crate::ui::widgets::{
    badge, caption, card, clipped, date, empty_state, header, on_the_right, row_button,
    scrolled_rows, tabs,
};

pub const WHERE_FEEDS_COME_FROM: &str = "A feed is a list of newly registered domains. WhoisDS publishes a free one each day, ICANN's \
    Centralized Zone Data Service has whole zone files, and your registrar or security vendor may offer another. \
    Download one and drop it on this window.";

const ROW_HEIGHT: f32 = 44.0;

#[derive(Default)]
pub struct Lists {
    show_runs: bool,
}

impl View for Lists {
    fn ui(&mut self, ui: &mut Ui, shell: &mut Shell, store: &Store) {
        let snapshot = &store.snapshot;
        header(
            ui,
            "Lists",
            "Of a feed, the project keeps the findings, name, hash and date. Other lists keep their names.",
            |ui| {
                urge(ui, shell, Command::KeepList);
                offer(ui, shell, Command::CheckList);
            },
        );
        if snapshot.lists.is_empty() && snapshot.runs.is_empty() {
            return empty_state(ui, "No lists yet", WHERE_FEEDS_COME_FROM, |ui| {
                offer(ui, shell, Command::CheckList)
            });
        }
        let titles = [
            counted(snapshot.lists.len(), "list"),
            counted(snapshot.runs.len(), "check"),
        ];
        tabs(
            ui,
            &mut self.show_runs,
            &[(false, &titles[0]), (true, &titles[1])],
        );
        card(ui, |ui| match self.show_runs {
            false => scrolled_rows(ui, ROW_HEIGHT, snapshot.lists.len(), |ui, row| {
                list_ui(ui, shell, store, &snapshot.lists[row])
            }),
            true => scrolled_rows(ui, ROW_HEIGHT, snapshot.runs.len(), |ui, row| {
                run_ui(ui, shell, &snapshot.runs[row])
            }),
        });
    }
}

fn two_lines(ui: &mut Ui, first: &str, second: String) -> egui::Response {
    let lines = ui.vertical(|ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        ui.set_max_width((ui.available_width() - 420.0).max(240.0));
        clipped(ui, first);
        caption(ui, second);
    });
    lines.response
}

fn list_ui(ui: &mut Ui, shell: &mut Shell, store: &Store, list: &List) {
    let (reading, id) = (&list.reading, list.id);
    let details = format!(
        "{} · {} · {}",
        counted(reading.tally.names, "name"),
        reading.format,
        date(list.added)
    );
    two_lines(ui, &reading.title, details).on_hover_text(format!("SHA-256 {}", reading.hash));
    on_the_right(ui, |ui| {
        if row_button(ui, "Remove", &reading.title) {
            confirm_removal(
                shell,
                &reading.title,
                "Findings that no other list had go with it.",
                move |project| project.remove_list(id),
            );
        }
        if list.purpose == Purpose::Kept && row_button(ui, "Check", &reading.title) {
            let (list, snapshot) = (list.clone(), store.snapshot.clone());
            shell.start_in(store, "Checking", move |project, progress| {
                let mut check = Check::to_store(project.brands()?, &snapshot.fonts)?;
                check.kept_list(project, &list, progress)?;
                store_check(&check, project, &snapshot, progress)
            });
        }
        if reading.tally.skipped > 0
            && ui
                .button(format!(
                    "{} skipped",
                    counted(reading.tally.skipped, "line")
                ))
                .clicked()
        {
            shell.ask(SkippedLines(reading.clone()));
        }
        let purpose = match list.purpose {
            Purpose::Feed => "Feed",
            Purpose::Kept => "Kept",
            Purpose::Portfolio => "Your own",
            Purpose::KnownGood => "Known good",
        };
        badge(ui, purpose, palette(ui).muted);
    });
}

fn run_ui(ui: &mut Ui, shell: &mut Shell, run: &Run) {
    two_lines(
        ui,
        &run.title,
        format!(
            "{} against {} · {}",
            counted(run.names, "name"),
            counted(run.brands, "brand"),
            date(run.time)
        ),
    );
    let id = run.id;
    if on_the_right(ui, |ui| {
        row_button(ui, "Remove", &format!("the check of {}", run.title))
    }) {
        confirm_removal(
            shell,
            "this check",
            "Findings that no other check had go with it.",
            move |project| project.remove_run(id),
        );
    }
}
