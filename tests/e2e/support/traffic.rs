//! Bots that keep moving through a fault, and go to the next server when theirs fails.

use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use russh::ChannelMsg;
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};

use super::{Cluster, Port, Value, eventually};

const BOTS: usize = 4;
/// A server that has not answered by then is left.
const GIVE_UP_AFTER: Duration = Duration::from_secs(8);
const RECONNECT_AFTER: Duration = Duration::from_millis(50);

/// What one bot has been told. Its games are 6×6, and so outlast any test.
#[derive(Clone, Default)]
struct BotLog {
    game: Value,
    moves: i64,
    answers: i64,
    /// The fewest moves that it has come back to, when that was fewer than it had made.
    went_back_to: Option<i64>,
}

pub struct Traffic {
    logs: Arc<Mutex<[BotLog; BOTS]>>,
    bots: JoinSet<()>,
    /// How many of each bot's moves are known to be saved.
    saved: [i64; BOTS],
}

fn note_answer(log: &mut BotLog, game: &Value) {
    let moves = game["moves"].as_i64().unwrap();
    let is_same_game = log.game.is_null() || log.game == game["id"];
    let kept = if is_same_game { moves } else { 0 };
    if kept < log.moves {
        log.went_back_to = Some(kept.min(log.went_back_to.unwrap_or(kept)));
    }
    log.game = game["id"].clone();
    log.moves = moves;
    log.answers += 1;
}

async fn play_on(port: Port, bot: usize, logs: &Mutex<[BotLog; BOTS]>) -> Option<()> {
    let opening = async {
        let ssh = port.try_player(&format!("bot{bot}")).await?;
        let channel = ssh.handle.channel_open_session().await.ok()?;
        channel.exec(false, "bot 6x6").await.ok()?;
        Some((ssh, channel))
    };
    let (_ssh, mut channel) = timeout(GIVE_UP_AFTER, opening).await.ok()??;
    let mut lines = ["left\n", "down\n", "right\n", "up\n"].into_iter().cycle();
    loop {
        if let ChannelMsg::Data { data } = timeout(GIVE_UP_AFTER, channel.wait()).await.ok()?? {
            let answer: Value = serde_json::from_slice(&data).ok()?;
            answer.get("moves")?;
            note_answer(&mut logs.lock()[bot], &answer);
            channel.data_bytes(lines.next()?).await.ok()?;
        }
    }
}

impl Traffic {
    /// Spreads the bots over these ports, and waits until each has a saved game.
    pub async fn start(cluster: &Cluster, ports: Vec<Port>) -> Traffic {
        let logs = Arc::<Mutex<[BotLog; BOTS]>>::default();
        let mut bots = JoinSet::new();
        for bot in 0..BOTS {
            let logs = logs.clone();
            let ports = ports.clone().into_iter().cycle().skip(bot);
            bots.spawn(async move {
                for port in ports {
                    play_on(port, bot, &logs).await;
                    sleep(RECONNECT_AFTER).await;
                }
            });
        }
        let saved = [0; BOTS];
        let mut traffic = Traffic { logs, bots, saved };
        traffic.goes_on(20).await;
        traffic.is_saved(cluster).await;
        traffic
    }

    /// Waits until every bot has had this many more answers.
    pub async fn goes_on(&self, answers: i64) {
        let before = self.logs.lock().clone();
        eventually("every bot plays on", async || {
            let logs = self.logs.lock();
            let mut both = logs.iter().zip(&before);
            both.all(|(now, before)| now.answers >= before.answers + answers)
        })
        .await;
    }

    /// Waits until the database has every move so far. No later fault may then lose these.
    pub async fn is_saved(&mut self, cluster: &Cluster) {
        self.saved = self.logs.lock().clone().map(|log| log.moves);
        for (bot, moves) in self.saved.into_iter().enumerate() {
            let stored = format!(
                "SELECT COALESCE(MAX(moves), 0) FROM current_games JOIN players
                 ON players.id = player WHERE name = 'bot{bot}'"
            );
            let has_all = async || cluster.number(&stored).await >= moves;
            eventually("the moves are saved", has_all).await;
        }
    }

    /// Checks that no bot has ever come back to fewer moves than it had made.
    pub fn has_lost_nothing(&self) {
        let went_back_to = self.logs.lock().clone().map(|log| log.went_back_to);
        assert_eq!(went_back_to, [None; BOTS]);
    }

    /// Plays on, and stops. Checks that no saved move was lost, that each bot has one game, that
    /// these servers all rank it as the bot last saw it, and that every game verifies.
    pub async fn finish(mut self, cluster: &Cluster, servers: &[Port]) {
        self.goes_on(100).await;
        self.bots.shutdown().await;
        let logs = self.logs.lock().clone();
        for (log, saved) in logs.iter().zip(self.saved) {
            assert!(log.went_back_to.is_none_or(|moves| moves >= saved));
        }
        self.is_saved(cluster).await;
        let games = "SELECT COUNT(*) FROM games WHERE mode = '6x6'";
        assert_eq!(cluster.number(games).await, BOTS as i64);

        for server in servers {
            let onlooker = server.player("onlooker").await;
            eventually("the leaderboard has every game", async || {
                let top = onlooker.json("top 6x6 --bots").await;
                // A bot may have made one move whose answer it did not wait for.
                let is_ranked = |log: &BotLog| {
                    let mut rows = top.as_array().unwrap().iter();
                    let row = rows.find(|row| row["game"] == log.game);
                    row.is_some_and(|row| {
                        row["moves"] == log.moves || row["moves"] == log.moves + 1
                    })
                };
                logs.iter().all(is_ranked)
            })
            .await;
        }
        cluster.verify();
    }
}
