//! A members' site: who gets in, and what a stranger sees.

use std::fs;

use rustix::process::Signal;
use ssh2048::Config;
use ssh2048::config::SiteAccess;

use crate::support::*;

const CLOSED: &str = "Chess Club is for its members";

fn close(config: &mut Config) {
    config.access = SiteAccess::Members;
    config.site.name = "Chess Club".into();
    config.site.welcome = "The door code is 1234.".into();
    config.site.contact = "club@example.org".into();
}

#[tokio::test]
async fn a_stranger_is_told_how_to_join_and_nothing_else_by_any_command() {
    let site = Site::with(close).await;
    let boss = site.terminal("boss", "").await;
    boss.make_moves(3).await;
    boss.ssh
        .run("admin announce We meet at six --pin")
        .await
        .ok();
    let game = boss.ssh.game_id().await;
    let help = boss.ssh.run("help").await.ok();
    let words = help.lines().filter_map(|line| line.strip_prefix("  "));
    let words = words.flat_map(|line| line.split("  ").next().unwrap().split(", "));
    let mut commands: Vec<_> = words
        .map(|form| form.split(' ').next().unwrap().to_owned())
        .collect();
    assert!(commands.len() > 30, "{commands:?}");
    commands.extend(
        [
            "",
            "help",
            "--help",
            "top --json",
            "watch boss",
            "admin who",
            "forget --yes",
            "link abcde-fghij",
            "ls",
        ]
        .map(String::from),
    );
    commands.extend(["replay", "review"].map(|command| format!("{command} {game} --json")));

    let keyless = "If you have joined without a key, use the command that you were given then.\n";
    for (stranger, note) in [
        (site.player("eve").await, ""),
        (site.keyless("guest").await, keyless),
    ] {
        let expected = format!(
            "{CLOSED}.\nTo join, ask for an invitation, and run this with its code:\n\n    \
             ssh -p {} 127.0.0.1 join CODE\n\n{note}Contact: club@example.org\n",
            site.0
        );
        for command in &commands {
            let outcome = stranger.run(command).await;
            let seen = (outcome.status, &*outcome.output, &*outcome.errors);
            assert_eq!(seen, (Some(1), "", &*expected), "{command}");
        }
        let terminal = stranger.open("").await;
        assert_eq!(terminal.ends().await, Some(1));
        assert_eq!(terminal.text().trim_end(), expected.trim_end());
    }
    assert_eq!(boss.ssh.json("admin status").await["players"], 1);
}

#[tokio::test]
async fn an_invitation_is_good_for_its_uses_and_its_time_until_it_is_withdrawn() {
    let mut site = Site::with(close).await;
    let boss = site.player("boss").await;
    let twice = boss.invite("--uses 2 --reason the juniors").await;
    let brief = boss.invite("--for 1h").await;
    let withdrawn = boss.invite("").await;
    boss.run(&withdrawn.replace("join", "admin uninvite"))
        .await
        .ok();

    let ada = site.player("ada").await;
    let as_typed = twice.to_uppercase().replace('-', " ");
    assert_eq!(ada.json(&as_typed).await, json!({"name": "ada"}));
    ada.run(&twice).await.ok();
    let open = boss.json("admin invites").await;
    assert_eq!(column(&open, "used"), json!([1, 0]));
    assert_eq!(column(&open, "reason"), json!(["the juniors", null]));
    let guest = site.keyless("guest").await.run(&twice).await.ok();
    let pass = guest
        .split(['@', ' '])
        .find(|word| word.starts_with("guest-"))
        .unwrap();

    site.clock.advance(minutes(60));
    assert_eq!(boss.json("admin prune --days 0").await["guests"], 0);
    let eve = site.player("eve").await;
    for code in [twice, brief, withdrawn] {
        eve.run(&code).await.fails(1, "unknown, used up or expired");
    }
    assert_eq!(boss.json("admin invites").await, json!([]));
    site.restart().await;
    site.terminal("ada", "").await.make_moves(1).await;
    site.keyless(pass)
        .await
        .screen("")
        .await
        .make_moves(1)
        .await;
    site.player("eve").await.run("top").await.fails(1, CLOSED);
    site.player("boss")
        .await
        .run("games eve")
        .await
        .fails(1, "No player");
}

#[tokio::test]
async fn the_last_use_of_an_invitation_goes_to_one_of_many() {
    let site = Site::with(close).await;
    let join = site.player("boss").await.invite("").await;
    let attempt = async |name: &str| site.player(name).await.run(&join).await.status;
    let attempts = ["ada", "bob", "eve", "joe", "kim"].map(attempt);
    let statuses = futures_util::future::join_all(attempts).await;
    assert_eq!(
        statuses.iter().filter(|&&status| status == Some(0)).count(),
        1
    );
}

