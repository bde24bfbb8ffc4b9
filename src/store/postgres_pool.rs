//! Connections to PostgreSQL, on which every wait ends.
//!
//! sqlx's own pool pings a connection that is given back, with no timeout, so one that has gone
//! silent would hold its place for good. Here a connection is closed unless its last use succeeded.

use std::sync::Arc;
use std::time::Duration;

use deadpool::managed::{Manager, Metrics, Object, Pool, PoolError, QueueMode, RecycleResult};
use sqlx::postgres::PgConnectOptions;
use sqlx::{ConnectOptions, Connection, PgConnection};
use tokio::runtime::Handle;
use tokio::sync::Notify;
use tokio::time::{Instant, timeout, timeout_at};

use super::{Result, StoreError};

/// A connection that has been idle for longer is tried before it is handed out.
const TRUSTED_FOR: Duration = Duration::from_secs(3);
const PING_TIMEOUT: Duration = Duration::from_millis(400);
const ROLLBACK_TIMEOUT: Duration = Duration::from_secs(1);
/// Behind a pooler, an idle connection holds a backend that another server may need.
const MAX_IDLE: Duration = Duration::from_secs(10);

struct Connector {
    options: PgConnectOptions,
    /// `SET` statements. A pooler may refuse the same settings as parameters of the connection.
    setup: &'static str,
    /// Notified whenever a statement succeeds.
    answered: Arc<Notify>,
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
        let connector = Connector {
            options,
            setup,
            answered: Arc::default(),
        };
        let builder = Pool::builder(connector).max_size(size);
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
                answered: self.0.manager().answered.clone(),
                answer_due_at: None,
                is_in_transaction: false,
            }),
            Ok(Err(PoolError::Backend(error))) => Err(error.into()),
            Ok(Err(_)) | Err(_) => Err(StoreError::Unreachable),
        }
    }

    /// Ends once no statement has succeeded for `span`.
    pub async fn is_silent_for(&self, span: Duration) {
        let answered = &self.0.manager().answered;
        while timeout(span, answered.notified()).await.is_ok() {}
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
    /// `None` only while it is being dropped.
    connection: Option<Object<Connector>>,
    answered: Arc<Notify>,
    /// It is set from the start of a statement until that has succeeded.
    answer_due_at: Option<Instant>,
    is_in_transaction: bool,
}

impl PostgresConnection {
    /// Call [`PostgresConnection::finish_statement`] once the statement has succeeded.
    pub fn start_statement(&mut self, wait: Duration) -> Result<&mut PgConnection> {
        self.answer_due_at = Some(Instant::now() + wait);
        let connection = self.connection.as_deref_mut();
        connection.ok_or(StoreError::Unreachable)
    }

    pub fn finish_statement(&mut self) {
        self.answer_due_at = None;
        self.answered.notify_waiters();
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

/// A backend runs its statement to the end even if nobody waits for it. Until then its connection
/// keeps its place in the pool, so that the pool's size also bounds the backends.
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
