//! `review` without a screen: of a game or of a file, as text or as JSON.

use std::sync::Arc;

use serde::Serialize;
use serde_json::{Value, json};

use super::coaching::rounded;
use super::command::{CommandError, Format, wait_for};
use super::long_json::LongJson;
use super::progress::with_progress;
use super::upload;
use crate::client::{ClientIo, Output, Stream};
use crate::game::{Board, Direction};
use crate::model::coaching::verse::VerseError;
use crate::model::coaching::{Grade, Habit, Moment, Review};
use crate::model::id::GameId;
use crate::service::PlayerSession;
use crate::service::coaching::reviews;
use crate::text::{Language, Message, advice, names, review as sentences};

/// What to review.
#[derive(Clone, Copy)]
pub(crate) enum ReviewSubject {
    Game(GameId),
    /// A 2048verse replay on standard input.
    File,
}

pub(crate) async fn print(
    subject: ReviewSubject,
    format: Format,
    session: &PlayerSession,
    language: Language,
    io: &mut ClientIo<impl Output>,
) -> Result<(), CommandError> {
    let services = session.services();
    let (id, _started, search) = match subject {
        ReviewSubject::Game(id) => {
            let (_, started, search) = reviews::of_game(session, id).await?;
            (Some(id), started, search)
        }
        ReviewSubject::File => {
            let _room = reviews::room_for_file(session)?;
            let file = upload::read("review - < game.vrs", VerseError::TooLarge, services, io);
            let file = file.await?;
            let (started, search) = reviews::of_file(session, file).await?;
            (None, started, search)
        }
    };
    let tell = |text| io.print(Stream::Errors, text);
    let review = with_progress(wait_for(search, io.inbox()), true, tell).await?;
    if format == Format::Text {
        return Ok(io.print(Stream::Output, &text(&review, language)).await?);
    }
    let json = services
        .background()
        .run(move || json(id, Arc::new(review)));
    json.await.print(services, io).await
}

fn text(review: &Review, language: Language) -> String {
    if review.moves.is_empty() {
        return format!("{}\n", Message::ReviewNoMoves.translate(language));
    }
    let mut figures = vec![sentences::accuracy(review).translate(language).into_owned()];
    figures.extend(
        sentences::counts(review, language)
            .into_iter()
            .map(|it| it.1),
    );
    let story = sentences::join(sentences::story(review), language);
    let mut paragraphs = vec![format!("{story}\n{}", figures.join("   "))];
    paragraphs.extend(
        review
            .moments
            .iter()
            .map(|it| moment_text(review, it, language)),
    );
    if review.moments.is_empty() {
        paragraphs.push(Message::ReviewNoMoments.translate(language).into());
    }
    let habits = review.habits.iter().map(|&habit| sentences::habit(habit));
    paragraphs.extend(habits.map(|habit| habit.translate(language).into_owned()));
    paragraphs.join("\n\n") + "\n"
}

fn moment_text(review: &Review, moment: &Moment, language: Language) -> String {
    let made = &review.game.moves[moment.index];
    let name = |dir| names::direction(dir).translate(language);
    let mut lines = vec![
        sentences::heading(review, moment, language),
        grid(&made.board),
    ];
    let played = Message::ReviewPlayedText.with("move", name(made.dir));
    lines.push(sentences::join(
        [played].into_iter().chain(sentences::why(review, moment)),
        language,
    ));
    lines.extend(sentences::line(moment, name).map(|it| it.translate(language).into_owned()));
    lines.join("\n")
}

fn grid(board: &Board) -> String {
    let cell = |&value: &u64| match value {
        0 => format!("{:>7}", "."),
        _ => format!("{value:>7}"),
    };
    let rows = board.rows().into_iter();
    Vec::from_iter(rows.map(|row| String::from_iter(row.iter().map(cell)))).join("\n")
}

#[derive(Serialize)]
struct MoveJson {
    dir: Direction,
    best: Direction,
    loss: Option<u32>,
    grade: Grade,
}

#[derive(Serialize)]
struct MistakeJson {
    r#move: u32,
    #[serde(flatten)]
    made: MoveJson,
    why: String,
}

fn json(id: Option<GameId>, review: Arc<Review>) -> LongJson {
    let game = &review.game;
    let habit = |&habit: &Habit| json!({ "kind": habit.kind(), "text": sentences::habit(habit).to_string() });
    let head = LongJson::new(json!({
        "id": id.map(|id| id.to_string()),
        "score": game.score,
        "accuracy": rounded(review.accuracy, 1),
        "first_move": game.number_of(0),
        "turning_point": review.turning_point().map(|point| game.number_of(point.index)),
        "moments": Value::from_iter(review.moments.iter().map(|it| moment_json(&review, it))),
        "habits": Value::from_iter(review.habits.iter().map(habit)),
    }));
    let shared = review.clone();
    let moves = (0..review.moves.len()).map(move |index| move_json(&shared, index));
    let mistakes = review.mistakes().into_iter().map(move |index| MistakeJson {
        r#move: review.game.number_of(index),
        made: move_json(&review, index),
        why: advice::why(&review.moves[index].played).to_string(),
    });
    head.with_list("moves", moves)
        .with_list("mistakes", mistakes)
}

fn moment_json(review: &Review, moment: &Moment) -> Value {
    let made = &review.moves[moment.index];
    let chance = |which: usize| moment.chances.map(|it| rounded(it[which], 3));
    json!({
        "move": review.game.number_of(moment.index),
        "dir": made.played.dir,
        "best": made.best,
        "goal": review.goal_at(moment.index),
        "chance_before": chance(0),
        "chance_after": chance(1),
        "luck": moment.luck.is_some(),
        "why": sentences::join(sentences::why(review, moment), Language::ENGLISH),
        "line": Vec::from_iter(moment.line.iter().map(|&(dir, _)| dir)),
    })
}

fn move_json(review: &Review, index: usize) -> MoveJson {
    let reviewed = &review.moves[index];
    MoveJson {
        dir: reviewed.played.dir,
        best: reviewed.best,
        loss: reviewed.played.loss,
        grade: reviewed.played.grade,
    }
}
