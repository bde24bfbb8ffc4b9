//! PostgreSQL's LISTEN and NOTIFY, on one channel.
//!
//! A commit that notifies takes a lock on the whole database, so this is never part of a save.

use std::time::Duration;

use sqlx::postgres::{PgListener, PgPoolOptions};

use super::sql::{SHORT_WAIT, within};
use super::value::Value;
use super::{Result, Store, StoreError};

const CHANNEL: &str = "ssh2048";
/// PostgreSQL takes payloads of less than 8,000 bytes.
pub(crate) const MAX_NOTIFICATION_BYTES: usize = 7999;

pub(crate) struct Notifications(PgListener);

impl Notifications {
    /// The next payload. After an error, or `wait` with none, the connection is of no more use.
    pub async fn next(&mut self, wait: Duration) -> Result<String> {
        let received = within(wait, self.0.try_recv()).await?;
        let notification = received.ok_or(StoreError::Unreachable)?;
        Ok(notification.payload().to_owned())
    }
}

impl Store {
    /// Opens a connection of its own.
    pub async fn listen(&self) -> Result<Notifications> {
        let readers = self.postgres_readers().ok_or(StoreError::Unreachable)?;
        let pool = PgPoolOptions::new()
            .max_connections(1)
            .connect_lazy_with(readers.options().clone());
        let mut listener = within(SHORT_WAIT, PgListener::connect_with(&pool)).await?;
        listener.eager_reconnect(false);
        within(SHORT_WAIT, listener.listen(CHANNEL)).await?;
        Ok(Notifications(listener))
    }

    /// Sends payloads, in order. Of two that are the same, PostgreSQL drops one.
    pub async fn notify(&self, payloads: Vec<String>) -> Result<()> {
        let text = "SELECT pg_notify(?, payload) FROM unnest(?) AS payload";
        let values = vec![CHANNEL.into(), Value::Texts(payloads)];
        self.read_briefly().await?.run(text, values).await
    }
}
