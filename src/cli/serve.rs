//! Serving, under signals and under systemd.

use std::net::TcpListener;
use std::pin::pin;
use std::time::Duration;

use sd_notify::NotifyState;
use ssh2048::{Config, Server};
use tokio::signal::unix::{SignalKind, signal};
use tokio::sync::Notify;

use super::flags::Flags;

pub async fn run(flags: &Flags, config: Config, sockets: Vec<TcpListener>) -> anyhow::Result<()> {
    // The handlers are installed first, so that a signal during the start waits for it to finish.
    let mut terminate = signal(SignalKind::terminate())?;
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut hangup = signal(SignalKind::hangup())?;
    let mut drain = signal(SignalKind::user_defined1())?;
    // With a handler, passing `ulimit -f` fails one write and does not end the process.
    let _file_too_large = signal(SignalKind::from_raw(rustix::process::Signal::XFSZ.as_raw()))?;

    let server = keep_systemd_waiting(Server::bind_on(config, sockets)).await?;
    let reloader = server.reloader();
    let mut flags = flags.clone();
    reloader.set_source(move || flags.load_config());
    let _ = sd_notify::notify(&[NotifyState::Ready]);
    let stopping = Notify::new();
    let stopped = async {
        loop {
            tokio::select! {
                _ = terminate.recv() => break,
                _ = interrupt.recv() => break,
                // A reload reports its own failure.
                _ = hangup.recv() => drop(reloader.reload_from_source()),
                _ = drain.recv() => reloader.drain(),
            }
        }
        let _ = sd_notify::notify(&[NotifyState::Stopping]);
        stopping.notify_one();
    };
    let mut running = pin!(server.run(stopped));
    tokio::select! {
        ended = &mut running => Ok(ended?),
        () = stopping.notified() => Ok(keep_systemd_waiting(running).await?),
    }
}

/// Asks systemd for more time until `work` is done. It would otherwise kill a long migration or a
/// long last save.
async fn keep_systemd_waiting<T>(work: impl Future<Output = T>) -> T {
    const ASK_EVERY: Duration = Duration::from_secs(1);
    const MORE_MICROS: u32 = 60_000_000;
    let mut work = pin!(work);
    loop {
        if let Ok(done) = tokio::time::timeout(ASK_EVERY, &mut work).await {
            return done;
        }
        let _ = sd_notify::notify(&[NotifyState::ExtendTimeoutUsec(MORE_MICROS)]);
    }
}
