//! Races in other modes, of other lengths, and to a goal tile.

use crate::support::*;

/// Opens a room for these players, of whom the first gives `options`, and starts its countdown.
pub async fn race_with(site: &Site, room: &str, options: &str, names: &[&str]) -> Vec<Terminal> {
    let mut runners = Vec::new();
    for (index, name) in names.iter().enumerate() {
        let options = if index == 0 { options } else { "" };
        let runner = site.terminal(name, &format!("race {room} {options}")).await;
        runner.shows("RUNNERS").await;
        runners.push(runner);
    }
    for runner in &runners {
        runner.press("\r").await;
    }
    for runner in &runners {
        runner.shows("Starting in").await;
    }
    runners
}

#[tokio::test]
async fn a_goal_is_won_by_time_and_ends_the_race_when_all_are_done() {
    let mut site = Site::repeatable().await;
    let runners = race_with(
        &site,
        "sprint",
        "--to 32 --time 10m",
        &["ada", "bob", "eve"],
    )
    .await;
    let [ada, bob, eve] = &runners[..] else {
        unreachable!()
    };
    ada.shows("First to 32 wins.").await;
    site.run(&[(ada, 0), (bob, 0), (eve, 5)]).await;
    site.clock.advance(seconds(5));
    bob.mash().await;
    bob.shows("You made 32 in 0:05.0, now 1st of 3").await;
    // The standard race would have ended by now.
    site.clock.advance(minutes(4));
    ada.press(&"wdsa".repeat(200)).await;
    ada.shows("You made 32 in 4:05.0, now 2nd of 3").await;
    eve.press("ry").await;
    bob.shows("You win!").await;

    let code = bob.race_code();
    let results = ada.ssh.json(&format!("results {code}")).await;
    assert_eq!(column(&results, "name"), json!(["bob", "ada", "eve"]));
    assert_eq!(column(&results, "ms"), json!([5000, 245_000, null]));
    let replay = format!("replay {}", text(&results[0]["game"]));
    assert_eq!(ada.ssh.game().await["max_tile"], 32);
    assert_eq!(ada.ssh.json(&replay).await["score"], results[0]["score"]);
    assert_eq!(ada.ssh.json("top race").await, json!([]));
    let page = site.web().page(&format!("/race/{code}")).await;
    assert_has(&page, "bob won, in 0:05.0.");
    assert_has(&page, "classic · 10 min · first to 32");

    drop(runners);
    site.restart().await;
    let joe = site.terminal("joe", &format!("challenge {code}")).await;
    site.run(&[(&joe, 0)]).await;
    site.clock.advance(seconds(6));
    joe.shows("0:05.0").await;
    joe.mash().await;
    joe.shows("You would be 2nd").await;
    assert_eq!(joe.ssh.json("top race").await, json!([]));
    let is_beaten = async |name| {
        let kinds = column(&site.player(name).await.json("news").await, "kind");
        kinds.as_array().unwrap().contains(&json!("ghost"))
    };
    eventually("ada's news", async || is_beaten("ada").await).await;
    assert!(!is_beaten("bob").await);
}

#[tokio::test]
async fn the_host_changes_the_format_and_nobody_stays_ready_for_it() {
    let site = Site::repeatable().await;
    let ada = site.terminal("ada", "race club --time 1m").await;
    ada.shows("f classic   i 1 min   g best score").await;
    let bob = site.terminal("bob", "race club --mode 3x3").await;
    bob.shows("has its format already").await;
    bob.reach("g", "Only the host").await;
    bob.reach("\r", "● ready").await;
    ada.reach("ff", "5x5").await;
    bob.shows("The format is now 5x5 · 1 min.").await;
    bob.hides("● ready").await;
    ada.until("the mouse", |seen| seen.reports_mouse()).await;
    ada.click("1 min").await;
    bob.shows("5x5   2 min   best score").await;

    for runner in [&ada, &bob] {
        runner.press("\r").await;
    }
    site.run(&[(&ada, 0), (&bob, 0)]).await;
    ada.press("asdw").await;
    eventually("a move", async || ada.ssh.game().await["moves"] != 0).await;
    assert_eq!(ada.ssh.game().await["mode"], "5x5");
    site.clock.advance(minutes(2));
    bob.shows("standings").await;
    // A rematch keeps the format, and whoever asks for one has not agreed to another.
    ada.reach("r", "i 2 min").await;
    ada.reach("g", "first to 128").await;
    ada.reach("\r", "● ready").await;
    bob.reach("r", "Press Enter when you are ready").await;
}

#[tokio::test]
async fn an_admin_hosts_any_room_even_a_locked_one_that_they_only_watch() {
    let site = Site::repeatable().await;
    let ada = site.terminal("ada", "race club").await;
    ada.reach("l", "1, locked").await;
    let watching = site.terminal("boss", "race club --watch").await;
    watching.reach("i", "5 min").await;
    let boss = site.terminal("boss", "race club").await;
    boss.shows("2, locked").await;
    boss.reach("kr", "Remove this runner?").await;
    boss.press("y").await;
    ada.shows("host has removed you").await;
}

#[tokio::test]
async fn a_wrong_format_gets_its_cause_and_an_example() {
    let site = Site::start().await;
    let ada = site.player("ada").await;
    for (command, words) in [
        ("race club --time 10s", "from 30s to 30m, like"),
        ("race club --time 31m", "from 30s to 30m, like"),
        ("race club --time 90", "like 90s"),
        ("race club --to 500", "a tile from 8 to 131072, like"),
        (
            "race club --to 2048 --mode 3x3",
            "In 3x3 a goal is a tile from 8 to 1024",
        ),
        ("race club --mode chess", "classic"),
        ("race --time 1m", "Name a room"),
        ("race club --watch --to 64", "A watcher sets no format"),
    ] {
        ada.run(command).await.fails(2, words);
    }
}
