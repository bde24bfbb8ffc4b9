//! One simulated player: a real SSH connection, and a clock on each key.

use std::net::Ipv4Addr;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use russh::client::{Config, Handle, Msg, Session};
use russh::keys::ssh_key::private::Ed25519Keypair;
use russh::keys::{PrivateKey, PrivateKeyWithHashAlg, PublicKeyOrCertificate};
use russh::{Channel, ChannelId, ChannelMsg, ChannelWriteHalf, Error};
use ssh2048::game::{Direction, Mode};
use tokio::net::TcpSocket;
use tokio::sync::Notify;

use crate::screen::{Screen, Size, USUAL_SIZE};
use crate::servers::{Endpoint, Kind};

pub const PATIENCE: Duration = Duration::from_secs(60);
/// What most terminals answer when the game measures their symbols.
const NARROW_SYMBOLS: &str = "\x1b[2;5R";

pub fn key(player: usize) -> PrivateKey {
    let mut seed = [0; 32];
    seed[..size_of::<usize>()].copy_from_slice(&player.to_le_bytes());
    Ed25519Keypair::from_seed(&seed).into()
}

/// Returns SQL rows of `credentials` that give each of the first clients' keys to a stored player.
pub fn credential_rows(clients: usize, player_of: impl Fn(usize) -> usize) -> String {
    let row = |client| {
        format!(
            "('{}', {}, 0)",
            key(client).fingerprint(Default::default()),
            player_of(client)
        )
    };
    Vec::from_iter((0..clients).map(row)).join(",")
}

#[derive(Default)]
pub struct Seen {
    pub screen: Screen,
    pub bytes: usize,
    pub frames: usize,
    pub latencies: Vec<Duration>,
    pub key_sent_at: Option<Instant>,
    /// Whether the server has ended the terminal's session.
    pub has_ended: bool,
    /// What the terminal's session has written to its standard error.
    pub complaint: String,
}

#[derive(Default)]
struct Shared {
    terminal: OnceLock<ChannelId>,
    seen: Mutex<Seen>,
    heard: Notify,
}

struct Listener {
    shared: Arc<Shared>,
    /// Our server also sends frames unasked, and only one that changes the board answers a key.
    reads_screen: bool,
}

impl russh::client::Handler for Listener {
    type Error = Error;

    async fn check_server_key(&mut self, _: &PublicKeyOrCertificate) -> Result<bool, Error> {
        Ok(true)
    }

    async fn channel_close(&mut self, channel: ChannelId, _: &mut Session) -> Result<(), Error> {
        self.shared.seen.lock().has_ended |= self.shared.terminal.get() == Some(&channel);
        self.shared.heard.notify_one();
        Ok(())
    }

    async fn extended_data(
        &mut self,
        channel: ChannelId,
        _: u32,
        bytes: &[u8],
        _: &mut Session,
    ) -> Result<(), Error> {
        if self.shared.terminal.get() == Some(&channel) {
            self.shared.seen.lock().complaint += &String::from_utf8_lossy(bytes);
        }
        Ok(())
    }

    async fn data(
        &mut self,
        channel: ChannelId,
        bytes: &[u8],
        _: &mut Session,
    ) -> Result<(), Error> {
        if self.shared.terminal.get() != Some(&channel) {
            return Ok(());
        }
        let now = Instant::now();
        let mut seen = self.shared.seen.lock();
        seen.bytes += bytes.len();
        seen.frames += 1;
        if (!self.reads_screen || seen.screen.feed(bytes))
            && let Some(sent_at) = seen.key_sent_at.take()
        {
            seen.latencies.push(now - sent_at);
        }
        self.shared.heard.notify_one();
        Ok(())
    }
}

struct CloseOnDrop(Option<ChannelWriteHalf<Msg>>);

impl Drop for CloseOnDrop {
    fn drop(&mut self) {
        if let Some(channel) = self.0.take() {
            tokio::spawn(async move { channel.close().await });
        }
    }
}

