//! Links that take less than the server would send. The load benchmark times them.

use std::time::Duration;

use crate::support::*;

/// Random tiles could end a game this soon, so the tests that play them all use a fixed seed.
const MOVES: usize = 110;
/// The server sends about 5,500 bytes before it finds that the link is stuck, and then one frame to
/// catch up. A watcher may also be shown the last few moves one by one, which depends on timing.
/// All the moves' frames together take about twice this bound.
const MAX_BACKLOG: usize = 14_000;

/// The relay reads nothing, but its buffers and the SSH window would take all that is sent.
#[tokio::test]
async fn a_watcher_who_stops_reading_skips_ahead_and_slows_nobody() {
    let site = Site::seeded().await;
    let ada = site.terminal("ada", "").await;
    ada.make_moves(1).await;
    let relay = Relay::to(site.0).await;
    let slow = relay.port.terminal("bob", "watch ada").await;
    let fast = site.terminal("eve", "watch ada").await;
    slow.ssh.run("me").await.ok();
    let received = || [&slow, &fast].map(|watcher| watcher.seen().raw.len());
    let before = received();

    relay.set(Flow::Deaf);
    for moves in 2..=MOVES {
        site.clock.advance(Duration::from_millis(200));
        ada.make_moves(1).await;
        fast.counts("MOVES", moves).await;
    }
    relay.set(Flow::Open);
    slow.counts("MOVES", MOVES).await;
    assert_eq!(slow.board().await, ada.board().await);
    let after = received();
    let [backlog, every_frame] = [0, 1].map(|watcher| after[watcher] - before[watcher]);
    assert!(backlog < MAX_BACKLOG, "{backlog}");
    assert!(every_frame > MAX_BACKLOG, "{every_frame}");
}

#[tokio::test]
async fn a_player_whose_frames_are_held_up_loses_no_move_and_gets_no_backlog() {
    let site = Site::seeded().await;
    let relay = Relay::to(site.0).await;
    let ada = relay.port.terminal("ada", "").await;
    ada.make_moves(1).await;
    let watcher = site.terminal("eve", "watch ada").await;
    let before = ada.seen().raw.len();

    relay.set(Flow::Deaf);
    for moves in 2..=MOVES {
        site.clock.advance(Duration::from_millis(200));
        ada.press(legal_key(&watcher.board().await)).await;
        watcher.counts("MOVES", moves).await;
    }
    relay.set(Flow::Open);
    ada.counts("MOVES", MOVES).await;
    let backlog = ada.seen().raw.len() - before;
    assert!(backlog < MAX_BACKLOG, "{backlog}");
}

#[tokio::test]
async fn a_fast_link_with_a_long_round_trip_keeps_its_animation() {
    let site = Site::with(|config| config.ui.animation = true).await;
    let relay = Relay::with_round_trip(site.0, Duration::from_millis(400)).await;
    let ada = relay.port.terminal("ada", "practice").await;
    // By the tenth move, several round trips have been measured.
    let mut moves = 0;
    let mut animated_in_a_row = 0;
    eventually("several later moves in a row are animated", async || {
        let packets = ada.seen().packets;
        ada.press(["a", "s", "d", "w"][moves % 4]).await;
        moves += 1;
        ada.ssh.run("help").await.ok();
        let is_animated = ada.seen().packets >= packets + 3;
        animated_in_a_row = if is_animated {
            animated_in_a_row + 1
        } else {
            0
        };
        moves > 10 && animated_in_a_row >= 4
    })
    .await;
}
