//! `live`.

use serde_json::{Value, json};

use super::command::{Answer, Command, CommandContext, CommandError, answer_list};
use super::table::table;
use crate::model::listing::LiveGame;
use crate::service::live_list::{MAX_LISTED, fetch, live_games};
use crate::text::format::number;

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
    let headings = ["NAME", "MODE", "KIND", ">SCORE"];
    let text = table(
        headings,
        games.iter().map(cells),
        "Nobody is playing in public just now.",
    );
    Answer::new(text, Value::from_iter(games.iter().map(object)))
}

fn cells(game: &LiveGame) -> [String; 4] {
    [
        game.name.to_string(),
        game.slot.mode.to_string(),
        game.slot.kind.name().to_owned(),
        number(game.score),
    ]
}

fn object(game: &LiveGame) -> Value {
    json!({
        "name": game.name,
        "mode": game.slot.mode,
        "kind": game.slot.kind.name(),
        "score": game.score,
    })
}
