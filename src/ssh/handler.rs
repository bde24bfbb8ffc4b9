//! russh's callbacks. They run on the task that also sends, so none of them may wait.

use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;

use russh::keys::Certificate;
use russh::server::{Auth, ChannelOpenHandle, Msg, Response, Session, VerifiedPublicKey};
use russh::{Channel, ChannelId, ChannelOpenFailure, ChannelWriteHalf, Error, Pty};
use tokio::sync::watch;
use tracing::{Instrument, Span};

use super::auth::{AuthOffer, login};
use super::channel::{ReadyChannel, SessionGuard};
use super::{SshServer, protocol};
use crate::client::{Client, Inbox};
use crate::term::{Capabilities, usable_size};

const MAX_CHANNELS: usize = 10;
/// russh keeps a few kilobytes for each channel that the server closes, until the connection ends.
const MAX_CHANNELS_EVER: u32 = 1000;
/// A client that is refused this many channels in a row is not listening, and is dropped.
const MAX_REFUSALS: u32 = 100;

struct OpenChannel {
    id: ChannelId,
    inbox: Arc<Inbox>,
    capabilities: Capabilities,
    has_terminal: bool,
    /// The session takes it when it starts.
    writer: Option<ChannelWriteHalf<Msg>>,
}

impl Drop for OpenChannel {
    fn drop(&mut self) {
        self.inbox.close();
    }
}

pub(super) struct Handler {
    server: Arc<SshServer>,
    address: IpAddr,
    local: SocketAddr,
    client: Option<Arc<Client>>,
    channels: Vec<OpenChannel>,
    sessions: watch::Sender<usize>,
    opened: u32,
    refusals: u32,
    span: Span,
}

fn answer(session: &mut Session, channel: ChannelId, granted: bool) -> Result<(), Error> {
    if granted { session.channel_success(channel) } else { session.channel_failure(channel) }
}

impl Handler {
    pub fn new(
        server: Arc<SshServer>,
        address: IpAddr,
        local: SocketAddr,
        sessions: watch::Sender<usize>,
    ) -> Handler {
        Handler {
            server,
            address,
            local,
            client: None,
            channels: Vec::with_capacity(1),
            sessions,
            opened: 0,
            refusals: 0,
            span: Span::current(),
        }
    }

    fn authenticate(&mut self, user: &str, offer: AuthOffer) -> Result<Auth, Error> {
        self.client = login(user, offer)
            .map(|login| Arc::new(Client { login, address: self.address, server_address: self.local }));
        Ok(match self.client {
            Some(_) => Auth::Accept,
            None => Auth::Reject { proceed_with_methods: Some(protocol::methods()), partial_success: false },
        })
    }

    fn channel(&mut self, id: ChannelId) -> Option<&mut OpenChannel> {
        self.channels.iter_mut().find(|channel| channel.id == id)
    }

    /// The channel, if its session has yet to start.
    fn unstarted(&mut self, id: ChannelId) -> Option<&mut OpenChannel> {
        self.channel(id).filter(|channel| channel.writer.is_some())
    }

    fn start(&mut self, id: ChannelId, command: &[u8]) -> Option<()> {
        let client = self.client.clone()?;
        let channel = self.channel(id)?;
        let terminal = channel.has_terminal.then_some(channel.capabilities);
        let opened = ReadyChannel { writer: channel.writer.take()?, inbox: channel.inbox.clone(), terminal };
        let session = opened.run(
            self.server.services.clone(),
            client,
            command.to_vec(),
            SessionGuard::among(&self.sessions),
        );
        self.server.tasks.spawn(session.instrument(self.span.clone()));
        Some(())
    }
}

/// What is not here, such as forwarding of ports and agents, russh refuses by default.
impl russh::server::Handler for Handler {
    type Error = Error;

    async fn auth_none(&mut self, user: &str) -> Result<Auth, Error> {
        self.authenticate(user, AuthOffer::Nothing)
    }

    async fn auth_publickey(&mut self, user: &str, key: VerifiedPublicKey<'_>) -> Result<Auth, Error> {
        self.authenticate(user, AuthOffer::Key(key.public_key.key_data()))
    }

    async fn auth_openssh_certificate(
        &mut self,
        user: &str,
        certificate: &Certificate,
    ) -> Result<Auth, Error> {
        self.authenticate(user, AuthOffer::Key(certificate.public_key()))
    }

    async fn auth_password(&mut self, user: &str, _: &str) -> Result<Auth, Error> {
        self.authenticate(user, AuthOffer::NoKey)
    }

