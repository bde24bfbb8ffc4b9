//! All that a members' site shows to someone who is not a member.

use crate::client::{Client, ConnectCommand};
use crate::commands::CommandError;
use crate::model::credential::Login;
use crate::model::site::SiteText;
use crate::service::Services;
use crate::service::members::{self, Stranger};
use crate::text::{Language, Message, Text, site};

/// For a client whom memory does not know as a member.
pub(super) async fn refuse_unless_just_joined(
    services: &Services,
    client: &Client,
    connect: &ConnectCommand,
    language: Language,
) -> Result<(), CommandError> {
    let credential = client.login.credential();
    if !matches!(client.login, Login::NewGuest { .. }) {
        members::catch_up(services, &credential).await;
    }
    let Err(stranger) = members::check(services, &credential, client.address) else {
        return Ok(());
    };
    services.metrics().count_refusal("not_member");
    let lines = lines(&stranger, services.settings().site(), connect);
    let lines: Vec<_> = lines
        .into_iter()
        .map(|line| line.translate(language))
        .collect();
    Err(CommandError::Message(lines.join("\n")))
}

fn lines(stranger: &Stranger, site: &SiteText, connect: &ConnectCommand) -> Vec<Text> {
    let mut lines = vec![Message::MembersOnly.with("site", site.name_or_default().to_owned())];
    if let Stranger::Revoked(reason) = stranger {
        lines.push(site::with_reason(Message::MembersRevoked, reason));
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
    lines.extend(site::contact(site));
    lines
}
