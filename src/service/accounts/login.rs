//! Turning a key or a pass into a player, and starting their session.

use std::net::IpAddr;
use std::sync::Arc;

use super::names;
use crate::cluster::PeerRequest;
use crate::live::waker::Waker;
use crate::live::{Arrival, LookUpFirst, NewSession, Registration};
use crate::model::accounts::{Credential, DisconnectReason, Login, Name, PlayerSettings, Profile};
use crate::model::id::PlayerId;
use crate::model::moderation::BanTarget;
use crate::service::batch::Batched;
use crate::service::error::RequestError;
use crate::service::session::PlayerSession;
use crate::service::site::peers;
use crate::service::{Result, Services, accounts};
use crate::store::{StoreError, StoredPlayer};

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
    let request = || LookUp {
        credential: credential.clone(),
        suggested_name: login.suggested_name().cloned(),
    };
    let mut found = services.batchers.logins.ask(request()).await?;
    // The player may be new on another server, and not stored yet.
    if matches!(found, Found::FreeName(_)) && !matches!(login, Login::NewGuest { .. }) {
        let store_player = PeerRequest::StorePlayer {
            credential: credential.clone(),
        };
        if !peers::ask_all(services, store_player).await.is_empty() {
            found = services.batchers.logins.insist(request()).await?;
        }
    }
    match (found, login) {
        (Found::Player(stored), _) => Ok(Arrival {
            player: stored.id,
            profile: stored.profile,
            settings: stored.settings,
            registration: Registration::Stored,
            keys_taken_away,
        }),
        (Found::FreeName(name), Login::Key { .. } | Login::NewGuest { .. }) => Ok(Arrival {
            player: PlayerId(services.next_id()),
            profile: Profile {
                name,
                private: false,
            },
            settings: PlayerSettings::default(),
            registration: Registration::Visitor,
            keys_taken_away,
        }),
        (Found::FreeName(_), _) => {
            // The pass may be that of a banned guest who has been erased.
            let ban = services.directory.ban_on(&BanTarget::Key(credential));
            Err(ban.map_or(RequestError::UnknownPass, |ban| {
                DisconnectReason::Banned(ban).into()
            }))
        }
    }
}

/// A request for a credential's player, or else for the name that a new one would get.
pub(in crate::service) struct LookUp {
    credential: Credential,
    suggested_name: Option<Name>,
}

pub(in crate::service) enum Found {
    Player(StoredPlayer),
    FreeName(Name),
}

impl Batched for LookUp {
    type Answer = Found;

    async fn serve(services: &Arc<Services>, batch: &[LookUp]) -> Result<Vec<Found>, StoreError> {
        let mut sql = services.store.read_briefly().await?;
        let credentials: Vec<_> = batch.iter().map(|it| it.credential.clone()).collect();
        let stored = sql.players_with(&credentials).await?;
        let unknown = batch
            .iter()
            .filter(|it| !stored.contains_key(&it.credential));
        let wishes: Vec<_> = unknown
            .map(|it| (&it.credential, it.suggested_name.as_ref()))
            .collect();
        let mut names = names::choose_all(services, &mut sql, &wishes)
            .await?
            .into_iter();
        let found = |it: &LookUp| match stored.get(&it.credential) {
            Some(player) => Some(Found::Player(player.clone())),
            None => names.next().map(Found::FreeName),
        };
        Ok(batch.iter().map_while(found).collect())
    }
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
