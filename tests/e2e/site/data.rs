//! Backups, restores, verification, and databases of earlier releases.

use std::fs;

use rustix::process::Signal;

use crate::support::*;

/// All that a player can see of what is stored.
async fn portrait(ssh: &Ssh) -> Value {
    let games = ssh.json("games").await;
    let mut replays = Vec::new();
    for game in games.as_array().unwrap() {
        replays.push(ssh.json(&format!("replay {}", text(&game["id"]))).await);
    }
    json!([
        ssh.json("me").await,
        games,
        replays,
        column(&ssh.json("top").await, "game")
    ])
}

/// Backs up a running server, restores that into `target`, and backs that up and restores it again.
async fn round_trip(target: &str) {
    let first = Folder::with(&format!(
        "admins = ['{}']\n[ui]\nanimation = false\n[limits]\nkeys_per_second = 0",
        public_key("ada")
    ));
    let daemon = first.serve().await;
    let ada = daemon.terminal("ada", "play 5x5").await;
    ada.reach(&("asdw".repeat(60) + "ny?"), "Slide").await;
    let daily = daemon.terminal("ada", "daily").await;
    let start = daily.board().await;
    daily.make_moves(4).await;
    eventually("all is saved", async || {
        ada.ssh.json("admin status").await["unsaved_moves"] == 0
    })
    .await;
    let original = portrait(&ada.ssh).await;

    let mut source = first;
    for database in [target, "last.db"] {
        let file = source.path("backup.db").display().to_string();
        assert_has(&source.run(&["backup", &file]).ok(), "holds the host key");
        source.run(&["backup", &file]).fails(1, "exists");
        let next = Folder::with_host_key(&format!("database = '{database}'"));
        next.run(&["restore", &file]).ok();
        next.run(&["restore", &file]).fails(1, "not empty");
        assert_has(&next.run(&["verify"]).ok(), "Replayed 3 games");
        let daemon = next.serve().await;
        assert_eq!(portrait(&daemon.player("ada").await).await, original);
        assert_eq!(daemon.terminal("bob", "daily").await.board().await, start);
        source = next;
    }
}

#[tokio::test]
async fn a_backup_restores_whole() {
    round_trip("restored.db").await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_backup_moves_to_postgres_and_back() {
    round_trip(&new_postgres().await).await;
}

#[tokio::test]
async fn data_commands_say_what_is_missing() {
    let folder = Folder::with("");
    for command in [
        &["verify"][..],
        &["backup", "out.db"],
        &["restore", "in.db"],
    ] {
        folder.run(command).fails(1, "does not exist");
    }
    for command in ["backup", "restore"] {
        folder
            .run(&[command, "/dev/stdout"])
            .fails(1, "- for a pipe");
    }
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 1);
}

pub fn folder_with_release(release: &str) -> Folder {
    let folder = Folder::with_host_key("");
    fs::create_dir(folder.path("data")).unwrap();
    fs::copy(
        format!("{}/tests/releases/{release}.db", env!("CARGO_MANIFEST_DIR")),
        folder.path("data/ssh2048.db"),
    )
    .unwrap();
    folder
}

#[tokio::test]
async fn the_first_releases_database_opens_and_its_games_replay() {
    let folder = folder_with_release("0.1.0");
    // These two only read, so they work before the upgrade too.
    folder.run(&["verify"]).ok();
    folder.run(&["backup", "before.db"]).ok();
    assert_has_first_release(&folder).await;
}

#[tokio::test]
async fn the_upgrade_erases_what_the_first_release_left_in_free_space() {
    let folder = folder_with_release("0.1.0");
    let file = folder.path("data/ssh2048.db");
    let has_name = || String::from_utf8_lossy(&fs::read(&file).unwrap()).contains("xyzzy");
    let mut sql = folder.database().await;
    let come_and_go = "INSERT INTO players VALUES (9, 'xyzzy', 'XYZZY', 'xyzzy', 0, 0, '{}', 0, 0);
                       DELETE FROM players WHERE id = 9";
    execute(&mut sql, come_and_go).await;
    sqlx::Connection::close(sql).await.unwrap();
    assert!(has_name());
    folder.serve().await.end(Signal::TERM).await;
    assert!(!has_name());
}

