//! Connections to PostgreSQL, on which every wait ends.
//!
//! sqlx's own pool pings a connection that is given back, with no timeout, so one that has gone
//! silent would hold its place for good. Here a connection is closed unless its last use succeeded.

use std::time::Duration;

use deadpool::managed::{Manager, Metrics, Object, Pool, PoolError, QueueMode, RecycleResult};
use sqlx::postgres::PgConnectOptions;
use sqlx::{ConnectOptions, Connection, PgConnection};
use tokio::runtime::Handle;
use tokio::time::timeout;

use super::{Result, StoreError};

/// A connection that has been idle for longer is tried before it is handed out.
const TRUSTED_FOR: Duration = Duration::from_secs(3);
const PING_TIMEOUT: Duration = Duration::from_millis(400);
const ROLLBACK_TIMEOUT: Duration = Duration::from_secs(1);

struct Connector {
    options: PgConnectOptions,
    /// `SET` statements. A pooler may refuse the same settings as parameters of the connection.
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
        let builder = Pool::builder(Connector { options, setup }).max_size(size);
        let built = builder.queue_mode(QueueMode::Lifo).build();
        built.map(PostgresPool).map_err(|_| StoreError::Unreachable)
    }

    pub fn options(&self) -> &PgConnectOptions {
        &self.0.manager().options
    }

    pub async fn get(&self, wait: Duration) -> Result<PostgresConnection> {
        match timeout(wait, self.0.get()).await {
            Ok(Ok(connection)) => Ok(PostgresConnection {
                connection: Some(connection),
                is_sound: true,
                is_in_transaction: false,
            }),
            Ok(Err(PoolError::Backend(error))) => Err(error.into()),
            Ok(Err(_)) | Err(_) => Err(StoreError::Unreachable),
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
    /// `None` only while it is being dropped.
    connection: Option<Object<Connector>>,
    /// False from the start of a statement until it has succeeded.
    is_sound: bool,
    is_in_transaction: bool,
}

impl PostgresConnection {
    /// Call [`PostgresConnection::finish_statement`] once the statement has succeeded.
    pub fn start_statement(&mut self) -> Result<&mut PgConnection> {
        self.is_sound = false;
        let connection = self.connection.as_deref_mut();
        connection.ok_or(StoreError::Unreachable)
    }

    pub fn finish_statement(&mut self) {
        self.is_sound = true;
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
        match (self.is_sound, self.is_in_transaction, Handle::try_current()) {
            (true, false, _) => {}
            (true, true, Ok(runtime)) => drop(runtime.spawn(roll_back(connection))),
            _ => discard(connection),
        }
    }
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
