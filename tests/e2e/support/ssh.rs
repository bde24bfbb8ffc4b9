//! An SSH client. A player's key follows from their name.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::sync::Arc;

use parking_lot::Mutex;
use russh::client::{Config, DisconnectReason, Handle, KeyboardInteractiveAuthResponse};
use russh::keys::ssh_key::private::Ed25519Keypair;
use russh::keys::{PrivateKey, PrivateKeyWithHashAlg, PublicKeyOrCertificate};
use russh::{ChannelMsg, Error};
use sha2::{Digest, Sha256};
use tokio::io::AsyncReadExt;
use tokio::net::{TcpSocket, TcpStream};
use tokio::time::timeout;

use super::{PATIENCE, Terminal, Value, assert_has};

fn key(name: &str) -> PrivateKey {
    Ed25519Keypair::from_seed(&Sha256::digest(name).into()).into()
}

pub fn private_key(name: &str) -> String {
    let text = key(name).to_openssh(Default::default());
    text.unwrap().to_string()
}

/// A database that has players does not start without one.
pub fn write_host_key(path: &Path) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, private_key("host")).unwrap();
    fs::set_permissions(path, Permissions::from_mode(0o600)).unwrap();
}

pub fn public_key(name: &str) -> String {
    key(name).public_key().to_openssh().unwrap()
}

pub fn fingerprint(name: &str) -> String {
    key(name)
        .public_key()
        .fingerprint(Default::default())
        .to_string()
}

#[derive(Debug, Default)]
pub struct Outcome {
    pub output: String,
    /// The standard error, without any line that only says that the command is slow.
    pub errors: String,
    pub said_working: bool,
    pub status: Option<u32>,
}

impl From<std::process::Output> for Outcome {
    fn from(done: std::process::Output) -> Outcome {
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        Outcome::new(
            text(&done.stdout),
            text(&done.stderr),
            done.status.code().map(|code| code as u32),
        )
    }
}

impl Outcome {
    fn new(output: String, errors: String, status: Option<u32>) -> Outcome {
        const WORKING: &str = "Working...\n";
        Outcome {
            output,
            errors: errors.replace(WORKING, ""),
            said_working: errors.contains(WORKING),
            status,
        }
    }

    #[track_caller]
    pub fn ok(self) -> String {
        assert_eq!(self.status, Some(0), "{self:?}");
        self.output
    }

    #[track_caller]
    pub fn fails(self, status: u32, words: &str) {
        assert_eq!(self.status, Some(status), "{self:?}");
        assert_has(&self.errors, words);
    }
}

/// Keeps the server's reason for hanging up.
pub struct Trusting(Arc<Mutex<String>>);

impl russh::client::Handler for Trusting {
    type Error = Error;

    async fn check_server_key(&mut self, _: &PublicKeyOrCertificate) -> Result<bool, Error> {
        Ok(true)
    }

    async fn disconnected(&mut self, reason: DisconnectReason<Error>) -> Result<(), Error> {
        if let DisconnectReason::ReceivedDisconnect(info) = reason {
            *self.0.lock() = info.message;
        }
        Ok(())
    }
}

/// A server's port on loopback.
#[derive(Clone, Copy)]
pub struct Port(pub u16);

impl Port {
    /// A socket from 127.0.0.`host`.
    pub async fn socket_from(self, host: u8) -> TcpStream {
        let socket = TcpSocket::new_v4().unwrap();
        socket.bind(([127, 0, 0, host], 0).into()).unwrap();
        let socket = socket
            .connect(([127, 0, 0, 1], self.0).into())
            .await
            .unwrap();
        socket.set_nodelay(true).unwrap();
        socket
    }

    /// All that the server sends to a silent client from 127.0.0.`host`, up to its hanging up.
    pub async fn refusal_for(self, host: u8) -> String {
        let mut said = Vec::new();
        timeout(
            PATIENCE,
            self.socket_from(host).await.read_to_end(&mut said),
        )
        .await
        .unwrap()
        .unwrap();
        String::from_utf8_lossy(&said).into_owned()
    }

    pub async fn player(self, name: &str) -> Ssh {
        self.player_from(1, name).await
    }

    pub async fn player_from(self, host: u8, name: &str) -> Ssh {
        Ssh::over(self.socket_from(host).await, Config::default())
            .await
            .with_key(name, name)
            .await
    }

    /// `None` if the server is away.
    pub async fn try_player(self, name: &str) -> Option<Ssh> {
        let goodbye = Arc::<Mutex<String>>::default();
        let config = Config {
            nodelay: true,
            ..Config::default()
        };
        let address = ("127.0.0.1", self.0);
        let connecting = russh::client::connect(config.into(), address, Trusting(goodbye.clone()));
        let mut handle = connecting.await.ok()?;
        let key = PrivateKeyWithHashAlg::new(Arc::new(key(name)), None);
        let answer = handle.authenticate_publickey(name, key).await.ok()?;
        answer
            .success()
            .then(|| Ssh { handle, goodbye }.logged_in())
    }

