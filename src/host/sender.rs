//! The command's end of the socket.

use std::fs::File;
use std::io::{self, IsTerminal, Read, Write};
use std::path::Path;

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::UnixStream;

use super::{ASK_FOR_VARIABLES, ERRORS, MAX_REQUEST_BYTES, OUTPUT, STATUS, is_own_user, names};
use crate::commands::{self, Request};
use crate::config::{Config, ConfigError};
use crate::model::plain_text::decode;

/// Why a command did not reach a server.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each variant's message says what it is")]
pub enum HostError {
    #[error(
        "no server is running on this host with the database {0}; \
         start it, or give this command the same --config"
    )]
    NotRunning(String),
    #[error(
        "the database {0} is not there, so either no server is running or its file has been moved; \
         start it, put the file back, or give this command the same --config"
    )]
    NoFile(String),
    #[error(
        "`admin` is for the user that the server runs as; \
         become that user, as in `sudo -u ssh2048 ssh2048 admin …`"
    )]
    OtherUser,
    #[error(
        "several servers of this site run on this host; \
         say which, as in `ssh2048 --listen ADDR admin …`"
    )]
    SeveralServers,
    #[error("the server did not answer, and may have stopped; `admin log` shows what was done")]
    NoAnswer,
    #[error("cannot read {0}: {1}")]
    Input(String, io::Error),
    #[error("`admin add` needs keys; give a .pub or .keys file, as in `admin add NAME KEY.pub`")]
    NoKeys,
    #[error("cannot write the answer: {0}")]
    Output(io::Error),
}

/// An admin command, with all that it reads.
pub struct HostCommand {
    line: String,
    input: String,
}

impl HostCommand {
    /// Takes the words after `admin`, and reads the keys that `add` is given in files or on standard
    /// input.
    pub fn new(mut words: Vec<String>) -> Result<HostCommand, HostError> {
        let mut input = String::new();
        let before_reason = words.iter_mut().take_while(|word| *word != "--reason");
        let mut arguments = before_reason.filter(|word| !word.starts_with("--"));
        let mut has_files = false;
        if arguments
            .next()
            .is_some_and(|it| it.eq_ignore_ascii_case("add"))
        {
            let is_file =
                |word: &&mut String| commands::is_key_file(word) || Path::new(word).exists();
            // The words after a key are its comment.
            let before_keys = arguments
                .skip(1)
                .take_while(|word| !word.starts_with("AAAA"));
            for path in before_keys.filter(is_file) {
                let text = File::open(&path).and_then(read_keys);
                input += &text.map_err(|cause| HostError::Input(path.clone(), cause))?;
                *path = "-".to_owned();
                has_files = true;
            }
        }
        let line = format!("admin {}", words.join(" "));
        let request = commands::parse(line.as_bytes());
        if !has_files && matches!(request, Ok(Request::Admin(it, _)) if it.reads_input()) {
            if io::stdin().is_terminal() {
                return Err(HostError::NoKeys);
            }
            let text = read_keys(io::stdin());
            input = text.map_err(|cause| HostError::Input("the keys".to_owned(), cause))?;
        }
        Ok(HostCommand { line, input })
    }

    /// Runs the command on the server that has this configuration, and returns its exit status.
    pub async fn run<'a>(
        &self,
        config: &Config,
        output: &'a mut dyn Write,
        errors: &'a mut dyn Write,
    ) -> Result<u8, HostError> {
        // Help and mistakes need no server.
        let (text, stream, status) = match commands::parse(self.line.as_bytes()) {
            Ok(Request::Help(text)) => (text, output, 0),
            Err(error) => (format!("{}\n", error.text()), errors, error.exit_status()),
            Ok(request) => {
                let mut servers = connect(config).await?;
                let is_for_one = matches!(request, Request::Admin(it, _) if it.is_for_one_server());
                if servers.len() > 1 && is_for_one {
                    return Err(HostError::SeveralServers);
                }
                return self.send(servers.remove(0), output, errors).await;
            }
        };
        let _ = stream.write_all(text.replace("ssh HOST", "ssh2048").as_bytes());
        Ok(status as u8)
    }

    async fn send(
        &self,
        mut server: UnixStream,
        output: &mut dyn Write,
        errors: &mut dyn Write,
    ) -> Result<u8, HostError> {
        let request = format!("{}\0{}", self.line, self.input);
        // A server that refuses a request may answer before it has read all of it.
        let _ = server.write_all(request.as_bytes()).await;
        let _ = server.shutdown().await;
        loop {
            let (kind, bytes) = read_frame(&mut server).await.or(Err(HostError::NoAnswer))?;
            let written = match kind {
                OUTPUT => output.write_all(&bytes),
                ERRORS => errors.write_all(&bytes),
                _ => return bytes.first().copied().ok_or(HostError::NoAnswer),
            };
            match written {
                // A reader that has had enough, as `head` does, is no failure of the command.
                Err(error) if error.kind() == io::ErrorKind::BrokenPipe && kind == OUTPUT => {
                    return Ok(0);
                }
                Err(error) if kind == OUTPUT => return Err(HostError::Output(error)),
                _ => {}
            }
        }
    }
}

/// Adds the settings that a running server has from its own variables, which this shell may lack.
pub async fn with_servers_variables(config: &Config, path: &Path) -> Result<Config, ConfigError> {
    let question = HostCommand {
        line: ASK_FOR_VARIABLES.to_owned(),
        input: String::new(),
    };
    let mut answer = Vec::new();
    if let Ok(mut servers) = connect(config).await {
        let _ = question
            .send(servers.remove(0), &mut answer, &mut io::sink())
            .await;
    }
    let mut settings = config.source.clone();
    for (name, value) in serde_json::from_slice::<toml::Table>(&answer).unwrap_or_default() {
        settings.set(&name, value);
    }
    Config::from_text(settings.text(), path)
}

/// Reads a file of keys as text that ends its last line.
fn read_keys(file: impl Read) -> io::Result<String> {
    let mut bytes = Vec::new();
    file.take(MAX_REQUEST_BYTES).read_to_end(&mut bytes)?;
    Ok(decode(&bytes).map_err(io::Error::other)? + "\n")
}

async fn read_frame(server: &mut UnixStream) -> io::Result<(u8, Vec<u8>)> {
    let kind = server.read_u8().await?;
    if !(OUTPUT..=STATUS).contains(&kind) {
        return Err(io::ErrorKind::InvalidData.into());
    }
    let mut bytes = vec![0; server.read_u32().await? as usize];
    server.read_exact(&mut bytes).await?;
    Ok((kind, bytes))
}

/// Connects to the server that has the same `listen`, or else to all of the site's servers on this
/// host. The list is never empty.
async fn connect(config: &Config) -> Result<Vec<UnixStream>, HostError> {
    let mut problem = HostError::NotRunning(config.database.to_string());
    let names = match names(config) {
        Ok(names) => names,
        Err(error) if error.kind() == io::ErrorKind::PermissionDenied => {
            return Err(HostError::OtherUser);
        }
        Err(_) => return Err(HostError::NoFile(config.database.to_string())),
    };
    for group in [vec![names.own], names.shared] {
        let mut servers = Vec::new();
        for name in group {
            match UnixStream::connect(name).await {
                Ok(stream) if is_own_user(&stream) => servers.push(stream),
                Ok(_) => problem = HostError::OtherUser,
                Err(_) => {}
            }
        }
        if !servers.is_empty() {
            return Ok(servers);
        }
    }
    Err(problem)
}
