//! One session, from its command line to its exit status. It knows no transport.
//!
//! A session prints an answer, serves a bot, plays in plain text, or runs a terminal.
//! `terminal.rs` has the loop that every key goes through.

mod display;
mod farewell;
mod input_queue;
mod terminal;

use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use self::farewell::Farewell;
use crate::client::{Client, ClientIo, ConnectCommand, Inbox, Output, StopReason, Stream};
use crate::commands::review::{self, ReviewSubject};
use crate::commands::{
    self, AdminContext, Command, CommandContext, CommandError, Format, PlainChoice, Request,
    with_progress,
};
use crate::model::accounts::ClientLocale;
use crate::model::site::SiteText;
use crate::model::time::Millis;
use crate::plain::{self, PlainGame};
use crate::service::accounts;
use crate::service::accounts::login::{self, LoginPurpose};
use crate::service::accounts::members;
use crate::service::moderation::Admin;
use crate::service::site::admission;
use crate::service::{PlayerSession, RequestError, Services, play};
use crate::term::Capabilities;
use crate::text::{Language, Message, site};
use crate::tui::route::Route;

/// A session that is told "busy" stays open this much longer. Scripts that ask again at once would
/// otherwise fill the core with refusals, and without the spread they would all ask together.
const BUSY_DELAY_MS: Range<u64> = 100..300;
/// A random wait from this range keeps waiting sessions from all trying again at once.
const RETRY_SPREAD: Range<Millis> = 0..200;

/// What a transport knows when a session starts.
pub(crate) struct SessionStart {
    pub client: Arc<Client>,
    /// The command line, which is empty for a shell.
    pub command: Vec<u8>,
    /// This is `None` if the client has no terminal.
    pub terminal: Option<Capabilities>,
    pub locale: ClientLocale,
    pub inbox: Arc<Inbox>,
    /// Whether this is the connection's first session, which has been counted as its login.
    pub is_first: bool,
}

impl SessionStart {
    /// Returns the size of the largest file that a session with this command line reads.
    pub fn file_limit(command: &[u8]) -> usize {
        commands::file_limit(command)
    }
}

/// Runs a session to its end, and returns the exit status.
pub(crate) async fn run(services: Arc<Services>, start: SessionStart, output: impl Output) -> u32 {
    let mut io = ClientIo::new(
        start.inbox.clone(),
        output,
        services.clock().clone(),
        start.terminal.is_some(),
    );
    let mut language = Language::ENGLISH;
    let error = match serve(&services, &start, &mut io, &mut language).await {
        Ok(status) => return status,
        Err(error) => error,
    };
    if let CommandError::Request(refusal) = &error {
        services.metrics().count_error(refusal);
    }
    let mut text = error.text().translate(language) + "\n";
    if let Some(contact) =
        site::contact(services.settings().site()).filter(|_| error.needs_contact())
    {
        text += contact.translate(language) + "\n";
    }
    io.try_print(Stream::Errors, &text).await;
    if matches!(
        error,
        CommandError::Request(RequestError::CoachBusy | RequestError::Busy)
    ) {
        tokio::time::sleep(Duration::from_millis(rand::random_range(BUSY_DELAY_MS))).await;
    }
    error.exit_status()
}

