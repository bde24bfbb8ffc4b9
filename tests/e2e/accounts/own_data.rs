//! Exporting and erasing what is stored about a player.

use crate::races::ratings::{lopsided_match, rating_of};
use crate::support::*;

async fn export(ssh: &Ssh) -> Value {
    serde_json::from_str(&ssh.run("export").await.ok()).unwrap()
}

#[tokio::test]
async fn an_export_has_every_game_whole_and_nothing_of_anyone_elses() {
    let site = Site::seeded().await;
    site.player_from(8, "bob")
        .await
        .run("private on")
        .await
        .ok();
    let ada = site.player_from(7, "ada").await;
    assert_eq!(export(&ada).await["games"], json!([]));
    for command in ["name adam", "follow bob", "settings theme light"] {
        ada.run(command).await.ok();
    }
    let long = ada.screen("play 6x6").await;
    long.reach(&("asdw".repeat(500) + "ny?"), "Slide").await;
    ada.screen("daily").await.make_moves(3).await;

    let export = export(&ada).await;
    let player = &export["player"];
    assert_eq!(
        json!([
            player["name"],
            player["former_names"],
            player["last_address"],
            export["following"]
        ]),
        json!(["adam", ["ada"], "127.0.0.7", ["bob"]])
    );
    assert_eq!(export["settings"]["theme"], "light");
    assert_eq!(
        column(&export["games"], "id"),
        column(&ada.json("games").await, "id")
    );
    for game in export["games"].as_array().unwrap() {
        let replay = ada.json(&format!("replay {}", text(&game["id"]))).await;
        assert_eq!(
            [&game["start"], &game["history"]],
            [&replay["start"], &replay["moves"]]
        );
    }
    assert!(export.to_string().len() > 64 * 1024);
    for secret in ["seed", "127.0.0.8", &fingerprint("bob")] {
        assert!(!export.to_string().contains(secret), "{secret}");
    }
}

/// A new table that refers to players must be added to `export`, and then to this list.
#[tokio::test]
async fn every_table_about_players_is_accounted_for() {
    let site = Site::start().await;
    let query = "SELECT name FROM sqlite_schema AS t WHERE type = 'table' AND EXISTS
                 (SELECT 1 FROM pragma_table_info(t.name) WHERE name = 'player') ORDER BY name";
    let mut sql = site.database().await;
    let tables: Vec<String> = sqlx::query_scalar(query).fetch_all(&mut sql).await.unwrap();
    let exported = "accuracies admin_log best_places blocks credentials fastest follows former_names \
                    games last_addresses news puzzle_progress puzzle_ratings puzzles ratings results";
    // These hold only hashes, or what follows from the others.
    let left_out = "entrants first_results link_codes player_totals retired_names untimed_players";
    let mut known: Vec<_> = exported.split(' ').chain(left_out.split(' ')).collect();
    known.sort_unstable();
    assert_eq!(tables, known);
}

#[tokio::test]
async fn a_banned_player_can_export_and_be_erased_and_stays_banned() {
    let mut site = Site::start().await;
    let laptop = site.terminal("ada", "").await;
    laptop.make_moves(3).await;
    let code = laptop.ssh.json("link").await;
    site.player("desktop")
        .await
        .run(&format!("link {}", text(&code["code"])))
        .await
        .ok();
    let boss = site.player("boss").await;
    boss.run("admin ban ada --for 2h --reason spam").await.ok();

    let exported = export(&laptop.ssh).await;
    assert_eq!(column(&exported["games"], "moves"), json!([3]));
    assert_eq!(
        column(&exported["player"]["bans"], "reason"),
        json!(["spam"])
    );
    assert!(!exported.to_string().contains("boss"));
    laptop.ssh.run("forget --yes").await.ok();
    for _ in 0..2 {
        for key in ["ada", "desktop"] {
            site.player(key)
                .await
                .run("me")
                .await
                .fails(1, "Reason: spam");
        }
        site.player("ada").await.run("forget --yes").await.ok();
        site.restart().await;
    }
    let boss = site.player("boss").await;
    assert!(!boss.run("admin log").await.ok().contains("ada"));
    assert_eq!(
        number(&mut site.database().await, "SELECT COUNT(*) FROM games").await,
        0
    );
    boss.run(&format!("admin unban {}", fingerprint("desktop")))
        .await
        .ok();
    site.player("desktop").await.run("me").await.ok();
    site.player("ada").await.run("me").await.fails(1, "banned");
    site.clock.advance(minutes(120));
    eventually("the ban ends", async || {
        boss.json("admin bans").await == json!([])
    })
    .await;
}

