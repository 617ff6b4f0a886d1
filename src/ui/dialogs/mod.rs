//! Questions that the window asks, one at a time.

mod add_name;
mod brand;
mod export;
mod fonts;
mod list_date;
mod lookup;
mod names;
mod path;
mod simple;

use std::path::PathBuf;

use egui::{Context, Frame, Modal, RichText, Ui};

pub use add_name::AddName;
pub use brand::BrandWords;
pub use export::{export, export_findings, save_report, save_takedown};
pub use fonts::{InstalledFonts, load_font, load_fonts};
pub use list_date::ListDate;
pub use lookup::{discover, import_evidence, look_up};
pub use names::{Destination, NamesDialog, add_brands_regardless, start_check};
pub use path::{
    Browse, PathDialog, PathField, new_project, open_project, save_copy, save_log, save_picture,
};
pub use simple::{Confirm, SkippedLines, confirm_removal};

use super::shell::Shell;
use super::store::Store;
use super::theme::{self, L, XS};
use super::widgets;

#[derive(PartialEq, Eq)]
pub enum State {
    Open,
    Closed,
}

pub trait Dialog: Send {
    fn title(&self) -> String;

    fn ui(&mut self, ui: &mut Ui, shell: &mut Shell, store: Option<&Store>) -> State;

    /// Files dropped and text pasted while it is open.
    fn receive(&mut self, _files: Vec<PathBuf>, _text: Option<String>) {}
}

pub fn show(
    ctx: &Context,
    slot: &mut Option<Box<dyn Dialog>>,
    shell: &mut Shell,
    store: Option<&Store>,
) {
    let Some(dialog) = slot else { return };
    let frame = Frame::window(&ctx.global_style()).inner_margin(L);
    let modal = Modal::new(egui::Id::unique(dialog.title()))
        .frame(frame)
        .show(ctx, |ui| {
            ui.set_width(560.0);
            ui.label(RichText::new(dialog.title()).font(theme::bold(17.0)));
            let room = ctx.content_rect().height() - 6.0 * L;
            egui::ScrollArea::vertical()
                .max_height(room)
                .min_scrolled_height(room)
                .show(ui, |ui| dialog.ui(ui, shell, store))
                .inner
        });
    // A click beside the dialog does not close it, since that would lose what was typed.
    let escaped = !modal.any_popup_open
        && ctx.input_mut(|input| input.consume_key(egui::Modifiers::NONE, egui::Key::Escape));
    if modal.inner == State::Closed || escaped {
        *slot = None;
        ctx.request_repaint();
    }
}

/// The closing row: `Some(true)` to go ahead, `Some(false)` to cancel.
pub fn buttons_ui(ui: &mut Ui, action: &str, ready: bool) -> Option<bool> {
    ui.add_space(XS);
    let by_keys = ready
        && ui.input_mut(|input| input.consume_key(egui::Modifiers::COMMAND, egui::Key::Enter));
    let row = ui.horizontal(|ui| {
        widgets::on_the_right(ui, |ui| {
            let go = widgets::primary_if(ui, ready, action).clicked() || by_keys;
            (ui.button("Cancel").clicked() || go).then_some(go)
        })
    });
    row.inner
}
