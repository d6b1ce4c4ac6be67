//! SHA-256, for everything that is stored or compared across runs.

use sha2::{Digest, Sha256};

/// In lower-case hexadecimal, as `sha256sum` prints it.
pub fn of(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}

/// Each part is preceded by its length, so that text cannot move from one part to the next.
pub fn of_parts(parts: &[&str]) -> String {
    let mut hasher = Sha256::new();
    for part in parts {
        hasher.update((part.len() as u64).to_le_bytes());
        hasher.update(part);
    }
    hex::encode(hasher.finalize())
}
