//! `devices`.

use anyhow::Result;
use strum::IntoEnumIterator;

use crate::compute::Choice;
use crate::export::{Cell, Sheet};
use crate::progress::Progress;
use crate::tasks::devices::{Picker, Work};
use crate::tasks::home::Home;

/// List the devices that models can run on, and how fast each was measured to be
#[derive(clap::Args)]
#[command(
    after_help = "The rates are a second's work: names for seqgan and k_means, steps for slim_networks, \
    and billions of multiplications for paper_networks.\n\nExample:\n  glyphwatch devices --measure"
)]
pub struct Devices {
    /// Time each device now. Otherwise `auto` does so before the first large job of each kind
    #[arg(long)]
    measure: bool,
}

impl Devices {
    pub fn run(self, progress: &Progress) -> Result<()> {
        let picker = Picker {
            choice: Choice::Auto,
            home: Some(Home::of_user()?),
        };
        if self.measure {
            picker.measure_all(progress)?;
        }
        let known = &picker.known();
        let option = |row: usize| match known[row].choice {
            Choice::Adapter(position) => (position + 1).to_string(),
            _ => "cpu".to_owned(),
        };
        let mut sheet = Sheet::new(known.len())
            .column("device", |row| known[row].description.as_str())
            .column("auto", |row| known[row].use_by_auto(known))
            .column("option", option);
        for work in Work::iter() {
            sheet = sheet.column(work.into(), move |row| {
                known[row]
                    .rate(work)
                    .map(|rate| Cell::rounded(rate.a_second, 1))
            });
        }
        super::terminal::print(&sheet)
    }
}
