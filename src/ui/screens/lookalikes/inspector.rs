//! One finding, drawn beside its brand and explained.

use egui::{Frame, RichText, Ui};

use super::table::level_ui;
use crate::glyph::FontId;
use crate::lookalike::{Finding, Kind, name_character};
use crate::name::Name;
use crate::project::{Case, Slot};
use crate::tasks::evidence::{ADDRESS_BAR_EM, Comparison};
use crate::tasks::vision::second_opinion;
use crate::ui::command::Command;
use crate::ui::dialogs;
use crate::ui::jobs::Derived;
use crate::ui::pictures::{Lettering, Pictures, room};
use crate::ui::screens::{Link, lead_to, offer};
use crate::ui::shell::Shell;
use crate::ui::store::Store;
use crate::ui::theme::{M, RADIUS, S, XS, palette};
use crate::ui::widgets::{caption, choose, muted, problem, tabs, title};

const LARGE_EM: f32 = 34.0;
const EVERY_FONT_EM: f32 = 20.0;

#[derive(Clone, Copy, Default, PartialEq)]
enum Mode {
    #[default]
    SideBySide,
    Overlay,
    EveryFont,
}

const MODES: [(Mode, &str); 3] = [
    (Mode::SideBySide, "Side by side"),
    (Mode::Overlay, "Overlay"),
    (Mode::EveryFont, "Every font"),
];

struct Opinion {
    about: Name,
    distance: f32,
    threshold: f32,
}

#[derive(Default)]
pub struct Inspector {
    mode: Mode,
    font: FontId,
    opinion: Derived<(Name, Name, u64), Opinion>,
}

impl Inspector {
    pub fn save_picture(&self, shell: &mut Shell, store: &Store, finding: &Finding) {
        let Some(comparison) = Comparison::of(finding, &store.aligner) else {
            return shell.tell("This name resembles no brand, so there is no picture of the two.");
        };
        let fonts = shell.pictures.fonts().clone();
        let font = self.font;
        dialogs::save_picture(shell, finding.name.ascii(), move || {
            Ok(comparison.picture(&fonts, font))
        });
    }

    pub fn ui(&mut self, ui: &mut Ui, shell: &mut Shell, store: &Store, case: &Case) {
        let finding = &case.finding;
        let comparison = Comparison::of(finding, &store.aligner);
        let name = &finding.name;
        ui.horizontal(|ui| {
            level_ui(ui, finding);
            if finding.is_scored() {
                muted(
                    ui,
                    format!("Score {:.0} of 100", finding.score.value().floor()),
                );
            }
            if let Some(kind) = finding.kinds.iter().next() {
                muted(ui, format!("· {}", kind.title()));
            }
        });
        if comparison.is_some() {
            tabs(ui, &mut self.mode, &MODES);
        }
        let well = Frame::new()
            .fill(palette(ui).sunken)
            .corner_radius(RADIUS)
            .inner_margin(M);
        well.show(ui, |ui| {
            ui.set_width(ui.available_width());
            ui.spacing_mut().item_spacing.y = 2.0;
            match &comparison {
                Some(comparison) => self.comparison_ui(ui, &mut shell.pictures, comparison),
                None => {
                    shell.pictures.plain(
                        ui,
                        &name.unicode(),
                        Lettering {
                            font: self.font,
                            em: LARGE_EM,
                        },
                    );
                }
            }
            let punycode = RichText::new(name.ascii()).monospace().weak();
            ui.add(egui::Label::new(punycode).wrap().selectable(true));
        });
        if let Some(&missing) = shell.pictures.fonts().missing(&name.unicode()).first() {
            problem(
                ui,
                format!(
                    "No font here has {}, so it is left blank.",
                    name_character(missing)
                ),
            );
        }
        ui.label(finding.reason_for_user());
        // It sees only pixels, so it has nothing to say of a name that is spelled out or mistyped.
        if let Some(comparison) = comparison
            .as_ref()
            .filter(|_| finding.kinds.has(Kind::Homoglyph))
        {
            self.opinion_ui(ui, store, comparison);
        }
        ui.horizontal_wrapped(|ui| {
            offer(ui, shell, Command::MoreLikeIt);
            if case.campaign.is_some() || store.snapshot.edition(Slot::Families).is_some() {
                offer(ui, shell, Command::ItsFamily);
            }
            lead_to(ui, shell, "Its risk", Link::RiskOf(name.clone()));
        });
    }

