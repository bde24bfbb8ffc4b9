//! Drags, clicks and the wheel.

use ssh2048::game::{Direction, Mode};

use crate::support::*;

const WHEEL_DOWN: &str = "\x1b[<65;20;10M";
const START: &str = "practice --board 0,0,0,0/0,64,0,0/0,0,0,0/0,0,0,0";

fn drag((x, y): (u16, u16), (to_x, to_y): (u16, u16)) -> String {
    format!("\x1b[<0;{x};{y}M\x1b[<32;{to_x};{to_y}M\x1b[<0;{to_x};{to_y}m")
}

#[tokio::test]
async fn a_drag_on_the_board_is_one_move_and_nothing_else_is() {
    let site = Site::start().await;
    for (direction, to) in [
        (Direction::Left, (4, 11)),
        (Direction::Right, (70, 12)),
        (Direction::Up, (21, 5)),
        (Direction::Down, (19, 16)),
    ] {
        let ada = site.terminal("ada", START).await;
        let (moved, _) = ada.board().await.shift(Mode::Classic, direction).unwrap();
        let elsewhere = drag((60, 18), (70, 18)) + WHEEL_DOWN + &drag((20, 10), (20, 10));
        ada.press(&(elsewhere + &drag((20, 10), to))).await;
        ada.counts("MOVES", 1).await;
        let tile = moved.tiles().next().unwrap();
        assert_eq!(ada.board().await.rows()[tile.row][tile.col], 64);
        ada.quit().await;
    }
}

#[tokio::test]
async fn keys_rows_tabs_and_answers_can_be_clicked() {
    let site = Site::start().await;
    let ada = site.terminal("ada", "").await;
    ada.make_moves(3).await;
    ada.click("n new").await;
    ada.click("y yes").await;
    ada.counts("MOVES", 0).await;
    ada.click("m menu").await;
    ada.click("Leaderboard").await;
    ada.shows("all time\n").await;
    ada.click("retro").await;
    ada.shows("Nobody has a score").await;
    ada.click("classic").await;
    ada.click("1 ada").await;
    ada.shows("replay of ada").await;
    ada.click("Esc back").await;
    ada.shows("leaderboard").await;
    ada.click("Esc back").await;
    ada.shows("COMPETE").await;
    ada.reach(&(WHEEL_DOWN.repeat(20) + "\r"), "Animation")
        .await;
    ada.click("q quit").await;
    assert_eq!(ada.ends().await, Some(0));
}

#[tokio::test]
async fn the_mouse_is_left_to_the_terminal_where_there_is_text_to_copy() {
    let site = Site::start().await;
    let guest = site.keyless("guest").await.screen("").await;
    guest.make_moves(1).await;
    assert!(guest.seen().reports_mouse());
    guest.reach("?", "This command is your pass").await;
    assert!(!guest.seen().reports_mouse());
    guest.reach(ESC, "SCORE").await;

    // Someone who has only a mouse can still get back.
    guest.click("You are a guest. Press ?").await;
    guest.click("Esc back").await;
    guest.click("? help").await;
    guest.reach(&drag((3, 5), (30, 5)), "Copied").await;
    assert!(!guest.seen().reports_mouse());
    site.clock.advance(minutes(1));
    guest.until("the mouse", |seen| seen.reports_mouse()).await;

    let ada = site.terminal("ada", "").await;
    ada.choose("Room").await;
    ada.shows("What is the room called?").await;
    let suggestion = ada.word_after("called?\n\n   ");
    ada.reach("\r", &format!("race {suggestion}\n")).await;
    assert!(!ada.seen().reports_mouse());
}

#[tokio::test]
async fn it_can_be_turned_off() {
    let site = Site::start().await;
    let ada = site.terminal("ada", "").await;
    ada.choose("Settings").await;
    ada.click("Mouse").await;
    ada.until("no mouse", |seen| !seen.reports_mouse()).await;
    ada.quit().await;

    let ada = site.terminal("ada", START).await;
    ada.reach(&(drag((20, 10), (4, 10)) + "i"), "Best move")
        .await;
    ada.counts("MOVES", 0).await;
    assert!(!ada.raw().contains("[?1002h"));
}

#[tokio::test]
async fn a_tap_on_an_edge_of_the_board_moves_and_one_in_its_middle_does_not() {
    let site = Site::repeatable().await;
    let ada = site.terminal("ada", "").await;
    let tap = |(x, y)| format!("\x1b[<0;{x};{y}M\x1b[<0;{x};{y}m");
    let taps = [(21, 12), (5, 12), (21, 5), (37, 12), (21, 19)].map(tap);
    ada.reach(&(taps.concat() + "?"), "a tap on its edge").await;
    let game = ada.ssh.game_id().await;
    let replay = ada.ssh.json(&format!("replay {game}")).await;
    let expected = json!(["left", "up", "right", "down"]);
    assert_eq!(column(&replay["moves"], "dir"), expected);
}
