//! Chords, the wheel, the keypad, and keyboards of other countries.

use ssh2048::game::{Direction, Mode};

use crate::support::*;

const CENTRE: &str = "practice --board 0,0,0,0/0,64,0,0/0,0,0,0/0,0,0,0";

/// Checks that each key makes one move, in the order left, down, right, up.
async fn assert_moves(terminal: &Terminal, keys: [&str; 4]) {
    let start = terminal.board().await;
    let order = [
        Direction::Left,
        Direction::Down,
        Direction::Right,
        Direction::Up,
    ];
    let place_of_64 = |rows: Vec<Vec<u64>>| rows.concat().iter().position(|&tile| tile == 64);
    for (key, direction) in keys.into_iter().zip(order) {
        terminal.press(key).await;
        terminal.counts("MOVES", 1).await;
        let (expected, _) = start.shift(Mode::Classic, direction).unwrap();
        let moved = terminal.board().await;
        assert_eq!(
            place_of_64(moved.rows()),
            place_of_64(expected.rows()),
            "{key:?}"
        );
        terminal.press("u").await;
        terminal.counts("MOVES", 0).await;
    }
}

#[tokio::test]
async fn the_wheel_is_turned_off_while_the_game_holds_the_screen() {
    let site = Site::start().await;
    let ada = site.terminal("ada", "daily").await;
    let changes = || {
        let raw = ada.raw();
        let after = raw.split("\x1b[?1007").skip(1);
        after
            .filter_map(|rest| rest.chars().next())
            .collect::<String>()
    };
    assert_eq!(changes(), "sl", "saved, then off");
    ada.quit().await;
    assert_eq!(changes(), "slhr", "on, then restored where a terminal can");
}

#[tokio::test]
async fn a_chord_is_never_escape_and_then_a_key() {
    let site = Site::start().await;
    let ada = site.terminal("ada", "daily").await;
    ada.make_moves(1).await;
    let chords = [
        "\x1bb",
        "\x1ba",
        "\x1bs",
        "\x1bD",
        "\x1bq",
        "\x1bф",
        "\x1b\r",
        "\x1b\x7f",
        "\x1b\x03",
        "\x1b\x1b[D",
        "\x1b\x1bOB",
        "\x1b[1;3C",
        "\x1b[1;9A",
        "\x1b[97;3u",
        "\x1b[27;3;113~",
    ];
    for chord in chords {
        ada.press(chord).await;
        ada.reach("?", "Slide the tiles").await;
        ada.reach("?", "SCORE").await;
    }
    assert_eq!(ada.ssh.game().await["moves"], 1);

    ada.choose("Name").await;
    ada.reach("ab\x1b\x7fq", "q_").await;
}

#[tokio::test]
async fn other_scripts_and_the_keypad_move_as_the_keys_that_they_are_on() {
    let site = Site::start().await;
    let ada = site.terminal("ada", CENTRE).await;
    for keys in [
        ["ф", "ы", "в", "ц"],
        ["Ф", "І", "В", "Ц"],
        ["α", "σ", "δ", "ς"],
        ["4", "2", "6", "8"],
        ["\x1bOt", "\x1bOr", "\x1bOv", "\x1bOx"],
    ] {
        assert_moves(&ada, keys).await;
    }
    for letter in ["ش", "ש", "ㅁ", "ฟ", "а", "ж"] {
        ada.reach(letter, "Use the arrow keys").await;
        ada.press("x").await;
        ada.hides("Use the arrow keys").await;
    }
    ada.choose("Name").await;
    ada.reach("фёдор4й\r", "You are now фёдор4й").await;
    ada.press("й").await;
    assert_eq!(ada.ends().await, Some(0));
}

#[tokio::test]
async fn z_offers_the_azerty_layout_and_the_choice_is_kept() {
    let mut site = Site::start().await;
    let ada = site.terminal("ada", "").await;
    ada.make_moves(1).await;
    ada.reach("z", "AZERTY keyboard?").await;
    ada.press("qsdy").await;
    ada.hides("AZERTY keyboard?").await;
    assert_eq!(ada.ssh.game().await["moves"], 1);
    site.restart().await;
    let ada = site.terminal("ada", CENTRE).await;
    assert_moves(&ada, ["q", "s", "d", "z"]).await;
    ada.shows("Ctrl-C").await;
}

#[tokio::test]
async fn q_does_not_wait_for_a_long_queue_of_keys() {
    let site = Site::with(|config| config.limits.keys_per_second = 10).await;
    let ada = site.terminal("ada", "play 6x6").await;
    ada.press(&("asdw".repeat(5000) + "q")).await;
    assert_eq!(ada.ends().await, Some(0));
    assert_has(&ada.text(), "Your game is kept");
}
