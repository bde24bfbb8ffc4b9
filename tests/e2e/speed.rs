//! The clock, splits, and the tables of the fastest.

use ssh2048::game::{Board, Direction, Game, Mode, Seed};

use crate::support::*;

/// When a classic game first had a tile, going by its replay alone.
pub async fn time_in_replay(ssh: &Ssh, game: &Value, wanted: u64) -> Value {
    let replay = ssh.json(&format!("replay {}", text(game))).await;
    let mut rows = vec![vec![0; 4]; 4];
    let place = |rows: &mut Vec<Vec<u64>>, tile: &Value| {
        let [row, col, value] = ["row", "col", "value"].map(|field| tile[field].as_u64().unwrap());
        rows[row as usize][col as usize] = value;
    };
    for tile in replay["start"].as_array().unwrap() {
        place(&mut rows, tile);
    }
    for made in replay["moves"].as_array().unwrap() {
        let row_text =
            |row: &Vec<u64>| row.iter().map(u64::to_string).collect::<Vec<_>>().join(",");
        let board: Board = rows
            .iter()
            .map(row_text)
            .collect::<Vec<_>>()
            .join("/")
            .parse()
            .unwrap();
        let mut game = Game::from_board(Mode::Classic, Seed::from([0; 32]), board).unwrap();
        let is_made = |direction: &Direction| json!(direction) == made["dir"];
        let direction = Direction::ALL.into_iter().find(is_made).unwrap();
        let guessed = game.play(direction).unwrap().tile;
        rows = game.board().rows();
        rows[guessed.row][guessed.col] = 0;
        place(&mut rows, &made["tile"]);
        if rows.iter().flatten().any(|&value| value == wanted) {
            return made["ms"].clone();
        }
    }
    panic!("the game never had {wanted}");
}

/// Makes one move, pauses, and then plays on to 128 with the clock standing still.
pub async fn reach_128(site: &Site, terminal: &Terminal, pause: u64) {
    terminal.make_moves(1).await;
    site.clock.advance(seconds(pause));
    while terminal.board().await.max_tile() < 128 {
        terminal.make_moves(1).await;
    }
}

#[tokio::test]
async fn the_clock_starts_at_the_first_move_and_stops_after_a_long_pause() {
    let site = Site::repeatable().await;
    let ada = site.terminal("ada", "").await;
    site.clock.advance(seconds(5));
    ada.make_moves(1).await;
    ada.counts("TIME", "0:00").await;
    site.clock.advance(seconds(4));
    ada.counts("TIME", "0:04").await;
    site.clock.advance(minutes(4));
    ada.counts("TIME", "0:10").await;
    ada.make_moves(1).await;
    ada.counts("TIME", "0:10").await;
}

#[tokio::test]
async fn splits_go_against_the_best_and_the_table_keeps_each_players_fastest() {
    let mut site = Site::repeatable().await;
    let ada = site.terminal("ada", "").await;
    reach_128(&site, &ada, 6).await;
    ada.shows("128 in 0:06.0").await;
    ada.reach("ny", "Your fastest 128: 0:06.0").await;
    reach_128(&site, &ada, 4).await;
    ada.shows("128 in 0:04.0 · best by 0:02.0").await;
    let bob = site.terminal("bob", "").await;
    reach_128(&site, &bob, 5).await;
    let top = bob.ssh.json("top --tile 128").await;
    assert_eq!(top[top.as_array().unwrap().len() - 1]["ms"], 5000);

    site.restart().await;
    let ada = site.terminal("ada", "").await;
    ada.reach("ny", "Your fastest 128: 0:04.0").await;
    reach_128(&site, &ada, 9).await;
    ada.shows("128 in 0:09.0 · 0:05.0 behind").await;
    let boss = site.player("boss").await;
    let top = boss.json("top classic --tile 128").await;
    assert_eq!(column(&top, "name"), json!(["ada", "bob"]));
    assert_eq!(column(&top, "ms"), json!([4000, 5000]));
    assert_eq!(time_in_replay(&boss, &top[0]["game"], 128).await, 4000);
    assert_eq!(boss.json("top retro --tile 128").await, json!([]));
    ada.press("t").await;
    ada.click("fastest").await;
    ada.shows("0:05.0").await;

    boss.run(&format!("admin remove {}", text(&top[0]["game"])))
        .await
        .ok();
    assert_eq!(
        column(&boss.json("top --tile 128").await, "ms"),
        json!([5000, 6000])
    );
    boss.run("admin ban bob").await.ok();
    assert_eq!(
        column(&boss.json("top --tile 128").await, "rank"),
        json!([1])
    );
    let code = boss.json("link").await["code"].clone();
    ada.ssh
        .run(&format!("link {} --yes", text(&code)))
        .await
        .ok();
    assert_eq!(
        boss.json("profile").await["modes"][0]["fastest"],
        json!({"128": 6000})
    );
}

#[tokio::test]
async fn options_of_top_that_make_no_sense_say_which_to_leave_out() {
    let site = Site::start().await;
    let ada = site.player("ada").await;
    for (options, cure) in [
        ("--tile 64", "from 128 up"),
        ("--tile 1000", "from 128 up"),
        ("--tile 128 --week", "Leave out --week"),
        ("daily --tile 128", "Leave out --tile"),
        ("3x3 --day 2026-12-24", "Leave out --day"),
        ("daily --day 2026-02-30", "like 2026-12-24"),
        ("rating --week", "Leave out --week"),
        ("rating --bots", "Leave out --bots"),
    ] {
        ada.run(&format!("top {options}")).await.fails(2, cure);
    }
}
