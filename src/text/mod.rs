//! Every sentence that a player reads, in each language.
//!
//! The sentences are in `locales/`, in Fluent. Code names one by a [`Message`], gives it its
//! variables to make a [`Text`], and chooses the [`Language`] only when it shows that.

pub(crate) mod advice;
mod catalogue;
pub(crate) mod daily;
mod errors;
pub(crate) mod format;
mod language;
mod message;
pub(crate) mod names;
pub(crate) mod news;
pub(crate) mod preferences;
pub(crate) mod race;
pub(crate) mod site;
pub(crate) mod speed;
mod summary;
pub(crate) mod table;
pub(crate) mod tables;
#[cfg(test)]
mod tests;
mod value;

pub use language::Language;
pub(crate) use message::Message;
pub(crate) use summary::ExitSummary;
pub(crate) use value::{Describe, Text};
