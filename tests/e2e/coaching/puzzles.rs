//! Puzzles.

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use ssh2048::game::{Board, Mode};
use ssh2048::internals::{PackedBoard, PackedRules, Person};

use crate::support::*;

const MADE: &str = "From a simulated player's game.";
const OWN: &str = "From one of your own games.";

fn key_of(dir: &str) -> &'static str {
    match dir {
        "up" => "w",
        "down" => "s",
        "left" => "a",
        _ => "d",
    }
}

/// Plays a game to its end, as a person who slips now and then.
async fn play_as_a_person(terminal: &Terminal) {
    let (person, rules) = (Person::careful(0.1), PackedRules::of(Mode::Classic));
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut board = terminal.board().await;
    while let Some((dir, _)) = person.choose(rules, PackedBoard::new(&board), &mut random) {
        terminal.press(key_of(text(&json!(dir)))).await;
        let has_moved = |seen: &Seen| seen.board().is_some_and(|next| next != board);
        terminal.until("a move", has_moved).await;
        board = terminal.board().await;
    }
}

/// Waits for the puzzle with this number, and gives its board.
async fn puzzle(terminal: &Terminal, number: u32) -> Board {
    terminal.shows(&format!("puzzle {number} ")).await;
    terminal.shows("Find the one good move.").await;
    terminal.board().await
}

/// Plays the move that `hint` has in this place, from 0 for the best.
async fn answer(terminal: &Terminal, board: Board, place: usize) {
    let hint = terminal.ssh.json(&format!("hint --board {board}")).await;
    let key = key_of(text(&hint["moves"][place]["dir"]));
    terminal
        .reach(key, if place == 0 { "Solved!" } else { "Missed." })
        .await;
}

/// Solves the puzzle with this number, and asks for the next.
async fn solve(terminal: &Terminal, number: u32) -> Board {
    let board = puzzle(terminal, number).await;
    answer(terminal, board, 0).await;
    terminal.press("\r").await;
    board
}

#[tokio::test]
async fn only_a_first_answer_counts_and_a_missed_puzzle_is_explained_and_comes_back_the_next_day() {
    let mut site = Site::start().await;
    let ada = site.terminal("ada", "").await;
    assert_eq!(ada.ssh.json("profile").await["puzzles"], Value::Null);
    ada.choose("Puzzles").await;
    ada.shows(MADE).await;
    solve(&ada, 1).await;
    let missed = puzzle(&ada, 2).await;
    ada.counts("STREAK", 1).await;
    let risen = ada.ssh.json("profile").await["puzzles"]["rating"].as_u64();
    answer(&ada, missed, 2).await;
    ada.counts("STREAK", 0).await;
    let fallen = ada.ssh.json("profile").await["puzzles"]["rating"].as_u64();
    assert!(risen > Some(1500) && fallen < risen, "{risen:?} {fallen:?}");
    ada.counts("RATING", format!("{}?", fallen.unwrap())).await;
    let hint = ada.ssh.json(&format!("hint --board {missed}")).await;
    ada.shows(&text(&hint["moves"][2]["why"])[..20]).await;
    assert_ne!(ada.board().await, missed);
    ada.reach("u", MADE).await;
    assert_eq!(ada.board().await, missed);
    ada.press("\r").await;
    let third = puzzle(&ada, 3).await;

    site.restart().await;
    let ada = site.terminal("ada", "puzzle").await;
    assert_eq!(
        solve(&ada, 3).await,
        third,
        "leaving does not skip a puzzle"
    );
    for number in [4, 5] {
        assert_ne!(solve(&ada, number).await, missed);
    }
    puzzle(&ada, 6).await;
    let before = ada.ssh.json("profile").await["puzzles"].clone();
    assert_eq!(before["solved"], 4);

    site.clock.advance(minutes(24 * 60));
    let ada = site.terminal("ada", "puzzle").await;
    ada.shows("You missed this one").await;
    assert_eq!(solve(&ada, 6).await, missed);
    ada.shows(MADE).await;
    assert_ne!(puzzle(&ada, 6).await, missed);
    ada.counts("STREAK", 3).await;
    assert_eq!(ada.ssh.json("profile").await["puzzles"], before);
}

#[tokio::test]
async fn own_blunders_come_first_but_only_from_games_that_are_over_for_everyone() {
    let site = Site::seeded().await;
    let daily = site.terminal("ada", "daily").await;
    play_as_a_person(&daily).await;
    daily.shows("Game over").await;
    site.terminal("ada", "play").await.make_moves(60).await;
    site.terminal("ada", "puzzle").await.shows(MADE).await;

    site.clock.advance(minutes(24 * 60));
    site.terminal("bob", "puzzle").await.shows(MADE).await;
    let ada = site.terminal("ada", "puzzle").await;
    let mut own = Vec::new();
    for number in 1.. {
        let board = puzzle(&ada, number).await;
        if !ada.text().contains(OWN) {
            break;
        }
        assert!(!own.contains(&board));
        own.push(solve(&ada, number).await);
    }
    assert!((1..=3).contains(&own.len()), "{own:?}");
}

#[tokio::test]
async fn an_answer_that_was_seen_in_another_terminal_does_not_count() {
    let site = Site::start().await;
    let first = site.terminal("ada", "puzzle").await;
    let second = site.terminal("ada", "puzzle").await;
    let board = puzzle(&first, 1).await;
    assert_eq!(puzzle(&second, 1).await, board);
    answer(&first, board, 1).await;
    first.reach("\r", "puzzle 2 ").await;
    answer(&second, board, 0).await;
    second.shows("does not count").await;
    second.counts("STREAK", 0).await;
    second.reach("\r", "puzzle 2 ").await;
    second.counts("STREAK", 0).await;
}

#[tokio::test]
async fn only_twenty_missed_puzzles_come_back() {
    let site = Site::start().await;
    let ada = site.terminal("ada", "puzzle").await;
    for number in 1..=21 {
        answer(&ada, puzzle(&ada, number).await, 1).await;
        ada.press("\r").await;
    }
    puzzle(&ada, 22).await;
    let export = ada.ssh.json("export").await;
    assert_eq!(export["puzzles"]["waiting"].as_array().unwrap().len(), 20);
}

#[tokio::test]
async fn linking_keeps_the_streak_and_the_rating() {
    let site = Site::start().await;
    let laptop = site.terminal("laptop", "puzzle").await;
    solve(&laptop, 1).await;
    puzzle(&laptop, 2).await;
    let before = laptop.ssh.json("profile").await["puzzles"].clone();
    let code = site.player("ada").await.json("link").await["code"].clone();
    laptop
        .ssh
        .run(&format!("link {} --yes", text(&code)))
        .await
        .ok();

    let ada = site.terminal("ada", "puzzle").await;
    puzzle(&ada, 2).await;
    ada.counts("STREAK", 1).await;
    assert_eq!(ada.ssh.json("profile").await["puzzles"], before);
}
