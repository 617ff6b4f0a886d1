//! The gallery of names that could pass as a brand.

use std::sync::Arc;

use egui::{Frame, RichText, Sense, Ui, UiBuilder, vec2};
use itertools::Itertools;
use strum::IntoEnumIterator;

use super::brand_picker::BrandPicker;
use super::{Link, View, characters, lead_to, side_panel, urge};
use crate::glyph::FontId;
use crate::lookalike::variant::{Registrability, Technique};
use crate::lookalike::{Brand, name_character};
use crate::progress::{counted, grouped};
use crate::tasks::variants::{self, Described, Filter, Generator, Known};
use crate::ui::command::Command;
use crate::ui::dialogs;
use crate::ui::jobs::Derived;
use crate::ui::pictures::Lettering;
use crate::ui::shell::Shell;
use crate::ui::store::Store;
use crate::ui::theme::{M, RADIUS, S, XS, palette};
use crate::ui::widgets::{
    self, badge, caption, choose, clipped, filter, header, muted, named, problem, scrolled, tabs,
    text_field, title,
};

const CARD: egui::Vec2 = vec2(216.0, 88.0);

#[derive(Clone, Copy, Default, PartialEq)]
enum Tab {
    #[default]
    Gallery,
    Characters,
    Shortlist,
}

#[derive(Clone, PartialEq)]
struct Wanted {
    brand: Brand,
    limit: usize,
    shortlist: bool,
    revision: u64,
}

struct Filtered {
    all: Arc<Vec<Described>>,
    shown: Vec<usize>,
}

#[derive(Default)]
pub struct Variants {
    pub brand: BrandPicker,
    tab: Tab,
    gallery_size: Option<usize>,
    shortlist_size: Option<usize>,
    filter: Filter,
    lure_words: Option<String>,
    made: Derived<Wanted, Vec<Described>>,
    filtered: Derived<(usize, Filter), Filtered>,
    rows: Option<Arc<Filtered>>,
    chosen: usize,
    characters: characters::Characters,
}

impl Variants {
    fn refresh(&mut self, ctx: &egui::Context, store: &Store, brand: &Brand) {
        let shortlist = self.tab == Tab::Shortlist;
        let limit = if shortlist {
            *self.shortlist_size.get_or_insert(25)
        } else {
            *self.gallery_size.get_or_insert(5000)
        };
        let wanted = Wanted {
            brand: brand.clone(),
            limit,
            shortlist,
            revision: store.revision,
        };
        let made = self.made.get(ctx, &wanted, || {
            let brand = brand.clone();
            let fonts = store.snapshot.fonts.clone();
            let words = store.snapshot.settings.lure_words.clone();
            store.reader(move |project, progress| {
                let words = variants::parse_lure_words(&words)?;
                let generator = Generator::new(fonts, std::slice::from_ref(&brand), words);
                let filter = Filter {
                    shortlist,
                    ..Filter::default()
                };
                generator.describe(&brand, limit, &filter, Some(project), progress)
            })
        });
        let filter = if shortlist {
            Filter::default()
        } else {
            self.filter.clone()
        };
        self.rows = made.and_then(|all| {
            self.filtered
                .get(ctx, &(Arc::as_ptr(&all) as usize, filter.clone()), || {
                    move |_| {
                        Ok(Filtered {
                            shown: all
                                .iter()
                                .positions(|described| filter.admits(described))
                                .collect(),
                            all,
                        })
                    }
                })
        });
    }

    fn controls_ui(&mut self, ui: &mut Ui, store: &Store) {
        let fonts = &store.snapshot.fonts;
        if self.tab == Tab::Characters {
            return;
        }
        if self.tab == Tab::Shortlist {
            choose(
                ui,
                "How many",
                self.shortlist_size.get_or_insert(25),
                [10, 25, 50, 100, 500],
                |count| format!("The best {count} to buy"),
            );
            muted(
                ui,
                "Allowed by the registry and not known to be taken. Your registrar can say which are free.",
            );
            return;
        }
        choose(
            ui,
            "How many",
            self.gallery_size.get_or_insert(5000),
            [500, 5000, 100_000],
            |&count| format!("Top {}", grouped(count)),
        );
        filter(
            ui,
            "Technique",
            &mut self.filter.technique,
            Technique::iter(),
            |technique| technique.title().to_owned(),
        );
        filter(
            ui,
            "Font",
            &mut self.filter.font,
            fonts.iter().map(|(font, _)| font),
            |&font| format!("Worst in {}", fonts.face(font).name),
        );
        filter(
            ui,
            "Registry verdict",
            &mut self.filter.registrable,
            ["yes", "no", "unknown"],
            |&word| verdict(word).to_owned(),
        );
        let words = self
            .lure_words
            .get_or_insert_with(|| store.snapshot.settings.lure_words.clone());
        let field = text_field(ui, "Lure words", words, "Your lure words", 130.0);
        if field.lost_focus() && *words != store.snapshot.settings.lure_words {
            let words = words.clone();
            store.change(move |project| {
                variants::parse_lure_words(&words)
                    .and_then(|parsed| project.set_lure_words(&parsed.join(", ")))
            });
        }
    }

