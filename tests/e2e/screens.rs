//! A snapshot of every screen at four sizes and in every language, from a site whose clock and
//! tiles are fixed.
//!
//! After changing a screen on purpose, run `INSTA_UPDATE=always cargo test --test e2e screens`, and
//! read the difference in `snapshots/`.

use std::time::Duration;

use crate::races::ratings::lopsided_match;
use crate::rankings::speed::reach_128;
use crate::support::*;

/// The last size is the one that the tests' helpers read boards at.
const SIZES: [(u32, u32); 4] = [(24, 12), (45, 35), (120, 40), (80, 24)];
const NEARLY_WON: &str = "1024,1024,8,4/64,32,16,2/2,4,8,16/4,8,16,32";
/// The server allows one whole repaint in this time.
const REPAINT_INTERVAL: Duration = Duration::from_millis(50);

async fn repaint(site: &Site, terminal: &Terminal, (columns, rows): (u32, u32)) {
    site.clock.advance(REPAINT_INTERVAL);
    terminal.repaint(columns, rows).await;
}

async fn pictures(site: &Site, terminal: &Terminal) -> String {
    let mut pictures = String::new();
    terminal.press(NARROW_SYMBOLS).await;
    for size in SIZES {
        repaint(site, terminal, size).await;
        pictures += &picture(&terminal.seen());
    }
    let english = terminal.text();
    for language in languages() {
        // A change of language counts as a repaint too.
        site.clock.advance(REPAINT_INTERVAL);
        terminal
            .ssh
            .run(&format!("settings language {language}"))
            .await
            .ok();
        repaint(site, terminal, (80, 24)).await;
        let text = terminal.text();
        assert_nothing_overflows(&text, &english);
        if language == "en" {
            assert_same_words(&english, &text);
        } else {
            pictures += &format!("==== {language}\n{}\n", text.trim_end());
        }
    }
    pictures
}

/// Those of `locales/`, with English last.
fn languages() -> Vec<String> {
    let files = std::fs::read_dir("locales").unwrap();
    let name = |file: std::fs::DirEntry| file.file_name().to_string_lossy().replace(".ftl", "");
    let mut languages: Vec<_> = files.flatten().map(name).collect();
    languages.sort_by_key(|language| (language == "en", language.clone()));
    languages
}

/// Text that is too wide ends in an ellipsis, and a footer that is too wide loses keys.
fn assert_nothing_overflows(text: &str, english: &str) {
    let is_cut = |word: &str| word.contains('…') && !word.starts_with("a-very");
    assert!(!text.split(' ').any(is_cut), "some text is cut:\n{text}");
    let keys = |text: &str| {
        let footer = text.trim_end().lines().last().unwrap();
        footer.split("  ").filter(|hint| !hint.is_empty()).count()
    };
    assert_eq!(keys(text), keys(english), "a key is missing:\n{text}");
}

/// A screen whose words change between two pictures was still loading. Its clocks may tick.
fn assert_same_words(first: &str, last: &str) {
    let letters = |text: &str| text.replace(|c: char| !c.is_alphabetic(), "");
    assert!(
        letters(first) == letters(last),
        "the screen changed from\n{first}\nto\n{last}"
    );
}

fn assert_matches(name: &str, pictures: String) {
    insta::with_settings!({ prepend_module_to_snapshot => false, omit_expression => true }, {
        insta::assert_snapshot!(name, pictures);
    });
}

async fn snapshot(name: &str, site: &Site, terminal: &Terminal) {
    assert_matches(name, pictures(site, terminal).await);
}

/// Players with games in progress, each further on than the one before.
async fn rivals(site: &Site, count: usize) -> Vec<Terminal> {
    let names = [
        "bob",
        "小明",
        "a-very-long-name",
        "José",
        "eve",
        "joe",
        "kim",
        "lee",
        "max",
        "sue",
    ];
    let mut rivals = Vec::new();
    for (index, name) in names.into_iter().take(count).enumerate() {
        let rival = site.terminal(name, "").await;
        rival.make_moves(12 + 4 * index).await;
        rivals.push(rival);
    }
    rivals
}

