//! The servers that share a PostgreSQL database: their leases, their events, and LISTEN and NOTIFY.
//!
//! A server writes only its own row and numbers its own events, so no server waits for another. A
//! commit that notifies locks the whole database, so a save never notifies.

use std::time::Duration;

use sqlx::postgres::{PgListener, PgPoolOptions};

use crate::model::id::{IdMap, ServerId};
use crate::model::site::{LEASE_LENGTH, ServerLease};
use crate::model::time::{DAY, MINUTE, Millis};
use crate::store::schema::VERSION;
use crate::store::sql::{SHORT_WAIT, within};
use crate::store::value::{FromRow, Row, Value, rows_of, values};
use crate::store::{Result, Sql, Store, StoreError};

/// An SQL expression for the time by the database's clock.
pub const NOW: &str = "(EXTRACT(EPOCH FROM statement_timestamp()) * 1000)::bigint";
/// Events are kept this long. A server that is cut off for longer reads everything again.
const EVENT_LIFE: Millis = 5 * MINUTE;

/// The counts of writes and events in a server's own row.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ServerRow {
    pub writes: i64,
    pub events: i64,
}

pub(crate) struct RenewedLease {
    pub row: ServerRow,
    pub had_expired: bool,
}

pub(crate) struct ServerState {
    pub server: ServerId,
    pub lease: ServerLease,
    /// The number of the server's last event.
    pub events: i64,
}

/// What one transaction told the other servers.
pub(crate) struct EventRow {
    pub server: ServerId,
    pub number: i64,
    pub body: String,
}

/// The servers and their new events, as of one moment.
pub(crate) struct SiteEvents {
    pub servers: Vec<ServerState>,
    /// An event comes after every event that its transaction could have seen.
    pub events: Vec<EventRow>,
}

rows_of! {
    ServerRow { writes, events }
    RenewedLease { row, had_expired }
    ServerState { server, events, lease }
}

impl Sql {
    /// Adds or replaces a server's row. `token` tells it from another server with the same id.
    pub async fn put_server(&mut self, server: ServerId, token: i64, row: ServerRow) -> Result<()> {
        let text = "UPDATE site SET servers = GREATEST(servers, ?)";
        self.run(text, values![server]).await?;
        let text = format!(
            "INSERT INTO servers (id, token, known_schema, lease_until, writes, events)
             VALUES (?, ?, ?, {NOW} + ?, ?, ?) ON CONFLICT (id) DO UPDATE SET
                lease_until = excluded.lease_until, writes = excluded.writes,
                events = excluded.events
             WHERE servers.token = excluded.token"
        );
        let values = values![server, token, VERSION, LEASE_LENGTH, row.writes, row.events];
        match self.change(&text, values).await? {
            0 => Err(StoreError::NumberTaken),
            _ => Ok(()),
        }
    }

    /// Renews a server's lease, and counts this transaction among its writes. Returns `None` if its
    /// row is gone.
    pub async fn renew_lease(
        &mut self,
        server: ServerId,
        token: i64,
    ) -> Result<Option<RenewedLease>> {
        let text = format!(
            "UPDATE servers SET lease_until = {NOW} + ?, writes = writes + 1
             WHERE id = ? AND token = ? RETURNING writes, events,
                (SELECT COUNT(*) FROM servers AS old
                 WHERE old.id = servers.id AND old.lease_until <= {NOW})"
        );
        self.one(&text, values![LEASE_LENGTH, server, token]).await
    }

    pub async fn give_up_lease(&mut self, server: ServerId) -> Result<()> {
        let text = format!("UPDATE servers SET lease_until = -{NOW} WHERE id = ?");
        self.run(&text, values![server]).await
    }

    pub async fn holds_lease(&mut self, server: ServerId) -> Result<bool> {
        let text = format!("SELECT id FROM servers WHERE id = ? AND lease_until > {NOW}");
        let found: Option<ServerId> = self.one(&text, values![server]).await?;
        Ok(found.is_some())
    }

