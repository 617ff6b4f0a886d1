//! Gets each key to where it was meant to go, however fast it is typed.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use egui::text_selection::LabelSelectionState;
use egui::{Context, Event, Key, RawInput};

use super::command::Command;

/// A dialog is measured in one frame and takes the focus in the next.
const FRAMES_TO_SETTLE: u8 = 2;
/// After this long without a letter, the user is no longer in the middle of a word.
const END_OF_TYPING: Duration = Duration::from_millis(1500);

/// Spreads input over frames.
///
/// egui gives a frame all the events since the last one, and the focus moves only between frames.
/// So after Ctrl+F and a word in one frame, the word would find no field and become commands.
#[derive(Default)]
pub struct InputQueue {
    waiting: VecDeque<Event>,
    frames_to_settle: u8,
}

fn is_from_keyboard(event: &Event) -> bool {
    matches!(
        event,
        Event::Key { pressed: true, .. } | Event::Text(_) | Event::Paste(_) | Event::Ime(_)
    )
}

fn may_move_focus(event: &Event) -> bool {
    match event {
        Event::Key {
            key,
            modifiers,
            pressed: true,
            ..
        } => {
            modifiers.command
                || matches!(key, Key::Enter | Key::Escape | Key::Tab | Key::F2 | Key::F5)
        }
        Event::PointerButton { .. } | Event::AccessKitActionRequest(_) => true,
        _ => false,
    }
}

impl egui::Plugin for InputQueue {
    fn debug_name(&self) -> &'static str {
        "input queue"
    }

    fn input_hook(&mut self, ctx: &Context, input: &mut RawInput) {
        self.waiting.extend(input.events.drain(..));
        let is_settling = self.frames_to_settle > 0;
        self.frames_to_settle = self.frames_to_settle.saturating_sub(1);
        let is_typing = ctx.text_edit_focused();
        let may_pass = |event: &mut Event| !is_settling || !is_from_keyboard(event);
        while let Some(event) = self.waiting.pop_front_if(may_pass) {
            let is_key = matches!(event, Event::Key { pressed: true, .. });
            let moves_focus = may_move_focus(&event);
            input.events.push(event);
            if moves_focus {
                self.frames_to_settle = FRAMES_TO_SETTLE;
            }
            // Outside a field each key gets a frame, so that it sees what the one before it did.
            if moves_focus || (is_key && !is_typing) {
                let is_its_letter = |next: &mut Event| is_key && matches!(next, Event::Text(_));
                input
                    .events
                    .extend(self.waiting.pop_front_if(is_its_letter));
                break;
            }
        }
    }

    fn on_end_pass(&mut self, ui: &mut egui::Ui) {
        if !self.waiting.is_empty() || self.frames_to_settle > 0 {
            ui.ctx().request_repaint();
        }
    }
}

pub enum Pressed {
    Command(Command),
    /// A command's letter, in what seems to be text that has missed its field.
    StrayLetter,
    /// A key that is held a moment too long, which must not decide the rows below.
    Held,
}

/// Tells commands from text.
#[derive(Default)]
pub struct Keyboard {
    /// When a letter was last typed as text, unless the user has since done something else.
    typed_at: Option<Instant>,
}

impl Keyboard {
    /// Takes this frame's command out of its input. In a dialog, there are none.
    pub fn read(&mut self, ctx: &Context, is_in_dialog: bool) -> Option<Pressed> {
        let has_field = ctx.text_edit_focused() || egui::Popup::is_any_open(ctx);
        let has_selected_text = ctx.plugin::<LabelSelectionState>().lock().has_selection();
        let copies_rows = !is_in_dialog && !has_field && !has_selected_text;
        ctx.input_mut(|input| {
            let copy = if input.modifiers.shift {
                Command::CopyDefanged
            } else {
                Command::Copy
            };
            let mut pressed = None;
            input.events.retain(|event| {
                if is_deliberate(event) {
                    self.typed_at = None;
                }
                match event {
                    Event::Key {
                        pressed: true,
                        repeat,
                        ..
                    } if !is_in_dialog => {
                        let Some(command) = Command::of_key(event, has_field) else {
                            return true;
                        };
                        pressed = Some(self.judge(command, *repeat));
                        false
                    }
                    // The system's keys for copying come as this, and not as keys.
                    Event::Copy if copies_rows => {
                        pressed = Some(Pressed::Command(copy));
                        false
                    }
                    // It is the letter of the command's own key.
                    Event::Text(_) if pressed.is_some() => false,
                    Event::Text(text) if text.contains(char::is_alphanumeric) => {
                        self.typed_at = Some(Instant::now());
                        true
                    }
                    _ => true,
                }
            });
            pressed
        })
    }

    fn judge(&mut self, command: Command, is_repeat: bool) -> Pressed {
        let is_letter = matches!(command, Command::Mark(_) | Command::Note);
        let is_mid_word = self.typed_at.is_some_and(|at| at.elapsed() < END_OF_TYPING);
        // What follows these two is text, even if their field is not there to take it.
        if (is_letter && is_mid_word) || matches!(command, Command::Search | Command::Note) {
            self.typed_at = Some(Instant::now());
        }
        if is_letter && is_mid_word {
            Pressed::StrayLetter
        } else if is_letter && is_repeat {
            Pressed::Held
        } else {
            Pressed::Command(command)
        }
    }
}

/// Whether it shows that the user has finished a word and means what comes next.
fn is_deliberate(event: &Event) -> bool {
    let moves = [Key::ArrowUp, Key::ArrowDown, Key::PageUp, Key::PageDown];
    may_move_focus(event)
        || matches!(event, Event::Key { key, pressed: true, .. } if moves.contains(key))
}
