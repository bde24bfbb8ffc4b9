//! What every screen needs.

pub(super) use std::sync::Arc;

pub(super) use crate::model::id::PlayerId;
pub(super) use crate::model::time::Timestamp;
pub(super) use crate::service::{PlayerSession, RequestError};
pub(super) use crate::term::Key;
pub(super) use crate::text::{Message, Text};
pub(super) use crate::tui::context::Context;
pub(super) use crate::tui::frame::{Frame, Labels};
pub(super) use crate::tui::keys::{self, KeyHint, KeyHints};
pub(super) use crate::tui::route::Route;
pub(super) use crate::tui::screen::{Action, Screen, ScreenKind};
pub(super) use crate::tui::theme::StyleRole;
