//! Seeded random keys and sizes, through every screen that they reach.

use std::num::NonZeroU16;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::support::*;

const CLEAR: &[u8] = b"\x1b[2J";
const PASTED_WIDE_LETTER: &str = "\x1b[200~明\x1b[201~";

fn any_key(random: &mut ChaCha8Rng, letters: &str) -> String {
    let mut keys: Vec<String> = letters.chars().map(String::from).collect();
    keys.extend(["jjj", "\x1b[D", "\x1bb", PASTED_WIDE_LETTER].map(String::from));
    keys.swap_remove(random.random_range(..keys.len()))
}

#[tokio::test]
async fn no_key_at_any_size_ends_the_session() {
    let site = Site::start().await;
    let ada = site.terminal("ada", "").await;
    let mut random = ChaCha8Rng::seed_from_u64(2048);
    ada.mash().await;
    site.terminal("bob", "").await.make_moves(9).await;
    for _ in 0..150 {
        for _ in 0..4 {
            ada.press(&any_key(&mut random, "asdwjmm\r\rt?nyuivpbefgox+-\t明"))
                .await;
        }
        let (columns, rows) = (random.random_range(2..130), random.random_range(2..45));
        ada.resize(columns, rows).await;
        repaint(&ada).await;
        site.clock.advance(std::time::Duration::from_secs(7));
    }
    ada.press("\x03").await;
    assert_eq!(ada.ends().await, Some(0));
}

/// Presses Ctrl-L, and gives the place in all that has arrived where the screen was cleared.
async fn repaint(terminal: &Terminal) -> usize {
    let before = terminal.seen().raw.len();
    let find = |raw: &[u8]| {
        raw[before..]
            .windows(CLEAR.len())
            .position(|at| at == CLEAR)
    };
    terminal.press("\x0c").await;
    terminal
        .until("a repaint", |seen| find(&seen.raw).is_some())
        .await;
    before + find(&terminal.seen().raw).unwrap()
}

/// The site's clock stands still and the coach is not asked, so only keys change a screen.
#[tokio::test]
async fn a_screen_that_was_built_up_by_changes_equals_its_repaint() {
    let site = Site::repeatable().await;
    let ada = site.player("ada").await;
    let mut random = ChaCha8Rng::seed_from_u64(2048);
    // A board shows its player's record time whenever that has been read, so ada sets none.
    ada.screen("play 3x3").await.mash().await;
    site.terminal("eve", "").await.mash().await;
    site.terminal("bob", "").await.make_moves(9).await;
    for _ in 0..40 {
        let size = (random.random_range(60..130), random.random_range(16..45));
        let terminal = Terminal::open(&ada, "", "xterm-256color", size).await;
        terminal.shows(" 2048 ").await;
        for _ in 0..12 {
            terminal
                .press(&any_key(&mut random, "asdwjmmm\r\r\rt?nyupb\t"))
                .await;
            // Waiting for any answer keeps the keys apart, so that most get a frame of their own.
            ada.run("admin status").await.fails(1, "admins");
            site.clock.advance(std::time::Duration::from_millis(10));
        }
        // Every screen shows that it has had these, and so all the keys before them. The clock
        // must not move after them, or the repaint could show a later time.
        terminal.press("éé").await;
        let has_all = |text: String| text.contains("does nothing here") || text.contains("éé");
        terminal
            .until("the last keys", |seen| has_all(seen.text()))
            .await;

        // A screen that has just opened may be reading the database. This queues behind that.
        ada.run("profile").await.ok();
        let cleared_at = repaint(&terminal).await;
        let side = |cells| NonZeroU16::new(cells as u16).unwrap();
        let mut built = vt100::Parser::new(side(size.1), side(size.0), 0);
        built.process(&terminal.seen().raw[..cleared_at]);
        let repainted = terminal.seen().emulator.screen().clone();
        assert_eq!(
            cells(built.screen()),
            cells(&repainted),
            "{}",
            terminal.text()
        );
        terminal.press("\x03").await;
        terminal.ends().await;
        // This keeps the address within its rate of sessions.
        site.clock.advance(std::time::Duration::from_millis(20));
    }
}

/// Each cell's text and background, and the colour of any text.
fn cells(screen: &vt100::Screen) -> Vec<(String, vt100::Color, Option<vt100::Color>)> {
    let (rows, columns) = screen.size();
    let cell = |row, column| {
        let cell = screen.cell(row, column).unwrap();
        let text = cell.contents().trim().to_owned();
        let colour = (!text.is_empty()).then(|| cell.fgcolor());
        (text, cell.bgcolor(), colour)
    };
    let row = |row| (0..columns.get()).map(move |column| cell(row, column));
    (0..rows.get()).flat_map(row).collect()
}
