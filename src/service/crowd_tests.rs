//! What a crowd costs the database, and that one request's failure stays its own.

use std::future::poll_fn;
use std::net::Ipv4Addr;
use std::pin::Pin;
use std::task::Poll;
use std::time::Duration;

use futures_util::FutureExt;
use futures_util::future::join_all;
use tokio::time::timeout;

use super::friends::news;
use super::play::saving::save_all;
use super::races::{advance, lobby, offers, running};
use super::shared_write::SharedWrite;
use super::tests::{log_in_from, make_move, start_at, start_on};
use super::*;
use crate::cluster::Event;
use crate::config::Database;
use crate::model::accounts::NameLock;
use crate::model::races::{COUNTDOWN, EntryWish};
use crate::store::MAX_WAITING;
use crate::store::tests::{OutsideConnection, new_postgres};

const CROWD: usize = 100;
/// 2027-01-01.
const START: i64 = 1_798_761_600_000;

/// Logs a player in from an address of their own.
async fn log_in(services: &Arc<Services>, number: usize) -> PlayerSession {
    let name = format!(
        "p{}",
        char::from(b'a' + number as u8 % 26)
            .to_string()
            .repeat(2 + number / 26)
    );
    log_in_from(Ipv4Addr::new(10, 0, 0, number as u8), services, &name).await
}

async fn stored_players(services: &Arc<Services>, count: usize) -> Vec<PlayerSession> {
    let sessions = join_all((0..count).map(|number| log_in(services, number))).await;
    for session in &sessions {
        services.core.register(session.player());
    }
    save_all(services).await.unwrap();
    sessions
}

/// The round trips of each action in turn.
struct Tally<'a> {
    services: &'a Services,
    counts: Vec<(&'static str, u64)>,
}

impl Tally<'_> {
    async fn count<T>(
        &mut self,
        action: &'static str,
        requests: impl Iterator<Item = impl Future<Output = T>>,
    ) -> Vec<T> {
        let before = self.services.store.round_trips();
        let answers = join_all(requests).await;
        self.counts
            .push((action, self.services.store.round_trips() - before));
        answers
    }

    async fn count_ok<T>(
        &mut self,
        action: &'static str,
        requests: impl Iterator<Item = impl Future<Output = Result<T>>>,
    ) -> Vec<T> {
        let answers = self.count(action, requests).await.into_iter();
        answers.map(|answer| answer.expect(action)).collect()
    }
}

