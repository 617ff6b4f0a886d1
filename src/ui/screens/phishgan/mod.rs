//! PhishGAN and the Identifier: pictures side by side, training, the map, and the paper's scenarios.

mod gallery;
mod map;
mod scenarios;
mod train;

use egui::Ui;

use super::View;
use crate::ui::command::Command;
use crate::ui::shell::Shell;
use crate::ui::store::Store;
use crate::ui::widgets::{header, tabs};

#[derive(Clone, Copy, Default, PartialEq)]
enum Tab {
    #[default]
    Gallery,
    Train,
    Map,
    Scenarios,
}

#[derive(Default)]
pub struct PhishGan {
    tab: Tab,
    pub gallery: gallery::Gallery,
    train: train::Train,
    map: map::Map,
    scenarios: scenarios::Scenarios,
}

impl View for PhishGan {
    fn ui(&mut self, ui: &mut Ui, shell: &mut Shell, store: &Store) {
        header(
            ui,
            "PhishGAN",
            "A network that imagines how your name could be disguised, and a second that learns to see through it.",
            |ui| {
                if self.tab == Tab::Gallery {
                    super::offer(ui, shell, Command::SavePicture);
                }
            },
        );
        tabs(
            ui,
            &mut self.tab,
            &[
                (Tab::Gallery, "Side by side"),
                (Tab::Train, "Train"),
                (Tab::Map, "Map"),
                (Tab::Scenarios, "The paper's test"),
            ],
        );
        match self.tab {
            Tab::Gallery => self.gallery.ui(ui, shell, store),
            Tab::Train => self.train.ui(ui, shell, store),
            Tab::Map => self.map.ui(ui, shell, store),
            Tab::Scenarios => self.scenarios.ui(ui, shell, store),
        }
    }

    fn run(&mut self, command: Command, shell: &mut Shell, _: &Store) {
        if command == Command::SavePicture {
            self.gallery.save_picture(shell);
        }
    }
}
