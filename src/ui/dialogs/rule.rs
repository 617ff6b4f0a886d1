//! Makes a rule that hides findings, and shows first what it would hide.

use egui::Ui;
use strum::IntoEnumIterator;

use super::{Dialog, State, buttons_ui};
use crate::name::Name;
use crate::progress::{counted, grouped};
use crate::project::{Case, Preview, Rule, RuleKind};
use crate::tasks::{message, rules};
use crate::ui::jobs::Derived;
use crate::ui::shell::Shell;
use crate::ui::store::Store;
use crate::ui::widgets::{
    both_forms, caption, choose, muted, problem, select_all, text_field, title,
};

const NAMES_SHOWN: usize = 8;
const CONFIRMED_SHOWN: usize = 3;

#[derive(Default)]
pub struct NewRule {
    kind: RuleKind,
    typed: String,
    brand: Option<Name>,
    /// The finding that it is made from.
    example: Option<Case>,
    focused: bool,
    preview: Derived<Rule, (Rule, Preview)>,
}

pub fn rule_wording(kind: &RuleKind) -> String {
    let wording = match kind {
        RuleKind::Text => "Ignore names containing",
        RuleKind::Pattern => "Ignore names matching",
        RuleKind::Suffix => "Ignore names ending in",
    };
    wording.to_owned()
}

impl NewRule {
    pub fn from_finding(case: &Case) -> Self {
        Self {
            typed: rules::suggestion(RuleKind::default(), case),
            brand: case.finding.brand.clone(),
            example: Some(case.clone()),
            ..Self::default()
        }
    }

    fn choices_ui(&mut self, ui: &mut Ui, store: &Store) {
        if choose(
            ui,
            "Kind of rule",
            &mut self.kind,
            RuleKind::iter(),
            rule_wording,
        ) {
            self.focused = false;
            if let Some(case) = &self.example {
                self.typed = rules::suggestion(self.kind, case);
            }
        }
        let hint = match self.kind {
            RuleKind::Text => "fanclub",
            RuleKind::Pattern => "acme-####.*",
            RuleKind::Suffix => "partner.com",
        };
        let field = text_field(ui, "Rule", &mut self.typed, hint, 190.0);
        if !std::mem::replace(&mut self.focused, true) {
            select_all(&field, &self.typed);
        }
        let brands = store
            .snapshot
            .brands
            .iter()
            .map(|brand| Some(brand.domain.clone()));
        let wording = |brand: &Option<Name>| match brand {
            Some(brand) => format!("for {}", brand.shown()),
            None => "for every brand".to_owned(),
        };
        choose(
            ui,
            "Brand of the rule",
            &mut self.brand,
            [None].into_iter().chain(brands),
            wording,
        );
    }

    /// Returns whether the user has been shown what this very rule would do.
    fn preview_ui(&mut self, ui: &mut Ui, store: &Store, rule: &Rule) -> bool {
        let previewed = self.preview.get(ui.ctx(), rule, || {
            let rule = rule.clone();
            store.reader(move |project, _| Ok((rule.clone(), project.preview_rule(&rule)?)))
        });
        if let Some(error) = self.preview.error() {
            problem(ui, error);
        }
        let Some((of_rule, Preview { hidden, confirmed })) = previewed.as_deref() else {
            return false;
        };
        ui.spacing_mut().item_spacing.y = 2.0;
        if !confirmed.is_empty() {
            let names = counted(confirmed.len(), "name");
            problem(
                ui,
                format!(
                    "It matches {names} that you confirmed. Those stay in view, but new ones like them would be hidden."
                ),
            );
            for name in confirmed.iter().take(CONFIRMED_SHOWN) {
                both_forms(ui, name);
            }
        }
        title(
            ui,
            format!("It would hide {}", counted(hidden.len(), "undecided name")),
        );
        for name in hidden.iter().take(NAMES_SHOWN) {
            both_forms(ui, name);
        }
        if hidden.len() > NAMES_SHOWN {
            caption(
                ui,
                format!(
                    "and {} more that score less",
                    grouped(hidden.len() - NAMES_SHOWN)
                ),
            );
        }
        of_rule == rule
    }
}

impl Dialog for NewRule {
    fn title(&self) -> String {
        "Ignore names by a rule".to_owned()
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut Shell, store: Option<&Store>) -> State {
        /// So that the buttons stay where they are while the preview changes.
        const PREVIEW_HEIGHT: f32 = 220.0;
        let Some(store) = store else {
            return State::Closed;
        };
        ui.horizontal_wrapped(|ui| self.choices_ui(ui, store));
        if self.kind == RuleKind::Pattern {
            caption(ui, "* is any text, ? is one character, and # is one digit.");
        }
        let rule = rules::parse(self.kind, &self.typed, self.brand.clone());
        let shown = ui.vertical(|ui| {
            ui.set_min_height(PREVIEW_HEIGHT);
            match &rule {
                Ok(rule) => self.preview_ui(ui, store, rule),
                Err(why) => {
                    muted(ui, format!("{}.", message(why).trim_end_matches('.')));
                    false
                }
            }
        });
        let Some(go) = buttons_ui(ui, "Add the rule", shown.inner) else {
            return State::Open;
        };
        if go && let Ok(rule) = rule {
            store.change(move |project| project.add_rule(&rule));
        }
        State::Closed
    }
}
