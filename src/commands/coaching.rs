//! `hint`.

use serde_json::{Value, json};

use super::command::{Answer, Command, CommandContext, CommandError, table, wait_for};
use super::screens::game_on;
use crate::game::{Board, Mode};
use crate::model::coaching::{Advice, GradedMove};
use crate::service::coaching;
use crate::text::advice;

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
        let pending = coaching::hint(cx.session, game.mode(), self.board, None)?;
        let advice = wait_for(pending, cx.inbox).await?;
        let best = advice.best().map(|best| best.dir);
        let moves = Value::from_iter(advice.moves.iter().map(graded_json));
        Ok(Answer::new(
            hint_text(&advice),
            json!({ "best": best, "goal": advice.goal, "moves": moves }),
        ))
    }
}

fn hint_text(advice: &Advice) -> String {
    let chance = |it: &GradedMove| it.chance.map(|it| format!("{}%", advice::percent(it)));
    let has_chances = advice.best().is_some_and(|best| best.chance.is_some());
    let table = table(&advice.moves)
        .text("MOVE", |it| it.dir.name())
        .text("GRADE", |it| advice::grade(it.grade))
        .number("CHANCE", chance)
        .only_if(has_chances)
        .text("WHY", reason)
        .or_else("No move is legal: the game is over.");
    let Some(best) = advice.best() else {
        return table.to_string();
    };
    let note = match has_chances {
        true => format!(
            "CHANCE is a player's chance of making {} after that move.",
            advice.goal
        ),
        false => "The coach knows no chances for a board like this.".into(),
    };
    format!("Best move: {}\n\n{table}\n\n{note}", best.dir.name())
}

fn graded_json(graded: &GradedMove) -> Value {
    json!({
        "dir": graded.dir,
        "value": rounded(graded.value, 3),
        "chance": graded.chance.map(|chance| rounded(chance, 3)),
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

/// Rounds a figure for JSON, so that it has no more digits than it means.
pub(super) fn rounded(figure: f32, places: i32) -> f64 {
    let scale = 10f64.powi(places);
    (f64::from(figure) * scale).round() / scale
}