    fn gallery_ui(&mut self, ui: &mut Ui, shell: &mut Shell, rows: &Filtered) {
        widgets::scrolled_cards(ui, CARD, rows.shown.len(), |ui, at| {
            if card_ui(ui, shell, &rows.all[rows.shown[at]], at == self.chosen) {
                self.chosen = at;
            }
        });
    }
}

fn verdict(word: &str) -> &'static str {
    match word {
        "yes" => "Allowed",
        "no" => "Not allowed",
        _ => "Rules unknown",
    }
}

fn badges_ui(ui: &mut Ui, described: &Described) {
    let colours = palette(ui);
    match (described.known, &described.assessment.registrability) {
        (Some(Known::Yours), _) => badge(ui, "Yours", colours.good),
        (Some(Known::Found), _) => badge(ui, "Found", colours.danger),
        (Some(Known::Registered), _) => badge(ui, "Registered", colours.danger),
        (Some(Known::Listed), _) => badge(ui, "In a list", colours.danger),
        (None, rule @ Registrability::Allowed { .. }) => {
            badge(ui, verdict(rule.word()), colours.warning)
        }
        (None, rule) => badge(ui, verdict(rule.word()), colours.muted),
    };
}

fn name_ui(ui: &mut Ui, shell: &mut Shell, described: &Described, font: FontId, em: f32) {
    shell.pictures.marked(
        ui,
        &described.variant.name.unicode(),
        Lettering { font, em },
        &described.brand,
        || described.assessment.changed.clone(),
    );
}

fn card_ui(ui: &mut Ui, shell: &mut Shell, described: &Described, chosen: bool) -> bool {
    let (rect, response) = ui.allocate_exact_size(ui.available_size(), Sense::click());
    let colours = palette(ui);
    let edge = if chosen || response.has_focus() {
        colours.accent_text
    } else if response.hovered() {
        colours.muted
    } else {
        colours.border
    };
    ui.painter().rect(
        rect,
        RADIUS + 2,
        colours.card,
        (1.0, edge),
        egui::StrokeKind::Inside,
    );
    let ui = &mut ui.new_child(
        UiBuilder::new()
            .max_rect(rect.shrink2(vec2(M, S)))
            .layout(egui::Layout::top_down(egui::Align::Min)),
    );
    ui.spacing_mut().item_spacing.y = 2.0;
    ui.spacing_mut().interact_size.y = 20.0;
    name_ui(
        ui,
        shell,
        described,
        described.assessment.font.unwrap_or_default(),
        22.0,
    );
    clipped(
        ui,
        RichText::new(described.variant.name.ascii())
            .monospace()
            .size(11.0)
            .weak(),
    );
    ui.horizontal(|ui| {
        badges_ui(ui, described);
        clipped(
            ui,
            RichText::new(described.variant.technique.title())
                .small()
                .weak(),
        );
    });
    named(response, &format!("Choose {}", described.variant.name)).clicked()
}

