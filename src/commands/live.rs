//! `live`.

use serde_json::{Value, json};

use super::command::{Answer, Command, CommandContext, CommandError, answer_list};
use crate::model::listing::LiveGame;
use crate::service::live_list::{MAX_LISTED, fetch, live_games};
use crate::text::table::Medium;
use crate::text::tables;

/// List the games being played now
#[derive(clap::Args)]
pub(crate) struct LiveCommand;

impl Command for LiveCommand {
    async fn run(self, cx: &CommandContext<'_>) -> Result<Answer, CommandError> {
        fetch(cx.session.services(), MAX_LISTED).await;
        let games = live_games(cx.session.viewer(), MAX_LISTED);
        Ok(answer_list(cx.session.services(), games, answer).await)
    }
}

fn answer(games: &[LiveGame]) -> Answer {
    let table = tables::live_games(Medium::Command, games);
    Answer::list(
        table.or_else("Nobody is playing in public just now."),
        games,
        object,
    )
}

fn object(game: &LiveGame) -> Value {
    json!({
        "name": game.name,
        "mode": game.slot.mode,
        "kind": game.slot.kind.name(),
        "score": game.score,
    })
}
