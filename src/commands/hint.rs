//! `hint`.

use serde_json::{Value, json};

use super::command::{Answer, Command, CommandContext, CommandError, table, wait_for};
use super::screens::game_on;
use crate::game::{Board, Mode};
use crate::model::advice::{Advice, GradedMove};
use crate::service::coaching;
use crate::text::table::Cell;
use crate::text::{Text, advice};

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
        coaching::check_not_ranked(cx.session, &self.board).await?;
        let pending = coaching::hint(cx.session, game.mode(), self.board)?;
        let advice = wait_for(pending, cx.inbox).await?;
        let best = advice.best().map(|best| best.dir);
        let moves = Value::from_iter(advice.moves.iter().map(object));
        Ok(Answer::new(
            text(&advice),
            json!({ "best": best, "moves": moves }),
        ))
    }
}

fn text(advice: &Advice) -> String {
    let points = |points: Option<u32>| points.map_or("-".into(), Text::from);
    let table = table(&advice.moves)
        .text("MOVE", |it| it.dir.name())
        .text("GRADE", |it| advice::grade(it.grade))
        .number("EXPECTED", |it| points(it.expected))
        .number("LOSS", |it| points(it.loss))
        .text("WHY", |it| Cell::optional(reason(it)))
        .or_else("No move is legal: the game is over.");
    let Some(best) = advice.best() else {
        return table.to_string();
    };
    let note = match best.expected {
        Some(_) => "EXPECTED is the points still to come if the coach plays on after that move.",
        None => "The coach cannot put a board like this into points.",
    };
    format!("Best move: {}\n\n{table}\n\n{note}", best.dir.name())
}

fn object(graded: &GradedMove) -> Value {
    json!({
        "dir": graded.dir,
        "value": (f64::from(graded.value) * 1e3).round() / 1e3,
        "expected": graded.expected,
        "loss": graded.loss,
        "grade": graded.grade,
        "why": reason(graded),
    })
}

fn reason(graded: &GradedMove) -> Option<String> {
    graded
        .reason
        .map(|reason| advice::reason(reason).to_string())
}