fn details_ui(ui: &mut Ui, shell: &mut Shell, store: &Store, described: &Described) {
    let Described {
        brand,
        variant,
        assessment,
        known,
    } = described;
    let font = assessment.font.unwrap_or_default();
    Frame::new()
        .fill(palette(ui).sunken)
        .corner_radius(RADIUS)
        .inner_margin(M)
        .show(ui, |ui| {
            ui.set_width(ui.available_width());
            ui.spacing_mut().item_spacing.y = 2.0;
            caption(ui, "Yours");
            shell
                .pictures
                .plain(ui, &brand.unicode(), Lettering { font, em: 30.0 });
            caption(ui, "Possible");
            name_ui(ui, shell, described, font, 30.0);
            ui.add(
                egui::Label::new(RichText::new(variant.name.ascii()).monospace().weak())
                    .wrap()
                    .selectable(true),
            );
        });
    ui.horizontal(|ui| {
        title(ui, variant.technique.title());
        badges_ui(ui, described);
    });
    let in_font = assessment
        .font
        .map(|font| format!(", most of all in {}", store.snapshot.fonts.face(font).name))
        .unwrap_or_default();
    ui.label(format!(
        "{:.0}% alike{in_font}.",
        (100.0 * assessment.likeness).floor()
    ));
    let text = variant.name.unicode().chars().collect_vec();
    for foreign in assessment
        .changed
        .iter()
        .map(|&at| text[at])
        .filter(|c| !c.is_ascii())
        .unique()
    {
        muted(ui, name_character(foreign));
    }
    for (heading, lines) in [
        ("Registry", vec![assessment.registrability.to_string()]),
        (
            "Browsers",
            vec![
                assessment.chrome.sentence("Chrome"),
                assessment.firefox.sentence("Firefox"),
            ],
        ),
        (
            "This project",
            vec![
                match known {
                    Some(Known::Yours) => "It is one of your own domains.",
                    Some(Known::Found) => "It is among the findings.",
                    Some(Known::Registered) => "It was registered when it was last looked up.",
                    Some(Known::Listed) => "It is in one of the kept lists.",
                    None => "Not met so far. Whether it is registered is unknown.",
                }
                .to_owned(),
            ],
        ),
    ] {
        ui.add_space(XS);
        title(ui, heading);
        for line in lines {
            ui.label(line);
        }
    }
    if *known == Some(Known::Found) {
        lead_to(
            ui,
            shell,
            "Show the finding",
            Link::Finding(variant.name.clone()),
        );
    }
}

impl View for Variants {
    fn side_ui(&mut self, ui: &mut Ui, shell: &mut Shell, store: &Store) {
        let Some(brand) = self
            .brand
            .brand(store)
            .filter(|_| self.tab != Tab::Characters)
        else {
            return;
        };
        self.refresh(ui.ctx(), store, &brand);
        let Some(rows) = &self.rows else { return };
        self.chosen = self.chosen.min(rows.shown.len().saturating_sub(1));
        if let Some(&at) = rows.shown.get(self.chosen) {
            side_panel(ui, |ui| {
                scrolled(ui, |ui| details_ui(ui, shell, store, &rows.all[at]))
            });
        }
    }

    fn ui(&mut self, ui: &mut Ui, shell: &mut Shell, store: &Store) {
        let count = match &self.rows {
            Some(rows) if !self.made.is_working() => counted(rows.shown.len(), "name"),
            _ => "Names".to_owned(),
        };
        header(
            ui,
            "Variants",
            &format!("{count} that could pass as yours, the most dangerous first."),
            |ui| {
                urge(ui, shell, Command::Export);
                for command in [Command::Discover, Command::LookUp] {
                    super::offer(ui, shell, command);
                }
            },
        );
        tabs(
            ui,
            &mut self.tab,
            &[
                (Tab::Gallery, "Gallery"),
                (Tab::Characters, "Characters"),
                (Tab::Shortlist, "Shortlist"),
            ],
        );
        let brand = ui.horizontal_wrapped(|ui| {
            self.brand.ui(ui, store);
            self.controls_ui(ui, store);
            self.brand.brand(store)
        });
        let Some(brand) = brand.inner else {
            return self.brand.missing_ui(ui);
        };
        if self.tab == Tab::Characters {
            return self.characters.ui(ui, shell, store, &brand);
        }
        self.refresh(ui.ctx(), store, &brand);
        match (self.rows.clone(), self.made.error()) {
            (_, Some(error)) => problem(ui, error),
            (Some(rows), _) if rows.shown.is_empty() => widgets::empty_state(
                ui,
                "Nothing matches",
                "Widen the filters, or look further down the ranking.",
                |_| {},
            ),
            (Some(rows), _) => self.gallery_ui(ui, shell, &rows),
            (None, _) => drop(muted(ui, "Making variants…")),
        }
    }

    fn run(&mut self, command: Command, shell: &mut Shell, store: &Store) {
        if let (Command::LookUp, Some(rows)) = (command, &self.rows) {
            let top = rows.shown.iter().take(crate::tasks::lookups::TOP_VARIANTS);
            dialogs::look_up(
                shell,
                "top variant",
                top.map(|&at| rows.all[at].variant.name.clone()).collect(),
            );
        }
        if let (Command::Export, Some(rows)) = (command, self.rows.clone()) {
            let fonts = store.snapshot.fonts.clone();
            dialogs::export(
                shell,
                &format!("Export {}", counted(rows.shown.len(), "variant")),
                "variants",
                move |exporter| {
                    exporter.save(&variants::sheet(
                        &rows.shown.iter().map(|&at| &rows.all[at]).collect_vec(),
                        &fonts,
                    ))
                },
            );
        }
    }
}
