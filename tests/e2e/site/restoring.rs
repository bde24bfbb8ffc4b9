//! What a backup holds, and what going back to one must not undo or repeat.

use std::collections::HashSet;
use std::fs;

use rustix::process::Signal;

use crate::moderation::access::{assert_closed, assert_open};
use crate::site::data::folder_with_release;
use crate::support::*;

fn admins() -> String {
    format!("admins = ['{}']", public_key("boss"))
}

/// A new folder with `source`'s `backup.db` restored, and these settings.
fn restored(source: &Folder, settings: &str) -> (Folder, String) {
    let folder = Folder::with_host_key(settings);
    let backup = source.path("backup.db");
    let said = folder.run(&["restore", backup.to_str().unwrap()]).ok();
    (folder, said)
}

/// The same, for an operator who puts the file in place by hand.
fn copied_into_place(source: &Folder) -> Folder {
    let folder = Folder::with_host_key("database = 'copy.db'");
    fs::copy(source.path("backup.db"), folder.path("copy.db")).unwrap();
    folder
}

async fn a_club_comes_back_closed_and_without_its_codes(database: &str) {
    let club = Folder::with(&format!("{}\naccess = 'members'", admins()));
    let daemon = club.serve().await;
    let boss = daemon.player("boss").await;
    let (for_ada, unused) = (boss.invite("").await, boss.invite("").await);
    let ada = daemon.player("ada").await;
    ada.run(&for_ada).await.ok();
    let link = format!("link {}", text(&ada.json("link").await["code"]));
    boss.run(&format!("admin admit {}", fingerprint("bob")))
        .await
        .ok();
    club.run(&["backup", "backup.db"]).ok();

    let (folder, said) = restored(&club, &format!("database = '{database}'"));
    assert_has(&said, "The site is for members.");
    assert_has(&said, "Invitations and link codes are withdrawn");
    for folder in [folder, copied_into_place(&club)] {
        let daemon = folder.serve().await;
        assert_closed(*daemon).await;
        daemon.player("ada").await.run("top").await.ok();
        let eve = daemon.player("eve").await;
        eve.run(&unused).await.fails(1, "unknown, used up");
        let bob = daemon.player("bob").await;
        bob.run(&link).await.fails(1, "unknown, used");
    }
}

#[tokio::test]
async fn a_club_comes_back_closed_on_sqlite() {
    a_club_comes_back_closed_and_without_its_codes("restored.db").await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_club_comes_back_closed_on_postgres() {
    a_club_comes_back_closed_and_without_its_codes(&new_postgres().await).await;
}

#[tokio::test]
async fn an_older_database_learns_that_it_is_a_clubs() {
    let old = folder_with_release("0.2.0");
    old.run(&["backup", "backup.db"]).ok();
    let (open, said) = restored(&old, "");
    assert_has(&said, "will be open to all");
    assert_open(*open.serve().await).await;

    let admit_all =
        "INSERT OR REPLACE INTO members SELECT credential, 0, '', 0, 0 FROM credentials";
    execute(&mut sqlite(&old.path("backup.db")).await, admit_all).await;
    assert_closed(*restored(&old, "").0.serve().await).await;

    old.configure("access = 'members'");
    fs::remove_file(old.path("backup.db")).unwrap();
    old.run(&["backup", "backup.db"]).ok();
    for folder in [restored(&old, "").0, copied_into_place(&old)] {
        assert_closed(*folder.serve().await).await;
    }

    for settings in ["access = 'members'", ""] {
        old.configure(settings);
        let _ = fs::remove_file(old.path("keys/host_ed25519.members"));
        assert_closed(*old.serve().await).await;
    }
}

#[tokio::test]
async fn no_id_comes_twice_however_often_a_site_goes_back() {
    let source = Folder::with("");
    drop(source.serve().await);
    source.run(&["backup", "backup.db"]).ok();
    let [once, twice] = [(); 2].map(|()| restored(&source, "").0);
    let mut ids = HashSet::new();
    for folder in [&source, &once, &twice, &copied_into_place(&source)] {
        let daemon = folder.serve().await;
        let ada = daemon.player("ada").await;
        for game in ada.bot("classic", &"new\n".repeat(5)).await {
            assert!(ids.insert(game["id"].clone()), "{game}");
        }
    }
}

#[tokio::test]
async fn the_log_says_how_to_repeat_an_erasure_even_after_a_rename() {
    let source = Folder::with(&admins());
    let daemon = source.serve().await;
    for name in ["ada", "bob", "eve"] {
        daemon.terminal(name, "").await.quit_after_moves(1).await;
    }
    source.run(&["backup", "backup.db"]).ok();
    let ada = daemon.player("ada").await;
    ada.run("name gone").await.ok();
    ada.run("forget --yes").await.ok();
    daemon.player("eve").await.run("name ada").await.ok();
    daemon.player("late").await.run("name late").await.ok();
    source.run(&["admin", "ban", "late"]).ok();
    let bob = daemon.player("bob").await;
    let link = format!("link {}", text(&bob.json("link").await["code"]));
    daemon.player("spare").await.run(&link).await.ok();
    bob.run(&format!("unlink {}", fingerprint("spare")))
        .await
        .ok();
    source.run(&["admin", "forget", "bob", "--yes"]).ok();
    let repeats = || {
        let log = daemon.log();
        let after_key = log.split("repeat=\"").skip(1);
        Vec::from_iter(after_key.map(|rest| rest.split('"').next().unwrap().to_owned()))
    };
    eventually("both are logged", async || repeats().len() == 2).await;

    let source_log = daemon.log();

    let (folder, _) = restored(&source, &admins());
    let daemon = folder.serve().await;
    let boss = daemon.player("boss").await;
    let id = repeats()[0].split([' ', ':']).nth(3).unwrap().to_owned();
    let eve = daemon.player("eve").await;
    eve.run(&format!("name id:{id}"))
        .await
        .fails(1, "cannot start");
    eve.run(&format!("name {id}")).await.ok();
    let by_bare_id = boss.run(&format!("admin forget {id} --yes")).await;
    by_bare_id.fails(1, "fits more than one");
    for command in repeats() {
        boss.run(&command).await.ok();
        boss.run(&command).await.fails(1, "No player has that id");
    }
    eve.run("name eve").await.ok();
    assert_has(&source_log, &format!("key=\"{}\"", fingerprint("spare")));
    assert_has(&source_log, &format!("keys=\"{}\"", fingerprint("late")));
    let mut sql = folder.database().await;
    let left = "SELECT COUNT(*) FROM players WHERE name <> 'eve'";
    assert_eq!(number(&mut sql, left).await, 0);
    eve.run("profile eve").await.ok();
}

#[tokio::test]
async fn a_backup_has_the_schema_and_every_row_of_its_database() {
    for release in ["0.1.0", "0.2.0"] {
        let folder = folder_with_release(release);
        let mut sql = folder.database().await;
        execute(&mut sql, "CREATE TABLE notes (line TEXT)").await;
        let outcome = folder.run(&["backup", "backup.db"]);
        assert_has(&outcome.errors, "table=\"notes\"");
        outcome.ok();

        let attach = format!("ATTACH '{}' AS copy", folder.path("backup.db").display());
        execute(&mut sql, &attach).await;
        let other_schema = "SELECT COUNT(*) FROM (SELECT sql FROM copy.sqlite_schema
                            WHERE tbl_name <> 'site_files'
                            EXCEPT SELECT sql FROM main.sqlite_schema)";
        assert_eq!(number(&mut sql, other_schema).await, 0);
        let names = "SELECT name FROM main.sqlite_schema
                     WHERE type = 'table' AND name NOT IN ('notes', 'last_addresses')";
        let tables = sqlx::query_scalar::<_, String>(names).fetch_all(&mut sql);
        for table in tables.await.unwrap() {
            let missing = format!(
                "SELECT COUNT(*) FROM (SELECT * FROM main.{table} EXCEPT SELECT * FROM copy.{table})"
            );
            assert_eq!(number(&mut sql, &missing).await, 0, "{release} {table}");
        }
    }
}

