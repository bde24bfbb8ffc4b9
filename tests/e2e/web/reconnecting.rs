//! Live pages in Chromium, when players, links and servers come and go.

use rustix::process::Signal;

use crate::support::*;

#[tokio::test]
#[ignore = "needs Chromium"]
async fn the_front_page_goes_live_when_someone_plays_even_after_a_failed_fetch() {
    let (site, browser) = (Site::start().await, Browser::start().await);
    let daily = site.terminal("eve", "daily").await;
    daily.make_moves(1).await;
    browser.goto(&site.web().address("/")).await.unwrap();
    browser.shows("There is no game to watch just now.").await;
    let fail_once = "window.fetch = ((real) => (...what) => {
        window.fetch = real;
        window.hasFailed = true;
        return Promise.reject(new Error());
    })(fetch)";
    browser.evaluate(fail_once).await;
    browser.until("window.hasFailed === true").await;
    for _ in 0..2 {
        let ada = site.terminal("ada", "").await;
        ada.shows("1 watching").await;
        ada.make_moves(8).await;
        browser.shows_board(ada.board().await).await;
        ada.quit().await;
        browser.shows("The game to beat").await;
    }
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn a_silent_link_is_noticed_and_the_page_then_follows_a_new_name_and_a_bot() {
    let (site, browser) = (Site::start().await, Browser::start().await);
    let relay = Relay::to(site.web().port().0).await;
    let ada = site.terminal("ada", "").await;
    browser
        .goto(&Web::on(relay.port).address("/watch/ada"))
        .await
        .unwrap();
    browser.shows("WATCHING\n1").await;
    relay.set(Flow::Frozen);
    ada.ssh.run("name ada2").await.ok();
    ada.make_moves(3).await;
    browser.shows("Trying again").await;
    relay.set(Flow::Open);
    browser.shows("ada2").await;
    ada.make_moves(1).await;
    browser.shows_board(ada.board().await).await;

    ada.quit().await;
    let _bot = ada.ssh.open("bot 5x5").await;
    browser.shows("ada2's bot").await;
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn watchers_see_the_last_moves_of_one_who_quits_and_a_link_to_the_replay() {
    let (site, browser) = (Site::start().await, Browser::start().await);
    let ada = site.terminal("ada", "").await;
    browser
        .goto(&site.web().address("/watch/ada"))
        .await
        .unwrap();
    browser.shows("WATCHING\n1").await;
    ada.press("asdwasdwq").await;
    ada.ends().await;
    let game = ada.ssh.game().await;
    browser.shows("ada is not playing").await;
    browser.shows(&format!("MOVES\n{}", game["moves"])).await;
    browser.click("[data-replay]").await;
    let is_replay = format!("location.pathname == '/game/{}'", text(&game["id"]));
    browser.until(&is_replay).await;
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn a_board_that_a_killed_server_has_lost_is_replaced() {
    let web = free_port();
    let settings = format!(
        "web_listen = '127.0.0.1:{}'\n[ui]\nanimation = false",
        web.0
    );
    let (folder, browser) = (Folder::with_host_key(&settings), Browser::start().await);
    let mut daemon = folder.serve().await;
    daemon.terminal("ada", "").await.quit_after_moves(3).await;
    let ada = daemon.terminal("ada", "").await;
    let saved = ada.board().await;
    browser
        .goto(&Web::on(web).address("/watch/ada"))
        .await
        .unwrap();
    let locked = lock(folder.database().await).await;
    ada.make_moves(5).await;
    browser.shows_board(ada.board().await).await;
    daemon.end(Signal::KILL).await;
    drop(locked);

    let daemon = folder.serve().await;
    let _ada = daemon.terminal("ada", "").await;
    browser.shows_board(saved).await;
}
