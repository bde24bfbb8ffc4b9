//! What pages and the API say, as a client with no script sees it.

use std::collections::BTreeSet;

use super::*;

#[tokio::test]
async fn the_front_page_says_how_to_play_and_what_is_going_on() {
    let site = Site::with(|config| {
        config.site.name = "Tile Club".to_owned();
        config.site.welcome = "Races on Fridays.".to_owned();
    })
    .await;
    let web = site.web();
    let empty = web.page("/").await;
    let command = format!("ssh -p {} localhost<", site.0);
    for part in [
        "<title>Tile Club<",
        "Races on Fridays.",
        &command,
        "There is no game to watch",
    ] {
        assert_has(&empty, part);
    }
    let fingerprints = ssh2048::check(&site.config).await.unwrap().fingerprints;
    assert_eq!(fingerprints.len(), 2);
    for fingerprint in fingerprints {
        assert_has(&empty, &fingerprint);
    }
    let odd_host = web.with_header("host", "-oProxyCommand");
    assert_has(
        &odd_host.page("/").await,
        &format!("ssh -p {} HOST<", site.0),
    );

    let bob = site.terminal("bob", "daily").await;
    bob.make_moves(3).await;
    let ada = site.terminal("ada", "").await;
    ada.make_moves(5).await;
    let tiles = tiles_of(ada.board().await);
    web.comes_to("/", |page| tiles_on(&page.text) == tiles)
        .await;
    let front = web.page("/").await;
    for part in [
        "/watch/ada/events",
        "/player/ada",
        "/player/bob",
        "1 player so far",
    ] {
        assert_has(&front, part);
    }
    ada.quit().await;
    web.comes_to("/", |page| page.text.contains("The game to beat"))
        .await;
    assert_eq!(tiles_on(&web.page("/").await), tiles);
}

#[tokio::test]
async fn the_api_prints_what_the_commands_print() {
    let site = Site::start().await;
    let (code, _runners) = finished_race(&site, ["ada", "bob"]).await;
    let daily = site.terminal("ada", "daily").await;
    daily.make_moves(3).await;
    let day = daily.word_after("daily ");
    site.clock.advance(minutes(24 * 60));
    let ada = site.terminal("ada", "play 6x6").await;
    ada.press(&"asdw".repeat(300)).await;
    ada.quit().await;
    let game = ada.ssh.game_id().await;
    ada.ssh.bot("classic", "left\nup\nright\n").await;

    let (visitor, web) = (site.player("visitor").await, site.web());
    let has_times = async || visitor.json("top 6x6 --tile 128").await != json!([]);
    eventually("the times are saved", has_times).await;
    for (path, command) in [
        ("top/6x6", "top 6x6"),
        ("top/6X6?Week=true&utm_source=news", "top 6x6 --week"),
        ("top/6x6?tile=128", "top 6x6 --tile 128"),
        ("top?bots", "top --bots"),
        ("top/race?limit=1", "top race --limit 1"),
        (
            &format!("top/daily?day={day}"),
            &format!("top daily --day {day}"),
        ),
        ("player/ADA", "profile ada"),
        (&format!("game/{game}"), &format!("replay {game}")),
        (&format!("race/{code}"), &format!("results {code}")),
    ] {
        let answer = web.get(&format!("/api/{path}")).await;
        let printed = visitor.run(&format!("{command} --json")).await.ok();
        assert_ne!(printed, "[]\n", "{command}");
        assert_eq!(answer.text, printed, "{path}");
        assert_eq!(answer.headers["content-type"], "application/json");
        assert_eq!(answer.headers["access-control-allow-origin"], "*");
    }
    assert_eq!(web.json("/api/top/rating").await, json!([]));
}

#[tokio::test]
async fn a_wrong_address_gets_its_cause_and_an_untidy_one_is_redirected() {
    let site = Site::start().await;
    let web = site.web();
    for (path, status, words) in [
        ("/top/chess", 404, "step, daily, race"),
        ("/top/classic?limit=1001", 400, "from 1 to 1000"),
        ("/top/classic?tile=100", 400, "from 128 up"),
        ("/top/daily?day=friday", 400, "give a date"),
        ("/top/rating?week", 400, "Leave out ?week."),
        ("/top/classic?friends", 400, "no accounts"),
        ("/player/nobody", 404, "No player has that name"),
        ("/player/%00%0A%FF", 404, "No player has that name"),
        ("/game/1-zzz", 404, "No game has that id"),
        ("/game/what", 404, "No game has that id"),
        ("/race/1-zzz", 404, "No race has that code"),
        ("/elsewhere", 404, "no page at this address"),
    ] {
        let page = web.get(path).await;
        assert_eq!(page.status, status, "{path}");
        assert_has(&page.text, words);
        let answer = web.get(&format!("/api{path}")).await;
        assert_eq!(answer.status, status, "/api{path}");
        let answer: Value = serde_json::from_str(&answer.text).unwrap();
        assert_has(text(&answer["error"]), words);
    }
    for (path, tidy) in [
        ("/Top/3x3/?week", "/top/3x3?week"),
        ("/API/Player/Ada/", "/api/player/Ada"),
    ] {
        assert_eq!(web.get(path).await.headers["location"], tidy);
    }
    assert_eq!(web.get("//example.org/").await.status, 404);
    assert_eq!(web.send("POST", "/").await.status(), 405);
    assert_eq!(web.send("HEAD", "/").await.status(), 200);
}

