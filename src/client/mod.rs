//! The other end of a session, whatever transport carries it.
//!
//! A transport fills an [`Inbox`] and provides an [`Output`]. A session uses the two through a
//! [`ClientIo`].

mod inbox;
mod io;
mod pacer;

use std::net::{IpAddr, SocketAddr};

use crate::config::PublicAddress;
use crate::model::accounts::{Login, Pass, UnusableKey};
use crate::text::{Language, Message, Text};

pub(crate) use self::inbox::{Inbox, MAX_WAITING_INPUT, StopReason};
pub(crate) use self::io::{ClientIo, MAX_WRITE, Output, Stream, WaitEnd};
pub(crate) use self::pacer::LinkState;

/// Who is on the other end of a connection.
pub(crate) struct Client {
    pub login: Login,
    /// A key that the client offered, and that could not be used.
    pub unusable_key: Option<UnusableKey>,
    pub address: IpAddr,
    /// The address that the client connected to.
    pub server_address: SocketAddr,
}

#[derive(Clone)]
pub(crate) struct ConnectCommand {
    address: PublicAddress,
    pass: Option<Pass>,
    is_new_guest: bool,
    unusable_key: Option<UnusableKey>,
}

impl ConnectCommand {
    /// Prepares the `ssh` commands that a client is shown. Without a `public_address`, they use the
    /// address that the client connected to.
    pub fn new(client: &Client, public_address: Option<&PublicAddress>) -> ConnectCommand {
        ConnectCommand {
            address: public_address
                .cloned()
                .unwrap_or_else(|| client.server_address.into()),
            pass: client.login.pass().cloned(),
            is_new_guest: matches!(client.login, Login::NewGuest { .. }),
            unusable_key: client.unusable_key,
        }
    }

    pub fn has_pass(&self) -> bool {
        self.pass.is_some()
    }

    /// Whether the pass was made for this connection.
    pub fn is_new_guest(&self) -> bool {
        self.is_new_guest
    }

    /// Returns the command that brings this player back. A guest's holds their pass.
    pub fn own(&self) -> String {
        self.address
            .command(self.pass.as_ref().map(Pass::reveal), None)
    }

    /// Returns the command that brings this player back to one screen.
    pub fn own_to(&self, screen: &str) -> String {
        self.address
            .command(self.pass.as_ref().map(Pass::reveal), Some(screen))
    }

    /// Returns the command by which anyone reaches the site.
    pub fn public(&self) -> String {
        self.address.command(None, None)
    }

    pub fn address(&self) -> &PublicAddress {
        &self.address
    }

    /// Returns the command by which anyone opens one screen.
    pub fn public_to(&self, screen: &str) -> String {
        self.address.command(None, Some(screen))
    }

    /// Tells a new guest who offered a key why it did not count.
    pub fn key_note(&self) -> Option<Text> {
        let key = self.unusable_key.filter(|_| self.is_new_guest)?;
        Some(key.into())
    }

    /// Tells a new guest their pass.
    pub fn pass_note(&self, language: Language) -> String {
        let why = self.key_note().map(|note| note.translate(language) + "\n");
        let why = why.unwrap_or_default();
        let note = Message::GuestPassNote.translate(language);
        format!("{why}{note}\n\n    {}\n\n", self.own())
    }
}
