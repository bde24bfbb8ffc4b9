//! The least that a russh server can do: let anyone in, and answer each key with 200 fixed bytes.
//! The animated floor sends those four more times, as the frames of an animation would be sent.

use std::sync::Arc;
use std::time::Duration;

use russh::server::{Auth, ChannelOpenHandle, Config, Msg, Session, VerifiedPublicKey};
use russh::{Channel, ChannelId, Error};

use crate::servers::Kind;

const ANSWER: &[u8] = &[b'.'; 200];

/// The pauses before the later frames of ssh2048's animation, in ms.
const FRAME_GAPS: [u64; 4] = [25, 25, 25, 60];

struct Floor {
    is_animated: bool,
}

impl russh::server::Handler for Floor {
    type Error = Error;

    async fn auth_publickey(&mut self, _: &str, _: VerifiedPublicKey<'_>) -> Result<Auth, Error> {
        Ok(Auth::Accept)
    }

    async fn channel_open_session(
        &mut self,
        _: Channel<Msg>,
        reply: ChannelOpenHandle,
        _: &mut Session,
    ) -> Result<(), Error> {
        reply.accept().await;
        Ok(())
    }

    async fn shell_request(
        &mut self,
        channel: ChannelId,
        session: &mut Session,
    ) -> Result<(), Error> {
        session.data(channel, ANSWER)
    }

    async fn data(
        &mut self,
        channel: ChannelId,
        _: &[u8],
        session: &mut Session,
    ) -> Result<(), Error> {
        if self.is_animated {
            let connection = session.handle();
            tokio::spawn(async move {
                for gap in FRAME_GAPS {
                    tokio::time::sleep(Duration::from_millis(gap)).await;
                    let _ = connection.data(channel, ANSWER).await;
                }
            });
        }
        session.data(channel, ANSWER)
    }
}

/// Serves on the same kind of runtime as ssh2048 would.
pub fn run(kind: Kind, port: u16) {
    let runtime = match std::thread::available_parallelism().map(usize::from) {
        Ok(1) => crate::runtime(),
        _ => tokio::runtime::Runtime::new().expect("a runtime"),
    };
    runtime.block_on(serve(kind == Kind::AnimatedFloor, port));
}

async fn serve(is_animated: bool, port: u16) {
    let config = Arc::new(Config {
        keys: vec![crate::client::key(usize::MAX)],
        auth_rejection_time: Duration::ZERO,
        auth_rejection_time_initial: Some(Duration::ZERO),
        ..Config::default()
    });
    let listener = tokio::net::TcpListener::bind(("127.0.0.1", port))
        .await
        .expect("a free port");
    while let Ok((socket, _)) = listener.accept().await {
        socket.set_nodelay(true).expect("a live socket");
        // The same saving of system calls as ssh2048 makes.
        let socket = tokio::io::BufReader::with_capacity(256, socket);
        tokio::spawn(russh::server::run_stream(
            config.clone(),
            socket,
            Floor { is_animated },
        ));
    }
}
