//! Connections to PostgreSQL. Every wait for an answer has a time limit.
//!
//! sqlx's own pool pings a returned connection with no time limit, so a silent connection would
//! hold its place for good. Here a connection is closed unless its last use succeeded.

use std::env;
use std::path::Path;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use deadpool::managed::{Manager, Metrics, Object, Pool, PoolError, QueueMode, RecycleResult};
use rustls::RootCertStore;
use sqlx::postgres::{PgConnectOptions, PgSslMode};
use sqlx::{ConnectOptions, Connection, PgConnection};
use tokio::runtime::Handle;
use tokio::time::{Instant, timeout, timeout_at};

use super::{Result, StoreError};
use crate::config::{PostgresUrl, UrlError};

/// A connection that has been idle for longer than this is pinged before it is handed out.
const TRUSTED_FOR: Duration = Duration::from_secs(3);
const PING_TIMEOUT: Duration = Duration::from_millis(400);
const ROLLBACK_TIMEOUT: Duration = Duration::from_secs(1);
/// An idle connection is closed after this long. Behind a pooler, it holds a backend that another
/// server may need.
const MAX_IDLE: Duration = Duration::from_secs(10);

struct Connector {
    options: PgConnectOptions,
    /// The `SET` statements for a new connection. A pooler may refuse the same settings as
    /// connection parameters.
    setup: &'static str,
}

impl Manager for Connector {
    type Type = PgConnection;
    type Error = sqlx::Error;

    async fn create(&self) -> Result<PgConnection, sqlx::Error> {
        let mut connection = self.options.connect().await?;
        sqlx::raw_sql(self.setup).execute(&mut connection).await?;
        Ok(connection)
    }

    async fn recycle(
        &self,
        connection: &mut PgConnection,
        metrics: &Metrics,
    ) -> RecycleResult<sqlx::Error> {
        if metrics.last_used() > TRUSTED_FOR {
            let pinged = timeout(PING_TIMEOUT, connection.ping()).await;
            pinged.unwrap_or(Err(sqlx::Error::PoolTimedOut))?;
        }
        Ok(())
    }
}

pub(super) struct PostgresPool(Pool<Connector>);

impl PostgresPool {
    pub fn new(options: PgConnectOptions, size: usize, setup: &'static str) -> Result<Self> {
        let connector = Connector { options, setup };
        let builder = Pool::builder(connector).max_size(size);
        let built = builder.queue_mode(QueueMode::Lifo).build();
        built.map(PostgresPool).map_err(|_| StoreError::Unreachable)
    }

    pub fn options(&self) -> &PgConnectOptions {
        &self.0.manager().options
    }

    /// Waits for a connection, with no time limit.
    pub async fn get(&self) -> Result<PostgresConnection> {
        match self.0.get().await {
            Ok(connection) => Ok(PostgresConnection {
                connection: Some(connection),
                answer_due_at: None,
                is_in_transaction: false,
            }),
            Err(PoolError::Backend(error)) => Err(error.into()),
            Err(_) => Err(StoreError::Unreachable),
        }
    }

    pub fn close_idle(&self) {
        let idle = self.0.retain(|_, metrics| metrics.last_used() < MAX_IDLE);
        for connection in idle.removed {
            tokio::spawn(timeout(PING_TIMEOUT, connection.close()));
        }
    }

    pub async fn close(&self) {
        let idle = self.0.retain(|_, _| false).removed;
        self.0.close();
        for connection in idle {
            let _ = connection.close().await;
        }
    }
}

/// A connection that is in use. Dropping it rolls back any transaction.
pub(super) struct PostgresConnection {
    /// This is `None` only during `drop`.
    connection: Option<Object<Connector>>,
    /// When the running statement times out. It is `None` once that statement has succeeded.
    answer_due_at: Option<Instant>,
    is_in_transaction: bool,
}

impl PostgresConnection {
    /// Lends the connection for a statement. Call [`PostgresConnection::finish_statement`] once
    /// that has succeeded.
    pub fn start_statement(&mut self, wait: Duration) -> Result<&mut PgConnection> {
        self.answer_due_at = Some(Instant::now() + wait);
        let connection = self.connection.as_deref_mut();
        connection.ok_or(StoreError::Unreachable)
    }

    pub fn finish_statement(&mut self) {
        self.answer_due_at = None;
    }

    pub fn set_in_transaction(&mut self, is_in_transaction: bool) {
        self.is_in_transaction = is_in_transaction;
    }
}

