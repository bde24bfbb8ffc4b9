//! russh's callbacks. They run on the task that also sends, so none of them may wait.

use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;

use futures_util::FutureExt;
use russh::keys::Certificate;
use russh::server::{
    Auth, ChannelOpenHandle, Msg, PublicKeyOffer, Response, Session, VerifiedPublicKey,
};
use russh::{Channel, ChannelId, ChannelOpenFailure, ChannelWriteHalf, Disconnect, Error, Pty};
use tokio::sync::watch;
use tracing::{Instrument, Span};

use super::auth::{AuthOffer, login};
use super::channel::{ReadyChannel, SessionCountGuard};
use super::protocol;
use super::spare::SpareEntry;
use super::task::ConnectionTask;
use crate::client::{Client, Inbox};
use crate::model::accounts::public_key::check_usable;
use crate::model::accounts::{ClientLocale, UnusableKey};
use crate::service::Services;
use crate::session::SessionStart;
use crate::term::{Capabilities, usable_size};

const MAX_CHANNELS: usize = 10;
/// A connection may open this many channels in all, since russh keeps a few kilobytes for each
/// until the connection ends.
const MAX_CHANNELS_EVER: u32 = 1000;
/// A client that is refused this many channels in a row is not listening, and is dropped.
const MAX_REFUSALS: u32 = 100;
/// These are the reasons for refusing a channel, from RFC 4254, section 5.1.
const RESOURCE_SHORTAGE: u32 = 4;
const PROHIBITED: u32 = 1;
const NO_FORWARDING: &str = "This is a game server, and forwards no ports. Plain `ssh` plays 2048.";

struct OpenChannel {
    id: ChannelId,
    inbox: Arc<Inbox>,
    capabilities: Capabilities,
    locale: ClientLocale,
    has_terminal: bool,
    /// The session takes the writer when it starts.
    writer: Option<ChannelWriteHalf<Msg>>,
}

impl Drop for OpenChannel {
    fn drop(&mut self) {
        self.inbox.close();
    }
}

pub(super) struct Handler {
    services: Arc<Services>,
    task: ConnectionTask,
    address: IpAddr,
    server_address: SocketAddr,
    /// This is `None` for a connection that is within the limits.
    spare: Option<Arc<SpareEntry>>,
    client: Option<Arc<Client>>,
    unusable_key: Option<UnusableKey>,
    channels: Vec<OpenChannel>,
    /// How many sessions are running.
    sessions: watch::Sender<usize>,
    channels_opened: u32,
    refusals_in_a_row: u32,
    span: Span,
}

fn answer(session: &mut Session, channel: ChannelId, granted: bool) -> Result<(), Error> {
    if granted {
        session.channel_success(channel)
    } else {
        session.channel_failure(channel)
    }
}

fn ask_for_another() -> Auth {
    Auth::Reject {
        proceed_with_methods: Some(protocol::methods()),
        partial_success: false,
    }
}

impl Handler {
    pub fn new(
        services: Arc<Services>,
        task: ConnectionTask,
        address: IpAddr,
        server_address: SocketAddr,
        sessions: watch::Sender<usize>,
        spare: Option<Arc<SpareEntry>>,
    ) -> Handler {
        Handler {
            services,
            task,
            address,
            server_address,
            spare,
            client: None,
            unusable_key: None,
            channels: Vec::with_capacity(1),
            sessions,
            channels_opened: 0,
            refusals_in_a_row: 0,
            span: Span::current(),
        }
    }

    fn authenticate(&mut self, user: &str, offer: AuthOffer) -> Result<Auth, Error> {
        let Some(login) = login(user, offer) else {
            return Ok(ask_for_another());
        };
        let client = Client {
            login,
            unusable_key: self.unusable_key,
            address: self.address,
            server_address: self.server_address,
        };
        self.client = Some(Arc::new(client));
        Ok(Auth::Accept)
    }

    fn channel(&mut self, id: ChannelId) -> Option<&mut OpenChannel> {
        self.channels.iter_mut().find(|channel| channel.id == id)
    }

    /// Returns the channel, if its session has not started yet.
    fn unstarted(&mut self, id: ChannelId) -> Option<&mut OpenChannel> {
        self.channel(id).filter(|channel| channel.writer.is_some())
    }

    /// Returns why the client may not open another channel, if it may not.
    fn reason_to_refuse_channel(&self) -> Option<String> {
        // A session takes a moment to end after its channel has, so sessions are limited too.
        if self.channels.len() >= MAX_CHANNELS || *self.sessions.borrow() >= 2 * MAX_CHANNELS {
            Some(format!(
                "at most {MAX_CHANNELS} sessions at once on a connection; close one first"
            ))
        } else if self.channels_opened >= MAX_CHANNELS_EVER {
            Some(format!(
                "at most {MAX_CHANNELS_EVER} sessions in all on a connection; make a new one"
            ))
        } else {
            None
        }
    }

    async fn refuse_channel(
        &mut self,
        reply: ChannelOpenHandle,
        code: u32,
        reason: String,
    ) -> Result<(), Error> {
        reply
            .reject(ChannelOpenFailure::Other { code, reason })
            .await;
        self.refusals_in_a_row += 1;
        if self.refusals_in_a_row >= MAX_REFUSALS {
            return Err(Error::Disconnect);
        }
        Ok(())
    }

