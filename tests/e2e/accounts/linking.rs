//! One player, many keys.

use crate::support::*;

async fn link_command(host: &Ssh) -> String {
    format!("link {}", text(&host.json("link").await["code"]))
}

#[tokio::test]
async fn a_code_joins_a_key_once_and_for_ten_minutes() {
    let mut site = Site::start().await;
    let ada = site.player("ada").await;
    let laptop = site.player("laptop").await;
    let stale = link_command(&ada).await;
    site.clock.advance(minutes(10));
    laptop.run(&stale).await.fails(1, "expired");
    let link = link_command(&ada).await;
    ada.run(&link).await.fails(1, "that player already");
    assert_has(
        &laptop
            .run(&link.to_uppercase().replace("LINK", "link"))
            .await
            .ok(),
        "You now play as ada",
    );
    site.player("third").await.run(&link).await.fails(1, "used");

    site.restart().await;
    let ada = site.player("ada").await;
    let laptop = site.terminal("laptop", "").await;
    assert_eq!(laptop.ssh.json("me").await["name"], "ada");
    let keys = column(&ada.json("keys").await, "fingerprint");
    ada.run(&format!("unlink {}", text(&keys[1]))).await.ok();
    assert_eq!(laptop.ends().await, Some(1));
    assert_eq!(laptop.ssh.json("me").await["name"], "laptop");
    ada.run(&format!("unlink {}", text(&keys[0])))
        .await
        .fails(1, "only way in");
}

#[tokio::test]
async fn a_guest_becomes_a_keyed_player() {
    let site = Site::start().await;
    let guest = site.keyless("guest").await.screen("").await;
    guest.make_moves(3).await;
    guest.choose("Link").await;
    guest.shows("127.0.0.1 link ").await;
    let keyed = site.player("ada").await;
    keyed
        .run(&format!("link {}", guest.word_after("127.0.0.1 link ")))
        .await
        .ok();
    let me = keyed.json("me").await;
    assert_eq!(
        (&me["guest"], &me["game"]["moves"]),
        (&json!(false), &json!(3))
    );
}

#[tokio::test]
async fn a_joiner_with_games_must_agree_and_the_earlier_attempt_ranks() {
    let mut site = Site::start().await;
    let early = site.terminal("joiner", "daily").await;
    early.make_moves(5).await;
    let earlier = early.ssh.game().await["id"].clone();
    site.terminal("joiner", "").await.make_moves(20).await;
    site.clock.advance(minutes(1));
    let host = site.terminal("host", "daily").await;
    host.make_moves(30).await;

    let link = link_command(&host.ssh).await;
    early
        .ssh
        .run(&link)
        .await
        .fails(1, "host would take in joiner");
    early.ssh.run(&format!("{link} --yes")).await.ok();
    early.ends().await;
    for _ in 0..2 {
        let joiner = site.player("joiner").await;
        assert_eq!(
            column(&joiner.json("games").await, "over"),
            json!([true, true, true])
        );
        assert_eq!(
            column(&joiner.json("top daily").await, "game"),
            json!([earlier])
        );
        assert_eq!(column(&joiner.json("top").await, "name"), json!(["host"]));
        site.restart().await;
    }
}

#[tokio::test]
async fn guessing_codes_is_limited() {
    let site = Site::start().await;
    let link = link_command(&site.player("ada").await).await;
    let guesser = site.player("eve").await;
    for guess in 0..10 {
        guesser
            .run(&format!("link guess{guess}"))
            .await
            .fails(1, "unknown");
    }
    guesser.run(&link).await.fails(1, "Too many tries");
}

#[tokio::test]
async fn forget_deletes_the_player_and_their_games() {
    let mut site = Site::start().await;
    let ada = site.terminal("ada", "").await;
    ada.mash().await;
    ada.shows("Game over").await;
    site.restart().await;
    let ada = site.terminal("ada", "").await;
    ada.make_moves(2).await;
    ada.ssh.run("forget").await.fails(1, "--yes");
    ada.ssh.run("forget --yes").await.ok();
    assert_eq!(ada.ends().await, Some(1));
    assert_eq!(ada.ssh.json("top").await, json!([]));
    site.stop().await;
    for table in ["players", "credentials", "games", "pieces"] {
        assert_eq!(
            number(
                &mut site.database().await,
                &format!("SELECT COUNT(*) FROM {table}")
            )
            .await,
            0
        );
    }
}

#[tokio::test]
async fn a_link_to_a_player_who_is_being_forgotten_is_not_called_an_outage() {
    let site = Site::start().await;
    for round in 0..10 {
        let host = site.player(&format!("host{round}")).await;
        let joiner = site.player_from(2 + round, &format!("joiner{round}")).await;
        let link = link_command(&host).await;
        let (linked, forgotten) = tokio::join!(joiner.run(&link), host.run("forget --yes"));
        forgotten.ok();
        if linked.status != Some(0) {
            linked.fails(1, "its player is gone");
        }
    }
}
