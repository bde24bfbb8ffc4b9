//! Games that an admin has taken off the leaderboards, and the places that erased players keep in
//! past dailies and races.
//!
//! A race's results are always worked out again from the first results and the games that are
//! removed now, so removals can be undone in any order.

use crate::game::{Board, Game};
use crate::model::id::{GameId, IdMap, PlayerId, RaceId};
use crate::model::play::{ErasedPlace, GameRecord, GameSlot, RankStatus};
use crate::model::races::standings::merit;
use crate::model::races::{Race, RaceFormat, RaceResult, Runner, without};
use crate::model::time::{Day, Timestamp};
use crate::store::play::OF_RACE;
use crate::store::races::results::ResultsTable;
use crate::store::value::{Value, rows_of, values};
use crate::store::{LockKey, Result, Sql, StoreError};

/// The columns of a game that can be read even if its board or its moves are damaged.
#[derive(Clone, Copy)]
pub(crate) struct ModeratedGame {
    pub id: GameId,
    pub player: PlayerId,
    pub slot: GameSlot,
    pub score: u64,
    pub status: RankStatus,
}

rows_of! {
    ModeratedGame { id, player, slot, score, status }
    ErasedPlace { game, slot, started_at, score, is_removed }
}

const COLUMNS: &str = "game, kind, event, started_at, score, scored_at, moves, board";

impl Sql {
    pub async fn moderated_game(&mut self, id: GameId) -> Result<Option<ModeratedGame>> {
        let text = "SELECT id, player, kind, event, mode, score, standing FROM current_games
                    WHERE id = ?";
        self.one(text, values![id]).await
    }

    /// Returns the rank status of each of these games that is stored.
    pub async fn rank_statuses(&mut self, games: &[GameId]) -> Result<Vec<(GameId, RankStatus)>> {
        let text = "SELECT id, standing FROM games WHERE id = ANY(?)";
        let found = self.rows(text, values![games], |row| {
            let id = row.get()?;
            Ok(RankStatus::from_repr(row.get()?).map(|status| (id, status)))
        });
        Ok(found.await?.into_iter().flatten().collect())
    }

    pub async fn remove_game(&mut self, game: &ModeratedGame) -> Result<()> {
        self.remove_news_of(game.player, game.id).await?;
        self.set_rank_status(game, RankStatus::Removed).await
    }

    /// Undoes the removal of a game, and returns the status that it has again.
    pub async fn restore_game(&mut self, game: &ModeratedGame) -> Result<RankStatus> {
        let mut status = RankStatus::Ranked;
        if let Some(race) = game.slot.kind.race() {
            let text = "SELECT lane FROM entrants WHERE race = ? AND player = ?";
            let lane: Option<i64> = self.one(text, values![race, game.player]).await?;
            if lane.is_none() {
                status = RankStatus::Challenge;
            }
        }
        self.set_rank_status(game, status).await?;
        Ok(status)
    }

    async fn set_rank_status(&mut self, game: &ModeratedGame, status: RankStatus) -> Result<()> {
        let text = "UPDATE games SET standing = ? WHERE id = ?";
        self.run(text, values![status as i64, game.id]).await?;
        // If the player has yet to hear of the change before this one, it would now mislead them.
        let text = "UPDATE news SET seen = 1
                    WHERE player = ? AND kind IN ('removed', 'restored') AND event = ?";
        self.run(text, values![game.player, game.id]).await?;
        self.apply_removals_in(game.slot).await
    }

    /// Takes an erased player's place away, or gives it back.
    pub async fn set_erased_place_removed(
        &mut self,
        place: &ErasedPlace,
        is_removed: bool,
    ) -> Result<()> {
        let text = "UPDATE erased_scores SET removed = ? WHERE game = ?";
        self.run(text, values![is_removed, place.game]).await?;
        self.apply_removals_in(place.slot).await
    }

    async fn apply_removals_in(&mut self, slot: GameSlot) -> Result<()> {
        let Some(race) = slot.kind.race() else {
            return Ok(());
        };
        self.lock(&[LockKey::Race(race)]).await?;
        self.apply_removals(race).await
    }

