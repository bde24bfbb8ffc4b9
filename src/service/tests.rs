//! What a client cannot see: that memory is freed, and what happens at its bounds.

use std::net::Ipv4Addr;
use std::time::{Duration, Instant};

use futures_util::FutureExt;

use super::accounts::login;
use super::play::saving::save_all;
use super::play::{GameLease, PlayError, history, live_list, watch};
use super::*;
use crate::config::{Config, Database};
use crate::game::{Direction, Mode, Seed};
use crate::model::accounts::{AnimationDetail, Credential, Login, NameSkeleton, WatchTarget};
use crate::model::play::Topic;
use crate::model::races::EntryWish;
use crate::model::rankings::Category;
use crate::store::Access;

async fn start() -> Arc<Services> {
    start_on(&Database::Memory).await
}

pub(super) async fn start_on(database: &Database) -> Arc<Services> {
    start_at(database, Clock::default()).await
}

pub(super) async fn start_at(database: &Database, clock: Clock) -> Arc<Services> {
    let store = Store::open(database, Access::Serve).await.unwrap();
    let settings = ServerSettings::new(&Config::default(), Default::default(), Default::default());
    let seed = Some(Seed::from([7; 32]));
    site::start(store, Vec::new(), settings, clock, seed)
        .await
        .unwrap()
}

pub(super) fn key(name: &str) -> Credential {
    Credential(format!("SHA256:{name}").into())
}

pub(super) async fn log_in(services: &Arc<Services>, name: &str) -> PlayerSession {
    log_in_from(Ipv4Addr::LOCALHOST, services, name).await
}

pub(super) async fn log_in_from(
    address: Ipv4Addr,
    services: &Arc<Services>,
    name: &str,
) -> PlayerSession {
    let login = Login::Key {
        credential: key(name),
        suggested_name: name.parse().ok(),
    };
    let session = login::log_in(
        services,
        &login,
        address.into(),
        Arc::default(),
        login::LoginPurpose::Any,
    )
    .await
    .unwrap();
    login::start_playing(&session).unwrap();
    session
}

pub(super) fn make_move(lease: &mut GameLease) -> Result<(), PlayError> {
    let played = [
        Direction::Left,
        Direction::Down,
        Direction::Right,
        Direction::Up,
    ]
    .into_iter()
    .find_map(|dir| lease.play(dir).transpose());
    played.unwrap().map(drop)
}

#[tokio::test]
async fn nothing_but_names_and_scores_stays_in_memory_after_sessions() {
    let services = start().await;
    let mut names = Vec::new();
    for (name, moves) in [("ada", 3), ("onlooker", 0), ("ada", 0), ("bob", 1)] {
        let session = log_in(&services, name).await;
        let mut lease = play::open_solo(&session, None).await.unwrap();
        for _ in 0..moves {
            make_move(&mut lease).unwrap();
        }
        lease.restart().unwrap();
        let _watching = watch::start(
            &session,
            WatchTarget {
                player: session.player(),
                bot: false,
            },
        )
        .await
        .unwrap();
        let _lists = Lists::new(&session);
        names.push(name);
    }
    save_all(&services).await.unwrap();

    for name in names {
        assert_eq!(services.core.online_with(&key(name)), None);
        assert_eq!(
            services.directory.reserver_of(&NameSkeleton::of(name)),
            None
        );
    }
    assert_eq!(services.core.footprint(), [0; 4]);
    assert_eq!(services.health().unsaved_rows, 0);
    assert_eq!(services.directory.player_count(), 2);
}

#[tokio::test]
async fn the_games_of_a_race_leave_memory_with_it() {
    let services = start().await;
    let ada = log_in(&services, "ada").await;
    let bob = log_in(&services, "bob").await;
    let (race, _place) = races::lobby::enter(&ada, "room".parse().unwrap(), EntryWish::Nothing)
        .await
        .unwrap();
    accounts::set_private(&bob, false).await.unwrap();
    let lease = races::running::open_challenge(&bob, &race).await.unwrap();
    let game = lease.summary().id;
    drop(lease);
    save_all(&services).await.unwrap();
    assert_eq!(
        services.core.games_in_race(race.id, [].into_iter(), 9)[0].id,
        game
    );

    accounts::own_data::forget(&ada).await.unwrap();
    assert_eq!(services.core.footprint()[0], 0);
}

#[tokio::test]
async fn a_session_that_has_ended_takes_no_game_from_a_newer_one() {
    let services = start().await;
    let old = log_in(&services, "ada").await;
    let new = log_in(&services, "ada").await;
    let lease = play::open_daily(&new).await.unwrap();
    login::stop_playing(&old);
    assert!(play::open_daily(&old).await.is_err());
    assert!(!lease.is_taken());
    assert_eq!(services.health().sessions_playing, 1);
}

#[tokio::test]
async fn play_pauses_at_the_bound_on_unsaved_moves_and_goes_on_after_a_save() {
    let services = start().await;
    let ada = log_in(&services, "ada").await;
    let mut lease = play::open_solo(&ada, None).await.unwrap();
    services.core.fill_unsaved_moves(1);
    assert_eq!(make_move(&mut lease), Ok(()));
    assert_eq!(make_move(&mut lease), Err(PlayError::Paused));
    assert_eq!(lease.restart(), Err(PlayError::Paused));

    save_all(&services).await.unwrap();
    assert_eq!(make_move(&mut lease), Ok(()));
    assert_eq!(lease.summary().game.moves(), 2);
}

