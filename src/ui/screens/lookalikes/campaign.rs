//! The inspector for a campaign: why its names are together, how it has grown, and the names.

use egui::{Rect, Sense, Ui, pos2, vec2};
use itertools::Itertools;
use jiff::civil::Date;

use super::listing::Listing;
use super::table::level_ui;
use crate::calendar::spoken;
use crate::progress::{counted, grouped};
use crate::project::{Campaign, CampaignId, Case, Filter, Status};
use crate::tasks::campaigns::growth;
use crate::tasks::query::Rows;
use crate::ui::command::Command;
use crate::ui::jobs::Derived;
use crate::ui::pictures::Lettering;
use crate::ui::screens::offer;
use crate::ui::shell::Shell;
use crate::ui::store::Store;
use crate::ui::theme::{XS, palette};
use crate::ui::widgets::{caption, clipped, muted, named, on_the_right, title};

const NAMES_SHOWN: usize = 40;

type Growth = Vec<(Date, usize)>;

#[derive(Default)]
pub struct CampaignCard {
    /// As it is now, and not as it was listed.
    current: Derived<(CampaignId, u64), Option<Campaign>>,
    growth: Derived<(CampaignId, String), (CampaignId, Growth)>,
}

impl CampaignCard {
    pub fn ui(
        &mut self,
        ui: &mut Ui,
        shell: &mut Shell,
        store: &Store,
        listing: &Listing,
        rows: &Rows,
        index: usize,
    ) {
        let (Some(campaign), Some(row), Some(leader)) =
            (rows.campaign(index), rows.get(index), rows.leader(index))
        else {
            return;
        };
        ui.horizontal(|ui| {
            level_ui(ui, &leader.finding);
            muted(
                ui,
                format!("A campaign, with {} here", counted(row.names, "name")),
            );
        });
        shell.pictures.plain(
            ui,
            &campaign.title,
            Lettering {
                em: 20.0,
                ..Lettering::ROW
            },
        );
        ui.label(campaign.reasons.join(" "));
        self.decisions_ui(ui, store, campaign);
        self.growth_ui(ui, store, campaign.id);
        ui.horizontal_wrapped(|ui| {
            for command in [Command::OpenCampaign, Command::NameCampaign] {
                offer(ui, shell, command);
            }
        });
        ui.add_space(XS);
        title(ui, "Its names");
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.spacing_mut().interact_size.y = 22.0;
        let names = rows
            .cases(index)
            .iter()
            .unique_by(|case| &case.finding.name);
        for case in names.take(NAMES_SHOWN) {
            member_ui(ui, shell, case, listing.standing(case).status);
        }
        if row.names > NAMES_SHOWN {
            caption(
                ui,
                format!(
                    "and {} more. Open it to see them all.",
                    grouped(row.names - NAMES_SHOWN)
                ),
            );
        }
    }

    /// For a name that is shown by itself.
    pub fn membership_ui(
        &mut self,
        ui: &mut Ui,
        shell: &mut Shell,
        store: &Store,
        campaign: &Campaign,
    ) {
        ui.add_space(XS);
        title(ui, "Its campaign");
        shell.pictures.plain(ui, &campaign.title, Lettering::ROW);
        caption(ui, campaign.reasons.join(" "));
        self.decisions_ui(ui, store, campaign);
    }

