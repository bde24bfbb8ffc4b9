//! Commands that only look: `top`, `games`, `live` and `hint`.

use serde_json::json;

use super::json::GameJson;
use super::syntax::Top;
use super::{Answer, table};
use crate::game::{Game, value_of};
use crate::hub::PlayerSession;
use crate::model::advice::RatedMove;
use crate::model::listing::LiveGame;
use crate::model::ranking::{Category, LeaderboardRow};
use crate::model::record::{GameKind, GameRecord};
use crate::session::link::ClientIo;
use crate::session::{Failure, Output};
use crate::ui::format::number;

const MAX_LIVE: usize = 1000;

pub(super) fn top(top: &Top, visit: &PlayerSession) -> Result<Answer, Failure> {
    let category = match (top.category, top.bots) {
        (Category::Daily, _) if top.week => {
            return Err(Failure::Usage("error: the daily is ranked by day; leave out --week".into()));
        }
        (Category::Solo(mode), true) => Category::Bots(mode),
        (_, true) => {
            return Err(Failure::Usage(
                "error: bots play only the modes; leave out --bots, or name a mode".into(),
            ));
        }
        (category, false) => category,
    };
    let rows = visit.page(category.leaderboard(top.week, visit.hub.now().day()), 0, top.limit.into()).rows;
    let line = |LeaderboardRow { rank, name, entry, live }: &LeaderboardRow| {
        let (tile, live) = (value_of(entry.max_exponent), if *live { "live" } else { "" });
        [
            rank.to_string(),
            name.to_string(),
            number(entry.score),
            tile.to_string(),
            number(entry.moves.into()),
            entry.game.to_string(),
            live.into(),
        ]
    };
    let object = |LeaderboardRow { rank, name, entry, live }: &LeaderboardRow| {
        json!({
            "rank": rank, "name": name, "score": entry.score, "max_tile": value_of(entry.max_exponent),
            "moves": entry.moves, "game": entry.game.to_string(), "live": live,
        })
    };
    let text = table(
        [">RANK", "NAME", ">SCORE", ">TILE", ">MOVES", "GAME", ""],
        rows.iter().map(line),
        "Nobody has a score here yet.",
    );
    Ok(Answer::new(text, rows.iter().map(object).collect::<Vec<_>>()))
}

pub(super) async fn games(
    name: Option<&str>,
    limit: usize,
    visit: &PlayerSession,
) -> Result<Answer, Failure> {
    let player = match name {
        Some(name) => visit.player_named(name).await?,
        None => visit.player,
    };
    let records = visit.games_of(player, limit).await?;
    let line = |record: &GameRecord| {
        let GameRecord { game, .. } = record;
        let title = if record.kind == GameKind::Bot {
            format!("{} (bot)", game.mode())
        } else {
            record.slot().title().into()
        };
        let state = if record.is_over(visit.hub.now()) { "" } else { "in progress" };
        let (tile, moves) = (game.board().max_tile().to_string(), number(game.moves().into()));
        [
            record.id.to_string(),
            record.started_at.to_string(),
            title,
            number(game.score()),
            tile,
            moves,
            state.into(),
        ]
    };
    let text = table(
        ["GAME", "STARTED (UTC)", "MODE", ">SCORE", ">TILE", ">MOVES", ""],
        records.iter().map(line),
        "No games yet.",
    );
    Ok(Answer::new(text, records.iter().map(|record| GameJson::seen_by(visit, record)).collect::<Vec<_>>()))
}

pub(super) fn live(visit: &PlayerSession) -> Answer {
    let games = visit.live_games(MAX_LIVE);
    let line = |game: &LiveGame| {
        [game.name.to_string(), game.slot.mode.to_string(), game.slot.kind.name().into(), number(game.score)]
    };
    let object = |game: &LiveGame| json!({ "name": game.name, "mode": game.slot.mode, "kind": game.slot.kind.name(), "score": game.score });
    let text = table(
        ["NAME", "MODE", "KIND", ">SCORE"],
        games.iter().map(line),
        "Nobody is playing in public just now.",
    );
    Answer::new(text, games.iter().map(object).collect::<Vec<_>>())
}

pub(super) async fn hint(
    game: Game,
    visit: &PlayerSession,
    link: &mut ClientIo<impl Output>,
) -> Result<Answer, Failure> {
    let pending = visit.hint(game.mode(), *game.board())?;
    let advice = loop {
        match (pending.take(), link.inbox.stop()) {
            (Some(advice), _) => break advice,
            (None, Some(stop)) => return Err(stop.into()),
            (None, None) => link.wait(None).await,
        }
    };
    let best = advice.best().map(|best| best.dir);
    let line = |rated: &RatedMove| [rated.dir.name().to_owned(), format!("{:.1}", rated.value)];
    let mut text =
        table(["MOVE", ">VALUE"], advice.moves.iter().map(line), "No move is legal: the game is over.");
    if let Some(best) = best {
        text = format!(
            "Best move: {}\n\n{text}\n\nA value is how the position stands after the move, from 0 (lost) to 100.",
            best.name()
        );
    }
    let object = |rated: &RatedMove| json!({ "dir": rated.dir, "value": (f64::from(rated.value) * 1e3).round() / 1e3 });
    Ok(Answer::new(
        text,
        json!({ "best": best, "moves": advice.moves.iter().map(object).collect::<Vec<_>>() }),
    ))
}
