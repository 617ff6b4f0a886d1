//! Weights with the settings and seed that made them, as one checked block of bytes.

use burn::module::Module;
use burn::store::ModuleRecord;
use burn::tensor::Bytes;
use serde::Serialize;
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};

const MAGIC: &[u8] = b"Glyphwatch weights 1\n";

#[derive(Debug, thiserror::Error)]
#[error("the weights are damaged, or belong to another kind of model")]
pub struct DamagedWeights;

fn are_finite(network: &impl Module) -> anyhow::Result<bool> {
    Ok(super::weights(network)?
        .iter()
        .all(|weight| weight.is_finite()))
}

/// `About` is stored as JSON, so that it can gain fields.
#[derive(Clone)]
pub struct Checkpoint<About> {
    pub about: About,
    records: Vec<Vec<u8>>,
}

impl<About> Checkpoint<About> {
    pub fn new(about: About) -> Self {
        Self {
            about,
            records: Vec::new(),
        }
    }

    /// Refuses weights that have diverged, so that they replace no good ones.
    pub fn with(mut self, network: &impl Module) -> anyhow::Result<Self> {
        anyhow::ensure!(are_finite(network)?, super::Diverged);
        self.records
            .push(network.clone().into_record().into_bytes()?.to_vec());
        Ok(self)
    }

    /// Fills `blank` with the network that was added in this position.
    pub fn network<M: Module>(&self, position: usize, blank: M) -> anyhow::Result<M> {
        let bytes =
            Bytes::from_bytes_vec(self.records.get(position).ok_or(DamagedWeights)?.clone());
        let network = ModuleRecord::from_bytes(bytes)
            .and_then(|record| blank.try_load_record(record))
            .or(Err(DamagedWeights))?;
        // If they cannot be read back, the fault is the device's.
        anyhow::ensure!(are_finite(&network)?, DamagedWeights);
        Ok(network)
    }

    pub fn to_bytes(&self) -> anyhow::Result<Vec<u8>>
    where
        About: Serialize,
    {
        let mut bytes = postcard::to_extend(
            &(serde_json::to_string(&self.about)?, &self.records),
            MAGIC.to_vec(),
        )?;
        bytes.extend(Sha256::digest(&bytes));
        Ok(bytes)
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, DamagedWeights>
    where
        About: DeserializeOwned,
    {
        let read = || {
            let (body, _) = bytes
                .split_last_chunk::<32>()
                .filter(|(body, hash)| Sha256::digest(body)[..] == hash[..])?;
            let (about, records): (&str, Vec<&[u8]>) =
                postcard::from_bytes(body.strip_prefix(MAGIC)?).ok()?;
            Some(Self {
                about: serde_json::from_str(about).ok()?,
                records: records.into_iter().map(<[u8]>::to_vec).collect(),
            })
        };
        read().ok_or(DamagedWeights)
    }
}
