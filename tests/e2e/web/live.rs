//! Watching by server-sent events.

use crate::support::*;

#[tokio::test]
async fn browsers_see_each_move_slide_and_count_as_watchers() {
    let site = Site::start().await;
    let ada = site.terminal("ada", "").await;
    let web = site.web();
    let mut events = web.events("/watch/ADA/events").await;
    events.until_board(ada.board().await).await;
    let mut second = web.events("/watch/ada/events").await;
    second.until_board(ada.board().await).await;
    ada.shows("2 watching").await;

    for _ in 0..10 {
        let before = ada.board().await.rows().concat();
        ada.make_moves(1).await;
        let event = events.until_board(ada.board().await).await;
        let position = &event["positions"][0];
        let mut slid = vec![0; before.len()];
        for slide in position["slides"].as_array().unwrap() {
            let [from, to] = [0, 1].map(|end| slide[end].as_u64().unwrap() as usize);
            slid[to] += before[from];
        }
        let differs = |cell: &usize| position["tiles"][*cell] != slid[*cell];
        assert_eq!(
            (0..slid.len()).filter(differs).count(),
            1,
            "only the new tile"
        );
    }
    drop(second);
    ada.shows("1 watching").await;
    drop(events);
    ada.hides("watching").await;
    site.measures("web_viewers 0").await;
}

#[tokio::test]
async fn a_stream_waits_for_its_player_and_follows_them_from_game_to_game() {
    let mut site = Site::start().await;
    let ada = site.terminal("ada", "").await;
    ada.make_moves(1).await;
    ada.quit().await;
    let mut events = site.web().events("/watch/ada/events").await;
    events.until_state("away").await;

    let ada = site.terminal("ada", "play 3x3").await;
    assert_eq!(events.until_state("playing").await["game"]["mode"], "3x3");
    ada.mash().await;
    let over = events.until_state("over").await;
    ada.press("n").await;
    let next = events.until_state("playing").await;
    assert_ne!(next["game"]["id"], over["game"]["id"]);

    site.stop().await;
    while events.next().await.is_some() {}
}

#[tokio::test]
async fn a_player_and_their_bot_have_streams_of_their_own() {
    let site = Site::start().await;
    let bot = site.player("ada").await.open("bot 5x5").await;
    bot.shows("5x5").await;
    let web = site.web();
    let page = web.page("/watch/ada").await;
    assert_eq!(attributes(&page, "data-events"), ["/watch/ada/events?bot"]);
    let mut of_bot = web.events("/watch/ada/events?bot").await;
    assert_eq!(of_bot.until_state("playing").await["game"]["mode"], "5x5");
    let mut own = web.events("/watch/ada/events").await;
    assert_eq!(own.next().await.unwrap()["state"], "away");
}

on_both_buses!(a_browser_on_one_server_watches_a_player_on_another);

async fn a_browser_on_one_server_watches_a_player_on_another(bus: Bus) {
    let cluster = Cluster::start(bus).await;
    let ada = cluster.a.terminal("ada", "").await;
    ada.make_moves(3).await;
    let web = cluster.b.web().await;
    let tiles = super::tiles_of(ada.board().await);
    for path in ["/watch/ada", "/"] {
        web.comes_to(path, |page| {
            page.status == 200 && super::tiles_on(&page.text) == tiles
        })
        .await;
    }
    let mut events = web.events("/watch/ada/events").await;
    ada.shows("1 watching").await;
    ada.make_moves(3).await;
    events.until_board(ada.board().await).await;
    ada.ssh.run("private on").await.ok();
    events.until_state("private").await;
}