#[tokio::test]
async fn only_wrong_codes_count_against_an_address() {
    let site = Site::with(|config| {
        close(config);
        config.limits.wrong_codes_per_ip = 2;
    })
    .await;
    let join = site.player("boss").await.invite("--uses 9").await;
    for name in ["ada", "bob", "joe"] {
        site.player(name).await.run(&join).await.ok();
    }
    let eve = site.player("eve").await;
    for _ in 0..2 {
        eve.run("join 22222-22222")
            .await
            .fails(1, "club@example.org");
    }
    eve.run(&join).await.fails(1, "Too many tries");
    site.player_from(2, "kim").await.run(&join).await.ok();
    site.clock.advance(minutes(5));
    eve.run(&join).await.ok();
}

#[tokio::test]
async fn a_revoked_member_is_sent_out_and_told_why_and_needs_a_new_invitation() {
    let mut site = Site::with(close).await;
    let boss = site.player("boss").await;
    let old = boss.invite("--uses 5").await;
    let ada = site.player("ada").await;
    ada.run(&old).await.ok();
    let terminal = ada.screen("").await;
    terminal.make_moves(4).await;
    let answer = boss
        .run("admin revoke ada --reason left the club")
        .await
        .ok();
    assert_has(&answer, "`admin uninvite 1-");
    assert_eq!(terminal.ends().await, Some(1));
    for words in ["not one now", "Reason: left the club", "club@example.org"] {
        assert_has(&terminal.text(), words);
    }
    ada.run("top").await.fails(1, "Reason: left the club");
    ada.run(&old).await.fails(1, "Ask for another");
    let own_key = format!("admin revoke {}", fingerprint("boss"));
    boss.run(&own_key).await.fails(1, "always let in");

    site.restart().await;
    let boss = site.player("boss").await;
    let members = boss.json("admin members").await;
    assert_eq!(column(&members, "status"), json!(["admin", "revoked"]));
    let ada = site.player("ada").await;
    ada.run(&boss.invite("").await).await.ok();
    ada.screen("").await.counts("MOVES", 4).await;
}

#[tokio::test]
async fn closing_a_site_keeps_every_game_and_the_file_lets_a_team_in() {
    let settings = format!("admins = '{}'\nui.animation = false\n", public_key("boss"));
    let folder = Folder::with(&settings);
    let daemon = folder.serve().await;
    let ada = daemon.terminal("ada", "").await;
    let bob = daemon.terminal("bob", "").await;
    let guest = daemon.keyless("kim").await.screen("").await;
    for terminal in [&ada, &bob, &guest] {
        terminal.make_moves(2).await;
    }
    let me = guest.ssh.run("me").await.ok();
    let pass = me
        .split(['@', ' '])
        .find(|word| word.starts_with("guest-"))
        .unwrap();

    let elsewhere = format!("from=\"192.0.2.0/24\" {}", public_key("eve"));
    let keys = format!(
        "\u{feff}# the team\r\n\r\nno-pty {} ada@laptop\r\n{elsewhere}",
        public_key("ada")
    );
    fs::write(folder.path("members.keys"), &keys).unwrap();
    folder.configure(&format!(
        "{settings}access = 'Members'\nmembers_file = 'members.keys'"
    ));
    assert_has(&folder.run(&["check"]).ok(), "2 keys in members.keys");
    daemon.signal(Signal::HUP);
    assert_eq!((bob.ends().await, guest.ends().await), (Some(1), Some(1)));
    ada.make_moves(1).await;
    daemon
        .player("eve")
        .await
        .run("me")
        .await
        .fails(1, "members");

    let boss = daemon.player("boss").await;
    boss.run("admin admit bob").await.ok();
    bob.ssh.screen("").await.counts("MOVES", 2).await;
    let guest = daemon.keyless(pass).await;
    guest
        .run("me")
        .await
        .fails(1, &format!("{pass}@127.0.0.1 join CODE"));
    assert_eq!(guest.json(&boss.invite("").await).await["name"], "kim");
    guest.screen("").await.counts("MOVES", 2).await;
    assert_has(&boss.run("admin members").await.ok(), "ada@laptop");

    fs::write(folder.path("members.keys"), keys + "\nssh-ed25519 oops").unwrap();
    daemon.signal(Signal::HUP);
    daemon.logs("members.keys, line 5: not a public key").await;
    ada.make_moves(1).await;
    fs::write(folder.path("members.keys"), "").unwrap();
    daemon.signal(Signal::HUP);
    assert_eq!(ada.ends().await, Some(1));
}

