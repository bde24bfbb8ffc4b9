//! Moves and boards as sentences.

use crate::game::{Board, Game, Turn, value_of};
use crate::text::{Message, Text, names};

/// Says what merged, the score and the new tile. `game` is as it stands after the move.
pub(super) fn turn(turn: &Turn, game: &Game) -> Text {
    let sentence = match list(merged_tiles(turn, game)) {
        Some(tiles) => Message::PlainMerged.with("tiles", tiles),
        None => Message::PlainMoved.into(),
    };
    sentence
        .with("direction", names::direction(turn.dir))
        .with("score", game.score())
        .with("tile", turn.tile.value.to_string())
        .with("row", turn.tile.row + 1)
        .with("column", turn.tile.col + 1)
}

pub(super) fn board(board: &Board) -> Vec<Text> {
    let rows = (1..=board.size()).filter_map(|number| row(board, number));
    rows.collect()
}

/// Describes a row. Rows count from 1, at the top.
pub(super) fn row(board: &Board, number: usize) -> Option<Text> {
    let rows = board.rows();
    let tiles = list(rows.get(number.checked_sub(1)?)?.iter().copied())?;
    Some(Message::PlainRow.with("row", number).with("tiles", tiles))
}

/// Describes a column. Columns count from 1, at the left.
pub(super) fn column(board: &Board, number: usize) -> Option<Text> {
    let index = number.checked_sub(1)?;
    let rows = board.rows();
    let tiles = list(rows.iter().filter_map(|row| row.get(index).copied()))?;
    let sentence = Message::PlainColumn.with("column", number);
    Some(sentence.with("tiles", tiles))
}

/// Lists the tiles that the merges made, largest first.
fn merged_tiles(turn: &Turn, game: &Game) -> Vec<u64> {
    let value_in = |cell: usize| value_of(game.board().exponents()[cell]);
    let cells = turn.before.merged_cells(game.mode(), turn.dir);
    let mut merged: Vec<_> = cells.into_iter().map(value_in).collect();
    merged.sort_unstable_by(|a, b| b.cmp(a));
    merged
}

/// Joins tiles into a phrase, in which 0 is an empty cell. Returns `None` if there are no values.
fn list(values: impl IntoIterator<Item = u64>) -> Option<Text> {
    let name = |value: u64| match value {
        0 => Text::from(Message::PlainEmpty),
        _ => value.to_string().into(),
    };
    let join = |start: Text, next: Text| Message::PlainList.with("start", start).with("next", next);
    values.into_iter().map(name).reduce(join)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Direction, Mode, Seed};

    #[test]
    fn a_move_names_the_tiles_that_it_made() {
        let start = "2,2,4,4/8,0,0,8/0,2,0,0/0,0,0,0".parse().unwrap();
        let mut game = Game::from_board(Mode::Classic, Seed::from([1; 32]), start).unwrap();
        let played = game.play(Direction::Left).unwrap();
        let sentence = turn(&played, &game).to_string();
        assert!(
            sentence.starts_with("Moved left; merged 16, 8, 4; score 28; new "),
            "{sentence}"
        );
        let first_column = column(&start, 1).unwrap().to_string();
        assert_eq!(first_column, "Column 1: 2, 8, empty, empty.");
        assert_eq!([row(&start, 0), column(&start, 5)], [None, None]);
    }
}
