//! Deciding whom a client logs in as.

use russh::keys::ssh_key::public::KeyData;

use crate::model::accounts::public_key::credential_of;
use crate::model::accounts::{Login, Name, Pass};

/// What the client has offered so far.
pub(super) enum AuthOffer<'a> {
    /// The `none` method, which every client tries first.
    Nothing,
    /// A key that the client has proved to hold.
    Key(&'a KeyData),
    /// A password or keyboard-interactive, which clients try when they have no key.
    NoKey,
}

/// Decides whom a client logs in as. `None` asks the client to offer more.
pub(super) fn login(user: &str, offer: AuthOffer) -> Option<Login> {
    if let Some(pass) = Pass::from_login(user) {
        return Some(Login::Pass(pass));
    }
    let suggested_name = Name::from_login(user);
    match offer {
        AuthOffer::Nothing if user != "guest" => None,
        AuthOffer::Key(key) if user != "guest" => Some(Login::Key {
            credential: credential_of(key),
            suggested_name,
        }),
        _ => Some(Login::NewGuest {
            pass: Pass::new(rand::random()),
            suggested_name,
        }),
    }
}
