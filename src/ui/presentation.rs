//! Full screen, large type and arrow keys, for people who have never heard of punycode.

use std::sync::Arc;

use egui::{Align, CentralPanel, Frame, Key, Layout, Modifiers, Panel, RichText, Ui, vec2};

use super::jobs::Derived;
use super::pictures::{Lettering, Pictures};
use super::shell::Shell;
use super::store::Store;
use super::theme::{self, L, M, palette};
use super::widgets::{card_frame, muted, named, on_the_right, problem, text_field};
use crate::glyph::FontId;
use crate::lookalike::Swap;
use crate::name::Name;
use crate::progress::{counted, grouped};
use crate::tasks::presentation::{Show, prepare};
use crate::tasks::variants::parse_brand;

const SLIDES: [fn(&mut Stage, &Show); 7] = [
    question,
    answer,
    in_the_wild,
    up_close,
    imagined,
    how_many,
    found,
];

pub struct Presentation {
    typed: String,
    slide: usize,
    derived: Derived<Name, Show>,
    show: Option<Arc<Show>>,
}

/// Sizes are in hundredths of the screen's height, so that a slide looks the same on any projector.
struct Stage<'a> {
    ui: &'a mut Ui,
    pictures: &'a mut Pictures,
    store: &'a Store,
    unit: f32,
}

impl Stage<'_> {
    fn headline(&mut self, text: &str) {
        self.ui.add_space(11.0 * self.unit);
        self.ui
            .label(RichText::new(text).font(theme::bold(6.0 * self.unit)));
        self.ui.add_space(3.0 * self.unit);
    }

    fn line(&mut self, text: &str) {
        self.ui
            .label(RichText::new(text).size(3.3 * self.unit).weak());
    }

    fn with<R>(
        &mut self,
        ui_of: impl FnOnce(&mut Ui, &mut dyn FnMut(&mut Ui)) -> R,
        mut contents: impl FnMut(&mut Stage),
    ) {
        let Self {
            ui,
            pictures,
            store,
            unit,
        } = self;
        ui_of(ui, &mut |ui| {
            contents(&mut Stage {
                ui,
                pictures,
                store,
                unit: *unit,
            })
        });
    }

    fn card(&mut self, contents: impl FnMut(&mut Stage)) {
        let margin = (2.0 * self.unit).min(100.0);
        self.with(
            |ui, inside| {
                card_frame(ui)
                    .inner_margin(margin)
                    .show(ui, |ui| ui.vertical_centered(inside))
            },
            contents,
        );
    }

    /// Cards, two to a row.
    fn grid(&mut self, count: usize, mut contents: impl FnMut(&mut Stage, usize)) {
        for row in (0..count).step_by(2) {
            let mut at = row;
            self.with(
                |ui, cell| {
                    ui.columns(2, |columns| {
                        columns.iter_mut().take(count - row).for_each(cell)
                    })
                },
                |stage| {
                    stage.card(|stage| contents(stage, at));
                    at += 1;
                },
            );
        }
    }

    fn text(&mut self, text: &str, size: f32, marked: Option<usize>) {
        self.pictures.marked(
            self.ui,
            text,
            Lettering {
                font: FontId::default(),
                em: (size * self.unit).round(),
            },
            marked,
            || Vec::from_iter(marked),
        );
    }
}

fn line_up(stage: &mut Stage, show: &Show, revealed: bool) {
    stage.grid(show.line_up.len(), |stage, at| {
        let (swap, colours) = (show.line_up[at].as_ref(), palette(stage.ui));
        let (verdict, colour) = match swap {
            _ if !revealed => (char::from(b'A' + at as u8).to_string(), colours.muted),
            Some(_) => ("Fake".to_owned(), colours.danger),
            None => ("The real one".to_owned(), colours.good),
        };
        stage.ui.label(
            RichText::new(verdict)
                .font(theme::bold(3.6 * stage.unit))
                .color(colour),
        );
        stage.text(
            &swap.map_or(&show.brand, |swap| &swap.name).unicode(),
            8.5,
            swap.filter(|_| revealed).map(|swap| swap.position),
        );
    });
}

fn question(stage: &mut Stage, show: &Show) {
    stage.headline("Which one is real?");
    line_up(stage, show, false);
}

fn answer(stage: &mut Stage, show: &Show) {
    stage.headline("Each fake has one borrowed letter");
    line_up(stage, show, true);
}

fn in_the_wild(stage: &mut Stage, show: &Show) {
    stage.headline("Would you notice it here?");
    let fake = show.fake.name.unicode();
    stage.card(|stage| {
        stage.line("In a browser's address bar");
        let fill = palette(stage.ui).sunken;
        let bar = |ui: &mut Ui, inside: &mut dyn FnMut(&mut Ui)| {
            Frame::new()
                .fill(fill)
                .corner_radius(60)
                .inner_margin(M)
                .show(ui, |ui| ui.vertical_centered(inside))
        };
        stage.with(bar, |stage| {
            stage.text(&format!("https://{fake}/sign-in"), 5.0, None)
        });
    });
    stage.card(|stage| {
        stage.line("As the sender of an e-mail");
        stage.text(&format!("Customer Service <help@{fake}>"), 5.0, None);
        stage.line("Please confirm your details today");
    });
    stage.line("Some browsers and mail programs give the trick away. Many do not.");
}

