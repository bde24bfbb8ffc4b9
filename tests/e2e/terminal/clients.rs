//! Other people's programs: SSH clients, haproxy, and the example bot.

use crate::support::*;

const KEYS: &str = "asdwasdwq";

const PARAMIKO: &str = r#"
import sys, paramiko
client = paramiko.SSHClient()
client.set_missing_host_key_policy(paramiko.AutoAddPolicy())
login = {"key_filename": sys.argv[2]} if sys.argv[2:] else {"password": ""}
client.connect("127.0.0.1", int(sys.argv[1]), "paramiko", look_for_keys=False, allow_agent=False, **login)
shell = client.invoke_shell("xterm")
shell.send(sys.stdin.read())
sys.stdout.buffer.write(shell.makefile("rb").read())
"#;

#[track_caller]
fn assert_played(outcome: Outcome, as_guest: bool) {
    let output = outcome.ok();
    assert_has(&output, "Your game is kept");
    assert_eq!(output.contains("guest-"), as_guest, "{output}");
}

#[tokio::test]
#[ignore = "needs OpenSSH's client"]
async fn openssh_plays_with_every_kind_of_key_and_with_none() {
    let folder = Folder::with("");
    let daemon = folder.serve().await;
    let ssh = format!("{OPENSSH} -p {}", daemon.0);
    for kind in ["rsa", "ecdsa", "ed25519"] {
        shell(
            &folder,
            &format!("ssh-keygen -q -t {kind} -N '' -f {kind}"),
            "",
        )
        .ok();
        assert_played(
            shell(
                &folder,
                &format!("{ssh} -C -tt -i {kind} {kind}@127.0.0.1"),
                KEYS,
            ),
            false,
        );
        assert_has(
            &shell(
                &folder,
                &format!("{ssh} -n -i {kind} other@127.0.0.1 me | cat"),
                "",
            )
            .ok(),
            &format!("Name    {kind}"),
        );
    }
    shell(&folder, "ssh-keygen -q -s rsa -I certified ed25519.pub", "").ok();
    assert_has(
        &shell(&folder, &format!("{ssh} -i ed25519 127.0.0.1 me"), "").ok(),
        "Name    ed25519",
    );
    assert_played(
        shell(
            &folder,
            &format!("{ssh} -tt -o PubkeyAuthentication=no 127.0.0.1"),
            KEYS,
        ),
        true,
    );
    assert_played(
        shell(
            &folder,
            &format!("{ssh} -tt -o BatchMode=yes guest@127.0.0.1"),
            KEYS,
        ),
        true,
    );
    shell(&folder, &format!("{ssh} -T -i rsa 127.0.0.1"), "").fails(1, "ssh -t");
}

#[tokio::test]
#[ignore = "needs OpenSSH's client"]
async fn one_controlmaster_carries_several_shells_and_the_rest_is_refused() {
    let folder = Folder::with("[limits]\nconnections = 2");
    let daemon = folder.serve().await;
    let options = format!("{} -o Port={} -o User=guest", &OPENSSH[4..], daemon.0);
    let master = Daemon::spawn(folder.program("sh").args([
        "-c",
        &format!("exec ssh {options} -N -M -S master 127.0.0.1"),
    ]));
    eventually("the master is up", async || folder.path("master").exists()).await;
    let ssh = format!("ssh {options} -S master");
    let both = format!(
        "for mode in 3x3 5x5 retro; do printf {KEYS} | {ssh} -tt 127.0.0.1 play $mode & done; wait"
    );
    assert_eq!(
        shell(&folder, &both, "")
            .ok()
            .matches("Your game is kept")
            .count(),
        3
    );

    let shared = format!("{options} -o ControlPath=master");
    for (line, reason) in [
        (
            format!("scp {shared} config.toml 127.0.0.1:"),
            "no files to copy",
        ),
        (
            format!("scp -O {shared} config.toml 127.0.0.1:"),
            "no files to copy",
        ),
        (format!("sftp {shared} 127.0.0.1"), "no files to copy"),
        (
            format!("ssh {options} -W 127.0.0.1:{} 127.0.0.1", daemon.0),
            "forwards no ports",
        ),
        (
            format!(
                "{ssh} -O forward -R 127.0.0.1:0:127.0.0.1:{} 127.0.0.1",
                daemon.0
            ),
            "failed",
        ),
    ] {
        let outcome = shell(&folder, &line, "");
        assert!(
            outcome.status != Some(0) && outcome.errors.contains(reason),
            "{line}: {outcome:?}"
        );
    }
    shell(&folder, &format!("{ssh} 127.0.0.1 top"), "").ok();
    let _second = daemon.player("ada").await;
    shell(&folder, &format!("ssh {options} 127.0.0.1 top"), "").fails(255, "The server is full");
    drop(master);
}