#[tokio::test]
async fn a_solo_game() {
    let site = Site::repeatable().await;
    let ada = site.terminal("ada", "").await;
    snapshot("play_welcome", &site, &ada).await;
    // The rivals score first. Otherwise, whether a save saw her lead would decide her news.
    let _rivals = rivals(&site, 10).await;
    ada.make_moves(6).await;
    snapshot("play", &site, &ada).await;
    ada.reach("n", "Start a new game?").await;
    snapshot("play_new_game", &site, &ada).await;
    ada.reach("nu", "This game is ranked").await;
    snapshot("play_notice", &site, &ada).await;
    let second = site.terminal("ada", "").await;
    ada.shows("Playing elsewhere").await;
    snapshot("play_taken", &site, &ada).await;
    second.mash().await;
    second.shows("Game over").await;
    second.settle().await;
    snapshot("play_over", &site, &second).await;
    site.player("boss")
        .await
        .run("admin announce Back in five minutes")
        .await
        .ok();
    snapshot("play_announcement", &site, &second).await;
}

#[tokio::test]
async fn other_boards_and_terminals() {
    let site = Site::repeatable().await;
    for (name, mode, term) in [
        ("play_3x3_true_colour", "3x3", "xterm-direct"),
        ("play_5x5_16_colours", "5x5", "linux"),
        ("play_6x6_ascii", "6x6", "vt100"),
    ] {
        let ada = Terminal::open(
            &site.player("ada").await,
            &format!("play {mode}"),
            term,
            (80, 24),
        )
        .await;
        ada.press(&"asdw".repeat(5)).await;
        ada.settle().await;
        snapshot(name, &site, &ada).await;
        ada.quit().await;
    }
    let ada = site.terminal("ada", "").await;
    ada.repaint(200, 55).await;
    assert_matches("play_200x55", picture(&ada.seen()));
    ada.repaint(22, 10).await;
    assert_matches("too_small", picture(&ada.seen()));
}

#[tokio::test]
async fn the_daily() {
    let site = Site::repeatable().await;
    let ada = site.terminal("ada", "daily").await;
    snapshot("daily", &site, &ada).await;
    ada.mash().await;
    ada.settle().await;
    snapshot("daily_over", &site, &ada).await;
    ada.reach("c", "Copied").await;
    snapshot("daily_share", &site, &ada).await;
}

#[tokio::test]
async fn practice() {
    let site = Site::repeatable().await;
    let ada = site
        .terminal("ada", &format!("practice --board {NEARLY_WON}"))
        .await;
    snapshot("practice", &site, &ada).await;
    ada.reach("i", "Best move").await;
    snapshot("practice_hint", &site, &ada).await;
    ada.quit().await;
    let blocked = site
        .terminal("ada", "practice --board 2,4,2/4,2,4/2,4,2")
        .await;
    snapshot("practice_over", &site, &blocked).await;
    blocked.quit().await;
    // The new tile is random, so only the words that mark the win are compared.
    let winner = site
        .terminal("ada", &format!("practice --board {NEARLY_WON}"))
        .await;
    winner.reach("a", "You win!").await;
    let pictures = pictures(&site, &winner).await;
    let marks_win = |part: &&str| {
        ["====", "2048!", "2048！", "plays on"]
            .iter()
            .any(|words| part.contains(words))
    };
    let parts = pictures.lines().flat_map(|line| line.split("  "));
    let parts: Vec<_> = parts.filter(marks_win).map(str::trim).collect();
    assert_matches("practice_won", parts.join("\n"));
}

