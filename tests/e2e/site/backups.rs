//! One file brings a whole site back, and the server writes such a file each day.

use std::fs::{self, File};
use std::path::Path;

use rustix::process::Signal;

use crate::moderation::access::assert_closed;
use crate::support::*;

fn empty_folder() -> Folder {
    let folder = Folder::with("");
    fs::remove_file(folder.path("config.toml")).unwrap();
    folder
}

fn names_in(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut names = Vec::from_iter(entries.flat_map(|it| it.file_name().into_string()));
    names.sort();
    names
}

/// A club whose admin is in the server's variables, and whose files are named by whole paths, as a package's are.
async fn club_with_backup() -> (Folder, Daemon) {
    let club = Folder::with("");
    let [key, database, members] = ["key", "game.db", "friends"].map(|name| club.path(name));
    club.configure(&format!(
        "Host-Key = {key:?}\ndatabase = {database:?}\nmembers_file = {members:?} # our people\n\
         [site]\nname = 'Chess Club'"
    ));
    club.write("friends", &public_key("ada"));
    let admins = [("SSH2048_ADMINS", format!("['{}']", public_key("boss")))];
    let daemon = Daemon::start(club.command().envs(admins)).await;
    daemon.player("ada").await.run("name lovelace").await.ok();
    let mut backup = club.command();
    backup.args(["backup", "-"]);
    backup.stdout(File::create(club.path("site.db")).unwrap());
    let piped = Outcome::from(backup.output().unwrap());
    assert_has(&piped.errors, "holds the host key");
    piped.ok();
    (club, daemon)
}

fn run_on_input(folder: &Folder, command: &str, input: &Path) -> Outcome {
    let mut run = folder.command();
    run.args([command, "-"]).stdin(File::open(input).unwrap());
    run.output().unwrap().into()
}

#[tokio::test]
async fn a_piped_backup_makes_the_same_site_in_an_empty_folder_beside_the_running_one() {
    let (club, _running) = club_with_backup().await;
    let folder = empty_folder();
    run_on_input(&folder, "verify", &club.path("site.db")).ok();
    let said = run_on_input(&folder, "restore", &club.path("site.db")).ok();
    for place in [
        "config.toml",
        "keys/host_ed25519",
        "members.keys",
        "data/ssh2048.db",
    ] {
        assert_has(&said, place);
        assert!(folder.path(place).exists(), "{place}");
    }
    let key = fs::read(folder.path("keys/host_ed25519")).unwrap();
    assert_eq!(key, fs::read(club.path("key")).unwrap());
    assert_has(
        &fs::read_to_string(folder.path("config.toml")).unwrap(),
        "# our people",
    );

    let daemon = folder.serve().await;
    assert_closed(*daemon).await;
    let ada = daemon.player("ada").await;
    assert_eq!(ada.json("me").await["name"], "lovelace");
    assert_has(&ada.run("help").await.ok(), "Chess Club");
    daemon.player("boss").await.run("admin who").await.ok();
    let left = "SELECT COUNT(*) FROM sqlite_schema WHERE name = 'site_files'";
    assert_eq!(number(&mut folder.database().await, left).await, 0);
}

#[tokio::test]
async fn a_restore_overwrites_nothing_and_a_refused_one_leaves_nothing() {
    let (club, _running) = club_with_backup().await;
    let backup = club.path("site.db");
    let folder = Folder::with_host_key("");
    let own = || ["config.toml", "keys/host_ed25519"].map(|it| fs::read(folder.path(it)).unwrap());
    let before = own();
    let said = folder.run(&["restore", backup.to_str().unwrap()]).ok();
    assert_has(&said, "mv keys/host_ed25519.restored keys/host_ed25519");
    assert_has(&said, "mv config.toml.restored config.toml");
    assert_eq!(own(), before);

    fs::remove_file(folder.path("config.toml.restored")).unwrap();
    let names = names_in(&folder.path(""));
    run_on_input(&folder, "restore", &backup).fails(1, "nothing is ever overwritten");
    assert_eq!(names_in(&folder.path("")), names);

    let whole = fs::read(&backup).unwrap();
    fs::write(&backup, &whole[..whole.len() / 2]).unwrap();
    let folder = empty_folder();
    run_on_input(&folder, "restore", &backup).fails(1, "damaged");
    folder.run(&["restore", "-"]).fails(1, "no backup came");
    assert_eq!(names_in(&folder.path("")), [""; 0]);
}

