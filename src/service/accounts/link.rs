//! Several keys for one player: listing them, linking another and unlinking one.

use super::members;
use crate::cluster::{Changes, Event};
use crate::model::accounts::{
    DisconnectReason, LinkedCredential, MAX_CREDENTIALS, Name, NameLock, SecretCode,
};
use crate::model::id::PlayerId;
use crate::model::moderation::BanTarget;
use crate::model::time::{MINUTE, Millis};
use crate::service::error::RequestError;
use crate::service::play::saving;
use crate::service::rankings::places;
use crate::service::session::PlayerSession;
use crate::service::site::admission;
use crate::service::{Result, accounts, races};
use crate::store::LockKey;
use crate::text::Message;

const UNKNOWN_CODE: &str =
    "That code is unknown, used or expired, or its player is gone. Run `link` for a new one.";
const CODE_LIFE: Millis = 10 * MINUTE;

/// The result of using a link code. The host is the player who made the code, and the joiner is the
/// one who uses it.
pub(crate) enum LinkOutcome {
    Joined {
        host: Name,
    },
    /// The joiner has games, and must agree to hand them over. The code is still good.
    NeedsConsent {
        host: Name,
        games: usize,
    },
}

/// Lists the player's keys and passes, oldest first.
pub(crate) async fn credentials(session: &PlayerSession) -> Result<Vec<LinkedCredential>> {
    let services = session.services();
    let mut all = services
        .store
        .read()
        .await?
        .credentials(session.player())
        .await?;
    if all.is_empty() {
        all.push(LinkedCredential {
            credential: session.credential().clone(),
            added_at: services.now(),
        });
    }
    Ok(all)
}

pub(crate) async fn make_code(session: &PlayerSession) -> Result<SecretCode> {
    let code = SecretCode::new(rand::random());
    let mut transaction = accounts::begin_change(session).await?;
    let expires_at = session.services().now() + CODE_LIFE;
    transaction
        .sql()
        .put_link_code(session.player(), &code, expires_at)
        .await?;
    transaction.commit().await?;
    Ok(code)
}

/// Joins the session's player, with all that they have, to the player who made the code.
pub(crate) async fn use_code(
    session: &PlayerSession,
    code: &SecretCode,
    consents: bool,
) -> Result<LinkOutcome> {
    let services = session.services();
    let joiner = session.player();
    if !session.credential().is_key() && !accounts::is_registered(session) {
        return Err(RequestError::refused(
            "Linking needs an SSH key. Make one with `ssh-keygen`, then try again.",
        ));
    }
    let now = services.now();
    let look_up = async {
        services
            .store
            .read()
            .await?
            .maker_of_link_code(code, now)
            .await
    };
    let host = admission::try_code(session, look_up).await?;
    services.batchers.shared_writes.check_room()?;
    // The merge reads only the database, so both players are saved first.
    let host = host.ok_or(RequestError::refused(UNKNOWN_CODE))?;
    saving::save_players(services, &[host, joiner]).await?;

    // Each early return rolls this back, and so leaves the code unused.
    let mut transaction = accounts::begin_as(session, vec![LockKey::Player(host)]).await?;
    if transaction.sql().take_link_code(code, now).await? != Some(host) {
        return Err(RequestError::refused(UNKNOWN_CODE));
    }
    if host == joiner {
        return Err(RequestError::refused(
            "You are that player already. Use the code from your other machine.",
        ));
    }
    if services.directory.visible(host).is_none() {
        return Err(RequestError::refused(UNKNOWN_CODE));
    }
    // The joiner may have been banned while they waited for the lock.
    if let Some(ban) = services.directory.ban_on(&BanTarget::Player(joiner)) {
        return Err(DisconnectReason::Banned(ban).into());
    }
    if transaction.sql().name_lock(joiner).await? == NameLock::Locked {
        return Err(RequestError::turned_away(
            "An admin chose your name, so you cannot join another player. Link them to you.",
        ));
    }
    if races::is_entered(services, joiner) || races::is_entered(services, host) {
        return Err(RequestError::refused(Message::ErrorLinkInRace));
    }
    let games = transaction.sql().count_games_of(joiner).await?;
    if games > 0 && !consents {
        return Ok(LinkOutcome::NeedsConsent {
            host: session.viewer().name_of(host),
            games,
        });
    }
    merge_into(session, &mut transaction, host).await?;
    transaction.commit().await?;
    tracing::info!(%joiner, %host, "linked");
    Ok(LinkOutcome::Joined {
        host: session.viewer().name_of(host),
    })
}

async fn merge_into(
    session: &PlayerSession,
    transaction: &mut Changes,
    host: PlayerId,
) -> Result<()> {
    let joiner = session.player();
    let now = session.services().now();
    let sql = transaction.sql();
    let brought = sql.credentials(joiner).await?.len();
    if sql.credentials(host).await?.len() + brought.max(1) > MAX_CREDENTIALS {
        return Err(RequestError::refused(format!(
            "That would be more than {MAX_CREDENTIALS} keys. `unlink` one first."
        )));
    }
    // A visitor's key is not stored yet.
    if brought == 0 && !sql.add_credential(host, session.credential(), now).await? {
        return Err(RequestError::Rejected);
    }
    for second_attempt in sql.merge_players(joiner, host, now).await? {
        transaction.publish(Event::Superseded {
            game: second_attempt,
        });
    }
    transaction.publish(Event::Deleted {
        player: joiner,
        was_linked: true,
    });
    Ok(places::rerank(transaction, host, now).await?)
}

/// Removes one of the player's keys. `label` is as `keys` shows it, with or without its prefix.
pub(crate) async fn unlink(session: &PlayerSession, label: &str) -> Result<()> {
    let player = session.player();
    let mut all = credentials(session)
        .await?
        .into_iter()
        .map(|linked| linked.credential);
    let credential =
        all.find(|credential| credential.has_label(label))
            .ok_or(RequestError::refused(
                "You have no such key. `keys` lists yours.",
            ))?;
    session.services().batchers.shared_writes.check_room()?;
    admission::count_change(session)?;

    let mut transaction = accounts::begin_as(session, Vec::new()).await?;
    if transaction.sql().credentials(player).await?.len() < 2 {
        return Err(RequestError::refused(
            "That is your only way in. `link` another key first, or `forget --yes`.",
        ));
    }
    transaction
        .sql()
        .delete_credential(player, &credential)
        .await?;
    transaction.publish(Event::Unlinked {
        player,
        credential: credential.clone(),
    });
    members::end_admission(&mut transaction, &credential).await?;
    transaction.commit().await?;
    tracing::info!(%player, key = credential.label(), "unlinked");
    Ok(())
}
