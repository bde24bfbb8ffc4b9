//! `hint`.

use serde_json::{Value, json};

use super::command::{Answer, Command, CommandContext, CommandError};
use super::screens::game_on;
use super::table::table;
use crate::game::{Board, Mode};
use crate::model::advice::{Advice, RatedMove};
use crate::service::coaching;

/// Ask the coach for the best move
#[derive(clap::Args)]
pub(crate) struct HintCommand {
    mode: Option<Mode>,
    /// The board, like 2,0,0,2/0,0,0,0/0,0,0,0/0,0,4,4
    #[arg(long, value_name = "B")]
    board: Board,
}

impl Command for HintCommand {
    async fn run(self, cx: &CommandContext<'_>) -> Result<Answer, CommandError> {
        let game = game_on(self.mode, Some(self.board))?;
        let pending = coaching::hint(cx.session, game.mode(), self.board)?;
        loop {
            if let Some(advice) = pending.take() {
                return Ok(answer(&advice));
            }
            if let Some(reason) = cx.inbox.stop_reason() {
                return Err(reason.into());
            }
            cx.inbox.waker().woken().await;
        }
    }
}

fn answer(advice: &Advice) -> Answer {
    let best = advice.best().map(|best| best.dir);
    let cells = |rated: &RatedMove| [rated.dir.name().to_owned(), format!("{:.1}", rated.value)];
    let mut text = table(
        ["MOVE", ">VALUE"],
        advice.moves.iter().map(cells),
        "No move is legal: the game is over.",
    );
    if let Some(best) = best {
        let note = "A value is how the position stands after the move, from 0 (lost) to 100.";
        text = format!("Best move: {}\n\n{text}\n\n{note}", best.name());
    }
    let moves = Value::from_iter(advice.moves.iter().map(object));
    Answer::new(text, json!({ "best": best, "moves": moves }))
}

fn object(rated: &RatedMove) -> Value {
    let to_three_places = (f64::from(rated.value) * 1e3).round() / 1e3;
    json!({ "dir": rated.dir, "value": to_three_places })
}
