//! Players' news, and the places that it is worked out from.

use super::value::{Row, Value, values};
use super::{Result, Sql};
use crate::game::Mode;
use crate::model::id::{GameId, PlayerId, RaceId};
use crate::model::leaderboard::Placing;
use crate::model::news::{BestPlace, Happening, MAX_NEWS, NewsItem, Overtaker};
use crate::model::record::GameRecord;
use crate::model::time::Day;

/// In the order of [`write_item`] and [`read_item`].
const COLUMNS: &str = "player, kind, event, mode, other, game, place, total, made_at, seen, reason";
const NEWEST_FIRST: &str = "ORDER BY made_at DESC, kind, event, mode";

fn write_item(item: &NewsItem) -> Vec<Value> {
    let (event, mode, placing) = match item.happening {
        Happening::LeadLost(mode, _) => (0, mode, None),
        Happening::FriendPassed(mode, friend) => (friend.player.0, mode, None),
        Happening::GhostBeaten(race, _) => (race.0, Mode::Classic, None),
        Happening::PlaceLost(mode, placing, _) => (0, mode, Some(placing)),
        Happening::DailyEnded(day, placing) => (day.0, Mode::Classic, Some(placing)),
        Happening::RaceEnded(race, placing) => (race.0, Mode::Classic, Some(placing)),
        Happening::GameRemoved(game, _) | Happening::GameRestored(game, _) => {
            (game.0, Mode::Classic, None)
        }
        Happening::Renamed => (0, Mode::Classic, None),
    };
    let place_or_score = match item.happening {
        Happening::GameRemoved(_, score) | Happening::GameRestored(_, score) => score,
        _ => placing.map_or(0, |placing| placing.rank as u64),
    };
    let other = item.happening.overtaker();
    values![
        item.player,
        item.happening.kind(),
        event,
        mode,
        other.map_or(item.player, |other| other.player),
        other.map_or(0, |other| other.game.0),
        place_or_score,
        placing.map_or(0, |placing| placing.total),
        item.at,
        item.is_seen,
        item.reason.as_str(),
    ]
}

/// `None` for a kind or a mode that only a newer release knows.
fn read_item(row: &mut Row) -> Result<Option<NewsItem>> {
    let player = row.get()?;
    let kind: String = row.get()?;
    let event = row.get()?;
    let Ok(mode) = row.get() else {
        return Ok(None);
    };
    let other = Overtaker {
        player: row.get()?,
        game: row.get()?,
    };
    let place_or_score: u64 = row.get()?;
    let placing = Placing {
        rank: place_or_score as usize,
        total: row.get()?,
    };
    let happening = match kind.as_str() {
        "lead" => Happening::LeadLost(mode, other),
        "friend" => Happening::FriendPassed(mode, other),
        "ghost" => Happening::GhostBeaten(RaceId(event), other),
        "top_ten" => Happening::PlaceLost(mode, placing, other),
        "daily" => Happening::DailyEnded(Day(event), placing),
        "race" => Happening::RaceEnded(RaceId(event), placing),
        "removed" => Happening::GameRemoved(GameId(event), place_or_score),
        "restored" => Happening::GameRestored(GameId(event), place_or_score),
        "renamed" => Happening::Renamed,
        _ => return Ok(None),
    };
    Ok(Some(NewsItem {
        player,
        happening,
        at: row.get()?,
        is_seen: row.get()?,
        reason: row.get()?,
    }))
}

impl Sql {
    /// Newest first. It has one item more than is kept, if there are that many.
    pub async fn news_of(&mut self, player: PlayerId) -> Result<Vec<NewsItem>> {
        let text = format!("SELECT {COLUMNS} FROM news WHERE player = ? {NEWEST_FIRST} LIMIT ?");
        let found = self.rows(&text, values![player, MAX_NEWS + 1], read_item);
        Ok(found.await?.into_iter().flatten().collect())
    }