    /// A client with no key.
    pub async fn keyless(self, user: &str) -> Ssh {
        let mut ssh = Ssh::over(self.socket_from(1).await, Config::default()).await;
        if !ssh.handle.authenticate_none(user).await.unwrap().success() {
            let answer = ssh
                .handle
                .authenticate_keyboard_interactive_start(user, None)
                .await
                .unwrap();
            assert!(
                matches!(answer, KeyboardInteractiveAuthResponse::Success),
                "a guest was asked a question"
            );
        }
        ssh.logged_in()
    }

    /// A player at an 80×24 terminal, with its first screen drawn.
    pub async fn terminal(self, name: &str, command: &str) -> Terminal {
        self.player(name).await.screen(command).await
    }
}

#[derive(Clone)]
pub struct Ssh<H = Arc<Handle<Trusting>>> {
    pub handle: H,
    pub goodbye: Arc<Mutex<String>>,
}

impl Ssh<Handle<Trusting>> {
    pub async fn with_key(self, user: &str, name: &str) -> Ssh {
        self.with_private_key(user, key(name)).await
    }

    pub async fn with_private_key(mut self, user: &str, key: PrivateKey) -> Ssh {
        let key = PrivateKeyWithHashAlg::new(Arc::new(key), None);
        assert!(
            self.handle
                .authenticate_publickey(user, key)
                .await
                .unwrap()
                .success()
        );
        self.logged_in()
    }

    pub fn logged_in(self) -> Ssh {
        Ssh {
            handle: Arc::new(self.handle),
            goodbye: self.goodbye,
        }
    }

    /// Exchanges keys, and does not log in yet.
    pub async fn over(socket: TcpStream, config: Config) -> Self {
        let goodbye = Arc::<Mutex<String>>::default();
        let handle =
            russh::client::connect_stream(Arc::new(config), socket, Trusting(goodbye.clone()))
                .await
                .unwrap();
        Ssh { handle, goodbye }
    }
}

impl Ssh {
    /// Runs a command with no terminal, and no input.
    pub async fn run(&self, command: &str) -> Outcome {
        self.pipe(command, "").await
    }

    pub async fn pipe(&self, command: &str, input: &str) -> Outcome {
        let mut channel = self.handle.channel_open_session().await.unwrap();
        channel.exec(true, command).await.unwrap();
        channel.data(input.as_bytes()).await.unwrap();
        channel.eof().await.unwrap();
        let mut output = Vec::new();
        let mut errors = Vec::new();
        let mut status = None;
        while let Some(message) = timeout(PATIENCE, channel.wait())
            .await
            .expect("the command ends")
        {
            match message {
                ChannelMsg::Data { data } => output.extend(data),
                ChannelMsg::ExtendedData { data, .. } => errors.extend(data),
                ChannelMsg::ExitStatus { exit_status } => status = Some(exit_status),
                _ => {}
            }
        }
        let [output, errors] = [output, errors].map(|bytes| match command.ends_with("--vrs") {
            // A 2048verse replay is in Latin-1.
            true => bytes.into_iter().map(char::from).collect(),
            false => String::from_utf8(bytes).unwrap(),
        });
        Outcome::new(output, errors, status)
    }

    /// Has an admin make an invitation, and gives the command that uses it.
    pub async fn invite(&self, options: &str) -> String {
        let invitation = self.json(&format!("admin invite {options}")).await;
        format!("join {}", super::text(&invitation["code"]))
    }

    /// The id of the game that `me` shows.
    pub async fn game_id(&self) -> String {
        super::text(&self.game().await["id"]).to_owned()
    }

    pub async fn json(&self, command: &str) -> Value {
        serde_json::from_str(&self.run(&format!("{command} --json")).await.ok()).unwrap()
    }

    /// The game that `me` shows.
    pub async fn game(&self) -> Value {
        self.json("me").await["game"].take()
    }

    /// Has the player's bot send these lines, and gives the lines that come back.
    pub async fn bot(&self, mode: &str, lines: &str) -> Vec<Value> {
        let output = self.pipe(&format!("bot {mode}"), lines).await.ok();
        output
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }

    /// An 80×24 terminal, with nothing waited for.
    pub async fn open(&self, command: &str) -> Terminal {
        Terminal::open(self, command, "xterm-256color", (80, 24)).await
    }

    pub async fn screen(&self, command: &str) -> Terminal {
        let terminal = self.open(command).await;
        terminal.shows(" 2048 ").await;
        terminal
    }
}
