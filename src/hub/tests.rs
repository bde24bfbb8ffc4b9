//! What cannot be seen from outside: that memory is freed, and what happens at its bounds.

use std::net::Ipv4Addr;

use super::*;
use crate::config::{Config, Database};
use crate::game::Direction;
use crate::model::credential::{Credential, Login};
use crate::store::Access;

async fn hub() -> Arc<Hub> {
    let store = Store::open(&Database::Memory, Access::Serve).await.unwrap();
    Hub::load(store, ServerSettings::new(&Config::default(), Default::default()), Clock::default(), None)
        .await
        .unwrap()
}

async fn visit(hub: &Arc<Hub>, key: &str) -> PlayerSession {
    let login = Login::Key { credential: Credential(format!("SHA256:{key}").into()), suggested_name: None };
    let visit = hub.visit(&login, Ipv4Addr::LOCALHOST.into(), Arc::default()).await.unwrap();
    visit.appear().unwrap();
    visit
}

fn make_move(seat: &mut GameLease) -> Result<(), PlayError> {
    Direction::ALL.into_iter().find_map(|dir| seat.play(dir).transpose()).unwrap().map(drop)
}

#[tokio::test]
async fn nothing_but_names_and_scores_stays_in_memory_after_visits() {
    let hub = hub().await;
    for (key, moves) in [("ada", 3), ("onlooker", 0), ("ada", 0), ("bob", 1)] {
        let visit = visit(&hub, key).await;
        let mut seat = visit.play(None).await.unwrap();
        (0..moves).for_each(|_| make_move(&mut seat).unwrap());
        seat.restart().unwrap();
        let _watching =
            visit.watch(crate::model::player::WatchTarget { player: visit.player, bot: false }).unwrap();
    }
    hub.save().await.unwrap();
    let state = hub.state.lock();
    let sizes = [
        state.games.len(),
        state.online.len(),
        state.logins.len(),
        state.reserved_names.len(),
        state.visits.len(),
    ];
    assert_eq!(
        (sizes, state.unsaved.len(), state.topics.watchers().len(), state.profiles.len()),
        ([0; 5], 0, 0, 2)
    );
}

#[tokio::test]
async fn play_pauses_at_the_bound_on_unsaved_moves_and_goes_on_after_a_save() {
    let hub = hub().await;
    let ada = visit(&hub, "ada").await;
    let mut seat = ada.play(None).await.unwrap();
    hub.state.lock().unsaved_moves = seat::MAX_UNSAVED_MOVES - 1;
    assert_eq!(
        [make_move(&mut seat), make_move(&mut seat), seat.restart()],
        [Ok(()), Err(PlayError::Paused), Err(PlayError::Paused)]
    );
    hub.save().await.unwrap();
    assert_eq!((make_move(&mut seat), seat.game.moves()), (Ok(()), 2));
}

#[tokio::test]
async fn overload_holds_back_refreshes_until_it_passes() {
    let hub = hub().await;
    let (ada, _workers) = (visit(&hub, "ada").await, hub.spawn_workers());
    ada.begin_refresh(hub.now());
    // To the runtime, a blocked thread is a busy one.
    let load = std::time::Duration::from_millis(300);
    for _ in 0..40 {
        std::thread::sleep(load);
        tokio::time::sleep(load / 300).await;
        if hub.is_overloaded() && !ada.is_refresh_due(hub.now()) {
            break;
        }
    }
    assert!(hub.is_overloaded() && !ada.is_refresh_due(hub.now()));
    while hub.is_overloaded() {
        tokio::time::sleep(load / 10).await;
    }
    assert!(ada.is_refresh_due(hub.now()));
}