    /// Each item takes the place of an earlier one about the same thing.
    pub async fn put_news(&mut self, items: &[NewsItem]) -> Result<()> {
        let text = format!(
            "INSERT INTO news ({COLUMNS}) {{rows}} ON CONFLICT (player, kind, event, mode)
             DO UPDATE SET other = excluded.other, game = excluded.game, place = excluded.place,
                total = excluded.total, made_at = excluded.made_at, seen = excluded.seen,
                reason = excluded.reason"
        );
        self.run_many(&text, items.iter().map(write_item).collect())
            .await?;
        Ok(())
    }

    /// Tells each entrant whose score this challenger's game has passed, if it is the first to.
    pub async fn put_beaten_ghosts(&mut self, race: RaceId, challenge: &GameRecord) -> Result<()> {
        let text = format!(
            "INSERT INTO news ({COLUMNS})
             SELECT player, 'ghost', race, 'classic', ?, ?, 0, 0, ?, 0, '' FROM results
             WHERE race = ? AND score BETWEEN 1 AND ? - 1
             AND EXISTS (SELECT 1 FROM players WHERE id = results.player {})
             ON CONFLICT DO NOTHING",
            self.held_unless_locked()
        );
        let score = challenge.game.score();
        let row = values![
            challenge.player,
            challenge.id,
            challenge.scored_at,
            race,
            score
        ];
        self.run(&text, row).await
    }

    /// An item that a later one has replaced since stays unseen.
    pub async fn mark_news_seen(&mut self, items: &[NewsItem]) -> Result<()> {
        let text = "UPDATE news SET seen = 1 FROM ({rows}) AS v
                    WHERE player = v.column1 AND kind = v.column2 AND event = v.column3
                    AND mode = v.column4 AND made_at = v.column9";
        let rows = items.iter().map(write_item).collect();
        self.run_many(text, rows).await.map(drop)
    }

    pub async fn trim_news(&mut self, player: PlayerId) -> Result<()> {
        let text = format!(
            "DELETE FROM news WHERE player = ? AND (kind, event, mode) NOT IN
                (SELECT kind, event, mode FROM news WHERE player = ? {NEWEST_FIRST} LIMIT ?)"
        );
        self.run(&text, values![player, player, MAX_NEWS]).await
    }

    pub async fn best_places_of(&mut self, player: PlayerId) -> Result<Vec<BestPlace>> {
        let text = "SELECT mode, place FROM best_places WHERE player = ?";
        let found = self.rows(text, values![player], |row| {
            let mode = row.get().ok();
            let place = row.get()?;
            Ok(mode.map(|mode| BestPlace {
                player,
                mode,
                place,
            }))
        });
        Ok(found.await?.into_iter().flatten().collect())
    }

    /// Keeps those that are better than the stored ones.
    pub async fn raise_best_places(&mut self, places: &[BestPlace]) -> Result<()> {
        let text = "INSERT INTO best_places (player, mode, place) {rows} ON CONFLICT (player, mode)
                    DO UPDATE SET place = excluded.place WHERE excluded.place < best_places.place";
        let rows = places
            .iter()
            .map(|best| values![best.player, best.mode, best.place]);
        self.run_many(text, rows.collect()).await.map(drop)
    }

    pub async fn clear_best_places(&mut self, player: PlayerId) -> Result<()> {
        self.run("DELETE FROM best_places WHERE player = ?", values![player])
            .await
    }

    /// Deletes the news that a removed game made, and the places that it gave its player.
    pub(super) async fn remove_news_of(&mut self, player: PlayerId, game: GameId) -> Result<()> {
        let text = "DELETE FROM news WHERE other = ? AND game = ?";
        self.run(text, values![player, game]).await?;
        self.clear_best_places(player).await
    }

    /// What the two did to each other is no longer news.
    pub(super) async fn merge_news(&mut self, joiner: PlayerId, host: PlayerId) -> Result<()> {
        let text =
            "DELETE FROM news WHERE player IN (?, ?) AND other IN (?, ?) AND player <> other";
        self.run(text, values![joiner, host, joiner, host]).await?;
        self.run(
            "UPDATE news SET other = ? WHERE other = ?",
            values![host, joiner],
        )
        .await?;
        let text = "UPDATE news SET player = ? WHERE player = ? AND (kind, event, mode) NOT IN
                    (SELECT kind, event, mode FROM news WHERE player = ?)";
        self.run(text, values![host, joiner, host]).await
    }
}
