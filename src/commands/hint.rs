//! `hint`.

use serde_json::{Value, json};

use super::command::{Answer, Command, CommandContext, CommandError, wait_for};
use super::screens::game_on;
use super::table::table;
use crate::game::{Board, Mode};
use crate::model::advice::{Advice, GradedMove};
use crate::service::coaching;
use crate::text::format::number;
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
    let points = |points: Option<u32>| points.map_or("-".into(), |points| number(points.into()));
    let cells = |graded: &GradedMove| {
        [
            graded.dir.name().to_owned(),
            Text::from(advice::grade(graded.grade)).to_string(),
            points(graded.expected),
            points(graded.loss),
            reason(graded).unwrap_or_default(),
        ]
    };
    let table = table(
        ["MOVE", "GRADE", ">EXPECTED", ">LOSS", "WHY"],
        advice.moves.iter().map(cells),
        "No move is legal: the game is over.",
    );
    let Some(best) = advice.best() else {
        return table;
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