/// Serves whatever the command line asks for. Once it knows that a person is to play, it sets
/// `language`, in which any error is told.
///
/// The larger futures are boxed, so that a session holds memory only for the path that it takes.
async fn serve(
    services: &Arc<Services>,
    start: &SessionStart,
    io: &mut ClientIo<impl Output>,
    language: &mut Language,
) -> Result<u32, CommandError> {
    let client = &start.client;
    let connect = ConnectCommand::new(client, services.settings().public_address());
    let request = commands::parse(&start.command).map(|request| fit_to_terminal(request, start));
    let purpose = request
        .as_ref()
        .map_or(LoginPurpose::Any, Request::login_purpose);
    let log_in = || {
        let services = services.clone();
        let client = client.clone();
        let waker = start.inbox.waker().clone();
        Box::pin(async move {
            login::log_in(&services, &client.login, client.address, waker, purpose).await
        })
    };
    let is_play = matches!(request, Ok(Request::Screen(_) | Request::Plain(_)));
    if is_play {
        *language = Language::for_player(None, &start.locale, services.settings().language());
    }
    if !start.is_first {
        wait_for_turn(services, client, io).await?;
    }
    let is_stranger =
        members::check_access(services, &client.login.credential(), client.address).is_err();
    if is_stranger && purpose != LoginPurpose::Join {
        Box::pin(farewell::refuse_stranger(
            services, client, purpose, &connect, *language,
        ))
        .await?;
    }
    let request = request?;
    match request {
        Request::Screen(Err(error)) if start.terminal.is_none() => return Err(error.into()),
        Request::Screen(route) => {
            let capabilities = usable_terminal(start, &connect, *language)?;
            let session = Box::pin(terminal::wait_for(log_in(), services, io, *language)).await??;
            *language = accounts::language(&session, &start.locale);
            return terminal::run(route?, session, connect, capabilities, start.locale, io).await;
        }
        Request::Plain(choice) => {
            let session = log_in().await?;
            *language = accounts::language(&session, &start.locale);
            return Box::pin(play_in_text(choice, &session, &connect, *language, io)).await;
        }
        Request::Print(command, format) => {
            let answering = async {
                let session = log_in().await?;
                let cx = CommandContext {
                    session: &session,
                    connect: &connect,
                    inbox: &start.inbox,
                };
                Ok::<_, CommandError>((command.run(&cx).await?, session))
            };
            let tell = |text| io.print(Stream::Errors, text);
            let answering = with_progress(answering, format == Format::Text, tell);
            let (answer, session) = Box::pin(answering).await?;
            io.print(Stream::Output, &answer.into_output(format))
                .await?;
            // The answer to `join` has the pass in it.
            let has_told_pass = purpose == LoginPurpose::Join;
            if connect.is_new_guest() && accounts::is_registered(&session) && !has_told_pass {
                io.print(Stream::Errors, &connect.pass_note(*language))
                    .await?;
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
            Box::pin(commands::play::print_replay(&id, session.viewer(), io)).await?;
        }
        Request::ReplayFile { id } => {
            let session = log_in().await?;
            Box::pin(commands::play::print_replay_file(&id, session.viewer(), io)).await?;
        }
        Request::Review(subject, format) => {
            let session = log_in().await?;
            if format == Format::Text {
                *language = accounts::language(&session, &start.locale);
            }
            Box::pin(review::print(subject, format, &session, *language, io)).await?;
        }
        Request::Export => {
            let session = log_in().await?;
            Box::pin(commands::export::print_own(&session, io)).await?;
        }
        Request::Admin(command, format) => {
            let cx = AdminContext {
                admin: Admin::check(services, &client.login, client.address)?,
                address: connect.address().clone(),
            };
            Box::pin(command.serve(cx, format, io)).await?;
        }
        Request::MainHelp(text) => {
            let text = introduce(services.settings().site()) + &text;
            io.print(Stream::Output, &text).await?;
        }
        Request::Help(text) => io.print(Stream::Output, &text).await?,
    }
    Ok(0)
}

/// Returns what the site says about itself, as a paragraph that may be empty.
fn introduce(site: &SiteText) -> String {
    let lines = site::introduction(site)
        .into_iter()
        .chain(site::contact(site));
    let text: String = lines.map(|line| format!("{line}\n")).collect();
    if text.is_empty() { text } else { text + "\n" }
}

async fn play_in_text(
    choice: Option<PlainChoice>,
    session: &PlayerSession,
    connect: &ConnectCommand,
    language: Language,
    io: &mut ClientIo<impl Output>,
) -> Result<u32, CommandError> {
    login::start_playing(session)?;
    let lease = match choice {
        None => play::open_solo(session, None).await,
        Some(PlainChoice::Solo(mode)) => play::open_solo(session, Some(mode)).await,
        Some(PlainChoice::Daily) => play::open_daily(session).await,
    };
    let mut game = PlainGame::new(session, lease?);
    if connect.is_new_guest() {
        io.print(Stream::Output, &connect.pass_note(language))
            .await?;
    }
    let Err(reason) = plain::run(&mut game, language, io).await;
    let status = reason.exit_status();
    let farewell = Farewell {
        reason,
        summary: game.close(),
        daily_result: None,
        session,
        connect,
    };
    let text = farewell.stop_playing(language).await;
    io.try_print(Stream::Output, &text).await;
    Ok(status)
}

/// Waits until the client's address may start another session.
async fn wait_for_turn(
    services: &Services,
    client: &Client,
    io: &mut ClientIo<impl Output>,
) -> Result<(), StopReason> {
    while let Err(allowed_at) = admission::count_session(services, client.address) {
        if let Some(reason) = io.inbox().stop_reason() {
            return Err(reason);
        }
        io.wait(Some(allowed_at + rand::random_range(RETRY_SPREAD)))
            .await;
    }
    Ok(())
}

/// Turns a request for a board or a review into one for text, if the client cannot draw a board.
fn fit_to_terminal(request: Request, start: &SessionStart) -> Request {
    let is_dumb = start.terminal.is_some_and(|terminal| terminal.is_dumb());
    match request {
        Request::Screen(Ok(Route::Play(mode))) if is_dumb => {
            Request::Plain(mode.map(PlainChoice::Solo))
        }
        Request::Screen(Ok(Route::Daily)) if is_dumb => Request::Plain(Some(PlainChoice::Daily)),
        Request::Screen(Ok(Route::Review(id))) if is_dumb || start.terminal.is_none() => {
            Request::Review(ReviewSubject::Game(id), Format::Text)
        }
        other => other,
    }
}

/// Returns the client's terminal, or an error that says how to get one that can show a board.
fn usable_terminal(
    start: &SessionStart,
    connect: &ConnectCommand,
    language: Language,
) -> Result<Capabilities, CommandError> {
    let problem = match start.terminal {
        Some(terminal) if !terminal.is_dumb() => return Ok(terminal),
        Some(_) => Message::TerminalDumb.translate(language).to_owned(),
        None => {
            let advice = Message::TerminalMissing.translate(language);
            format!(
                "{advice}\n\n    {}\n",
                command_with_terminal(start, connect)
            )
        }
    };
    let without = Message::TerminalWithout.with("ssh", connect.public());
    let without = without.translate(language);
    Err(CommandError::refused(format!("{problem}\n{without}")))
}

fn command_with_terminal(start: &SessionStart, connect: &ConnectCommand) -> String {
    let words = String::from_utf8_lossy(&start.command).replace(char::is_control, " ");
    let screen = match words.trim() {
        "" => "play",
        words => words,
    };
    if connect.is_new_guest() {
        connect.public_to(screen)
    } else {
        connect.own_to(screen)
    }
}
