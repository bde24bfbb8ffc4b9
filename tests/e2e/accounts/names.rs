//! Names, and other text that players put before others.

use unicode_width::UnicodeWidthStr;

use crate::support::*;

#[tokio::test]
async fn half_width_kana_in_a_name_push_nothing_off_the_screen() {
    let site = Site::start().await;
    let player = site.terminal("kana", "").await;
    player.ssh.run("name ｶﾞｷﾞｸﾞｹﾞｺﾞｻﾞｼﾞｽﾞ").await.ok();
    player.make_moves(12).await;
    let score = player.seen().figure("SCORE").unwrap();
    let has_score = |line: &str| {
        let after_name = line.split_once('●').filter(|(name, _)| name.contains("ｶﾞ"));
        after_name.is_some_and(|(_, rest)| rest.split_whitespace().next() == Some(&score))
    };
    player
        .until("the score beside the name", |seen| {
            seen.text().lines().any(has_score)
        })
        .await;
    player.shows("1 playing").await;
}

#[tokio::test]
async fn names_in_any_script_line_up_and_cannot_be_imitated() {
    let site = Site::with(|config| config.blocked_names = vec!["darn".into()]).await;
    let ming = site.terminal("ming", "").await;
    let jose = site.terminal("jose", "").await;
    ming.choose("Name").await;
    ming.reach("小明x\x7f\r", "You are now 小明.").await;
    jose.ssh.run("name Jose\u{301}").await.ok();
    for player in [&ming, &jose] {
        player.make_moves(1).await;
    }
    jose.shows("小明").await;
    jose.shows("José").await;
    let panel: Vec<_> = jose
        .text()
        .lines()
        .filter(|line| line.contains(" ● ") && !line.contains("TOP"))
        .map(|line| line.trim_end().width())
        .collect();
    assert_eq!(panel, [78, 78], "{}", jose.text());

    let other = site.player("other").await;
    for (name, reason) in [
        ("JOSÉ", "taken"),
        ("J\u{43e}sé", "taken"),
        ("a\x1b[2J", "Control characters"),
        ("a\u{202e}b", "Direction overrides"),
        ("a\u{200d}b", "Invisible"),
        ("two words", "no spaces"),
        ("guest-1", "cannot start"),
        ("xD.\u{430}RNx", "not allowed"),
    ] {
        other.run(&format!("name {name}")).await.fails(1, reason);
    }
    assert_eq!(other.json("name x');--").await["name"], "x');--");
    assert_ne!(
        site.player("darnit").await.json("me").await["name"],
        "darnit"
    );
}

#[tokio::test]
async fn ordinary_names_are_accepted_and_invisible_or_stacked_ones_are_not() {
    let site = Site::with(|config| config.blocked_names = vec!["porn".into()]).await;
    let ordinary = [
        "علی\u{200c}رضا",
        "ကျော်",
        "ශ්\u{200d}රී",
        "ലക്ഷ്മി",
        "བསྒྲུབས",
        "Nguyễn",
        "น้ำผึ้ง",
        "pomelo",
    ];
    for (number, name) in ordinary.into_iter().enumerate() {
        let player = site.player(&format!("player{number}")).await;
        assert_eq!(player.json(&format!("name {name}")).await["name"], name);
    }
    let other = site.player("other").await;
    assert_eq!(other.json("name ❤\u{fe0f}bob").await["name"], "❤bob");
    for (name, reason) in [
        ("علیرضا", "taken"),
        ("ab\u{200c}cd", "Invisible"),
        ("رضا\u{200c}", "Invisible"),
        ("رض\u{200c}\u{200c}ا", "Invisible"),
        ("za\u{301}\u{302}\u{303}\u{304}", "combining marks"),
        ("ကကိိိိိ", "combining marks"),
        ("P0RN", "not allowed"),
    ] {
        other.run(&format!("name {name}")).await.fails(1, reason);
    }
}

