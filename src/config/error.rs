//! Why the settings could not be loaded.

use std::io;
use std::path::PathBuf;

/// Why the settings could not be loaded.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ConfigError {
    /// The file could not be read.
    #[error("cannot read {}: {cause}", path.display())]
    #[non_exhaustive]
    Unreadable {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// A setting is unknown, or has a wrong value.
    #[error("{place}: {problem}")]
    #[non_exhaustive]
    Invalid {
        /// The file, line and key, or the variable.
        place: String,
        /// What is wrong there.
        problem: String,
    },
}

impl ConfigError {
    pub(super) fn invalid(place: String, problem: impl Into<String>) -> ConfigError {
        ConfigError::Invalid {
            place,
            problem: problem.into(),
        }
    }
}
