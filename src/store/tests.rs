//! Each test runs on SQLite, and on PostgreSQL when `.ci/with-postgres` provides one.

use super::value::values;
use super::*;
use crate::config::Database;
use crate::game::{Direction, Game, Mode, Seed};
use crate::model::accounts::{Credential, Profile, SecretCode};
use crate::model::id::{GameId, PlayerId, RaceId, ServerId};
use crate::model::moderation::{AdminReason, Ban, BanExpiry, BanTarget};
use crate::model::play::{
    GameKind, GameRecord, GameSlot, GameToSave, NewPlayer, SaveOutcome, StoredGame,
};
use crate::model::races::{self, EntryWish, RaceFormat};
use crate::model::time::{DAY, Day, Timestamp};

pub(super) const NOW: Timestamp = Timestamp(20_002 * DAY);
pub(super) const HERE: Option<ServerId> = Some(ServerId(1));
pub(super) const ADA: PlayerId = PlayerId(1);
pub(super) const BOB: PlayerId = PlayerId(2);

pub(crate) async fn new_postgres() -> Database {
    let url = std::env::var("TEST_POSTGRES").expect("run this under .ci/with-postgres");
    let name = format!("test_{:x}", rand::random::<u64>());
    let admin = sqlx::PgPool::connect(&url).await.unwrap();
    let create = sqlx::AssertSqlSafe(format!("CREATE DATABASE {name}"));
    sqlx::raw_sql(create).execute(&admin).await.unwrap();
    Database::Postgres(format!("{}/{name}", url.rsplit_once('/').unwrap().0))
}

/// A connection to PostgreSQL that belongs to no server.
pub(crate) struct OutsideConnection(sqlx::PgPool);

impl OutsideConnection {
    pub async fn to(database: &Database) -> OutsideConnection {
        let Database::Postgres(url) = database else {
            panic!("it is not PostgreSQL");
        };
        OutsideConnection(sqlx::PgPool::connect(url).await.unwrap())
    }

    pub async fn execute(&self, text: &str) {
        let statements = sqlx::raw_sql(sqlx::AssertSqlSafe(text));
        statements.execute(&self.0).await.unwrap();
    }
}

pub(super) fn new_player(id: PlayerId, name: &str, key: &str) -> NewPlayer {
    NewPlayer {
        id,
        profile: Profile {
            name: name.parse().unwrap(),
            private: false,
        },
        credential: Credential(key.into()),
    }
}

/// A transaction on a new database that has two players.
pub(super) async fn start(database: Database) -> Sql {
    let mut sql = Store::open(&database, Access::Serve)
        .await
        .unwrap()
        .write()
        .await
        .unwrap();
    for (id, name) in [(ADA, "ada"), (BOB, "bob")] {
        assert_eq!(
            sql.register_players(&[new_player(id, name, name)], NOW)
                .await
                .unwrap()[0],
            RegistrationOutcome::Done
        );
    }
    sql
}

pub(super) fn play(record: &mut GameRecord, moves: u32) {
    let target = record.game.moves() + moves;
    for dir in Direction::ALL.into_iter().cycle() {
        if record.game.moves() == target {
            break;
        }
        record.play(dir, 700, record.started_at + 1);
    }
}

pub(super) fn record(
    id: i64,
    player: PlayerId,
    kind: GameKind,
    moves: u32,
    started_at: Timestamp,
) -> GameRecord {
    let mut record = GameRecord::new(
        GameId(id),
        player,
        kind,
        Game::new(Mode::Six, Seed::from([1; 32])),
        started_at,
    );
    play(&mut record, moves);
    record
}

pub(super) fn ended(record: GameRecord) -> GameRecord {
    GameRecord {
        ended: true,
        ..record
    }
}

pub(super) async fn save_as(
    sql: &mut Sql,
    records: &[GameRecord],
    holder: Option<ServerId>,
) -> Result<Vec<SaveOutcome>> {
    let to_save = |record: &GameRecord| GameToSave {
        record: record.clone(),
        holder,
        was_open: true,
    };
    let games: Vec<_> = records.iter().map(to_save).collect();
    sql.save_games(&games).await
}

pub(super) async fn save(sql: &mut Sql, records: &[GameRecord]) -> Result<Vec<SaveOutcome>> {
    save_as(sql, records, None).await
}

