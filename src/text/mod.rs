//! Wording that screens and commands share.

pub(crate) mod format;
