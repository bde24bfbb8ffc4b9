//! `games`.

use super::command::{Answer, Command, CommandContext, CommandError, answer_list};
use super::game_json::GameJson;
use super::usage::number_in;
use crate::model::record::GameRecord;
use crate::service::history;
use crate::text::table::Medium;
use crate::text::tables;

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
