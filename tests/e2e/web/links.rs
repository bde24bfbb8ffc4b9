//! The links that players are given over SSH.

use super::*;

const ADDRESS: &str = "https://play.example.org";

async fn linked_site() -> Site {
    Site::with(|config| config.web_address = Some(ADDRESS.to_owned().try_into().unwrap())).await
}

#[tokio::test]
async fn the_end_of_a_game_shows_its_link_and_leaves_it_on_the_terminal() {
    let site = linked_site().await;
    let ada = site.terminal("ada", "").await;
    ada.make_moves(1).await;
    let path = format!("/game/{}", ada.ssh.game_id().await);
    let link = format!("{ADDRESS}{path}");
    assert!(!ada.text().contains(ADDRESS));
    ada.mash().await;
    ada.shows(&link).await;
    ada.reach("c", "replay your game").await;
    assert_has(&ada.text(), &link);
    ada.reach(ESC, "Game over").await;
    ada.quit().await;
    assert_has(&ada.text(), &link);
    assert_has(
        &site.web().page(&path).await,
        &format!("og:url\" content=\"{link}\""),
    );

    let bob = site.player("bob").await;
    let lines = bob
        .pipe("plain 3x3", &"a\ns\nd\nw\n".repeat(200))
        .await
        .ok();
    assert_has(&lines, &format!("{ADDRESS}/game/{}", bob.game_id().await));
}

#[tokio::test]
async fn the_dailys_text_and_a_races_results_carry_their_links() {
    let site = linked_site().await;
    let eve = site.terminal("eve", "daily").await;
    eve.mash().await;
    eve.shows("Game over").await;
    let link = format!("{ADDRESS}/game/{}", eve.ssh.game_id().await);
    eve.reach("c", &link).await;

    let (code, [ada, _bob]) = finished_race(&site, ["ada", "bob"]).await;
    let link = format!("{ADDRESS}/race/{code}");
    ada.shows(&link).await;
    ada.resize(link.len() as u32 + 4, 24).await;
    ada.hides("Results:").await;
    ada.shows(&link).await;
    ada.resize(link.len() as u32 - 2, 24).await;
    ada.hides("https").await;
    ada.resize(80, 24).await;
    assert_has(&ada.ssh.run(&format!("results {code}")).await.ok(), &link);
    ada.quit().await;
    assert_has(&ada.text(), &link);
}
