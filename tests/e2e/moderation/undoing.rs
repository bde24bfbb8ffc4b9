//! What moderators can see and undo, and the log that they answer to.

use crate::races::ratings::{lopsided_match, provisional, rating_of};
use crate::rankings::speed::reach_128;
use crate::support::*;

#[tokio::test]
async fn every_action_is_logged_with_who_when_and_why() {
    let mut site = Site::repeatable().await;
    let ada = site.terminal("ada", "").await;
    ada.make_moves(8).await;
    let game = ada.ssh.game_id().await;
    let boss = site.player("boss").await;
    let invitation = boss.json("admin invite --reason why not").await;
    let invitation = text(&invitation["id"]);
    let actions = [
        ("uninvite", invitation, ""),
        ("remove", &game, ""),
        ("restore", &game, ""),
        ("kick", "ada", ""),
        ("ban", "ada", "--for 1d"),
        ("unban", "ada", ""),
        ("admit", "ada", ""),
        ("revoke", "ada", ""),
        ("rename", "ada", "adam"),
        ("hide", "rude", ""),
        ("unhide", "rude", ""),
        ("announce", "hello", "--pin"),
    ];
    for (action, target, more) in actions {
        // Commands are rate-limited, and this clock stands still.
        site.clock.advance(std::time::Duration::from_millis(50));
        let command = format!("admin {action} {target} {more} --reason");
        boss.run(&format!("{command} \x1b[2J"))
            .await
            .fails(1, "Control characters");
        boss.json(&format!("{command} It's 100% {action}; -5"))
            .await;
    }
    site.restart().await;
    let log = site.player("boss").await.json("admin log").await;
    let log = log.as_array().unwrap();
    assert_eq!(log.len(), actions.len() + 1);
    for (entry, (action, target, _)) in log.iter().zip(actions.iter().rev()) {
        let found = ["at", "admin", "key", "action", "target", "reason"].map(|it| text(&entry[it]));
        let reason = format!("It's 100% {action}; -5");
        let key = fingerprint("boss");
        assert_eq!(
            found,
            [
                "2027-01-04T12:00:00Z",
                "boss",
                &key,
                action,
                target,
                &reason
            ]
        );
    }
}

#[tokio::test]
async fn restoring_puts_a_score_and_its_times_back_and_the_player_is_told_of_both() {
    let mut site = Site::repeatable().await;
    let boss = site.player("boss").await;
    let ada = site.terminal("ada", "").await;
    reach_128(&site, &ada, 1).await;
    let game = ada.ssh.game().await;
    let id = text(&game["id"]);
    let tables = async |ssh: &Ssh| {
        let [scores, times] = [ssh.json("top").await, ssh.json("top --tile 128").await];
        json!([column(&scores, "game"), column(&times, "game")])
    };
    assert_eq!(tables(&ada.ssh).await, json!([[id], [id]]));
    boss.run(&format!("admin restore {id}"))
        .await
        .fails(1, "not been removed");

    let answer = boss
        .run(&format!("admin remove {id} --reason looks scripted"))
        .await
        .ok();
    assert_has(
        &answer.replace(',', ""),
        &format!("(ada classic score {})", game["score"]),
    );
    assert_eq!(tables(&boss).await, json!([[], []]));
    ada.shows("scripted").await;
    boss.run(&format!("admin restore {id} --reason my mistake"))
        .await
        .ok();
    ada.shows("back on the leaderboards").await;
    ada.make_moves(6).await;
    assert_eq!(
        boss.json("top").await[0]["score"],
        ada.ssh.game().await["score"]
    );
    site.restart().await;
    let ada = site.player("ada").await;
    assert_eq!(tables(&ada).await, json!([[id], [id]]));
    let news = ada.run("news").await.ok();
    assert_has(&news, "Reason: looks scripted");
    assert_has(&news, "Reason: my mistake");
}

#[tokio::test]
async fn a_player_who_was_away_is_told_once_on_a_screen_or_in_plain_text() {
    let site = Site::start().await;
    let boss = site.player("boss").await;
    let ada = site.player("ada").await;
    ada.run("name rude").await.ok();
    boss.run("admin rename rude polite --reason be kind")
        .await
        .ok();
    assert_has(
        &ada.run("plain").await.ok(),
        "An admin changed your name.\nReason: be kind",
    );
    assert!(!ada.run("plain").await.ok().contains("admin"));
    boss.run("admin rename polite kind --reason again")
        .await
        .ok();
    ada.screen("")
        .await
        .shows("An admin changed your name. Reason: again")
        .await;
}

