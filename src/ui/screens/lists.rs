//! The lists that the project has read, and its checks.

use egui::Ui;

use super::{View, offer, urge};
use crate::calendar::{spoken, spoken_time};
use crate::family::relatives::LEAST_KNOWN;
use crate::progress::counted;
use crate::project::{Check, List, Purpose};
use crate::tasks::check::Sifter;
use crate::ui::command::Command;
use crate::ui::dialogs::{ListDate, SkippedLines, confirm_removal, start_check};
use crate::ui::shell::Shell;
use crate::ui::store::Store;
use crate::ui::theme::palette;
use crate::ui::widgets::{
    badge, caption, card, clipped, empty_state, header, named, on_the_right, row_button,
    scrolled_rows, tabs,
};

pub const WHERE_FEEDS_COME_FROM: &str = "A feed is a list of newly registered domains. WhoisDS publishes a free one each day, ICANN's \
    Centralized Zone Data Service has whole zone files, and your registrar or security vendor may offer another. \
    Download one and drop it on this window.";

const WATCHING: &str =
    "Every check brings its closest relatives, and any of its predicted names that turns up.";
const ROW_HEIGHT: f32 = 44.0;

#[derive(Default)]
pub struct Lists {
    show_checks: bool,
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
        if snapshot.lists.is_empty() && snapshot.checks.is_empty() {
            return empty_state(ui, "No lists yet", WHERE_FEEDS_COME_FROM, |ui| {
                offer(ui, shell, Command::CheckList)
            });
        }
        let titles = [
            counted(snapshot.lists.len(), "list"),
            counted(snapshot.checks.len(), "check"),
        ];
        ui.horizontal_wrapped(|ui| {
            tabs(
                ui,
                &mut self.show_checks,
                &[(false, &titles[0]), (true, &titles[1])],
            );
            let mut is_on = snapshot.settings.watches_confirmed;
            let about = format!(
                "Every check brings their closest relatives, once there are {LEAST_KNOWN} of them."
            );
            if ui
                .checkbox(&mut is_on, "Watch the confirmed findings")
                .on_hover_text(about)
                .changed()
            {
                store.change(move |project| project.set_watching_confirmed(is_on));
            }
        });
        card(ui, |ui| match self.show_checks {
            false => scrolled_rows(ui, ROW_HEIGHT, snapshot.lists.len(), |ui, row| {
                list_ui(ui, shell, store, &snapshot.lists[row])
            }),
            true => scrolled_rows(ui, ROW_HEIGHT, snapshot.checks.len(), |ui, row| {
                check_ui(ui, shell, &snapshot.checks[row])
            }),
        });
    }
}

fn two_lines(ui: &mut Ui, first: &str, second: String) -> egui::Response {
    let lines = ui.vertical(|ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        ui.set_max_width((ui.available_width() - 480.0).max(240.0));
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
        spoken(list.day)
    );
    two_lines(ui, &reading.title, details).on_hover_text(format!("SHA-256 {}", reading.hash));
    on_the_right(ui, |ui| {
        if row_button(ui, "Remove", &reading.title) {
            confirm_removal(
                shell,
                &reading.title,
                "Its families and forecast go with it, and the undecided findings that no other list had.",
                move |project| project.remove_list(id),
            );
        }
        if list.purpose == Purpose::Kept && row_button(ui, "Check", &reading.title) {
            let list = list.clone();
            start_check(shell, store, move |project, progress| {
                Ok(vec![
                    Sifter::of(project)?.kept_list(project, &list, progress)?,
                ])
            });
        }
        let mut is_watched = list.is_watched;
        if list.purpose == Purpose::Kept {
            let watch = ui
                .checkbox(&mut is_watched, "Watch")
                .on_hover_text(WATCHING);
            if named(watch, &format!("Watch {}", reading.title)).changed() {
                store.change(move |project| project.set_watched(id, is_watched));
            }
        }
        if list.is_checked && row_button(ui, "Set the date", &format!("of {}", reading.title)) {
            shell.ask(ListDate::new(list));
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

fn check_ui(ui: &mut Ui, shell: &mut Shell, check: &Check) {
    two_lines(
        ui,
        &check.title,
        format!(
            "{} against {} · {}",
            counted(check.names, "name"),
            counted(check.brands, "brand"),
            spoken_time(check.time)
        ),
    );
    let id = check.id;
    if on_the_right(ui, |ui| {
        row_button(ui, "Remove", &format!("the check of {}", check.title))
    }) {
        confirm_removal(
            shell,
            "this check",
            "Undecided findings that no other check had go with it.",
            move |project| project.remove_check(id),
        );
    }
}
