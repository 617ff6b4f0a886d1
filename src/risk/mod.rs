//! Learns from a labelled table which domains are malicious, and scores others with reasons.

pub mod built_in;
mod features;
mod labels;
mod learners;
mod measures;
mod model;
mod signs;
pub mod spelling;
mod split;
mod training;

pub use labels::Labels;
pub use measures::Measures;
pub use model::{Model, Verdict};
pub use training::{Comparison, Entry, Models, train};