async fn a_save_over_lost_pieces_or_a_lost_claim_is_refused(mut sql: Sql) {
    let mut game = record(1, ADA, GameKind::Solo, 5, NOW);
    save_as(&mut sql, &[game.clone()], HERE).await.unwrap();
    let stored = game.clone();
    let mut claimed = game.clone();
    claimed.epoch = game.epoch.taken_by(ServerId(7));
    play(&mut game, 100);
    game.take_stored_moves(200);
    for (record, outcome) in [
        (game, SaveOutcome::MissingMoves { stored_bytes: 0 }),
        (claimed, SaveOutcome::MissingClaim),
    ] {
        assert_eq!(save_as(&mut sql, &[record], HERE).await.unwrap(), [outcome]);
    }
    assert_eq!(sql.game(stored.id).await.unwrap().unwrap().record, stored);
}

async fn closing_an_abandoned_game_keeps_its_last_save(mut sql: Sql) {
    let mut game = record(1, ADA, GameKind::Solo, 0, NOW);
    for _ in 0..2 {
        play(&mut game, 10);
        save_as(&mut sql, &[game.clone()], HERE).await.unwrap();
    }
    assert_eq!(sql.abandoned_games(ServerId(1), 9).await.unwrap(), []);
    let abandoned = sql.abandoned_games(ServerId(2), 9).await.unwrap();
    let closed = sql.close_abandoned(&abandoned, ServerId(2)).await.unwrap();
    assert_eq!(closed, [game.id]);
    let stored = sql.game(game.id).await.unwrap().unwrap();
    assert_eq!((stored.record, stored.holder), (game, None));
}

async fn a_long_game_is_saved_in_pieces_and_folded_even_if_saves_repeat(mut sql: Sql) {
    let mut live = record(1, ADA, GameKind::Solo, 0, NOW);
    let mut whole = record(1, ADA, GameKind::Solo, 0, NOW);
    for round in 0..=20 {
        play(&mut live, 25);
        play(&mut whole, 25);
        live.ended = round == 20;
        // The first answer is lost, as when a connection breaks during the commit.
        save_as(&mut sql, &[live.clone()], HERE).await.unwrap();
        let [SaveOutcome::Saved { moved }] =
            save_as(&mut sql, &[live.clone()], HERE).await.unwrap()[..]
        else {
            panic!("stale")
        };
        live.take_stored_moves(moved);
        live.new_tiles.clear();
        let stored = sql.game(live.id).await.unwrap().unwrap().record;
        assert_eq!(
            (&stored, sql.moves_of(&stored).await.unwrap()),
            (&live, whole.tail.clone())
        );
        assert!(stored.tail.0.len() < 128);
    }
    assert_eq!(sql.count("pieces").await.unwrap(), 1);
}

async fn a_save_from_an_older_epoch_is_refused(mut sql: Sql) {
    let mut game = record(1, ADA, GameKind::Solo, 5, NOW);
    save_as(&mut sql, &[game.clone()], HERE).await.unwrap();
    let claimed = sql.claim(&[game.id], ServerId(7)).await.unwrap().remove(0);
    assert!(claimed.epoch > game.epoch);
    play(&mut game, 1);
    let outcomes = save_as(&mut sql, &[game.clone()], HERE).await.unwrap();
    assert_eq!(outcomes, [SaveOutcome::Taken]);
    play(&mut game, 100);
    let outcomes = save(
        &mut sql,
        &[record(2, BOB, GameKind::Solo, 5, NOW), game.clone()],
    )
    .await
    .unwrap();
    assert_eq!(
        outcomes,
        [SaveOutcome::Saved { moved: 0 }, SaveOutcome::Taken]
    );
    let StoredGame {
        record: stored,
        holder: owner,
    } = sql
        .games_in_slots(&[(ADA, GameSlot::solo(Mode::Six))])
        .await
        .unwrap()
        .remove(0);
    assert_eq!(
        (
            stored.game.moves(),
            owner,
            sql.count("pieces").await.unwrap()
        ),
        (5, Some(ServerId(7)), 0)
    );
}

async fn constraints_decide_names_keys_and_attempts(mut sql: Sql) {
    let third = PlayerId(3);
    assert_eq!(
        sql.register_players(&[new_player(third, "ADA", "new")], NOW)
            .await
            .unwrap()[0],
        RegistrationOutcome::NameTaken
    );
    assert_eq!(
        sql.register_players(&[new_player(third, "eve", "bob")], NOW)
            .await
            .unwrap()[0],
        RegistrationOutcome::CredentialTaken(BOB)
    );
    let daily = GameKind::Daily(NOW.day());
    save(
        &mut sql,
        &[record(1, ADA, daily, 1, NOW), record(2, BOB, daily, 1, NOW)],
    )
    .await
    .unwrap();
    assert!(
        save(&mut sql, &[record(3, ADA, daily, 1, NOW)])
            .await
            .unwrap_err()
            .is_rejection()
    );
}

