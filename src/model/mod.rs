//! The values that all layers share, grouped by subject. Nothing here does I/O or reads a clock.

pub(crate) mod accounts;
pub(crate) mod calendar;
pub(crate) mod coaching;
pub(crate) mod friends;
pub(crate) mod id;
pub(crate) mod limits;
pub(crate) mod listing;
pub(crate) mod moderation;
pub(crate) mod palette;
pub(crate) mod plain_text;
pub(crate) mod play;
pub(crate) mod race_format;
pub(crate) mod races;
pub(crate) mod rankings;
pub(crate) mod site;
pub(crate) mod time;
