//! `plain`: a player's ranked game as lines of text, for a screen reader, a braille display or a
//! dumb terminal. It only appends, and sends no escape codes.

mod command;
mod describe;
mod game;
mod line_editor;

use std::convert::Infallible;

use self::command::PlainCommand;
use self::line_editor::{LineEditor, Typed};
use crate::client::{ClientIo, Output, StopReason, Stream};
use crate::model::rate::{Rate, RateLimiter};
use crate::model::time::{SECOND, earliest};
use crate::service::Lists;
use crate::text::{Language, Text};

pub(crate) use game::PlainGame;

/// Answers one line at a time, until the session must end.
pub(crate) async fn run(
    game: &mut PlainGame<'_>,
    language: Language,
    io: &mut ClientIo<impl Output>,
) -> Result<Infallible, StopReason> {
    let services = game.session().services().clone();
    let mut lists = Lists::new(game.session());
    let mut editor = LineEditor::default();
    let mut limiter = RateLimiter::default();
    let mut active_at = services.clock().uptime();
    say(game.greeting(), language, io).await?;
    loop {
        let now = services.now();
        if let Some(reason) = io.inbox().stop_reason() {
            return Err(reason);
        }
        let idle_at = services.idle_at(active_at);
        if idle_at.is_some_and(|idle_at| idle_at <= now) {
            return Err(StopReason::Idle);
        }
        // An announcement waits while a line is being typed, so that it does not break into it.
        let overview = lists.overview(now);
        if editor.is_empty() {
            say(game.news(overview).await, language, io).await?;
        }

        let rate = Rate {
            count: services.settings().limits().keys_per_second,
            per: SECOND,
        };
        if let Err(allowed_at) = limiter.take(rate, now) {
            io.wait(Some(allowed_at)).await;
            continue;
        }
        let typed = editor.read(io.inbox(), now);
        let echo = editor.take_echo();
        if io.is_terminal() {
            io.print(Stream::Output, &echo).await?;
        }
        match typed {
            Typed::Line(line) => {
                active_at = services.clock().uptime();
                let answer = game.answer(PlainCommand::parse(&line, language)).await?;
                say(answer, language, io).await?;
                tokio::task::yield_now().await;
            }
            Typed::Unfinished => io.wait(earliest([idle_at, editor.deadline()])).await,
            Typed::End => return Err(StopReason::Quit),
        }
    }
}

async fn say(
    lines: Vec<Text>,
    language: Language,
    io: &ClientIo<impl Output>,
) -> Result<(), StopReason> {
    let line = |text: Text| text.translate(language) + "\n";
    let text: String = lines.into_iter().map(line).collect();
    io.print(Stream::Output, &text).await
}
