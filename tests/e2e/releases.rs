//! What releases from 0.2.0 on have stored. `site/data.rs` has the first release.
//!
//! With `SAVE_RELEASE` set, the tests of this build write its files to `tests/releases/`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use ssh2048::config::Database;

use crate::races::ratings::lopsided_match;
use crate::support::*;

const RELEASES: [&str; 2] = ["0.2.0", "0.3.0"];
const THIS_RELEASE: &str = env!("CARGO_PKG_VERSION");
/// The answers are taken at this time, in Unix milliseconds: 2027-01-07, at the start of the day.
const ASKED_AT: i64 = 20_825 * 86_400_000;

fn kept_files() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/releases")
}

fn new_files(scratch: &Folder) -> PathBuf {
    match std::env::var_os("SAVE_RELEASE") {
        Some(_) => kept_files(),
        None => scratch.path(""),
    }
}

async fn site_on(database: &str) -> Site {
    let database = Database::try_from(database.to_owned()).unwrap();
    Site::repeatable_with(|config| config.database = database).await
}

fn advance_to_asking(site: &Site) {
    let span = ASKED_AT - site.clock.unix_millis();
    site.clock.advance(Duration::from_millis(span as u64));
}

/// Uses every feature that stores something.
async fn fill(site: &Site) {
    let boss = site.player("boss").await;
    for (name, command, rounds) in [
        ("ada", "play classic", 1000),
        ("ada", "play 6x6", 100),
        ("ada", "daily", 1000),
        ("bob", "play step", 1000),
        ("bob", "play retro", 10),
        ("eve", "daily", 5),
        ("eve", "play 3x3", 1000),
        ("joe", "play 5x5", 20),
        ("sue", "daily", 8),
    ] {
        let terminal = site.terminal(name, command).await;
        terminal.press(&"asdw".repeat(rounds)).await;
        terminal.reach("m", "Settings").await;
        terminal.quit().await;
    }
    let rated = lopsided_match(site, "ada", "bob").await;
    site.clock.advance(minutes(3));
    rated[0].shows("Rating 1500").await;
    let (_, in_room) = crate::web::finished_race(site, ["bob", "ada"]).await;
    let ada = &in_room[1].ssh;
    ada.bot("classic", "left\nup\nright\nnew\nleft\n").await;
    let puzzle = ada.screen("puzzle").await;
    puzzle.shows("Find the one good move.").await;
    for command in [
        "follow bob",
        "settings theme light",
        "name 小明",
        "private on",
    ] {
        ada.run(command).await.ok();
    }
    let sue = site.player("sue").await;
    sue.run("forget --yes").await.ok();
    let eve = site.player("eve").await;
    eve.run(&boss.invite("--uses 3 --for 520w").await)
        .await
        .ok();
    for command in [
        &format!("admin remove {} --reason a script", eve.game_id().await),
        "admin rename eve evelyn",
        "admin ban joe --reason rude",
        "admin ban 192.0.2.0/24",
        &format!("admin add bob {}", public_key("laptop")),
        "admin revoke bob",
        "admin hide cellar",
        "admin event add monday --at monday 19:00 --every week --rounds 3 --mode 5x5 --to 512",
        "admin announce --pin Races on Fridays",
    ] {
        boss.run(command).await.ok();
    }
}

/// Each key is a player, and the command that they run.
async fn answers_after_filling(database: &str) -> Value {
    let mut site = site_on(database).await;
    fill(&site).await;
    advance_to_asking(&site);
    site.restart().await;
    let mut answers = json!({});
    for question in [
        "ada export",
        "bob export",
        "eve export",
        "ada top",
        "ada top 6x6 --tile 128",
        "ada top daily --day 2027-01-04",
        "ada top race --friends",
        "ada top --bots",
        "bob profile 小明",
        "boss admin player evelyn",
        "boss admin log",
        "boss admin bans",
        "boss admin members",
        "boss admin invites",
        "boss admin hidden",
        "boss events",
    ] {
        answers[question] = ask(&site, question).await;
        assert_ne!(answers[question], json!([]), "{question}");
    }
    site.stop().await;
    answers
}

async fn ask(site: &Site, question: &str) -> Value {
    let (player, command) = question.split_once(' ').unwrap();
    site.player(player).await.json(command).await
}

/// A later release may add fields, and reword news. Times of 0 in records are corrected.
fn assert_keeps(now: &Value, then: &Value, place: &str) {
    let is_record = place.contains("fastest") || place.ends_with("--tile 128: ms");
    match (now, then) {
        (Value::String(_), _) if place.ends_with("news: text") => {}
        (Value::Number(ms), _) if is_record && then == 0 => {
            assert!(ms.as_u64().unwrap() >= 40, "{place}");
        }
        (Value::Object(_), Value::Object(fields)) => {
            for (name, value) in fields {
                assert_keeps(&now[name], value, &format!("{place}: {name}"));
            }
        }
        (Value::Array(now), Value::Array(then)) if now.len() == then.len() => {
            for (now, then) in now.iter().zip(then) {
                assert_keeps(now, then, place);
            }
        }
        _ => assert_eq!(now, then, "{place}"),
    }
}

async fn assert_opens_whole(database: &str, answers: &Path) {
    let answers: Value = serde_json::from_slice(&fs::read(answers).unwrap()).unwrap();
    let mut site = site_on(database).await;
    advance_to_asking(&site);
    let is_corrected = async || ask(&site, "ada top 6x6 --tile 128").await[0]["ms"] != 0;
    eventually("the times are corrected", is_corrected).await;
    for (question, then) in answers.as_object().unwrap() {
        assert_keeps(&ask(&site, question).await, then, question);
    }
    let ada = site.terminal("ada", "play 6x6").await;
    ada.shows("Races on Fridays").await;
    site.stop().await;
    let folder = Folder::with(&format!("database = '{database}'"));
    assert_has(
        &folder.run(&["verify"]).ok(),
        "Every score follows from its moves",
    );
}

