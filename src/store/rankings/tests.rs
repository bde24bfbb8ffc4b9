//! Whatever happens to a history, and whenever it is totalled, the totals say what its games say.

use std::cmp::Reverse;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::PlayerFilter;
use crate::config::Database;
use crate::game::Mode;
use crate::model::id::{GameId, PlayerId};
use crate::model::play::{GameKind, GameRecord, RankStatus};
use crate::model::rankings::{
    Among, FastestTimes, ModeStats, PlayerTotals, RaceRecord, TableId, TableQuery,
};
use crate::model::time::{Day, Timestamp};
use crate::store::Sql;
use crate::store::tests::{
    ADA, BOB, HERE, NOW, ended, new_player, new_postgres, on_both_engines, play, record, save,
    save_as, start,
};
use crate::store::value::values;

const END: Timestamp = Timestamp(i64::MAX);

/// Returns a player's figures from these totals, and from all that the totals lack.
async fn figures(
    sql: &mut Sql,
    player: PlayerId,
    mut totals: PlayerTotals,
) -> (Option<ModeStats>, RaceRecord) {
    let (games, races) = sql.play_after(player, &totals, END).await.unwrap();
    totals.extend(&games, races, END);
    let mut stats = totals.stats(Mode::Six, FastestTimes::default());
    // A game that ends late takes its place in the chart late.
    stats.iter_mut().for_each(|stats| stats.progress.clear());
    (stats, totals.races())
}

async fn toggle_removal(sql: &mut Sql, game: GameId) {
    match sql.moderated_game(game).await.unwrap() {
        Some(game) if game.status == RankStatus::Removed => {
            assert_eq!(sql.restore_game(&game).await.unwrap(), RankStatus::Ranked);
        }
        Some(game) => sql.remove_game(&game).await.unwrap(),
        None => {}
    }
}

async fn a_players_totals_match_their_games(mut sql: Sql) {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut in_play: Vec<GameRecord> = Vec::new();
    let mut read_from_totals = 0;
    for step in 1..=500 {
        let now = NOW + 10 * step;
        let player = if step < 400 && random.random_bool(0.3) {
            BOB
        } else {
            ADA
        };
        // Now and then a server that was cut off stores something late.
        let at = now - if random.random_bool(0.1) { 200 } else { 0 };
        let game = record(
            step,
            player,
            GameKind::Solo,
            random.random_range(0..150),
            at,
        );
        match random.random_range(0..10) {
            _ if step == 400 => {
                in_play.clear();
                sql.merge_players(BOB, ADA, now).await.unwrap();
            }
            0..3 => drop(save(&mut sql, &[ended(game)]).await.unwrap()),
            3 => {
                save_as(&mut sql, std::slice::from_ref(&game), HERE)
                    .await
                    .unwrap();
                in_play.push(game);
            }
            4 if !in_play.is_empty() => {
                let mut game = in_play.remove(0);
                play(&mut game, 30);
                save(&mut sql, &[ended(game)]).await.unwrap();
            }
            5 => toggle_removal(&mut sql, GameId(random.random_range(0..step))).await,
            6 => {
                let text = "INSERT INTO races (id, room, open, seed, starts_at, expected) VALUES (?, '', 0, ?, ?, 0)";
                sql.run(text, values![step, game.game.seed(), at])
                    .await
                    .unwrap();
                let text =
                    "INSERT INTO results VALUES (?, ?, ?, 0, ?, 0, 0, 0, 0, 0, 0, 10, '', 0)";
                sql.run(text, values![step, player, at, 1 + step % 2])
                    .await
                    .unwrap();
            }
            _ => sql.extend_totals(player, now - 20).await.unwrap(),
        }
        let stored = sql.totals_of(ADA).await.unwrap();
        read_from_totals += usize::from(stored.stats(Mode::Six, FastestTimes::default()).is_some());
        let from_games = figures(&mut sql, ADA, PlayerTotals::default()).await;
        assert_eq!(
            figures(&mut sql, ADA, stored).await,
            from_games,
            "step {step}"
        );
    }
    assert!(read_from_totals > 200, "{read_from_totals}");
}

async fn a_long_history_is_totalled_in_parts_until_it_is_no_longer_due(mut sql: Sql) {
    let game = ended(record(0, ADA, GameKind::Solo, 9, NOW));
    let numbered = |id| GameRecord {
        id: GameId(id),
        started_at: NOW + id,
        ..game.clone()
    };
    save(&mut sql, &Vec::from_iter((1..=63).map(numbered)))
        .await
        .unwrap();
    assert_eq!(sql.player_to_total().await.unwrap(), None);
    save(&mut sql, &Vec::from_iter((64..=3000).map(numbered)))
        .await
        .unwrap();
    for _ in 0..2 {
        assert_eq!(sql.player_to_total().await.unwrap(), Some(ADA));
        sql.extend_totals(ADA, NOW + 2990).await.unwrap();
    }
    assert_eq!(sql.player_to_total().await.unwrap(), None);
    let totals = sql.totals_of(ADA).await.unwrap();
    assert_eq!(sql.play_after(ADA, &totals, END).await.unwrap().0.len(), 10);
    assert_eq!(figures(&mut sql, ADA, totals).await.0.unwrap().games, 3000);
}

