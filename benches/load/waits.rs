//! How long a person waits for each command, screen and page, on a new site and on a large one.

use std::time::{Duration, Instant};

use tokio::time::sleep;

use crate::client::Player;
use crate::crowd::{Figures, gather, millis, percentile, report, warm_up};
use crate::database::chosen_backends;
use crate::lived_in::{OLD_CLIENTS, site_with};
use crate::scale::{crowd, is_trial, rounds, rows};

use crate::screen::USUAL_SIZE;
use crate::servers::{ADMIN, Kind, Server};
use crate::web::page;

/// A wait this long is felt.
const FELT: Duration = Duration::from_millis(50);
/// One address may start only 100 sessions a second.
const REST: Duration = Duration::from_millis(15);
const PLAYING: usize = 200;

/// In these lists, `#` is the number of the round, from 1 to 9, and `DAY` is a past day.
const COMMANDS: &[&str] = &[
    "help",
    "me",
    "profile",
    "profile old2",
    "profile old3#",
    "top",
    "top --limit 1000",
    "top --week",
    "top --bots",
    "top --friends",
    "top 3x3",
    "top daily",
    "top daily --day DAY",
    "top race",
    "top rating",
    "top rating --friends",
    "top --tile 256",
    "top --tile 256 --friends",
    "games",
    "games --limit 1000",
    "games old3#",
    "races",
    "races old3#",
    "results 0-#",
    "follow",
    "follow old3#",
    "unfollow old3#",
    "block",
    "block old3#",
    "unblock old3#",
    "news",
    "live",
    "replay 0-# --json",
    "review 0-# --json",
    "hint --board 2,4,0,2/0,8,0,0/0,16,2,0/64,32,4,4",
    "private on",
    "private off",
    "settings",
    "settings mouse on",
    "link",
    "keys",
    "plain",
    "bot",
    "export",
];
/// Another old player runs these in each round.
const OWN_DATA_COMMANDS: &[&str] = &["name new#", "forget --yes"];
const ADMIN_COMMANDS: &[&str] = &[
    "admin status",
    "admin who",
    "admin player old1",
    "admin suspects",
    "admin log",
    "admin kick player10#",
    "admin ban old2# --for 1h",
    "admin unban old2#",
    "admin bans",
    "admin rename old2# was2#x",
    "admin remove 0-#",
    "admin restore 0-#",
    "admin erased",
    "admin hide room#",
    "admin unhide room#",
    "admin hidden",
    "admin forget was2#x --yes",
    "admin prune",
    "admin invite",
    "admin invites",
    "admin members",
    "admin admit old3#",
    "admin revoke old3#",
    "admin announce --pin hello",
    "admin unpin",
    "admin reload",
];

/// Each screen is a command and then keys, each with a text that shows when it is done. The last is timed.
const SCREENS: &[(&str, &[(&str, &str)])] = &[
    ("board", &[("play", "MOVES")]),
    ("daily", &[("daily", "ENDS IN")]),
    ("practice", &[("practice", "undo")]),
    ("hint", &[("practice", "undo"), ("i", "Best move")]),
    ("lobby", &[("race club#", "RUNNERS")]),
    ("watching a room", &[("race club# --watch", "club")]),
    ("challenges", &[("challenge", "TO BEAT")]),
    ("live games", &[("watch", "PLAYER")]),
    ("watching", &[("watch player100", "MOVES")]),
    ("replay", &[("replay 0-#", "FINAL")]),
    (
        "review, until it shows progress",
        &[("review 0-#", "review")],
    ),
    ("puzzles, until they show progress", &[("puzzle", "puzzle")]),
    ("help", &[("play", "MOVES"), ("?", "Slide the tiles")]),
    ("menu", &[("play", "MOVES"), ("m", "COMPETE")]),
    (
        "modes",
        &[("play", "MOVES"), ("m", "COMPETE"), ("\r", "Each keeps")],
    ),
    (
        "profile",
        &[("play", "MOVES"), ("m", "COMPETE"), ("jjjjjjj\r", "RATING")],
    ),
    (
        "friends",
        &[
            ("play", "MOVES"),
            ("m", "COMPETE"),
            ("jjjjjjj\r", "RATING"),
            ("f", "invite"),
        ],
    ),
    (
        "news",
        &[
            ("play", "MOVES"),
            ("m", "COMPETE"),
            ("jjjjjjj\r", "RATING"),
            ("n", "Enter view"),
        ],
    ),
    (
        "my games",
        &[
            ("play", "MOVES"),
            ("m", "COMPETE"),
            ("jjjjjjjj\r", "STARTED"),
        ],
    ),
    (
        "settings",
        &[
            ("play", "MOVES"),
            ("m", "COMPETE"),
            ("jjjjjjjjj\r", "Language"),
        ],
    ),
    ("leaderboard", &[("play", "MOVES"), ("t", " players")]),
    (
        "friends' leaderboard",
        &[("play", "MOVES"), ("t", " players"), ("f", "PLAYER")],
    ),
    (
        "fastest",
        &[("play", "MOVES"), ("t", " players"), ("e", "TIME")],
    ),
];