fn up_close(stage: &mut Stage, show: &Show) {
    stage.headline("Up close");
    let Swap {
        position,
        character,
        ..
    } = show.fake;
    let real = show
        .brand
        .unicode()
        .chars()
        .nth(position)
        .unwrap_or(character);
    stage.grid(2, |stage, at| {
        stage.line(["Your letter", "The impostor"][at]);
        stage.text(&[real, character][at].to_string(), 27.0, None);
        stage.text(
            &[&show.brand, &show.fake.name][at].unicode(),
            5.5,
            Some(position).filter(|_| at == 1),
        );
    });
    stage.line("To a computer they are different letters, so the two names have different owners.");
}

fn imagined(stage: &mut Stage, show: &Show) {
    stage.headline("A computer can dream up endless disguises");
    stage.grid(show.imagined.len(), |stage, at| {
        drop(stage.pictures.zoomed_strip(
            stage.ui,
            &show.imagined[at],
            "An imagined disguise",
            stage.unit / 3.6,
        ))
    });
    stage.line(
        "These are pictures, not real names. They teach a second computer to spot the trick.",
    );
}

fn how_many(stage: &mut Stage, show: &Show) {
    let Some((single, all)) = show.allowed else {
        stage.headline("How many could be bought?");
        return stage.line("That depends on rules for this ending that Glyphwatch does not know.");
    };
    stage.headline("How many such names do the rules allow?");
    stage.grid(2, |stage, at| {
        stage.ui.label(
            RichText::new(grouped([single, all][at]))
                .font(theme::bold(17.0 * stage.unit))
                .color(palette(stage.ui).accent_text),
        );
        stage.line(
            [
                "with one look-alike letter",
                "at least, counting typos and other tricks",
            ][at],
        );
    });
    stage.line("Nobody can buy them all. So we watch for them.");
}

fn found(stage: &mut Stage, show: &Show) {
    stage.headline(&match show.found {
        None => "We have not looked for this name yet".to_owned(),
        Some(0) => "We have found none so far".to_owned(),
        Some(found) => format!("We have found {}", counted(found, "lookalike")),
    });
    stage.grid(show.worst.len(), |stage, at| {
        let (finding, lettering) = (
            &show.worst[at],
            Lettering {
                font: FontId::default(),
                em: (6.0 * stage.unit).round(),
            },
        );
        stage
            .pictures
            .suspect(stage.ui, finding, &stage.store.aligner, lettering);
        stage.line(&format!("passes for {}", show.brand.shown()));
    });
    if show.found.is_none() {
        stage.line("Each day's new domains can be checked against it in seconds.");
    } else if stage.store.snapshot.settings.is_example {
        stage.line("These names are made up, as an example.");
    }
}

impl Presentation {
    pub fn new(store: &Store) -> Self {
        let typed = store
            .snapshot
            .brands
            .first()
            .map(|brand| brand.domain.shown())
            .unwrap_or_default();
        Self {
            typed,
            slide: 0,
            derived: Derived::default(),
            show: None,
        }
    }

    /// Returns whether to go on presenting.
    pub fn ui(&mut self, ui: &mut Ui, shell: &mut Shell, store: &Store) -> bool {
        let typing = ui.ctx().text_edit_focused();
        let pressed = |keys: &[Key]| {
            !typing
                && ui.input_mut(|input| {
                    keys.iter()
                        .any(|&key| input.consume_key(Modifiers::NONE, key))
                })
        };
        let mut back = pressed(&[Key::ArrowLeft, Key::ArrowUp, Key::PageUp]);
        let (mut on, mut leave) = (
            pressed(&[Key::ArrowRight, Key::ArrowDown, Key::PageDown, Key::Space]),
            pressed(&[Key::Escape]),
        );
        let frame = Frame::new().fill(palette(ui).page).inner_margin(L);
        Panel::bottom("controls")
            .frame(frame)
            .show_separator_line(false)
            .show(ui, |ui| {
                ui.horizontal(|ui| {
                    if text_field(
                        ui,
                        "Domain to present",
                        &mut self.typed,
                        "Type any domain",
                        220.0,
                    )
                    .changed()
                    {
                        self.slide = 0;
                    }
                    on_the_right(ui, |ui| {
                        leave |= ui.button("Leave (Esc)").clicked();
                        on |= named(ui.button("→"), "Next slide").clicked();
                        muted(ui, format!("{} of {}", self.slide + 1, SLIDES.len()));
                        back |= named(ui.button("←"), "Previous slide").clicked();
                    });
                });
            });
        self.slide = (self.slide + usize::from(on))
            .saturating_sub(usize::from(back))
            .min(SLIDES.len() - 1);
        if let Ok(brand) = parse_brand(&self.typed) {
            self.show = self.derived.get(ui.ctx(), &brand.domain.clone(), || {
                let snapshot = store.snapshot.clone();
                store.reader(move |project, _| prepare(&brand, project, &snapshot))
            });
        }
        CentralPanel::default().frame(frame).show(ui, |ui| {
            let unit = (ui.available_height() / 90.0).min(ui.available_width() / 150.0);
            let area = egui::Rect::from_center_size(
                ui.max_rect().center(),
                vec2(145.0 * unit, 90.0 * unit),
            );
            let ui = &mut ui.new_child(
                egui::UiBuilder::new()
                    .max_rect(area)
                    .layout(Layout::top_down(Align::Center)),
            );
            ui.spacing_mut().item_spacing = vec2(2.0 * unit, 2.0 * unit);
            match (&self.show, self.derived.error()) {
                (_, Some(error)) => problem(ui, error),
                (Some(show), _) => SLIDES[self.slide](
                    &mut Stage {
                        ui,
                        pictures: &mut shell.pictures,
                        store,
                        unit,
                    },
                    show,
                ),
                (None, _) => drop(muted(ui, "Type a domain below.")),
            }
        });
        !leave
    }
}