    fn comparison_ui(&self, ui: &mut Ui, pictures: &mut Pictures, comparison: &Comparison) {
        match self.mode {
            Mode::SideBySide => pair_ui(ui, pictures, comparison, self.font, LARGE_EM, true),
            Mode::Overlay => overlay_ui(ui, pictures, comparison, self.font),
            Mode::EveryFont => {
                let fonts = pictures.fonts().clone();
                for (font, face) in fonts.suited_to(&comparison.name.unicode()) {
                    caption(ui, &face.name);
                    pair_ui(ui, pictures, comparison, font, EVERY_FONT_EM, false);
                    ui.add_space(XS);
                }
            }
        }
    }

    fn opinion_ui(&mut self, ui: &mut Ui, store: &Store, comparison: &Comparison) {
        let key = (
            comparison.name.clone(),
            comparison.brand.clone(),
            store.snapshot.models_edition,
        );
        let opinion = self.opinion.get(ui.ctx(), &key, || {
            let models = store.snapshot.models.clone();
            let comparison = comparison.clone();
            move |_| {
                let (distance, threshold) = second_opinion(&models, &comparison)?;
                Ok(Opinion {
                    about: comparison.name,
                    distance,
                    threshold,
                })
            }
        });
        let Some(Opinion {
            about,
            distance,
            threshold,
        }) = opinion.as_deref()
        else {
            return;
        };
        let verdict = if distance < threshold {
            "also takes it for"
        } else {
            "does not take it for"
        };
        // The last name's keeps the place until this one's is ready, but is not shown.
        let text = RichText::new(format!(
            "The Identifier, which sees only pixels, {verdict} your name."
        ));
        ui.add_visible(*about == comparison.name, egui::Label::new(text.weak()))
            .on_hover_text(format!(
                "Distance {distance:.2}. Below {threshold:.2} counts as the same name."
            ));
    }

    pub fn address_bars_ui(&mut self, ui: &mut Ui, shell: &mut Shell, finding: &Finding) {
        ui.spacing_mut().item_spacing.y = S;
        ui.add_space(M);
        title(ui, "In an address bar");
        let bar = Frame::new().fill(palette(ui).sunken).corner_radius(14);
        for name in finding.brand.iter().chain([&finding.name]) {
            bar.inner_margin(egui::Margin::symmetric(12, 4))
                .show(ui, |ui| {
                    ui.set_width(ui.available_width());
                    shell.pictures.plain(
                        ui,
                        &name.unicode(),
                        Lettering {
                            font: self.font,
                            em: ADDRESS_BAR_EM,
                        },
                    );
                });
        }
        ui.horizontal_wrapped(|ui| {
            let fonts = shell.pictures.fonts().clone();
            let name = finding.name.unicode();
            let suited = fonts.suited_to(&name).map(|(font, _)| font);
            choose(ui, "Font", &mut self.font, suited, |&font| {
                fonts.face(font).name.clone()
            });
            offer(ui, shell, Command::SavePicture);
            offer(ui, shell, Command::Takedown);
        });
    }
}

/// The size at which the longer of the two names still fits.
fn fitting_em(ui: &Ui, pictures: &Pictures, comparison: &Comparison, font: FontId, em: f32) -> f32 {
    let widths = [comparison.original(), comparison.name.shown()]
        .map(|text| pictures.fonts().shape(&text, font).width);
    em.min(room(ui) / (widths[0].max(widths[1]) + 0.4))
        .floor()
        .max(10.0)
}

fn pair_ui(
    ui: &mut Ui,
    pictures: &mut Pictures,
    comparison: &Comparison,
    font: FontId,
    em: f32,
    labelled: bool,
) {
    let lettering = Lettering {
        font,
        em: fitting_em(ui, pictures, comparison, font, em),
    };
    let Comparison { name, marks, .. } = comparison;
    let original = comparison.original();
    if labelled {
        caption(ui, "Yours");
    }
    pictures.plain(ui, &original, lettering);
    if labelled {
        caption(ui, "Found");
    }
    pictures.marked(ui, &name.unicode(), lettering, &original, || {
        marks.in_name.clone()
    });
}

fn overlay_ui(ui: &mut Ui, pictures: &mut Pictures, comparison: &Comparison, font: FontId) {
    let (em, inks) = (
        fitting_em(ui, pictures, comparison, font, 1.5 * LARGE_EM),
        palette(ui).inks(),
    );
    let text = format!(
        "{} over {}",
        comparison.name.unicode(),
        comparison.original()
    );
    pictures.show(ui, &text, (font, em.to_bits()), |fonts, scale| {
        comparison.overlaid(fonts, font, em * scale, inks)
    });
    caption(
        ui,
        "Solid red is only in the found name. Hatched blue is only in yours. Grey is in both.",
    );
}
