//! Asks before any lookup, and says who will see it.

use anyhow::Result;
use egui::Ui;

use super::path::PathDialog;
use super::{Dialog, State, buttons_ui};
use crate::import::Source;
use crate::lookup::{Sources, WHO_SEES};
use crate::name::Name;
use crate::progress::{Progress, counted};
use crate::project::Project;
use crate::tasks::lookups::{self, Gathered, TOP_VARIANTS};
use crate::ui::events::Event;
use crate::ui::shell::Shell;
use crate::ui::store::Store;
use crate::ui::widgets::{caption, muted, text_field};

type Work = Box<dyn FnOnce(&Project, &Sources, &Progress) -> Result<Gathered> + Send>;

struct LookupDialog {
    title: String,
    is_on: bool,
    resolver: String,
    ask_registries: bool,
    geo: [String; 2],
    work: Option<Work>,
}

fn ask(shell: &mut Shell, title: String, work: Work) {
    let sources = shell.preferences.lookups.clone();
    let is_on = sources.is_some();
    let Sources {
        resolver,
        no_rdap,
        geo,
        ..
    } = sources.unwrap_or_default();
    let geo = [0, 1].map(|at| {
        geo.get(at)
            .map(|file| file.to_string_lossy().into_owned())
            .unwrap_or_default()
    });
    shell.ask(LookupDialog {
        title,
        is_on,
        resolver: resolver.unwrap_or_default(),
        ask_registries: !no_rdap,
        geo,
        work: Some(work),
    });
}

pub fn look_up(shell: &mut Shell, what: &str, names: Vec<Name>) {
    let title = format!("Look up {}", counted(names.len(), what));
    ask(
        shell,
        title,
        Box::new(|_, sources, progress| lookups::look_up(names, sources, progress)),
    );
}

pub fn discover(shell: &mut Shell, brands: Vec<crate::lookalike::Brand>) {
    let title = format!(
        "Find which of the top {TOP_VARIANTS} variants of {} are registered",
        counted(brands.len(), "brand")
    );
    ask(
        shell,
        title,
        Box::new(move |project, sources, progress| {
            lookups::discover(project, &brands, TOP_VARIANTS, sources, progress)
        }),
    );
}

pub fn import_evidence(shell: &mut Shell) {
    shell.ask(PathDialog::open(
        "Import evidence: dnstwist's CSV or JSON, or a zone file",
        "Import",
        |path, shell, store| {
            let Some(store) = store else { return };
            shell.start_in(store, "Importing evidence", |project, progress| {
                keep(
                    lookups::import(Some(project), &Source::File(path), progress)?,
                    project,
                )
            });
        },
    ));
}

fn keep(mut gathered: Gathered, project: &mut Project) -> Result<Event> {
    gathered.store(project)?;
    Ok(Event::Done(gathered.summary()))
}

impl LookupDialog {
    fn sources(&self) -> Option<Sources> {
        let typed = |text: &String| {
            Some(text.trim().trim_matches('"').to_owned()).filter(|text| !text.is_empty())
        };
        let geo = self.geo.iter().filter_map(typed).map(Into::into).collect();
        self.is_on.then(|| Sources {
            resolver: typed(&self.resolver),
            rdap: None,
            no_rdap: !self.ask_registries,
            geo,
        })
    }
}

impl Dialog for LookupDialog {
    fn title(&self) -> String {
        self.title.clone()
    }

    fn ui(&mut self, ui: &mut Ui, shell: &mut Shell, store: Option<&Store>) -> State {
        muted(ui, WHO_SEES);
        if ui.checkbox(&mut self.is_on, "Switch lookups on").changed() && !self.is_on {
            shell.change_preferences(|preferences| preferences.lookups = None);
        }
        ui.add_enabled_ui(self.is_on, |ui| {
            ui.checkbox(&mut self.ask_registries, "Ask the registries too").on_hover_text(
                "Slower. It gives the registrar, the date and the abuse contact, and finds names that are on hold.",
            );
            caption(ui, "DNS resolver");
            text_field(ui, "Resolver", &mut self.resolver, "This computer's", f32::INFINITY);
            caption(ui, "MaxMind-format files, if you have them");
            text_field(ui, "Country file", &mut self.geo[0], "The path of a country file (.mmdb)", f32::INFINITY);
            text_field(ui, "Network file", &mut self.geo[1], "The path of a network owner file (.mmdb)", f32::INFINITY);
        });
        let Some(go) = buttons_ui(ui, "Look up", self.is_on) else {
            return State::Open;
        };
        if let (true, Some(store), Some(sources), Some(work)) =
            (go, store, self.sources(), self.work.take())
        {
            shell.change_preferences(|preferences| preferences.lookups = Some(sources.clone()));
            shell.start_in(store, "Looking up", move |project, progress| {
                keep(work(project, &sources, progress)?, project)
            });
        }
        State::Closed
    }
}
