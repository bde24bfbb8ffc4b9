//! `hint` and `review ID --json`.

use std::sync::Arc;

use serde::Serialize;
use serde_json::{Value, json};

use super::command::{Answer, Command, CommandContext, CommandError, table, wait_for};
use super::long_json::LongJson;
use super::progress::with_progress;
use super::screens::game_on;
use crate::client::{ClientIo, Inbox, Output, Stream};
use crate::game::{Board, Direction, Mode};
use crate::model::coaching::{Advice, Grade, GradedMove, Review};
use crate::service::play::history;
use crate::service::{PlayerSession, coaching};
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
        let moves = Value::from_iter(advice.moves.iter().map(graded_json));
        Ok(Answer::new(
            hint_text(&advice),
            json!({ "best": best, "moves": moves }),
        ))
    }
}

fn hint_text(advice: &Advice) -> String {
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

fn graded_json(graded: &GradedMove) -> Value {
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

#[derive(Serialize)]
struct GradedMoveJson {
    dir: Direction,
    best: Direction,
    loss: Option<u32>,
    grade: Grade,
}

#[derive(Serialize)]
struct MistakeJson {
    r#move: u32,
    #[serde(flatten)]
    made: GradedMoveJson,
    why: String,
}

pub(crate) async fn print_review(
    id: &str,
    session: &PlayerSession,
    inbox: &Inbox,
    io: &ClientIo<impl Output>,
) -> Result<(), CommandError> {
    let id = history::game_id(id)?;
    let (_started, search) = coaching::review(session, id).await?;
    let tell = |text| io.print(Stream::Errors, text);
    let review = with_progress(wait_for(search, inbox), true, tell).await?;
    let services = session.services();
    let json = services.background().run(move || {
        let head = json!({
            "id": id.to_string(),
            "accuracy": (f64::from(review.accuracy) * 10.0).round() / 10.0,
            "first_move": review.number_of(0),
            "turning_point": review.turning_point.map(|point| review.number_of(point.index())),
        });
        with_lists(LongJson::new(head), Arc::new(review))
    });
    json.await.print(services, io).await
}

fn with_lists(head: LongJson, review: Arc<Review>) -> LongJson {
    let shared = review.clone();
    let moves = (0..review.moves.len()).map(move |index| move_json(&shared, index));
    let mistakes = review.mistakes().into_iter().map(move |index| MistakeJson {
        r#move: review.number_of(index),
        made: move_json(&review, index),
        why: advice::why(&review.moves[index].played).to_string(),
    });
    head.with_list("moves", moves)
        .with_list("mistakes", mistakes)
}

fn move_json(review: &Review, index: usize) -> GradedMoveJson {
    let reviewed = &review.moves[index];
    GradedMoveJson {
        dir: reviewed.played.dir,
        best: reviewed.best,
        loss: reviewed.played.loss,
        grade: reviewed.played.grade,
    }
}
