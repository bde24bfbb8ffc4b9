//! What stays on the terminal after a session: the score, and how to come back.

use super::context::Context;
use super::screen::ExitSummary;
use crate::client::StopReason;
use crate::model::disconnect::DisconnectReason::{Banned, Forgotten, Linked, Unlinked, Unsaved};
use crate::service::account;
use crate::service::status::MoveSafety;

pub(super) fn text(
    reason: StopReason,
    summary: Option<ExitSummary>,
    safety: MoveSafety,
    cx: &Context,
) -> String {
    let mut text = match reason {
        StopReason::Quit => String::new(),
        _ => format!("{reason}\n"),
    };
    if matches!(
        reason,
        StopReason::Disconnected(Banned(_) | Forgotten | Unlinked)
    ) {
        return text;
    }
    text += &format!("Thanks for playing, {}.", cx.name());
    if let Some(summary) = &summary {
        text += &format!(" {}", summary.text);
    }
    text += "\n";
    let is_kept = summary.as_ref().is_some_and(|summary| summary.is_kept);
    text += match safety {
        // The reason has said it already.
        MoveSafety::Lost if reason == StopReason::Disconnected(Unsaved) => "",
        MoveSafety::Lost => "Sorry: a save failed, so your latest moves are lost.\n",
        MoveSafety::AtRisk => {
            "The server cannot save just now, so your latest moves are not safe yet.\n"
        }
        MoveSafety::Safe if is_kept && account::is_registered(cx.session()) => {
            "Your game is kept.\n"
        }
        MoveSafety::Safe => "",
    };
    if let Some(result) = cx.daily_result() {
        text += &format!("\n{result}\n");
    }
    let command = summary.and_then(|summary| summary.command);
    text += &format!("Come back with:  {}\n", way_back(reason, command, cx));
    text
}

fn way_back(reason: StopReason, command: Option<String>, cx: &Context) -> String {
    let connect = cx.connect();
    // A guest who did nothing is not saved, and nor is their pass.
    let is_saved =
        account::is_registered(cx.session()) || reason == StopReason::Disconnected(Linked);
    match command {
        _ if connect.is_new_guest() && !is_saved => connect.public(),
        Some(command) => connect.own_to(&command),
        None => connect.own(),
    }
}
