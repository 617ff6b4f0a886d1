//! What surrounds every screen: the sidebar and its menu, the status bar, and notices.

use std::time::{Duration, Instant};

use egui::{Align2, Button, Context, Frame, Margin, Panel, ProgressBar, RichText, Ui, vec2};

use super::command::{Command, PROJECT_MENU, submenus};
use super::jobs::Job;
use super::screens::Screen;
use super::shell::{Request, Shell};
use super::store::{Store, project_name};
use super::theme::{self, L, M, S, XS, palette};
use super::widgets::{self, caption, clipped, named, on_the_right};
use crate::compute::Choice;
use crate::name::inert;
use crate::progress::roughly;

pub fn sidebar_ui(ui: &mut Ui, shell: &mut Shell, store: &Store, current: Screen) {
    let frame = Frame::new().fill(palette(ui).sidebar).inner_margin(M);
    let (width, row) = if theme::is_small(ui) {
        (136.0, 25.0)
    } else {
        (176.0, 30.0)
    };
    Panel::left("sidebar")
        .exact_size(width)
        .resizable(false)
        .frame(frame)
        .show(ui, |ui| {
            let width = ui.available_width();
            ui.add_space(XS);
            let button = Button::new(RichText::new(store.title()).font(theme::bold(14.0)))
                .right_text("▾")
                .truncate()
                .min_size(vec2(width, 34.0));
            let (menu, _) = egui::containers::menu::MenuButton::from_button(button)
                .ui(ui, |ui| menu_ui(ui, shell, store));
            named(menu, "Project menu");
            (
                ui.spacing_mut().item_spacing.y,
                ui.spacing_mut().interact_size.y,
            ) = (2.0, row - 5.0);
            ui.spacing_mut().button_padding.y = 3.0;
            widgets::scrolled(ui, |ui| {
                for (group, screens) in Screen::GROUPS {
                    ui.add_space(M);
                    ui.horizontal(|ui| {
                        ui.add_space(10.0);
                        caption(ui, group);
                    });
                    for &screen in screens {
                        let button = Button::selectable(screen == current, screen.title())
                            .right_text("")
                            .min_size(vec2(width, row));
                        if named(ui.add(button), &format!("Go to {}", screen.title())).clicked() {
                            shell.run(Command::Go(screen));
                        }
                    }
                }
                ui.add_space(M);
                if ui
                    .add(
                        Button::new("Present")
                            .shortcut_text("F5")
                            .min_size(vec2(width, row)),
                    )
                    .clicked()
                {
                    shell.run(Command::Present);
                }
            });
        });
}

pub fn menu_item(ui: &mut Ui, shell: &mut Shell, command: Command) {
    let keys = command
        .shortcut()
        .map(|keys| ui.ctx().format_shortcut(&keys));
    let button = Button::new(command.title()).shortcut_text(keys.unwrap_or_default());
    if named(ui.add(button), command.title()).clicked() {
        shell.run(command);
        ui.close();
    }
}

fn menu_ui(ui: &mut Ui, shell: &mut Shell, store: &Store) {
    ui.spacing_mut().item_spacing.y = 0.0;
    for command in PROJECT_MENU {
        menu_item(ui, shell, command);
    }
    if shell
        .preferences
        .recent
        .iter()
        .any(|path| *path != store.path)
    {
        ui.menu_button("Recent projects", |ui| recent_ui(ui, shell));
    }
    ui.separator();
    for (title, commands) in submenus() {
        ui.menu_button(title, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            for command in commands {
                menu_item(ui, shell, command);
            }
        });
    }
    ui.separator();
    menu_item(ui, shell, Command::SaveLog);
    menu_item(ui, shell, Command::Quit);
}

pub fn recent_ui(ui: &mut Ui, shell: &mut Shell) {
    for path in shell.preferences.recent.clone() {
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        if ui
            .button(inert(&name))
            .on_hover_text(inert(&path.to_string_lossy()))
            .clicked()
        {
            shell.request(Request::Open(path));
        }
    }
}

pub fn status_bar_ui(ui: &mut Ui, shell: &mut Shell, store: Option<&Store>) {
    let frame = Frame::new()
        .fill(palette(ui).sidebar)
        .inner_margin(Margin::symmetric(M as i8, 3));
    Panel::bottom("status")
        .exact_size(34.0)
        .frame(frame)
        .show(ui, |ui| {
            ui.spacing_mut().interact_size.y = 22.0;
            ui.spacing_mut().button_padding.y = 2.0;
            on_the_right(ui, |ui| {
                device_ui(ui, shell);
                lookups_ui(ui, shell);
                ui.with_layout(
                    egui::Layout::left_to_right(egui::Align::Center),
                    |ui| match (shell.jobs.last(), store) {
                        (Some(job), _) => job_ui(ui, job, shell.jobs.len() - 1, store),
                        (None, Some(store)) => project_ui(ui, store),
                        (None, None) => {}
                    },
                );
            });
        });
}

