//! How screens follow what a terminal can do, and a player's settings.

use std::time::Duration;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use ssh2048::game::Board;
use unicode_width::UnicodeWidthStr;

use crate::support::*;

const LIGHT_BACKGROUND: &str = "\x1b]11;rgb:fdfd/f6f6/e3e3\x1b\\";
const NEARLY_WON: &str = "practice --board 1024,1024,0,0/0,0,0,0/0,0,0,0/0,0,0,0";

/// Of the board's top left corner, at 80×24.
fn board_colour(terminal: &Terminal) -> vt100::Color {
    let seen = terminal.seen();
    seen.emulator.screen().cell(3, 2).unwrap().bgcolor()
}

#[tokio::test]
async fn the_theme_follows_a_light_terminal_unless_one_is_chosen() {
    let site = Site::start().await;
    let mut colours = Vec::new();
    for theme in ["light", "dark", "auto"] {
        let ssh = site.player(theme).await;
        ssh.run(&format!("settings theme {theme}")).await.ok();
        let terminal = ssh.screen("").await;
        assert_has(&terminal.raw(), "\x1b]11;?");
        let before = board_colour(&terminal);
        terminal.press(LIGHT_BACKGROUND).await;
        terminal.settle().await;
        terminal.counts("MOVES", 0).await;
        colours.push((before, board_colour(&terminal)));
    }
    let [(light, _), (dark, _), _] = colours[..] else {
        unreachable!()
    };
    assert_ne!(light, dark);
    assert_eq!(colours, [(light, light), (dark, dark), (dark, light)]);
}

#[tokio::test]
async fn a_terminal_that_is_not_utf8_is_sent_only_ascii() {
    let site = Site::start().await;
    let ssh = site.player("ada").await;
    for (variables, size) in [("LANG=C", (80, 24)), ("LC_ALL=zh_CN.GBK", (200, 55))] {
        let ada = Terminal::open_with(&ssh, "daily", "xterm", size, variables).await;
        ada.mash().await;
        ada.reach("tt", "Game over").await;
        ada.reach("c", "Copied").await;
        ada.quit().await;
        assert!(ada.raw().is_ascii(), "{}", ada.raw());
    }
}

#[tokio::test]
async fn no_symbol_is_on_the_board_where_symbols_are_wide() {
    let site = Site::start().await;
    let ssh = site.player("ada").await;
    for ascii in ["auto", "off"] {
        ssh.run(&format!("settings ascii {ascii}")).await.ok();
        for (mode, size) in [("6x6", (80, 24)), ("classic", (200, 55))] {
            let ada = Terminal::open(&ssh, &format!("play {mode}"), "xterm", size).await;
            ada.press(&format!("{WIDE_SYMBOLS}asdw")).await;
            ada.settle().await;
            ada.shows("SCORE").await;
            let text = ada.text();
            assert!(!text.contains(['▀', '▄', '█']), "{text}");
            assert_eq!(text.width() == text.width_cjk(), ascii == "auto", "{text}");
            ada.quit().await;
        }
    }
}

#[tokio::test]
async fn a_new_tile_that_does_not_grow_in_is_marked_and_has_its_own_colour() {
    let site = Site::start().await;
    let ada = site
        .terminal("ada", "practice --board 0,0,0,2/0,0,0,4/0,0,0,0/0,0,0,0")
        .await;
    ada.press("a").await;
    ada.counts("MOVES", 1).await;
    let seen = ada.seen();
    let (x, y) = seen.position_of("+");
    let screen = seen.emulator.screen();
    let new_tile = screen.cell(y as u16, x as u16 + 2).unwrap();
    let row_of_old_tile = if new_tile.contents() == "2" { 5 } else { 9 };
    let old_tile = screen.cell(row_of_old_tile, 7).unwrap();
    assert_eq!(new_tile, old_tile);
}

#[tokio::test]
async fn the_first_2048_waits_for_a_key_and_swallows_none() {
    let site = Site::start().await;
    let ada = site.terminal("ada", NEARLY_WON).await;
    ada.reach("a", "You win!").await;
    site.clock.advance(minutes(5));
    ada.repaint(80, 24).await;
    assert_has(&ada.text(), "You win!");
    ada.press("s").await;
    ada.counts("MOVES", 2).await;
    assert!(!ada.text().contains("You win!"));
}

#[tokio::test]
async fn the_daily_counts_down_and_its_result_is_copied() {
    let site = Site::repeatable().await;
    let ada = site.terminal("ada", "daily").await;
    ada.shows("11h 59m").await;
    ada.reach("m", "unplayed").await;
    ada.reach("masm", "started").await;
    site.clock.advance(minutes(11 * 60 + 30));
    ada.reach("m", "30:00").await;
    ada.mash().await;
    ada.reach("m", "  played").await;
    ada.reach("mc", "Copied").await;

    let raw = ada.raw();
    let (_, rest) = raw.split_once("\x1b]52;c;").unwrap();
    let copied = BASE64_STANDARD.decode(rest.split('\x07').next().unwrap());
    let copied = String::from_utf8(copied.unwrap()).unwrap();
    let tile = &ada.ssh.game().await["max_tile"];
    assert_has(&copied, &format!("Largest tile {tile} · streak 1 day\n"));
    assert!(
        copied.ends_with("\nssh -t play.example.org daily"),
        "{copied}"
    );
}

#[tokio::test]
async fn settings_are_shown_changed_and_kept() {
    let mut site = Site::start().await;
    let ada = site.player("ada").await;
    let defaults = json!({
        "language": "auto", "theme": "auto", "colours": "auto", "animation": "off",
        "mouse": "on", "keys": "qwerty", "ascii": "auto", "offers": "on",
    });
    assert_eq!(ada.json("settings").await, defaults);
    for change in [
        "LANGUAGE zh_tw",
        "theme Color_Blind",
        "colors true",
        "animation true",
        "mouse OFF",
        "keys AZERTY",
        "ascii yes",
    ] {
        ada.run(&format!("settings {change}")).await.ok();
    }
    ada.run("settings theme pink")
        .await
        .fails(2, "auto, dark, light, colour-blind");
    ada.run("settings language fr")
        .await
        .fails(2, "en, zh-Hans, zh-Hant");
    ada.run("settings font big")
        .await
        .fails(2, "language, theme");
    ada.run("settings theme")
        .await
        .fails(2, "auto, dark, light, colour-blind");
    site.restart().await;
    let changed = json!({
        "language": "zh-Hant", "theme": "colour-blind", "colours": "true", "animation": "on",
        "mouse": "off", "keys": "azerty", "ascii": "on", "offers": "on",
    });
    assert_eq!(site.player("ada").await.json("settings").await, changed);
}

#[tokio::test]
async fn a_tile_slides_to_its_place_with_no_further_key() {
    let site = Site::stopped(|config| config.ui.animation = true).await;
    let ada = site
        .terminal("ada", "practice --board 0,0,0,512/0,0,0,0/0,0,0,0/0,0,0,0")
        .await;
    let mut place = ada.seen().position_of("512");
    ada.press("a").await;
    for _ in 0..4 {
        let has_moved =
            |seen: &Seen| seen.text().contains("512") && seen.position_of("512") < place;
        ada.until("the tile further left", has_moved).await;
        place = ada.seen().position_of("512");
        site.clock.advance(Duration::from_millis(25));
    }
    site.clock.advance(Duration::from_millis(100));
    let is_at_rest = |board: Board| board.to_string().starts_with("512,");
    ada.until("the board", |seen| seen.board().is_some_and(is_at_rest))
        .await;
}
