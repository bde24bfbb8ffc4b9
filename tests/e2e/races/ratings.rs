//! Ratings: what counts, that it counts once, and what moderation and linking do to it.

use crate::races::rivals::{LOOKING, quick_match};
use crate::support::*;

/// Starts a quick match in which the loser makes only one move.
pub async fn lopsided_match(site: &Site, winner: &str, loser: &str) -> [Terminal; 2] {
    let runners = quick_match([(**site, winner), (**site, loser)]).await;
    site.run(&[(&runners[0], 8), (&runners[1], 1)]).await;
    runners
}

pub async fn rating_of(site: &Site, name: &str) -> Value {
    site.player("joe")
        .await
        .json(&format!("profile {name}"))
        .await["rating"]
        .clone()
}

pub fn provisional(value: i64) -> Value {
    json!({"value": value, "deviation": 290, "provisional": true})
}

#[tokio::test]
async fn leaving_is_a_loss_and_the_result_shows_the_change() {
    let site = Site::repeatable().await;
    let [ada, bob] = lopsided_match(&site, "ada", "bob").await;
    assert_eq!(rating_of(&site, "ada").await, json!(null));
    bob.press("qy").await;
    bob.ends().await;
    site.clock.advance(minutes(3));
    ada.shows("Rating 1500 → 1662? (+162)").await;
    assert_eq!(rating_of(&site, "ada").await, provisional(1662));
    assert_eq!(rating_of(&site, "bob").await, provisional(1338));
    assert_eq!(ada.ssh.json("top rating").await, json!([]));
    let news = site.player("bob").await.json("news").await;
    let text = "You came 2nd of 2 in the race against ada.";
    assert_eq!(column(&news, "text"), json!([text]));
}

#[tokio::test]
async fn a_rival_who_deletes_their_player_still_loses() {
    let site = Site::repeatable().await;
    let [_ada, bob] = lopsided_match(&site, "ada", "bob").await;
    bob.ssh.run("forget --yes").await.ok();
    site.clock.advance(minutes(3));
    assert_eq!(rating_of(&site, "ada").await, provisional(1662));
}

#[tokio::test]
async fn a_runner_who_is_banned_during_the_race_does_not_win_it() {
    let site = Site::repeatable().await;
    let [ada, bob] = lopsided_match(&site, "ada", "bob").await;
    ada.make_moves(20).await;
    site.player("boss").await.run("admin ban ada").await.ok();
    bob.shows("Nobody can catch you").await;
    bob.reach("fy", "You win!").await;
    assert_eq!(rating_of(&site, "bob").await, provisional(1662));
}

#[tokio::test]
async fn a_lead_over_a_house_bot_is_not_lost_while_the_server_is_down() {
    let mut site = Site::repeatable().await;
    let ada = site.terminal("ada", "race").await;
    ada.shows(LOOKING).await;
    site.clock.advance(seconds(10));
    site.run(&[(&ada, 40)]).await;
    site.stop().await;
    site.clock.advance(minutes(3));
    site.restart().await;
    let ada = site.player("ada").await;
    let is_void = async || column(&ada.json("races").await, "outcome") == json!(["void"]);
    eventually("the race is void", is_void).await;
    assert_eq!(rating_of(&site, "ada").await, json!(null));
    ada.screen("").await.shows("so it did not count").await;
}

#[tokio::test]
async fn a_rating_is_provisional_again_after_a_year_away() {
    let site = Site::repeatable().await;
    let ada = site.player("ada").await;
    ada.run("private off").await.ok();
    let now = site.clock.unix_millis();
    let rated =
        format!("INSERT INTO ratings SELECT id, 1800000, 60000, 60000000, 15, {now} FROM players");
    execute(&mut site.database().await, &rated).await;
    for (days, deviation, listed) in [(0, 60, 1), (300, 102, 1), (70, 110, 0)] {
        site.clock.advance(minutes(days * 24 * 60));
        let rating = json!({"value": 1800, "deviation": deviation, "provisional": listed == 0});
        assert_eq!(rating_of(&site, "ada").await, rating);
        assert_eq!(
            ada.json("top rating").await.as_array().unwrap().len(),
            listed
        );
    }
    let page = site.web().page("/player/ada").await;
    assert_has(&page, "1800?");
    assert_has(&page, "marks a provisional rating");
}