pub struct Player {
    connection: Handle<Listener>,
    terminal: Option<ChannelWriteHalf<Msg>>,
    shared: Arc<Shared>,
    kind: Kind,
}

impl Player {
    pub async fn connect(server: impl Into<Endpoint>, player: usize) -> Player {
        Player::connect_from(Ipv4Addr::UNSPECIFIED, server.into(), player).await
    }

    pub async fn connect_from(address: Ipv4Addr, server: Endpoint, player: usize) -> Player {
        let socket = TcpSocket::new_v4().expect("a socket");
        if !address.is_unspecified() {
            socket
                .bind((address, 0).into())
                .expect("an address of loopback");
        }
        let connecting = socket.connect((Ipv4Addr::LOCALHOST, server.port).into());
        let socket = connecting.await.expect("connecting");
        socket.set_nodelay(true).expect("setting an option");
        let shared = Arc::<Shared>::default();
        let kind = server.kind;
        let config = Arc::new(Config::default());
        let listener = Listener {
            shared: shared.clone(),
            reads_screen: kind.is_ours(),
        };
        let mut connection = russh::client::connect_stream(config, socket, listener)
            .await
            .expect("connecting");
        let user = if server.kind == Kind::Sshd {
            std::env::var("USER").unwrap_or("root".into())
        } else {
            format!("player{player}")
        };
        let login = connection.authenticate_publickey(
            user,
            PrivateKeyWithHashAlg::new(Arc::new(key(player)), None),
        );
        assert!(
            login.await.expect("logging in").success(),
            "{} refused a key",
            server.kind.name()
        );
        Player {
            connection,
            terminal: None,
            shared,
            kind,
        }
    }

    /// Connects, runs a command or else the shell, and waits for its first screen.
    pub async fn open(server: impl Into<Endpoint>, player: usize, command: Option<&str>) -> Player {
        let mut player = Player::connect(server, player).await;
        player.open_terminal(command, USUAL_SIZE).await;
        player
    }

    pub async fn open_terminal(&mut self, command: Option<&str>, size: Size) {
        self.seen().screen = Screen::new(size);
        let (_, terminal) = self
            .connection
            .channel_open_session()
            .await
            .expect("a channel")
            .split();
        self.shared
            .terminal
            .set(terminal.id())
            .expect("one terminal");
        terminal
            .request_pty(
                false,
                "xterm-256color",
                size.0 as u32,
                size.1 as u32,
                0,
                0,
                &[],
            )
            .await
            .expect("a terminal");
        match command {
            Some(command) => terminal.exec(false, command).await.expect("a command"),
            None => terminal.request_shell(false).await.expect("a shell"),
        }
        self.terminal = Some(terminal);
        // A line that says that the screen is loading is shorter than any screen.
        self.until(|seen| seen.bytes >= 200 || seen.has_ended).await;
        if self.kind.is_ours() {
            self.press(NARROW_SYMBOLS).await;
        }
    }

    async fn exec(&self, command: &str) -> Channel<Msg> {
        let channel = self
            .connection
            .channel_open_session()
            .await
            .expect("a channel");
        channel.exec(false, command).await.expect("a command");
        channel
    }

    /// Runs a command that prints, and gives its output.
    pub async fn run(&self, command: &str, input: &str) -> String {
        let mut channel = self.exec(command).await;
        channel.data(input.as_bytes()).await.expect("sending");
        channel.eof().await.expect("sending");
        let mut output = Vec::new();
        while let Some(message) = channel.wait().await {
            if let ChannelMsg::Data { data } = message {
                output.extend(data);
            }
        }
        String::from_utf8(output).expect("text")
    }

