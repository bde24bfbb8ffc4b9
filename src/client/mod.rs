//! The other end of a session, whatever transport carries it.
//!
//! A transport fills an [`Inbox`] and provides an [`Output`]. A session uses the two through a
//! [`ClientIo`].

mod connect_command;
mod inbox;
mod io;
mod pacer;

use std::net::{IpAddr, SocketAddr};

pub(crate) use connect_command::ConnectCommand;
pub(crate) use inbox::{Inbox, MAX_WAITING_INPUT, StopReason};
pub(crate) use io::{ClientIo, MAX_WRITE, Output, Stream};
pub(crate) use pacer::LinkState;

use crate::model::credential::{Login, UnusableKey};

/// Who is on the other end of a connection.
pub(crate) struct Client {
    pub login: Login,
    /// A key that the client offered, and that could not be used.
    pub unusable_key: Option<UnusableKey>,
    pub address: IpAddr,
    /// The address that they connected to.
    pub server_address: SocketAddr,
}
