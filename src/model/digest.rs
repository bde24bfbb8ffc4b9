//! Hashing text that must be recognised later, and not stored.

use sha2::{Digest, Sha256};

/// SHA-256, in hexadecimal.
pub(crate) fn digest(text: &str) -> String {
    Sha256::digest(text)
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect()
}