const PAGES: &[&str] = &[
    "/",
    "/top/classic",
    "/top/classic?page=2",
    "/top/classic?tile=256",
    "/top/daily?day=DAY",
    "/top/rating",
    "/player/old1",
    "/player/old3#",
    "/game/0-#",
    "/game/0-#/moves",
    "/race/0-#",
    "/watch",
    "/watch/player100",
    "/api/top/classic?limit=1000",
    "/api/player/old2",
    "/api/game/0-#",
    "/api/race/0-#",
];

struct Round<'a> {
    server: &'a Server,
    number: usize,
    figures: Figures,
}

impl Round<'_> {
    fn fill_in(&self, text: &str) -> String {
        let day =
            jiff::Timestamp::now() - Duration::from_secs(86_400) * (2 + 30 * self.number as u32);
        let text = text.replace('#', &self.number.to_string());
        text.replace("DAY", &day.strftime("%Y-%m-%d").to_string())
    }

    async fn note(&mut self, name: &'static str, wait: Duration) {
        if wait > FELT && !is_trial() {
            println!(
                "note: `{name}` took {:.0} ms in round {}",
                millis(wait),
                self.number
            );
        }
        self.figures.push((name, millis(wait)));
        sleep(REST).await;
    }

    /// Times each command until the first of its answer, since the rest of a long one then follows steadily.
    async fn time_commands(&mut self, client: usize, commands: &[&'static str]) {
        let asker = Player::connect(self.server, client).await;
        for command in commands {
            let wait = asker.time(&self.fill_in(command)).await;
            self.note(command, wait).await;
        }
    }

    async fn time_screen(&mut self, name: &'static str, steps: &[(&str, &str)]) {
        let mut player = Player::connect(self.server, 0).await;
        let mut started = Instant::now();
        for (index, (input, text)) in steps.iter().enumerate() {
            started = Instant::now();
            match index {
                0 => {
                    player
                        .open_terminal(Some(&self.fill_in(input)), USUAL_SIZE)
                        .await
                }
                _ => player.press(input).await,
            }
            player.until_shown(text).await;
        }
        self.note(name, started.elapsed()).await;
    }

    async fn run(mut self) -> Figures {
        for (name, steps) in SCREENS {
            self.time_screen(name, steps).await;
        }
        for path in PAGES {
            let started = Instant::now();
            let answer = page(self.server.web_port, &self.fill_in(path)).await;
            assert!(answer.starts_with(b"HTTP/1.1 200"), "{path} failed");
            self.note(path, started.elapsed()).await;
        }
        self.time_commands(0, COMMANDS).await;
        self.time_commands(OLD_CLIENTS - self.number, OWN_DATA_COMMANDS)
            .await;
        self.time_commands(ADMIN, ADMIN_COMMANDS).await;
        self.figures
    }
}

/// Returns the CPU that a quiet server spends on one `top`, in µs.
async fn cpu_of_top(server: &Server) -> f64 {
    let asker = Player::connect(server, 0).await;
    let mut costs = Vec::new();
    for _ in 0..crowd(101) {
        let cpu = server.cpu();
        asker.time("top").await;
        sleep(REST).await;
        costs.push(millis(server.cpu() - cpu) * 1e3);
    }
    percentile(costs, 50)
}

pub async fn measure() {
    let mut columns = Vec::new();
    for (engine, backend) in chosen_backends("sqlite,1ms") {
        for (site, games) in [("new", 0), ("1,000,000 games", rows(1_000_000))] {
            println!("{engine}, {site}");
            let mut database = site_with(games, backend).await;
            let server = database.serve(Kind::Web);
            database.wait_for_totals().await;
            let players = gather(&server, 100..100 + crowd(PLAYING), |_| None).await;
            warm_up(&players).await;
            let mut runs = Vec::new();
            for number in 1..=rounds().min(9) {
                let figures = Vec::new();
                runs.push(
                    Round {
                        server: &server,
                        number,
                        figures,
                    }
                    .run()
                    .await,
                );
            }
            drop(players);
            let top = ("CPU of one `top`, µs", cpu_of_top(&server).await);
            runs.iter_mut().for_each(|figures| figures.push(top));
            columns.push((format!("{engine}, {site}"), runs));
        }
    }
    let columns = Vec::from_iter(
        columns
            .iter()
            .map(|(name, runs)| (name.as_str(), runs.clone())),
    );
    report("waits, ms", &columns);
}
