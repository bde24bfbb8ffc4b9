//! A TCP relay on loopback that can go wrong on demand.

use std::sync::Arc;
use std::sync::atomic::{AtomicU16, Ordering::Relaxed};
use std::time::Duration;

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::tcp::{OwnedReadHalf, OwnedWriteHalf};
use tokio::net::{TcpListener, TcpSocket};
use tokio::sync::{mpsc, watch};
use tokio::time::{Instant, sleep_until};

use super::Port;

#[derive(Clone, Copy, PartialEq)]
pub enum Flow {
    Open,
    /// Nothing that the server sends is read.
    Deaf,
    /// Nothing passes either way, and nothing is closed.
    Frozen,
    /// Every connection is closed, and new ones at once.
    Cut,
    /// As `Frozen` for each connection that sends `BEGIN`, until this many have.
    FreezesAtBegin(usize),
}

pub struct Relay {
    pub port: Port,
    flow: watch::Sender<Flow>,
    target: Arc<AtomicU16>,
}

/// Says whether the connection must freeze.
fn count_begin(flow: &mut Flow) -> bool {
    match *flow {
        Flow::FreezesAtBegin(1) => *flow = Flow::Open,
        Flow::FreezesAtBegin(left) => *flow = Flow::FreezesAtBegin(left - 1),
        _ => return false,
    }
    true
}

async fn pump(
    mut from: OwnedReadHalf,
    mut to: OwnedWriteHalf,
    flows: watch::Sender<Flow>,
    passes: fn(&Flow) -> bool,
    delay: Duration,
) {
    let (sender, mut in_flight) = mpsc::unbounded_channel();
    let reading = async move {
        let mut flow = flows.subscribe();
        let mut buffer = [0; 4096];
        loop {
            let length = from.read(&mut buffer).await.ok()?;
            flow.wait_for(passes).await.ok()?;
            if length == 0 {
                return Some(());
            }
            let bytes = buffer[..length].to_vec();
            if bytes.windows(5).any(|word| word == b"BEGIN") && flows.send_if_modified(count_begin)
            {
                std::future::pending::<()>().await;
            }
            sender.send((Instant::now() + delay, bytes)).ok()?;
        }
    };
    let writing = async move {
        while let Some((arrival, bytes)) = in_flight.recv().await {
            if !delay.is_zero() {
                sleep_until(arrival).await;
            }
            to.write_all(&bytes).await.ok()?;
        }
        Some(())
    };
    tokio::join!(reading, writing);
}

impl Relay {
    pub async fn to(target: u16) -> Relay {
        Relay::with_round_trip(target, Duration::ZERO).await
    }

    pub async fn with_round_trip(target: u16, round_trip: Duration) -> Relay {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let port = Port(listener.local_addr().unwrap().port());
        let relay = Relay {
            port,
            flow: watch::Sender::new(Flow::Open),
            target: Arc::new(target.into()),
        };
        let flows = relay.flow.clone();
        let target = relay.target.clone();
        tokio::spawn(async move {
            while let Ok((near, _)) = listener.accept().await {
                let far = TcpSocket::new_v4().unwrap();
                let mut flow = flows.subscribe();
                far.set_recv_buffer_size(16 * 1024).unwrap();
                let address = ([127, 0, 0, 1], target.load(Relaxed));
                let Ok(far) = far.connect(address.into()).await else {
                    continue;
                };
                near.set_nodelay(true).and(far.set_nodelay(true)).unwrap();
                let near = near.into_split();
                let far = far.into_split();
                let goes_up = |flow: &Flow| !matches!(flow, Flow::Frozen | Flow::Cut);
                let goes_down = |flow: &Flow| matches!(flow, Flow::Open | Flow::FreezesAtBegin(_));
                let up = pump(near.0, far.1, flows.clone(), goes_up, round_trip / 2);
                let down = pump(far.0, near.1, flows.clone(), goes_down, round_trip / 2);
                tokio::spawn(async move {
                    tokio::select! {
                        _ = up => {}
                        _ = down => {}
                        _ = flow.wait_for(|flow| *flow == Flow::Cut) => {}
                    }
                });
            }
        });
        relay
    }

    /// For new connections.
    pub fn lead_to(&self, target: Port) {
        self.target.store(target.0, Relaxed);
    }

    pub fn flow(&self) -> Flow {
        *self.flow.borrow()
    }

    pub fn set(&self, flow: Flow) {
        self.flow.send_replace(flow);
    }
}