#[tokio::test]
async fn removals_from_a_race_are_undone_in_any_order_with_its_ratings() {
    let site = Site::repeatable().await;
    let [ada, bob] = lopsided_match(&site, "ada", "bob").await;
    let games = [ada.ssh.game_id().await, bob.ssh.game_id().await];
    site.clock.advance(minutes(3));
    ada.shows("(+162)").await;
    let command = format!("results {}", ada.race_code());
    let boss = site.player("boss").await;
    let results = boss.json(&command).await;
    for (action, game, names) in [
        ("remove", 0, json!(["bob"])),
        ("remove", 1, json!([])),
        ("restore", 0, json!(["ada"])),
    ] {
        boss.run(&format!("admin {action} {}", games[game]))
            .await
            .ok();
        assert_eq!(column(&boss.json(&command).await, "name"), names);
        assert_eq!(rating_of(&site, "ada").await, json!(null));
    }
    boss.run(&format!("admin restore {}", games[1])).await.ok();
    assert_eq!(boss.json(&command).await, results);
    assert_eq!(rating_of(&site, "ada").await, provisional(1662));
    assert_eq!(rating_of(&site, "bob").await, provisional(1338));
}

#[tokio::test]
async fn a_game_that_is_removed_during_its_race_can_be_restored_after_it() {
    let site = Site::repeatable().await;
    let [ada, _bob] = lopsided_match(&site, "ada", "bob").await;
    let game = ada.ssh.game_id().await;
    let boss = site.player("boss").await;
    boss.run(&format!("admin remove {game}")).await.ok();
    site.clock.advance(minutes(3));
    assert_eq!(rating_of(&site, "ada").await, json!(null));
    boss.run(&format!("admin restore {game}")).await.ok();
    assert_eq!(rating_of(&site, "ada").await, provisional(1662));
    assert_eq!(boss.json("top race").await[0]["game"], game);
}

#[tokio::test]
async fn a_hidden_room_is_in_no_list_until_it_is_brought_back() {
    let mut site = Site::repeatable().await;
    let ada = site.terminal("ada", "race Rude").await;
    let bob = site.terminal("bob", "race rude").await;
    for runner in [&ada, &bob] {
        runner.press("\r").await;
    }
    ada.shows("classic, 3 min").await;
    site.clock.advance(seconds(3));
    ada.hides("Starting in").await;
    ada.make_moves(8).await;
    site.player("boss").await.run("admin hide RUDE").await.ok();
    site.player("eve")
        .await
        .open("watch rude")
        .await
        .shows("No player")
        .await;
    site.clock.advance(minutes(3));
    site.restart().await;

    let eve = site.player("eve").await;
    assert_eq!(eve.json("races ada").await, json!([]));
    eve.screen("challenge")
        .await
        .shows("No race has finished")
        .await;
    eve.open("race rude")
        .await
        .shows("An admin has closed that room")
        .await;
    let boss = site.player("boss").await;
    assert_eq!(boss.json("admin hidden").await, json!([{"room": "rude"}]));
    boss.run("admin unhide rude").await.ok();
    assert_eq!(
        column(&eve.json("races ada").await, "room"),
        json!(["rude"])
    );
    eve.screen("challenge").await.shows("rude").await;
}

#[tokio::test]
async fn hiding_a_room_empties_its_lobby() {
    let site = Site::start().await;
    let ada = site.terminal("ada", "race rude").await;
    ada.shows("Press Enter").await;
    site.player("boss").await.run("admin hide rude").await.ok();
    ada.shows("An admin has closed that room").await;
    ada.hides("RUNNERS").await;
}

#[tokio::test]
async fn admin_player_finds_someone_by_their_key_or_their_address() {
    let site = Site::start().await;
    let ada = site.player_from(7, "ada").await.screen("").await;
    ada.make_moves(1).await;
    ada.ssh.run("private on").await.ok();
    let boss = site.player("boss").await;
    for text in [&fingerprint("ada"), "127.0.0.7"] {
        assert_eq!(
            boss.json(&format!("admin player {text}")).await["name"],
            "ada"
        );
    }
}

#[tokio::test]
async fn reserved_names_go_to_nobody_new_and_stay_with_whoever_has_one() {
    let mut site = Site::start().await;
    site.player("staff").await.run("private off").await.ok();
    site.config.reserved_names.push("Staff".into());
    site.restart().await;
    let ada = site.player("ada").await;
    for name in ["admin", "MODERATOR", "r00t", "_admin_", "\u{430}dmin"] {
        ada.run(&format!("name {name}")).await.fails(1, "reserved");
    }
    ada.run("name admin-fan").await.ok();
    assert_ne!(
        site.player("moderator").await.json("me").await["name"],
        "moderator"
    );
    let staff = site.player("staff").await;
    assert_eq!(staff.json("me").await["name"], "staff");
    staff.run("name Staff").await.ok();
    site.player("boss")
        .await
        .run("admin rename admin-fan moderator")
        .await
        .ok();
}