#[tokio::test]
async fn each_releases_backup_is_restored_in_an_empty_folder() {
    let kept = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/releases");
    for (file, has_key) in [
        ("0.1.0.db", false),
        ("0.2.0.db", false),
        ("0.3.0.backup.db", true),
    ] {
        let folder = empty_folder();
        let said = run_on_input(&folder, "restore", &kept.join(file)).ok();
        assert_eq!(said.contains("has no host key"), !has_key, "{said}");
        assert_has(&folder.run(&["verify"]).ok(), "Every score follows");
        assert_eq!(folder.run(&["check"]).status == Some(0), has_key);
    }
}

#[tokio::test]
async fn init_makes_a_club_once_and_overwrites_nothing() {
    let folder = empty_folder();
    folder.write("id", &private_key("boss"));
    folder
        .run(&["init", "--admin", "id"])
        .fails(1, "ends in .pub");
    assert_eq!(names_in(&folder.path("")), ["id"]);
    folder.write(
        "id.pub",
        &format!("\u{feff}{} \"Boss\"\r\n", public_key("boss")),
    );
    let said = folder.run(&["init", "--members", "--admin", "id.pub"]).ok();
    assert_has(&said, "ssh2048 admin add NAME");
    let settings = fs::read_to_string(folder.path("config.toml")).unwrap();
    assert_has(&settings, "# Who may run");
    folder
        .run(&["init"])
        .fails(1, "nothing is ever overwritten");
    assert_eq!(
        fs::read_to_string(folder.path("config.toml")).unwrap(),
        settings
    );

    let daemon = Daemon::start(folder.command().args(["--listen", "127.0.0.1:0"])).await;
    let fingerprint = said.split_whitespace().find(|it| it.starts_with("SHA256:"));
    assert_has(&daemon.log(), fingerprint.unwrap());
    assert_closed(*daemon).await;
    daemon.player("boss").await.run("admin who").await.ok();
}

async fn status(site: &Site) -> Value {
    site.player("boss").await.json("admin status").await
}

/// Lets a day pass, and waits until the status has changed in this field.
async fn next_day(site: &Site, field: &str) {
    let before = status(site).await[field].clone();
    site.clock.advance(minutes(24 * 60));
    eventually(field, async || status(site).await[field] != before).await;
}

#[tokio::test]
async fn the_server_writes_one_a_day_and_deletes_only_its_own_older_good_ones() {
    let scratch = empty_folder();
    let shelf = scratch.path("");
    let others = [
        "backup-2020-01-01.db",
        "ssh2048-00000000-2020-01-01T000000Z.db",
    ];
    others
        .iter()
        .for_each(|name| scratch.write(name, "another's"));
    let mut site = Site::stopped(|config| {
        config.backups.folder = Some(shelf.clone());
        config.backups.keep = 2;
    })
    .await;
    let own = || {
        Vec::from_iter(
            names_in(&shelf)
                .into_iter()
                .filter(|it| !others.contains(&&**it)),
        )
    };
    site.measures("backup_age_seconds 0.0").await;
    let first = own();
    site.terminal("ada", "").await.quit_after_moves(5).await;
    site.clock.advance(minutes(60));
    site.restart().await;
    site.measures("backup_age_seconds 3600.0").await;
    assert_eq!((own(), first.len()), (first.clone(), 1));

    next_day(&site, "last_backup").await;
    next_day(&site, "last_backup").await;
    let good = own();
    assert!(good.len() == 2 && !good.contains(&first[0]), "{good:?}");
    assert_has(&scratch.run(&["verify", &good[1]]).ok(), "Replayed 1 game");

    let cheat = "UPDATE games SET score = 99; UPDATE progress SET score = 99";
    execute(&mut site.database().await, cheat).await;
    next_day(&site, "backup_error").await;
    site.measures("backup_age_seconds 86400.0").await;
    assert_eq!(own()[..2], good);
    assert!(own()[2].ends_with(".damaged.db"));
    fs::remove_file(&site.config.host_key).unwrap();
    site.clock.advance(minutes(24 * 60));
    let is_missed = async || status(&site).await.to_string().contains("it lacks");
    eventually("the host key is missed", is_missed).await;
    assert_eq!(own()[..2], good);
    assert!(others.iter().all(|name| scratch.path(name).exists()));
}

