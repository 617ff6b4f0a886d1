//! Colours named for their meaning, the spacing scale and the type. Nothing else in the window names a colour.

use std::sync::Arc;

use egui::{
    Color32, Context, CornerRadius, FontData, FontDefinitions, FontFamily, FontId, Shadow, Stroke,
    TextStyle, Theme, Ui, vec2,
};

use crate::glyph::{BUNDLED, Inks};
use crate::lookalike::Level;
use crate::project::Status;

pub const XS: f32 = 4.0;
pub const S: f32 = 8.0;
pub const M: f32 = 12.0;
pub const L: f32 = 20.0;
pub const XL: f32 = 32.0;
pub const RADIUS: u8 = 6;
pub const CONTROL_HEIGHT: f32 = 28.0;

/// As on a full-HD screen at 200%.
pub fn is_small(ui: &Ui) -> bool {
    let size = ui.ctx().content_rect().size();
    size.x < 1150.0 || size.y < 620.0
}

pub fn page_margin(ui: &Ui) -> f32 {
    if is_small(ui) { M } else { L }
}

pub struct Palette {
    pub page: Color32,
    pub sidebar: Color32,
    pub card: Color32,
    pub sunken: Color32,
    pub border: Color32,
    pub text: Color32,
    pub muted: Color32,
    pub accent: Color32,
    pub accent_text: Color32,
    pub on_accent: Color32,
    pub selected: Color32,
    pub danger: Color32,
    pub warning: Color32,
    pub good: Color32,
    /// For the lines and groups of a chart.
    pub series: [Color32; 8],
}

const fn hex(rgb: u32) -> Color32 {
    Color32::from_rgb((rgb >> 16) as u8, (rgb >> 8) as u8, rgb as u8)
}

const LIGHT: Palette = Palette {
    page: hex(0xf7f8fa),
    sidebar: hex(0xeef0f4),
    card: hex(0xffffff),
    sunken: hex(0xf0f2f6),
    border: hex(0xdadee6),
    text: hex(0x181c26),
    muted: hex(0x5c6577),
    accent: hex(0x3d55d8),
    accent_text: hex(0x3349c4),
    on_accent: hex(0xffffff),
    selected: hex(0xdfe5fc),
    danger: hex(0xc62333),
    warning: hex(0x9a5b00),
    good: hex(0x16784a),
    series: [
        hex(0x3d55d8),
        hex(0xd9730d),
        hex(0x12936a),
        hex(0xc2338a),
        hex(0x0e93b8),
        hex(0x8a4fd3),
        hex(0x8a8a12),
        hex(0x6b7486),
    ],
};

const DARK: Palette = Palette {
    page: hex(0x14171e),
    sidebar: hex(0x0f1117),
    card: hex(0x1c202a),
    sunken: hex(0x252a36),
    border: hex(0x323947),
    text: hex(0xe8ebf2),
    muted: hex(0x9ba4b7),
    accent: hex(0x4f66e6),
    accent_text: hex(0x9dadff),
    on_accent: hex(0xffffff),
    selected: hex(0x283157),
    danger: hex(0xff7b86),
    warning: hex(0xf0b24a),
    good: hex(0x55cf95),
    series: [
        hex(0x8497ff),
        hex(0xf5a04a),
        hex(0x45cfa0),
        hex(0xf078bd),
        hex(0x4cc4e6),
        hex(0xb78cf2),
        hex(0xcfcf58),
        hex(0x9ba4b7),
    ],
};

pub fn palette(ui: &Ui) -> &'static Palette {
    if ui.visuals().dark_mode {
        &DARK
    } else {
        &LIGHT
    }
}

impl Palette {
    pub fn level(&self, level: Level) -> Color32 {
        match level {
            Level::High => self.danger,
            Level::Medium => self.warning,
            Level::Low => self.muted,
        }
    }

    pub fn status(&self, status: Status) -> Color32 {
        match status {
            Status::New => self.accent_text,
            Status::Confirmed | Status::Reported => self.danger,
            Status::Watching => self.warning,
            Status::Dismissed => self.muted,
            Status::Ours => self.good,
        }
    }

    pub fn inks(&self) -> Inks {
        let rgb = |colour: Color32| [colour.r(), colour.g(), colour.b()];
        Inks {
            text: rgb(self.text),
            added: rgb(self.danger),
            lost: rgb(self.accent_text),
        }
    }
}

