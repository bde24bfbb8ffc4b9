//! The rules, the keys, and how to come back.

use super::prelude::*;
use crate::text::rules;
use crate::tui::components::TextPage;
use crate::tui::key_layout;
use crate::tui::widgets::fit;

const KEYS: KeyHints = &[
    ("n", "new game, except in a daily or a race"),
    ("t", "leaderboards, where ● marks a game that you can watch"),
    (
        "m, Esc",
        "menu: modes, daily, races, watching, your name, themes",
    ),
    ("u, i", "undo and hint, in practice"),
    ("Ctrl-L", "redraw"),
];
const QUITTING: &str = "quit; your game is kept, but a race's clock runs on";
const KEY_COLUMN: usize = 9;

pub(crate) fn open(cx: &Context) -> impl Screen + use<> {
    let category = cx.category();
    let mut page = TextPage::new("help")
        .paragraph(
            StyleRole::Strong,
            "Slide the tiles. Equal tiles merge. Make 2048, then keep going.",
        )
        .paragraph(
            StyleRole::Plain,
            format!("{}: {}", category.name(), rules::of_category(category)),
        )
        .gap();
    let layout = cx.preferences().keys;
    let moving = format!(
        "move; so do {}, hjkl and the keypad",
        key_layout::move_letters(layout)
    );
    let first = ("←↑↓→", moving.as_str());
    let last = (key_layout::quit_key(layout), QUITTING);
    for (key, effect) in [&[first], KEYS, &[last]].concat() {
        page = page.paragraph(StyleRole::Plain, fit(key, KEY_COLUMN) + effect);
    }
    let account = if cx.connect().has_pass() {
        "You are a guest. This command is your pass; keep it to yourself:"
    } else {
        "Your SSH key is your account. Come back with:"
    };
    page.gap()
        .paragraph(StyleRole::Faint, account)
        .paragraph(StyleRole::Accent, cx.connect().own())
        .gap()
        .paragraph(StyleRole::Faint, "There are commands too:")
        .paragraph(StyleRole::Plain, format!("{} help", cx.connect().public()))
}