#[tokio::test]
async fn a_blocked_word_is_refused_in_any_text_that_others_would_see() {
    let site = Site::with(|config| config.blocked_names = vec!["darn".into()]).await;
    let ada = site.terminal("ada", "").await;
    ada.make_moves(1).await;
    ada.ssh
        .open("race DARN-it")
        .await
        .shows("not allowed")
        .await;
    ada.choose("Room").await;
    ada.reach("d4rn\x7f\x7f\x7farn\r", "not allowed").await;
    let boss = site.player("boss").await;
    let renamed = boss.run("admin rename ada darnit").await;
    renamed.fails(1, "not allowed");
    let announced = boss.run("admin announce oh darnit all").await;
    announced.fails(1, "\"darnit\" is not allowed");
}

#[tokio::test]
async fn a_name_that_an_admin_took_away_stays_away() {
    let mut site = Site::start().await;
    site.player("ada").await.run("name rude").await.ok();
    site.player("boss")
        .await
        .run("admin rename rude polite")
        .await
        .ok();
    site.player("ada").await.run("forget --yes").await.ok();
    site.restart().await;
    let ada = site.player("ada").await;
    for name in ["rude", "RUDE", "rud\u{435}"] {
        ada.run(&format!("name {name}")).await.fails(1, "withdrawn");
    }
    let by_login = site.terminal("rude", "").await;
    by_login.make_moves(1).await;
    assert_ne!(by_login.ssh.json("me").await["name"], "rude");

    ada.run("name ada").await.ok();
    site.player("boss")
        .await
        .run("admin rename ada rude")
        .await
        .ok();
}

#[tokio::test]
async fn no_name_of_a_forgotten_player_stays_in_the_files() {
    let mut site = Site::with(|config| {
        config.limits.logins_per_minute_per_ip = 0;
        config.limits.new_players_per_hour_per_ip = 0;
    })
    .await;
    let holds = |site: &Site, name: &str| {
        std::fs::read_dir(site.folder()).unwrap().any(|file| {
            let bytes = std::fs::read(file.unwrap().path()).unwrap_or_default();
            let text = String::from_utf8_lossy(&bytes);
            text.to_lowercase().contains(name)
        })
    };
    let ada = site.terminal("xyzzy", "").await;
    ada.make_moves(5).await;
    ada.ssh.run("name zyxxy").await.ok();
    // These split the pages that hold the name.
    for number in 0..150 {
        let name = format!("player{number}");
        site.player(&name)
            .await
            .run(&format!("name {name}"))
            .await
            .ok();
    }
    assert!(holds(&site, "zyxxy"));
    ada.ssh.run("forget --yes").await.ok();
    site.stop().await;
    assert!(!holds(&site, "zyxxy") && !holds(&site, "xyzzy"));
}

#[tokio::test]
async fn an_old_name_leads_to_its_owner_and_is_held_for_thirty_days() {
    let site = Site::repeatable().await;
    let [ada, eve] = [site.player("ada").await, site.player("eve").await];
    ada.run("name emma").await.ok();
    ada.run("name ada2").await.ok();
    for held in ["ada", "EMMA", "ernrna"] {
        eve.run(&format!("name {held}"))
            .await
            .fails(1, "held for them");
    }
    assert_eq!(eve.json("profile ada").await["name"], "ada2");
    assert_has(
        &site.web().page("/player/ada").await,
        "<bdi>ada2</bdi></h1>",
    );
    let newcomer = site.keyless("ada").await;
    assert_ne!(newcomer.json("profile").await["name"], "ada");
    ada.run("name emma").await.ok();

    site.clock.advance(minutes(30 * 24 * 60));
    eve.run("profile ada").await.fails(1, "No player");
    eve.run("name ada").await.ok();
    site.player("boss")
        .await
        .run("admin rename ada eve")
        .await
        .ok();
    eve.run("profile ada").await.fails(1, "No player");
}