pub fn bold(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name("bold".into()))
}

pub fn install(ctx: &Context) {
    let mut fonts = FontDefinitions::empty();
    let semibold = ("Inter SemiBold", crate::glyph::SEMIBOLD);
    fonts.font_data.extend(
        BUNDLED
            .into_iter()
            .chain([semibold])
            .map(|(name, bytes)| (name.to_owned(), Arc::new(FontData::from_static(bytes)))),
    );
    for (family, first) in [
        (FontFamily::Proportional, "Inter"),
        (FontFamily::Monospace, "Noto Sans Mono"),
        (bold(0.0).family, semibold.0),
    ] {
        fonts.families.insert(
            family,
            [first, "Noto Sans", "DejaVu Sans"]
                .map(str::to_owned)
                .to_vec(),
        );
    }
    ctx.set_fonts(fonts);
    for (theme, colours) in [(Theme::Light, &LIGHT), (Theme::Dark, &DARK)] {
        ctx.style_mut_of(theme, |style| apply(style, colours));
    }
}

fn apply(style: &mut egui::Style, colours: &Palette) {
    style.text_styles = [
        (TextStyle::Heading, bold(22.0)),
        (TextStyle::Body, FontId::proportional(13.5)),
        (TextStyle::Button, FontId::proportional(13.5)),
        (TextStyle::Small, FontId::proportional(12.0)),
        (TextStyle::Monospace, FontId::monospace(12.0)),
    ]
    .into();
    style.interaction.selectable_labels = false;
    let spacing = &mut style.spacing;
    spacing.item_spacing = vec2(S, S);
    spacing.button_padding = vec2(10.0, 5.0);
    spacing.interact_size.y = CONTROL_HEIGHT;
    spacing.extra_text_line_spacing = 2.0;
    spacing.combo_height = 420.0;
    spacing.menu_margin = (S as i8).into();
    spacing.icon_width = 16.0;
    let visuals = &mut style.visuals;
    let border = Stroke::new(1.0, colours.border);
    visuals.panel_fill = colours.page;
    visuals.window_fill = colours.card;
    visuals.window_stroke = border;
    visuals.window_corner_radius = CornerRadius::same(2 * RADIUS);
    visuals.menu_corner_radius = CornerRadius::same(RADIUS + 2);
    visuals.popup_shadow = Shadow {
        offset: [0, 6],
        blur: 20,
        spread: 0,
        color: Color32::from_black_alpha(40),
    };
    visuals.extreme_bg_color = colours.card;
    visuals.faint_bg_color = colours.sunken;
    visuals.weak_text_color = Some(colours.muted);
    visuals.error_fg_color = colours.danger;
    visuals.warn_fg_color = colours.warning;
    visuals.selection.bg_fill = colours.selected;
    visuals.selection.stroke = Stroke::new(1.0, colours.accent_text);
    visuals.slider_trailing_fill = true;
    // A blinking cursor would keep an idle window drawing.
    visuals.text_cursor.blink = false;
    visuals.text_cursor.stroke.color = colours.accent_text;
    visuals.table.striped = false;
    visuals.table.header_fill = Color32::TRANSPARENT;
    visuals.table.hovered_row_fill = Some(colours.sunken);
    visuals.table.selected_row_fill = Some(colours.selected);
    visuals.table.outer_stroke = Stroke::NONE;
    visuals.table.column_stroke = Stroke::NONE;
    visuals.table.header_stroke = border;
    visuals.table.row_stroke = Stroke::new(1.0, colours.sunken);
    let widgets = &mut visuals.widgets;
    for (widget, fill, stroke) in [
        (&mut widgets.noninteractive, colours.card, border),
        (&mut widgets.inactive, colours.card, border),
        (
            &mut widgets.hovered,
            colours.sunken,
            Stroke::new(1.0, colours.muted),
        ),
        (
            &mut widgets.active,
            colours.selected,
            Stroke::new(1.0, colours.accent_text),
        ),
        (&mut widgets.open, colours.sunken, border),
    ] {
        widget.weak_bg_fill = fill;
        widget.bg_fill = if fill == colours.card {
            colours.border
        } else {
            fill
        };
        widget.bg_stroke = stroke;
        widget.fg_stroke = Stroke::new(1.3, colours.text);
        widget.corner_radius = CornerRadius::same(RADIUS);
        widget.expansion = 0.0;
    }
}