#[tokio::test]
async fn an_admin_erases_someone_only_on_being_told_twice() {
    let site = Site::start().await;
    let ada = site.terminal("ada", "").await;
    ada.make_moves(3).await;
    let boss = site.player("boss").await;
    boss.run("admin forget ada")
        .await
        .fails(1, "ada and their 1 game");
    ada.make_moves(1).await;
    boss.run("admin forget ada --yes --reason lost their key")
        .await
        .ok();
    assert_eq!(ada.ends().await, Some(1));
    boss.run("admin player ada").await.fails(1, "No player");
    let log = boss.json("admin log").await;
    assert_eq!(
        json!([log[0]["action"], log[0]["reason"]]),
        json!(["forget", "lost their key"])
    );
    let count = "SELECT (SELECT COUNT(*) FROM games) + (SELECT COUNT(*) FROM last_addresses)";
    assert_eq!(number(&mut site.database().await, count).await, 0);
}

#[tokio::test]
async fn erasing_the_winner_of_a_race_makes_nobody_else_its_winner() {
    let site = Site::repeatable().await;
    let [ada, bob] = lopsided_match(&site, "ada", "bob").await;
    bob.hides("Starting in").await;
    bob.make_moves(1).await;
    site.clock.advance(minutes(3));
    bob.shows("(-162)").await;
    let code = bob.race_code();
    ada.ssh.run("forget --yes").await.ok();

    bob.shows("deleted player").await;
    bob.shows("You came 2nd of 2").await;
    let results = bob.ssh.json(&format!("results {code}")).await;
    assert_eq!(column(&results, "rank"), json!([2]));
    assert_has(
        &bob.ssh.run(&format!("results {code}")).await.ok(),
        "A missing rank",
    );
    assert_eq!(
        bob.ssh.json("profile").await["races"],
        json!({"played": 1, "won": 0})
    );
    let later = bob.ssh.screen(&format!("challenge {code}")).await;
    later.shows("deleted player").await;
    later.shows("You came 2nd of 2").await;
}

#[tokio::test]
async fn erasing_the_winner_of_a_daily_leaves_first_place_empty() {
    let mut site = Site::repeatable().await;
    for (name, moves) in [("ada", 30), ("bob", 10)] {
        site.terminal(name, "daily").await.make_moves(moves).await;
    }
    site.clock.advance(minutes(24 * 60));
    site.player("ada").await.run("forget --yes").await.ok();
    site.restart().await;
    let bob = site.player("bob").await;
    let table = bob.json("top daily --day 2027-01-04").await;
    assert_eq!(
        json!([column(&table, "rank"), column(&table, "name")]),
        json!([[2], ["bob"]])
    );
    assert_has(&bob.run("news").await.ok(), "2nd of 2 in yesterday's daily");
}

#[tokio::test]
async fn erasure_does_not_shorten_a_ban_on_a_key() {
    let site = Site::start().await;
    let ada = site.player("ada").await;
    ada.run("private on").await.ok();
    let boss = site.player("boss").await;
    boss.run(&format!("admin ban {}", fingerprint("ada")))
        .await
        .ok();
    boss.run("admin ban ada --for 2w").await.ok();
    let again = boss.run("admin ban ada --for 1h").await.ok();
    assert_has(&again, "This replaces a ban until 20");
    let actions = &export(&ada).await["admin_actions"];
    assert_eq!(column(actions, "action"), json!(["ban", "ban", "ban"]));
    ada.run("forget --yes").await.ok();
    assert_eq!(
        column(&boss.json("admin bans").await, "until"),
        json!([null])
    );
}

