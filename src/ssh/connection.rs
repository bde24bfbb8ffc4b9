//! Runs SSH on a connection that has been admitted, and closes it when it is not being used.

use std::future::pending;
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use futures_util::future::Either;
use russh::{Disconnect, Error};
use socket2::{SockRef, TcpKeepalive};
use tokio::io::BufReader;
use tokio::net::TcpStream;
use tokio::sync::watch;
use tokio::time::{Instant, sleep, sleep_until, timeout};
use tokio_util::task::AbortOnDropHandle;

use super::handler::Handler;
use super::protocol::Protocol;
use super::shutdown::Shutdown;
use super::spare::SpareEntry;
use crate::service::Services;

/// How long the last bytes of a connection have to get out.
const FLUSH_TIME: Duration = Duration::from_millis(300);
/// The kernel's own probes find a vanished client even when `login_seconds = 0` turns SSH's off.
const TCP_KEEPALIVE: Duration = Duration::from_secs(300);
/// russh reads a packet's length, its body, and then finds nothing more. With a buffer that holds a
/// key's whole packet, those three system calls are one.
const READ_BUFFER: usize = 256;

pub(super) async fn run(
    socket: TcpStream,
    address: IpAddr,
    spare: Option<Arc<SpareEntry>>,
    services: &Arc<Services>,
    protocol: &Protocol,
    shutdown: &Shutdown,
) -> Result<(), Error> {
    socket.set_nodelay(true)?;
    SockRef::from(&socket).set_tcp_keepalive(&TcpKeepalive::new().with_time(TCP_KEEPALIVE))?;
    let login_seconds = services.settings().limits().login_seconds;
    let login_time = match login_seconds {
        0 => Duration::from_secs(u32::MAX.into()),
        _ => Duration::from_secs(login_seconds.into()),
    };
    let login_deadline = Instant::now() + login_time;

    let (session_counter, session_count) = watch::channel(0);
    let handler = Handler::new(
        services.clone(),
        shutdown.clone(),
        address,
        socket.local_addr()?,
        session_counter,
        spare.clone(),
    );
    let socket = BufReader::with_capacity(READ_BUFFER, socket);
    // russh's future is large, and is polled at every packet. In a task of its own it is stored
    // once, and a key does not also poll the timers below.
    let starting = Box::pin(async {
        let config = protocol.config(login_seconds);
        let (handle, ssh) = russh::server::start_stream(config, socket, handler).await?;
        Ok::<_, Error>((handle, AbortOnDropHandle::new(tokio::spawn(ssh))))
    });
    // Few connections have one, so the others hold no memory for it.
    let mut refused = match &spare {
        Some(spare) => Either::Left(Box::pin(spare.expired())),
        None => Either::Right(pending()),
    };
    let (handle, mut ssh) = tokio::select! {
        started = starting => started?,
        _ = &mut refused => return Ok(()),
        () = sleep_until(login_deadline) => {
            services.metrics().count_refusal("login_seconds");
            return Err(Error::ConnectionTimeout);
        }
        () = shutdown.begun() => return Ok(()),
    };

    let reason = tokio::select! {
        biased;
        ended = &mut ssh => return ended.unwrap_or(Err(Error::Inconsistent)),
        reason = until_unused(session_count, login_deadline, login_time, shutdown) => {
            if !shutdown.has_begun() {
                services.metrics().count_refusal("login_seconds");
            }
            reason
        }
        refusal = refused => refusal,
        () = shutdown.out_of_time() => return Ok(()),
    };
    let disconnecting = handle.disconnect(Disconnect::ByApplication, reason.into(), String::new());
    let _ = timeout(FLUSH_TIME, async { tokio::join!(disconnecting, ssh) }).await;
    Ok(())
}

/// Ends once the connection has had no session for `login_time`, or has none during a shutdown.
/// Returns what to tell the client.
async fn until_unused(
    mut session_count: watch::Receiver<usize>,
    mut deadline: Instant,
    login_time: Duration,
    shutdown: &Shutdown,
) -> &'static str {
    loop {
        let shutting_down = async {
            shutdown.begun().await;
            sleep(FLUSH_TIME).await;
        };
        tokio::select! {
            _ = session_count.wait_for(|&count| count > 0) => {}
            () = sleep_until(deadline) => {
                return "No session was started in time. Please connect again.";
            }
            () = shutting_down => return "The server is shutting down.",
        }
        let _ = session_count.wait_for(|&count| count == 0).await;
        deadline = Instant::now() + login_time;
    }
}
