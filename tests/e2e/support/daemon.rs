//! The real binary, in a folder of its own.

use std::io::{BufRead, BufReader};
use std::ops::Deref;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::Arc;

use parking_lot::Mutex;
use rustix::process::{Pid, Signal, kill_process};
use tempfile::TempDir;

use super::{Outcome, Port, Web, eventually};

pub struct Folder(TempDir);

impl Folder {
    /// Holds only a `config.toml`: a free loopback port, and then these settings.
    pub fn with(settings: &str) -> Folder {
        let folder = Folder(tempfile::tempdir().unwrap());
        folder.configure(settings);
        folder
    }

    /// The same with a host key, for a database that comes from elsewhere.
    pub fn with_host_key(settings: &str) -> Folder {
        let folder = Folder::with(settings);
        super::write_host_key(&folder.path("keys/host_ed25519"));
        folder
    }

    pub fn write(&self, name: &str, text: &str) {
        std::fs::write(self.path(name), text).unwrap();
    }

    pub fn configure(&self, settings: &str) {
        std::fs::write(
            self.path("config.toml"),
            format!("listen = '127.0.0.1:0'\n{settings}\n"),
        )
        .unwrap();
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn program(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(&self.0)
            .stdin(Stdio::null())
            .env_remove("RUST_LOG");
        command
    }

    pub fn command(&self) -> Command {
        self.program(env!("CARGO_BIN_EXE_ssh2048"))
    }

    /// The binary under strace, which is given these options and writes to the file `trace`. The
    /// process that starts is the server itself, so signals reach it.
    pub fn traced(&self, options: &str) -> Command {
        let mut command = self.program("strace");
        command.args(["-D", "-f", "-y", "--seccomp-bpf", "-o", "trace"]);
        command.args(options.split(' '));
        command.arg(env!("CARGO_BIN_EXE_ssh2048"));
        command
    }

    /// Runs the binary to its end.
    pub fn run(&self, arguments: &[&str]) -> Outcome {
        self.command().args(arguments).output().unwrap().into()
    }

    pub async fn serve(&self) -> Daemon {
        Daemon::start(&mut self.command()).await
    }

    pub async fn database(&self) -> sqlx::SqliteConnection {
        super::sqlite(&self.path("data/ssh2048.db")).await
    }
}

/// A process that a test started. It is killed when dropped.
pub struct Daemon {
    child: Child,
    log: Arc<Mutex<String>>,
    port: Port,
}

impl Deref for Daemon {
    type Target = Port;

    fn deref(&self) -> &Port {
        &self.port
    }
}

impl Daemon {
    pub fn spawn(command: &mut Command) -> Daemon {
        let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
        let lines = BufReader::new(child.stderr.take().unwrap()).lines();
        let log = Arc::<Mutex<String>>::default();
        let written = log.clone();
        std::thread::spawn(move || {
            for line in lines.map_while(Result::ok) {
                *written.lock() += &(line + "\n");
            }
        });
        Daemon {
            child,
            log,
            port: Port(0),
        }
    }

    pub async fn start(command: &mut Command) -> Daemon {
        let mut daemon = Daemon::spawn(command);
        daemon.port = Port(daemon.port_after("listening").await);
        daemon
    }

    /// The port on the first line of the log that has these words.
    pub async fn port_after(&self, words: &str) -> u16 {
        self.logs(words).await;
        let log = self.log();
        let line = log.lines().find(|line| line.contains(words)).unwrap();
        line.trim_end_matches(['"', '}'])
            .rsplit(':')
            .next()
            .unwrap()
            .parse()
            .unwrap()
    }

    pub async fn metrics(&self) -> Port {
        Port(self.port_after("serving metrics").await)
    }

    pub async fn web(&self) -> Web {
        Web::on(Port(self.port_after("serving the web site").await))
    }

    pub fn log(&self) -> String {
        self.log.lock().clone()
    }

    pub async fn logs(&self, words: &str) {
        eventually(words, async || self.log().contains(words)).await;
    }

    pub fn pid(&self) -> i32 {
        self.child.id() as i32
    }

    pub fn signal(&self, signal: Signal) {
        kill_process(Pid::from_raw(self.pid()).unwrap(), signal).unwrap();
    }

    /// Sends a signal, and gives the exit status.
    pub async fn end(&mut self, signal: Signal) -> Option<i32> {
        self.signal(signal);
        self.exits().await
    }

    pub fn is_running(&mut self) -> bool {
        self.child.try_wait().unwrap().is_none()
    }

    pub async fn exits(&mut self) -> Option<i32> {
        eventually("the server exits", async || !self.is_running()).await;
        self.wait()
    }

    /// Blocks until it has ended, and gives the exit status.
    pub fn wait(&mut self) -> Option<i32> {
        self.child.wait().unwrap().code()
    }
}

impl Drop for Daemon {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
        if std::thread::panicking() {
            eprintln!("the log:\n{}", self.log());
        }
    }
}
