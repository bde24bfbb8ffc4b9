//! The commands that list games or print one, and a game's JSON.

use serde::Serialize;
use serde_json::{Value, json};

use super::command::{Answer, Command, CommandContext, CommandError, answer_list};
use super::long_json::LongJson;
use super::usage::number_in;
use crate::client::{ClientIo, MAX_WRITE, Output, Stream};
use crate::game::playback::Playback;
use crate::game::{Direction, Mode, Tile};
use crate::model::coaching::verse;
use crate::model::listing::LiveGame;
use crate::model::play::{GameRecord, GameSummary, RankStatus};
use crate::model::time::Timestamp;
use crate::service::play::history;
use crate::service::play::live_list::{MAX_LISTED, fetch, live_games};
use crate::service::{Recording, Viewer};
use crate::text::table::Medium;
use crate::text::tables;

#[derive(Serialize)]
pub(super) struct GameJson {
    id: String,
    kind: &'static str,
    mode: Mode,
    /// The board, which is null while the game is hidden from whoever asks.
    board: Option<Vec<Vec<u64>>>,
    score: u64,
    max_tile: u64,
    moves: u32,
    won: bool,
    over: bool,
    /// Whether an admin has taken the game off the leaderboards. The field is left out if not.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    removed: bool,
}

impl GameJson {
    pub fn new(summary: &GameSummary, now: Timestamp) -> GameJson {
        let game = &summary.game;
        GameJson {
            id: summary.id.to_string(),
            kind: summary.slot.kind.name(),
            mode: summary.slot.mode,
            board: Some(game.board().rows()),
            score: game.score(),
            max_tile: game.board().max_tile(),
            moves: game.moves(),
            won: game.is_won(),
            over: summary.is_over(now),
            removed: summary.rank_status == RankStatus::Removed,
        }
    }

    pub fn seen_by(viewer: Viewer, record: &GameRecord) -> GameJson {
        let json = GameJson::new(&record.summary(), viewer.services().now());
        json.with_board_if(viewer.check_game(record).is_ok())
    }

    pub fn with_board_if(mut self, is_visible: bool) -> GameJson {
        self.board = self.board.filter(|_| is_visible);
        self
    }
}

/// List your games, or another player's
#[derive(clap::Args)]
pub(crate) struct GamesCommand {
    name: Option<String>,
    /// How many
    #[arg(long, value_name = "N", default_value_t = 100)]
    #[arg(value_parser = number_in::<1, 1000>)]
    limit: u16,
}

impl Command for GamesCommand {
    async fn run(self, cx: &CommandContext<'_>) -> Result<Answer, CommandError> {
        let viewer = cx.session.viewer();
        let player = cx.player_or_own(self.name.as_deref()).await?;
        let records = history::games_of(viewer, player, self.limit.into()).await?;
        let now = viewer.services().now();
        let hidden = viewer.hidden_among(&records);
        let answer = move |records: &[GameRecord]| {
            let table = tables::games(Medium::Command, records, &hidden, now);
            let object = |record: &GameRecord| {
                GameJson::new(&record.summary(), now).with_board_if(!hidden.contains(&record.id))
            };
            Answer::new(
                table.or_else("No games yet."),
                Vec::from_iter(records.iter().map(object)),
            )
        };
        Ok(answer_list(cx.session.services(), records, answer).await)
    }
}

/// List the games being played now
#[derive(clap::Args)]
pub(crate) struct LiveCommand;

impl Command for LiveCommand {
    async fn run(self, cx: &CommandContext<'_>) -> Result<Answer, CommandError> {
        fetch(cx.session.services(), MAX_LISTED).await;
        let games = live_games(cx.session.viewer(), MAX_LISTED);
        Ok(answer_list(cx.session.services(), games, live_answer).await)
    }
}

fn live_answer(games: &[LiveGame]) -> Answer {
    let table = tables::live_games(Medium::Command, games);
    Answer::list(
        table.or_else("Nobody is playing in public just now."),
        games,
        live_json,
    )
}

fn live_json(game: &LiveGame) -> Value {
    json!({
        "name": game.name,
        "mode": game.slot.mode,
        "kind": game.slot.kind.name(),
        "score": game.score,
    })
}

#[derive(Serialize)]
struct MoveJson {
    dir: Direction,
    ms: u64,
    tile: Tile,
}

/// Prints a replay. It writes the moves as it replays them, so that a million of them are never in
/// memory as text.
pub(crate) async fn print_replay(
    id: &str,
    viewer: Viewer<'_>,
    io: &ClientIo<impl Output>,
) -> Result<(), CommandError> {
    let id = history::game_id(id)?;
    let recording = history::recording(viewer, id).await?;
    replay_json(viewer, recording)
        .print(viewer.services(), io)
        .await
}

/// Prints a game as a 2048verse replay. A terminal gets it as text to copy, and not in the file's
/// own encoding.
pub(crate) async fn print_replay_file(
    id: &str,
    viewer: Viewer<'_>,
    io: &ClientIo<impl Output>,
) -> Result<(), CommandError> {
    let Recording { record, playback } = history::recording(viewer, history::game_id(id)?).await?;
    let mode = record.game.mode();
    let refusal = format!("2048verse does not have the rules of {mode}. Use --json instead.");
    let mut pieces = verse::write(playback).ok_or(CommandError::refused(refusal))?;
    loop {
        let next_part = move || {
            (
                String::from_iter(pieces.by_ref().take(MAX_WRITE / 6)),
                pieces,
            )
        };
        let (text, rest) = viewer.services().background().run(next_part).await;
        match (text.is_empty(), io.is_terminal()) {
            (true, true) => return Ok(io.print(Stream::Output, "\n").await?),
            (true, false) => return Ok(()),
            (false, true) => io.print(Stream::Output, &text).await?,
            (false, false) => io.send(Stream::Output, verse::encode(&text)).await?,
        }
        pieces = rest;
    }
}

pub(crate) fn replay_json(viewer: Viewer, Recording { record, playback }: Recording) -> LongJson {
    let head = json!({
        "id": record.id.to_string(),
        "name": viewer.name_of(record.player),
        "kind": record.kind.name(),
        "mode": record.game.mode(),
        "score": record.game.score(),
        "start": playback.game().board().tiles().collect::<Vec<_>>(),
    });
    LongJson::new(head).with_list("moves", moves(playback))
}

/// Yields the moves after the playback's cursor.
pub(super) fn moves(mut playback: Playback) -> impl Iterator<Item = impl Serialize> + Send {
    std::iter::from_fn(move || {
        let turn = playback.advance()?;
        Some(MoveJson {
            dir: turn.dir,
            ms: playback.ms(),
            tile: turn.tile,
        })
    })
}
