//! All that a members' site shows to someone who is not a member.

use crate::client::{Client, ConnectCommand};
use crate::commands::CommandError;
use crate::model::site::SiteText;
use crate::service::login::LoginPurpose;
use crate::service::{Services, Stranger, members};
use crate::text::{Language, Message, Text, site};

/// For a client whom memory does not know as a member. It lets them pass if they have just joined on
/// another server, or have played here and only want to export or erase that.
pub(super) async fn refuse(
    services: &Services,
    client: &Client,
    purpose: LoginPurpose,
    connect: &ConnectCommand,
    language: Language,
) -> Result<(), CommandError> {
    let credential = client.login.credential();
    let mut has_player = false;
    if !connect.is_new_guest() {
        members::catch_up(services, &credential).await;
        has_player = members::has_player(services, &credential).await;
    }
    let Err(stranger) = members::check(services, &credential, client.address) else {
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
