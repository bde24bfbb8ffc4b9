//! The keys that a screen offers, and what a key means on the player's keyboard.

use crate::game::Direction;
use crate::model::accounts::KeyLayout;
use crate::term::Key;
use crate::text::Message;

pub(super) type KeyHints = &'static [KeyHint];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct KeyHint {
    /// What the key is called.
    pub name: &'static str,
    pub effect: Message,
    /// The key that a click on the hint presses.
    pub key: Option<Key>,
    /// An essential key is shown however narrow the terminal is.
    pub is_essential: bool,
}

pub(super) const MOVE: KeyHint = KeyHint::several("←↑↓→", Message::KeyMove);
pub(super) const CHOOSE: KeyHint = KeyHint::several("↑↓", Message::KeyChoose);
pub(super) const NEW: KeyHint = KeyHint::letter("n", Message::KeyNew);
pub(super) const TOP: KeyHint = KeyHint::letter("t", Message::KeyTop);
pub(super) const REVIEW: KeyHint = KeyHint::letter("v", Message::KeyReview);
pub(super) const REPLAY: KeyHint = KeyHint::letter("p", Message::KeyReplay);
pub(super) const INVITE: KeyHint = KeyHint::letter("r", Message::KeyInvite);
pub(super) const GOOD_GAME: KeyHint = KeyHint::letter("g", Message::KeyGoodGame);
pub(super) const BLOCK: KeyHint = KeyHint::letter("b", Message::KeyBlock);
pub(super) const SHARE: KeyHint = KeyHint::letter("c", Message::KeyShare);
pub(super) const PROFILE: KeyHint = KeyHint::letter("p", Message::KeyProfile);
pub(super) const LEAGUE: KeyHint = KeyHint::letter("e", Message::KeyLeague);
pub(super) const COPY: KeyHint = KeyHint::letter("c", Message::KeyCopy);
pub(super) const COPY_COMMAND: KeyHint = KeyHint::letter("c", Message::KeyCopyCommand);
pub(super) const MENU: KeyHint = KeyHint::letter("m", Message::KeyMenu).essential();
pub(super) const HELP: KeyHint = KeyHint::letter("?", Message::KeyHelp).essential();
pub(super) const QUIT: KeyHint = KeyHint::letter("q", Message::KeyQuit).essential();
pub(super) const BACK: KeyHint = KeyHint::escape(Message::KeyBack);

impl KeyHint {
    pub const fn new(name: &'static str, key: Key, effect: Message) -> KeyHint {
        KeyHint {
            key: Some(key),
            ..KeyHint::several(name, effect)
        }
    }

    pub const fn letter(name: &'static str, effect: Message) -> KeyHint {
        KeyHint::new(name, Key::Char(name.as_bytes()[0] as char), effect)
    }

    pub const fn enter(effect: Message) -> KeyHint {
        KeyHint::new("Enter", Key::Enter, effect).essential()
    }

    pub const fn escape(effect: Message) -> KeyHint {
        KeyHint::new("Esc", Key::Escape, effect).essential()
    }

    /// Makes a hint that stands for several keys, and so cannot be clicked.
    pub const fn several(name: &'static str, effect: Message) -> KeyHint {
        KeyHint {
            name,
            effect,
            key: None,
            is_essential: false,
        }
    }

    pub const fn essential(self) -> KeyHint {
        KeyHint {
            is_essential: true,
            ..self
        }
    }
}

/// Translates a key of the player's layout into the key that screens know.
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
