//! What a key means outside text fields, on the player's keyboard.

use crate::game::Direction;
use crate::model::preferences::KeyLayout;
use crate::term::Key;

/// The key that screens know it as.
pub(super) fn translate(key: Key, layout: KeyLayout) -> Key {
    let key = key.on_latin_keyboard();
    match (layout, key.lowercase()) {
        (KeyLayout::Azerty, Key::Char('z')) => Key::Arrow(Direction::Up),
        (KeyLayout::Azerty, Key::Char('q')) => Key::Arrow(Direction::Left),
        _ => key,
    }
}

pub(super) fn quit_key(layout: KeyLayout) -> &'static str {
    match layout {
        KeyLayout::Qwerty => "q",
        KeyLayout::Azerty => "Ctrl-C",
    }
}

pub(super) fn move_letters(layout: KeyLayout) -> &'static str {
    match layout {
        KeyLayout::Qwerty => "wasd",
        KeyLayout::Azerty => "zqsd",
    }
}