#[tokio::test]
async fn a_key_in_the_file_is_revoked_by_its_comment_and_admitting_it_only_undoes_that() {
    let files = tempfile::tempdir().unwrap();
    let file = files.path().join("members.keys");
    fs::write(&file, format!("{} Ada  Lovelace", public_key("ada"))).unwrap();
    let mut site = Site::with(|config| {
        close(config);
        config.members_file = Some(file.clone());
    })
    .await;
    let boss = site.player("boss").await;
    let mistyped = format!("admin revoke {}", fingerprint("bob"));
    boss.run(&mistyped)
        .await
        .fails(1, "no member's fingerprint");
    let pasted = format!("admin admit {} bob@laptop", public_key("bob"));
    boss.run(&pasted).await.fails(1, "ssh-keygen -lf");
    boss.run("admin revoke ada lovelace").await.ok();
    let ada = site.player("ada").await;
    ada.run("me").await.fails(1, CLOSED);
    let admitted = boss
        .run(&format!("admin admit {}", fingerprint("ada")))
        .await;
    assert_has(&admitted.ok(), "(Ada Lovelace).");
    ada.run("me").await.ok();

    fs::write(&file, "").unwrap();
    site.restart().await;
    site.player("ada").await.run("me").await.fails(1, CLOSED);
}

#[tokio::test]
async fn a_key_that_is_unlinked_is_a_member_no_more() {
    let site = Site::with(close).await;
    let join = site.player("boss").await.invite("--uses 2").await;
    let ada = site.player("ada").await;
    let laptop = site.player("laptop").await;
    for key in [&ada, &laptop] {
        key.run(&join).await.ok();
    }
    let code = ada.json("link").await;
    laptop
        .run(&format!("link {}", text(&code["code"])))
        .await
        .ok();
    assert_eq!(laptop.json("me").await["name"], "ada");
    ada.run(&format!("unlink {}", fingerprint("laptop")))
        .await
        .ok();
    laptop.run("top").await.fails(1, CLOSED);
    ada.run("top").await.ok();
}

#[tokio::test]
async fn someone_who_is_shut_out_can_export_and_erase_their_own_and_sees_no_other_name() {
    let mut site = Site::start().await;
    site.terminal("bob", "").await.make_moves(1).await;
    let ada = site.terminal("ada", "").await;
    ada.make_moves(3).await;
    ada.ssh.run("follow bob").await.ok();
    close(&mut site.config);
    site.restart().await;

    let ada = site.player("ada").await;
    ada.run("me").await.fails(1, "Your games are kept");
    let export = ada.run("export").await.ok();
    assert!(!export.contains("bob"), "{export}");
    let export: Value = serde_json::from_str(&export).unwrap();
    assert_eq!(column(&export["games"], "moves"), json!([3]));
    ada.run("forget --yes").await.ok();
    ada.run("export").await.fails(1, CLOSED);
}

#[tokio::test]
async fn a_comment_that_fits_several_people_is_refused_with_a_list() {
    let folder = Folder::with(&format!(
        "admins = ['{}']\nmembers_file = 'members.keys'",
        public_key("boss")
    ));
    let lines = [
        ("ada", "user@ubuntu"),
        ("bob", "user@ubuntu"),
        ("eve", "ada"),
    ];
    let lines = lines.map(|(name, comment)| format!("{} {comment}\n", public_key(name)));
    folder.write("members.keys", &lines.concat());
    let daemon = folder.serve().await;
    let (boss, ada) = (daemon.player("boss").await, daemon.player("ada").await);
    ada.run("name ada").await.ok();
    for (command, listed) in [
        (
            "revoke user@ubuntu",
            [fingerprint("ada"), fingerprint("bob")],
        ),
        (
            "admit user@ubuntu",
            [fingerprint("ada"), fingerprint("bob")],
        ),
        ("revoke ada", ["the player ada".into(), fingerprint("eve")]),
    ] {
        let outcome = boss.run(&format!("admin {command}")).await;
        assert_has(&outcome.errors, &listed[0]);
        outcome.fails(1, &listed[1]);
    }

    let link = format!("link {}", text(&ada.json("link").await["code"]));
    let bob = daemon.player("bob").await;
    bob.run(&link).await.ok();
    boss.run("admin revoke user@ubuntu").await.ok();
    for ssh in [ada, bob] {
        ssh.run("top").await.fails(1, "for its members");
    }
    daemon.player("eve").await.run("top").await.ok();
}