#[tokio::test]
async fn admin_player_shows_one_person_whole_and_forgets_their_address_in_a_week() {
    let mut site = Site::start().await;
    let bob = site.player_from(7, "bob").await.screen("").await;
    bob.make_moves(1).await;
    let ada = site.player_from(7, "ada").await.screen("").await;
    ada.make_moves(3).await;
    let game = ada.ssh.game_id().await;
    ada.ssh.run("name eve").await.ok();
    ada.ssh.run("private on").await.ok();
    site.player("boss")
        .await
        .run("admin ban eve --reason spam")
        .await
        .ok();
    site.restart().await;

    let boss = site.player("boss").await;
    let report = boss.json("admin player ADA").await;
    let fields = [
        "name",
        "former_names",
        "last_address",
        "same_address",
        "bans",
    ];
    assert_eq!(
        json!(fields.map(|field| &report[field])),
        json!(["eve", ["ada"], "127.0.0.7", ["bob"], [{"target": "eve", "until": null, "reason": "spam"}]])
    );
    assert_eq!(
        column(&report["keys"], "fingerprint"),
        json!([fingerprint("ada")])
    );
    assert_eq!(column(&report["games"], "id"), json!([game]));
    assert_eq!(report["last_seen"].as_str().map(str::len), Some(20));
    assert_has(
        &boss.run("admin player eve").await.ok(),
        "ban eve (until further notice). Reason: spam",
    );

    site.clock.advance(minutes(7 * 24 * 60));
    assert_eq!(
        boss.json("admin player eve").await["last_address"],
        json!(null)
    );
    let mut sql = site.database().await;
    let count = "SELECT COUNT(*) FROM last_addresses";
    eventually("the addresses are deleted", async || {
        number(&mut sql, count).await == 0
    })
    .await;
}

#[tokio::test]
async fn renaming_someone_back_undoes_the_rename_and_its_lock() {
    let site = Site::start().await;
    let (boss, heidi) = (site.player("boss").await, site.player("heidi").await);
    heidi.run("name heidi").await.ok();
    for (names, lock) in [
        ("heidi hh", "cannot"),
        ("hh h2", "cannot"),
        ("h2 hh", "cannot"),
        ("hh heidi", "may"),
        ("heidi Heidi", "cannot"),
        ("Heidi heidi", "may"),
    ] {
        let answer = boss.run(&format!("admin rename {names}")).await.ok();
        assert_has(&answer, &format!("They {lock} change it"));
    }
    for name in ["hh", "h2", "heidi"] {
        heidi.run(&format!("name {name}")).await.ok();
    }
}

#[tokio::test]
async fn an_action_that_changes_nothing_says_so_and_is_not_logged() {
    let site = Site::start().await;
    let ada = site.terminal("ada", "").await;
    ada.quit_after_moves(3).await;
    let boss = site.player("boss").await;
    let actions = [
        &format!("remove {}", ada.ssh.game_id().await),
        "hide cellar",
        "admit ada",
        "revoke ada",
        "rename ada ada",
        "ban 192.0.2.1",
        "announce --pin We meet at six",
    ];
    for action in actions {
        let command = format!("admin {action}");
        boss.run(&command).await.ok();
        boss.run(&command).await.fails(1, "Nothing changed");
    }
    let kick = boss.run("admin kick ada").await;
    kick.fails(1, "Nothing changed: ada is not connected");
    let log = boss.json("admin log").await;
    assert_eq!(log.as_array().unwrap().len(), actions.len());
}

#[tokio::test]
async fn a_timed_ban_ends_while_the_database_is_away() {
    let mut site = Site::start().await;
    site.terminal("ada", "").await.quit_after_moves(9).await;
    let (boss, ada) = (site.player("boss").await, site.player("ada").await);
    let away = site.player_from(9, "bob").await;
    for target in ["ada", "127.0.0.9"] {
        boss.run(&format!("admin ban {target} --for 1h")).await.ok();
    }
    let locked = lock(site.database().await).await;
    site.clock.advance(minutes(61));
    for ssh in [&ada, &away] {
        eventually("the ban ends", async || {
            ssh.run("me").await.status == Some(0)
        })
        .await;
    }
    drop(locked);
    let is_ranked = async || column(&boss.json("top").await, "name") == json!(["ada"]);
    eventually("her score is back", is_ranked).await;
    site.restart().await;
    assert_eq!(
        site.player("boss").await.json("admin bans").await,
        json!([])
    );
}