    fn decisions_ui(&mut self, ui: &mut Ui, store: &Store, listed: &Campaign) {
        let id = listed.id;
        let current = self.current.get(ui.ctx(), &(id, store.revision), || {
            store.reader(move |project, _| project.campaign(id))
        });
        let current = current.as_deref().and_then(Option::as_ref);
        let campaign = current
            .filter(|campaign| campaign.id == id)
            .unwrap_or(listed);
        let Some((verdict, _)) = campaign.verdict() else {
            return;
        };
        let decided = campaign
            .by_status
            .iter()
            .filter(|(status, _)| *status != Status::New);
        let mut decided = decided.map(|&(status, names)| format!("{} {status}", grouped(names)));
        muted(ui, format!("So far: {}.", decided.join(", ")));
        if verdict == Status::Ours {
            return;
        }
        let status = campaign.newcomer_status.unwrap_or(verdict);
        let mut is_asked = campaign.newcomer_status.is_some();
        let mut checkbox = ui.checkbox(&mut is_asked, format!("Mark newcomers as {status} too"));
        if status == Status::Dismissed {
            checkbox = checkbox.on_hover_text(
                "Only those of the same domain, label or numbered series. Others wait for you.",
            );
        }
        if checkbox.changed() {
            store
                .change(move |project| project.set_newcomer_status(id, is_asked.then_some(status)));
        }
    }

    fn growth_ui(&mut self, ui: &mut Ui, store: &Store, id: CampaignId) {
        let key = (id, store.snapshot.editions.findings.clone());
        let loaded = self.growth.get(ui.ctx(), &key, || {
            let filter = Filter {
                campaign: Some(id),
                ..Filter::default()
            };
            store.reader(move |project, _| Ok((id, growth(&project.cases(&filter)?))))
        });
        let days = loaded.as_deref().filter(|(of, _)| *of == id);
        let days = days.map_or(&[][..], |(_, days)| days);
        let names: usize = days.iter().map(|(_, names)| names).sum();
        let text = match days {
            [] => String::new(),
            [(day, _)] => format!("All {} came on {}.", grouped(names), spoken(*day)),
            [(first, _), .., (last, gained)] => format!(
                "It has grown to {} since {}, with {} on {}.",
                counted(names, "name"),
                spoken(*first),
                grouped(*gained),
                spoken(*last)
            ),
        };
        caption(ui, text);
        if days.len() > 1 {
            bars_ui(ui, days);
        }
    }
}

fn member_ui(ui: &mut Ui, shell: &mut Shell, case: &Case, status: Status) {
    ui.horizontal(|ui| {
        on_the_right(ui, |ui| {
            if status != Status::New {
                ui.label(
                    egui::RichText::new(status.word())
                        .small()
                        .color(palette(ui).status(status)),
                );
            }
            ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
                shell.pictures.spotlit(ui, &case.finding);
                if case.finding.name.is_international() {
                    clipped(
                        ui,
                        egui::RichText::new(case.finding.name.ascii())
                            .small()
                            .weak(),
                    );
                }
            });
        });
    });
}

/// A bar for each day, from the first to the last.
fn bars_ui(ui: &mut Ui, days: &[(Date, usize)]) {
    const HEIGHT: f32 = 34.0;
    const WIDEST_DAY: f32 = 24.0;
    let (area, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), HEIGHT), Sense::hover());
    let offset = |day: Date| (day.duration_since(days[0].0).as_hours() / 24) as f32;
    let span = offset(days[days.len() - 1].0) + 1.0;
    let width = (area.width() / span).min(WIDEST_DAY);
    let most = days.iter().map(|&(_, names)| names).max().unwrap_or(1) as f32;
    let colours = palette(ui);
    ui.painter().hline(
        area.left()..=area.left() + span * width,
        area.bottom(),
        (1.0, colours.border),
    );
    for &(day, names) in days {
        let left = area.left() + offset(day) * width;
        let top = area.bottom() - (HEIGHT * names as f32 / most).max(2.0);
        let bar = Rect::from_min_max(
            pos2(left, top),
            pos2(left + (0.8 * width).max(1.0), area.bottom()),
        );
        ui.painter().rect_filled(bar, 2, colours.accent);
        if ui.rect_contains_pointer(bar.with_min_y(area.top())) {
            response.clone().on_hover_text(format!(
                "{} on {}",
                counted(names, "name"),
                spoken(day)
            ));
        }
    }
    named(response, "Its new names, day by day");
}
