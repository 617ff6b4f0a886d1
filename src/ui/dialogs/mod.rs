//! Questions that the window asks, one at a time.

mod add_name;
mod brand;
mod devices;
mod export;
mod fonts;
mod list_date;
mod lookup;
mod merge;
mod names;
mod path;
mod prompt;
mod rule;
mod simple;

use std::path::PathBuf;

use egui::{Context, Frame, Key, Modal, Modifiers, Popup, RichText, Ui};

pub use add_name::AddName;
pub use brand::BrandWords;
pub use devices::Devices;
pub use export::{export, export_findings, save_report, save_takedown};
pub use fonts::{InstalledFonts, load_font, load_fonts};
pub use list_date::ListDate;
pub use lookup::{discover, import_evidence, look_up};
pub use merge::{Conflicts, merge_copy};
pub use names::{Destination, NamesDialog, add_brands_regardless, start_check};
pub use path::{
    Browse, PathDialog, PathField, new_project, open_project, save_copy, save_log, save_picture,
};
pub use prompt::{merge_campaigns, name_campaign, rename_project, set_author, split_campaign};
pub use rule::{NewRule, rule_wording};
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
        && ctx.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Escape));
    if modal.inner == State::Closed || escaped {
        *slot = None;
        ctx.request_repaint();
    }
}

/// The closing row: `Some(true)` to go ahead, `Some(false)` to cancel.
pub fn buttons_ui(ui: &mut Ui, action: &str, ready: bool) -> Option<bool> {
    ui.add_space(XS);
    let by_keys = ready && is_entered(ui);
    let row = ui.horizontal(|ui| {
        widgets::on_the_right(ui, |ui| {
            let go = widgets::primary_if(ui, ready, action).clicked() || by_keys;
            (ui.button("Cancel").clicked() || go).then_some(go)
        })
    });
    row.inner
}

/// The closing row of a dialog that only tells.
fn close_ui(ui: &mut Ui, other_buttons: impl FnOnce(&mut Ui)) -> State {
    let row = ui.horizontal(|ui| {
        widgets::on_the_right(ui, |ui| {
            let is_closed = widgets::primary(ui, "Close").clicked();
            other_buttons(ui);
            is_closed
        })
    });
    if row.inner || is_entered(ui) {
        State::Closed
    } else {
        State::Open
    }
}

/// Enter confirms, unless a button, a list or a field of several lines has a use for it. Ctrl+Enter always does.
fn is_entered(ui: &Ui) -> bool {
    let is_free = ui.memory(|memory| memory.focused().is_none()) && !Popup::is_any_open(ui.ctx());
    ui.input_mut(|input| {
        input.consume_key(Modifiers::COMMAND, Key::Enter)
            || (is_free && input.consume_key(Modifiers::NONE, Key::Enter))
    })
}
