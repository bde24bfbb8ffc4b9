//! Starting the servers that are measured. Each listens on loopback, and stops when dropped.

use std::fs;
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use russh::keys::ssh_key::LineEnding;
use rustix::process::{Pid, Signal, kill_process};
use tempfile::TempDir;
use tokio::io::{AsyncReadExt, AsyncWriteExt};

use crate::scale::is_trial;
use crate::{client, process};

const SSHD: &str = "/usr/sbin/sshd";
const DEBIAN_2048: &str = "/usr/games/2048";
/// The number of the player who is an admin.
pub const ADMIN: usize = usize::MAX - 2;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Floor,
    /// The floor, which also sends the four later frames of an animation.
    AnimatedFloor,
    Ours,
    Animated,
    /// With the web site on.
    Web,
    /// The build that `BASELINE` names.
    Baseline,
    AnimatedBaseline,
    Sshd,
}

impl Kind {
    pub fn is_ours(self) -> bool {
        !matches!(self, Kind::Floor | Kind::AnimatedFloor | Kind::Sshd)
    }

    pub fn name(self) -> &'static str {
        match self {
            Kind::Floor => "floor",
            Kind::AnimatedFloor => "floor with five frames",
            Kind::Ours | Kind::Web => "ssh2048",
            Kind::Animated => "animation on",
            Kind::Baseline => "baseline",
            Kind::AnimatedBaseline => "baseline, animation on",
            Kind::Sshd => "sshd + 2048",
        }
    }
}

#[derive(Default)]
pub struct Health {
    /// Whether animation is being held back.
    pub shedding: bool,
    /// In seconds: what a crash would lose.
    pub save_lag: f64,
}

/// Where a client connects: a server, or a relay to one.
#[derive(Clone, Copy)]
pub struct Endpoint {
    pub kind: Kind,
    pub port: u16,
}

impl From<&Server> for Endpoint {
    fn from(server: &Server) -> Endpoint {
        Endpoint {
            kind: server.kind,
            port: server.port,
        }
    }
}

pub struct Server {
    pub kind: Kind,
    pub port: u16,
    pub web_port: u16,
    metrics_port: u16,
    child: Child,
    folder: TempDir,
}

/// On the disk that the build is on, since `/tmp` may be memory.
pub fn folder() -> TempDir {
    tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).expect("a scratch folder")
}

pub fn read_metric(page: &str, name: &str) -> f64 {
    let start = format!("ssh2048_{name} ");
    let value = page.lines().find_map(|line| line.strip_prefix(&start));
    value.and_then(|value| value.parse().ok()).expect(name)
}

pub fn has_sshd() -> bool {
    Path::new(SSHD).exists() && Path::new(DEBIAN_2048).exists()
}

impl Server {
    pub fn start(kind: Kind) -> Server {
        Server::start_on(kind, "ssh2048.db")
    }

    pub fn start_on(kind: Kind, database: &str) -> Server {
        Server::start_with_slow_syncs(kind, database, 0)
    }

    /// Starts a server whose disk takes this much longer over each sync.
    pub fn start_with_slow_syncs(kind: Kind, database: &str, millis: u32) -> Server {
        let folder = folder();
        let [port, metrics_port, web_port] = [(); 3]
            .map(|()| TcpListener::bind("127.0.0.1:0").expect("a free port"))
            .map(|free| free.local_addr().expect("its address").port());
        let mut command = match kind {
            Kind::Floor | Kind::AnimatedFloor => {
                let mut command = Command::new(std::env::current_exe().expect("this program"));
                command.args([kind.name(), &port.to_string()]);
                command
            }
            Kind::Sshd => sshd(folder.path(), port),
            _ => ours(kind, folder.path(), port, metrics_port, database),
        };
        if millis > 0 {
            command = with_slow_syncs(&command, millis);
        }
        if kind == Kind::Web {
            command.env("SSH2048_WEB_LISTEN", format!("127.0.0.1:{web_port}"));
            command.env("SSH2048_LIMITS__WEB_CONNECTIONS_PER_IP", "0");
            command.env("SSH2048_LIMITS__WEB_REQUESTS_PER_SECOND_PER_IP", "0");
        }
        let log = fs::File::create(folder.path().join("log")).expect("a log file");
        let child = process::spawn_on_server_core(
            command
                .current_dir(&folder)
                .stdin(Stdio::null())
                .stderr(log),
        );
        let mut server = Server {
            kind,
            port,
            web_port,
            metrics_port,
            child,
            folder,
        };
        let started = Instant::now();
        // The version line comes only once the server has loaded everything.
        while TcpStream::connect(("127.0.0.1", port))
            .and_then(|socket| socket.peek(&mut [0]))
            .is_err()
        {
            let is_running = server.child.try_wait().is_ok_and(|status| status.is_none());
            assert!(
                is_running && started.elapsed() < client::PATIENCE,
                "{} did not start: {:?}",
                kind.name(),
                fs::read_to_string(server.folder.path().join("log"))
            );
            std::thread::sleep(Duration::from_millis(5));
        }
        server
    }

