//! Walks JSON as a stream, for the output of dnstwist, crt.sh and Glyphwatch, and for plain arrays of names.

use std::fmt;
use std::io::{BufReader, Read};

use anyhow::Result;
use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};

use super::column::is_plainly_a_name;

const NAME_KEYS: [&str; 9] = [
    "domain",
    "domains",
    "domain-name",
    "domain_name",
    "name_value",
    "hostname",
    "host",
    "fqdn",
    "url",
];

/// Is told of every value, with the name that it holds if any.
pub type Found<'a> = dyn FnMut(Option<&str>) -> Result<()> + 'a;

struct Walk<'a, 'f> {
    /// The key that the value stands under, through any arrays.
    key: Option<&'a str>,
    wanted: Option<&'a str>,
    found: &'a mut Found<'f>,
    /// serde would reduce it to its text.
    failure: &'a mut Option<anyhow::Error>,
}

/// The items of the array in each of the source's texts.
pub fn json_items(
    source: &super::Source,
    progress: &crate::progress::Progress,
) -> Result<Vec<serde_json::Value>> {
    let mut items = Vec::new();
    super::unpack::texts(source, false, &|_| true, progress, &mut |text| {
        items.append(&mut serde_json::from_reader(BufReader::new(text))?);
        Ok(())
    })?;
    Ok(items)
}

/// Several documents may follow each other, as in JSON Lines.
pub fn names(text: impl Read, wanted: Option<&str>, found: &mut Found) -> Result<()> {
    let (mut documents, mut failure) = (
        serde_json::Deserializer::from_reader(BufReader::new(text)),
        None,
    );
    while documents.end().is_err() {
        let walked = Walk {
            key: None,
            wanted,
            found,
            failure: &mut failure,
        }
        .deserialize(&mut documents);
        walked.map_err(|error| {
            failure
                .take()
                .unwrap_or_else(|| anyhow::Error::new(error).context("it is not valid JSON"))
        })?;
    }
    Ok(())
}

impl<'f> Walk<'_, 'f> {
    fn under<'b>(&'b mut self, key: Option<&'b str>) -> Walk<'b, 'f> {
        Walk {
            key,
            wanted: self.wanted,
            found: self.found,
            failure: self.failure,
        }
    }

    fn tell<E: Error>(&mut self, name: Option<&str>) -> Result<(), E> {
        (self.found)(name).map_err(|error| E::custom(self.failure.insert(error)))
    }
}

impl<'de> DeserializeSeed<'de> for Walk<'_, '_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(mut self, value: D) -> Result<(), D::Error> {
        self.tell(None)?;
        value.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Walk<'_, '_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("JSON")
    }

    fn visit_str<E: Error>(mut self, text: &str) -> Result<(), E> {
        let names = match (self.wanted, self.key) {
            (Some(wanted), key) => key
                .filter(|key| key.eq_ignore_ascii_case(wanted))
                .map(|_| text),
            (_, Some("pattern")) => text
                .strip_prefix("[domain-name:value = '")
                .and_then(|rest| rest.strip_suffix("']")),
            // A certificate's common name may be a company's.
            (_, Some("common_name")) => Some(text).filter(|text| is_plainly_a_name(text)),
            (_, key) => key
                .is_none_or(|key| {
                    NAME_KEYS
                        .iter()
                        .any(|known| known.eq_ignore_ascii_case(key))
                })
                .then_some(text),
        };
        names
            .into_iter()
            .flat_map(str::lines)
            .try_for_each(|name| self.tell(Some(name)))
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<(), A::Error> {
        let key = self.key;
        while items.next_element_seed(self.under(key))?.is_some() {}
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut fields: A) -> Result<(), A::Error> {
        while let Some(key) = fields.next_key::<String>()? {
            fields.next_value_seed(self.under(Some(&key)))?;
        }
        Ok(())
    }

    fn visit_bool<E>(self, _: bool) -> Result<(), E> {
        Ok(())
    }

    fn visit_i64<E>(self, _: i64) -> Result<(), E> {
        Ok(())
    }

    fn visit_u64<E>(self, _: u64) -> Result<(), E> {
        Ok(())
    }

    fn visit_f64<E>(self, _: f64) -> Result<(), E> {
        Ok(())
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        Ok(())
    }
}