async fn assert_has_first_release(folder: &Folder) {
    let daemon = folder.serve().await;
    let expected: Value = serde_json::from_str(include_str!("../../releases/0.1.0.json")).unwrap();
    let visitor = daemon.player("visitor").await;
    for (command, answer) in expected.as_object().unwrap() {
        assert_eq!(&visitor.json(command).await, answer, "{command}");
    }
    assert_first_release_is_timed_and_settled(&visitor).await;
    visitor
        .run(&format!("name n{}", rand::random::<u32>()))
        .await
        .ok();
    assert_has(
        &folder.run(&["verify"]).ok(),
        "Every score follows from its moves",
    );
}

async fn assert_first_release_is_timed_and_settled(visitor: &Ssh) {
    let fastest = async || visitor.json("top --tile 256").await;
    eventually("the times", async || {
        column(&fastest().await, "name") == json!(["小明"])
    })
    .await;
    let ms =
        crate::rankings::speed::time_in_replay(visitor, &fastest().await[0]["game"], 256).await;
    assert_eq!(fastest().await[0]["ms"], ms);

    let has_race = async || visitor.json("races grace").await != json!([]);
    eventually("the race is settled", has_race).await;
    let code = visitor.json("races grace").await[0]["code"].clone();
    let results = visitor.json(&format!("results {}", text(&code))).await;
    assert_eq!(column(&results, "name"), json!(["house bot", "grace"]));
    assert_eq!(visitor.json("profile grace").await["rating"], json!(null));
}

/// A backup has the same form as the database that it was made of.
async fn restores_first_release(target: &str) {
    let old = folder_with_release("0.1.0");
    let backup = old.path("data/ssh2048.db");
    let before = fs::read(&backup).unwrap();
    let folder = Folder::with_host_key(&format!("database = '{target}'"));
    folder.run(&["restore", backup.to_str().unwrap()]).ok();
    assert!(fs::read(&backup).unwrap() == before);
    assert_has_first_release(&folder).await;
}

