//! Options whose value is one of an enum's, so that the core need not know of clap.

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use strum::{EnumMessage, IntoEnumIterator};

fn word<T: Into<&'static str>>(value: T) -> String {
    value.into().to_lowercase()
}

/// Each value is spelled as its name in lower case, with its doc comment for help.
pub fn one_of<T>() -> impl TypedValueParser<Value = T>
where
    T: IntoEnumIterator + EnumMessage + Into<&'static str> + Copy + Send + Sync + 'static,
{
    let possible = T::iter().map(|value| {
        // clap wants text that lasts, and these few words are needed until the program ends.
        let possible = PossibleValue::new(&*word(value).leak());
        match value.get_documentation() {
            Some(help) => possible.help(help),
            None => possible,
        }
    });
    let value_of = |given: String| {
        T::iter()
            .find(|&value| word(value) == given)
            .ok_or("no such value")
    };
    PossibleValuesParser::new(possible).try_map(value_of)
}
