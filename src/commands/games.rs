//! `games`.

use super::command::{Answer, Command, CommandContext, CommandError};
use super::game_json::GameJson;
use super::table::table;
use crate::model::record::{GameKind, GameRecord};
use crate::model::time::Timestamp;
use crate::service::history;
use crate::text::format::number;

/// List your games, or another player's
#[derive(clap::Args)]
pub(crate) struct GamesCommand {
    name: Option<String>,
    /// How many
    #[arg(long, value_name = "N", default_value_t = 100)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=1000))]
    limit: u16,
}

impl Command for GamesCommand {
    async fn run(self, cx: &CommandContext<'_>) -> Result<Answer, CommandError> {
        let viewer = cx.session.viewer();
        let player = match &self.name {
            Some(name) => history::player_named(viewer, name).await?,
            None => cx.session.player(),
        };
        let records = history::games_of(viewer, player, self.limit.into()).await?;
        let now = viewer.services().now();
        let headings = [
            "GAME",
            "STARTED (UTC)",
            "MODE",
            ">SCORE",
            ">TILE",
            ">MOVES",
            "",
        ];
        let text = table(
            headings,
            records.iter().map(|record| cells(record, now)),
            "No games yet.",
        );
        let json: Vec<_> = records
            .iter()
            .map(|record| GameJson::seen_by(viewer, record))
            .collect();
        Ok(Answer::new(text, json))
    }
}

fn cells(record: &GameRecord, now: Timestamp) -> [String; 7] {
    let bot = if record.kind == GameKind::Bot {
        " (bot)"
    } else {
        ""
    };
    [
        record.id.to_string(),
        record.started_at.to_string(),
        format!("{}{bot}", record.slot().title()),
        number(record.game.score()),
        record.game.board().max_tile().to_string(),
        number(record.game.moves().into()),
        if record.is_over(now) {
            ""
        } else {
            "in progress"
        }
        .to_owned(),
    ]
}
