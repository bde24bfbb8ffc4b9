//! Wording that screens and commands share.

pub(crate) mod daily;
pub(crate) mod format;
pub(crate) mod rules;
