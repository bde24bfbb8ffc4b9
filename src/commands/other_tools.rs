//! What to tell the programs that people point at any SSH host.

const NO_FILES: &str = "This is a game server, and has no files to copy. Plain `ssh` plays 2048.";
const NO_REPOSITORIES: &str =
    "This is a game server, and has no repositories. Plain `ssh` plays 2048.";
const NO_MOSH: &str = "This game server does not support mosh or et. Plain `ssh` plays 2048.";
const NO_KEY_TO_INSTALL: &str =
    "This game server needs no ssh-copy-id: any key is an account. Plain `ssh` plays 2048.";
const NO_SHELL: &str =
    "This is a game server, and has no shell. Plain `ssh` plays 2048, and `help` lists the rest.";

/// The answer to a command line that is none of ours, if some other tool is known to send it.
pub(super) fn answer(line: &str) -> Option<&'static str> {
    // These tools wrap their program in a shell script.
    if line.contains("mosh-server") || line.contains("etterminal") {
        return Some(NO_MOSH);
    }
    if line.contains("authorized_keys") {
        return Some(NO_KEY_TO_INSTALL);
    }
    let first_word = line.split_whitespace().next()?.trim_matches(['\'', '"']);
    let program = first_word.rsplit('/').next()?;
    match program {
        "scp" | "sftp" | "sftp-server" | "rsync" | "rclone" | "unison" | "borg" | "restic"
        | "tar" | "dd" => Some(NO_FILES),
        "git" | "hg" | "svnserve" | "cvs" | "bzr" | "fossil" => Some(NO_REPOSITORIES),
        _ if program.starts_with("git-") => Some(NO_REPOSITORIES),
        "sh" | "bash" | "zsh" | "fish" | "cmd" | "powershell" | "exec" | "env" | "sudo"
        | "tmux" | "screen" | "python" | "python3" | "docker" | "nc" | "ls" | "cat" | "cd"
        | "echo" | "pwd" | "id" | "uname" | "uptime" | "hostname" | "true" | "exit" => {
            Some(NO_SHELL)
        }
        _ if line.contains([';', '|', '&', '$', '`', '\n']) => Some(NO_SHELL),
        _ if first_word.starts_with('/') || first_word.contains('=') => Some(NO_SHELL),
        _ => None,
    }
}