#[tokio::test]
async fn erasing_a_runner_whose_game_was_removed_does_not_undo_the_removal() {
    let site = Site::repeatable().await;
    let [ada, bob] = lopsided_match(&site, "ada", "bob").await;
    let games = [ada.ssh.game_id().await, bob.ssh.game_id().await];
    site.clock.advance(minutes(3));
    bob.shows("(-162)").await;
    let results = format!("results {}", bob.race_code());
    let boss = site.player("boss").await;
    boss.run(&format!("admin remove {}", games[0])).await.ok();
    ada.ssh.run("forget --yes").await.ok();
    for action in ["remove", "restore"] {
        boss.run(&format!("admin {action} {}", games[1])).await.ok();
    }
    assert_eq!(column(&boss.json(&results).await, "rank"), json!([1]));
    assert_eq!(rating_of(&site, "bob").await, json!(null));
}

#[tokio::test]
async fn an_admin_can_take_away_an_erased_cheats_places_and_give_them_back() {
    let site = Site::repeatable().await;
    for (name, moves) in [("ada", 30), ("bob", 10)] {
        let daily = site.terminal(name, "daily").await;
        daily.quit_after_moves(moves).await;
    }
    let [ada, bob] = lopsided_match(&site, "ada", "bob").await;
    site.clock.advance(minutes(3));
    bob.shows("(-162)").await;
    let results = format!("results {}", bob.race_code());
    site.clock.advance(minutes(24 * 60));
    let boss = site.player("boss").await;
    boss.run("admin revoke ada").await.ok();
    ada.ssh.run("forget --yes").await.ok();

    let bobs_standing = async || {
        site.clock.advance(seconds(1));
        let daily = bob.ssh.json("top daily --day 2027-01-04").await;
        let profile = bob.ssh.json("profile").await;
        let rank = bob.ssh.json(&results).await[0]["rank"].take();
        json!([daily[0]["rank"], rank, profile["rating"]["value"]])
    };
    assert_eq!(bobs_standing().await, json!([2, 2, 1338]));
    let places = boss.json("admin erased").await;
    assert_eq!(column(&places, "kind"), json!(["race", "daily"]));
    for (action, standing) in [
        ("remove", json!([1, 1, null])),
        ("restore", json!([2, 2, 1338])),
    ] {
        for place in places.as_array().unwrap() {
            let command = format!("admin {action} {}", text(&place["game"]));
            assert_has(&boss.run(&command).await.ok(), "deleted player");
            assert_eq!(boss.run(&command).await.status, Some(1));
        }
        assert_eq!(bobs_standing().await, standing);
    }

    bob.ssh.run("forget --yes").await.ok();
    let places = boss.json("admin erased").await;
    assert_eq!(column(&places, "kind"), json!(["daily", "daily"]));
}

#[tokio::test]
async fn a_lobby_goes_with_its_only_entrant_and_stays_for_others() {
    let site = Site::start().await;
    let mut waiting = Vec::new();
    for (name, room) in [("ada", "alone"), ("ada", "shared"), ("bob", "shared")] {
        waiting.push(site.terminal(name, &format!("race {room}")).await);
    }
    waiting[0].ssh.run("forget --yes").await.ok();
    let mut sql = site.database().await;
    for (room, rows) in [("alone", 0), ("shared", 1)] {
        let count = format!("SELECT COUNT(*) FROM races WHERE room = '{room}'");
        assert_eq!(number(&mut sql, &count).await, rows);
    }
}

#[tokio::test]
async fn forgetting_with_the_wrong_key_says_that_nothing_was_deleted() {
    let site = Site::start().await;
    let ada = site.terminal("ada", "").await;
    ada.make_moves(1).await;
    let desktop = site.terminal("desktop", "").await;
    assert_has(
        &desktop.ssh.run("forget --yes").await.ok(),
        "nothing was deleted",
    );
    desktop.make_moves(1).await;
    for forgotten in [json!("ada"), json!(null)] {
        let answer = site.player("ada").await.json("forget --yes").await;
        assert_eq!(answer, json!({ "forgotten": forgotten }));
    }
}
