//! An address's country and network owner, from the user's own MaxMind-format files.

use std::path::PathBuf;

use anyhow::{Context, Result};
use maxminddb::{PathElement, Reader};

use super::Observation;

pub struct Places(Vec<Reader<Vec<u8>>>);

impl Places {
    pub fn open(files: &[PathBuf]) -> Result<Self> {
        let open = |file: &PathBuf| {
            Reader::open_readfile(file)
                .with_context(|| format!("Cannot read {} as a MaxMind-format file", file.display()))
        };
        files.iter().map(open).collect::<Result<_>>().map(Self)
    }

    pub fn locate(&self, seen: &mut Observation) {
        let Some(&address) = seen.addresses.iter().flatten().next() else {
            return;
        };
        let field = |keys: &[&str]| {
            let path: Vec<_> = keys.iter().map(|key| PathElement::Key(key)).collect();
            self.0.iter().find_map(|file| {
                file.lookup(address)
                    .ok()?
                    .decode_path::<String>(&path)
                    .ok()?
            })
        };
        // The first of each pair is MaxMind's and DB-IP's layout, and the second is IPinfo's.
        seen.country = field(&["country", "iso_code"]).or_else(|| field(&["country_code"]));
        seen.owner = field(&["autonomous_system_organization"]).or_else(|| field(&["as_name"]));
    }
}