#[tokio::test]
async fn the_menu_and_its_pages() {
    let site = Site::repeatable().await;
    let ada = site.terminal("ada", "").await;
    ada.reach("m", "COMPETE").await;
    snapshot("menu", &site, &ada).await;
    ada.reach("\rjj\r\r", "light").await;
    snapshot("settings_light", &site, &ada).await;
    ada.quit().await;
    for (name, entry, keys, text) in [
        ("modes", "Modes", "", "Each keeps"),
        ("rename", "Name", "明x", "明x_"),
        ("room", "Room", "a;b\r", "A room's name is"),
        ("challenges_empty", "Challenges", "", "No race has finished"),
        ("live_games_empty", "Watch", "", "Nobody else"),
        ("leaderboard_empty", "Leaderboard", "", "Nobody has a score"),
        ("my_games_empty", "My games", "", "No games yet"),
        ("profile_empty", "Profile", "", "No solo games yet"),
        ("friends_empty", "Profile", "f", "You follow nobody"),
        ("news_empty", "Profile", "n", "No news yet"),
        ("help", "Modes", "?", "Slide the tiles"),
    ] {
        let bob = site.terminal("bob", "").await;
        bob.choose(entry).await;
        bob.press(keys).await;
        bob.shows(text).await;
        snapshot(name, &site, &bob).await;
        bob.press("\x03").await;
        bob.ends().await;
    }
    let bob = site.terminal("bob", "").await;
    bob.choose("Link").await;
    bob.shows("within 10 minutes").await;
    let code = bob.word_after("org link ");
    assert_matches(
        "link",
        pictures(&site, &bob).await.replace(&code, "xxxxx-xxxxx"),
    );
}

#[tokio::test]
async fn leaderboards_and_watching() {
    let site = Site::repeatable().await;
    let rivals = rivals(&site, 10).await;
    let bob = &rivals[0];
    bob.reach("tj", "10 players").await;
    bob.settle().await;
    snapshot("leaderboard", &site, bob).await;
    bob.reach("b\t", "this week").await;
    snapshot("leaderboard_bots", &site, bob).await;
    let ada = site.terminal("ada", "watch").await;
    snapshot("live_games", &site, &ada).await;
    ada.reach("\r", "watching sue").await;
    snapshot("watch", &site, &ada).await;
    rivals[9].ssh.run("private on").await.ok();
    ada.shows("plays in private").await;
    snapshot("watch_private", &site, &ada).await;
}

#[tokio::test]
async fn past_games() {
    let site = Site::repeatable().await;
    let ada = site.terminal("ada", "").await;
    for moves in [20, 40] {
        ada.make_moves(moves).await;
        ada.press("ny").await;
        ada.counts("MOVES", 0).await;
        site.clock.advance(minutes(5));
    }
    ada.make_moves(10).await;
    ada.choose("My games").await;
    ada.shows("STARTED").await;
    snapshot("my_games", &site, &ada).await;
    ada.reach("j\r 5", "move 20 of 40").await;
    snapshot("replay", &site, &ada).await;
}

#[tokio::test]
async fn the_coach() {
    let site = Site::repeatable().await;
    let ada = site.terminal("ada", "").await;
    ada.mash().await;
    ada.shows("Game over").await;
    ada.reach("v", "Accuracy").await;
    snapshot("review", &site, &ada).await;
    ada.reach("\r", "PLAYED").await;
    snapshot("review_move", &site, &ada).await;

    let bob = site.terminal("bob", "puzzle").await;
    bob.shows("Find the one").await;
    snapshot("puzzle", &site, &bob).await;
    // Keys wait until the answer is stored, so the streak is up to date once `u` has been seen.
    let key = legal_key(&bob.board().await);
    bob.reach(key, "The board after").await;
    bob.reach("u", "From a simulated").await;
    bob.reach(key, "The board after").await;
    snapshot("puzzle_answered", &site, &bob).await;
}

