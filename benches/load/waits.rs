//! How long a person waits for each command, screen and page, on a new site and on a large one.

use std::time::{Duration, Instant};

use futures_util::future::join_all;
use serde_json::Value;
use tokio::time::sleep;

use crate::client::{Player, key};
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
/// The first numbers of the clients who race, and of those who come with a new key.
const RACERS: usize = 1000;
const NEWCOMERS: usize = 2000;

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
    "races --room league",
    "events",
    "league league",
    "league league --evening",
    "league league --from DAY --csv",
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
    "admin event add club# --at tomorrow 19:00",
    "admin event cancel club#",
    "admin hide room#",
    "admin unhide room#",
    "admin hidden",
    "admin forget was2#x --yes",
    "admin prune",
    "admin invites",
    "admin members",
    "admin add fresh# ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIHkT0c#Vq3yXo1mJc0eW8uYl2rFzA5sD7gHn4bKxP9Qe",
    "admin export old3#",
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
    ("challenges", &[("challenge", "TO BEAT")]),
    ("live games", &[("watch", "PLAYER")]),
    ("watching", &[("watch player100", "MOVES")]),
    ("replay", &[("replay 0-#", "FINAL")]),
    (
        "review, until it shows progress",
        &[("review 0-#", "review")],
    ),
    ("puzzles, until they show progress", &[("puzzle", "puzzle")]),
    (
        "league",
        &[("race league --watch", "league"), ("e", "even spread")],
    ),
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
        &[("play", "MOVES"), ("t", " players"), ("f", "· friends")],
    ),
    (
        "fastest",
        &[("play", "MOVES"), ("t", " players"), ("e", "TIME")],
    ),
];

/// The steps into races, each with the number of the player who takes it. All stay until the last step,
/// since an empty room closes.
const RACE: &[(&str, usize, &str, &str)] = &[
    ("a new lobby", 0, "race club#", "RUNNERS"),
    ("joining a lobby", 1, "race club#", "2 of"),
    ("watching a room", 2, "race club# --watch", "2 of"),
    ("getting ready", 0, "\r", "1 of 2 ready"),
    ("starting a race", 1, "\r", "PLACE"),
    ("starting a challenge", 3, "challenge 0-#", "PLACE"),
    ("asking for a rival", 4, "race", "Looking for"),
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
    "/room/league",
    "/events.ics",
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

    /// Times a command until the first of its answer, since the rest of a long one then follows steadily.
    async fn time_command(&mut self, name: &'static str, asker: &Player, command: &str) -> Value {
        let (wait, answer) = asker.time(&self.fill_in(command)).await;
        self.note(name, wait).await;
        serde_json::from_slice(&answer).unwrap_or_default()
    }

    async fn time_commands(&mut self, client: usize, commands: &[&'static str]) {
        let asker = Player::connect(self.server, client).await;
        for command in commands {
            self.time_command(command, &asker, command).await;
        }
    }

    /// Times the commands that need a code from another.
    async fn time_codes(&mut self) {
        let newcomer = NEWCOMERS + self.number;
        let [owner, admin, new] = [0, ADMIN, newcomer].map(|it| Player::connect(self.server, it));
        let (owner, admin, new) = tokio::join!(owner, admin, new);
        let field = |answer: &Value, name: &str| answer[name].as_str().expect("text").to_owned();

        let invite = self
            .time_command("admin invite", &admin, "admin invite --uses 2 --json")
            .await;
        self.time_command("join", &new, &format!("join {}", field(&invite, "code")))
            .await;
        let uninvite = format!("admin uninvite {}", field(&invite, "code"));
        self.time_command("admin uninvite", &admin, &uninvite).await;

        let link = self.time_command("link", &owner, "link --json").await;
        self.time_command(
            "link CODE",
            &new,
            &format!("link {} --yes", field(&link, "code")),
        )
        .await;
        let unlink = format!("unlink {}", key(newcomer).fingerprint(Default::default()));
        self.time_command("unlink", &owner, &unlink).await;
    }

    async fn time_screen(&mut self, name: &'static str, steps: &[(&str, &str)]) {
        let mut player = Player::connect(self.server, 0).await;
        let mut wait = Duration::ZERO;
        for (input, text) in steps {
            wait = self.time_step(&mut player, input, text).await;
        }
        self.note(name, wait).await;
    }

    /// Opens a terminal with a command, or presses keys if the player has one. Returns the time until
    /// `text` shows.
    async fn time_step(&self, player: &mut Player, input: &str, text: &str) -> Duration {
        let started = Instant::now();
        if player.has_terminal() {
            player.press(input).await;
        } else {
            player
                .open_terminal(Some(&self.fill_in(input)), USUAL_SIZE)
                .await;
        }
        player.until_shown(text).await;
        started.elapsed()
    }

    async fn time_race(&mut self) {
        let clients = [0, 1, 2, 3, 4].map(|who| RACERS + 5 * self.number + who);
        let mut players =
            join_all(clients.map(|client| Player::connect(self.server, client))).await;
        for &(name, who, input, text) in RACE {
            let wait = self.time_step(&mut players[who], input, text).await;
            self.note(name, wait).await;
        }
    }

    async fn run(mut self) -> Figures {
        for (name, steps) in SCREENS {
            self.time_screen(name, steps).await;
        }
        self.time_race().await;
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
        self.time_codes().await;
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
            let (drain, _) = Player::connect(&server, ADMIN)
                .await
                .time("admin drain")
                .await;
            for figures in &mut runs {
                figures.extend([("admin drain", millis(drain)), top]);
            }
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
