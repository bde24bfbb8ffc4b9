//! Decides whom a client logs in as. Nobody is asked for a password.

use russh::keys::ssh_key::public::KeyData;

use super::keys::credential_of;
use crate::model::credential::{Login, Pass};
use crate::model::name::Name;

/// What the client has offered so far.
pub(super) enum AuthOffer<'a> {
    /// The `none` method, which every client tries first.
    Nothing,
    /// A key that it has proved to hold.
    Key(&'a KeyData),
    /// A password or keyboard-interactive, which clients try when they have no key.
    NoKey,
}

/// `None` asks the client to offer more.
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
