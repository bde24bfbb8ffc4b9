//! `admin suspects`, on games that are played over SSH. The error rates are found in
//! `src/coach/suspicion/simulation.rs`.

use std::time::Duration;

use ssh2048::game::Mode;
use ssh2048::internals::Coach;

use crate::support::*;

const MOVES: u64 = 130;

/// The clock stands still, so that each move takes exactly as long as `pause_ms` says.
async fn play(site: &Site, name: &str, pause_ms: fn(u64) -> u64, mut coach: Option<Coach>) {
    let terminal = site.terminal(name, "").await;
    let mut keys = ["a", "s", "d", "w"].into_iter().cycle();
    for number in 0..MOVES {
        site.clock.advance(Duration::from_millis(pause_ms(number)));
        let board = terminal.board().await;
        let key_for = |dir| ["w", "s", "a", "d"][dir as usize];
        let legal = ssh2048::game::Direction::ALL.into_iter();
        let legal = legal.filter(|&dir| board.shift(Mode::Classic, dir).is_some());
        let legal: Vec<_> = legal.map(key_for).collect();
        let key = match &mut coach {
            Some(coach) => key_for(coach.best_move(Mode::Classic, &board).unwrap()),
            None => keys.find(|key| legal.contains(key)).unwrap(),
        };
        terminal.press(key).await;
        terminal.counts("MOVES", number + 1).await;
    }
}

#[tokio::test]
async fn scripts_are_listed_best_first_with_their_reasons_and_nothing_is_done_to_them() {
    let site = Site::repeatable().await;
    let uneven = |number| 150 + number * 7919 % 700;
    play(&site, "person", uneven, None).await;
    play(&site, "hasty", |number| 20 + number * 7919 % 15, None).await;
    play(&site, "steady", |_| 400, None).await;
    play(&site, "copier", uneven, Some(Coach::default())).await;
    site.player("robot")
        .await
        .bot("", &"left\ndown\nright\nup\n".repeat(100))
        .await;

    let boss = site.player("boss").await;
    let top = boss.json("top").await;
    let suspects = boss.json("admin suspects").await;
    let suspects = suspects.as_array().unwrap();
    let reason_of = |name: &str| {
        let suspect = suspects.iter().find(|suspect| suspect["name"] == name)?;
        let row = top
            .as_array()
            .unwrap()
            .iter()
            .find(|row| row["name"] == name)?;
        assert_eq!(suspect["game"], row["game"]);
        text(&suspect["reason"]).split(':').next()
    };
    assert_eq!(
        ["hasty", "steady", "copier"].map(reason_of),
        [Some("Pace"), Some("Rhythm"), Some("Agreement")]
    );
    assert_eq!(suspects.len(), 3);
    assert!(suspects.is_sorted_by_key(|suspect| suspect["rank"].as_u64()));
    assert_eq!(
        column(&boss.json("top").await, "game"),
        column(&top, "game")
    );
    assert_eq!(boss.json("admin log").await, json!([]));
}
