//! The screens, and which one is showing.

mod brand_picker;
mod brands;
mod characters;
mod families;
mod fonts;
mod forecast;
mod list_picker;
mod lists;
mod lookalikes;
mod observed;
mod overview;
mod phishgan;
mod risk;
mod rules;
mod swaps;
mod variants;
mod welcome;

use egui::{CentralPanel, Frame, Ui};

pub use welcome::{Welcome, investigate};

use super::command::Command;
use super::shell::{Request, Shell};
use super::store::Store;
use super::theme::{page_margin, palette};
use crate::family::Family;
use crate::name::Name;
use crate::project::{CheckId, Filter, ListId};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::IntoStaticStr)]
pub enum Screen {
    Overview,
    #[default]
    Lookalikes,
    Variants,
    #[strum(serialize = "PhishGAN")]
    PhishGan,
    Families,
    Forecast,
    Risk,
    Brands,
    Lists,
    Fonts,
}

impl Screen {
    pub const GROUPS: [(&str, &[Self]); 3] = [
        (
            "Watch",
            &[
                Self::Overview,
                Self::Lookalikes,
                Self::Variants,
                Self::PhishGan,
            ],
        ),
        ("Investigate", &[Self::Families, Self::Forecast, Self::Risk]),
        ("Project", &[Self::Brands, Self::Lists, Self::Fonts]),
    ];

    pub fn all() -> impl Iterator<Item = Self> {
        Self::GROUPS
            .into_iter()
            .flat_map(|(_, screens)| screens)
            .copied()
    }

    pub fn title(self) -> &'static str {
        self.into()
    }
}

/// What one screen asks another to show.
pub enum Link {
    Finding(Name),
    FamilyOf(Name),
    RiskOf(Name),
    MoreOfFamily { list: ListId, family: Family },
}

/// A screen's state and drawing.
trait View {
    fn ui(&mut self, ui: &mut Ui, shell: &mut Shell, store: &Store);

    /// The user has come here from another screen.
    fn enter(&mut self, _store: &Store) {}

    /// A panel to the right of the page.
    fn side_ui(&mut self, _ui: &mut Ui, _shell: &mut Shell, _store: &Store) {}

    /// A command about whatever is on screen.
    fn run(&mut self, _command: Command, _shell: &mut Shell, _store: &Store) {}
}

#[derive(Default)]
pub struct Screens {
    pub current: Screen,
    drawn_last: Screen,
    lookalikes: lookalikes::Lookalikes,
    variants: variants::Variants,
    phishgan: phishgan::PhishGan,
    families: families::FamiliesScreen,
    forecast: forecast::ForecastScreen,
    risk: risk::Risk,
    overview: overview::Overview,
    brands: brands::Brands,
    lists: lists::Lists,
    fonts: fonts::FontsScreen,
}

impl Screens {
    /// A project with lists to study and nothing to protect opens at its families.
    pub fn first_of(store: &Store) -> Self {
        let snapshot = &store.snapshot;
        let is_an_investigation = snapshot.brands.is_empty()
            && !snapshot.has_hosts
            && list_picker::kept(store).next().is_some();
        let current = if is_an_investigation {
            Screen::Families
        } else {
            Screen::default()
        };
        Self {
            current,
            drawn_last: current,
            ..Self::default()
        }
    }

    fn view(&mut self) -> &mut dyn View {
        match self.current {
            Screen::Lookalikes => &mut self.lookalikes,
            Screen::Variants => &mut self.variants,
            Screen::PhishGan => &mut self.phishgan,
            Screen::Families => &mut self.families,
            Screen::Forecast => &mut self.forecast,
            Screen::Risk => &mut self.risk,
            Screen::Overview => &mut self.overview,
            Screen::Brands => &mut self.brands,
            Screen::Lists => &mut self.lists,
            Screen::Fonts => &mut self.fonts,
        }
    }

    pub fn ui(&mut self, ui: &mut Ui, shell: &mut Shell, store: &Store) {
        let screen = self.current.title();
        let has_come = std::mem::replace(&mut self.drawn_last, self.current) != self.current;
        let view = self.view();
        if has_come {
            view.enter(store);
        }
        view.side_ui(ui, shell, store);
        let frame = Frame::new()
            .fill(palette(ui).page)
            .inner_margin(page_margin(ui));
        CentralPanel::default()
            .frame(frame)
            .show(ui, |ui| ui.push_id(screen, |ui| view.ui(ui, shell, store)));
    }

    pub fn show_findings(&mut self, filter: Filter) {
        self.current = Screen::Lookalikes;
        self.lookalikes.show(filter);
    }

    pub fn await_check(&mut self) {
        self.current = Screen::Lookalikes;
        self.lookalikes.await_check();
    }

    pub fn check_failed(&mut self) {
        self.lookalikes.check_failed();
    }

    pub fn check_finished(&mut self, news: Vec<CheckId>) {
        self.lookalikes.check_finished(news);
    }

    pub fn follow(&mut self, link: &Link) {
        self.current = match link {
            Link::Finding(name) => {
                return self.show_findings(Filter {
                    search: name.to_string(),
                    ..Filter::default()
                });
            }
            Link::FamilyOf(name) => {
                self.families.ask_about(name);
                Screen::Families
            }
            Link::RiskOf(name) => {
                self.risk.show_finding(name);
                Screen::Risk
            }
            Link::MoreOfFamily { list, family } => {
                self.forecast.aim_at(*list, *family);
                Screen::Forecast
            }
        };
    }

    pub fn run(&mut self, command: Command, shell: &mut Shell, store: &Store) {
        self.view().run(command, shell, store);
    }
}

/// The details of whatever is chosen on the page.
fn side_panel(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    let frame = Frame::new()
        .fill(palette(ui).card)
        .inner_margin(page_margin(ui));
    let width = (ui.available_width() * 0.3).clamp(320.0, 560.0);
    egui::Panel::right("details")
        .exact_size(width)
        .resizable(false)
        .frame(frame)
        .show(ui, contents);
}

/// A button for a command.
fn offer(ui: &mut Ui, shell: &mut Shell, command: Command) {
    if ui.button(command.title()).clicked() {
        shell.run(command);
    }
}

fn lead_to(ui: &mut Ui, shell: &mut Shell, text: &str, link: Link) {
    if ui.button(text).clicked() {
        shell.request(Request::Follow(link));
    }
}

/// The screen's one primary button.
fn urge(ui: &mut Ui, shell: &mut Shell, command: Command) {
    if super::widgets::primary(ui, command.title()).clicked() {
        shell.run(command);
    }
}