#[tokio::test]
async fn the_first_releases_backup_restores() {
    restores_first_release("restored.db").await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn the_first_releases_backup_restores_into_postgres_and_its_schema_there_is_upgraded() {
    let url = new_postgres().await;
    restores_first_release(&url).await;
    let pool = sqlx::PgPool::connect(&url).await.unwrap();
    // The rows move into the tables that the first release made.
    let to_schema_1 = concat!(
        "ALTER SCHEMA public RENAME TO newer; CREATE SCHEMA public;",
        include_str!("../../../src/store/migrations/0001.postgres.sql"),
        "INSERT INTO site SELECT 1, secret, servers, 7 FROM newer.site;"
    );
    sqlx::raw_sql(to_schema_1).execute(&pool).await.unwrap();
    for table in "players credentials games pieces races entrants bans".split(' ') {
        let columns = match table {
            "races" => "id, room, open, seed, starts_at, expected",
            "entrants" => "race, player, lane, server, ready",
            "bans" => "target, ends_at",
            _ => "*",
        };
        let copy = format!("INSERT INTO {table} SELECT {columns} FROM newer.{table}");
        let copying = sqlx::raw_sql(sqlx::AssertSqlSafe(copy));
        copying.execute(&pool).await.unwrap();
    }

    // Each server of that release raises the revision every two seconds.
    let folder = Folder::with_host_key(&format!("database = '{url}'"));
    let mut too_early = Daemon::spawn(&mut folder.command());
    eventually("the upgrade is refused", async || {
        let heartbeat = sqlx::raw_sql("UPDATE site SET revision = revision + 1");
        heartbeat.execute(&pool).await.unwrap();
        !too_early.is_running()
    })
    .await;
    too_early.logs("stop them all").await;
    assert_has_first_release(&folder).await;
}

#[tokio::test]
async fn a_game_of_a_newer_release_is_kept_and_not_called_damaged() {
    let mut site = Site::start().await;
    let ada = site.terminal("ada", "").await;
    ada.make_moves(3).await;
    let id = ada.ssh.game().await["id"].take();
    site.stop().await;
    execute(&mut site.database().await, "UPDATE games SET rules = 2").await;
    site.restart().await;

    let ada = site.player("ada").await;
    ada.open("").await.shows("needs a newer server").await;
    let replay = format!("replay {} --json", text(&id));
    ada.run(&replay).await.fails(1, "needs a newer server");
    ada.screen("play retro").await.make_moves(1).await;
    site.stop().await;
    let kept = "SELECT moves FROM games WHERE rules = 2 AND ended = 0";
    assert_eq!(number(&mut site.database().await, kept).await, 3);
}

#[tokio::test]
async fn a_backup_has_the_moves_of_games_that_are_open() {
    let folder = Folder::with("[ui]\nanimation = false");
    let daemon = folder.serve().await;
    let ada = daemon.terminal("ada", "").await;
    for total in [2, 4] {
        ada.make_moves(2).await;
        let is_saved = async || number(&mut folder.database().await, SAVED_MOVES).await == total;
        eventually("the moves are saved", is_saved).await;
    }
    folder.run(&["backup", "out.db"]).ok();
    assert_eq!(
        number(&mut sqlite(&folder.path("out.db")).await, SAVED_MOVES).await,
        4
    );

    execute(
        &mut folder.database().await,
        "UPDATE progress SET score = 1",
    )
    .await;
    folder.run(&["verify"]).fails(1, "1 of 1");
}

#[tokio::test]
async fn verify_reports_each_game_that_does_not_add_up() {
    let folder = folder_with_release("0.1.0");
    let tampering = "UPDATE games SET score = score + 4 WHERE mode = 'retro';
                     UPDATE games SET board = x'00' WHERE mode = 'step';
                     DELETE FROM pieces WHERE game IN (SELECT id FROM games WHERE mode = '3x3')";
    execute(&mut folder.database().await, tampering).await;
    let outcome = folder.run(&["verify"]);
    for flaw in [
        "but its moves make",
        "Board is damaged",
        "list of moves is damaged",
    ] {
        assert_has(&outcome.output, flaw);
    }
    outcome.fails(1, "3 of");
    folder.serve().await.terminal("ada", "").await.board().await;
}

#[tokio::test]
async fn verify_checks_a_backup_file_and_leaves_it_as_it_is() {
    let folder = Folder::with("[ui]\nanimation = false");
    let mut daemon = folder.serve().await;
    daemon.terminal("ada", "").await.make_moves(9).await;
    daemon.end(Signal::TERM).await;
    folder.run(&["backup", "backup.db"]).ok();
    let whole = fs::read(folder.path("backup.db")).unwrap();
    assert_has(
        &folder.run(&["verify", "backup.db"]).ok(),
        "Replayed 1 game.",
    );
    assert_eq!(fs::read(folder.path("backup.db")).unwrap(), whole);

    fs::write(folder.path("cut.db"), &whole[..whole.len() - 4096]).unwrap();
    let mut overwritten = whole.clone();
    overwritten[whole.len() - 4096..].fill(7);
    fs::write(folder.path("overwritten.db"), overwritten).unwrap();
    for file in ["cut.db", "overwritten.db", "config.toml"] {
        folder.run(&["verify", file]).fails(1, "damaged");
    }
    folder
        .run(&["verify", "missing.db"])
        .fails(1, "does not exist");
    execute(
        &mut sqlite(&folder.path("backup.db")).await,
        "UPDATE games SET score = 2048",
    )
    .await;
    folder.run(&["verify", "backup.db"]).fails(1, "1 of 1 game");
    folder.run(&["verify"]).ok();
}
