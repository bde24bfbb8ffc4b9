//! The site's name, welcome and contact, and announcements.

use ssh2048::Config;

use crate::support::*;

const WELCOME: &str = "Hello { $name } & <b>all</b>!";
const CONTACT: &str = "Contact: club@example.org";

fn describe(config: &mut Config) {
    config.site.name = "Chess Club".into();
    config.site.welcome = WELCOME.into();
    config.site.contact = "club@example.org".into();
}

#[tokio::test]
async fn the_name_stays_and_the_welcome_is_shown_on_arrival_and_in_help() {
    let site = Site::with(describe).await;
    let ada = site.terminal("ada", "").await;
    for words in ["Chess Club · classic", WELCOME, "You appear as ada"] {
        ada.shows(words).await;
    }
    ada.make_moves(1).await;
    ada.hides(WELCOME).await;
    ada.reach("?", WELCOME).await;
    ada.shows("Chess Club · help").await;
    ada.shows(CONTACT).await;
    let introduction = format!("Chess Club\n{WELCOME}\n");
    assert!(ada.ssh.run("help").await.ok().starts_with(&introduction));
    assert!(ada.ssh.run("plain").await.ok().starts_with(&introduction));
    assert!(!ada.ssh.run("help top").await.ok().contains(WELCOME));
}

#[tokio::test]
async fn a_long_welcome_and_a_long_pin_leave_the_board_whole_and_are_in_help() {
    let site = Site::with(|config| config.site.welcome = "welcome ".repeat(48) + "last word").await;
    let pin = format!("admin announce {}the end --pin", "pinned ".repeat(19));
    site.player("boss").await.run(&pin).await.ok();
    let corners = "practice --board 128,0,0,256/0,0,0,0/0,0,0,0/512,0,0,1024";
    let ada = site.terminal("ada", corners).await;
    ada.shows("the end").await;
    ada.shows("? more").await;
    for (columns, rows) in [(40, 16), (24, 13), (24, 12), (45, 30), (80, 24)] {
        ada.repaint(columns, rows).await;
        for words in ["128", "256", "512", "1024"] {
            ada.shows(words).await;
        }
    }
    ada.reach("?", "last word").await;
    ada.shows("the end").await;
}

#[tokio::test]
async fn text_that_would_not_stay_text_is_refused_with_its_place() {
    for (setting, words) in [
        (
            r#"name = "\u001b[2J""#,
            "`name` under [site]: Control characters",
        ),
        (
            r#"contact = "a\u202eb""#,
            "`contact` under [site]: Direction",
        ),
        (
            &format!("welcome = '{}'", "x".repeat(401)),
            "longer than 400",
        ),
    ] {
        let folder = Folder::with(&format!("[site]\n{setting}"));
        folder.run(&["check"]).fails(1, words);
        folder.run(&[]).fails(1, words);
    }
}

#[tokio::test]
async fn bans_kicks_and_refusals_give_the_reason_and_the_contact() {
    let site = Site::with(|config| {
        describe(config);
        config.limits.new_players_per_hour_per_ip = 1;
    })
    .await;
    let boss = site.player("boss").await;
    for command in ["kick", "ban"] {
        let ada = site.terminal("ada", "").await;
        ada.make_moves(1).await;
        boss.run(&format!("admin {command} ada --reason Too loud"))
            .await
            .ok();
        assert_eq!(ada.ends().await, Some(1));
        assert_has(&ada.text(), &format!("Reason: Too loud\n{CONTACT}"));
    }
    let ada = site.player("ada").await;
    ada.run("top")
        .await
        .fails(1, &format!("Reason: Too loud\n{CONTACT}"));
    site.player("bob")
        .await
        .run("name bobby")
        .await
        .fails(1, CONTACT);
    boss.run("admin ban 127.0.0.9 --reason a flood").await.ok();
    assert_has(
        &site.refusal_for(9).await,
        &format!("Reason: a flood {CONTACT}"),
    );
}

#[tokio::test]
async fn a_pinned_line_reaches_those_who_come_later_until_it_is_cleared_or_expires() {
    let mut site = Site::start().await;
    let boss = site.player("boss").await;
    boss.run("admin unpin").await.fails(1, "Nothing is pinned");
    boss.run("admin announce Finals on Friday --pin").await.ok();
    site.clock.advance(minutes(600));
    site.restart().await;
    let boss = site.player("boss").await;
    let ada = site.terminal("ada", "").await;
    ada.make_moves(2).await;
    ada.shows("Finals on Friday").await;
    ada.reach("t", "leaderboard").await;
    ada.shows("Finals on Friday").await;
    assert_has(
        &site.player("bob").await.run("plain").await.ok(),
        "Admin: Finals on Friday",
    );
    boss.run("admin unpin").await.ok();
    ada.hides("Finals").await;

    boss.run("admin announce Doors close soon --for 1H")
        .await
        .ok();
    ada.shows("Doors close soon").await;
    site.clock.advance(minutes(60));
    ada.hides("Doors").await;
    site.restart().await;
    assert!(
        !site
            .player("bob")
            .await
            .run("plain")
            .await
            .ok()
            .contains("Admin")
    );
}

#[tokio::test]
async fn announcing_works_while_the_database_is_locked_and_is_logged_after() {
    let mut site = Site::start().await;
    let ada = site.terminal("ada", "").await;
    let mut sql = site.database().await;
    execute(&mut sql, "BEGIN IMMEDIATE").await;
    let boss = site.player("boss").await;
    assert_has(
        &boss.run("admin announce We are on it --pin").await.ok(),
        "database is away",
    );
    ada.shows("We are on it").await;
    execute(&mut sql, "ROLLBACK").await;
    site.restart().await;
    site.terminal("bob", "").await.shows("We are on it").await;
    let log = site.player("boss").await.json("admin log").await;
    assert_eq!(column(&log, "target"), json!(["We are on it"]));
}