#[tokio::test]
#[ignore = "needs PuTTY, Dropbear and Paramiko"]
async fn putty_dropbear_and_paramiko_play_with_a_key_and_without() {
    let folder = Folder::with("");
    let daemon = folder.serve().await;
    let port = daemon.0;
    let log = daemon.log();
    let fingerprint = log
        .split_once("fingerprint=")
        .unwrap()
        .1
        .lines()
        .next()
        .unwrap();
    std::fs::write(folder.path("client.py"), PARAMIKO).unwrap();
    let make_keys = "ssh-keygen -q -t ed25519 -N '' -f key && puttygen key -o key.ppk && dropbearkey -t ed25519 -f key.db";
    shell(&folder, make_keys, "").ok();
    for (client, key) in [
        (
            format!(
                "plink -batch -no-antispoof -t -hostkey {fingerprint} -P {port} KEY putty@127.0.0.1"
            ),
            "-i key.ppk",
        ),
        // Dropbear asks for a terminal only if it has one itself.
        (
            format!("script -qec 'dbclient -y -y -t -p {port} KEY dropbear@127.0.0.1' /dev/null"),
            "-i key.db",
        ),
        (format!("/usr/bin/python3 client.py {port} KEY"), "key"),
    ] {
        assert_played(shell(&folder, &client.replace("KEY", key), KEYS), false);
        assert_played(shell(&folder, &client.replace("KEY", ""), KEYS), true);
    }
}

/// Makes IPv6 sockets fail as they do on a kernel without IPv6.
const NO_IPV6: &str = r#"
#include <errno.h>
#include <netinet/in.h>
#include <sys/syscall.h>
#include <unistd.h>
int socket(int family, int type, int protocol) {
    if (family == AF_INET6) { errno = EAFNOSUPPORT; return -1; }
    return syscall(SYS_socket, family, type, protocol);
}
"#;

#[tokio::test]
#[ignore = "needs OpenSSH's client, and IPv6 on loopback"]
async fn the_default_address_takes_ipv4_and_ipv6_and_does_without_ipv6() {
    let folder = Folder::with("");
    let daemon = Daemon::start(folder.command().args(["--listen", "[::]:0"])).await;
    for host in ["127.0.0.1", "::1"] {
        assert_played(
            shell(
                &folder,
                &format!("{OPENSSH} -tt -p {} -l guest {host}", daemon.0),
                KEYS,
            ),
            true,
        );
    }
    drop(daemon);
    shell(&folder, "cc -shared -fPIC -o no_ipv6.so -x c -", NO_IPV6).ok();
    let daemon = Daemon::start(
        folder
            .command()
            .args(["--listen", "[::]:0"])
            .env("LD_PRELOAD", folder.path("no_ipv6.so")),
    )
    .await;
    assert_has(&daemon.log(), "address=0.0.0.0:");
    daemon.terminal("ada", "").await;
}

#[tokio::test]
#[ignore = "needs haproxy"]
async fn behind_haproxy_limits_and_bans_see_the_real_address() {
    let settings = format!(
        "proxy_protocol_from = ['127.0.0.2']\nadmins = ['{}']\n[limits]\nconnections_per_ip = 1",
        public_key("boss")
    );
    let folder = Folder::with(&settings);
    let daemon = folder.serve().await;
    let boss = daemon.player("boss").await;
    for (version, host) in [("send-proxy", 11), ("send-proxy-v2", 12)] {
        let front = free_port();
        let config = format!(
            "defaults\n mode tcp\n timeout connect 5s\n timeout client 1m\n timeout server 1m\n\
             listen ssh\n bind 127.0.0.1:{}\n server one 127.0.0.1:{} source 127.0.0.2 {version}\n",
            front.0, daemon.0
        );
        std::fs::write(folder.path("haproxy.cfg"), config).unwrap();
        let _haproxy =
            Daemon::spawn(
                folder
                    .program("/usr/sbin/haproxy")
                    .args(["-db", "-f", "haproxy.cfg"]),
            );
        wait_until_listening(front).await;

        let ada = front.player_from(host, "ada").await.screen("").await;
        assert_eq!(
            column(&boss.json("admin who").await, "address"),
            json!([format!("127.0.0.{host}")])
        );
        assert_has(
            &front.refusal_for(host).await,
            "Too many connections from your address",
        );
        boss.run(&format!("admin ban 127.0.0.{host}")).await.ok();
        ada.ends().await;
        assert_has(&front.refusal_for(host).await, "banned");
    }

    // From anyone else, a header is not believed.
    let mut forger = daemon.socket_from(20).await;
    tokio::io::AsyncWriteExt::write_all(&mut forger, b"PROXY TCP4 127.0.0.21 127.0.0.1 9 22\r\n")
        .await
        .unwrap();
    forger.peek(&mut [0]).await.unwrap();
    daemon.player_from(21, "eve").await.run("me").await.ok();
}

