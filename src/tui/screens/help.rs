//! The rules, the keys, and how to come back.

use super::prelude::*;
use crate::text::rules;
use crate::tui::components::TextPage;
use crate::tui::widgets::fit;

const KEYS: KeyHints = &[
    ("←↑↓→", "move; so do wasd and hjkl"),
    ("n", "new game, except in a daily or a race"),
    ("t", "leaderboards, where ● marks a game that you can watch"),
    (
        "m, Esc",
        "menu: modes, daily, races, watching, your name, themes",
    ),
    ("u, i", "undo and hint, in practice"),
    ("Ctrl-L", "redraw"),
    ("q", "quit; your game is kept, but a race's clock runs on"),
];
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
    for (key, effect) in KEYS {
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
