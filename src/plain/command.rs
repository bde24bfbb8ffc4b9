//! What a line means.

use unicode_normalization::UnicodeNormalization;

use crate::game::Direction;
use crate::term::Key;
use crate::text::{Language, names};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum PlainCommand {
    Move(Direction),
    Board,
    /// From 1. It is `None` if no number follows the word.
    Row(Option<usize>),
    Column(Option<usize>),
    Score,
    Top,
    New,
    Help,
    Quit,
    /// An empty line.
    Nothing,
    Unknown,
}

impl PlainCommand {
    pub fn parse(line: &str, language: Language) -> PlainCommand {
        // An input method may type full-width letters, digits and spaces.
        let line = line.nfkc().collect::<String>().to_lowercase();
        let word_end = line.find(|c: char| c.is_ascii_digit());
        let (word, number) = line.split_at(word_end.unwrap_or(line.len()));
        let number = number.trim();
        match word.trim() {
            "row" => PlainCommand::Row(number.parse().ok()),
            "column" | "col" => PlainCommand::Column(number.parse().ok()),
            _ if !number.is_empty() => PlainCommand::Unknown,
            "" => PlainCommand::Nothing,
            "board" => PlainCommand::Board,
            "score" => PlainCommand::Score,
            "top" => PlainCommand::Top,
            "new" => PlainCommand::New,
            "help" | "?" => PlainCommand::Help,
            "quit" | "exit" | "q" => PlainCommand::Quit,
            word => direction(word, language).map_or(PlainCommand::Unknown, PlainCommand::Move),
        }
    }
}

/// From its name in English or in the player's language, or from its `wasd` key.
fn direction(word: &str, language: Language) -> Option<Direction> {
    if let Ok(letter) = word.parse()
        && let key @ Key::Char('w' | 'a' | 's' | 'd') = Key::Char(letter).on_latin_keyboard()
    {
        return key.direction();
    }
    let is_named = |&direction: &Direction| {
        word == direction.name() || word == names::direction(direction).translate(language)
    };
    Direction::ALL.into_iter().find(is_named)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_are_read_as_people_type_them() {
        let left = PlainCommand::Move(Direction::Left);
        for (line, command) in [
            (" LEFT ", left),
            ("Ａ", left),
            ("ф", left),
            ("左", left),
            ("Row　２", PlainCommand::Row(Some(2))),
            ("column3", PlainCommand::Column(Some(3))),
            ("row", PlainCommand::Row(None)),
            ("left 2", PlainCommand::Unknown),
            ("l", PlainCommand::Unknown),
            (" ", PlainCommand::Nothing),
        ] {
            let chinese = "zh".parse().unwrap();
            assert_eq!(PlainCommand::parse(line, chinese), command, "{line}");
        }
    }
}
