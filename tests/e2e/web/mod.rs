//! The web site.

mod browser;
mod limits;
mod links;
mod live;
mod pages;
mod reconnecting;
mod tables;
mod visibility;

use crate::support::*;

/// Has these players run a race in a room, in which the first scores most. Gives its code.
pub async fn finished_race(site: &Site, names: [&str; 2]) -> (String, [Terminal; 2]) {
    let first = site.terminal(names[0], "race club").await;
    let runners = [first, site.terminal(names[1], "race club").await];
    for runner in &runners {
        runner.press("\r").await;
    }
    runners[0].shows("Starting in").await;
    site.clock.advance(seconds(3));
    runners[0].hides("Starting in").await;
    runners[0].make_moves(12).await;
    site.clock.advance(minutes(3));
    runners[0].shows("You win!").await;
    let races = runners[0].ssh.json("races").await;
    (text(&races[0]["code"]).to_owned(), runners)
}

/// The values of the tiles on a page's board, in reading order.
fn tiles_on(html: &str) -> Vec<u64> {
    let (_, from_board) = html.split_once("class=\"board\"").expect("a board");
    let (board, _) = from_board.split_once("</table>").unwrap();
    let values = attributes(board, "data-tile");
    values.iter().map(|value| value.parse().unwrap()).collect()
}

fn tiles_of(board: ssh2048::game::Board) -> Vec<u64> {
    board.tiles().map(|tile| tile.value).collect()
}