#[tokio::test]
#[ignore = "needs OpenSSH's client and Python"]
async fn the_example_bot_plays_a_game_to_its_end() {
    let folder = Folder::with("");
    let daemon = folder.serve().await;
    let line = format!(
        "python3 {}/examples/bot.py {} -p {} guest@127.0.0.1",
        env!("CARGO_MANIFEST_DIR"),
        &OPENSSH[4..],
        daemon.0
    );
    let output = shell(&folder, &line, "").ok();
    let top = daemon.player("ada").await.json("top --bots").await;
    assert_has(&output, &format!("Score {},", top[0]["score"]));
}

#[tokio::test]
#[ignore = "needs OpenSSH's client"]
async fn a_client_without_ed25519_gets_an_ecdsa_key_that_follows_from_the_stored_one() {
    let folder = Folder::with("");
    let log_in = |port: u16, known_hosts: &str, options: &str| {
        let line = format!(
            "ssh -F /dev/null -o HostKeyAlias=site -o UserKnownHostsFile={known_hosts} {options} \
             -p {port} guest@127.0.0.1 top"
        );
        shell(&folder, &line, "")
    };
    let (new, strict) = (
        "-o StrictHostKeyChecking=accept-new",
        "-o StrictHostKeyChecking=yes",
    );
    let only = |kind: &str, checking: &str| format!("-o HostKeyAlgorithms={kind} {checking}");
    let first = folder.serve().await;
    log_in(first.0, "old", &only("ssh-ed25519", new)).ok();
    log_in(first.0, "ecdsa", &only("ecdsa-sha2-nistp256", new)).ok();

    // Another server is given only the one file.
    let key = folder.path("keys/host_ed25519");
    let other = Folder::with(&format!("host_key = '{}'", key.display()));
    let second = other.serve().await;
    for known_hosts in ["old", "ecdsa"] {
        let outcome = log_in(second.0, known_hosts, strict);
        assert_eq!((outcome.status, &*outcome.errors), (Some(0), ""));
    }
    assert_eq!(std::fs::read_dir(folder.path("keys")).unwrap().count(), 1);

    log_in(second.0, "old", &only("rsa-sha2-512", strict)).fails(255, "no matching host key");
    second.logs("the client offers rsa-sha2-512").await;
}

#[tokio::test]
#[ignore = "needs OpenSSH's client"]
async fn a_key_that_cannot_log_in_is_named_to_its_owner() {
    use russh::keys::ssh_key::public::{KeyData, RsaPublicKey};
    use russh::keys::ssh_key::{Mpint, PublicKey};
    let folder = Folder::with("");
    let daemon = folder.serve().await;
    // Only the public half is ever offered, so any odd number will do.
    let exponent = Mpint::from_bytes(&[1, 0, 1]).unwrap();
    let modulus = Mpint::from_bytes(&[&[0][..], &[0xff; 2048]].concat()).unwrap();
    let key = KeyData::Rsa(RsaPublicKey::new(exponent, modulus).unwrap());
    let line = PublicKey::from(key).to_openssh().unwrap();
    std::fs::write(folder.path("large.pub"), line).unwrap();
    let ssh = format!("{OPENSSH} -i large.pub -p {} ada@127.0.0.1 me", daemon.0);
    let outcome = shell(&folder, &ssh, "");
    assert_has(
        &outcome.errors,
        "an RSA key of 16384 bits cannot log in here",
    );
}

#[tokio::test]
async fn behind_a_proxy_the_log_has_the_clients_own_port() {
    let folder = Folder::with("proxy_protocol_from = '127.0.0.2'");
    let daemon = folder.serve().await;
    let mut socket = daemon.socket_from(2).await;
    let header = b"PROXY TCP4 192.0.2.7 127.0.0.1 4321 22\r\n";
    tokio::io::AsyncWriteExt::write_all(&mut socket, header)
        .await
        .unwrap();
    let ssh = Ssh::over(socket, Default::default()).await;
    let _terminal = ssh.with_key("ada", "ada").await.screen("").await;
    daemon.logs("address=192.0.2.7 port=4321").await;
}
