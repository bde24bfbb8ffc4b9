//! The servers that share a PostgreSQL database: their leases, their events, and LISTEN and NOTIFY.
//!
//! A server writes only its own row and numbers its own events, so no server waits for another. A
//! commit that notifies locks the whole database, so a save never notifies.

use std::time::Duration;

use sqlx::postgres::{PgListener, PgPoolOptions};

use crate::model::id::{IdMap, ServerId};
use crate::model::site::{LEASE_LENGTH, ServerLease};
use crate::model::time::{DAY, MINUTE, Millis};
use crate::store::pulse::within;
use crate::store::schema::{FIRST_WITH_FORMATS, VERSION};
use crate::store::sql::{Reply, SHORT_WAIT};
use crate::store::value::{FromRow, Row, Value, rows_of, values};
use crate::store::{LockKey, Result, Sql, Store, StoreError};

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
#[derive(Default)]
pub(crate) struct SiteEvents {
    pub servers: Vec<ServerState>,
    /// An event comes after every event that its transaction could have seen.
    pub events: Vec<EventRow>,
}

impl SiteEvents {
    fn query(seen: &IdMap<ServerId, i64>) -> (String, Vec<Value>) {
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
        (text, vec![numbers, ids])
    }

    fn of_reply(mut reply: Reply) -> Result<SiteEvents> {
        let mut latest = SiteEvents::default();
        reply.rows.iter_mut().try_for_each(|row| latest.add(row))?;
        Ok(latest)
    }

    /// Adds a row of [`SiteEvents::query`], which has a server and at most one of its events.
    fn add(&mut self, row: &mut Row) -> Result<()> {
        let state: ServerState = row.get()?;
        let server = state.server;
        if self.servers.iter().all(|known| known.server != server) {
            self.servers.push(state);
        }
        if let Some(number) = row.get()? {
            let body = row.get()?;
            self.events.push(EventRow {
                server,
                number,
                body,
            });
        }
        Ok(())
    }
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

    /// Renews a server's lease, and counts this transaction among its writes. The lease is `None` if the
    /// server's row is gone. In the same round trip it takes the locks, if there are any, and then reads
    /// the events after `seen`.
    pub async fn renew_lease_and_lock(
        &mut self,
        (server, token): (ServerId, i64),
        locks: &[LockKey],
        seen: &IdMap<ServerId, i64>,
    ) -> Result<(Option<RenewedLease>, Option<SiteEvents>)> {
        let text = format!(
            "UPDATE servers SET lease_until = {NOW} + ?, writes = writes + 1
             WHERE id = ? AND token = ? RETURNING writes, events,
                (SELECT COUNT(*) FROM servers AS old
                 WHERE old.id = servers.id AND old.lease_until <= {NOW})"
        );
        let renewal = self.next_reply();
        self.defer(&text, values![LEASE_LENGTH, server, token])
            .await?;
        if !locks.is_empty() {
            self.lock(locks).await?;
            let (text, values) = SiteEvents::query(seen);
            self.defer(&text, values).await?;
        }
        let mut replies = self.send_deferred().await?;
        let latest = replies.pop_if(|_| !locks.is_empty());
        let renewed = replies
            .get_mut(renewal)
            .and_then(|reply| reply.rows.first_mut());
        Ok((
            renewed.map(Row::get).transpose()?,
            latest.map(SiteEvents::of_reply).transpose()?,
        ))
    }

    /// Whether a server that knows no formats of races holds a lease.
    pub async fn has_server_without_formats(&mut self) -> Result<bool> {
        let text = format!(
            "SELECT id FROM servers WHERE known_schema < ? AND lease_until > {NOW} LIMIT 1"
        );
        let found = self.one::<ServerId>(&text, values![FIRST_WITH_FORMATS]);
        Ok(found.await?.is_some())
    }

    pub async fn give_up_lease(&mut self, server: ServerId) -> Result<()> {
        let text = format!("UPDATE servers SET lease_until = -{NOW} WHERE id = ?");
        self.run(&text, values![server]).await
    }

    /// Stores an event for the other servers, and commits. The event comes after all that the transaction
    /// waited for, and those earlier events are returned if they are not `seen`.
    pub async fn commit_with_event(
        mut self,
        event: EventRow,
        seen: &IdMap<ServerId, i64>,
    ) -> Result<SiteEvents> {
        let (text, values) = SiteEvents::query(seen);
        self.defer(&text, values).await?;
        let text = format!(
            "WITH counted AS (UPDATE servers SET events = ? WHERE id = ?)
             INSERT INTO events (server, number, made_at, body) VALUES (?, ?, {NOW}, ?)"
        );
        let EventRow {
            server,
            number,
            body,
        } = event;
        self.defer(&text, values![number, server, server, number, body])
            .await?;
        let mut replies = self.commit_with_replies().await?;
        replies.pop();
        SiteEvents::of_reply(replies.pop().unwrap_or_default())
    }

    /// Reads every server, and the events that are new. `seen` has the number of each server's last
    /// event that was already applied.
    pub async fn site_events(&mut self, seen: &IdMap<ServerId, i64>) -> Result<SiteEvents> {
        let (text, values) = SiteEvents::query(seen);
        let mut latest = SiteEvents::default();
        self.rows(&text, values, |row| latest.add(row)).await?;
        Ok(latest)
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
