//! Glyphwatch shows which domains imitate yours, what the next ones may look like, and why.
//!
//! `docs/architecture.md` maps the modules. Each imports only those below it in this list.

pub mod ui;

pub mod cli;

pub mod tasks;

pub mod project;

pub mod export;

pub mod risk;

pub mod lookup;

pub mod import;

pub mod campaign;

pub mod family;

pub mod vision;

pub mod lookalike;

pub mod compute;

pub mod glyph;

pub mod name;

pub mod progress;

pub mod calendar;

pub mod panics;

/// The system's allocator hands each large tensor back to the kernel, which halves the speed of training.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// The same cases on every run, so that a failure can be repeated.
#[cfg(test)]
fn seeded_cases(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config {
        cases,
        rng_seed,
        failure_persistence: None,
        ..Default::default()
    }
}
