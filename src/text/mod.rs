//! Every sentence that a player reads, in each language.
//!
//! The sentences are in `locales/`, in Fluent. Code names one by a [`Message`], gives it its
//! variables to make a [`Text`], and chooses the [`Language`] only when it shows that.

pub(crate) mod advice;
pub(crate) mod events;
pub(crate) mod format;
mod language;
pub(crate) mod names;
pub(crate) mod news;
pub(crate) mod play;
pub(crate) mod preferences;
pub(crate) mod race;
pub(crate) mod review;
pub(crate) mod site;
pub(crate) mod table;
pub(crate) mod tables;
#[cfg(test)]
mod tests;
mod value;

pub use self::language::Language;

pub(crate) use self::play::ExitSummary;
pub(crate) use self::value::{Describe, Text};

include!(concat!(env!("OUT_DIR"), "/message.rs"));
