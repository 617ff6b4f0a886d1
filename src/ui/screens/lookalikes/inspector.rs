//! One finding, drawn beside its brand and explained.

use egui::{Frame, RichText, Ui};

use crate::glyph::FontId;
use crate::name::Name;
use crate::project::StoredFinding;
use crate::tasks::evidence::{ADDRESS_BAR_EM, Comparison};
use crate::tasks::vision::second_opinion;
use crate::ui::command::Command;
use crate::ui::dialogs;
use crate::ui::jobs::Derived;
use crate::ui::pictures::{Lettering, Pictures, room};
use crate::ui::screens::{Link, lead_to, observed, offer};
use crate::ui::shell::Shell;
use crate::ui::store::Store;
use crate::ui::theme::{M, RADIUS, XS, palette};
use crate::ui::widgets::{badge, capitalised, caption, choose, muted, problem, tabs, title};

const LARGE_EM: f32 = 34.0;

#[derive(Clone, Copy, Default, PartialEq)]
enum Mode {
    #[default]
    SideBySide,
    Overlay,
    EveryFont,
}

#[derive(Default)]
pub struct Inspector {
    mode: Mode,
    font: FontId,
    opinion: Derived<(Name, Name, u64), (f32, f32)>,
}

impl Inspector {
    pub fn save_picture(&self, shell: &mut Shell, store: &Store, stored: &StoredFinding) {
        let comparison =
            Comparison::new(&store.aligner, &stored.finding.brand, &stored.finding.name);
        let (fonts, font) = (shell.pictures.fonts().clone(), self.font);
        dialogs::save_picture(shell, stored.finding.name.ascii(), move || {
            Ok(comparison.picture(&fonts, font))
        });
    }

    pub fn ui(&mut self, ui: &mut Ui, shell: &mut Shell, store: &Store, stored: &StoredFinding) {
        let (finding, level) = (&stored.finding, stored.finding.score.level());
        let comparison = Comparison::new(&store.aligner, &finding.brand, &finding.name);
        let fonts = shell.pictures.fonts().clone();
        ui.vertical(|ui| {
            ui.horizontal(|ui| {
                badge(ui, &capitalised(level.into()), palette(ui).level(level));
                muted(ui, format!("Score {:.0} of 100", finding.score.value()));
            });
            tabs(
                ui,
                &mut self.mode,
                &[
                    (Mode::SideBySide, "Side by side"),
                    (Mode::Overlay, "Overlay"),
                    (Mode::EveryFont, "Every font"),
                ],
            );
            Frame::new()
                .fill(palette(ui).sunken)
                .corner_radius(RADIUS)
                .inner_margin(M)
                .show(ui, |ui| {
                    ui.set_width(ui.available_width());
                    ui.spacing_mut().item_spacing.y = 2.0;
                    match self.mode {
                        Mode::SideBySide => pair_ui(
                            ui,
                            &mut shell.pictures,
                            &comparison,
                            self.font,
                            LARGE_EM,
                            true,
                        ),
                        Mode::Overlay => {
                            overlay_ui(ui, &mut shell.pictures, &comparison, self.font)
                        }
                        Mode::EveryFont => {
                            for (font, face) in fonts.suited_to(&finding.name.unicode()) {
                                caption(ui, &face.name);
                                pair_ui(ui, &mut shell.pictures, &comparison, font, 20.0, false);
                                ui.add_space(XS);
                            }
                        }
                    }
                    ui.add(
                        egui::Label::new(RichText::new(finding.name.ascii()).monospace().weak())
                            .wrap()
                            .selectable(true),
                    );
                });
            if let missing @ [_, ..] = fonts.missing(&finding.name.unicode()).as_slice() {
                problem(
                    ui,
                    format!(
                        "No font here has {}, so it is left blank.",
                        crate::lookalike::name_character(missing[0])
                    ),
                );
            }
            ui.label(&finding.reason);
            let opinion = self.opinion.get(
                ui.ctx(),
                &(
                    finding.name.clone(),
                    finding.brand.clone(),
                    store.snapshot.models_edition,
                ),
                || {
                    let (models, comparison) = (store.snapshot.models.clone(), comparison.clone());
                    move |_| second_opinion(&models, &comparison)
                },
            );
            if let Some(&(distance, threshold)) = opinion.as_deref() {
                let verdict = if distance < threshold {
                    "also takes it for"
                } else {
                    "does not take it for"
                };
                muted(
                    ui,
                    format!("The Identifier, which sees only pixels, {verdict} your name."),
                )
                .on_hover_text(format!(
                    "Distance {distance:.2}. Below {threshold:.2} counts as the same name."
                ));
            }
            ui.horizontal_wrapped(|ui| {
                lead_to(
                    ui,
                    shell,
                    "More like it",
                    Link::VariantsOf(finding.brand.clone()),
                );
                lead_to(
                    ui,
                    shell,
                    "Its family",
                    Link::FamilyOf(finding.name.clone()),
                );
                lead_to(ui, shell, "Its risk", Link::RiskOf(finding.name.clone()));
            });
            ui.add_space(XS);
            title(ui, "In an address bar");
            for name in [&finding.brand, &finding.name] {
                Frame::new()
                    .fill(palette(ui).sunken)
                    .corner_radius(14)
                    .inner_margin(egui::Margin::symmetric(12, 4))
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
                let name = finding.name.unicode();
                choose(
                    ui,
                    "Font",
                    &mut self.font,
                    fonts.suited_to(&name).map(|(font, _)| font),
                    |&font| fonts.face(font).name.clone(),
                );
                [Command::SavePicture, Command::Takedown]
                    .into_iter()
                    .for_each(|command| offer(ui, shell, command));
            });
            ui.add_space(XS);
            ui.horizontal(|ui| {
                title(ui, "Registration");
                crate::ui::widgets::on_the_right(ui, |ui| offer(ui, shell, Command::LookUp));
            });
            observed::ui(ui, store.snapshot.observation(&finding.name));
        });
    }
}

/// The size at which the longer of the two names still fits.
fn fitting_em(ui: &Ui, pictures: &Pictures, comparison: &Comparison, font: FontId, em: f32) -> f32 {
    let widths = [&comparison.brand, &comparison.name]
        .map(|name| pictures.fonts().shape(&name.shown(), font).width);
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
    let Comparison { brand, name, marks } = comparison;
    if labelled {
        caption(ui, "Yours");
    }
    pictures.plain(ui, &brand.unicode(), lettering);
    if labelled {
        caption(ui, "Found");
    }
    pictures.marked(ui, &name.unicode(), lettering, brand, || {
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
        comparison.brand.unicode()
    );
    pictures.show(ui, &text, (font, em.to_bits()), |fonts, scale| {
        comparison.overlaid(fonts, font, em * scale, inks)
    });
    caption(
        ui,
        "Solid red is only in the found name. Hatched blue is only in yours. Grey is in both.",
    );
}