#[tokio::test]
async fn a_race() {
    let site = Site::repeatable().await;
    let mut runners = Vec::new();
    for name in ["ada", "bob", "小明", "a-very-long-name", "eve", "joe"] {
        runners.push(site.terminal(name, "race friday").await);
    }
    let ada = &runners[0];
    runners[1].reach("\r", "● ready").await;
    snapshot("lobby", &site, ada).await;
    let in_room = site.terminal("sue", "watch friday").await;
    snapshot("watch_lobby", &site, &in_room).await;
    for runner in runners.iter().skip(2).chain([ada]) {
        runner.press("\r").await;
    }
    ada.shows("Starting in").await;
    snapshot("race_countdown", &site, ada).await;
    site.clock.advance(Duration::from_secs(3));
    for (index, runner) in runners.iter().enumerate() {
        runner.make_moves(8 + 5 * index).await;
    }
    runners[1].mash().await;
    runners[1].settle().await;
    snapshot("race", &site, ada).await;
    site.clock.advance(seconds(2));
    runners[1].shows("watching joe").await;
    snapshot("race_blocked", &site, &runners[1]).await;
    ada.reach("q", "Leave the race?").await;
    snapshot("race_leave", &site, ada).await;
    ada.reach("nm", "clock is running").await;
    snapshot("race_menu", &site, ada).await;
    ada.reach("m", "PLACE").await;
    let watcher = site.terminal("sue", "watch ada").await;
    snapshot("watch_race", &site, &watcher).await;
    snapshot("watch_room", &site, &in_room).await;
    site.clock.advance(minutes(3));
    ada.shows("You came").await;
    snapshot("race_standings", &site, ada).await;
    ada.reach("c", "against these ghosts").await;
    snapshot("race_share", &site, ada).await;
    let challenger = site.terminal("kim", "challenge").await;
    snapshot("challenges", &site, &challenger).await;
    challenger.reach("\r", "Starting in").await;
    site.clock.advance(Duration::from_secs(175));
    snapshot("race_challenge", &site, &challenger).await;
}

#[tokio::test]
async fn a_quick_match() {
    let site = Site::repeatable().await;
    let ada = site.terminal("ada", "race").await;
    snapshot("race_looking", &site, &ada).await;
    let bob = site.terminal("bob", "").await;
    bob.shows("wants a race").await;
    snapshot("race_offer", &site, &bob).await;
    bob.quit().await;
    site.clock.advance(seconds(10));
    ada.shows("Starting in").await;
    site.run(&[(&ada, 5)]).await;
    site.clock.advance(seconds(57));
    ada.shows("2:03").await;
    ada.shows("house bot (steady)").await;
    snapshot("race_house_bot", &site, &ada).await;
    repaint(&site, &ada, (200, 55)).await;
    assert_matches("race_200x55", picture(&ada.seen()));
    site.clock.advance(minutes(3));
    ada.shows("Rating").await;
    snapshot("race_rated", &site, &ada).await;
}

#[tokio::test]
async fn a_crowded_race() {
    let site = Site::repeatable().await;
    let mut runners = Vec::new();
    for number in 0..20 {
        runners.push(
            site.terminal(&format!("runner{number:02}"), "race club")
                .await,
        );
    }
    for runner in &runners {
        runner.press("\r").await;
    }
    runners[6].shows("Starting in").await;
    site.clock.advance(seconds(3));
    for (index, runner) in runners.iter().enumerate() {
        runner.shows("PLACE").await;
        runner.hides("Starting in").await;
        runner.make_moves(4 + 2 * index).await;
    }
    snapshot("race_crowd", &site, &runners[6]).await;
}

#[tokio::test]
async fn an_event() {
    let site = Site::repeatable().await;
    let boss = site.player("boss").await;
    for event in [
        "friday --at 12:05 --rounds 2 --to 32",
        "a-room-of-20-letters --at sunday 19:00 --mode 5x5",
    ] {
        boss.run(&format!("admin event add {event}")).await.ok();
    }
    let hall = site.terminal("hall", "race friday --watch").await;
    snapshot("event_watched_early", &site, &hall).await;
    let ada = site.terminal("ada", "").await;
    ada.make_moves(1).await;
    ada.shows("friday: in 5 min").await;
    snapshot("event_line", &site, &ada).await;
    ada.choose("Race").await;
    ada.shows("a-room-of-20").await;
    snapshot("event_menu", &site, &ada).await;
    ada.reach("jjjj\r", "RUNNERS").await;
    let mut runners = vec![ada];
    for name in ["bob", "小明", "a-very-long-name", "José", "eve", "joe"] {
        runners.push(site.terminal(name, "race friday").await);
    }
    let ada = &runners[0];
    ada.shows("7 of 100").await;
    snapshot("event_lobby", &site, ada).await;
    let admin = boss.screen("race friday --watch").await;
    admin.reach("b", "Begin the race?").await;
    admin.press("y").await;
    site.run(&Vec::from_iter(runners.iter().zip(4..))).await;
    runners[1].mash().await;
    runners[1].shows("You made 32").await;
    snapshot("event_goal", &site, ada).await;
    repaint(&site, &hall, (200, 55)).await;
    assert_matches("event_race_200x55", picture(&hall.seen()));
    site.clock.advance(minutes(3));
    ada.shows("Round 2 of 2").await;
    snapshot("event_standings", &site, ada).await;
    site.clock.advance(seconds(10));
    ada.shows("7 of 100").await;
    ada.shows("100 points").await;
    snapshot("event_break", &site, ada).await;
    hall.shows("100 points").await;
    hall.shows("7 of 100").await;
    repaint(&site, &hall, (200, 55)).await;
    assert_matches("event_break_200x55", picture(&hall.seen()));
    ada.reach("e", "POINTS").await;
    snapshot("league", &site, ada).await;
}