#[tokio::test]
async fn a_restore_leaves_the_latest_changes_of_a_database_that_was_moved_without_its_log() {
    let folder = Folder::with("");
    let mut daemon = folder.serve().await;
    folder.run(&["backup", "backup.db"]).ok();
    daemon.player("ada").await.run("name ada").await.ok();
    daemon.end(Signal::KILL).await;

    let (place, away) = (folder.path("data/ssh2048.db"), folder.path("away.db"));
    fs::rename(&place, &away).unwrap();
    folder
        .run(&["restore", "backup.db"])
        .fails(1, "ssh2048.db-wal holds the latest changes");
    fs::rename(&away, &place).unwrap();
    let daemon = folder.serve().await;
    daemon.player("bob").await.run("profile ada").await.ok();
}

#[tokio::test]
async fn a_database_that_is_moved_away_is_missed_and_no_new_site_takes_its_place() {
    let folder = Folder::with("");
    let mut daemon = folder.serve().await;
    let ada = daemon.player("ada").await;
    let (place, away) = (folder.path("data/ssh2048.db"), folder.path("away.db"));
    fs::rename(&place, &away).unwrap();
    ada.run("name ada").await.fails(1, "cannot reach");
    fs::rename(&away, &place).unwrap();
    ada.run("name ada").await.ok();
    folder.run(&["backup", "backup.db"]).ok();
    daemon.end(Signal::TERM).await;

    // A socket unit starts the server for any connection, also between the steps of a restore.
    fs::rename(&place, &away).unwrap();
    execute(&mut sqlite(&away).await, "DROP TABLE puzzles").await;
    folder.run(&["restore", "away.db"]).fails(1, "puzzles");
    for arguments in [&[][..], &["check"]] {
        folder.run(arguments).fails(1, "was here, and is gone");
    }
    folder.run(&["restore", "backup.db"]).ok();
    let daemon = folder.serve().await;
    daemon.player("bob").await.run("profile ada").await.ok();
}

#[tokio::test]
async fn restoring_into_an_open_site_names_a_setting_that_closes_it() {
    let site = Folder::with(&admins());
    let _daemon = site.serve().await;
    site.run(&["backup", "backup.db"]).ok();

    let (folder, said) = restored(&site, "access = 'open'");
    assert_has(&said, "For a club, change it to `access = \"members\"`.");
    folder.configure(&format!("{}\naccess = 'members'", admins()));
    assert_closed(*folder.serve().await).await;
}
