//! The pages with their scripts, in Chromium.

use fantoccini::actions::{InputSource, MOUSE_BUTTON_LEFT, PointerAction, TouchActions};
use fantoccini::key::Key;
use ssh2048::game::Board;

use super::*;

/// Counts the tiles that are sent sliding from now on, in `slides`.
const COUNT_SLIDES: &str = "(() => {
    window.slides = 0;
    const animate = Element.prototype.animate;
    Element.prototype.animate = function (frames, timing) {
        if (frames.translate) window.slides++;
        return animate.call(this, frames, timing);
    };
})()";

async fn swipe(browser: &Browser, from_x: f64, to_x: f64) {
    let middle = "document.querySelector('.board').getBoundingClientRect().y + 150";
    let y = browser.evaluate(middle).await.as_f64().unwrap().round();
    let move_to = |x| PointerAction::MoveTo {
        duration: None,
        x,
        y,
    };
    let button = MOUSE_BUTTON_LEFT;
    let finger = TouchActions::new("finger".to_owned())
        .then(move_to(from_x))
        .then(PointerAction::Down { button })
        .then(move_to(to_x))
        .then(PointerAction::Up { button });
    browser.perform_actions(finger).await.unwrap();
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn a_game_played_over_ssh_appears_live_and_its_replay_ends_on_the_true_board() {
    let site = Site::start().await;
    let (web, browser) = (site.web(), Browser::start().await);
    let ada = site.terminal("ada", "").await;
    browser.goto(&web.address("/watch/ada")).await.unwrap();
    ada.shows("1 watching").await;
    browser.shows("WATCHING\n1").await;
    browser.evaluate(COUNT_SLIDES).await;
    for _ in 0..5 {
        ada.make_moves(1).await;
        browser.shows_board(ada.board().await).await;
    }
    browser.until("slides >= 10").await;

    // A game on this board outlasts several of the parts in which a replay is fetched.
    ada.quit().await;
    browser.shows("ada is not playing").await;
    let ada = site.terminal("ada", "play 6x6").await;
    ada.press(&"asdw".repeat(150)).await;
    ada.reach("n", "Start a new game?").await;
    let game = ada.ssh.game().await;
    assert!(game["moves"].as_u64().unwrap() > 450);
    let rows = game["board"].to_string().replace("],[", "/");
    let end: Board = rows.replace(['[', ']'], "").parse().unwrap();
    browser.shows_board(end).await;

    let start = web.address(&format!("/game/{}?move=0", text(&game["id"])));
    browser.goto(&start).await.unwrap();
    browser.shows("SCORE\n0").await;
    for _ in 0..6 {
        browser.press('+').await;
    }
    browser.click("[data-action=play]").await;
    browser.shows_board(end).await;
    browser
        .shows(&format!("Move {}, score", game["moves"]))
        .await;
    browser.shows("Play\n").await;
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn a_replay_goes_by_keys_buttons_touch_and_the_scrubber() {
    let mut site = Site::start().await;
    let ada = site.terminal("ada", "").await;
    let mut boards = vec![ada.board().await];
    for _ in 0..20 {
        ada.make_moves(1).await;
        boards.push(ada.board().await);
    }
    let address = site
        .web()
        .address(&format!("/game/{}", ada.ssh.game_id().await));
    let browser = Browser::start().await;
    browser.goto(&format!("{address}?move=7")).await.unwrap();
    browser.shows_board(boards[7]).await;
    browser.evaluate(COUNT_SLIDES).await;
    for (key, number) in [
        (Key::Right.into(), 8),
        (Key::Left.into(), 7),
        (Key::End.into(), 20),
        (Key::Home.into(), 0),
        ('5', 10),
    ] {
        browser.press(key).await;
        browser.shows_board(boards[number]).await;
    }
    assert_eq!(browser.evaluate("slides").await, boards[7].tiles().count());
    for (action, number) in [("forward", 11), ("back", 10)] {
        browser.click(&format!("[data-action={action}]")).await;
        browser.shows_board(boards[number]).await;
    }
    browser
        .evaluate("navigator.clipboard.writeText = async (text) => { window.copied = text }")
        .await;
    browser.click("[data-action=link]").await;
    browser.shows("Copied").await;
    assert_eq!(
        browser.evaluate("copied").await,
        format!("{address}?move=10")
    );

    browser.until("location.search == '?move=10'").await;
    browser.evaluate("scrollTo(0, 0)").await;
    swipe(&browser, 100.0, 250.0).await;
    browser.shows_board(boards[11]).await;
    swipe(&browser, 180.0, 180.0).await;
    browser.shows_board(boards[20]).await;
    browser.click("input[type=range]").await;
    browser.shows_board(boards[10]).await;

    browser.goto(&address).await.unwrap();
    site.stop().await;
    browser
        .evaluate("window.fetch = ((real) => (url) => real(url, { cache: 'no-store' }))(fetch)")
        .await;
    browser.press(Key::Left).await;
    browser.shows("could not be fetched").await;
    browser.shows_board(boards[20]).await;
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn the_front_page_takes_another_game_and_a_page_whose_player_is_gone_says_so() {
    let site = Site::start().await;
    let (web, browser) = (site.web(), Browser::start().await);
    let ada = site.terminal("ada", "").await;
    ada.make_moves(2).await;
    browser.goto(&web.address("/")).await.unwrap();
    ada.shows("1 watching").await;
    let bob = site.terminal("bob", "").await;
    ada.quit().await;
    bob.shows("1 watching").await;
    bob.make_moves(2).await;
    browser.shows_board(bob.board().await).await;

    browser.goto(&web.address("/watch/bob")).await.unwrap();
    site.player("boss").await.run("admin ban bob").await.ok();
    browser.shows("can no longer be watched").await;
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn every_page_fits_a_phone_and_names_its_controls_in_each_language() {
    const NAME: &str = "WWWWWWWWWWWWWWWW";
    let site = Site::start().await;
    let (code, _runners) = finished_race(&site, [NAME, "bob"]).await;
    let player = site.terminal(NAME, "play 6x6").await;
    player.press(&"asdw".repeat(300)).await;
    player.reach("n", "Start a new game?").await;
    let game = player.ssh.game_id().await;
    let browser = Browser::start().await;
    let unnamed = "[...document.querySelectorAll('a, button, input, select')]\
        .filter((it) => !it.ariaLabel && !it.textContent.trim()).length";
    for path in [
        "/".to_owned(),
        "/top/6x6".to_owned(),
        "/top/daily".to_owned(),
        "/watch".to_owned(),
        "/elsewhere".to_owned(),
        format!("/player/{NAME}"),
        format!("/watch/{NAME}"),
        format!("/game/{game}"),
        format!("/race/{code}"),
    ] {
        for language in ["en", "zh-Hans", "zh-Hant"] {
            let address = site.web().address(&format!("{path}?lang={language}"));
            browser.goto(&address).await.unwrap();
            let width = browser
                .evaluate("document.documentElement.scrollWidth")
                .await;
            assert_eq!(width, 360, "{address}");
            assert_eq!(browser.evaluate(unnamed).await, 0, "{address}");
            assert_eq!(
                browser
                    .evaluate("document.querySelectorAll('h1').length")
                    .await,
                1
            );
            browser.resize(320, 640).await;
            browser
                .evaluate("document.documentElement.style.fontSize = '200%'")
                .await;
            let width = browser.evaluate("document.documentElement.scrollWidth");
            assert_eq!(width.await, 320, "{address} with large text");
            browser.resize(360, 740).await;
        }
    }

    browser
        .goto(&site.web().address(&format!("/game/{game}")))
        .await
        .unwrap();
    for (width, height) in [(568, 320), (740, 360)] {
        browser.resize(width, height).await;
        for part in [".board", ".controls"] {
            let bottom = format!("document.querySelector('{part}').getBoundingClientRect().bottom");
            let bottom = browser.evaluate(&bottom).await.as_f64().unwrap();
            assert!(
                bottom <= height.into(),
                "{part} ends at {bottom} of {height}"
            );
        }
    }
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn a_replay_keeps_the_move_asked_for_and_says_why_moves_do_not_come() {
    let site = Site::start().await;
    let ada = site.terminal("ada", "").await;
    ada.make_moves(20).await;
    let path = format!("/game/{}", ada.ssh.game_id().await);
    let relay = Relay::to(site.web().port().0).await;
    let address = Web::on(relay.port).address(&path);
    let browser = Browser::start().await;
    browser.goto(&address).await.unwrap();
    browser
        .evaluate("navigator.clipboard.writeText = async (text) => { window.copied = text }")
        .await;
    relay.set(Flow::Frozen);
    browser.press('5').await;
    browser.click("[data-action=link]").await;
    browser
        .until(&format!("window.copied == '{address}?move=10'"))
        .await;
    browser.shows("could not be fetched").await;

    relay.set(Flow::Open);
    browser.press('5').await;
    browser.shows("Move 10, score").await;
    browser.click("a[lang=zh-Hans]").await;
    browser.shows("步数\n10").await;
    ada.ssh.run("private on").await.ok();
    let moves = format!("{path}/moves?move=0&lang=zh-Hans");
    site.web().comes_to(&moves, |page| page.status == 403).await;
    browser.press(Key::Left).await;
    browser.shows("ada 已关闭观战").await;
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn an_error_page_keeps_its_address_in_another_language() {
    let (site, browser) = (Site::start().await, Browser::start().await);
    browser
        .goto(&site.web().address("/top/3x3?tile=7"))
        .await
        .unwrap();
    browser.click("a[lang=zh-Hant]").await;
    browser.shows("?tile 的值應為 128").await;
    assert_eq!(browser.evaluate("location.pathname").await, "/top/3x3");
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn a_script_on_another_site_can_read_how_long_to_wait() {
    let site = Site::with(|config| config.limits.web_requests_per_second_per_ip = 1).await;
    let browser = Browser::start().await;
    let elsewhere = format!("http://127.0.0.1:{}/healthz", site.metrics_port);
    browser.goto(&elsewhere).await.unwrap();
    let api = site.web().address("/api/top");
    let ask = format!(
        "fetch('{api}', {{ cache: 'no-store' }}).then((it) => it.headers.get('Retry-After') == 5)"
    );
    browser.until(&ask).await;
}
