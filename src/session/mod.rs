//! One channel's life, whatever carries it: a command that prints, a bot, or a terminal.

mod app;
mod bot;
mod commands;
mod contact;
mod destination;
mod inbox;
mod link;
mod screens;
mod terminal;

use std::net::{IpAddr, SocketAddr};
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

pub(crate) use inbox::Inbox;
pub(crate) use link::{Output, Stream};

use self::commands::{Request, parse};
use self::contact::ConnectCommand;
use self::link::{ClientIo, Stop};
use crate::hub::{Hub, RequestError};
use crate::model::credential::Login;
use crate::ui::terminal::Capabilities;

/// A session that is told "busy" stays open this much longer. Scripts that ask again at once would
/// otherwise fill the core with refusals, and without the spread they would all ask together.
const BUSY_LINGER_MS: Range<u64> = 100..300;

/// Who is on the other end of a connection.
pub(crate) struct Client {
    pub login: Login,
    pub address: IpAddr,
    /// The address that they connected to.
    pub local: SocketAddr,
}

pub(crate) struct Session<O> {
    pub hub: Arc<Hub>,
    pub client: Arc<Client>,
    /// What the client asked for; empty for a shell.
    pub command: Vec<u8>,
    pub terminal: Option<Capabilities>,
    pub inbox: Arc<Inbox>,
    pub output: O,
}

/// Why a session did not end well.
#[derive(Debug, thiserror::Error)]
enum Failure {
    #[error("{0}")]
    Usage(String),
    #[error(transparent)]
    Refused(#[from] RequestError),
    /// A refusal that needs more words than a [`RequestError`] has.
    #[error("{0}")]
    Declined(String),
    #[error(transparent)]
    Stopped(#[from] Stop),
}

impl<O: Output> Session<O> {
    /// Runs to the end, and gives the exit status.
    pub async fn run(self) -> u32 {
        let Session { hub, client, command, terminal, inbox, output } = self;
        let mut link = ClientIo::new(hub.clone(), inbox, output, terminal.is_some());
        let failure = match serve(&hub, &client, command, terminal, &mut link).await {
            Ok(status) => return status,
            Err(failure) => failure,
        };
        if let Failure::Refused(refusal) = &failure {
            hub.metrics.count(refusal);
        }
        link.last_words(Stream::Errors, "", &format!("{failure}\n")).await;
        if matches!(failure, Failure::Refused(RequestError::CoachBusy)) {
            tokio::time::sleep(Duration::from_millis(rand::random_range(BUSY_LINGER_MS))).await;
        }
        if matches!(failure, Failure::Usage(_)) { 2 } else { 1 }
    }
}

async fn serve(
    hub: &Arc<Hub>,
    client: &Client,
    command: Vec<u8>,
    terminal: Option<Capabilities>,
    link: &mut ClientIo<impl Output>,
) -> Result<u32, Failure> {
    let contact = ConnectCommand::new(hub, client);
    // The larger futures are boxed, so that a session holds memory only for the path that it takes.
    let arrive = |waker| Box::pin(hub.visit(&client.login, client.address, waker));
    match parse(&command).map_err(Failure::Usage)? {
        Request::Help(text) => link.say(Stream::Output, &text).await?,
        Request::Status { json } => {
            hub.check_admin(&client.login.credential())?;
            link.say(Stream::Output, &commands::status(hub, json)).await?;
        }
        Request::Print(command) => {
            let visit = arrive(link.inbox.waker.clone()).await?;
            Box::pin(commands::run(command, &visit, &contact, link)).await?;
        }
        Request::Bot(mode) => {
            let visit = arrive(link.inbox.waker.clone()).await?;
            Box::pin(bot::run(mode, &visit, &contact, link)).await?;
        }
        Request::Screen(destination) => {
            let Some(capabilities) = terminal.filter(|capabilities| !capabilities.dumb) else {
                return Err(Failure::Declined(contact.needs_terminal(&command, terminal.is_some())));
            };
            let visit = arrive(link.inbox.waker.clone()).await?;
            return terminal::run(destination, visit, contact, capabilities, link).await;
        }
    }
    Ok(0)
}
