//! What one push adds to the remote. A parcel is named by its hash, and no two are alike, so no
//! writer replaces another's and one that was cut short is known as such.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, RandomState};

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::versions::Version;
use crate::digest;

pub(super) const PARCEL_BYTES: usize = 64 << 20;
const FORMAT: u64 = 1;
const RECORDS_A_PARCEL: usize = 2_000;

/// A name and its bytes.
pub(super) type Object = (String, Vec<u8>);

/// Both are by the name of the file. Only the names of shared files are ever looked up.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Contents {
    pub records: BTreeMap<String, Vec<Value>>,
    pub versions: BTreeMap<String, Vec<Version>>,
}

#[derive(Serialize, Deserialize)]
struct Parcel {
    format: u64,
    #[serde(default)]
    salt: String,
    #[serde(flatten)]
    contents: Contents,
}

pub(super) fn is_name(name: &str) -> bool {
    let is_hash =
        |stem: &str| stem.len() == 64 && stem.bytes().all(|digit| digit.is_ascii_hexdigit());
    name.strip_suffix(".json").is_some_and(is_hash)
}

pub(super) fn name_of(bytes: &[u8]) -> String {
    format!("{}.json", digest::of(bytes))
}

impl Contents {
    /// With the contents comes the number of objects that are damaged.
    pub fn unpack(objects: Vec<Object>) -> Result<(Self, usize)> {
        let (mut all, mut damaged) = (Self::default(), 0);
        for (name, bytes) in objects {
            let whole =
                serde_json::from_slice::<Value>(&bytes).ok().filter(|_| name_of(&bytes) == name);
            ensure!(
                whole.as_ref().and_then(|it| it["format"].as_u64()) <= Some(FORMAT),
                "a newer squad-host has written to this remote. Upgrade, and sync again"
            );
            let Some(Parcel { contents, .. }) =
                whole.and_then(|it| serde_json::from_value(it).ok())
            else {
                damaged += 1;
                continue;
            };
            contents
                .records
                .into_iter()
                .for_each(|(file, new)| all.records.entry(file).or_default().extend(new));
            contents
                .versions
                .into_iter()
                .for_each(|(file, new)| all.versions.entry(file).or_default().extend(new));
        }
        Ok((all, damaged))
    }

    pub fn pack(self) -> Result<Vec<Object>> {
        let logs = self.records.iter().flat_map(|(file, records)| {
            let parcel = |some: &[Value]| Self {
                records: [(file.clone(), some.to_vec())].into(),
                ..Self::default()
            };
            records.chunks(RECORDS_A_PARCEL).map(parcel)
        });
        let mut parcels: Vec<Self> = logs.collect();
        // Most pushes are small, and are then one object.
        if parcels.len() <= self.records.len() {
            parcels = vec![self];
        } else {
            parcels.push(Self { versions: self.versions, ..Self::default() });
        }
        parcels.retain(|it| !it.records.is_empty() || !it.versions.is_empty());
        let object = |contents: Self| {
            let salt = format!("{:016x}", RandomState::new().hash_one(0));
            let bytes = serde_json::to_vec_pretty(&Parcel { format: FORMAT, salt, contents })?;
            ensure!(
                bytes.len() <= PARCEL_BYTES,
                "one push would be over {} MiB",
                PARCEL_BYTES >> 20
            );
            Ok((name_of(&bytes), bytes))
        };
        parcels.into_iter().map(object).collect()
    }
}
