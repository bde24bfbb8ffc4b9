//! What stays on a terminal when a session ends: the score and how to come back, or what a members'
//! site tells a stranger.

use crate::client::{Client, ConnectCommand, StopReason};
use crate::commands::CommandError;
use crate::model::accounts::DisconnectReason::{
    Banned, Forgotten, Linked, NotMember, Unlinked, Unsaved,
};
use crate::model::site::SiteText;
use crate::service::accounts;
use crate::service::accounts::login::{self, LoginPurpose};
use crate::service::accounts::members;
use crate::service::{MoveSafety, PlayerSession, Services, Stranger, play};
use crate::text::{ExitSummary, Language, Message, Text, site};

pub(super) struct Farewell<'a> {
    pub reason: StopReason,
    pub summary: Option<ExitSummary>,
    /// The daily's result to share, if the player has finished today's.
    pub daily_result: Option<String>,
    pub session: &'a PlayerSession,
    pub connect: &'a ConnectCommand,
}

impl Farewell<'_> {
    /// Ends the player's play, and returns the lines to print.
    pub async fn stop_playing(self, language: Language) -> String {
        // A task that is still waiting shares the session, so dropping that is not enough.
        login::stop_playing(self.session);
        let safety = match self.reason {
            // Nobody is there to read the farewell, so the save is not waited for.
            StopReason::ConnectionLost => MoveSafety::AtRisk,
            _ => play::save_before_leaving(self.session).await,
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
        if accounts::is_known(self.session) {
            lines.push(thanks.with("name", &accounts::profile(self.session).name));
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
            // The reason for stopping has said this already.
            MoveSafety::Lost if self.reason == StopReason::Disconnected(Unsaved) => None,
            MoveSafety::Lost => Some(Message::FarewellLost),
            MoveSafety::AtRisk => Some(Message::FarewellAtRisk),
            MoveSafety::Saved if is_kept && accounts::is_registered(self.session) => {
                Some(Message::FarewellKept)
            }
            MoveSafety::Saved => None,
        }
    }

    fn way_back(&self, safety: MoveSafety) -> String {
        // A guest who did nothing, or whose only save has failed, has no pass that works.
        let is_saved = match safety {
            _ if self.reason == StopReason::Disconnected(Linked) => true,
            MoveSafety::Lost => accounts::is_stored(self.session),
            MoveSafety::Saved | MoveSafety::AtRisk => accounts::is_registered(self.session),
        };
        let command = self.summary.as_ref().and_then(|game| game.command.as_ref());
        match command {
            _ if self.connect.is_new_guest() && !is_saved => self.connect.public(),
            Some(command) => self.connect.own_to(command),
            None => self.connect.own(),
        }
    }
}

/// Refuses a client whom memory does not know as a member. It lets them pass if they have just
/// joined on another server, or have played here and only want to export or erase that.
pub(super) async fn refuse_stranger(
    services: &Services,
    client: &Client,
    purpose: LoginPurpose,
    connect: &ConnectCommand,
    language: Language,
) -> Result<(), CommandError> {
    let credential = client.login.credential();
    let mut has_player = false;
    if !connect.is_new_guest() {
        members::catch_up_on_member(services, &credential).await;
        has_player = members::has_player(services, &credential).await;
    }
    let Err(stranger) = members::check_access(services, &credential, client.address) else {
        return Ok(());
    };
    if has_player && purpose == LoginPurpose::OwnData {
        return Ok(());
    }
    services.metrics().count_refusal("not_member");
    let lines = lines(&stranger, has_player, services.settings().site(), connect);
    let lines: Vec<_> = lines
        .into_iter()
        .map(|line| line.translate(language))
        .collect();
    Err(CommandError::refused(lines.join("\n")))
}

fn lines(
    stranger: &Stranger,
    has_player: bool,
    site: &SiteText,
    connect: &ConnectCommand,
) -> Vec<Text> {
    let mut lines = vec![Message::MembersOnly.with("site", site.name_or_default().to_owned())];
    if let Stranger::Revoked(reason) = stranger {
        lines.push(site::with_reason(Message::MembersRevoked, reason));
    }
    if has_player {
        lines.push(Message::MembersGamesKept.into());
    }
    lines.extend(connect.key_note());
    // A guest who has games must join with their pass, or they would be a new player.
    let command = if connect.is_new_guest() {
        connect.public()
    } else {
        connect.own()
    };
    lines.push(Message::MembersHowToJoin.into());
    lines.push(format!("\n    {command} join CODE\n").into());
    if connect.is_new_guest() {
        lines.push(Message::MembersNoKey.into());
    }
    lines.extend(site::contact(site));
    lines
}
