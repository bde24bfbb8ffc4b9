//! Letting connections in, holding sessions to the rate limits, and keeping a spare place for admins.
//!
//! Who a client is shows only after a key exchange. So a client that would be refused gets a spare
//! place for that long, and keeps it only by logging in with an admin's key.

use std::net::IpAddr;
use std::sync::Arc;

use crate::live::admission::{ConnectError, RateLimited, SparePlaceId};
use crate::live::waker::Waker;
use crate::model::accounts::{Credential, DisconnectReason};
use crate::model::time::Timestamp;
use crate::service::error::RequestError;
use crate::service::session::PlayerSession;
use crate::service::{Result, Services};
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

/// Admits or refuses a new connection, from its address alone.
pub(crate) fn admit(services: &Arc<Services>, address: IpAddr) -> Result<ConnectionPermit> {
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

/// Says why a connection is refused and whom to write to, on one line, as clients show it.
pub(crate) fn explain(services: &Services, refusal: &RequestError) -> String {
    let mut text = refusal.to_string().replace('\n', " ");
    if let Some(contact) = site::contact(services.settings().site()) {
        text += &format!(" {contact}");
    }
    text
}

/// Counts one use against the session's address. Past the limit, it returns the time at which there
/// will be room.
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
) -> Result<Option<T>> {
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
) -> Result<NewGamePermit> {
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

/// Counts a change that takes a transaction against the session's player.
pub(in crate::service) fn count_change(session: &PlayerSession) -> Result<()> {
    let services = session.services();
    let counted = services
        .admission
        .lock()
        .count_change(session.player(), services.now());
    counted.map_err(|_| RequestError::TooManyChanges)
}

/// A place for a connection that would be refused, but may be an admin's. Dropping it frees the
/// place.
pub(crate) struct SparePlace {
    services: Arc<Services>,
    id: SparePlaceId,
    address: IpAddr,
    evicted: Arc<Waker>,
}

impl SparePlace {
    /// Takes a place, or returns `None` if the site has no admins or too many have tried.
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

    /// Holds the place if this is an admin's key, and returns true if it does.
    pub fn hold_for(&self, credential: &Credential) -> bool {
        let is_admin = self.services.settings().is_admin(credential, self.address);
        is_admin && self.services.spare_places.lock().hold(self.id)
    }

    pub fn is_held(&self) -> bool {
        self.services.spare_places.lock().is_held(self.id)
    }

    /// Returns when the place has gone to a newcomer. For a place that an admin holds, it never
    /// returns.
    pub async fn lost(&self) {
        self.evicted.woken().await;
    }
}

impl Drop for SparePlace {
    fn drop(&mut self) {
        self.services.spare_places.lock().release(self.id);
    }
}