    /// Stores an event for the other servers. Call it last in a transaction, so that the event
    /// comes after all that the transaction waited for.
    pub async fn append_event(
        &mut self,
        server: ServerId,
        number: i64,
        body: String,
    ) -> Result<()> {
        let text = format!(
            "WITH counted AS (UPDATE servers SET events = ? WHERE id = ?)
             INSERT INTO events (server, number, made_at, body) VALUES (?, ?, {NOW}, ?)"
        );
        self.run(&text, values![number, server, server, number, body])
            .await
    }

    /// Reads every server, and the events that are new. `seen` has the number of each server's last
    /// event that was already applied.
    pub async fn site_events(&mut self, seen: &IdMap<ServerId, i64>) -> Result<SiteEvents> {
        // `OFFSET 0` makes it look up each server's events apart, and only if there are new ones.
        let text = format!(
            "SELECT id, events, lease_until, {NOW}, COALESCE(number, 0), COALESCE(body, '')
             FROM (SELECT id, events, lease_until,
                      COALESCE((?::bigint[])[array_position(?::bigint[], id)], 0) AS seen
                   FROM servers) AS s
             LEFT JOIN LATERAL (SELECT number, position, body FROM events AS e
                                WHERE s.events > seen AND e.server = id AND number > seen
                                OFFSET 0) AS new ON true
             ORDER BY position"
        );
        let numbers = Value::Ints(seen.values().copied().collect());
        let ids = Value::Ints(seen.keys().map(|server| server.0).collect());
        let mut servers = IdMap::default();
        let mut events = Vec::new();
        let reading = self.rows(&text, vec![numbers, ids], |row| {
            let state: ServerState = row.get()?;
            let server = state.server;
            servers.insert(server, state);
            if let Some(number) = row.get()? {
                let body = row.get()?;
                events.push(EventRow {
                    server,
                    number,
                    body,
                });
            }
            Ok(())
        });
        reading.await?;
        let servers = servers.into_values().collect();
        Ok(SiteEvents { servers, events })
    }

    /// Reads every server, without its events.
    pub async fn servers(&mut self) -> Result<Vec<ServerState>> {
        let text = format!("SELECT id, events, lease_until, {NOW} FROM servers");
        self.all(&text, values![]).await
    }

    /// Deletes old events, and servers that are long gone. A server that was cut off for so long
    /// finds its own row missing, and so cannot overlook one that came and went meanwhile.
    pub async fn trim_events(&mut self) -> Result<()> {
        let text = format!("DELETE FROM events WHERE made_at < {NOW} - ?");
        self.run(&text, values![EVENT_LIFE]).await?;
        let text = format!("DELETE FROM servers WHERE ABS(lease_until) < {NOW} - ?");
        self.run(&text, values![DAY]).await
    }
}

/// Reads the column `lease_until`, and then the database's time.
impl FromRow for ServerLease {
    fn read(row: &mut Row) -> Result<ServerLease> {
        Ok(match row.get::<(i64, i64)>()? {
            (..0, _) => ServerLease::GivenUp,
            (until, now) if until <= now => ServerLease::Expired,
            _ => ServerLease::Held,
        })
    }
}

const CHANNEL: &str = "ssh2048";
/// PostgreSQL takes payloads of less than 8,000 bytes.
pub(crate) const MAX_NOTIFICATION_BYTES: usize = 7999;

pub(crate) struct Notifications(PgListener);

impl Notifications {
    /// Waits for the next payload. After an error or a timeout, the connection cannot be used
    /// again.
    pub async fn next(&mut self, wait: Duration) -> Result<String> {
        let received = within(wait, self.0.try_recv()).await?;
        let notification = received.ok_or(StoreError::Unreachable)?;
        Ok(notification.payload().to_owned())
    }
}

impl Store {
    /// Starts to listen, on a connection outside the pools.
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

    /// Sends payloads in order. PostgreSQL drops a payload that equals another of the same call.
    pub async fn notify(&self, payloads: Vec<String>) -> Result<()> {
        let text = "SELECT pg_notify(?, payload) FROM unnest(?) AS payload";
        let values = vec![CHANNEL.into(), Value::Texts(payloads)];
        self.read_briefly().await?.run(text, values).await
    }
}
