//! What stays on the terminal after a session: the score, and how to come back.

use crate::client::{ConnectCommand, StopReason};
use crate::model::disconnect::DisconnectReason::{
    Banned, Forgotten, Linked, NotMember, Unlinked, Unsaved,
};
use crate::service::{MoveSafety, PlayerSession, account, leaving, login};
use crate::text::{ExitSummary, Language, Message, Text, site};

pub(super) struct Farewell<'a> {
    pub reason: StopReason,
    pub summary: Option<ExitSummary>,
    /// The text to share, if the player has finished today's.
    pub daily_result: Option<String>,
    pub session: &'a PlayerSession,
    pub connect: &'a ConnectCommand,
}

impl Farewell<'_> {
    /// Ends the player's play, and gives the lines to print.
    pub async fn stop_playing(self, language: Language) -> String {
        // A task that is still waiting shares the session, so dropping that is not enough.
        login::stop_playing(self.session);
        let safety = match self.reason {
            // Nobody is there to read it.
            StopReason::ConnectionLost => MoveSafety::AtRisk,
            _ => leaving::save_moves(self.session).await,
        };
        let lines = self.lines(safety).into_iter();
        lines.map(|line| line.translate(language) + "\n").collect()
    }

    fn lines(&self, safety: MoveSafety) -> Vec<Text> {
        let mut lines = Vec::new();
        if self.reason != StopReason::Quit {
            lines.push(self.reason.clone().into());
        }
        if self.reason.needs_contact() {
            lines.extend(site::contact(self.session.services().settings().site()));
        }
        if let StopReason::Disconnected(Banned(_) | NotMember(_) | Forgotten | Unlinked) =
            self.reason
        {
            return lines;
        }
        let thanks = match &self.summary {
            Some(summary) => Message::FarewellWithSummary.with("summary", summary.text.clone()),
            None => Message::Farewell.into(),
        };
        // A database that has gone back in time may have lost the player, and their name with them.
        if account::is_known(self.session) {
            lines.push(thanks.with("name", &account::profile(self.session).name));
        }
        lines.extend(self.safety_note(safety).map(Text::from));
        lines.extend(self.summary.as_ref().and_then(|game| game.link.clone()));
        if let Some(result) = &self.daily_result {
            lines.push(format!("\n{result}\n").into());
        }
        lines.push(Message::FarewellComeBack.with("command", self.way_back(safety)));
        lines
    }

    fn safety_note(&self, safety: MoveSafety) -> Option<Message> {
        let is_kept = self.summary.as_ref().is_some_and(|summary| summary.is_kept);
        match safety {
            // The reason has said it already.
            MoveSafety::Lost if self.reason == StopReason::Disconnected(Unsaved) => None,
            MoveSafety::Lost => Some(Message::FarewellLost),
            MoveSafety::AtRisk => Some(Message::FarewellAtRisk),
            MoveSafety::Saved if is_kept && account::is_registered(self.session) => {
                Some(Message::FarewellKept)
            }
            MoveSafety::Saved => None,
        }
    }

    fn way_back(&self, safety: MoveSafety) -> String {
        // A guest who did nothing, or whose only save has failed, has no pass that works.
        let is_saved = match safety {
            _ if self.reason == StopReason::Disconnected(Linked) => true,
            MoveSafety::Lost => account::is_stored(self.session),
            MoveSafety::Saved | MoveSafety::AtRisk => account::is_registered(self.session),
        };
        let command = self.summary.as_ref().and_then(|game| game.command.as_ref());
        match command {
            _ if self.connect.is_new_guest() && !is_saved => self.connect.public(),
            Some(command) => self.connect.own_to(command),
            None => self.connect.own(),
        }
    }
}
