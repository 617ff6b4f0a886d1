//! Picks the device that is faster at a job on this machine, by trials whose results are remembered.

mod trials;

use std::collections::BTreeMap;
use std::sync::Mutex;

use anyhow::Result;
use strum::IntoEnumIterator;

pub use self::trials::{Rate, Work};
use super::home::Home;
use crate::compute::{Choice, Hardware, adapters};
use crate::progress::{Progress, lock};

/// In small ones.
const LARGE_JOB: f64 = 100.0;

/// So many units of one kind of work.
#[derive(Clone, Copy, Debug)]
pub struct Job(pub Work, pub f64);

/// The processor or an adapter, with what has been measured of it.
pub struct Known {
    pub choice: Choice,
    pub description: String,
    /// `auto` passes these over: they have the processor's cores, and are slower at everything.
    pub is_software: bool,
    /// A new driver or a new Glyphwatch is timed again.
    key: String,
    /// By the name of the work.
    rates: BTreeMap<String, Rate>,
}

impl Known {
    pub fn rate(&self, work: Work) -> Option<Rate> {
        self.rates.get(<&str>::from(work)).copied()
    }

    /// Which jobs `auto` gives it, among `all` the devices.
    pub fn use_by_auto(&self, all: &[Self]) -> String {
        let real = || all.iter().filter(|device| !device.is_software);
        if self.is_software {
            return String::new();
        }
        if real().count() == 1 {
            return "picks this".to_owned();
        }
        let mut uses = Vec::from_iter((self.choice == Choice::Cpu).then_some("small jobs"));
        for work in Work::iter() {
            let rates: Option<Vec<_>> = real()
                .map(|device| Some((device.choice, device.rate(work)?)))
                .collect();
            if rates.is_some_and(|rates| fastest(&rates, LARGE_JOB * work.small()) == self.choice) {
                uses.push(work.into());
            }
        }
        if uses.is_empty() {
            String::new()
        } else {
            format!("picks this for {}", uses.join(", "))
        }
    }
}

/// What is remembered, by each device's key.
pub type Rates = BTreeMap<String, BTreeMap<String, Rate>>;

/// The user's choice of device, and where to remember the trials.
#[derive(Clone)]
pub struct Picker {
    pub choice: Choice,
    pub home: Option<Home>,
}

impl Picker {
    /// The processor comes first.
    pub fn known(&self) -> Vec<Known> {
        let remembered = self.home.as_ref().map(Home::rates).unwrap_or_default();
        let known = |choice, description: String, driver: String, is_software| {
            let key = format!(
                "{description}; {driver}; Glyphwatch {}",
                env!("CARGO_PKG_VERSION")
            );
            let rates = remembered.get(&key).cloned().unwrap_or_default();
            Known {
                choice,
                description,
                is_software,
                key,
                rates,
            }
        };
        let mut all = vec![known(
            Choice::Cpu,
            Hardware::cpu().name,
            String::new(),
            false,
        )];
        for (position, adapter) in adapters().iter().enumerate() {
            all.push(known(
                Choice::Adapter(position),
                adapter.description(),
                adapter.driver(),
                adapter.is_software(),
            ));
        }
        all
    }

    /// A failure is remembered too, since the trial may have reset the driver.
    fn measure(&self, device: &Known, work: Work, progress: &Progress) -> Result<Rate> {
        /// Two trials at once would slow each other.
        static TURN: Mutex<()> = Mutex::new(());
        let _turn = lock(&TURN);
        progress.advance(0)?;
        progress.begin(format!("Timing {}", device.description), 0);
        let mut rate = work.time_on(device.choice).unwrap_or_else(|error| {
            tracing::warn!("{} is passed over: {error:#}", device.description);
            Rate::FAILED
        });
        if let Some(home) = &self.home {
            let mut rates = home.rates();
            let own = rates.entry(device.key.clone()).or_default();
            let name = <&str>::from(work);
            // Kernels are compiled only the first time that a process runs them.
            rate.start = rate
                .start
                .max(own.get(name).map_or(0.0, |earlier| earlier.start));
            own.insert(name.to_owned(), rate);
            // At worst it is timed again.
            if let Err(error) = home.save_rates(&rates) {
                tracing::warn!("{error:#}");
            }
        }
        Ok(rate)
    }

    /// Times every device at every kind of work, whatever was known.
    pub fn measure_all(&self, progress: &Progress) -> Result<()> {
        for device in self.known() {
            for work in Work::iter() {
                self.measure(&device, work, progress)?;
            }
        }
        Ok(())
    }

    /// Never `Auto`. A small job takes the processor without waking any card.
    pub fn choice_for(&self, Job(work, units): Job, progress: &Progress) -> Result<Choice> {
        if self.choice != Choice::Auto {
            return Ok(self.choice);
        }
        if units < work.small() {
            return Ok(Choice::Cpu);
        }
        let mut devices = self.known();
        devices.retain(|device| !device.is_software);
        if devices.len() == 1 {
            return Ok(Choice::Cpu);
        }
        let mut rates = Vec::new();
        for device in &devices {
            let rate = device
                .rate(work)
                .map_or_else(|| self.measure(device, work, progress), Ok)?;
            rates.push((device.choice, rate));
        }
        Ok(fastest(&rates, units))
    }

    pub fn hardware_for(&self, job: Job, progress: &Progress) -> Result<Hardware> {
        Hardware::choose(self.choice_for(job, progress)?)
    }
}

/// Of equals, the first.
fn fastest(rates: &[(Choice, Rate)], units: f64) -> Choice {
    let best = rates
        .iter()
        .min_by(|a, b| a.1.seconds_for(units).total_cmp(&b.1.seconds_for(units)));
    best.map_or(Choice::Cpu, |&(choice, _)| choice)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_card_is_picked_only_for_a_job_that_repays_its_start() {
        let rate = |start, a_second| Rate { start, a_second };
        let rates = [
            (Choice::Cpu, rate(0.0, 50.0)),
            (Choice::Adapter(0), rate(4.0, 100.0)),
            (Choice::Adapter(1), rate(1.0, 20.0)),
        ];
        assert_eq!(fastest(&rates, 390.0), Choice::Cpu);
        assert_eq!(fastest(&rates, 410.0), Choice::Adapter(0));
        assert_eq!(
            fastest(&[rates[0], rates[2], (Choice::Gpu, Rate::FAILED)], 1e9),
            Choice::Cpu
        );
    }
}
