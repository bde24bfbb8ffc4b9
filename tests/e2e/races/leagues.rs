//! What a room's races add up to.

use super::formats::race_with;
use crate::support::*;

/// Runs a race in the room `club`, which the first of `names` wins.
async fn race(site: &Site, names: &[&str]) -> Value {
    let runners = race_with(site, "club", "--time 30s", names).await;
    let moves = (1..=names.len()).rev().map(|number| 5 * number);
    site.run(&Vec::from_iter(runners.iter().zip(moves))).await;
    site.clock.advance(seconds(30));
    runners[0].shows("You win!").await;
    let results = runners[0]
        .ssh
        .json(&format!("results {}", runners[0].race_code()))
        .await;
    for runner in &runners {
        runner.quit().await;
    }
    results
}

async fn points(site: &Site, options: &str) -> String {
    let league = site
        .player("boss")
        .await
        .json(&format!("league club {options}"))
        .await;
    let row = |row: &Value| format!("{} {}", text(&row["name"]), row["points"]);
    Vec::from_iter(league.as_array().unwrap().iter().map(row)).join(", ")
}

#[tokio::test]
async fn a_table_covers_the_evening_the_month_or_any_days_of_the_sites_zone() {
    // It is 21:00 in Tokyo, on the 4th of January.
    let site = Site::repeatable_with(|config| config.site.time_zone = "Asia/Tokyo".into()).await;
    race(&site, &["ada", "bob", "eve"]).await;
    site.clock.advance(minutes(4 * 60));
    race(&site, &["bob", "ada"]).await;
    let (first, second, both) = (
        "ada 100, bob 55, eve 10",
        "bob 100, ada 10",
        "bob 155, ada 110, eve 10",
    );
    for (options, table) in [
        ("", both),
        ("--evening", both),
        ("--month", both),
        ("--to 2027-01-04", first),
        ("--from today", second),
        ("--from 2027-01-05 --to 2027-01-05", second),
        ("--from 2027-01-06", ""),
    ] {
        assert_eq!(points(&site, options).await, table, "{options}");
    }
    site.clock.advance(minutes(30 * 24 * 60));
    race(&site, &["eve", "ada"]).await;
    for options in ["--evening", "--month"] {
        assert_eq!(points(&site, options).await, "eve 100, ada 10", "{options}");
    }

    let ada = site.player("ada").await;
    let january = ada.json("league club --to 2027-01-31").await;
    assert_eq!(column(&january, "wins"), json!([1, 1, 0]));
    for query in ["last-month", "to=2027-01-31&from=2027-01-01"] {
        assert_eq!(
            site.web().json(&format!("/api/room/Club?{query}")).await,
            january
        );
    }
    assert_has(&site.web().page("/room/club?last-month").await, "155");
    for (path, status) in [
        ("/room/nowhere", 404),
        ("/room/a%20b", 404),
        ("/room/club?month&evening", 400),
    ] {
        assert_eq!(site.web().get(path).await.status, status, "{path}");
    }
    ada.run("league nowhere")
        .await
        .fails(1, "No room of that name");
    ada.run("league club --from 4/1/27")
        .await
        .fails(2, "like 2027-01-08");
    ada.run("league club --from today --to yesterday")
        .await
        .fails(2, "days in order");

    // An event leaves the tables from before it as they were.
    site.clock.advance(minutes(24 * 60));
    site.player("boss")
        .await
        .run("admin event add club --at 19:00")
        .await
        .ok();
    assert_eq!(points(&site, "").await, "");
    assert_eq!(points(&site, "--to 2027-01-31").await, both);
}

#[tokio::test]
async fn removals_bans_links_and_erasures_show_as_in_results() {
    let site = Site::repeatable().await;
    let results = race(&site, &["ada", "bob", "eve", "joe"]).await;
    let boss = site.player("boss").await;
    let whole = "ada 100, bob 70, eve 40, joe 10";
    let winner = text(&results[0]["game"]);
    for (command, table) in [
        (format!("admin remove {winner}"), "bob 100, eve 55, joe 10"),
        (format!("admin restore {winner}"), whole),
        ("admin ban bob".into(), "ada 100, eve 40, joe 10"),
        ("admin unban bob".into(), whole),
        ("admin forget joe --yes".into(), "ada 100, bob 70, eve 40"),
        ("admin forget ada --yes".into(), "bob 70, eve 40"),
        (format!("admin remove {winner}"), "bob 100, eve 55"),
    ] {
        boss.run(&command).await.ok();
        assert_eq!(points(&site, "").await, table, "{command}");
    }
    let code = site.player("eve").await.json("link").await;
    let link = format!("link {} --yes", text(&code["code"]));
    site.player("bob").await.run(&link).await.ok();
    assert_eq!(points(&site, "").await, "eve 100");
    boss.run("admin hide club").await.ok();
    boss.run("league club")
        .await
        .fails(1, "No room of that name");
}

#[tokio::test]
async fn names_stay_text_in_a_spreadsheet() {
    let site = Site::repeatable().await;
    let results = race(&site, &["ada", "bob", "eve"]).await;
    let ada = site.player("ada").await;
    ada.run("name =1+1").await.ok();
    site.player("bob").await.run("name a,\"b\"").await.ok();
    let best = |index: usize| &results[index]["score"];
    let expected = format!(
        "rank,name,points,races,wins,best\n1,'=1+1,100,1,1,{}\n2,\"a,\"\"b\"\"\",55,1,0,{}\n3,eve,10,1,0,{}\n",
        best(0),
        best(1),
        best(2)
    );
    assert_eq!(ada.run("league club --csv").await.ok(), expected);
    assert_eq!(site.web().page("/room/club/league.csv").await, expected);
    site.player("eve").await.run("name 小明").await.ok();
    assert!(
        ada.run("league club --csv")
            .await
            .ok()
            .starts_with("\u{feff}rank,")
    );
}
