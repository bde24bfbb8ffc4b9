//! What is hidden over SSH is hidden on the web.

use rustix::process::Signal;

use super::*;

fn addresses_of_game(id: &str) -> [String; 2] {
    [format!("/api/game/{id}"), format!("/game/{id}/moves")]
}

#[tokio::test]
async fn a_private_game_is_hidden_until_it_ends() {
    let site = Site::start().await;
    let web = site.web();
    let ada = site.terminal("ada", "").await;
    ada.make_moves(3).await;
    let id = ada.ssh.game_id().await;
    let mut events = web.events("/watch/ada/events").await;
    events.until_board(ada.board().await).await;

    ada.ssh.run("private on").await.ok();
    let hidden = events.until_state("private").await;
    assert_eq!(
        hidden,
        json!({ "state": "private", "game": null, "positions": [] })
    );
    for path in addresses_of_game(&id)
        .into_iter()
        .chain([format!("/game/{id}")])
    {
        assert_eq!(web.get(&path).await.status, 403, "{path}");
    }
    for path in ["/", "/watch/ada"] {
        assert_eq!(tiles_on(&web.page(path).await), [0; 0], "{path}");
    }
    assert!(!web.page("/watch").await.contains("ada"));
    assert!(
        !web.page("/player/ada")
            .await
            .contains(&format!("/game/{id}"))
    );

    ada.press("ny").await;
    web.comes_to(&format!("/game/{id}"), |page| page.status == 200)
        .await;
}

#[tokio::test]
async fn a_daily_gives_nothing_away_before_midnight_and_never_its_seed() {
    let site = Site::start().await;
    let web = site.web();
    let ada = site.terminal("ada", "daily").await;
    ada.mash().await;
    ada.shows("Game over").await;
    let id = ada.ssh.game_id().await;
    let page = format!("/game/{id}?move=3");
    let sealed = web.page(&page).await;
    assert_has(&sealed, "sealed until midnight");
    assert_has(&sealed, "<title>ada: ");
    assert!(!sealed.contains("data-tile"));
    assert!(!web.page("/top/daily").await.contains("/game/"));
    for path in addresses_of_game(&id) {
        assert_eq!(web.get(&path).await.status, 403, "{path}");
    }
    for path in ["/", "/watch/ada"] {
        assert_eq!(tiles_on(&web.page(path).await), [0; 0], "{path}");
    }
    let first = web.events("/watch/ada/events").await.next().await.unwrap();
    assert_eq!(
        first,
        json!({ "state": "sealed", "game": null, "positions": [] })
    );

    site.clock.advance(minutes(24 * 60));
    web.comes_to(&page, |page| page.text.contains("data-tile"))
        .await;
    let [replay, moves] = addresses_of_game(&id);
    web.comes_to(&moves, |page| page.status == 200).await;
    let fields = |object: &Value| Vec::from_iter(object.as_object().unwrap().keys().cloned());
    assert_eq!(
        fields(&web.json(&replay).await),
        ["id", "kind", "mode", "moves", "name", "score", "start"]
    );
    assert_eq!(
        fields(&web.json(&moves).await[1]),
        ["dir", "moves", "ms", "score", "slides", "tiles"]
    );
}

#[tokio::test]
async fn a_player_who_is_erased_is_gone_from_their_page_and_their_stream() {
    let site = Site::start().await;
    let ada = site.terminal("ada", "").await;
    ada.make_moves(3).await;
    let (web, id) = (site.web(), ada.ssh.game_id().await);
    let mut events = web.events("/watch/ada/events").await;
    events.until_state("playing").await;
    ada.ssh.run("forget --yes").await.ok();
    events.until_state("closed").await;
    for path in addresses_of_game(&id)
        .into_iter()
        .chain(["/player/ada".to_owned()])
    {
        web.comes_to(&path, |page| page.status == 404).await;
    }
}

#[tokio::test]
async fn a_banned_player_does_not_exist_and_a_removed_game_is_on_no_table() {
    let site = Site::start().await;
    let (web, boss) = (site.web(), site.player("boss").await);
    let (code, _runners) = finished_race(&site, ["cheat", "grace"]).await;
    let cheat = site.terminal("cheat", "play classic").await;
    cheat.make_moves(3).await;
    let id = cheat.ssh.game_id().await;
    let is_listed = |page: &Page| page.text.contains("cheat");
    web.comes_to("/top/classic", is_listed).await;
    boss.run(&format!("admin remove {id}")).await.ok();
    for path in ["/top/classic", "/api/top/classic"] {
        web.comes_to(path, |page| !is_listed(page)).await;
    }
    assert_has(
        &web.page(&format!("/game/{id}")).await,
        "An admin took this game off",
    );

    let mut events = web.events("/watch/cheat/events").await;
    events.until_state("playing").await;
    boss.run("admin ban cheat").await.ok();
    events.until_state("closed").await;
    assert_eq!(events.next().await, None);
    let own = ["/player/cheat", "/api/player/cheat", "/watch/cheat"].map(String::from);
    for path in own.into_iter().chain(addresses_of_game(&id)) {
        web.comes_to(&path, |page| page.status == 404).await;
    }
    for path in [
        "/",
        "/watch",
        "/top/race",
        &format!("/race/{code}"),
        &format!("/api/race/{code}"),
    ] {
        web.comes_to(path, |page| page.status == 200 && !is_listed(page))
            .await;
    }
}

#[tokio::test]
async fn a_site_that_closes_shows_only_its_front_page_from_then_on() {
    let settings = "web_listen = '127.0.0.1:0'\nweb_address = 'play.example.org'\n";
    let admins = format!(
        "admins = ['{}']\n[ui]\nanimation = false",
        public_key("grace")
    );
    let folder = Folder::with(&format!("{settings}{admins}"));
    let daemon = folder.serve().await;
    let web = daemon.web().await;
    let grace = daemon.terminal("grace", "").await;
    grace.make_moves(3).await;
    let id = grace.ssh.game_id().await;
    let mut events = web.events("/watch/grace/events").await;
    let pages = [
        "/top",
        "/api/top",
        "/player/grace",
        "/api/player/grace",
        "/watch",
        "/watch/grace",
    ];
    let mut paths = Vec::from(pages.map(String::from));
    paths.extend(addresses_of_game(&id));
    paths.push(format!("/game/{id}"));
    for path in &paths {
        web.page(path).await;
    }
    assert_has(&web.page("/").await, "grace");

    folder.configure(&format!("{settings}access = 'members'\n{admins}"));
    daemon.signal(Signal::HUP);
    daemon.logs("reloaded the settings").await;
    paths.extend(["/watch/grace/events", "/player/nobody", "/race/1-1"].map(String::from));
    for path in &paths {
        let page = web.get(path).await;
        assert_eq!(page.status, 403, "{path}");
        assert!(!page.text.contains("grace"), "{path}");
    }
    let front = web.page("/").await;
    assert_has(&front, "play.example.org join CODE");
    assert!(!front.contains("grace") && !front.contains("data-tile"));
    events.until_state("closed").await;
    grace.mash().await;
    grace.shows("Game over").await;
    assert!(!grace.text().contains("https"));
}