    /// Stops the server as an operator would. Dropping it is a crash.
    pub fn stop(mut self) {
        let pid = Pid::from_child(&self.child);
        kill_process(pid, Signal::TERM).expect("signalling a server");
        self.child.wait().expect("a server's end");
    }

    /// Panics if a save has failed, as the figures would then leave saving out.
    pub async fn health(&self) -> Health {
        if !self.kind.is_ours() {
            return Health::default();
        }
        let mut socket = tokio::net::TcpStream::connect(("127.0.0.1", self.metrics_port))
            .await
            .expect("metrics");
        socket
            .write_all(b"GET /metrics HTTP/1.1\r\n\r\n")
            .await
            .expect("asking");
        let mut text = String::new();
        socket.read_to_string(&mut text).await.expect("an answer");
        let metric = |name| read_metric(&text, name);
        assert_eq!(metric("save_failures_total"), 0.0, "a save failed");
        Health {
            shedding: metric("overloaded") > 0.0,
            save_lag: metric("save_lag_seconds"),
        }
    }

    pub fn cpu(&self) -> Duration {
        process::cpu(self.child.id())
    }

    pub fn memory(&self) -> f64 {
        process::memory(self.child.id())
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn ours(kind: Kind, folder: &Path, port: u16, metrics_port: u16, database: &str) -> Command {
    let animation = matches!(kind, Kind::Animated | Kind::AnimatedBaseline);
    let admin = client::key(ADMIN).public_key().to_string();
    // Every client has the same address, so the limits on one address are off.
    let config = format!(
        "listen = '127.0.0.1:{port}'\nmetrics_listen = '127.0.0.1:{metrics_port}'\n\
         host_key = 'host_key'\ndatabase = '{database}'\nadmins = ['{admin}']\n[ui]\nanimation = {animation}\n[limits]\n\
         connections = 0\nconnections_per_ip = 0\nlogins_per_minute_per_ip = 0\nnew_players_per_hour_per_ip = 0\n\
         bot_moves_per_second = 0\n"
    );
    fs::write(folder.join("config.toml"), config).expect("writing settings");
    write_host_key(folder);
    match kind {
        Kind::Baseline | Kind::AnimatedBaseline => {
            let own = is_trial().then(|| env!("CARGO_BIN_EXE_ssh2048").into());
            let path = std::env::var_os("BASELINE")
                .or(own)
                .expect("BASELINE is the path of another build");
            Command::new(fs::canonicalize(path).expect("finding BASELINE"))
        }
        _ => Command::new(env!("CARGO_BIN_EXE_ssh2048")),
    }
}

fn with_slow_syncs(server: &Command, millis: u32) -> Command {
    let mut command = Command::new("strace");
    // With `-D`, the process that starts is the server itself.
    command.args("-D -f --seccomp-bpf -o /dev/null -e trace=fsync -e".split(' '));
    command.arg(format!("inject=fsync:delay_enter={millis}ms"));
    command.arg(server.get_program());
    command
}

fn write_host_key(folder: &Path) {
    client::key(usize::MAX)
        .write_openssh_file(folder.join("host_key"), LineEnding::LF)
        .expect("writing a key");
}

fn sshd(folder: &Path, port: u16) -> Command {
    write_host_key(folder);
    let keys: Vec<_> = (0..200)
        .flat_map(|player| client::key(player).public_key().to_openssh())
        .collect();
    fs::write(folder.join("authorized_keys"), keys.join("\n")).expect("writing keys");
    let folder = folder.display();
    let config = format!(
        "ListenAddress 127.0.0.1:{port}\nHostKey {folder}/host_key\nAuthorizedKeysFile {folder}/authorized_keys\n\
         PidFile none\nStrictModes no\nUsePAM no\nPasswordAuthentication no\nKbdInteractiveAuthentication no\n\
         DisableForwarding yes\nMaxStartups 200\nSetEnv HOME={folder}\nForceCommand exec {DEBIAN_2048}\n"
    );
    fs::write(format!("{folder}/sshd_config"), config).expect("writing settings");
    // As root, sshd needs this folder, which its service would otherwise make.
    let _ = fs::create_dir_all("/run/sshd");
    let mut command = Command::new(SSHD);
    command.args(["-D", "-e", "-f", &format!("{folder}/sshd_config")]);
    command
}
