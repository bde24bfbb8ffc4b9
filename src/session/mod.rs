//! One session, from its command line to its exit status. It knows no transport.
//!
//! A session prints an answer, serves a bot, or runs a terminal. `terminal.rs` has the loop that
//! every key goes through.

mod display;
mod keyboard;
mod terminal;
mod waiting;

use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use crate::client::{Client, ClientIo, ConnectCommand, Inbox, Output, StopReason, Stream};
use crate::commands::{self, Command, CommandContext, CommandError, Request};
use crate::model::time::Millis;
use crate::service::{RequestError, Services, account, admission, login};
use crate::term::Capabilities;

/// A session that is told "busy" stays open this much longer. Scripts that ask again at once would
/// otherwise fill the core with refusals, and without the spread they would all ask together.
const BUSY_DELAY_MS: Range<u64> = 100..300;
/// Keeps commands that wait for their turn from all trying again at once.
const RETRY_SPREAD: Range<Millis> = 0..200;

/// What a transport knows when a session starts.
pub(crate) struct SessionStart {
    pub client: Arc<Client>,
    /// Empty for a shell.
    pub command: Vec<u8>,
    /// `None` if the client has no terminal.
    pub terminal: Option<Capabilities>,
    pub inbox: Arc<Inbox>,
}

/// Runs a session to its end, and returns the exit status.
pub(crate) async fn run(services: Arc<Services>, start: SessionStart, output: impl Output) -> u32 {
    let mut io = ClientIo::new(
        start.inbox.clone(),
        output,
        services.clock().clone(),
        start.terminal.is_some(),
    );
    let error = match serve(&services, &start, &mut io).await {
        Ok(status) => return status,
        Err(error) => error,
    };
    if let CommandError::Request(refusal) = &error {
        services.metrics().count_error(refusal);
    }
    io.print_last(Stream::Errors, &format!("{error}\n")).await;
    if matches!(error, CommandError::Request(RequestError::CoachBusy)) {
        tokio::time::sleep(Duration::from_millis(rand::random_range(BUSY_DELAY_MS))).await;
    }
    error.exit_status()
}

/// The larger futures are boxed, so that a session holds memory only for the path that it takes.
async fn serve(
    services: &Arc<Services>,
    start: &SessionStart,
    io: &mut ClientIo<impl Output>,
) -> Result<u32, CommandError> {
    let client = &start.client;
    let connect = ConnectCommand::new(client, services.settings().public_address());
    let log_in = || {
        let services = services.clone();
        let client = client.clone();
        let waker = start.inbox.waker().clone();
        Box::pin(
            async move { login::log_in(&services, &client.login, client.address, waker).await },
        )
    };
    let request = commands::parse(&start.command);
    if !matches!(request, Ok(Request::Screen(_))) {
        wait_for_turn(services, client, io).await?;
    }
    match request? {
        Request::Screen(route) => {
            let capabilities = usable_terminal(start, &connect)?;
            let session = Box::pin(waiting::wait_for(log_in(), services, io)).await??;
            return terminal::run(route?, session, connect, capabilities, io).await;
        }
        Request::Print(command, format) => {
            let session = log_in().await?;
            let cx = CommandContext {
                session: &session,
                connect: &connect,
                inbox: &start.inbox,
            };
            let answer = Box::pin(command.run(&cx)).await?;
            io.print(Stream::Output, &answer.into_output(format))
                .await?;
            if connect.is_new_guest() && account::is_registered(&session) {
                io.print(Stream::Errors, &connect.pass_note()).await?;
            } else if let Some(note) = connect.key_note() {
                io.print(Stream::Errors, &format!("{note}\n")).await?;
            }
        }
        Request::Bot(mode) => {
            let session = log_in().await?;
            Box::pin(commands::bot::run(mode, &session, &connect, io)).await?;
        }
        Request::ReplayJson { id } => {
            let session = log_in().await?;
            Box::pin(commands::replay::print(&id, session.viewer(), io)).await?;
        }
        Request::Status(format) => {
            let answer =
                commands::status::answer(services, &client.login.credential(), client.address)?;
            io.print(Stream::Output, &answer.into_output(format))
                .await?;
        }
        Request::Help(text) => io.print(Stream::Output, &text).await?,
    }
    Ok(0)
}

/// Waits until the client's address may run another command.
async fn wait_for_turn(
    services: &Services,
    client: &Client,
    io: &mut ClientIo<impl Output>,
) -> Result<(), StopReason> {
    while let Err(allowed_at) = admission::count_command(services, client.address) {
        if let Some(reason) = io.inbox().stop_reason() {
            return Err(reason);
        }
        io.wait(Some(allowed_at + rand::random_range(RETRY_SPREAD)))
            .await;
    }
    Ok(())
}

/// The client's terminal, or an error that says how to get one that can show a board.
fn usable_terminal(
    start: &SessionStart,
    connect: &ConnectCommand,
) -> Result<Capabilities, CommandError> {
    let problem = match start.terminal {
        Some(terminal) if !terminal.is_dumb() => return Ok(terminal),
        Some(_) => {
            "This terminal (TERM=dumb) cannot draw a board. Try TERM=xterm, or another terminal."
                .into()
        }
        None => {
            let words = String::from_utf8_lossy(&start.command).replace(char::is_control, " ");
            let screen = if words.trim().is_empty() {
                "play"
            } else {
                words.trim()
            };
            let retry = if connect.is_new_guest() {
                connect.public_to(screen)
            } else {
                connect.own_to(screen)
            };
            format!("This needs a terminal. Add -t:\n\n    {retry}\n")
        }
    };
    let help = connect.public();
    Err(CommandError::Message(format!(
        "{problem}\n`{help} help` lists what works without one."
    )))
}