    /// Lists a player's games that have been taken out of a race's results.
    pub async fn removed_runs_of(&mut self, player: PlayerId) -> Result<Vec<(RaceId, GameId)>> {
        let text = "SELECT race, game FROM first_results WHERE player = ? AND NOT EXISTS (
                        SELECT 1 FROM results
                        WHERE results.race = first_results.race AND results.player = ?)
                    ORDER BY race";
        self.all(text, values![player, player]).await
    }

    /// Takes a removed game out of a race's original results too. Call it before that game is
    /// deleted or becomes a second attempt, or the next change to the race would undo the removal's
    /// effect on the others.
    pub async fn make_removal_final(&mut self, race: RaceId, game: GameId) -> Result<()> {
        self.lock(&[LockKey::Race(race)]).await?;
        let first = self.results_in(ResultsTable::First, race).await?;
        let first = without(&first, &[game], &[]);
        self.replace_results(ResultsTable::First, &[(race, first)])
            .await
    }

    /// Brings a race's results and its runners' ratings into line with the games that are removed.
    pub async fn apply_removals(&mut self, race: RaceId) -> Result<()> {
        let text = &format!("SELECT id FROM games WHERE {OF_RACE} AND standing = 3");
        let removed: Vec<GameId> = self.all(text, values![race]).await?;
        let mut current = self.results_of(race).await?;
        let mut first = self.results_in(ResultsTable::First, race).await?;
        let has_changed_before = !first.is_empty();
        if !has_changed_before {
            first.clone_from(&current);
        }
        let erased_places = self.removed_erased_places(race, &first).await?;
        let mut wanted = without(&first, &removed, &erased_places);
        if wanted == current {
            return Ok(());
        }
        if !has_changed_before {
            self.replace_results(ResultsTable::First, &[(race, first.clone())])
                .await?;
        }

        // Ratings are locked in the order of their players. At most one of the two lists has
        // changes of rating.
        current.sort_by_key(|result| result.player);
        wanted.sort_by_key(|result| result.player);
        for result in &current {
            if let Some(change) = result.rating_change {
                self.take_back_rating(result.player, change).await?;
            }
        }
        for result in &wanted {
            if let Some(change) = result.rating_change {
                self.give_back_rating(result.player, change).await?;
            }
        }
        let players: Vec<_> = first.iter().map(|result| result.player).collect();
        let text = "DELETE FROM news WHERE kind = 'race' AND event = ? AND player = ANY(?)";
        self.run(text, values![race, &*players]).await?;
        self.replace_results(ResultsTable::Current, &[(race, wanted)])
            .await
    }

    /// Lists the places that erased players hold, newest first.
    pub async fn erased_places(&mut self, limit: usize) -> Result<Vec<ErasedPlace>> {
        self.erased_places_by(
            "ORDER BY started_at DESC, game DESC LIMIT ?",
            values![limit],
        )
        .await
    }

    /// Reads an erased player's place, and locks it until this transaction ends.
    pub async fn lock_erased_place(&mut self, game: GameId) -> Result<Option<ErasedPlace>> {
        let choice = format!("WHERE game = ? {}", self.for_update());
        Ok(self.erased_places_by(&choice, values![game]).await?.pop())
    }

    async fn erased_places_by(
        &mut self,
        choice: &str,
        values: Vec<Value>,
    ) -> Result<Vec<ErasedPlace>> {
        let text = format!(
            "SELECT game, kind, event, 'classic', started_at, score, removed
             FROM erased_scores {choice}"
        );
        self.all(&text, values).await
    }

    /// Returns the places in a race that an admin has taken from erased runners. Those runners have
    /// no row in `results`, so their places are worked out from their runs.
    pub async fn removed_erased_places(
        &mut self,
        race: RaceId,
        results: &[RaceResult],
    ) -> Result<Vec<usize>> {
        let text = "SELECT format, board, score, scored_at, scored_at - started_at
                    FROM erased_scores JOIN races ON id = event
                    WHERE kind = 'race' AND event = ? AND erased_scores.removed = 1";
        let removed = self.rows(text, values![race], |row| {
            let (format, board): (RaceFormat, String) = row.get()?;
            let (score, (scored_at, ms)): (u64, (Timestamp, u64)) = row.get()?;
            let tile = board.parse().map_or(0, |board: Board| board.max_tile());
            let goal_ms = format.goal().filter(|&goal| goal <= tile).map(|_| ms);
            Ok((merit(goal_ms, score), scored_at))
        });
        let mut places = Vec::new();
        for (own_merit, scored_at) in removed.await? {
            let text =
                &format!("SELECT player FROM current_games WHERE {OF_RACE} AND scored_at <= ?");
            let sooner: Vec<PlayerId> = self.all(text, values![race, scored_at]).await?;
            let is_ahead = |other: &&RaceResult| {
                (
                    merit(other.goal_ms, other.score),
                    sooner.contains(&other.player),
                ) > (own_merit, false)
            };
            let last_ahead = results.iter().filter(is_ahead).map(|it| it.place).max();
            places.push(last_ahead.unwrap_or(0) + 1);
        }
        Ok(places)
    }

    /// Keeps a player's scores in past dailies and races, without their name. Call it just before
    /// the player is deleted.
    pub async fn keep_past_scores(&mut self, player: PlayerId, today: Day) -> Result<()> {
        let condition = "player = ? AND standing = 0 AND moves > 0
            AND ((kind = 'daily' AND event < ?)
                OR id IN (SELECT game FROM results WHERE player = ?))";
        let records = self.records_where(condition, values![player, today, player]);
        let row = |record: GameRecord| {
            values![
                record.id,
                record.kind.name(),
                record.kind.event(),
                record.started_at,
                record.game.score(),
                record.scored_at,
                record.game.moves(),
                record.game.board().to_string(),
            ]
        };
        let rows = records.await?.into_iter().map(row).collect();
        let text = format!("INSERT INTO erased_scores ({COLUMNS}) {{rows}} ON CONFLICT DO NOTHING");
        self.run_many(&text, rows).await
    }

    /// Lists the runners whom erased players have left in these races.
    pub async fn erased_runners(&mut self, races: &[Race]) -> Result<Vec<(RaceId, Runner)>> {
        let races: IdMap<_, _> = races.iter().map(|race| (race.id, race)).collect();
        let ids: Vec<_> = races.keys().copied().collect();
        let text = "SELECT event, board, score, moves, scored_at - started_at FROM erased_scores
                    WHERE kind = 'race' AND event = ANY(?) AND removed = 0";
        self.rows(text, values![&*ids], |row| {
            let damaged = || StoreError::Damaged("board");
            let race = races.get(&row.get::<RaceId>()?).ok_or_else(damaged)?;
            let board: Board = row.get::<String>()?.parse().map_err(|_| damaged())?;
            let game = Game::resume(race.format.mode(), race.seed, board, row.get()?, row.get()?);
            Ok((
                race.id,
                Runner::erased(race.format, game.map_err(|_| damaged())?, row.get()?),
            ))
        })
        .await
    }

    /// Lists the scores that erased players made in a past daily, each with its time.
    pub async fn erased_scores_on(&mut self, day: Day) -> Result<Vec<(u64, Timestamp)>> {
        let text = "SELECT score, scored_at FROM erased_scores
                    WHERE kind = 'daily' AND event = ? AND removed = 0";
        self.all(text, values![day]).await
    }
}