async fn scores_are_the_best_of_all_time_the_best_of_the_week_and_what_is_in_progress(
    mut sql: Sql,
) {
    let long_ago = NOW - 30 * DAY;
    let mut games: Vec<_> = (10..90)
        .map(|id| ended(record(id, ADA, GameKind::Solo, 10, long_ago)))
        .collect();
    games.extend([
        ended(record(1, ADA, GameKind::Solo, 90, long_ago)),
        ended(record(2, ADA, GameKind::Solo, 60, NOW)),
        ended(record(3, ADA, GameKind::Solo, 30, NOW)),
        record(4, BOB, GameKind::Solo, 5, long_ago),
        record(5, BOB, GameKind::Daily(long_ago.day()), 5, long_ago),
    ]);
    save(&mut sql, &games).await.unwrap();
    let expired = sql.expired_games(NOW).await.unwrap();
    sql.mark_ended(&expired).await.unwrap();
    let ids = async |sql: &mut Sql, whose| {
        sql.scores(whose, NOW.day())
            .await
            .unwrap()
            .iter()
            .map(|score| score.entry.game.0)
            .collect::<Vec<_>>()
    };
    assert_eq!(ids(&mut sql, None).await, [1, 2, 4]);
    let game = sql.moderated_game(GameId(1)).await.unwrap().unwrap();
    sql.remove_game(&game).await.unwrap();
    assert_eq!(ids(&mut sql, Some(ADA)).await, [2, 2]);
    assert_eq!(sql.solo_games_of(&[ADA]).await.unwrap().len(), 82);
    assert_eq!(
        sql.daily_days(&[BOB], Day(19_980)).await.unwrap()[&BOB],
        [Day(19_972)]
    );

    let daily = |back: i64| {
        let then = NOW - back * DAY;
        record(1000 + back, ADA, GameKind::Daily(then.day()), 1, then)
    };
    save(&mut sql, &Vec::from_iter((1..=70).map(daily)))
        .await
        .unwrap();
    let mut days = sql.daily_days(&[ADA, BOB], NOW.day()).await.unwrap()[&ADA].clone();
    days.sort_by_key(|day| -day.0);
    assert_eq!(NOW.day().streak(&days), 70);
}

async fn a_merge_keeps_everything_and_ranks_the_earlier_attempt_that_was_played(mut sql: Sql) {
    let today = GameKind::Daily(NOW.day());
    let tomorrow = GameKind::Daily((NOW + DAY).day());
    let games = [
        record(1, ADA, today, 5, NOW + 9),
        record(2, BOB, today, 5, NOW),
        record(3, ADA, tomorrow, 0, NOW + DAY),
        record(4, BOB, tomorrow, 5, NOW + DAY + 9),
    ];
    save(&mut sql, &games).await.unwrap();
    let code = SecretCode::new([0; 10]);
    sql.put_link_code(ADA, &code, NOW + 1).await.unwrap();
    assert_eq!(sql.take_link_code(&code, NOW).await.unwrap(), Some(ADA));
    let mut repeats = sql.merge_players(BOB, ADA, NOW).await.unwrap();
    repeats.sort();
    assert_eq!(repeats, [GameId(1), GameId(3)]);
    assert_eq!(
        (
            sql.games_of(ADA, 9).await.unwrap().len(),
            sql.credentials(ADA).await.unwrap().len()
        ),
        (4, 2)
    );
    assert_eq!(sql.profile(BOB).await.unwrap(), None);
}

async fn a_bot_keeps_its_best_and_its_last_ten(mut sql: Sql) {
    let games: Vec<_> = (1..=14)
        .map(|id| {
            ended(record(
                id,
                ADA,
                GameKind::Bot,
                if id == 2 { 50 } else { 3 },
                NOW + id,
            ))
        })
        .collect();
    save(&mut sql, &games).await.unwrap();
    let mut pruned = sql.prune_bot_games(ADA, Mode::Six).await.unwrap();
    pruned.sort();
    assert_eq!(pruned, [1, 3, 4].map(GameId));
}