#[tokio::test]
async fn every_link_leads_to_a_page_and_all_text_stays_text() {
    const MARKUP: &str = "<i>\"'&/?#%";
    let site = Site::with(|config| {
        config.site.name = format!("{MARKUP}club");
        config.site.welcome = format!("{MARKUP}welcome");
        config.site.contact = format!("{MARKUP}contact");
    })
    .await;
    let (code, _runners) = finished_race(&site, ["ada", "bob"]).await;
    let mut playing = Vec::new();
    for (key, name) in [("ada", MARKUP), ("bob", ".."), ("eve", "小明")] {
        let terminal = site.terminal(key, "play classic").await;
        terminal.ssh.run(&format!("name {name}")).await.ok();
        terminal.make_moves(2).await;
        playing.push(terminal);
    }

    let web = site.web();
    let mut seen = BTreeSet::new();
    let mut waiting = vec!["/".to_owned()];
    while let Some(path) = waiting.pop() {
        let is_variant = ["day=", "lang=", "tile="]
            .iter()
            .any(|it| path.contains(it));
        if path.starts_with('#') || is_variant || !seen.insert(path.clone()) {
            continue;
        }
        assert!(path.starts_with('/') && !path.contains(".."), "{path}");
        let page = web.get(&path).await;
        assert_eq!(page.status, 200, "{path}");
        assert!(
            path.contains(".csv") || !page.text.contains("<i>"),
            "{path}"
        );
        assert!(!page.headers.contains_key("set-cookie"));
        let policy = page.headers["content-security-policy"].to_str().unwrap();
        assert!(policy.starts_with("default-src 'none'") && !policy.contains("unsafe"));
        waiting.extend(attributes(&page.text, "href"));
        waiting.extend(attributes(&page.text, "src"));
    }
    let count = |start: &str| seen.iter().filter(|path| path.starts_with(start)).count();
    assert_eq!([count("/player/"), count("/watch/")], [3, 3]);
    assert!(count("/game/") > 3 && seen.contains(&format!("/race/{code}")));
}

#[tokio::test]
async fn a_replay_shows_the_move_that_its_link_names() {
    let site = Site::start().await;
    let ada = site.terminal("ada", "").await;
    ada.make_moves(4).await;
    let earlier = ada.board().await;
    ada.make_moves(4).await;
    let path = format!("/game/{}", ada.ssh.game_id().await);
    let web = site.web();
    for (query, board) in [
        ("?move=4", earlier),
        ("", ada.board().await),
        ("?move=99", ada.board().await),
    ] {
        assert_eq!(
            tiles_on(&web.page(&(path.clone() + query)).await),
            tiles_of(board)
        );
    }
    let score = &ada.ssh.game().await["score"];
    let page = web.page(&path).await;
    assert_has(
        &page,
        &format!("og:title\" content=\"ada: {score} in classic"),
    );
    assert_has(&page, "after 8 moves");
    assert_eq!(web.get(&format!("{path}?move=x")).await.status, 400);
}

#[test]
fn check_shows_the_web_sites_settings_or_what_is_wrong_with_them() {
    let check = |settings| Folder::with(settings).run(&["check"]);
    let report = check("web_listen = ['127.0.0.1:0']\nweb_address = 'Play.Example.org/'").ok();
    assert_has(
        &report,
        "web       127.0.0.1:0\nlinks     https://play.example.org\n",
    );
    check("web_listen = 8048").fails(1, "an IP address and a port");
    check("web_listen = '[::]:9048'\nmetrics_listen = '127.0.0.1:9048'")
        .fails(1, "`metrics_listen` and `web_listen`");
}

#[tokio::test]
async fn the_language_follows_the_browser_unless_a_link_chooses_one() {
    let site = Site::with(|config| config.ui.language = "zh-Hans".parse().unwrap()).await;
    let asking = |languages| site.web().with_header("accept-language", languages);
    for (languages, path, expected) in [
        ("en-GB,en;q=0.9", "/top", "Leaderboard"),
        ("fr", "/top", "经典"),
        ("fr,zh-TW;q=0.5", "/top", "經典"),
        ("zh-CN", "/top?lang=en", "href=\"/top/3x3?lang=en\""),
        ("zh-CN", "/player/nobody", "没有叫这个名字"),
        ("zh-CN", "/api/player/nobody", "No player"),
    ] {
        assert_has(&asking(languages).get(path).await.text, expected);
    }
    assert_eq!(site.web().get("/").await.headers["vary"], "accept-language");
}
