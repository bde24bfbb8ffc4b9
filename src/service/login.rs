//! Turning a key or a pass into a player.

use std::net::IpAddr;
use std::sync::Arc;

use super::error::RequestError;
use super::session::PlayerSession;
use super::{Services, account, members, names, newcomers, peers};
use crate::cluster::PeerRequest;
use crate::live::players::{Arrival, Registration};
use crate::live::sessions::SessionInfo;
use crate::live::waker::Waker;
use crate::model::credential::Login;
use crate::model::disconnect::DisconnectReason;
use crate::model::id::PlayerId;
use crate::model::player::{PlayerSettings, Profile};

/// What a session is for, which decides who is refused.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum LoginPurpose {
    Any,
    /// Exporting or erasing, which a player may do even if they are banned or not a member.
    OwnData,
    /// Becoming a member, which a stranger may do.
    Join,
}

/// Finds the login's player, or makes a visitor, who stays in memory until they do something.
pub(crate) async fn log_in(
    services: &Arc<Services>,
    login: &Login,
    address: IpAddr,
    waker: Arc<Waker>,
    purpose: LoginPurpose,
) -> Result<PlayerSession, RequestError> {
    // A player who is already online needs no database, so memory is asked first.
    let mut arrival = None;
    loop {
        if let Some(session) = join(services, login, arrival, address, &waker) {
            check_welcome(&session, purpose)?;
            return Ok(session);
        }
        let keys_taken_away = services.state().players.keys_taken_away();
        arrival = Some((look_up(services, login).await?, keys_taken_away));
    }
}

/// Starts a session for a player who is online, or who can be brought online as `arrival`. That
/// comes with the count of keys taken away from before it was read.
fn join(
    services: &Arc<Services>,
    login: &Login,
    arrival: Option<(Arrival, u64)>,
    address: IpAddr,
    waker: &Arc<Waker>,
) -> Option<PlayerSession> {
    let credential = login.credential();
    let since = services.now();
    let mut state = services.state();
    let player = match state.players.online_with(&credential) {
        Some(player) => player,
        None => {
            let (arrival, _) =
                arrival.filter(|(_, then)| *then == state.players.keys_taken_away())?;
            state.players.arrive(arrival, &credential)?
        }
    };
    state.players.set_address(player, address);
    let info = Arc::new(SessionInfo {
        player,
        credential,
        address,
        since,
        waker: waker.clone(),
    });
    let id = state.sessions.add(info.clone());
    drop(state);
    Some(PlayerSession::new(services.clone(), id, info))
}

async fn look_up(services: &Services, login: &Login) -> Result<Arrival, RequestError> {
    let credential = login.credential();
    let read_stored = async || {
        let mut sql = services.store.read_briefly().await?;
        sql.player_with(&credential).await
    };
    let mut stored = read_stored().await?;
    // The player may be new on another server, and not stored yet.
    if stored.is_none() && !matches!(login, Login::NewGuest { .. }) {
        let request = PeerRequest::StorePlayer(credential.clone());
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
        });
    }
    let (Login::Key { suggested_name, .. } | Login::NewGuest { suggested_name, .. }) = login else {
        // The pass of a banned guest who has been erased.
        let ban = services.state().bans.on_key(&credential).cloned();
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
    })
}

/// The session is already listed, so a ban or a shutdown after this check reaches it too.
fn check_welcome(session: &PlayerSession, purpose: LoginPurpose) -> Result<(), DisconnectReason> {
    let settings = session.services().settings();
    let credential = session.credential();
    let address = session.address();
    let needs_membership = match purpose {
        LoginPurpose::Any => true,
        LoginPurpose::OwnData => !account::is_registered(session),
        LoginPurpose::Join => false,
    };
    let state = session.services().state();
    if needs_membership {
        members::check_in_memory(&state, &settings, credential, address)?;
    }
    let on_address = state.bans.on_address(address).map(|(_, ban)| ban);
    let ban = state.bans.on_player(session.player());
    let ban = ban.or(state.bans.on_key(credential));
    let ban = ban.or(on_address.filter(|_| !settings.is_admin(credential, address)));
    if let Some(ban) = ban.filter(|_| purpose != LoginPurpose::OwnData) {
        return Err(DisconnectReason::Banned(ban.clone()));
    }
    if state.sessions.is_closed() {
        return Err(DisconnectReason::Shutdown);
    }
    Ok(())
}

/// Counts and lists the session among those playing, and has its screen kept up to date.
pub(crate) fn start_playing(session: &PlayerSession) -> Result<(), RequestError> {
    newcomers::count(session)?;
    let services = session.services();
    services
        .list_readers
        .lock()
        .add(session.id(), session.list_age().clone());
    let mut state = services.state();
    state.sessions.start_playing(session.id());
    state.players.mark_seen(session.player());
    state.topics.mark_lists_changed();
    Ok(())
}

/// Undoes [`start_playing`]. The session can then open no game.
pub(crate) fn stop_playing(session: &PlayerSession) {
    let services = session.services();
    services.list_readers.lock().remove(session.id());
    let mut state = services.state();
    if state.sessions.stop_playing(session.id()) {
        state.topics.mark_lists_changed();
    }
}