async fn races_and_bans_read_back(mut sql: Sql) {
    let room = ["friday".parse().unwrap()];
    for id in [1, 2] {
        let mut race = races::tests::friday(RaceId(id), None);
        for player in [BOB, ADA] {
            race.join(
                player,
                ServerId(1),
                EntryWish::ReadyFor(RaceFormat::STANDARD),
                NOW,
            )
            .unwrap();
        }
        sql.put_races(&[race.clone()]).await.unwrap();
        sql.give_rooms_to(&[race.id]).await.unwrap();
        assert_eq!(sql.races_in_rooms(&room).await.unwrap(), [race]);
    }
    assert_eq!(sql.current_races(&[], NOW).await.unwrap().len(), 2);
    let bans = [
        (BanTarget::Player(ADA), BanExpiry(None)),
        (
            BanTarget::Range("2001:db8::/32".parse().unwrap()),
            BanExpiry(Some(NOW)),
        ),
        (
            BanTarget::Key(Credential("SHA256:key".into())),
            BanExpiry(None),
        ),
    ];
    let reason: AdminReason = "it's spam?".parse().unwrap();
    let bans = bans.map(|(target, expiry)| {
        (
            target,
            Ban {
                expiry,
                reason: reason.clone(),
            },
        )
    });
    for (target, ban) in &bans {
        sql.ban(target, ban).await.unwrap();
    }
    assert_eq!(sql.bans().await.unwrap(), bans);
}

async fn values_stay_data_when_statements_travel_together(mut sql: Sql) {
    let text = "'); DROP TABLE players; -- \\' ? $1 $$ \" {rows} 小明";
    let blob: Vec<u8> = (0..=255).collect();
    sql.defer(
        "UPDATE players SET preferences = ? WHERE id = ?",
        values![text, ADA],
    )
    .await
    .unwrap();
    let rows = vec![values![blob.clone(), text, i64::MIN]];
    let change = "UPDATE site SET secret = column1, revision = column3 FROM ({rows}) AS v
                  WHERE column2 = (SELECT preferences FROM players WHERE id = 1)";
    sql.defer_many(change, rows).await.unwrap();
    let query = "SELECT preferences, secret, revision FROM players, site WHERE preferences = ?";
    let stored = sql.one(query, values![text]).await.unwrap();
    assert_eq!(stored, Some((text.to_owned(), (blob, i64::MIN))));
}

async fn a_player_avoids_those_whom_they_block_and_a_bounded_number_of_their_blockers(
    mut sql: Sql,
) {
    let others: Vec<_> = (3..=races::MAX_BLOCKS as i64 + 50).map(PlayerId).collect();
    let text = "INSERT INTO players SELECT column1, column2, column2, column2, 0, 0, '', 0, 0 FROM ({rows}) AS v";
    let rows = others.iter().map(|&id| values![id, id.0.to_string()]);
    sql.run_many(text, rows.collect()).await.unwrap();
    for &other in &others {
        sql.block(other, ADA).await.unwrap();
    }
    sql.block(ADA, BOB).await.unwrap();
    let avoided = sql.avoided_by(&[ADA, BOB]).await.unwrap();
    assert_eq!(avoided.len(), races::MAX_BLOCKS + 2);
    assert!(avoided.contains(&(ADA, BOB)) && avoided.contains(&(BOB, ADA)));
}

macro_rules! on_both_engines {
    ($($test:ident),* $(,)?) => {$(
        mod $test {
            use super::*;

            #[tokio::test]
            async fn sqlite() {
                $test(start(Database::Memory).await).await;
            }

            #[tokio::test]
            #[ignore = "needs PostgreSQL"]
            async fn postgres() {
                $test(start(new_postgres().await).await).await;
            }
        }
    )*};
}
pub(super) use on_both_engines;

on_both_engines!(
    values_stay_data_when_statements_travel_together,
    a_player_avoids_those_whom_they_block_and_a_bounded_number_of_their_blockers,
    a_long_game_is_saved_in_pieces_and_folded_even_if_saves_repeat,
    a_save_from_an_older_epoch_is_refused,
    a_save_over_lost_pieces_or_a_lost_claim_is_refused,
    closing_an_abandoned_game_keeps_its_last_save,
    constraints_decide_names_keys_and_attempts,
    scores_are_the_best_of_all_time_the_best_of_the_week_and_what_is_in_progress,
    a_merge_keeps_everything_and_ranks_the_earlier_attempt_that_was_played,
    a_bot_keeps_its_best_and_its_last_ten,
    races_and_bans_read_back,
);
