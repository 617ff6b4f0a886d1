//! The pieces that every screen is made of.

use egui::{
    Align, Button, Color32, Frame, InnerResponse, Label, Layout, Margin, Response, RichText, Sense,
    Stroke, TextEdit, Ui, vec2,
};

use super::theme::{self, L, M, RADIUS, S, XL, XS, palette};

/// A screen's title and summary, with its actions on the right, the primary one first.
pub fn header(ui: &mut Ui, title: &str, summary: &str, actions: impl FnOnce(&mut Ui)) {
    ui.horizontal(|ui| {
        ui.heading(title);
        ui.with_layout(Layout::right_to_left(Align::Center), actions);
    });
    ui.add_space(-XS);
    muted(ui, summary);
    ui.add_space(XS);
}

pub fn primary(ui: &mut Ui, text: &str) -> Response {
    let colours = palette(ui);
    ui.add(
        Button::new(
            RichText::new(text)
                .font(theme::bold(13.5))
                .color(colours.on_accent),
        )
        .fill(colours.accent)
        .stroke(Stroke::NONE),
    )
}

pub fn primary_if(ui: &mut Ui, enabled: bool, text: &str) -> Response {
    ui.add_enabled_ui(enabled, |ui| primary(ui, text)).inner
}

pub fn title(ui: &mut Ui, text: impl Into<String>) -> Response {
    ui.label(RichText::new(text).font(theme::bold(14.5)))
}

pub fn muted(ui: &mut Ui, text: impl Into<String>) -> Response {
    ui.label(RichText::new(text).weak())
}

pub fn caption(ui: &mut Ui, text: impl Into<String>) -> Response {
    ui.label(RichText::new(text).small().weak())
}

/// One line, cut short to fit, and whole on hover.
pub fn clipped(ui: &mut Ui, text: impl Into<egui::WidgetText>) -> Response {
    ui.add(Label::new(text).truncate())
}

pub fn problem(ui: &mut Ui, text: impl Into<String>) {
    ui.label(RichText::new(text).color(palette(ui).danger));
}

pub fn card_frame(ui: &Ui) -> Frame {
    Frame::new()
        .fill(palette(ui).card)
        .stroke(Stroke::new(1.0, palette(ui).border))
        .corner_radius(RADIUS + 2)
        .inner_margin(M)
}

/// As wide as there is room for.
pub fn card<R>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> R) -> InnerResponse<R> {
    card_frame(ui).show(ui, |ui| {
        ui.set_width(ui.available_width());
        ui.vertical(contents).inner
    })
}

pub fn badge(ui: &mut Ui, text: &str, colour: Color32) -> Response {
    let galley = ui
        .painter()
        .layout_no_wrap(text.to_owned(), theme::bold(11.5), colour);
    let (rect, response) =
        ui.allocate_exact_size(vec2(galley.size().x + 14.0, 20.0), Sense::hover());
    ui.painter()
        .rect_filled(rect, 10, colour.gamma_multiply(0.14));
    ui.painter()
        .galley(rect.center() - galley.size() / 2.0, galley, colour);
    named(response, text)
}

/// Gives something that is only painted a name for screen readers.
pub fn named(response: Response, name: &str) -> Response {
    let rect = response.rect;
    response.ctx.accesskit_node_builder(response.id, |node| {
        if node.role() == egui::accesskit::Role::Unknown {
            let [x0, y0, x1, y1] =
                [rect.left(), rect.top(), rect.right(), rect.bottom()].map(f64::from);
            node.set_role(egui::accesskit::Role::Image);
            node.set_bounds(egui::accesskit::Rect { x0, y0, x1, y1 });
        }
        node.set_label(name);
    });
    response
}

/// Says what belongs here, and offers what fills it.
pub fn empty_state(ui: &mut Ui, heading: &str, text: &str, actions: impl FnOnce(&mut Ui)) {
    card_frame(ui).inner_margin(L).show(ui, |ui| {
        ui.set_width(ui.available_width());
        ui.label(RichText::new(heading).font(theme::bold(17.0)));
        ui.scope(|ui| {
            ui.set_max_width(ui.available_width().min(22.0 * XL));
            muted(ui, text);
        });
        ui.add_space(XS);
        ui.spacing_mut().interact_size.y = 0.0;
        ui.horizontal(actions);
    });
}

/// Its identity comes from its name, so it keeps the focus whatever comes and goes around it.
pub fn text_field(ui: &mut Ui, name: &str, text: &mut String, hint: &str, width: f32) -> Response {
    let field = TextEdit::singleline(text)
        .id(egui::Id::unique(("field", name)))
        .hint_text(hint)
        .desired_width(width)
        .margin(Margin::symmetric(S as i8, 5));
    named(ui.add(field), name)
}

/// Gives a field the focus, so that typing replaces its text.
pub fn select_all(field: &Response, text: &str) {
    use egui::text::{CCursor, CCursorRange};
    let mut state = TextEdit::load_state(&field.ctx, field.id).unwrap_or_default();
    let all = CCursorRange::two(CCursor::new(0), CCursor::new(text.chars().count()));
    state.cursor.set_char_range(Some(all));
    state.store(&field.ctx, field.id);
    field.request_focus();
}

pub fn submitted(field: &Response) -> bool {
    field.lost_focus() && field.ctx.input(|input| input.key_pressed(egui::Key::Enter))
}