    async fn auth_keyboard_interactive<'a>(
        &'a mut self,
        user: &str,
        _: &str,
        _: Option<Response<'a>>,
    ) -> Result<Auth, Error> {
        self.authenticate(user, AuthOffer::NoKey)
    }

    async fn channel_open_session(
        &mut self,
        channel: Channel<Msg>,
        reply: ChannelOpenHandle,
        _: &mut Session,
    ) -> Result<(), Error> {
        // russh does not report a close that the server began.
        self.channels.retain(|channel| !channel.inbox.is_closed());
        // A session takes a moment to end after its channel has, and those moments must not add up.
        let crowded = self.channels.len() >= MAX_CHANNELS || *self.sessions.borrow() >= 2 * MAX_CHANNELS;
        if crowded || self.opened >= MAX_CHANNELS_EVER {
            self.server.services.metrics().count_refusal("channels");
            self.refusals += 1;
            let reason = match crowded {
                true => format!("at most {MAX_CHANNELS} sessions at once on a connection; close one first"),
                false => {
                    format!("at most {MAX_CHANNELS_EVER} sessions in all on a connection; make a new one")
                }
            };
            reply.reject(ChannelOpenFailure::Other { code: 4, reason }).await;
            return if self.refusals < MAX_REFUSALS { Ok(()) } else { Err(Error::Disconnect) };
        }
        (self.opened, self.refusals) = (self.opened + 1, 0);
        // The reading half is dropped: unread, it would freeze the connection. Input comes by `data`.
        let (id, (_, writer)) = (channel.id(), channel.split());
        let (inbox, capabilities) = (Arc::default(), Capabilities::default());
        self.channels.push(OpenChannel {
            id,
            inbox,
            capabilities,
            has_terminal: false,
            writer: Some(writer),
        });
        reply.accept().await;
        Ok(())
    }

    async fn pty_request(
        &mut self,
        id: ChannelId,
        term: &str,
        columns: u32,
        rows: u32,
        _: u32,
        _: u32,
        _: &[(Pty, u32)],
        session: &mut Session,
    ) -> Result<(), Error> {
        let granted = self.unstarted(id).map(|channel| {
            channel.has_terminal = true;
            channel.capabilities.set_term(term);
            channel.inbox.resize(usable_size(columns, rows));
        });
        answer(session, id, granted.is_some())
    }

    async fn env_request(
        &mut self,
        id: ChannelId,
        name: &str,
        value: &str,
        session: &mut Session,
    ) -> Result<(), Error> {
        answer(
            session,
            id,
            self.unstarted(id).is_some_and(|channel| channel.capabilities.set_variable(name, value)),
        )
    }

    async fn shell_request(&mut self, id: ChannelId, session: &mut Session) -> Result<(), Error> {
        answer(session, id, self.start(id, b"").is_some())
    }

    async fn exec_request(
        &mut self,
        id: ChannelId,
        command: &[u8],
        session: &mut Session,
    ) -> Result<(), Error> {
        answer(session, id, self.start(id, command).is_some())
    }

    async fn subsystem_request(
        &mut self,
        id: ChannelId,
        _: &str,
        session: &mut Session,
    ) -> Result<(), Error> {
        answer(session, id, false)
    }

    async fn x11_request(
        &mut self,
        id: ChannelId,
        _: bool,
        _: &str,
        _: &str,
        _: u32,
        session: &mut Session,
    ) -> Result<(), Error> {
        answer(session, id, false)
    }

    async fn window_change_request(
        &mut self,
        id: ChannelId,
        columns: u32,
        rows: u32,
        _: u32,
        _: u32,
        session: &mut Session,
    ) -> Result<(), Error> {
        answer(
            session,
            id,
            self.channel(id).map(|channel| channel.inbox.resize(usable_size(columns, rows))).is_some(),
        )
    }

    async fn data(&mut self, id: ChannelId, bytes: &[u8], _: &mut Session) -> Result<(), Error> {
        if let Some(channel) = self.channel(id) {
            channel.inbox.push(bytes, channel.has_terminal);
        }
        Ok(())
    }

    async fn channel_eof(&mut self, id: ChannelId, _: &mut Session) -> Result<(), Error> {
        if let Some(channel) = self.channel(id) {
            channel.inbox.end_input();
        }
        Ok(())
    }

    async fn channel_close(&mut self, id: ChannelId, _: &mut Session) -> Result<(), Error> {
        self.channels.retain(|channel| channel.id != id);
        Ok(())
    }
}
