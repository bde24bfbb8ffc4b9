//! Databases on the shared PostgreSQL, a PostgreSQL of a test's own, and PgBouncer.

use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;
use std::process::Command;

use rustix::process::Signal;
use sqlx::{Connection, PgConnection, PgPool};

use super::{Daemon, Folder, Outcome, Port, eventually, free_port, wait_until_listening};

fn variable(name: &str) -> String {
    std::env::var(name).expect("run this under .ci/with-postgres")
}

/// The URL of a new, empty database on the PostgreSQL that `.ci/with-postgres` started.
pub async fn new_postgres() -> String {
    let url = variable("TEST_POSTGRES");
    let name = format!("test_{:x}", rand::random::<u64>());
    let pool = PgPool::connect(&url).await.unwrap();
    let create = sqlx::AssertSqlSafe(format!("CREATE DATABASE {name}"));
    sqlx::raw_sql(create).execute(&pool).await.unwrap();
    format!("{}/{name}", url.rsplit_once('/').unwrap().0)
}

/// Runs a query that gives one number, on a connection of its own.
pub async fn postgres_number(url: &str, text: &str) -> i64 {
    let mut connection = PgConnection::connect(url).await.unwrap();
    let query = sqlx::query_scalar(sqlx::AssertSqlSafe(text));
    query.fetch_one(&mut connection).await.unwrap()
}

/// PostgreSQL and PgBouncer refuse to run as root, so they run as the shared PostgreSQL's user.
fn unprivileged(folder: &Folder, program: &str) -> Command {
    let owner = std::fs::metadata(variable("PGDATA")).unwrap();
    std::os::unix::fs::chown(folder.path(""), Some(owner.uid()), None).unwrap();
    let mut command = folder.program(program);
    command.env_remove("PGDATA").uid(owner.uid());
    command
}

/// It is stopped when dropped.
pub struct Postgres {
    pub port: Port,
    daemon: Daemon,
    _folder: Folder,
}

impl Drop for Postgres {
    /// SIGKILL alone would leave its shared memory behind.
    fn drop(&mut self) {
        if self.daemon.is_running() {
            self.daemon.signal(Signal::QUIT);
            self.daemon.wait();
        }
    }
}

impl Postgres {
    pub async fn start() -> Postgres {
        Postgres::made_by("initdb", "-A trust -U postgres -E UTF8 --no-locale").await
    }

    /// A replica that follows the PostgreSQL at this port.
    pub async fn replica_of(primary: Port) -> Postgres {
        let options = format!("-h 127.0.0.1 -p {} -U postgres -R -c fast", primary.0);
        Postgres::made_by("pg_basebackup", &options).await
    }

    async fn made_by(program: &str, options: &str) -> Postgres {
        let folder = Folder::with("");
        let command = |name: &str, options: &str| {
            let path = format!("{}/{name}", variable("TEST_POSTGRES_BIN"));
            let mut command = unprivileged(&folder, &path);
            command.args(["-D", "data"]).args(options.split(' '));
            command
        };
        let mut making = tokio::process::Command::from(command(program, options));
        Outcome::from(making.arg("--no-sync").output().await.unwrap()).ok();
        let port = free_port();
        let options = format!("-h 127.0.0.1 -p {} -k . -F", port.0);
        let daemon = Daemon::spawn(&mut command("postgres", &options));
        daemon.logs("ready to accept").await;
        Postgres {
            port,
            daemon,
            _folder: folder,
        }
    }

    pub fn url(&self) -> String {
        format!("postgres://postgres@localhost:{}/postgres", self.port.0)
    }

    /// Stops at once, and sends no replica what it lacks.
    pub async fn crash(&mut self) {
        self.daemon.end(Signal::QUIT).await;
    }

    pub async fn promote(&self) {
        let pool = PgPool::connect(&self.url()).await.unwrap();
        let promote = sqlx::raw_sql("SELECT pg_promote()");
        promote.execute(&pool).await.unwrap();
    }

    /// Waits until this replica has all that `primary` has now.
    pub async fn catches_up_with(&self, primary: &Postgres) {
        let position = async |server: &Postgres, function: &str| -> i64 {
            let text = sqlx::AssertSqlSafe(format!("SELECT ({function}() - '0/0')::bigint"));
            let pool = PgPool::connect(&server.url()).await.unwrap();
            sqlx::query_scalar(text).fetch_one(&pool).await.unwrap()
        };
        let end = position(primary, "pg_current_wal_lsn").await;
        let has_all = async || position(self, "pg_last_wal_replay_lsn").await >= end;
        eventually("the replica catches up", has_all).await;
    }
}

/// PgBouncer in session mode, with its defaults, before the PostgreSQL at this port.
pub async fn pgbouncer(postgres: Port) -> (Port, Daemon, Folder) {
    let folder = Folder::with("");
    let port = free_port();
    let settings = format!(
        "[databases]\n* = host=127.0.0.1 port={} user=postgres\n[pgbouncer]\n\
         listen_addr = 127.0.0.1\nlisten_port = {}\nunix_socket_dir =\nauth_type = any\n",
        postgres.0, port.0
    );
    std::fs::write(folder.path("pgbouncer.ini"), settings).unwrap();
    let mut command = unprivileged(&folder, "/usr/sbin/pgbouncer");
    let daemon = Daemon::spawn(command.arg("pgbouncer.ini"));
    wait_until_listening(port).await;
    (port, daemon, folder)
}
