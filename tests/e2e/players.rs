//! Keys, guests, names, and the commands that print.

use ssh2048::game::{Board, Direction, Mode};
use unicode_width::UnicodeWidthStr;

use crate::support::*;

#[tokio::test]
async fn a_guest_resumes_with_a_pass_that_is_stored_hashed() {
    let mut site = Site::start().await;
    let guest = site.keyless("root").await.screen("").await;
    guest.make_moves(3).await;
    let me = guest.ssh.json("me").await;
    guest.reach("?", "guest-").await;
    let pass = format!("guest-{}", guest.word_after("guest-"));
    assert!(
        guest.raw().find(&pass) < guest.raw().find("\x1b[?1049h"),
        "the pass comes before the game"
    );
    guest.quit().await;
    assert_has(
        &guest.text(),
        &format!("Come back with:  ssh -p {} {pass}@127.0.0.1", site.0),
    );
    assert!(me["guest"] == true && me["name"] != "root");

    site.restart().await;
    let back = site.keyless(&pass).await;
    assert_eq!(back.json("me").await, me);
    assert_eq!(back.json("top").await[0]["name"], me["name"]);
    let hashed = format!(
        "SELECT COUNT(*) FROM credentials WHERE credential NOT LIKE '%{}%'",
        &pass[6..]
    );
    assert_eq!(number(&mut site.database().await, &hashed).await, 1);
    site.keyless("guest-0123456789abcdef")
        .await
        .run("me")
        .await
        .fails(1, "pass is unknown");
}

#[tokio::test]
async fn a_guest_who_renames_and_interrupts_at_once_is_told_their_pass() {
    let site = Site::start().await;
    let guest = site.keyless("root").await.screen("").await;
    guest.choose("Name").await;
    guest.shows("call you?").await;
    guest.press("lovelace\r\x03").await;
    assert_eq!(guest.ends().await, Some(0));
    assert_has(&guest.text(), "Thanks for playing, lovelace.");
    let with_pass = format!("Come back with:  ssh -p {} guest-", site.0);
    assert_has(&guest.text(), &with_pass);
}

#[tokio::test]
async fn a_key_is_the_account_whatever_the_user_name_but_guest() {
    let site = Site::start().await;
    site.player("ada").await.run("name lovelace").await.ok();
    let login = async |user| {
        Ssh::over(site.socket_from(1).await, Default::default())
            .await
            .with_key(user, "ada")
            .await
    };
    assert_eq!(login("someone").await.json("me").await["name"], "lovelace");
    assert_eq!(login("guest").await.json("me").await["guest"], true);
    assert_ne!(
        site.player("lovelace").await.json("me").await["name"],
        "lovelace"
    );
}

#[tokio::test]
async fn a_visitor_who_does_nothing_leaves_nothing() {
    let mut site = Site::start().await;
    for command in ["", "daily", "practice"] {
        let visitor = site.terminal("ada", command).await;
        visitor.reach("t", "leaderboard").await;
        visitor.ssh.run("name x").await.fails(1, "too short");
        visitor.quit().await;
    }
    site.keyless("guest").await.run("top").await.ok();
    site.stop().await;
    let rows = "SELECT (SELECT COUNT(*) FROM players) + (SELECT COUNT(*) FROM games)";
    assert_eq!(number(&mut site.database().await, rows).await, 0);
}

#[tokio::test]
async fn a_second_terminal_takes_the_game_and_the_first_takes_it_back() {
    let site = Site::start().await;
    let first = site.terminal("ada", "").await;
    first.make_moves(2).await;
    first.ssh.run("top").await.ok();
    first.make_moves(1).await;
    let second = site.terminal("ada", "").await;
    first.shows("another terminal").await;
    first.press("wasd").await;
    second.make_moves(1).await;
    first.press("\r").await;
    second.shows("another terminal").await;
    first.counts("MOVES", 4).await;
}

#[tokio::test]
async fn a_new_game_ends_the_old_one_which_keeps_its_score_and_replay() {
    let mut site = Site::start().await;
    let ada = site.terminal("ada", "").await;
    ada.make_moves(20).await;
    let old = ada.ssh.game().await;
    ada.press("nyny").await;
    ada.counts("MOVES", 0).await;
    site.restart().await;

    let ada = site.player("ada").await;
    assert_eq!(
        column(&ada.json("games").await, "over"),
        json!([false, true])
    );
    let row = json!({
        "rank": 1, "name": "ada", "score": old["score"], "max_tile": old["max_tile"],
        "moves": 20, "game": old["id"], "live": false,
    });
    assert_eq!(ada.json("top").await, json!([row]));

    // The replay alone is enough to rebuild the game.
    let replay = ada.json(&format!("replay {}", text(&old["id"]))).await;
    let place = |mut cells: Vec<u8>, tile: &Value| {
        let field = |name: &str| tile[name].as_u64().unwrap();
        cells[(4 * field("row") + field("col")) as usize] = field("value").ilog2() as u8;
        cells
    };
    let mut cells = replay["start"]
        .as_array()
        .unwrap()
        .iter()
        .fold(vec![0; 16], place);
    let mut score = 0;
    for made in replay["moves"].as_array().unwrap() {
        let dir = Direction::ALL
            .into_iter()
            .find(|dir| made["dir"] == dir.name())
            .unwrap();
        let (board, points) = Board::try_from(cells)
            .unwrap()
            .shift(Mode::Classic, dir)
            .unwrap();
        cells = place(board.into(), &made["tile"]);
        score += points;
    }
    assert_eq!(
        json!([Board::try_from(cells).unwrap().rows(), score]),
        json!([old["board"], old["score"]])
    );
    assert!(!replay.to_string().contains("seed"));
}

