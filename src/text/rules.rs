//! Each kind of game in a sentence.

use crate::game::Mode;
use crate::model::leaderboard::Category;

pub(crate) const DAILY: &str = "One attempt, the same tiles for everyone, until midnight UTC.";

pub(crate) fn of_mode(mode: Mode) -> &'static str {
    match mode {
        Mode::Classic => "The 4×4 game as you know it.",
        Mode::Three => "Nine cells. Short and unforgiving.",
        Mode::Five => "More room, and much bigger tiles.",
        Mode::Six => "So much room that it hardly ends.",
        Mode::Retro => "More 4s, and merges score half.",
        Mode::Step => "Tiles move one cell at a time, and new tiles grow.",
    }
}

pub(crate) fn of_category(category: Category) -> &'static str {
    match category {
        Category::Solo(mode) | Category::Bots(mode) => of_mode(mode),
        Category::Daily => DAILY,
        Category::Race => "Three minutes, the same tiles for all. The highest score wins.",
    }
}
