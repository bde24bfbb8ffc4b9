//! Running a session on a channel, and ending the channel properly.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use futures_util::FutureExt;
use russh::ChannelWriteHalf;
use russh::server::{Handle, Msg};
use tokio::sync::watch;
use tokio::time::timeout;

use super::protocol;
use crate::client::{Output, Stream};
use crate::service::Services;
use crate::session::{self, SessionStart};
use crate::term::escape::LEAVE;

const STANDARD_ERROR: u32 = 1;
const CLOSE_WAIT: Duration = Duration::from_secs(10);
const APOLOGY: &str = "Sorry, something went wrong on the server. Please connect again.\r\n";

struct ChannelOutput<'a> {
    writer: &'a ChannelWriteHalf<Msg>,
    connection: Handle,
}

impl Output for ChannelOutput<'_> {
    fn probe(&self) -> impl Future<Output = ()> + Send + 'static {
        protocol::probe_round_trip(self.connection.clone())
    }

    /// Sends bytes. Of russh's three ways to send, this one waits for the client's window.
    async fn send(&self, stream: Stream, bytes: Bytes) -> bool {
        match stream {
            Stream::Output => self.writer.data_bytes(bytes).await.is_ok(),
            Stream::Errors => self
                .writer
                .extended_data_bytes(STANDARD_ERROR, bytes)
                .await
                .is_ok(),
        }
    }
}

/// Counts one session among its connection's, until it is dropped.
pub(super) struct SessionCountGuard(watch::Sender<usize>);

impl SessionCountGuard {
    pub fn new(sessions: &watch::Sender<usize>) -> SessionCountGuard {
        sessions.send_modify(|count| *count += 1);
        SessionCountGuard(sessions.clone())
    }
}

impl Drop for SessionCountGuard {
    fn drop(&mut self) {
        self.0.send_modify(|count| *count -= 1);
    }
}

/// A channel that has been opened, up to the request that starts its session.
pub(super) struct ReadyChannel {
    pub writer: ChannelWriteHalf<Msg>,
    pub connection: Handle,
    pub start: SessionStart,
}

impl ReadyChannel {
    pub async fn run(self, services: Arc<Services>, _guard: SessionCountGuard) {
        let ReadyChannel {
            writer,
            connection,
            start,
        } = self;
        let (inbox, terminal) = (start.inbox.clone(), start.terminal);
        let output = ChannelOutput {
            writer: &writer,
            connection,
        };
        // By the time that a panic gets here, the session's guards have released all that it held.
        let status = AssertUnwindSafe(session::run(services, start, output))
            .catch_unwind()
            .await
            .ok();
        inbox.close();
        let closing = async {
            if status.is_none() {
                tracing::error!("a session panicked");
                let has_screens = terminal.is_some_and(|terminal| !terminal.is_dumb());
                let restore = if has_screens { LEAVE } else { "" };
                writer.data_bytes(format!("{restore}{APOLOGY}")).await?;
            }
            writer.exit_status(status.unwrap_or(1)).await?;
            writer.eof().await?;
            writer.close().await
        };
        let _ = Box::pin(timeout(CLOSE_WAIT, closing)).await;
    }
}
