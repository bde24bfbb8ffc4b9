//! Pages of prose that scroll, and the text of the help page.

use ratatui::layout::Rect;

use super::format::{fit, wrap};
use super::frame::line;
use super::{Key, Scene, StyleRole};
use crate::game::{Direction, Mode};
use crate::model::leaderboard::Category;

const KEYS: [(&str, &str); 7] = [
    ("←↑↓→", "move; so do wasd and hjkl"),
    ("n", "new game, except in a daily or a race"),
    ("t", "leaderboards, where ● marks a game that you can watch"),
    ("m, Esc", "menu: modes, daily, races, watching, your name, themes"),
    ("u, i", "undo and hint, in practice"),
    ("Ctrl-L", "redraw"),
    ("q", "quit; your game is kept, but a race's clock runs on"),
];

/// Paragraphs, each in its tone.
#[derive(Default)]
pub(crate) struct Prose {
    pub paragraphs: Vec<(StyleRole, String)>,
    scrolled: usize,
}

impl Prose {
    pub fn add(&mut self, tone: StyleRole, text: impl Into<String>) -> &mut Prose {
        self.paragraphs.push((tone, text.into()));
        self
    }

    pub fn gap(&mut self) -> &mut Prose {
        self.add(StyleRole::Plain, "")
    }

    /// Says whether the key was one that scrolls.
    pub fn key(&mut self, key: Key) -> bool {
        match key.direction() {
            Some(Direction::Up) => self.scrolled = self.scrolled.saturating_sub(1),
            Some(Direction::Down) => self.scrolled += 1,
            _ => return false,
        }
        true
    }
}

pub(crate) fn describe(mode: Mode) -> &'static str {
    match mode {
        Mode::Classic => "The 4×4 game as you know it.",
        Mode::Three => "Nine cells. Short and unforgiving.",
        Mode::Five => "More room, and much bigger tiles.",
        Mode::Six => "So much room that it hardly ends.",
        Mode::Retro => "More 4s, and merges score half.",
        Mode::Step => "Tiles move one cell at a time, and new tiles grow.",
    }
}

/// `come_back` is the command that brings this player back; a guest's holds their pass.
pub(crate) fn help(category: Category, come_back: &str, is_guest: bool, commands: &str) -> Prose {
    let mut prose = Prose::default();
    prose.add(StyleRole::Strong, "Slide the tiles. Equal tiles merge. Make 2048, then keep going.");
    let rule = match category {
        Category::Solo(mode) | Category::Bots(mode) => describe(mode),
        Category::Daily => "One attempt, the same tiles for everyone, until midnight UTC.",
        Category::Race => "Three minutes, the same tiles for all. The highest score wins.",
    };
    prose.add(StyleRole::Plain, format!("{}: {rule}", category.name())).gap();
    for (key, does) in KEYS {
        prose.add(StyleRole::Plain, format!("{}{does}", fit(key, 9)));
    }
    let account = if is_guest {
        "You are a guest. This command is your pass; keep it to yourself:"
    } else {
        "Your SSH key is your account. Come back with:"
    };
    prose.gap().add(StyleRole::Faint, account).add(StyleRole::Accent, come_back).gap();
    prose.add(StyleRole::Faint, "There are commands too:").add(StyleRole::Plain, commands);
    prose
}

impl Scene {
    pub fn prose(&mut self, area: Rect, prose: &mut Prose) {
        let wrapped = |(tone, text): &(StyleRole, String)| {
            let tone = *tone;
            wrap(text, area.width.into()).into_iter().map(move |text| (tone, text))
        };
        let lines: Vec<_> = prose.paragraphs.iter().flat_map(wrapped).collect();
        let hidden = lines.len().saturating_sub(area.height.into());
        prose.scrolled = prose.scrolled.min(hidden);
        for (index, (tone, text)) in (0..area.height).zip(lines.into_iter().skip(prose.scrolled)) {
            self.text(line(area, index), tone, text);
        }
        if prose.scrolled < hidden {
            self.notice(StyleRole::Faint, "↓ more");
        }
    }
}
