//! `bot`: a direction a line in, and a game a line out.

use super::commands::json::GameJson;
use super::contact::ConnectCommand;
use super::link::{ClientIo, Stop};
use super::{Failure, Output, Stream};
use crate::game::{Direction, Mode};
use crate::hub::{GameLease, PlayError, PlayerSession};

const MAX_LINE: usize = 64;
/// Lines answered in one write, and before other sessions get their turn.
const LINES_PER_TURN: usize = 32;
const BAD_LINE: &str = "Send one of up, down, left, right or new on each line.";

/// Gathers a line, and keeps no more of a long one than shows that it is too long.
#[derive(Default)]
struct Line {
    bytes: Vec<u8>,
    complete: bool,
    after_return: bool,
}

impl Line {
    fn push(&mut self, byte: u8) {
        match (byte, std::mem::replace(&mut self.after_return, byte == b'\r')) {
            (b'\n', true) => {}
            (b'\n' | b'\r', _) => self.complete = true,
            _ if self.bytes.len() <= MAX_LINE => self.bytes.push(byte),
            _ => {}
        }
    }

    fn take(&mut self) -> String {
        self.complete = false;
        let bytes = std::mem::take(&mut self.bytes);
        let word = str::from_utf8(&bytes).ok().filter(|_| bytes.len() <= MAX_LINE).unwrap_or_default();
        word.trim().trim_matches('"').to_ascii_lowercase()
    }
}

fn error_line(error: &str) -> String {
    format!("{}\n", serde_json::json!({ "error": error }))
}

fn game_line(seat: &GameLease, visit: &PlayerSession) -> String {
    let game = GameJson::new(seat.id, seat.slot, &seat.game, seat.is_over(visit.hub.now()));
    serde_json::to_string(&game).unwrap_or_default() + "\n"
}

pub(super) async fn run(
    mode: Mode,
    visit: &PlayerSession,
    contact: &ConnectCommand,
    link: &mut ClientIo<impl Output>,
) -> Result<(), Failure> {
    visit.appear()?;
    let mut seat = visit.play_as_bot(mode).await?;
    if contact.is_new_guest {
        link.say(Stream::Errors, &contact.pass_note()).await?;
    }
    let (mut line, mut active_at) = (Line::default(), visit.hub.now());
    let mut replies = game_line(&seat, visit);
    loop {
        let (mut answered, mut resume_at) = (0, None);
        while answered < LINES_PER_TURN {
            while let Some(byte) = (!line.complete).then(|| link.inbox.pop()).flatten() {
                line.push(byte);
            }
            line.complete |= !line.bytes.is_empty() && link.inbox.is_drained();
            resume_at = line.complete.then(|| visit.spend_bot_move().err()).flatten();
            if !line.complete || resume_at.is_some() {
                break;
            }
            let word = line.take();
            let done = match Direction::ALL.into_iter().find(|dir| dir.name() == word) {
                Some(dir) => Some(seat.play(dir).map(drop)),
                None => (word == "new").then(|| seat.restart()),
            };
            replies += &match done {
                Some(Ok(())) => game_line(&seat, visit),
                Some(Err(halt @ (PlayError::Paused | PlayError::TooManyGames))) => {
                    error_line(&halt.to_string())
                }
                Some(Err(PlayError::Taken)) => break,
                None => error_line(BAD_LINE),
            };
            (answered, active_at) = (answered + 1, visit.hub.now());
        }
        link.say(Stream::Output, &std::mem::take(&mut replies)).await?;

        let now = visit.hub.now();
        let idle_at = link.idle_at(active_at);
        if let Some(stop) =
            link.inbox.stop().or(idle_at.filter(|&idle_at| idle_at <= now).map(|_| Stop::Idle))
        {
            return Err(stop.into());
        }
        if seat.audience().is_err() {
            return Err(Failure::Declined("Another bot of yours has taken this game over.".into()));
        }
        if answered == LINES_PER_TURN {
            tokio::task::yield_now().await;
        } else if line.bytes.is_empty() && !line.complete && link.inbox.is_drained() {
            return Ok(());
        } else {
            visit.begin_refresh(now);
            link.wait(resume_at.or(idle_at)).await;
        }
    }
}