#[tokio::test]
async fn records_friends_and_news() {
    let site = Site::repeatable().await;
    let mut players = Vec::new();
    for (name, moves) in [
        ("ada", 30),
        ("bob", 50),
        ("小明", 12),
        ("eve", 28),
        ("joe", 70),
    ] {
        let player = site.terminal(name, "daily").await;
        player.make_moves(moves).await;
        players.push(player);
    }
    let bob = site.terminal("bob", "").await;
    for moves in [20, 50, 40, 60] {
        bob.make_moves(moves).await;
        bob.press("ny").await;
        bob.counts("MOVES", 0).await;
        site.clock.advance(minutes(1));
    }
    reach_128(&site, &bob, 7).await;
    bob.reach("ny", "Your fastest").await;
    reach_128(&site, &bob, 5).await;
    bob.shows("your daily waits").await;
    snapshot("play_split", &site, &bob).await;
    let [winner, _] = lopsided_match(&site, "bob", "ada").await;
    site.clock.advance(minutes(3));
    winner.shows("Rating").await;
    site.measures("unsaved_moves 0.0").await;
    site.clock.advance(minutes(24 * 60));
    drop((players, winner));

    let ada = site.terminal("ada", "").await;
    ada.shows("yesterday's daily").await;
    snapshot("play_news", &site, &ada).await;
    site.clock.advance(minutes(1));
    ada.hides("yesterday's daily").await;
    site.clock.advance(minutes(1));
    ada.reach("te--", "to 128").await;
    ada.shows("1 player").await;
    snapshot("leaderboard_fastest", &site, &ada).await;
    ada.reach("p", "bob's profile").await;
    snapshot("profile", &site, &ada).await;
    ada.reach("f", "You follow bob").await;
    ada.reach("peh", "today").await;
    ada.reach("-", "You are 3rd of 5.").await;
    snapshot("leaderboard_past_daily", &site, &ada).await;
    ada.choose("Profile").await;
    ada.reach("n", "in the race against").await;
    snapshot("news", &site, &ada).await;
}

#[tokio::test]
async fn a_club() {
    let mut site = Site::repeatable().await;
    site.config.site.name = "Chess Club".into();
    site.config.site.welcome = "Welcome! We race on Fridays at six, in the room friday.".into();
    site.config.site.contact = "club@example.org".into();
    site.restart().await;
    let ada = site.terminal("ada", "").await;
    snapshot("club_welcome", &site, &ada).await;
    ada.make_moves(6).await;
    let boss = site.player("boss").await;
    let pin = "admin announce The final is on Friday. --pin";
    boss.run(pin).await.ok();
    ada.shows("The final").await;
    ada.make_moves(1).await;
    snapshot("club_pinned", &site, &ada).await;
    let game = ada.ssh.game_id().await;
    let remove = format!("admin remove {game} --reason It was played by a script.");
    boss.run(&remove).await.ok();
    ada.shows("by a script").await;
    snapshot("club_removed", &site, &ada).await;
}
