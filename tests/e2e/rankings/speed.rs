//! The clock, splits, and the tables of the fastest.

use ssh2048::game::{Board, Direction, Game, Mode, Seed};

use crate::support::*;

/// When a classic game first had a tile, going by its replay alone. A move counts 40 ms at least.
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
    let (mut last_ms, mut counted_ms) = (0, 0);
    for made in replay["moves"].as_array().unwrap() {
        let ms = made["ms"].as_u64().unwrap();
        counted_ms += (ms - last_ms).max(40);
        last_ms = ms;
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
            return json!(counted_ms);
        }
    }
    panic!("the game never had {wanted}");
}

/// Makes one move, pauses, and then plays on to 128 with the clock standing still. Gives the time
/// that this should count.
pub async fn reach_128(site: &Site, terminal: &Terminal, pause: u64) -> u64 {
    terminal.make_moves(1).await;
    site.clock.advance(seconds(pause));
    let mut ms = pause * 1000;
    while terminal.board().await.max_tile() < 128 {
        terminal.make_moves(1).await;
        ms += 40;
    }
    ms
}

fn stopwatch(ms: u64) -> String {
    format!("0:{:02}.{}", ms / 1000, ms % 1000 / 100)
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
    let six = reach_128(&site, &ada, 6).await;
    ada.shows(&format!("128 in {}", stopwatch(six))).await;
    ada.reach("ny", &format!("Your fastest 128: {}", stopwatch(six)))
        .await;
    let four = reach_128(&site, &ada, 4).await;
    ada.shows(&format!("128 in {} · best by 0:02.0", stopwatch(four)))
        .await;
    let bob = site.terminal("bob", "").await;
    let five = reach_128(&site, &bob, 5).await;
    let top = bob.ssh.json("top --tile 128").await;
    // Only the reader's own times are saved for a read, so the other row may be a second behind.
    let own = top
        .as_array()
        .unwrap()
        .iter()
        .find(|row| row["name"] == "bob");
    assert_eq!(own.unwrap()["ms"], five);

    site.restart().await;
    let ada = site.terminal("ada", "").await;
    ada.reach("ny", &format!("Your fastest 128: {}", stopwatch(four)))
        .await;
    let nine = reach_128(&site, &ada, 9).await;
    ada.shows(&format!("128 in {} · 0:05.0 behind", stopwatch(nine)))
        .await;
    let boss = site.player("boss").await;
    let top = boss.json("top classic --tile 128").await;
    assert_eq!(column(&top, "name"), json!(["ada", "bob"]));
    assert_eq!(column(&top, "ms"), json!([four, five]));
    assert_eq!(time_in_replay(&boss, &top[0]["game"], 128).await, four);
    assert_eq!(boss.json("top retro --tile 128").await, json!([]));
    ada.press("t").await;
    ada.click("fastest").await;
    ada.shows("to 512").await;
    ada.reach("--", &stopwatch(five)).await;

    boss.run(&format!("admin remove {}", text(&top[0]["game"])))
        .await
        .ok();
    assert_eq!(
        column(&boss.json("top --tile 128").await, "ms"),
        json!([five, six])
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
        json!({"128": six})
    );
}

#[tokio::test]
async fn a_paste_sets_no_record() {
    let site = Site::repeatable().await;
    let ada = site.terminal("ada", "").await;
    ada.mash().await;
    ada.shows("Game over").await;
    let first = &ada.ssh.json("top --tile 128").await[0];
    assert_eq!(
        first["ms"],
        time_in_replay(&ada.ssh, &first["game"], 128).await
    );
    // A tile of 128 takes 30 moves at least.
    assert!(first["ms"].as_u64().unwrap() >= 30 * 40);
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
