//! What needs doing and what was confirmed. Every figure leads to its rows.

mod brands;
mod days;

use egui::{RichText, Sense, Ui};

use super::{View, offer, urge};
use crate::calendar::spoken;
use crate::progress::{counted, grouped};
use crate::project::{Filter, Status};
use crate::tasks::overview::{self, RECENT_DAYS, imitations};
use crate::ui::command::Command;
use crate::ui::jobs::Derived;
use crate::ui::pictures::Lettering;
use crate::ui::shell::{Request, Shell};
use crate::ui::store::Store;
use crate::ui::theme::{self, M, S, palette};
use crate::ui::widgets::{
    caption, card, clipped, empty_state, header, muted, named, on_the_right, scrolled,
    scrolled_rows, title,
};

/// In a lower window the page scrolls.
const LEAST_HEIGHT: f32 = 430.0;
/// A card's margins and border, above and below.
const CARD_EDGES: f32 = 2.0 * M + 2.0;

#[derive(Default)]
pub struct Overview(Derived<u64, overview::Overview>);

fn with_status(status: Status) -> Filter {
    Filter {
        statuses: vec![status],
        ..imitations()
    }
}

/// Makes what is in `rect` lead somewhere. Returns whether it was chosen.
fn is_followed(ui: &mut Ui, rect: egui::Rect, name: &str) -> bool {
    let link = ui.interact(rect, ui.scope_id().with(name), Sense::click());
    named(link, name)
        .on_hover_cursor(egui::CursorIcon::PointingHand)
        .clicked()
}

fn figures_ui(ui: &mut Ui, overview: &overview::Overview) -> Option<Filter> {
    let all = overview.all;
    let to_do = match overview.rows_to_decide {
        0 => "The day's work is done".to_owned(),
        rows => format!("In {}. High: {}", counted(rows, "row"), grouped(all.high)),
    };
    let figures = [
        ("Undecided", all.undecided, Status::New, to_do.as_str()),
        (
            "Confirmed",
            all.confirmed,
            Status::Confirmed,
            "Not reported yet",
        ),
        (
            "Reported",
            all.reported,
            Status::Reported,
            "Sent for removal",
        ),
        (
            "Watching",
            all.watching,
            Status::Watching,
            "To look at again",
        ),
    ];
    let mut chosen = None;
    ui.columns(figures.len(), |columns| {
        for (ui, (name, count, status, about)) in columns.iter_mut().zip(figures) {
            let tile = card(ui, |ui| {
                ui.spacing_mut().item_spacing.y = 0.0;
                ui.label(RichText::new(name).color(palette(ui).status(status)));
                ui.label(RichText::new(grouped(count)).font(theme::bold(26.0)));
                clipped(ui, RichText::new(about).small().weak());
            });
            if is_followed(ui, tile.response.rect, &format!("{name}: {count}")) {
                chosen = Some(with_status(status));
            }
        }
    });
    chosen
}

fn growing_ui(ui: &mut Ui, shell: &mut Shell, overview: &overview::Overview) -> Option<Filter> {
    const ROW_HEIGHT: f32 = 26.0;
    ui.spacing_mut().item_spacing.y = 2.0;
    title(ui, "Growing campaigns");
    caption(
        ui,
        format!("Names gained in the last {RECENT_DAYS} days of feeds, less the dismissed."),
    );
    if overview.growing.is_empty() {
        muted(ui, "None has grown.");
    }
    let mut chosen = None;
    scrolled_rows(ui, ROW_HEIGHT, overview.growing.len(), |ui, row| {
        let (growing, gained) = &overview.growing[row];
        let campaign = &growing.campaign;
        let row = on_the_right(ui, |ui| {
            ui.add_space(S);
            ui.label(RichText::new(format!("+{}", grouped(*gained))).font(theme::bold(13.0)));
            let (status, text) = match campaign.verdict() {
                Some((status, _)) if growing.undecided == 0 => (status, status.to_string()),
                _ => (
                    Status::New,
                    format!("{} undecided", grouped(growing.undecided)),
                ),
            };
            ui.label(
                RichText::new(text)
                    .small()
                    .color(palette(ui).status(status)),
            );
            ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
                shell.pictures.plain(ui, &campaign.title, Lettering::ROW);
            });
            ui.max_rect()
        });
        if is_followed(ui, row, &format!("Show the campaign {}", campaign.title)) {
            chosen = Some(Filter {
                campaign: Some(campaign.id),
                ..Filter::default()
            });
        }
    });
    chosen
}

/// A card that reaches down to `bottom`.
fn tall_card<R>(ui: &mut Ui, bottom: f32, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let height = bottom - ui.cursor().top() - CARD_EDGES;
    let shown = card(ui, |ui| {
        ui.set_height(height.max(0.0));
        contents(ui)
    });
    shown.inner
}

impl View for Overview {
    fn ui(&mut self, ui: &mut Ui, shell: &mut Shell, store: &Store) {
        let snapshot = &store.snapshot;
        let overview = self.0.get(ui.ctx(), &store.revision, || {
            store.reader(|project, _| overview::Overview::of(project))
        });
        let mut about = format!("{} protected.", counted(snapshot.brands.len(), "brand"));
        let feeds = snapshot.lists.iter().filter(|list| list.is_checked);
        if let Some(latest) = feeds.map(|list| list.day).max() {
            about += &format!(" The latest feed is of {}.", spoken(latest));
        }
        header(ui, "Overview", &about, |ui| {
            urge(ui, shell, Command::CheckList);
            offer(ui, shell, Command::Report);
            offer(ui, shell, Command::Present);
        });
        if snapshot.is_unused() {
            let text = super::lists::WHERE_FEEDS_COME_FROM;
            return empty_state(ui, "Nothing checked yet", text, |ui| {
                offer(ui, shell, Command::CheckList)
            });
        }
        let Some(overview) = overview else { return };
        let page_height = ui.available_height();
        let chosen = scrolled(ui, |ui| {
            let page_bottom = ui.cursor().top() + page_height - 1.0;
            let figure = figures_ui(ui, &overview);
            let bottom = page_bottom.max(ui.cursor().top() + LEAST_HEIGHT);
            let half_way = (bottom - ui.cursor().top()) / 2.0;
            ui.columns_const(|[left, right]| {
                let brand = tall_card(left, bottom, |ui| brands::ui(ui, &overview.by_brand));
                let day = days::ui(right, &overview.by_day, half_way);
                let campaign = tall_card(right, bottom, |ui| growing_ui(ui, shell, &overview));
                figure.or(brand).or(day).or(campaign)
            })
        });
        if let Some(filter) = chosen {
            shell.request(Request::Findings(filter));
        }
    }
}