#[tokio::test]
async fn a_settlement_that_fails_half_way_changes_nothing_and_is_tried_again() {
    let site = Site::repeatable().await;
    let [ada, _bob] = lopsided_match(&site, "ada", "bob").await;
    let mut sql = site.database().await;
    let trigger =
        "CREATE TRIGGER fail BEFORE INSERT ON results BEGIN SELECT RAISE(FAIL, 'no'); END";
    execute(&mut sql, trigger).await;
    site.clock.advance(minutes(3));
    ada.shows("Waiting for the result.").await;
    let command = format!("results {}", ada.race_code());
    assert_eq!(ada.ssh.run(&command).await.status, Some(1));
    assert_eq!(number(&mut sql, "SELECT COUNT(*) FROM ratings").await, 0);
    execute(&mut sql, "DROP TRIGGER fail").await;
    ada.shows("(+162)").await;
    assert_eq!(number(&mut sql, "SELECT SUM(races) FROM ratings").await, 2);
}

#[tokio::test]
async fn the_table_has_established_ratings_and_those_far_apart_wait_to_be_paired() {
    let site = Site::repeatable().await;
    for name in ["ada", "bob", "eve"] {
        site.player(name).await.run("private off").await.ok();
    }
    let ratings =
        "INSERT INTO ratings SELECT id, column2 * 1000, column3, 60000000, 20, 0 FROM players
        JOIN (VALUES ('ada', 1400, 109999), ('bob', 2000, 60000), ('eve', 2500, 110000))
        ON name = column1";
    execute(&mut site.database().await, ratings).await;
    let boss = site.player("boss").await;
    assert_eq!(
        boss.json("top rating").await,
        json!([
            {"rank": 1, "name": "bob", "rating": 2000, "races": 20},
            {"rank": 2, "name": "ada", "rating": 1400, "races": 20},
        ])
    );

    let ada = site.terminal("ada", "race").await;
    let bob = site.terminal("bob", "race").await;
    for terminal in [&ada, &bob] {
        terminal.shows(LOOKING).await;
    }
    site.clock.advance(seconds(3));
    ada.shows("against bob · 2000").await;

    boss.run("admin ban bob").await.ok();
    assert_eq!(
        column(&boss.json("top rating").await, "name"),
        json!(["ada"])
    );
}

#[tokio::test]
async fn removing_a_game_takes_its_race_out_of_both_ratings() {
    let site = Site::repeatable().await;
    let [ada, bob] = lopsided_match(&site, "ada", "bob").await;
    site.clock.advance(minutes(3));
    ada.shows("(+162)").await;
    let command = format!("results {}", ada.race_code());
    let boss = site.player("boss").await;
    let game = boss.json(&command).await[0]["game"].clone();
    boss.run(&format!("admin remove {}", text(&game)))
        .await
        .ok();
    assert_eq!(column(&boss.json(&command).await, "name"), json!(["bob"]));
    for name in ["ada", "bob"] {
        assert_eq!(rating_of(&site, name).await, json!(null));
    }
    bob.hides("(-162)").await;
    assert_eq!(
        ada.ssh.json("profile").await["races"],
        json!({"played": 0, "won": 0})
    );
}

#[tokio::test]
async fn linking_keeps_the_rating_and_the_races() {
    let site = Site::repeatable().await;
    let [ada, _bob] = lopsided_match(&site, "ada", "bob").await;
    site.clock.advance(minutes(3));
    ada.shows("(+162)").await;
    let eve = site.player("eve").await;
    let code = eve.json("link").await["code"].clone();
    ada.ssh
        .run(&format!("link {} --yes", text(&code)))
        .await
        .ok();
    assert_eq!(rating_of(&site, "eve").await, provisional(1662));
    assert_eq!(
        eve.json("profile").await["races"],
        json!({"played": 1, "won": 1})
    );
}
