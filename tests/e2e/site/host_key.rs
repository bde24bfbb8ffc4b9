//! The host key's file.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

use rustix::process::Signal;

use crate::support::*;

const KEY: &str = "keys/host_ed25519";

fn assert_refused(folder: &Folder, words: &str) {
    for arguments in [&[][..], &["check"]] {
        folder.run(arguments).fails(1, words);
    }
}

/// A folder whose database has a player.
async fn used_folder() -> Folder {
    let folder = Folder::with("");
    let mut daemon = folder.serve().await;
    daemon.player("ada").await.run("name ada").await.ok();
    assert_has(&daemon.log(), "fingerprint=SHA256:");
    folder.run(&[]).fails(1, "another ssh2048 is using it");
    daemon.end(Signal::TERM).await;
    folder
}

#[tokio::test]
async fn it_is_made_once_and_never_replaced() {
    let folder = used_folder().await;
    let path = folder.path(KEY);
    assert_eq!(path.metadata().unwrap().permissions().mode(), 0o100600);
    let key = fs::read(&path).unwrap();
    drop(folder.serve().await);
    assert_eq!(fs::read(&path).unwrap(), key);

    folder.write(KEY, "rubbish");
    assert_refused(&folder, "cannot use the host key keys/host_ed25519");
    assert_eq!(fs::read(&path).unwrap(), b"rubbish");
    fs::remove_file(&path).unwrap();
    assert_refused(&folder, "has players, but the host key");
    assert!(!path.exists());
}

#[tokio::test]
#[ignore = "needs OpenSSH"]
async fn the_refusal_for_a_lost_key_gives_a_command_that_makes_a_new_one() {
    let folder = used_folder().await;
    fs::remove_dir_all(folder.path("keys")).unwrap();
    let refusal = folder.run(&["check"]).errors;
    shell(&folder, refusal.lines().last().unwrap(), "").ok();
    let daemon = folder.serve().await;
    assert_eq!(daemon.player("ada").await.json("me").await["name"], "ada");
}

#[tokio::test]
async fn one_that_others_can_read_or_that_is_public_is_refused_as_that() {
    let folder = Folder::with_host_key("");
    let set_mode = |mode| fs::set_permissions(folder.path(KEY), Permissions::from_mode(mode));
    for mode in [0o644, 0o640, 0o602] {
        set_mode(mode).unwrap();
        assert_refused(&folder, &format!("its mode is {mode:04o}"));
    }
    set_mode(0o400).unwrap();
    drop(folder.serve().await);
    set_mode(0o600).unwrap();
    folder.write(KEY, &public_key("host"));
    assert_refused(&folder, "it is a public key");
    assert_eq!(fs::read_dir(folder.path("keys")).unwrap().count(), 1);
}

#[tokio::test]
#[ignore = "needs OpenSSH and PuTTY"]
async fn pem_is_read_and_other_formats_are_named_with_their_cure() {
    for options in ["rsa -m PEM", "rsa -m PKCS8", "ecdsa -m PEM"] {
        let folder = Folder::with("host_key = 'key'");
        shell(
            &folder,
            &format!("ssh-keygen -t {options} -N '' -f key"),
            "",
        )
        .ok();
        let listed = shell(&folder, "ssh-keygen -lf key.pub", "").ok();
        let daemon = folder.serve().await;
        assert_has(&daemon.log(), listed.split(' ').nth(1).unwrap());
        daemon.player("ada").await.run("top").await.ok();
    }
    for (making, words) in [
        ("ssh-keygen -t ed25519 -N secret -f key", "passphrase"),
        ("ssh-keygen -t rsa -m PEM -N secret -f key", "passphrase"),
        (
            "puttygen -t ed25519 --new-passphrase /dev/null -o key",
            "PuTTY",
        ),
    ] {
        let folder = Folder::with("host_key = 'key'");
        shell(&folder, making, "").ok();
        assert_refused(&folder, words);
    }
}

#[tokio::test]
#[ignore = "needs strace"]
async fn it_is_made_on_a_volume_with_no_hard_links() {
    let folder = Folder::with("");
    let no_links =
        "-e trace=/^link,renameat2 -e inject=/^link:error=EPERM -e inject=renameat2:error=EINVAL";
    let daemon = Daemon::start(&mut folder.traced(no_links)).await;
    daemon.player("ada").await.run("top").await.ok();
    assert_has(
        &fs::read_to_string(folder.path("trace")).unwrap(),
        "EPERM (Operation not permitted) (INJECTED)",
    );
    assert_eq!(fs::read_dir(folder.path("keys")).unwrap().count(), 1);
}
