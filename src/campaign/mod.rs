//! Which findings were registered together, so that one decision serves for them all.

mod clue;
mod fold;
mod servers;
mod spelling;

pub use clue::{Clue, Link};
pub use fold::{Group, Holder, Joining, fold};
pub use servers::{Servers, clues_in_servers};
pub use spelling::clues_in_name;
