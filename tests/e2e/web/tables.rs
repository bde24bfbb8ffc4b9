//! Tables that have gaps, private games or many pages, as Chromium shows them.

use super::*;

async fn play(site: &Site, command: &str, names_and_moves: &[(&str, usize)]) {
    for &(name, moves) in names_and_moves {
        site.terminal(name, command)
            .await
            .quit_after_moves(moves)
            .await;
    }
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn a_private_game_has_no_link_and_the_front_page_shows_the_next_best() {
    let (site, browser) = (Site::repeatable().await, Browser::start().await);
    play(&site, "", &[("ada", 30), ("bob", 10)]).await;
    site.player("ada").await.run("private on").await.ok();
    let of_bob = json!([format!(
        "/game/{}",
        site.player("bob").await.game_id().await
    )]);
    for path in ["/top", "/"] {
        browser.goto(&site.web().address(path)).await.unwrap();
        let links = "[...document.querySelectorAll('a.replay')].map((it) => it.pathname)";
        assert_eq!(browser.evaluate(links).await, of_bob);
    }
    browser.shows("The game to beat bob").await;
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn a_past_daily_notes_its_erased_winner_and_a_day_to_come_has_a_clear_page() {
    let (site, browser) = (Site::repeatable().await, Browser::start().await);
    play(&site, "daily", &[("ada", 30), ("bob", 10)]).await;
    site.clock.advance(minutes(24 * 60));
    site.player("ada").await.run("forget --yes").await.ok();
    let go_to = async |day| {
        browser
            .goto(&site.web().address(&format!("/top?day={day}")))
            .await
    };
    go_to("2027-01-04").await.unwrap();
    browser.shows("A missing place is that of").await;
    let preview = browser.evaluate("document.querySelector('meta[name=description]').content");
    assert!(!text(&preview.await).contains("leads"));
    go_to("9999-12-31").await.unwrap();
    browser
        .shows("That day has had no daily. The latest is that of 2027-01-05.")
        .await;
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn every_place_is_on_some_page() {
    let (site, browser) = (Site::repeatable().await, Browser::start().await);
    play(&site, "", &[("ada", 130), ("bob", 120), ("eve", 110)]).await;
    for table in ["/top?limit=2", "/top?tile=128&limit=2"] {
        browser.goto(&site.web().address(table)).await.unwrap();
        browser.shows("Page 1 of 2, for 3 players.").await;
        browser.click("a[rel=next]").await;
        browser.shows("Page 2 of 2").await;
        let ranks = "[...document.querySelectorAll('td.rank')].map((it) => it.textContent)";
        assert_eq!(browser.evaluate(ranks).await, json!(["3"]));
    }
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn a_races_page_has_its_room_and_date_and_agrees_with_a_challengers_screen() {
    let (site, browser) = (Site::repeatable().await, Browser::start().await);
    let (code, _runners) = finished_race(&site, ["ada", "bob"]).await;
    let eve = site.terminal("eve", &format!("challenge {code}")).await;
    site.run(&[(&eve, 30)]).await;
    site.clock.advance(minutes(3));
    eve.shows("challenger").await;
    site.measures("unsaved_moves 0.0").await;
    browser
        .goto(&site.web().address(&format!("/race/{code}")))
        .await
        .unwrap();
    browser
        .shows("Started at 2027-01-04 12:00 UTC, in the room club.")
        .await;
    let names = "[...document.querySelectorAll('td bdi')].map((it) => it.textContent)";
    assert_eq!(browser.evaluate(names).await, json!(["eve", "ada", "bob"]));

    let idle = [
        site.terminal("joe", "race idle").await,
        site.terminal("sue", "race idle").await,
    ];
    idle[0].press("\r").await;
    idle[1].reach("\r", "Starting in").await;
    site.clock.advance(minutes(4));
    idle[0].shows("Nobody scored.").await;
    let page = format!("/race/{}", idle[0].race_code());
    browser.goto(&site.web().address(&page)).await.unwrap();
    browser.shows("Nobody scored.").await;
}
