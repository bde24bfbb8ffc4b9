//! Two server processes on one PostgreSQL, each with links of its own that can fail.

use std::ops::{Deref, DerefMut};

use sqlx::PgPool;
use url::Url;

use super::{Daemon, Flow, Folder, Port, Relay, eventually, free_port, new_postgres, public_key};

/// What carries the servers' messages.
#[derive(Clone, Copy, PartialEq)]
pub enum Bus {
    Postgres,
    Nats,
}

/// Makes two tests of each `async fn(Bus)`.
macro_rules! on_both_buses {
    ($($test:ident),* $(,)?) => {$(
        mod $test {
            use crate::support::Bus;

            #[tokio::test]
            #[ignore = "needs PostgreSQL"]
            async fn postgres() {
                super::$test(Bus::Postgres).await;
            }

            #[tokio::test]
            #[ignore = "needs PostgreSQL and NATS"]
            async fn nats() {
                super::$test(Bus::Nats).await;
            }
        }
    )*};
}
pub(crate) use on_both_buses;

pub struct Cluster {
    pub a: Node,
    pub b: Node,
    /// Leads straight to the database.
    pub url: String,
    pub folder: Folder,
}

/// One server. It keeps its ports when it is started again.
pub struct Node {
    daemon: Daemon,
    pub metrics: Port,
    pub to_database: Relay,
    pub to_nats: Option<Relay>,
    variables: Vec<(&'static str, String)>,
}

impl Deref for Node {
    type Target = Daemon;

    fn deref(&self) -> &Daemon {
        &self.daemon
    }
}

impl DerefMut for Node {
    fn deref_mut(&mut self) -> &mut Daemon {
        &mut self.daemon
    }
}

/// A relay to the URL's port, and the URL that goes through it.
async fn relayed(url: &str) -> (Relay, String) {
    let mut url = Url::parse(url).unwrap();
    let relay = Relay::to(url.port().unwrap()).await;
    url.set_port(Some(relay.port.0)).unwrap();
    (relay, url.into())
}

impl Node {
    async fn start(folder: &Folder, url: &str, bus: Bus) -> Node {
        let (to_database, database) = relayed(url).await;
        let mut variables = vec![("SSH2048_DATABASE", database)];
        let mut to_nats = None;
        if bus == Bus::Nats {
            let nats = std::env::var("TEST_NATS").expect("run this under .ci/with-nats");
            let (relay, nats) = relayed(&nats).await;
            variables.push(("SSH2048_BUS", nats));
            to_nats = Some(relay);
        }
        let metrics = free_port();
        variables.push(("SSH2048_METRICS_LISTEN", format!("127.0.0.1:{}", metrics.0)));
        variables.push(("SSH2048_LISTEN", format!("127.0.0.1:{}", free_port().0)));
        let daemon = Daemon::start(folder.command().envs(variables.clone())).await;
        Node {
            daemon,
            metrics,
            to_database,
            to_nats,
            variables,
        }
    }

    pub fn port(&self) -> Port {
        *self.daemon
    }

    pub async fn start_again(&mut self, folder: &Folder) {
        self.daemon = Daemon::start(folder.command().envs(self.variables.clone())).await;
    }

    pub fn set_all_links(&self, flow: Flow) {
        self.to_database.set(flow);
        if let Some(relay) = &self.to_nats {
            relay.set(flow);
        }
    }

    /// Waits until it counts this many servers on the site.
    pub async fn counts_servers(&self, count: usize) {
        let boss = self.player("boss").await;
        let has_count = async || boss.json("admin status").await["servers"] == count;
        eventually("the servers are counted", has_count).await;
    }
}

impl Cluster {
    /// On a new database, with TLS.
    pub async fn start(bus: Bus) -> Cluster {
        let certificate = std::env::var("PGDATA").unwrap() + "/server.crt";
        let url = new_postgres().await + "?sslmode=verify-full&sslrootcert=" + &certificate;
        Cluster::on(url, bus).await
    }

    /// Keys are not rate-limited, and the key named `boss` is an admin.
    pub async fn on(url: String, bus: Bus) -> Cluster {
        let folder = Folder::with(&format!(
            "database = '{url}'\nweb_listen = '127.0.0.1:0'\nadmins = ['{}']\n[ui]\nanimation = false\n[limits]\n\
             keys_per_second = 0\nbot_moves_per_second = 200\nlogins_per_minute_per_ip = 0",
            public_key("boss")
        ));
        let start = || Node::start(&folder, &url, bus);
        let (a, b) = tokio::join!(start(), start());
        tokio::join!(a.counts_servers(2), b.counts_servers(2));
        Cluster { a, b, url, folder }
    }

    pub fn ports(&self) -> Vec<Port> {
        vec![self.a.port(), self.b.port()]
    }

    pub async fn execute(&self, text: &str) {
        let pool = PgPool::connect(&self.url).await.unwrap();
        let statements = sqlx::raw_sql(sqlx::AssertSqlSafe(text));
        statements.execute(&pool).await.unwrap();
    }

    pub async fn number(&self, text: &str) -> i64 {
        super::postgres_number(&self.url, text).await
    }

    /// Replays every stored game.
    pub fn verify(&self) {
        let mut command = self.folder.command();
        command.env("SSH2048_DATABASE", &self.url).arg("verify");
        super::Outcome::from(command.output().unwrap()).ok();
    }
}