#[tokio::test]
async fn a_long_pause_counts_ten_seconds() {
    let site = Site::start().await;
    let ada = site.terminal("ada", "").await;
    ada.make_moves(1).await;
    site.clock.advance(minutes(5));
    ada.make_moves(1).await;
    let times = column(
        &ada.ssh
            .json(&format!("replay {}", text(&ada.ssh.game().await["id"])))
            .await["moves"],
        "ms",
    );
    assert_eq!(
        times[1].as_u64().unwrap() - times[0].as_u64().unwrap(),
        10_000
    );
}

#[tokio::test]
async fn ties_go_to_whoever_got_there_first() {
    let mut site = Site::start().await;
    // Two players of one daily who make the same moves make the same score.
    let late = site.terminal("late", "daily").await;
    let early = site.terminal("early", "daily").await;
    early.make_moves(10).await;
    site.clock.advance(minutes(1));
    late.make_moves(10).await;
    site.restart().await;
    let top = site.player("ada").await.json("top daily").await;
    assert_eq!(
        (column(&top, "name"), &top[0]["score"]),
        (json!(["early", "late"]), &top[1]["score"])
    );
}

#[tokio::test]
async fn half_width_kana_in_a_name_push_nothing_off_the_screen() {
    let site = Site::start().await;
    let player = site.terminal("kana", "").await;
    player.ssh.run("name ｶﾞｷﾞｸﾞｹﾞｺﾞｻﾞｼﾞｽﾞ").await.ok();
    player.make_moves(12).await;
    let score = player.seen().figure("SCORE").unwrap();
    let has_score = |line: &str| {
        let after_name = line.split_once('●').filter(|(name, _)| name.contains("ｶﾞ"));
        after_name.is_some_and(|(_, rest)| rest.split_whitespace().next() == Some(&score))
    };
    player
        .until("the score beside the name", |seen| {
            seen.text().lines().any(has_score)
        })
        .await;
    player.shows("1 playing").await;
}

#[tokio::test]
async fn names_in_any_script_line_up_and_cannot_be_imitated() {
    let site = Site::with(|config| config.blocked_names = vec!["darn".into()]).await;
    let ming = site.terminal("ming", "").await;
    let jose = site.terminal("jose", "").await;
    ming.choose("Name").await;
    ming.reach("小明x\x7f\r", "You are now 小明.").await;
    jose.ssh.run("name Jose\u{301}").await.ok();
    for player in [&ming, &jose] {
        player.make_moves(1).await;
    }
    jose.shows("小明").await;
    jose.shows("José").await;
    let panel: Vec<_> = jose
        .text()
        .lines()
        .filter(|line| line.contains(" ● ") && !line.contains("TOP"))
        .map(|line| line.trim_end().width())
        .collect();
    assert_eq!(panel, [78, 78], "{}", jose.text());

    let other = site.player("other").await;
    for (name, reason) in [
        ("JOSÉ", "taken"),
        ("J\u{43e}sé", "taken"),
        ("a\x1b[2J", "Control characters"),
        ("a\u{202e}b", "Direction overrides"),
        ("a\u{200d}b", "Invisible"),
        ("two words", "no spaces"),
        ("guest-1", "cannot start"),
        ("xD.\u{430}RNx", "not allowed"),
    ] {
        other.run(&format!("name {name}")).await.fails(1, reason);
    }
    assert_eq!(other.json("name x');--").await["name"], "x');--");
    assert_ne!(
        site.player("darnit").await.json("me").await["name"],
        "darnit"
    );
}

#[tokio::test]
async fn wrong_usage_exits_2_and_a_refusal_exits_1() {
    let site = Site::start().await;
    let ada = site.player("ada").await;
    assert_has(&ada.run("help").await.ok(), "practice [MODE] [--board B]");
    for (command, status, words) in [
        ("frobnicate", 2, "help"),
        ("top 7x7", 2, "classic, 3x3"),
        ("top --limit 0", 2, "1..=1000"),
        ("practice --board 2,3/0,0", 2, "3 to 6 rows"),
        ("practice --board 2,0,0/0,3,0/0,0,0", 2, "row 2, cell 2"),
        ("practice 5x5 --board 2,0,0/0,0,0/0,0,0", 2, "5 rows of 5"),
        ("race a;b", 2, "letters, digits"),
        ("games nobody", 1, "No player has that name"),
        ("replay nonsense --json", 1, "No game has that id"),
        ("replay 9-9 --json", 1, "No game has that id"),
    ] {
        ada.run(command).await.fails(status, words);
    }
    let with_terminal = ada.open("help").await;
    with_terminal.ends().await;
    assert!(!with_terminal.raw().replace("\r\n", "").contains('\n'));
}
