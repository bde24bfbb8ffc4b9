//! Letting an admin in when the server is full, or their address is banned or past a limit.
//!
//! Who a client is shows only after a key exchange. So one who would be refused gets a spare place
//! for that long, and keeps it only by logging in with an admin's key.

use std::net::IpAddr;
use std::sync::Arc;

use super::Services;
use crate::live::spare_places::SparePlaceId;
use crate::live::waker::Waker;
use crate::model::credential::Credential;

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