/// A drop-down list. Returns whether the choice changed.
pub fn choose<T: PartialEq + Clone>(
    ui: &mut Ui,
    name: &str,
    chosen: &mut T,
    options: impl IntoIterator<Item = T>,
    text: impl Fn(&T) -> String,
) -> bool {
    let before = chosen.clone();
    // A list's title may be as long as a file's name.
    let shown = match text(chosen) {
        long if long.chars().count() > 44 => format!("{long:.42}…"),
        short => short,
    };
    let list = egui::ComboBox::from_id_salt(name)
        .selected_text(shown)
        .width(0.0)
        .show_ui(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            for option in options {
                let label = text(&option);
                // Only the pointer closes the list by itself, and not a key or a screen reader.
                if ui.selectable_value(chosen, option, label).clicked() {
                    ui.close();
                }
            }
        });
    named(list.response, name);
    *chosen != before
}

/// A drop-down list that starts with "any", and shows only its name until something is chosen.
pub fn filter<T: PartialEq + Clone>(
    ui: &mut Ui,
    name: &str,
    chosen: &mut Option<T>,
    options: impl IntoIterator<Item = T>,
    text: impl Fn(&T) -> String,
) {
    let any = format!("Any {}", name.to_lowercase());
    choose(
        ui,
        name,
        chosen,
        [None].into_iter().chain(options.into_iter().map(Some)),
        |option| option.as_ref().map_or(any.clone(), &text),
    );
}

/// A row of buttons of which one is down.
pub fn tabs<T: PartialEq + Copy>(ui: &mut Ui, chosen: &mut T, options: &[(T, &str)]) {
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        for &(option, text) in options {
            ui.selectable_value(chosen, option, text);
        }
    });
}

pub fn scrolled<R>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> R) -> R {
    egui::ScrollArea::vertical()
        .auto_shrink(false)
        .show(ui, contents)
        .inner
}

/// Only the visible rows are laid out, so the count does not matter.
pub fn scrolled_rows(ui: &mut Ui, height: f32, rows: usize, mut row: impl FnMut(&mut Ui, usize)) {
    egui::ScrollArea::vertical()
        .auto_shrink(false)
        .show_rows(ui, height, rows, |ui, visible| {
            for index in visible {
                ui.allocate_ui_with_layout(
                    vec2(ui.available_width(), height),
                    Layout::left_to_right(Align::Center),
                    |ui| {
                        ui.set_height(height);
                        ui.push_id(index, |ui| row(ui, index));
                    },
                );
            }
        });
}

/// A grid of cards at least `size.x` wide. Only the visible rows are laid out.
pub fn scrolled_cards(
    ui: &mut Ui,
    size: egui::Vec2,
    count: usize,
    mut card: impl FnMut(&mut Ui, usize),
) {
    let columns = (((ui.available_width() + S) / (size.x + S)) as usize).max(1);
    let size = vec2((ui.available_width() - M + S) / columns as f32 - S, size.y);
    egui::ScrollArea::vertical().auto_shrink(false).show_rows(
        ui,
        size.y,
        count.div_ceil(columns),
        |ui, visible| {
            for row in visible {
                ui.horizontal(|ui| {
                    for at in (row * columns..count).take(columns) {
                        let place = egui::UiBuilder::new()
                            .id_salt(at)
                            .max_rect(ui.allocate_space(size).1)
                            .layout(Layout::top_down(Align::Min));
                        card(&mut ui.new_child(place), at);
                    }
                });
            }
        },
    );
}

/// A column of fixed width in a row.
pub fn cell<R>(ui: &mut Ui, width: f32, contents: impl FnOnce(&mut Ui) -> R) {
    ui.allocate_ui_with_layout(
        vec2(width, ui.available_height()),
        Layout::left_to_right(Align::Center),
        |ui| {
            ui.set_width(width);
            contents(ui);
        },
    );
}

/// Punycode, and the Unicode form beside it if that differs.
pub fn both_forms(ui: &mut Ui, name: &crate::name::Name) {
    clipped(
        ui,
        if name.is_international() {
            format!("{name}  ({})", name.shown())
        } else {
            name.to_string()
        },
    );
}

pub fn on_the_right<R>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> R) -> R {
    ui.with_layout(Layout::right_to_left(Align::Center), contents)
        .inner
}

/// A button whose text is the same in many rows, with a name that tells screen readers which.
pub fn row_button(ui: &mut Ui, text: &str, about: &str) -> bool {
    named(ui.button(text), &format!("{text} {about}")).clicked()
}

pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters
        .next()
        .into_iter()
        .flat_map(char::to_uppercase)
        .chain(letters)
        .collect()
}

/// The titles above [`scrolled_rows`], each with the width of its [`cell`].
pub fn headings(ui: &mut Ui, headings: &[(f32, &str)]) {
    ui.spacing_mut().item_spacing.y = 0.0;
    ui.horizontal(|ui| {
        for &(width, heading) in headings {
            cell(ui, width, |ui| caption(ui, heading));
        }
    });
}

/// Makes buttons low enough for a row of a table.
pub fn compact_rows(ui: &mut Ui) {
    ui.spacing_mut().interact_size.y = 20.0;
    ui.spacing_mut().button_padding.y = 1.0;
}