fn device_ui(ui: &mut Ui, shell: &mut Shell) {
    let device = match shell.hardware() {
        _ if shell.preferences.device == Choice::Auto => "The fastest device".to_owned(),
        Some(hardware) => hardware.name.clone(),
        None => "No device".to_owned(),
    };
    let button = Button::new(RichText::new(format!("{device} ▾")).small().weak()).frame(false);
    if named(ui.add(button), "Device for models").clicked() {
        shell.run(Command::Devices);
    }
}

fn lookups_ui(ui: &mut Ui, shell: &mut Shell) {
    if shell.preferences.lookups.is_none() {
        caption(ui, "Offline ·").on_hover_text("Nothing leaves this machine.");
        return;
    }
    let about = "Names leave this machine only when you look them up. Click to switch off.";
    if ui.button("Lookups are on").on_hover_text(about).clicked() {
        shell.change_preferences(|preferences| preferences.lookups = None);
    }
}

fn job_ui(ui: &mut Ui, job: &Job, other_jobs: usize, store: Option<&Store>) {
    const REDRAW_EVERY: Duration = Duration::from_millis(150);
    let status = job.progress.status();
    if ui
        .add_enabled(!job.progress.is_cancelled(), Button::new("Cancel"))
        .clicked()
    {
        job.progress.cancel();
    }
    let paused = job.progress.is_paused();
    if job.pausable && ui.button(if paused { "Resume" } else { "Pause" }).clicked() {
        job.progress.set_paused(!paused);
    }
    let bar = ProgressBar::new(status.fraction.unwrap_or(0.0))
        .desired_width(140.0)
        .desired_height(6.0)
        .fill(palette(ui).accent);
    named(ui.add(bar), "Progress");
    let mut text = status.title;
    if let Some(project) = &job.project
        && store.is_none_or(|store| store.path != *project)
    {
        text = format!("In {}: {text}", project_name(project));
    }
    if let Some(left) = status.time_left {
        text += &format!(" · {} left", roughly(left));
    }
    if other_jobs > 0 {
        text += &format!(" · and {other_jobs} more");
    }
    clipped(ui, RichText::new(text).small());
    if !paused {
        ui.ctx().request_repaint_after(REDRAW_EVERY);
    }
}

fn project_ui(ui: &mut Ui, store: &Store) {
    if store.snapshot.settings.is_example {
        widgets::badge(ui, "Example", palette(ui).warning);
        caption(ui, "Every name in this project is made up.");
    } else {
        let text = format!("Saved in {}", inert(&store.path.to_string_lossy()));
        clipped(ui, RichText::new(text).small().weak());
    }
}

/// Good news goes by itself. A problem stays until it is dismissed.
pub struct Notice {
    text: String,
    until: Option<Instant>,
}

impl Notice {
    pub fn news(text: String) -> Self {
        const SHOWN_FOR: Duration = Duration::from_secs(6);
        Self {
            text,
            until: Some(Instant::now() + SHOWN_FOR),
        }
    }

    pub fn problem(text: String) -> Self {
        Self { text, until: None }
    }

    /// It takes the place of earlier news, and leaves the last two problems.
    pub fn add_to(self, notices: &mut Vec<Self>) {
        notices.retain(|notice| notice.text != self.text && notice.until.is_none());
        notices.drain(..notices.len().saturating_sub(2));
        notices.push(self);
    }
}

pub fn notices_ui(ctx: &Context, notices: &mut Vec<Notice>) {
    notices.retain(|notice| notice.until.is_none_or(|until| until > Instant::now()));
    if notices.is_empty() {
        return;
    }
    let area = egui::Area::new(egui::Id::unique("notices"))
        .anchor(Align2::CENTER_BOTTOM, vec2(0.0, -34.0 - L))
        .order(egui::Order::Tooltip);
    area.show(ctx, |ui| {
        notices.retain(|notice| {
            let colours = palette(ui);
            let edge = if notice.until.is_some() {
                colours.border
            } else {
                colours.danger
            };
            let frame = widgets::card_frame(ui)
                .stroke((1.0, edge))
                .shadow(ui.visuals().popup_shadow)
                .inner_margin(Margin::symmetric(M as i8, S as i8));
            notice.until.inspect(|until| {
                ctx.request_repaint_after(until.saturating_duration_since(Instant::now()))
            });
            let shown = frame.show(ui, |ui| {
                ui.set_max_width(520.0);
                ui.add(egui::Label::new(&notice.text).wrap());
                notice.until.is_none() && ui.button("Dismiss this message").clicked()
            });
            !shown.inner
        });
    });
}