impl Drop for PostgresConnection {
    fn drop(&mut self) {
        let Some(connection) = self.connection.take() else {
            return;
        };
        match (
            self.answer_due_at,
            self.is_in_transaction,
            Handle::try_current(),
        ) {
            (None, false, _) => {}
            (None, true, Ok(runtime)) => drop(runtime.spawn(roll_back(connection))),
            (Some(due_at), _, Ok(runtime)) => {
                runtime.spawn(discard_once_answered(connection, due_at));
            }
            (_, _, Err(_)) => discard(connection),
        }
    }
}

/// Closes a connection whose statement was abandoned, once the backend has finished it. Until then
/// the connection keeps its place in the pool, so that the pool's size also bounds the backends.
async fn discard_once_answered(mut connection: Object<Connector>, due_at: Instant) {
    let _ = timeout_at(due_at, connection.ping()).await;
    discard(connection);
}

async fn roll_back(mut connection: Object<Connector>) {
    let rolling_back = sqlx::raw_sql("ROLLBACK").execute(&mut *connection);
    if !matches!(timeout(ROLLBACK_TIMEOUT, rolling_back).await, Ok(Ok(_))) {
        discard(connection);
    }
}

fn discard(connection: Object<Connector>) {
    drop(Object::take(connection));
}

/// Where libpq looks for a root certificate if none is named.
const DEFAULT_ROOT: &str = ".postgresql/root.crt";

pub(super) fn from_url(text: &str) -> Result<PgConnectOptions> {
    let url = PostgresUrl::parse(text)?;
    let options = PgConnectOptions::from_url(&url.reveal())?;
    let needs_tls = matches!(
        options.get_ssl_mode(),
        PgSslMode::Require | PgSslMode::VerifyCa | PgSslMode::VerifyFull
    );
    if needs_tls || url.trusts_system_roots() {
        url.check_certificate_files()?;
    }
    Ok(with_trust(&url, options)?
        .application_name("ssh2048")
        // PgBouncer refuses this parameter, and nothing here reads a float.
        .extra_float_digits(None)
        .disable_statement_logging())
}

/// Sets which certificates are trusted. sqlx always trusts the public authorities too, so a mode
/// that checks only the signer would accept any certificate that can be bought. Such a URL is
/// refused.
fn with_trust(url: &PostgresUrl, options: PgConnectOptions) -> Result<PgConnectOptions> {
    let variable = env::var_os("PGSSLROOTCERT").filter(|_| !url.has_root_certificate());
    let variable = variable.unwrap_or_default();
    if url.trusts_system_roots() || variable == "system" {
        let options = options.ssl_root_cert_from_pem(system_roots()?.into());
        return Ok(options.ssl_mode(PgSslMode::VerifyFull));
    }
    let has_root = url.has_root_certificate() || Path::new(&variable).exists();
    let has_root_at_home = env::home_dir().is_some_and(|it| it.join(DEFAULT_ROOT).exists());
    match options.get_ssl_mode() {
        PgSslMode::VerifyCa => Err(UrlError::NameNotChecked.into()),
        PgSslMode::Require if has_root || has_root_at_home => Err(UrlError::NameNotChecked.into()),
        // sqlx would read an empty variable as the name of a file.
        _ if !has_root && variable.is_empty() => Ok(options.ssl_root_cert_from_pem(Vec::new())),
        _ => Ok(options),
    }
}

/// Returns the system's certificate authorities as PEM. Those that rustls cannot use are left out,
/// since sqlx would fail on them.
fn system_roots() -> Result<String> {
    let mut roots = rustls_native_certs::load_native_certs().certs;
    roots.retain(|root| RootCertStore::empty().add(root.clone()).is_ok());
    if roots.is_empty() {
        return Err(UrlError::NoSystemRoots.into());
    }
    let as_pem = |root| {
        let text = BASE64_STANDARD.encode(root);
        format!("-----BEGIN CERTIFICATE-----\n{text}\n-----END CERTIFICATE-----\n")
    };
    Ok(roots.iter().map(as_pem).collect())
}

pub(super) fn log_warnings(text: &str) -> Result<()> {
    let url = PostgresUrl::parse(text)?;
    for parameter in url.ignored() {
        tracing::warn!(parameter, "this parameter of `database` has no effect");
    }
    if url.has_bare_at_sign() {
        tracing::warn!(
            "psql would misread the @ in the login of `database`; percent-encode it as %40"
        );
    }
    Ok(())
}