    /// Starts the channel's session. Returns false if it has one already.
    fn start_session(&mut self, id: ChannelId, command: &[u8], session: &Session) -> bool {
        let Some(channel) = self.take_ready_channel(id, command, session) else {
            return false;
        };
        let guard = SessionCountGuard::new(&self.sessions);
        let session = channel.run(self.services.clone(), guard);
        self.task
            .start_session(session.instrument(self.span.clone()).boxed());
        true
    }

    fn take_ready_channel(
        &mut self,
        id: ChannelId,
        command: &[u8],
        session: &Session,
    ) -> Option<ReadyChannel> {
        let client = self.client.clone()?;
        let is_first = self.channels_opened == 1;
        let channel = self.channel(id)?;
        // A terminal that is older than Unicode has no use for its user's locale.
        if channel.capabilities.is_ascii() {
            channel.locale.set_variable("LC_ALL", "C");
        }
        channel.inbox.make_room(SessionStart::file_limit(command));
        Some(ReadyChannel {
            writer: channel.writer.take()?,
            connection: session.handle(),
            start: SessionStart {
                client,
                command: command.to_vec(),
                inbox: channel.inbox.clone(),
                terminal: channel.has_terminal.then_some(channel.capabilities),
                locale: channel.locale,
                is_first,
            },
        })
    }
}

/// russh refuses by default any request that is not handled here, such as the forwarding of agents.
impl russh::server::Handler for Handler {
    type Error = Error;

    async fn auth_none(&mut self, user: &str) -> Result<Auth, Error> {
        self.authenticate(user, AuthOffer::Nothing)
    }

    async fn auth_publickey_offered(
        &mut self,
        _: &str,
        offer: PublicKeyOffer<'_>,
    ) -> Result<Auth, Error> {
        let Err(unusable) = check_usable(offer.public_key.key_data()) else {
            return Ok(Auth::Accept);
        };
        self.unusable_key = Some(unusable);
        Ok(ask_for_another())
    }

    async fn auth_publickey(
        &mut self,
        user: &str,
        key: VerifiedPublicKey<'_>,
    ) -> Result<Auth, Error> {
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

    /// Refuses a client in a spare place who is no admin. Only now can the refusal carry its
    /// reason.
    async fn auth_succeeded(&mut self, session: &mut Session) -> Result<(), Error> {
        if let (Some(spare), Some(client)) = (&self.spare, &self.client)
            && let Err(refusal) = spare.check(&client.login.credential())
        {
            // With no client, no session can start from what has already been received.
            self.client = None;
            return session.disconnect(Disconnect::TooManyConnections, refusal, "");
        }
        Ok(())
    }

    async fn channel_open_session(
        &mut self,
        channel: Channel<Msg>,
        reply: ChannelOpenHandle,
        _: &mut Session,
    ) -> Result<(), Error> {
        // russh does not report a close that the server began.
        self.channels.retain(|channel| !channel.inbox.is_closed());
        if let Some(reason) = self.reason_to_refuse_channel() {
            self.services.metrics().count_refusal("channels");
            return self.refuse_channel(reply, RESOURCE_SHORTAGE, reason).await;
        }
        self.channels_opened += 1;
        self.refusals_in_a_row = 0;
        let id = channel.id();
        // Input comes through `data`. A reading half that is kept unread blocks the connection.
        let (_, writer) = channel.split();
        self.channels.push(OpenChannel {
            id,
            inbox: Arc::default(),
            capabilities: Capabilities::default(),
            locale: ClientLocale::default(),
            has_terminal: false,
            writer: Some(writer),
        });
        reply.accept().await;
        Ok(())
    }

    async fn channel_open_direct_tcpip(
        &mut self,
        _: Channel<Msg>,
        _: &str,
        _: u32,
        _: &str,
        _: u32,
        reply: ChannelOpenHandle,
        _: &mut Session,
    ) -> Result<(), Error> {
        self.refuse_channel(reply, PROHIBITED, NO_FORWARDING.into())
            .await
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
        let Some(channel) = self.unstarted(id) else {
            return session.channel_failure(id);
        };
        channel.has_terminal = true;
        channel.capabilities.set_term(term);
        channel.inbox.resize(usable_size(columns, rows));
        session.channel_success(id)
    }

    async fn env_request(
        &mut self,
        id: ChannelId,
        name: &str,
        value: &str,
        session: &mut Session,
    ) -> Result<(), Error> {
        let Some(channel) = self.unstarted(id) else {
            return session.channel_failure(id);
        };
        let is_known = channel.capabilities.set_variable(name, value)
            || channel.locale.set_variable(name, value);
        answer(session, id, is_known)
    }

    async fn shell_request(&mut self, id: ChannelId, session: &mut Session) -> Result<(), Error> {
        let started = self.start_session(id, b"", session);
        answer(session, id, started)
    }

    async fn exec_request(
        &mut self,
        id: ChannelId,
        command: &[u8],
        session: &mut Session,
    ) -> Result<(), Error> {
        let started = self.start_session(id, command, session);
        answer(session, id, started)
    }

    /// Gives `sftp` a session that explains why there are no files, since a refusal could carry no
    /// reason.
    async fn subsystem_request(
        &mut self,
        id: ChannelId,
        name: &str,
        session: &mut Session,
    ) -> Result<(), Error> {
        let started = name == "sftp" && self.start_session(id, b"sftp", session);
        answer(session, id, started)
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
        session.channel_failure(id)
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
        let Some(channel) = self.channel(id) else {
            return session.channel_failure(id);
        };
        channel.inbox.resize(usable_size(columns, rows));
        session.channel_success(id)
    }

    /// Takes the client's input. Pushing it to the inbox wakes the session, whose loop is in
    /// `session/terminal.rs`.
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
