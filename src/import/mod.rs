//! From bytes to names and fonts. Lists are read as a stream, in batches that any core can parse.

mod batch;
mod blocklist;
mod column;
mod cut;
mod dates;
pub mod fonts;
mod format;
mod json;
mod other_columns;
mod source;
mod stream;
mod table;
mod unpack;
mod zone;

pub use batch::{Entry, Skipped, Tally};
pub use column::AmbiguousColumn;
pub use dates::{Dating, Days, date_in_title, spreadsheet_count};
pub use json::json_items;
pub use other_columns::{OtherColumn, other_columns};
pub use source::{Input, Source};
pub use stream::{Pass, Reading, fold_names};
pub use table::Table;
