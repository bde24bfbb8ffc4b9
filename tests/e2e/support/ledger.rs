//! Names, bans and results that a site has acknowledged, to look for after a fault.

use super::{Cluster, Port, Value, column, eventually, json};

/// The id of each entry's finished game.
#[derive(Default)]
pub struct Ledger(Vec<Value>);

impl Ledger {
    /// Through this server, a new player takes a name and finishes a game, and an address is banned.
    pub async fn add(&mut self, cluster: &Cluster, server: Port) {
        let entry = self.0.len();
        let player = server.player(&format!("witness{entry}")).await;
        player.run(&format!("name named{entry}")).await.ok();
        let answers = player.bot("3x3", "left\ndown\nright\nup\nnew\n").await;
        self.0.push(answers[0]["id"].clone());
        let boss = server.player("boss").await;
        boss.run(&format!("admin ban 192.0.2.{entry}")).await.ok();

        let finished = "SELECT COUNT(*) FROM games WHERE mode = '3x3' AND ended = 1";
        let is_saved = async || cluster.number(finished).await > entry as i64;
        eventually("the result is saved", is_saved).await;
    }

    /// Checks that each of these servers has every entry, once.
    pub async fn check(&self, servers: &[Port]) {
        let entries = 0..self.0.len();
        let bans = Value::from_iter(entries.clone().map(|entry| format!("192.0.2.{entry}/32")));
        let results = entries.map(|entry| json!([format!("named{entry}"), self.0[entry]]));
        let results: Vec<_> = results.collect();
        for server in servers {
            let boss = server.player("boss").await;
            eventually("the bans and the results are there", async || {
                let top = boss.json("top 3x3 --bots").await;
                let rows = top.as_array().unwrap().iter();
                let mut rows: Vec<_> = rows.map(|row| json!([row["name"], row["game"]])).collect();
                rows.sort_by_key(Value::to_string);
                rows == results && column(&boss.json("admin bans").await, "target") == bans
            })
            .await;
        }
    }
}