async fn a_past_dailys_pages_and_ranks_match_its_games(mut sql: Sql) {
    const PLAYERS: i64 = 60;
    let mut random = ChaCha8Rng::seed_from_u64(2);
    let (day, today) = (NOW.day(), Day(NOW.day().0 + 1));
    let new = |id| {
        new_player(
            PlayerId(id),
            &format!("p{}x", 2000 + 3 * id),
            &id.to_string(),
        )
    };
    let _ = sql
        .register_players(&Vec::from_iter((3..=PLAYERS).map(new)), NOW)
        .await
        .unwrap();
    // Each game as the test knows it, with whether it is ranked and whether its player has been erased.
    let mut games: Vec<(GameRecord, bool, bool)> = Vec::new();
    let mut read_from_counts = 0;
    for step in 0..300 {
        let index = random.random_range(0..games.len().max(1));
        match (random.random_range(0..10), games.len() as i64) {
            (0..3, count @ ..PLAYERS) | (_, count @ 0) => {
                let moves = random.random_range(1..12);
                let game = record(
                    count + 1,
                    PlayerId(count + 1),
                    GameKind::Daily(day),
                    moves,
                    NOW + step % 5,
                );
                save_as(&mut sql, std::slice::from_ref(&game), HERE)
                    .await
                    .unwrap();
                games.push((game, true, false));
            }
            (3, _) if !games[index].2 => {
                play(&mut games[index].0, 3);
                save_as(&mut sql, &[games[index].0.clone()], HERE)
                    .await
                    .unwrap();
            }
            (4, _) if !games[index].2 => {
                toggle_removal(&mut sql, games[index].0.id).await;
                games[index].1 ^= true;
            }
            (5, _) if step % 3 == 0 => {
                sql.keep_past_scores(games[index].0.player, today)
                    .await
                    .unwrap();
                sql.delete_player(games[index].0.player).await.unwrap();
                games[index].2 = true;
            }
            _ => {
                if let Some(due) = sql.day_to_count(today).await.unwrap() {
                    sql.count_day(due).await.unwrap();
                }
            }
        }
        read_from_counts += usize::from(sql.day_to_count(today).await.unwrap().is_none());

        let ranked = games.iter().filter(|(_, is_ranked, _)| *is_ranked);
        let row = |(game, _, is_erased): &(GameRecord, bool, bool)| {
            (
                Reverse(game.game.score()),
                game.scored_at,
                Some(game.player).filter(|_| !is_erased),
            )
        };
        let mut expected: Vec<_> = ranked.map(row).collect();
        expected.sort();
        let daily = sql.daily(day).await.unwrap();
        assert_eq!(daily.counts.total(), expected.len(), "step {step}");
        let (skip, limit) = (random.random_range(0..40), random.random_range(1..20));
        let query = TableQuery {
            id: TableId::Ratings,
            among: Among::Everyone,
            skip,
            limit,
        };
        let everyone = PlayerFilter::AllBut(Vec::new());
        let page = sql.daily_page(&daily, &everyone, query).await.unwrap();
        let of_page = expected
            .iter()
            .skip(skip)
            .take(limit)
            .map(|&(score, _, player)| (score.0, player));
        assert_eq!(
            Vec::from_iter(page.iter().map(|it| (it.score, it.player))),
            Vec::from_iter(of_page),
            "step {step}"
        );
        if let Some(index) = page.iter().rposition(|score| score.player.is_some()) {
            assert_eq!(
                sql.daily_rank(&daily, &everyone, page[index])
                    .await
                    .unwrap(),
                skip + index + 1
            );
        }
    }
    assert!(read_from_counts > 50, "{read_from_counts}");
}

async fn of_two_best_games_the_one_that_scored_first_is_read(mut sql: Sql) {
    let games = [(1, 20), (2, 10), (3, 30)]
        .map(|(id, after)| ended(record(id, ADA, GameKind::Solo, 9, NOW + after)));
    save(&mut sql, &games).await.unwrap();
    let scores = sql.scores(None, Day(NOW.day().0 + 30)).await.unwrap();
    assert_eq!(
        Vec::from_iter(scores.iter().map(|it| it.entry.game)),
        [GameId(2)]
    );
    assert_eq!(
        scores[0].entry,
        sql.scores_of_games(&[GameId(2)]).await.unwrap()[0].entry
    );
}

on_both_engines!(
    a_players_totals_match_their_games,
    a_long_history_is_totalled_in_parts_until_it_is_no_longer_due,
    a_past_dailys_pages_and_ranks_match_its_games,
    of_two_best_games_the_one_that_scored_first_is_read,
);
