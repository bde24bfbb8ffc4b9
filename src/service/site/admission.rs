//! Letting connections in, holding sessions to the rate limits, and keeping a spare place for admins.

use std::net::IpAddr;
use std::sync::Arc;

use crate::live::admission::{ConnectError, RateLimited, SparePlaceId};
use crate::live::waker::Waker;
use crate::model::accounts::DisconnectReason;
use crate::model::accounts::credential::Credential;
use crate::model::time::Timestamp;
use crate::service::Services;
use crate::service::error::RequestError;
use crate::service::session::PlayerSession;
use crate::store::StoreError;
use crate::text::site;

/// Counts one connection against the limits, until it is dropped.
pub(crate) struct ConnectionPermit {
    services: Arc<Services>,
    address: IpAddr,
}

impl Drop for ConnectionPermit {
    fn drop(&mut self) {
        self.services.admission.lock().disconnect(self.address);
    }
}

/// Decides on a new connection, from its address alone.
pub(crate) fn admit(
    services: &Arc<Services>,
    address: IpAddr,
) -> Result<ConnectionPermit, RequestError> {
    if let Some((_, ban)) = services.directory.ban_on_address(address) {
        return Err(DisconnectReason::Banned(ban).into());
    }
    let limits = services.settings().limits();
    let connected = services
        .admission
        .lock()
        .connect(address, &limits, services.now());
    match connected {
        Ok(()) => Ok(ConnectionPermit {
            services: services.clone(),
            address,
        }),
        Err(ConnectError::ServerFull) => Err(RequestError::ServerFull),
        Err(ConnectError::AddressFull) => Err(RequestError::AddressFull),
        Err(ConnectError::TooManyLogins) => Err(RequestError::TooManyLogins),
    }
}

/// Why a connection is refused, and whom to write to. Clients show it on one line.
pub(crate) fn explain(services: &Services, refusal: &RequestError) -> String {
    let mut text = refusal.to_string().replace('\n', " ");
    if let Some(contact) = site::contact(services.settings().site()) {
        text += &format!(" {contact}");
    }
    text
}

/// Counts one use against the session's address, or says when there will be room for one.
pub(in crate::service) fn count(
    session: &PlayerSession,
    what: RateLimited,
) -> Result<(), Timestamp> {
    count_at(session.services(), session.address(), what)
}

pub(in crate::service) fn count_at(
    services: &Services,
    address: IpAddr,
    what: RateLimited,
) -> Result<(), Timestamp> {
    let limits = services.settings().limits();
    services
        .admission
        .lock()
        .count(what, address, &limits, services.now())
}

pub(crate) fn count_session(services: &Services, address: IpAddr) -> Result<(), Timestamp> {
    count_at(services, address, RateLimited::Session)
}

pub(crate) fn count_bot_move(session: &PlayerSession) -> Result<(), Timestamp> {
    count(session, RateLimited::BotMove)
}

/// Looks a code up, unless the session's address has tried too many wrong ones. A code counts as
/// wrong until it is found, so that guesses cannot run side by side.
pub(in crate::service) async fn try_code<T>(
    session: &PlayerSession,
    look_up: impl Future<Output = Result<Option<T>, StoreError>>,
) -> Result<Option<T>, RequestError> {
    count(session, RateLimited::WrongCode).map_err(|_| RequestError::TooManyGuesses)?;
    let found = look_up.await;
    if !matches!(found, Ok(None)) {
        let services = session.services();
        let limits = services.settings().limits();
        let mut admission = services.admission.lock();
        admission.uncount(RateLimited::WrongCode, session.address(), &limits);
    }
    Ok(found?)
}

/// One of an address's new games. It is given back unless it is spent, so that a request which
/// fails costs the others at that address nothing.
#[must_use]
pub(in crate::service) struct NewGamePermit {
    services: Arc<Services>,
    address: IpAddr,
    is_spent: bool,
}

impl NewGamePermit {
    pub fn spend(mut self) {
        self.is_spent = true;
    }
}

impl Drop for NewGamePermit {
    fn drop(&mut self) {
        if !self.is_spent {
            let limits = self.services.settings().limits();
            let mut admission = self.services.admission.lock();
            admission.uncount_new_game(self.address, &limits);
        }
    }
}

/// Counts a game or a race that will be stored for ever against an address.
pub(in crate::service) fn permit_new_game(
    services: &Arc<Services>,
    address: IpAddr,
) -> Result<NewGamePermit, RequestError> {
    let limits = services.settings().limits();
    let mut admission = services.admission.lock();
    let counted = admission.count_new_game(address, &limits, services.now());
    counted.map_err(|_| RequestError::TooManyNewGames)?;
    Ok(NewGamePermit {
        services: services.clone(),
        address,
        is_spent: false,
    })
}

/// Counts something that takes a transaction against the session's player.
pub(in crate::service) fn count_change(session: &PlayerSession) -> Result<(), RequestError> {
    let services = session.services();
    let counted = services
        .admission
        .lock()
        .count_change(session.player(), services.now());
    counted.map_err(|_| RequestError::TooManyChanges)
}

/// Dropping it frees the place.
pub(crate) struct SparePlace {
    services: Arc<Services>,
    id: SparePlaceId,
    address: IpAddr,
    evicted: Arc<Waker>,
}

impl SparePlace {
    /// `None` if the site has no admins, or too many have tried.
    pub fn take(services: &Arc<Services>, address: IpAddr) -> Option<SparePlace> {
        services.settings().admins().credentials().next()?;
        let evicted = Arc::<Waker>::default();
        let now = services.now();
        let (id, displaced) = services
            .spare_places
            .lock()
            .take(address, evicted.clone(), now)?;
        if let Some(waker) = displaced {
            waker.wake();
        }
        Some(SparePlace {
            services: services.clone(),
            id,
            address,
            evicted,
        })
    }

    /// Says whether this is an admin's key, which now holds the place.
    pub fn hold_for(&self, credential: &Credential) -> bool {
        let is_admin = self.services.settings().is_admin(credential, self.address);
        is_admin && self.services.spare_places.lock().hold(self.id)
    }

    pub fn is_held(&self) -> bool {
        self.services.spare_places.lock().is_held(self.id)
    }

    /// Ends when the place has gone to a newcomer. One that is held never does.
    pub async fn lost(&self) {
        self.evicted.woken().await;
    }
}

impl Drop for SparePlace {
    fn drop(&mut self) {
        self.services.spare_places.lock().release(self.id);
    }
}