    /// Runs a command that must succeed. Returns the time until its answer began or it said that it was
    /// working, and the answer.
    pub async fn time(&self, command: &str) -> (Duration, Vec<u8>) {
        let started = Instant::now();
        let mut channel = self.exec(command).await;
        channel.eof().await.expect("sending");
        let (mut wait, mut status) = (None, None);
        let (mut answer, mut complaint) = (Vec::new(), Vec::new());
        while let Some(message) = channel.wait().await {
            match message {
                ChannelMsg::Data { data } => {
                    wait = wait.or(Some(started.elapsed()));
                    answer.extend(data);
                }
                ChannelMsg::ExtendedData { data, .. } => {
                    wait = wait.or(Some(started.elapsed()));
                    complaint.extend(data);
                }
                ChannelMsg::ExitStatus { exit_status } => status = Some(exit_status),
                _ => {}
            }
        }
        let complaint = String::from_utf8_lossy(&complaint);
        assert_eq!(status, Some(0), "`{command}`: {complaint}");
        let wait = wait.unwrap_or_else(|| panic!("`{command}` printed nothing"));
        (wait, answer)
    }

    /// Opens a screen, and closes it once `enough` says so. Gives the server's complaint, if it
    /// ends first.
    pub async fn view(
        &self,
        command: &str,
        mut enough: impl FnMut(&Screen) -> bool,
    ) -> Result<(), String> {
        let (mut reader, writer) = self
            .connection
            .channel_open_session()
            .await
            .expect("a channel")
            .split();
        let writer = CloseOnDrop(Some(writer));
        let terminal = writer.0.as_ref().expect("it is not dropped yet");
        terminal
            .request_pty(false, "xterm-256color", 80, 24, 0, 0, &[])
            .await
            .expect("a terminal");
        terminal.exec(false, command).await.expect("a command");
        let mut screen = Screen::default();
        let mut complaint = String::new();
        while let Some(message) = reader.wait().await {
            match message {
                ChannelMsg::Data { data } => drop(screen.feed(&data)),
                ChannelMsg::ExtendedData { data, .. } => {
                    complaint += &String::from_utf8_lossy(&data)
                }
                _ => {}
            }
            if enough(&screen) {
                return Ok(());
            }
        }
        Err(complaint)
    }

    pub fn has_terminal(&self) -> bool {
        self.terminal.is_some()
    }

    pub fn seen(&self) -> parking_lot::MutexGuard<'_, Seen> {
        self.shared.seen.lock()
    }

    pub async fn until(&self, condition: impl Fn(&Seen) -> bool) {
        while !condition(&self.seen()) {
            let heard = tokio::time::timeout(PATIENCE, self.shared.heard.notified()).await;
            let Seen {
                screen, complaint, ..
            } = &*self.seen();
            assert!(
                heard.is_ok(),
                "the server has stopped at\n{screen}\n{complaint}"
            );
        }
    }

    pub async fn until_shown(&self, text: &str) {
        self.until(|seen| seen.screen.shows(text)).await;
    }

    pub async fn press(&self, keys: &str) {
        let terminal = self.terminal.as_ref().expect("a terminal");
        terminal
            .data_bytes(keys.to_owned())
            .await
            .expect("every player stays connected");
    }

    /// Makes a random legal move and times it, or starts a new game if there is none.
    pub async fn make_move(&self) {
        // A player who has not seen their last move waits for it. sshd's game may never answer one.
        if self.kind != Kind::Sshd && self.seen().key_sent_at.is_some() {
            return;
        }
        let mut dirs = Direction::ALL.to_vec();
        if self.kind.is_ours() {
            let Some(board) = self.seen().screen.board() else {
                return;
            };
            dirs.retain(|&dir| board.shift(Mode::Classic, dir).is_some());
        }
        if dirs.is_empty() {
            return self.press("n").await;
        }
        let arrow = match dirs[rand::random_range(..dirs.len())] {
            Direction::Up => "\x1b[A",
            Direction::Down => "\x1b[B",
            Direction::Right => "\x1b[C",
            Direction::Left => "\x1b[D",
        };
        self.seen().key_sent_at = Some(Instant::now());
        self.press(arrow).await;
    }
}
