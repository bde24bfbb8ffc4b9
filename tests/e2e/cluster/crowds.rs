//! A crowd that arrives at once, on two servers whose database is far away.

use std::time::Duration;

use futures_util::future::join_all;
use url::Url;

use crate::support::*;

const CROWD: usize = 120;

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn nobody_is_refused_and_everyone_is_in_one_race() {
    let direct = new_postgres().await;
    let mut url = Url::parse(&direct).unwrap();
    let relay = Relay::with_round_trip(url.port().unwrap(), Duration::from_millis(10)).await;
    url.set_port(Some(relay.port.0)).unwrap();
    let folder = Folder::with(&format!("database = '{url}'"));
    let servers = [folder.serve().await, folder.serve().await];

    let arrive = async |number: usize| {
        let (command, text) = match number % 3 {
            0 => (format!("race room{}", number % 4), "RUNNERS"),
            1 => ("race".to_owned(), "A rated race"),
            _ => ("daily".to_owned(), "SCORE"),
        };
        let server = &servers[number / 12 % 2];
        let player = server
            .player_from(1 + number as u8, &format!("player{number}"))
            .await;
        let terminal = player.open(&command).await;
        terminal.shows(text).await;
        (player, terminal)
    };
    let _crowd = join_all((0..CROWD).map(arrive)).await;

    let third = CROWD as i64 / 3;
    for (query, count) in [
        ("SELECT COUNT(*) FROM races WHERE room <> ''", 4),
        (
            "SELECT COUNT(*) FROM entrants JOIN races ON id = race WHERE room <> ''",
            third,
        ),
        (
            "SELECT COUNT(*) FROM entrants JOIN races ON id = race WHERE rated = 1",
            third,
        ),
        ("SELECT COUNT(DISTINCT player) FROM entrants", 2 * third),
    ] {
        assert_eq!(postgres_number(&direct, query).await, count, "{query}");
    }
}
