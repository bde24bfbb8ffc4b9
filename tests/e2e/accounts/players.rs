//! Keys, guests, and the commands that print.

use ssh2048::game::{Board, Direction, Mode};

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
async fn wrong_usage_exits_2_and_a_refusal_exits_1() {
    let site = Site::start().await;
    let ada = site.player("ada").await;
    assert_has(&ada.run("help").await.ok(), "practice [MODE] [--board B]");
    for (command, status, words) in [
        ("frobnicate", 2, "help"),
        (
            "dialy",
            2,
            "There is no command `dialy`. Did you mean `daily`?",
        ),
        ("top --limt 5", 2, "Did you mean `--limit`?"),
        ("me too", 2, "`too` is one word too many"),
        ("5x5", 2, "Did you mean `play 5x5`?"),
        ("name", 2, "This needs NEW.\n"),
        ("private maybe", 2, "private [on|off]"),
        ("race a\u{202e}b", 2, "`a?b`"),
        ("top 7x7", 2, "classic, 3x3"),
        ("top --limit 0", 2, "from 1 to 1000"),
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
    assert_eq!(ada.json("TOP Classic").await, ada.json("top").await);
    let with_terminal = ada.open("help").await;
    with_terminal.ends().await;
    assert!(!with_terminal.raw().replace("\r\n", "").contains('\n'));
}

#[tokio::test]
async fn each_tool_that_is_pointed_at_the_port_gets_one_sentence() {
    let site = Site::start().await;
    let ada = site.player("ada").await;
    for (line, words) in [
        (
            "mosh-server 'new' '-c' '256' '-s' '-l' 'LANG=C.UTF-8'",
            "mosh",
        ),
        (
            "sh -c '[ -n \"$SSH_CONNECTION\" ]' ; mosh-server new",
            "mosh",
        ),
        (
            "rsync --server -vlogDtpre.iLsfxCIvu . /",
            "no files to copy",
        ),
        ("scp -t -- /", "no files to copy"),
        ("git-upload-pack '/game.git'", "no repositories"),
        ("exec sh -c 'cat >> .ssh/authorized_keys'", "ssh-copy-id"),
        ("/bin/sh -c 'echo ~ && sleep 0'", "no shell"),
        ("bash", "no shell"),
    ] {
        let outcome = ada.run(line).await;
        assert_eq!(outcome.errors.lines().count(), 1, "{outcome:?}");
        assert_has(&outcome.errors, words);
        assert!(outcome.output.is_empty() && outcome.status != Some(0));
    }
}

#[tokio::test]
async fn an_ml_dsa_key_is_an_account_like_any_other() {
    use russh::keys::{Algorithm, PrivateKey};
    let site = Site::start().await;
    for kind in [Algorithm::MlDsa44Ed25519, Algorithm::MlDsa87P384] {
        let key = PrivateKey::random(&mut rand::rng(), kind).unwrap();
        let log_in = async |user| {
            let connection = Ssh::over(site.socket_from(1).await, Default::default()).await;
            connection.with_private_key(user, key.clone()).await
        };
        let name = format!("q{}", rand::random::<u32>());
        log_in("first")
            .await
            .run(&format!("name {name}"))
            .await
            .ok();
        let me = log_in("second").await.json("me").await;
        assert_eq!((&me["name"], &me["guest"]), (&json!(name), &json!(false)));
    }
}

#[tokio::test]
async fn a_game_that_ended_in_the_other_terminal_is_not_silently_replaced() {
    let site = Site::start().await;
    let first = site.terminal("ada", "").await;
    first.make_moves(2).await;
    let second = site.terminal("ada", "").await;
    first.shows("another terminal").await;
    second.mash().await;
    second.shows("Game over").await;
    first
        .reach("\r", "That game ended in the other terminal")
        .await;
    first.counts("MOVES", 0).await;
}

#[tokio::test]
async fn one_person_on_many_terminals_is_counted_once() {
    let site = Site::start().await;
    let bob = site.terminal("bob", "").await;
    bob.make_moves(1).await;
    let mut terminals = Vec::new();
    for command in [
        "",
        "play 3x3",
        "daily",
        "practice",
        "watch bob",
        "watch bob",
    ] {
        terminals.push(site.terminal("ada", command).await);
    }
    site.measures("playing 7.0").await;
    bob.make_moves(1).await;
    bob.shows("1 watching").await;
    terminals[3].reach("?", "Slide").await;
    terminals[3].shows("2 playing").await;
    let status = site.player("boss").await.json("admin status").await;
    assert_eq!(status["playing"], 2);
}
