//! Turning a key or a pass into a player, and starting their session.

use std::net::IpAddr;
use std::sync::Arc;

use super::names;
use crate::cluster::PeerRequest;
use crate::live::waker::Waker;
use crate::live::{Arrival, LookUpFirst, NewSession, Registration};
use crate::model::accounts::{DisconnectReason, Login, PlayerSettings, Profile};
use crate::model::id::PlayerId;
use crate::model::moderation::BanTarget;
use crate::service::error::RequestError;
use crate::service::session::PlayerSession;
use crate::service::site::peers;
use crate::service::{Result, Services, accounts};

/// What a session is for, which decides who is refused.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum LoginPurpose {
    Any,
    /// The session exports or erases its player's data, which even a banned player or a stranger
    /// may do.
    OwnData,
    /// The session joins a members' site, which a stranger may do.
    Join,
}

/// Finds the login's player, or makes a visitor, who stays in memory until they do something.
pub(crate) async fn log_in(
    services: &Arc<Services>,
    login: &Login,
    address: IpAddr,
    waker: Arc<Waker>,
    purpose: LoginPurpose,
) -> Result<PlayerSession> {
    // A player who is already online needs no database, so memory is asked first.
    let mut arrival = None;
    loop {
        let new = NewSession {
            credential: login.credential(),
            address,
            waker: &waker,
        };
        match services.core.log_in(new, arrival, services.now()) {
            Ok((id, info)) => {
                let session = PlayerSession::new(services.clone(), id, info);
                check_welcome(&session, purpose)?;
                return Ok(session);
            }
            Err(LookUpFirst { keys_taken_away }) => {
                arrival = Some(look_up(services, login, keys_taken_away).await?)
            }
        }
    }
}

async fn look_up(services: &Services, login: &Login, keys_taken_away: u64) -> Result<Arrival> {
    let credential = login.credential();
    let read_stored = async || {
        let mut sql = services.store.read_briefly().await?;
        sql.player_with(&credential).await
    };
    let mut stored = read_stored().await?;
    // The player may be new on another server, and not stored yet.
    if stored.is_none() && !matches!(login, Login::NewGuest { .. }) {
        let request = PeerRequest::StorePlayer {
            credential: credential.clone(),
        };
        if !peers::ask_all(services, request).await.is_empty() {
            stored = read_stored().await?;
        }
    }
    if let Some((player, profile, settings)) = stored {
        return Ok(Arrival {
            player,
            profile,
            settings,
            registration: Registration::Stored,
            keys_taken_away,
        });
    }
    let (Login::Key { suggested_name, .. } | Login::NewGuest { suggested_name, .. }) = login else {
        // The pass may be that of a banned guest who has been erased.
        let ban = services.directory.ban_on(&BanTarget::Key(credential));
        return Err(ban.map_or(RequestError::UnknownPass, |ban| {
            DisconnectReason::Banned(ban).into()
        }));
    };
    let mut sql = services.store.read_briefly().await?;
    let name = names::choose(services, &mut sql, suggested_name.clone(), &credential).await?;
    Ok(Arrival {
        player: PlayerId(services.next_id()),
        profile: Profile {
            name,
            private: false,
        },
        settings: PlayerSettings::default(),
        registration: Registration::Visitor,
        keys_taken_away,
    })
}

/// Refuses a stranger, a banned client, or any login during a shutdown. The session is already
/// listed, so a later ban or shutdown reaches it too.
fn check_welcome(session: &PlayerSession, purpose: LoginPurpose) -> Result<(), DisconnectReason> {
    let Services {
        core, directory, ..
    } = &**session.services();
    let credential = session.credential();
    let address = session.address();
    let needs_membership = match purpose {
        LoginPurpose::Any => true,
        LoginPurpose::OwnData => !accounts::is_registered(session),
        LoginPurpose::Join => false,
    };
    if needs_membership {
        directory.check_access(credential, address)?;
    }
    let ban = directory.ban_on_client(session.player(), credential, address);
    if let Some(ban) = ban.filter(|_| purpose != LoginPurpose::OwnData) {
        return Err(DisconnectReason::Banned(ban));
    }
    if core.is_closed() {
        return Err(DisconnectReason::Shutdown);
    }
    Ok(())
}

/// Counts and lists the session among those playing.
pub(crate) fn start_playing(session: &PlayerSession) -> Result<()> {
    accounts::count_newcomer(session)?;
    session
        .services()
        .core
        .start_playing(session.id(), session.player());
    Ok(())
}

/// Undoes [`start_playing`]. The session can then open no game.
pub(crate) fn stop_playing(session: &PlayerSession) {
    session.services().core.stop_playing(session.id());
}
