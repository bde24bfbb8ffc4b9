//! A connection that would have been refused, and may yet turn out to be an admin's.

use std::time::Duration;

use tokio::net::TcpStream;
use tokio::time::{sleep, timeout};

use crate::model::accounts::Credential;
use crate::service::site::admission::SparePlace;

/// Clients send their version at once. One that is silent for this long is refused with no key
/// exchange.
const FIRST_BYTE_TIME: Duration = Duration::from_secs(1);
/// This is enough time to touch a security key, or to answer the question about a new host.
const LOGIN_TIME: Duration = Duration::from_secs(15);

pub(super) struct SpareEntry {
    pub place: SparePlace,
    /// The refusal that anyone but an admin is told.
    pub refusal: String,
}

impl SpareEntry {
    /// Whether the client sends something soon, and still has its place then.
    pub async fn hears_from(&self, socket: &TcpStream) -> bool {
        let mut byte = [0];
        tokio::select! {
            peeked = timeout(FIRST_BYTE_TIME, socket.peek(&mut byte)) => matches!(peeked, Ok(Ok(1))),
            () = self.place.lost() => false,
        }
    }

    /// Lets an admin in, and returns the refusal for anyone else.
    pub fn check(&self, credential: &Credential) -> Result<(), &str> {
        if self.place.hold_for(credential) {
            Ok(())
        } else {
            Err(&self.refusal)
        }
    }

    pub fn has_let_in(&self) -> bool {
        self.place.is_held()
    }

    /// Returns the refusal once the client has lost its place or run out of time. For an admin it
    /// never returns.
    pub async fn expired(&self) -> &str {
        tokio::select! {
            () = self.place.lost() => {}
            () = sleep(LOGIN_TIME) => {}
        }
        if self.has_let_in() {
            std::future::pending().await
        }
        &self.refusal
    }
}