#[tokio::test]
async fn a_viewer_who_is_no_player_reads_what_is_public_and_nothing_else() {
    let services = start().await;
    let ada = log_in(&services, "ada").await;
    let mut solo = play::open_solo(&ada, None).await.unwrap();
    make_move(&mut solo).unwrap();
    let anyone = Viewer::new(&services, None);
    let page = rankings::page(
        anyone,
        Category::Solo(Mode::Classic).main(services.now().day()),
        Rows::top(10),
    );
    assert_eq!(page.rows[0].name.as_str(), "ada");
    assert_eq!(page.own, None);
    assert_eq!(live_list::live_games(anyone, 10).len(), 1);

    accounts::set_private(&ada, true).await.unwrap();
    assert!(live_list::live_games(anyone, 10).is_empty());
    assert!(matches!(
        history::recording(anyone, solo.summary().id).await,
        Err(RequestError::Private(_))
    ));
    let daily = play::open_daily(&ada).await.unwrap();
    assert!(matches!(
        history::recording(anyone, daily.summary().id).await,
        Err(RequestError::DailyHidden)
    ));
}

#[tokio::test]
async fn overload_holds_back_refreshes_until_it_passes() {
    let services = start().await;
    let ada = log_in(&services, "ada").await;
    let _workers = workers::spawn(&services);
    let deadline = Instant::now() + Duration::from_secs(60);
    let mut lists = Lists::new(&ada);
    let mut is_held_back = || {
        let now = services.now();
        lists.overview(now);
        !lists.are_due(now)
    };
    while services.affordable_animation() != AnimationDetail::Off || !is_held_back() {
        assert!(Instant::now() < deadline, "the load was never noticed");
        // To the runtime, a blocked thread is a busy one.
        std::thread::sleep(Duration::from_millis(300));
        tokio::time::sleep(Duration::from_millis(1)).await;
    }
    while services.affordable_animation() != AnimationDetail::Full {
        assert!(Instant::now() < deadline, "animation never came back");
        tokio::time::sleep(Duration::from_millis(30)).await;
    }
    assert!(!is_held_back());
}

#[tokio::test]
async fn a_move_wakes_only_the_screens_that_would_look_different() {
    let services = start().await;
    let mut players = Vec::new();
    for name in ["ada", "bob", "eve"] {
        let session = log_in(&services, name).await;
        let mut lease = play::open_solo(&session, Some(Mode::Six)).await.unwrap();
        make_move(&mut lease).unwrap();
        players.push((session, lease));
    }
    let score_more = |lease: &mut GameLease, points: u64| {
        let goal = lease.summary().game.score() + points;
        while lease.summary().game.score() < goal {
            make_move(lease).unwrap();
        }
    };
    score_more(&mut players[0].1, 1000);
    score_more(&mut players[1].1, 500);

    let [in_help, at_the_top] = [log_in(&services, "x1").await, log_in(&services, "x2").await];
    let id = Category::Solo(Mode::Six).main(services.now().day());
    let mut lists = [&in_help, &at_the_top].map(Lists::new);
    for lists in &mut lists {
        lists.overview(services.now());
    }
    lists[1].leaderboard(id, Rows::top(2), services.now());
    let woken = || {
        for topic in [Topic::Header, Topic::Scores] {
            if let Some(mut round) = services.core.start_round(topic) {
                services
                    .core
                    .continue_round(&mut round, usize::MAX, 0, services.now());
            }
        }
        [&in_help, &at_the_top].map(|session| session.waker().woken().now_or_never().is_some())
    };

    score_more(&mut players[2].1, 100);
    assert_eq!(woken(), [false, false]);
    score_more(&mut players[2].1, 500);
    assert_eq!(woken(), [false, true]);
    log_in(&services, "newcomer").await;
    assert_eq!(woken(), [true, true]);
}

#[tokio::test]
async fn sessions_that_show_no_list_count_towards_a_crowd() {
    let services = start().await;
    let _workers = workers::spawn(&services);
    let mut bots = Vec::new();
    for number in 0..60 {
        bots.push(log_in(&services, &format!("bot{number}")).await);
    }
    let started = Instant::now();
    while services.load_shedder.max_list_age() == 0 {
        assert!(started.elapsed() < Duration::from_secs(30));
        tokio::task::yield_now().await;
    }
}

#[tokio::test]
async fn looking_at_a_profile_saves_nothing() {
    let services = start().await;
    let ada = log_in(&services, "ada").await;
    let mut lease = play::open_solo(&ada, Some(Mode::Six)).await.unwrap();
    while lease.summary().game.score() < 3000 {
        make_move(&mut lease).unwrap();
    }
    let unsaved = services.health().unsaved_moves;
    let public = Viewer::public(&services).unwrap();
    rankings::profile(public, ada.player()).await.unwrap();
    assert!(unsaved > 0 && services.health().unsaved_moves == unsaved);
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn taking_a_lock_shows_what_another_server_has_changed_of_the_site() {
    let database = crate::store::tests::new_postgres().await;
    let [one, other] = [start_on(&database).await, start_on(&database).await];
    let room = "cellar".parse().unwrap();
    let mut hiding = one.begin().await.unwrap();
    hiding.sql().set_room_hidden(&room, true).await.unwrap();
    hiding.publish(crate::cluster::Event::SiteChanged);
    hiding.commit().await.unwrap();
    assert!(one.directory.check_room(&room).is_err());
    assert!(other.directory.check_room(&room).is_ok());

    let mut entering = other.begin().await.unwrap();
    entering.lock(crate::store::LockKey::Offers).await.unwrap();
    assert!(other.directory.check_room(&room).is_err());
}