async fn assert_sqlite_opens(files: &Path, release: &str) {
    let folder = Folder::with("");
    let copy = folder.path("copy.db");
    fs::copy(files.join(format!("{release}.db")), &copy).unwrap();
    let answers = files.join(format!("{release}.json"));
    assert_opens_whole(copy.to_str().unwrap(), &answers).await;
}

fn postgres_tool(name: &str, url: &str) -> Command {
    let folder = std::env::var("TEST_POSTGRES_BIN").unwrap();
    let mut command = Command::new(Path::new(&folder).join(name));
    command.args(["--dbname", url]);
    command
}

async fn postgres_of(files: &Path, release: &str) -> String {
    let url = new_postgres().await;
    let mut psql = postgres_tool("psql", &url);
    psql.args(["--no-psqlrc", "--set", "ON_ERROR_STOP=1", "--file"]);
    psql.arg(files.join(format!("{release}.postgres.sql")));
    Outcome::from(psql.output().unwrap()).ok();
    url
}

async fn assert_postgres_opens(files: &Path, release: &str) {
    let url = postgres_of(files, release).await;
    assert_opens_whole(&url, &files.join(format!("{release}.postgres.json"))).await;
}

#[tokio::test]
async fn each_releases_sqlite_file_opens_whole() {
    for release in RELEASES {
        assert_sqlite_opens(&kept_files(), release).await;
    }
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn each_releases_postgres_database_opens_whole() {
    for release in RELEASES {
        assert_postgres_opens(&kept_files(), release).await;
    }
}

#[tokio::test]
async fn this_builds_sqlite_file_opens_whole() {
    let scratch = Folder::with("");
    let (database, files) = (scratch.path("made.db"), new_files(&scratch));
    let answers = answers_after_filling(database.to_str().unwrap()).await;
    fs::write(
        files.join(format!("{THIS_RELEASE}.json")),
        answers.to_string(),
    )
    .unwrap();
    fs::copy(database, files.join(format!("{THIS_RELEASE}.db"))).unwrap();
    let backup = files.join(format!("{THIS_RELEASE}.backup.db"));
    let _ = fs::remove_file(&backup);
    scratch.configure("database = 'made.db'\nmembers_file = 'members.keys'");
    scratch.write("members.keys", &public_key("ada"));
    write_host_key(&scratch.path("keys/host_ed25519"));
    scratch.run(&["backup", backup.to_str().unwrap()]).ok();
    assert_sqlite_opens(&files, THIS_RELEASE).await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn this_builds_postgres_database_opens_whole() {
    let scratch = Folder::with("");
    let (url, files) = (new_postgres().await, new_files(&scratch));
    let file = |ending| files.join(format!("{THIS_RELEASE}.postgres.{ending}"));
    fs::write(file("json"), answers_after_filling(&url).await.to_string()).unwrap();
    let mut dump = postgres_tool("pg_dump", &url);
    dump.args(["--no-owner", "--file"]).arg(file("sql"));
    Outcome::from(dump.output().unwrap()).ok();
    assert_postgres_opens(&files, THIS_RELEASE).await;
}

/// Gives release 0.2.0's database a race of five, whose second result a link has taken.
const OLD_RACE: &str = "
    INSERT INTO races (id, room, open, seed, starts_at, expected, settled)
        SELECT 7, 'old', 0, seed, 7, 0, 1 FROM races LIMIT 1;
    INSERT INTO results (race, player, started_at, game, place, score, rating_before, rating_after, deviation)
        SELECT 7, id, 7, 0, place, score, 0, 0, 0 FROM players JOIN
            (SELECT 'bob' AS who, 1 AS place, 80 AS score UNION SELECT '小明', 3, 40
             UNION SELECT 'evelyn', 4, 8 UNION SELECT 'joe', 5, 0) AS runs ON name = who";

async fn assert_old_race_counts(database: &str) {
    let league = ask(&site_on(database).await, "boss league old").await;
    assert_eq!(column(&league, "points"), json!([100, 40, 10]));
}

#[tokio::test]
async fn races_from_before_leagues_count_in_them() {
    let folder = Folder::with("");
    let copy = folder.path("copy.db");
    fs::copy(kept_files().join("0.2.0.db"), &copy).unwrap();
    execute(&mut sqlite(&copy).await, OLD_RACE).await;
    assert_old_race_counts(copy.to_str().unwrap()).await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn races_from_before_leagues_count_in_them_on_postgres_and_so_do_an_older_servers() {
    let url = postgres_of(&kept_files(), "0.2.0").await;
    let pool = sqlx::PgPool::connect(&url).await.unwrap();
    sqlx::raw_sql(OLD_RACE).execute(&pool).await.unwrap();
    assert_old_race_counts(&url).await;

    // An older server names only its own columns.
    let settle_again = "
        UPDATE races SET room = 'late' WHERE rated = 1;
        CREATE TEMP TABLE again AS SELECT race, player, started_at, game, place, score, rating_before,
            rating_after, deviation FROM results JOIN races ON id = race WHERE rated = 1;
        UPDATE again SET score = 4 WHERE score = 0;
        UPDATE games SET score = 4 WHERE score = 0 AND id IN (SELECT game FROM again);
        DELETE FROM results WHERE race IN (SELECT race FROM again);
        INSERT INTO results SELECT * FROM again";
    sqlx::raw_sql(settle_again).execute(&pool).await.unwrap();
    let league = ask(&site_on(&url).await, "boss league late").await;
    assert_eq!(column(&league, "points"), json!([100, 10]));
}