#[tokio::test]
async fn a_failed_backup_shows_and_hurts_no_game_and_a_reload_tries_again() {
    let folder = Folder::with("metrics_listen = '127.0.0.1:0'\n[backups]\nfolder = 'shelf/'");
    folder.write("shelf", "a file in the way");
    assert_has(&folder.run(&["check"]).ok(), "the daily backups will fail");
    let daemon = folder.serve().await;
    let status = || folder.run(&["admin", "status"]).ok();
    eventually("it fails", async || {
        status().contains("cannot back up to shelf")
    })
    .await;
    let metrics = daemon.metrics().await;
    assert_eq!(metric(metrics, "backup_age_seconds").await, f64::INFINITY);
    daemon.terminal("ada", "").await.quit_after_moves(3).await;

    fs::remove_file(folder.path("shelf")).unwrap();
    daemon.signal(Signal::HUP);
    eventually("it is made", async || {
        metric(metrics, "backup_age_seconds").await < 60.0
    })
    .await;
    assert!(!status().contains("backup error"));

    fs::remove_dir_all(folder.path("shelf")).unwrap();
    daemon.signal(Signal::HUP);
    let has_one = async || {
        names_in(&folder.path("shelf"))
            .iter()
            .any(|it| it.ends_with("Z.db"))
    };
    eventually("an emptied folder gets one at once", has_one).await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn one_server_of_a_site_writes_it_and_it_is_restored_without_postgres() {
    let database = new_postgres().await;
    let settings = format!("database = '{database}'\nmetrics_listen = '127.0.0.1:0'");
    let folder = Folder::with_host_key(&settings);
    let _oldest_has_no_folder = folder.serve().await;
    let mut servers = Vec::new();
    for shelf in ["one", "two"] {
        let mut command = folder.command();
        servers.push(Daemon::spawn(command.env("SSH2048_BACKUPS__FOLDER", shelf)));
    }
    for server in &servers {
        let metrics = server.metrics().await;
        let is_known = async || {
            let page = http_get(metrics.0, "/metrics").await;
            page.contains("\nssh2048_backup_age_seconds ") && !page.contains("age_seconds inf")
        };
        eventually("each server knows of it", is_known).await;
    }
    let files = ["one", "two"].map(|shelf| folder.path(shelf));
    let files = files
        .iter()
        .flat_map(|it| names_in(it).into_iter().map(|name| it.join(name)));
    let [file] = &Vec::from_iter(files)[..] else {
        panic!("there must be one backup")
    };

    let copy = empty_folder();
    assert_has(
        &run_on_input(&copy, "restore", file).ok(),
        "fit this place: database",
    );
    assert_has(&copy.serve().await.log(), "database=data/ssh2048.db");
}

#[tokio::test]
async fn the_status_and_the_metrics_have_the_version_the_races_a_drain_and_the_size() {
    let site = Site::start().await;
    site.measures(&format!(
        "build_info{{version=\"{}\"}} 1",
        env!("CARGO_PKG_VERSION")
    ))
    .await;
    site.measures("races 0.0").await;
    let _runners = crate::races::ratings::lopsided_match(&site, "ada", "bob").await;
    site.measures("races 1.0").await;
    site.measures("draining 0.0").await;
    site.player("boss").await.run("admin drain").await.ok();
    site.measures("draining 1.0").await;
    let status = status(&site).await;
    assert_eq!(status["races"], 1);
    let size = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size";
    let size = number(&mut site.database().await, size).await;
    assert!((size / 2..=size).contains(&status["database_bytes"].as_i64().unwrap()));
}
