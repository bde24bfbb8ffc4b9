//! Who follows or blocks whom, and each player's news.

use super::value::{Row, Value, values};
use super::{Result, Sql};
use crate::game::Mode;
use crate::model::friends::{
    BestPlace, Friendship, Happening, MAX_FRIENDS, MAX_NEWS, NewsItem, Overtaker,
};
use crate::model::id::{GameId, PlayerId, RaceId};
use crate::model::play::GameRecord;
use crate::model::races::MAX_BLOCKS;
use crate::model::rankings::Placing;
use crate::model::time::Day;

fn write_friendship(friendship: &Friendship) -> Vec<Value> {
    let modes: Vec<_> = friendship.ahead_in.iter().map(|mode| mode.name()).collect();
    values![friendship.player, friendship.friend, modes.join(" ")]
}

/// The columns of `news`, in the order of [`write_item`] and [`read_item`].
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
        Happening::Renamed | Happening::KeyAdded => (0, Mode::Classic, None),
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
        other.map(|other| other.game),
        place_or_score,
        placing.map_or(0, |placing| placing.total),
        item.at,
        item.is_seen,
        item.reason.as_str(),
    ]
}

/// Reads an item of news. Returns `None` if only a newer release knows its kind or its mode.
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
        "key_added" => Happening::KeyAdded,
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
    pub async fn friendships_of(&mut self, players: &[PlayerId]) -> Result<Vec<Friendship>> {
        let text = "SELECT player, friend, ahead_in FROM follows WHERE player = ANY(?)";
        self.rows(text, values![players], |row| {
            Ok(Friendship {
                player: row.get()?,
                friend: row.get()?,
                ahead_in: row
                    .get::<String>()?
                    .split(' ')
                    .flat_map(str::parse)
                    .collect(),
            })
        })
        .await
    }

    pub async fn friends_of(&mut self, player: PlayerId) -> Result<Vec<PlayerId>> {
        self.all(
            "SELECT friend FROM follows WHERE player = ?",
            values![player],
        )
        .await
    }

    pub async fn follow(&mut self, friendship: &Friendship) -> Result<()> {
        let text = "INSERT INTO follows (player, friend, ahead_in) VALUES (?, ?, ?)
                    ON CONFLICT DO NOTHING";
        self.run(text, write_friendship(friendship)).await
    }

    pub async fn unfollow(&mut self, player: PlayerId, friend: PlayerId) -> Result<()> {
        let text = "DELETE FROM follows WHERE player = ? AND friend = ?";
        self.run(text, values![player, friend]).await
    }

    /// Writes `ahead_in`, for those of the friendships that still exist.
    pub async fn update_friendships(&mut self, friendships: &[Friendship]) -> Result<()> {
        let text = "UPDATE follows SET ahead_in = v.column3 FROM ({rows}) AS v
                    WHERE player = v.column1 AND friend = v.column2";
        let rows = friendships.iter().map(write_friendship).collect();
        self.run_many(text, rows).await
    }

    /// Whoever followed or blocked the joiner now follows or blocks the host. The host also gets as
    /// many of the joiner's friends and blocks as there is room for.
    pub async fn merge_follows_and_blocks(
        &mut self,
        joiner: PlayerId,
        host: PlayerId,
    ) -> Result<()> {
        let (friends, blocks) = (self.friends_of(host).await?, self.blocked_by(host).await?);
        for (table, other, more, room) in [
            (
                "follows",
                "friend",
                ", ahead_in",
                MAX_FRIENDS.saturating_sub(friends.len()),
            ),
            (
                "blocks",
                "blocked",
                "",
                MAX_BLOCKS.saturating_sub(blocks.len()),
            ),
        ] {
            let insert = format!("INSERT INTO {table} (player, {other}{more})");
            let text = format!(
                "{insert} SELECT player, ?{more} FROM {table} WHERE {other} = ? AND player <> ?
                 ON CONFLICT DO NOTHING"
            );
            self.run(&text, values![host, joiner, host]).await?;
            let text = format!(
                "{insert} SELECT ?, {other}{more} FROM {table} WHERE player = ? AND {other} <> ?
                 AND {other} NOT IN (SELECT {other} FROM {table} WHERE player = ?) LIMIT ?"
            );
            self.run(&text, values![host, joiner, host, host, room])
                .await?;
        }
        Ok(())
    }

    pub async fn blocked_by(&mut self, player: PlayerId) -> Result<Vec<PlayerId>> {
        let text = "SELECT blocked FROM blocks WHERE player = ?";
        self.all(text, values![player]).await
    }

    /// Lists, for each of these players, all whom they block, and up to as many of those who block them. Any
    /// further blockers are shown the player's offers, but cannot accept them.
    pub async fn avoided_by(&mut self, players: &[PlayerId]) -> Result<Vec<(PlayerId, PlayerId)>> {
        let blockers = "(SELECT player FROM blocks WHERE blocked = players.id LIMIT ?)";
        let of_blockers = if self.is_postgres() {
            format!(
                "SELECT id, player FROM (SELECT id FROM players WHERE id = ANY(?)) AS players, LATERAL {blockers} AS blockers"
            )
        } else {
            format!(
                "SELECT id, player FROM players CROSS JOIN blocks
                     WHERE id = ANY(?) AND player IN {blockers} AND blocked = id"
            )
        };
        let text =
            format!("SELECT player, blocked FROM blocks WHERE player = ANY(?) UNION {of_blockers}");
        self.all_among(&text, values![players, players, MAX_BLOCKS])
            .await
    }

    pub async fn block(&mut self, player: PlayerId, other: PlayerId) -> Result<()> {
        let text = "INSERT INTO blocks (player, blocked) VALUES (?, ?) ON CONFLICT DO NOTHING";
        self.run(text, values![player, other]).await
    }

    pub async fn unblock(&mut self, player: PlayerId, other: PlayerId) -> Result<()> {
        let text = "DELETE FROM blocks WHERE player = ? AND blocked = ?";
        self.run(text, values![player, other]).await
    }

    /// Lists these players' news, newest first. For each it reads one item more than is kept, so that the
    /// caller can tell when to trim.
    pub async fn news_of(&mut self, players: &[PlayerId]) -> Result<Vec<NewsItem>> {
        let text = format!(
            "SELECT {COLUMNS} FROM
                (SELECT *, ROW_NUMBER() OVER (PARTITION BY player {NEWEST_FIRST}) AS number
                 FROM news WHERE player = ANY(?)) AS items
             WHERE number <= ? ORDER BY number"
        );
        let found = self.rows(&text, values![players, MAX_NEWS + 1], read_item);
        Ok(found.await?.into_iter().flatten().collect())
    }

    /// Stores items of news. Each replaces any earlier item about the same thing.
    pub async fn put_news(&mut self, items: &[NewsItem]) -> Result<()> {
        let text = format!(
            "INSERT INTO news ({COLUMNS}) {{rows}} ON CONFLICT (player, kind, event, mode)
             DO UPDATE SET other = excluded.other, game = excluded.game, place = excluded.place,
                total = excluded.total, made_at = excluded.made_at, seen = excluded.seen,
                reason = excluded.reason"
        );
        self.run_many(&text, items.iter().map(write_item).collect())
            .await
    }

    /// Adds an item of news for each entrant whose run one of these challenges is the first to beat. A run that
    /// has made the goal is beaten only by a quicker one.
    pub async fn put_beaten_ghosts(&mut self, challenges: &[&GameRecord]) -> Result<()> {
        let text = format!(
            "INSERT INTO news ({COLUMNS})
             SELECT player, 'ghost', race, 'classic', column1, column2, 0, 0, column3, 0, ''
             FROM ({{rows}}) AS v CROSS JOIN results
             WHERE race = column4 AND score > 0 AND CASE WHEN goal_ms > 0
                THEN column6 BETWEEN 1 AND goal_ms - 1 ELSE column6 > 0 OR score < column5 END
             AND EXISTS (SELECT 1 FROM players WHERE id = results.player {})
             ON CONFLICT DO NOTHING",
            self.held_unless_locked()
        );
        let row = |it: &&GameRecord| {
            let is_at_goal = it.kind.is_goal_reached(&it.game);
            let goal_ms = is_at_goal.then_some(it.played_ms.max(1));
            values![
                it.player,
                it.id,
                it.scored_at,
                it.kind.race(),
                it.game.score(),
                goal_ms
            ]
        };
        self.run_many(&text, challenges.iter().map(row).collect())
            .await
    }

    /// Marks items of news as seen. An item that has been replaced meanwhile stays unseen.
    pub async fn mark_news_seen(&mut self, items: &[NewsItem]) -> Result<()> {
        let text = "UPDATE news SET seen = 1 FROM ({rows}) AS v
                    WHERE player = v.column1 AND kind = v.column2 AND event = v.column3
                    AND mode = v.column4 AND made_at = v.column9";
        let rows = items.iter().map(write_item).collect();
        self.run_many(text, rows).await
    }

    pub async fn trim_news(&mut self, player: PlayerId) -> Result<()> {
        let text = format!(
            "DELETE FROM news WHERE player = ? AND (kind, event, mode) NOT IN
                (SELECT kind, event, mode FROM news WHERE player = ? {NEWEST_FIRST} LIMIT ?)"
        );
        self.defer(&text, values![player, player, MAX_NEWS]).await
    }

    pub async fn best_places_of(&mut self, players: &[PlayerId]) -> Result<Vec<BestPlace>> {
        let text = "SELECT player, mode, place FROM best_places WHERE player = ANY(?)";
        let found = self.rows(text, values![players], |row| {
            let (player, mode, place) = (row.get()?, row.get().ok(), row.get()?);
            Ok(mode.map(|mode| BestPlace {
                player,
                mode,
                place,
            }))
        });
        Ok(found.await?.into_iter().flatten().collect())
    }

    /// Stores those of these places that are better than the player's stored ones.
    pub async fn raise_best_places(&mut self, places: &[BestPlace]) -> Result<()> {
        let text = "INSERT INTO best_places (player, mode, place) {rows} ON CONFLICT (player, mode)
                    DO UPDATE SET place = excluded.place WHERE excluded.place < best_places.place";
        let rows = places
            .iter()
            .map(|best| values![best.player, best.mode, best.place]);
        self.run_many(text, rows.collect()).await
    }

    pub async fn clear_best_places(&mut self, players: &[PlayerId]) -> Result<()> {
        self.defer(
            "DELETE FROM best_places WHERE player = ANY(?)",
            values![players],
        )
        .await
    }

    /// Deletes the news that a removed game made, and the places that it gave its player.
    pub(super) async fn remove_news_of(&mut self, player: PlayerId, game: GameId) -> Result<()> {
        let text = "DELETE FROM news WHERE other = ? AND game = ?";
        self.run(text, values![player, game]).await?;
        self.clear_best_places(&[player]).await
    }

    /// Moves the joiner's news to the host, and deletes what the two did to each other.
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
