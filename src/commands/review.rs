//! `review ID --json`.

use std::sync::Arc;

use serde::Serialize;
use serde_json::json;

use super::command::{CommandError, wait_for};
use super::long_json::LongJson;
use crate::client::{ClientIo, Inbox, Output};
use crate::game::Direction;
use crate::model::advice::Grade;
use crate::model::review::Review;
use crate::service::{PlayerSession, coaching, history};
use crate::text::advice;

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

pub(crate) async fn print(
    id: &str,
    session: &PlayerSession,
    inbox: &Inbox,
    io: &ClientIo<impl Output>,
) -> Result<(), CommandError> {
    let id = history::game_id(id)?;
    let (_started, search) = coaching::review(session, id).await?;
    let review = wait_for(search, inbox).await?;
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
