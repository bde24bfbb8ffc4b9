//! `games`.

use super::command::{Answer, Command, CommandContext, CommandError, answer_list};
use super::game_json::GameJson;
use super::table::table;
use super::usage::number_in;
use crate::model::record::{GameKind, GameRecord, RankStatus};
use crate::model::time::Timestamp;
use crate::service::history;
use crate::text::format::number;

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
        let with_visibility = |record| (viewer.check_game(&record).is_ok(), record);
        let rows = records.into_iter().map(with_visibility).collect();
        Ok(answer_list(cx.session.services(), rows, move |rows| answer(rows, now)).await)
    }
}

/// Each record comes with whether the viewer may see its board.
fn answer(rows: &[(bool, GameRecord)], now: Timestamp) -> Answer {
    let object = |(is_visible, record): &(bool, GameRecord)| {
        GameJson::new(&record.summary(), now).with_board_if(*is_visible)
    };
    let json: Vec<_> = rows.iter().map(object).collect();
    Answer::new(text(rows.iter().map(|(_, record)| record), now), json)
}

pub(super) fn text<'a>(records: impl Iterator<Item = &'a GameRecord>, now: Timestamp) -> String {
    let headings = [
        "GAME",
        "STARTED (UTC)",
        "MODE",
        ">SCORE",
        ">TILE",
        ">MOVES",
        "",
    ];
    let lines = records.map(|record| cells(record, now));
    table(headings, lines, "No games yet.")
}

fn cells(record: &GameRecord, now: Timestamp) -> [String; 7] {
    let bot = if record.kind == GameKind::Bot {
        " (bot)"
    } else {
        ""
    };
    let note = match (record.is_over(now), record.rank_status) {
        (true, RankStatus::Removed) => "removed by an admin",
        (false, RankStatus::Removed) => "in progress, removed by an admin",
        (true, _) => "",
        (false, _) => "in progress",
    };
    [
        record.id.to_string(),
        record.started_at.to_string(),
        format!("{}{bot}", record.slot().title()),
        number(record.game.score()),
        record.game.board().max_tile().to_string(),
        number(record.game.moves().into()),
        note.to_owned(),
    ]
}