/// Has this many players do each common thing at the same moment.
async fn round_trips_of(players: usize) -> Vec<(&'static str, u64)> {
    let clock = Clock::stopped_at(START);
    let services = &start_at(&new_postgres().await, clock.clone()).await;
    let mut tally = Tally {
        services,
        counts: Vec::new(),
    };
    let log_all_in = || (0..players).map(|number| log_in(services, number));
    let save = || [save_all(services).map(Result::unwrap)].into_iter();

    let sessions = tally.count("a new player logs in", log_all_in()).await;
    let open = sessions
        .iter()
        .map(|session| play::open_solo(session, None));
    let mut leases = tally.count_ok("they open a game", open).await;
    leases
        .iter_mut()
        .for_each(|lease| make_move(lease).unwrap());
    save_all(services).await.unwrap();
    leases
        .iter_mut()
        .for_each(|lease| make_move(lease).unwrap());

    tally.count("a move is saved", save()).await;
    drop(leases);
    drop(sessions);
    save_all(services).await.unwrap();

    let sessions = tally.count("a stored player logs in", log_all_in()).await;
    let all = || sessions.iter();
    tally
        .count(
            "they look for a challenge to resume",
            all().map(running::own_challenge),
        )
        .await;
    tally
        .count_ok(
            "they resume their game",
            all().map(|it| play::open_solo(it, None)),
        )
        .await;
    join_all(all().map(news::unseen)).await;
    tally
        .count_ok("they have no news", all().map(news::unseen))
        .await;
    tally
        .count_ok("they start the daily", all().map(play::open_daily))
        .await;
    tally
        .count(
            "they read their streak",
            all().map(|it| rankings::daily_days(it.viewer(), it.player())),
        )
        .await;

    let room = |index: usize| format!("room{}", index / 2).parse().unwrap();
    let enter = all()
        .enumerate()
        .map(|(index, it)| lobby::enter(it, room(index), EntryWish::Nothing));
    let lobbies = tally.count_ok("they enter a new room", enter).await;
    let toggle = all()
        .zip(&lobbies)
        .step_by(2)
        .map(|(it, (race, _))| lobby::toggle_ready(it, race.id));
    tally.count_ok("they get ready", toggle).await;
    drop(lobbies);
    tally
        .count(
            "they leave the room",
            [advance::advance_current(services)].into_iter(),
        )
        .await;

    tally
        .count_ok(
            "they ask for a match",
            all().map(|it| offers::ask(it, None)),
        )
        .await;
    let race_of = |session: &PlayerSession| {
        services
            .core
            .race(running::own_race(session).unwrap())
            .unwrap()
    };
    let open = all().map(async |it| running::open_game(it, &race_of(it)).await);
    let mut leases = tally.count_ok("they open the race's game", open).await;
    clock.advance(Duration::from_millis(COUNTDOWN as u64));
    for lease in leases.iter_mut().flatten() {
        (0..70).for_each(|_| make_move(lease).unwrap());
    }
    save_all(services).await.unwrap();
    tally
        .count_ok("they resign", all().map(running::resign))
        .await;
    tally
        .count(
            "the race is saved and counted",
            [advance::advance_current(services)].into_iter(),
        )
        .await;
    assert!(all().all(|it| !races::is_entered(services, it.player())));

    let one = || all().take(1);
    tally
        .count_ok(
            "one turns private",
            one().map(|it| accounts::set_private(it, true)),
        )
        .await;
    tally
        .count_ok(
            "one follows another",
            one().map(|it| friends::follow(it, sessions[1].player())),
        )
        .await;
    tally
        .count_ok(
            "one changes their name",
            one().map(|it| accounts::rename(it, "ada")),
        )
        .await;
    tally
        .count_ok(
            "one reads a profile",
            one().map(|it| rankings::profile(it.viewer(), it.player())),
        )
        .await;
    tally.counts
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn each_common_action_takes_few_round_trips_and_a_crowd_hardly_more() {
    let expected = [
        ("a new player logs in", 2),
        ("they open a game", 0),
        ("a move is saved", 6),
        ("a stored player logs in", 1),
        ("they look for a challenge to resume", 1),
        ("they resume their game", 5),
        ("they have no news", 3),
        ("they start the daily", 7),
        ("they read their streak", 1),
        ("they enter a new room", 5),
        ("they get ready", 3),
        ("they leave the room", 3),
        ("they ask for a match", 6),
        ("they open the race's game", 7),
        ("they resign", 3),
        ("the race is saved and counted", 18),
        ("one turns private", 3),
        ("one follows another", 5),
        ("one changes their name", 10),
        ("one reads a profile", 9),
    ];
    assert_eq!(round_trips_of(2).await, expected);
    // The first of a crowd are served while the last are still asking.
    for ((action, count), (_, of_two)) in round_trips_of(CROWD).await.into_iter().zip(expected) {
        assert!(count <= 3 * of_two, "{action}: {count}");
    }
}

/// Polls work once, which puts its request in line.
async fn start<T>(work: &mut Pin<Box<impl Future<Output = T>>>) {
    assert!(
        poll_fn(|cx| Poll::Ready(work.as_mut().poll(cx)))
            .await
            .is_pending()
    );
}

async fn a_change_that_fails_or_is_dropped_spares_those_that_share_its_commit(database: Database) {
    let services = &start_on(&database).await;
    let sessions = stored_players(services, 5).await;
    let taken = accounts::profile(&sessions[0]).name;
    let change = async |index: usize| {
        let player = sessions[index].player();
        let mut write = accounts::begin_change(&sessions[index]).await?;
        let profile = write.sql().set_private(player, true).await?.unwrap();
        write.publish(Event::Profile { player, profile });
        // No earlier change has committed, or memory would have it.
        let shares_commit = !accounts::profile(&sessions[0]).private;
        match index {
            1 => {
                accounts::write_name(
                    &mut write,
                    player,
                    &taken,
                    NameLock::Unlocked,
                    services.now(),
                )
                .await?
            }
            3 => return Err(RequestError::Contested),
            _ => {}
        }
        write.commit().await?;
        Ok(shares_commit)
    };
    let outcomes = join_all((0..sessions.len()).map(change)).await;
    assert!(
        matches!(
            outcomes[..],
            [
                Ok(_),
                Err(RequestError::NameTaken),
                Ok(true),
                Err(RequestError::Contested),
                Ok(_)
            ]
        ),
        "{outcomes:?}"
    );
    let stored = services
        .store
        .read()
        .await
        .unwrap()
        .profiles()
        .await
        .unwrap();
    for (session, is_private) in sessions.iter().zip([true, false, true, false, true]) {
        assert_eq!(stored[&session.player()], accounts::profile(session));
        assert_eq!(accounts::profile(session).private, is_private);
    }
}

#[tokio::test]
async fn on_sqlite_a_change_that_fails_spares_the_others() {
    a_change_that_fails_or_is_dropped_spares_those_that_share_its_commit(Database::Memory).await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn on_postgres_a_change_that_fails_spares_the_others() {
    a_change_that_fails_or_is_dropped_spares_those_that_share_its_commit(new_postgres().await)
        .await;
}

#[tokio::test]
async fn changes_under_one_lock_each_see_the_one_before_in_memory() {
    let services = &start_on(&Database::Memory).await;
    let ada = &stored_players(services, 1).await[0];
    let flip = async || {
        let mut write = accounts::begin_change(ada).await.unwrap();
        let (player, private) = (ada.player(), !accounts::profile(ada).private);
        let profile = write
            .sql()
            .set_private(player, private)
            .await
            .unwrap()
            .unwrap();
        write.publish(Event::Profile { player, profile });
        write.commit().await.unwrap();
        private
    };
    assert_eq!(
        join_all([flip(), flip(), flip()]).await,
        [true, false, true]
    );
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_rejected_row_or_a_stuck_lock_fails_only_its_own_request_of_a_batch() {
    let database = new_postgres().await;
    let services = &start_on(&database).await;
    let sessions = stored_players(services, CROWD).await;
    let (rejected, stuck) = (sessions[17].player().0, sessions[60].player().0);
    let outside = OutsideConnection::to(&database).await;
    outside
        .execute(&format!(
            "ALTER TABLE entrants ADD CHECK (player <> {rejected})"
        ))
        .await;
    outside
        .execute(&format!("SELECT pg_advisory_lock({stuck})"))
        .await;

    let enter = |session| lobby::enter(session, "friday".parse().unwrap(), EntryWish::Nothing);
    let entered = join_all(sessions.iter().map(enter)).await;
    for (index, entered) in entered.iter().enumerate() {
        match (index, entered) {
            (17, entered) => assert!(matches!(entered, Err(RequestError::Rejected))),
            (60, entered) => assert!(matches!(entered, Err(RequestError::Busy))),
            (_, entered) => assert!(entered.is_ok(), "{index}"),
        }
    }
    let stored = services
        .store
        .read()
        .await
        .unwrap()
        .current_races(&[], services.now())
        .await
        .unwrap();
    assert_eq!(stored.len(), 1);
    assert_eq!(stored[0].entrants.len(), CROWD - 2);
    assert_eq!(services.core.race(stored[0].id).as_ref(), stored.first());
}

#[tokio::test]
async fn a_server_past_its_capacity_says_so_at_once_and_changes_nothing() {
    let services = &start_on(&Database::Memory).await;
    let visitor = log_in(services, 0).await;
    let long_transaction = services.begin().await.unwrap();
    let mut line: Vec<_> = (0..MAX_WAITING)
        .map(|_| Box::pin(SharedWrite::begin(services, Vec::new())))
        .collect();
    for waiting in &mut line {
        start(waiting).await;
    }
    let refused = accounts::set_private(&visitor, true).now_or_never();
    assert!(matches!(refused, Some(Err(RequestError::Busy))));
    assert!(!accounts::is_registered(&visitor));

    drop((line, long_transaction));
    while services.batchers.shared_writes.check_room().is_err() {
        tokio::task::yield_now().await;
    }
    accounts::set_private(&visitor, true).await.unwrap();
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_countdown_is_longer_while_commits_are_slow() {
    let database = new_postgres().await;
    let services = &start_on(&database).await;
    let sessions = stored_players(services, 2).await;
    let slow_commits = "
        CREATE FUNCTION linger() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_sleep(0.7); RETURN NULL; END';
        CREATE CONSTRAINT TRIGGER linger AFTER INSERT ON events INITIALLY DEFERRED
            FOR EACH ROW EXECUTE FUNCTION linger()";
    OutsideConnection::to(&database)
        .await
        .execute(slow_commits)
        .await;
    offers::ask(&sessions[0], None).await.unwrap();
    let asked_at = services.now();
    offers::ask(&sessions[1], None).await.unwrap();
    let race = services
        .core
        .race(running::own_race(&sessions[0]).unwrap())
        .unwrap();
    assert!(race.starts_at.unwrap() - asked_at >= COUNTDOWN + 2000);
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn an_offer_is_not_paired_once_its_asker_is_in_a_lobby_on_a_server_that_never_saw_it() {
    let database = new_postgres().await;
    let old = &start_on(&database).await;
    let sessions = stored_players(old, 2).await;
    offers::ask(&sessions[0], None).await.unwrap();
    let new = &start_on(&database).await;
    let second_terminal = log_in(new, 0).await;
    let _place = lobby::enter(
        &second_terminal,
        "friday".parse().unwrap(),
        EntryWish::Nothing,
    )
    .await
    .unwrap();
    offers::ask(&sessions[1], None).await.unwrap();
    assert_eq!(running::own_race(&sessions[0]), None);
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_connection_that_goes_silent_in_a_later_turn_is_given_up() {
    let database = new_postgres().await;
    let services = &start_on(&database).await;
    let sessions = stored_players(services, 2).await;
    let outlasts_its_timeout = format!(
        "CREATE FUNCTION stall() RETURNS trigger LANGUAGE plpgsql AS
            'BEGIN PERFORM pg_sleep(60); EXCEPTION WHEN query_canceled THEN PERFORM pg_sleep(60); END';
         CREATE TRIGGER stall BEFORE UPDATE ON players FOR EACH ROW WHEN (NEW.id = {}) EXECUTE FUNCTION stall()",
        sessions[1].player().0
    );
    OutsideConnection::to(&database)
        .await
        .execute(&outlasts_its_timeout)
        .await;
    let changing = join_all(sessions.iter().map(|it| accounts::set_private(it, true)));
    let outcomes = timeout(Duration::from_secs(40), changing).await.unwrap();
    assert!(matches!(outcomes[1], Err(RequestError::Unavailable)));
    assert_eq!(accounts::profile(&sessions[0]).private, outcomes[0].is_ok());
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn rows_that_stay_locked_hold_up_others_once_and_fail_nobody_else() {
    let database = new_postgres().await;
    let services = &start_on(&database).await;
    let sessions = stored_players(services, 4).await;
    let mut leases = Vec::new();
    for session in &sessions {
        leases.push(play::open_solo(session, None).await.unwrap());
    }
    let (player, game) = (sessions[1].player().0, leases[1].summary().id.0);
    let locks = format!(
        "BEGIN; SELECT FROM players WHERE id = {player} FOR NO KEY UPDATE;
         SELECT FROM progress WHERE game = {game} FOR UPDATE"
    );
    let outside = OutsideConnection::to(&database).await;
    outside.execute(&locks).await;

    // If each of these waited as long as the first, the last would be given up.
    let changing = [1; 12]
        .into_iter()
        .chain([2])
        .map(|index| accounts::set_private(&sessions[index], true));
    let mut outcomes = join_all(changing).await;
    outcomes.pop().unwrap().unwrap();
    assert!(
        outcomes
            .iter()
            .all(|outcome| matches!(outcome, Err(RequestError::Busy)))
    );

    leases
        .iter_mut()
        .for_each(|lease| make_move(lease).unwrap());
    assert!(save_all(services).await.unwrap_err().is_busy());
    let mut sql = services.store.read().await.unwrap();
    for (lease, moves) in leases.iter().zip([1, 0, 1, 1]) {
        let stored = sql.game(lease.summary().id).await.unwrap().unwrap();
        assert_eq!(stored.record.game.moves(), moves);
    }
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_database_whose_connections_all_wait_for_a_lock_is_not_called_away() {
    let database = new_postgres().await;
    let services = &start_on(&database).await;
    let ada = &stored_players(services, 1).await[0];
    let outside = OutsideConnection::to(&database).await;
    outside.execute("BEGIN; LOCK TABLE follows").await;
    for outcome in join_all((0..7).map(|_| friends::list(ada.viewer()))).await {
        assert!(matches!(outcome, Err(RequestError::Busy)));
    }
}
